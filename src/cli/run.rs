//! `minerbench run`

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::Result;
use super::options::Threads;
use super::out_folder::OutFolder;
use super::output::{note, print, progress_bar, warn};
use super::own_miners::CommandFlags;
use super::results::{ChartFlags, add_table};
use super::run_folder::{
    BUNDLE_FILE, PARTIAL_FILE, REPORT_FILE, RunFolder, SPEC_FILE, SUMMARY_FILE, table_stem,
};
use super::run_models::ModelFolder;
use super::run_recheck::recheck_commands;
use super::run_rows::PartialResults;
use super::run_uploads::UploadFlags;
use super::subjects::NamedFlags;
use crate::base::diagnostic::{Diagnostic, counted, grouped};
use crate::benchmark::bundle::{Bundle, Inputs};
use crate::benchmark::experiment::{self, MAX_SPEC_BYTES, Plan, Spec};
use crate::benchmark::report::charts::Chart;
use crate::benchmark::report::{
    Curves, Failures, Summary, View, html_report, scores_table, summary_csv, terminal_table,
};
use crate::models::formats::load;

/// The terminal gets the first tables. The report has them all.
const TABLES_PRINTED: usize = 8;

type Fallible<T> = std::result::Result<T, Diagnostic>;

#[derive(Args)]
pub(super) struct Run {
    /// The experiment, in TOML or JSON
    spec: PathBuf,
    /// The folder for results.csv, summary.csv, report.html, spec.toml, bundle.zip, the tables and the charts;
    /// a run that was interrupted there goes on
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Start afresh, and replace the results in that folder, whichever experiment they are of
    #[arg(long)]
    overwrite: bool,
    /// Go on with an interrupted run without checking that your commands still give its rows
    #[arg(long, conflicts_with = "overwrite")]
    resume: bool,
    /// Also write each trial's model, to the folder trial-models and into the bundle
    #[arg(long)]
    models: bool,
    /// How a failed trial counts in the summary, the tables and the charts
    #[arg(long, value_enum, default_value_t)]
    failures: Failures,
    #[command(flatten)]
    charts: ChartFlags,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    commands: CommandFlags,
    #[command(flatten)]
    uploads: UploadFlags,
    #[command(flatten)]
    live: NamedFlags,
}

impl Run {
    pub fn execute(self) -> Result {
        let bytes = load(&self.spec, MAX_SPEC_BYTES)?;
        let in_spec = |error: Diagnostic| error.in_file(self.spec.display());
        let mut spec =
            Spec::parse(&super::options::text_of(&self.spec, &bytes)?).map_err(in_spec)?;
        let own_miners = self.commands.resolve_in(&mut spec)?;
        let (plan, contents) =
            self.uploads.plan(spec, &self.spec, own_miners, &self.live.systems()?)?;
        let inputs = Inputs {
            systems: contents.into_iter().map(Some).collect(),
            miners: plan.own_miners().iter().map(|miner| self.commands.zip_of(miner)).collect(),
            uploads: plan.uploads().iter().map(|upload| Some(upload.models.to_json())).collect(),
            ..Inputs::default()
        };
        let plan = Arc::new(plan);
        self.protect_inputs(&plan, &bytes)?;
        let mut folder = RunFolder::claim(&self.out, &plan, self.overwrite)?;
        plan.caveat_on_negatives().into_iter().for_each(warn);
        let summary = Summary::with_failures(plan.clone(), self.failures);
        let kept =
            PartialResults::open(&self.out.join(PARTIAL_FILE), summary).map_err(with_way_on)?;
        if !self.resume {
            recheck_commands(&self.out, &plan, kept.trials(), self.threads.count())?;
        }
        let models =
            ModelFolder::open(&self.out, self.models, kept.trials()).map_err(with_way_on)?;
        let summary = self.run_trials(&plan, kept, &models).map_err(with_way_on)?;
        self.add_files(&mut folder.files, &summary).map_err(with_way_on)?;
        add_bundle(&mut folder.files, &plan, inputs, &models).map_err(with_way_on)?;
        models.remove_earlier().map_err(with_way_on)?;
        folder.finish(&plan).map_err(with_way_on)?;
        models.finish()?;
        for view in View::all(&plan).take(TABLES_PRINTED) {
            print(format_args!("{}\n", terminal_table(&summary, view)))?;
        }
        for (outcome, count) in summary.failures() {
            warn(format_args!(
                "{} with the outcome {outcome}; the `detail` column says why",
                counted(count, "row")
            ));
        }
        let report = self.out.join(REPORT_FILE);
        Ok(print(format_args!(
            "Ran {}. The report is {}",
            counted(summary.trials(), "trial"),
            report.display()
        ))?)
    }

