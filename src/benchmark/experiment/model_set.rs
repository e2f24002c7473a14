//! Models that were mined elsewhere, matched to the instances that they are named after.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Attempt, Failure, Outcome};
use crate::base::archive::NamedFile;
use crate::base::budget::{Budget, MEGABYTE};
use crate::base::diagnostic::{Diagnostic, counted, grouped, quoted};
use crate::models::automata::{Model, Nfa, TraceSet};
use crate::models::formats::{self, Content, ModelKind, ReadOptions, Reading, Target, size_text};

const MAX_FILE_BYTES: usize = 64 * MEGABYTE;
/// The limit on all models of a set together, in our own JSON.
const MAX_SET_BYTES: usize = 128 * MEGABYTE;
/// Someone is waiting while the files are read.
const READING_SECONDS: u64 = 120;
/// A cause goes into rows, and a set in a bundle may have any.
const MAX_DETAIL_LENGTH: usize = 1000;

/// The files of an upload, read once, so that a change to a reader never changes their scores.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ModelSet {
    /// There is one for each instance, in their order.
    pub models: Vec<UploadedModel>,
    /// The paths of the files that are no instance's model.
    pub ignored_files: Vec<String>,
    /// Whether machines were read as automata, whose steps are then spelled as the traces do.
    has_steps: bool,
}

/// What an upload has for one instance.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UploadedModel {
    pub file: Option<String>,
    /// What had to be assumed or skipped in reading it.
    pub notes: Vec<String>,
    /// The model in our own JSON, or else why there is none.
    pub json: Result<String, Failure>,
}

impl ModelSet {
    /// A model is the file, in any folder, that has its instance's name before the first dot.
    /// `files` are unpacked, and `names` are in lower case.
    pub fn read(
        names: &[String],
        files: &[NamedFile],
        options: &ReadOptions,
    ) -> Result<Self, Diagnostic> {
        let options = ReadOptions { max_bytes: Some(MAX_FILE_BYTES), ..options.clone() };
        let mut set = Self { has_steps: options.kind == Some(ModelKind::Fsa), ..Self::default() };
        let mut candidates: HashMap<&str, Vec<&NamedFile>> =
            names.iter().map(|name| (name.as_str(), Vec::new())).collect();
        for file in files {
            let stem = file.name().split('.').next().unwrap_or_default().to_lowercase();
            match candidates.get_mut(stem.as_str()) {
                Some(found) => found.push(file),
                None => set.ignored_files.push(file.path.clone()),
            }
        }
        if set.ignored_files.len() == files.len() {
            return Err(nothing_matches(names, files));
        }
        let budget = Budget::new(Duration::from_secs(READING_SECONDS), MAX_SET_BYTES);
        let mut bytes = 0;
        for name in names {
            let mut readings = Vec::new();
            for &file in &candidates[name.as_str()] {
                let candidate = Candidate::read(file, &options);
                bytes += candidate.model.json.as_ref().map_or(0, String::len);
                budget.check().and(budget.hold(bytes)).map_err(|_| too_much())?;
                readings.push(candidate);
            }
            set.add(name, readings);
        }
        Ok(set)
    }

    /// Takes the one automaton among the files with an instance's name. People zip up their traces
    /// and pictures too, so other files are ignored. Two automata are not chosen between.
    fn add(&mut self, name: &str, mut candidates: Vec<Candidate>) {
        // The best comes last. A broken model says more than a file of traces does.
        candidates.sort_by_key(|it| (it.model.json.is_ok(), !it.is_traces));
        let best = candidates.pop().map(|candidate| candidate.model);
        let (twins, others): (Vec<_>, Vec<_>) =
            candidates.into_iter().map(|it| it.model).partition(|model| model.json.is_ok());
        self.ignored_files.extend(others.into_iter().filter_map(|model| model.file));
        let path = |model: &UploadedModel| quoted(model.file.as_deref().unwrap_or_default());
        self.models.push(match (best, twins.first()) {
            (Some(model), None) => model,
            (Some(model), Some(twin)) => UploadedModel::lacking(invalid(format!(
                "{} and {} are both models for this instance; send one",
                path(twin),
                path(&model)
            ))),
            (None, _) => UploadedModel::lacking(Failure {
                outcome: Outcome::Missing,
                detail: format!("no file is named {}, as in `{name}.dot`", quoted(name)),
            }),
        });
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it has only lists and text")
    }

    pub fn from_json(json: &str) -> Result<Self, Diagnostic> {
        formats::json::parse(json)
    }

