//! The routes and pages of covers.

use serde_json::{Value, json};

use super::{BEPICOLOMBO, COUNTER};
use crate::support::{Browser, Server, records};

const ROUTE: &str = "/api/v1/covers";

fn ended(server: &Server, parts: &[(&str, &[u8])]) -> Value {
    server.ended(server.upload(ROUTE, parts).expect(202, "").header("location"))
}

#[test]
fn the_api_learns_goes_on_exports_and_replays() {
    let (mut server, file) = (Server::start(), ("files:b.eventb", BEPICOLOMBO.as_bytes()));
    let machines = server.upload(&format!("{ROUTE}/machines"), &[file]).json();
    assert_eq!(
        json!([machines["machines"][1]["refines"], machines["machines"][1]["sets"]]),
        json!(["M0", ["TC", "Kind"]])
    );
    let first = ended(&server, &[file, ("machine", b"M0"), ("set", b"TC=4")]);
    server.workspace.write("b.eventb", BEPICOLOMBO);
    assert_eq!(
        first["result"],
        server.workspace.json("cover b.eventb --machine M0 --set TC=4 --json")
    );
    server.upload(ROUTE, &[("from", b"1"), ("bound", b"6")]).expect(202, "");
    server.kill_and_restart();
    let raised =
        server.wait_until(&format!("{ROUTE}/2"), |cover| cover["status"] == "done")["result"]
            .take();
    assert!(
        raised["states"] == 16 && raised["queries"].as_u64() < raised["queries_afresh"].as_u64()
    );
    assert_eq!(
        server.get(&format!("{ROUTE}/1/suites/event/tests.json")).json()["tests"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    assert_eq!(records(&server.get(&format!("{ROUTE}/1/suites/event/tests.csv")).text).len(), 8);
    server
        .get(&format!("{ROUTE}/1/suites/event-9/tests.csv"))
        .expect(404, "there are conformance, event-1");
    server.get(&format!("{ROUTE}/1/pareto/state?format=pdf")).expect(200, "%PDF");
    let replay = |query| server.post(&format!("{ROUTE}/1/suites/conformance/test{query}"), "");
    assert_eq!(
        replay("").json(),
        json!({"system": "M0", "tests": first["result"]["tests"], "failures": [], "warnings": []})
    );
    replay("?system=M1").expect(200, "checked is false");
    replay("?system=live:craft").expect(422, "names them with --live");
    server.post(&format!("{ROUTE}/1/library"), "").expect(201, "all feasible sequences of M0");
    let rows =
        server.results(&server.submit("systems = ['library:1']\nprograms = 1\nminers = ['pta']"));
    assert_eq!(records(&rows)[0]["precision"], "1.0");
    server.send("DELETE", &format!("{ROUTE}/1"), &[], "").expect(204, "");
    server.get("/covers/2").expect(200, "M0, up to 6 events");
}

#[test]
fn a_bad_request_is_refused_at_once_and_a_failure_is_kept() {
    let (server, example) = (Server::start(), ("example", &b"true"[..]));
    for (part, field) in [
        (("machine", &b"M7"[..]), "machine"),
        (("set", b"TM=2"), "set"),
        (("bound", b"four"), "bound"),
        (("counterexample", b"Launch"), "counterexample"),
        (("files:m.bum", b"<a>"), "files"),
        (("bounds", b"4"), "bounds"),
    ] {
        assert_eq!(server.upload(ROUTE, &[example, part]).expect(422, "").json()["field"], field);
    }
    let failed = ended(&server, &[example, ("set", b"Kind=3")]);
    assert!(
        failed["error"].as_str().unwrap().contains("no constants satisfy the axioms"),
        "{failed}"
    );
    server.get(&format!("{ROUTE}/1/model.dot")).expect(409, "it is failed");
    server.get("/covers/1").expect(200, "no constants satisfy the axioms");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_user_goes_through_the_loops_and_picks_a_suite() {
    let (server, browser) = (Server::start(), Browser::start());
    browser.open(&format!("{}/covers", server.url));
    browser.click("#example");
    browser.click("#options summary");
    browser.click("#manual");
    browser.inspect("cover-form");
    browser.click("#cover button");
    browser.wait_for("#unfinished");
    browser.fill("#counterexample", "Launch");
    browser.click("#refute button");
    browser.wait_for_text("[role=alert]", "M0 has no event");
    let wrong = browser.evaluate("document.querySelector('#unfinished code').textContent");
    browser.fill("#counterexample", wrong.as_str().unwrap());
    browser.click("#refute button");
    browser.wait_for_text("#scope", "1 counterexample");
    browser.click("#automatic");
    browser.wait_for_text("#scope", "without the earlier table");
    browser.wait_for_text("#figures dd", "7");
    browser.fill("#bound", "6");
    browser.click("#raise button");
    browser.wait_for_text("#figures", "240");
    browser.click("#front a");
    browser.wait_for_text("#tests h2", "event-2");
    browser.click("#replay button");
    browser.wait_for_text("#replayed", "2 of 2 tests passed");
    browser.wait_for(".diagram svg");
    browser.inspect("cover");
    browser.click("#refine button");
    browser.wait_for_text("h1", "M1");
    browser.click("#to-library button");
    browser.wait_for_text("h1", "M1 (Event-B)");

    server.workspace.write("counter.eventb", COUNTER);
    browser.open(&format!("{}/covers", server.url));
    browser.inspect("covers");
    browser.choose_file("#files", &server.workspace.path("counter.eventb"));
    browser.click("#project button");
    browser.click("#cover button");
    browser.wait_for_text("#findings", "INITIALISATION, add, add, add");
    browser.inspect("cover-findings");
    assert!(browser.console_errors().iter().all(|error| error.contains("422")));
}
