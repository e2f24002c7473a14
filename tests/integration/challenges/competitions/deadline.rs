//! The deadline and the limit hold for every way in.

use std::thread;

use serde_json::{Value, json};

use super::{CHALLENGE, Class, FAR_OFF, column, end_now, enter, models, upload};
use crate::challenges::learners::remote::Entry;
use crate::challenges::learners::{bare_server, make, run, small_spec};
use crate::support::{Client, Reply, eventually};

const LATE: &str = "the deadline passed";
const NONE_LEFT: &str = "no entries are left";

fn run_pta(client: &Client) -> Reply {
    client.post(&format!("{CHALLENGE}/runs"), r#"{"miner": "pta"}"#)
}

fn batch_of(client: &Client, miner: &str, count: usize) -> Reply {
    let batch = json!({"submissions": vec![json!({"challenge": 1, "miner": miner}); count]});
    client.post("/api/v1/batches", &batch.to_string())
}

fn wait_until_closed(client: &Client) {
    client.wait_until(CHALLENGE, |challenge| challenge["competition"]["phase"] == "closed");
}

#[test]
fn requests_that_come_together_get_no_more_entries_than_the_limit() {
    let Class { server: _server, teacher, ada, bob } = Class::new(json!({"entries": 3}));
    let zip = models(&ada, &[]);
    batch_of(&ada, "pta", 4).expect(409, NONE_LEFT);
    assert_eq!(ada.get(CHALLENGE).json()["entries_left"], 3);
    let send = |way: usize| match way % 3 {
        0 => upload(&ada, "mine", &zip).status,
        1 => run_pta(&ada).status,
        _ => batch_of(&ada, "pta", 1).status,
    };
    let statuses = thread::scope(|scope| {
        let sending = Vec::from_iter((0..12).map(|way| scope.spawn(move || send(way))));
        Vec::from_iter(sending.into_iter().map(|thread| thread.join().unwrap()))
    });
    assert_eq!(statuses.iter().filter(|&&status| status == 409).count(), 9, "{statuses:?}");
    assert_eq!(column(&teacher, "submissions", "owner"), json!(["ada", "ada", "ada", null]));

    let newest = column(&ada, "submissions", "id")[0].take();
    ada.send("DELETE", &format!("/api/v1/submissions/{newest}"), &[], "").expect(204, "");
    upload(&ada, "again", &zip).expect(409, NONE_LEFT);
    ada.get("/challenges/1").expect(200, "You have no entries left");
    run_pta(&bob).expect(202, "");
    teacher.post(&format!("{CHALLENGE}/competition"), r#"{"entries": 4}"#).expect(200, "");
    upload(&ada, "again", &zip).expect(201, "");
}

#[test]
fn after_the_deadline_no_entry_is_made_changed_or_deleted() {
    let Class { server, teacher, ada, .. } = Class::new(json!({}));
    let zip = models(&ada, &[]);
    let entry = enter(&ada, "mine", &[]);
    ada.post(&format!("{entry}/publish"), "").expect(204, "");
    let batch = batch_of(&ada, "pta", 1).expect(202, "").header("location").to_owned();
    end_now(&teacher);
    wait_until_closed(&ada);
    let before = teacher.get(&format!("{CHALLENGE}/submissions")).text;
    for reply in [
        upload(&ada, "late", &zip),
        run_pta(&ada),
        batch_of(&ada, "pta", 1),
        ada.post("/challenges/1/runs", "miner=pta"),
        ada.post(&format!("{entry}/choose"), ""),
        ada.post("/submissions/2/delete", ""),
        ada.send("DELETE", &entry, &[], ""),
        ada.send("DELETE", &batch, &[], ""),
        server.user("admin").send("DELETE", &entry, &[], ""),
    ] {
        assert!(reply.status == 409 && reply.text.contains("deadline passed"), "{}", reply.text);
    }
    let reopen = json!({"deadline": FAR_OFF}).to_string();
    teacher.post(&format!("{CHALLENGE}/competition"), &reopen).expect(409, "have been shown");
    assert_eq!(teacher.get(&format!("{CHALLENGE}/submissions")).text, before);
    assert!(!ada.get("/submissions/2").expect(200, "final scores").text.contains("/delete"));

    teacher.send("DELETE", CHALLENGE, &[], "").expect(204, "");
    ada.get(&entry).expect(404, "");
    ada.send("DELETE", &batch, &[], "").expect(204, "");
}

#[test]
fn the_first_final_ranking_has_every_upload_that_was_taken() {
    let Class { server: _server, teacher, ada, .. } = Class::new(json!({"entries": 30}));
    let zip = models(&ada, &["practice", "final"]);
    let ids = || column(&teacher, "submissions", "id").as_array().unwrap().len();
    let (at_closing, taken) = thread::scope(|scope| {
        let sending = Vec::from_iter((0..12).map(|_| scope.spawn(|| upload(&ada, "rush", &zip))));
        eventually("an entry", || (ids() > 1).then_some(()));
        end_now(&teacher);
        wait_until_closed(&teacher);
        let at_closing = ids();
        let replies = sending.into_iter().map(|thread| thread.join().unwrap());
        (at_closing, replies.filter(|reply| reply.status == 201).count())
    });
    assert_eq!([at_closing, ids()], [taken + 1; 2]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs python3"]
fn final_scores_wait_for_an_entry_that_is_running_at_the_deadline() {
    let mut class = Class::new(json!({"built_in": false}));
    run_pta(&class.ada).expect(422, "takes no built-in miners");
    batch_of(&class.ada, "pta", 1).expect(422, "takes no built-in miners");
    class.ada.get("/challenges/1").expect(200, r#"id="no-miners""#);
    let earlier = enter(&class.ada, "earlier", &["final"]);
    let gate = crate::support::gate::Gate::on(&class.ada);
    let batch = batch_of(&class.ada, "held", 2).expect(202, "").header("location").to_owned();
    gate.wait_for_start(1);
    assert_eq!(end_now(&class.teacher), "closing");
    class.server.kill_and_restart();
    class.reconnect();

    let Class { teacher, ada, .. } = &class;
    assert_eq!(ada.get(&earlier).json()["overall"]["f1"], 0.0);
    ada.get("/challenges/1").expect(200, "are being scored");
    for address in ["/api/v1/submissions/3", &batch] {
        ada.post(&format!("{address}/cancel"), "").expect(409, LATE);
    }
    teacher.post("/api/v1/submissions/4/cancel", "").expect(200, "cancelled");
    gate.open();
    wait_until_closed(ada);
    assert_eq!(column(ada, "leaderboard", "id"), json!([1, 3]));
    assert!(ada.get(&earlier).json()["overall"]["f1"].as_f64() > Some(0.0));
}

#[test]
fn learners_and_clients_compete_under_the_same_terms() {
    let terms = json!({"deadline": FAR_OFF, "entries": 2, "final_programs": 2});
    let mut body = json!({"spec": small_spec(), "competition": terms, "clients": true});
    let Class { server: _server, teacher, ada, bob } = Class::with(&body);
    let count = |report: &Value| report["overall"]["runs"]["count"].clone();
    assert_eq!(count(&run(&bob, 1, "ttt")), 3);
    let mut finished = Entry::begin(&ada, 1, "finished");
    assert_eq!(count(&finished.finish("kv")), 3);
    let mut unfinished = Entry::begin(&ada, 1, "unfinished");
    unfinished.learn("kv");
    let begin = |client: &Client, challenge: u64| {
        client.post(&format!("/api/v1/challenges/{challenge}/clients"), r#"{"name": "more"}"#)
    };
    begin(&ada, 1).expect(409, NONE_LEFT);

    end_now(&teacher);
    unfinished.attempt("give-up", json!({})).expect(409, "deadline");
    begin(&bob, 1).expect(409, LATE);
    wait_until_closed(&teacher);
    assert_eq!(unfinished.report()["status"], "cancelled");
    let report = finished.report();
    assert_eq!([count(&report), count(&report["practice"])], [2, 3]);
    assert_eq!(report["counts"], true);
    let csv = teacher.get(&format!("{CHALLENGE}/leaderboard.csv")).text;
    let rows = crate::support::records(&csv);
    assert!(rows.len() == 3 && rows.iter().all(|row| row["correct"] == "2"), "{csv}");
    for page in ["/challenges/1", "/challenges/1/entries", "/submissions/3", "/compare?challenge=1"]
    {
        teacher.get(page).expect(200, "finished");
    }

    body.as_object_mut().unwrap().remove("clients");
    teacher.post("/api/v1/challenges", &body.to_string()).expect(201, "");
    begin(&teacher, 2).expect(403, "takes no clients");
}

#[test]
#[cfg(unix)]
fn a_miner_that_gives_no_model_at_all_leaves_the_entry_before_it_counting() {
    let Class { server: _server, teacher, ada, .. } = Class::new(json!({}));
    enter(&ada, "good", &["final"]);
    ada.add_miner("broken", "\x7fELF");
    let reply = ada.post(&format!("{CHALLENGE}/runs"), r#"{"miner": "broken"}"#).expect(202, "");
    let report = ada.ended(reply.header("location"));
    assert_eq!(report["status"], "failed", "{report}");
    ada.get("/submissions/3").expect(200, "no model for any final instance");
    assert_eq!(end_now(&teacher), "closed");
    assert_eq!(column(&teacher, "leaderboard", "id"), json!([1, 2]));
}

#[test]
fn an_entry_that_could_not_count_after_a_clients_queries_is_refused_and_costs_nothing() {
    let server = bare_server(&["--accounts"]);
    let [teacher, ada] = ["teacher", "ada"].map(|name| server.user(name));
    teacher.add_item("lock.dot", include_str!("../../../../examples/machines/code-lock.dot"));
    let spec = json!({"systems": ["library:1"], "learners": ["kv"]});
    make(&teacher, &json!({"spec": spec, "competition": {"deadline": FAR_OFF}, "clients": true}));
    teacher.post(&format!("{CHALLENGE}/publish"), "").expect(204, "");
    Entry::begin(&ada, 1, "first").learn("kv");
    ada.post(&format!("{CHALLENGE}/clients"), r#"{"name": "second"}"#).expect(409, "has queried");
    assert_eq!(ada.get(CHALLENGE).json()["entries_left"], 9);
}
