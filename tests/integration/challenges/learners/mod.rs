//! Challenges for learners.

mod clients;
mod hiding;
#[cfg(target_os = "linux")]
mod programs;
mod ranking;
pub mod remote;

use serde_json::{Value, json};

use crate::support::{Client, Server, edit_database};

/// It is partial, and `hush` is in each of its labels.
pub const GATE: &str = r#"digraph { __start0 -> shut
    shut -> open [label="hush-coin / hush-thanks"]; shut -> shut [label="hush-push / hush-no"]
    open -> shut [label="hush-push / hush-go"] }"#;

/// A server without the standard challenge, so that the first one that is made is number 1.
pub fn bare_server(flags: &[&str]) -> Server {
    let mut server = Server::start_with(flags);
    edit_database(&mut server, "INSERT INTO settings VALUES ('standard_challenge', 'made')");
    server
}

/// Three small random machines, with `kv` as the baseline and an oracle that tests little.
pub fn small_spec() -> Value {
    json!({"classes": ["random-mealy:states=4,inputs=2,outputs=2"], "programs": 3,
           "learners": ["kv"], "oracles": ["wp:extra_states=3"]})
}

/// Gives the challenge's id.
pub fn make(owner: &Client, body: &Value) -> u64 {
    let reply = owner.post("/api/v1/challenges", &body.to_string());
    reply.expect(201, "").json()["id"].as_u64().unwrap()
}

/// Lets the server run a learner, and gives the report.
pub fn run(user: &Client, challenge: u64, learner: &str) -> Value {
    let body = json!({"learner": learner}).to_string();
    let reply = user.post(&format!("/api/v1/challenges/{challenge}/runs"), &body).expect(202, "");
    user.ended(reply.header("location"))
}

/// The names in one of a challenge's lists, without the baselines.
pub fn names(user: &Client, challenge: u64, list: &str) -> Vec<String> {
    let page = user.get(&format!("/api/v1/challenges/{challenge}/{list}")).json();
    let entries = page["items"].as_array().unwrap().iter().filter(|it| it["baseline"] == false);
    entries.map(|entry| entry["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn what_cannot_be_a_challenge_for_learners_is_refused_with_its_field() {
    let server = bare_server(&[]);
    let with = |key: &str, value: Value| {
        let mut spec = small_spec();
        spec[key] = value;
        json!({"spec": spec})
    };
    for (body, field) in [
        (with("oracles", json!(["perfect", "wp"])), "oracles"),
        (with("oracles", json!(["wp:noise=0.01"])), "oracles"),
        (with("measures", json!(["sampled"])), "measures"),
        (with("classes", json!(["code-lock", "random-mealy"])), "programs"),
        (json!({"spec": small_spec(), "symbols": 0}), "symbols"),
        (json!({"spec": {"classes": ["A"], "miners": ["pta"]}, "symbols": 9}), "symbols"),
    ] {
        let problem = server.post("/api/v1/challenges", &body.to_string()).expect(422, "").json();
        assert_eq!(problem["field"], field, "{problem}");
    }
    make(&server, &json!({"spec": small_spec(), "clients": false}));
    assert_eq!(server.get("/api/v1/challenges/1").json()["learning"]["symbols"], 10_000_000);
    server.post("/api/v1/challenges/1/runs", r#"{"miner": "pta"}"#).expect(422, "no learner");
    server.post("/api/v1/challenges/1/clients", r#"{"name": "x"}"#).expect(403, "no clients");
    let models = [("name", &b"x"[..]), ("files:instance-1.dot", GATE.as_bytes())];
    server.upload("/api/v1/challenges/1/submissions", &models).expect(422, "no models");
    make(&server, &json!({"spec": {"classes": ["A"], "programs": 1, "miners": ["pta"]}}));
    server.post("/api/v1/challenges/2/clients", r#"{"name": "x"}"#).expect(422, "for miners");
}

#[test]
fn the_form_makes_one_as_it_stands_and_entries_are_compared() {
    let server = bare_server(&[]);
    let page = server.get("/challenges/new?learners=true").expect(200, "40 instances");
    assert!(page.text.contains(r#"value="10000000""#));
    let form = "challenge=true&subject=learners&name=Small&seed=1&programs=10&symbols=9000\
                &classes.more=random-mealy:states=4&oracles=perfect&learners=kv&learners=lstar\
                &measures=length&limits.seconds=60&limits.megabytes=100&clients=true";
    for (id, more) in [(1, ""), (2, "&open=true")] {
        let made = server.post("/challenges", &format!("{form}{more}"));
        assert_eq!(made.header("location"), format!("/challenges/{id}"), "{}", made.text);
        for baseline in [2 * id - 1, 2 * id] {
            let report = server.ended(&format!("/api/v1/submissions/{baseline}"));
            assert_eq!(report["overall"]["runs"]["correct"], 10);
            server.get(&format!("/submissions/{baseline}")).expect(200, "10 of 10");
        }
        server.get(&format!("/challenges/{id}")).expect(200, "9,000 symbols");
        server.get(&format!("/api/v1/comparison?challenge={id}")).expect(200, "lstar");
        server.get(&format!("/compare?challenge={id}")).expect(200, "lstar");
    }
    let has_three_digits = |id: u64| {
        let found = server.get(&format!("/api/v1/comparison?challenge={id}")).json();
        let means = found["miners"].as_array().unwrap().iter().map(|it| it["mean"].as_f64());
        means.flatten().all(|mean| format!("{mean:.2e}").parse() == Ok(mean))
    };
    assert_eq!([1, 2].map(has_three_digits), [true, false]);
    server.get("/compare?challenge=1").expect(200, "none could be with only 2 groups");
    server.get("/submissions/3/trials/0").expect(200, "equals the system");
}
