//! One text for all automata that accept the same words.

use super::{Dfa, Nfa, determinise, minimise};
use crate::base::budget::{Budget, Exhausted};

/// The smallest DFA with a line for each state. Its states are numbered breadth first in the order
/// of their labels, so neither the given states nor the given alphabet show in it.
pub fn canonical_text(nfa: &Nfa, max_states: usize, budget: &Budget) -> Result<String, Exhausted> {
    let dfa = minimise(&determinise(nfa, max_states, budget)?, budget)?;
    let mut numbers = vec![None; dfa.state_count()];
    numbers[Dfa::START.index()] = Some(0);
    let mut order = vec![Dfa::START];
    let mut text = String::new();
    let mut next = 0;
    while let Some(&state) = order.get(next) {
        let edges = dfa.graph().edges(state).iter();
        let mut edges =
            Vec::from_iter(edges.map(|it| (dfa.alphabet().label(it.symbol), it.target)));
        edges.sort_by_key(|&(label, _)| label);
        text += if dfa.is_accepting(state) { "accepts" } else { "rejects" };
        for (label, target) in edges {
            let number = *numbers[target.index()].get_or_insert_with(|| {
                order.push(target);
                order.len() - 1
            });
            text += &format!(" {}:{label}>{number}", label.len());
        }
        text.push('\n');
        budget.hold(text.len())?;
        next += 1;
    }
    Ok(text)
}
