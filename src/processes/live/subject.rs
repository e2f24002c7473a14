//! Something to learn: a running system, or a model that plays one.

use std::sync::Arc;
use std::time::Duration;

use super::method::Method;
use super::{LiveSystem, Meter};
use crate::base::budget::{Budget, MEGABYTE};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::random::Seed;
use crate::learning::nondeterministic::{self, Settings, Simulation};
use crate::learning::{LearnError, MachineKind, Outputs, Reference, Session};
use crate::models::automata::{Alphabet, Mealy, Nfa, determinise};
use crate::models::formats::{Content, Reading};

/// The most states that an automaton may have once it is deterministic.
const MAX_DFA_STATES: usize = 1_000_000;

pub struct Subject(ModelOrLive);

enum ModelOrLive {
    Deterministic(Reference),
    Nondeterministic(Mealy, Simulation),
    Live(LiveSystem),
}

impl From<LiveSystem> for Subject {
    fn from(system: LiveSystem) -> Self {
        Self(ModelOrLive::Live(system))
    }
}

impl From<Reference> for Subject {
    fn from(reference: Reference) -> Self {
        Self(ModelOrLive::Deterministic(reference))
    }
}

impl Subject {
    /// Fails if the machine is not deterministic, or too large.
    pub fn model(mealy: &Mealy) -> Result<Self, Diagnostic> {
        Reference::new(mealy).map(Self::from)
    }

    /// A deterministic Mealy or Moore machine.
    pub fn machine(reading: Reading) -> Result<Self, Diagnostic> {
        match &reading.content {
            Content::Moore(moore) => Reference::of_moore(moore).map(Self::from),
            _ => Self::model(&reading.into_mealy()?.content),
        }
    }

    /// As [`Subject::machine`], or an automaton, or a Mealy machine that has choices.
    pub fn any_model(reading: Reading) -> Result<Self, Diagnostic> {
        match &reading.content {
            Content::Fsa(automaton) if reading.data_set.is_none() => Self::automaton(automaton),
            Content::Mealy(mealy) if !mealy.is_deterministic() => Self::with_choices(mealy.clone()),
            _ => Self::machine(reading),
        }
    }

    fn with_choices(mealy: Mealy) -> Result<Self, Diagnostic> {
        let simulation = Simulation::new(&mealy)?;
        Ok(Self(ModelOrLive::Nondeterministic(mealy, simulation)))
    }

    fn automaton(automaton: &Nfa) -> Result<Self, Diagnostic> {
        let budget = Budget::new(Duration::from_secs(60), 1024 * MEGABYTE);
        let dfa = determinise(automaton, MAX_DFA_STATES, &budget).map_err(|reason| {
            Diagnostic::new(format!("an automaton is learned as a DFA, but {reason}"))
        })?;
        Reference::of_membership(&dfa).map(Self::from)
    }

    pub fn inputs(&self) -> &Alphabet {
        match &self.0 {
            ModelOrLive::Deterministic(reference) => reference.inputs(),
            ModelOrLive::Nondeterministic(mealy, _) => mealy.inputs(),
            ModelOrLive::Live(system) => system.inputs(),
        }
    }

    /// Gives `None` unless it is a deterministic model.
    pub fn reference(&self) -> Option<&Reference> {
        if let ModelOrLive::Deterministic(reference) = &self.0 { Some(reference) } else { None }
    }

    pub fn kind(&self) -> MachineKind {
        match &self.0 {
            ModelOrLive::Deterministic(reference) => reference.kind().clone(),
            ModelOrLive::Nondeterministic(..) => MachineKind::Mealy,
            ModelOrLive::Live(system) => system.kind(),
        }
    }

    /// Whether it is a model that is known to have choices.
    pub fn is_nondeterministic(&self) -> bool {
        matches!(self.0, ModelOrLive::Nondeterministic(..))
    }

