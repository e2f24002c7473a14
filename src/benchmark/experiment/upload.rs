//! A set of models under a name, which takes a miner's place in an experiment.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::model_set::fit_warning;
use super::trial::Steps;
use super::{Entrant, ModelSet, Plan, Spec, UploadedModel, content_hash};
use crate::base::archive::{NamedFile, unpack_all};
use crate::base::budget::Cancellation;
use crate::base::diagnostic::{Diagnostic, counted, grouped, quoted};
use crate::base::parameters::Choice;
use crate::mining::miners::MINERS;
use crate::models::formats::ReadOptions;

const MAX_NAME_LENGTH: usize = 60;
const DIGITS_SHOWN: usize = 12;
/// So many models are tried on their own traces at once. A trial's page tries its own.
const FITS_CHECKED: usize = 20;
const SECONDS_PER_FIT: f64 = 2.0;

/// What results need to know of an upload. Stored experiments and bundles keep it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct UploadInfo {
    pub name: String,
    /// The SHA-256 of its models.
    pub hash: String,
    /// A sentence for each kind of fault or doubt in its files.
    pub notes: Vec<String>,
}

impl UploadInfo {
    /// What a spec calls exactly these models, such as `mine@3f2a9c01b7de`.
    pub fn full_name(&self) -> String {
        format!("{}@{}", self.name, self.hash.get(..DIGITS_SHOWN).unwrap_or(&self.hash))
    }

    pub(super) fn is_called(&self, written: &str) -> bool {
        written == self.name || written == self.full_name()
    }

    /// What anyone who reads its numbers in a plan must be told.
    fn caveat(&self, plan: &Plan) -> String {
        let mut caveat = format!(
            "The models of {} were made elsewhere, so they have no CPU time, and nothing checks \
             that each was made from its own traces alone, and without the references.",
            self.name
        );
        if plan.systems().any(|system| system.log_traces.is_some()) {
            caveat += " On a log, the other instances have the traces that are held out.";
        }
        caveat
    }

    /// Its notes, for a page that has other entrants too.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        self.notes.iter().map(|note| format!("{}: {note}.", self.name))
    }

    /// The name stands in a spec's `miners`, where a colon or an `@` means something else.
    pub fn check_name(name: &str) -> Result<(), Diagnostic> {
        let is_fit = |c: char| c.is_alphanumeric() || " -_.,+=()".contains(c);
        let is_sound = name.starts_with(char::is_alphanumeric)
            && !name.ends_with(' ')
            && name.chars().all(is_fit)
            && name.chars().count() <= MAX_NAME_LENGTH;
        let message = format!(
            "must start with a letter or digit, and have up to {MAX_NAME_LENGTH} letters, digits, \
             spaces or `-_.,+=()`"
        );
        is_sound.then_some(()).ok_or_else(|| Diagnostic::new(message).in_field("name"))
    }
}

#[derive(Clone, Debug)]
pub struct Upload {
    pub info: UploadInfo,
    pub models: Arc<ModelSet>,
}

impl Upload {
    pub fn new(name: &str, models: ModelSet, notes: Vec<String>) -> Self {
        let info =
            UploadInfo { name: name.to_owned(), hash: content_hash(models.to_json()), notes };
        Self { info, models: Arc::new(models) }
    }

    /// Reads files and zips as models for the instances of a plan, whose systems are loaded.
    pub fn read(
        name: &str,
        plan: &Plan,
        files: &[NamedFile],
        options: &ReadOptions,
    ) -> Result<Self, Diagnostic> {
        UploadInfo::check_name(name)?;
        if MINERS.iter().any(|kind| kind.description.name == name) {
            let message =
                format!("`{name}` is a built-in miner; choose another, such as `my-{name}`");
            return Err(Diagnostic::new(message).in_field("name"));
        }
        let models = ModelSet::read(&plan.instance_names()?, &unpack_all(files)?, options)?;
        let notes =
            [misfits(plan, &models), lacking(&models), assumed(plan, &models), ignored(&models)];
        let printable = notes.into_iter().flatten().map(|note| note.replace(char::is_control, " "));
        Ok(Self::new(name, models, printable.collect()))
    }

