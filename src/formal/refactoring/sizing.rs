//! Choosing a scope that passes the sizes and numbers which the documents state.

use std::collections::{BTreeMap, BTreeSet};

use super::pair::Pair;
use super::request::{LEAST_DEFAULT_SCOPE, MAX_INTEGERS, MAX_SCOPE, Sizes};
use super::sums::largest_sum;
use super::{Options, Report, Request, Result, checker};
use crate::base::budget::Budget;
use crate::base::diagnostic::grouped;
use crate::formal::logic::{Expr, Survey};

const WAY_OUT: &str = "give a scope to accept a check within it";

/// What the documents ask of a scope.
#[derive(Default)]
pub(super) struct Needs {
    /// The documents state these sizes of sets and sequences.
    sizes: BTreeSet<u64>,
    /// What those come to, if the sets have no member in common.
    sum: u64,
    /// A whole given set has exactly the scope's size, so no larger scope stands in for these.
    exact_sizes: BTreeSet<u64>,
    /// The given sets that the axioms of both sides keep small.
    largest_sets: BTreeMap<String, usize>,
    /// To be tried with their neighbours.
    pub integers: BTreeSet<i64>,
    /// The longest range that a set of integers may have to hold, if that is too long to try.
    pub unreached_run: Option<u64>,
}

impl Needs {
    pub fn of(pair: &Pair, options: &Options) -> Self {
        let survey = survey(pair, options);
        let [ours, theirs] =
            pair.sides.each_ref().map(|it| survey.largest_carriers(&it.axioms.pred));
        let largest = |(number, most): (u32, i64)| {
            let carrier = Some(&pair.world.carriers[number as usize]).filter(|it| it.is_given)?;
            let most = usize::try_from(most.max(*theirs.get(&number)?)).ok()?;
            Some((carrier.name.clone(), most.max(1)))
        };
        let thresholds = survey.thresholds();
        let largest_sets = ours.into_iter().filter_map(largest).collect();
        let mut needs = Self {
            sum: largest_sum(pair, &thresholds.counted, &largest_sets),
            sizes: thresholds.sizes,
            exact_sizes: thresholds.carrier_sizes,
            largest_sets,
            integers: thresholds.integers.into_values().flatten().collect(),
            unreached_run: None,
        };
        let is_default = options.scope.is_none() && options.integers.is_none();
        for run in thresholds.runs.into_iter().filter(|_| is_default) {
            let length = run.end().abs_diff(*run.start());
            if length < MAX_INTEGERS.unsigned_abs() {
                needs.integers.extend(run);
            } else {
                needs.unreached_run = needs.unreached_run.max(Some(length));
            }
        }
        needs
    }

    /// The size that a scope must pass, and words for it.
    fn greatest(&self) -> (u64, String) {
        match self.sizes.last().copied().unwrap_or(0) {
            size if size >= self.sum => (size, format!("a size of {}", grouped(size))),
            _ => (self.sum, format!("sizes that add up to {}", grouped(self.sum))),
        }
    }

    /// It passes every single stated size that any scope can.
    fn passing_scope(&self) -> usize {
        let passable = self.sizes.range(..MAX_SCOPE as u64).next_back();
        passable.map_or(0, |size| *size as usize + 1).max(LEAST_DEFAULT_SCOPE)
    }

    /// A difference mostly shows in a small scope, so those come first, in case the budget ends.
    fn scopes(&self) -> Vec<usize> {
        let last = self.passing_scope();
        let doubled = std::iter::successors(Some(LEAST_DEFAULT_SCOPE), |scope| Some(2 * scope));
        let is_worth_it = |&scope: &usize| scope == LEAST_DEFAULT_SCOPE || 2 * scope <= last;
        let exact = self.exact_sizes.range(..last as u64).map(|&size| size as usize);
        let around = exact.flat_map(|size| size.saturating_sub(1).max(1)..=size + 1);
        let summed = (last as u64..MAX_SCOPE as u64).contains(&self.sum);
        let summed = summed.then(|| self.sum as usize + 1);
        let scopes = doubled.take_while(is_worth_it).chain(around).chain([last]).chain(summed);
        BTreeSet::from_iter(scopes).into_iter().collect()
    }

    fn sizes_at(&self, scope: usize, options: &Options) -> Sizes {
        let limited = self.largest_sets.iter().map(|(name, most)| (name.clone(), scope.min(*most)));
        Sizes { scope, sets: limited.chain(options.sets.clone()).collect() }
    }
}

fn survey(pair: &Pair, options: &Options) -> Survey {
    let carriers = || (0..).zip(&pair.world.carriers);
    let is_open = |name: &String| !options.sets.contains_key(name);
    let has_open_set = carriers().any(|(_, it)| it.is_given && is_open(&it.name));
    // A free type with constructors may grow with a given set.
    let scoped = carriers().filter(|(_, it)| match it.is_given {
        true => is_open(&it.name),
        false => has_open_set && it.has_constructors,
    });
    let axioms = pair.sides.iter().map(|it| &it.axioms.pred);
    let mut survey = Survey::new(scoped.map(|(number, _)| number).collect(), axioms);
    for model in &pair.sides {
        for (now, next) in model.now.values().zip(model.next.values()) {
            survey.assign(next.slot, &Expr::Name(now.slot));
        }
        [&model.axioms, &model.invariant[0], &model.initial]
            .into_iter()
            .for_each(|part| survey.add(&part.pred));
    }
    let claims = pair.leftovers.iter().flat_map(|it| it.claims.iter().flatten());
    let steps = pair.all_operations().flat_map(|operation| &operation.steps);
    steps
        .chain(claims.flat_map(|claim| &claim.then.parts))
        .chain([&pair.related[0]])
        .for_each(|part| survey.add(&part.pred));
    survey
}

/// In the scope that the user has given, or else in one that passes what the documents state.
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
