//! A checked machine with its contexts, in the form that is executed.

use rossi::formula::{SealedTypeEnvironment, Type};

use super::ModelError;
use crate::diagnostic::Diagnostic;
use crate::logic::{Expr, Fault, Place, Pred, Search, Slot, Unknown};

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
