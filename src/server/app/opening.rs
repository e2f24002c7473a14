//! Starting a server on a store.

use std::num::NonZero;
use std::sync::Arc;

use super::lanes::Lanes;
use super::{Actor, App, Fetches, Result, clients, programs, references};
use crate::processes::external::Host;
use crate::server::jobs::{Executor, Jobs};
use crate::server::store::{Location, Store};

impl App {
    /// Opens the store, and goes on with its unfinished experiments. Unless `has_accounts`
    /// says, it has accounts once the store has users, so that a forgotten flag exposes no one's work.
    pub async fn open(
        location: &Location,
        executor: impl AsyncFnOnce() -> Result<Executor>,
        has_accounts: Option<bool>,
        host: Arc<Host>,
        fetches: Fetches,
        heavy_requests: NonZero<usize>,
    ) -> Result<Self> {
        let store = Store::open(location).await?;
        references::learn_languages_of_challenges(&store).await?;
        programs::end_work_of_lost_programs(&store).await?;
        let has_users = store.has_users().await?;
        let awaits_first_user = has_accounts.is_none() && !has_users;
        let has_accounts = has_accounts.unwrap_or(has_users);
        let client_runs = Arc::default();
        tokio::spawn(clients::keep_sweeping(store.clone(), Arc::clone(&client_runs)));
        Ok(Self {
            jobs: Jobs::start(store.clone(), executor().await?, host.clone()),
            host,
            store,
            fetches: Arc::new(fetches),
            actor: if has_accounts { Actor::Visitor } else { Actor::Local },
            credential: None,
            awaits_first_user,
            problem_infos: Arc::default(),
            limits: Arc::default(),
            live_systems: Arc::default(),
            client_runs,
            arrivals: Arc::default(),
            verdicts: Arc::default(),
            standard_challenge: Arc::default(),
            standard_baselines: Arc::default(),
            disclosing: Arc::default(),
            summaries: Arc::default(),
            lanes: Arc::new(Lanes::new(heavy_requests)),
            held_turn: None,
        })
    }
}
