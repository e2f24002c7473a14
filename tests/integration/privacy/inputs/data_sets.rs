//! A data set shows only once all of it is published, and never with something that is hidden.

use minerbench::internals::archive::{NamedFile, pack};
use serde_json::{Value, json};

use crate::privacy::{FLAGS, SECRET, delete, publish, telling, tells_secret};
use crate::support::{Client, FILE_PROTOCOL, Reply, Server};

const NOTHING: [&str; 0] = [];
const TRACES: &str = "open close\nopen read close\n";
const TEST: &str = "open read read close\n";

fn add_data_set(owner: &Client, parts: &[(&str, &str)]) {
    let parts = Vec::from_iter(parts.iter().map(|&(name, text)| (name, text.as_bytes())));
    let preview = owner.upload("/library/data-set", &parts);
    owner.form(preview.header("location"), "data-set").set("save", "true").send().expect(303, "");
}

/// Adds the parts as the items 1 to 3, and gives their table.
fn add_table(owner: &Client, parts: [&str; 3]) -> Value {
    for (name, text) in ["traces", "reference", "test"].into_iter().zip(parts) {
        owner.add_item(name, text);
    }
    json!({"traces": "library:1", "reference": "library:2", "test": "library:3"})
}

fn run_and_publish(owner: &Client, system: &Value) {
    let spec = json!({"systems": [system], "miners": ["pta"], "measures": ["walk", "held-out"]});
    owner.results(&owner.submit(&spec.to_string()));
    publish(owner, "experiments/1").expect(204, "");
}

fn make_challenge(owner: &Client, system: &Value, hidden: bool) -> Reply {
    let spec = json!({"systems": [system], "miners": ["pta"]});
    owner.post("/api/v1/challenges", &json!({"spec": spec, "hidden": hidden}).to_string())
}

/// The three parts, of which the one at `place` has the secret among its labels.
fn with_secret(place: usize) -> [String; 3] {
    let mut parts = [TRACES, FILE_PROTOCOL, TEST].map(String::from);
    parts[place] = parts[place].replace("read", SECRET);
    parts
}

fn in_experiment(client: &Client) -> Vec<String> {
    telling(client, &["experiments", "/compar", "/advice"], "1")
}

