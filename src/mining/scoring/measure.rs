//! The ways of scoring a model.

use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Choice, Description, Kind, Parameter, choose};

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
}

/// Every measure.
pub const MEASURES: &[Kind<Measure>] = &[
    Kind {
        description: Description::new(
            "length",
            "Exact. Each length counts equally, and so does each trace of a length",
        ),
        build: |_| Measure::Length,
    },
    Kind {
        description: Description::new(
            "trace",
            "Exact. Each trace counts equally, so long traces dominate",
        ),
        build: |_| Measure::Trace,
    },
    Kind {
        description: Description::new(
            "walk",
            "Exact. Traces count as a random walk finds them, so short traces dominate",
        ),
        build: |_| Measure::Walk,
    },
    Kind {
        description: Description::new(
            "sampled",
            "The CARE paper's estimate of the length measure, from random traces",
        )
        .with(&[Parameter::whole(
            "samples",
            [1, 1000, 1_000_000],
            "Traces drawn from each automaton",
        )]),
        build: |arguments| Measure::Sampled { samples: arguments.count("samples") },
    },
    Kind {
        description: Description::new(
            "bcr",
            "STAMINA's harmonic mean of the traces accepted and the near misses rejected",
        )
        .with(&[Parameter::whole(
            "samples",
            [1, 1000, 1_000_000],
            "Test traces of each kind",
        )]),
        build: |arguments| Measure::Bcr { samples: arguments.count("samples") },
    },
    Kind {
        description: Description::new(
            "structure",
            "LTSDiff: the transitions that match between the two minimal DFAs",
        ),
        build: |_| Measure::Structure,
    },
    Kind {
        description: Description::new(
            "entropy",
            "How fast the shared traces grow in number with their length; it needs no bound",
        ),
        build: |_| Measure::Entropy,
    },
    Kind {
        description: Description::new(
            "nesting",
            "The share of the model's traces whose calls nest as in a sequence diagram",
        ),
        build: |_| Measure::Nesting,
    },
];

impl Measure {
    /// What its figures are, if they are not what their names say.
    pub(crate) fn note(self) -> Option<&'static str> {
        match self {
            Self::Bcr { .. } => {
                Some("recall is sensitivity, precision is specificity, and F1 is the BCR")
            }
            Self::Nesting => {
                Some("precision is the share of well-nested traces; there is no recall or F1")
            }
            Self::Structure => {
                Some("only transitions count, so a model with other traces can score 1")
            }
            _ => None,
        }
    }

    /// Whether precision and recall are shares of the traces that it draws from each side.
    pub(super) fn draws_traces(self) -> bool {
        matches!(self, Self::Length | Self::Trace | Self::Walk | Self::Sampled { .. })
    }

    /// Whether it counts only traces up to a length.
    pub(crate) fn is_bounded(self) -> bool {
        !matches!(self, Self::Structure | Self::Entropy)
    }

    /// Reads a measure such as `length` or `sampled:samples=5000`.
    pub fn choose(text: &str) -> Result<Choice<Self>, Diagnostic> {
        choose(MEASURES, "measure", text)
    }
}
