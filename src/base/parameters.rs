//! The `name:key=value,key=value` notation, and the descriptions that give it meaning.
//!
//! A miner, strategy or measure describes itself once, as a [`Kind`]. Validation, help texts,
//! the form and the API's catalogue all come from that description.

use std::fmt::Display;

use serde::Serialize;
use utoipa::ToSchema;

use crate::base::diagnostic::{Diagnostic, DiagnosticKind, quoted};

/// The longest text that names one thing with its parameters.
const MAX_TEXT_LENGTH: usize = 400;

/// A setting, which is a number unless it has a `default_text`.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Parameter {
    pub name: &'static str,
    pub help: &'static str,
    /// Whether only whole numbers are allowed.
    pub whole: bool,
    pub min: f64,
    pub max: f64,
    pub default: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_text: Option<&'static str>,
}

impl Parameter {
    pub const fn whole(
        name: &'static str,
        [min, default, max]: [u32; 3],
        help: &'static str,
    ) -> Self {
        Self {
            name,
            help,
            whole: true,
            min: min as f64,
            max: max as f64,
            default: default as f64,
            default_text: None,
        }
    }

    pub const fn probability(name: &'static str, default: f64, help: &'static str) -> Self {
        Self { name, help, whole: false, min: 0.0, max: 1.0, default, default_text: None }
    }

    pub const fn text(name: &'static str, default: &'static str, help: &'static str) -> Self {
        Self { max: 0.0, default_text: Some(default), ..Self::probability(name, 0.0, help) }
    }

    pub fn spelled_default(&self) -> String {
        self.default_text.map_or_else(|| self.default.to_string(), String::from)
    }

    /// The one spelling of an allowed value.
    fn parse(&self, text: &str) -> Result<String, Diagnostic> {
        if self.default_text.is_some() {
            return (!text.is_empty())
                .then(|| text.to_owned())
                .ok_or_else(|| Diagnostic::new(format!("`{}` must not be empty", self.name)));
        }
        let allowed = |value: &f64| {
            (self.min..=self.max).contains(value) && (!self.whole || value.fract() == 0.0)
        };
        let value = text.parse().ok().filter(allowed).ok_or_else(|| {
            let Self { name, min, max, .. } = self;
            let sort = if self.whole { "a whole number" } else { "a number" };
            let text = quoted(text);
            Diagnostic::new(format!("`{name}` must be {sort} from {min} to {max}, not {text}"))
        })?;
        // Adding zero turns -0 into 0, so that equal values are spelled alike.
        Ok((value + 0.0).to_string())
    }
}

/// `name:key=value,…` taken apart.
#[derive(Debug)]
pub struct Notation<'a> {
    pub name: &'a str,
    pub settings: Vec<(&'a str, &'a str)>,
}

impl<'a> Notation<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Diagnostic> {
        if text.len() > MAX_TEXT_LENGTH || text.contains(char::is_control) {
            return Err(Diagnostic::new(format!(
                "{} must be one line of at most {MAX_TEXT_LENGTH} characters",
                quoted(text)
            )));
        }
        let (name, rest) = text.split_once(':').unwrap_or((text, ""));
        let mut settings: Vec<(&str, &str)> = Vec::new();
        for setting in rest.split(',').filter(|part| !part.trim().is_empty()) {
            let Some((key, value)) = setting.split_once('=') else {
                return Err(Diagnostic::new(format!(
                    "{} is not of the form key=value; write name:key=value,key=value",
                    quoted(setting.trim())
                )));
            };
            let key = key.trim();
            if settings.iter().any(|&(earlier, _)| earlier == key) {
                return Err(Diagnostic::new(format!("{} is set twice", quoted(key))));
            }
            settings.push((key, value.trim()));
        }
        let name = name.trim();
        Ok(Self { name, settings })
    }

    pub fn unknown_parameter<'k>(
        &self,
        key: &str,
        known: impl Iterator<Item = &'k str>,
    ) -> Diagnostic {
        let known =
            Some(listed(known)).filter(|list| !list.is_empty()).unwrap_or("none".to_owned());
        Diagnostic::new(format!(
            "{} has no parameter {}; it takes {known}",
            quoted(self.name),
            quoted(key)
        ))
        .of_kind(DiagnosticKind::UnknownParameter)
    }

    /// Checks the settings against `parameters`, and fills in the defaults.
    pub fn arguments(&self, parameters: &[Parameter]) -> Result<Arguments, Diagnostic> {
        let mut values: Vec<_> = parameters.iter().map(|p| (p.name, p.spelled_default())).collect();
        for &(key, text) in &self.settings {
            let Some(index) = parameters.iter().position(|p| p.name == key) else {
                return Err(self.unknown_parameter(key, parameters.iter().map(|p| p.name)));
            };
            values[index].1 = parameters[index].parse(text)?;
        }
        Ok(Arguments(values))
    }
}

