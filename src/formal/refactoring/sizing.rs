//! Choosing a scope that passes the sizes and numbers which the documents state.

use super::pair::Pair;
use super::request::{LEAST_DEFAULT_SCOPE, MAX_INTEGERS, MAX_SCOPE, Sizes};
use super::{Report, Request, Result, checker};
use crate::base::budget::Budget;
use crate::base::diagnostic::grouped;

const WAY_OUT: &str = "give a scope to accept a check within it";

/// Checks in the scope that the user has given, or else in one that passes what the documents state.
pub(super) fn check(request: &Request, budget: &Budget) -> Result<Report> {
    let options = &request.options;
    let first = Pair::read(request, &options.sizes())?;
    let (largest, stated) = first.needs.greatest();
    let stated = format!("the documents state {stated}");
    if let Some(scope) = options.scope {
        let (mut report, _) = checker::check(&first, budget);
        if largest > scope as u64 {
            report
                .warnings
                .push(format!("{stated}, which the given scope of {scope} does not reach"));
        }
        return Ok(report);
    }
    let (mut report, obstacle) = climb(request, &first, budget)?;
    if first.is_unchanged() {
        return Ok(report);
    }
    // Once there is a difference, the sum of the sizes is not tried.
    let passes_each_size = first.needs.sizes.last() < Some(&(report.scope as u64));
    let is_settled = report.preserved == Some(false) && passes_each_size;
    if largest >= report.scope as u64 && !is_settled {
        let scope = report.scope;
        report.unchecked.push(format!("{stated}, but the scope is {scope}: {obstacle}; {WAY_OUT}"));
    }
    report.unchecked.extend(first.needs.unreached_run.map(|length| {
        format!(
            "the documents state a set of about {} integers, and at most {MAX_INTEGERS} in a row are tried; {WAY_OUT}",
            grouped(length)
        )
    }));
    report.conclude();
    Ok(report)
}

/// Long sequences of few elements cost far less than a whole large scope, and mostly show a
/// difference as well. They cannot show that there is none, since items may have to differ.
fn difference_in_long_sequences(
    request: &Request,
    first: &Pair,
    budget: &Budget,
) -> Result<Option<Report>> {
    let scope = first.needs.passing_scope();
    let mut sets = first.needs.sizes_at(LEAST_DEFAULT_SCOPE, &request.options).sets;
    for given in first.world.carriers.iter().filter(|it| it.is_given) {
        sets.entry(given.name.clone()).or_insert(LEAST_DEFAULT_SCOPE);
    }
    if !first.world.has_sequences || sets.is_empty() || scope <= 2 * LEAST_DEFAULT_SCOPE {
        return Ok(None);
    }
    let (report, _) = checker::check(&Pair::read(request, &Sizes { scope, sets })?, budget);
    Ok(Some(report).filter(|it| it.preserved == Some(false)))
}

/// Gives the report that says the most, and why none is of a larger scope.
fn climb(request: &Request, first: &Pair, budget: &Budget) -> Result<(Report, String)> {
    let needs = &first.needs;
    let check_at = |scope| {
        let pair = Pair::read(request, &needs.sizes_at(scope, &request.options));
        pair.map(|pair| checker::check(&pair, budget))
    };
    let differs = |report: &Report| report.preserved == Some(false);
    let scopes = needs.scopes();
    let (mut best, exhausted) = check_at(scopes[0])?;
    if let Some(reason) = exhausted {
        return Ok((best, reason.to_string()));
    }
    for &scope in &scopes[1..] {
        let is_the_same_at_any_scope = best.preserved == Some(true) && first.is_unchanged();
        if is_the_same_at_any_scope || (differs(&best) && scope > needs.passing_scope()) {
            break;
        }
        if scope == needs.passing_scope()
            && let Some(report) = difference_in_long_sequences(request, first, budget)?
        {
            best = report;
            break;
        }
        let (report, exhausted) = match check_at(scope) {
            Ok(checked) => checked,
            Err(error) => return Ok((best, format!("at {scope}, {error}"))),
        };
        if let Some(reason) = exhausted {
            let best = if differs(&report) && !differs(&best) { report } else { best };
            return Ok((best, format!("at {scope}, {reason}")));
        } else if differs(&best) && !differs(&report) {
            return Ok((best, "a larger one does not show the difference".to_owned()));
        }
        best = report;
    }
    Ok((best, format!("none may be over {MAX_SCOPE}")))
}
