//! The states that a word passes through.

use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Nfa, StateId, Symbol};

/// The states after each prefix of a word, the empty one first. It stops before the first label
/// that leads nowhere, as `None` does.
pub(super) fn reached(
    nfa: &Nfa,
    word: impl IntoIterator<Item = Option<Symbol>>,
    budget: &Budget,
) -> Result<Vec<Vec<StateId>>, Exhausted> {
    let mut found = vec![nfa.initial().to_vec()];
    for symbol in word.into_iter().map_while(|symbol| symbol) {
        let before = &found[found.len() - 1];
        let mut after: Vec<_> =
            before.iter().flat_map(|&s| nfa.graph().successors(s, symbol)).collect();
        budget.spend(before.len() + after.len())?;
        after.sort_unstable();
        after.dedup();
        if after.is_empty() {
            break;
        }
        found.push(after);
    }
    Ok(found)
}

/// As [`reached`] for an accepted word, with only the states on paths that accept it.
pub(super) fn paths(
    nfa: &Nfa,
    word: &[Symbol],
    budget: &Budget,
) -> Result<Vec<Vec<StateId>>, Exhausted> {
    let mut found = reached(nfa, word.iter().copied().map(Some), budget)?;
    let end = found.len() - 1;
    found[end].retain(|&state| nfa.is_accepting(state));
    for position in (0..end).rev() {
        let (before, after) = found.split_at_mut(position + 1);
        before[position].retain(|&state| {
            let mut successors = nfa.graph().successors(state, word[position]);
            successors.any(|next| after[0].binary_search(&next).is_ok())
        });
    }
    Ok(found)
}
