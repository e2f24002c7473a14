//! AALpy and pm4py load what is written for them, and get the same language.

use std::process::Command;

use minerbench::{Seed, Stream};
use serde_json::{Value, json};

use crate::support::Workspace;

const SAFE: [&str; 10] =
    ["Log in", "o1>o2.m(1, 2)", "tau", "i", "é ü", "a->b", "x;y", "[0]", "12", "a&b<c"];
const UNSAFE: [&str; 5] = ["say \"hi\"", "{x}", "C:\\", "007", "two\nlines"];
const CASES: u64 = 12;

fn loaded(shell: &Workspace, files: &[(String, &str)]) -> Vec<Value> {
    let mut python = Command::new(std::env::var("MINERBENCH_PEERS").expect("it names a Python"));
    python.args(["-c", include_str!("for_peers.py"), &json!(files).to_string()]);
    let output = python.current_dir(shell.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// A nondeterministic automaton with two initial states, or a Mealy machine.
fn model(kind: &str, labels: &[&str], stream: &mut Stream) -> Value {
    let mut state = || {
        let inputs = (0..labels.len()).chain((kind == "fsa").then_some(0));
        let edges = Vec::from_iter(inputs.map(|input| match kind {
            "fsa" => json!([input, stream.below(4)]),
            _ => json!([input, stream.below(3), stream.below(4)]),
        }));
        match kind {
            "fsa" => json!({"accepting": stream.chance(0.7), "edges": edges}),
            _ => json!({"edges": edges}),
        }
    };
    let states = [(); 4].map(|()| state());
    match kind {
        "fsa" => {
            json!({"minerbench": 1, "kind": kind, "labels": labels, "initial": [0, 1], "states": states})
        }
        _ => {
            json!({"minerbench": 1, "kind": kind, "inputs": labels, "initial": 0, "states": states,
                    "outputs": ["HTTP/1.1", "Alert / closed", ""]})
        }
    }
}

/// What AALpy has loaded, in our own JSON.
fn as_ours(kind: &str, theirs: &Value) -> Value {
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    let number = |known: &mut Vec<Value>, label: &Value| {
        known.extend((!known.contains(label)).then(|| label.clone()));
        known.iter().position(|it| it == label)
    };
    let mut states = Vec::new();
    for state in theirs["states"].as_array().unwrap() {
        let edges = Vec::from_iter(state["edges"].as_array().unwrap().iter().map(|edge| {
            let input = number(&mut inputs, &edge[0]);
            match kind {
                "fsa" => json!([input, edge[2]]),
                _ => json!([input, number(&mut outputs, &edge[1]), edge[2]]),
            }
        }));
        states.push(match kind {
            "fsa" => json!({"accepting": state["accepting"], "edges": edges}),
            _ => json!({"edges": edges}),
        });
    }
    let initial = &theirs["initial"];
    match kind {
        "fsa" => {
            json!({"minerbench": 1, "kind": kind, "labels": inputs, "initial": [initial], "states": states})
        }
        _ => json!({"minerbench": 1, "kind": kind, "inputs": inputs, "outputs": outputs,
                    "initial": initial, "states": states}),
    }
}

#[test]
#[ignore = "needs AALpy and pm4py"]
fn aalpy_gets_the_same_language_unless_a_warning_names_the_label() {
    let shell = Workspace::new();
    let (mut files, mut kinds) = (Vec::new(), Vec::new());
    for case in 0..CASES + UNSAFE.len() as u64 {
        let mut stream = Seed::new(case).stream();
        let mut labels = SAFE.to_vec();
        labels.rotate_left(stream.below(SAFE.len()));
        labels.truncate(4);
        labels.extend(case.checked_sub(CASES).map(|place| UNSAFE[place as usize]));
        for (kind, theirs, flags) in [("fsa", "dfa", " --minimal"), ("mealy", "mealy", "")] {
            let name = format!("{}", files.len());
            shell.write(&format!("{name}.json"), model(kind, &labels, &mut stream).to_string());
            let notes =
                shell.run(&format!("convert {name}.json --to dot --out {name}.dot{flags}")).stderr;
            assert_eq!(notes.contains("AALpy will not read 1 label"), case >= CASES, "{notes}");
            // AALpy may fail on such a label, so only the others are loaded.
            if case < CASES {
                files.push((format!("{name}.dot"), theirs));
                kinds.push(kind);
            }
        }
    }
    for (name, (theirs, kind)) in loaded(&shell, &files).iter().zip(kinds).enumerate() {
        shell.write("back.json", as_ours(kind, theirs).to_string());
        shell.ok(&format!("compare {name}.json back.json"));
    }
}

#[test]
#[ignore = "needs AALpy and pm4py"]
fn pm4py_gets_the_same_traces_and_mines_them() {
    let (shell, mut stream) = (Workspace::new(), Seed::new(1).stream());
    let labels = [&SAFE[..], &UNSAFE[..4]].concat();
    let trace =
        |_| Vec::from_iter((0..=stream.below(5)).map(|_| labels[stream.below(labels.len())]));
    let mut traces = Vec::from_iter((0..CASES).map(trace));
    shell.write("log.json", json!(traces).to_string());
    let files = ["xes", "csv"].map(|format| {
        shell.ok(&format!("convert log.json --to {format} --out log.{format}"));
        (format!("log.{format}"), "log")
    });
    traces.sort();
    assert_eq!(loaded(&shell, &files), [json!(traces), json!(traces)]);
}
