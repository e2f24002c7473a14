//! Publishing, cancelling and deleting, which are the same for every kind of work.

use askama::Template;
use askama_web::WebTemplate;
use axum::response::{IntoResponse, Redirect, Response};

use super::form::Form;
use crate::server::app::{App, PrivateInput, Work};
use crate::web::error::Result;
use crate::web::extract::Path;
use crate::web::fields::Fields;

#[derive(Template, WebTemplate)]
#[template(path = "delete.html")]
pub(super) struct ConfirmDelete {
    work: Work,
    id: i64,
    name: String,
}

pub(super) fn to_page(work: Work, id: i64) -> Redirect {
    Redirect::to(&format!("/{work}/{id}"))
}

pub(super) async fn cancel(app: App, Path((work, id)): Path<(Work, i64)>) -> Result<Redirect> {
    app.cancel_job(work, id).await?;
    Ok(to_page(work, id))
}

pub(super) async fn confirm_delete(
    app: App,
    Path((work, id)): Path<(Work, i64)>,
) -> Result<ConfirmDelete> {
    Ok(ConfirmDelete { work, id, name: app.changeable(work, id).await? })
}

pub(super) async fn delete(app: App, Path((work, id)): Path<(Work, i64)>) -> Result<Redirect> {
    app.delete(work, id).await?;
    let list = if work == Work::Submissions { Work::Challenges } else { work };
    Ok(Redirect::to(&format!("/{list}")))
}

#[derive(Template, WebTemplate)]
#[template(path = "publish.html")]
struct ConfirmPublish {
    work: Work,
    id: i64,
    name: String,
    inputs: Vec<PrivateInput>,
    form: Form,
}

async fn publishing_page(app: &App, work: Work, id: i64, form: Form) -> Result<Response> {
    let name = app.owned_name(work, id).await?;
    let inputs = app.private_inputs(work, id).await?;
    Ok(form.respond(|form| ConfirmPublish { work, id, name, inputs, form }))
}

pub(super) async fn confirm_publish(
    app: App,
    Path((work, id)): Path<(Work, i64)>,
) -> Result<Response> {
    publishing_page(&app, work, id, Form::default()).await
}

pub(super) async fn publish(
    app: App,
    Path((work, id)): Path<(Work, i64)>,
    fields: Fields,
) -> Result<Response> {
    let inputs = Vec::from_iter(fields.all("with"));
    match app.publish(work, id, &inputs).await {
        Ok(()) => Ok(to_page(work, id).into_response()),
        Err(error) => publishing_page(&app, work, id, Form::refused(fields, error)?).await,
    }
}

pub(super) async fn unpublish(app: App, Path((work, id)): Path<(Work, i64)>) -> Result<Redirect> {
    app.unpublish(work, id).await?;
    // An administrator who withdraws another's work no longer sees it.
    Ok(if app.changeable(work, id).await.is_ok() { to_page(work, id) } else { Redirect::to("/") })
}
