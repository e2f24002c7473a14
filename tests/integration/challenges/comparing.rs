//! Submissions stand beside each other as the miners of an experiment do.

use serde_json::{Value, json};

use super::{NO_WRITING, on_files, submit};
use crate::support::{FILE_PROTOCOL, Server, edit_database};

fn names(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|it| it[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn uploaded_models_get_the_whole_comparison_with_the_leaderboards_means() {
    let server = Server::start();
    on_files(&server, false);
    let right = submit(&server, "right", |_| Some(FILE_PROTOCOL));
    submit(&server, "half", |at| (at % 2 == 0).then_some(NO_WRITING));
    let board = server.get("/api/v1/challenges/2/leaderboard").json()["items"].take();
    let usual = server.get("/api/v1/comparison?challenge=2").expect(200, "").json();
    assert_eq!(names(&usual["miners"], "miner"), names(&board, "name"));
    for (line, standing) in
        board.as_array().unwrap().iter().zip(usual["miners"].as_array().unwrap())
    {
        let means = [&line["overall"]["f1"], &standing["mean"]].map(|it| it.as_f64().unwrap());
        assert!((means[0] - means[1]).abs() < 1e-12, "{means:?}");
    }
    assert_eq!([&usual["programs"], &usual["strategy"]], [&json!(20), &Value::Null]);
    assert!(usual["pairs"][0]["wins"] == 20 && usual["pairs"][0]["better"] == "right");
    assert_eq!(usual["failed_trials"][0]["outcome"], "missing");

    let narrowed = "challenge=2&strategy=unbiased&failures=omit";
    assert_eq!(server.get(&format!("/api/v1/comparison?{narrowed}")).json()["programs"], 5);
    assert_eq!(server.get("/api/v1/advice?challenge=2&weight=0.7").json()["best"], "right");
    let page = server.get("/compare?challenge=2").expect(200, "chart-critical-difference");
    page.expect(200, "chart-head-to-head").expect(200, "/submissions/8/trials/");

    let trial = format!("/submissions/{right}/trials/3");
    server.get(&trial).expect(200, r#"data-side="reference""#).expect(200, r#"data-side="model""#);
    server.get(&format!("/api/v1{trial}/model.dot")).expect(200, "write");
    server.get("/api/v1/submissions/6/trials/3/model.dot").expect(200, "digraph");
    server.get(&format!("/submissions/{right}/trials/20")).expect(404, "");
    server.get("/api/v1/comparison?submissions=6,1").expect(422, "not submitted to challenge 2");
    server.get("/api/v1/comparison?submissions=6&experiments=1").expect(422, "apart");
}

#[test]
fn the_menus_of_a_challenges_comparison_can_choose_all_numbers_of_traces() {
    let server = Server::start();
    let spec = json!({"classes": ["A"], "programs": 3, "traces": [2, 4], "miners": ["pta"]});
    server.post("/api/v1/challenges", &json!({"spec": spec, "hidden": false}).to_string());
    for (traces, size) in [("", "6 programs"), ("4", "3 programs")] {
        server.get(&format!("/compare?challenge=2&strategy=&traces={traces}")).expect(200, size);
    }
}

#[test]
fn a_trial_is_of_the_instance_that_its_report_names() {
    let server = Server::start();
    on_files(&server, false);
    let id = submit(&server, "one", |at| (at == 13).then_some(FILE_PROTOCOL));
    let report = server.get(&format!("/api/v1/submissions/{id}")).json();
    assert_eq!(report["entries"][13]["f1"], 1.0);
    let trial = format!("/api/v1/submissions/{id}/trials/{}", report["trials"][13]);
    let kit = server.get("/api/v1/challenges/2/traces.zip").unzipped();
    let handed_out = kit.iter().find(|file| file.path == "traces/instance-14.txt").unwrap();
    assert_eq!(server.get(&format!("{trial}/traces.txt")).bytes, handed_out.bytes);
    assert_eq!(server.get(&trial).json()["results"][0]["f1"], 1.0);
}

#[test]
fn scores_of_another_version_of_the_measure_are_listed_apart_and_never_compared() {
    let mut server = Server::start();
    on_files(&server, false);
    let old = submit(&server, "right", |_| Some(FILE_PROTOCOL));
    let baseline = server.get("/api/v1/submissions/6").json();
    assert!(baseline["scorer_version"] == 1 && baseline["miner_version"] == 1, "{baseline}");
    edit_database(&mut server, "UPDATE submissions SET scorer_version = 0 WHERE id = 7");
    for (list, name) in [("leaderboard", "pta"), ("unranked", "right")] {
        let found = server.get(&format!("/api/v1/challenges/2/{list}")).json();
        assert_eq!(names(&found["items"], "name"), [name]);
    }
    let cause = "version 0 of the measure scored it";
    let pages =
        ["/challenges/2", "/submissions/7", "/api/v1/submissions/7", "/submissions/7/trials/0"];
    for page in pages {
        server.get(page).expect(200, cause);
    }
    server.get(&format!("/api/v1/comparison?submissions=6,{old}")).expect(422, cause);
    let usual = server.get("/api/v1/comparison?challenge=2").json();
    assert_eq!(names(&usual["miners"], "miner"), ["pta"]);
}

#[test]
fn an_entry_goes_on_from_its_stored_instances_unless_its_versions_have_changed() {
    let mut server = Server::start();
    on_files(&server, false);
    let enter = || {
        let reply = server.post("/api/v1/challenges/2/runs", r#"{"miner": "ktail:k=1"}"#);
        server.ended(reply.header("location"))
    };
    let [whole, ..] = [enter(), enter(), enter()];
    edit_database(
        &mut server,
        r#"DELETE FROM submission_instances WHERE submission_id > 6 AND position % 3 = 1;
           UPDATE submission_instances SET entry = REPLACE(entry, '"notes":[', '"notes":["kept"')
               WHERE submission_id = 7 AND position = 0;
           UPDATE submissions SET status = 'running', completed = 13 WHERE id > 6;
           UPDATE submissions SET scorer_version = 0 WHERE id = 8;
           UPDATE submissions SET entrant = REPLACE(entrant, '"version":1', '"version":0') WHERE id = 9"#,
    );
    let resumed = server.ended("/api/v1/submissions/7");
    assert_eq!([&resumed["overall"], &resumed["completed"]], [&whole["overall"], &json!(20)]);
    assert_eq!(resumed["entries"][0]["notes"], json!(["kept"]));
    assert_eq!(resumed["entries"][1], whole["entries"][1]);
    for id in [8, 9] {
        let error = server.ended(&format!("/api/v1/submissions/{id}"))["error"].to_string();
        assert!(error.contains("another version"), "{error}");
    }
}
