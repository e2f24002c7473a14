//! What a user asks for, in TOML or JSON.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::SystemEntry;
use crate::base::budget::{Budget, MEGABYTE};
use crate::base::diagnostic::Diagnostic;
use crate::processes::external::Role;

/// The version of the spec format that this build writes.
pub const SPEC_VERSION: u32 = 1;

/// The largest spec that is read.
pub const MAX_SPEC_BYTES: usize = 64 * 1024;

/// A class has so many, unless a spec says otherwise.
pub(super) const USUAL_PROGRAMS: u32 = 100;

/// So many are drawn from a program or an automaton, unless a spec says otherwise.
pub(super) const USUAL_TRACES: u32 = 100;

/// An experiment. Each miner runs on each program, strategy and number of traces; or else each
/// learner on each program and oracle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "an experiment, with keys such as `classes` and `miners`"
)]
#[schema(examples(json!({"name": "k-tails on two classes", "classes": ["A", "G"], "miners": ["ktail:k=3", "ktail:k=5"]})))]
#[non_exhaustive]
pub struct Spec {
    /// The version of this format.
    pub version: u32,
    #[schema(min_length = 1, max_length = 200)]
    pub name: String,
    /// With a class and an index, it names one program.
    pub seed: u64,
    /// `A` to `G`, or a class of your own such as `shallow:like=G,max_depth=5`; or machines, such
    /// as `random-mealy:states=50` and the examples.
    #[schema(max_items = 28)]
    pub classes: Vec<String>,
    /// Automata, logs, data sets and machines of your own: `library:7` on a server, and paths in
    /// the shell. A table puts a data set together from several.
    #[schema(max_items = 100)]
    pub systems: Vec<SystemEntry>,
    /// Programs of each class, and rounds on each system. Without it there are 100, or 1 if every
    /// round would mine the same traces.
    #[schema(minimum = 1, maximum = 1_000_000)]
    pub programs: Option<u32>,
    /// How traces are drawn, such as `uniform` or `state-vector:x=0.2`.
    #[schema(min_items = 1, max_items = 12)]
    pub strategies: Vec<String>,
    /// How many traces a miner is given. Without it, 100 are drawn from a program or an automaton,
    /// and a log is mined whole but for the fold that is held out.
    #[schema(min_items = 1, max_items = 12)]
    pub traces: Option<Vec<u32>>,
    /// Such as `ktail:k=3` or `pta`; or an uploaded one, as `name` or `name@version`.
    #[schema(max_items = 40)]
    pub miners: Vec<String>,
    /// Instead of `miners`, `strategies` and `traces`: such as `ttt`, or an uploaded one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 12)]
    pub learners: Vec<String>,
    /// What checks the learners' hypotheses, such as `perfect`, or an uploaded one. Without any, `guided` does.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 12)]
    pub oracles: Vec<String>,
    /// Such as `length` or `sampled:samples=500`.
    #[schema(min_items = 1, max_items = 12)]
    pub measures: Vec<String>,
    /// The longest trace that is drawn from a machine or from an automaton in `systems`, or scored against it.
    /// Without it, each automaton has 100, or as much more as it takes to reach all its transitions.
    #[schema(minimum = 1, maximum = 10_000)]
    pub max_length: Option<u32>,
    /// The parts that a log is cut into for cross-validation, if it has no reference or test traces.
    #[schema(minimum = 2, maximum = 1000)]
    pub folds: u32,
    pub limits: Limits,
}

impl Default for Spec {
    fn default() -> Self {
        Self {
            version: SPEC_VERSION,
            name: "Untitled experiment".to_owned(),
            seed: 1,
            classes: Vec::new(),
            systems: Vec::new(),
            programs: None,
            strategies: vec!["uniform".to_owned()],
            traces: None,
            miners: Vec::new(),
            learners: Vec::new(),
            oracles: Vec::new(),
            measures: vec!["length".to_owned()],
            max_length: None,
            folds: 10,
            limits: Limits::default(),
        }
    }
}

