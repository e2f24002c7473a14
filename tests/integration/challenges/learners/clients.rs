//! The protocol of clients.

use std::process::Command;

use serde_json::{Value, json};

use super::remote::Entry;
use super::{GATE, bare_server, make, names, run, small_spec};
use crate::support::{Client, Server, Workspace, edit_database, eventually};

const COIN: &str = "hush-coin";
const PUSH: &str = "hush-push";
/// [`GATE`] as LearnLib writes it.
const LEARNED: &str = r#"digraph g {

	s0 [shape="circle" label="0"];
	s1 [shape="circle" label="1"];
	s0 -> s0 [label="hush-coin / (no transition)"];
	s0 -> s1 [label="hush-push / hush-go"];
	s1 -> s0 [label="hush-coin / hush-thanks"];
	s1 -> s1 [label="hush-push / hush-no"];

__start0 [label="" shape="none" width="0" height="0"];
__start0 -> s1;

}"#;
const ONE_STATE: &str = r#"digraph { __start0 -> s; s -> s [label="hush-coin / hush-thanks"]; s -> s [label="hush-push / hush-no"] }"#;

/// An entry in an open challenge of two runs on [`GATE`].
fn on_gate(owner: &Client, oracle: &str, symbols: u64) -> Entry {
    owner.add_item("gate.dot", GATE);
    let spec =
        json!({"systems": ["library:1"], "programs": 2, "learners": ["kv"], "oracles": [oracle]});
    let id = make(owner, &json!({"spec": spec, "hidden": false, "symbols": symbols}));
    Entry::begin(owner, id, "mine")
}

fn spent(state: &Value) -> u64 {
    state["instance"]["symbols"].as_u64().unwrap()
}

