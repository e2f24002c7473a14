//! Which old state each state of the basis is most like.

use super::old_model::OldModel;
use crate::base::budget::{Budget, Exhausted};
use crate::learning::learners::lsharp::basis::Basis;
use crate::learning::{Node, State, Tree};

/// A state is matched by so many of the nearest answers after it, for each input.
const ANSWERS_PER_INPUT: usize = 8;
/// A state's own answers weigh 1. Each input further on they weigh this much of that, since they
/// may differ because another state has changed.
const FADING: f32 = 0.3;
/// For an old state other than the one that the old model goes to. One wrong answer outweighs it.
const UNEXPECTED_PENALTY: f32 = 0.7;
/// For an old state that another state follows already, since the two are known to differ.
const TAKEN_PENALTY: f32 = 0.5;

/// An answer in the tree after a state of the basis.
struct Observation {
    node: Node,
    /// The index of the observation before it. The first stands for the state itself.
    parent: usize,
    weight: f32,
}

pub(super) struct Match {
    pub old: State,
    /// Where the old model goes on the transition by which the state was found.
    expected: State,
    /// The last observation and their number, which tell whether there are new ones.
    evidence: (Node, usize),
}

impl Match {
    pub fn is_surprising(&self) -> bool {
        self.old != self.expected
    }
}

/// Brings the matches up to date, so that there is one for each state of the basis.
pub(super) fn rematch(
    matches: &mut Vec<Match>,
    model: &OldModel,
    basis: &Basis,
    tree: &Tree,
    budget: &Budget,
) -> Result<(), Exhausted> {
    let mut earlier = std::mem::take(matches).into_iter();
    let mut is_taken = vec![false; model.machine.state_count()];
    for (state, &node) in basis.nodes.iter().enumerate() {
        let expected = basis
            .entrance(state)
            .map_or(0, |(source, input)| model.machine.step(matches[source].old, input).0);
        let observations = observations(node, model, tree);
        budget.spend(observations.len())?;
        let newest = observations.iter().fold(node, |newest, seen| newest.max(seen.node));
        let evidence = (newest, observations.len());
        let old = match earlier.next() {
            Some(last) if (last.expected, last.evidence) == (expected, evidence) => last.old,
            _ => likest(expected, &is_taken, |old| {
                budget.spend(observations.len())?;
                Ok(misfit(old, &observations, model, tree))
            })?,
        };
        is_taken[old] = true;
        matches.push(Match { old, expected, evidence });
    }
    Ok(())
}

/// The old state with the least misfit and penalties.
fn likest(
    expected: State,
    is_taken: &[bool],
    misfit: impl Fn(State) -> Result<f32, Exhausted>,
) -> Result<State, Exhausted> {
    let mut best = (f32::INFINITY, expected);
    for old in std::iter::once(expected).chain(0..is_taken.len()) {
        let mut cost = if old == expected { 0.0 } else { UNEXPECTED_PENALTY };
        if is_taken[old] {
            cost += TAKEN_PENALTY;
        }
        if cost < best.0 {
            cost += misfit(old)?;
        }
        if cost < best.0 {
            best = (cost, old);
        }
    }
    Ok(best.1)
}

/// The nearest answers after a node to the inputs that the old model has, breadth first.
fn observations(node: Node, model: &OldModel, tree: &Tree) -> Vec<Observation> {
    let mut observations = vec![Observation { node, parent: 0, weight: 1.0 / FADING }];
    let mut parent = 0;
    let enough = ANSWERS_PER_INPUT * model.machine.width();
    while parent < observations.len() && observations.len() < enough {
        let weight = FADING * observations[parent].weight;
        let children = tree.children(observations[parent].node);
        let shared = children.filter(|&child| model.has_input(tree.input(child)));
        observations.extend(shared.map(|node| Observation { node, parent, weight }));
        parent += 1;
    }
    observations
}

/// The weight of the answers that an old state does not give. What follows them is left out.
fn misfit(old: State, observations: &[Observation], model: &OldModel, tree: &Tree) -> f32 {
    let mut reached = Vec::with_capacity(observations.len());
    reached.push(Some(old));
    let mut misfit = 0.0;
    for &Observation { node, parent, weight } in &observations[1..] {
        let step = reached[parent].map(|state| model.machine.step(state, tree.input(node)));
        let is_wrong = step.is_some_and(|(_, output)| output != tree.output(node));
        if is_wrong {
            misfit += weight;
        }
        reached.push(step.filter(|_| !is_wrong).map(|(target, _)| target));
    }
    misfit
}