    /// Enough to report on an experiment, but not to run it.
    pub fn described(info: UploadInfo) -> Self {
        Self { info, models: Arc::default() }
    }

    /// From the JSON that [`ModelSet::to_json`] gave.
    pub fn load(info: UploadInfo, json: &str) -> Result<Self, Diagnostic> {
        Ok(Self { info, models: Arc::new(ModelSet::from_json(json)?) })
    }

    pub(super) fn choice(&self, written: &str) -> Choice<Entrant> {
        Choice {
            label: written.to_owned(),
            complete: self.info.full_name(),
            value: Entrant::Models(self.models.clone()),
        }
    }
}

impl Plan {
    /// A sentence on each of its uploads, for every table and chart that has their numbers.
    pub fn upload_caveats(&self) -> impl Iterator<Item = String> {
        self.uploads().iter().map(|upload| upload.info.caveat(self))
    }
}

impl Spec {
    /// The same instances with one built-in miner, for work that needs only their traces.
    #[must_use]
    pub fn with_placeholder_miner(mut self) -> Self {
        if !self.has_learners() {
            self.miners = vec!["pta".to_owned()];
        }
        self
    }
}

/// Notices models that were mined from other traces, by a sample that is spread over the instances.
fn misfits(plan: &Plan, set: &ModelSet) -> Option<String> {
    let cancellation = Cancellation::default();
    let steps = Steps::new(plan, &cancellation).with_time_limit(SECONDS_PER_FIT);
    let fits = |instance: usize| {
        let trial = plan.first_trial_of(instance);
        let evidence = steps.evidence(&steps.instance(trial).ok()?, trial).ok()?;
        let traces = evidence.traces()?;
        let model = set.automaton(instance, traces).ok()?;
        Some(fit_warning(traces, &model, &steps.own_budget()).is_none())
    };
    let present = Vec::from_iter((0..set.models.len()).filter(|&at| set.models[at].json.is_ok()));
    let count = present.len().min(FITS_CHECKED);
    let sample = (0..count).map(|step| present[step * present.len() / count]);
    let verdicts = Vec::from_iter(sample.filter_map(fits));
    let unfit = verdicts.iter().filter(|fits| !**fits).count();
    (unfit > 0).then(|| {
        format!(
            "most of their own traces are rejected by {} of {} checked; check that they were mined \
             from this experiment's traces, and not from those of another experiment or seed",
            grouped(unfit),
            counted(verdicts.len(), "model")
        )
    })
}

fn lacking(set: &ModelSet) -> Option<String> {
    let count = set.models.iter().filter(|model| model.json.is_err()).count();
    (count > 0).then(|| {
        format!(
            "a model is missing or unreadable for {} of {}; those trials fail, and each says why",
            grouped(count),
            counted(set.models.len(), "instance")
        )
    })
}

fn assumed(plan: &Plan, set: &ModelSet) -> Option<String> {
    let doubted = Vec::from_iter(set.models.iter().filter(|model| !model.notes.is_empty()));
    let UploadedModel { file, notes, .. } = doubted.first()?;
    let count = counted(doubted.len(), "file");
    let file = quoted(file.as_deref().unwrap_or_default());
    // A doubt may quote a label, and the labels of a user's system may be private.
    let doubt = match plan.systems().next() {
        None => notes.join("; "),
        Some(_) => "its trial's page says what".to_owned(),
    };
    Some(format!("something was assumed or skipped in reading {count}, such as {file}: {doubt}"))
}

fn ignored(set: &ModelSet) -> Option<String> {
    let example = quoted(set.ignored_files.first()?);
    let count = counted(set.ignored_files.len(), "file");
    Some(format!("no instance has a use for {count}, such as {example}"))
}
