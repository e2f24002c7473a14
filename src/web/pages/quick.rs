//! The pages that score a model, and mine one, from uploaded files.

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::extract::Query;
use axum::response::{Redirect, Response};
use serde::Deserialize;

use super::drawing::{Drawing, Focus};
use super::form::Form;
use super::staging::{Staging, UploadQuery};
use super::wording;
use crate::app::App;
use crate::archive::NamedFile;
use crate::diagnostic::Diagnostic;
use crate::formats::{self, Content, Target};
use crate::miners::MINERS;
use crate::parameters::{Description, descriptions};
use crate::report::charts;
use crate::report::charts::Size;
use crate::scoring::MEASURES;
use crate::web::body::download;
use crate::web::error::Result;
use crate::web::quick::{self, Mined, Scored};
use crate::web::upload::{FILES, Upload};

const MINED: &str = "mined";

/// A held upload, as its form shows it.
pub(super) struct Held {
    pub key: String,
    pub upload: Upload,
}

impl Held {
    pub fn file_name(&self, field: &str) -> Option<&str> {
        self.upload.files(field).first().map(|file| file.path.as_str())
    }
}

/// The form for a held upload, with the outcome of `work` on it. With no upload the form is blank.
async fn run<T: Send + 'static>(
    app: &App,
    staging: &Staging,
    key: String,
    runs_program: bool,
    work: impl FnOnce(&Upload) -> std::result::Result<T, Diagnostic> + Send + 'static,
) -> Result<(Form, Held, Option<T>)> {
    let Some(upload) = staging.get(app, &key)? else {
        return Ok((Form::default(), Held { key, upload: Upload::default() }, None));
    };
    let (fields, held) = (upload.fields.clone(), Held { key, upload: upload.clone() });
    Ok(match app.compute_mining(runs_program, move || work(&upload)).await? {
        Ok(outcome) => (Form::new(fields), held, Some(outcome)),
        Err(error) => (Form::refused(fields, error.into())?, held, None),
    })
}

#[derive(Template, WebTemplate)]
#[template(path = "score.html")]
struct ScorePage {
    form: Form,
    held: Held,
    measures: Vec<Description>,
    outcome: Option<(Scored, [Drawing; 2], Option<String>)>,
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
    let measures = descriptions(MEASURES);
    // A model that has just been mined waits for its reference.
    if let Some(upload) =
        staging.get(&app, &query.upload)?.filter(|it| it.fields.has(MINED, "true"))
    {
        let held = Held { key: query.upload, upload };
        return Ok(Form::default().respond(|form| ScorePage {
            form,
            held,
            measures,
            outcome: None,
        }));
    }
    let (form, held, outcome) = run(&app, &staging, query.upload, false, move |upload| {
        let scored = quick::score(upload)?;
        let drawings = [
            Drawing::reference(&scored.reference, focus),
            Drawing::model("Model", &scored.model, focus),
        ];
        let by_length = scored
            .assessment
            .by_length
            .as_deref()
            .map(|scores| charts::by_length(Size::Screen, scores));
        Ok((scored, drawings, by_length))
    })
    .await?;
    Ok(form.respond(|form| ScorePage { form, held, measures, outcome }))
}

#[derive(Template, WebTemplate)]
#[template(path = "mine.html")]
struct MinePage {
    form: Form,
    held: Held,
    miners: Vec<Description>,
    outcome: Option<(Mined, Drawing)>,
}

/// Asks for the model as a file, instead of the page.
#[derive(Deserialize)]
pub(super) struct Download {
    download: Option<Target>,
}

async fn run_miner(
    app: &App,
    staging: &Staging,
    key: String,
) -> Result<(Form, Held, Option<Mined>)> {
    let asked = staging.get(app, &key)?.unwrap_or_default();
    let own = app.loaded_miner(asked.fields.get("miner")).await?;
    run(app, staging, key, !own.is_empty(), move |upload| quick::mine(upload, FILES, &own)).await
}

/// Takes the model of a held log to the page that scores it.
pub(super) async fn score_mined(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(query): Query<UploadQuery>,
) -> Result<Redirect> {
    let (_, held, Some(mined)) = run_miner(&app, &staging, query.upload.clone()).await? else {
        // That page says what went wrong.
        return Ok(Redirect::to(&format!("/mine?upload={}", query.upload)));
    };
    let name = format!("{} of {}", mined.miner, held.file_name(FILES).unwrap_or_default());
    let text =
        app.compute(move || formats::write(&Content::Fsa(mined.model), Target::Json)).await??;
    let mut upload = Upload::default();
    upload.add_file("model", NamedFile::new(name, text));
    upload.fields.add(MINED, true);
    Ok(Redirect::to(&format!("/score?upload={}", staging.hold(&app, upload)?)))
}

pub(super) async fn mine(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(query): Query<UploadQuery>,
    Query(focus): Query<Focus>,
    Query(wanted): Query<Download>,
) -> Result<Response> {
    let (form, held, mined) = run_miner(&app, &staging, query.upload).await?;
    match (mined, wanted.download) {
        (Some(mined), Some(format)) => {
            let text =
                app.compute(move || formats::write(&Content::Fsa(mined.model), format)).await??;
            Ok(download(
                &format!("model.{}", format!("{format:?}").to_lowercase()),
                "text/plain; charset=utf-8",
                text,
            ))
        }
        (mined, _) => {
            let drawn = |mined: Mined| {
                let drawing = Drawing::model("Mined model", &mined.model, focus);
                (mined, drawing)
            };
            Ok(form.respond(|form| MinePage {
                form,
                held,
                miners: descriptions(MINERS),
                outcome: mined.map(drawn),
            }))
        }
    }
}
