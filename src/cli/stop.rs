//! How a command ends when it does not succeed.

use crate::base::budget::Exhausted;
use crate::base::diagnostic::Diagnostic;

/// Why a command does not end with status 0.
#[derive(Debug, thiserror::Error)]
pub(super) enum Stop {
    #[error(transparent)]
    BadInput(#[from] Diagnostic),
    #[error("{0}; --seconds and --megabytes set the limits")]
    Undecided(#[from] Exhausted),
    /// A live system failed, or a program was stopped at a limit.
    #[error("{0}")]
    Unfinished(String),
    /// The output has said how.
    #[error("the two differ")]
    Different,
    /// The output has said why.
    #[error("there is no answer")]
    NoAnswer,
}

pub(super) type Result<T = ()> = std::result::Result<T, Stop>;
