//! Which experiment a folder of `run` holds, and whether another may be run into it.
//!
//! A finished folder is known by its bundle. While a run lasts, the folder also has its outline and
//! its rows so far. An earlier experiment's files stay as they are until the new ones are whole.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::out_folder::OutFolder;
use super::output::{cannot_write, protect_input, warn, write_file};
use super::result_files::{chart_files, table_files};
use crate::base::archive::{MAX_UNPACKED_BYTES, NamedFile};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::bundle::{Bundle, Outline};
use crate::benchmark::experiment::{Plan, Spec};
use crate::benchmark::report::charts::Chart;
use crate::benchmark::report::{Curves, View};
use crate::models::formats::load;

pub(super) const BUNDLE_FILE: &str = "bundle.zip";
pub(super) const COMPARISON_FILE: &str = "comparison.html";

pub(super) const SPEC_FILE: &str = "spec.toml";
pub(super) const SUMMARY_FILE: &str = "summary.csv";
pub(super) const REPORT_FILE: &str = "report.html";
pub(super) const PARTIAL_FILE: &str = "results.csv.partial";
const RESULTS_FILE: &str = "results.csv";
/// A finished folder keeps it only if its results are too large for a bundle.
const OUTLINE_FILE: &str = "minerbench-run.json";

/// Whether a run into this folder is under way, or was interrupted.
pub(super) fn is_unfinished(folder: &Path) -> bool {
    [PARTIAL_FILE, OUTLINE_FILE].iter().all(|name| folder.join(name).exists())
}

pub(super) fn table_stem(plan: &Plan, view: View) -> String {
    format!("scores{}", view.file_suffix(plan, true))
}

/// The files that a run of this plan may write, whichever formats are chosen.
pub(super) fn files_of(plan: &Plan) -> BTreeSet<String> {
    let fixed = [SPEC_FILE, SUMMARY_FILE, REPORT_FILE, RESULTS_FILE, BUNDLE_FILE];
    let mut names = BTreeSet::from(fixed.map(String::from));
    for view in View::all(plan) {
        names.extend(table_files(&table_stem(plan, view)));
        for (chart, view) in Chart::reported_with(plan, view) {
            names.extend(chart_files(&chart.file_stem(plan, view)));
        }
        for curves in Curves::reported_with(plan, view) {
            names.extend(chart_files(&curves.file_stem(plan, view)));
        }
    }
    names
}

pub(super) struct RunFolder {
    pub files: OutFolder,
    /// The files of earlier runs, which go unless this run writes them anew.
    earlier_files: BTreeSet<String>,
}

impl RunFolder {
    /// Locks the folder for this experiment. Afterwards, any rows in [`PARTIAL_FILE`] are its own,
    /// and with `overwrite` there are none.
    pub fn claim(path: &Path, plan: &Plan, overwrite: bool) -> Result<Self, Diagnostic> {
        let wanted = &Outline::new(plan)?;
        let files = OutFolder::open(path)?;
        let found = Found::in_folder(&files);
        let goes_on = !overwrite
            && files.has(PARTIAL_FILE)
            && found.last_begun.as_ref().is_some_and(|begun| begun.gives_same_rows_as(wanted));
        if !goes_on {
            let spec = fs::read_to_string(path.join(SPEC_FILE));
            let has_same_spec = spec.is_ok_and(|spec| spec == plan.to_toml());
            if !overwrite && let Some(obstacle) = found.obstacle(&files, wanted, has_same_spec) {
                let cause = format!("{obstacle}; choose another folder, or add --overwrite");
                return Err(Diagnostic::new(cause).in_file(path.display()));
            }
            // In this order, the outline never vouches for another experiment's rows.
            write_file(&path.join(PARTIAL_FILE), "")?;
            write_file(&path.join(OUTLINE_FILE), wanted.to_json()?)?;
        }
        Ok(Self { earlier_files: found.files(&files), files })
    }

    /// Refuses an input that this run would replace or remove.
    pub fn protect(path: &Path, plan: &Plan, input: &Path) -> Result<(), Diagnostic> {
        let name =
            fs::canonicalize(input).ok().and_then(|it| Some(it.file_name()?.to_str()?.to_owned()));
        let output = name.filter(|name| path.join(name).exists() && files_of(plan).contains(name));
        output.map_or(Ok(()), |name| protect_input(input, &path.join(name)))
    }

