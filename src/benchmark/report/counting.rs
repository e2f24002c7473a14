//! What the things that are counted are called.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

use crate::base::diagnostic::{counted, grouped};
use crate::benchmark::experiment::{EvidenceKind, Plan};

/// What one value in a mean or a test stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Unit {
    /// A generated program.
    #[default]
    Program,
    /// One draw of traces from a user's system, or from a data set.
    Round,
    /// One part of a log, held out.
    Fold,
    /// One run of a learner.
    Run,
    /// A generated program, or a user's system with its rounds averaged.
    Subject,
    /// A fixed group of a challenge's instances, whose references are hidden.
    Group,
}

impl Unit {
    /// What the repetitions of a class are.
    pub(crate) fn of(plan: &Plan, class: usize) -> Self {
        match plan.evidence()[0].value {
            _ if plan.hidden_group().is_some() => Self::Group,
            EvidenceKind::Queries(_) => Self::Run,
            EvidenceKind::Traces(_) if plan.is_cross_validated(class) => Self::Fold,
            EvidenceKind::Traces(_) if plan.classes()[class].value.is_generated() => Self::Program,
            EvidenceKind::Traces(_) => Self::Round,
        }
    }

    /// Such as `30 rounds`.
    pub(crate) fn counted(self, count: impl fmt::Display) -> String {
        match self {
            // A log is shuffled and cut again, so there may be more of these than it has folds.
            Self::Fold => counted(count, "round"),
            _ => counted(count, &self.to_string()),
        }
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
            Unit::Program | Unit::Group => "class",
            Unit::Fold => "log",
            Unit::Round | Unit::Run | Unit::Subject => "system",
        };
        format!("{from}{} a {owner}", unit.counted(most))
    };
    ranges.into_iter().map(describe).collect::<Vec<_>>().join(" and ")
}

/// The caveats on a mean of a metric that nothing is ranked by. `failed` trials and `wrong`
/// runs are in it, and `lacking` ones have no value.
pub(super) fn description_caveats(failed: u64, wrong: u64, lacking: u64) -> Vec<String> {
    let sentences = [
        caveat("Included", failed, "failed trial", ", with what was measured until then"),
        caveat("Included", wrong, "run", " that ended in a wrong model"),
        caveat("Left out", lacking, "trial", " without a value"),
    ];
    sentences.into_iter().flatten().collect()
}

/// Such as `a miner` or `an oracle`.
pub(crate) fn with_article(noun: &str) -> String {
    let article = if noun.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" };
    format!("{article} {noun}")
}

/// Such as `Counted as 0: 3 failed trials.`, if the count is not 0.
pub(super) fn caveat(how: &str, count: u64, noun: &str, why: &str) -> Option<String> {
    (count > 0).then(|| format!("{how}: {}{why}.", counted(count, noun)))
}
