//! The command and the routes that list and fetch the public suites.

use serde_json::Value;

use super::mirror::Mirror;
use crate::support::{Browser, Client, Server, Workspace, eventually};

/// A suite as the API lists it, once its fetch has ended.
pub fn after_fetch(operator: &Client, name: &str) -> Value {
    eventually("the end of a fetch", || {
        let list = operator.get("/api/v1/suites").json();
        let suite = list["suites"].as_array().unwrap().iter().find(|suite| suite["name"] == name);
        suite.filter(|suite| suite["fetch"]["running"] == false).cloned()
    })
}

#[test]
fn the_list_has_every_suite_with_its_terms_and_whom_to_cite() {
    let shell = Workspace::new();
    let text = shell.ok("suite list");
    for part in [
        "protocols: 10 problems, bundled",
        "stamina: 100 problems, not fetched",
        "pautomac: 47 problems, not fetched",
        "java-classes: 8 problems, not fetched",
        "java-apis: 32 problems, not fetched",
        "Terms: The data is for academic research only",
        "Cite: Verwer",
    ] {
        assert!(text.contains(part), "{part}");
    }
    assert_eq!(shell.json("suite list --json")["suites"][0]["available"][0], "tcp");
    assert!(!shell.path("suites").exists());
}

#[test]
fn a_fetch_that_cannot_work_says_why() {
    let shell = Workspace::new();
    let mirror = Mirror::start();
    let from_mirror = format!("java-classes --suites-url {}", mirror.url);
    for (arguments, status, cause) in [
        ("stamnia", 2, "there is no suite `stamnia`; choose from protocols, stamina"),
        ("stamina", 2, "downloads are turned off"),
        ("stamina --suites-url ftp://127.0.0.1", 2, "expected `off`, or an http://"),
        ("stamina --from nowhere", 2, "nowhere: cannot read it"),
        ("stamina --from .", 2, ".: it has no problem of `stamina`"),
        (from_mirror.as_str(), 3, "16 files were not taken"),
    ] {
        let finished = shell.run(&format!("suite fetch {arguments}"));
        assert_eq!(finished.status, status, "{arguments}");
        assert!(finished.stderr.contains(cause), "{}", finished.stderr);
    }
    assert!(shell.ok("suite fetch protocols").contains("needs no fetching"));
}

#[test]
fn only_an_administrator_makes_a_server_download() {
    let mirror = Mirror::start();
    let mut server = Server::start_with(&["--accounts", "--suites-url", &mirror.url]);
    let (user, administrator) = (server.user("ada"), server.user("admin"));
    let route = "/api/v1/suites/java-apis/fetch";
    server.post(route, "").expect(401, "");
    user.post(route, "").expect(403, "only an administrator");
    user.post("/suites/java-apis/fetch", "").expect(403, "");
    administrator.post("/api/v1/suites/protocols/fetch", "").expect(409, "needs no fetching");
    administrator.post("/api/v1/suites/other/fetch", "").expect(404, "there is no suite");
    assert!(!user.get("/suites").expect(200, "Pradel").text.contains("fetch-java-apis"));
    administrator.get("/suites").expect(200, "fetch-java-apis");
    assert!(mirror.take_requests().is_empty());

    administrator.post(route, "").expect(202, "");
    let error = after_fetch(&administrator, "java-apis")["fetch"]["error"].take();
    assert!(error.as_str().unwrap().starts_with("32 files were not taken"), "{error}");
    assert_eq!(mirror.take_requests().len(), 32);
    administrator.get("/suites").expect(200, "32 files were not taken");
    for path in ["/suites", "/api/v1/suites"] {
        assert!(!user.get(path).expect(200, "").text.contains(&mirror.url));
    }

    server.kill_and_restart();
    server.get("/suites").expect(200, "32 problems, not fetched");
    assert!(mirror.take_requests().is_empty());
}

#[test]
fn a_server_whose_downloads_are_off_offers_none() {
    let server = Server::start();
    assert!(!server.get("/suites").expect(200, "RFC 9293").text.contains("fetch-stamina"));
    server.post("/api/v1/suites/stamina/fetch", "").expect(409, "downloads are turned off");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn from_the_page_of_suites_to_a_fetch_and_an_experiment() {
    let mirror = Mirror::start();
    let server = Server::start_with(&["--suites-url", &mirror.url]);
    let browser = Browser::start();
    browser.open(&format!("{}/library", server.url));
    browser.click("main a[href='/suites']");
    browser.click("#fetch-java-classes");
    browser.wait_for_text("#java-classes [role=alert]", "16 files were not taken");
    browser.inspect("suites");

    browser.click("#protocols a[role=button]");
    browser.wait_for_text("#size", "560 trials");
    browser.fill("#programs", "1");
    browser.wait_for_text("#size", "28 trials");
    browser.inspect("form-suites");
    browser.click(".launch button");
    browser.wait_for(".status.done");
    browser.wait_for_text("table.scores", "websocket-client");
    assert_eq!(browser.console_errors(), [""; 0]);
}
