//! A machine within a scope: its carrier sets, and the constants that the axioms allow.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rossi::formula::{SealedTypeEnvironment, Type};
use sha2::{Digest, Sha256};

use super::carriers::{Carrier, guesses};
use super::checking::model;
use super::constants::{Choice, Listing, Task};
use super::lowering::Lowering;
use super::model::{Event, Model};
use super::runs::BEYOND;
use super::source::unparsed;
use super::stack::with_deep_stack;
use super::thresholds::thresholds;
use super::{
    Bindings, Finding, FindingKind, ModelError, Project, Result, Run, Scope, ScopeReport,
    SetReport, Step,
};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formal::logic::{Evaluator, Expr, Fault, Place, Slot, Swap, Unknown, Value};
use crate::models::automata::Alphabet;

const LONGEST_VALUE: usize = 50_000;

pub struct Instance {
    pub(super) model: Arc<Model>,
    pub(super) scope: Scope,
    thresholds: Arc<BTreeMap<Slot, BTreeSet<i64>>>,
    carriers: Vec<Carrier>,
    /// The names of each carrier set's elements.
    elements: Vec<Vec<String>>,
    /// The sets, and the constants that name their elements.
    given: BTreeMap<Slot, Value>,
    /// The other constants.
    pub(super) open: Vec<Unknown>,
    pub(super) choices: Vec<Choice>,
    has_more_choices: bool,
    /// The constants of which one value was enough.
    unused: Vec<Slot>,
    narrowed: BTreeSet<Slot>,
    pub(super) findings: Vec<Finding>,
    events: Arc<Alphabet>,
}

impl Instance {
    /// Without a name, the machine is the only one that no other refines.
    pub fn new(
        project: &Project,
        machine: Option<&str>,
        scope: &Scope,
        budget: &Budget,
    ) -> Result<Self> {
        let mut first_refusal = None;
        for mut instance in Self::candidates(project, machine, scope)? {
            match instance.find_choices(budget) {
                Ok(()) => return Ok(instance),
                Err(ModelError::Exhausted(reason, _)) => {
                    return Err(ModelError::Exhausted(
                        reason,
                        "looking for constants; fix some, or make the sets smaller",
                    ));
                }
                Err(refusal) => _ = first_refusal.get_or_insert(refusal),
            }
        }
        Err(first_refusal.unwrap_or_else(|| Diagnostic::new("the sets have no sizes").into()))
    }

    /// One for each guess at the sizes of the sets, with no constants found yet.
    pub(crate) fn candidates(
        project: &Project,
        machine: Option<&str>,
        scope: &Scope,
    ) -> Result<impl Iterator<Item = Self>> {
        scope.check()?;
        let fixed = Vec::from_iter(scope.constants.keys().map(String::as_str));
        let model = Arc::new(model(project, project.find(machine)?, &fixed)?);
        let named = |slots: Vec<Slot>| {
            Vec::from_iter(slots.into_iter().map(|it| model.declarations.name(it)))
        };
        let constants = named(model.constants.iter().map(|it| it.slot).collect());
        for (field, known, given) in [
            ("set", named(model.carriers.clone()), scope.sets.keys().map(String::as_str).collect()),
            ("constant", constants, fixed),
        ] {
            if let Some(name) = given.iter().find(|name| !known.contains(name)) {
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                let message =
                    format!("{} sees no {field} {}; it sees {known}", model.name, quoted(name));
                return Err(Diagnostic::new(message).in_field(field).into());
            }
        }
        let thresholds = Arc::new(with_deep_stack(|| thresholds(&model, scope))?);
        Ok(guesses(&model, scope)
            .into_iter()
            .map(move |carriers| Self::sized(model.clone(), scope, thresholds.clone(), carriers)))
    }

