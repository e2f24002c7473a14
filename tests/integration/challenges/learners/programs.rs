//! Uploaded learners in a challenge.

use serde_json::json;

use super::{GATE, bare_server, make, run};
use crate::support::{Browser, zip};

#[test]
#[ignore = "needs Landlock and Python"]
fn a_learners_log_leaves_the_server_only_if_the_machines_are_open() {
    let server = bare_server(&[]);
    let code = "input(); raise SystemExit('carried out: ' + input())";
    server.add_miner("own.zip", zip(&[("tells.py", code), ("miner.toml", "kind = 'learner'")]));
    server.add_item("gate.dot", GATE);
    let spec = json!({"systems": ["library:1"], "programs": 1, "learners": ["kv"]});
    for hidden in [false, true] {
        let id = make(&server, &json!({"spec": spec, "hidden": hidden}));
        let report = run(&server, id, "tells");
        assert_eq!(report["overall"]["runs"]["unfinished"], json!({"crashed": 1}));
        let page = format!("/submissions/{}", report["id"]);
        for path in [format!("/api/v1{page}"), format!("{page}/trials/0"), page] {
            assert_eq!(server.get(&path).text.contains("carried out"), !hidden, "{path}");
        }
    }
}

#[test]
#[ignore = "needs chromedriver, Landlock and Python"]
fn an_uploaded_learner_reaches_a_leaderboard_in_the_browser() {
    let (server, browser) = (bare_server(&[]), Browser::start());
    browser.open(&format!("{}/miners", server.url));
    browser.click("#starter-python-learner");
    browser.choose_file("#files", &browser.downloaded("python-learner.zip"));
    browser.click("#upload button");
    browser.wait_for("#test");

    browser.open(&format!("{}/challenges/new", server.url));
    browser.click("nav.switch [value=learners]");
    browser.wait_for("#oracles");
    browser.fill("[name='classes.random-mealy.states']", "5");
    browser.fill("[name=programs]", "5");
    browser.wait_for_text("#size", "5 instances");
    browser.inspect("learner-challenge-form");
    browser.click(".launch button");
    // The uploaded one is the first in the menu.
    browser.click("#run button");
    browser.wait_for_text("#figures", "5 of 5");
    browser.inspect("learner-submission");
    super::remote::Entry::begin(&server, 1, "From my laptop").finish("kv");
    browser.click("#to-leaderboard");
    browser.wait_for_text(".board tbody tr:has(.status.done)", "py-lstar");
    browser.wait_for_text(".board tbody tr", "client, on new machines");
    browser.inspect("learner-leaderboard");
    assert_eq!(browser.console_errors(), Vec::<String>::new());
}
