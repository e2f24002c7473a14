//! Rules straight from their definitions, for tests.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;

use super::{RELATIONS, Relation};
use crate::models::automata::testing::Word;
use crate::models::automata::{Nfa, trim};

pub const LABELS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

/// A premise, a relation and a label.
pub type Rule = (&'static str, Relation, &'static str);

/// Traces in which `a` and `b`, and `c` and `d`, are brackets, so that rules are common.
pub fn bracketed_traces() -> impl Strategy<Value = Vec<Word>> {
    let plain = || vec(proptest::sample::select(&["e", "f", "e", "d"][..]), 0..3);
    let part = (0..3usize, plain()).prop_map(|(kind, inside)| match kind {
        2 => inside,
        _ => [vec![LABELS[2 * kind]], inside, vec![LABELS[2 * kind + 1]]].concat(),
    });
    let trace =
        vec(part, 0..4).prop_map(|parts| parts.concat().into_iter().map(String::from).collect());
    vec(trace, 0..6)
}

/// The rules without an exception, whose premise is in at least this share of the traces.
pub fn rules_of(words: &[Word], support: f64) -> Vec<Rule> {
    let has = |part: &[String], label: &str| part.iter().any(|other| other == label);
    let holds = |&(a, relation, b): &Rule| {
        let holders = words.iter().filter(|word| has(word, a)).count();
        let obeys = |word: &Word| {
            (0..word.len()).filter(|&at| word[at] == a).all(|at| match relation {
                Relation::Followed => has(&word[at + 1..], b),
                Relation::Preceded => has(&word[..at], b),
                Relation::NeverFollowed => !has(&word[at + 1..], b),
            })
        };
        holders as f64 / words.len() as f64 >= support && words.iter().all(obeys)
    };
    let all = LABELS.map(|a| RELATIONS.map(|relation| LABELS.map(|b| (a, relation, b))));
    all.into_iter().flatten().flatten().filter(holds).collect()
}

/// Whether some accepted word of any length breaks a rule. The premise `^` is a trace's start.
pub fn breaks(model: &Nfa, rules: &[Rule]) -> bool {
    let model = trim(model);
    rules.iter().any(|&(a, relation, b)| {
        // The flag says that b is owed, not yet seen, or forbidden.
        let flag = a == "^" || relation == Relation::Preceded;
        let mut open: Vec<_> = model.initial().iter().map(|&state| (state, flag)).collect();
        let mut seen = BTreeSet::new();
        while let Some((state, flag)) = open.pop() {
            if !seen.insert((state, flag)) {
                continue;
            }
            if flag && relation == Relation::Followed && model.is_accepting(state) {
                return true;
            }
            for edge in model.graph().edges(state) {
                let label = model.alphabet().label(edge.symbol);
                let next = match relation {
                    Relation::Followed => label == a || (flag && label != b),
                    Relation::Preceded if flag && label == a => return true,
                    Relation::Preceded => flag && label != b,
                    Relation::NeverFollowed if flag && label == b => return true,
                    Relation::NeverFollowed => flag || label == a,
                };
                open.push((edge.target, next));
            }
        }
        false
    })
}
