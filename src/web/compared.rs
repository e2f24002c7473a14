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
use crate::server::app::{App, AppError, Gathered};

/// Either experiments, or submissions to one challenge.
#[derive(Clone, Debug, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Chosen {
    /// Their ids, with commas between them or the parameter repeated.
    #[param(required = false)]
    pub experiments: Vec<i64>,
    /// Instead of experiments, the ids of submissions to one challenge.
    #[param(required = false)]
    pub submissions: Vec<i64>,
    /// Without `submissions`, it chooses your newest submissions to it, its leaders and its baselines.
    pub challenge: Option<i64>,
}

impl Chosen {
    fn parse(query: &str) -> Result<Self, Diagnostic> {
        let fields = Fields::parse(query.as_bytes());
        let challenge = fields.all("challenge").next();
        let chosen = Self {
            experiments: ids(&fields, "experiments")?,
            submissions: ids(&fields, "submissions")?,
            challenge: challenge.map(|id| number("challenge", id, "an id")).transpose()?,
        };
        if chosen.is_of_challenge() && !chosen.experiments.is_empty() {
            let cause = "they are not on a challenge's instances, so compare them apart from it";
            return Err(Diagnostic::new(cause).in_field("experiments"));
        }
        Ok(chosen)
    }

    pub fn is_of_challenge(&self) -> bool {
        self.challenge.is_some() || !self.submissions.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.experiments.is_empty() && !self.is_of_challenge()
    }

    /// The parameters that choose the same again.
    pub fn parameters(&self) -> Vec<(&'static str, String)> {
        let list = |ids: &[i64]| Vec::from_iter(ids.iter().map(i64::to_string)).join(",");
        let all = [
            ("experiments", list(&self.experiments)),
            ("challenge", list(self.challenge.as_slice())),
            ("submissions", list(&self.submissions)),
        ];
        all.into_iter().filter(|(_, value)| !value.is_empty()).collect()
    }

    /// Such as `experiments=3,7`.
    pub fn query(&self) -> String {
        let pairs = self.parameters().into_iter().map(|(name, ids)| format!("{name}={ids}"));
        Vec::from_iter(pairs).join("&")
    }
}

fn ids(fields: &Fields, name: &'static str) -> Result<Vec<i64>, Diagnostic> {
    let mut ids = Vec::new();
    for text in fields.all(name).flat_map(|list| list.split(',')) {
        let id = number(name, text, "ids such as 3,7")?;
        ids.extend((!ids.contains(&id)).then_some(id));
        Pool::check_count(name, ids.len())?;
    }
    Ok(ids)
}

#[derive(Clone, Debug)]
pub(super) struct Compared {
    pub chosen: Chosen,
    pub conditions: Conditions,
}

impl<S: Sync> FromRequestParts<S> for Compared {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Response> {
        let chosen = Chosen::parse(parts.uri.query().unwrap_or_default())
            .map_err(|error| Problem::from(error).into_response())?;
        let Query(conditions) =
            Query::try_from_uri(&parts.uri).map_err(IntoResponse::into_response)?;
        Ok(Self { chosen, conditions })
    }
}

impl Compared {
    pub async fn with_pool<T: Send + 'static>(
        &self,
        app: &App,
        site: &str,
        work: impl FnOnce(Pool, &Conditions) -> Result<T, Diagnostic> + Send + 'static,
    ) -> Result<T, AppError> {
        let gathered = self.gather(app, site).await?;
        let conditions = self.conditions.clone();
        gathered.compute(move |pool| work(pool, &conditions)).await
    }

    async fn gather(&self, app: &App, site: &str) -> Result<Gathered, AppError> {
        let Chosen { experiments, submissions, challenge } = &self.chosen;
        if self.chosen.is_of_challenge() {
            let chosen = app.chosen_submissions(*challenge, submissions).await?;
            app.gather_submissions(chosen, self.conditions.measure.as_deref(), site).await
        } else {
            app.gather_experiments(experiments, &self.conditions, site).await
        }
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
