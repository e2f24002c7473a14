//! A submission's line on the leaderboard.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Entry, EntryStatus, Instance, Rules};
use crate::base::stats::Mean;

/// With hidden references, a smaller class or strategy gets no figures of its own.
const SMALLEST_HIDDEN_GROUP: usize = 5;

/// Means over some instances. What is missing or undefined counts as 0, so leaving out the hard
/// instances gains nothing. Where classes are pooled, a repeated system counts once, with its mean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Figures {
    /// A class, a strategy, or `all`.
    pub group: String,
    /// The mean of each instance's F1.
    pub f1: f64,
    /// The 95% interval, which needs two independent values.
    pub f1_low: Option<f64>,
    pub f1_high: Option<f64>,
    pub precision: f64,
    pub recall: f64,
}

/// A submission's means, and how many instances ended in each way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Standing {
    pub overall: Figures,
    pub by_class: Vec<Figures>,
    pub by_strategy: Vec<Figures>,
    pub scored: usize,
    pub missing: usize,
    pub unreadable: usize,
    pub failed: usize,
    pub unscored: usize,
    /// Scored instances whose scores are estimates.
    pub estimated: usize,
}

/// F1, precision and recall.
type Scores = [f64; 3];

/// Some instances, each with its scores.
pub(super) type Group<'a> = Vec<(&'a Instance, Scores)>;

impl Standing {
    pub(super) fn new(rules: &Rules, entries: &[Entry]) -> Self {
        let scores = |it: &Entry| [it.f1, it.precision, it.recall].map(|it| it.unwrap_or(0.0));
        let all: Group = rules.instances.iter().zip(entries.iter().map(scores)).collect();
        let count = |status| entries.iter().filter(|entry| entry.status == status).count();
        Self {
            overall: Figures::new(rules, "all", &all),
            by_class: figures_by(rules, &all, |instance| &instance.class),
            by_strategy: figures_by(rules, &all, |instance| &instance.strategy),
            scored: count(EntryStatus::Scored),
            missing: count(EntryStatus::Missing),
            unreadable: count(EntryStatus::Unreadable),
            failed: count(EntryStatus::Failed),
            unscored: count(EntryStatus::Unscored),
            estimated: entries.iter().filter(|entry| entry.exact == Some(false)).count(),
        }
    }
}

/// In the order in which the names first come.
fn figures_by(rules: &Rules, all: &Group, name_of: fn(&Instance) -> &str) -> Vec<Figures> {
    let mut groups: Vec<(&str, Group)> = Vec::new();
    for &(instance, scores) in all {
        match groups.iter_mut().find(|(name, _)| *name == name_of(instance)) {
            Some((_, group)) => group.push((instance, scores)),
            None => groups.push((name_of(instance), vec![(instance, scores)])),
        }
    }
    groups.retain(|(_, group)| !rules.hidden || group.len() >= SMALLEST_HIDDEN_GROUP);
    groups.iter().map(|(name, group)| Figures::new(rules, name, group)).collect()
}

fn means(all: &[Scores]) -> [Mean; 3] {
    [0, 1, 2].map(|score| all.iter().map(|scores| scores[score]).collect())
}

/// Instances of one system are independent evidence about it, but not about systems at large.
fn independent_scores(rules: &Rules, group: &Group) -> Vec<Scores> {
    let pools_classes = group.iter().any(|(instance, _)| instance.class != group[0].0.class);
    let mut independent = Vec::new();
    let mut of_systems: BTreeMap<&str, Vec<Scores>> = BTreeMap::new();
    for &(instance, scores) in group {
        if pools_classes && rules.repeated_systems.contains(&instance.class) {
            of_systems.entry(&instance.class).or_default().push(scores);
        } else {
            independent.push(scores);
        }
    }
    let averaged = |rounds: &Vec<Scores>| means(rounds).map(|mean| mean.value().unwrap_or(0.0));
    independent.extend(of_systems.values().map(averaged));
    independent
}

impl Figures {
    pub(super) fn new(rules: &Rules, name: &str, group: &Group) -> Self {
        // Sixteen digits of an exact score could carry many answers about a hidden reference at once.
        let shown =
            |value: f64| if rules.hidden { (value * 1000.0).round() / 1000.0 } else { value };
        let value = |mean: Mean| shown(mean.value().unwrap_or(0.0));
        let [f1, precision, recall] = means(&independent_scores(rules, group));
        let interval = f1.interval().map(|interval| interval.within(0.0, 1.0));
        Self {
            group: name.to_owned(),
            f1: value(f1),
            f1_low: interval.map(|interval| shown(interval.low)),
            f1_high: interval.map(|interval| shown(interval.high)),
            precision: value(precision),
            recall: value(recall),
        }
    }
}
