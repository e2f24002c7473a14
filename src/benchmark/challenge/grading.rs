//! Scoring the files of a submission.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::definition::MAX_SECONDS;
use super::{Instance, Material, Rules, Standing};
use crate::base::archive::NamedFile;
use crate::base::budget::{Budget, Exhausted, MEGABYTE};
use crate::base::diagnostic::{Diagnostic, counted, grouped, quoted};
use crate::base::parameters::Choice;
use crate::base::random::Seed;
use crate::mining::scoring::{
    Bound, Language, Measure, Request, SCORER_VERSION, Truth, UnsharedLabels, WrongTrace, evaluate,
};
use crate::models::automata::{Model, Nfa, TraceSet};
use crate::models::formats::{self, Content, ReadOptions};

const SECONDS_PER_MODEL: u64 = 20;
const MAX_MODEL_BYTES: usize = 64 * MEGABYTE;

/// What became of an instance in a submission. All but `scored` count as 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum EntryStatus {
    Scored,
    Missing,
    Unreadable,
    /// The server ran the miner, and it gave no model.
    Failed,
    /// Scoring it passed a limit.
    Unscored,
}

/// The report on one instance. If the references are hidden, it has no scores or wrong traces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Entry {
    pub instance: String,
    pub status: EntryStatus,
    pub file: Option<String>,
    /// What was wrong with the file, or had to be assumed.
    pub notes: Vec<String>,
    /// The labels that only the model or only the reference has, in words. If the references are
    /// hidden, the model is held against its traces instead.
    #[serde(default)]
    pub label_notes: Vec<String>,
    /// What takes the place of `label_notes` if the references are hidden.
    #[serde(skip)]
    public_label_notes: Vec<String>,
    pub states: Option<usize>,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
    /// False for an estimate.
    pub exact: Option<bool>,
    /// A shortest trace that the model wrongly accepts.
    pub wrongly_accepted: Option<Vec<String>>,
    /// A shortest trace that the model wrongly rejects.
    pub wrongly_rejected: Option<Vec<String>>,
}

impl Entry {
    fn blank(instance: &str, status: EntryStatus) -> Self {
        Self {
            instance: instance.to_owned(),
            status,
            file: None,
            notes: Vec::new(),
            label_notes: Vec::new(),
            public_label_notes: Vec::new(),
            states: None,
            precision: None,
            recall: None,
            f1: None,
            exact: None,
            wrongly_accepted: None,
            wrongly_rejected: None,
        }
    }

    pub(crate) fn failed(instance: &Instance, status: EntryStatus, cause: String) -> Self {
        Self { notes: vec![cause], ..Self::blank(&instance.name, status) }
    }

    pub(super) fn scored(
        instance: &Instance,
        measure: &Choice<Measure>,
        reference: &Nfa,
        traces: &TraceSet,
        model: &Nfa,
    ) -> Self {
        let budget = Budget::new(Duration::from_secs(SECONDS_PER_MODEL), 1024 * MEGABYTE);
        let score = || -> Result<Self, Exhausted> {
            let language = Language::new(reference, &budget)?;
            let truth = Truth::Automaton(&language, Bound::Given(instance.max_length));
            let seed = Seed::new(0).named(&instance.name);
            let request = Request { measures: &[measure.value], seed, wrong_traces: Some(1) };
            let mut found = evaluate(truth, &Model::Automaton(model.clone()), request, &budget)?;
            let score = found.by_measure.remove(0)?.usual();
            // The hints may run out of budget, and the score still stands.
            let wrong = found.explanation.and_then(Result::ok).map(|it| it.wrong_traces);
            let first = |traces: &[WrongTrace]| Some(traces.first()?.labels.clone());
            let unlike_traces =
                UnsharedLabels::against_traces(&traces.positive, &traces.alphabet, model);
            Ok(Self {
                label_notes: found.unshared_labels.unwrap_or_default().warnings("the reference"),
                public_label_notes: unlike_traces.warnings("the file of traces"),
                notes: fit_warning(traces, model, &budget).into_iter().flatten().collect(),
                states: Some(model.state_count()),
                precision: score.precision,
                recall: score.recall,
                f1: score.f1,
                exact: Some(score.exact),
                wrongly_accepted: wrong.as_ref().and_then(|wrong| first(&wrong.accepted)),
                wrongly_rejected: wrong.as_ref().and_then(|wrong| first(&wrong.rejected)),
                ..Self::blank(&instance.name, EntryStatus::Scored)
            })
        };
        score().unwrap_or_else(|reason| {
            Self::failed(instance, EntryStatus::Unscored, format!("while scoring: {reason}"))
        })
    }

    /// Only what the submitter could have worked out from the traces.
    fn without_secrets(self) -> Self {
        let blank = Self::blank(&self.instance, self.status);
        Self {
            file: self.file,
            notes: self.notes,
            label_notes: self.public_label_notes,
            states: self.states,
            ..blank
        }
    }
}

/// Points out the usual slips. It looks only at the traces, which are public.
fn fit_warning(
    traces: &TraceSet,
    model: &Nfa,
    budget: &Budget,
) -> Result<Option<String>, Exhausted> {
    let shares_no_label =
        traces.alphabet.translation_to(model.alphabet()).iter().all(Option::is_none);
    if let Some(label) = traces.alphabet.labels().next().filter(|_| shares_no_label) {
        return Ok(Some(format!(
            "the model shares no label with its traces, which have labels such as {}",
            quoted(label)
        )));
    }
    let (accepted, all) =
        (model.count_accepted(&traces.positive, &traces.alphabet, budget)?, traces.positive.len());
    Ok((2 * accepted < all).then(|| {
        format!("the model accepts only {} of its own {}", grouped(accepted), counted(all, "trace"))
    }))
}

