//! Fitness and escaping-edges precision beside pm4py's.

use std::process::Command;

use minerbench::{Seed, Stream};
use serde_json::{Value, json};

use crate::support::Workspace;

/// No model has the last label.
const LABELS: [&str; 5] = ["a", "b", "c", "d", "e"];

/// Each case is a model in our JSON, a log, and the function that pm4py takes precision from.
fn assert_same_scores(shell: &Workspace, cases: &[[String; 3]]) {
    shell.write("cases.json", json!(cases).to_string());
    let output = Command::new(std::env::var("MINERBENCH_PEERS").expect("it names a Python"))
        .args(["-c", include_str!("with_pm4py.py")])
        .env("PM4PY_SHOW_PROGRESS_BAR", "False")
        .current_dir(shell.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    let theirs: Vec<[f64; 2]> = serde_json::from_str(printed.lines().last().unwrap()).unwrap();
    assert_eq!(theirs.len(), cases.len());
    assert!(theirs.iter().any(|scores| scores.iter().all(|&score| 0.0 < score && score < 1.0)));
    for ([model, log, _], theirs) in cases.iter().zip(theirs) {
        let found = shell.json(&format!("check {model} {log} --json"));
        let ours = ["fitness", "escaping_precision"].map(|name| found[name].as_f64().unwrap());
        let agree = ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() < 1e-9);
        assert!(agree, "{model}: {ours:?} against {theirs:?}");
    }
}

/// A random automaton, mostly nondeterministic, and walks on it that now and then go astray.
fn random_case(stream: &mut Stream) -> (Value, Value) {
    let size = 2 + stream.below(6);
    let mut edges = vec![Vec::new(); size];
    for (state, edges) in edges.iter_mut().enumerate() {
        // A ring makes sure that some trace is accepted.
        edges.push((stream.below(4), (state + 1) % size));
        edges.extend((0..stream.below(3)).map(|_| (stream.below(4), stream.below(size))));
    }
    let mut walk = |_| {
        let (mut state, length) = (0, 1 + stream.below(8));
        let mut step = |_| {
            let (label, target) = edges[state][stream.below(edges[state].len())];
            state = target;
            LABELS[if stream.chance(0.1) { stream.below(5) } else { label }]
        };
        Vec::from_iter((0..length).map(&mut step))
    };
    let log = json!(Vec::from_iter((0..15).map(&mut walk)));
    let state = |(state, edges)| json!({"accepting": state == size - 1 || stream.chance(0.3), "edges": edges});
    let states = Vec::from_iter(edges.iter().enumerate().map(state));
    let model = json!({"minerbench": 1, "kind": "fsa", "labels": LABELS[..4], "initial": [0], "states": states});
    (model, log)
}

#[test]
#[ignore = "needs MINERBENCH_PEERS naming a Python with pm4py"]
fn both_scores_are_those_of_pm4py_on_random_automata() {
    let (shell, mut stream) = (Workspace::new(), Seed::new(1).stream());
    let case = |number| {
        let (model, log) = random_case(&mut stream);
        let [model_file, log_file] = ["model", "log"].map(|name| format!("{name}-{number}.json"));
        shell.write(&model_file, model.to_string());
        shell.write(&log_file, log.to_string());
        [model_file, log_file, "precision_alignments".to_owned()]
    };
    assert_same_scores(&shell, &Vec::from_iter((0..40).map(case)));
}

mod corpus {
    use super::*;
    use crate::check::SEPSIS;
    use crate::corpus::corpus;

    #[test]
    #[ignore = "needs MINERBENCH_CORPUS, and MINERBENCH_PEERS naming a Python with pm4py"]
    fn both_scores_are_those_of_pm4py_on_the_sepsis_log() {
        let shell = Workspace::new();
        std::fs::copy(corpus(SEPSIS), shell.path("log.xes.gz")).unwrap();
        // The model rejects half of the log. It is deterministic, which token replay needs.
        shell.ok("mine log.xes.gz --miner markov:order=1 --keep 50 --out model.dot");
        shell.ok("convert model.dot --to json --out model.json");
        let case = ["model.json", "log.xes.gz", "precision_token_based_replay"];
        assert_same_scores(&shell, &[case.map(String::from)]);
    }
}
