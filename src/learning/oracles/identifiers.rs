//! The words with which a test checks that it is in a certain state.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::splitting::SplittingTree;
use crate::base::budget::{Budget, Exhausted};
use crate::learning::{Machine, State};
use crate::models::automata::Symbol;

/// The sets of rivals that the search for one state's unique sequence may expand.
const UNIQUE_EFFORT: usize = 200;

pub(super) type Words = Vec<Vec<Symbol>>;

/// How a state's first word is found. Words of the characterising set tell it from the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lead {
    None,
    /// Its branch of an adaptive distinguishing sequence, as far as one goes.
    Adaptive,
    /// A unique input-output sequence, or the nearest to one that is found.
    Unique,
}

/// No word is a prefix of another in its set. A machine of one state has the empty word.
pub(super) struct Identifiers {
    /// Tells each two states apart.
    pub characterising: Words,
    /// Each state's words tell it from all others.
    pub by_state: Vec<Words>,
}

impl Identifiers {
    pub fn new(machine: &Machine, lead: Lead, budget: &Budget) -> Result<Self, Exhausted> {
        let tree = SplittingTree::new(machine, budget)?;
        let adaptive = (lead == Lead::Adaptive)
            .then(|| SplittingTree::without_merging(machine, budget))
            .transpose()?;
        let mut by_state = Vec::new();
        let mut symbols = 0;
        for state in 0..machine.state_count() {
            let first = match &adaptive {
                Some(adaptive) => adaptive_branch(machine, adaptive, state),
                None if lead == Lead::Unique => unique_sequence(machine, state, budget)?,
                None => Vec::new(),
            };
            budget.spend(machine.state_count() * (1 + first.len()))?;
            let answers = |state| machine.run(state, &first).map(|(_, output)| output);
            let rivals =
                (0..machine.state_count()).filter(|&rival| answers(rival).eq(answers(state)));
            let separators: FxHashSet<_> =
                rivals.filter_map(|rival| tree.separator([state, rival])).collect();
            let words = without_prefixes(separators.into_iter().chain([&first[..]]));
            symbols += words.iter().map(|word| word.len() + 6).sum::<usize>();
            budget.hold(4 * symbols)?;
            by_state.push(words);
        }
        Ok(Self { characterising: without_prefixes(tree.words().chain([&[][..]])), by_state })
    }
}

fn without_prefixes<'w>(words: impl Iterator<Item = &'w [Symbol]>) -> Words {
    let mut words: Vec<_> = words.collect();
    words.sort_unstable_by(|a, b| b.cmp(a));
    words.dedup_by(|shorter, longer| longer.starts_with(shorter));
    words.into_iter().map(<[_]>::to_vec).collect()
}

/// Where the states that answer `word` as `state` does have come to.
fn alike_after(machine: &Machine, state: State, rivals: &[State], word: &[Symbol]) -> Vec<State> {
    let answers = |state| machine.run(state, word).map(|(_, output)| output);
    let alike = rivals.iter().filter(|&&rival| answers(rival).eq(answers(state)));
    alike.map(|&rival| machine.reached(rival, word)).collect()
}

fn adaptive_branch(machine: &Machine, tree: &SplittingTree, mut state: State) -> Vec<Symbol> {
    let (mut branch, mut alike): (_, Vec<_>) = (Vec::new(), (0..machine.state_count()).collect());
    while let Some(word) = tree.separator(alike.iter().copied()) {
        branch.extend(word);
        (alike, state) = (alike_after(machine, state, &alike, word), machine.reached(state, word));
    }
    branch
}

/// A best-first search for the word that the fewest other states answer alike.
fn unique_sequence(
    machine: &Machine,
    state: State,
    budget: &Budget,
) -> Result<Vec<Symbol>, Exhausted> {
    let all: Vec<_> = (0..machine.state_count()).collect();
    let mut best = (all.len(), Vec::new());
    let mut seen = FxHashSet::default();
    let mut open = BinaryHeap::from([Reverse((all.len(), 0, Vec::new(), state, all))]);
    for _ in 0..UNIQUE_EFFORT {
        let Some(Reverse((.., word, state, alike))) = open.pop().filter(|_| best.0 > 1) else {
            break;
        };
        budget.spend(alike.len() * machine.width())?;
        for input in machine.inputs() {
            let target = machine.step(state, input).0;
            let mut alike = alike_after(machine, state, &alike, &[input]);
            alike.sort_unstable();
            let word = [&word[..], &[input]].concat();
            if alike.len() < best.0 {
                best = (alike.len(), word.clone());
            }
            // Those that have come to the same state can no longer be told from it.
            let lost = alike.iter().filter(|&&rival| rival == target).count();
            if lost < best.0 && seen.insert((target, alike.clone())) {
                open.push(Reverse((alike.len() + lost, word.len(), word, target, alike)));
            }
        }
    }
    Ok(best.1)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::learning::Reference;
    use crate::models::automata::testing::{seeded, small_mealy};

    /// Tries every input, on sets of states that have answered alike so far.
    fn has_adaptive_sequence(machine: &Machine) -> bool {
        let states = machine.state_count();
        let members = |set: usize| (0..states).filter(move |state| set >> state & 1 == 1);
        let mut solved: Vec<_> = (0..1usize << states).map(|set| set.count_ones() <= 1).collect();
        let solves = |set: usize, input: Symbol, solved: &[bool]| {
            let steps: BTreeSet<_> = members(set).map(|state| machine.step(state, input)).collect();
            let after = |output| {
                steps.iter().filter(|step| step.1 == output).map(|step| 1 << step.0).sum::<usize>()
            };
            steps.len() == members(set).count() && steps.iter().all(|step| solved[after(step.1)])
        };
        while let Some(set) = (0..solved.len())
            .find(|&set| !solved[set] && machine.inputs().any(|input| solves(set, input, &solved)))
        {
            solved[set] = true;
        }
        solved[solved.len() - 1]
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_state_has_words_that_tell_it_from_all_others(mealy in small_mealy()) {
            let budget = Budget::unlimited();
            let machine = Reference::new(&mealy).unwrap().machine().minimised(&budget).unwrap();
            let states = 0..machine.state_count();
            let answers = |state, word: &[Symbol]| machine.run(state, word).map(|step| step.1).collect::<Vec<_>>();
            for lead in [Lead::None, Lead::Adaptive, Lead::Unique] {
                let found = Identifiers::new(&machine, lead, &budget).unwrap();
                for (a, b) in states.clone().flat_map(|a| (0..a).flat_map(move |b| [(a, b), (b, a)])) {
                    for words in [&found.by_state[a], &found.characterising] {
                        prop_assert!(words.iter().any(|word| answers(a, word) != answers(b, word)));
                    }
                }
                if lead != Lead::None && has_adaptive_sequence(&machine) {
                    prop_assert!(found.by_state.iter().all(|words| words.len() == 1), "{:?}", lead);
                }
            }
        }
    }
}
