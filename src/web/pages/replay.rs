//! The form that runs a bundle again.

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::response::{IntoResponse, Response};

use super::experiments::to_results;
use super::form::Form;
use super::staging::Staging;
use crate::processes::sandbox::Confinement;
use crate::server::app::App;
use crate::web::error::Result;
use crate::web::upload::{FILES, Upload};

#[derive(Template, WebTemplate)]
#[template(path = "replay.html")]
struct ReplayPage {
    form: Form,
    confinement: Option<Confinement>,
}

fn page(app: &App, form: Form) -> Response {
    form.respond(|form| ReplayPage { form, confinement: app.confinement().ok() })
}

pub(super) async fn show(app: App) -> Result<Response> {
    app.writer()?;
    Ok(page(&app, Form::default()))
}

pub(super) async fn start(
    app: App,
    Extension(staging): Extension<Staging>,
    mut upload: Upload,
) -> Result<Response> {
    let started = async {
        staging.add_held_files(&app, &mut upload)?;
        app.replay(upload.files(FILES), upload.fields.has("run_programs", "true"), None).await
    };
    match started.await {
        Ok(experiment) => Ok(to_results(&experiment).into_response()),
        Err(error) => Ok(page(&app, staging.refused(&app, upload, error)?)),
    }
}