/// A checked value for each parameter, in the order of their description.
#[derive(Clone, Debug, PartialEq)]
pub struct Arguments(Vec<(&'static str, String)>);

impl Arguments {
    /// # Panics
    /// If no such parameter was described, which is a mistake in the caller, not in the input.
    pub fn text(&self, name: &str) -> &str {
        let found = self.0.iter().find(|&&(key, _)| key == name);
        &found.expect("only described parameters are asked for").1
    }

    /// As [`Arguments::text`], for a number.
    pub fn number(&self, name: &str) -> f64 {
        self.text(name).parse().expect("only numbers are asked for as numbers")
    }

    /// As [`Arguments::number`], for a whole number.
    pub fn count(&self, name: &str) -> usize {
        self.number(name) as usize
    }

    /// The notation with every parameter spelled out.
    pub fn spelled_out(&self, name: &str) -> String {
        spelled_out(name, self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// A name and its settings in the notation.
pub fn spelled_out(
    name: &str,
    settings: impl IntoIterator<Item = (impl Display, impl Display)>,
) -> String {
    let mut text = name.to_owned();
    for (index, (key, value)) in settings.into_iter().enumerate() {
        text += &format!("{}{key}={value}", if index == 0 { ':' } else { ',' });
    }
    text
}

/// What people are told about a miner, strategy or measure.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Description {
    pub name: &'static str,
    pub summary: &'static str,
    #[schema(value_type = Vec<Parameter>)]
    pub parameters: &'static [Parameter],
    /// It rises whenever the same input would give another result.
    #[serde(skip)]
    pub version: u32,
}

impl Description {
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        let parameters = &[];
        Self { name, summary, parameters, version: 1 }
    }

    /// Results of other versions are never taken for this one's.
    #[must_use]
    pub const fn in_version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    #[must_use]
    pub const fn with(self, parameters: &'static [Parameter]) -> Self {
        Self { parameters, ..self }
    }
}

/// An entry of a catalogue: its description, and how to make one from checked arguments.
pub struct Kind<T> {
    pub description: Description,
    pub build: fn(&Arguments) -> T,
}

/// Something that a user picked and set up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice<T> {
    /// What results call it: the text as the user wrote it.
    pub label: String,
    /// The same with every default filled in. Equal choices have equal complete texts.
    pub complete: String,
    /// What was picked.
    pub value: T,
}

impl<T> Choice<T> {
    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Choice<U> {
        Choice { label: self.label, complete: self.complete, value: convert(self.value) }
    }
}

pub fn descriptions<T>(catalogue: &[Kind<T>]) -> Vec<Description> {
    catalogue.iter().map(|kind| kind.description).collect()
}

/// Finds what `text` names in a catalogue of `noun`s.
pub fn choose<T>(catalogue: &[Kind<T>], noun: &str, text: &str) -> Result<Choice<T>, Diagnostic> {
    let notation = Notation::parse(text)?;
    let found = catalogue.iter().find(|kind| kind.description.name == notation.name);
    let Some(kind) = found else {
        let known = listed(catalogue.iter().map(|kind| kind.description.name));
        let name = quoted(notation.name);
        return Err(Diagnostic::new(format!("there is no {noun} {name}; choose from {known}"))
            .of_kind(DiagnosticKind::UnknownName(notation.name.to_owned())));
    };
    let arguments = notation.arguments(kind.description.parameters)?;
    Ok(Choice {
        label: text.to_owned(),
        complete: arguments.spelled_out(notation.name),
        value: (kind.build)(&arguments),
    })
}

/// Reads the `shared` parameters in `text`, and leaves the rest of it to `choose`. They stay out of
/// the complete text while they have their defaults.
pub fn choose_with_shared<T>(
    text: &str,
    shared: &[Parameter],
    choose: impl FnOnce(&str) -> Result<Choice<T>, Diagnostic>,
) -> Result<(Choice<T>, Arguments), Diagnostic> {
    let Notation { name, settings } = Notation::parse(text)?;
    let (of_shared, own): (Vec<_>, Vec<_>) =
        settings.into_iter().partition(|(key, _)| shared.iter().any(|it| it.name == *key));
    let Choice { mut complete, value, .. } =
        choose(&spelled_out(name, own)).map_err(|mut error| {
            if error.kind == DiagnosticKind::UnknownParameter {
                let names = Vec::from_iter(shared.iter().map(|parameter| parameter.name));
                error.message += &format!(", besides {}", names.join(" and "));
            }
            error
        })?;
    let arguments = Notation { name, settings: of_shared }.arguments(shared)?;
    for parameter in shared {
        let setting = arguments.text(parameter.name);
        if setting != parameter.spelled_default() {
            let joint = if complete.contains(':') { ',' } else { ':' };
            complete += &format!("{joint}{}={setting}", parameter.name);
        }
    }
    Ok((Choice { label: text.to_owned(), complete, value }, arguments))
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    const CATALOGUE: &[Kind<(usize, f64)>] = &[Kind {
        description: Description {
            name: "m",
            summary: "",
            version: 1,
            parameters: &[
                Parameter::whole("k", [0, 2, 9], ""),
                Parameter::probability("x", 0.5, ""),
            ],
        },
        build: |arguments| (arguments.count("k"), arguments.number("x")),
    }];

    #[test]
    fn defaults_are_filled_in_and_the_written_text_is_kept() {
        let choice = choose(CATALOGUE, "miner", "m: x = -0.00").unwrap();
        assert_eq!(choice.label, "m: x = -0.00");
        assert_eq!(choice.complete, "m:k=2,x=0");
        assert_eq!(choice.value, (2, 0.0));
    }

    #[test]
    fn a_mistake_has_its_kind_whatever_the_text_that_it_quotes() {
        let kind = |text| choose(CATALOGUE, "miner", text).unwrap_err().kind;
        assert_eq!(kind("n:k=1"), DiagnosticKind::UnknownName("n".to_owned()));
        assert_eq!(kind("m:j=1"), DiagnosticKind::UnknownParameter);
        assert_eq!(kind("m:k=has no parameter"), DiagnosticKind::Other);
    }

    #[test]
    fn mistakes_are_named() {
        for (text, message) in [
            ("n", "there is no miner `n`; choose from m"),
            ("m:j=1", "`m` has no parameter `j`; it takes k, x"),
            ("m:k=1.5", "`k` must be a whole number from 0 to 9, not `1.5`"),
            ("m:k=10", "from 0 to 9, not `10`"),
            ("m:x=NaN", "`x` must be a number from 0 to 1"),
            ("m:k=1,k=2", "`k` is set twice"),
            ("m:3", "`3` is not of the form key=value"),
            ("m:k=1\n", "must be one line"),
        ] {
            let error = choose(CATALOGUE, "miner", text).unwrap_err().message;
            assert!(error.contains(message), "{text}: {error}");
        }
    }
}
