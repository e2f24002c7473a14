//! The measures that need no reference, and their metrics.

use super::metric::{Better, Metric, MetricUnit, RECALL};
use crate::base::stats::Averaging;

/// A smaller gap of perplexity counts as this one. It lies far above the errors of rounding, and
/// far below the gaps that miners are told apart by.
const LEAST_GAP: f64 = 1e-6;

/// A way of scoring a model on traces that its miner did not see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraceMeasure {
    /// All that is cheap to tell from such traces.
    HeldOut,
    /// How nearly the traces fit, by their alignments.
    Fitness,
    /// How near the model's chances are to the true ones.
    Perplexity,
}

/// What a subject has to score a model on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grounds {
    pub has_reference: bool,
    pub has_held_out: bool,
    /// Whether some of the held-out traces are negative.
    pub has_negatives: bool,
    /// Whether there are test traces whose true chances are known. They are held out, or drawn.
    pub has_chances: bool,
}

/// A number that has no upper end, and of which less is better.
const fn loss(name: &'static str, title: &'static str, abbreviation: &'static str) -> Metric {
    Metric {
        name,
        title,
        abbreviation,
        unit: MetricUnit::Number,
        range: [0.0, f64::INFINITY],
        better: Better::Lower,
        failure: Some(f64::INFINITY),
        averaging: Averaging::Arithmetic,
    }
}

/// Recall on those held-out traces of which the miner saw no copy.
pub static UNSEEN_RECALL: Metric = Metric::score("unseen_recall", "recall on unseen traces", "UR");
/// The share of what the model allows along the log that the log also does.
pub static ESCAPING_PRECISION: Metric =
    Metric::score("escaping_precision", "escaping-edges precision", "EP");
/// The bits that it takes to write down a held-out trace with the model's help.
pub static RELEVANCE: Metric = loss("relevance", "entropic relevance", "Bits");
/// The share of a held-out trace's bits that the model saves.
pub static COMPRESSION: Metric = Metric::score("compression", "compression", "C");
/// The share of the positive held-out traces that the model accepts.
pub static SENSITIVITY: Metric = Metric::score("sensitivity", "sensitivity", "Se");
/// The share of the negative held-out traces that the model rejects.
pub static SPECIFICITY: Metric = Metric::score("specificity", "specificity", "Sp");
/// The harmonic mean of sensitivity and specificity.
pub static BCR: Metric = Metric::score("bcr", "BCR", "BCR");
/// It is 1 less the share of steps that an alignment must skip.
pub static FITNESS: Metric = Metric::score("fitness", "fitness", "Fit");
/// PAutomaC's score.
pub static PERPLEXITY: Metric =
    Metric { range: [1.0, f64::INFINITY], ..loss("perplexity", "perplexity", "PP") };
/// How far the perplexity is above that of the true chances. Gaps span orders of magnitude, so the
/// field takes their geometric mean.
pub static PERPLEXITY_GAP: Metric = Metric {
    averaging: Averaging::Geometric { floor: LEAST_GAP },
    ..loss("perplexity_gap", "perplexity gap", "Gap")
};

// The last of each list ranks, and punishes both the prefix tree and the model that accepts all.
static OF_PLAIN_TRACES: [&Metric; 5] =
    [&RECALL, &UNSEEN_RECALL, &ESCAPING_PRECISION, &RELEVANCE, &COMPRESSION];
static OF_LABELLED_TRACES: [&Metric; 7] =
    [&RECALL, &ESCAPING_PRECISION, &RELEVANCE, &COMPRESSION, &SENSITIVITY, &SPECIFICITY, &BCR];
static OF_TRACES_WITH_CHANCES: [&Metric; 7] = [
    &RECALL,
    &UNSEEN_RECALL,
    &ESCAPING_PRECISION,
    &RELEVANCE,
    &COMPRESSION,
    &PERPLEXITY_GAP,
    &PERPLEXITY,
];
static OF_ANY_TRACES: [&Metric; 10] = [
    &RECALL,
    &UNSEEN_RECALL,
    &ESCAPING_PRECISION,
    &RELEVANCE,
    &COMPRESSION,
    &SENSITIVITY,
    &SPECIFICITY,
    &BCR,
    &PERPLEXITY_GAP,
    &PERPLEXITY,
];
pub(super) static OF_CLASSIFYING: [&Metric; 3] = [&SENSITIVITY, &SPECIFICITY, &BCR];
static OF_ALIGNING: [&Metric; 1] = [&FITNESS];
static OF_PREDICTING: [&Metric; 2] = [&PERPLEXITY_GAP, &PERPLEXITY];

impl Metric {
    /// Whether it takes the true chances of traces.
    pub(crate) fn needs_chances(&self) -> bool {
        OF_PREDICTING.contains(&self)
    }
}

impl TraceMeasure {
    /// Every metric that it gives on some subject.
    pub(super) fn metrics(self) -> &'static [&'static Metric] {
        match self {
            Self::HeldOut => &OF_ANY_TRACES,
            Self::Fitness => &OF_ALIGNING,
            Self::Perplexity => &OF_PREDICTING,
        }
    }

    /// The metrics that it gives on one subject. There are none if it does not apply.
    pub(super) fn metrics_on(self, grounds: Grounds) -> &'static [&'static Metric] {
        match self {
            Self::Perplexity if grounds.has_chances => &OF_PREDICTING,
            Self::Perplexity => &[],
            _ if !grounds.has_held_out => &[],
            Self::HeldOut if grounds.has_negatives => &OF_LABELLED_TRACES,
            Self::HeldOut if grounds.has_chances => &OF_TRACES_WITH_CHANCES,
            Self::HeldOut => &OF_PLAIN_TRACES,
            Self::Fitness => &OF_ALIGNING,
        }
    }

    /// What a subject must have for it, as the end of a sentence.
    pub(super) fn needs(self) -> &'static str {
        match self {
            Self::HeldOut | Self::Fitness => "a log, or a data set with test traces",
            Self::Perplexity => {
                "a strategy other than `state-vector`, or test traces with a solution or a weighted reference"
            }
        }
    }

    pub(super) fn version(self) -> u32 {
        match self {
            // The first version gave recall alone, and cut labelled logs like plain ones.
            Self::HeldOut => 2,
            Self::Fitness | Self::Perplexity => 1,
        }
    }
}

/// Whether only the model can be why a metric on traces is undefined. The others are undefined
/// where the held-out traces have none of the kind that they count. An infinite perplexity has no value either.
pub(super) fn is_always_owed(metric: &Metric) -> bool {
    [&ESCAPING_PRECISION, &FITNESS, &PERPLEXITY, &PERPLEXITY_GAP].contains(&metric)
}
