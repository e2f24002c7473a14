//! Random walks that stop within the bound, for estimates under the measure `walk`.

use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;
use crate::models::automata::{Nfa, Symbol, by_symbol};

/// One draw gives up after so many steps.
const MAX_STEPS: usize = 5_000_000;

/// Replaces `word` with the first walk that stops in time, and says whether it found one.
pub(super) fn draw(
    nfa: &Nfa,
    max_length: usize,
    stream: &mut Stream,
    word: &mut Vec<Symbol>,
    budget: &Budget,
) -> Result<bool, Exhausted> {
    let steps_before = budget.steps();
    while budget.steps() - steps_before < MAX_STEPS {
        if walk(nfa, max_length, stream, word, budget)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// One random walk on the DFA of `nfa`, built as it goes. Says whether it stopped in time.
fn walk(
    nfa: &Nfa,
    max_length: usize,
    stream: &mut Stream,
    word: &mut Vec<Symbol>,
    budget: &Budget,
) -> Result<bool, Exhausted> {
    word.clear();
    let mut states = nfa.initial().to_vec();
    let mut edges = Vec::new();
    while word.len() <= max_length {
        nfa.graph().collect_edges(&states, &mut edges);
        budget.spend(1 + edges.len())?;
        let choices = by_symbol(&edges).count() + usize::from(nfa.any_accepting(&states));
        let Some((symbol, run)) = by_symbol(&edges).nth(stream.below(choices)) else {
            return Ok(true);
        };
        word.push(symbol);
        states.clear();
        states.extend(run.iter().map(|edge| edge.target));
    }
    Ok(false)
}
