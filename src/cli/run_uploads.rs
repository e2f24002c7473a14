//! The flag of `run` that makes an entrant of models that were mined elsewhere.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;

use super::options::{ReadFlags, Role};
use super::output::warn;
use super::systems::plan_with_files;
use crate::base::archive::{MAX_FILES, MAX_UNPACKED_BYTES, NamedFile, is_litter};
use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::benchmark::experiment::{Plan, Spec, Upload};
use crate::models::formats::{Applies, load, size_text};
use crate::processes::external::External;
use crate::server::app::NamedSystem;

/// The rest is in the results.
const DOUBTS_PRINTED: usize = 20;

struct UploadedFile;

impl Role for UploadedFile {
    const PREFIX: &str = "uploaded-";
    const HEADING: &str = "Reading the files of --uploaded";
    const NEVER: Option<Applies> = Some(Applies::ToTraces);
}

#[derive(Args)]
pub(super) struct UploadFlags {
    /// A folder or zip of models that you mined from the output of `minerbench traces`, which
    /// then count as a miner of this name; may be repeated
    #[arg(long, value_name = "NAME=PATH", value_parser = name_and_path)]
    uploaded: Vec<(String, PathBuf)>,
    #[command(flatten)]
    reading: ReadFlags<UploadedFile>,
}

fn name_and_path(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, path) = text.split_once('=').ok_or("expected NAME=PATH, as in mine=models.zip")?;
    Ok((name.to_owned(), path.into()))
}

impl UploadFlags {
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.uploaded.iter().map(|(_, path)| path.clone())
    }

    /// As [`plan_with_files`] for the spec at `path`. An upload that it does not name is added.
    pub fn plan(
        &self,
        spec: Spec,
        path: &Path,
        own_miners: Vec<External>,
        live_systems: &[NamedSystem],
    ) -> Result<(Plan, Vec<String>), Diagnostic> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let in_spec = |error: Diagnostic| error.in_file(path.display());
        if self.uploaded.is_empty() {
            return plan_with_files(spec, folder, own_miners, live_systems).map_err(in_spec);
        }
        let mut miners = spec.miners.clone();
        let (instances, contents) =
            plan_with_files(spec.with_placeholder_miner(), folder, Vec::new(), live_systems)
                .map_err(in_spec)?;
        instances.check_handout().map_err(in_spec)?;
        let mut uploads = Vec::new();
        for (name, path) in &self.uploaded {
            if !miners.iter().any(|miner| miner.split('@').next() == Some(name)) {
                miners.push(name.clone());
            }
            let upload = Upload::read(name, &instances, &files_at(path)?, &self.reading.options()?);
            let upload = upload.map_err(|error| {
                Diagnostic::new(format!("{}: {error}", quoted(name))).in_field("--uploaded")
            })?;
            warn_of_doubts(&upload);
            uploads.push(upload);
        }
        let mut spec = instances.spec().clone();
        spec.miners = miners;
        let systems = instances.supplied().cloned().collect();
        Ok((Plan::with_uploads(spec, systems, own_miners, uploads).map_err(in_spec)?, contents))
    }
}

fn warn_of_doubts(upload: &Upload) {
    upload.info.sentences().for_each(warn);
    let doubted = upload.models.models.iter().filter(|model| !model.notes.is_empty());
    for model in doubted.take(DOUBTS_PRINTED) {
        let file = model.file.as_deref().unwrap_or_default();
        warn(format_args!("{file}: {}", model.notes.join("; ")));
    }
}

/// A file, or all files under a folder. Their paths do not depend on where it lies.
fn files_at(root: &Path) -> Result<Vec<NamedFile>, Diagnostic> {
    let mut files = Vec::new();
    let mut bytes = 0;
    let mut pending = vec![root.to_owned()];
    while let Some(path) = pending.pop() {
        let within = path.strip_prefix(root).ok().filter(|_| path != root);
        let name = within.or(path.file_name().map(Path::new)).unwrap_or(&path).to_string_lossy();
        // A link to a folder could lead in a circle.
        if is_litter(&name) || (path != root && path.is_dir() && path.is_symlink()) {
            continue;
        } else if path.is_dir() {
            let entries = fs::read_dir(&path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
            let entries = entries.map_err(|error| {
                Diagnostic::new(format!("cannot read it: {error}")).in_file(path.display())
            })?;
            pending.extend(entries.iter().map(fs::DirEntry::path));
            continue;
        }
        let file = NamedFile::new(name, load(&path, MAX_UNPACKED_BYTES)?);
        bytes += file.bytes.len();
        files.push(file);
        if files.len() > MAX_FILES || bytes > MAX_UNPACKED_BYTES {
            let cause = format!(
                "it has more than {} files or {}; give a folder that has only the models",
                grouped(MAX_FILES),
                size_text(MAX_UNPACKED_BYTES)
            );
            return Err(Diagnostic::new(cause).in_file(root.display()));
        }
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}
