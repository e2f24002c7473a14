//! Request bodies with a stated limit, and files as responses.

use std::error::Error;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use tower_http::timeout::{TimeoutBody, TimeoutError};

use super::error::{Problem, Result};
use crate::models::formats::size_text;

/// How long a body may bring nothing. An upload that goes on may take any time.
const LONGEST_SILENCE: Duration = Duration::from_secs(5 * 60);

/// A body of at most `LIMIT` bytes. One that announces more is refused before it is read.
pub(super) struct Limited<const LIMIT: usize>(pub Bytes);

impl<S: Sync, const LIMIT: usize> FromRequest<S> for Limited<LIMIT> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        read(request.into_body(), LIMIT, LONGEST_SILENCE).await.map(Self)
    }
}

async fn read(body: Body, limit: usize, silence: Duration) -> Result<Bytes> {
    let too_large = || {
        let detail = format!("the request is larger than the limit of {}", size_text(limit));
        Problem::new(StatusCode::PAYLOAD_TOO_LARGE, detail)
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    to_bytes(Body::new(TimeoutBody::new(silence, body)), limit).await.map_err(|error| {
        let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
        if causes.any(|cause| cause.is::<TimeoutError>()) {
            let detail = format!("no more of the request came for {} s", silence.as_secs());
            return Problem::new(StatusCode::REQUEST_TIMEOUT, detail);
        }
        // The only other failure is a client that hung up, and it reads no answer.
        too_large()
    })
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

#[cfg(test)]
mod tests {
    use futures_util::stream;

    use super::*;

    #[tokio::test]
    async fn a_body_that_stalls_is_told_from_one_that_is_too_large() {
        let stalled = Body::from_stream(stream::pending::<std::io::Result<Bytes>>());
        let problem = read(stalled, 4, Duration::ZERO).await.unwrap_err();
        assert_eq!(problem.status_code(), StatusCode::REQUEST_TIMEOUT);
        let chunked = || Body::from_stream(stream::iter(["ab", "cd"].map(std::io::Result::Ok)));
        assert_eq!(read(chunked(), 4, LONGEST_SILENCE).await.unwrap(), "abcd");
        let problem = read(chunked(), 3, LONGEST_SILENCE).await.unwrap_err();
        assert_eq!(problem.status_code(), StatusCode::PAYLOAD_TOO_LARGE);
    }
}
