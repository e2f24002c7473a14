//! Reading and writing users' files. The format of a file is found from its content.

mod compared;
mod detect;
pub mod dot;
mod draft;
mod entities;
mod gzip;
mod inspection;
pub mod json;
mod label_map;
mod models;
mod native;
mod options;
mod program;
#[cfg(test)]
mod round_trips;
mod steps;
mod suggestion;
mod target;
mod text;
pub mod toml;
pub mod traces;
pub(crate) mod xml;

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use compared::{Compared, compare_readings};
pub use inspection::Inspection;
pub use label_map::LabelMap;
pub use options::{
    Accepting, Applies, DateOrder, Delimiter, Lifecycle, ModelKind, OptionField, READ_OPTIONS,
    ReadOptions,
};
pub use steps::with_spaced_steps;
pub use target::{Target, write};
pub use text::decode;

use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::Diagnostic;
use crate::models::automata::{Mealy, Moore, Nfa, TraceSet};
use crate::models::grammar::Written;

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 512 * MEGABYTE;
/// The largest model that is read. A short file can describe a large one.
const MAX_STATES: usize = 5_000_000;
const MAX_TRANSITIONS: usize = 10_000_000;

/// A format that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// A model in Graphviz DOT
    Dot,
    /// Our own JSON
    Json,
    /// Aldebaran
    Aut,
    /// FlexFringe's JSON
    Flexfringe,
    /// JFLAP's XML
    Jflap,
    /// StateChum's GraphML
    Graphml,
    /// FSMlib's tables
    Fsmlib,
    /// One `source -- input / output -> target` a line
    Arrows,
    /// A target model of PAutomaC
    Pautomac,
    /// A program in our pseudocode
    Program,
    /// Traces with a header, each after its class and length
    Abbadingo,
    /// One trace a line
    Lines,
    /// MINT's blocks of events
    Mint,
    /// Traces after `+` or `-`
    Statechum,
    /// An event log with a row for each event
    Csv,
    /// An event log in XES
    Xes,
    /// A raw log, taken apart by regular expressions
    Log,
}

/// What a file holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// An automaton that accepts or rejects words.
    Fsa(Nfa),
    /// A machine with an output on each transition.
    Mealy(Mealy),
    /// A machine with an output in each state.
    Moore(Moore),
    /// Positive and perhaps negative traces.
    Traces(TraceSet),
}

impl Content {
    /// `fsa`, `mealy`, `moore` or `traces`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Fsa(_) => "fsa",
            Self::Mealy(_) => "mealy",
            Self::Moore(_) => "moore",
            Self::Traces(_) => "traces",
        }
    }

    /// The graph of a model. An edge of a machine reads `input / output`, where the output of a
    /// Moore machine is that of the edge's target.
    pub fn drawable(&self) -> Option<Cow<'_, Nfa>> {
        match self {
            Self::Fsa(nfa) => Some(Cow::Borrowed(nfa)),
            Self::Mealy(mealy) => Some(Cow::Owned(mealy.to_nfa())),
            Self::Moore(moore) => Some(Cow::Owned(moore.to_mealy().to_nfa())),
            Self::Traces(_) => None,
        }
    }

    /// For files that say what they hold, when the user asks for something else.
    fn into_kind(self, kind: Option<ModelKind>) -> Result<Self, Diagnostic> {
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

/// Something that was read, with all that had to be assumed or skipped on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading<T = Content> {
    /// What the file holds.
    pub content: T,
    /// The program that the content is the automaton of, if the file holds one.
    pub(crate) program: Option<Written>,
    pub(crate) format: Format,
    /// Whether it is a machine that was read as an automaton.
    has_steps: bool,
    /// What had to be assumed or skipped.
    pub warnings: Vec<String>,
}

impl Reading {
    /// As [`write()`], but in our own JSON a program stays a program.
    pub(crate) fn write(&self, target: Target) -> Result<String, Diagnostic> {
        match (&self.program, target) {
            (Some(program), Target::Json) => native::write_program(program),
            _ => write(&self.content, target),
        }
    }

    /// Fails if the file holds no automaton.
    pub fn into_fsa(self) -> Result<Reading<Nfa>, Diagnostic> {
        self.narrowed(|content| match content {
            Content::Fsa(nfa) => Ok(nfa),
            Content::Traces(_) => Err("expected an automaton, but this reads as traces"),
            Content::Mealy(_) | Content::Moore(_) => Err(
                "expected an automaton that accepts or rejects traces, but this is a machine with \
                 outputs; set the option `kind` to `fsa` to read each `input / output` as one label",
            ),
        })
    }

    /// A Moore machine answers each input with the output of the state that it leads to.
    pub fn into_mealy(mut self) -> Result<Reading<Mealy>, Diagnostic> {
        if matches!(self.content, Content::Moore(_)) {
            let note = "a Moore machine is taken as a Mealy machine, without its first output";
            self.warnings.push(note.to_owned());
        }
        self.narrowed(|content| match content {
            Content::Mealy(mealy) => Ok(mealy),
            Content::Moore(moore) => Ok(moore.to_mealy()),
            Content::Fsa(_) => Err("expected a Mealy machine, but this automaton has no outputs"),
            Content::Traces(_) => Err("expected a Mealy machine, but this reads as traces"),
        })
    }

