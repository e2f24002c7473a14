//! Scores on traces that the miner did not see.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::scores::Scores;
use super::trace_measure::{
    BCR, COMPRESSION, ESCAPING_PRECISION, FITNESS, Grounds, PERPLEXITY, PERPLEXITY_GAP, RELEVANCE,
    SENSITIVITY, SPECIFICITY, TraceMeasure, UNSEEN_RECALL,
};
use super::{RECALL, UnsharedLabels, entropic_relevance, perplexity};
use crate::base::budget::{Budget, Exhausted};
use crate::mining::conformance::{escaping_precision, fitness};
use crate::models::automata::{Nfa, Symbol, TraceSet, Weighted, Words};

/// A model as large as the prefix tree loses this share of its compression. Where the held-out
/// traces were all mined too, the tree's many weights fit their frequencies slightly better than the
/// system's own automaton does, and only its size tells against it. With a larger share, the model that
/// accepts everything starts to win on small logs.
const CHARGE_FOR_SIZE: f64 = 0.2;

/// Traces to test a model on. No entrant ever sees them.
#[derive(Clone, Debug)]
pub struct HeldOut {
    /// Their alphabet has every label of the data, also those that only other traces have.
    pub traces: TraceSet,
    /// Whether the data has negative traces. A small fold may hold out none of them.
    pub is_labelled: bool,
    /// The true chance of each positive trace, if it is known.
    pub chances: Option<Vec<f64>>,
    /// Every positive trace of the data, held out or not, over the same alphabet.
    pub all_positive: Arc<Words>,
}

impl HeldOut {
    fn grounds(&self) -> Grounds {
        Grounds {
            has_reference: false,
            has_held_out: true,
            has_negatives: self.is_labelled,
            has_chances: self.chances.is_some(),
        }
    }
}

/// One model, with the traces that it was mined from and those that it is tested on.
pub(super) struct Examined<'a> {
    pub model: &'a Nfa,
    /// The weights that the model came with.
    pub own_weights: Option<&'a Weighted>,
    pub training: &'a TraceSet,
    pub held_out: &'a HeldOut,
    pub budget: &'a Budget,
}

