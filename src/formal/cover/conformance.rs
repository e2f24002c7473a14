//! The W-method for cover automata: P·Σ^(≤k+1)·(W ∪ {ε}), without what passes the bound.

use std::collections::BTreeSet;

use super::study::followed;
use super::{Result, Word};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, grouped};
use crate::models::automata::{Nfa, Symbol};

const MAX_TESTS: usize = 200_000;

/// Each word ends at its first infeasible event, if it has one, and none starts another.
pub(super) fn words(
    access: &[&[Symbol]],
    suffixes: &[&[Symbol]],
    extra_states: usize,
    bound: usize,
    feasible: &Nfa,
    budget: &Budget,
) -> Result<Vec<Word>> {
    let mut words = BTreeSet::new();
    let mut stems = Vec::from_iter(access.iter().map(|word| (word.to_vec(), 0)));
    while let Some((stem, added)) = stems.pop() {
        budget.spend(suffixes.len() * bound)?;
        for suffix in suffixes.iter().filter(|suffix| stem.len() + suffix.len() <= bound) {
            let mut word = [&stem[..], suffix].concat();
            word.truncate(followed(feasible, &word) + 1);
            words.insert(word);
        }
        if words.len() > MAX_TESTS {
            let message = format!(
                "the conformance suite has more than {} tests; lower the bound or the extra states",
                grouped(MAX_TESTS)
            );
            return Err(Diagnostic::new(message).into());
        } else if added <= extra_states
            && stem.len() < bound
            && followed(feasible, &stem) == stem.len()
        {
            stems.extend(
                (0..feasible.alphabet().len() as u32)
                    .map(|event| ([&stem[..], &[Symbol(event)]].concat(), added + 1)),
            );
        }
    }
    let next = words.iter().skip(1).map(Some).chain([None]);
    Ok(words
        .iter()
        .zip(next)
        .filter(|(word, next)| next.is_none_or(|it| !it.starts_with(word)))
        .map(|(word, _)| word.clone())
        .collect())
}
