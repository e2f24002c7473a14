//! The bodies of requests and answers, which take bounded memory however slow their clients are.
//!
//! `spool.rs` holds bytes in memory while there is room, and else in a temporary file.
//! `receiving.rs` fills one from a request, and `sending.rs` empties one into an answer.

mod receiving;
mod sending;
mod spool;

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::connections::Activity;
use receiving::Allowance;
pub(super) use receiving::{Limited, receive};
pub(super) use spool::{MAX_UPLOAD_BYTES, Rooms};

/// Lets a request take room for its body until it is answered, and spools a large answer.
pub(super) async fn bound(
    State(rooms): State<Rooms>,
    mut request: Request,
    next: Next,
) -> Response {
    let activity = request.extensions().get::<Arc<Activity>>().cloned();
    // These files are a part of the program, so sending them takes no memory.
    let is_embedded =
        ["/static/", "/api/docs/"].iter().any(|it| request.uri().path().starts_with(it));
    let allowance = Allowance::new(rooms.clone());
    request.extensions_mut().insert(allowance.clone());
    let response = next.run(request).await;
    drop(allowance);
    if is_embedded { response } else { sending::spooled(response, rooms, activity) }
}

/// A file that a browser saves under `name`.
pub(super) fn download(name: &str, content_type: &'static str, body: impl Into<Body>) -> Response {
    let plain: String = name
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() || "._".contains(c) { c } else { '-' })
        .collect();
    let headers = [
        (CONTENT_TYPE, content_type.to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{plain}\"")),
    ];
    (headers, body.into()).into_response()
}