impl Examined<'_> {
    pub fn score(&self, measure: TraceMeasure) -> Result<Scores, Exhausted> {
        let TraceSet { alphabet, positive, .. } = &self.held_out.traces;
        match measure {
            _ if measure.metrics_on(self.held_out.grounds()).is_empty() => Ok(Scores::NONE),
            TraceMeasure::HeldOut => self.all_that_is_cheap(),
            TraceMeasure::Fitness => {
                Ok(Scores::NONE
                    .with(&FITNESS, fitness(self.model, positive, alphabet, self.budget)?))
            }
            TraceMeasure::Perplexity => self.with_perplexity(Scores::NONE, &*self.weights()?),
        }
    }

    /// Sensitivity, specificity and their harmonic mean.
    pub fn classification(&self) -> Result<Scores, Exhausted> {
        self.with_classification(Scores::NONE, self.accepted_share(&self.held_out.traces.positive)?)
    }

    pub fn unshared_labels(&self) -> UnsharedLabels {
        let TraceSet { alphabet, positive, .. } = &self.held_out.traces;
        UnsharedLabels::against_traces(positive, alphabet, self.model)
    }

    fn all_that_is_cheap(&self) -> Result<Scores, Exhausted> {
        let HeldOut { traces, is_labelled, all_positive, .. } = self.held_out;
        let recall = self.accepted_share(&traces.positive)?;
        let mut scores = Scores::NONE.with(&RECALL, recall);
        if !is_labelled {
            scores = scores.with(&UNSEEN_RECALL, self.accepted_share(&self.unseen())?);
        }
        // Along a few held-out traces alone, most of what the system can do would seem to escape.
        let precision =
            escaping_precision(self.model, all_positive, &traces.alphabet, self.budget)?;
        let weights = self.weights()?;
        scores = self.with_relevance(scores.with(&ESCAPING_PRECISION, precision), &weights)?;
        if *is_labelled {
            self.with_classification(scores, recall)
        } else {
            self.with_perplexity(scores, &weights)
        }
    }

    /// Gives `None` if there are no traces.
    fn accepted_share(&self, traces: &Words) -> Result<Option<f64>, Exhausted> {
        let labels = &self.held_out.traces.alphabet;
        let accepted = self.model.count_accepted(traces, labels, self.budget)?;
        Ok((!traces.is_empty()).then(|| accepted as f64 / traces.len() as f64))
    }

    /// The positive held-out traces of which the training traces have no copy.
    fn unseen(&self) -> Words {
        let traces = &self.held_out.traces;
        let translation = traces.alphabet.translation_to(&self.training.alphabet);
        let seen = HashSet::<&[Symbol]>::from_iter(self.training.positive.iter());
        let mut unseen = Words::default();
        for trace in traces.positive.iter() {
            let translated: Option<Vec<Symbol>> =
                trace.iter().map(|symbol| translation[symbol.index()]).collect();
            if !translated.is_some_and(|trace| seen.contains(&trace[..])) {
                unseen.push(trace.iter().copied());
            }
        }
        unseen
    }

    fn weights(&self) -> Result<Cow<'_, Weighted>, Exhausted> {
        match self.own_weights {
            Some(own) => Ok(Cow::Borrowed(own)),
            None => Weighted::fit(self.model, self.training, self.budget).map(Cow::Owned),
        }
    }

    fn with_relevance(&self, scores: Scores, weights: &Weighted) -> Result<Scores, Exhausted> {
        let TraceSet { alphabet, positive, .. } = &self.held_out.traces;
        let chances = weights.log2_chances(positive, alphabet, self.budget)?;
        let bits = entropic_relevance(positive, &chances, alphabet.len());
        let no_chances = vec![f64::NEG_INFINITY; positive.len()];
        let bits_without_model = entropic_relevance(positive, &no_chances, alphabet.len());
        let saved = (1.0 - bits / bits_without_model).clamp(0.0, 1.0);
        let kept = 1.0 - CHARGE_FOR_SIZE * self.size_against_prefix_tree();
        Ok(scores.with(&RELEVANCE, bits).with(&COMPRESSION, saved * kept))
    }

    /// The model's transitions over those of the training traces' prefix tree, and at most 1.
    fn size_against_prefix_tree(&self) -> f64 {
        let mut traces = Vec::from_iter(self.training.positive.iter());
        traces.sort_unstable();
        // In this order, each trace shares its longest prefix so far with the one before it.
        let shared_length = |pair: &[&[Symbol]]| {
            pair[0].iter().zip(pair[1]).take_while(|(one, other)| one == other).count()
        };
        let shared: usize = traces.windows(2).map(shared_length).sum();
        let of_tree = self.training.positive.events() - shared;
        (self.model.transition_count() as f64 / of_tree.max(1) as f64).min(1.0)
    }

    fn with_classification(
        &self,
        scores: Scores,
        sensitivity: Option<f64>,
    ) -> Result<Scores, Exhausted> {
        let specificity = self.accepted_share(&self.held_out.traces.negative)?.map(|it| 1.0 - it);
        let harmonic_mean = |(one, other): (f64, f64)| {
            if one + other == 0.0 { 0.0 } else { 2.0 * one * other / (one + other) }
        };
        let rate = sensitivity.zip(specificity).map(harmonic_mean);
        Ok(scores.with(&SENSITIVITY, sensitivity).with(&SPECIFICITY, specificity).with(&BCR, rate))
    }

    /// Adds nothing unless the true chances are known.
    fn with_perplexity(&self, scores: Scores, weights: &Weighted) -> Result<Scores, Exhausted> {
        let Some(target) = &self.held_out.chances else { return Ok(scores) };
        let TraceSet { alphabet, positive, .. } = &self.held_out.traces;
        let found =
            perplexity(target, &weights.smoothed_log2_chances(positive, alphabet, self.budget)?);
        let least = perplexity(target, &Vec::from_iter(target.iter().map(|&it| libm::log2(it))));
        // Rounding may put a perfect model a little below the least value.
        Ok(scores.with(&PERPLEXITY_GAP, (found - least).max(0.0)).with(&PERPLEXITY, found))
    }
}
