//! Request bodies with a stated limit, and files as responses.

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

use super::error::{Problem, Result};
use crate::models::formats::size_text;

/// A body of at most `LIMIT` bytes. One that announces more is refused before it is read.
pub(super) struct Limited<const LIMIT: usize>(pub Bytes);

impl<S: Sync, const LIMIT: usize> FromRequest<S> for Limited<LIMIT> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let too_large = || {
            let detail = format!("the request is larger than the limit of {}", size_text(LIMIT));
            Problem::new(StatusCode::PAYLOAD_TOO_LARGE, detail)
        };
        let announced = request
            .headers()
            .get(CONTENT_LENGTH)
            .and_then(|value| value.to_str().ok()?.parse().ok());
        if announced.is_some_and(|length: u64| length > LIMIT as u64) {
            return Err(too_large());
        }
        // The only other failure is a client that hung up, and it reads no answer.
        to_bytes(request.into_body(), LIMIT).await.map(Self).map_err(|_| too_large())
    }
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
