//! The part of a query that says which results are put together.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use utoipa::IntoParams;

use super::error::Problem;
use super::extract::Query;
use super::fields::{Fields, number};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::report::comparison::{Comparison, Conditions, Pool, Selection};
use crate::server::app::{App, AppError};

#[derive(Clone, Debug, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Experiments {
    /// Their ids, with commas between them or the parameter repeated.
    pub experiments: Vec<i64>,
}

impl Experiments {
    fn parse(query: &str) -> Result<Self, Diagnostic> {
        let (fields, mut experiments) = (Fields::parse(query.as_bytes()), Vec::new());
        for text in fields.all("experiments").flat_map(|list| list.split(',')) {
            let id = number("experiments", text, "ids such as 3,7")?;
            experiments.extend((!experiments.contains(&id)).then_some(id));
            Pool::check_count(experiments.len())?;
        }
        Ok(Self { experiments })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Compared {
    pub ids: Vec<i64>,
    pub conditions: Conditions,
}

impl<S: Sync> FromRequestParts<S> for Compared {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Response> {
        let Experiments { experiments: ids } =
            Experiments::parse(parts.uri.query().unwrap_or_default())
                .map_err(|error| Problem::from(error).into_response())?;
        let Query(conditions) =
            Query::try_from_uri(&parts.uri).map_err(IntoResponse::into_response)?;
        Ok(Self { ids, conditions })
    }
}

impl Compared {
    /// Such as `3,7`.
    pub fn list(&self) -> String {
        self.ids.iter().map(i64::to_string).collect::<Vec<_>>().join(",")
    }

    pub async fn with_pool<T: Send + 'static>(
        &self,
        app: &App,
        site: &str,
        work: impl FnOnce(Pool, &Conditions) -> Result<T, Diagnostic> + Send + 'static,
    ) -> Result<T, AppError> {
        let (measure, conditions) = (self.conditions.measure.as_deref(), self.conditions.clone());
        app.compare(&self.ids, measure, site, move |pool| work(pool, &conditions)).await
    }

    pub async fn compare<T: Send + 'static>(
        &self,
        app: &App,
        site: &str,
        selection: Selection,
        work: impl FnOnce(Comparison) -> Result<T, Diagnostic> + Send + 'static,
    ) -> Result<T, AppError> {
        let work = move |pool, conditions: &Conditions| {
            work(Comparison::new(pool, conditions, &selection)?)
        };
        self.with_pool(app, site, work).await
    }
}
