//! The work that a release's fixture holds.

use serde_json::json;

use crate::challenges::competitions::competition;
use crate::challenges::learners::remote::Entry;
use crate::challenges::learners::{self, small_spec};
use crate::support::{Client, FILE_PROTOCOL, Reply, eventually};

pub const MACHINE: &str = include_str!("../../../examples/eventb/bepicolombo.eventb");

/// The address of what a request made.
fn made(reply: Reply) -> String {
    assert!([201, 202].contains(&reply.status), "{}", reply.text);
    reply.header("location").to_owned()
}

/// One piece of each kind of work. Gives the routes that show it all.
pub fn make(owner: &Client) -> Vec<String> {
    let z = |file: &str| crate::refactoring::example(&format!("inline-method/{file}"));
    owner.add_item("files.dot", FILE_PROTOCOL);
    owner.add_item("log.txt", "open read close\nopen close\n");
    owner.add_miner("mine", b"\x7fELF");
    let spec = r#"{"name": "Miners", "classes": ["B"], "systems": ["library:1"], "programs": 2,
        "traces": [10], "miners": ["pta", "ktail:k=2"]}"#;
    let learners =
        "classes = ['vending-machine']\nprograms = 2\nlearners = ['ttt']\noracles = ['perfect']";
    let experiments = [owner.submit(spec), owner.submit(learners)];
    owner.results(&experiments[0]);
    let bundle = owner.get(&format!("{}/bundle.zip", experiments[0])).bytes;
    let again = made(owner.upload("/api/v1/replays", &[("files:b.zip", &bundle)]));
    let replay = format!("{again}/replay");
    let rules = r#"{"spec": {"name": "Files", "systems": ["library:1"], "programs": 2, "miners": ["pta"]}, "hidden": false}"#;
    let challenge = made(owner.post("/api/v1/challenges", rules));
    let entry = [("name", &b"right"[..]), ("files:instance-1.dot", FILE_PROTOCOL.as_bytes())];
    let submission = made(owner.upload(&format!("{challenge}/submissions"), &entry));
    let batch = made(owner.post("/api/v1/batches", &format!(r#"{{"experiments": [{spec}]}}"#)));
    let cover =
        made(owner.upload(
            "/api/v1/covers",
            &[("files:m.eventb", MACHINE.as_bytes()), ("machine", b"M0")],
        ));
    let refactoring = made(owner.upload(
        "/api/v1/refactorings",
        &[("before", z("before").as_bytes()), ("after", z("wrong").as_bytes())],
    ));
    for job in [&experiments[1], &again, &batch, &cover, &refactoring] {
        assert_eq!(owner.ended(job)["status"], "done", "{job}");
    }
    eventually("the verdict", || owner.get(&replay).json()["verdict"]["same"].as_bool());
    let mut routes =
        ["library/1", "library/1/as/json", "library/2", "library/2/as/json", "miners/1", "account"]
            .map(|route| format!("/api/v1/{route}"))
            .to_vec();
    for experiment in experiments {
        routes.extend(["", "/results", "/summary"].map(|part| format!("{experiment}{part}")));
    }
    routes.extend([format!("{challenge}/leaderboard"), format!("{cover}/suites/event/tests.json")]);
    routes.extend([replay, challenge, submission, batch, cover, refactoring]);
    routes.extend(data_set_with_uploaded_models(owner));
    routes.extend(challenge_for_learners(owner));
    routes.extend(closed_competition(owner));
    routes
}

fn data_set_with_uploaded_models(owner: &Client) -> Vec<String> {
    let files = [
        ("traces:train.txt", &b"open read close\nopen close\n"[..]),
        ("reference:files.dot", FILE_PROTOCOL.as_bytes()),
    ];
    let id = owner.upload("/api/v1/library/data-sets", &files).expect(201, "").json()["id"].take();
    let data_set = format!("/api/v1/library/{id}");
    let experiment = owner.submit(&format!("systems = ['library:{id}']\nminers = ['alergia']"));
    owner.results(&experiment);
    let models = [("name", &b"elsewhere"[..]), ("files:instance-1.dot", FILE_PROTOCOL.as_bytes())];
    let uploaded = made(owner.upload(&format!("{experiment}/uploads"), &models));
    owner.results(&uploaded);
    let parts = ["", "/results", "/trials/0/model.json"].map(|part| format!("{uploaded}{part}"));
    [data_set, format!("{experiment}/results")].into_iter().chain(parts).collect()
}

fn challenge_for_learners(owner: &Client) -> Vec<String> {
    let id = learners::make(owner, &json!({"spec": small_spec()}));
    let on_server = learners::run(owner, id, "ttt");
    let as_client = Entry::begin(owner, id, "client").finish("lsharp");
    let challenge = format!("/api/v1/challenges/{id}");
    let leaderboard = format!("{challenge}/leaderboard");
    eventually("the baseline", || owner.get(&leaderboard).json()["items"].get(2).cloned());
    let entries = [on_server, as_client].map(|it| format!("/api/v1/submissions/{}", it["id"]));
    [challenge, leaderboard].into_iter().chain(entries).collect()
}

fn closed_competition(owner: &Client) -> Vec<String> {
    let id = learners::make(owner, &competition(json!({"entries": 3})));
    let challenge = format!("/api/v1/challenges/{id}");
    let entry = made(owner.post(&format!("{challenge}/runs"), r#"{"miner": "ktail"}"#));
    owner.ended(&entry);
    owner.post(&format!("{challenge}/competition"), r#"{"deadline": "now"}"#).expect(200, "");
    owner.wait_until(&challenge, |it| it["competition"]["phase"] == "closed");
    vec![format!("{challenge}/leaderboard"), challenge, entry]
}
