//! Which entry counts, and the places and leads of a leaderboard.

use serde_json::{Value, json};

use super::{CHALLENGE, Class, FAR_OFF, column, end_now, enter, models, upload};
use crate::challenges::learners::{bare_server, make, run};
use crate::challenges::{NO_WRITING, on_files, submit};
use crate::support::{FILE_PROTOCOL, Server, Workspace, edit_database, records, zip};

#[test]
fn the_final_instances_alone_rank_each_entrants_chosen_or_newest_entry() {
    let Class { server, teacher, ada, bob } = Class::new(json!({}));
    let f1 = |address: &str| teacher.get(address).json()["overall"]["f1"].as_f64().unwrap();
    let baseline = "/api/v1/submissions/1";
    let steady = enter(&ada, "=steady", &["final"]);
    let flashy = enter(&ada, "flashy", &["practice"]);
    // His first is better on both stages, and his second counts all the same.
    enter(&bob, "first", &["practice", "final"]);
    enter(&bob, "second", &["practice"]);
    let in_practice = f1(baseline);
    assert!(in_practice > 0.0);
    assert_eq!([f1(&steady), f1(&flashy)], [0.0, in_practice]);
    assert_eq!(column(&teacher, "leaderboard", "id"), json!([1, 3, 5]));
    assert_eq!(column(&teacher, "leaderboard", "place"), json!([null, 1, 1]));

    ada.post(&format!("{steady}/choose"), "").expect(204, "");
    assert_eq!(column(&teacher, "submissions", "counts"), json!([true, false, false, true, null]));
    // Bob's row is private, and has its place all the same.
    assert_eq!(column(&ada, "leaderboard", "place"), json!([null, 2]));
    ada.get("/challenges/1").expect(200, "since private: 1 row");

    assert_eq!(end_now(&teacher), "closed");
    assert!(f1(baseline) > 0.0);
    assert_eq!([f1(&steady), f1(&flashy)], [f1(baseline), 0.0]);
    assert_eq!(ada.get(&flashy).json()["practice"]["overall"]["f1"], in_practice);
    let csv = teacher.get(&format!("{CHALLENGE}/leaderboard.csv")).expect(200, "").text;
    let fields = ["place", "owner", "name", "lead", "ahead_of", "stage", "scored", "entries"];
    let rows = Vec::from_iter(records(&csv).iter().map(|row| fields.map(|it| &*row[it]).join("|")));
    assert_eq!(
        rows,
        [
            "||pta|tie|5|final|12|",
            "1|ada|'=steady|significant|5|final|12|2",
            "2|bob|second|||final|12|2"
        ]
    );
    assert_eq!(column(&ada, "leaderboard", "ahead_of"), json!([[], []]));
    let compared = teacher.get("/api/v1/comparison?submissions=2,5").expect(200, "final").json();
    assert_eq!((&compared["programs"], &compared["pairs"][0]["wins"]), (&json!(12), &json!(12)));
    server.get("/api/v1/submissions/1/trials/16/model.dot").expect(200, "digraph");
    server.get("/api/v1/submissions/1/trials/16/reference.dot").expect(409, "hidden");
}

#[test]
fn a_later_entry_or_a_deletion_takes_the_place_of_a_choice() {
    let Class { server: _server, ada, .. } = Class::new(json!({}));
    let first = enter(&ada, "first", &[]);
    enter(&ada, "second", &[]);
    ada.post(&format!("{first}/choose"), "").expect(204, "");
    let third = enter(&ada, "third", &[]);
    assert_eq!(column(&ada, "leaderboard", "name"), json!(["pta", "third"]));
    ada.send("DELETE", &third, &[], "").expect(204, "");
    assert_eq!(column(&ada, "leaderboard", "name"), json!(["pta", "first"]));
}

#[test]
fn an_entrant_learns_of_final_instances_without_a_model_and_a_wrong_zip_costs_nothing() {
    let Class { server: _server, ada, .. } = Class::new(json!({}));
    let wrong = zip(&[("instance-01.dot", FILE_PROTOCOL), ("instance-17.dot", "digraph { a -> ")]);
    upload(&ada, "wrong", &wrong).expect(422, "no entry was used up; for instance-17");
    assert_eq!(ada.get(CHALLENGE).json()["entries_left"], 10);
    let report = upload(&ada, "thin", &zip(&[("instance-17.dot", FILE_PROTOCOL)]));
    let report = report.expect(201, "no model for 11 of 12 final instances").json();
    assert_eq!([15, 16].map(|at| report["entries"][at]["status"].clone()), ["missing", "sealed"]);
    ada.get("/submissions/2").expect(200, "no model for 11 of 12");
}

