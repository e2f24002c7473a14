//! One program of a class, or one round on a user's system.

use super::folds::Split;
use super::row::no_input;
use super::subject::{MAX_REFERENCE_STATES, Material};
use super::{Failure, FrozenInstance, Plan, Subject, Supplied, Trial};
use crate::base::budget::Budget;
use crate::learning::Reference;
use crate::mining::programs::System;
use crate::mining::scoring::{Bound, Language, Truth};
use crate::models::automata::determinise;

/// What a trial's evidence comes from, and its model is held against. No entrant ever sees it.
pub(super) enum Instance {
    Automaton {
        system: System,
        language: Box<Language>,
    },
    Log(Split),
    Machine(Reference),
    /// A frozen instance without its reference, for someone who may see only its traces.
    Withheld,
}

impl Instance {
    pub fn new(plan: &Plan, trial: Trial, budget: &Budget) -> Result<Self, Failure> {
        let subject = &plan.classes()[trial.setting.class].value;
        match (subject, plan.fold(trial)) {
            (
                Subject::Supplied(Supplied { material: Some(Material::Log(log)), .. }),
                Some(fold),
            ) => {
                let seed = subject.seed(plan.seed(), fold.shuffle);
                Ok(Self::Log(Split::new(log.clone(), &fold, seed)))
            }
            (Subject::Supplied(Supplied { material: Some(Material::Machine(known)), .. }), _) => {
                Ok(Self::Machine(known.clone()))
            }
            (Subject::Machines(machines), _) => {
                let seed = subject.seed(plan.seed(), trial.program);
                let machine = machines.machine(seed, budget).map_err(no_input)?;
                Ok(Self::Machine(Reference::new(&machine).map_err(no_input)?))
            }
            (Subject::Frozen(_), _) => {
                let frozen =
                    plan.frozen_instance(trial).ok_or_else(|| no_input("it is missing"))?;
                Self::thawed(frozen, budget)
            }
            (Subject::Class(_) | Subject::Supplied(_), _) => {
                let system =
                    plan.system(trial.setting.class, plan.seed(), trial.program, budget)?;
                let language = Language::new(&system.reference, budget).map_err(no_input)?;
                Ok(Self::Automaton { system, language: Box::new(language) })
            }
        }
    }

    fn thawed(frozen: &FrozenInstance, budget: &Budget) -> Result<Self, Failure> {
        let Some(reference) = frozen.reference()? else { return Ok(Self::Withheld) };
        let language = Box::new(Language::new(&reference, budget).map_err(no_input)?);
        let dfa = determinise(&reference, MAX_REFERENCE_STATES, budget).map_err(no_input)?;
        let system = System {
            program: None,
            reference: dfa.into(),
            max_length: frozen.max_length,
            seed: frozen.scoring_seed(),
        };
        Ok(Self::Automaton { system, language })
    }

    /// A log or a machine has none.
    pub fn system(&self) -> Option<&System> {
        match self {
            Self::Automaton { system, .. } => Some(system),
            Self::Log(_) | Self::Machine(_) | Self::Withheld => None,
        }
    }

    pub fn truth(&self) -> Truth<'_> {
        match self {
            Self::Automaton { system, language } => {
                Truth::Automaton(language, Bound::Given(system.max_length))
            }
            Self::Log(split) => split.truth(),
            Self::Machine(_) | Self::Withheld => Truth::Machine,
        }
    }
}
