//! Traces that are almost right.

use super::{Nfa, Symbol};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;

const TRIES: usize = 100;

/// `word` after one edit, such that `language` rejects it. `labels` are those that may be put in.
/// `None` if every edit that was tried is accepted.
pub fn near_miss(
    word: &[Symbol],
    labels: &[Symbol],
    language: &Nfa,
    stream: &mut Stream,
    budget: &Budget,
) -> Result<Option<Vec<Symbol>>, Exhausted> {
    for _ in 0..TRIES {
        let (mut edited, label) = (word.to_vec(), labels.get(stream.below(labels.len())).copied());
        match (stream.below(4), label) {
            (0, Some(label)) => edited.insert(stream.below(word.len() + 1), label),
            (1, Some(label)) if !word.is_empty() => edited[stream.below(word.len())] = label,
            (2, _) if !word.is_empty() => drop(edited.remove(stream.below(word.len()))),
            (3, _) if word.len() > 1 => edited[stream.below(word.len() - 1)..].swap(0, 1),
            _ => continue,
        }
        if !language.accepts(edited.iter().copied().map(Some), budget)? {
            return Ok(Some(edited));
        }
    }
    Ok(None)
}
