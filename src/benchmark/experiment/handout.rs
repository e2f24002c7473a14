//! Traces to mine at home: each instance's in every form, with a list of them and an example miner.

use std::time::Duration;

use askama::Template;
use serde::Serialize;

use super::runner::cached;
use super::trial::Steps;
use super::{Evidence, Plan, Trial};
use crate::base::archive::{MAX_FILES, NamedFile, Packer};
use crate::base::budget::{Budget, Cancellation, MEGABYTE};
use crate::base::diagnostic::{Diagnostic, grouped};
use crate::base::spreadsheet::as_text;
use crate::models::automata::{TraceSet, Words};
use crate::models::formats::size_text;
use crate::models::formats::traces::{abbadingo, lines};

/// The limits on a zip, which is made in memory while someone waits.
const MAX_ZIP_SECONDS: u64 = 120;
const MAX_UNZIPPED_BYTES: usize = 1024 * MEGABYTE;

/// The files that the downloads of experiments and challenges have in common.
pub struct Handout {
    list: csv::Writer<Vec<u8>>,
}

/// The last column of `instances.csv`, which stands for the whole download.
#[derive(Serialize)]
struct Format {
    format_version: u32,
}

impl Default for Handout {
    fn default() -> Self {
        Self { list: csv::Writer::from_writer(Vec::new()) }
    }
}

impl Handout {
    /// Lists an instance as `record`, and gives the files of its traces.
    pub fn add(
        &mut self,
        name: &str,
        record: impl Serialize,
        traces: &TraceSet,
    ) -> Result<Vec<NamedFile>, Diagnostic> {
        self.list.serialize((record, Format { format_version: 1 })).map_err(unwritable)?;
        let json = |words: &Words| {
            let spelled = Vec::from_iter(words.iter().map(|trace| traces.alphabet.spell(trace)));
            serde_json::to_vec(&spelled).map_err(unwritable)
        };
        let mut files = vec![NamedFile::new(format!("json/{name}.json"), json(&traces.positive)?)];
        if !traces.negative.is_empty() {
            files.push(NamedFile::new(format!("negatives/{name}.json"), json(&traces.negative)?));
        }
        let is_word = |label: &str| {
            !["", "<START>", "<END>"].contains(&label) && !label.contains(char::is_whitespace)
        };
        if traces.alphabet.labels().all(is_word) {
            files.push(NamedFile::new(format!("traces/{name}.txt"), lines::write(traces)));
        }
        files.push(NamedFile::new(format!("abbadingo/{name}.dat"), abbadingo::write(traces)));
        Ok(files)
    }

    /// The files that there is one of.
    pub fn finish(self, readme: impl ToString) -> Result<Vec<NamedFile>, Diagnostic> {
        Ok(vec![
            NamedFile::new("README.md", readme.to_string() + "\n"),
            NamedFile::new("example.py", include_str!("../../../examples/challenge/example.py")),
            NamedFile::new("instances.csv", self.list.into_inner().map_err(unwritable)?),
        ])
    }
}

pub fn unwritable(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("the download cannot be made: {error}"))
}

#[derive(Template)]
#[template(path = "handout/README.md", escape = "none")]
struct Readme<'a> {
    plan: &'a Plan,
    first_name: &'a str,
    address: Option<&'a str>,
}

#[derive(Serialize)]
struct InstanceRecord<'a> {
    name: &'a str,
    class: String,
    program: u32,
    strategy: &'a str,
    traces: usize,
    max_length: Option<usize>,
}

impl Plan {
    /// The number of sets of traces. All entrants have a trial on each.
    pub fn instance_count(&self) -> usize {
        self.trial_count() as usize / self.entrants().len()
    }

    /// The position of a trial's set of traces. It does not depend on the entrants.
    pub fn instance_of(&self, trial: Trial) -> usize {
        let number =
            trial.program as usize * self.setting_count() + self.setting_number(trial.setting);
        number / self.entrants().len()
    }

    pub(super) fn first_trial_of(&self, instance: usize) -> Trial {
        self.trial((instance * self.entrants().len()) as u64)
    }

    /// Fails unless its models can be mined at home and uploaded.
    pub fn check_handout(&self) -> Result<(), Diagnostic> {
        if self.trace_counts_of(None).is_empty() {
            let message = "learners ask queries, so this experiment has no traces to hand out";
            return Err(Diagnostic::new(message));
        }
        if self.instance_count() > MAX_FILES {
            return Err(Diagnostic::new(format!(
                "this experiment has {} sets of traces, and an upload can have models for {}; \
                 split the experiment",
                grouped(self.instance_count()),
                grouped(MAX_FILES)
            )));
        }
        Ok(())
    }

    /// They name the files of traces, and the models that are uploaded for them.
    pub fn instance_names(&self) -> Result<Vec<String>, Diagnostic> {
        self.check_handout()?;
        let count = self.instance_count();
        let digits = count.to_string().len();
        Ok((1..=count).map(|number| format!("instance-{number:0digits$}")).collect())
    }

    /// Hands `sink` the traces that its miners get, and never a reference. `address` is the
    /// experiment's URL in the API, if it is on a server.
    pub fn hand_out(
        &self,
        address: Option<&str>,
        mut sink: impl FnMut(Vec<NamedFile>) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let names = self.instance_names()?;
        let cancellation = Cancellation::default();
        let steps = Steps::new(self, &cancellation);
        let mut handout = Handout::default();
        let mut latest = None;
        for (position, name) in names.iter().enumerate() {
            let trial @ Trial { program, setting } = self.first_trial_of(position);
            let instance = cached(&mut latest, (program, setting.class), || steps.instance(trial));
            let evidence = instance.as_ref().ok().map(|instance| steps.evidence(instance, trial));
            // Traces that cannot be drawn fail the trials of all entrants alike.
            let Some(Ok(Evidence::Traces(traces))) = evidence else {
                sink(Vec::new())?;
                continue;
            };
            let record = InstanceRecord {
                name,
                class: as_text(&self.classes()[setting.class].label),
                program,
                strategy: self.evidence_label(setting),
                traces: traces.positive.len(),
                max_length: self.max_length(setting.class),
            };
            sink(handout.add(name, record, &traces)?)?;
        }
        sink(handout.finish(Readme { plan: self, first_name: &names[0], address })?)
    }

    /// All that [`Plan::hand_out`] gives, in one zip.
    pub fn traces_zip(&self, address: &str) -> Result<Vec<u8>, Diagnostic> {
        let budget = Budget::new(Duration::from_secs(MAX_ZIP_SECONDS), MAX_UNZIPPED_BYTES);
        let mut packer = Packer::default();
        let mut bytes = 0;
        self.hand_out(Some(address), |files| {
            bytes += files.iter().map(|file| file.bytes.len()).sum::<usize>();
            budget.check().and(budget.hold(bytes)).map_err(|_| {
                unwritable(format_args!(
                    "its traces take over {MAX_ZIP_SECONDS} seconds or {}; \
                     `minerbench traces` writes them from the spec",
                    size_text(MAX_UNZIPPED_BYTES)
                ))
            })?;
            files.into_iter().try_for_each(|file| packer.add(file)).map_err(unwritable)
        })?;
        packer.finish().map_err(unwritable)
    }
}
