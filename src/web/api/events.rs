//! Progress as server-sent events.

use std::convert::Infallible;
use std::time::Duration;

use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::stream::unfold;
use serde::Serialize;
use utoipa::ToSchema;

use crate::server::app::{App, AppError, Status};

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

/// How far an experiment or a batch has come.
#[derive(Clone, Copy, PartialEq, Serialize, ToSchema)]
#[schema(as = Progress)]
pub(super) struct Tally {
    pub status: Status,
    /// Trials that have ended, failed ones included.
    pub completed: u64,
    /// Completed trials that lack a score.
    pub failed: u64,
    pub total: u64,
}

/// One server-sent event.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the stream")]
pub(super) struct ProgressEvent {
    /// `progress`, and at last `end`.
    event: String,
    /// JSON with `status`, `completed`, `failed` and `total`.
    data: String,
}

/// A `progress` event at once and after each change, and one named `end` at the end. It stops
/// without that if the work is deleted or the client may not read it any more, which it learns by
/// asking again.
pub(super) fn follow<F>(
    app: App,
    first: Tally,
    look: impl Fn(App) -> F + Send + 'static,
) -> Response
where
    F: Future<Output = Result<Tally, AppError>> + Send,
{
    let events =
        unfold((app, look, None), move |(app, look, last): (App, _, Option<Tally>)| async move {
            let mut tally = last.unwrap_or(first);
            while Some(tally) == last {
                if !tally.status.is_active() {
                    return None;
                }
                tokio::time::sleep(BETWEEN_LOOKS).await;
                let asker = app.refreshed().await.ok()?;
                tally = look(asker).await.ok()?;
            }
            let event =
                Event::default().event(if tally.status.is_active() { "progress" } else { "end" });
            Some((Ok::<_, Infallible>(event.json_data(tally).ok()?), (app, look, Some(tally))))
        });
    // Without the header, nginx would hold the events back.
    ([("X-Accel-Buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default()))
        .into_response()
}
