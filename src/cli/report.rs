//! `minerbench report`

use std::path::{Path, PathBuf};

use clap::Args;

use super::Result;
use super::out_folder::OutFolder;
use super::output::{note, print, print_json, warn};
use super::result_files::chart_files;
use super::results::{ChartFlags, Results, add_table, as_flag};
use super::run_folder::COMPARISON_FILE;
use crate::benchmark::report::charts::ComparisonChart;
use crate::benchmark::report::comparison::{Comparison, ComparisonTable, Selection};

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
        if let Some(folder) = &self.out {
            self.write(folder, &comparison)?;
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
            add_table(&mut folder, &table.to_string(), &table.grid(comparison))?;
        }
        for chart in ComparisonChart::ALL {
            match chart.svg(comparison, self.charts.chart_size) {
                Ok(svg) => {
                    self.charts.add(&mut folder, &chart.to_string(), &svg)?;
                    if has_earlier_report {
                        self.charts.renew(&mut folder, &chart.to_string(), &svg)?;
                    }
                }
                Err(need) => note(format_args!("not drawn: {}", need.message)),
            }
        }
        let earlier_charts = ComparisonChart::ALL.iter().filter(|_| has_earlier_report);
        let removed = folder.commit(earlier_charts.flat_map(|it| chart_files(&it.to_string())))?;
        folder.note_removed(&removed);
        Ok(())
    }
}
