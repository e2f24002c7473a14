//! One error type, shown as a page to people and as `application/problem+json` to programs.

use std::fmt::Display;

use askama::Template;
use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::base::diagnostic::Diagnostic;
use crate::server::app::AppError;
use crate::server::store::StoreError;

pub(super) const PROBLEM_JSON: &str = "application/problem+json";

pub(super) type Result<T> = std::result::Result<T, Problem>;

/// What went wrong, after RFC 9457.
#[derive(Clone, Debug, Serialize, ToSchema, Template)]
#[template(path = "error.html")]
pub(super) struct Problem {
    title: &'static str,
    status: u16,
    /// The cause and its place, in words.
    pub detail: String,
    /// The same without the field, for beside that field in a form.
    #[serde(skip)]
    pub cause: Box<str>,
    #[serde(skip)]
    retry_seconds: Option<u32>,
    /// The field at fault, such as `miners[1]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u32>,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        let detail = detail.into();
        Self {
            cause: detail.as_str().into(),
            retry_seconds: None,
            title: status.canonical_reason().unwrap_or("Error"),
            status: status.as_u16(),
            detail,
            field: None,
            line: None,
            column: None,
        }
    }

    pub fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    pub fn headers(&self) -> HeaderMap {
        let wait = self.retry_seconds.map(|seconds| (RETRY_AFTER, seconds.into()));
        let scheme = (self.status_code() == StatusCode::UNAUTHORIZED)
            .then(|| (WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")));
        wait.into_iter().chain(scheme).collect()
    }

    pub fn not_found(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, detail)
    }

    /// For a mistake of the server's, whose cause goes only to the log.
    pub fn fault(cause: impl Display) -> Self {
        tracing::error!("a request failed: {cause}");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, FAULT)
    }

    /// For an error that axum or tower made, which has at most a line of plain text.
    fn from_plain(status: StatusCode, text: &str) -> Self {
        let detail = match status {
            StatusCode::NOT_FOUND => "nothing is at this address",
            StatusCode::METHOD_NOT_ALLOWED => "this address does not take that method",
            _ if status.is_server_error() => FAULT,
            _ => text,
        };
        Self::new(status, detail)
    }
}

const FAULT: &str = "the server could not do this; its log has the cause";

impl From<Diagnostic> for Problem {
    fn from(mut diagnostic: Diagnostic) -> Self {
        let problem = Self::new(StatusCode::UNPROCESSABLE_ENTITY, diagnostic.to_string());
        Self {
            field: diagnostic.field.take(),
            cause: diagnostic.to_string().into(),
            line: diagnostic.line,
            column: diagnostic.column,
            ..problem
        }
    }
}

impl From<AppError> for Problem {
    fn from(error: AppError) -> Self {
        match error {
            AppError::Invalid(diagnostic) => diagnostic.into(),
            AppError::NotFound(detail) => Self::not_found(detail),
            AppError::Conflict(detail) => Self::new(StatusCode::CONFLICT, detail),
            AppError::LoginNeeded => Self::new(StatusCode::UNAUTHORIZED, error.to_string()),
            AppError::Forbidden(detail) => Self::new(StatusCode::FORBIDDEN, detail),
            AppError::OverQuota(detail) => Self::new(StatusCode::PAYLOAD_TOO_LARGE, detail),
            AppError::TooOften { seconds, .. } => Self {
                retry_seconds: seconds.try_into().ok(),
                ..Self::new(StatusCode::TOO_MANY_REQUESTS, error.to_string())
            },
            AppError::Busy => Self {
                retry_seconds: Some(5),
                ..Self::new(StatusCode::SERVICE_UNAVAILABLE, error.to_string())
            },
            AppError::Store(StoreError::Database(_)) => {
                tracing::error!(%error, "the database failed a request");
                let detail = "the database did not do this; try again, or see the server's log";
                Self {
                    retry_seconds: Some(5),
                    ..Self::new(StatusCode::SERVICE_UNAVAILABLE, detail)
                }
            }
            AppError::Store(_) | AppError::Fault(_) | AppError::Internal(_) => Self::fault(error),
        }
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        AppError::from(error).into()
    }
}

impl IntoResponse for Problem {
    /// The body is left to [`present`], which knows who is asking.
    fn into_response(self) -> Response {
        (self.status_code(), self.headers(), axum::Extension(self)).into_response()
    }
}

pub(super) fn is_for_programs(path: &str) -> bool {
    path.starts_with("/api/") || ["/healthz", "/metrics"].contains(&path)
}

/// Gives every error response its body, whoever made it.
pub(super) async fn present(request: Request, next: Next) -> Response {
    let is_api = is_for_programs(request.uri().path());
    let come_back_to =
        if request.method().is_safe() { request.uri().to_string() } else { "/".to_owned() };
    let (mut parts, body) = next.run(request).await.into_parts();
    if parts.status == StatusCode::UNAUTHORIZED && !is_api {
        let next: String = form_urlencoded::byte_serialize(come_back_to.as_bytes()).collect();
        return Redirect::to(&format!("/login?next={next}")).into_response();
    }
    let is_page = parts
        .headers
        .get(CONTENT_TYPE)
        .is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
    if parts.status.as_u16() < 400 || is_page {
        return Response::from_parts(parts, body);
    }
    let problem = match parts.extensions.remove::<Problem>() {
        Some(problem) => problem,
        None => {
            let text = to_bytes(body, 1 << 16).await.unwrap_or_default();
            Problem::from_plain(parts.status, &String::from_utf8_lossy(&text))
        }
    };
    let (kind, text) = match is_api {
        true => (PROBLEM_JSON, serde_json::to_string(&problem).unwrap_or_default()),
        false => ("text/html; charset=utf-8", problem.to_string()),
    };
    parts.status = problem.status_code();
    parts.headers.remove(CONTENT_LENGTH);
    parts.headers.insert(CONTENT_TYPE, HeaderValue::from_static(kind));
    Response::from_parts(parts, Body::from(text))
}
