//! The pages that score a model, and mine one, from uploaded files.

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::response::{Redirect, Response};
use serde::Deserialize;

use super::drawing::{Drawing, Focus};
use super::form::Form;
use super::staging::{Staging, UploadQuery};
use super::wording;
use crate::base::archive::NamedFile;
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Description, descriptions};
use crate::benchmark::report::charts;
use crate::benchmark::report::charts::Size;
use crate::mining::miners::MINERS;
use crate::mining::scoring;
use crate::models::formats::{self, Content, ReadOptions, Target};
use crate::server::app::App;
use crate::web::body::download;
use crate::web::error::Result;
use crate::web::extract::Query;
use crate::web::quick::{self, Mined, Scored};
use crate::web::upload::{FILES, Upload};

const MINED: &str = "mined";
/// The field of a held log that has the model which its page showed.
const SHOWN_MODEL: &str = "shown-model";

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
    let measures = descriptions(scoring::measures());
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
    /// The key of the held upload from which that model is downloaded or scored.
    model_key: String,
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

/// Gives a key under which the model can be had again. A built-in miner makes the same one each
/// time, but a program may not, or may have a new version by then, so its model is held.
async fn key_of_model(app: &App, staging: &Staging, held: &Held, mined: &Mined) -> Result<String> {
    if !mined.miner.contains('@') {
        return Ok(held.key.clone());
    }
    let file = model_file(app, held, mined).await?;
    let mut upload = Upload::default();
    upload.add_file(SHOWN_MODEL, file);
    staging.hold(app, upload)
}

async fn model_file(app: &App, held: &Held, mined: &Mined) -> Result<NamedFile> {
    let name = format!("{} of {}", mined.miner, held.file_name(FILES).unwrap_or_default());
    let model = Content::Fsa(mined.model.clone());
    Ok(NamedFile::new(name, app.compute(move || formats::write(&model, Target::Json)).await??))
}

/// The model that a held log's page showed, in our own JSON, unless mining fails.
async fn shown_model(app: &App, staging: &Staging, key: &str) -> Result<Option<NamedFile>> {
    if let [file] = staging.get(app, key)?.unwrap_or_default().files(SHOWN_MODEL) {
        return Ok(Some(file.clone()));
    }
    match run_miner(app, staging, key.to_owned()).await? {
        (_, held, Some(mined)) => model_file(app, &held, &mined).await.map(Some),
        _ => Ok(None),
    }
}

/// Takes the model of a held log to the page that scores it.
pub(super) async fn score_mined(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(query): Query<UploadQuery>,
) -> Result<Redirect> {
    let Some(file) = shown_model(&app, &staging, &query.upload).await? else {
        // That page says what went wrong.
        return Ok(Redirect::to(&format!("/mine?upload={}", query.upload)));
    };
    let mut upload = Upload::default();
    upload.add_file("model", file);
    upload.fields.add(MINED, true);
    staging.show_at("/score", &app, upload)
}

pub(super) async fn mine(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(query): Query<UploadQuery>,
    Query(focus): Query<Focus>,
    Query(wanted): Query<Download>,
) -> Result<Response> {
    if let Some(format) = wanted.download
        && let Some(file) = shown_model(&app, &staging, &query.upload).await?
    {
        let convert = move || formats::read(&file.bytes, &ReadOptions::default())?.write(format);
        let name = format!("model.{}", format!("{format:?}").to_lowercase());
        return Ok(download(&name, "text/plain; charset=utf-8", app.compute(convert).await??));
    }
    let (form, held, mined) = run_miner(&app, &staging, query.upload).await?;
    let model_key = match &mined {
        Some(mined) => key_of_model(&app, &staging, &held, mined).await?,
        None => String::new(),
    };
    let outcome = mined.map(|mined| {
        let drawing = Drawing::model("Mined model", &mined.model, focus);
        (mined, drawing)
    });
    let miners = descriptions(MINERS);
    Ok(form.respond(|form| MinePage { form, held, miners, outcome, model_key }))
}
