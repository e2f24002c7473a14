//! The work that remains, and the workers that run it.

use askama::Template;
use askama_web::WebTemplate;
use axum::response::Redirect;

use super::wording;
use crate::server::app::{App, Queue, Work};
use crate::web::error::Result;
use crate::web::extract::Path;

#[derive(Template, WebTemplate)]
#[template(path = "queue.html")]
pub(super) struct QueuePage {
    queue: Queue,
}

pub(super) async fn show(app: App) -> Result<QueuePage> {
    Ok(QueuePage { queue: app.queue_state().await? })
}

pub(super) async fn cancel(app: App, Path((work, id)): Path<(Work, i64)>) -> Result<Redirect> {
    app.cancel_job(work, id).await?;
    Ok(Redirect::to("/queue"))
}
