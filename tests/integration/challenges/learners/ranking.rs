//! The leaderboard judges cost together with correctness.

use serde_json::json;

use super::remote::Entry;
use super::{bare_server, make, names};

#[test]
fn a_wrong_or_unfinished_run_never_helps_and_leaves_an_entry_its_place() {
    let server = bare_server(&[]);
    let spec = json!({"classes": ["random-mealy:states=3,inputs=2,outputs=9"], "programs": 3,
                      "learners": ["kv"], "oracles": ["perfect"]});
    let exact = make(&server, &json!({"spec": spec, "hidden": false}));
    let waste = |entry: &mut Entry, length: usize| {
        entry.send("queries", json!({"queries": [vec!["i0"; length]]}));
    };
    for (name, wasted, given_up) in [
        ("cheap with two lapses", 0, 2),
        ("dear with a lapse", 300, 1),
        ("cheap with a lapse", 0, 1),
        ("dearest", 5000, 0),
    ] {
        let mut entry = Entry::begin(&server, exact, name);
        for _ in 0..given_up {
            entry.send("give-up", json!({}));
        }
        waste(&mut entry, wasted);
        entry.finish("kv");
    }
    let order = ["dearest", "cheap with a lapse", "dear with a lapse", "cheap with two lapses"];
    assert_eq!(names(&server, exact, "leaderboard"), order);

    // This oracle accepts whatever is right on single inputs, as a first hypothesis is.
    let mut spec = spec;
    spec["oracles"] = json!(["bounded:length=1"]);
    let lax = make(&server, &json!({"spec": spec, "hidden": false, "symbols": 777}));
    let runs = Entry::begin(&server, lax, "hasty").finish("kv")["overall"]["runs"].take();
    assert_eq!((&runs["wrong"], &runs["learning_symbols"]), (&json!(3), &json!(null)));
    assert!(runs["hypotheses"].is_null());
    assert!((runs["symbols"].as_f64().unwrap() - 777.0).abs() < 1e-9);
    server.get(&format!("/challenges/{lax}")).expect(200, "3 wrong");
}
