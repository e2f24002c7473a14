//! What the forms of a challenge's and a submission's page do.

use axum::Extension;
use axum::response::{IntoResponse, Redirect, Response};

use super::challenge::{BoardQuery, Forms, HeldFiles, page};
use super::competition_fields;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::server::app::{App, Work};
use crate::web::error::Result;
use crate::web::extract::Path;
use crate::web::fields::Fields;
use crate::web::pages::form::Form;
use crate::web::pages::staging::Staging;
use crate::web::pages::work::to_page;
use crate::web::upload::{FILES, Upload};

pub(in crate::web::pages) async fn enter(
    app: App,
    Path(id): Path<i64>,
    Extension(staging): Extension<Staging>,
    mut upload: Upload,
) -> Result<Response> {
    if let Ok(Some(earlier)) = staging.get(&app, upload.fields.get("upload")) {
        upload.keep_files_of(&earlier);
    }
    let fields = &upload.fields;
    let name = fields.get("name").trim();
    let files = upload.files(FILES).to_vec();
    let entered = async {
        if files.is_empty() && !fields.get("upload").is_empty() {
            let cause = "the files are no longer held; choose them again";
            return Err(Diagnostic::new(cause).in_field(FILES).into());
        }
        app.enter(id, name, files, upload.options("")?, fields.has("publish", "true")).await
    };
    let form = match entered.await {
        Ok(report) => return Ok(to_page(Work::Submissions, report.submission.id).into_response()),
        Err(error) => Form::refused(upload.fields.clone(), error)?,
    };
    let description = match upload.files(FILES) {
        [] => None,
        [file] => Some(file.path.clone()),
        files => Some(counted(files.len(), "file")),
    };
    let held = match description {
        Some(description) => Some(HeldFiles { key: staging.hold(&app, upload)?, description }),
        None => None,
    };
    page(&app, id, BoardQuery::default(), Forms { upload: form, held, ..Forms::default() }).await
}

pub(in crate::web::pages) async fn enter_miner(
    app: App,
    Path(id): Path<i64>,
    fields: Fields,
) -> Result<Response> {
    let miner = format!("{}:{}", fields.get("miner"), fields.get("parameters").trim());
    let name = fields.get("name").trim();
    let published = fields.has("publish", "true");
    match app.enter_miner(id, name, miner.trim_end_matches(':'), published).await {
        Ok(report) => Ok(to_page(Work::Submissions, report.submission.id).into_response()),
        Err(error) => {
            let sent = Forms { run: Form::refused(fields, error)?, ..Forms::default() };
            page(&app, id, BoardQuery::default(), sent).await
        }
    }
}

pub(in crate::web::pages) async fn change_competition(
    app: App,
    Path(id): Path<i64>,
    fields: Fields,
) -> Result<Response> {
    let changed = async { app.change_competition(id, &competition_fields::change(&fields)?).await };
    match changed.await {
        Ok(_) => Ok(to_page(Work::Challenges, id).into_response()),
        Err(error) => {
            let sent = Forms { terms: Form::refused(fields, error)?, ..Forms::default() };
            page(&app, id, BoardQuery::default(), sent).await
        }
    }
}

pub(in crate::web::pages) async fn choose(app: App, Path(id): Path<i64>) -> Result<Redirect> {
    app.choose_entry(id).await?;
    Ok(to_page(Work::Submissions, id))
}
