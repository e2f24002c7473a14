//! Putting a data set together from a user's files.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::document::Pieces;
use super::parts::ScoredLabels;
use crate::base::archive::NamedFile;
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::Alphabet;
use crate::models::formats::{
    Applies, Content, LabelMap, MAX_FILE_BYTES, READ_OPTIONS, ReadOptions, Reading, decode, gzip,
    json, read, read_solution,
};

/// The files of one data set, with how to read them.
#[derive(Clone, Debug, Default)]
pub struct DataSetFiles {
    pub traces: Option<NamedFile>,
    pub reference: Option<NamedFile>,
    pub test: Option<NamedFile>,
    pub solution: Option<NamedFile>,
    /// It renames the labels of `traces` and `test`.
    pub map: Option<NamedFile>,
    /// Options for models apply to the reference, and the others to the traces and the test traces.
    pub reading: BTreeMap<String, String>,
    pub labels: ScoredLabels,
}

impl DataSetFiles {
    /// Gives a reading whose warnings each name their file. Written as JSON, it has every part.
    /// Traces alone are a plain log, and a reference alone is a plain model.
    /// An error's field is the part at fault.
    pub fn read(&self) -> Result<Reading, Diagnostic> {
        self.read_within(&ReadOptions::default())
    }

    /// As [`DataSetFiles::read`], where each file has the limits that `limits` has.
    pub fn read_within(&self, limits: &ReadOptions) -> Result<Reading, Diagnostic> {
        let mut warnings = Vec::new();
        let mut reading = match (&self.traces, &self.reference) {
            (Some(traces), _) => self.read_all(traces, limits, &mut warnings)?,
            (None, Some(reference)) => {
                self.require_reference_alone()?;
                let options = self.options(|_| true, limits)?;
                read_file("reference", reference, &options, &mut warnings)?
            }
            (None, None) => {
                return Err(Diagnostic::new("give `traces`, or a `reference`, or both"));
            }
        };
        reading.warnings = warnings;
        Ok(reading)
    }

    /// Takes a data set that we wrote apart. Each of its documents is then as we write it alone.
    pub fn of_document(text: &str) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Parts {
            traces: Option<Box<RawValue>>,
            reference: Option<Box<RawValue>>,
            test: Option<Box<RawValue>>,
            solution: Option<Vec<Box<RawValue>>>,
            #[serde(default)]
            labels: ScoredLabels,
        }
        let Parts { traces, reference, test, solution, labels } = json::parse(text)?;
        let file = |name: &str, part: Option<Box<RawValue>>| {
            part.map(|part| NamedFile::new(name, format!("{part}\n")))
        };
        let solution = solution.map(|chances| {
            let lines = String::from_iter(chances.iter().map(|chance| format!("\n{chance}")));
            NamedFile::new("solution.txt", format!("{}{lines}\n", chances.len()))
        });
        Ok(Self {
            traces: file("traces.json", traces),
            reference: file("reference.json", reference),
            test: file("test.json", test),
            solution,
            labels,
            ..Self::default()
        })
    }

    fn require_reference_alone(&self) -> Result<(), Diagnostic> {
        let given = [
            ("test", self.test.is_some()),
            ("solution", self.solution.is_some()),
            ("map", self.map.is_some()),
            ("labels", !self.labels.is_all()),
        ];
        match given.into_iter().find(|&(_, is_given)| is_given) {
            Some((key, _)) => Err(Diagnostic::new("it needs `traces` to mine").in_field(key)),
            None => Ok(()),
        }
    }

    fn read_all(
        &self,
        traces: &NamedFile,
        limits: &ReadOptions,
        warnings: &mut Vec<String>,
    ) -> Result<Reading, Diagnostic> {
        // Without a reference, an option for models goes to the traces, which say that it is unused.
        let is_for_reference = |applies| applies == Applies::ToModels && self.reference.is_some();
        let of_traces = self.options(|applies| !is_for_reference(applies), limits)?;
        let of_reference = self.options(is_for_reference, limits)?;
        let mut read_given = |key, file: &Option<NamedFile>, options| {
            file.as_ref().map(|file| read_file(key, file, options, warnings)).transpose()
        };
        let reference = read_given("reference", &self.reference, &of_reference)?;
        let mut test = read_given("test", &self.test, &of_traces)?;
        let mut traces = read_file("traces", traces, &of_traces, warnings)?;
        if let Some(file) = &self.map {
            rename(file, [Some(&mut traces), test.as_mut()].into_iter().flatten(), warnings)?;
        }
        let solution = self.solution.as_ref().map(|file| {
            let chances = gzip::unpack(&file.bytes, limits.max_bytes.unwrap_or(MAX_FILE_BYTES))
                .and_then(|it| read_solution(&it));
            chances.map_err(|error| in_part("solution", file, error))
        });
        let solution = solution.transpose()?;
        let whole = Pieces { traces, reference, test, solution, labels: self.labels }.assemble()?;
        let reference = whole.data_set.as_ref().and_then(|parts| parts.reference.as_ref());
        if let (Content::Traces(log), Some(nfa)) = (&whole.content, reference) {
            warnings.extend(note_on_labels(&log.alphabet, nfa.alphabet(), self.labels));
        }
        Ok(whole)
    }

    /// Those of its reading options that `is_wanted` takes.
    fn options(
        &self,
        is_wanted: impl Fn(Applies) -> bool,
        limits: &ReadOptions,
    ) -> Result<ReadOptions, Diagnostic> {
        let is_passed_over = |name: &str| {
            READ_OPTIONS.iter().any(|option| option.name == name && !is_wanted(option.applies))
        };
        let pairs = self.reading.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let wanted = Vec::from_iter(pairs.filter(|(name, _)| !is_passed_over(name)));
        let options = ReadOptions::new(&wanted)
            .map_err(|error| Diagnostic::new(error.to_string()).in_field("reading"))?;
        Ok(ReadOptions { max_bytes: limits.max_bytes, max_memory: limits.max_memory, ..options })
    }
}

