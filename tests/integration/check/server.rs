use super::ORDERS;
use crate::support::{FILE_PROTOCOL, Server};

const MODEL: (&str, &[u8]) = ("model:m.dot", FILE_PROTOCOL.as_bytes());
const TRACES: (&str, &[u8]) = ("traces:t.csv", ORDERS.as_bytes());

#[test]
fn the_route_and_the_page_give_what_the_shell_gives() {
    let server = Server::start();
    let shell = &server.workspace;
    shell.write("m.dot", FILE_PROTOCOL);
    shell.write("t.csv", ORDERS);
    let answer = server.upload("/api/v1/check", &[MODEL, TRACES]).expect(200, "").json();
    assert_eq!(answer, shell.json("check m.dot t.csv --json --csv out.csv"));
    let held = server.upload("/check", &[MODEL, TRACES]);
    let page = held.header("location");
    server.get(page).expect(200, "accepts 1 of 3 traces").expect(200, "<mark>read</mark>");
    assert_eq!(server.get(&format!("{page}&csv=true")).text, shell.read("out.csv"));
    server.get("/check?upload=example-check").expect(200, "accepts 3 of 7 traces");
}

#[test]
fn library_items_stand_in_for_files() {
    let server = Server::start();
    server.add_item("m.dot", FILE_PROTOCOL);
    server.add_item("t.csv", ORDERS);
    let both = "/api/v1/check?model_system=library:1&traces_system=library:2";
    assert_eq!(server.post(both, "").expect(200, "").json()["accepted"], 1);
    server.upload(both, &[MODEL]).expect(422, "give either this or `model`");
    server.upload("/api/v1/check?traces_system=library:1", &[MODEL]).expect(422, "expected traces");
    let sent = server.form("/check?item=2", "inputs").set("model:old.txt", "open close\n").send();
    server.get(sent.header("location")).expect(200, "the second has 2 of 3 traces");
}

#[test]
fn names_and_labels_stay_text() {
    let server = Server::start();
    let log =
        ("traces:<script>t", "case,activity\n<script>c,<script>a\n<script>d,open\n".as_bytes());
    for first in [MODEL, ("model:<script>m", b"open close\n")] {
        let page = server.get(server.upload("/check", &[first, log]).header("location"));
        assert!(!page.expect(200, "script&#62;c").text.contains("<script>"));
    }
}

#[test]
fn a_mined_model_and_its_reading_options_are_carried_on_to_a_check() {
    let server = Server::start();
    let log = "first,second\nopen,1\nclose,1\n";
    let parts = [("files:t.csv", log.as_bytes()), ("case", b"second"), ("activity", b"first")];
    let mined = server.upload("/mine", &parts);
    let carried = server.post(&mined.header("location").replace("/mine", "/mine/check"), "");
    let form = server.form(carried.header("location"), "inputs");
    let sent = form.set("traces:new.csv", &format!("{log}close,2\n")).send();
    server.get(sent.header("location")).expect(200, "accepts 1 of 2 traces");
}
