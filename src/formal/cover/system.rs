//! A machine as a system that miners are benchmarked on.

use super::{Request, Result};
use crate::base::budget::Budget;
use crate::base::diagnostic::counted;
use crate::formal::eventb::{Instance, Project, Unfolding, whole_automaton};
use crate::models::automata::Nfa;

/// The automaton of all feasible sequences, or of those up to the bound if the machine has too
/// many states. It comes with words that say which, and in what scope.
///
/// A cover automaton would not do as a reference, since it accepts infeasible sequences beyond its bound.
pub fn system(project: &Project, request: &Request, budget: &Budget) -> Result<(Nfa, String)> {
    request.check()?;
    let instance = Instance::new(project, request.machine.as_deref(), &request.scope, budget)?;
    let name = instance.name();
    if let Some((whole, scope)) = whole_automaton(&instance, budget)? {
        return Ok((
            Nfa::clone(&whole),
            format!("all feasible sequences of {name}, in this scope: {scope}"),
        ));
    }
    let unfolding = Unfolding::new(&instance, request.bound, budget)?;
    let events = counted(request.bound, "event");
    let scope = unfolding.scope();
    let meaning = format!(
        "only the feasible sequences of up to {events}, as {name} has too many states in this scope: {scope}"
    );
    Ok((Nfa::clone(&*unfolding.bounded_automaton(budget)?), meaning))
}
