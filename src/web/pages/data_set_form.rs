//! The form that makes one library item from the files of a data set, with its preview.

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::response::{IntoResponse, Redirect, Response};

use super::data_set_parts::DataSetView;
use super::drawing::Focus;
use super::form::Form;
use super::staging::{Staging, UploadQuery};
use super::work::to_page;
use crate::models::formats::{DataSetFiles, READ_OPTIONS};
use crate::server::app::{App, AppError, Lane, ReadDataSet, Work};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::upload::Upload;
use crate::web::upload::data_set::{PARTS, files_in};

const ADDRESS: &str = "/library/data-set";
/// Each box of this field drops a held file.
const WITHOUT: &str = "without";
/// A held upload has this field if the one before it was no longer held.
const EXPIRED: &str = "expired";
/// The button that saves sends this field.
const SAVE: &str = "save";

#[derive(Template, WebTemplate)]
#[template(path = "data_set_form.html")]
struct DataSetForm {
    form: Form,
    key: String,
    held: Upload,
    /// What was read, with what was assumed on the way.
    preview: Option<(DataSetView, Vec<String>)>,
    /// Whether the form's label map has lines that the preview is without.
    has_proposal: bool,
}

impl DataSetForm {
    fn held_file(&self, field: &str) -> Option<&str> {
        self.held.files(field).first().map(|file| file.path.as_str())
    }
}

/// The page for a held upload. `refusal` says why it was not saved.
async fn page(
    app: &App,
    key: String,
    held: Upload,
    focus: Focus,
    refusal: Option<AppError>,
) -> Result<Response> {
    let upload = held.clone();
    let read = move || match files_in(&upload).and_then(|files| ReadDataSet::of(&files)) {
        Ok(data_set) => {
            let fault = data_set.check_labels().err();
            let view = DataSetView::of(&data_set.reading, focus);
            (view.map(|view| (view, data_set.reading.warnings)), fault)
        }
        Err(error) => (None, Some(error)),
    };
    let (preview, fault) = app.compute_in(Lane::Files, read).await?;
    let mut fields = held.fields.clone();
    let mut map = Vec::from_iter(held.fields.get("map").lines());
    let proposed = preview.iter().flat_map(|(view, _)| view.suggested_map.lines());
    let proposed = Vec::from_iter(proposed.filter(|line| !is_in_map(line, &map)));
    let has_proposal = !proposed.is_empty();
    map.extend(proposed);
    fields.take("map");
    fields.add("map", map.join("\n"));
    let form = match refusal.or(fault.map(AppError::from)) {
        Some(error) => Form::refused(fields, error)?,
        None => Form::new(fields),
    };
    Ok(form.respond(|form| DataSetForm { form, key, held, preview, has_proposal }))
}

fn is_in_map(line: &str, map: &[&str]) -> bool {
    map.iter().any(|other| other.trim() == line.trim())
}

pub(super) async fn show(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(query): Query<UploadQuery>,
    Query(focus): Query<Focus>,
) -> Result<Response> {
    match staging.get(&app, &query.upload)? {
        Some(held) => page(&app, query.upload, held, focus, None).await,
        None => {
            let (form, key, held) = Default::default();
            Ok(DataSetForm { form, key, held, preview: None, has_proposal: false }.into_response())
        }
    }
}

/// Adds a file's lines to the typed label map, where they can be seen and changed. If the file is no
/// text, the typed map stays.
fn gather_map(upload: &mut Upload) -> std::result::Result<(), AppError> {
    let typed = upload.fields.get("map").to_owned();
    let gathered = upload.gather_text("map");
    let text = upload.fields.take("map").pop().unwrap_or(typed);
    upload.fields.add("map", Vec::from_iter(text.trim().lines()).join("\n"));
    gathered?;
    Ok(())
}

/// Whether a form that was sent would be read as the upload that its page showed.
fn is_as_previewed(sent: &Upload, earlier: &Upload) -> bool {
    let mut settings = READ_OPTIONS.iter().map(|option| option.name).chain(["map", "labels"]);
    settings.all(|name| sent.fields.get(name) == earlier.fields.get(name))
        && !sent.has_files()
        && sent.fields.get(WITHOUT).is_empty()
}

/// Only what has been previewed is saved. A form that was changed gets a new preview instead.
pub(super) async fn submit(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(focus): Query<Focus>,
    mut upload: Upload,
) -> Result<Response> {
    app.writer()?;
    let mut refusal = gather_map(&mut upload).err();
    let mut is_saved = false;
    match staging.get(&app, upload.fields.get("upload")) {
        Ok(Some(mut earlier)) => {
            is_saved = upload.fields.has(SAVE, "true") && is_as_previewed(&upload, &earlier);
            upload.fields.all(WITHOUT).for_each(|field| earlier.remove_files(field));
            upload.keep_files_of(&earlier);
        }
        Ok(None) => {}
        Err(_) => upload.fields.add(EXPIRED, true),
    }
    if is_saved && refusal.is_none() {
        let name = upload.fields.get("name").trim();
        match async { app.add_data_set(files_in(&upload)?, name).await }.await {
            Ok(item) => return Ok(to_page(Work::Library, item.id).into_response()),
            Err(error) => refusal = Some(error),
        }
    }
    match refusal {
        Some(_) => page(&app, staging.hold(&app, upload.clone())?, upload, focus, refusal).await,
        None => Ok(staging.show_at(ADDRESS, &app, upload)?.into_response()),
    }
}

/// Opens the form with the parts of a log or a data set of the library.
pub(super) async fn start_from_item(
    app: App,
    Extension(staging): Extension<Staging>,
    Path(id): Path<i64>,
) -> Result<Redirect> {
    app.writer()?;
    let item = app.item(id).await?;
    let DataSetFiles { traces, reference, test, solution, labels, .. } =
        app.files_of_data_set(&item).await?;
    let mut upload = Upload::default();
    for (field, file) in PARTS.into_iter().zip([traces, reference, test, solution]) {
        file.into_iter().for_each(|file| upload.add_file(field, file));
    }
    upload.fields.add("name", &item.name);
    if !labels.is_all() {
        upload.fields.add("labels", "shared");
    }
    staging.show_at(ADDRESS, &app, upload)
}
