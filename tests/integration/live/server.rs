use std::sync::mpsc::channel;
use std::sync::{Barrier, Once};

use serde_json::{Value, json};

use super::adapter::{Adapter, Fault};
use super::{LOST_RESTART, NEW, OLD, ORACLE, dot, json_with_status, shell};
use crate::support::{Browser, FILE_PROTOCOL, Server};

const ROUTE: &str = "/api/v1/crosscheck";

fn naming(adapter: &Adapter, flags: &[&str]) -> Server {
    Server::start_with(&[&["--live", &format!("rig={}", adapter.address)], flags].concat())
}

fn against(b: &str) -> String {
    format!("{ROUTE}?a_system=example:{OLD}&b_system={b}&oracle={ORACLE}")
}

fn checks(findings: &Value) -> Vec<&Value> {
    findings["stages"].as_array().unwrap().iter().map(|stage| &stage["checks"]).collect()
}

#[test]
fn every_kind_of_system_gives_what_the_shell_gives() {
    let server = naming(&Adapter::start(dot(NEW)), &[]);
    let check = format!("crosscheck {OLD} {NEW} --oracle {ORACLE} --json");
    let expected = json_with_status(shell().run(&check), 1);
    let item = format!("library:{}", server.add_item("new", dot(NEW))["id"]);
    let a = format!("example:{OLD}");
    for b in [("b:new.dot", dot(NEW)), ("b_system", &item), ("b_system", "live:rig")] {
        let parts = [("a_system", &*a), ("oracle", ORACLE), b].map(|(k, v)| (k, v.as_bytes()));
        let found = server.upload(ROUTE, &parts).expect(200, "").json();
        assert_eq!(found["counterexample"], json!(LOST_RESTART));
        assert_eq!(checks(&found), checks(&expected));
        // Only a live system is asked again to confirm its answers.
        assert_eq!(found["stages"] == expected["stages"], b.1 != "live:rig");
        assert!(found["models"][1].as_str().unwrap().contains("battery_low/save"));
        let page = server.upload("/crosscheck", &parts).header("location").to_owned();
        server.get(&page).expect(200, "A and B truly differ");
    }
    assert_eq!(server.get(&format!("{ROUTE}/systems")).json()["live"], json!(["rig"]));
}

#[test]
fn a_request_names_a_live_system_but_never_gives_or_gets_an_address() {
    let adapter = Adapter::start(dot(OLD));
    let server = naming(&adapter, &["--accounts", "--live", "gone=stdio:./secret-path"]);
    server.post(&against("live:rig"), "").expect(401, "");
    server.get(&format!("{ROUTE}/systems")).expect(401, "");
    let user = server.user("ada");
    for (b, message) in [
        (adapter.address.clone(), "expected `example:NAME`"),
        (format!("live:{}", adapter.address), "there is no live system"),
        ("stdio:touch%20made".into(), "expected `example:NAME`"),
        ("live:gone".into(), "cannot start the adapter"),
    ] {
        let reply = user.post(&against(&b), "").expect(422, message);
        assert!(reply.json()["field"] == "b_system" && !reply.text.contains("secret-path"));
    }
    assert!(adapter.queries().is_empty() && !server.workspace.path("made").exists());
    let page = user.get("/crosscheck").expect(200, "live:rig").text;
    assert!(!page.contains(&adapter.address["tcp://".len()..]) && !page.contains("secret-path"));
    assert_eq!(user.post(&against("live:rig"), "").expect(200, "").json()["equivalent"], true);
}

