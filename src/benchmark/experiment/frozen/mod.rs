//! Subjects whose instances were made once and stored, as those of a challenge are.

mod fixed_log;
mod machines;

use std::sync::Arc;

use super::row::no_input;
use super::{Failure, LogInfo};
use crate::base::diagnostic::Diagnostic;
use crate::base::random::Seed;
use crate::learning::Reference;
use crate::models::automata::{Mealy, Nfa, TraceSet};
use crate::models::formats::{self, Content, ReadOptions, Target};

/// The frozen instances of one class.
#[derive(Clone, Debug)]
pub struct FrozenClass {
    /// They are ordered by strategy, then by number of traces, and then by program.
    pub instances: Vec<FrozenInstance>,
    /// Whether they all have one reference.
    pub is_one_system: bool,
    /// See [`Plan::hidden_group`](super::Plan::hidden_group).
    pub hidden_group: Option<usize>,
    /// Whether its references are machines to learn. It then has no traces.
    pub has_machines: bool,
    /// Only a class that is a data set has these two.
    pub log: Option<LogInfo>,
    pub log_traces: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct FrozenInstance {
    pub name: String,
    /// The longest trace that counts.
    pub max_length: usize,
    /// Without it the instance can be reported on, but not run.
    pub material: Option<Material>,
}

/// An instance's traces and reference, each in our own JSON. They are stored, not regenerated,
/// so a challenge outlives changes to the generator, and a secret seed need not be kept.
#[derive(Clone, Debug)]
pub struct Material {
    pub traces: Arc<str>,
    /// It is an automaton, a machine, or a whole data set. It is left out for someone who may not see it.
    /// A model then gets no score.
    pub reference: Option<Arc<str>>,
}

impl Material {
    pub fn of_machine(machine: &Mealy) -> Result<Self, Diagnostic> {
        let json = formats::write(&Content::Mealy(machine.clone()), Target::Json)?;
        Ok(Self { traces: "".into(), reference: Some(json.into()) })
    }

    pub fn read_machine(&self) -> Result<Mealy, Diagnostic> {
        Ok(self.read()?.into_mealy()?.content)
    }

    pub fn read_traces(&self) -> Result<TraceSet, Diagnostic> {
        Ok(formats::read(self.traces.as_bytes(), &ReadOptions::default())?.into_traces()?.content)
    }

    pub fn read_reference(&self) -> Result<Nfa, Diagnostic> {
        Ok(self.read()?.into_fsa()?.content)
    }

    fn read(&self) -> Result<formats::Reading, Diagnostic> {
        let json = self.reference.as_ref().ok_or_else(|| Diagnostic::new("it is not shown"))?;
        formats::read(json.as_bytes(), &ReadOptions::default())
    }

    pub fn bytes(&self) -> usize {
        self.traces.len() + self.reference.as_ref().map_or(0, |json| json.len())
    }
}

impl FrozenInstance {
    fn material(&self) -> Result<&Material, Failure> {
        self.material.as_ref().ok_or_else(|| no_input("the instance has not been loaded"))
    }

    /// Gives `None` if it is withheld.
    pub(super) fn reference(&self) -> Result<Option<Nfa>, Failure> {
        let material = self.material()?;
        let reference = material.reference.as_ref().map(|_| material.read_reference());
        // The reader's own message could quote a hidden reference.
        reference.transpose().map_err(|_| no_input("the reference cannot be read"))
    }

    pub(super) fn machine(&self) -> Result<Reference, Failure> {
        let machine = self.material()?.read_machine().and_then(|it| Reference::new(&it));
        machine.map_err(|_| no_input("the machine cannot be read"))
    }

    /// The JSON of what it is scored on. Gives `None` if that is withheld.
    pub(super) fn truth(&self) -> Result<Option<&str>, Failure> {
        Ok(self.material()?.reference.as_deref())
    }

    pub(super) fn traces(&self) -> Result<TraceSet, Failure> {
        self.material()?.read_traces().map_err(no_input)
    }

    /// It does not come from the challenge's seed, which may be secret.
    pub(super) fn entrant_seed(&self) -> Seed {
        Seed::new(1).named(&self.name)
    }

    pub(super) fn scoring_seed(&self) -> Seed {
        Seed::new(0).named(&self.name)
    }
}