    fn sized(
        model: Arc<Model>,
        scope: &Scope,
        thresholds: Arc<BTreeMap<Slot, BTreeSet<i64>>>,
        carriers: Vec<Carrier>,
    ) -> Self {
        let mut given = BTreeMap::new();
        let mut elements = Vec::new();
        let mut taken = BTreeSet::new();
        for ((set, carrier), &slot) in (0..).zip(&carriers).zip(&model.carriers) {
            let values = (0..carrier.size as u32).map(|index| Value::Element(set, index));
            given.extend(carrier.members.iter().copied().zip(values.clone()));
            given.insert(slot, Value::set(values));
            let name = |index: usize| match carrier.members.get(index) {
                Some(&constant) => model.declarations.name(constant).to_owned(),
                None => {
                    let mut name = format!("{}{}", model.declarations.name(slot), index + 1);
                    while model.types.contains(&name) || !taken.insert(name.clone()) {
                        name.push('_');
                    }
                    name
                }
            };
            elements.push(Vec::from_iter((0..carrier.size).map(name)));
        }
        Self {
            open: model
                .constants
                .iter()
                .filter(|it| !given.contains_key(&it.slot))
                .cloned()
                .collect(),
            events: Arc::new(model.events.iter().map(|event| &event.name).collect()),
            scope: scope.clone(),
            choices: Vec::new(),
            has_more_choices: false,
            unused: Vec::new(),
            narrowed: BTreeSet::new(),
            findings: Vec::new(),
            model,
            thresholds,
            carriers,
            elements,
            given,
        }
    }

