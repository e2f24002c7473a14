//! Machines as the subjects of miners.

use serde_json::json;

use super::{LAMP, RUNS};
use crate::scoring::held_out::rows_of;
use crate::support::{Record, Server, Workspace, records};

fn scores(row: &Record) -> [f64; 2] {
    ["precision", "recall"].map(|name| row[name].parse().unwrap())
}

#[test]
fn a_missing_transition_costs_recall_and_a_wrong_output_precision_too() {
    let shell = Workspace::new();
    shell.write("lamp.dot", LAMP);
    shell.write("whole", RUNS.replacen('/', " / ", 12));
    shell.write("gap", "press/on press/off press/on look/yes look/yes press/off\n");
    shell.write(
        "wrong",
        "press/on look/yes look/yes press/off press/on\nlook/yes look/yes press/on\n",
    );
    let tables =
        ["whole", "gap", "wrong"].map(|log| format!("{{traces='{log}', reference='lamp.dot'}}"));
    let rest = "miners=['edsm:mealy=1']\nmeasures=['trace']\nmax_length=2";
    let rows = rows_of(&shell, &format!("systems=[{}]\n{rest}", tables.join(",")));
    // Up to two steps, the lamp has seven traces. Three of them look at it in the dark.
    let found = Vec::from_iter(rows.iter().map(scores));
    assert_eq!(found, [[1.0, 1.0], [1.0, 4.0 / 7.0], [4.0 / 7.0, 4.0 / 7.0]]);
    assert!(rows.iter().all(|row| row["states"] == "2" && row["reference_states"] == "2"));
}

#[test]
fn traces_are_drawn_from_machines_for_every_miner() {
    let shell = Workspace::new();
    shell.write(
        "moore.dot",
        r#"digraph { __start0 -> a; node [shape=record]; a [label="a|0"]; b [label="b|1"]
           a -> b [label=flip]; b -> a [label=flip]; a -> a [label=stay]; b -> b [label=stay] }"#,
    );
    shell.write(
        "spec.toml",
        "classes=['random-mealy:states=5,inputs=2', 'vending-machine']\nsystems=['moore.dot']\n\
         programs=1\ntraces=[400]\nmax_length=20\nminers=['edsm:mealy=1', 'pta']",
    );
    shell.ok("run spec.toml --out out --models");
    let rows = records(&shell.read("out/results.csv"));
    assert_eq!(rows.len(), 6);
    for pair in rows.chunks(2) {
        assert_eq!(scores(&pair[0]), [1.0, 1.0], "{pair:?}");
        assert_eq!(pair[0]["states"], pair[0]["reference_states"]);
        assert!(scores(&pair[1])[0] == 1.0 && scores(&pair[1])[1] < 0.5, "{pair:?}");
    }
    shell.ok("compare moore.dot out/trial-models/trial-4.json --a-kind mealy");
    assert!(shell.read("out/trial-models/trial-5.json").contains("\"kind\":\"fsa\""));
    shell.ok("replay out/bundle.zip");
}

#[test]
fn a_trial_and_an_upload_show_machines_as_machines() {
    let server = Server::start();
    server.add_item("lamp.dot", LAMP);
    server.add_item("runs.txt", RUNS);
    let experiment = server.submit(
        "systems=['library:1', {traces='library:2', reference='library:1'}]\nprograms=1\n\
         traces=[9]\nmax_length=12\nminers=['rpni:mealy=1']",
    );
    assert!(records(&server.results(&experiment)).iter().all(|row| scores(row) == [1.0, 1.0]));
    for trial in 0..2 {
        for file in ["reference.dot", "model.dot"] {
            server
                .get(&format!("{experiment}/trials/{trial}/{file}"))
                .expect(200, "automaton=\"mealy\"");
        }
        let page = server.get(&format!("/experiments/1/trials/{trial}")).expect(200, "press / on");
        assert!(!page.text.contains("doublecircle"));
    }
    server.get("/experiments/1").expect(200, "lamp.dot");
    let models = [("name", &b"by-hand"[..]), ("files:instance-1.dot", LAMP.as_bytes())];
    let uploaded = server.upload(&format!("{experiment}/uploads"), &models).expect(202, "");
    let address = uploaded.header("location");
    assert_eq!(scores(&records(&server.results(address))[0]), [1.0, 1.0]);
    server.get(&format!("{address}/trials/0/model.json")).expect(200, "\"kind\":\"mealy\"");
}

#[test]
fn a_challenge_on_a_machine_scores_its_steps() {
    let server = Server::start();
    server.add_item("lamp.dot", LAMP);
    let spec = json!({"systems": ["library:1"], "programs": 1, "traces": [9], "max_length": 12,
                      "miners": ["edsm:mealy=1"]});
    let made =
        server.post("/api/v1/challenges", &json!({"spec": spec, "hidden": false}).to_string());
    let address = made.expect(201, "").header("location").to_owned();
    let models = [("name", &b"by-hand"[..]), ("files:instance-1.dot", LAMP.as_bytes())];
    let entry = server.upload(&format!("{address}/submissions"), &models).expect(201, "").json();
    assert_eq!(entry["overall"]["f1"], 1.0, "{entry}");
}

/// The other pins have no outputs. If these change, so must the miner's version.
#[test]
fn each_miner_gives_the_machines_of_its_version() {
    let spec = "classes=['random-mealy:states=20,inputs=4,outputs=3']\nprograms=2\ntraces=[60]\n\
                max_length=20\nminers=['auto', 'edsm:mealy=1', 'rpni:mealy=1']";
    let rows = rows_of(&Workspace::new(), spec);
    let pins = rows.iter().map(|row| format!("{} {}", row["entrant_version"], row["states"]));
    assert_eq!(Vec::from_iter(pins), ["2 40", "1 40", "1 51", "2 40", "1 40", "1 49"]);
}
