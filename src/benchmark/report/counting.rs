//! How trials count in a mean, and what the things that are counted are called.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::diagnostic::{counted, grouped};
use crate::benchmark::experiment::{Plan, Source};
use crate::mining::scoring::{Measure, Score};

/// How a failed trial counts.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Failures {
    /// It scores 0, and a learner's wrong or failed run has an infinite cost
    #[default]
    Zero,
    /// Its program is left out for every miner, and a learner's costs are those of its models
    Omit,
}

impl fmt::Display for Failures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a failed trial counts as: 0 in each score that the class and measure give.
pub(super) fn worst_score(plan: &Plan, class: usize, measure: usize) -> Score {
    let zero = Some(0.0);
    if plan.is_log(class) {
        Score { recall: zero, ..Score::UNDEFINED }
    } else if !plan.has_language(class) {
        Score::UNDEFINED
    } else if plan.measures()[measure].value == Measure::Nesting {
        Score { precision: zero, ..Score::UNDEFINED }
    } else {
        Score { precision: zero, recall: zero, f1: zero, ..Score::UNDEFINED }
    }
}

/// Whether a score lacks its precision because the model has no trace. That counts as 0, or a
/// miner could raise its mean by giving up.
pub(super) fn is_of_empty_model(plan: &Plan, class: usize, measure: usize, score: &Score) -> bool {
    if score.precision.is_some() || !plan.has_language(class) {
        return false;
    }
    match plan.measures()[measure].value {
        // Only a generated program is sure to have calls that can nest.
        Measure::Nesting => Unit::of(plan, class) == Unit::Program,
        // Specificity is undefined only where the reference has no near miss.
        Measure::Bcr { .. } => false,
        _ => score.recall == Some(0.0),
    }
}

/// What one value in a mean or a test stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Unit {
    /// A generated program.
    #[default]
    Program,
    /// One draw of traces from a user's system.
    Round,
    /// One part of a log, held out.
    Fold,
    /// One run of a learner.
    Run,
    /// A generated program, or a user's system with its rounds averaged.
    Subject,
}

impl Unit {
    /// What the repetitions of a class are.
    pub(crate) fn of(plan: &Plan, class: usize) -> Self {
        match plan.classes()[class].value {
            _ if plan.has_learners() => Self::Run,
            _ if plan.is_log(class) => Self::Fold,
            Source::Supplied(_) => Self::Round,
            _ => Self::Program,
        }
    }

    /// Such as `30 rounds`.
    pub(crate) fn counted(self, count: impl fmt::Display) -> String {
        counted(count, &self.to_string())
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Such as `28 to 29 programs a class and 29 rounds a system`. `counts` has each mean's class,
/// and the number of trials that are really in it.
pub(crate) fn sample_size(plan: &Plan, counts: impl Iterator<Item = (usize, u64)>) -> String {
    let mut ranges = BTreeMap::new();
    for (class, count) in counts {
        let (least, most) = ranges.entry(Unit::of(plan, class)).or_insert((count, count));
        *least = count.min(*least);
        *most = count.max(*most);
    }
    if ranges.is_empty() {
        return "no programs".to_owned();
    }
    let describe = |(unit, (least, most)): (Unit, (u64, u64))| {
        let from = if least < most { format!("{} to ", grouped(least)) } else { String::new() };
        let owner = match unit {
            Unit::Program => "class",
            Unit::Fold => "log",
            Unit::Round | Unit::Run | Unit::Subject => "system",
        };
        format!("{from}{} a {owner}", unit.counted(most))
    };
    ranges.into_iter().map(describe).collect::<Vec<_>>().join(" and ")
}

/// Such as `Counted as 0: 3 failed trials.`, if the count is not 0.
pub(super) fn caveat(how: &str, count: u64, noun: &str, why: &str) -> Option<String> {
    (count > 0).then(|| format!("{how}: {}{why}.", counted(count, noun)))
}