    /// Puts the added files and the rows in place of all that earlier runs wrote.
    pub fn finish(mut self, plan: &Plan) -> Result<(), Diagnostic> {
        self.earlier_files.remove(RESULTS_FILE);
        self.files.commit(self.earlier_files)?;
        let folder = self.files.path();
        let results = folder.join(RESULTS_FILE);
        fs::rename(folder.join(PARTIAL_FILE), &results).map_err(cannot_write(&results))?;
        if self.files.has(BUNDLE_FILE) {
            self.files.remove(OUTLINE_FILE)?;
        }
        warn_of_lookalikes(&self.files, plan);
        Ok(())
    }
}

/// What a folder says of the runs that have used it.
struct Found {
    bundled: Option<Outline>,
    last_begun: Option<Outline>,
}

impl Found {
    fn in_folder(files: &OutFolder) -> Self {
        let outline = fs::read(files.path().join(OUTLINE_FILE)).ok();
        Self {
            bundled: read_bundle(&files.path().join(BUNDLE_FILE)).ok().map(Outline::from),
            last_begun: outline.and_then(|json| Outline::parse(&json).ok()),
        }
    }

    /// What would be lost if this experiment were run into the folder from its start.
    fn obstacle(&self, files: &OutFolder, wanted: &Outline, has_same_spec: bool) -> Option<String> {
        let partial = fs::metadata(files.path().join(PARTIAL_FILE)).ok();
        if partial.as_ref().is_some_and(|partial| partial.len() > 0) {
            let difference = self.last_begun.as_ref().and_then(|begun| begun.difference(wanted));
            let difference =
                difference.unwrap_or("another spelling of the spec, or of another release");
            return Some(format!("it holds an unfinished run of {difference}"));
        }
        let unbundled = self.last_begun.as_ref().filter(|_| partial.is_none());
        if let Some(finished) = self.bundled.as_ref().or(unbundled) {
            let difference = finished.difference(wanted)?;
            return Some(format!("it holds the results of {difference}"));
        }
        let mut names = files_of(&wanted.plan).into_iter();
        let name = names.find(|name| files.has(name) && !(name == SPEC_FILE && has_same_spec))?;
        Some(format!("it has a file {name}, which is not known to be of this experiment"))
    }

    fn files(&self, files: &OutFolder) -> BTreeSet<String> {
        // Results that are too large for a bundle, or whose bundle is gone, still have their spec.
        let of_spec = || {
            let text = fs::read_to_string(files.path().join(SPEC_FILE)).ok()?;
            Plan::new(Spec::parse(&text).ok()?).ok()
        };
        let is_unbundled = self.bundled.is_none() && files.has(RESULTS_FILE);
        let of_spec = is_unbundled.then(of_spec).flatten();
        let outlined = self.bundled.iter().chain(&self.last_begun).map(|outline| &outline.plan);
        let mut names: BTreeSet<String> = outlined.chain(&of_spec).flat_map(files_of).collect();
        // Even a damaged one would be taken for these results.
        names.insert(BUNDLE_FILE.to_owned());
        names
    }
}

/// Files that look like results, but that no known run wrote, may be the user's own.
fn warn_of_lookalikes(files: &OutFolder, plan: &Plan) {
    let written = files_of(plan);
    let starts = Chart::ALL.map(|chart| format!("{}_", chart.slug()));
    let is_lookalike = |name: &String| {
        let is_of_a_view = starts.iter().any(|start| name.starts_with(start));
        name == COMPARISON_FILE || (is_of_a_view && !written.contains(name))
    };
    let lookalikes = Vec::from_iter(files.names().filter(is_lookalike));
    if let Some(first) = lookalikes.iter().min() {
        warn(format_args!(
            "{} also has files that this run did not write: {first} ({} in all)",
            files.path().display(),
            lookalikes.len()
        ));
    }
}

/// A folder that `run` wrote stands for the bundle in it.
pub(super) fn read_bundle(path: &Path) -> Result<Bundle, Diagnostic> {
    if is_unfinished(path) {
        let cause = "its run is not finished; wait for it, or give the same `minerbench run` again, without --overwrite, to go on";
        return Err(Diagnostic::new(cause).in_file(path.display()));
    }
    let path = if path.is_dir() { path.join(BUNDLE_FILE) } else { path.to_owned() };
    Bundle::read(&NamedFile::new(path.display().to_string(), load(&path, MAX_UNPACKED_BYTES)?))
}
