//! Real machines come back from their traces, and AALpy mines what we do.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::process::Command;

use minerbench::{Mealy, ReadOptions, Seed, StateId, Symbol, read};
use serde_json::json;

use crate::corpus::corpus;
use crate::support::Workspace;

/// Mines each file of runs, and writes our DOT as AALpy has read it.
const WITH_AALPY: &str = "
import json
from aalpy import load_automaton_from_file, run_RPNI, save_automaton_to_file
for name in json.load(open('names.json')):
    runs = json.load(open(f'{name}.json'))
    data = [(tuple(i for i, _ in run[:n]), run[n - 1][1]) for run in runs for n in range(1, len(run) + 1)]
    save_automaton_to_file(run_RPNI(data, 'mealy', print_info=False), f'{name}-theirs')
    save_automaton_to_file(load_automaton_from_file(f'{name}.dot', 'mealy'), f'{name}-loaded')
";

fn machines(folder: &str) -> Vec<(String, Mealy)> {
    let files = fs::read_dir(corpus(folder)).unwrap().map(|entry| entry.unwrap().path());
    let machine = |path: std::path::PathBuf| {
        let reading = read(&fs::read(&path).unwrap(), &ReadOptions::default()).unwrap();
        (path.display().to_string(), reading.into_mealy().unwrap().content)
    };
    let mut all = Vec::from_iter(files.map(machine));
    all.sort_by(|one, other| one.0.cmp(&other.0));
    all
}

/// A shortest word to each state.
fn access_words(machine: &Mealy) -> Vec<Vec<Symbol>> {
    let mut found: Vec<(StateId, Vec<Symbol>)> = vec![(machine.initial(), Vec::new())];
    let mut explored = 0;
    while let Some((state, word)) = found.get(explored).cloned() {
        explored += 1;
        for edge in machine.edges(state) {
            if found.iter().all(|(known, _)| *known != edge.target) {
                found.push((edge.target, [&word[..], &[edge.input]].concat()));
            }
        }
    }
    found.into_iter().map(|(_, word)| word).collect()
}

/// A shortest word that two states of a complete machine answer differently.
fn separating_word(machine: &Mealy, pair: [StateId; 2]) -> Option<Vec<Symbol>> {
    let mut open = VecDeque::from([(pair, Vec::new())]);
    let mut seen = BTreeSet::from([pair]);
    while let Some(([one, other], word)) = open.pop_front() {
        for (ours, theirs) in machine.edges(one).iter().zip(machine.edges(other)) {
            let longer = [&word[..], &[ours.input]].concat();
            if ours.output != theirs.output {
                return Some(longer);
            } else if seen.insert([ours.target, theirs.target]) {
                open.push_back(([ours.target, theirs.target], longer));
            }
        }
    }
    None
}

fn separating_words(machine: &Mealy) -> Vec<Vec<Symbol>> {
    let pairs = machine.states().flat_map(|one| machine.states().map(move |other| [one, other]));
    Vec::from_iter(BTreeSet::from_iter(pairs.filter_map(|pair| separating_word(machine, pair))))
}

/// As JSON, the runs that reach each state, take no step or one, and go on with each of `tails`.
fn runs(machine: &Mealy, mut tails: impl FnMut() -> Vec<Vec<Symbol>>) -> String {
    let mut runs = Vec::new();
    for access in access_words(machine) {
        let inputs = (0..machine.inputs().len() as u32).map(|input| Some(Symbol(input)));
        for first in [None].into_iter().chain(inputs) {
            for tail in tails() {
                let word = access.iter().copied().chain(first).chain(tail);
                let steps = word.scan(machine.initial(), |state, input| {
                    let edge = machine.step(*state, input)?;
                    *state = edge.target;
                    Some([machine.inputs().label(input), machine.outputs().label(edge.output)])
                });
                runs.push(Vec::from_iter(steps));
            }
        }
    }
    json!(runs).to_string()
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn enough_runs_give_back_each_tls_and_mqtt_model() {
    let shell = Workspace::new();
    let all = [machines("mealy/tls"), machines("mealy/mqtt")].concat();
    assert_eq!(all.len(), 22);
    for (path, machine) in &all {
        let tails = separating_words(machine);
        shell.write("runs.json", runs(machine, || tails.clone()));
        for miner in ["edsm:mealy=1", "rpni:mealy=1"] {
            shell.ok(&format!("mine runs.json --miner {miner} --out mined.dot"));
            let compared = shell.run_words(&["compare", path, "mined.dot"], "");
            assert_eq!(compared.status, 0, "{miner} on {path}");
        }
    }
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS and MINERBENCH_PEERS"]
fn rpni_gives_aalpys_machine_from_sparse_runs_and_aalpy_reads_it() {
    let shell = Workspace::new();
    let all = [machines("mealy/tls"), machines("mealy/mqtt")].concat();
    for (name, (_, machine)) in all.iter().enumerate() {
        let mut stream = Seed::new(1).stream();
        let mut input = || Symbol(stream.below(machine.inputs().len()) as u32);
        shell.write(&format!("{name}.json"), runs(machine, || vec![vec![input(), input()]]));
        shell.ok(&format!("mine {name}.json --miner rpni:mealy=1 --out {name}.dot"));
    }
    shell.write("names.json", json!(Vec::from_iter(0..all.len())).to_string());
    let output = Command::new(std::env::var("MINERBENCH_PEERS").expect("it names a Python"))
        .args(["-B", "-c", WITH_AALPY])
        .current_dir(shell.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let files = (0..all.len()).flat_map(|name| ["theirs", "loaded"].map(|kind| (name, kind)));
    let differs = |(name, kind): &(usize, &str)| {
        shell.run(&format!("compare {name}.dot {name}-{kind}.dot")).status != 0
    };
    assert_eq!(Vec::from_iter(files.filter(differs)), []);
}
