//! The suites with their terms, and the operator's button that fetches one.

use askama::Template;
use askama_web::WebTemplate;
use axum::response::Redirect;

use super::wording;
use crate::benchmark::suite::{self, Listing, Problem};
use crate::server::app::{App, Fetch, SuiteState};
use crate::web::error::Result;
use crate::web::extract::Path;

#[derive(Template, WebTemplate)]
#[template(path = "suites.html")]
pub(super) struct SuitesPage {
    suites: Vec<SuiteState>,
    may_download: bool,
}

impl SuitesPage {
    fn is_fetching(&self) -> bool {
        self.suites.iter().any(|suite| Self::running_fetch(suite).is_some())
    }

    fn running_fetch(suite: &SuiteState) -> Option<&Fetch> {
        suite.fetch.as_ref().filter(|fetch| fetch.running)
    }

    fn problems(listing: &Listing) -> &'static [Problem] {
        suite::find(&listing.name).map_or(&[], |suite| &suite.problems)
    }
}

pub(super) async fn show(app: App) -> Result<SuitesPage> {
    Ok(SuitesPage { suites: app.suites().await?, may_download: app.may_download_suites() })
}

pub(super) async fn fetch(app: App, Path(name): Path<String>) -> Result<Redirect> {
    let suite = app.fetch_suite(&name).await?;
    Ok(Redirect::to(&format!("/suites#{}", suite.listing.name)))
}
