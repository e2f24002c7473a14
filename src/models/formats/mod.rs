//! Reading and writing users' files. The format of a file is found from its content.

mod compared;
mod content;
mod data_set;
mod detect;
pub mod dot;
mod draft;
mod entities;
mod footprint;
mod foreign;
mod gzip;
mod inspection;
pub mod json;
mod label_map;
mod limits;
mod lookalikes;
mod models;
mod native;
mod option_fields;
mod options;
mod origins;
mod program;
mod reading;
mod relabelling;
#[cfg(test)]
mod round_trips;
mod solution;
mod steps;
mod suggestion;
mod symbols;
mod target;
mod text;
pub mod toml;
pub mod traces;
mod weights;
pub(crate) mod xml;

pub use compared::{Compared, compare_readings};
pub use content::{Content, Format};
pub use data_set::files::DataSetFiles;
pub use data_set::parts::{DataSetParts, ScoredLabels};
pub use inspection::Inspection;
pub use label_map::LabelMap;
pub use limits::{MAX_FILE_BYTES, load, size_text};
pub use option_fields::{Applies, OptionField, READ_OPTIONS};
pub use options::{Accepting, Caseless, DateOrder, Lifecycle, ModelKind, ReadOptions, Split};
pub use origins::{Origin, Origins, Places};
pub use reading::Reading;
pub use solution::read_solution;
pub use steps::with_spaced_steps;
pub(crate) use symbols::as_word;
pub(crate) use target::part_of_model;
pub use target::{Target, write, write_model, write_weighted};
pub use text::decode;

use std::borrow::Cow;

use crate::base::diagnostic::Diagnostic;
use crate::models::automata::StateNames;
use crate::models::grammar::Written;
use draft::NamedModel;
use footprint::Footprint;
use limits::{MAX_STATES, MAX_TRANSITIONS};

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
    let text = &decode(&bytes)?.reporting(|warning| warnings.push(warning));
    let copied = if matches!(text, Cow::Owned(_)) { text.len() } else { 0 };
    let footprint = &Footprint::beside(bytes.len() + copied, options);
    if text.trim().is_empty() {
        return Err(Diagnostic::new("the file is empty"));
    }
    footprint.check_sample(text)?;
    let format = options.format.map_or_else(|| detect::detect(text, options), Ok)?;
    footprint.check_whole(text, format)?;
    if format == Format::Json && data_set::document::is_data_set(text) {
        let as_json = ReadOptions { format: Some(Format::Json), ..ReadOptions::default() };
        let reading = data_set::document::read(text, |part| read(part.as_bytes(), &as_json))?;
        options.note_unused(format, &reading.content, false, warnings);
        if options.hide.is_some() {
            warnings.push("the option `hide` has no effect on a data set".to_owned());
        }
        return Ok(Reading { warnings: noted, ..reading });
    }
    let (mut written, mut weights) = (None, None);
    let mut origins = Origins::default();
    let mut state_names = StateNames::default();
    let mut named = |model: NamedModel| {
        state_names = model.state_names;
        model.content
    };
    let content = match format {
        Format::Dot => named(dot::read(text, &mut weights, options, warnings)?),
        Format::Json if traces::spelled::is_spelled(text) => {
            Content::Traces(traces::spelled::read(text)?)
        }
        Format::Json => native::read(text, &mut written, &mut weights, warnings)?,
        Format::Program => program::content(written.insert(Written::parse(text)?))?,
        Format::Aut => named(models::aldebaran::read(text, options, warnings)?),
        Format::Flexfringe => {
            named(models::flexfringe::read(text, &mut weights, options, warnings)?)
        }
        Format::Jflap => named(models::jflap::read(text, options, warnings)?),
        Format::Graphml => named(models::graphml::read(text, options, warnings)?),
        Format::Fsmlib => named(models::fsmlib::read(text, options, warnings)?),
        Format::Arrows => named(models::arrows::read(text, options, warnings)?),
        Format::Pautomac => named(models::pautomac::read(text, &mut weights, options, warnings)?),
        Format::Dice => named(models::dice::read(text, options, warnings)?),
        Format::Abbadingo => {
            Content::Traces(traces::abbadingo::read(text, &mut origins, warnings)?)
        }
        Format::Lines => {
            Content::Traces(traces::lines::read(text, options, &mut origins, warnings)?)
        }
        Format::Steps => Content::Traces(traces::step_lines::read(text, &mut origins, warnings)?),
        Format::Mint => Content::Traces(traces::mint::read(text, &mut origins, warnings)?),
        Format::Statechum => {
            Content::Traces(traces::statechum::read(text, &mut origins, warnings)?)
        }
        Format::Csv => {
            Content::Traces(traces::csv::read(text, options, footprint, &mut origins, warnings)?)
        }
        Format::Xes => Content::Traces(traces::xes::read(text, options, &mut origins, warnings)?),
        Format::Mxml => Content::Traces(traces::mxml::read(text, options, &mut origins, warnings)?),
        Format::Log => Content::Traces(traces::raw_log::read(
            text,
            options,
            footprint,
            &mut origins,
            warnings,
        )?),
    };
    let has_counts =
        format == Format::Flexfringe || (format == Format::Dot && text.contains("fin:"));
    options.note_unused(format, &content, has_counts, warnings);
    if matches!(content, Content::Moore(_)) && options.kind == Some(ModelKind::Fsa) {
        let note = "a Moore machine is taken as an automaton, without its first output";
        warnings.push(note.to_owned());
    }
    let mut content = content.into_kind(options.kind)?;
    let is_ours = format == Format::Json || dot::is_ours(text);
    if let Content::Fsa(nfa) = &mut content
        && !is_ours
        && matches!(format, Format::Dot | Format::Flexfringe | Format::Graphml)
    {
        // Another tool may have mined it from symbols that we wrote.
        let map = symbols::decoding(nfa.alphabet());
        if !map.sources().is_empty() {
            *nfa = map.rename(nfa);
            weights = weights.map(|weights| map.rename_weighted(&weights));
        }
    }
    if relabelling::apply(&mut content, options, warnings)? {
        written = None;
        if weights.take().is_some() {
            warnings.push("dropped the weights, since `split` or `hide` changed the edges".into());
        }
    }
    if !is_ours {
        warnings.extend(
            content
                .alphabets()
                .into_iter()
                .filter_map(|it| lookalikes::warning(it.labels(), "labels")),
        );
    }
    let mut has_steps = false;
    if let Content::Fsa(nfa) = &mut content {
        has_steps = options.wants_steps_as_labels() && steps::has_only_steps(nfa);
        if has_steps && matches!(format, Format::Aut | Format::Arrows) {
            *nfa = steps::with_one_spelling(nfa);
        }
    }
    Ok(Reading {
        content,
        program: written,
        weights,
        machine: None,
        data_set: None,
        origins: Box::new(origins),
        state_names: Box::new(state_names),
        format,
        has_steps,
        warnings: noted,
    })
}
