//! The page that scores an uploaded model.

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::response::Response;

use super::drawing::{Drawing, Focus};
use super::form::Form;
use super::held::{CARRIED, Held};
use super::staging::{Staging, UploadQuery};
use super::wording;
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Description, descriptions};
use crate::benchmark::report::charts;
use crate::benchmark::report::charts::Size;
use crate::mining::scoring;
use crate::server::app::{App, Lane};
use crate::web::error::Result;
use crate::web::extract::Query;
use crate::web::quick::{self, Scored};
use crate::web::upload::Upload;

/// The scores, the two diagrams, and a chart of the scores by length.
type Outcome = (Scored, [Drawing; 2], Option<String>);

#[derive(Template, WebTemplate)]
#[template(path = "score.html")]
struct ScorePage {
    form: Form,
    held: Held,
    measures: Vec<Description>,
    outcome: Option<Outcome>,
}

impl ScorePage {
    fn suggested_map(&self) -> &str {
        self.outcome.as_ref().map_or("", |(scored, ..)| &scored.suggested_map)
    }
}

pub(super) async fn score(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(query): Query<UploadQuery>,
    Query(focus): Query<Focus>,
) -> Result<Response> {
    let upload = staging.get(&app, &query.upload)?;
    let (form, outcome) = match upload.clone() {
        // A model that has just been mined waits for its reference.
        Some(upload) if !upload.fields.has(CARRIED, "true") => {
            let fields = upload.fields.clone();
            let score = move || score_and_draw(&upload, focus);
            let scored = app.compute_in(Lane::Files, score).await?;
            Form::answered(fields, scored.map_err(Into::into))?
        }
        _ => (Form::default(), None),
    };
    let held = Held { key: query.upload, upload: upload.unwrap_or_default() };
    let measures = descriptions(scoring::measures());
    Ok(form.respond(|form| ScorePage { form, held, measures, outcome }))
}

fn score_and_draw(upload: &Upload, focus: Focus) -> std::result::Result<Outcome, Diagnostic> {
    let scored = quick::score(upload)?;
    let drawings = [
        Drawing::reference(&scored.reference, focus),
        Drawing::model("Model", &scored.model, focus),
    ];
    let by_length = scored.assessment.by_length.as_deref();
    let chart = by_length.map(|scores| charts::by_length(Size::Screen, scores));
    Ok((scored, drawings, chart))
}
