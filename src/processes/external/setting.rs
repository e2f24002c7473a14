//! A parameter that a manifest declares.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::diagnostic::quoted;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged, expecting = "expected a number, a text in quotes, true or false")]
#[schema(as = ParameterValue)]
pub enum Value {
    Flag(bool),
    Whole(i64),
    Number(f64),
    Text(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(value) => value.fmt(f),
            Self::Whole(value) => value.fmt(f),
            // Adding zero turns -0 into 0, so that equal values are spelled alike.
            Self::Number(value) => (value + 0.0).fmt(f),
            Self::Text(value) => value.fmt(f),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "a table with a `default`")]
#[schema(as = MinerParameter)]
#[non_exhaustive]
pub struct Setting {
    /// Its type is that of every value.
    pub default: Value,
    #[serde(default)]
    pub help: String,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// If there are any, no other value is allowed.
    #[serde(default)]
    pub choices: Vec<Value>,
}

impl Setting {
    /// What it allows, in words.
    pub fn allowed(&self) -> String {
        if !self.choices.is_empty() {
            return format!(
                "one of {}",
                self.choices.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
            );
        }
        let sort = match self.default {
            Value::Flag(_) => "true or false",
            Value::Whole(_) => "a whole number",
            Value::Number(_) => "a number",
            Value::Text(_) => "a text without commas",
        };
        match (self.min, self.max) {
            (Some(min), Some(max)) => format!("{sort} from {min} to {max}"),
            (Some(min), None) => format!("{sort} of at least {min}"),
            (None, Some(max)) => format!("{sort} of at most {max}"),
            (None, None) => sort.to_owned(),
        }
    }

    /// The one spelling of an allowed value.
    pub(super) fn spell(&self, name: &str, text: &str) -> Result<String, String> {
        let is_within = |number: f64| {
            number.is_finite()
                && self.min.is_none_or(|min| number >= min)
                && self.max.is_none_or(|max| number <= max)
        };
        let value = match self.default {
            Value::Flag(_) => text.parse().ok().map(Value::Flag),
            Value::Whole(_) => {
                text.parse().ok().filter(|&number| is_within(number as f64)).map(Value::Whole)
            }
            Value::Number(_) => {
                text.parse().ok().filter(|&number| is_within(number)).map(Value::Number)
            }
            Value::Text(_) => (text == text.trim()
                && !text.contains(|c: char| c == ',' || c.is_control()))
            .then(|| Value::Text(text.to_owned())),
        };
        let is_choice = |spelled: &String| {
            self.choices.is_empty()
                || self.choices.iter().any(|choice| choice.to_string() == *spelled)
        };
        (value.map(|value| value.to_string()).filter(is_choice))
            .ok_or_else(|| format!("`{name}` must be {}, not {}", self.allowed(), quoted(text)))
    }

    pub(super) fn check(&self, name: &str) -> Result<(), String> {
        let is_number = matches!(self.default, Value::Whole(_) | Value::Number(_));
        if self.min.iter().chain(&self.max).any(|bound| !is_number || !bound.is_finite()) {
            return Err("`min` and `max` must be finite, and are for numbers only".to_owned());
        }
        let without_choices = Self { choices: Vec::new(), ..self.clone() };
        self.choices
            .iter()
            .try_for_each(|choice| without_choices.spell(name, &choice.to_string()).map(drop))?;
        self.spell(name, &self.default.to_string()).map(drop)
    }
}
