//! A form as it is shown: what was typed, and why it was refused.

use axum::response::{IntoResponse, Response};

use super::wording::sentence;
use crate::models::formats::{Applies, OptionField, READ_OPTIONS};
use crate::server::app::AppError;
use crate::web::error::{Problem, Result};
use crate::web::field_titles::{input_of, title_of};
use crate::web::fields::Fields;

#[derive(Clone, Debug, Default)]
pub(super) struct Form {
    pub fields: Fields,
    pub problem: Option<Problem>,
}

impl Form {
    pub fn new(fields: Fields) -> Self {
        Self { fields, problem: None }
    }

    /// The form with an error that the user can mend. Any other error gets a page of its own.
    pub fn refused(fields: Fields, error: AppError) -> Result<Self> {
        match error {
            AppError::Invalid(_)
            | AppError::Busy
            | AppError::OverQuota(_)
            | AppError::TooOften { .. }
            | AppError::Conflict(_) => Ok(Self { fields, problem: Some(error.into()) }),
            other => Err(other.into()),
        }
    }

    /// The form that was sent, with the outcome of the work that it asked for, or else with the error.
    pub fn answered<T>(
        fields: Fields,
        result: std::result::Result<T, AppError>,
    ) -> Result<(Self, Option<T>)> {
        Ok(match result {
            Ok(outcome) => (Self::new(fields), Some(outcome)),
            Err(error) => (Self::refused(fields, error)?, None),
        })
    }

    pub fn get(&self, name: &str) -> &str {
        self.fields.get(name)
    }

    /// The input or group that the error is about: `miners` for `miners[1]`.
    pub fn faulty_input(&self) -> Option<&str> {
        self.problem.as_ref()?.field.as_deref().map(input_of)
    }

    /// What the page calls that input.
    pub fn faulty_title(&self) -> Option<String> {
        title_of(self.faulty_input()?)
    }

    pub fn error_in(&self, name: &str) -> Option<String> {
        let problem = self.problem.as_ref().filter(|_| self.faulty_input() == Some(name))?;
        Some(sentence(&problem.cause))
    }

    /// Whether an input has a value or an error, so that the page must not fold it away.
    pub fn is_set_or_faulty(&self, name: &str) -> bool {
        !self.get(name).is_empty() || self.error_in(name).is_some()
    }

    /// The whole error, for the top of the form.
    pub fn error(&self) -> Option<String> {
        self.problem.as_ref().map(Problem::for_people)
    }

    /// The reading options for `models`, for `traces` or for any file, each with its field's name.
    pub fn read_options(&self, prefix: &str, files: &str) -> Vec<(String, &'static OptionField)> {
        let applies = |option: &&OptionField| {
            !matches!(
                (files, option.applies),
                ("models", Applies::ToTraces) | ("traces", Applies::ToModels)
            )
        };
        READ_OPTIONS
            .iter()
            .filter(applies)
            .map(|option| (format!("{prefix}{}", option.name), option))
            .collect()
    }

    pub fn has_read_options(&self, prefix: &str) -> bool {
        self.read_options(prefix, "any").iter().any(|(name, _)| !self.get(name).is_empty())
    }

    /// A page that shows this form, with the status of its error.
    pub fn respond<Page: IntoResponse>(self, page: impl FnOnce(Self) -> Page) -> Response {
        match self.problem.clone() {
            Some(problem) => (problem.status_code(), problem.headers(), page(self)).into_response(),
            None => page(self).into_response(),
        }
    }
}
