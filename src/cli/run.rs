//! `minerbench run`

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

use super::Result;
use super::options::Threads;
use super::output::{
    cannot_write, create_folder, print, progress_bar, protect_input, warn, warn_of_leftovers,
    write_file,
};
use super::own_miners::CommandFlags;
use super::results::{BUNDLE_FILE, ChartFlags, is_chart, write_table};
use super::systems::plan_with_files;
use crate::bundle::{Bundle, Inputs};
use crate::diagnostic::{Diagnostic, counted};
use crate::experiment::{self, MAX_SPEC_BYTES, Plan, Spec, Versions};
use crate::formats::{decode, load};
use crate::report::charts::Chart;
use crate::report::{Summary, Table, View, html_report, results_csv, scores_table, summary_csv};

/// The terminal gets the first tables. The report has them all.
const TABLES_PRINTED: usize = 8;

#[derive(Args)]
pub(super) struct Run {
    /// The experiment, in TOML or JSON
    spec: PathBuf,
    /// The folder for results.csv, summary.csv, report.html, spec.toml, bundle.zip, the tables and the charts
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    charts: ChartFlags,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    commands: CommandFlags,
}

impl Run {
    pub fn execute(self) -> Result {
        let bytes = load(&self.spec, MAX_SPEC_BYTES)?;
        let in_spec = |error: Diagnostic| error.in_file(self.spec.display());
        let mut spec =
            decode(&bytes, &mut Vec::new()).and_then(|text| Spec::parse(&text)).map_err(in_spec)?;
        let own_miners = self.commands.resolve_as(spec.role(), spec.entrants_mut())?;
        let folder = self.spec.parent().unwrap_or(Path::new(""));
        let (plan, contents) = plan_with_files(spec, folder, own_miners).map_err(in_spec)?;
        let inputs = Inputs {
            systems: contents.into_iter().map(Some).collect(),
            miners: plan.own_miners().iter().map(|miner| self.commands.zip_of(miner)).collect(),
        };
        let plan = Arc::new(plan);
        let (complete_spec, spec_path) = (plan.to_toml(), self.out.join("spec.toml"));
        if bytes != complete_spec.as_bytes() {
            protect_input(&self.spec, &spec_path)?;
        }
        let summary = self.run_trials(&plan)?;
        write_file(&spec_path, complete_spec)?;
        write_file(&self.out.join("summary.csv"), summary_csv(&summary))?;
        write_file(&self.out.join("report.html"), html_report(&summary, Versions::CURRENT))?;
        self.write_views(&summary)?;
        self.write_bundle(&plan, inputs)?;
        for view in View::all(&plan).take(TABLES_PRINTED) {
            let table = match plan.has_learners() {
                true => scores_table(&summary, view).text(),
                false => Table::new(&summary, view, |_| None).f1_text().to_string(),
            };
            print(format_args!("{table}\n"))?;
        }
        for (outcome, count) in summary.failures() {
            warn(format_args!(
                "{} with the outcome {outcome}; the `detail` column says why",
                counted(count, "row")
            ));
        }
        let report = self.out.join("report.html");
        Ok(print(format_args!(
            "Ran {}. The report is {}",
            counted(summary.trials(), "trial"),
            report.display()
        ))?)
    }

    fn write_views(&self, summary: &Summary) -> Result {
        let (plan, mut written) = (summary.plan(), Vec::new());
        for view in View::all(plan) {
            let stem = format!("scores{}", view.file_suffix(plan, true));
            write_table(&self.out, &stem, &scores_table(summary, view))?;
            for (chart, view) in Chart::reported_with(plan, view) {
                let (stem, svg) =
                    (chart.file_stem(plan, view), chart.svg(summary, view, self.charts.chart_size));
                written.extend(self.charts.write(&self.out, &stem, &svg)?);
            }
        }
        warn_of_leftovers(&self.out, |name| {
            is_chart(
                name,
                Chart::OF_MINERS
                    .iter()
                    .chain(&Chart::OF_LEARNERS)
                    .map(|chart| chart.slug().to_string()),
            ) && !written.iter().any(|chart| chart == name)
        });
        Ok(())
    }

    /// Results that are too large for a bundle are results all the same.
    fn write_bundle(&self, plan: &Plan, inputs: Inputs) -> Result {
        let results = self.out.join("results.csv");
        let size = fs::metadata(&results).map_or(0, |file| file.len());
        if let Err(cause) = inputs.check_room(size) {
            warn(format_args!("there is no {BUNDLE_FILE}: {cause}"));
            return Ok(());
        }
        let zip = Bundle::pack(plan, Versions::CURRENT, inputs, load(&results, size as usize)?)?;
        Ok(write_file(&self.out.join(BUNDLE_FILE), zip)?)
    }

    /// Streams the rows to a file that gets its real name only when it is whole.
    fn run_trials(&self, plan: &Arc<Plan>) -> std::result::Result<Summary, Diagnostic> {
        create_folder(&self.out)?;
        let partial = self.out.join("results.csv.partial");
        let mut file = File::create(&partial).map_err(cannot_write(&partial))?;
        let mut summary = Summary::new(plan.clone());
        let bar = progress_bar(plan.trial_count(), "trials");
        experiment::run(plan, self.threads.count(), |rows| {
            let text = results_csv(plan, Versions::CURRENT, &rows, summary.trials() == 0);
            rows.iter().for_each(|row| summary.add(row));
            bar.set_position(summary.trials());
            file.write_all(&text).map_err(cannot_write(&partial))
        })?;
        // `report` must not take an earlier run's bundle for these results.
        fs::remove_file(self.out.join(BUNDLE_FILE)).ok();
        let whole = self.out.join("results.csv");
        fs::rename(&partial, &whole).map_err(cannot_write(&whole))?;
        Ok(summary)
    }
}
