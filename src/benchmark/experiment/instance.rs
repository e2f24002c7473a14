//! One program of a class, or one round on a user's system.

use std::sync::Arc;

use super::folds::Split;
use super::log::Log;
use super::row::no_input;
use super::supplied::{MAX_REFERENCE_STATES, SuppliedMaterial};
use super::{Evidence, Failure, FrozenInstance, Plan, Subject, Supplied, Trial};
use crate::base::budget::Budget;
use crate::learning::Reference;
use crate::mining::programs::System;
use crate::mining::scoring::{Bound, Language, Truth};
use crate::models::automata::{Mealy, Nfa, determinise};

/// What a trial's evidence comes from, and its model is held against. No entrant ever sees it.
pub(super) enum Instance {
    Automaton(Automaton),
    Log(Split, Option<Automaton>),
    /// A machine that is queried.
    Machine(Reference),
    /// A machine that traces are drawn from, as the automaton of its steps.
    Steps(Automaton),
    /// A frozen instance without its reference, for someone who may see only its traces.
    Withheld,
}

/// A reference, ready for drawing traces and for scoring.
pub(super) struct Automaton {
    pub system: System,
    language: Box<Language>,
}

impl Automaton {
    fn new(plan: &Plan, trial: Trial, budget: &Budget) -> Result<Self, Failure> {
        let system = plan.system(trial.setting.class, plan.seed(), trial.program, budget)?;
        let language = Language::new(&system.reference, budget).map_err(no_input)?;
        Ok(Self { system, language: Box::new(language) })
    }

    fn thawed(frozen: &FrozenInstance, reference: &Nfa, budget: &Budget) -> Result<Self, Failure> {
        let language = Box::new(Language::new(reference, budget).map_err(no_input)?);
        let dfa = determinise(reference, MAX_REFERENCE_STATES, budget).map_err(no_input)?;
        let system = System {
            program: None,
            reference: dfa.into(),
            max_length: frozen.max_length,
            seed: frozen.scoring_seed(),
        };
        Ok(Self { system, language })
    }
}

impl Instance {
    pub fn new(plan: &Plan, trial: Trial, budget: &Budget) -> Result<Self, Failure> {
        let subject = &plan.classes()[trial.setting.class].value;
        if subject.is_machine() && plan.has_language(trial.setting.class) {
            return Automaton::new(plan, trial, budget).map(Self::Steps);
        }
        match subject {
            Subject::Supplied(Supplied { material: Some(SuppliedMaterial::Log(log)), .. }) => {
                Self::of_log(plan, trial, log.clone(), budget)
            }
            Subject::Supplied(Supplied {
                material: Some(SuppliedMaterial::Machine(known)),
                ..
            }) => Ok(Self::Machine(known.clone())),
            Subject::Machines(machines) => {
                let seed = subject.seed(plan.seed(), trial.program);
                let machine = machines.machine(seed, budget).map_err(no_input)?;
                Ok(Self::Machine(Reference::new(&machine).map_err(no_input)?))
            }
            Subject::Frozen(class) => {
                let frozen =
                    plan.frozen_instance(trial).ok_or_else(|| no_input("it is missing"))?;
                match class.log {
                    Some(_) => Self::thawed_log(frozen, budget),
                    None if class.has_machines => frozen.machine().map(Self::Machine),
                    None => Self::thawed(frozen, budget),
                }
            }
            Subject::Class(_) | Subject::Supplied(_) => {
                Automaton::new(plan, trial, budget).map(Self::Automaton)
            }
        }
    }

    fn of_log(plan: &Plan, trial: Trial, log: Arc<Log>, budget: &Budget) -> Result<Self, Failure> {
        let class = trial.setting.class;
        let seed = |index: u32| plan.classes()[class].value.seed(plan.seed(), index);
        let reference = log.reference.as_ref().map(|_| Automaton::new(plan, trial, budget));
        let split = match plan.fold(trial) {
            Some(fold) => Split::of_fold(log, &fold, seed(fold.shuffle)),
            None => {
                Split::of_whole(log, (!plan.mines_whole_log(class)).then(|| seed(trial.program)))
            }
        };
        Ok(Self::Log(split, reference.transpose()?))
    }

    fn thawed(frozen: &FrozenInstance, budget: &Budget) -> Result<Self, Failure> {
        let Some(reference) = frozen.reference()? else { return Ok(Self::Withheld) };
        Automaton::thawed(frozen, &reference, budget).map(Self::Automaton)
    }

    fn thawed_log(frozen: &FrozenInstance, budget: &Budget) -> Result<Self, Failure> {
        let Some(json) = frozen.truth()? else { return Ok(Self::Withheld) };
        // The reader's own message could quote hidden traces.
        let Ok(Supplied { material: Some(SuppliedMaterial::Log(log)), .. }) =
            Supplied::from_json("", json)
        else {
            return Err(no_input("the data set cannot be read"));
        };
        let reference = log.reference.as_ref().map(|it| Automaton::thawed(frozen, &it.dfa, budget));
        Ok(Self::Log(Split::of_whole(log, None), reference.transpose()?))
    }

    fn automaton(&self) -> Option<&Automaton> {
        match self {
            Self::Automaton(automaton) | Self::Steps(automaton) => Some(automaton),
            Self::Log(_, reference) => reference.as_ref(),
            Self::Machine(_) | Self::Withheld => None,
        }
    }

    /// The reference of a miner as a machine, if it is one.
    pub fn mined_machine(&self) -> Option<Mealy> {
        let is_machine = match self {
            Self::Log(split, _) => split.log.reference.as_ref()?.is_machine,
            other => matches!(other, Self::Steps(_)),
        };
        Mealy::of_steps(&self.system().filter(|_| is_machine)?.reference)
    }

    /// A machine that is queried has none, and neither has a log without a reference.
    pub fn system(&self) -> Option<&System> {
        self.automaton().map(|automaton| &automaton.system)
    }

    /// What a model is held against that was made from `evidence`.
    pub fn truth<'a>(&'a self, evidence: &'a Evidence) -> Truth<'a> {
        let reference =
            self.automaton().map(|it| (&*it.language, Bound::Given(it.system.max_length)));
        let Self::Log(split, _) = self else { return Truth { reference, ..Truth::default() } };
        Truth {
            reference,
            ignored_labels: split.log.reference.as_ref().map_or(&[], |it| &it.ignored_labels),
            held_out: split.held_out.as_deref(),
            training: evidence.traces(),
        }
    }
}