    fn protect_inputs(&self, plan: &Plan, written_spec: &[u8]) -> Result {
        // The spec that an earlier run wrote is replaced by itself.
        let spec = (written_spec != plan.to_toml().as_bytes()).then(|| self.spec.clone());
        let systems = plan.spec().systems.iter().flat_map(|entry| entry.files()).map(PathBuf::from);
        let mut inputs =
            systems.chain(spec).chain(self.commands.files()).chain(self.uploads.paths());
        Ok(inputs.try_for_each(|input| RunFolder::protect(&self.out, plan, &input))?)
    }

    /// Runs the trials that the folder lacks.
    fn run_trials(
        &self,
        plan: &Plan,
        mut results: PartialResults,
        models: &ModelFolder,
    ) -> Fallible<Summary> {
        let done = results.trials();
        if done > 0 {
            note(format_args!(
                "Going on after {} of {}, which an interrupted run left in {}.",
                grouped(done),
                counted(plan.trial_count(), "trial"),
                self.out.display()
            ));
        }
        let bar = progress_bar(plan.trial_count(), "trials").with_position(done);
        bar.reset_eta();
        experiment::run_from(plan, done, models.keep, self.threads.count(), |progress| {
            progress.models.iter().try_for_each(|model| models.add(model))?;
            results.append(&progress.rows).map(|()| bar.set_position(results.trials()))
        })?;
        results.close()
    }

    fn add_files(&self, folder: &mut OutFolder, summary: &Summary) -> Fallible<()> {
        let plan = summary.plan();
        folder.add(SPEC_FILE, plan.to_toml())?;
        folder.add(SUMMARY_FILE, summary_csv(summary))?;
        folder.add(REPORT_FILE, html_report(summary))?;
        for view in View::all(plan) {
            add_table(folder, &table_stem(plan, view), &scores_table(summary, view))?;
            for (chart, view) in Chart::reported_with(plan, view) {
                let svg = chart.svg(summary, view, self.charts.chart_size);
                let stem = chart.file_stem(plan, view);
                self.charts.add(folder, &stem, &svg)?;
                self.charts.renew(folder, &stem, &svg)?;
            }
            for curves in Curves::reported_with(plan, view) {
                // Uploaded models have no CPU time, for one.
                let Ok(svg) = curves.of_summary(summary, view, self.charts.chart_size) else {
                    continue;
                };
                let stem = curves.file_stem(plan, view);
                self.charts.add(folder, &stem, &svg)?;
                self.charts.renew(folder, &stem, &svg)?;
            }
        }
        Ok(())
    }
}

/// Results that are too large for a bundle are results all the same.
fn add_bundle(
    folder: &mut OutFolder,
    plan: &Plan,
    mut inputs: Inputs,
    models: &ModelFolder,
) -> Fallible<()> {
    let results = folder.path().join(PARTIAL_FILE);
    let size = fs::metadata(&results).map_or(0, |file| file.len());
    if let Err(cause) = inputs.check_room(size) {
        warn(format_args!("there is no {BUNDLE_FILE}: {cause}"));
        return Ok(());
    }
    inputs.models = models.for_bundle(inputs.room_beside(size))?;
    folder.add(BUNDLE_FILE, Bundle::pack(plan, inputs, load(&results, size as usize)?)?)
}

fn with_way_on(mut error: Diagnostic) -> Diagnostic {
    error.message +=
        "; the trials so far are kept, and the same command without --overwrite goes on from them";
    error
}