fn offered_inputs(owner: &Client, work: &str) -> Vec<String> {
    let page = owner.get(&format!("/{work}/publish")).expect(200, "").text;
    let values = page.split(r#"name="with" value=""#).skip(1);
    let mut keys = Vec::from_iter(values.map(|rest| rest.split('"').next().unwrap().to_owned()));
    keys.sort();
    keys
}

#[test]
fn a_published_experiment_shows_no_part_of_a_private_data_set() {
    let server = Server::start_with(FLAGS);
    let (owner, other) = (server.user("ada"), server.user("bob"));
    let [traces, reference, test] = [0, 1, 2].map(|place| with_secret(place)[place].clone());
    add_data_set(&owner, &[("traces:a", &traces), ("reference:b", &reference), ("test:c", &test)]);
    run_and_publish(&owner, &json!("library:1"));
    let for_owner = in_experiment(&owner);
    for part in ["/trials/0", "/reference.dot", "/traces.zip", "/bundle.zip"] {
        assert!(for_owner.iter().any(|path| path.ends_with(part)), "{part}: {for_owner:?}");
    }
    assert_eq!([in_experiment(&other), in_experiment(&server)], [NOTHING, NOTHING]);
    other.post("/library/1/data-set", "").expect(404, "");
    let held = owner.post("/library/1/data-set", "");
    owner.get(held.header("location")).expect(200, SECRET);
    assert!(!tells_secret(&other.get(held.header("location")).expect(404, "")));
    let taken = owner.form(held.header("location"), "data-set");
    let parts = [("upload", taken.values("upload")[0].as_bytes()), ("save", b"true")];
    let stolen = other.upload("/library/data-set", &parts);
    assert!(!tells_secret(&other.get(stolen.header("location")).expect(422, "no longer held")));

    owner.post("/api/v1/experiments/1/publish?with=library:1", "").expect(204, "");
    assert_eq!(in_experiment(&server), for_owner);
}

#[test]
fn a_table_shows_only_while_each_of_its_items_is_published() {
    for private in 0..3 {
        let server = Server::start_with(FLAGS);
        let (owner, other) = (server.user("ada"), server.user("bob"));
        let table = add_table(&owner, with_secret(private).each_ref().map(String::as_str));
        run_and_publish(&owner, &table);
        assert_eq!(
            offered_inputs(&owner, "experiments/1"),
            ["library:1", "library:2", "library:3"]
        );
        for id in (1..=3).filter(|&id| id != private + 1) {
            publish(&owner, &format!("library/{id}")).expect(204, "");
        }
        assert_eq!([in_experiment(&other), in_experiment(&server)], [NOTHING, NOTHING]);
        other.post("/api/v1/experiments/1/run-again", "").expect(409, "is private");
        other.get("/experiments/new?from=1").expect(200, "This copy is without");
        let spec = json!({"systems": [table], "miners": ["pta"]});
        other.post("/api/v1/experiments", &spec.to_string()).expect(422, "no library item");
        let bundle = || server.get("/api/v1/experiments/1/bundle.zip");
        let replay = || other.upload("/api/v1/replays", &[("files:b.zip", &bundle().bytes)]);
        replay().expect(422, "was packed without");

        let last = private + 1;
        let with_last = format!("/api/v1/experiments/1/publish?with=library:{last}");
        owner.post(&with_last, "").expect(204, "");
        assert!(tells_secret(&bundle()));
        let replayed = replay().expect(202, "").header("location").to_owned();
        other.results(&replayed);
        assert_eq!(other.get(&format!("{replayed}/replay")).json()["verdict"]["same"], true);
        other.post("/api/v1/experiments/1/run-again", "").expect(202, "");
        delete(&owner, &format!("library/{last}"));
        assert_eq!(in_experiment(&server), NOTHING);
    }
}

#[test]
fn a_bundle_cannot_claim_that_its_system_is_a_table_of_published_items() {
    let server = Server::start();
    server.add_item("log", TRACES);
    server.results(&server.submit("systems=['library:1']\nprograms=1\nminers=['pta']"));
    let mut files = server.get("/api/v1/experiments/1/bundle.zip").unzipped();
    let index = files.iter_mut().find(|file| file.path.ends_with("bundle.json")).unwrap();
    let mut claim: Value = serde_json::from_slice(&index.bytes).unwrap();
    claim["spec"]["systems"] = json!([{"traces": "library:1"}]);
    *index = NamedFile::new("bundle.json", claim.to_string());
    let bundle = pack(files).unwrap();
    server.upload("/api/v1/replays", &[("files:b.zip", &bundle)]).expect(422, "spec.systems");
}

#[test]
fn a_data_set_with_a_hidden_reference_is_not_published_in_either_order() {
    let server = Server::start_with(FLAGS);
    let owner = server.user("ada");
    owner.add_item("files", FILE_PROTOCOL);
    let respelled = FILE_PROTOCOL.replace(
        "busy -> busy [label=read]",
        "busy -> more [label=read]
        more -> more [label=read]; more -> busy [label=write]; more -> shut [label=close]",
    );
    add_data_set(&owner, &[("traces:a", TRACES), ("reference:b", &respelled)]);
    publish(&owner, "library/2").expect(204, "");
    make_challenge(&owner, &json!("library:1"), true).expect(422, "published as library item 2");
    owner.post("/api/v1/library/2/unpublish", "").expect(204, "");

    make_challenge(&owner, &json!("library:1"), true).expect(201, "");
    owner.results(&owner.submit("systems=['library:2']\nminers=['pta']"));
    publish(&owner, "library/2").expect(409, "a hidden reference of challenge 2");
    owner
        .post("/api/v1/experiments/1/publish?with=library:2", "")
        .expect(409, "a hidden reference");
    make_challenge(&owner, &json!("library:2"), false).expect(201, "");
    publish(&owner, "challenges/3").expect(409, "a hidden reference");
}

#[test]
fn a_hidden_challenge_hides_the_reference_and_the_test_traces_but_not_those_to_mine() {
    for is_table in [true, false] {
        let server = Server::start_with(FLAGS);
        let owner = server.user("ada");
        let table = add_table(&owner, [TRACES, FILE_PROTOCOL, TEST]);
        add_data_set(
            &owner,
            &[("traces:a", TRACES), ("reference:b", FILE_PROTOCOL), ("test:c", TEST)],
        );
        add_data_set(&owner, &[("traces:a", TEST), ("test:c", TRACES)]);
        let system = if is_table { table } else { json!("library:4") };
        publish(&owner, "library/1").expect(204, "");
        publish(&owner, "library/3").expect(204, "");
        make_challenge(&owner, &system, true).expect(422, "published as library item 3");
        owner.post("/api/v1/library/3/unpublish", "").expect(204, "");
        make_challenge(&owner, &system, true).expect(201, "");
        for id in 2..=5 {
            publish(&owner, &format!("library/{id}")).expect(409, "a hidden reference");
        }
    }
}

#[test]
fn an_open_challenge_hands_a_data_set_out_only_once_its_own_items_are_published() {
    for is_table in [true, false] {
        let server = Server::start_with(FLAGS);
        let owner = server.user("ada");
        let [traces, reference, test] = with_secret(2);
        let table = add_table(&owner, [&traces, &reference, &test]);
        add_data_set(
            &owner,
            &[("traces:a", &traces), ("reference:b", &reference), ("test:c", &test)],
        );
        let (system, inputs) = match is_table {
            true => (table, vec!["library:1", "library:2", "library:3"]),
            false => (json!("library:4"), vec!["library:4"]),
        };
        make_challenge(&owner, &system, false).expect(201, "");
        assert_eq!(offered_inputs(&owner, "challenges/2"), inputs);
        for work in ["challenges/2", "library/1", "library/2"] {
            publish(&owner, work).expect(204, "");
        }
        let baseline =
            server.get("/api/v1/challenges/2/leaderboard").json()["items"][0]["id"].take();
        assert_eq!(telling(&server, &["challenges"], "2"), NOTHING);
        assert_eq!(
            telling(&server, &["submissions"], &baseline.as_u64().unwrap().to_string()),
            NOTHING
        );
        let last = format!("/api/v1/challenges/2/publish?with={}", inputs[inputs.len() - 1]);
        owner.post(&last, "").expect(204, "");
        assert!(tells_secret(&server.get("/api/v1/challenges/2/traces.zip")));
    }
}

#[test]
fn one_hidden_challenge_does_not_hand_out_what_another_is_tested_on() {
    let server = Server::start_with(FLAGS);
    let owner = server.user("ada");
    let table = add_table(&owner, [TRACES, FILE_PROTOCOL, TEST]);
    make_challenge(&owner, &table, true).expect(201, "");
    let of_test = json!({"traces": "library:3", "reference": "library:2"});
    make_challenge(&owner, &of_test, true).expect(201, "");
    publish(&owner, "challenges/3").expect(409, "a hidden reference of challenge 2");
    publish(&owner, "challenges/2").expect(204, "");

    // Each challenge on a log alone holds out a fold of its own.
    owner.add_item("log", "a\na b\na c\n");
    make_challenge(&owner, &json!("library:4"), true).expect(201, "");
    publish(&owner, "challenges/4").expect(204, "");
    make_challenge(&owner, &json!("library:4"), true).expect(422, "published as challenge 4");
}
