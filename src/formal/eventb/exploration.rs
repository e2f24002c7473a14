//! The states that a machine reaches, breadth first, with its invariants checked in each, and
//! its variants on each step.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::execution::Firing;
use super::model::Event;
use super::variants::Breach;
use super::{Bindings, Finding, FindingKind, Instance, Result, Run, Step};
use crate::base::budget::Budget;
use crate::formal::logic::{Evaluator, Fault, Flow, Place, Swap, Value};
use crate::models::automata::{StateId, Symbol, Transition};

/// Things that are numbered in the order they are first seen.
pub(super) struct Numbered<T> {
    pub list: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    pub fn new() -> Self {
        Self { list: Vec::new(), numbers: FxHashMap::default() }
    }

    /// Its number, and whether it is new.
    pub fn intern(&mut self, thing: T) -> (u32, bool) {
        if let Some(&number) = self.numbers.get(&thing) {
            return (number, false);
        }
        self.numbers.insert(thing.clone(), self.list.len() as u32);
        self.list.push(thing);
        (self.list.len() as u32 - 1, true)
    }
}

/// A finding before its run is worked out.
struct Trouble {
    kind: FindingKind,
    place: Option<Place>,
    message: String,
    choice: usize,
    /// `None` before INITIALISATION.
    state: Option<StateId>,
}

pub(super) struct Exploration<'a> {
    pub instance: &'a Instance,
    budget: &'a Budget,
    values: Numbered<Value>,
    /// The number of the choice of constants, and then that of each variable's value.
    states: Numbered<Arc<[u32]>>,
    /// The step that found each state; `None` for the initial ones, which come first.
    parents: Vec<Option<(StateId, Symbol)>>,
    pub transitions: Vec<Transition>,
    /// The states before this one have all their transitions.
    expanded: usize,
    /// For each event, the invariants that speak of a variable that it assigns.
    touched: Vec<Vec<usize>>,
    troubles: Vec<Trouble>,
    pub narrowed: BTreeSet<usize>,
    bytes: usize,
}

impl<'a> Exploration<'a> {
    /// Starts an exploration at the initial states.
    pub fn new(instance: &'a Instance, budget: &'a Budget) -> Result<Self> {
        let model = &instance.model;
        let slots = Vec::from_iter(model.invariants.iter().map(|invariant| invariant.pred.slots()));
        let touched = |event: &Event| {
            let assigns = |it: &usize| {
                event
                    .updates
                    .iter()
                    .any(|update| slots[*it].contains(&model.variables[update.variable].slot))
            };
            (0..slots.len()).filter(assigns).collect()
        };
        let mut exploration = Self {
            instance,
            budget,
            values: Numbered::new(),
            states: Numbered::new(),
            parents: Vec::new(),
            transitions: Vec::new(),
            expanded: 0,
            touched: model.events.iter().map(touched).collect(),
            troubles: Vec::new(),
            narrowed: BTreeSet::new(),
            bytes: 0,
        };
        let mut evaluator = instance.evaluator(budget);
        for (number, choice) in instance.choices.iter().enumerate() {
            exploration.load_constants(number, &mut evaluator);
            let blank = [vec![number as u32], vec![0; model.variables.len()]].concat();
            exploration.follow(&mut evaluator, &blank, None, &choice.swaps)?;
        }
        exploration.check_new(0, &mut evaluator)?;
        Ok(exploration)
    }

    pub fn state_count(&self) -> usize {
        self.parents.len()
    }

    pub fn initial(&self) -> impl Iterator<Item = StateId> {
        (0..self.parents.partition_point(Option::is_none)).map(StateId::new)
    }

    /// Whether no state is left to find.
    pub fn is_whole(&self) -> bool {
        self.expanded == self.state_count()
    }

