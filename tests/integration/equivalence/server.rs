use serde_json::{Value, json};

use super::{OLD, rewrite};
use crate::support::{Browser, FILE_PROTOCOL, Server};

const ROUTE: &str = "/api/v1/equivalence";

#[test]
fn files_and_library_items_give_what_the_shell_gives() {
    let (server, new) = (Server::start(), rewrite());
    server.workspace.write("a", OLD);
    server.workspace.write("b", &new);
    let shell = server.workspace.run("compare a b --json --diagram d.dot");
    let mut expected: Value = crate::support::printed(&shell.stdout);
    expected["dot"] = server.workspace.read("d.dot").into();
    let item = server.add_item("new.dot", &new)["id"].to_string();
    let system = format!("library:{item}");
    for b in [("b:new.dot", new.as_bytes()), ("b_system", system.as_bytes())] {
        let parts = [("a:old.dot", OLD.as_bytes()), b];
        assert_eq!(server.upload(ROUTE, &parts).expect(200, "").json(), expected);
        let page = server.upload("/equivalence", &parts).header("location").to_owned();
        server.get(&page).expect(200, "A shortest counterexample has 3 inputs");
        assert_eq!(expected["dot"], server.get(&format!("{page}&diagram=true")).text);
    }
    let as_traces = format!("{ROUTE}?a_system={system}&b_system={system}&a-kind=fsa&b-kind=fsa");
    assert_eq!(server.post(&as_traces, "").expect(200, "").json()["kind"], "fsa");
    server
        .get(&format!("/api/v1/library/{item}/as/mcrl2"))
        .expect(200, "(press . light . Spec(s1))");
}

#[test]
fn an_error_names_its_field() {
    let server = Server::start();
    let log = format!("library:{}", server.add_item("log", "open close\n")["id"]);
    let a = ("a:old.dot", OLD.as_bytes());
    for (part, field, message) in [
        (("map", &b""[..]), json!("b"), "choose one file, or a library item"),
        (("b:b.dot", b"digraph {\n\na -> "), json!("b"), "line 3"),
        (("b:b.dot", FILE_PROTOCOL.as_bytes()), Value::Null, "B is an automaton"),
        (("b_system", log.as_bytes()), json!("b_system"), "reads as traces"),
        (("b_system", b"library:77"), json!("b_system"), "there is no library item"),
        (("shared_inputs", b"yes"), json!("shared_inputs"), "`true` or `false`"),
    ] {
        assert_eq!(server.upload(ROUTE, &[a, part]).expect(422, message).json()["field"], field);
        server
            .get(server.upload("/equivalence", &[a, part]).header("location"))
            .expect_on_page(422, message);
    }
    server.upload(ROUTE, &[a, ("a_system", log.as_bytes())]).expect(422, "give either");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn from_a_library_item_to_a_drawn_difference_and_on_to_equivalence() {
    let (server, browser) = (Server::start(), Browser::start());
    let item = server.add_item("old lamp", OLD)["id"].take();
    let markup = "<b>reset</b>";
    let new = OLD.replace('}', &format!("; dim -> off [label=\"{markup} / dark\"] }}"));
    server.workspace.write("new.dot", new);
    browser.open(&format!("{}/library/{item}", server.url));
    browser.click("a[href^='/equivalence?']");
    browser.choose_file("#b", &server.workspace.path("new.dot"));
    browser.inspect("equivalence-form");
    browser.click("#models button");
    browser.wait_for_text("#counterexample .differs", markup);
    browser.wait_for_text("#difference svg", &format!("3. {markup}"));
    browser.wait_for_text("#causes", "input unknown to A");
    assert_eq!(browser.evaluate("document.querySelectorAll('main b').length"), 0);
    browser.inspect("equivalence");
    browser.click("#shared_inputs");
    browser.click("#models button");
    browser.wait_for_text("#verdict", "equivalent on the inputs that they share");
    assert_eq!(browser.console_errors(), [""; 0]);
}
