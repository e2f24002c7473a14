//! A state that most transitions lead to, such as the one that refuses everything.
//!
//! Searching for the best query for each of those transitions would find the same words again and
//! again. So the words that tell the hub from each other state are found once, and all are asked them.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::witness::{Answers, witnesses};
use crate::base::budget::{Budget, Exhausted};
use crate::learning::{Node, State, Tree};
use crate::models::automata::Symbol;

/// With fewer transitions to one state, the search takes little time and saves some queries.
const FEWEST_TRANSITIONS: usize = 500;
/// The other transitions are asked the hub's words in vain, so they must be few.
const LEAST_PERCENTAGE: usize = 75;
/// Each of a state's words is looked up for each transition.
const MOST_WORDS: usize = 4;

pub(super) type Word = Rc<[Symbol]>;

/// What a node has answered to the words that tell the hub from another state.
pub(super) enum Likeness {
    /// It is like the hub, and so apart from the other state.
    Alike,
    Apart,
    /// This word would show it.
    Unknown(Word),
}

pub(super) struct Hub {
    pub state: State,
    /// For each state so far, words that tell it from the hub. The first is the one to ask.
    separators: Vec<Vec<Word>>,
    asked: FxHashSet<Word>,
}

impl Hub {
    /// The hub, if there is one, given the number of transitions that lead to each state.
    pub fn elect(incoming: &[usize], incumbent: Option<Self>) -> Option<Self> {
        let (state, &most) = incoming.iter().enumerate().max_by_key(|&(_, count)| count)?;
        let total: usize = incoming.iter().sum();
        if most < FEWEST_TRANSITIONS || 100 * most < LEAST_PERCENTAGE * total {
            return None;
        }
        let fresh = Self { state, separators: Vec::new(), asked: FxHashSet::default() };
        Some(incumbent.filter(|hub| hub.state == state).unwrap_or(fresh))
    }

    /// `basis` has each state's node, and `other` is not the hub.
    pub fn compare(
        &mut self,
        node: Node,
        other: State,
        basis: &[Node],
        tree: &Tree,
        budget: &Budget,
    ) -> Result<Likeness, Exhausted> {
        let hub = basis[self.state];
        self.separators.resize(basis.len(), Vec::new());
        if self.separators[other].is_empty() {
            self.separators[other] = self.choose_words([hub, basis[other]], tree, budget)?;
        }
        let words = &self.separators[other];
        Ok(match words.iter().find_map(|word| answer_alike([hub, node], word, tree)) {
            Some(true) => Likeness::Alike,
            Some(false) => Likeness::Apart,
            None => Likeness::Unknown(words[0].clone()),
        })
    }

    /// Words that are asked for other states come first, since they cost nothing more.
    fn choose_words(
        &mut self,
        [hub, other]: [Node; 2],
        tree: &Tree,
        budget: &Budget,
    ) -> Result<Vec<Word>, Exhausted> {
        let found = witnesses((tree, hub), (tree, other), tree.width, budget)?;
        let mut words: Vec<_> = found.into_iter().map(Word::from).collect();
        words.sort_by_key(|word| !self.asked.contains(word));
        words.truncate(MOST_WORDS);
        self.asked.extend(words.first().cloned());
        Ok(words)
    }
}

/// `None` if the tree does not tell.
fn answer_alike([mut first, mut second]: [Node; 2], word: &[Symbol], tree: &Tree) -> Option<bool> {
    for &input in word {
        let (ours, theirs) = (tree.answer(first, input)?, tree.answer(second, input)?);
        if ours.1 != theirs.1 {
            return Some(false);
        }
        (first, second) = (ours.0, theirs.0);
    }
    Some(true)
}

#[cfg(test)]
mod tests {
    use crate::base::budget::Budget;
    use crate::base::random::Seed;
    use crate::learning::*;
    use crate::models::automata::{Alphabet, Symbol};

    const STATES: usize = 30;
    const INPUTS: usize = 25;

    /// Like a program, each state takes two inputs, and all others lead to the last state for good.
    fn sparse(seed: u64) -> Reference {
        let (mut stream, outputs) = (Seed::new(seed).stream(), Outputs::default());
        let [taken, refused] = ["taken", "refused"].map(|label| outputs.intern(label));
        let mut machine = Machine::new(INPUTS, STATES + 1);
        for state in 0..=STATES {
            machine.inputs().for_each(|input| machine.set(state, input, STATES, refused));
        }
        for state in 0..STATES {
            for target in [stream.below(STATES), (state + 1) % STATES] {
                machine.set(state, Symbol(stream.below(INPUTS) as u32), target, taken);
            }
        }
        let inputs: Alphabet = (0..INPUTS).map(|input| input.to_string()).collect();
        Reference::new(&machine.to_mealy(&inputs, &outputs)).unwrap()
    }

    fn session<'a>(system: BlackBox, learner: &str, budget: &'a Budget) -> Session<'a> {
        let oracle = choose_oracle("random-wp:tests=50").unwrap().value;
        Session::new(system, choose_learner(learner).unwrap().value, oracle, Seed::new(1), budget)
    }

    /// Gives the symbols of learning so far.
    fn learn_exactly(session: &mut Session, system: &Reference) -> u64 {
        let budget = Budget::unlimited();
        session.learn().unwrap();
        while let Some(word) = session.hypothesis().difference(system.machine(), &budget).unwrap() {
            session.refute(word);
            session.learn().unwrap();
        }
        let minimal = system.machine().minimised(&budget).unwrap();
        assert_eq!(session.report().states, minimal.state_count());
        session.report().learning.symbols
    }

    #[test]
    fn a_machine_with_a_hub_is_learned_as_cheaply_as_by_ttt_and_again_for_little() {
        let budget = Budget::unlimited();
        let (mut by_ttt, mut first, mut again) = (0, 0, 0);
        for system in (0..3).map(sparse) {
            by_ttt += learn_exactly(&mut session(system.black_box(1), "ttt", &budget), &system);
            let mut session = session(system.black_box(1), "lsharp", &budget);
            let symbols = learn_exactly(&mut session, &system);
            session.use_inputs(INPUTS);
            again += learn_exactly(&mut session, &system) - symbols;
            first += symbols;
        }
        assert!(first <= by_ttt, "{first} against {by_ttt}");
        assert!(5 * again < first, "{again} after {first}");
    }

    #[test]
    fn a_hub_goes_with_several_instances_and_with_an_old_model() {
        let (system, budget) = (sparse(0), Budget::unlimited());
        for old in [None, Some(sparse(0)), Some(sparse(1))] {
            let mut session = session(system.black_box(3), "lsharp", &budget);
            old.into_iter().for_each(|old| session.start_from(old.to_mealy()));
            learn_exactly(&mut session, &system);
        }
    }
}
