//! Why learning stopped without a model.

use crate::base::budget::Exhausted;
use crate::base::diagnostic::quoted;

const STALE_CACHE: &str =
    "; the earlier answer is from the cache, so use a new one if the system has changed";

/// Why learning stopped without a model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// The budget ran out.
    #[error(transparent)]
    Exhausted(#[from] Exhausted),
    /// A learner's or an oracle's program was stopped at a limit, with an account of it.
    #[error("{0}: {1}")]
    Stopped(Exhausted, String),
    /// The learner failed, for this cause.
    #[error("the learner crashed: {0}")]
    Crashed(String),
    /// An oracle's program failed, for this cause.
    #[error("the oracle crashed: {0}")]
    OracleCrashed(String),
    /// The system failed before it answered the query's last input.
    #[error("{cause}, {}", during(.query))]
    #[non_exhaustive]
    System {
        /// What the system or its adapter said.
        cause: String,
        /// The inputs since the last reset.
        query: Vec<String>,
    },
    /// The system keeps giving different answers to one query, so it is more than flaky.
    #[error(
        "the system is not deterministic: it answered {} and now {}, {}{}",
        quoted(.earlier), quoted(.now), during(.query), if *.is_recalled { STALE_CACHE } else { "" }
    )]
    #[non_exhaustive]
    Nondeterministic {
        /// The inputs since the last reset.
        query: Vec<String>,
        /// What it answered to the last input before.
        earlier: String,
        /// What it answers now.
        now: String,
        /// Whether the earlier answer is from a cache of another run.
        is_recalled: bool,
    },
    /// An earlier answer was outvoted, so the learner has to start again. A run never ends in this.
    #[doc(hidden)]
    #[error("an earlier answer was outvoted")]
    Mended,
    /// The learner or the oracle broke the rules, as only an uploaded one should be able to.
    #[error("{0}")]
    InvalidOutput(String),
    /// Something that learning needs is not there.
    #[error("{0}")]
    Unavailable(String),
}

fn during(query: &[String]) -> String {
    format!("at the last input of the query {query:?}")
}
