//! A regular expression that takes a line of a raw log apart, with Synoptic's additions.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex, RegexBuilder};

use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::models::formats::ReadOptions;

// Matching takes time in proportion to both the expression and the text, and users choose both.
const MAX_PATTERN_BYTES: usize = 1000;
const MAX_COMPILED_BYTES: usize = MEGABYTE;

fn fixed(expression: &str) -> Regex {
    Regex::new(expression).expect("it is valid")
}

/// A group with no body stands for one word.
static BODILESS: LazyLock<Regex> = LazyLock::new(|| fixed(r"(\(\?P?<[A-Za-z0-9_]+>)\)"));
/// A group such as `(?<TYPE=>open)` matches nothing, and has this value.
static CONSTANT: LazyLock<Regex> = LazyLock::new(|| fixed(r"\(\?<([A-Za-z0-9_]+)=>([^)]*)\)"));
/// In such a value, `\k<name>` is the text of another group.
static BACK_REFERENCE: LazyLock<Regex> = LazyLock::new(|| fixed(r"\\k<([A-Za-z0-9_]+)>"));

/// Where a part of an event comes from.
#[derive(Clone, PartialEq)]
enum Field {
    Group(usize),
    Constant(String),
}

impl Field {
    fn value<'a>(&self, groups: &Captures<'a>) -> Cow<'a, str> {
        let text = |found: Option<regex::Match<'a>>| found.map_or("", |it| it.as_str().trim());
        match self {
            Self::Group(number) => text(groups.get(*number)).into(),
            Self::Constant(value) => {
                let filled = |reference: &Captures| text(groups.name(&reference[1]));
                BACK_REFERENCE.replace_all(value, filled).trim().to_owned().into()
            }
        }
    }
}

/// What a pattern finds in a line. The case is empty if it has none.
pub(super) struct Parts<'a> {
    pub case: Cow<'a, str>,
    pub activity: Cow<'a, str>,
    pub output: Option<Cow<'a, str>>,
}

pub(super) struct Pattern {
    regex: Regex,
    activity: Field,
    case: Option<Field>,
    /// With this one, the activity is an input.
    output: Option<Field>,
}

impl Pattern {
    pub fn new(text: &str, options: &ReadOptions) -> Result<Self, Diagnostic> {
        check_length(text, "pattern")?;
        let named = |found: Captures| (found[1].to_owned(), found[2].to_owned());
        let constants: HashMap<_, _> = CONSTANT.captures_iter(text).map(named).collect();
        let matching = CONSTANT.replace_all(text, "");
        let regex = compile(&BODILESS.replace_all(&matching, r"${1}\S+)"), "pattern")?;
        let position = |name: &str| regex.capture_names().position(|group| group == Some(name));
        let lacks = |name: &str, field: &str| {
            let message = format!("the pattern {} has no group {}", quoted(text), quoted(name));
            Diagnostic::new(message).in_field(field)
        };
        for reference in constants.values().flat_map(|value| BACK_REFERENCE.captures_iter(value)) {
            position(&reference[1]).ok_or_else(|| lacks(&reference[1], "pattern"))?;
        }
        let find = |name: &str| {
            position(name).map(Field::Group).or(constants.get(name).cloned().map(Field::Constant))
        };
        let group = |chosen: &Option<String>, field, usual: &[&str]| match chosen {
            None => Ok(usual.iter().find_map(|name| find(name))),
            Some(name) => find(name).map(Some).ok_or_else(|| lacks(name, field)),
        };
        let case = group(&options.case, "case", &["case", "trace"])?;
        let activity = group(&options.activity, "activity", &["activity", "TYPE", "input"])?;
        let is_input =
            options.activity.is_none() && activity.is_some() && activity == find("input");
        let output = group(&options.outputs, "outputs", if is_input { &["output"] } else { &[] })?;
        let activity = match activity {
            Some(field) => field,
            // The only group, or else the whole match.
            None if case.is_none() && regex.captures_len() <= 2 => {
                Field::Group(regex.captures_len() - 1)
            }
            None => {
                let message = "name the group that gives the label, as in `(?<activity>\\w+)`";
                return Err(Diagnostic::new(message).in_field("pattern"));
            }
        };
        Ok(Self { regex, activity, case, output })
    }

    pub fn has_case(&self) -> bool {
        self.case.is_some()
    }

    pub fn split<'a>(&self, line: &'a str) -> Option<Parts<'a>> {
        let groups = self.regex.captures(line)?;
        Some(Parts {
            case: self.case.as_ref().map(|field| field.value(&groups)).unwrap_or_default(),
            activity: self.activity.value(&groups),
            output: self.output.as_ref().map(|field| field.value(&groups)),
        })
    }
}

fn check_length(text: &str, field: &str) -> Result<(), Diagnostic> {
    let cause = format!("it is longer than {} bytes", grouped(MAX_PATTERN_BYTES));
    if text.len() > MAX_PATTERN_BYTES {
        Err(Diagnostic::new(cause).in_field(field))
    } else {
        Ok(())
    }
}

pub(super) fn compile(text: &str, field: &str) -> Result<Regex, Diagnostic> {
    let fault = |message: String| Diagnostic::new(message).in_field(field);
    check_length(text, field)?;
    let regex =
        RegexBuilder::new(text).size_limit(MAX_COMPILED_BYTES).build().map_err(|error| {
            let cause = error.to_string();
            let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
            fault(format!("{} is not a regular expression that can be used: {cause}", quoted(text)))
        })?;
    if regex.is_match("") {
        let advice = match field {
            "separator" => "write `blank` if blank lines separate the traces",
            _ => "it must match at least one character",
        };
        return Err(fault(format!("{} matches empty text; {advice}", quoted(text))));
    }
    Ok(regex)
}