#[test]
fn a_backup_keeps_the_sealed_scores_and_the_entries_that_were_used() {
    let Class { server, mut teacher, mut ada, .. } = Class::new(json!({"entries": 2}));
    enter(&ada, "kept", &["final"]);
    ada.send("DELETE", &enter(&ada, "deleted", &[]), &[], "").expect(204, "");
    server.workspace.ok("backup copy.sqlite");
    let elsewhere = Workspace::new();
    elsewhere
        .ok(&format!("restore {} --data data", server.workspace.path("copy.sqlite").display()));
    let restored = Server::start_on(None, &["--data", elsewhere.path("data").to_str().unwrap()]);
    teacher.url.clone_from(&restored.url);
    ada.url.clone_from(&restored.url);
    upload(&ada, "third", &models(&ada, &[])).expect(409, "no entries are left");
    end_now(&teacher);
    let scores = column(&ada, "leaderboard", "overall");
    assert!(scores[1]["f1"].as_f64() > Some(0.0) && scores[0]["f1"] == scores[1]["f1"], "{scores}");
}

#[test]
fn another_version_of_the_measure_leaves_a_final_ranking_as_it_is() {
    let mut class = Class::new(json!({}));
    enter(&class.ada, "mine", &["final"]);
    edit_database(&mut class.server, "UPDATE submissions SET scorer_version = 77");
    class.reconnect();
    assert_eq!(column(&class.ada, "leaderboard", "id"), json!([]));
    end_now(&class.teacher);
    assert_eq!(column(&class.ada, "leaderboard", "id"), json!([1, 2]));
    assert_eq!(class.ada.get("/api/v1/submissions/2").json()["outdated"], Value::Null);
}

#[test]
fn equal_scores_share_a_place_across_the_pages_of_any_challenge() {
    let server = Server::start();
    on_files(&server, false);
    let equal = Vec::from_iter((0..51).map(|_| submit(&server, "same", |_| Some(FILE_PROTOCOL))));
    let worse = submit(&server, "worse", |_| Some(NO_WRITING));
    let page =
        |query: &str| server.get(&format!("/api/v1/challenges/2/leaderboard?{query}")).json();
    let rows = page("cursor=49&limit=3")["items"].take();
    let field = |name: &str| Value::from_iter((0..3).map(|at| rows[at][name].clone()));
    assert_eq!(field("place"), json!([1, 1, 52]));
    assert_eq!((&rows[0]["lead"], &rows[1]["lead"]), (&json!("tie"), &json!("significant")));
    assert_eq!(rows[1]["id"], equal[50]);
    assert!(rows[1]["ahead_of"].as_array().unwrap().contains(&json!(worse)));
    let text = server.get("/challenges/2?cursor=50").expect(200, "Higher places").text;
    let places =
        text.split(r#"<td class="place">"#).skip(1).map(|it| it.split('<').next().unwrap());
    assert_eq!(Vec::from_iter(places), ["1", "52", "53"]);
    assert_eq!(records(&server.get("/api/v1/challenges/2/leaderboard.csv").text).len(), 53);
}

#[test]
fn a_lead_on_too_few_instances_is_not_significant() {
    let server = bare_server(&[]);
    server.add_item("files.dot", FILE_PROTOCOL);
    let spec = json!({"systems": ["library:1"], "programs": 4, "traces": [3], "max_length": 12,
                      "strategies": ["uniform"], "miners": ["pta"]});
    make(&server, &json!({"spec": spec, "hidden": false}));
    let names = ["instance-1.dot", "instance-2.dot", "instance-3.dot", "instance-4.dot"];
    upload(&server, "right", &zip(&names.map(|name| (name, FILE_PROTOCOL)))).expect(201, "");
    assert_eq!(column(&server, "leaderboard", "lead"), json!(["not_significant", null]));
}

#[test]
fn the_leads_of_learners_are_those_that_their_comparison_finds() {
    let server = bare_server(&[]);
    let spec = json!({"classes": ["random-mealy:states=8,inputs=3,outputs=2"], "programs": 1,
                      "learners": ["lstar:classic=1"], "oracles": ["perfect"]});
    make(
        &server,
        &json!({"spec": spec, "competition": {"deadline": FAR_OFF, "final_programs": 20}}),
    );
    server.ended("/api/v1/submissions/1");
    run(&server, 1, "lsharp");
    assert_eq!(column(&server, "leaderboard", "ahead_of"), json!([null, null]));
    end_now(&server);
    assert_eq!(column(&server, "leaderboard", "ahead_of"), json!([[1], []]));
    assert_eq!(column(&server, "leaderboard", "lead"), json!(["significant", null]));
    let compared = server.get("/api/v1/comparison?challenge=1").json();
    assert_eq!(compared["pairs"][0]["better"], "lsharp");
}
