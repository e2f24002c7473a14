//! Claims about variables, and the named predicates that they are made of.

use std::collections::BTreeMap;

use super::Side;
use crate::formal::logic::{Pred, Search, Slot, Unknown};
use crate::formal::zed::{exists, not};

/// An unknown for each of a schema's components, by the component's name.
pub(super) type Variables = BTreeMap<String, Unknown>;

/// A named predicate, applied to variables. It may also mention constants.
#[derive(Clone)]
pub(super) struct Part {
    pub name: String,
    pub arguments: Vec<Slot>,
    pub pred: Pred,
}

impl Part {
    pub fn new(name: &str, arguments: &[&Variables], pred: Pred) -> Self {
        Self {
            name: name.to_owned(),
            arguments: arguments.iter().flat_map(|it| it.values()).map(|it| it.slot).collect(),
            pred,
        }
    }

    pub fn of(self, side: Side) -> Self {
        Self { name: format!("{side} {}", self.name), ..self }
    }
}

/// Variables, and what they must satisfy.
#[derive(Clone)]
pub(super) struct Stage {
    pub unknowns: Vec<Unknown>,
    pub parts: Vec<Part>,
}

impl Stage {
    pub fn new(variables: &[&Variables], parts: &[&Part]) -> Self {
        Self {
            unknowns: variables.iter().flat_map(|it| it.values()).cloned().collect(),
            parts: parts.iter().copied().cloned().collect(),
        }
    }

    pub fn pred(&self) -> Pred {
        Pred::all(self.parts.iter().map(|it| it.pred.clone()))
    }

    pub fn search(&self) -> Search {
        Search::new(self.unknowns.clone(), [(None, self.pred())])
    }
}

/// For all solutions of `given`, `then` has one.
pub(super) struct Claim {
    pub given: Vec<Stage>,
    pub then: Stage,
}

impl Claim {
    /// Stages whose solutions refute it.
    pub fn refutation(&self) -> Vec<Search> {
        let denial = not(exists(self.then.unknowns.clone(), self.then.pred()));
        self.given
            .iter()
            .map(Stage::search)
            .chain([Search::new(Vec::new(), [(None, denial)])])
            .collect()
    }
}

/// A schema without a role, which the two documents write differently.
pub(super) struct Leftover {
    pub name: String,
    /// That each side allows all that the other does. `None` if they cannot be compared.
    pub claims: Option<[Claim; 2]>,
}

impl Leftover {
    pub fn advice(&self, finding: &str) -> String {
        format!(
            "{} is neither the state, the initialisation nor an operation, and {finding}; give it its role, or name it as a helper",
            self.name
        )
    }
}
