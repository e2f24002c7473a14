//! A program as a [`Miner`].

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::manifest::Arguments;
use super::program::{Program, Start, with_log};
use super::{Attempt, Manifest, Role};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, DiagnosticKind};
use crate::base::parameters::{Choice, Notation, spelled_out};
use crate::base::random::Seed;
use crate::mining::findings::Findings;
use crate::mining::miners::{MineError, Miner};
use crate::models::automata::{Nfa, TraceSet};
use crate::processes::sandbox::Confinement;

/// Names and results show this many digits of the hash.
const DIGITS_SHOWN: usize = 12;
const LEAST_DIGITS: usize = 6;

/// One version of a miner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// The SHA-256 of its files and their paths.
    pub hash: String,
    pub manifest: Manifest,
}

impl Version {
    pub fn short_hash(&self) -> &str {
        self.hash.get(..DIGITS_SHOWN).unwrap_or(&self.hash)
    }

    /// What a spec calls exactly this version, such as `mine@3f2a9c01b7de`.
    pub fn full_name(&self) -> String {
        format!("{}@{}", self.manifest.name, self.short_hash())
    }

    /// Whether `written` is its name, alone or with the start of its hash.
    pub fn is_called(&self, written: &str) -> bool {
        match written.split_once('@') {
            Some((name, digits)) => {
                name == self.manifest.name
                    && digits.len() >= LEAST_DIGITS
                    && self.hash.starts_with(digits)
            }
            None => written == self.manifest.name,
        }
    }
}

/// What results need to know of a miner. Stored work keeps it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MinerInfo {
    /// What the spec calls it, without parameters.
    pub written: String,
    pub version: Version,
    pub confinement: Confinement,
}

/// A miner, learner or oracle whose parameters are not yet set.
#[derive(Clone, Debug)]
pub struct External {
    pub info: MinerInfo,
    /// The program, or else why it cannot run.
    program: Result<Arc<Program>, String>,
}

impl External {
    pub(super) fn new(info: MinerInfo, program: Result<Program, String>) -> Self {
        Self { info, program: program.map(Arc::new) }
    }

    /// Enough to report on an experiment, but not to run it.
    pub fn described(info: MinerInfo) -> Self {
        Self::new(info, Err("it has not been loaded".to_owned()))
    }

    pub fn role(&self) -> Role {
        self.info.version.manifest.kind
    }

    /// The same miner under another spelling of its name, if `written` is one.
    pub fn called(&self, written: &str) -> Option<Self> {
        let info = MinerInfo { written: written.to_owned(), ..self.info.clone() };
        info.version.is_called(written).then(|| Self { info, program: self.program.clone() })
    }

    /// Such a program may use files that its version does not cover, as the modules that it imports.
    pub fn is_command_line(&self) -> bool {
        self.program.as_ref().is_ok_and(|program| matches!(program.start, Start::Command(_)))
    }

    /// Why it cannot run, if it cannot.
    pub fn obstacle(&self) -> Option<String> {
        let cause = self.program.as_ref().err()?;
        Some(format!("{} cannot run: {cause}", self.info.version.full_name()))
    }

    /// Sets the parameters of `text`, such as `mine:k=3`.
    pub fn choose(&self, text: &str) -> Result<Choice<Run>, Diagnostic> {
        let version = &self.info.version;
        let arguments =
            version.manifest.arguments(&Notation::parse(text)?).map_err(Diagnostic::new)?;
        let complete = spelled_out(&version.full_name(), &arguments);
        Ok(Choice {
            label: text.to_owned(),
            complete,
            value: Run { miner: self.clone(), arguments },
        })
    }

    /// The miner among `own` that `text` names, or else the built-in one. A user's own comes
    /// first, so that a new built-in miner never changes what a spec means.
    pub fn choose_among(own: &[Self], text: &str) -> Result<Choice<Arc<dyn Miner>>, Diagnostic> {
        Self::own_or_built_in(own, text, Role::Miner, crate::mining::miners::choose, |run| {
            Arc::new(run)
        })
    }

    pub(super) fn own_or_built_in<T>(
        own: &[Self],
        text: &str,
        role: Role,
        built_in: fn(&str) -> Result<Choice<T>, Diagnostic>,
        convert: fn(Run) -> T,
    ) -> Result<Choice<T>, Diagnostic> {
        match Self::find(own, text) {
            Some(found) => {
                found.check_role(role).map_err(Diagnostic::new)?;
                Ok(found.choose(text)?.map(convert))
            }
            None => built_in(text).map_err(|mut error| {
                if let DiagnosticKind::UnknownName(_) = error.kind {
                    error.message += ", or one of your own";
                }
                error
            }),
        }
    }

    fn check_role(&self, wanted: Role) -> Result<(), String> {
        let name = &self.info.written;
        let role = self.role();
        let hint = match wanted {
            Role::Miner => "it asks queries, and takes no traces",
            Role::Learner => "a learner has `kind = \"learner\"` in its manifest",
            Role::Oracle => "an oracle has `kind = \"oracle\"` in its manifest",
        };
        (role == wanted).then_some(()).ok_or_else(|| {
            format!("`{name}` is {}, not {}; {hint}", role.with_article(), wanted.with_article())
        })
    }

    pub fn find<'a>(own: &'a [Self], text: &str) -> Option<&'a Self> {
        let name = Notation::parse(text).ok()?.name;
        own.iter().find(|miner| miner.info.written == name)
    }
}

/// A miner, learner or oracle with its parameters set.
#[derive(Clone, Debug)]
pub struct Run {
    miner: External,
    pub(super) arguments: Arguments,
}

impl Run {
    pub fn manifest(&self) -> &Manifest {
        &self.miner.info.version.manifest
    }

    /// The program, or else why it cannot run in this role.
    pub(super) fn program(&self, role: Role) -> Result<&Arc<Program>, String> {
        self.miner.check_role(role)?;
        self.miner.program.as_ref().map_err(String::clone)
    }

    /// Mines, and keeps all that the program wrote.
    pub fn attempt(&self, traces: &TraceSet, seed: Seed, budget: &Budget) -> Attempt {
        match self.program(Role::Miner) {
            Ok(program) => program.attempt(self.manifest(), &self.arguments, traces, seed, budget),
            Err(cause) => Attempt::failed(MineError::NotStarted(cause)),
        }
    }
}

impl Miner for Run {
    fn mine(&self, traces: &TraceSet, seed: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        Ok(self.findings(traces, seed, budget)?.model)
    }

    fn findings(
        &self,
        traces: &TraceSet,
        seed: Seed,
        budget: &Budget,
    ) -> Result<Findings, MineError> {
        let Attempt { model, log, .. } = self.attempt(traces, seed, budget);
        let found = model.map(|reading| Findings {
            weights: reading.weights,
            machine: reading.machine.map(|machine| *machine),
            ..Findings::of(reading.content)
        });
        found.map_err(|mut error| {
            if let MineError::Stopped(_, cause)
            | MineError::Crashed(cause)
            | MineError::InvalidOutput(cause) = &mut error
            {
                *cause = with_log(std::mem::take(cause), &log);
            }
            error
        })
    }
}
