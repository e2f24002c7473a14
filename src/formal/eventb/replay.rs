//! Executing a run with given data. It shares no search with the one that found the data.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use super::execution::Firing;
use super::model::{Event, Statement};
use super::{Bindings, Instance, Project, Result, Run, Scope};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formal::logic::{Evaluator, Fault, Flow, Slot, Unknown, Value};

/// The values of the variables, in each state that the run may have come to.
type States = BTreeSet<Vec<Value>>;

/// A machine that takes its constants from each run.
pub struct Replay {
    instance: Instance,
    /// The names that the machine speaks of outside its axioms.
    used: BTreeSet<Slot>,
    /// The values that have been read for each name.
    known: RefCell<HashMap<(Slot, String), Value>>,
}

impl Replay {
    /// `scope` should have the size of every set. Sets and constants that the machine does not see are passed over.
    pub fn new(project: &Project, machine: &str, scope: &Scope) -> Result<Self> {
        let mut scope = scope.clone();
        let name = project.choose(Some(machine), None)?;
        for outline in project.machines().iter().filter(|it| it.name == name) {
            scope.sets.retain(|set, _| outline.sets.contains(set));
            scope.constants.retain(|constant, _| outline.constants.contains(constant));
        }
        let instance = Instance::candidates(project, Some(machine), &scope)?.next();
        let instance = instance.ok_or_else(|| Diagnostic::new("the sets have no sizes"))?;
        Ok(Self { used: instance.model.used_names(), instance, known: RefCell::default() })
    }

    /// Why the machine cannot execute `run` and then refuse the event `refused`, if it cannot.
    pub fn check(
        &self,
        run: &Run,
        refused: Option<&str>,
        budget: &Budget,
    ) -> Result<Option<String>> {
        let mut evaluator = self.instance.evaluator(budget);
        match self.follow(run, refused, &mut evaluator, budget) {
            Ok(()) => Ok(None),
            Err(Halt::Mismatch(cause)) => Ok(Some(cause)),
            Err(Halt::Fault(Fault::Undefined(cause))) => {
                Ok(Some(format!("{}: {cause}", self.instance.label(evaluator.place))))
            }
            Err(Halt::Fault(fault)) => {
                Err(self.instance.model.declarations.error(evaluator.place, fault))
            }
        }
    }

    fn follow(
        &self,
        run: &Run,
        refused: Option<&str>,
        evaluator: &mut Evaluator,
        budget: &Budget,
    ) -> std::result::Result<(), Halt> {
        let model = &self.instance.model;
        let name = |constant: &Unknown| model.declarations.name(constant.slot);
        // A run has no value for an unused constant that cannot be computed.
        let (open, omitted): (Vec<_>, Vec<_>) = (self.instance.open.iter().cloned())
            .partition(|it| self.used.contains(&it.slot) || run.constants.contains_key(name(it)));
        let types = Vec::from_iter(open.iter().map(|it| model.types.get(name(it))));
        self.bind(&open, types, &run.constants, evaluator, budget)?;
        let has_values = |axiom: &&Statement| {
            let slots = axiom.pred.slots();
            omitted.iter().all(|constant| !slots.contains(&constant.slot))
        };
        for axiom in model.axioms.iter().filter(|axiom| !axiom.is_theorem).filter(has_values) {
            evaluator.place = Some(axiom.place);
            if !self.instance.model.is_on_trust(axiom, evaluator)
                && !evaluator.holds(&axiom.pred)?
            {
                return Err(Halt::Mismatch(format!(
                    "the constants break {}",
                    self.instance.label(evaluator.place)
                )));
            }
        }
        let blank = States::from([vec![Value::Bool(false); self.instance.model.variables.len()]]);
        let mut states =
            self.after(&self.instance.model.initialisation, &blank, evaluator, budget)?;
        for (number, step) in (1..).zip(&run.steps) {
            let event = self.event(&step.event)?;
            self.bind(
                &event.parameters,
                event.types.iter().map(Some).collect(),
                &step.parameters,
                evaluator,
                budget,
            )?;
            states = self.after(event, &states, evaluator, budget).map_err(|halt| match halt {
                Halt::Mismatch(cause) => Halt::Mismatch(format!("step {number}, {step}: {cause}")),
                other => other,
            })?;
        }
        let Some(event) = refused.map(|name| self.event(name)).transpose()? else { return Ok(()) };
        for state in &states {
            self.put(state, evaluator);
            if event.fire(evaluator, &[], &mut |_, firing| {
                Ok(Flow::stop_if(matches!(firing, Firing::Done(_))))
            })? == Flow::Stop
            {
                return Err(Halt::Mismatch(format!(
                    "{} is enabled at the end, and should be refused",
                    event.name
                )));
            }
        }
        Ok(())
    }