/// A scored submission.
#[derive(Clone, Debug)]
pub struct Grades {
    pub standing: Standing,
    /// One for each instance.
    pub entries: Vec<Entry>,
    /// The paths of files that are no instance's model.
    pub ignored_files: Vec<String>,
    pub scorer_version: u32,
}

impl Grades {
    /// About what it takes to store.
    pub fn bytes(&self) -> u64 {
        serde_json::to_vec(&(&self.standing, &self.entries, &self.ignored_files))
            .map_or(0, |json| json.len() as u64)
    }

    /// What would give hidden references away is dropped here, so it is never even stored.
    pub(crate) fn new(rules: &Rules, mut entries: Vec<Entry>, ignored_files: Vec<String>) -> Self {
        let standing = Standing::new(rules, &entries);
        if rules.hidden {
            entries = entries.into_iter().map(Entry::without_secrets).collect();
        }
        Self { standing, entries, ignored_files, scorer_version: SCORER_VERSION }
    }
}

/// Scores each instance's model: the file, in any folder, that has its name before the first dot.
pub fn grade(
    rules: &Rules,
    materials: &[Material],
    files: &[NamedFile],
    options: &ReadOptions,
) -> Result<Grades, Diagnostic> {
    let options = ReadOptions { max_bytes: Some(MAX_MODEL_BYTES), ..options.clone() };
    let mut candidates: HashMap<&str, Vec<&NamedFile>> =
        rules.instances.iter().map(|instance| (&*instance.name, Vec::new())).collect();
    let mut ignored = Vec::new();
    for file in files {
        let stem = file.name().split('.').next().unwrap_or_default().to_lowercase();
        match candidates.get_mut(&*stem) {
            Some(found) => found.push(file),
            None => ignored.push(file.path.clone()),
        }
    }
    if ignored.len() == files.len() {
        let example = rules.instances.first().map_or("", |instance| &instance.name);
        let found = ignored
            .first()
            .map_or("no files".to_owned(), |path| format!("files such as {}", quoted(path)));
        let message = format!(
            "no file is named after an instance, as in `{example}.dot`; the upload has {found}"
        );
        return Err(Diagnostic::new(message).in_field("files"));
    }
    let measure = Measure::choose(&rules.measure)?;
    let whole = Budget::new(Duration::from_secs(MAX_SECONDS), usize::MAX);
    let mut entries = Vec::new();
    for (instance, material) in rules.instances.iter().zip(materials) {
        entries.push(
            match find_model(
                instance,
                &candidates[&*instance.name],
                &options,
                &mut ignored,
                &whole,
            )? {
                Err(entry) => *entry,
                Ok((file, model)) => {
                    let reference = material.read_reference()?;
                    let traces = material.read_traces()?;
                    let entry = Entry::scored(
                        instance,
                        &measure,
                        &reference,
                        &traces,
                        &model.for_traces(&traces.alphabet),
                    );
                    Entry {
                        file: Some(file.path.clone()),
                        notes: [model.warnings, entry.notes].concat(),
                        ..entry
                    }
                }
            },
        );
    }
    Ok(Grades::new(rules, entries, ignored))
}

type Found<'a> = Result<(&'a NamedFile, formats::Reading<Nfa>), Box<Entry>>;

/// The one automaton among the files with an instance's name. People zip up their traces and
/// pictures too, so other files beside it are ignored; two automata are not chosen between.
fn find_model<'a>(
    instance: &Instance,
    files: &[&'a NamedFile],
    options: &ReadOptions,
    ignored: &mut Vec<String>,
    whole: &Budget,
) -> Result<Found<'a>, Diagnostic> {
    let (mut model, mut twins, mut faults) = (None, Vec::new(), Vec::new());
    for &file in files {
        whole.check().map_err(|_| {
            let message = format!("scoring took more than {MAX_SECONDS} CPU seconds, so nothing was kept; submit smaller models");
            Diagnostic::new(message).in_field("files")
        })?;
        let reading = formats::read(&file.bytes, options);
        let is_traces =
            matches!(&reading, Ok(reading) if matches!(reading.content, Content::Traces(_)));
        match reading.and_then(formats::Reading::into_fsa) {
            Ok(reading) => {
                twins.push(quoted(&file.path));
                model = Some((file, reading));
            }
            Err(error) => faults.push((is_traces, file.path.clone(), error.to_string())),
        }
    }
    // A broken model says more than a file of traces does.
    faults.sort_by_key(|&(is_traces, ..)| !is_traces);
    let found = match model {
        Some(_) if twins.len() > 1 => {
            let cause = format!(
                "{} and {} are both models for this instance; send one",
                twins[0], twins[1]
            );
            Err(Entry::failed(instance, EntryStatus::Unreadable, cause))
        }
        Some(model) => Ok(model),
        None => Err(match faults.pop() {
            Some((_, path, cause)) => Entry {
                file: Some(path),
                ..Entry::failed(instance, EntryStatus::Unreadable, cause)
            },
            None => {
                Entry::failed(instance, EntryStatus::Missing, "no file has this name".to_owned())
            }
        }),
    };
    ignored.extend(faults.into_iter().map(|(_, path, _)| path));
    Ok(found.map_err(Box::new))
}
