//! A finite specification as an automaton of its operations, that miners can be benchmarked on.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::claims::{Stage, Variables};
use super::pair::{Model, declare};
use super::roles::Specification;
use super::solver::{Solver, cause};
use super::{LatexFile, Options, Result, Side};
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::formal::logic::{Evaluator, Fault, Flow, Found, Search, Slot, Value};
use crate::formal::zed::{Document, unread};
use crate::models::automata::{Alphabet, Nfa, StateId, determinise, minimise};

const MAX_STATES: usize = 100_000;

/// Each is the values of the constants and of the state's components.
struct States<'a> {
    all: Vec<Arc<[Value]>>,
    numbers: HashMap<Arc<[Value]>, StateId>,
    bytes: usize,
    budget: &'a Budget,
}

impl States<'_> {
    /// The states that the solutions have in `slots`.
    fn reached(
        &mut self,
        evaluator: &mut Evaluator,
        search: &Search,
        slots: &[Slot],
    ) -> std::result::Result<BTreeSet<StateId>, Fault> {
        let mut reached = BTreeSet::new();
        evaluator.solve(search, &[], &mut |it, found| {
            if let Found::Solution(_) = found {
                let state = Arc::from_iter(slots.iter().map(|&slot| it.values[slot].clone()));
                let number = *self.numbers.entry(state).or_insert_with_key(|state| {
                    self.bytes += 100 + state.iter().map(Value::bytes).sum::<usize>();
                    self.all.push(state.clone());
                    StateId(self.all.len() as u32 - 1)
                });
                self.bytes += 12 * usize::from(reached.insert(number));
                self.budget.hold(self.bytes)?;
            }
            if self.all.len() > MAX_STATES {
                Err(Exhausted::States(MAX_STATES).into())
            } else {
                Ok(Flow::Next)
            }
        })?;
        Ok(reached)
    }
}

pub(super) fn unfold(
    source: &LatexFile,
    options: &Options,
    budget: &Budget,
) -> Result<(Nfa, String)> {
    let sizes = options.sizes();
    let mut world = options.world(&sizes)?;
    let refuse = |cause: String| Diagnostic::new(cause).in_file(&source.name);
    let document = Document::read(&source.name, &source.text, &BTreeMap::new(), &mut world)?;
    if let Some(place) = unread(&source.text)?.missing.into_iter().next() {
        return Err(place.in_file(&source.name));
    }
    let [state, init] =
        [&options.state, &options.init].map(|it| it.as_ref().map(|names| &*names[0]));
    let model = Model::new(Specification::new(document, state, init)?, Side::Before, &mut world)?;
    let specification = &model.specification;
    let mut alphabet = Alphabet::default();
    let mut steps = Vec::new();
    let names = if options.operations.is_empty() {
        specification.operations()
    } else {
        options.operations.iter().map(String::as_str).collect()
    };
    for name in names.into_iter().filter(|name| !options.helpers.iter().any(|it| it == name)) {
        if !specification.may_be_operation(name) {
            return Err(
                refuse(format!("there is no operation {}", quoted(name))).in_field("operation")
            );
        }
        let parameters = declare(&specification.parameters(name)?, &mut world);
        let step = specification.step(name, [&model.now, &parameters, &model.next], &mut world)?;
        steps.push((
            alphabet.intern(name),
            Stage::new(&[&parameters, &model.next], &[&step, &model.invariant[1]]).search(),
        ));
    }
    let bounds = options.bounds(&world, sizes.scope, &BTreeSet::new())?;
    let mut solver = Solver::new(&world, &bounds, budget);
    let slots = |state: &Variables| {
        Vec::from_iter(model.constants.values().chain(state.values()).map(|it| it.slot))
    };
    let now = slots(&model.now);
    let next = slots(&model.next);
    let mut evaluator = solver.evaluator().within(solver.bounds);
    let stopped = |fault| match fault {
        Fault::Exhausted(Exhausted::States(_)) => refuse(format!(
            "it has more than {} states in this scope, or is not finite",
            grouped(MAX_STATES)
        )),
        _ => refuse(format!("it cannot be unfolded: {}", cause(fault))),
    };
    let start = Stage::new(
        &[&model.constants, &model.next],
        &[&model.axioms, &model.initial, &model.invariant[1]],
    )
    .search();
    let mut states = States { all: Vec::new(), numbers: HashMap::new(), bytes: 0, budget };
    let mut transitions = Vec::new();
    let initial = states.reached(&mut evaluator, &start, &next).map_err(stopped)?;
    if initial.is_empty() {
        return Err(refuse("it has no initial state in this scope".to_owned()));
    }
    for from in (0..).map(StateId) {
        let Some(state) = states.all.get(from.0 as usize) else { break };
        now.iter()
            .zip(state.iter())
            .for_each(|(&slot, value)| evaluator.values[slot] = value.clone());
        for (symbol, step) in &steps {
            transitions.extend(
                states
                    .reached(&mut evaluator, step, &next)
                    .map_err(stopped)?
                    .into_iter()
                    .map(|to| (from, *symbol, to)),
            );
        }
    }
    let whole = Nfa::new(
        Arc::new(alphabet),
        initial.into_iter().collect(),
        vec![true; states.all.len()],
        &transitions,
    );
    let smallest = determinise(&whole, MAX_STATES, budget)
        .and_then(|it| minimise(&it, budget))
        .map_err(|reason| stopped(reason.into()))?;
    solver.narrowed = evaluator.narrowed;
    Ok((
        Nfa::clone(&smallest),
        format!(
            "all sequences of the operations on {}, in this scope: {}",
            specification.state,
            solver.scope()
        ),
    ))
}