    /// An evaluator that knows the carrier sets.
    pub(super) fn evaluator<'b>(&self, budget: &'b Budget) -> Evaluator<'b> {
        let [low, high] = self.scope.integers;
        let mut evaluator = Evaluator::new(self.model.declarations.slots.len(), low..=high, budget);
        evaluator.thresholds = self.thresholds.clone();
        self.given.iter().for_each(|(&slot, value)| evaluator.values[slot] = value.clone());
        evaluator
    }

    fn find_choices(&mut self, budget: &Budget) -> Result<()> {
        let model = self.model.clone();
        let mut evaluator = self.evaluator(budget);
        let mut fixed = Vec::new();
        let in_field = |error: Diagnostic| error.in_field("constant");
        let values = self.parse(
            self.scope
                .constants
                .iter()
                .map(|(name, text)| (name.as_str(), text.as_str(), model.types.get(name))),
            budget,
        );
        for (name, value) in self.scope.constants.keys().zip(values.map_err(in_field)?) {
            let constant = self.open.iter().find(|it| model.declarations.name(it.slot) == name);
            let refusal = || {
                Diagnostic::new(format!(
                    "{} names an element of its set, and has no other value",
                    quoted(name)
                ))
            };
            fixed.push(constant.ok_or_else(|| in_field(refusal()))?.slot);
            evaluator.values[fixed[fixed.len() - 1]] = value;
        }
        let sets = (0..).zip(&self.carriers).filter(|(_, it)| it.members.is_empty());
        let swaps =
            Vec::from_iter(sets.flat_map(|(set, carrier)| Swap::all(set, carrier.size as u32)));
        let swaps = Swap::keeping(&swaps, fixed.iter().map(|&slot| &evaluator.values[slot]));
        let unknowns = self.open.iter().filter(|it| !fixed.contains(&it.slot)).cloned().collect();
        let task = Task {
            model: &model,
            scope: &self.scope,
            open: &self.open,
            unknowns,
            swaps: &swaps,
            budget,
        };
        let listing = Listing::new(task, &mut evaluator)
            .map_err(|fault| model.declarations.error(evaluator.place, fault))?;
        self.open = listing.open;
        self.choices = listing.choices;
        self.has_more_choices = listing.has_more_choices;
        for (place, cause) in listing.ill_defined {
            self.note(FindingKind::IllDefined, place, cause, Bindings::new());
        }
        (0..self.choices.len())
            .try_for_each(|choice| self.check_theorems(choice, &mut evaluator))
            .map_err(|fault| model.declarations.error(evaluator.place, fault))?;
        self.narrowed = std::mem::take(&mut evaluator.narrowed);
        if self.choices.is_empty() {
            return Err(self.unsatisfied(listing.furthest.or(evaluator.place)).into());
        }
        self.unused = listing.unused;
        for axiom in listing.assumed {
            self.note(FindingKind::Undecided, Some(axiom), BEYOND, Bindings::new());
        }
        Ok(())
    }

    fn unsatisfied(&self, place: Option<Place>) -> Diagnostic {
        let scope = self.report(&BTreeSet::new()).spelled_with("the rest is free");
        let cause = match self.findings.first() {
            Some(finding) => format!("; {}: {}", finding.place, finding.message),
            None => String::new(),
        };
        let message = format!(
            "no constants satisfy the axioms up to here within the scope ({scope}){cause}; give other sizes, constants or integers"
        );
        self.model.declarations.refusal(place, &message)
    }

    fn check_theorems(
        &mut self,
        choice: usize,
        evaluator: &mut Evaluator,
    ) -> std::result::Result<(), Fault> {
        self.choices[choice].load(&self.open, evaluator);
        for theorem in self.model.clone().axioms.iter().filter(|axiom| axiom.is_theorem) {
            let Some((kind, cause)) = theorem.judge(evaluator)? else { continue };
            self.note(kind, Some(theorem.place), cause, self.bindings(&self.open, evaluator));
        }
        Ok(())
    }

    fn note(&mut self, kind: FindingKind, place: Option<Place>, cause: &str, constants: Bindings) {
        let place = self.label(place);
        let run = Run { constants, steps: Vec::new() };
        if self.findings.iter().all(|finding| finding.kind != kind || finding.place != place) {
            self.findings.push(Finding {
                kind,
                place,
                message: cause.to_owned(),
                run,
                state: Bindings::new(),
            });
        }
    }

    pub(super) fn label(&self, place: Option<Place>) -> String {
        place.map_or_else(
            || self.model.name.clone(),
            |place| self.model.declarations.places[place].0.clone(),
        )
    }

    pub(super) fn bindings(&self, names: &[Unknown], evaluator: &Evaluator) -> Bindings {
        let binding = |name: &Unknown| {
            (
                self.model.declarations.name(name.slot).to_owned(),
                evaluator.values[name.slot].spelled(&self.elements),
            )
        };
        names.iter().map(binding).collect()
    }

    /// A message about a step, with the values of the event's parameters if it has any.
    pub(super) fn with_parameters(
        &self,
        cause: &str,
        event: &Event,
        evaluator: &Evaluator,
    ) -> String {
        match self.bindings(&event.parameters, evaluator) {
            none if none.is_empty() => cause.to_owned(),
            parameters => format!("{cause}, with {}", Step::listed(&parameters)),
        }
    }

    /// What a message adds about a variant's values before and after a step.
    pub(super) fn change_text(&self, values: &[Value; 2]) -> String {
        match values.each_ref().map(|value| value.spelled(&self.elements)) {
            [before, after] if before == after => format!(", which stays {before}"),
            [before, after] => format!(", which goes from {before} to {after}"),
        }
    }

    /// Reads values, each given with its name and type. They may name sets and their elements.
    pub(super) fn parse<'t>(
        &self,
        texts: impl Iterator<Item = (&'t str, &'t str, Option<&'t Type>)> + Send,
        budget: &Budget,
    ) -> std::result::Result<Vec<Value>, Diagnostic> {
        let mut types = self.model.types.to_builder();
        let mut lowering = Lowering::default();
        for ((set, &slot), names) in (0..).zip(&self.model.carriers).zip(&self.elements) {
            let carrier = self.model.declarations.name(slot);
            lowering.names.insert(carrier.to_owned(), Expr::Literal(self.given[&slot].clone()));
            for (index, name) in (0..).zip(names) {
                types.insert(name, Type::given(carrier));
                lowering.names.insert(name.clone(), Expr::Literal(Value::Element(set, index)));
            }
        }
        let types = types.into_snapshot();
        let refuse = |name: &str, cause: &str| {
            Diagnostic::new(format!("the value of {}: {cause}", quoted(name)))
        };
        let lower = |(name, text, kind)| {
            Ok((
                name,
                lowered(text, kind, &types, &mut lowering)
                    .map_err(|error| refuse(name, &error.message))?,
            ))
        };
        let formulas = with_deep_stack(|| {
            texts.map(lower).collect::<std::result::Result<Vec<_>, Diagnostic>>()
        })??;
        let mut evaluator = Evaluator::new(lowering.declarations.slots.len(), 0..=0, budget);
        let evaluate = |(name, formula): &(&str, Expr)| {
            evaluator.value(formula).map_err(|fault| {
                refuse(name, &lowering.declarations.error(None, fault).to_string())
            })
        };
        formulas.iter().map(evaluate).collect()
    }

    /// `narrowed` are the names whose integers were narrowed while the machine ran.
    pub(super) fn report(&self, narrowed: &BTreeSet<Slot>) -> ScopeReport {
        let declarations = &self.model.declarations;
        let set = |(carrier, &slot): (&Carrier, &Slot)| SetReport {
            name: declarations.name(slot).to_owned(),
            size: carrier.size,
            is_enumerated: !carrier.members.is_empty(),
        };
        let name = |&slot: &Slot| match &declarations.slots[slot] {
            (name, None) => name.clone(),
            (name, place) => format!("{name} in {}", self.label(*place)),
        };
        ScopeReport {
            sets: self.carriers.iter().zip(&self.model.carriers).map(set).collect(),
            constants: self.scope.constants.clone(),
            choices: self.choices.len(),
            has_more_choices: self.has_more_choices,
            unused_constants: self
                .unused
                .iter()
                .map(|&it| declarations.name(it).to_owned())
                .collect(),
            integers: self.scope.integers,
            tries_thresholds: self.scope.tries_thresholds,
            narrowed: BTreeSet::from_iter(self.narrowed.union(narrowed).map(name))
                .into_iter()
                .collect(),
        }
    }

    pub fn name(&self) -> &str {
        &self.model.name
    }

    /// The events in the machine's order, without INITIALISATION.
    pub fn events(&self) -> &Arc<Alphabet> {
        &self.events
    }

    pub fn warnings(&self) -> &[String] {
        &self.model.warnings
    }

    /// Equal for two instances that have the same formulas and scope.
    pub fn fingerprint(&self) -> String {
        let scope = serde_json::to_string(&self.report(&BTreeSet::new())).unwrap_or_default();
        format!(
            "{:x}",
            Sha256::new().chain_update(self.model.digest).chain_update(scope).finalize()
        )
    }

    /// For each event, those of `machine` that it refines. `None` if it does not refine that one.
    pub fn refined_events(&self, machine: &str) -> Option<&[Vec<String>]> {
        let name = machine.rsplit(':').next()?;
        self.model.abstractions.iter().find(|it| it.name == name).map(|it| &it.events[..])
    }
}

fn lowered(
    text: &str,
    kind: Option<&Type>,
    types: &SealedTypeEnvironment,
    lowering: &mut Lowering,
) -> std::result::Result<Expr, Diagnostic> {
    let kind = kind
        .filter(|_| text.len() <= LONGEST_VALUE)
        .ok_or_else(|| Diagnostic::new("it is too long"))?;
    let expression = rossi::parse_expression_str(text).map_err(|error| unparsed(&error, false))?;
    if let Some(name) =
        expression.free_identifiers().iter().find(|name| !lowering.names.contains_key(*name))
    {
        return Err(Diagnostic::new(format!(
            "{} is no set or element within the scope",
            quoted(name)
        )));
    }
    let typed = expression.type_check_with_expected(types, kind).typed;
    lowering.expr(&typed.ok_or_else(|| {
        Diagnostic::new(format!("it must have the type {}", kind.to_rodin_canonical()))
    })?)
}
