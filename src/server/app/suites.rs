//! Listing the suites, and who may fetch a public one.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Actor, App, AppError, Fetch, Result};
use crate::benchmark::suite::{self, Address, Listing, SUITES, Source, Suite};

/// A suite on this server.
#[derive(Serialize, ToSchema)]
pub struct SuiteState {
    #[serde(flatten)]
    pub listing: Listing,
    /// Only the operator sees it.
    pub fetch: Option<Fetch>,
}

impl App {
    /// Whether the actor is an administrator, or the one user of a server without accounts.
    pub fn is_operator(&self) -> bool {
        matches!(self.actor, Actor::Local) || self.actor.user().is_some_and(|user| user.is_admin)
    }

    pub fn may_download_suites(&self) -> bool {
        self.is_operator() && !matches!(self.fetches.address, Address::Off)
    }

    /// Every suite, the bundled one first.
    pub async fn suites(&self) -> Result<Vec<SuiteState>> {
        let app = self.clone();
        let list = move || SUITES.iter().map(|suite| app.state_of_suite(suite)).collect();
        Ok(tokio::task::spawn_blocking(list).await?)
    }

    fn state_of_suite(&self, suite: &Suite) -> SuiteState {
        // The fetch is read first, so that one that has ended is listed with all its problems.
        let fetch = self.fetches.latest_of(suite);
        let listing = Listing::new(suite, &self.fetches.folder);
        SuiteState { listing, fetch: fetch.filter(|_| self.is_operator()) }
    }

    /// Starts to download what the server lacks of a public suite.
    pub async fn fetch_suite(&self, name: &str) -> Result<SuiteState> {
        self.writer()?;
        if !self.is_operator() {
            return Err(AppError::Forbidden("only an administrator can fetch a suite".to_owned()));
        }
        let suite = suite::find(name).map_err(|error| AppError::NotFound(error.message))?;
        if suite.is_bundled() {
            return Err(AppError::Conflict(format!("`{name}` is bundled, and needs no fetching")));
        }
        let app = self.clone();
        let start = move || {
            let source = Source::download(&app.fetches.address);
            app.fetches.start(suite, source.map_err(|error| AppError::Conflict(error.message))?);
            Ok(app.state_of_suite(suite))
        };
        tokio::task::spawn_blocking(start).await?
    }
}
