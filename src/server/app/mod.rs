//! What users can do on a server. Pages and the API are thin adapters over this.

mod access;
mod accounts;
mod administration;
mod batches;
mod bundles;
mod challenges;
mod comparisons;
mod covers;
mod experiments;
mod inputs;
mod library;
mod limits;
mod live;
mod miners;
mod operation;
mod programs;
mod publishing;
mod refactorings;
mod references;
mod results;
mod secrets;
mod systems;
mod trials;

use std::sync::Arc;

use tokio::sync::{Mutex, OnceCell, Semaphore};

pub use crate::server::store::{
    Batch, BatchOutline, Challenge, CoverJob, Credential, CredentialKind, Experiment, Item,
    Ownership, Refactoring, Status, Submission, TrialOrder, UploadedMiner, User, Withdrawal, Work,
};
pub use access::{Actor, Page};
pub use administration::{Registration, SESSION_SECONDS, Shell};
pub use batches::BatchSpec;
pub use bundles::Replaying;
pub use challenges::Report;
pub use library::{Candidate, Imported, read_upload};
pub use live::{Lease, NamedSystem};
pub use operation::Queue;
pub use publishing::PrivateInput;
pub use secrets::new_secret;
pub use trials::{Detail, RunDetail, TrialDetail, Wanted};

use crate::base::diagnostic::Diagnostic;
use crate::processes::external::Host;
use crate::server::jobs::{Executor, Jobs};
use crate::server::store::{Location, Store, StoreError};

/// How many requests may compute at once. The others wait.
const COMPUTING_REQUESTS: usize = 4;
/// How many may hold all of an experiment's results in memory at once.
const GATHERING_REQUESTS: usize = 2;
const PASSWORDS_AT_ONCE: usize = 2;
const PROGRAMS_AT_ONCE: usize = 4;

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
    #[error("{0}")]
    OverQuota(String),
    #[error("{0}")]
    Internal(String),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Fault(#[from] tokio::task::JoinError),
}

pub type Result<T> = std::result::Result<T, AppError>;

/// A running server, acting for someone. Clones share all but the actor.
#[derive(Clone)]
pub struct App {
    actor: Actor,
    /// The kind and hash of the secret by which the actor is known.
    credential: Option<(CredentialKind, Arc<str>)>,
    /// Whether it is without accounts only because the store has no users.
    awaits_first_user: bool,
    store: Store,
    jobs: Jobs,
    host: Arc<Host>,
    limits: Arc<limits::Limits>,
    live_systems: live::LiveSystems,
    standard_challenge: Arc<OnceCell<()>>,
    /// Held from checking that work may be published, or a reference hidden, until that is stored.
    disclosing: Arc<Mutex<()>>,
    summaries: Arc<results::SummaryCache>,
    computing: Arc<Semaphore>,
    gathering: Arc<Semaphore>,
    hashing: Arc<Semaphore>,
    running_programs: Arc<Semaphore>,
}

impl App {
    /// Opens the store, and goes on with its unfinished experiments. Unless `has_accounts`
    /// says, it has accounts once the store has users, so that a forgotten flag exposes no one's work.
    pub async fn open(
        location: &Location,
        executor: impl AsyncFnOnce() -> Result<Executor>,
        has_accounts: Option<bool>,
        host: Arc<Host>,
    ) -> Result<Self> {
        let store = Store::open(location).await?;
        references::learn_languages_of_challenges(&store).await?;
        programs::end_work_of_lost_programs(&store).await?;
        let has_users = store.has_users().await?;
        let awaits_first_user = has_accounts.is_none() && !has_users;
        let has_accounts = has_accounts.unwrap_or(has_users);
        Ok(Self {
            jobs: Jobs::start(store.clone(), executor().await?, host.clone()),
            host,
            store,
            actor: if has_accounts { Actor::Visitor } else { Actor::Local },
            credential: None,
            awaits_first_user,
            limits: Arc::default(),
            live_systems: Arc::default(),
            standard_challenge: Arc::default(),
            disclosing: Arc::default(),
            summaries: Arc::default(),
            computing: Arc::new(Semaphore::new(COMPUTING_REQUESTS)),
            running_programs: Arc::new(Semaphore::new(PROGRAMS_AT_ONCE)),
            gathering: Arc::new(Semaphore::new(GATHERING_REQUESTS)),
            hashing: Arc::new(Semaphore::new(PASSWORDS_AT_ONCE)),
        })
    }

    pub fn actor(&self) -> &Actor {
        &self.actor
    }

    pub async fn check_health(&self) -> Result<()> {
        Ok(self.store.ping().await?)
    }

    /// Does a request's heavy work away from the threads that answer requests.
    pub async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        in_turn(&self.computing, work).await
    }

    /// As [`App::compute`], for work that may run an uploaded miner. One that hangs then holds up
    /// no other pages.
    pub async fn compute_mining<T: Send + 'static>(
        &self,
        runs_program: bool,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        in_turn(if runs_program { &self.running_programs } else { &self.computing }, work).await
    }

    /// As [`App::compute`], for passwords. A login does not wait behind heavy requests.
    async fn hash<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        in_turn(&self.hashing, work).await
    }
}

async fn in_turn<T: Send + 'static>(
    permits: &Arc<Semaphore>,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    // The work keeps its permit even if the client hangs up.
    let permit = permits.clone().acquire_owned().await;
    Ok(tokio::task::spawn_blocking(move || (work(), permit).0).await?)
}
