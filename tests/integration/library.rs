mod data_sets;
mod tables;

use serde_json::json;

use crate::support::{FILE_PROTOCOL, Reply, Server, records, zip};

/// Twenty traces of the file protocol. The last has a label that no other has.
fn log() -> String {
    (0..19).map(|reads| format!("open {}close\n", "read ".repeat(reads))).collect::<String>()
        + "open seek close\n"
}

#[test]
fn a_zip_imports_in_one_step_with_a_report_on_each_file() {
    let server = Server::start();
    let archive = zip(&[
        ("a/file.dot", FILE_PROTOCOL),
        ("a/log.txt", &log()),
        ("a/cut.dot", "digraph {\na -> "),
    ]);
    let report = server
        .upload("/api/v1/library", &[("files:all.zip", &archive)])
        .expect(201, "")
        .json()["files"]
        .take();
    assert_eq!(report[0]["item"]["inspection"]["states"], 2);
    assert_eq!(report[1]["item"]["inspection"]["traces"], 20);
    assert!(
        report[2]["item"].is_null() && report[2]["error"].as_str().unwrap().starts_with("line 2")
    );
    let escaping = zip(&[("fine.dot", FILE_PROTOCOL), ("../file.dot", FILE_PROTOCOL)]);
    server
        .upload("/api/v1/library", &[("files:all.zip", &escaping)])
        .expect(422, "leads out of the archive");
    assert_eq!(server.get("/api/v1/library").json()["items"].as_array().unwrap().len(), 2);
}

#[test]
fn a_preview_saves_nothing_and_its_guess_can_be_corrected() {
    let server = Server::start();
    let unmarked = b"digraph { a -> b [label=x]; b -> a [label=y]; b [shape=doublecircle] }";
    let first = server.upload("/library/preview", &[("files:two.dot", unmarked)]);
    let key = |reply: &Reply| reply.header("location").split_once('=').unwrap().1.to_owned();
    assert!(
        server.get(first.header("location")).expect(200, "“initial”").text.contains("data-dot")
    );
    assert_eq!(server.get("/api/v1/library").json()["items"], json!([]));
    let second =
        server.upload("/library/preview", &[("upload", key(&first).as_bytes()), ("initial", b"b")]);
    assert_eq!(
        server.upload("/library", &[("upload", key(&second).as_bytes())]).header("location"),
        "/library/1"
    );
    server.workspace.write("saved.json", server.get("/api/v1/library/1/as/json").text);
    server.workspace.write("two.dot", unmarked);
    assert_eq!(
        server
            .workspace
            .json("score --reference two.dot --reference-initial b --model saved.json --json")["f1"],
        1.0
    );
}

#[test]
fn library_items_give_the_same_rows_as_their_files_in_the_shell() {
    let server = Server::start();
    for (name, text) in [("file.dot", FILE_PROTOCOL), ("log.txt", &log())] {
        server.add_item(name, text);
        server.workspace.write(name, text);
    }
    let spec = |systems: &str| {
        format!(
            "classes=['B']\nsystems={systems}\nprograms=10\nmax_length=12\nminers=['ktail:k=1','pta']\nstrategies=['uniform','unbiased']\nmeasures=['length','walk']"
        )
    };
    server.workspace.write("spec.toml", spec("['file.dot','log.txt']"));
    server.workspace.ok("run spec.toml --out out");
    let experiment = server.submit(&spec("['library:1','library:2']"));
    // The experiment keeps its own copy.
    server.send("DELETE", "/api/v1/library/1", &[], "").expect(204, "");
    let rows = records(&server.results(&experiment));
    assert_eq!(rows, records(&server.workspace.read("out/results.csv")));
    assert!(rows.len() == 10 * (8 + 8 + 2) && rows.iter().all(|row| row["outcome"] == "scored"));

    let summary = records(&server.get(&format!("{experiment}/summary.csv")).text);
    let cell = |class: &str, miner: &str| {
        summary.iter().find(|row| row["class"] == class && row["miner"] == miner).unwrap()
    };
    assert_eq!(cell("file.dot", "pta")["precision"], "1.0");
    // No trace repeats, so the tree knows none that is held out. KTail misses only `seek`,
    // and the one trace without `read`, if it cannot go from `open` to `close`.
    assert_eq!(cell("log.txt", "pta")["recall"], "0.0");
    let ktail = cell("log.txt", "ktail:k=1");
    assert!((ktail["recall"].parse::<f64>().unwrap() - 18.0 / 20.0).abs() < 1e-12, "{ktail:?}");
    assert_eq!([&ktail["precision"], &ktail["f1"], &ktail["measure"]], ["", "", "held-out"]);
    server.get("/experiments/1").expect(200, "precision");
    server.get("/experiments/1/trials/4").expect(200, "file.dot");
    server.get("/experiments/1/trials/8").expect(200, "cannot give precision");
}

#[test]
fn a_system_that_cannot_be_mined_is_refused_by_name() {
    let server = Server::start();
    server.add_item(
        "machine.dot",
        r#"digraph { automaton="mealy"; __start0 -> a; a -> a [label="i /o"] }"#,
    );
    for (system, cause) in [
        ("library:1", "cannot be told apart in one label"),
        ("library:2", "no library item 2"),
        ("file.dot", "from its library"),
    ] {
        let reply =
            server.post("/api/v1/experiments", &format!("systems=['{system}']\nminers=['pta']"));
        assert_eq!(reply.expect(422, cause).json()["field"], "systems[0]");
    }
}

#[test]
fn names_and_labels_stay_text_in_pages_charts_headers_and_csv() {
    let server = Server::start();
    let name = "=1+1<script>alert(1)</script>\"; é";
    let model = FILE_PROTOCOL.replace("=open", r#"="<script>alert(1)\"]""#);
    server
        .upload("/api/v1/library", &[("name", name.as_bytes()), ("files:x", model.as_bytes())])
        .expect(201, "");
    let spec = json!({"systems": ["library:1"], "programs": 2, "miners": ["ktail:k=0"]});
    let rows = records(&server.results(&server.submit(&spec.to_string())));
    assert_eq!(rows[0]["class"], format!("'{name}"));
    server
        .post(
            "/api/v1/challenges",
            &json!({"spec": spec, "description": name, "hidden": false}).to_string(),
        )
        .expect(201, "");
    let entry = [
        ("name", name.as_bytes()),
        ("files:instance-1.<script>alert(1)", FILE_PROTOCOL.as_bytes()),
    ];
    let submission = server.upload("/challenges/2", &entry);
    for path in [
        "/library",
        "/library/1",
        "/library/1/delete",
        "/experiments/new",
        "/experiments/1",
        "/experiments/1/trials/0",
        "/api/v1/experiments/1/report.html",
        "/api/v1/experiments/1/charts/f1",
        "/challenges",
        "/challenges/2",
        submission.header("location"),
    ] {
        assert!(!server.get(path).expect(200, "script").text.contains("<script>alert"), "{path}");
    }
    roxmltree::Document::parse(&server.get("/api/v1/experiments/1/charts/f1").text).unwrap();
    let header = server.get("/api/v1/library/1/as/dot").header("content-disposition").to_owned();
    assert_eq!(header, r#"attachment; filename="-1-1-script-alert-1---script-----.dot""#);
    let kit = server.get("/api/v1/challenges/2/traces.zip").unzipped();
    let list = kit.iter().find(|file| file.path == "instances.csv").unwrap();
    assert_eq!(records(str::from_utf8(&list.bytes).unwrap())[0]["class"], format!("'{name}"));
}
