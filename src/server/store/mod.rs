//! All SQL. The store is the truth about what work remains.

mod backup;
mod batches;
mod boards;
mod challenges;
mod client_runs;
mod clients;
mod competitions;
mod covers;
mod error;
mod experiments;
mod exposures;
mod grades;
mod jobs;
mod languages;
mod library;
mod lock;
mod migrations;
mod miners;
mod models;
mod opening;
mod programs;
mod refactorings;
mod replays;
mod results;
mod retries;
mod schema;
mod sql;
mod standings;
mod submissions;
mod terms;
#[cfg(test)]
mod tests;
mod users;
mod withdrawals;
mod work;

use std::sync::Arc;

use jiff::Timestamp;
use serde::Serialize;
use serde::de::{DeserializeOwned, IntoDeserializer};

pub use backup::{Copied, back_up, restore};
pub use batches::{Batch, BatchOutline, NewBatch};
pub use boards::{Board, Contender};
pub use challenges::{Challenge, Origin};
pub use clients::{Change, StoredClient};
pub use covers::{CoverJob, NewCover};
pub use error::{Result, StoreError};
pub use experiments::{Experiment, NewExperiment};
pub use jobs::{JobId, JobKind, JobRow, Status};
pub use library::{Item, NewItem};
pub use miners::UploadedMiner;
pub use opening::{FILE, Location};
pub use refactorings::Refactoring;
pub use replays::NewReplay;
pub use results::TrialOrder;
pub use submissions::{NewSubmission, Submission, competitor};
pub use users::{Credential, CredentialKind, NewUser, Refusal, User};
pub use withdrawals::Withdrawal;
pub use work::{Ownership, Scope, Stored, Work};

use error::unreadable;
use sql::{Pool, Record, Transaction, sql};

/// A SQLite or PostgreSQL database. Clones share it.
#[derive(Clone, Debug)]
pub struct Store {
    /// There is one writer at a time. Queueing for one connection is fairer than polling a lock.
    writer: Pool,
    readers: Pool,
    _lock: Option<Arc<lock::Lock>>,
}

impl Store {
    async fn begin(&self) -> Result<Transaction> {
        self.writer.begin_writing().await
    }

    pub async fn setting(&self, name: &str) -> Result<Option<String>> {
        sql("SELECT value FROM settings WHERE name = $1").bind(name).value(&self.readers).await
    }

    pub async fn set_setting(&self, name: &str, value: &str) -> Result<()> {
        let upsert = sql(
            "INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2",
        );
        upsert.bind(name).bind(value).run(&self.writer).await.map(drop)
    }

    /// Fails unless the database answers.
    pub async fn ping(&self) -> Result<()> {
        sql("SELECT 1 FROM experiments LIMIT 1").run(&self.readers).await.map(drop)
    }
}

fn now() -> i64 {
    Timestamp::now().as_second()
}

fn time(seconds: i64) -> Result<Timestamp> {
    Timestamp::from_second(seconds).map_err(unreadable)
}

fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(unreadable)
}

fn from_json<T: DeserializeOwned>(row: &Record, column: &str) -> Result<T> {
    serde_json::from_str(&row.get::<String>(column)?).map_err(unreadable)
}

/// The variant of an enum that a column names.
fn variant<T: DeserializeOwned>(name: String) -> Result<T> {
    T::deserialize(name.into_deserializer())
        .map_err(|error: serde::de::value::Error| unreadable(error))
}
