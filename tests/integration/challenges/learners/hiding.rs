//! A client learns what it queries, and must gain no place by that.

use serde_json::json;

use super::remote::Entry;
use super::{GATE, bare_server, make, names, run};

#[test]
fn each_client_meets_new_generated_machines_of_the_same_size() {
    let server = bare_server(&[]);
    let spec = json!({"classes": ["random-mealy:states=6,inputs=2"], "programs": 1,
                      "learners": ["kv"], "oracles": ["perfect"]});
    make(&server, &json!({"spec": spec}));
    let model = Entry::begin(&server, 1, "first").learn("kv");
    let mut second = Entry::begin(&server, 1, "second");
    let other = second.learn("kv");
    assert_ne!(model, other);
    assert_eq!([&model, &other].map(|dot| dot.matches("label=\"i").count()), [12, 12]);
    assert_eq!(names(&server, 1, "leaderboard").len(), 2);
    server.get("/challenges/1").expect(200, "client, on new machines");
    let spec = json!({"classes": ["tiny:like=C,max_depth=2"], "programs": 1, "learners": ["kv"],
                      "oracles": ["perfect"]});
    let programs = make(&server, &json!({"spec": spec, "symbols": 10}));
    assert_eq!(Entry::begin(&server, programs, "x").inputs().last().unwrap(), "(end)");
    // Entries that the server runs all meet the frozen ones.
    assert_eq!(run(&server, 1, "kv")["overall"], server.ended("/api/v1/submissions/1")["overall"]);
}

#[test]
fn an_owners_machine_has_no_labels_and_gives_each_user_one_ranked_attempt() {
    let server = bare_server(&["--accounts", "--uploaded-miners", "trusted"]);
    let [owner, bob, eve] = ["ada", "bob", "eve"].map(|name| server.user(name));
    owner.add_item("hush.dot", GATE);
    let spec = json!({"systems": ["library:1"], "programs": 9, "learners": ["kv"]});
    make(&owner, &json!({"spec": spec}));
    owner.post("/api/v1/challenges/1/publish", "").expect(204, "");
    owner.post("/api/v1/library/1/publish", "").expect(409, "hidden reference");
    assert_eq!(bob.get("/api/v1/challenges/1").json()["instances"].as_array().unwrap().len(), 1);

    // An entry that has sent nothing has seen nothing.
    let mut early = Entry::begin(&bob, 1, "early");
    let mut first = Entry::begin(&bob, 1, "first");
    let model = first.learn("kv");
    assert!(!model.contains("hush") && first.state["ranked"] == true, "{model}");
    assert_eq!(first.report()["overall"], bob.ended("/api/v1/submissions/1")["overall"]);
    early.finish("kv");
    assert_eq!(early.state["ranked"], false);
    assert_eq!(names(&bob, 1, "leaderboard"), ["first"]);

    bob.send("DELETE", &first.address(), &[], "").expect(204, "");
    let report = Entry::begin(&bob, 1, "later").finish("kv");
    assert!(report["outdated"].as_str().unwrap().contains("had queried"), "{report}");
    let manifest = ("miner.toml", "kind = 'learner'");
    bob.add_miner("own.zip", crate::support::zip(&[("knowing", "\x7fELF"), manifest]));
    run(&bob, 1, "knowing");
    run(&bob, 1, "ttt");
    assert_eq!(names(&bob, 1, "leaderboard"), ["ttt"]);
    assert_eq!(names(&bob, 1, "unranked"), ["early", "later", "knowing"]);
    bob.get("/challenges/1").expect(200, "is not ranked: its owner had queried");

    let stranger = Entry::begin(&eve, 1, "stranger");
    assert_eq!(stranger.state["ranked"], true);
    assert!(stranger.inputs().iter().all(|input| input.starts_with('i')));
    for path in ["/challenges/1", "/api/v1/challenges/1", "/submissions/1"] {
        assert!(!eve.get(path).expect(200, "").text.contains("hush"), "{path}");
    }
    assert_eq!(owner.get("/api/v1/challenges/1/traces.zip").unzipped().len(), 2);
    assert_eq!(owner.get("/api/v1/submissions/1").json()["entries"], json!([]));
    for file in ["", "/model.dot", "/reference.dot"] {
        owner.get(&format!("/api/v1/submissions/1/trials/0{file}")).expect(409, "are hidden");
    }
}

#[test]
fn no_client_queries_a_private_item_of_an_open_challenge() {
    let server = bare_server(&["--accounts"]);
    let [owner, other] = ["ada", "bob"].map(|name| server.user(name));
    owner.add_item("gate.dot", GATE);
    let spec = json!({"systems": ["library:1"], "programs": 1, "learners": ["kv"]});
    make(&owner, &json!({"spec": spec, "hidden": false}));
    owner.post("/api/v1/challenges/1/publish?with=library:1", "").expect(204, "");
    let entry = Entry::begin(&other, 1, "mine");
    assert_eq!(other.get("/api/v1/challenges/1/traces.zip").unzipped().len(), 3);
    owner.post("/api/v1/library/1/unpublish", "").expect(204, "");
    entry.attempt("queries", json!({"queries": [["hush-coin"]]})).expect(403, "not published");
    other.post("/api/v1/challenges/1/clients", r#"{"name": "x"}"#).expect(403, "not published");
    assert_eq!(other.get("/api/v1/challenges/1/traces.zip").unzipped().len(), 2);
    assert!(!run(&other, 1, "ttt").to_string().contains("hush"));
    other.get("/api/v1/submissions/3/trials/0/model.dot").expect(409, "private");
}
