//! A strategy, with the noise and the negative traces that any strategy can have.

use std::collections::HashSet;

use super::Strategy;
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Choice, Parameter, choose_with_shared};
use crate::base::random::Seed;
use crate::models::automata::{Nfa, Symbol, TraceSet, Words, near_miss};

/// What every strategy takes, besides its own parameters.
pub const SAMPLING_PARAMETERS: &[Parameter] = &[
    Parameter::probability("noise", 0.0, "Chance that a positive trace is spoilt by one edit"),
    Parameter {
        max: 10.0,
        ..Parameter::probability(
            "negatives",
            0.0,
            "Near-miss negative traces for each positive one",
        )
    },
];

/// A strategy for drawing traces, with any noise and negative traces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sampling {
    pub(crate) strategy: Strategy,
    pub(crate) noise: f64,
    pub(crate) negatives: f64,
}

impl From<Strategy> for Sampling {
    fn from(strategy: Strategy) -> Self {
        Self { strategy, noise: 0.0, negatives: 0.0 }
    }
}

impl Sampling {
    /// Reads a strategy such as `uniform` or `state-vector:x=0.5,noise=0.1`.
    pub fn choose(text: &str) -> Result<Choice<Self>, Diagnostic> {
        let (choice, arguments) = choose_with_shared(text, SAMPLING_PARAMETERS, Strategy::choose)?;
        let noise = arguments.number("noise");
        let negatives = arguments.number("negatives");
        Ok(choice.map(|strategy| Self { strategy, noise, negatives }))
    }

    /// What a miner gets of some traces of `reference`.
    pub(super) fn finish(
        self,
        drawn: Words,
        reference: &Nfa,
        seed: Seed,
        budget: &Budget,
    ) -> Result<TraceSet, Exhausted> {
        if self == self.strategy.into() {
            return Ok(TraceSet::observed(drawn, reference.alphabet()));
        }
        let [mut chances, mut spoiling, mut missing] =
            ["noisy", "noise", "negatives"].map(|name| seed.named(name).stream());
        // Edits use only labels that the traces so far have shown, so they give away no others.
        let mut labels = Vec::<Symbol>::new();
        let mut is_shown = vec![false; reference.alphabet().len()];
        let mut positive = Words::default();
        let mut misses = Words::default();
        let mut tried = 0;
        for (count, word) in (1..).zip(drawn.iter()) {
            labels.extend(
                word.iter()
                    .filter(|symbol| !std::mem::replace(&mut is_shown[symbol.index()], true)),
            );
            let spoilt = match chances.chance(self.noise) {
                true => near_miss(word, &labels, reference, &mut spoiling, budget)?,
                false => None,
            };
            positive.push(spoilt.as_deref().unwrap_or(word).iter().copied());
            while tried < (self.negatives * f64::from(count)).round() as usize {
                tried += 1;
                near_miss(word, &labels, reference, &mut missing, budget)?
                    .into_iter()
                    .for_each(|miss| misses.push(miss));
            }
            budget.hold(2 * (positive.bytes() + misses.bytes()))?;
        }
        // Noise may have made one of them positive, and no miner could honour both.
        let (taken, mut negative): (HashSet<_>, _) = (positive.iter().collect(), Words::default());
        misses
            .iter()
            .filter(|miss| !taken.contains(miss))
            .for_each(|miss| negative.push(miss.iter().copied()));
        drop(taken);
        Ok(TraceSet::observed(positive, reference.alphabet())
            .with_negative(&negative, reference.alphabet()))
    }
}
