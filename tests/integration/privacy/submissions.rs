//! Publishing a score hands out neither the models nor a private reference.

use super::{FLAGS, SECRET, publish, telling};
use crate::challenges::{on_files, submit};
use crate::support::{FILE_PROTOCOL, Server};

#[test]
fn models_count_against_the_quota_and_show_only_when_they_are_named() {
    let server = Server::start_with(FLAGS);
    let owner = server.user("ada");
    let other = server.user("bob");
    on_files(&other, true);
    publish(&other, "challenges/2").expect(204, "");
    let used = || owner.get("/api/v1/account").json()["bytes_used"].as_u64().unwrap();
    let id = submit(&owner, "mine", |_| Some(FILE_PROTOCOL));
    let with_models = used();
    submit(&owner, "mine", |at| (at == 0).then_some(FILE_PROTOCOL));
    assert!(with_models - (used() - with_models) > 19 * 100);

    let file = format!("/api/v1/submissions/{id}/trials/0/model.dot");
    let page = format!("/submissions/{id}/trials/0");
    let drawn = r#"data-side="model""#;
    owner.get(&file).expect(200, "digraph");
    other.get(&file).expect(404, "");
    publish(&owner, &format!("submissions/{id}")).expect(204, "");
    for stranger in [&other, &server] {
        stranger.get(&format!("/api/v1/comparison?submissions=6,{id}")).expect(200, "mine");
        stranger.get(&file).expect(409, "private");
        assert!(!stranger.get(&page).expect(200, "private").text.contains(drawn));
    }
    owner.post(&format!("/api/v1/submissions/{id}/publish?with=models"), "").expect(204, "");
    server.get(&page).expect(200, drawn);
    owner.post(&format!("/api/v1/submissions/{id}/unpublish"), "").expect(204, "");
    publish(&owner, &format!("submissions/{id}")).expect(204, "");
    server.get(&file).expect(409, "private");
}

#[test]
fn a_private_submission_is_in_nobody_elses_comparison() {
    let server = Server::start_with(FLAGS);
    let owner = server.user("ada");
    let other = server.user("bob");
    on_files(&owner, false);
    let id = submit(&owner, SECRET, |_| Some(FILE_PROTOCOL));
    let routes = [
        "/compare",
        "/advice",
        "/api/v1/advice",
        "/api/v1/comparison",
        "/api/v1/comparison/report.html",
        "/api/v1/comparison/tables/ranking",
        "/api/v1/comparison/charts/heat-map",
    ];
    for route in routes {
        owner.get(&format!("{route}?challenge=2")).expect(200, SECRET);
        for query in ["challenge=2", "submissions=6"] {
            other.get(&format!("{route}?{query}")).expect(404, "here is no");
        }
    }
    publish(&owner, "challenges/2").expect(204, "");
    for route in routes {
        for stranger in [&other, &server] {
            let usual = stranger.get(&format!("{route}?challenge=2")).expect(200, "pta");
            let named = stranger.get(&format!("{route}?submissions=6,{id}")).expect(404, "");
            assert!(!usual.text.contains(SECRET) && !named.text.contains(SECRET), "{route}");
        }
    }
    assert_eq!(telling(&other, &["submissions"], &id.to_string()), [""; 0]);
    // The reference is a library item that has not been published.
    owner.get("/api/v1/submissions/6/trials/0/reference.dot").expect(200, "digraph");
    other.get("/api/v1/submissions/6/trials/0/reference.dot").expect(409, "private");
    assert!(other.get("/api/v1/submissions/6/trials/0").json()["wrong_traces"].is_null());
}
