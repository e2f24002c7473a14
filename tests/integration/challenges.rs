mod comparing;
pub mod competitions;
mod data_sets;
mod hiding;
pub mod learners;

use minerbench::internals::archive::{NamedFile, pack};
use serde_json::{Value, json};

use crate::support::{Client, FILE_PROTOCOL, Reply, Server, zip};

/// It accepts a part of what [`FILE_PROTOCOL`] does.
const NO_WRITING: &str = "digraph { __start0 -> shut; shut [shape=doublecircle]
    shut -> busy [label=open]; busy -> busy [label=read]; busy -> shut [label=close] }";

/// Makes challenge 2: ten rounds on [`FILE_PROTOCOL`] under each of two strategies. Its baseline is
/// submission 6.
pub fn on_files(owner: &Client, hidden: bool) {
    owner.add_item("files.dot", FILE_PROTOCOL);
    let spec = json!({"systems": ["library:1"], "programs": 10, "traces": [3], "max_length": 12,
                      "strategies": ["uniform", "unbiased"], "miners": ["pta"]});
    let body = json!({"spec": spec, "hidden": hidden});
    owner.post("/api/v1/challenges", &body.to_string()).expect(201, "");
}

/// Submits to challenge 2 the models for the positions 0 to 19, and gives the submission's id.
pub fn submit<'a>(client: &Client, name: &str, model: impl Fn(usize) -> Option<&'a str>) -> u64 {
    let paths = Vec::from_iter((1..=20).map(|number| format!("instance-{number:02}.dot")));
    let files = paths.iter().enumerate().filter_map(|(at, path)| Some((&**path, model(at)?)));
    let parts = [("name", name.as_bytes()), ("files:a.zip", &zip(&Vec::from_iter(files)))];
    let reply = client.upload("/api/v1/challenges/2/submissions", &parts);
    reply.expect(201, "").json()["id"].as_u64().unwrap()
}

#[test]
fn the_standard_challenge_has_baselines_and_its_references_score_one() {
    let mut server = Server::start();
    let kit = server.get("/api/v1/challenges/1/traces.zip").unzipped();
    let references = kit.iter().filter_map(|file| {
        Some(NamedFile::new(
            file.path.strip_prefix("references/reference-of-")?,
            file.bytes.clone(),
        ))
    });
    let all_but_21 = pack(references.skip(21)).unwrap();
    let report = server
        .upload(
            "/api/v1/challenges/1/submissions",
            &[("name", b"Most"), ("files:a.zip", &all_but_21)],
        )
        .expect(201, "")
        .json();
    assert_eq!((&report["scored"], &report["missing"]), (&json!(189), &json!(21)));
    assert!((report["overall"]["f1"].as_f64().unwrap() - 0.9).abs() < 1e-12);

    server.kill_and_restart();
    assert_eq!(server.get("/api/v1/challenges").json()["items"].as_array().unwrap().len(), 1);
    // The first look queues the slow baselines.
    server.get("/challenges/1").expect(200, "auto");
    for (id, miner) in [(7, "blocks"), (8, "auto")] {
        let baseline = server.ended(&format!("/api/v1/submissions/{id}"));
        assert!(baseline["name"].as_str().unwrap().starts_with(miner), "{baseline}");
        assert_eq!(baseline["scored"], 210);
    }
    let board = server.get("/api/v1/challenges/1/leaderboard").json();
    let lines = board["items"].as_array().unwrap();
    assert!(lines.is_sorted_by_key(|line| -line["overall"]["f1"].as_f64().unwrap()));
    assert_eq!(lines.iter().filter(|line| line["baseline"] == true).count(), 7);
    // Scores carry from one install to the next, so these are release 0.1's to the last digit.
    let overall = server.get("/api/v1/submissions/2").json()["overall"].take();
    assert_eq!(
        ["f1", "f1_low", "precision", "recall"].map(|figure| overall[figure].to_string()),
        ["0.7005835093721142", "0.6461447683844603", "0.7267761853210069", "0.8950829879803627"]
    );
    for line in lines {
        assert!(line["overall"]["f1_low"].as_f64() < line["overall"]["f1_high"].as_f64());
        let groups = ["by_class", "by_strategy"].map(|by| line[by].as_array().unwrap().len());
        assert_eq!(groups, [7, 3]);
    }
}

