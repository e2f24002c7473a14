//! Getting an experiment's traces, and uploading the models that were mined from them.

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::response::{IntoResponse, Redirect, Response};

use super::form::Form;
use super::staging::Staging;
use super::wording;
use crate::benchmark::report::comparison::MAX_EXPERIMENTS;
use crate::server::app::{App, Experiment, UPLOADS_LISTED};
use crate::web::error::Result;
use crate::web::extract::Path;
use crate::web::upload::{FILES, Upload};

/// What an experiment's pages say of uploads.
pub(super) struct Uploads {
    /// The experiment that its own models were made for, if they were uploaded.
    pub origin: Option<Experiment>,
    /// The experiments whose models were made for it, newest first.
    pub listed: Vec<Experiment>,
    /// Why it takes none, if that is so.
    pub obstacle: Option<String>,
}

impl Uploads {
    pub async fn of(app: &App, experiment: &Experiment) -> Result<Self> {
        Ok(Self {
            origin: app.origin_of(experiment).await?,
            listed: app.uploads_for(experiment).await?,
            obstacle: app.obstacle_to_uploads(experiment).await?,
        })
    }

    pub fn may_have_older(&self) -> bool {
        self.listed.len() == UPLOADS_LISTED as usize
    }

    pub fn is_live(&self) -> bool {
        self.listed.iter().any(|upload| upload.status.is_active())
    }

    /// As many as a comparison has room for beside the experiment itself.
    pub fn compared(&self) -> &[Experiment] {
        &self.listed[..self.listed.len().min(MAX_EXPERIMENTS - 1)]
    }
}

#[derive(Template, WebTemplate)]
#[template(path = "uploads.html")]
struct UploadsPage {
    experiment: Experiment,
    uploads: Uploads,
    /// The names of its instances.
    names: Vec<String>,
    form: Form,
}

async fn page(app: &App, id: i64, form: Form) -> Result<Response> {
    let experiment = app.experiment(id).await?;
    let uploads = Uploads::of(app, &experiment).await?;
    let names = experiment.plan()?.instance_names().unwrap_or_default();
    Ok(form.respond(|form| UploadsPage { experiment, uploads, names, form }))
}

pub(super) async fn show(app: App, Path(id): Path<i64>) -> Result<Response> {
    page(&app, id, Form::default()).await
}

pub(super) async fn upload(
    app: App,
    Path(id): Path<i64>,
    Extension(staging): Extension<Staging>,
    mut upload: Upload,
) -> Result<Response> {
    let queued = async {
        staging.add_held_files(&app, &mut upload)?;
        let name = upload.fields.get("name").trim();
        app.upload_models(id, name, upload.files(FILES).to_vec(), upload.options("")?, None).await
    };
    match queued.await {
        Ok(new) => {
            Ok(Redirect::to(&format!("/compare?experiments={id},{}", new.id)).into_response())
        }
        Err(error) => page(&app, id, staging.refused(&app, upload, error)?).await,
    }
}