#[test]
fn a_learner_has_the_same_figures_on_the_server_and_as_a_client() {
    let server = bare_server(&[]);
    let odd = "digraph { __start0 -> s; s [shape=doublecircle]
        s -> t [label=\"o1>o2.m1\"]; t -> s [label=\"a b\"] }";
    server.add_item("odd.dot", odd);
    let random = "random-mealy:states=5,inputs=2";
    for (key, subject, oracle, learner) in [
        ("classes", random, "random-wp:tests=30", "ttt"),
        ("classes", random, "perfect", "lsharp"),
        ("classes", random, "guided:effort=2", "lstar"),
        ("systems", "library:1", "wp", "kv"),
    ] {
        let spec = json!({key: [subject], "programs": 2, "learners": ["kv"], "oracles": [oracle]});
        let id = make(&server, &json!({"spec": spec, "hidden": false}));
        let here = run(&server, id, learner);
        let there = Entry::begin(&server, id, "client").finish(learner);
        assert!(here["entries"][1]["run"]["learning"]["symbols"].as_u64() > Some(0), "{here}");
        assert_eq!(here["entries"], there["entries"], "{learner} with {oracle}");
        assert_eq!(here["overall"], there["overall"]);
        assert_eq!((&here["client"], &there["client"]), (&json!(false), &json!(true)));
    }
}

#[test]
fn queries_are_counted_by_the_rule_and_bad_requests_change_nothing() {
    let server = bare_server(&[]);
    let mut entry = on_gate(&server, "perfect", 1000);
    entry.attempt("queries", json!({"queries": [[COIN]], "go_on": true})).expect(422, "is open");
    let state = entry.send("queries", json!({"queries": [[PUSH], [COIN, COIN], [COIN]]}));
    let outputs = json!([["hush-no"], ["hush-thanks", "(no transition)"], ["hush-thanks"]]);
    assert_eq!((&state["outputs"], spent(state)), (&outputs, 3));
    entry.attempt("queries", json!({"queries": [[PUSH, "kick"]]})).expect(422, "queries[0][1]");
    entry.attempt("queries", json!({"queries": []})).expect(422, "give 1 to 100,000");
    entry.attempt("hypotheses", json!({"model": "digraph { a -> "})).expect(422, "model");
    // An output that exists is refused like one that does not, or guessing would be free.
    entry.attempt("hypotheses", json!({"model": LEARNED})).expect(422, "no query has been");
    let choosing = ONE_STATE.replace("hush-push", COIN);
    entry.attempt("hypotheses", json!({"model": choosing})).expect(422, "several transitions");

    // The open query was free so far. It now pays for its start, and then for each step.
    let state = entry.send("queries", json!({"queries": [[PUSH]], "go_on": true}));
    assert_eq!((&state["outputs"], spent(state)), (&json!([["hush-go"]]), 5));
    assert_eq!(spent(entry.send("queries", json!({"queries": [[PUSH]], "go_on": true}))), 6);
    let state = entry.send("hypotheses", json!({"model": ONE_STATE}));
    assert_eq!((&state["instance"]["counterexample"], spent(state)), (&json!([COIN, COIN]), 6));
    entry.attempt("hypotheses", json!({"model": ONE_STATE})).expect(422, "has not changed");
    let state = entry.send("hypotheses", json!({"model": LEARNED}));
    assert_eq!((&state["ended"]["outcome"], spent(state)), (&json!("scored"), 0));
    assert!(entry.send("give-up", json!({}))["instance"].is_null());
    entry.attempt("give-up", json!({})).expect(409, "have ended");

    let report = entry.report();
    let first = &report["entries"][0]["run"];
    assert_eq!(first["learning"], json!({"resets": 3, "symbols": 6}));
    assert_eq!((&first["correct"], &first["rounds"]), (&json!(true), &json!(2)));
    let runs = &report["overall"]["runs"];
    assert!((runs["symbols"].as_f64().unwrap() - 6000f64.sqrt()).abs() < 1e-9, "{runs}");
    assert_eq!((&runs["hypotheses"], &runs["learning_symbols"]), (&json!(2.0), &json!(6.0)));
    server.get("/submissions/2").expect(200, "1 given up");
    server.get("/submissions/2/trials/0").expect(200, "equals the system");
    server.get("/submissions/2/trials/1").expect(200, "gave it up");
}

#[test]
fn the_budget_ends_a_run_in_a_query_and_in_a_test_alike() {
    let server = bare_server(&[]);
    let mut entry = on_gate(&server, "wp:extra_states=3", 8);
    assert_eq!(spent(entry.send("queries", json!({"queries": [vec![PUSH; 8]]}))), 8);
    let state = entry.send("queries", json!({"queries": [[PUSH]], "go_on": true}));
    assert_eq!(
        (&state["ended"]["outcome"], &state["outputs"]),
        (&json!("over_budget"), &json!(null))
    );
    entry.send("queries", json!({"queries": [[PUSH, COIN, PUSH]]}));
    let state = entry.send("hypotheses", json!({"model": LEARNED}));
    assert_eq!(state["ended"]["cause"], "it spent more than its budget of 8 symbols");
    for report in [entry.report(), server.ended("/api/v1/submissions/1")] {
        assert_eq!(report["overall"]["runs"]["unfinished"], json!({"over_budget": 2}));
    }
}

#[test]
fn a_request_counts_once_across_retries_races_a_crash_and_a_backup() {
    let mut server = bare_server(&[]);
    let mut entry = on_gate(&server, "random-walk:tests=20", 100_000);
    let mut undisturbed = Entry::begin(&server, 1, "undisturbed");
    let step = json!({"queries": [[PUSH]], "go_on": true});
    let moves = [
        ("queries", json!({"queries": [[PUSH], [COIN]]})),
        ("hypotheses", json!({"model": ONE_STATE})),
        ("queries", json!({"queries": [[PUSH, PUSH, PUSH, PUSH, COIN]]})),
        ("queries", step.clone()),
        ("hypotheses", json!({"model": LEARNED})),
    ];
    for (route, body) in moves {
        let racing = || entry.attempt(route, body.clone()).expect(200, "").json();
        let [first, second] = std::thread::scope(|scope| {
            [scope.spawn(racing), scope.spawn(racing)].map(|thread| thread.join().unwrap())
        });
        assert_eq!(first, second);
        server.kill_and_restart();
        entry.client = server.clone();
        undisturbed.client = server.clone();
        entry.attempt("give-up", json!({})).expect(409, "");
        assert_eq!(entry.send(route, body.clone()), &first);
        assert_eq!(server.get(&format!("{}/client", entry.address())).json(), first);
    }
    for (route, body) in [
        ("queries", json!({"queries": [[PUSH], [COIN]]})),
        ("hypotheses", json!({"model": ONE_STATE})),
        ("queries", json!({"queries": [[PUSH, PUSH, PUSH, PUSH, COIN, PUSH]]})),
        ("hypotheses", json!({"model": LEARNED})),
    ] {
        undisturbed.send(route, body);
    }
    undisturbed.send("give-up", json!({}));

    entry.send("queries", json!({"queries": [[COIN]]}));
    server.workspace.ok("backup copy.sqlite");
    let mut restored = Server::start_on(None, &[]);
    restored.kill();
    restored.workspace = Workspace::new();
    let copy = server.workspace.path("copy.sqlite");
    restored.workspace.ok(&format!("restore {}", copy.display()));
    restored.restart();
    entry.client = restored.clone();
    let state = entry.send("queries", step);
    assert_eq!((&state["outputs"], spent(state)), (&json!([["hush-go"]]), 2));
    entry.send("give-up", json!({}));
    assert_eq!(entry.report()["entries"], undisturbed.report()["entries"]);
}

#[test]
fn an_unfinished_entry_takes_quota_until_it_is_cancelled_deleted_or_abandoned() {
    let mut server = bare_server(&["--accounts"]);
    let mut owner = server.user("ada");
    let first = on_gate(&owner, "perfect", 100_000);
    let mut entries = vec![first];
    entries.extend([(); 3].map(|()| Entry::begin(&owner, 1, "another")));
    owner.post("/api/v1/challenges/1/clients", r#"{"name": "x"}"#).expect(409, "4 unfinished");
    owner.ended("/api/v1/submissions/1");
    assert_eq!(owner.get("/api/v1/queue").json()["jobs"], json!([]));
    let used = |user: &Client| user.get("/api/v1/account").json()["bytes_used"].as_u64().unwrap();
    let before = used(&owner);
    let long = json!({"queries": [vec![PUSH; 10_000]]});
    for entry in &mut entries[..3] {
        entry.send("queries", long.clone());
    }
    assert!(used(&owner) > before + 60_000);
    owner.post(&format!("{}/cancel", entries[0].address()), "").expect(200, "cancelled");
    entries[0].attempt("queries", long.clone()).expect(409, "cancelled");
    owner.send("DELETE", &entries[1].address(), &[], "").expect(204, "");
    entries[1].attempt("queries", long).expect(404, "");

    edit_database(&mut server, "UPDATE clients SET seen_at = seen_at - 8 * 86400 WHERE turn > 0");
    owner.url.clone_from(&server.url);
    let report = eventually("the end of the silent entry", || {
        Some(owner.get(&entries[2].address()).json()).filter(|it| it["status"] == "cancelled")
    });
    assert_eq!(report["error"], "its client sent nothing for 7 days");
    assert_eq!(owner.get(&entries[3].address()).json()["status"], "running");
    assert!(used(&owner) < before);
    assert_eq!(names(&owner, 1, "leaderboard"), [""; 0]);
    owner.send("DELETE", "/api/v1/challenges/1", &[], "").expect(204, "");
    owner.get(&format!("{}/client", entries[3].address())).expect(404, "");
}

#[test]
#[ignore = "needs Python"]
fn the_example_client_in_the_download_takes_part() {
    let server = bare_server(&[]);
    make(&server, &json!({"spec": small_spec()}));
    let home = Workspace::new();
    let files = server.get("/api/v1/challenges/1/traces.zip").unzipped();
    assert_eq!(files.len(), 2);
    files.iter().for_each(|file| home.write(&file.path, &file.bytes));
    let mut python = Command::new("python3");
    python.arg(home.path("lstar_client.py")).args([&server.url, "1"]).env("no_proxy", "*");
    let output = python.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains("3 of 3 correct"), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(names(&server, 1, "leaderboard"), ["L* in Python"]);

    let mut begun = Entry::begin(&server, 1, "resumed");
    let outputs = begun.send("queries", json!({"queries": [["i0"], ["i1"]]}))["outputs"].clone();
    let loops =
        [0, 1].map(|at| format!("s -> s [label=\"i{at}/{}\"]", outputs[at][0].as_str().unwrap()));
    begun.send("hypotheses", json!({"model": format!("digraph {{ {} }}", loops.join(";"))}));
    assert!(python.args(["--resume", &begun.state["id"].to_string()]).status().unwrap().success());
    assert_eq!(begun.report()["overall"]["runs"]["correct"], 3);
}
