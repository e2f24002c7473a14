//! What the commands, the pages and the queue ask of the checker.

use super::{
    LatexFile, Options, Report, Request, Result, Side, alloy, pair, request, sizing, unfolding,
};
use crate::base::budget::{Budget, MEGABYTE};
use crate::models::automata::Nfa;

/// The solvers recurse once for each name in sight, which the reader limits.
fn on_a_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(256 * MEGABYTE, work)
}

/// Reads and type-checks the documents, and finds their states and operations.
/// Gives the name of the state before the refactoring.
pub fn validate(request: &Request) -> Result<String> {
    on_a_deep_stack(|| {
        let pair = pair::Pair::read(request, &request.options.sizes())?;
        Ok(pair.side(Side::Before).specification.state.clone())
    })
}

/// What the budget does not suffice for is reported as undecided.
pub fn check(request: &Request, budget: &Budget) -> Result<Report> {
    on_a_deep_stack(|| sizing::check(request, budget))
}

/// A model for the Alloy Analyzer, with an assertion for each condition of a report, in its scope.
pub fn to_alloy(request: &Request, report: &Report) -> Result<String> {
    let sizes = request::Sizes { scope: report.scope, sets: report.sets.clone() };
    on_a_deep_stack(|| alloy::write(&pair::Pair::read(request, &sizes)?, report))
}

/// The automaton of the sequences of operations that a specification allows, with words that say
/// in what scope.
pub fn system(source: &LatexFile, options: &Options, budget: &Budget) -> Result<(Nfa, String)> {
    on_a_deep_stack(|| unfolding::unfold(source, options, budget))
        .map_err(|error| source.relocated(error))
}