/// The label is on a path so deep that the one trace of an instance cannot have it. Any wrong
/// trace that went there, and any copy of the reference, would.
#[test]
fn nothing_gives_a_hidden_reference_away() {
    let chain: String = (0..40)
        .map(|state| format!("{state} -> {} [label=on]; {state} -> end [label=stop]; ", state + 1))
        .collect();
    let reference = format!(
        "digraph {{ __start0 -> 0; {chain} 40 -> end [label=unseen]; end [shape=doublecircle] }}"
    );
    for hidden in [false, true] {
        let server = Server::start();
        server.add_item("unseen.dot", &reference);
        let spec = json!({"seed": 987_654_321, "systems": ["library:1"], "programs": 1, "traces": [1], "strategies": ["unbiased"], "miners": ["pta"]});
        let made = server
            .post("/api/v1/challenges", &json!({"spec": spec, "hidden": hidden}).to_string())
            .expect(201, "");
        let all_but_unseen = "digraph { __start0 -> a; a -> a [label=on]; a -> b [label=stop]; b [shape=doublecircle] }";
        let report = server
            .upload(
                "/api/v1/challenges/2/submissions",
                &[("name", b"Mine"), ("files:instance-1.dot", all_but_unseen.as_bytes())],
            )
            .expect(201, "");
        let id = report.json()["id"].as_u64().unwrap();
        let kit = server.get("/api/v1/challenges/2/traces.zip").unzipped();
        let mut told: Vec<String> =
            kit.into_iter().map(|file| String::from_utf8(file.bytes).unwrap()).collect();
        for prefix in ["", "/api/v1"] {
            let paths = [
                "/challenges".to_owned(),
                "/challenges/2".to_owned(),
                format!("/submissions/{id}"),
                format!("/submissions/{}", id - 1),
            ];
            told.extend(
                paths.map(|path| server.get(&format!("{prefix}{path}")).expect(200, "").text),
            );
        }
        told.extend([made.text, server.get("/api/v1/challenges/2/leaderboard").text]);
        let entry = &report.json()["entries"][0];
        assert_eq!(entry["wrongly_rejected"].to_string().contains("unseen"), !hidden);
        assert_eq!(entry["f1"] == Value::Null, hidden);
        for secret in ["unseen", "987654321"] {
            assert_eq!(told.iter().any(|text| text.contains(secret)), !hidden, "{secret}");
        }
    }
}

#[test]
fn two_hidden_challenges_of_one_spec_have_other_programs() {
    let server = Server::start();
    let traces = |hidden: bool| {
        let spec =
            json!({"spec": {"classes": ["G"], "programs": 1, "miners": ["pta"]}, "hidden": hidden});
        let challenge = server.post("/api/v1/challenges", &spec.to_string());
        let kit = server.get(&format!("{}/traces.zip", challenge.header("location"))).unzipped();
        kit.into_iter().find(|file| file.path.starts_with("traces/")).unwrap().bytes
    };
    assert!(traces(false) == traces(false) && traces(true) != traces(true));
}

#[test]
fn a_challenge_that_cannot_be_ranked_is_refused() {
    let server = Server::start();
    server.add_item("log.txt", "a b\na c\n");
    server.add_item("file.dot", FILE_PROTOCOL);
    for (spec, cause) in [
        (json!({"systems": ["library:1", "library:2"], "miners": ["pta"]}), "of each kind"),
        (
            json!({"systems": ["library:2"], "miners": ["pta"], "measures": ["length", "walk"]}),
            "one measure",
        ),
        (json!({"classes": ["A"], "miners": ["pta"], "programs": 2001}), "the limit is 2,000"),
    ] {
        server.post("/api/v1/challenges", &json!({"spec": spec}).to_string()).expect(422, cause);
    }
}

#[test]
fn references_are_hidden_unless_the_api_or_the_form_is_told_to_open_them() {
    let server = Server::start();
    let has_references = |challenge: Reply| {
        let id = challenge.header("location").rsplit('/').next().unwrap();
        let kit = server.get(&format!("/api/v1/challenges/{id}/traces.zip")).unzipped();
        let is_open = kit.iter().any(|file| file.path.starts_with("references/"));
        assert_eq!(server.get(&format!("/api/v1/challenges/{id}")).json()["hidden"], !is_open);
        is_open
    };
    let spec = json!({"classes": ["A"], "programs": 1, "miners": ["pta"]});
    let through_api = |body: Value| server.post("/api/v1/challenges", &body.to_string());
    assert!(!has_references(through_api(json!({"spec": spec}))));
    assert!(has_references(through_api(json!({"spec": spec, "hidden": false}))));

    let form = server.form("/challenges/new", "experiment").set("programs", "1");
    assert!(!has_references(form.send()));
    assert!(has_references(form.set("open", "true").send()));
}
