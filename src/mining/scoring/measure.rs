//! The ways of scoring a model.

use super::metric::{Metric, PRECISION, RECALL, USUAL_METRICS};
use super::scores::Scores;
use super::trace_measure::{Grounds, OF_CLASSIFYING, TraceMeasure, is_always_owed};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Seed;
use crate::models::automata::Nfa;

/// A way of scoring a model. The manual defines each, under Methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// `length`: exact; each length counts equally, and so does each trace of a length.
    Length,
    /// `trace`: exact; each trace counts equally.
    Trace,
    /// `walk`: exact; traces count as a random walk finds them.
    Walk,
    /// `sampled`: an estimate of `length` from random traces.
    #[non_exhaustive]
    Sampled {
        /// The number of traces drawn from each side.
        samples: usize,
    },
    /// `bcr`: the harmonic mean of the traces accepted and the near misses rejected.
    #[non_exhaustive]
    Bcr {
        /// The number of traces of each kind.
        samples: usize,
    },
    /// `structure`: the transitions that match between the two minimal DFAs.
    Structure,
    /// `entropy`: how fast the shared traces grow in number with their length.
    Entropy,
    /// `nesting`: the share of the model's traces whose calls nest properly.
    Nesting,
    /// A measure on held-out traces, which only an experiment has.
    #[doc(hidden)]
    OnTraces(TraceMeasure),
    /// A measure with metrics of its own, which is written in one file.
    #[doc(hidden)]
    Scorer(&'static Scorer),
}

/// All that there is to a measure with metrics of its own.
#[derive(Debug)]
pub struct Scorer {
    /// They are in the order of a table's columns. Entrants are ranked by the last.
    pub metrics: &'static [&'static Metric],
    /// Raise it whenever the same automata would get other values.
    pub version: u32,
    /// A metric that it gives no value counts as it does for a failed trial.
    pub score: fn(&ScorerInput) -> Result<Scores, Exhausted>,
}

/// What a [`Scorer`] is given. Neither automaton has a useless state.
#[derive(Debug)]
pub struct ScorerInput<'a> {
    /// It is deterministic, unless that would make it too large.
    pub reference: &'a Nfa,
    /// It is deterministic, unless that would make it too large.
    pub model: &'a Nfa,
    /// The longest trace that counts.
    pub max_length: usize,
    /// Every model of one reference gets the same.
    pub seed: Seed,
    /// What the scorer may spend.
    pub budget: &'a Budget,
}

impl PartialEq for Scorer {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Scorer {}

/// What the rest of the program must know of a measure.
struct Traits {
    metrics: &'static [&'static Metric],
    /// It rises whenever the same automata would get other scores.
    version: u32,
    note: Option<&'static str>,
    draws_traces: bool,
    is_bounded: bool,
}

static PRECISION_ALONE: [&Metric; 1] = [&PRECISION];

impl Measure {
    /// This match has no wildcard, so a new measure does not compile until it is described here.
    fn traits(self) -> Traits {
        let usual = Traits {
            metrics: &USUAL_METRICS,
            version: 1,
            note: None,
            draws_traces: false,
            is_bounded: true,
        };
        match self {
            Self::Length | Self::Trace | Self::Walk | Self::Sampled { .. } => {
                Traits { draws_traces: true, ..usual }
            }
            Self::Bcr { .. } => Traits {
                note: Some("recall is sensitivity, precision is specificity, and F1 is the BCR"),
                ..usual
            },
            Self::Structure => Traits {
                note: Some("only transitions count, so a model with other traces can score 1"),
                is_bounded: false,
                ..usual
            },
            Self::Entropy => Traits { is_bounded: false, ..usual },
            Self::Nesting => Traits {
                metrics: &PRECISION_ALONE,
                note: Some(
                    "precision is the share of well-nested traces; there is no recall or F1",
                ),
                ..usual
            },
            Self::OnTraces(measure) => Traits {
                metrics: measure.metrics(),
                version: measure.version(),
                is_bounded: false,
                ..usual
            },
            Self::Scorer(scorer) => {
                Traits { metrics: scorer.metrics, version: scorer.version, ..usual }
            }
        }
    }

    /// Its metrics, in the order of a table's columns. Entrants are ranked by the last.
    pub(crate) fn metrics(self) -> &'static [&'static Metric] {
        self.traits().metrics
    }

    /// The metrics that it gives on one subject. There are none if it does not apply.
    pub(crate) fn metrics_on(self, grounds: Grounds) -> &'static [&'static Metric] {
        match self {
            Self::OnTraces(measure) => measure.metrics_on(grounds),
            // Real negative traces are a better test than near misses of our own.
            Self::Bcr { .. } if grounds.has_negatives => &OF_CLASSIFYING,
            _ if grounds.has_reference => self.metrics(),
            _ => &[],
        }
    }

    /// What a subject must have for it, as a part of a sentence.
    pub(crate) fn needs(self) -> &'static str {
        match self {
            Self::OnTraces(measure) => measure.needs(),
            Self::Bcr { .. } => "a subject with a reference or with negative traces",
            _ => "a subject with a reference",
        }
    }

    /// Scores are comparable only if this is equal.
    pub fn version(self) -> u32 {
        self.traits().version
    }

    /// What its figures are, if they are not what their names say.
    pub(crate) fn note(self) -> Option<&'static str> {
        self.traits().note
    }

    /// Whether precision and recall are shares of the traces that it draws from each side.
    pub(super) fn draws_traces(self) -> bool {
        self.traits().draws_traces
    }

    /// Whether it counts only traces up to a length.
    pub(crate) fn is_bounded(self) -> bool {
        self.traits().is_bounded
    }

    /// Whether the model, and not the reference, is why one of its metrics is undefined. That
    /// counts as the worst value, or a miner could raise its mean by giving up.
    pub(crate) fn blames_model(self, metric: &Metric, scores: &Scores, is_program: bool) -> bool {
        if scores.value(metric).is_some() {
            return false;
        }
        match self {
            Self::Scorer(_) => true,
            Self::OnTraces(_) => is_always_owed(metric),
            // Only a generated program is sure to have calls that can nest.
            Self::Nesting => is_program,
            // Specificity is undefined only where the reference has no near miss.
            Self::Bcr { .. } => false,
            Self::Length
            | Self::Trace
            | Self::Walk
            | Self::Sampled { .. }
            | Self::Structure
            | Self::Entropy => *metric == PRECISION && scores.value(&RECALL) == Some(0.0),
        }
    }
}
