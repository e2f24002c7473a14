//! The models that are kept with their rows, since they cannot be made again quickly and surely.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Attempt, Entrant, LearnerRun, Plan, Row, Setting};
use crate::base::budget::MEGABYTE;
use crate::models::automata::Model;
use crate::models::formats::{self, Content, ReadOptions, Target, size_text};

/// A page waits twenty times as long, which leaves room for a slower machine.
const SLOW_SECONDS: f64 = 0.5;
/// The limit on one model with its details.
const MAX_MODEL_BYTES: usize = 16 * MEGABYTE;
/// The limit on all models that a server keeps of one experiment or submission.
pub const MAX_KEPT_BYTES: usize = 1024 * MEGABYTE;

/// Which models a run hands back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Nothing,
    /// Those of users' programs, uploaded ones, and those that took long.
    Irreplaceable,
    All,
}

impl Keep {
    pub(super) fn takes(self, plan: &Plan, row: &Row) -> bool {
        match self {
            Self::Nothing => false,
            Self::Irreplaceable => {
                let setting = plan.trial(row.trial).setting;
                !plan.has_only_built_ins(setting)
                    || plan.is_live(setting.class)
                    || row.cpu_seconds.is_some_and(|seconds| seconds >= SLOW_SECONDS)
            }
            Self::All => true,
        }
    }
}

impl Plan {
    /// Only such a setting is sure to give the same model again, and safe to run for a page.
    pub fn has_only_built_ins(&self, setting: Setting) -> bool {
        self.is_built_in(setting.entrant) && self.own_oracle(setting).is_none()
    }

    /// This says nothing of a learner's oracle, as [`Plan::has_only_built_ins`] does.
    pub fn is_built_in(&self, entrant: usize) -> bool {
        match self.entrants()[entrant].value {
            Entrant::Miner(_) | Entrant::Learner(_) => self.miner_info(entrant).is_none(),
            Entrant::Models(_) => false,
        }
    }
}

/// The model that a trial's rows were scored on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptModel {
    pub trial: u64,
    /// The model in our own JSON, which holds it exactly.
    pub json: Result<String, NotKept>,
    pub details: ModelDetails,
}

/// All of an [`Attempt`] but its model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelDetails {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<LearnerRun>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pseudocode: Option<String>,
}

/// Why a model was dropped after it had been scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NotKept {
    TooLarge,
    TooMany,
    OverQuota,
}

impl NotKept {
    /// As it is stored.
    pub fn name(self) -> String {
        fmt::from_fn(|f| self.serialize(f)).to_string()
    }
}

impl fmt::Display for NotKept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the model was not kept, since ")?;
        match self {
            Self::TooLarge => write!(f, "it is larger than {}", size_text(MAX_MODEL_BYTES)),
            Self::TooMany => {
                write!(f, "the models before it had reached {}", size_text(MAX_KEPT_BYTES))
            }
            Self::OverQuota => f.write_str("its owner's quota was full"),
        }
    }
}

impl KeptModel {
    pub fn new(trial: u64, attempt: Attempt) -> Self {
        let Attempt { model, run, notes, pseudocode } = attempt;
        let details = ModelDetails { run, notes, pseudocode };
        let kept = Self { trial, json: Ok(model_json(&model)), details };
        if kept.bytes() > MAX_MODEL_BYTES { Self::dropped(trial, NotKept::TooLarge) } else { kept }
    }

    pub fn dropped(trial: u64, cause: NotKept) -> Self {
        Self { trial, json: Err(cause), details: ModelDetails::default() }
    }

    /// What it takes to store.
    pub fn bytes(&self) -> usize {
        let details = serde_json::to_vec(&self.details).map_or(0, |json| json.len());
        self.json.as_ref().map_or(0, String::len) + details
    }

    /// The error says why there is no model.
    pub fn attempt(self) -> Result<Attempt, String> {
        let json = self.json.map_err(|cause| cause.to_string())?;
        let reading = formats::read(json.as_bytes(), &ReadOptions::default());
        let model = match reading.map(|it| (it.content, it.weights)) {
            Ok((Content::Fsa(automaton), weights)) => Model::of_automaton(automaton, weights),
            Ok((Content::Mealy(machine), _)) => Model::Mealy(machine),
            Ok((Content::Moore(machine), _)) => Model::Moore(machine),
            Ok((Content::Traces(_), _)) | Err(_) => {
                return Err("the kept model cannot be read".to_owned());
            }
        };
        let ModelDetails { run, notes, pseudocode } = self.details;
        Ok(Attempt { model, run, notes, pseudocode })
    }
}

/// A model in our own JSON.
pub fn model_json(model: &Model) -> String {
    formats::write_model(model, Target::Json).expect("our own JSON holds any model")
}
