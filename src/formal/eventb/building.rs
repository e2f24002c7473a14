//! Making a [`Model`] of a checked machine.

use super::lowering::Lowering;
use super::model::{Abstraction, Event, Model, Statement, Update};
use super::source::ComponentFile;
use crate::base::diagnostic::Diagnostic;
use crate::formal::logic::{Binary, Expr, Place, Pred, Search, Test, Unknown};
use rossi::ast::Span;
use rossi::formula::tag::{AssocPredOp, AtomicOp, QuantExprOp, RelationalOp};
use rossi::formula::{AssignmentKind, Expression, ExpressionKind, Predicate, PredicateKind};
use rossi_build::sc_model::{CheckedMachine, EventDecl, ScModel};
use std::collections::{BTreeSet, HashMap};

/// Constants, variables or parameters. Searching for each takes stack.
const MAX_UNKNOWNS: usize = 500;
const INITIALISATION: &str = "INITIALISATION";

type Result<T> = std::result::Result<T, Diagnostic>;

pub(super) struct Builder<'a> {
    pub sources: HashMap<&'a str, &'a ComponentFile>,
    pub checked: &'a ScModel,
    pub lowering: Lowering,
    pub variables: Vec<Unknown>,
    pub warnings: Vec<String>,
}

impl<'a> Builder<'a> {
    pub fn position(&self, component: &str, span: Option<Span>) -> Diagnostic {
        let Some(ComponentFile { path, text, .. }) = self.sources.get(component) else {
            return Diagnostic::default();
        };
        let position = Diagnostic::default().in_file(path);
        match span.filter(|_| !text.trim_start().starts_with('<')) {
            Some(span) => position.at_offset(text, span.start),
            None => position,
        }
    }

    pub fn enter(&mut self, component: &str, label: &str, span: Option<Span>) -> Place {
        let entry = (format!("{component}.{label}"), self.position(component, span));
        self.lowering.declarations.places.push(entry);
        *self.lowering.place.insert(self.lowering.declarations.places.len() - 1)
    }

    fn statement(
        &mut self,
        [component, label]: [&str; 2],
        pred: &Predicate,
        is_theorem: bool,
    ) -> Result<Statement> {
        let place = self.enter(component, label, pred.span());
        Ok(Statement { place, pred: self.lowering.pred(pred)?, is_theorem })
    }

    /// The machine, and then those that it refines.
    pub fn chain(
        &self,
        machine: &'a CheckedMachine,
    ) -> impl Iterator<Item = &'a CheckedMachine> + use<'a> {
        let checked = self.checked;
        std::iter::successors(Some(machine), move |machine| checked.refined_machine(machine))
    }

    pub fn model(&mut self, machine: &'a CheckedMachine, fixed: &[&str]) -> Result<Model> {
        let contexts =
            Vec::from_iter(self.checked.seen_contexts(machine).into_iter().map(|it| &it.record));
        let mut carriers = Vec::new();
        let mut constants = Vec::new();
        let mut axioms = Vec::new();
        for set in contexts.iter().flat_map(|context| &context.carrier_sets) {
            carriers.push(self.lowering.slot(&set.name));
            self.lowering.names.insert(set.name.clone(), Expr::Name(carriers[carriers.len() - 1]));
        }
        let declared = Vec::from_iter(contexts.iter().flat_map(|context| &context.constants));
        let may_inline =
            |name: &str| !fixed.contains(&name) && declared.iter().any(|it| it.name == name);
        let all_axioms = contexts.iter().flat_map(|context| &context.axioms);
        let definitions =
            all_axioms.filter(|it| !it.is_theorem).flat_map(|axiom| conjuncts(&axiom.typed));
        let definitions = Vec::from_iter(definitions.filter(|it| self.define(it, may_inline)));
        for constant in &declared {
            if !self.lowering.definitions.contains_key(&constant.name) {
                constants.push(self.lowering.declare(&constant.name, &constant.ty)?);
            }
        }
        for variable in machine.record.variables.iter().filter(|variable| variable.is_concrete) {
            self.variables.push(self.lowering.declare(&variable.name, &variable.ty)?);
        }
        self.limit(constants.len().max(self.variables.len()))?;
        for (context, axiom) in
            contexts.iter().flat_map(|it| it.axioms.iter().map(move |axiom| (it, axiom)))
        {
            for part in conjuncts(&axiom.typed).into_iter().filter(|it| !definitions.contains(it)) {
                axioms.push(self.statement(
                    [&context.name, &axiom.label],
                    part,
                    axiom.is_theorem,
                )?);
            }
        }
        let (invariants, warnings) = self.invariants(machine)?;
        let (first, others): (Vec<_>, Vec<_>) = machine
            .record
            .events
            .iter()
            .map(|it| &**it)
            .partition(|event| event.label == INITIALISATION);
        let missing = |what: &str| Diagnostic {
            message: format!("{} has {what}", machine.name()),
            ..self.position(machine.name(), None)
        };
        if others.is_empty() {
            return Err(missing("no event besides INITIALISATION"));
        }
        let first = first.first().ok_or_else(|| missing("no INITIALISATION"))?;
        let initialisation = self.event(machine, first)?;
        let events = others.iter().map(|event| self.event(machine, event));
        let mut events = events.collect::<Result<Vec<_>>>()?;
        for (event, obligations) in events.iter_mut().zip(self.obligations(machine, &others)) {
            event.obligations = obligations;
        }
        Ok(Model {
            initialisation,
            events,
            abstractions: self.abstractions(machine),
            name: String::new(),
            digest: [0; 32],
            types: machine.env().sealed(),
            declarations: std::mem::take(&mut self.lowering.declarations),
            variables: std::mem::take(&mut self.variables),
            carriers,
            constants,
            axioms,
            invariants,
            warnings: [warnings, std::mem::take(&mut self.warnings)].concat(),
        })
    }

