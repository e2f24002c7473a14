//! A table in `systems` whose parts are library items.

use serde_json::json;

use super::log;
use crate::support::{FILE_PROTOCOL, Server, records};

const WEIGHTED: &str = "I: (state)\n\t(0) 1.0\nF: (state)\n\t(0) 0.3\nS: (state,symbol)\n\t(0,0) 0.1\n\
    \t(0,1) 0.9\nT: (state,symbol,state)\n\t(0,0,0) 1.0\n\t(0,1,0) 1.0\n";

/// Its library and its folder have the same files.
fn server_with_files() -> Server {
    let server = Server::start();
    for (name, text) in [
        ("log.txt", &*log()),
        ("file.dot", FILE_PROTOCOL),
        ("test.txt", "0 1 1\n1 1\n1\n"),
        ("weighted.txt", WEIGHTED),
        ("train.txt", "1 1 0\n1\n0 1\n1 1 1\n"),
    ] {
        server.add_item(name, text);
        server.workspace.write(name, text);
    }
    server
}

#[test]
fn a_table_gives_the_rows_that_it_gives_in_the_shell_however_it_is_started() {
    let server = server_with_files();
    let spec = |[log, reference, test, weighted, train]: [String; 5]| {
        let systems = json!([
            {"name": "Files", "traces": log, "reference": reference, "labels": "shared"},
            {"traces": train, "reference": weighted, "test": test},
            {"traces": log},
            {"reference": reference},
        ]);
        json!({"systems": systems, "programs": 2, "traces": [3], "miners": ["ktail:k=1"],
               "measures": ["length", "held-out"]})
    };
    let files = ["log.txt", "file.dot", "test.txt", "weighted.txt", "train.txt"].map(String::from);
    server.workspace.write("spec.json", spec(files).to_string());
    server.workspace.ok("run spec.json --out out");
    let expected = records(&server.workspace.read("out/results.csv"));

    let on_items = spec([1, 2, 3, 4, 5].map(|id| format!("library:{id}")));
    server.submit(&on_items.to_string());
    server.post("/api/v1/batches", &json!({"experiments": [on_items]}).to_string()).expect(202, "");
    server.post("/api/v1/experiments/1/run-again", "").expect(202, "");
    server.get("/experiments/new?from=1").expect(200, "<strong>8 trials");
    server.form("/experiments/new?from=1", "experiment").send().expect(303, "");
    for id in 1..=4 {
        assert_eq!(
            records(&server.results(&format!("/api/v1/experiments/{id}"))),
            expected,
            "{id}"
        );
    }
    server.send("DELETE", "/api/v1/library/3", &[], "").expect(204, "");
    server.get("/experiments/new?from=1").expect(200, "This copy is without train.txt,");
}

#[test]
fn the_form_pairs_a_log_with_a_reference() {
    let server = server_with_files();
    let form =
        server.form("/experiments/new?item=5", "experiment").set("pair.reference", "library:2");
    form.send().expect(422, "hoose the log to mine").expect(422, r#""library:2" selected"#);
    form.set("pair.traces", "library:1").set("pair.labels", "shared").send().expect(303, "");
    let table = json!({"traces": "library:1", "reference": "library:2", "labels": "shared"});
    let spec = server.get("/api/v1/experiments/1").json()["spec"].take();
    assert_eq!(spec["systems"], json!(["library:5", table]));
}

#[test]
fn a_table_that_a_server_cannot_take_is_refused_at_its_key() {
    let server = server_with_files();
    let whole = json!({"minerbench": 1, "kind": "dataset", "traces": [["a"]], "test": [["b"]]});
    server.add_item("set.json", &whole.to_string());
    server.add_item("machine.dot", r#"digraph { __start0 -> a; a -> a [label="i/o"] }"#);
    for (rest, key, cause) in [
        ("map='library:3'", "map", "New data set"),
        ("test='library:3', solution='library:3'", "solution", "New data set"),
        ("reading={case='Job'}", "reading", "New data set"),
        ("reference='file.dot'", "reference", "such as `library:7`"),
        ("reference='library:99'", "reference", "no library item 99"),
        ("reference='library:3'", "reference", "is a log"),
        ("reference='library:7'", "traces", "each event must read `input/output`"),
        ("test='library:2'", "test", "is a model"),
        ("test='library:6'", "test", "a whole data set"),
        ("labels='shared'", "labels", "only with a `reference`"),
    ] {
        let spec = format!("systems=['library:2', {{traces='library:1', {rest}}}]\nminers=['pta']");
        let reply = server.post("/api/v1/experiments", &spec).expect(422, cause);
        assert_eq!(reply.json()["field"], format!("systems[1].{key}"));
    }
    server.post("/api/v1/experiments", "systems=[{}]\nminers=['pta']").expect(422, "give `traces`");
}
