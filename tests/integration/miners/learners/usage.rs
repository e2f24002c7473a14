//! A learner of one's own in the shell and on a server.

use serde_json::json;

use super::super::{add_starter, rows_of};
use crate::support::{Browser, Server, Workspace, records};

const STARTER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/learners/python");
const MACHINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/machines/vending-machine.dot");

#[test]
#[ignore = "needs Landlock and Python"]
fn an_uploaded_learner_costs_the_same_in_its_test_in_an_experiment_and_in_the_shell() {
    let (home, server) = (Workspace::new(), Server::start());
    let learner = add_starter(&server, "python-learner");
    let (id, name) = (&learner["id"], learner["name"].as_str().unwrap());
    let test = server.post(&format!("/api/v1/miners/{id}/test"), "").expect(200, "scored").json();
    assert!(test["output"].as_str().unwrap().ends_with("< stop\n"));
    let symbols = test["run"]["learning"]["symbols"].to_string();

    let spec = |name| json!({"classes": ["vending-machine"], "programs": 1, "learners": [name], "oracles": ["perfect"]});
    home.write("spec.json", spec("own").to_string());
    let command = format!("own={STARTER}");
    let ran = home.run_words(&["run", "spec.json", "--out", "out", "--command", &command], "");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    for rows in [rows_of(&server, spec(name)), records(&home.read("out/results.csv"))] {
        assert_eq!((&*rows[0]["correct"], &rows[0]["learning_symbols"]), ("true", &symbols));
    }
    assert_eq!(home.json("replay out --run-programs --json")["same"], true);
    server.get("/experiments/1/trials/0").expect(200, "equals the system");

    let learn = ["learn", MACHINE, "--oracle", "perfect", "--json", "--command", &command];
    let learned: serde_json::Value =
        serde_json::from_str(&home.run_words(&learn, "").stdout).unwrap();
    assert_eq!(learned["learning"], test["run"]["learning"]);
    let both = home.run_words(&[&learn[..], &["--learner", "kv"]].concat(), "");
    assert!(both.status == 2 && both.stderr.contains("both `kv` and `own`"), "{}", both.stderr);

    let as_miner = json!({"classes": ["A"], "miners": [name]}).to_string();
    server.post("/api/v1/experiments", &as_miner).expect(422, "is a learner, not a miner");
    assert!(!server.get("/experiments/new").text.contains(learner["miner"].as_str().unwrap()));
}

#[test]
#[ignore = "needs Landlock and Python"]
fn a_learner_that_fails_is_a_row_with_its_cause() {
    let server = Server::start();
    let manifest = ("miner.toml", "kind = 'learner'");
    for (name, code, outcome) in [
        ("spins", "while True: pass", "timed_out"),
        ("raises", "1 / 0", "crashed"),
        ("babbles", "print('hello', flush=True); input(); input(); input()", "invalid_output"),
    ] {
        server
            .add_miner("own.zip", crate::support::zip(&[(&format!("{name}.py"), code), manifest]));
        let limits = json!({"seconds": 1});
        let rows = rows_of(
            &server,
            json!({"classes": ["code-lock"], "learners": [name], "limits": limits}),
        );
        assert_eq!((&*rows[0]["outcome"], &*rows[0]["correct"]), (outcome, ""), "{name}");
    }
}

#[test]
#[ignore = "needs chromedriver, Landlock and Python"]
fn a_starter_is_uploaded_tested_and_benchmarked_in_the_browser() {
    let (server, browser) = (Server::start(), Browser::start());
    browser.open(&format!("{}/miners", server.url));
    browser.click("#starter-python-learner");
    browser.choose_file("#files", &browser.downloaded("python-learner.zip"));
    browser.click("#upload button");
    browser.click("#test button");
    browser.wait_for_text("#output", "hypothesis");
    browser.wait_for("[data-side=model] svg");
    browser.inspect("learner-test");
    browser.click("#use");
    browser.fill("[name='classes.random-mealy.states']", "6");
    browser.fill("[name=programs]", "2");
    browser.wait_for_text("#size", "8 trials");
    browser.click(".launch button");
    browser.wait_for(".status.done");
    assert_eq!(browser.console_errors(), Vec::<String>::new());
}
