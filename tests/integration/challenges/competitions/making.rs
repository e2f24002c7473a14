//! What a competition can be made of.

use serde_json::{Value, json};

use super::{CHALLENGE, FAR_OFF, column, competition, end_now, upload};
use crate::challenges::NO_WRITING;
use crate::challenges::learners::{bare_server, make};
use crate::support::{FILE_PROTOCOL, records, zip};

#[test]
fn what_cannot_be_a_competition_is_refused_with_its_field() {
    let server = bare_server(&[]);
    server.add_item("files.dot", FILE_PROTOCOL);
    let own = json!({"systems": ["library:1"], "strategies": ["uniform"], "miners": ["pta"]});
    let with = |mut body: Value, part: &str, key: &str, value: Value| {
        body[part][key] = value;
        body
    };
    let usual = |key, value| with(competition(json!({})), "competition", key, value);
    let on_own = json!({"spec": own, "competition": {"deadline": FAR_OFF}});
    let mut open = competition(json!({}));
    open["hidden"] = false.into();
    for (body, field) in [
        (open, "hidden"),
        (usual("deadline", json!("2100-01-01T12:00:00")), "competition.deadline"),
        (usual("deadline", json!("2001-01-01T12:00:00Z")), "competition.deadline"),
        (usual("entries", json!(0)), "competition.entries"),
        (usual("final_programs", json!(0)), "competition.final_programs"),
        (usual("final_programs", json!(u32::MAX)), "programs"),
        (with(on_own.clone(), "spec", "traces", json!([5, 9])), "traces"),
        (with(on_own.clone(), "spec", "strategies", json!(["uniform", "biased"])), "strategies"),
        (with(on_own, "spec", "classes", json!(["A"])), "programs"),
    ] {
        let problem = server.post("/api/v1/challenges", &body.to_string()).expect(422, "").json();
        assert_eq!(problem["field"], field, "{problem}");
    }
}

#[test]
fn the_form_takes_a_deadline_in_a_named_zone_and_assumes_none() {
    let server = bare_server(&[]);
    let form = server.form("/challenges/new", "experiment").set("programs", "1");
    let form = form.set("competition", "true").set("competition.deadline", "2100-03-01T18:00");
    form.send().expect(422, "the time zone").expect(422, r#"value="2100-03-01T18:00""#);
    let form = form.set("competition.deadline.offset", "-03:30");
    form.set("competition.deadline", "2100-03-01").send().expect(422, "a date and a time");
    form.set("competition.no_built_in", "true").send().expect(303, "");
    assert_eq!(
        server.get(CHALLENGE).json()["competition"],
        json!({"deadline": "2100-03-01T21:30:00Z", "entries": 10, "built_in": false, "phase": "open"})
    );
    let change = server.form("/challenges/1", "change-terms").set("entries", "3");
    change.send().expect(303, "");
    change
        .set("deadline", "2001-01-01T00:00")
        .set("deadline.offset", "+00:00")
        .send()
        .expect(422, "future");
    let terms = server.get(CHALLENGE).json()["competition"].take();
    assert_eq!(
        (&terms["deadline"], &terms["entries"]),
        (&json!("2100-03-01T21:30:00Z"), &json!(3))
    );
}

/// There is nothing to pool, and no score to probe with. Without accounts a name is an entrant.
#[test]
fn a_system_of_ones_own_is_one_final_instance_and_has_no_score_before_the_end() {
    let server = bare_server(&[]);
    server.add_item("files.dot", FILE_PROTOCOL);
    let spec = json!({"systems": ["library:1"], "programs": 10, "traces": [3], "max_length": 12,
                      "strategies": ["uniform"], "miners": ["pta"]});
    make(&server, &json!({"spec": spec, "competition": {"deadline": FAR_OFF, "entries": 2}}));
    let kit = server.get(&format!("{CHALLENGE}/traces.zip")).unzipped();
    let list = kit.iter().find(|file| file.path == "instances.csv").unwrap();
    let instances = records(str::from_utf8(&list.bytes).unwrap());
    assert!(instances.len() == 1 && instances[0]["stage"] == "final", "{instances:?}");

    let enter = |name, model| upload(&server, name, &zip(&[("instance-1.dot", model)]));
    for (name, model) in [("Ada", FILE_PROTOCOL), ("Bob", FILE_PROTOCOL), ("Ada", NO_WRITING)] {
        let report = enter(name, model).expect(201, "").json();
        assert_eq!(report["overall"]["metrics"], json!([]));
        assert_eq!(report["entries"][0]["status"], "sealed");
    }
    enter("Ada", FILE_PROTOCOL).expect(409, "no entries are left");
    assert_eq!(column(&server, "leaderboard", "id"), json!([1, 3, 4]));
    assert_eq!(column(&server, "leaderboard", "place"), json!([null, null, null]));
    server.get("/challenges/1").expect(200, "nobody sees a score");
    server.get("/submissions/4").expect(200, "It has been received");
    server.get("/api/v1/comparison?challenge=1").expect(422, "no score is shown");

    assert_eq!(end_now(&server), "closed");
    let rows = records(&server.get(&format!("{CHALLENGE}/leaderboard.csv")).text);
    let entrants = Vec::from_iter(rows.iter().filter(|row| row["baseline"] == "false"));
    assert_eq!(["place", "name", "f1", "lead"].map(|it| &*entrants[0][it]), ["1", "Bob", "1", ""]);
    assert_eq!(["place", "name", "entries"].map(|it| &*entrants[1][it]), ["2", "Ada", "2"]);
    server.get("/challenges/1").expect(200, "Final ranking");
    server.get("/compare?challenge=1").expect(200, "Bob");
}

#[test]
fn a_log_is_a_competition_on_its_held_out_fold() {
    let server = bare_server(&[]);
    server.add_item("log.txt", &"a b\na c\na b b\nb\n".repeat(5));
    let spec = json!({"systems": ["library:1"], "miners": ["pta"]});
    make(&server, &json!({"spec": spec, "competition": {"deadline": FAR_OFF}}));
    assert_eq!(server.get(CHALLENGE).json()["instances"].as_array().unwrap().len(), 1);
    assert_eq!(column(&server, "leaderboard", "overall")[0]["metrics"], json!([]));
    end_now(&server);
    assert!(column(&server, "leaderboard", "overall")[0]["metrics"][0]["mean"].is_f64());
}