/// The place inside the file stays in the message, and the field becomes the part's key.
fn in_part(key: &str, file: &NamedFile, mut error: Diagnostic) -> Diagnostic {
    if let Some(inner) = error.field.take() {
        error.message = format!("{inner}: {}", error.message);
    }
    error.in_file(&file.path).in_field(key)
}

fn read_file(
    key: &str,
    file: &NamedFile,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<Reading, Diagnostic> {
    let reading = read(&file.bytes, options).map_err(|error| in_part(key, file, error))?;
    warnings.extend(reading.warnings.iter().map(|warning| format!("{}: {warning}", file.path)));
    Ok(reading)
}

fn rename<'a>(
    file: &NamedFile,
    readings: impl Iterator<Item = &'a mut Reading>,
    warnings: &mut Vec<String>,
) -> Result<(), Diagnostic> {
    let mut noted = Vec::new();
    let text = decode(&file.bytes).map(|text| text.reporting(|warning| noted.push(warning)));
    let map =
        text.and_then(|text| LabelMap::parse(&text)).map_err(|it| in_part("map", file, it))?;
    let logs = readings.filter_map(|reading| match &mut reading.content {
        Content::Traces(log) => Some(log),
        Content::Fsa(_) | Content::Mealy(_) | Content::Moore(_) => None,
    });
    map.apply_to_traces(logs.collect(), &mut noted);
    warnings.extend(noted.iter().map(|warning| format!("{}: {warning}", file.path)));
    Ok(())
}

/// No trace with a label that the reference lacks is right, so every model would seem poor.
fn note_on_labels(traces: &Alphabet, reference: &Alphabet, labels: ScoredLabels) -> Option<String> {
    let mut foreign = traces.labels().filter(|label| reference.symbol(label).is_none());
    let first = quoted(foreign.next()?);
    let count = counted(1 + foreign.count(), "label");
    let effect = match labels {
        ScoredLabels::All => "`map` renames them, and `labels = \"shared\"` scores without them",
        ScoredLabels::Shared => "models are scored without them",
    };
    Some(format!("the traces have {count} that the reference lacks, such as {first}; {effect}"))
}
