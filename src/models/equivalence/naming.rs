//! Which of its file's states each model is in.
//!
//! A machine keeps its states in a comparison. An automaton is determinised and minimised, so its
//! file's states are found by running the word on the automaton as it was read.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::excerpt::FileStates;
use super::sides::Sides;
use super::{Difference, Model, NamedStates};
use crate::models::automata::{Nfa, StateId, StateNames, Symbol};

/// So many of a set of states are named. All are counted.
const MAX_NAMES: usize = 10;
/// The states visited and the bytes of names in one comparison. Beyond that, states keep only their
/// numbers, since the verdict is known by then and must not wait.
const MAX_WORK: usize = 20_000_000;

/// One model as its file has it.
struct File<'a> {
    names: &'a StateNames,
    /// An automaton, with its symbol for each input of the comparison.
    automaton: Option<(&'a Nfa, Vec<Option<Symbol>>)>,
}

/// The states of its file that each model may be in.
type Current = [Vec<StateId>; 2];

pub(super) struct Namer<'a> {
    sides: &'a Sides,
    files: [File<'a>; 2],
    work_left: usize,
}

impl<'a> Namer<'a> {
    pub fn new(sides: &'a Sides, models: [Model<'a>; 2], names: &'a [StateNames; 2]) -> Self {
        let file = |side: usize| {
            let automaton = match models[side] {
                Model::Fsa(nfa) => {
                    Some((nfa, sides.machines[side].inputs().translation_to(nfa.alphabet())))
                }
                Model::Mealy(_) | Model::Moore(_) => None,
            };
            File { names: &names[side], automaton }
        };
        Self { sides, files: [0, 1].map(file), work_left: MAX_WORK }
    }

    /// Names the states at each step of its witness `word`, and those where the two part, which
    /// they reach after `shared_steps`.
    pub fn name(&mut self, difference: &mut Difference, word: &[Symbol], shared_steps: usize) {
        let mut current = self.initial();
        if let Some(start) = &mut difference.run.start {
            start.named = self.named(&current);
        }
        for (index, (step, &input)) in difference.run.steps.iter_mut().zip(word).enumerate() {
            if index == shared_steps {
                difference.named = self.named(&current);
            }
            let Some(next) = self.after(&current, input) else { return };
            current = next;
            step.seen.named = self.named(&current);
        }
        if word.is_empty() {
            difference.named = self.named(&current);
        }
    }

    /// For each side and each state of the comparison in `wanted`, the file's states that can be
    /// current with it. A machine has no others than that state itself.
    pub fn members(&mut self, wanted: &[[StateId; 2]]) -> [Vec<BTreeSet<StateId>>; 2] {
        [0, 1].map(|side| {
            let pairs = self.pairs_with_file(side);
            let members = |pair: &[StateId; 2]| {
                pairs.iter().filter(|it| it.0 == pair[side]).map(|it| it.1).collect()
            };
            wanted.iter().map(members).collect()
        })
    }

    /// Where `word` leads each model, and which further `members` go with the same state of the
    /// comparison.
    pub fn reached(
        &mut self,
        word: &[Symbol],
        members: [&BTreeSet<StateId>; 2],
    ) -> Option<[FileStates; 2]> {
        let start = self.initial();
        let current = word.iter().try_fold(start, |current, &input| self.after(&current, input))?;
        Some([0, 1].map(|side| {
            let others = members[side].iter().filter(|it| current[side].binary_search(it).is_err());
            let others = Vec::from_iter(others.copied());
            FileStates {
                names: self.first_names(side, &current[side]),
                count: current[side].len(),
                other_names: self.first_names(side, &others),
                other_count: others.len(),
            }
        }))
    }

    /// Each state of an automaton's minimal DFA, with each of the file's that the same word reaches.
    fn pairs_with_file(&mut self, side: usize) -> Vec<(StateId, StateId)> {
        let Some((nfa, symbols)) = &self.files[side].automaton else { return Vec::new() };
        let minimal = &self.sides.machines[side];
        let mut pairs = Vec::from_iter(nfa.initial().iter().map(|&it| (minimal.initial(), it)));
        let mut seen = FxHashSet::from_iter(pairs.iter().copied());
        let mut explored = 0;
        // A pair costs as much as its bytes, and half of the work is left for the steps.
        let (cost, spare) = (2 * size_of::<(StateId, StateId)>(), self.work_left / 2);
        while let Some(&(state, own)) = pairs.get(explored).filter(|_| self.work_left > spare) {
            explored += 1;
            let mut work = cost;
            for edge in minimal.edges(state) {
                let symbol = symbols[edge.input.index()];
                for target in symbol.into_iter().flat_map(|it| nfa.graph().successors(own, it)) {
                    work += 1;
                    if seen.insert((edge.target, target)) {
                        pairs.push((edge.target, target));
                    }
                }
            }
            self.work_left = self.work_left.saturating_sub(work + minimal.edges(state).len());
        }
        pairs
    }

    fn initial(&self) -> Current {
        [0, 1].map(|side| match &self.files[side].automaton {
            Some((nfa, _)) => nfa.initial().to_vec(),
            None => vec![self.sides.machines[side].initial()],
        })
    }

    fn after(&mut self, current: &Current, input: Symbol) -> Option<Current> {
        let mut next = [0, 1].map(|side| self.successors(side, &current[side], input));
        self.spend(1 + next[0].len() + next[1].len())?;
        for states in &mut next {
            states.sort_unstable();
            states.dedup();
        }
        Some(next)
    }

    fn successors(&self, side: usize, states: &[StateId], input: Symbol) -> Vec<StateId> {
        let Some((nfa, symbols)) = &self.files[side].automaton else {
            let edges = states.iter().filter_map(|&it| self.sides.machines[side].step(it, input));
            return edges.map(|edge| edge.target).collect();
        };
        let Some(symbol) = symbols[input.index()] else { return Vec::new() };
        states.iter().flat_map(|&state| nfa.graph().successors(state, symbol)).collect()
    }

    fn named(&mut self, current: &Current) -> Option<NamedStates> {
        let state_names = [0, 1].map(|side| self.first_names(side, &current[side]));
        self.spend(
            state_names.iter().flatten().map(|name| size_of::<String>() + name.len()).sum(),
        )?;
        Some(NamedStates { state_names, state_counts: current.each_ref().map(Vec::len) })
    }

    fn first_names(&self, side: usize, states: &[StateId]) -> Vec<String> {
        states
            .iter()
            .take(MAX_NAMES)
            .map(|&it| self.files[side].names.of(it).into_owned())
            .collect()
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.work_left = self.work_left.saturating_sub(work);
        (self.work_left > 0).then_some(())
    }
}