    /// Goes one event further, unless that passes `max_states`.
    pub fn deepen(&mut self, max_states: usize) -> Result<()> {
        let mut evaluator = self.instance.evaluator(self.budget);
        let known = self.state_count();
        while self.expanded < known && self.state_count() <= max_states {
            let source = StateId::new(self.expanded);
            let swaps = self.load(source, &mut evaluator);
            let numbers = self.states.list[self.expanded].clone();
            for event in (0..self.touched.len() as u32).map(Symbol) {
                self.follow(&mut evaluator, &numbers, Some((source, event)), &swaps)?;
            }
            self.expanded += 1;
        }
        self.check_new(known, &mut evaluator)
    }

    fn load_constants(&self, choice: usize, evaluator: &mut Evaluator) {
        self.instance.choices[choice].load(&self.instance.open, evaluator);
    }

    fn variables(&self, state: StateId) -> impl Iterator<Item = &Value> + Clone {
        self.states.list[state.index()][1..]
            .iter()
            .map(|&number| &self.values.list[number as usize])
    }

    fn choice(&self, state: StateId) -> usize {
        self.states.list[state.index()][0] as usize
    }

    fn put(&self, state: StateId, evaluator: &mut Evaluator) {
        self.load_constants(self.choice(state), evaluator);
        for (variable, value) in self.instance.model.variables.iter().zip(self.variables(state)) {
            evaluator.values[variable.slot] = value.clone();
        }
    }

    /// Gives the exchanges that leave the state as it is.
    fn load(&self, state: StateId, evaluator: &mut Evaluator) -> Vec<Swap> {
        self.put(state, evaluator);
        Swap::keeping(&self.instance.choices[self.choice(state)].swaps, self.variables(state))
    }

    /// Fires an event in a state, or else INITIALISATION.
    fn follow(
        &mut self,
        evaluator: &mut Evaluator,
        numbers: &[u32],
        step: Option<(StateId, Symbol)>,
        swaps: &[Swap],
    ) -> Result<()> {
        let instance = self.instance;
        let mut targets = BTreeSet::new();
        let event = step.map_or(&instance.model.initialisation, |(_, event)| {
            &instance.model.events[event.index()]
        });
        let choice = numbers[0] as usize;
        let state = step.map(|(source, _)| source);
        let fired = event.fire(evaluator, swaps, &mut |evaluator, firing| {
            match firing {
                Firing::Done(values) => {
                    for Breach { kind, place, cause, change } in
                        breaches(instance, event, &values, evaluator)?
                    {
                        if self.is_news(kind, Some(place)) {
                            let change = change.map(|values| instance.change_text(&values));
                            let cause = format!("{cause}{}", change.unwrap_or_default());
                            let message = instance.with_parameters(&cause, event, evaluator);
                            let place = Some(place);
                            self.troubles.push(Trouble { kind, place, message, choice, state });
                        }
                    }
                    let mut numbers = numbers.to_vec();
                    for (update, value) in event.updates.iter().zip(values) {
                        let (number, is_new) = self.values.intern(value);
                        self.bytes +=
                            if is_new { 64 + self.values.list[number as usize].bytes() } else { 0 };
                        numbers[1 + update.variable] = number;
                    }
                    let (target, is_new) = self.states.intern(numbers.into());
                    if is_new {
                        self.parents.push(step);
                        self.bytes += 100 + 4 * instance.model.variables.len();
                    }
                    self.bytes += 32 * usize::from(targets.insert(StateId(target)));
                    self.budget.hold(self.bytes)?;
                }
                Firing::Failed(kind, cause) if self.is_news(kind, evaluator.place) => {
                    let place = evaluator.place;
                    // While the guards are solved, not all parameters have values.
                    let message = match event.is_guard(place) {
                        true => cause.to_owned(),
                        false => instance.with_parameters(cause, event, evaluator),
                    };
                    self.troubles.push(Trouble { kind, place, message, choice, state });
                }
                Firing::Failed(..) => {}
            }
            Ok(Flow::Next)
        });
        fired.map_err(|fault| instance.model.declarations.error(evaluator.place, fault))?;
        self.transitions.extend(
            step.into_iter()
                .flat_map(|(source, event)| targets.iter().map(move |&it| (source, event, it))),
        );
        Ok(())
    }

    fn is_news(&self, kind: FindingKind, place: Option<Place>) -> bool {
        self.troubles.iter().all(|trouble| (trouble.kind, trouble.place) != (kind, place))
    }

