//! Miners that need negative traces say so wherever they get none.

use serde_json::json;

use crate::support::{Server, Workspace};

const NEED: &str = "negative traces, and";
const PLAIN: &str = "a b\na c\na b b\n";
const LABELLED: &str = "+ a b\n+ a c\n+ a b b\n- b\n- c a\n";

#[test]
fn a_run_names_only_the_miners_and_the_places_that_lack_them() {
    let shell = Workspace::new();
    shell.write("plain.txt", PLAIN);
    shell.write("labelled.txt", LABELLED);
    shell.write(
        "spec.toml",
        "classes=['A']\nprograms=2\nfolds=2\ntraces=[5]\nminers=['pta','rpni','edsm']\n\
         strategies=['uniform','uniform:negatives=1']\nsystems=['plain.txt','labelled.txt',\n\
         {name='taught',traces='labelled.txt',test='plain.txt'},\n\
         {name='tested',traces='plain.txt',test='labelled.txt'}]",
    );
    let caveat = "`rpni` and `edsm` need negative traces, and get none under `uniform` or from \
                  `plain.txt`, `tested`.";
    let run = shell.run("run spec.toml --out out");
    assert!(run.status == 0 && run.stderr.contains(caveat), "{}", run.stderr);
    assert!(run.stdout.contains(caveat), "{}", run.stdout);
    assert!(shell.read("out/report.html").contains(NEED));
    assert!(shell.json("report out --class A --json")["warnings"].to_string().contains(caveat));
}

#[test]
fn the_form_and_the_api_warn_before_any_trial_has_run() {
    let server = Server::start();
    for (miner, strategy, is_warned) in [
        ("rpni", "uniform", true),
        ("rpni", "uniform:negatives=1", false),
        ("rpni:mealy=1", "uniform", false),
        ("pta", "uniform", false),
    ] {
        let spec = json!({"classes": ["A"], "programs": 1, "miners": [miner],
                          "strategies": [strategy]});
        let queued = server.post("/api/v1/experiments", &spec.to_string()).expect(202, "");
        let id = queued.json()["id"].take();
        let challenge = server.post("/api/v1/challenges", &json!({"spec": spec}).to_string());
        let answers = [
            queued,
            server.get(&format!("/experiments/{id}")).expect(200, ""),
            server.get(&format!("/experiments/new?from={id}")).expect(200, ""),
            challenge.expect(201, ""),
        ];
        let warned = answers.map(|answer| answer.text.contains(NEED));
        assert_eq!(warned, [is_warned; 4], "{miner} under {strategy}");
    }
}

#[test]
fn a_challenge_warns_of_an_entry_before_and_after_it_is_made() {
    let server = Server::start();
    let spec = json!({"classes": ["A"], "programs": 5, "miners": ["pta"]});
    server.post("/api/v1/challenges", &json!({"spec": spec}).to_string()).expect(201, "");
    server.get("/challenges/2").expect(200, "“rpni” and “edsm” need negative traces");
    let entry = server.post("/api/v1/challenges/2/runs", r#"{"miner": "edsm"}"#).expect(202, NEED);
    server.ended(entry.header("location"));
    server.get(entry.header("location").trim_start_matches("/api/v1")).expect(200, NEED);
    server.get("/challenges/2").expect(200, "lacks negative traces");
    server.get("/api/v1/comparison?challenge=2").expect(200, NEED);
}

#[test]
fn mining_one_log_warns_unless_it_has_some() {
    let server = Server::start();
    for (log, negatives, is_warned) in [(PLAIN, 0, true), (LABELLED, 1, false)] {
        server.workspace.write("log.txt", log);
        let parts = [("files:log.txt", log.as_bytes()), ("miner", b"edsm")];
        let explorer = format!("/explore/miner?miner=edsm&negatives={negatives}");
        let texts = [
            server.workspace.run("mine log.txt --miner edsm").stderr,
            server.upload("/api/v1/mine", &parts).expect(200, "").text,
            server.get(server.upload("/mine", &parts).header("location")).expect(200, "").text,
            server.get(&explorer).expect(200, "").text,
        ];
        assert_eq!(texts.map(|text| text.contains(NEED)), [is_warned; 4]);
    }
}
