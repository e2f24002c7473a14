//! `minerbench report`

use std::path::{Path, PathBuf};

use clap::Args;

use super::Result;
use super::output::{note, print, print_json, warn, warn_of_leftovers, write_file};
use super::results::{ChartFlags, Results, as_flag, is_chart, write_table};
use crate::report::charts::ComparisonChart;
use crate::report::comparison::{Comparison, ComparisonTable, Selection};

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
        write_file(&folder.join("comparison.html"), comparison.html())?;
        for table in ComparisonTable::ALL {
            write_table(folder, &table.to_string(), &table.grid(comparison))?;
        }
        let mut written = Vec::new();
        for chart in ComparisonChart::ALL {
            match chart.svg(comparison, self.charts.chart_size) {
                Ok(svg) => written.extend(self.charts.write(folder, &chart.to_string(), &svg)?),
                Err(need) => note(format_args!("not drawn: {}", need.message)),
            }
        }
        warn_of_leftovers(folder, |name| {
            is_chart(name, ComparisonChart::ALL.iter().map(ToString::to_string))
                && !written.iter().any(|chart| chart == name)
        });
        Ok(())
    }
}
