//! The kept models in a bundle. They are optional, and `models.json` lists them.

use serde::{Deserialize, Serialize};

use crate::base::archive::NamedFile;
use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{KeptModel, ModelDetails, Row, content_hash};
use crate::models::formats::json;

const LIST_FILE: &str = "models.json";
/// An archive may have 10,000 files, and the inputs need some of them.
const MAX_MODELS: usize = 9000;
/// So much packs into a file that a server still takes.
const MAX_BYTES: u64 = 128 * MEGABYTE as u64;
/// A model's entry in the list takes at most this much, besides its details.
const ENTRY_BYTES: u64 = 150;

#[derive(Debug, Default)]
pub struct BundledModels {
    /// They are in the order of trials.
    pub kept: Vec<KeptModel>,
    /// Whether later models were left out for lack of room.
    pub is_cut_short: bool,
    bytes: u64,
}

#[derive(Serialize, Deserialize)]
struct List {
    is_cut_short: bool,
    models: Vec<Listed>,
}

#[derive(Serialize, Deserialize)]
struct Listed {
    trial: u64,
    hash: String,
    details: ModelDetails,
}

fn model_file(trial: u64) -> String {
    format!("models/trial-{trial}.json")
}

impl BundledModels {
    /// Takes models until the first that does not fit into `room`, the bytes left for all of them.
    pub fn add(&mut self, model: KeptModel, room: u64) {
        let bytes = self.bytes + ENTRY_BYTES + model.bytes() as u64;
        self.is_cut_short |= bytes > room.min(MAX_BYTES) || self.kept.len() == MAX_MODELS;
        if !self.is_cut_short {
            self.bytes = bytes;
            self.kept.push(model);
        }
    }

    pub(super) fn into_files(self) -> serde_json::Result<Vec<NamedFile>> {
        let mut list = List { is_cut_short: self.is_cut_short, models: Vec::new() };
        let mut files = Vec::new();
        for KeptModel { trial, json, details } in self.kept {
            let Ok(json) = json else { continue };
            list.models.push(Listed { trial, hash: content_hash(&json), details });
            files.push(NamedFile::new(model_file(trial), json));
        }
        if list.is_cut_short || !files.is_empty() {
            files.push(NamedFile::new(LIST_FILE, serde_json::to_vec(&list)?));
        }
        Ok(files)
    }

    /// `take` gives the bytes of a file in the bundle, if it has that.
    pub(super) fn read(
        rows: &[Row],
        mut take: impl FnMut(&str) -> Option<Vec<u8>>,
    ) -> Result<Self, Diagnostic> {
        let Some(bytes) = take(LIST_FILE) else { return Ok(Self::default()) };
        let list: List = json::parse(&String::from_utf8_lossy(&bytes))
            .map_err(|error| error.in_file(LIST_FILE))?;
        let mut models = Self { is_cut_short: list.is_cut_short, ..Self::default() };
        for Listed { trial, hash, details } in list.models {
            let path = model_file(trial);
            let Some(bytes) = take(&path) else { continue };
            let is_scored = rows.binary_search_by_key(&trial, |row| row.trial).is_ok();
            let json = String::from_utf8(bytes).ok();
            let json =
                json.filter(|json| is_scored && content_hash(json) == hash).ok_or_else(|| {
                    Diagnostic::new("it is not a model that the results were made with")
                        .in_file(path)
                })?;
            models.kept.push(KeptModel { trial, json: Ok(json), details });
        }
        Ok(models)
    }
}
