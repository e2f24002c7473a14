//! Why a request was not done.

use crate::base::diagnostic::Diagnostic;
use crate::benchmark::challenge::Barred;
use crate::server::store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum AppError {
    #[error(transparent)]
    Invalid(#[from] Diagnostic),
    #[error("{0}")]
    NotFound(String),
    /// The request is well formed, but does not fit the state of things.
    #[error("{0}")]
    Conflict(String),
    #[error("log in, or send an API token, to do this")]
    LoginNeeded,
    #[error("{0}")]
    Forbidden(String),
    #[error("there have been too many {what}; try again in {seconds} s")]
    TooOften { what: &'static str, seconds: u64 },
    /// Nothing was done, and the same request may be sent again.
    #[error("the server is busy with other requests of this kind; try again in a few seconds")]
    Busy,
    #[error("{0}")]
    OverQuota(String),
    #[error("{0}")]
    Internal(String),
    #[error(transparent)]
    Store(StoreError),
    #[error(transparent)]
    Fault(#[from] tokio::task::JoinError),
}

impl From<Barred> for AppError {
    fn from(barred: Barred) -> Self {
        Self::Conflict(barred.to_string())
    }
}

impl From<StoreError> for AppError {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Barred(barred) => barred.into(),
            other => Self::Store(other),
        }
    }
}

pub type Result<T> = std::result::Result<T, AppError>;
