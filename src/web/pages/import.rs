//! The preview of an upload, and saving it to the library.

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use serde_json::Value;

use super::drawing::{Focus, Glimpse};
use super::form::Form;
use super::staging::{Staging, UploadQuery};
use super::wording;
use super::work::to_page;
use crate::models::formats::{self, READ_OPTIONS, ReadOptions};
use crate::server::app::{App, AppError, Candidate, Lane, Work, read_upload};
use crate::web::error::{Problem, Result};
use crate::web::extract::Query;
use crate::web::fields::Fields;
use crate::web::upload::{FILES, Upload};

#[derive(Template, WebTemplate)]
#[template(path = "preview.html")]
struct Preview {
    form: Form,
    key: String,
    /// Each path with its inspection, or why it cannot be read.
    files: Vec<(String, std::result::Result<Value, String>)>,
    shown: Option<(usize, Glimpse)>,
}

impl Preview {
    fn readable(&self) -> usize {
        self.files.iter().filter(|(_, result)| result.is_ok()).count()
    }
}

/// Which of several files is drawn.
#[derive(Deserialize)]
pub(super) struct Shown {
    #[serde(default)]
    file: usize,
}

async fn candidates(app: &App, upload: Upload) -> std::result::Result<Vec<Candidate>, AppError> {
    Ok(app
        .compute_in(Lane::Files, move || read_upload(upload.files(FILES), &upload.options("")?))
        .await??)
}

pub(super) async fn preview(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(query): Query<UploadQuery>,
    Query(shown): Query<Shown>,
    Query(focus): Query<Focus>,
) -> Result<Response> {
    let Some(upload) = staging.get(&app, &query.upload)? else {
        return Ok(Redirect::to("/library").into_response());
    };
    page(&app, query.upload, upload, (shown.file, focus), None).await
}

/// `refusal` says why the upload was not saved.
async fn page(
    app: &App,
    key: String,
    upload: Upload,
    (file, focus): (usize, Focus),
    refusal: Option<AppError>,
) -> Result<Response> {
    let app = &app.holding_turn(Lane::Files).await?;
    let (refusal, found) = match candidates(app, upload.clone()).await {
        Ok(found) => (refusal, found),
        Err(error) => (Some(error), Vec::new()),
    };
    let form = match refusal {
        Some(error) => Form::refused(upload.fields, error)?,
        None => Form::new(upload.fields),
    };
    let (files, shown) =
        app.compute(move || (describe(&found), glimpse(&found, file, focus))).await?;
    Ok(form.respond(|form| Preview { form, key, files, shown }))
}

fn describe(candidates: &[Candidate]) -> Vec<(String, std::result::Result<Value, String>)> {
    let outcome = |candidate: &Candidate| match &candidate.item {
        Ok(item) => serde_json::to_value(&item.inspection).map_err(|error| error.to_string()),
        Err(error) => Err(error.to_string()),
    };
    candidates.iter().map(|candidate| (candidate.path.clone(), outcome(candidate))).collect()
}

/// A glimpse of the first file from `wanted` on that can be read, with that file's index.
fn glimpse(candidates: &[Candidate], wanted: usize, focus: Focus) -> Option<(usize, Glimpse)> {
    candidates.iter().enumerate().skip(wanted).find_map(|(index, candidate)| {
        let reading =
            formats::read(candidate.item.as_ref().ok()?.json.as_bytes(), &ReadOptions::default())
                .ok()?;
        Some((index, Glimpse::of(&reading.content, focus)))
    })
}

/// Gives an upload each reading option that was sent, and says whether that changed any.
fn take_options(upload: &mut Upload, sent: &Fields) -> bool {
    let mut is_changed = false;
    for option in READ_OPTIONS {
        let Some(value) = sent.all(option.name).next() else { continue };
        is_changed |= upload.fields.take(option.name).concat() != value;
        upload.fields.add(option.name, value);
    }
    is_changed
}

/// Saves a held upload with the options that its form shows. If they were changed since the
/// preview and now leave a file unread, it shows the preview again and saves nothing.
pub(super) async fn save(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(focus): Query<Focus>,
    request: Upload,
) -> Result<Response> {
    let mut upload = staging
        .get(&app, request.fields.get("upload"))?
        .ok_or_else(|| Problem::not_found("no upload is named"))?;
    let is_changed = take_options(&mut upload, &request.fields);
    let name = request.fields.get("name").trim();
    let found = candidates(&app, upload.clone()).await;
    let is_all_read = found.as_ref().is_ok_and(|all| all.iter().all(|file| file.item.is_ok()));
    upload.fields.set("name", name);
    if is_changed && !is_all_read {
        return Ok(staging.show_at("/library/preview", &app, upload)?.into_response());
    }
    let imported = match async { app.import(found?, name).await }.await {
        Ok(imported) => imported,
        Err(error) => {
            let key = staging.hold(&app, upload.clone())?;
            return page(&app, key, upload, (0, focus), Some(error)).await;
        }
    };
    let redirect = match &imported[..] {
        [only] => only
            .item
            .as_ref()
            .map_or_else(|_| Redirect::to("/library"), |item| to_page(Work::Library, item.id)),
        _ => Redirect::to("/library"),
    };
    Ok(redirect.into_response())
}
