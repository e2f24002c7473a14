//! A set of models under a name, which takes a miner's place in an experiment.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Entrant, ModelSet, Spec, content_hash};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::Choice;

const MAX_NAME_LENGTH: usize = 60;
const DIGITS_SHOWN: usize = 12;

/// What results need to know of an upload. Stored experiments and bundles keep it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct UploadInfo {
    pub name: String,
    /// The SHA-256 of its models.
    pub hash: String,
    /// A sentence for each kind of fault or doubt in its files.
    pub notes: Vec<String>,
}

impl UploadInfo {
    /// What a spec calls exactly these models, such as `mine@3f2a9c01b7de`.
    pub fn full_name(&self) -> String {
        format!("{}@{}", self.name, self.hash.get(..DIGITS_SHOWN).unwrap_or(&self.hash))
    }

    pub(super) fn is_called(&self, written: &str) -> bool {
        written == self.name || written == self.full_name()
    }

    /// Its notes, for a page that has other entrants too.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        self.notes.iter().map(|note| format!("{}: {note}.", self.name))
    }

    /// The name stands in a spec's `miners`, where a colon or an `@` means something else.
    pub fn check_name(name: &str) -> Result<(), Diagnostic> {
        let is_fit = |c: char| c.is_alphanumeric() || " -_.,+=()".contains(c);
        let is_sound = name.starts_with(char::is_alphanumeric)
            && !name.ends_with(' ')
            && name.chars().all(is_fit)
            && name.chars().count() <= MAX_NAME_LENGTH;
        let message = format!(
            "must start with a letter or digit, and have up to {MAX_NAME_LENGTH} letters, digits, \
             spaces or `-_.,+=()`"
        );
        is_sound.then_some(()).ok_or_else(|| Diagnostic::new(message).in_field("name"))
    }
}

#[derive(Clone, Debug)]
pub struct Upload {
    pub info: UploadInfo,
    pub models: Arc<ModelSet>,
}

impl Upload {
    pub fn new(name: &str, models: ModelSet, notes: Vec<String>) -> Self {
        let info =
            UploadInfo { name: name.to_owned(), hash: content_hash(models.to_json()), notes };
        Self { info, models: Arc::new(models) }
    }

    /// This is enough to report on an experiment, but not to run it.
    pub fn described(info: UploadInfo) -> Self {
        Self { info, models: Arc::default() }
    }

    /// Reads the JSON that [`ModelSet::to_json`] gave.
    pub fn load(info: UploadInfo, json: &str) -> Result<Self, Diagnostic> {
        Ok(Self { info, models: Arc::new(ModelSet::from_json(json)?) })
    }

    pub(super) fn choice(&self, written: &str) -> Choice<Entrant> {
        Choice {
            label: written.to_owned(),
            complete: self.info.full_name(),
            value: Entrant::Models(self.models.clone()),
        }
    }
}

impl Spec {
    /// The same instances with one built-in miner, for work that needs only their traces.
    #[must_use]
    pub fn with_placeholder_miner(mut self) -> Self {
        if !self.has_learners() {
            self.miners = vec!["pta".to_owned()];
        }
        self
    }
}
