//! Makes a weighted automaton of a skeleton.

use super::lanes::members;
use super::skeleton::Skeleton;
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Chances, Nfa, Smoothing, StateId, Symbol, TraceSet, Weighted};

/// The memory that a transition takes while the automaton is made, in numbers of four bytes.
pub(super) const CELLS_PER_TRANSITION: usize = 20;

/// `symbols` has the symbol of each label after the end.
pub(super) fn weighted(
    skeleton: &Skeleton,
    symbols: &[Symbol],
    traces: &TraceSet,
    budget: &Budget,
) -> Result<Weighted, Exhausted> {
    let useful = skeleton.useful_states();
    let is_useful = |state: usize| useful >> state & 1 == 1;
    let id = |state: usize| StateId::new(members(useful).take_while(|&it| it < state).count());
    let ids = Vec::from_iter((0..skeleton.states()).map(id));

    let mut steps = Vec::new();
    for (source, label, target) in skeleton.transitions() {
        budget.spend(1)?;
        if is_useful(source) && is_useful(target) {
            let transition = (ids[source], symbols[label - 1], ids[target]);
            steps.push((transition, skeleton.weight_of_transition(source, label, target)));
        }
    }
    let transitions = Vec::from_iter(steps.iter().map(|&(transition, _)| transition));
    let stops = Vec::from_iter(members(useful).map(|state| skeleton.weight_of_stop(state)));
    let accepting = stops.iter().map(|&stop| stop > 0.0).collect();
    let initial = Vec::from_iter(members(useful & skeleton.initial));
    let initial_ids = initial.iter().map(|&state| ids[state]).collect();
    let nfa = Nfa::new(traces.alphabet.clone(), initial_ids, accepting, &transitions);

    let mut starts = Vec::from_iter(initial.iter().map(|&state| skeleton.weight_of_start(state)));
    let all_starts: f64 = starts.iter().sum();
    starts.iter_mut().for_each(|start| *start /= all_starts);
    let mut chances = Chances { starts, stops, ..Chances::zeros(&nfa) };
    chances.add_steps(&nfa, steps.into_iter());
    let mut escapes = Vec::new();
    for state in (0..nfa.state_count()).map(StateId::new) {
        let visits = chances.total_in(&nfa, state);
        chances.divide_in(&nfa, state, visits);
        escapes.push(1.0 / (visits + 2.0));
    }
    let smoothing = Smoothing { escapes, ..background(symbols, traces, budget)? };
    Ok(Weighted::new(nfa, chances, Some(smoothing)))
}

/// Apart from the escapes in its states, the smoothing is the same for every automaton that has
/// these labels and accepts the traces. So it is fitted to the one that has a single state.
fn background(
    symbols: &[Symbol],
    traces: &TraceSet,
    budget: &Budget,
) -> Result<Smoothing, Exhausted> {
    let only = StateId::new(0);
    let loops = Vec::from_iter(symbols.iter().map(|&symbol| (only, symbol, only)));
    let flower = Nfa::new(traces.alphabet.clone(), vec![only], vec![true], &loops);
    let fitted = Weighted::fit(&flower, traces, budget)?;
    Ok(fitted.smoothing().expect("fitted weights have a smoothing").clone())
}
