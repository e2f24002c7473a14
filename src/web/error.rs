//! One error type, shown as a page to people and as `application/problem+json` to programs.

use std::fmt::Display;

use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::Request;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Serialize;
use utoipa::ToSchema;

use super::error_pages::{ErrorPage, LoginAgain};
use super::field_titles::title_of;
use super::navigation::{came_from, is_navigation, is_update, page_of_form};
use crate::base::diagnostic::Diagnostic;
use crate::server::app::AppError;
use crate::server::store::StoreError;

pub(super) const PROBLEM_JSON: &str = "application/problem+json";

pub(super) type Result<T> = std::result::Result<T, Problem>;

/// What went wrong, after RFC 9457.
#[derive(Clone, Debug, Serialize, ToSchema)]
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

    /// The detail, with its field called as a page calls it.
    pub fn for_people(&self) -> String {
        match self.field.as_deref().and_then(title_of) {
            Some(title) => format!("{title}: {}", self.cause),
            None => self.cause.to_string(),
        }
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
                // There is no `Retry-After`, which would promise that nothing was stored.
                let detail = "the database failed; see whether it was done before you try again";
                Self::new(StatusCode::SERVICE_UNAVAILABLE, detail)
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

/// What it takes to answer an error, from a request that has been handed on.
struct Asker {
    address: Uri,
    /// A browser that follows a link to a download of the API is no program.
    is_program: bool,
    is_browser: bool,
    is_update: bool,
    is_form: bool,
    has_body: bool,
    came_from: Option<String>,
}

impl Asker {
    fn of(request: &Request) -> Self {
        let is_browser = is_navigation(request.headers());
        Self {
            address: request.uri().clone(),
            is_program: is_for_programs(request.uri().path()) && !is_browser,
            is_browser,
            is_update: is_update(request.headers()),
            is_form: !request.method().is_safe(),
            has_body: request.body().size_hint().exact() != Some(0),
            came_from: came_from(request.headers()),
        }
    }

    /// Where a person gets on, if there is a better place than a page with the error.
    fn way_on(&self, status: StatusCode) -> Option<Redirect> {
        if self.is_program || self.is_update {
            return None;
        }
        match status {
            // Leaving would lose what was entered.
            StatusCode::UNAUTHORIZED if self.is_browser && self.has_body => None,
            StatusCode::UNAUTHORIZED => {
                let back = match self.is_form {
                    true => self.came_from.clone().unwrap_or("/".to_owned()),
                    false => self.address.to_string(),
                };
                let next = String::from_iter(form_urlencoded::byte_serialize(back.as_bytes()));
                Some(Redirect::to(&format!("/login?next={next}")))
            }
            StatusCode::METHOD_NOT_ALLOWED
                if self.is_browser && !self.is_form && !is_for_programs(self.address.path()) =>
            {
                Some(Redirect::to(&page_of_form(&self.address)))
            }
            _ => None,
        }
    }

    fn page_for(self, problem: &Problem) -> String {
        if problem.status_code() == StatusCode::UNAUTHORIZED {
            return LoginAgain.to_string();
        }
        let page = ErrorPage {
            status: problem.status,
            title: problem.title,
            message: problem.for_people(),
            came_from: self.came_from,
            may_pass: problem.retry_seconds.is_some()
                || problem.status_code() == StatusCode::REQUEST_TIMEOUT,
            is_form: self.is_form,
        };
        page.to_string()
    }
}

/// Gives every error response its body, whoever made it.
pub(super) async fn present(request: Request, next: Next) -> Response {
    let asker = Asker::of(&request);
    let (mut parts, body) = next.run(request).await.into_parts();
    if let Some(redirect) = asker.way_on(parts.status) {
        return redirect.into_response();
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
    let (kind, text) = match asker.is_program {
        true => (PROBLEM_JSON, serde_json::to_string(&problem).unwrap_or_default()),
        false => ("text/html; charset=utf-8", asker.page_for(&problem)),
    };
    parts.status = problem.status_code();
    parts.headers.remove(CONTENT_LENGTH);
    parts.headers.insert(CONTENT_TYPE, HeaderValue::from_static(kind));
    Response::from_parts(parts, Body::from(text))
}
