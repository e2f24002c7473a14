//! Refuses a query parameter that its route does not describe. Passed over, a misspelt one would
//! give other numbers than were asked for.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{MatchedPath, Request, State};
use axum::http::Method;
use axum::middleware::Next;
use axum::response::Response;
use utoipa::openapi::path::ParameterIn;
use utoipa::openapi::{OpenApi, RefOr};

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::web::error::Result;
use crate::web::fields::Fields;

/// The names that each route's query may have, by method and path. A route that takes a form is
/// not here, since its query may hold the fields.
#[derive(Clone)]
pub(super) struct Known(Arc<HashMap<(Method, String), Vec<String>>>);

impl Known {
    pub fn of(document: &OpenApi) -> Self {
        let mut known = HashMap::new();
        for (path, item) in &document.paths.paths {
            for (method, operation) in [
                (Method::GET, &item.get),
                (Method::POST, &item.post),
                (Method::DELETE, &item.delete),
            ] {
                let Some(operation) = operation else { continue };
                let mut bodies = operation
                    .request_body
                    .iter()
                    .filter_map(inline)
                    .flat_map(|body| body.content.keys());
                if !bodies.any(|kind| kind == "multipart/form-data") {
                    let parameters = operation.parameters.iter().flatten().filter_map(inline);
                    let in_query = parameters.filter(|it| it.parameter_in == ParameterIn::Query);
                    known.insert(
                        (method, path.clone()),
                        in_query.map(|it| it.name.clone()).collect(),
                    );
                }
            }
        }
        Self(Arc::new(known))
    }
}

fn inline<T>(part: &RefOr<T>) -> Option<&T> {
    if let RefOr::T(part) = part { Some(part) } else { None }
}

pub(super) async fn check(
    State(known): State<Known>,
    path: MatchedPath,
    request: Request,
    next: Next,
) -> Result<Response> {
    let sent = Fields::parse(request.uri().query().unwrap_or_default().as_bytes());
    if let Some(names) = known.0.get(&(request.method().clone(), path.as_str().to_owned()))
        && let Some(name) = sent.names().find(|name| !names.iter().any(|it| it == name))
    {
        let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        let cause = format!("there is no parameter {}; this takes {names}", quoted(name));
        return Err(Diagnostic::new(cause).in_field(name).into());
    }
    Ok(next.run(request).await)
}
