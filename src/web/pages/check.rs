//! The page that checks traces against a model or another log.

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::response::Response;
use serde::Deserialize;

use super::form::Form;
use super::held::{CARRIED, Held, OfferedItems};
use super::staging::{Staging, UploadQuery};
use super::wording;
use crate::benchmark::report::check as report;
use crate::mining::checking::Finding;
use crate::server::app::{App, Lane};
use crate::web::body::download;
use crate::web::check::{Outcome, SOLUTION, check};
use crate::web::error::Result;
use crate::web::extract::Query;
use crate::web::quick::{budget, too_large};
use crate::web::sources::{CHECKED_MODEL, CHECKED_TRACES, library_entry};

/// How many entries of each list the page shows.
pub(super) const SHOWN: usize = 20;

#[derive(Template, WebTemplate)]
#[template(path = "check.html")]
struct CheckPage {
    form: Form,
    held: Held,
    /// The library items that traces can be checked against.
    models: OfferedItems,
    logs: OfferedItems,
    outcome: Option<Outcome>,
}

impl CheckPage {
    fn suggested_map(&self) -> &str {
        self.outcome.as_ref().map_or("", |outcome| &outcome.checked.suggested_map)
    }
}

#[derive(Deserialize)]
pub(super) struct Wanted {
    /// The library item that a blank form starts with.
    item: Option<i64>,
    /// Asks for the traces that do not conform as a file, instead of the page.
    #[serde(default)]
    csv: bool,
}

pub(super) async fn show(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(query): Query<UploadQuery>,
    Query(wanted): Query<Wanted>,
) -> Result<Response> {
    let mut upload = staging.get(&app, &query.upload)?;
    // A browser has no way to take a held file away again.
    if let Some(upload) = upload.as_mut().filter(|it| it.fields.has("no_solution", "true")) {
        upload.remove_files(SOLUTION);
    }
    let app = match wanted.csv {
        true => app.holding_turn(Lane::Files).await?,
        false => app,
    };
    let (mut form, outcome) = match upload.clone() {
        None => (Form::default(), None),
        Some(upload) if upload.fields.has(CARRIED, "true") => (Form::new(upload.fields), None),
        Some(upload) => {
            let fields = upload.fields.clone();
            Form::answered(fields, check(&app, upload).await)?
        }
    };
    if wanted.csv
        && let Some(outcome) = outcome
    {
        let write = move || report::as_csv(&outcome.checked, &budget()).map_err(too_large);
        return Ok(download("check.csv", "text/csv; charset=utf-8", app.compute(write).await??));
    }
    if let Some(id) = wanted.item {
        let item = app.item(id).await?;
        let side = if item.kind() == "traces" { CHECKED_TRACES } else { CHECKED_MODEL };
        form.fields.add(side.system, library_entry(id));
    }
    let models = OfferedItems::for_sides(&app, &form, &[CHECKED_MODEL, CHECKED_TRACES]).await?;
    let logs = models.only(|item| item.kind() == "traces");
    let held = Held { key: query.upload, upload: upload.unwrap_or_default() };
    Ok(form.respond(|form| CheckPage { form, held, models, logs, outcome }))
}
