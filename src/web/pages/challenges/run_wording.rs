//! The runs of a learner on a challenge, as pages show them.

use crate::base::diagnostic::grouped;
use crate::benchmark::challenge::Runs;
use crate::benchmark::experiment::Outcome;
use crate::benchmark::report::figures::{UNDEFINED, whole};

/// Such as `9 of 10`.
pub(super) fn correct(runs: &Runs) -> String {
    format!("{} of {}", grouped(runs.correct), grouped(runs.count))
}

pub(super) fn symbols(runs: &Runs) -> String {
    whole(runs.symbols)
}

pub(super) fn range(runs: &Runs) -> String {
    let ends = runs.interval.map(|it| format!("{} to {}", whole(it.low), whole(it.high)));
    ends.unwrap_or_else(|| UNDEFINED.to_owned())
}

pub(super) fn learning_symbols(runs: &Runs) -> String {
    runs.learning_symbols.map_or_else(|| UNDEFINED.to_owned(), whole)
}

pub(super) fn hypotheses(runs: &Runs) -> String {
    runs.hypotheses.map_or_else(|| UNDEFINED.to_owned(), |mean| format!("{mean:.1}"))
}

/// The runs that are not correct, such as `1 wrong, 2 over budget`.
pub(super) fn lapses(runs: &Runs) -> String {
    let words = |outcome: Outcome| match outcome {
        Outcome::Missing => "given up".to_owned(),
        _ => outcome.in_words(),
    };
    let unfinished = runs.unfinished.iter().map(|(&outcome, &count)| (count, words(outcome)));
    let all = [(runs.wrong, "wrong".to_owned())].into_iter().chain(unfinished);
    let told = all.filter(|&(count, _)| count > 0);
    Vec::from_iter(told.map(|(count, what)| format!("{} {what}", grouped(count)))).join(", ")
}
