//! Reads an upload for a plan, and says what a reader of its numbers must know.

use super::model_set::fit_warning;
use super::trial::Steps;
use super::{ModelSet, Plan, Upload, UploadInfo, UploadedModel};
use crate::base::archive::{NamedFile, unpack_all};
use crate::base::budget::Cancellation;
use crate::base::diagnostic::{Diagnostic, counted, grouped, quoted};
use crate::mining::miners::MINERS;
use crate::models::formats::ReadOptions;

/// So many models are tried on their own traces at once. A trial's page tries its own.
const FITS_CHECKED: usize = 20;
const SECONDS_PER_FIT: f64 = 2.0;

impl Upload {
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
}

impl Plan {
    /// A sentence on each of its uploads, for every table and chart that has their numbers.
    pub fn upload_caveats(&self) -> impl Iterator<Item = String> {
        self.uploads().iter().map(|upload| self.caveat(&upload.info))
    }

    /// What anyone who reads an upload's numbers must be told.
    fn caveat(&self, upload: &UploadInfo) -> String {
        let mut caveat = format!(
            "The models of {} were made elsewhere, so they have no CPU time, and nothing checks \
             that each was made from its own traces alone, and without the references.",
            upload.name
        );
        if (0..self.classes().len()).any(|class| self.is_cross_validated(class)) {
            caveat += " On a log, the other instances have the traces that are held out.";
        }
        caveat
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
