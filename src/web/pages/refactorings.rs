//! The form for a Z refactoring with the list of earlier ones, and the verdict on one.

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::form::Form;
use super::staging::Staging;
use super::wording;
use super::work::to_page;
use crate::formal::refactoring::wording as words;
use crate::formal::refactoring::{EXAMPLES, Options};
use crate::server::app::{App, Page, Refactoring, Status, Work};
use crate::web::error::{Problem, Result};
use crate::web::extract::{Path, Query};
use crate::web::fields::Fields;
use crate::web::refactoring::{DOCUMENTS, fields, request, source};
use crate::web::upload::Upload;

const PER_PAGE: u32 = 50;

#[derive(Template, WebTemplate)]
#[template(path = "refactorings.html")]
struct Refactorings {
    form: Form,
    page: Page<Refactoring>,
    cursor: Option<u64>,
}

impl Refactorings {
    fn is_live(&self) -> bool {
        self.page.items.iter().any(|job| job.status.is_active())
    }

    fn has_options(&self) -> bool {
        Options::FIELDS
            .into_iter()
            .chain(["retrieve", "before_includes", "after_includes", "held-files"])
            .any(|name| self.form.is_set_or_faulty(name))
    }
}

/// What fills the form.
#[derive(Deserialize)]
pub(super) struct ListQuery {
    example: Option<String>,
    #[serde(default)]
    wrong: bool,
    from: Option<i64>,
    cursor: Option<u64>,
}

pub(super) async fn list(app: App, Query(query): Query<ListQuery>) -> Result<Response> {
    let request = match (query.from, &query.example) {
        (Some(id), _) => Some(app.refactoring_request(&app.refactoring(id).await?).await?),
        (_, Some(name)) => {
            let example = EXAMPLES
                .iter()
                .find(|it| it.name == name)
                .ok_or_else(|| Problem::not_found("there is no such example"))?;
            Some(if query.wrong { example.wrong() } else { example.right() })
        }
        _ => None,
    };
    show_form(&app, Form::new(request.map(fields).unwrap_or_default()), query.cursor).await
}

async fn show_form(app: &App, form: Form, cursor: Option<u64>) -> Result<Response> {
    let page = app.refactorings(cursor, PER_PAGE).await?;
    Ok(form.respond(|form| Refactorings { form, page, cursor }))
}

pub(super) async fn submit(
    app: App,
    Extension(staging): Extension<Staging>,
    mut upload: Upload,
) -> Result<Response> {
    app.writer()?;
    let started = async {
        staging.add_held_files(&app, &mut upload)?;
        app.start_refactoring(request(&upload)?).await
    };
    let error = match started.await {
        Ok(job) => return Ok(to_page(Work::Refactorings, job.id).into_response()),
        Err(error) => error,
    };
    // A file's text goes into its box, where it can be mended.
    let mut typed = Fields::default();
    for field in DOCUMENTS.into_iter().chain(["scope"]).chain(Options::FIELDS) {
        typed.add(
            field,
            source(&upload, field)
                .ok()
                .flatten()
                .map_or(upload.fields.get(field).to_owned(), |it| it.text),
        );
    }
    DOCUMENTS.into_iter().for_each(|field| upload.remove_files(field));
    upload.fields = typed;
    show_form(&app, staging.refused(&app, upload, error)?, None).await
}

#[derive(Template, WebTemplate)]
#[template(path = "refactoring.html")]
pub(super) struct RefactoringPage {
    job: Refactoring,
    /// Whether the viewer may have its documents.
    shows_sources: bool,
}

pub(super) async fn show(app: App, Path(id): Path<i64>) -> Result<RefactoringPage> {
    let job = app.refactoring(id).await?;
    Ok(RefactoringPage { shows_sources: app.shows_sources(&job).await?, job })
}

pub(super) async fn add_to_library(app: App, Path(id): Path<i64>) -> Result<Redirect> {
    Ok(to_page(
        Work::Library,
        app.add_specification_to_library(&app.refactoring(id).await?).await?.id,
    ))
}
