//! With hidden references, a comparison tells only the rounded means of fixed groups of instances.

use serde_json::{Value, json};

use super::{NO_WRITING, on_files, submit};
use crate::support::{FILE_PROTOCOL, Server};

/// Both score 0. Only the second has a label that the reference lacks.
const WRONG: [&str; 2] = [
    "digraph { __start0 -> a; a -> b [label=close]; b [shape=doublecircle] }",
    "digraph { __start0 -> a; a -> b [label=erase]; b [shape=doublecircle] }",
];

/// Every form of a comparison of the submissions 7 and 8, under several choices.
fn all_that_is_told(server: &Server) -> Vec<(String, String)> {
    let tables = ["failures", "ranking", "classes", "pairs"].into_iter().flat_map(|table| {
        ["csv", "tex"].map(|format| format!("/api/v1/comparison/tables/{table}?format={format}&"))
    });
    let charts = ["critical-difference", "heat-map", "head-to-head", "time-quality"]
        .map(|chart| format!("/api/v1/comparison/charts/{chart}?"));
    let whole = ["/compare?", "/api/v1/comparison?", "/api/v1/comparison/report.html?"];
    let mut paths = Vec::new();
    for route in tables.chain(charts).chain(whole.map(String::from)) {
        let choices = ["metric=f1", "metric=precision&strategy=unbiased", "failures=omit"];
        paths.extend(choices.map(|choice| format!("{route}{choice}")));
    }
    for route in ["/advice", "/api/v1/advice"] {
        paths.extend(["0", "0.5", "0.7"].map(|weight| format!("{route}?weight={weight}")));
    }
    let told = |path: String| {
        let text = server.get(&format!("{path}&submissions=7,8")).text;
        (path, text.replace(&server.url, ""))
    };
    paths.into_iter().map(told).collect()
}

/// Two worlds differ in which instances of each five a submission has right, and so in its wins,
/// ties, ranks, spread and unshared labels.
#[test]
fn a_comparison_is_the_same_whichever_instances_of_a_group_are_right() {
    for hidden in [true, false] {
        let [first, second] = [0, 1].map(|world| {
            let server = Server::start();
            on_files(&server, hidden);
            let is_right = |at: usize| (at + 3 * world) % 5 < 1 + at / 5;
            submit(&server, "probe", |at| {
                Some([WRONG[world], FILE_PROTOCOL][usize::from(is_right(at))])
            });
            submit(&server, "rival", |at| Some([FILE_PROTOCOL, NO_WRITING, WRONG[0]][at % 5 / 2]));
            all_that_is_told(&server)
        });
        let differing = first.iter().zip(&second).filter(|(ours, theirs)| ours != theirs);
        let differing = Vec::from_iter(differing.map(|((path, _), _)| path));
        assert!(if hidden { differing.is_empty() } else { differing.len() > 20 }, "{differing:?}");
    }
}

fn has_three_decimals(figure: &Value) -> bool {
    figure.to_string().split_once('.').is_some_and(|(_, decimals)| decimals.len() <= 3)
}

#[test]
fn tests_are_on_rounded_groups_and_choices_that_would_split_them_are_refused() {
    let server = Server::start();
    on_files(&server, true);
    submit(&server, "partial", |at| (at != 2).then_some(NO_WRITING));
    let found = server.get("/api/v1/comparison?challenge=2").expect(200, "").json();
    assert_eq!([&found["programs"], &found["unit"]], [&json!(4), &json!("group")]);
    let best = &found["miners"][0];
    let pair = &found["pairs"][0];
    let intervals = [&best["interval"], &pair["interval"]];
    let ends = intervals.into_iter().flat_map(|interval| [&interval["low"], &interval["high"]]);
    assert!(ends.chain([&best["mean"], &pair["difference"]]).all(has_three_decimals), "{found}");
    for path in [
        "comparison?failures=omit",
        "advice?failures=omit",
        "advice?weight=0.7",
        "comparison/charts/head-to-head?metric=f1",
    ] {
        server.get(&format!("/api/v1/{path}&challenge=2")).expect(422, "hidden");
    }

    // A class of six is one group, and a class of four is none.
    for programs in [3, 2] {
        let spec = json!({"classes": ["A", "B"], "programs": programs, "traces": [5],
                          "strategies": ["uniform", "unbiased"], "miners": ["pta", "ktail:k=1"]});
        server.post("/api/v1/challenges", &json!({"spec": spec}).to_string()).expect(201, "");
    }
    assert_eq!(server.get("/api/v1/comparison?challenge=3").json()["programs"], 2);
    server.get("/api/v1/comparison?challenge=3&strategy=uniform").expect(422, "as a whole");
    server.get("/api/v1/comparison/charts/heat-map?challenge=3").expect(422, "hidden");
    server.get("/api/v1/comparison?challenge=4").expect(422, "fewer than 5 instances");
}

/// The label `unseen` is on a path so deep that no drawn trace has it.
#[test]
fn a_trial_shows_its_traces_and_model_and_nothing_of_a_hidden_reference() {
    let chain: String = (0..40)
        .map(|at| format!("{at} -> {} [label=on]; {at} -> end [label=stop]; ", at + 1))
        .collect();
    let model =
        "digraph { __start0 -> a; a -> a [label=on]; a -> b [label=stop]; b [shape=doublecircle] }";
    for hidden in [true, false] {
        let server = Server::start();
        let last = "40 -> end [label=unseen]; end [shape=doublecircle]";
        server.add_item("deep.dot", &format!("digraph {{ __start0 -> 0; {chain} {last} }}"));
        let spec = json!({"systems": ["library:1"], "programs": 10, "traces": [1],
                          "strategies": ["unbiased"], "miners": ["pta"]});
        server.post("/api/v1/challenges", &json!({"spec": spec, "hidden": hidden}).to_string());
        submit(&server, "mine", |_| Some(model));
        for trial in ["/submissions/6/trials/0", "/submissions/7/trials/0"] {
            let page = server.get(trial).expect(200, r#"data-side="model""#).expect(200, "stop");
            let file = |name: &str| server.get(&format!("/api/v1{trial}/{name}"));
            let body = server.get(&format!("/api/v1{trial}")).expect(200, "");
            let result = &body.json()["results"][0];
            for secret in ["f1", "precision", "recall", "reference_states"] {
                assert_eq!(result[secret].is_null(), hidden, "{result}");
            }
            assert_eq!(body.json()["by_length"].is_null(), hidden);
            for told in [page, body, file("reference.dot")] {
                assert_eq!(told.text.contains("unseen"), !hidden, "{}", told.text);
            }
            for name in ["model.dot", "traces.txt", "traces.json"] {
                assert!(!file(name).expect(200, "stop").text.contains("unseen"), "{name}");
            }
            assert_eq!(file("chart").status, if hidden { 409 } else { 200 });
        }
    }
}

#[test]
fn a_system_is_not_pooled_with_groups_of_generated_programs() {
    let server = Server::start();
    server.add_item("files.dot", FILE_PROTOCOL);
    let spec = json!({"classes": ["A"], "systems": ["library:1"], "programs": 10, "traces": [2],
                      "miners": ["pta", "ktail"]});
    server.post("/api/v1/challenges", &json!({"spec": spec}).to_string()).expect(201, "");
    let comparison = server.get("/api/v1/comparison?challenge=2").expect(200, "").json();
    assert_eq!((&comparison["class"], &comparison["programs"]), (&json!("A"), &json!(2)));
}
