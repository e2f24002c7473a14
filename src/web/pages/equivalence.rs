//! The page that compares two models.

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::response::Response;
use serde::Deserialize;

use super::form::Form;
use super::held::{Held, OfferedItems};
use super::staging::{Staging, UploadQuery};
use super::wording;
use crate::benchmark::report::equivalence::difference_dot;
use crate::server::app::App;
use crate::web::body::download;
use crate::web::equivalence::{self, Outcome};
use crate::web::error::Result;
use crate::web::extract::Query;
use crate::web::sources::{SOURCES, library_entry};

#[derive(Template, WebTemplate)]
#[template(path = "equivalence.html")]
struct EquivalencePage {
    form: Form,
    held: Held,
    items: OfferedItems,
    outcome: Option<Outcome>,
}

impl EquivalencePage {
    fn suggested_map(&self) -> &str {
        self.outcome.as_ref().map_or("", |outcome| &outcome.compared.suggested_map)
    }
}

#[derive(Deserialize)]
pub(super) struct Wanted {
    /// The library item that a blank form starts with.
    item: Option<i64>,
    /// Asks for the diagram as a file, instead of the page.
    #[serde(default)]
    diagram: bool,
}

pub(super) async fn show(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(query): Query<UploadQuery>,
    Query(wanted): Query<Wanted>,
) -> Result<Response> {
    let upload = staging.get(&app, &query.upload)?;
    let (mut form, outcome) = match upload.clone() {
        None => (Form::default(), None),
        Some(upload) => {
            let fields = upload.fields.clone();
            Form::answered(fields, equivalence::compare(&app, upload).await)?
        }
    };
    if let Some(outcome) = outcome.as_ref().filter(|_| wanted.diagram) {
        let dot = difference_dot(&outcome.compared.comparison);
        return Ok(download("difference.dot", "text/plain; charset=utf-8", dot));
    }
    if let Some(id) = wanted.item {
        form.fields.add(SOURCES[0].system, library_entry(app.item(id).await?.id));
    }
    let items = OfferedItems::for_sides(&app, &form, &SOURCES).await?;
    let items = items.only(|item| item.kind() != "traces");
    let held = Held { key: query.upload, upload: upload.unwrap_or_default() };
    Ok(form.respond(|form| EquivalencePage { form, held, items, outcome }))
}
