//! Why the store could not be opened, read or written.

use std::io;

use sqlx::migrate::MigrateError;

use crate::benchmark::challenge::Barred;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("another minerbench server is using it")]
    InUse,
    #[error("it holds tables that are not minerbench's, and is left as it is")]
    Foreign,
    #[error("it holds no data of minerbench")]
    Empty,
    #[error("it was written by a newer minerbench; upgrade to open it")]
    TooNew,
    #[error("it is from an older minerbench; use that one, or start the server to upgrade it")]
    TooOld,
    #[error("it holds work already, and a backup is restored only into an empty one")]
    NotEmpty,
    #[error(transparent)]
    Barred(#[from] Barred),
    #[error(transparent)]
    Migration(#[from] MigrateError),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error("the database holds a value that cannot be read: {0}")]
    Unreadable(String),
}

pub type Result<T> = std::result::Result<T, StoreError>;

pub(super) fn unreadable(error: impl ToString) -> StoreError {
    StoreError::Unreadable(error.to_string())
}