    /// The model for an instance, with all doubts about it.
    pub(super) fn attempt(
        &self,
        instance: usize,
        traces: &TraceSet,
        budget: &Budget,
    ) -> Result<Attempt, Failure> {
        let model = self.model(instance, traces)?;
        let misfit = fit_warning(traces, &model.against_log(&traces.alphabet).automaton(), budget);
        let UploadedModel { file, notes, .. } = &self.models[instance];
        let file = quoted(file.as_deref().unwrap_or_default());
        let doubts = notes.iter().cloned().chain(misfit);
        let notes = doubts.map(|doubt| format!("{file}: {doubt}")).collect();
        Ok(Attempt { notes, ..Attempt::of(model) })
    }

    pub(super) fn automaton(&self, instance: usize, traces: &TraceSet) -> Result<Nfa, Failure> {
        Ok(self.model(instance, traces)?.against_log(&traces.alphabet).automaton().into_owned())
    }

    fn model(&self, instance: usize, traces: &TraceSet) -> Result<Model, Failure> {
        let model = self.reading(instance)?.into_model_of(&traces.alphabet);
        model.map_err(|error| invalid(error.to_string()))
    }

    fn reading(&self, instance: usize) -> Result<Reading, Failure> {
        let uploaded = self.models.get(instance).ok_or_else(|| Failure {
            outcome: Outcome::Missing,
            detail: "the upload has no model for this instance".to_owned(),
        })?;
        let json = uploaded.json.as_ref().map_err(|failure| Failure {
            outcome: if failure.outcome == Outcome::Missing {
                Outcome::Missing
            } else {
                Outcome::InvalidOutput
            },
            detail: failure.detail.chars().take(MAX_DETAIL_LENGTH).collect(),
        })?;
        let kind = self.has_steps.then_some(ModelKind::Fsa);
        let reading = formats::read(json.as_bytes(), &ReadOptions { kind, ..Default::default() });
        reading.map_err(|error| invalid(error.to_string()))
    }
}

impl UploadedModel {
    fn lacking(failure: Failure) -> Self {
        Self { file: None, notes: Vec::new(), json: Err(failure) }
    }
}

/// A file that has an instance's name.
struct Candidate {
    model: UploadedModel,
    is_traces: bool,
}

impl Candidate {
    fn read(file: &NamedFile, options: &ReadOptions) -> Self {
        let reading = formats::read(&file.bytes, options);
        let is_traces = reading.as_ref().is_ok_and(|it| matches!(it.content, Content::Traces(_)));
        let mut notes = Vec::new();
        let json = reading.and_then(|reading| {
            if reading.content.as_mealy().is_some() {
                notes = reading.warnings;
                return formats::write(&reading.content, Target::Json);
            }
            let reading = reading.into_fsa()?;
            notes = reading.warnings;
            formats::write_model(
                &Model::of_automaton(reading.content, reading.weights),
                Target::Json,
            )
        });
        let json = json.map_err(|error| invalid(error.in_file(&file.path).to_string()));
        Self { model: UploadedModel { file: Some(file.path.clone()), notes, json }, is_traces }
    }
}

fn invalid(detail: String) -> Failure {
    Failure { outcome: Outcome::InvalidOutput, detail }
}

fn nothing_matches(names: &[String], files: &[NamedFile]) -> Diagnostic {
    let example = names.first().map_or("", String::as_str);
    let found = match files.first() {
        Some(file) => format!("files such as {}", quoted(&file.path)),
        None => "no files".to_owned(),
    };
    let message = format!(
        "no file is named after an instance, as in `{example}.dot`; the upload has {found}"
    );
    Diagnostic::new(message).in_field("files")
}

fn too_much() -> Diagnostic {
    let message = format!(
        "reading the models takes over {READING_SECONDS} seconds or {}, so nothing was kept; \
         send smaller models",
        size_text(MAX_SET_BYTES)
    );
    Diagnostic::new(message).in_field("files")
}

/// Points out the usual slips. It looks only at the traces, so it gives no reference away.
pub(super) fn fit_warning(traces: &TraceSet, model: &Nfa, budget: &Budget) -> Option<String> {
    let shares_no_label =
        traces.alphabet.translation_to(model.alphabet()).iter().all(Option::is_none);
    if let Some(label) = traces.alphabet.labels().next().filter(|_| shares_no_label) {
        return Some(format!(
            "the model shares no label with its traces, which have labels such as {}",
            quoted(label)
        ));
    }
    let accepted = model.count_accepted(&traces.positive, &traces.alphabet, budget).ok()?;
    let all = traces.positive.len();
    (2 * accepted < all).then(|| {
        format!("the model accepts only {} of its own {}", grouped(accepted), counted(all, "trace"))
    })
}
