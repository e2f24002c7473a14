//! Bringing a state that only a hypothesis claims into the basis.

use crate::learning::learners::lsharp::basis::Basis;
use crate::learning::learners::lsharp::witness::witnesses;
use crate::learning::{Machine, Node, Result, State, Teacher};
use crate::models::automata::Symbol;

/// Tries to rebuild a state of the first machine that the basis lacks, and that `is_tried` does not
/// mark yet. False if there is none.
pub(super) fn rebuild_next(
    basis: &mut Basis,
    [machine, old]: [&Machine; 2],
    is_tried: &mut [bool],
    teacher: &mut Teacher,
) -> Result<bool> {
    let places = basis.places_in(machine);
    places.iter().for_each(|&place| is_tried[place] = true);
    let target = |index: usize| {
        let (state, input) = basis.transition(index);
        machine.step(places[state], input).0
    };
    let transitions = places.len() * machine.width();
    teacher.budget().spend(transitions)?;
    let Some(index) = (0..transitions).find(|&index| !is_tried[target(index)]) else {
        return Ok(false);
    };
    is_tried[target(index)] = true;
    rebuild(basis, index, [machine, old], teacher)?;
    Ok(true)
}

/// Asks what would tell a transition's target from all of the basis, if the hypothesis were right.
/// The target becomes a state, or else the transition is no longer trusted.
///
/// Where a state has changed, its twin outside the basis has often changed alike, and the
/// hypothesis sees a difference that is none. So the old model's word for the two is tried too.
pub(super) fn rebuild(
    basis: &mut Basis,
    index: usize,
    machines: [&Machine; 2],
    teacher: &mut Teacher,
) -> Result {
    let (budget, width) = (teacher.budget(), teacher.width());
    let (source, input) = basis.transition(index);
    let from = basis.nodes[source];
    let [hypothesis, old] = machines.map(|machine| {
        let places = basis.places_in(machine);
        Claim { machine, target: machine.step(places[source], input).0, places }
    });
    for (state, &rival) in basis.nodes.iter().enumerate() {
        // A word that the rival has answered comes first, as it takes one query and not two.
        for (claim, is_from_tree) in [(&hypothesis, true), (&old, false), (&hypothesis, false)] {
            if is_apart((from, input), rival, teacher)? {
                break;
            }
            let target = (claim.machine, claim.target);
            let words = match is_from_tree {
                true => witnesses((teacher.tree(), rival), target, width, budget)?,
                false => witnesses((claim.machine, claim.places[state]), target, width, budget)?,
            };
            budget.spend(words.len() * claim.places.len())?;
            if let Some(word) = words.iter().max_by_key(|word| claim.states_ruled_out_by(word)) {
                let entering = [&[input], &word[..]].concat();
                teacher
                    .ask_all([(from, entering.iter().copied()), (rival, word.iter().copied())])?;
            }
        }
    }
    basis.doubt(index, None);
    basis.review(index, teacher.tree(), budget)?;
    Ok(())
}

/// Where a machine says that a transition leads.
struct Claim<'a> {
    machine: &'a Machine,
    target: State,
    /// The machine's state for each state of the basis.
    places: Vec<State>,
}

impl Claim<'_> {
    fn states_ruled_out_by(&self, word: &[Symbol]) -> usize {
        let answers = |state| self.machine.run(state, word).map(|(_, output)| output);
        self.places.iter().filter(|&&place| answers(place).ne(answers(self.target))).count()
    }
}

fn is_apart((from, input): (Node, Symbol), rival: Node, teacher: &Teacher) -> Result<bool> {
    let (tree, mut steps) = (teacher.tree(), 1);
    let is_apart =
        tree.child(from, input).is_some_and(|node| tree.are_apart(node, rival, &mut steps));
    teacher.budget().spend(steps)?;
    Ok(is_apart)
}
