//! What the commands that read and write results share.

use std::path::PathBuf;

use clap::Args;

use super::out_folder::OutFolder;
use super::output::note;
use super::result_files::{chart_files, table_files};
use super::run_folder::read_bundle;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::bundle::Bundle;
use crate::benchmark::report::charts::ChartFormat;
use crate::benchmark::report::charts::Size;
use crate::benchmark::report::comparison::{Conditions, Origin, Pool, Ranked};
use crate::benchmark::report::{Grid, TableFormat};

#[derive(Args)]
pub(super) struct Results {
    /// Folders that `run` wrote, or bundles; several must be on the same instances
    #[arg(required = true, value_name = "RESULTS")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    pub conditions: Conditions,
}

impl Results {
    pub fn pool(&self) -> Result<Pool, Diagnostic> {
        Pool::check_count("experiments", self.paths.len())?;
        let (mut origins, mut results) = (Vec::new(), Vec::new());
        for path in &self.paths {
            let Bundle { plan, rows, .. } = read_bundle(path)?;
            origins.push(Origin { name: path.display().to_string(), plan, address: None });
            results.push(rows);
        }
        let mut pool = Pool::under(origins, &self.conditions).map_err(as_flag)?;
        for (place, rows) in results.into_iter().enumerate() {
            rows.iter().for_each(|row| pool.add(place, row));
        }
        Ok(pool)
    }

    /// Says that a default chose one of several oracles or learners.
    pub fn note_other_rankings(&self, pool: &Pool) {
        let Conditions { rank, strategy, learner, .. } = &self.conditions;
        let roster = pool.roster();
        match roster.ranked {
            Some(Ranked::Learners) if strategy.is_none() && roster.has_rival_oracles => {
                let other = if rank.is_none() { ", and --rank oracles ranks those" } else { "" };
                note(format_args!(
                    "this is with the first oracle; --oracle chooses another{other}"
                ));
            }
            Some(Ranked::Oracles) if learner.is_none() && roster.learners.len() > 1 => {
                note("this is with the first learner; --learner chooses another");
            }
            _ => {}
        }
    }
}

/// Names the place of an error in a comparison as the shell has it.
pub(super) fn as_flag(mut error: Diagnostic) -> Diagnostic {
    error.field = error
        .field
        .filter(|field| field != "experiments")
        .map(|field| format!("--{}", field.replace('_', "-")));
    error
}

#[derive(Args)]
pub(super) struct ChartFlags {
    /// The formats that charts are written in, with commas between them
    #[arg(long, value_name = "FORMATS", value_enum, value_delimiter = ',', default_value = "svg")]
    charts: Vec<ChartFormat>,
    /// What charts are laid out for
    #[arg(long, value_name = "SIZE", value_enum, default_value_t)]
    pub chart_size: Size,
}

impl ChartFlags {
    pub fn add(&self, folder: &mut OutFolder, stem: &str, svg: &str) -> Result<(), Diagnostic> {
        let add =
            |format: &ChartFormat| folder.add(&format!("{stem}.{format}"), format.export(svg)?);
        self.charts.iter().try_for_each(add)
    }

    /// Draws a chart anew in each further format that an earlier command wrote it in. A paper may
    /// include that file, which must neither vanish nor keep earlier numbers.
    pub fn renew(&self, folder: &mut OutFolder, stem: &str, svg: &str) -> Result<(), Diagnostic> {
        for (name, format) in chart_files(stem).into_iter().zip(ChartFormat::ALL) {
            if !self.charts.contains(&format) && folder.has(&name) {
                folder.add(&name, format.export(svg)?)?;
            }
        }
        Ok(())
    }
}

pub(super) fn add_table(folder: &mut OutFolder, stem: &str, grid: &Grid) -> Result<(), Diagnostic> {
    let mut files = table_files(stem).into_iter().zip(TableFormat::ALL);
    files.try_for_each(|(name, format)| folder.add(&name, grid.export(format)))
}
