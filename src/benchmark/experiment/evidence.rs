//! What an entrant is given to make its model from.

use std::sync::Arc;

use crate::learning::{Oracle, Reference};
use crate::mining::programs::Sampling;
use crate::models::automata::TraceSet;
use crate::processes::live::Source;

/// How an experiment comes by its evidence: an entry of a spec's `strategies` or `oracles`.
#[derive(Clone, Debug)]
pub enum EvidenceKind {
    /// Traces are drawn in this way, unless a log has them already.
    Traces(Sampling),
    /// The system is queried, and this oracle checks each hypothesis.
    Queries(Oracle),
}

/// The evidence of one trial.
#[derive(Debug)]
pub enum Evidence {
    Traces(TraceSet),
    Teacher {
        /// A learner reaches it only through its queries.
        black_box: Reference,
        /// The size of the smallest machine that behaves like it.
        states: usize,
        oracle: Oracle,
        /// If there is one, it is queried, and `black_box` only judges the learner.
        source: Option<Arc<Source>>,
    },
}

impl Evidence {
    pub fn traces(&self) -> Option<&TraceSet> {
        match self {
            Self::Traces(traces) => Some(traces),
            Self::Teacher { .. } => None,
        }
    }

    pub fn black_box(&self) -> Option<&Reference> {
        match self {
            Self::Traces(_) => None,
            Self::Teacher { black_box, .. } => Some(black_box),
        }
    }
}

/// What pages, tables and messages call the parts of an experiment.
#[derive(Debug)]
pub struct Vocabulary {
    /// It is `miner` or `learner`.
    pub entrant: &'static str,
    /// It is `strategy` or `oracle`.
    pub evidence: &'static str,
    /// It is `class` or `system`.
    pub subject: &'static str,
    /// It is `program` or `run`.
    pub repetition: &'static str,
}

impl EvidenceKind {
    /// Whether it draws traces whose chances can be worked out.
    pub(super) fn defines_chances(&self) -> bool {
        match self {
            Self::Traces(sampling) => sampling.defines_chances(),
            Self::Queries(_) => false,
        }
    }

    pub(super) fn vocabulary(&self) -> &'static Vocabulary {
        match self {
            Self::Traces(_) => &Vocabulary {
                entrant: "miner",
                evidence: "strategy",
                subject: "class",
                repetition: "program",
            },
            Self::Queries(_) => &Vocabulary {
                entrant: "learner",
                evidence: "oracle",
                subject: "system",
                repetition: "run",
            },
        }
    }
}