impl Spec {
    /// The number of programs of each class, and of rounds on each system. A plan's spec states it.
    pub fn programs(&self) -> u32 {
        self.programs.unwrap_or(USUAL_PROGRAMS)
    }

    /// Whether it benchmarks learners, and not miners.
    pub fn has_learners(&self) -> bool {
        !self.learners.is_empty() || !self.oracles.is_empty()
    }

    /// The key that lists what it benchmarks, and that list.
    pub fn entrants(&self) -> (&'static str, &[String]) {
        if self.has_learners() { ("learners", &self.learners) } else { ("miners", &self.miners) }
    }

    /// What the programs among its entrants must be.
    pub fn role(&self) -> Role {
        if self.has_learners() { Role::Learner } else { Role::Miner }
    }

    pub(crate) fn entrants_mut(&mut self) -> &mut Vec<String> {
        if self.has_learners() { &mut self.learners } else { &mut self.miners }
    }

    pub(super) fn evidence_mut(&mut self) -> &mut Vec<String> {
        if self.has_learners() { &mut self.oracles } else { &mut self.strategies }
    }

    /// Writes it as a file that `minerbench run` takes. It must have been checked.
    pub(super) fn to_toml(&self) -> String {
        let text = toml::to_string_pretty(self)
            .expect("a checked spec has only values that TOML can hold");
        // With learners, these have their defaults, which take a line each.
        let is_idle = |line: &&str| {
            let keys = ["strategies =", "traces =", "miners =", "folds ="];
            self.has_learners() && keys.iter().any(|key| line.starts_with(key))
        };
        let left_out = [
            (self.traces.is_none(), "# Without `traces`, a log is mined whole.\n"),
            (
                self.max_length.is_none(),
                "# Without `max_length`, traces reach every transition of an automaton.\n",
            ),
        ];
        let comments = left_out.into_iter().filter_map(|(holds, line)| holds.then_some(line));
        comments.chain(text.split_inclusive('\n').filter(|line| !is_idle(line))).collect()
    }

    pub fn from_toml(text: &str) -> Result<Self, Diagnostic> {
        crate::models::formats::toml::parse(text)
    }

    pub fn from_json(text: &str) -> Result<Self, Diagnostic> {
        crate::models::formats::json::parse(text)
    }

    /// Reads JSON if the text starts with a brace, which TOML cannot, and TOML otherwise.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        if text.trim_start().starts_with('{') {
            Self::from_json(text)
        } else {
            Self::from_toml(text)
        }
    }
}

/// What a miner, or a learner with its oracle, may use in one trial.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table with `seconds` and `megabytes`")]
pub struct Limits {
    /// CPU time.
    #[schema(minimum = 0.001, maximum = 86_400)]
    pub seconds: f64,
    /// The size of a built-in miner's tables, or the resident memory of a program.
    #[schema(minimum = 1, maximum = 65_536)]
    pub megabytes: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { seconds: 60.0, megabytes: 1024 }
    }
}

impl Limits {
    /// Names the limit that is out of range, if one is.
    pub fn check(self) -> Result<Self, Diagnostic> {
        if !(0.001..=86_400.0).contains(&self.seconds) {
            let message = format!("must be from 0.001 to 86,400, not {}", self.seconds);
            return Err(Diagnostic::new(message).in_field("limits.seconds"));
        }
        if !(1..=65_536).contains(&self.megabytes) {
            let message = format!("must be from 1 to 65,536, not {}", self.megabytes);
            return Err(Diagnostic::new(message).in_field("limits.megabytes"));
        }
        Ok(self)
    }

    /// A budget whose clock starts now.
    pub fn start(self) -> Budget {
        let time = Duration::try_from_secs_f64(self.seconds).unwrap_or_default();
        Budget::new(time, (self.megabytes as usize).saturating_mul(MEGABYTE))
    }

    /// The limits for generating and for scoring. A tight limit on miners must not fail those.
    #[must_use]
    pub(super) fn for_own_work(self) -> Self {
        let default = Self::default();
        Self {
            seconds: self.seconds.max(default.seconds),
            megabytes: self.megabytes.max(default.megabytes),
        }
    }
}
