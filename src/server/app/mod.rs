//! What users can do on a server. Pages and the API are thin adapters over this.
//!
//! An [`App`] acts for one [`Actor`]. Most files add the methods for one kind of work to it, and
//! some hold what those share:
//!
//! - `access.rs` decides who may see and change work, and `publishing.rs` makes it public.
//! - `limits.rs` applies rate limits and the quota.
//! - `lanes.rs` runs heavy work away from the threads that answer requests.
//!
//! Start reading at `App::submit` in `experiments.rs`. It takes the usual steps: it checks the
//! actor and the request, reserves room, stores the work, and wakes the queue.

mod access;
mod accounts;
mod actor;
mod administration;
mod arrivals;
mod batches;
mod bundles;
mod challenges;
mod client_runs;
mod client_turns;
mod clients;
mod comparisons;
mod competitions;
mod covers;
mod data_sets;
mod error;
mod experiments;
mod fetches;
mod inputs;
mod lanes;
mod leaderboards;
mod leads;
mod lease;
mod library;
mod limits;
mod listed_systems;
mod live;
mod miners;
mod opening;
mod operation;
mod programs;
mod publishing;
mod queue;
mod ranking;
mod ranking_table;
mod rates;
mod refactorings;
mod references;
mod results;
mod secrets;
mod standard_challenge;
mod submitted_trials;
mod suite_systems;
mod suites;
mod summaries;
mod system_tables;
mod systems;
mod trials;
mod uploads;
mod verdicts;

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::{Mutex, OnceCell};

pub use crate::server::store::{
    Batch, BatchOutline, Board, Challenge, CoverJob, Credential, CredentialKind, Experiment, Item,
    JobKind, Ownership, Refactoring, Status, Submission, TrialOrder, UploadedMiner, User,
    Withdrawal, Work,
};
pub use access::Page;
pub use actor::Actor;
pub use administration::{Registration, SESSION_SECONDS, Shell};
pub use batches::BatchSpec;
pub use bundles::Replaying;
pub use challenges::Report;
pub use clients::ClientEntry;
pub use comparisons::Gathered;
pub use data_sets::ReadDataSet;
pub use error::{AppError, Result};
pub use fetches::{Fetch, Fetches};
pub use lanes::{LONGEST_WAIT, Lane};
pub use leads::MAX_TESTED_ROWS;
pub use lease::{Lease, NamedSystem};
pub use library::{Candidate, Imported, read_upload};
pub use publishing::PrivateInput;
pub use queue::{JobState, Queue};
pub use ranking::{Lead, Leaderboard, Placed};
pub use secrets::new_secret;
pub use suites::SuiteState;
pub use trials::{TrialDetail, Wanted};
pub use uploads::UPLOADS_LISTED;

use crate::benchmark::experiment::SystemInfo;
use crate::processes::external::Host;
use crate::server::jobs::Jobs;
use crate::server::store::Store;
use lanes::{Lanes, Turn};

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
    fetches: Arc<Fetches>,
    /// What is known of the suites' problems that have been read, by their names in a spec.
    problem_infos: Arc<Mutex<HashMap<String, SystemInfo>>>,
    limits: Arc<rates::Limits>,
    live_systems: lease::LiveSystems,
    client_runs: Arc<client_runs::ClientRuns>,
    arrivals: Arc<arrivals::Arrivals>,
    verdicts: Arc<verdicts::KeptVerdicts>,
    standard_challenge: Arc<OnceCell<()>>,
    /// It is set once all baselines of the standard challenge are stored or queued.
    standard_baselines: Arc<OnceCell<()>>,
    /// Held from checking that work may be published, or a reference hidden, until that is stored.
    disclosing: Arc<Mutex<()>>,
    summaries: Arc<summaries::SummaryCache>,
    lanes: Arc<Lanes>,
    /// See [`App::holding_turn`].
    held_turn: Option<Turn>,
}

impl App {
    pub fn actor(&self) -> &Actor {
        &self.actor
    }

    pub async fn check_health(&self) -> Result<()> {
        Ok(self.store.ping().await?)
    }

    /// Does work on what the server holds, away from the threads that answer requests.
    pub async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        self.compute_in(Lane::Stored, work).await
    }

    /// As [`App::compute`], for any kind of work. Its budgets are cancelled if the client hangs up.
    pub async fn compute_in<T: Send + 'static>(
        &self,
        lane: Lane,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        self.turn(lane).await?.run(work).await
    }

    /// A clone that does all its work in one turn, which ends when it is dropped. A request of
    /// several steps needs it, or it would queue again with the last step's tables in memory.
    pub async fn holding_turn(&self, lane: Lane) -> Result<Self> {
        Ok(Self { held_turn: Some(self.turn(lane).await?), ..self.clone() })
    }

    /// Work that loads much waits for its turn first, so that it holds nothing meanwhile.
    async fn turn(&self, lane: Lane) -> Result<Turn> {
        match &self.held_turn {
            Some(turn) => Ok(turn.clone()),
            None => self.lanes.turn(lane, self.actor.user().map(|user| user.id)).await,
        }
    }
}