    fn limit(&self, unknowns: usize) -> Result<()> {
        let refusal = || {
            self.lowering.refuse(&format!(
                "there may be {MAX_UNKNOWNS} constants, variables or parameters at most"
            ))
        };
        (unknowns <= MAX_UNKNOWNS).then_some(()).ok_or_else(refusal)
    }

    /// Takes an axiom `c = E` as a definition if `E` may be an infinite set, which no value can hold.
    fn define(&mut self, axiom: &Predicate, may_inline: impl Fn(&str) -> bool) -> bool {
        let PredicateKind::Relational { op: RelationalOp::Equal, left, right } = axiom.kind()
        else {
            return false;
        };
        let (ExpressionKind::FreeIdentifier(name), known) =
            (left.kind(), &mut self.lowering.definitions)
        else {
            return false;
        };
        // A name that a definition uses cannot be defined after it, so there are no cycles.
        let is_used = known.values().chain([right]).any(|it| it.free_identifiers().contains(name));
        let is_wanted = may_inline(name)
            && !is_used
            && !known.contains_key(name)
            && may_be_infinite(right, known);
        is_wanted && known.insert(name.clone(), right.clone()).is_none()
    }

    /// The invariants of the whole chain that speak only of this machine's variables.
    fn invariants(&mut self, machine: &'a CheckedMachine) -> Result<(Vec<Statement>, Vec<String>)> {
        let mut invariants = Vec::new();
        let mut unchecked = Vec::new();
        for owner in Vec::from_iter(self.chain(machine)).into_iter().rev() {
            for invariant in &owner.record.invariants {
                if self.lowering.knows_all(invariant.typed.free_identifiers()) {
                    invariants.push(self.statement(
                        [owner.name(), &invariant.label],
                        &invariant.typed,
                        invariant.is_theorem,
                    )?);
                } else {
                    unchecked.push(format!("{}.{}", owner.name(), invariant.label));
                }
            }
        }
        let warning = format!(
            "these invariants speak of abstract variables, and are not checked: {}",
            unchecked.join(", ")
        );
        Ok((invariants, Vec::from_iter((!unchecked.is_empty()).then_some(warning))))
    }