    /// Checks the invariants in the states from `first` on.
    fn check_new(&mut self, first: usize, evaluator: &mut Evaluator) -> Result<()> {
        let model = &self.instance.model;
        let all = Vec::from_iter(0..model.invariants.len());
        for state in (first..self.state_count()).map(StateId::new) {
            self.put(state, evaluator);
            for &index in
                self.parents[state.index()].map_or(&all, |(_, event)| &self.touched[event.index()])
            {
                let invariant = &model.invariants[index];
                let place = Some(model.invariants[index].place);
                let judged = invariant.judge(evaluator);
                if let Some((kind, cause)) =
                    judged.map_err(|it| model.declarations.error(place, it))?
                    && self.is_news(kind, place)
                {
                    let message = cause.to_owned();
                    let choice = self.choice(state);
                    self.troubles.push(Trouble {
                        kind,
                        place,
                        message,
                        choice,
                        state: Some(state),
                    });
                }
            }
        }
        self.narrowed.append(&mut evaluator.narrowed);
        Ok(())
    }

    /// The data of a path from the initial state `start`.
    pub fn run(&self, start: StateId, path: &[Transition]) -> Result<Run> {
        let instance = self.instance;
        let mut evaluator = self.instance.evaluator(self.budget);
        self.put(start, &mut evaluator);
        let mut run =
            Run { constants: instance.bindings(&instance.open, &evaluator), steps: Vec::new() };
        for &(source, event, target) in path {
            let swaps = self.load(source, &mut evaluator);
            let event = &instance.model.events[event.index()];
            let wanted = Vec::from_iter(self.variables(target));
            let fired = event.fire(&mut evaluator, &swaps, &mut |_, firing| {
                let fits = |values: &[Value]| {
                    event.updates.iter().zip(values).all(|(it, value)| wanted[it.variable] == value)
                };
                Ok(Flow::stop_if(matches!(firing, Firing::Done(values) if fits(&values))))
            });
            fired.map_err(|fault| instance.model.declarations.error(evaluator.place, fault))?;
            run.steps.push(Step {
                event: event.name.clone(),
                parameters: instance.bindings(&event.parameters, &evaluator),
            });
        }
        Ok(run)
    }

    pub fn findings(&self) -> Result<Vec<Finding>> {
        let instance = self.instance;
        let mut evaluator = self.instance.evaluator(self.budget);
        let mut findings = instance.findings.clone();
        for Trouble { kind, place, message, choice, state } in &self.troubles {
            self.load_constants(*choice, &mut evaluator);
            let mut run = Run::default();
            let mut variables = Bindings::new();
            run.constants = instance.bindings(&instance.open, &evaluator);
            if let Some(state) = *state {
                let step = |target: StateId| {
                    self.parents[target.index()].map(|(source, event)| (source, event, target))
                };
                let mut path =
                    Vec::from_iter(std::iter::successors(step(state), |&(source, ..)| {
                        step(source)
                    }));
                path.reverse();
                run = self.run(path.first().map_or(state, |first| first.0), &path)?;
                self.put(state, &mut evaluator);
                variables = instance.bindings(&instance.model.variables, &evaluator);
            }
            findings.push(Finding {
                kind: *kind,
                place: instance.label(*place),
                message: message.clone(),
                run,
                state: variables,
            });
        }
        Ok(findings)
    }
}

/// What a step does wrong by the variants. `values` are those of the event's updates.
fn breaches(
    instance: &Instance,
    event: &Event,
    values: &[Value],
    evaluator: &mut Evaluator,
) -> std::result::Result<Vec<Breach>, Fault> {
    if event.obligations.is_empty() {
        return Ok(Vec::new());
    }
    let slots = event.updates.iter().map(|update| instance.model.variables[update.variable].slot);
    let mut assigned = Vec::from_iter(slots.zip(values.iter().cloned()));
    let judged = event.obligations.iter().map(|it| it.judge(&mut assigned, evaluator));
    judged.filter_map(std::result::Result::transpose).collect()
}
