//! Warnings about how a request was read, which any route of the API may have to give.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::body::{Body, to_bytes};
use axum::extract::{FromRequestParts, Request};
use axum::http::header::CONTENT_LENGTH;
use axum::http::request::Parts;
use axum::http::{Extensions, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde_json::{Map, Value};

use crate::server::mutex::locked;

/// Collects the warnings of one request, for [`add_to_answer`].
#[derive(Clone, Debug, Default)]
pub(in crate::web) struct Warnings(Arc<Mutex<Vec<String>>>);

impl Warnings {
    pub fn of(request: &Extensions) -> Self {
        request.get().cloned().unwrap_or_default()
    }

    pub fn add(&self, warning: String) {
        locked(&self.0).push(warning);
    }

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut locked(&self.0))
    }
}

impl<S: Sync> FromRequestParts<S> for Warnings {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self::of(&request.extensions))
    }
}

/// Appends a request's warnings to the list `warnings` of its answer. Every route that reads a
/// body answers with a JSON object.
pub(super) async fn add_to_answer(mut request: Request, next: Next) -> Response {
    let warnings = Warnings::default();
    request.extensions_mut().insert(warnings.clone());
    let response = next.run(request).await;
    let added = warnings.take();
    if added.is_empty() || !response.status().is_success() {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let Ok(bytes) = to_bytes(body, usize::MAX).await else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    let Ok(mut answer) = serde_json::from_slice::<Map<String, Value>>(&bytes) else {
        return Response::from_parts(parts, bytes.into());
    };
    if let Value::Array(list) = answer.entry("warnings").or_insert(Value::Array(Vec::new())) {
        list.extend(added.into_iter().map(Value::from));
    }
    parts.headers.remove(CONTENT_LENGTH);
    Response::from_parts(parts, Body::from(Value::Object(answer).to_string()))
}
