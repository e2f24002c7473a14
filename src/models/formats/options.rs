//! What a user can say about a file. `option_fields.rs` has the titles and the help.

use clap::ValueEnum;

use super::{Content, Format, READ_OPTIONS};
use crate::base::archive::MAX_UNPACKED_BYTES;
use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::{Diagnostic, quoted};

/// The rest of a request's gigabyte is for the upload itself.
const MAX_SERVER_MEMORY: usize = 900 * MEGABYTE;

/// Settles what a file leaves open. The default settles nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    pub(crate) format: Option<Format>,
    pub(crate) kind: Option<ModelKind>,
    pub(crate) initial: Option<String>,
    pub(crate) accepting: Option<Accepting>,
    pub(crate) positive: Option<String>,
    pub(crate) split: Option<Split>,
    pub(crate) hide: Option<String>,
    pub(crate) case: Option<String>,
    pub(crate) case_pattern: Option<String>,
    pub(crate) caseless: Option<Caseless>,
    pub(crate) activity: Option<String>,
    pub(crate) outputs: Option<String>,
    pub(crate) time: Option<String>,
    pub(crate) time_format: Option<String>,
    pub(crate) dates: Option<DateOrder>,
    pub(crate) delimiter: Option<Delimiter>,
    pub(crate) lifecycle: Option<Lifecycle>,
    pub(crate) pattern: Option<String>,
    pub(crate) separator: Option<String>,
    /// Whether the file is known to hold an automaton, and no machine that is to be read as one.
    pub(crate) keeps_labels: bool,
    /// The limit on the unpacked size of gzip, instead of 512 MB.
    pub max_bytes: Option<usize>,
    /// The limit on the memory that reading takes, by an estimate. Without it there is none.
    pub max_memory: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ModelKind {
    Fsa,
    Mealy,
    Moore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Accepting {
    Marked,
    All,
    /// The states that no transition leaves.
    Ends,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[allow(clippy::enum_variant_names, reason = "users write these names")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
    YearFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Delimiter {
    Comma,
    Semicolon,
    Tab,
    Bar,
}

impl Delimiter {
    pub(super) fn byte(self) -> u8 {
        match self {
            Self::Comma => b',',
            Self::Semicolon => b';',
            Self::Tab => b'\t',
            Self::Bar => b'|',
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Split {
    Lists,
    None,
}

/// What becomes of a row that has no case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Caseless {
    Refuse,
    Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Lifecycle {
    All,
    Complete,
    Append,
}

impl ReadOptions {
    /// Adds the limits that a server sets on an upload.
    pub(crate) fn for_server(self) -> Self {
        Self { max_bytes: Some(MAX_UNPACKED_BYTES), max_memory: Some(MAX_SERVER_MEMORY), ..self }
    }

    /// The value of `time` and `hide` that asks for nothing to be done.
    pub(super) const NONE: &str = "none";

    /// Whether the steps of a machine are to become the labels of an automaton.
    pub(super) fn wants_steps_as_labels(&self) -> bool {
        self.kind == Some(ModelKind::Fsa) && !self.keeps_labels
    }

    /// From names, such as `format`, `kind` or `accepting`, and their values. The manual lists them,
    /// under Files. The last of one name counts, and empty text leaves it unset.
    ///
    /// ```
    /// use minerbench::ReadOptions;
    ///
    /// assert!(ReadOptions::new(&[("kind", "fsa"), ("accepting", "all")]).is_ok());
    /// assert!(ReadOptions::new(&[("acepting", "all")]).is_err());
    /// ```
    pub fn new(options: &[(&str, &str)]) -> Result<Self, Diagnostic> {
        let is_known = |name: &str| READ_OPTIONS.iter().any(|option| option.name == name);
        if let Some((name, _)) = options.iter().find(|(name, _)| !is_known(name)) {
            return Err(Diagnostic::new(format!("there is no reading option {}", quoted(name))));
        }
        Self::from_fields(|name| options.iter().rfind(|it| it.0 == name).map_or("", |it| it.1))
    }

    /// Asks `get` for the text of each option.
    pub(crate) fn from_fields<'a>(get: impl Fn(&str) -> &'a str) -> Result<Self, Diagnostic> {
        let verbatim = |name| Some(get(name).to_owned()).filter(|text| !text.is_empty());
        let text = |name| Some(get(name).trim().to_owned()).filter(|text| !text.is_empty());
        Ok(Self {
            format: choice("format", &get)?,
            kind: choice("kind", &get)?,
            initial: text("initial"),
            accepting: choice("accepting", &get)?,
            positive: text("positive"),
            split: choice("split", &get)?,
            hide: text("hide"),
            case: text("case"),
            case_pattern: verbatim("case_pattern"),
            caseless: choice("caseless", &get)?,
            activity: text("activity"),
            outputs: text("outputs"),
            time: text("time"),
            time_format: text("time_format"),
            dates: choice("dates", &get)?,
            delimiter: choice("delimiter", &get)?,
            lifecycle: choice("lifecycle", &get)?,
            pattern: verbatim("pattern"),
            separator: verbatim("separator"),
            keeps_labels: false,
            max_bytes: None,
            max_memory: None,
        })
    }

    /// Warns of each option that is set but has no effect on what was read. `has_counts` says whether
    /// the file is in the dialect of FlexFringe.
    pub(super) fn note_unused(
        &self,
        format: Format,
        content: &Content,
        has_counts: bool,
        warnings: &mut Vec<String>,
    ) {
        use Format::{Csv, Json, Lines, Log, Mxml, Program, Xes};
        let is_model = !matches!(content, Content::Traces(_));
        let is_fsa = matches!(content, Content::Fsa(_));
        let ends_as_fsa = is_fsa || (is_model && self.kind == Some(ModelKind::Fsa));
        let has_times = matches!(format, Csv | Xes | Mxml);
        let sorts_xml = has_times && self.time.as_deref().is_some_and(|time| time != Self::NONE);
        for (name, is_set, is_used) in [
            ("kind", self.kind.is_some(), is_model),
            ("initial", self.initial.is_some(), is_model && !matches!(format, Json | Program)),
            ("accepting", self.accepting.is_some(), is_fsa && !matches!(format, Json | Program)),
            ("positive", self.positive.is_some(), is_fsa && has_counts),
            ("split", self.split.is_some(), ends_as_fsa),
            ("hide", self.hide.is_some(), ends_as_fsa || !is_model),
            ("case_pattern", self.case_pattern.is_some(), format == Csv),
            ("caseless", self.caseless.is_some(), format == Csv),
            ("case", self.case.is_some(), matches!(format, Csv | Log)),
            ("activity", self.activity.is_some(), matches!(format, Csv | Log | Xes)),
            ("outputs", self.outputs.is_some(), matches!(format, Csv | Log)),
            ("time", self.time.is_some(), has_times),
            ("time_format", self.time_format.is_some(), format == Csv || sorts_xml),
            (
                "dates",
                self.dates.is_some(),
                (format == Csv || sorts_xml) && self.time_format.is_none(),
            ),
            ("delimiter", self.delimiter.is_some(), matches!(format, Csv | Lines)),
            ("lifecycle", self.lifecycle.is_some(), has_times),
            ("pattern", self.pattern.is_some(), format == Log),
            ("separator", self.separator.is_some(), format == Log),
        ] {
            if is_set && !is_used {
                let format = spelling(&format);
                warnings.push(format!("the option `{name}` has no effect on this `{format}` file"));
            }
        }
    }
}

fn choice<'a, T: ValueEnum>(
    name: &str,
    get: impl Fn(&str) -> &'a str,
) -> Result<Option<T>, Diagnostic> {
    let text = get(name).trim();
    if text.is_empty() {
        return Ok(None);
    }
    T::from_str(text, true).map(Some).map_err(|_| {
        let choices = spellings::<T>().join(", ");
        Diagnostic::new(format!("{} is not one of {choices}", quoted(text))).in_field(name)
    })
}

fn spellings<T: ValueEnum>() -> Vec<String> {
    T::value_variants().iter().map(spelling).collect()
}

/// A choice as users write it.
fn spelling(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

impl Content {
    /// For files that say what they hold, when the user asks for something else.
    pub(super) fn into_kind(self, kind: Option<ModelKind>) -> Result<Self, Diagnostic> {
        Ok(match (self, kind) {
            (Self::Mealy(mealy), Some(ModelKind::Fsa)) => Self::Fsa(mealy.to_nfa()),
            (Self::Moore(moore), Some(ModelKind::Fsa)) => Self::Fsa(moore.to_mealy().to_nfa()),
            (Self::Moore(moore), Some(ModelKind::Mealy)) => Self::Mealy(moore.to_mealy()),
            (content @ Self::Fsa(_), Some(ModelKind::Mealy))
            | (content @ (Self::Fsa(_) | Self::Mealy(_)), Some(ModelKind::Moore)) => {
                let message = format!("the file says that it holds the kind `{}`", content.kind());
                return Err(Diagnostic::new(message).in_field("kind"));
            }
            (content, _) => content,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_description_and_the_fields_agree() {
        let unset = format!("{:?}", ReadOptions::default());
        for field in READ_OPTIONS {
            let with = |text| ReadOptions::from_fields(|n| if n == field.name { text } else { "" });
            for text in if field.choices.is_empty() { &["x"] } else { field.choices } {
                assert_ne!(format!("{:?}", with(text).unwrap()), unset, "{}", field.name);
            }
            if !field.choices.is_empty() {
                let error = with("x").unwrap_err().to_string();
                let choices = field.choices.join(", ");
                assert_eq!(error, format!("{}: `x` is not one of {choices}", field.name));
            }
        }
    }
}
