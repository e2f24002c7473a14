//! The models that `run --models` writes.
//!
//! A trial's model is written before its rows, so a run that goes on lacks none. The models stay
//! in a folder of their own until the results are whole.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::output::{cannot_write, create_folder, note, warn, write_file};
use crate::base::diagnostic::{Diagnostic, counted};
use crate::benchmark::bundle::BundledModels;
use crate::benchmark::experiment::{Keep, KeptModel, ModelDetails};
use crate::models::formats::{MAX_FILE_BYTES, json, load};

const FOLDER: &str = "trial-models";
const PARTIAL_FOLDER: &str = "trial-models.partial";
const MODEL_ENDING: &str = ".json";
const DETAILS_ENDING: &str = ".details.json";

pub(super) struct ModelFolder {
    finished: PathBuf,
    partial: PathBuf,
    pub keep: Keep,
}

impl ModelFolder {
    /// `done` trials have their rows. A run that began with models goes on with them.
    pub fn open(out: &Path, is_wanted: bool, done: u64) -> Result<Self, Diagnostic> {
        let partial = out.join(PARTIAL_FOLDER);
        let goes_on = done > 0 && partial.is_dir();
        remove_from(&partial, done)?;
        if is_wanted && done > 0 && !goes_on {
            warn(format_args!(
                "the interrupted run kept no models of its {}; --overwrite starts afresh",
                counted(done, "trial")
            ));
        }
        let keep = if is_wanted || goes_on { Keep::All } else { Keep::Nothing };
        if keep == Keep::All {
            create_folder(&partial)?;
        }
        Ok(Self { finished: out.join(FOLDER), partial, keep })
    }

    pub fn add(&self, model: &KeptModel) -> Result<(), Diagnostic> {
        match &model.json {
            Ok(json) => write_file(&self.path(model.trial, MODEL_ENDING), json)?,
            Err(cause) => warn(format_args!("trial {}: {cause}", model.trial)),
        }
        if model.details == ModelDetails::default() {
            return Ok(());
        }
        let details = serde_json::to_vec(&model.details);
        let details = details.map_err(|error| Diagnostic::new(error.to_string()))?;
        write_file(&self.path(model.trial, DETAILS_ENDING), details)
    }

    fn path(&self, trial: u64, ending: &str) -> PathBuf {
        self.partial.join(format!("trial-{trial}{ending}"))
    }

    /// The first models, as many as fit into a bundle that has `room` bytes left.
    pub fn for_bundle(&self, room: u64) -> Result<BundledModels, Diagnostic> {
        let text = |path: &Path| {
            load(path, MAX_FILE_BYTES).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        };
        let mut models = BundledModels::default();
        for trial in files_in(&self.partial).into_keys() {
            let path = self.path(trial, DETAILS_ENDING);
            let details = match path.exists() {
                true => json::parse(&text(&path)?).map_err(|it| it.in_file(path.display()))?,
                false => ModelDetails::default(),
            };
            let json = Ok(text(&self.path(trial, MODEL_ENDING))?);
            models.add(KeptModel { trial, json, details }, room);
            if models.is_cut_short {
                warn(format_args!("the bundle has room only for the models before trial {trial}"));
                break;
            }
        }
        Ok(models)
    }

    /// An earlier run's models must not stand beside other results.
    pub fn remove_earlier(&self) -> Result<(), Diagnostic> {
        if self.keep == Keep::Nothing && !files_in(&self.finished).is_empty() {
            note(format_args!("Removed an earlier run's models from {}.", self.finished.display()));
        }
        remove_from(&self.finished, 0)
    }

    pub fn finish(self) -> Result<(), Diagnostic> {
        if self.keep == Keep::Nothing {
            return Ok(());
        }
        create_folder(&self.finished)?;
        for name in files_in(&self.partial).into_values().flatten() {
            let path = self.finished.join(&name);
            fs::rename(self.partial.join(name), &path).map_err(cannot_write(&path))?;
        }
        // It may hold the draft of a command that was killed.
        fs::remove_dir_all(&self.partial).map_err(cannot_write(&self.partial))
    }
}

/// The names of each trial's files. Any other file in the folder is the user's own.
fn files_in(folder: &Path) -> BTreeMap<u64, Vec<String>> {
    let trial_of = |name: &str| {
        let stem = name.strip_suffix(DETAILS_ENDING).or(name.strip_suffix(MODEL_ENDING))?;
        stem.strip_prefix("trial-")?.parse::<u64>().ok()
    };
    let entries = fs::read_dir(folder).into_iter().flatten();
    let mut files: BTreeMap<u64, Vec<String>> = BTreeMap::new();
    for name in entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()) {
        if let Some(trial) = trial_of(&name) {
            files.entry(trial).or_default().push(name);
        }
    }
    files
}

/// Removes the files of a trial and of all later ones, and the folder if that empties it.
fn remove_from(folder: &Path, first: u64) -> Result<(), Diagnostic> {
    for name in files_in(folder).split_off(&first).into_values().flatten() {
        let path = folder.join(name);
        fs::remove_file(&path).map_err(cannot_write(&path))?;
    }
    if first == 0 {
        _ = fs::remove_dir(folder);
    }
    Ok(())
}
