//! What to learn, the same for the command, the page and the API.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::table::MAX_BOUND;
use super::{Table, Word};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formal::eventb::{Instance, Project, Scope};
use crate::models::grammar::parse_trace;

const MAX_EXTRA_STATES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = CoverRequest)]
#[non_exhaustive]
pub struct Request {
    /// The machine to learn. By default it is the only one that no other refines.
    pub machine: Option<String>,
    /// The automaton is right on sequences of up to so many events. A longer counterexample raises it.
    pub bound: usize,
    pub scope: Scope,
    /// Sequences of events that the earlier automaton gets wrong.
    pub counterexamples: Vec<Vec<String>>,
    /// Takes only those, and looks for no others.
    pub manual: bool,
    /// How many more states than the automaton's the conformance suite allows for.
    pub extra_states: usize,
    /// The seed with which the suites are optimised.
    pub seed: u64,
}

impl Default for Request {
    fn default() -> Self {
        let scope = Scope::default();
        let counterexamples = Vec::new();
        Self {
            machine: None,
            bound: 4,
            scope,
            counterexamples,
            manual: false,
            extra_states: 0,
            seed: 1,
        }
    }
}

impl Request {
    /// Takes events with spaces or commas between them. Once one is in double quotes, only spaces separate.
    pub fn add_counterexample(&mut self, text: &str) -> Result<(), Diagnostic> {
        let text = if text.contains('"') { text.to_owned() } else { text.replace(',', " ") };
        let refusal = |error: Diagnostic| Diagnostic::new(error.message).in_field("counterexample");
        self.counterexamples.push(parse_trace(&text).map_err(refusal)?);
        Ok(())
    }

    /// Checks all that can be checked without running the machine.
    pub fn check_with(&self, project: &Project, earlier: Option<&Table>) -> super::Result<()> {
        self.check()?;
        for instance in Instance::candidates(project, self.machine.as_deref(), &self.scope)?.take(1)
        {
            self.given(&instance)?;
            earlier.map_or(Ok(()), |table| self.check_bound(table, &instance))?;
        }
        Ok(())
    }

    pub(super) fn check_bound(
        &self,
        earlier: &Table,
        instance: &Instance,
    ) -> Result<(), Diagnostic> {
        let refusal = || {
            Diagnostic::new(format!(
                "the earlier table has the bound {}, which can only rise",
                earlier.bound
            ))
        };
        (earlier.bound <= self.bound || instance.refined_events(&earlier.machine).is_some())
            .then_some(())
            .ok_or_else(|| refusal().in_field("bound"))
    }

    /// The counterexamples that the user gave, as words over the machine's events.
    pub(super) fn given(&self, instance: &Instance) -> Result<Vec<Word>, Diagnostic> {
        let symbol = |event: &String| {
            let unknown =
                || Diagnostic::new(format!("{} has no event {}", instance.name(), quoted(event)));
            instance.events().symbol(event).ok_or_else(|| unknown().in_field("counterexample"))
        };
        self.counterexamples.iter().map(|word| word.iter().map(symbol).collect()).collect()
    }

    pub fn check(&self) -> Result<(), Diagnostic> {
        let refuse =
            |field, range: String| Err(Diagnostic::new(format!("must be {range}")).in_field(field));
        if !(1..=MAX_BOUND).contains(&self.bound) {
            refuse("bound", format!("from 1 to {MAX_BOUND}"))
        } else if self.counterexamples.iter().any(|word| !(1..=MAX_BOUND).contains(&word.len())) {
            refuse("counterexample", format!("1 to {MAX_BOUND} events long"))
        } else if self.extra_states > MAX_EXTRA_STATES {
            refuse("extra_states", format!("from 0 to {MAX_EXTRA_STATES}"))
        } else {
            self.scope.check()
        }
    }
}