    fn event(&self, name: &str) -> std::result::Result<&Event, Halt> {
        let event = self
            .instance
            .events()
            .symbol(name)
            .map(|event| &self.instance.model.events[event.index()]);
        event.ok_or_else(|| {
            Halt::Mismatch(format!("{} has no event {}", self.instance.name(), quoted(name)))
        })
    }

    fn bind(
        &self,
        names: &[Unknown],
        types: Vec<Option<&rossi::formula::Type>>,
        given: &Bindings,
        evaluator: &mut Evaluator,
        budget: &Budget,
    ) -> std::result::Result<(), Halt> {
        let wanted =
            Vec::from_iter(names.iter().map(|it| self.instance.model.declarations.name(it.slot)));
        if wanted.len() != given.len() || wanted.iter().any(|name| !given.contains_key(*name)) {
            let given = Vec::from_iter(given.keys().map(String::as_str)).join(", ");
            return Err(Halt::Mismatch(format!(
                "it gives values to [{given}], and the machine needs them for [{}]",
                wanted.join(", ")
            )));
        }
        for ((unknown, name), kind) in names.iter().zip(wanted).zip(types) {
            evaluator.values[unknown.slot] =
                match self.known.borrow_mut().entry((unknown.slot, given[name].clone())) {
                    Entry::Occupied(known) => known.get().clone(),
                    Entry::Vacant(place) => {
                        let values = self
                            .instance
                            .parse([(name, given[name].as_str(), kind)].into_iter(), budget);
                        place
                            .insert(
                                values.map_err(|error| Halt::Mismatch(error.message))?.remove(0),
                            )
                            .clone()
                    }
                };
        }
        Ok(())
    }

    fn put(&self, state: &[Value], evaluator: &mut Evaluator) {
        self.instance
            .model
            .variables
            .iter()
            .zip(state)
            .for_each(|(it, value)| evaluator.values[it.slot] = value.clone());
    }

    /// The states that an event leads to, with the parameters that the evaluator holds.
    fn after(
        &self,
        event: &Event,
        states: &States,
        evaluator: &mut Evaluator,
        budget: &Budget,
    ) -> std::result::Result<States, Halt> {
        let mut reached = States::new();
        let mut obstacle = String::new();
        'states: for state in states {
            self.put(state, evaluator);
            for guard in &event.conditions {
                evaluator.place = Some(guard.place);
                obstacle = match evaluator.holds(&guard.pred) {
                    Ok(true) => continue,
                    Ok(false) => format!("{} is false", self.instance.label(evaluator.place)),
                    Err(Fault::Undefined(cause)) => {
                        format!("{}: {cause}", self.instance.label(evaluator.place))
                    }
                    Err(other) => return Err(other.into()),
                };
                continue 'states;
            }
            event.act(evaluator, &[], &mut |evaluator, firing| {
                match firing {
                    Firing::Done(values) => {
                        let mut next = state.clone();
                        event
                            .updates
                            .iter()
                            .zip(values)
                            .for_each(|(update, value)| next[update.variable] = value);
                        budget.hold(
                            reached.len().saturating_mul(next.iter().map(Value::bytes).sum()),
                        )?;
                        reached.insert(next);
                    }
                    Firing::Failed(_, cause) => {
                        obstacle = format!("{}: {cause}", self.instance.label(evaluator.place))
                    }
                }
                Ok(Flow::Next)
            })?;
        }
        if reached.is_empty() { Err(Halt::Mismatch(obstacle)) } else { Ok(reached) }
    }
}

enum Halt {
    Mismatch(String),
    Fault(Fault),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}
