//! `minerbench report`

use std::path::{Path, PathBuf};

use clap::Args;

use super::Result;
use super::out_folder::OutFolder;
use super::output::{note, print, print_json, warn};
use super::result_files::{chart_files, table_files};
use super::results::{ChartFlags, Results, add_table, as_flag};
use super::run_folder::COMPARISON_FILE;
use crate::benchmark::report::charts::ComparisonChart;
use crate::benchmark::report::comparison::{Comparison, ComparisonTable, Selection};
use crate::benchmark::report::{Curves, CurvesOffer};

#[derive(Args)]
pub(super) struct Report {
    #[command(flatten)]
    results: Results,
    #[command(flatten)]
    selection: Selection,
    /// The folder for comparison.html, the tables as CSV and LaTeX, and the charts
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    charts: ChartFlags,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
}

impl Report {
    pub fn execute(self) -> Result {
        let comparison =
            Comparison::new(self.results.pool()?, &self.results.conditions, &self.selection)
                .map_err(as_flag)?;
        comparison.warnings().into_iter().for_each(warn);
        self.results.note_other_rankings(&comparison.pool);
        if let Some(folder) = &self.out {
            self.write(folder, &comparison)?;
        } else if self.selection.plot.is_some() {
            note("the curves of --plot are not drawn, since a chart needs --out");
        }
        if self.json {
            return Ok(print_json(&comparison.record())?);
        }
        for grid in ComparisonTable::ALL.map(|table| table.grid(&comparison)) {
            if !grid.is_empty() {
                print(format_args!("{}\n", grid.text().trim_end()))?;
            }
        }
        Ok(print(comparison.findings().join("\n"))?)
    }

    fn write(&self, folder: &Path, comparison: &Comparison) -> Result {
        let mut folder = OutFolder::open(folder)?;
        let has_earlier_report = folder.has(COMPARISON_FILE);
        folder.add(COMPARISON_FILE, comparison.html())?;
        for table in ComparisonTable::ALL {
            if table != ComparisonTable::Tuning || comparison.tuning.is_some() {
                add_table(&mut folder, &table.to_string(), &table.grid(comparison))?;
            }
        }
        let size = self.charts.chart_size;
        let charts = ComparisonChart::ALL.into_iter().filter(|chart| chart.suits(comparison));
        let charts = charts.map(|it| (it.to_string(), it.svg(comparison, size)));
        let draw = |it: &Curves| (it.stem_in_comparison(), it.of_comparison(comparison, size));
        for (stem, drawn) in charts.chain(comparison.further_curves().map(draw)) {
            match drawn {
                Ok(svg) => {
                    self.charts.add(&mut folder, &stem, &svg)?;
                    if has_earlier_report {
                        self.charts.renew(&mut folder, &stem, &svg)?;
                    }
                }
                Err(need) => note(format_args!("a chart is not drawn: {}", need.message)),
            }
        }
        if self.selection.plot.is_some() && comparison.curves.is_empty() {
            let reason = CurvesOffer::lack().message;
            note(format_args!("the curves of --plot are not drawn: {reason}"));
        }
        let earlier = if has_earlier_report { optional_files(&folder) } else { Vec::new() };
        let removed = folder.commit(earlier)?;
        folder.note_removed(&removed);
        Ok(())
    }
}

/// The files that one report may have written and the next may lack.
fn optional_files(folder: &OutFolder) -> Vec<String> {
    let names = folder.names().filter(|name| name.starts_with(Curves::COMPARED_PREFIX));
    let curves = names.filter_map(|name| Some(name.split_once('.')?.0.to_owned()));
    let charts = ComparisonChart::ALL.iter().map(ToString::to_string).chain(curves);
    let tables = table_files(&ComparisonTable::Tuning.to_string());
    charts.flat_map(|stem| chart_files(&stem)).chain(tables).collect()
}