    /// `None` for a model.
    pub fn meter(&self) -> Option<Meter> {
        if let ModelOrLive::Live(system) = &self.0 { Some(system.meter()) } else { None }
    }

    /// Fails unless it has each of these inputs, and none is given twice.
    pub fn check_inputs(&self, chosen: &[String]) -> Result<(), Diagnostic> {
        let mut seen = Alphabet::default();
        for (index, input) in chosen.iter().enumerate() {
            if self.inputs().symbol(input).is_none() || self.question() == Some(input) {
                return Err(Diagnostic::new(format!("there is no input {}", quoted(input))));
            } else if seen.intern(input).index() < index {
                return Err(Diagnostic::new(format!("{} is given twice", quoted(input))));
            }
        }
        Ok(())
    }

    /// The input that asks a DFA whether it accepts.
    fn question(&self) -> Option<&str> {
        self.inputs().labels().last().filter(|_| self.kind() == MachineKind::Dfa)
    }

    /// Learns the `chosen` inputs, numbered in their order, or all if there are none.
    /// A live system serves one session.
    pub fn session<'a>(
        &'a mut self,
        chosen: &[String],
        method: &Method,
        budget: &'a Budget,
    ) -> Result<Session<'a>, LearnError> {
        self.check_inputs(chosen).map_err(unavailable)?;
        let mut first = Vec::from_iter(chosen.iter().map(String::as_str));
        first.extend(self.question().filter(|_| !chosen.is_empty()));
        let width = first.len();
        let inputs = first.into_iter().chain(self.inputs().labels()).collect();
        let mut session = match &mut self.0 {
            ModelOrLive::Live(system) => system.session(inputs, method, budget)?,
            ModelOrLive::Deterministic(reference) => {
                let conditions = method.oracle.conditions;
                let reordered = reference.reordered(Arc::new(inputs)).map_err(unavailable)?;
                conditions.check_suits(reordered.kind())?;
                *reference = conditions.applied_to(reordered);
                method.simulated(reference, budget)
            }
            ModelOrLive::Nondeterministic(..) => {
                let cause = "the machine has several outputs for one input, so it needs the \
                             learner `nondeterministic`";
                return Err(LearnError::Unavailable(cause.to_owned()));
            }
        };
        if width > 0 {
            session.use_inputs(width);
        }
        Ok(session)
    }

    /// As [`Subject::session`], for a Mealy machine that may have several outputs for an input.
    pub fn nondeterministic_session<'a>(
        &'a mut self,
        chosen: &[String],
        settings: Settings,
        seed: Seed,
        budget: &'a Budget,
    ) -> Result<nondeterministic::Session<'a>, LearnError> {
        self.check_inputs(chosen).map_err(unavailable)?;
        let inputs = match chosen {
            [] => self.inputs().clone(),
            _ => chosen.iter().map(String::as_str).collect(),
        };
        let is_mealy = self.kind() == MachineKind::Mealy;
        if let Some(known) = self.reference().filter(|_| is_mealy) {
            *self = Self::with_choices(known.to_mealy()).map_err(unavailable)?;
        }
        match &mut self.0 {
            ModelOrLive::Nondeterministic(mealy, simulation) => {
                let part = mealy.over(Arc::new(inputs), mealy.outputs().clone());
                *simulation = Simulation::new(&part).map_err(unavailable)?;
                Ok(nondeterministic::Session::simulated(simulation, settings, seed, budget))
            }
            ModelOrLive::Live(system) if is_mealy => {
                let system = system.black_box(inputs, Outputs::default())?;
                Ok(nondeterministic::Session::new(system, settings, seed, budget))
            }
            ModelOrLive::Deterministic(_) | ModelOrLive::Live(_) => {
                let cause = "`nondeterministic` learns only Mealy machines";
                Err(LearnError::Unavailable(cause.to_owned()))
            }
        }
    }
}

fn unavailable(error: Diagnostic) -> LearnError {
    LearnError::Unavailable(error.to_string())
}
