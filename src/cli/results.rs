//! What the commands that read and write results share.

use std::path::{Path, PathBuf};

use clap::Args;

use super::output::write_file;
use crate::archive::{MAX_UNPACKED_BYTES, NamedFile};
use crate::bundle::Bundle;
use crate::diagnostic::Diagnostic;
use crate::formats::load;
use crate::report::charts::ChartFormat;
use crate::report::charts::Size;
use crate::report::comparison::{Conditions, Origin, Pool};
use crate::report::{Grid, TableFormat};

pub(super) const BUNDLE_FILE: &str = "bundle.zip";

/// A folder that `run` wrote stands for the bundle in it.
pub(super) fn bundle_path(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(BUNDLE_FILE) } else { path.to_owned() }
}

pub(super) fn read_bundle(path: &Path) -> Result<Bundle, Diagnostic> {
    let path = bundle_path(path);
    Bundle::read(&NamedFile::new(path.display().to_string(), load(&path, MAX_UNPACKED_BYTES)?))
}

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
        Pool::check_count(self.paths.len())?;
        let (mut origins, mut results) = (Vec::new(), Vec::new());
        for path in &self.paths {
            let Bundle { plan, versions, rows, .. } = read_bundle(path)?;
            origins.push(Origin {
                name: path.display().to_string(),
                plan,
                versions,
                address: None,
            });
            results.push(rows);
        }
        let pooled = Pool::new(origins, self.conditions.measure.as_deref());
        let mut pool = pooled.map_err(as_flag)?;
        for (place, rows) in results.into_iter().enumerate() {
            rows.iter().for_each(|row| pool.add(place, row));
        }
        Ok(pool)
    }
}

/// Names the place of an error in a comparison as the shell has it.
pub(super) fn as_flag(mut error: Diagnostic) -> Diagnostic {
    error.field =
        error.field.filter(|field| field != "experiments").map(|field| format!("--{field}"));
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
    /// Gives the names of the files.
    pub fn write(&self, folder: &Path, stem: &str, svg: &str) -> Result<Vec<String>, Diagnostic> {
        let write = |format: &ChartFormat| {
            let name = format!("{stem}.{format}");
            write_file(&folder.join(&name), format.export(svg)?).map(|()| name)
        };
        self.charts.iter().map(write).collect()
    }
}

/// Whether a file is one of these charts, in any view and format.
pub(super) fn is_chart(name: &str, mut stems: impl Iterator<Item = String>) -> bool {
    ChartFormat::ALL.iter().any(|format| name.ends_with(&format!(".{format}")))
        && stems.any(|stem| name.starts_with(&stem))
}

pub(super) fn write_table(folder: &Path, stem: &str, grid: &Grid) -> Result<(), Diagnostic> {
    let write = |format| write_file(&folder.join(format!("{stem}.{format}")), grid.export(format));
    TableFormat::ALL.into_iter().try_for_each(write)
}
