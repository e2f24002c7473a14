//! A checked machine with its contexts, in the form that is executed.

use std::collections::BTreeSet;

use rossi::formula::{SealedTypeEnvironment, Type};

use super::runs::BEYOND;
use super::variants::Obligation;
use super::{FindingKind, ModelError};
use crate::base::diagnostic::Diagnostic;
use crate::formal::logic::{Evaluator, Expr, Fault, Place, Pred, Search, Slot, Unknown};

pub(super) struct Model {
    pub name: String,
    /// Tells it from any other machine, and from other versions of itself.
    pub digest: [u8; 32],
    pub types: SealedTypeEnvironment,
    pub declarations: Declarations,
    pub carriers: Vec<Slot>,
    pub constants: Vec<Unknown>,
    pub axioms: Vec<Statement>,
    pub variables: Vec<Unknown>,
    pub invariants: Vec<Statement>,
    pub initialisation: Event,
    pub events: Vec<Event>,
    /// The machines that it refines, nearest first.
    pub abstractions: Vec<Abstraction>,
    pub warnings: Vec<String>,
}

/// What slots and places stand for.
#[derive(Clone, Default)]
pub(super) struct Declarations {
    /// The name of each slot, and the place that declares it unless that is a whole component.
    pub slots: Vec<(String, Option<Place>)>,
    /// Such as `M0.send.grd1`, and where that is in the files.
    pub places: Vec<(String, Diagnostic)>,
}

#[derive(Clone)]
pub(super) struct Statement {
    pub place: Place,
    pub pred: Pred,
    pub is_theorem: bool,
}

pub(super) struct Event {
    pub name: String,
    pub parameters: Vec<Unknown>,
    pub types: Vec<Type>,
    /// The guards, without the theorems, which should follow from them.
    pub conditions: Vec<Statement>,
    pub guards: Search,
    pub theorems: Vec<Statement>,
    /// The new values that its nondeterministic actions may give, and the first such action.
    pub choices: Option<(Search, Place)>,
    pub updates: Vec<Update>,
    pub obligations: Vec<Obligation>,
}

pub(super) struct Update {
    /// An index into the model's variables.
    pub variable: usize,
    pub value: Expr,
    pub place: Place,
}

pub(super) struct Abstraction {
    pub name: String,
    /// For each of our events, those that it refines there. A new event has none.
    pub events: Vec<Vec<String>>,
}

impl Statement {
    /// What is wrong with an invariant or theorem, if anything. The evaluator gets its place.
    pub fn judge(
        &self,
        evaluator: &mut Evaluator,
    ) -> Result<Option<(FindingKind, &'static str)>, Fault> {
        let earlier = std::mem::take(&mut evaluator.narrowed);
        let truth = evaluator.holds(&self.pred);
        let is_exact = evaluator.narrowed.is_empty();
        evaluator.narrowed.extend(earlier);
        evaluator.place = Some(self.place);
        Ok(Some(match truth {
            Ok(true) => return Ok(None),
            Ok(false) if !is_exact => (
                FindingKind::Undecided,
                "undecided: it is false for the integers that were tried, but others may make it true",
            ),
            Ok(false) if self.is_theorem => (FindingKind::FalseTheorem, "the theorem is false"),
            Ok(false) => (FindingKind::ViolatedInvariant, "the invariant is violated"),
            Err(Fault::Undefined(cause)) => (FindingKind::IllDefined, cause),
            Err(Fault::Beyond(_)) => (FindingKind::Undecided, BEYOND),
            Err(exhausted) => return Err(exhausted),
        }))
    }
}

impl Model {
    /// The names that an event, an invariant, a variant or a theorem speaks of.
    pub fn used_names(&self) -> BTreeSet<Slot> {
        let claims = self.axioms.iter().filter(|axiom| axiom.is_theorem).chain(&self.invariants);
        let mut preds = Vec::from_iter(claims.map(|it| &it.pred));
        let mut exprs = Vec::new();
        for event in self.events.iter().chain([&self.initialisation]) {
            preds.extend(event.conditions.iter().chain(&event.theorems).map(|it| &it.pred));
            preds.extend(event.choices.iter().flat_map(|(search, _)| search.conditions()));
            exprs.extend(event.updates.iter().map(|update| &update.value));
            exprs.extend(event.obligations.iter().flat_map(|it| &it.variants).map(|it| &it.value));
        }
        let in_preds = preds.into_iter().flat_map(Pred::slots);
        in_preds.chain(exprs.into_iter().flat_map(Expr::slots)).collect()
    }

    /// Whether an axiom speaks only of sets and of constants that are defined as infinite ones, and
    /// cannot be computed. It is then taken on trust, since it rules out no choice of constants.
    pub fn is_on_trust(&self, axiom: &Statement, evaluator: &mut Evaluator) -> bool {
        let slots = axiom.pred.slots();
        self.constants.iter().all(|constant| !slots.contains(&constant.slot))
            && matches!(evaluator.holds(&axiom.pred), Err(Fault::Beyond(_)))
    }
}

impl Event {
    pub fn is_guard(&self, place: Option<Place>) -> bool {
        self.conditions.iter().any(|guard| Some(guard.place) == place)
    }
}

impl Declarations {
    pub fn name(&self, slot: Slot) -> &str {
        &self.slots[slot].0
    }

    pub fn refusal(&self, place: Option<Place>, cause: &str) -> Diagnostic {
        let Some((label, position)) = place.map(|place| &self.places[place]) else {
            return Diagnostic::new(cause);
        };
        let mut error = position.clone();
        error.message = format!("{label}: {cause}");
        error
    }

    pub fn error(&self, place: Option<Place>, fault: Fault) -> ModelError {
        match fault {
            Fault::Undefined(cause) => self.refusal(place, cause).into(),
            Fault::Beyond(cause) => {
                self.refusal(place, &format!("cannot execute it: {cause}")).into()
            }
            Fault::Exhausted(reason) => reason.into(),
        }
    }
}
