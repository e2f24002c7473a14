//! Scoring and mining uploaded files at once.

use serde_json::json;

use crate::support::{FILE_PROTOCOL, Server};

#[test]
fn labels_that_are_spelled_differently_are_pointed_out_and_can_be_mapped() {
    let server = Server::start();
    let model = FILE_PROTOCOL.replace("label=", "label=File_").replace("File_write", "File_read");
    let score = |map: &str| {
        let files = [
            ("reference:r.dot", FILE_PROTOCOL.as_bytes()),
            ("model:m.dot", model.as_bytes()),
            ("map", map.as_bytes()),
        ];
        server.upload("/api/v1/score", &files).expect(200, "").json()
    };
    assert!(score("")["warnings"].to_string().contains("no label"));
    let mapped = score("File_open => open\r\nFile_read => read\r\nFile_close => close");
    assert_eq!(mapped["precision"], 1.0);
    assert_eq!(mapped["wrong_traces"]["rejected"][0]["labels"], json!(["open", "write", "close"]));
}

#[test]
fn no_part_of_a_form_is_passed_over() {
    let server = Server::start();
    let model = FILE_PROTOCOL.replace("open", "start");
    let (reference, model) =
        (("reference:r", FILE_PROTOCOL.as_bytes()), ("model:m", model.as_bytes()));
    let mapped =
        server.upload("/api/v1/score", &[reference, model, ("map:map.txt", b"start => open\n")]);
    assert_eq!(mapped.json()["f1"], 1.0);
    server
        .upload("/api/v1/score?measure=walk", &[reference, model, ("measure", b"trace")])
        .expect(422, "more than once");
    let log = [
        ("files:log", &b"do a\ndone b\n"[..]),
        ("pattern", b"do (?<activity>a)"),
        ("pattern", b"done (?<activity>b)"),
    ];
    assert_eq!(server.upload("/api/v1/inspect", &log).expect(200, "").json()["events"], 2);
}

#[test]
fn uploaded_traces_give_the_model_that_the_shell_gives() {
    let server = Server::start();
    let traces = "open read close\nopen close\nopen read read close\n";
    server.workspace.write("traces.txt", traces);
    let mined = server.post("/api/v1/mine?miner=ktail:k=1", traces).expect(200, "").json();
    assert_eq!(mined["dot"], server.workspace.ok("mine traces.txt --miner ktail:k=1"));
    assert_eq!((&mined["traces"], &mined["accepted"]), (&json!(3), &json!(3)));
    let page =
        server.upload("/mine", &[("files:t.txt", traces.as_bytes()), ("miner", b"ktail:k=1")]);
    assert_eq!(mined["dot"], server.get(&format!("{}&download=dot", page.header("location"))).text);
}

#[test]
fn the_page_starts_with_auto_and_what_a_miner_says_is_shown_wherever_it_runs() {
    let server = Server::start();
    server.get("/mine").expect(200, r#"<input name="miner" value="auto""#);
    let traces = "open read close\nopen close\nopen read read close\n";
    assert_eq!(server.post("/api/v1/mine", traces).json()["miner"], "ktail:k=3");
    let mined = server.post("/api/v1/mine?miner=auto", traces).expect(200, "").json();
    let note = mined["notes"][0].as_str().unwrap();
    assert_eq!(mined["warnings"], json!([]));
    server.workspace.write("traces.txt", traces);
    let told = server.workspace.run("mine traces.txt --miner auto").stderr;
    assert!(told.lines().any(|line| line == note), "{told}");

    server.results(&server.submit("classes=['B']\nprograms=1\nminers=['auto']"));
    assert!(server.get("/api/v1/experiments/1/trials/0").json()["notes"][0].is_string());
    let held = server.upload("/mine", &[("files:t.txt", traces.as_bytes()), ("miner", b"auto")]);
    for page in [held.header("location"), "/experiments/1/trials/0", "/explore/miner?miner=auto"] {
        server.get(page).expect(200, r#"id="miner-notes""#);
    }
}

#[test]
fn an_error_names_the_field_the_file_and_the_line() {
    let server = Server::start();
    let files =
        [("reference:r.dot", FILE_PROTOCOL.as_bytes()), ("model:m.dot", b"digraph {\n\na -> ")];
    let problem = server.upload("/api/v1/score", &files).expect(422, "m.dot").json();
    assert_eq!((&problem["field"], &problem["line"]), (&json!("model"), &json!(3)));
    server.get(server.upload("/score", &files).header("location")).expect(422, "line 3");
    server.post("/api/v1/inspect?fromat=csv", "a b").expect(422, "there is no field `fromat`");
}

#[test]
fn each_tool_has_an_example() {
    let server = Server::start();
    for (page, result) in [
        ("/mine", "accepts 6 of 6 traces"),
        ("/score", "Exact under the length measure"),
        ("/equivalence", "battery_low"),
    ] {
        let blank = server.get(page).text;
        let link = blank.split_once(r#"id="example" href=""#).unwrap().1.split('"').next().unwrap();
        assert!(!server.get(link).expect(200, result).text.contains(r#"class="notice""#), "{page}");
    }
}

#[test]
fn a_mined_model_is_carried_on_to_be_scored() {
    let server = Server::start();
    let mined = server.upload("/mine", &[("files:t.txt", b"open close\n"), ("miner", b"pta")]);
    let carried = server.post(&mined.header("location").replace("/mine", "/mine/score"), "");
    let address = carried.header("location");
    server.get(address).expect(200, "Using <strong>pta of t.txt</strong>");
    let key = address.split_once('=').unwrap().1.as_bytes();
    let scored =
        server.upload("/score", &[("upload", key), ("reference:r.dot", FILE_PROTOCOL.as_bytes())]);
    server.get(scored.header("location")).expect(200, "<dt>Precision</dt><dd>1.0");
}
