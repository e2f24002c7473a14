//! Challenges whose traces are given.

use minerbench::internals::archive::{NamedFile, unpack_all};
use serde_json::{Value, json};

use crate::support::{Client, Reply, Server, records};

fn data_set(parts: Value) -> String {
    let mut document = json!({"minerbench": 1, "kind": "dataset"});
    document.as_object_mut().unwrap().extend(parts.as_object().unwrap().clone());
    document.to_string()
}

/// Its test traces alone have the label `secret`.
fn labelled() -> String {
    data_set(json!({
        "traces": {"positive": [["a"], ["a", "b"], ["a", "b", "b"]], "negative": [["b"], ["a", "a"]]},
        "test": {"positive": [["a", "b", "b", "b"], ["a"]], "negative": [["a", "secret"], ["b", "a"]]},
    }))
}

fn create(owner: &Client, spec: Value, hidden: bool) -> Reply {
    owner.post("/api/v1/challenges", &json!({"spec": spec, "hidden": hidden}).to_string())
}

fn kit(client: &Client) -> Vec<NamedFile> {
    let zip = client.get("/api/v1/challenges/2/traces.zip").bytes;
    unpack_all(&[NamedFile::new("kit.zip", zip)]).unwrap()
}

fn leader(client: &Client) -> Value {
    let board = client.get("/api/v1/challenges/2/leaderboard").json();
    board["items"][0]["overall"]["metrics"][0].clone()
}

#[test]
fn hidden_test_traces_score_a_submission_and_are_never_shown() {
    let server = Server::start();
    server.add_item("set.json", &labelled());
    create(&server, json!({"systems": ["library:1"], "miners": ["pta"]}), true).expect(201, "");
    // The tree accepts one of the two positive test traces, and neither negative one.
    assert_eq!(leader(&server), json!({"metric": "bcr", "mean": 0.667, "interval": null}));
    let model =
        "digraph { __start0 -> s; t [shape=doublecircle]; s -> t [label=a]; t -> t [label=b] }";
    let parts = [("name", &b"mine"[..]), ("files:instance-1.dot", model.as_bytes())];
    let report = server.upload("/api/v1/challenges/2/submissions", &parts).expect(201, "");
    assert_eq!(leader(&server)["mean"], 1.0);
    let id = &report.json()["id"];
    let mut shown = Vec::from_iter(kit(&server).into_iter().map(|file| file.bytes));
    for address in [
        "/challenges/2".to_owned(),
        "/api/v1/challenges/2".to_owned(),
        format!("/submissions/{id}"),
        format!("/submissions/{id}/trials/0"),
        format!("/api/v1/submissions/{id}"),
        format!("/api/v1/submissions/{id}/trials/0"),
        format!("/api/v1/submissions/{id}/trials/0/traces.json"),
    ] {
        shown.push(server.get(&address).expect(200, "").bytes);
    }
    let names_it = |bytes: &Vec<u8>| {
        let text = String::from_utf8_lossy(bytes);
        ["`secret`", "\"secret\"", ">secret<", "a secret\n"].iter().any(|it| text.contains(it))
    };
    assert!(!shown.iter().any(names_it));
}

#[test]
fn a_baseline_scores_as_it_does_in_an_experiment() {
    let server = Server::start();
    let reference = json!({"minerbench": 1, "kind": "fsa", "labels": ["a", "b"], "initial": [0],
        "states": [{"accepting": false, "edges": [[0, 1]]}, {"accepting": true, "edges": [[1, 1]]}]});
    let traces = json!([["a", "log"], ["a", "b", "b"]]);
    let parts = json!({"traces": traces, "reference": reference, "labels": "shared"});
    server.add_item("set.json", &data_set(parts));
    let spec = json!({"systems": ["library:1"], "miners": ["pta"], "measures": ["walk"]});
    let rows = records(&server.results(&server.submit(&spec.to_string())));
    create(&server, spec, false).expect(201, "");
    assert_eq!(rows[0]["precision"], "1.0");
    assert_eq!(leader(&server)["mean"], rows[0]["f1"].parse::<f64>().unwrap());
    assert!(kit(&server).iter().any(|file| file.path.ends_with("reference-of-instance-1.json")));
}

#[test]
fn no_instance_of_a_log_has_a_trace_that_another_is_tested_on() {
    let server = Server::start();
    server.add_item("log.txt", &String::from_iter((0..20).map(|case| format!("open job{case}\n"))));
    let spec = json!({"systems": ["library:1"], "miners": ["pta"], "programs": 10, "traces": [12],
                      "folds": 4});
    create(&server, spec, true).expect(201, "");
    let files = kit(&server).into_iter().filter(|file| file.path.contains("traces/instance"));
    let texts = Vec::from_iter(files.map(|file| String::from_utf8(file.bytes).unwrap()));
    let pooled =
        std::collections::HashSet::<&str>::from_iter(texts.iter().flat_map(|it| it.lines()));
    assert_eq!((texts.len(), texts[0].lines().count(), pooled.len()), (10, 12, 15));
    assert_eq!(leader(&server)["metric"], "compression");
    server.get("/challenges/2").expect(200, "held-out measure");
}

#[test]
fn subjects_that_cannot_share_a_leaderboard_are_refused() {
    let server = Server::start();
    server.add_item("set.json", &labelled());
    server.add_item("log.txt", "a\na b\n");
    let spec = json!({"systems": ["library:1", "library:2"], "miners": ["pta"]});
    create(&server, spec, true).expect(422, "the same metrics");
}
