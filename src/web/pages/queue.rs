//! The work that remains, and the workers that run it.

use askama::Template;
use askama_web::WebTemplate;

use super::wording;
use crate::server::app::{App, Queue};
use crate::web::error::Result;

#[derive(Template, WebTemplate)]
#[template(path = "queue.html")]
pub(super) struct QueuePage {
    queue: Queue,
}

pub(super) async fn show(app: App) -> Result<QueuePage> {
    Ok(QueuePage { queue: app.queue_state().await? })
}
