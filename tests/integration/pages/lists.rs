//! What a list leaves out can be reached from it.

use serde_json::json;

use crate::support::{Server, zip};

#[test]
fn an_older_experiment_can_be_compared_with_a_new_one() {
    let server = Server::start();
    for _ in 0..52 {
        server.submit("classes=['A']\nprograms=1\ntraces=[1]\nminers=['pta']");
    }
    let newest = server.get("/compare").expect(200, "Show older experiments").text;
    assert!(!newest.contains(r#"name="experiments" value="1""#));
    let cursor = newest.split_once(r#"name="cursor" value=""#).unwrap().1.split('"').next();
    let older = server.get(&format!("/compare?experiments=52&cursor={}", cursor.unwrap()));
    let older = older.expect(200, r#"name="experiments" value="1""#);
    let older = older.expect(200, r#"value="52" checked"#).expect(200, r#"id="choose" open"#);
    assert!(!older.text.contains("Show older experiments"));
    server.get(&format!("/compare?cursor={}", i64::MAX)).expect(200, r#"value="52""#);
}

#[test]
fn every_form_takes_a_library_item_that_is_too_old_for_its_list() {
    let server = Server::start();
    server.add_item("oldest.txt", "open close\nopen read close\nopen read read close\n");
    let names = Vec::from_iter((0..500).map(|number| format!("{number}.dot")));
    let model = "digraph { __start0 -> a; a [shape=doublecircle]; a -> a [label=x] }";
    let files = Vec::from_iter(names.iter().map(|name| (name.as_str(), model)));
    server.upload("/api/v1/library", &[("files:all.zip", &zip(&files))]).expect(201, "");

    for page in ["/experiments/new", "/mine", "/check", "/equivalence", "/crosscheck"] {
        let shown = server.get(page).expect(200, "the 500 newest items");
        assert!(!shown.text.contains("oldest.txt"));
    }
    let mined = server.upload("/mine", &[("system.older", b"library:1"), ("miner", b"pta")]);
    server.follow(&mined).expect(200, "accepts 3 of 3").expect(200, "selected>oldest.txt");

    let form = server.form("/experiments/new", "experiment").set("programs", "1");
    form.set("systems.more", "library:1").send().expect(303, "");
    assert_eq!(server.get("/api/v1/experiments/1").json()["spec"]["systems"], json!(["library:1"]));
    assert_eq!(
        server.form("/experiments/new?from=1", "experiment").values("systems"),
        ["library:1"]
    );
}