    /// Fails if the file holds a model.
    pub fn into_traces(self) -> Result<Reading<TraceSet>, Diagnostic> {
        self.narrowed(|content| match content {
            Content::Traces(traces) => Ok(traces),
            _ => Err("expected traces, but this is an automaton"),
        })
    }

    fn narrowed<T>(
        self,
        narrow: impl FnOnce(Content) -> Result<T, &'static str>,
    ) -> Result<Reading<T>, Diagnostic> {
        Ok(Reading {
            content: narrow(self.content).map_err(Diagnostic::new)?,
            program: self.program,
            format: self.format,
            has_steps: self.has_steps,
            warnings: self.warnings,
        })
    }
}

/// Reads a model or traces from the bytes of a file, which may be gzipped.
///
/// ```
/// use minerbench::{Content, ReadOptions, Target, read, write};
///
/// let log = read(b"open read close\nopen close\n", &ReadOptions::default())?.into_traces()?;
/// assert_eq!(log.content.positive.len(), 2);
///
/// let json = write(&Content::Traces(log.content), Target::Json)?;
/// assert_eq!(read(json.as_bytes(), &ReadOptions::default())?.content.kind(), "traces");
/// # Ok::<(), minerbench::Diagnostic>(())
/// ```
pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Reading, Diagnostic> {
    let mut noted = Vec::new();
    let warnings = &mut noted;
    let bytes = gzip::unpack(bytes, options.max_bytes.unwrap_or(MAX_FILE_BYTES))?;
    let text = &decode(&bytes, warnings)?;
    if text.trim().is_empty() {
        return Err(Diagnostic::new("the file is empty"));
    }
    let format = options.format.map_or_else(|| detect::detect(text, options), Ok)?;
    let mut written = None;
    let content = match format {
        Format::Dot => dot::read(text, options, warnings)?,
        Format::Json if traces::spelled::is_spelled(text) => {
            Content::Traces(traces::spelled::read(text)?)
        }
        Format::Json => native::read(text, &mut written)?,
        Format::Program => program::content(written.insert(Written::parse(text)?))?,
        Format::Aut => models::aldebaran::read(text, options, warnings)?,
        Format::Flexfringe => models::flexfringe::read(text, options, warnings)?,
        Format::Jflap => models::jflap::read(text, options, warnings)?,
        Format::Graphml => models::graphml::read(text, options, warnings)?,
        Format::Fsmlib => models::fsmlib::read(text, options, warnings)?,
        Format::Arrows => models::arrows::read(text, options, warnings)?,
        Format::Pautomac => models::pautomac::read(text, options, warnings)?,
        Format::Abbadingo => Content::Traces(traces::abbadingo::read(text, warnings)?),
        Format::Lines => Content::Traces(traces::lines::read(text, warnings)?),
        Format::Mint => Content::Traces(traces::mint::read(text, warnings)?),
        Format::Statechum => Content::Traces(traces::statechum::read(text, warnings)?),
        Format::Csv => Content::Traces(traces::csv::read(text, options, warnings)?),
        Format::Xes => Content::Traces(traces::xes::read(text, options, warnings)?),
        Format::Log => Content::Traces(traces::raw_log::read(text, options, warnings)?),
    };
    options.note_unused(format, &content, warnings);
    if matches!(content, Content::Moore(_)) && options.kind == Some(ModelKind::Fsa) {
        let note = "a Moore machine is taken as an automaton, without its first output";
        warnings.push(note.to_owned());
    }
    let mut content = content.into_kind(options.kind)?;
    let mut has_steps = false;
    if let Content::Fsa(nfa) = &mut content {
        has_steps = options.wants_steps_as_labels() && steps::has_only_steps(nfa);
        if has_steps && matches!(format, Format::Aut | Format::Arrows) {
            *nfa = steps::with_one_spelling(nfa);
        }
    }
    Ok(Reading { content, program: written, format, has_steps, warnings: noted })
}

/// The bytes of a file, which may be a pipe, unless there are more than `limit`.
pub fn load(path: &Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let fits = File::open(path).and_then(|file| {
        Ok(file.metadata()?.len() <= limit as u64
            && file.take(limit as u64 + 1).read_to_end(&mut bytes)? <= limit)
    });
    let message = match fits {
        Ok(true) => return Ok(bytes),
        Ok(false) => format!("the file is larger than the limit of {}", size_text(limit)),
        Err(error) => format!("cannot read it: {error}"),
    };
    Err(Diagnostic::new(message).in_file(path.display()))
}

/// A limit in bytes, as messages state it.
pub fn size_text(bytes: usize) -> String {
    match bytes / MEGABYTE {
        0 => format!("{} KB", bytes / 1024),
        megabytes => format!("{megabytes} MB"),
    }
}