#[test]
fn a_live_system_serves_one_request_at_a_time_and_its_failure_is_a_finding() {
    static GO_ON: Barrier = Barrier::new(2);
    let ((asked, was_asked), once) = (channel(), Once::new());
    let adapter = Adapter::start_with("test", dot(OLD), 0, move |_| {
        once.call_once(|| _ = (asked.send(()), GO_ON.wait()));
        Some(Fault::HangUp)
    });
    let server = naming(&adapter, &[]);
    let first = std::thread::scope(|scope| {
        let first = scope.spawn(|| server.post(&against("live:rig"), ""));
        was_asked.recv().unwrap();
        let second = server.post(&against("live:rig"), "");
        GO_ON.wait();
        second.expect(409, "is in use");
        first.join().unwrap()
    });
    let found = first.expect(200, "the connection was lost").json();
    assert_eq!(json!([found["equivalent"], found["failure"]["query"]]), json!([null, ["button"]]));
    let page = server.post(&against("live:rig").replace("/api/v1", ""), "");
    server.get(page.header("location")).expect(200, "Undecided. The check stopped in B");
}

#[test]
fn a_check_whose_client_hangs_up_lets_go_of_its_live_system() {
    let adapter = Adapter::start_with("test", dot(OLD), 0, |_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        None
    });
    let server = naming(&adapter, &[]);
    let mut client =
        std::net::TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let request = format!("POST {} HTTP/1.1\r\nHost: localhost\r\n\r\n", against("live:rig"));
    std::io::Write::write_all(&mut client, request.as_bytes()).unwrap();
    crate::support::eventually("a query", || adapter.queries().pop());
    drop(client);
    let refused = format!("{}&stages=99", against("live:rig"));
    crate::support::eventually("the system", || {
        (server.post(&refused, "").status == 422).then_some(())
    });
    assert!(adapter.queries().len() < 100);
}

#[test]
fn an_error_names_its_field() {
    let server = Server::start();
    let fsa = format!("library:{}", server.add_item("fsa", FILE_PROTOCOL)["id"]);
    let (a, b) = (("a:a.dot", dot(OLD)), ("b:b.dot", dot(NEW)));
    for (parts, field, message) in [
        ([("seed", ""), ("stages", "")], "b", "choose a system, or one file"),
        ([("b:b.dot", FILE_PROTOCOL), ("seed", "")], "b", "has no outputs"),
        ([("b_system", &fsa), ("seed", "")], "b_system", "has no outputs"),
        ([("b_system", "library:77"), ("seed", "")], "b_system", "there is no library item"),
        ([("b_system", "example:x"), ("seed", "")], "b_system", "there is no example"),
        ([b, ("learner", "x")], "learner", "there is no learner"),
        ([b, ("stages", "9")], "stages", "from 1 to 5"),
        ([b, ("input", "done\njump")], "input", "no input `jump`"),
    ] {
        let parts = [a, parts[0], parts[1]].map(|(name, text)| (name, text.as_bytes()));
        assert_eq!(server.upload(ROUTE, &parts).expect(422, message).json()["field"], field);
        server
            .get(server.upload("/crosscheck", &parts).header("location"))
            .expect_on_page(422, message);
    }
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn from_the_example_to_a_live_system_against_a_file() {
    let marked = dot(OLD).replace("reboot", "<b>reboot</b>");
    let (server, browser) = (naming(&Adapter::start(&marked), &[]), Browser::start());
    browser.open(&server.url);
    browser.click("#tools summary");
    browser.click("nav a[href='/crosscheck']");
    browser.inspect("crosscheck-form");
    browser.click("#example button");
    browser.wait_for_text("#verdict", "truly differ");
    browser.wait_for_text("#difference svg", "6. done");
    browser.inspect("crosscheck");
    browser.click("#learned a[download='b.dot']");
    let model = browser.downloaded("b.dot");
    browser.click("#a_system option[value='live:rig']");
    browser.click("#b_system option[value='']");
    browser.choose_file("#b", &model);
    browser.click("#options summary");
    browser.fill("#oracle", ORACLE);
    browser.click("#systems button");
    browser.wait_for_text("#counterexample .differs", "<b>reboot</b>");
    assert_eq!(browser.evaluate("document.querySelectorAll('main b').length"), Value::from(0));
    browser.fill("#input", "button\ndone\nmains_lost");
    browser.click("#systems button");
    browser.wait_for_text("#verdict", "agree on 3 chosen inputs");
    browser.inspect("crosscheck-agree");
    assert_eq!(browser.console_errors(), [""; 0]);
}
