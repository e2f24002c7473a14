//! Before a competition is closed, no route tells anything of a final score.

use std::collections::BTreeMap;

use serde_json::json;

use super::{SECRET, filled, routes, telling};
use crate::challenges::competitions::{CHALLENGE, Class, column, end_now, enter};
use crate::support::{Client, edit_database};

/// What every route answers about the competition and its first entries.
fn answers(client: &Client) -> BTreeMap<String, String> {
    let subjects = ["challenges", "submissions", "batches", "compar", "advice", "account", "queue"];
    let mut paths = Vec::new();
    for (method, pattern) in routes(client) {
        if method != "GET" || !subjects.iter().any(|subject| pattern.contains(subject)) {
            continue;
        }
        let is_comparison = pattern.contains("compar") || pattern.contains("advice");
        let query = if is_comparison { "?challenge=1" } else { "" };
        for (id, trial) in [("1", "0"), ("1", "9"), ("2", "0"), ("2", "9"), ("4", "9")] {
            let pattern = pattern.replace("{id}", id).replace("{trial}", trial);
            paths.extend(filled(&pattern).into_iter().map(|path| path + query));
        }
    }
    paths.sort();
    paths.dedup();
    // A form may have a token that is new each time.
    let tokens = regex::Regex::new(r#"<input type="hidden"[^>]*>"#).unwrap();
    let answer = |path: String| {
        let reply = client.get(&path);
        assert!(reply.status < 500, "{path}: {}", reply.text);
        let files = reply.unzipped();
        let text = String::from_iter(files.iter().map(|it| String::from_utf8_lossy(&it.bytes)));
        (path, tokens.replace_all(&text, "").replace(&client.url, ""))
    };
    paths.into_iter().map(answer).collect()
}

#[test]
fn no_answer_depends_on_a_final_score_until_the_competition_is_closed() {
    let mut class = Class::new(json!({}));
    let entry = enter(&class.ada, "good", &["practice", "final"]);
    class.ada.post(&format!("{entry}/publish?with=models"), "").expect(204, "");
    enter(&class.bob, "bad", &["practice"]);
    let batch = json!({"submissions": [{"challenge": 1, "miner": "ktail", "publish": true}]});
    class.teacher.post("/api/v1/batches", &batch.to_string()).expect(202, "");
    class.teacher.ended("/api/v1/submissions/4");
    class.server.kill_and_restart();
    class.reconnect();
    let all = |class: &Class| [&class.teacher, &class.ada, &class.server].map(answers);
    let before = all(&class);
    assert!(before[0].len() > 70 && before[0]["/api/v1/comparison?challenge=1"].contains("good"));

    // Every final instance loses its scores, and some are said to have passed a limit.
    edit_database(
        &mut class.server,
        r#"UPDATE submissions SET sealed_merit = id, sealed_standing = standing;
           UPDATE submission_instances SET result = 'null' WHERE position >= 5;
           UPDATE submission_instances SET entry = replace(replace(entry, '"scored"', '"unscored"'),
                   '"notes":[]', '"notes":["scoring it passed a limit"]')
               WHERE position >= 9 AND entry LIKE '%"notes":[]%'"#,
    );
    class.reconnect();
    for (before, after) in before.iter().zip(all(&class)) {
        for (path, answer) in after {
            assert_eq!(answer, before[&path], "{path}");
        }
    }
    end_now(&class.teacher);
    assert_eq!(column(&class.teacher, "leaderboard", "id"), json!([4, 3, 2, 1]));
    class.ada.get(&entry).expect(200, "passed a limit");
}

#[test]
fn the_quota_does_not_tell_how_many_digits_a_final_score_has() {
    let Class { server: _server, ada, bob, .. } = Class::new(json!({}));
    let used = |client: &Client| client.get("/api/v1/account").json()["bytes_used"].take();
    // Built-in miners that are this quick have no models kept.
    for (client, miner) in [(&ada, "pta"), (&bob, "ktail:k=1")] {
        let reply = client.post(&format!("{CHALLENGE}/runs"), &json!({"miner": miner}).to_string());
        client.ended(reply.expect(202, "").header("location"));
    }
    assert_eq!(used(&ada), used(&bob));
}

#[test]
fn only_its_entrant_and_the_competitions_owner_see_a_private_entry() {
    let Class { server, teacher, ada, bob } = Class::new(json!({}));
    let administrator = server.user("admin");
    let entry = enter(&ada, SECRET, &["practice"]);
    teacher.get(&format!("{entry}/trials/0/model.dot")).expect(200, "digraph");
    for (stranger, status) in [(&teacher, 403), (&bob, 404), (&administrator, 404), (&server, 401)]
    {
        for action in ["choose", "publish"] {
            stranger.post(&format!("{entry}/{action}"), "").expect(status, "");
        }
        stranger.send("DELETE", &entry, &[], "").expect(status, "");
    }
    for (stranger, status) in [(&ada, 403), (&administrator, 403), (&server, 401)] {
        let change = stranger.post(&format!("{CHALLENGE}/competition"), r#"{"deadline": "now"}"#);
        change.expect(status, "");
    }
    ada.post("/challenges/1/competition", "deadline=now").expect(403, "");
    for _ in ["open", "closed"] {
        for (kind, id, least) in [("challenges", "1", 6), ("submissions", "2", 3)] {
            assert!(telling(&teacher, &[kind], id).len() >= least);
            for stranger in [&bob, &administrator, &server] {
                assert_eq!(telling(stranger, &[kind], id), [""; 0]);
            }
        }
        for stranger in [&bob, &server] {
            assert!(!stranger.get("/compare?challenge=1").expect(200, "pta").text.contains(SECRET));
            stranger.get("/api/v1/comparison?submissions=1,2").expect(404, "");
        }
        teacher.post(&format!("{CHALLENGE}/competition"), r#"{"deadline": "now"}"#);
    }
    assert_eq!(ada.get(CHALLENGE).json()["competition"]["phase"], "closed");
}

#[test]
fn a_closed_competition_tells_neither_the_labels_nor_the_sizes_of_its_references() {
    let Class { server: _server, teacher, ada, .. } = Class::new(json!({}));
    enter(&ada, "mine", &[]);
    end_now(&teacher);
    // The model lacks every label of its reference, which an open challenge would point out.
    let warnings = teacher.get("/api/v1/comparison?challenge=1").json()["warnings"].take();
    assert_eq!(warnings, json!(["These are the competition's final instances."]));
    let trial = teacher.get("/api/v1/submissions/2/trials/16").expect(200, "").text;
    assert!(
        !trial.replace(r#""reference_states":null"#, "").contains("reference_states"),
        "{trial}"
    );
}
