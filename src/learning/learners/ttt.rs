//! Isberner, Howar and Steffen's TTT, which keeps no part of a counterexample.
//!
//! A counterexample's suffix only tells a new state from its peers for the time being. They share
//! a leaf, called a block, until one input and an older discriminator do the same.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::breakpoint::WrongRun;
use super::discrimination::{Classifier, Place};
use super::{Algorithm, Learner};
use crate::base::parameters::{Description, Kind};
use crate::base::random::Seed;
use crate::learning::{Machine, Result, State, Teacher};
use crate::models::automata::Symbol;

pub(super) const KIND: Kind<Arc<dyn Algorithm>> = Kind {
    description: Description::new(
        "ttt",
        "TTT, which keeps its suffixes short however long the counterexamples are",
    ),
    build: |_| Arc::new(Isberner),
};

#[derive(Debug)]
struct Isberner;

impl Algorithm for Isberner {
    fn start(&self, teacher: &Teacher, _: Seed) -> Result<Box<dyn Learner>> {
        Ok(Box::new(Ttt {
            classifier: Classifier::new(teacher.width()),
            temporary: BTreeMap::new(),
        }))
    }
}

struct Ttt {
    classifier: Classifier,
    /// For each two states of a block, a word that tells them apart.
    temporary: BTreeMap<[State; 2], Vec<Symbol>>,
}

/// The states of a block that a word is not, each with the word that shows it.
type Separators = Vec<(State, Vec<Symbol>)>;

impl Ttt {
    /// The state of its block that a transition leads to, by a knock-out among them. `None` if
    /// it is like none of them.
    fn identify(
        &self,
        state: State,
        input: Symbol,
        teacher: &mut Teacher,
    ) -> Result<(Option<State>, Separators)> {
        let node = teacher.ask(self.classifier.access(state), &[input])?;
        let leaf = self.classifier.leaf(self.classifier.machine.step(state, input).0);
        let mut candidates = self.classifier.states_in(leaf).to_vec();
        let mut separators = Vec::new();
        while let [first, second, ..] = candidates[..] {
            let word = &self.temporary[&[first, second]];
            for candidate in [first, second] {
                if !teacher.answers_alike([node, self.classifier.access(candidate)], word)? {
                    candidates.retain(|&other| other != candidate);
                    separators.push((candidate, word.clone()));
                }
            }
        }
        Ok((candidates.pop(), separators))
    }

    /// Makes a transition's word a new state of its block.
    fn promote(
        &mut self,
        state: State,
        input: Symbol,
        separators: Separators,
        teacher: &mut Teacher,
    ) -> Result {
        let node = teacher.ask(self.classifier.access(state), &[input])?;
        let leaf = self.classifier.leaf(self.classifier.machine.step(state, input).0);
        let new = self.classifier.add_state(node, leaf);
        self.temporary.extend(separators.into_iter().map(|(old, word)| ([old, new], word)));
        Ok(())
    }

    /// Adds a state, if the hypothesis answers `word` wrongly from `start`.
    fn expose(&mut self, start: State, word: &[Symbol], teacher: &mut Teacher) -> Result<bool> {
        let mut run = WrongRun { word, states: Vec::new(), outputs: Vec::new() };
        let mut state = start;
        for &input in word {
            run.states.push(state);
            run.outputs.push(self.classifier.machine.step(state, input).1);
            state = match self.identify(state, input, teacher)? {
                (Some(target), _) => target,
                (None, separators) => {
                    return self.promote(state, input, separators, teacher).map(|()| true);
                }
            };
        }
        let Some(run) = run.cut(self.classifier.access(start), teacher)? else { return Ok(false) };
        let index = run.breakpoint(|state| self.classifier.access(state), teacher)?;
        let (_, mut separators) = self.identify(run.states[index], word[index], teacher)?;
        separators.push((run.states[index + 1], run.word[index + 1..].to_vec()));
        self.promote(run.states[index], word[index], separators, teacher).map(|()| true)
    }

    /// The shortest word of one input and a final discriminator that splits a block.
    fn final_discriminator(&self, block: Place) -> Option<Vec<Symbol>> {
        let classifier = &self.classifier;
        let states = self.classifier.states_in(block);
        let suffix = |input: Symbol| {
            let steps = states.iter().map(|&state| classifier.machine.step(state, input));
            let first_output = steps.clone().next()?.1;
            if steps.clone().any(|(_, output)| output != first_output) {
                return Some(&[][..]);
            }
            let leaves = steps.map(|(target, _)| classifier.leaf(target));
            let place = leaves.reduce(|a, b| classifier.common_ancestor(a, b))?;
            Some(classifier.discriminator(place)).filter(|word| !word.is_empty())
        };
        let found = classifier.machine.inputs().filter_map(|input| Some((input, suffix(input)?)));
        found
            .min_by_key(|(_, suffix)| suffix.len())
            .map(|(input, suffix)| [&[input], suffix].concat())
    }

    /// Goes on until each state has a leaf of its own.
    fn finalise(&mut self, teacher: &mut Teacher) -> Result {
        loop {
            self.classifier.close(teacher)?;
            let classifier = &self.classifier;
            self.temporary.retain(|&[a, b], _| classifier.leaf(a) == classifier.leaf(b));
            let Some((&pair, word)) = self.temporary.first_key_value() else { return Ok(()) };
            let blocks: BTreeSet<_> =
                self.temporary.keys().map(|pair| classifier.leaf(pair[0])).collect();
            teacher.budget().spend(self.temporary.len() * classifier.machine.width())?;
            match blocks
                .into_iter()
                .find_map(|block| Some((block, self.final_discriminator(block)?)))
            {
                Some((block, discriminator)) => {
                    self.classifier.split(block, discriminator, teacher)?
                }
                // The hypothesis cannot tell the two apart and the system can, so it is wrong on one.
                None => {
                    let word = word.clone();
                    _ = self.expose(pair[0], &word, teacher)?
                        || self.expose(pair[1], &word, teacher)?;
                }
            }
        }
    }
}

impl Learner for Ttt {
    fn hypothesis(&mut self, teacher: &mut Teacher) -> Result<&Machine> {
        self.classifier.close(teacher)?;
        Ok(&self.classifier.machine)
    }

    fn refine(&mut self, teacher: &mut Teacher, counterexample: &[Symbol]) -> Result {
        while self.expose(0, counterexample, teacher)? {
            self.finalise(teacher)?;
        }
        Ok(())
    }
}
