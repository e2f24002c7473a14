//! A reader for the part of mCRL2 that `convert` writes. It shares no code with the writer.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use minerbench::{Alphabet, Nfa, StateId, Transition};
use regex::Regex;

/// Some of the words that cannot name an action or a constant.
const TAKEN: [&str; 12] =
    ["act", "init", "proc", "sort", "tau", "delta", "true", "sum", "min", "Nat", "Spec", "s"];
const START: StateId = StateId(0);

/// The automaton that accepts the traces of a process.
///
/// # Panics
/// If a name is illegal, undeclared or declared twice.
pub fn traces_of(text: &str) -> Nfa {
    let legal = Regex::new("^[A-Za-z_][A-Za-z_0-9']*$").unwrap();
    let check = |name: &str| assert!(legal.is_match(name) && !TAKEN.contains(&name), "{name}");
    let mut process = Process { states: 1, ..Process::default() };
    let (mut body, mut initial) = (String::new(), String::new());
    for statement in text.trim().strip_suffix(';').unwrap().split(';') {
        let (keyword, rest) = statement.trim().split_once(' ').unwrap();
        let rest = rest.replace(char::is_whitespace, "");
        match keyword {
            "sort" => {
                let (sort, constants) = rest.split_once("=struct").unwrap();
                for constant in constants.split('|') {
                    check(constant);
                    assert_eq!(process.sorts.insert(constant.into(), sort.into()), None);
                }
            }
            "act" => {
                check(rest.split(':').next().unwrap());
                assert!(process.actions.insert(rest));
            }
            "proc" => body = rest.strip_prefix("Spec(s:States)=").unwrap().to_owned(),
            "init" => initial = rest,
            _ => panic!("{statement}"),
        }
    }
    let mut cases = BTreeMap::new();
    for case in body.split("(s==").skip(1) {
        let (state, choices) = case.trim_end_matches('+').split_once(")->((").unwrap();
        assert_eq!(process.sorts[state], "States");
        cases.insert(
            format!("Spec({state})"),
            (process.state(), choices.strip_suffix("))").unwrap()),
        );
    }
    let ends = cases.iter().map(|(call, (state, _))| (call.as_str(), *state));
    let ends: BTreeMap<_, _> = ends.chain([("delta", process.state())]).collect();
    let mut starts = vec![START];
    for choice in initial.split('+') {
        starts.extend(process.sequence(START, choice, &ends));
    }
    for (state, choices) in cases.values() {
        choices.split(")+(").for_each(|choice| _ = process.sequence(*state, choice, &ends));
    }
    Nfa::new(Arc::new(process.labels), starts, vec![true; process.states], &process.transitions)
}

#[derive(Default)]
struct Process {
    /// Of each constant.
    sorts: BTreeMap<String, String>,
    actions: BTreeSet<String>,
    labels: Alphabet,
    states: usize,
    transitions: Vec<Transition>,
}

impl Process {
    fn state(&mut self) -> StateId {
        self.states += 1;
        StateId::new(self.states - 1)
    }

    /// Adds `a.b.end`. With no actions before it, it gives the end.
    fn sequence(
        &mut self,
        mut at: StateId,
        text: &str,
        ends: &BTreeMap<&str, StateId>,
    ) -> Option<StateId> {
        let mut actions: Vec<_> = text.split('.').collect();
        let end = ends[actions.pop().unwrap()];
        for (index, action) in actions.iter().enumerate() {
            let signature = action.split_once('(').map_or(action.to_string(), |(name, list)| {
                let list = list.strip_suffix(')').unwrap().split(',');
                format!("{name}:{}", Vec::from_iter(list.map(|c| &*self.sorts[c])).join("#"))
            });
            assert!(self.actions.contains(&signature), "{signature}");
            let next = if index + 1 == actions.len() { end } else { self.state() };
            self.transitions.push((at, self.labels.intern(action), next));
            at = next;
        }
        actions.is_empty().then_some(end)
    }
}
