//! Only its owner can be the client of an entry.

use serde_json::json;

use super::{FLAGS, publish, routes};
use crate::challenges::learners::remote::Entry;
use crate::challenges::learners::{bare_server, make, small_spec};

#[test]
fn nobody_else_reads_or_plays_a_clients_entry() {
    let server = bare_server(FLAGS);
    let [owner, other, administrator] = ["ada", "bob", "admin"].map(|name| server.user(name));
    make(&owner, &json!({"spec": small_spec()}));
    let mut entry = Entry::begin(&owner, 1, "mine");
    let before = entry.send("queries", json!({"queries": [["i0"]]})).clone();
    let mut routes = routes(&server);
    routes.retain(|(_, path)| path.contains("/submissions/{id}/client"));
    assert_eq!(routes.len(), 4);
    for statuses in [[404, 404, 404], [403, 403, 401]] {
        for (method, pattern) in &routes {
            let body = match pattern.rsplit('/').next().unwrap() {
                "queries" => json!({"turn": 1, "queries": [["i1"]]}),
                "hypotheses" => json!({"turn": 1, "model": "digraph { s }"}),
                _ => json!({"turn": 1}),
            };
            let path = pattern.replace("{id}", "2");
            for (stranger, status) in [&other, &administrator, &server].into_iter().zip(statuses) {
                // A visitor is asked to log in before any body is read.
                let is_visitor = std::ptr::eq(stranger, &*server);
                let status = if is_visitor && method == "POST" { 401 } else { status };
                stranger.send(method, &path, &[], body.to_string()).expect(status, "");
            }
        }
        for work in ["challenges/1", "submissions/2"] {
            publish(&owner, work).expect(204, "");
        }
    }
    server.post("/api/v1/challenges/1/clients", r#"{"name": "x"}"#).expect(401, "");
    assert_eq!(owner.get("/api/v1/submissions/2/client").json(), before);
}
