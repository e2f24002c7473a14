//! An uploaded oracle on a server.

use serde_json::{Value, json};

use super::super::{add_starter, rows_of};
use super::{PRELUDE, STARTER};
use crate::support::{Browser, Client, Server, Workspace, records, zip};

const MACHINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/machines/vending-machine.dot");

fn add_script(client: &Client, name: &str, kind: &str, code: &str) -> Value {
    let manifest = format!("kind = '{kind}'");
    client.add_miner("own.zip", zip(&[(&format!("{name}.py"), code), ("miner.toml", &manifest)]))
}

#[test]
#[ignore = "needs Landlock and Python"]
fn an_uploaded_oracle_costs_the_same_on_a_server_and_in_the_shell() {
    let (home, server) = (Workspace::new(), Server::start());
    let oracle = add_starter(&server, "python-oracle");
    let (id, version) = (&oracle["id"], oracle["miner"].as_str().unwrap());
    let test = server.post(&format!("/api/v1/miners/{id}/test?parameters=tests=200"), "");
    let test = test.expect(200, "scored").json();
    assert!(test["output"].as_str().unwrap().ends_with("> done\n< stop\n"));
    assert_eq!(test["run"]["assurance"], json!({"kind": "tested", "tests": 200}));

    let command = format!("py-random-wp={STARTER}");
    let learn = ["learn", MACHINE, "--learner", "ttt", "--json", "--command", &command];
    let learned =
        home.run_words(&[&learn[..], &["--oracle", "py-random-wp:tests=200"]].concat(), "");
    let learned: Value = serde_json::from_str(&learned.stdout).unwrap();
    assert_eq!(learned["testing"], test["run"]["testing"]);

    let oracles = ["py-random-wp:tests=200", "perfect"];
    let spec = json!({"classes": ["vending-machine"], "programs": 1, "learners": ["ttt"], "oracles": oracles});
    home.write("spec.json", spec.to_string());
    let ran = home.run_words(&["run", "spec.json", "--out", "out", "--command", &command], "");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let (rows, local) = (rows_of(&server, spec), records(&home.read("out/results.csv")));
    assert_eq!((&*rows[0]["correct"], &rows[0]["symbols"]), ("true", &local[0]["symbols"]));
    let provenance = |row: usize| {
        ["oracle_version", "evidence_version", "miner_version", "confinement"]
            .map(|it| &*rows[row][it])
    };
    assert_eq!([0, 1].map(provenance), [[version, "", "", "landlock+seccomp"], ["", "1", "", ""]]);
    assert_eq!(home.json("replay out --run-programs --json")["same"], true);

    let bundle = server.get("/api/v1/experiments/1/bundle.zip").bytes;
    server.upload("/api/v1/replays", &[("files:b.zip", &bundle), ("run_programs", b"true")]);
    assert_eq!(records(&server.results("/api/v1/experiments/2"))[0]["symbols"], rows[0]["symbols"]);

    let as_learner = json!({"classes": ["A"], "learners": ["py-random-wp"]}).to_string();
    server.post("/api/v1/experiments", &as_learner).expect(422, "is an oracle, not a learner");
    assert!(!server.get("/experiments/new").text.contains(version));
    server.get("/experiments/new?learners=true").expect(200, version);
}

#[test]
#[ignore = "needs Landlock and Python"]
fn a_learner_and_an_oracle_in_one_trial_are_measured_and_blamed_apart() {
    let server = Server::start();
    add_starter(&server, "python-learner");
    let heavy =
        "held = b'x' * 10**8\nwhile time.process_time() < 1: pass\nwhile hear(): say('done')";
    add_script(&server, "heavy", "oracle", &format!("{PRELUDE}{heavy}"));
    add_script(&server, "raises", "oracle", "raise KeyError('of the oracle')");
    // A learner may have the name of a built-in oracle.
    add_script(&server, "perfect", "learner", "raise KeyError('of the learner')");
    let spec = json!({
        "classes": ["vending-machine"], "programs": 1,
        "learners": ["py-lstar", "kv", "perfect"], "oracles": ["raises", "perfect"],
    });
    let rows = rows_of(&server, spec);
    let blamed = |row: usize| {
        let detail = &rows[row]["detail"];
        ["learner", "oracle"].map(|role| detail.matches(&format!("the {role}")).count() > 0)
    };
    let (learner, oracle, neither) = ([true, false], [false, true], [false; 2]);
    assert_eq!(
        [0, 1, 2, 3, 4, 5].map(blamed),
        [oracle, oracle, learner, neither, neither, learner]
    );
    assert!(rows[0]["outcome"] == "crashed" && rows[0]["detail"].ends_with("'of the oracle'"));

    let spec = json!({"classes": ["vending-machine"], "programs": 1, "learners": ["py-lstar", "kv"], "oracles": ["heavy"]});
    let csv = server.results(&server.submit(&spec.to_string()));
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let rows: Vec<crate::support::Record> = reader.deserialize().map(Result::unwrap).collect();
    for (row, includes_oracle) in rows.iter().zip([false, true]) {
        let number = |column: &str| row[column].parse::<f64>().unwrap();
        assert!(
            number("oracle_cpu_seconds") > 0.99 && number("oracle_memory_bytes") > 1e8,
            "{row:?}"
        );
        assert!(number("memory_bytes") < 5e7, "{row:?}");
        assert_eq!(
            number("cpu_seconds") > number("oracle_cpu_seconds"),
            includes_oracle,
            "{row:?}"
        );
    }
}

#[test]
#[ignore = "needs Landlock and Python"]
fn a_challenge_refuses_an_uploaded_oracle() {
    let server = Server::start();
    add_starter(&server, "python-oracle");
    let spec =
        json!({"classes": ["random-mealy"], "learners": ["kv"], "oracles": ["py-random-wp"]});
    let challenge = json!({"spec": spec}).to_string();
    server.post("/api/v1/challenges", &challenge).expect(422, "so it must be built in");
}

#[test]
#[ignore = "needs chromedriver, Landlock and Python"]
fn a_starter_is_uploaded_tested_and_benchmarked_in_the_browser() {
    let (server, browser) = (Server::start(), Browser::start());
    browser.open(&format!("{}/miners", server.url));
    browser.click("#starter-python-oracle");
    browser.choose_file("#files", &browser.downloaded("python-oracle.zip"));
    browser.click("#upload button");
    browser.fill("#test [name=parameters]", "tests=50");
    browser.click("#test button");
    browser.wait_for_text("#output", "passed");
    browser.wait_for("[data-side=model] svg");
    browser.inspect("oracle-test");
    browser.click("#use");
    browser.fill("[name='classes.random-mealy.states']", "6");
    browser.fill("[name=programs]", "1");
    browser.wait_for_text("#size", "2 trials");
    browser.click(".launch button");
    browser.wait_for(".status.done");
    browser.open(&format!("{}/experiments/1/trials/1", server.url));
    browser.wait_for_text("#verdict", "passed 10,000 tests that a program chose");
    browser.inspect("oracle-trial");
    assert_eq!(browser.console_errors(), Vec::<String>::new());
}