    fn event(&mut self, machine: &'a CheckedMachine, event: &'a EventDecl) -> Result<Event> {
        let outer = self.lowering.names.clone();
        let inherited = std::iter::successors(Some(event), |event| event.inherited.as_deref());
        let levels = Vec::from_iter(self.chain(machine).map(CheckedMachine::name).zip(inherited));
        self.enter(machine.name(), &event.label, None);
        let parameters =
            event.chain_parameters().into_iter().map(|it| self.lowering.declare(&it.name, &it.ty));
        let parameters = parameters.collect::<Result<Vec<_>>>()?;
        self.limit(parameters.len())?;
        let mut guards = Vec::new();
        let mut updates = Vec::new();
        let mut chosen = Vec::new();
        let mut choices = Vec::new();
        for (owner, level) in levels.into_iter().rev() {
            for guard in &level.guards {
                let label = format!("{}.{}", level.label, guard.label);
                guards.push(self.statement([owner, &label], &guard.typed, guard.is_theorem)?);
            }
            for (label, action) in
                level.own_actions().iter().filter_map(|it| Some((&it.label, it.typed.as_ref()?)))
            {
                let place = self.enter(owner, &format!("{}.{label}", level.label), action.span());
                let targets = action
                    .assigned_identifiers()
                    .iter()
                    .map(|it| self.variable(it))
                    .collect::<Result<Vec<_>>>()?;
                let mut choose = |unknowns: Vec<Unknown>, condition| {
                    choices.push((Some(place), condition));
                    chosen.extend_from_slice(&unknowns);
                    Vec::from_iter(unknowns.iter().map(|unknown| Expr::Name(unknown.slot)))
                };
                let values = match action.kind() {
                    AssignmentKind::BecomesEqualTo { values, .. } => values
                        .iter()
                        .map(|value| self.lowering.expr(value))
                        .collect::<Result<_>>()?,
                    AssignmentKind::BecomesMemberOf { set, .. } => {
                        let unknowns = Vec::from_iter(targets.iter().map(|&it| self.primed(it)));
                        let names = Vec::from_iter(unknowns.iter().map(|it| Expr::Name(it.slot)));
                        let tuple =
                            names.into_iter().reduce(|left, right| Binary::Pair.of(left, right));
                        choose(
                            unknowns,
                            Test::Member
                                .of(tuple.unwrap_or(Expr::int(0)), self.lowering.expr(set)?),
                        )
                    }
                    AssignmentKind::BecomesSuchThat { primed, pred, .. } => {
                        let (unknowns, condition) =
                            self.lowering.within(primed, |it| it.pred(pred))?;
                        choose(unknowns, condition)
                    }
                };
                updates.extend(targets.into_iter().zip(values).map(|(variable, value)| Update {
                    variable,
                    value,
                    place,
                }));
            }
        }
        self.lowering.names = outer;
        let assigned = BTreeSet::from_iter(updates.iter().map(|update| update.variable));
        if assigned.len() < updates.len() {
            return Err(self.lowering.refuse("the event assigns a variable twice"));
        } else if event.label == INITIALISATION {
            let place = self.enter(machine.name(), INITIALISATION, None);
            for variable in (0..self.variables.len()).filter(|it| !assigned.contains(it)) {
                let name = self.lowering.declarations.name(self.variables[variable].slot);
                self.warnings.push(format!(
                    "{}: INITIALISATION gives `{name}` no value, so it starts with any",
                    machine.name()
                ));
                chosen.push(self.primed(variable));
                choices.push((Some(place), Pred::all([])));
                updates.push(Update {
                    variable,
                    value: Expr::Name(chosen[chosen.len() - 1].slot),
                    place,
                });
            }
        }
        let (theorems, guards): (Vec<_>, Vec<_>) =
            guards.into_iter().partition(|guard| guard.is_theorem);
        let first_choice = choices.first().and_then(|(place, _)| *place);
        Ok(Event {
            name: event.label.clone(),
            guards: Search::new(
                parameters.clone(),
                guards.iter().map(|it| (Some(it.place), it.pred.clone())),
            ),
            conditions: guards,
            types: event.chain_parameters().iter().map(|it| it.ty.clone()).collect(),
            choices: first_choice.map(|place| (Search::new(chosen, choices), place)),
            parameters,
            theorems,
            updates,
            obligations: Vec::new(),
        })
    }

    fn variable(&mut self, name: &Expression) -> Result<usize> {
        let name = self.lowering.expr(name)?;
        let found = self
            .variables
            .iter()
            .position(|it| matches!(name, Expr::Name(slot) if slot == it.slot));
        found.ok_or_else(|| self.lowering.refuse("only a variable can be assigned"))
    }

    fn primed(&mut self, variable: usize) -> Unknown {
        let Unknown { slot, domain } = self.variables[variable].clone();
        let name = format!("{}'", self.lowering.declarations.name(slot));
        Unknown { slot: self.lowering.slot(&name), domain }
    }

    fn abstractions(&self, machine: &'a CheckedMachine) -> Vec<Abstraction> {
        let events = machine.record.events.iter().filter(|event| event.label != INITIALISATION);
        let mut labels = Vec::from_iter(events.map(|event| vec![event.label.clone()]));
        let step = |(concrete, above): (&CheckedMachine, &CheckedMachine)| {
            for labels in &mut labels {
                let refined = labels
                    .iter()
                    .filter_map(|it| concrete.events_by_label.get(it))
                    .flat_map(|it| &it.refines);
                *labels = BTreeSet::from_iter(refined.map(|it| it.abstract_label.clone()))
                    .into_iter()
                    .collect();
            }
            Abstraction { name: above.name().to_owned(), events: labels.clone() }
        };
        self.chain(machine).zip(self.chain(machine).skip(1)).map(step).collect()
    }
}

fn conjuncts(predicate: &Predicate) -> Vec<&Predicate> {
    match predicate.kind() {
        PredicateKind::Associative { op: AssocPredOp::LAnd, children } => {
            children.iter().flat_map(conjuncts).collect()
        }
        _ => vec![predicate],
    }
}

fn may_be_infinite(set: &Expression, definitions: &HashMap<String, Expression>) -> bool {
    let may = |part: &Expression| may_be_infinite(part, definitions);
    let has_integers = || {
        set.ty().is_some_and(|kind| kind.base_type().is_some() && !kind.is_finite_with(&|_| true))
    };
    has_integers()
        && match set.kind() {
            ExpressionKind::FreeIdentifier(name) => definitions.contains_key(name),
            ExpressionKind::Atomic(op) => *op != AtomicOp::EmptySet,
            ExpressionKind::Quantified { op, .. } => *op == QuantExprOp::CSet,
            ExpressionKind::Binary { left, right, .. } => may(left) || may(right),
            ExpressionKind::Associative { children, .. } => children.iter().any(may),
            ExpressionKind::Unary { child, .. }
            | ExpressionKind::Ascription { expr: child, .. } => may(child),
            _ => false,
        }
}
