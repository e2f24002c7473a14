//! The parts of an address, as axum reads them, but refused with a [`Problem`].

#![expect(clippy::disallowed_types, reason = "this file wraps them")]

use std::error::Error;

use axum::extract::FromRequestParts;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri};
use serde::de::DeserializeOwned;

use super::error::{Problem, Result};
use crate::base::diagnostic::Diagnostic;

/// The parameters in a path. With a value that cannot be parsed, the path names nothing.
pub(super) struct Path<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        match axum::extract::Path::from_request_parts(parts, state).await {
            Ok(axum::extract::Path(value)) => Ok(Self(value)),
            Err(PathRejection::FailedToDeserializePathParams(error))
                if error.status().is_client_error() =>
            {
                Err(Problem::not_found(format!("nothing is at this address: {}", error.kind())))
            }
            Err(mistake) => Err(Problem::fault(mistake)),
        }
    }
}

/// The parameters in a query. A value that cannot be parsed is answered like one that is out of range.
pub(super) struct Query<T>(pub T);

impl<T: DeserializeOwned> Query<T> {
    pub fn try_from_uri(uri: &Uri) -> Result<Self> {
        match axum::extract::Query::try_from_uri(uri) {
            Ok(axum::extract::Query(value)) => Ok(Self(value)),
            Err(rejection) => Err(unreadable_query(&rejection)),
        }
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        Self::try_from_uri(&parts.uri)
    }
}

/// Among a rejection's causes is serde's error, which has the field at fault.
fn unreadable_query(rejection: &QueryRejection) -> Problem {
    type FieldError = serde_path_to_error::Error<serde::de::value::Error>;
    let mut causes = std::iter::successors(rejection.source(), |&cause| cause.source());
    match causes.find_map(|cause| cause.downcast_ref::<FieldError>()) {
        Some(error) => Diagnostic::new(error.inner().to_string()).at_path(error.path()).into(),
        None => Problem::new(StatusCode::UNPROCESSABLE_ENTITY, rejection.body_text()),
    }
}
