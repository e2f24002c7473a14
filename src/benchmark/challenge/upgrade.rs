//! What release 0.1 stored of challenges. It knew no metrics by name, kept no rows, and took each
//! round on a system for an independent program.

use super::{Entry, EntryStatus, Figures, Graded, MetricMean, Rules, Standing};
use crate::base::diagnostic::Diagnostic;
use crate::base::stats::Interval;
use crate::benchmark::experiment::{Failure, Outcome, Row};
use crate::mining::scoring::{F1, PRECISION, RECALL, Scores};

impl Rules {
    /// `references` has an entry for each instance, which is equal where their references are.
    pub fn find_repeated_systems<T: PartialEq>(&self, references: &[T]) -> Vec<String> {
        let size = references.len() / self.classes().count();
        let classes = self.classes().zip(references.chunks(size));
        let repeated = classes.filter(|(_, all)| size > 1 && all.iter().all(|it| *it == all[0]));
        repeated.map(|(instances, _)| instances[0].class.clone()).collect()
    }
}

impl Entry {
    /// The row that its figures amount to. If the references are hidden, that has no scores.
    pub fn to_row(&self, trial: u64) -> Row {
        let failure = |outcome| Err(Failure { outcome, detail: self.notes.join("; ") });
        let result = match self.status {
            EntryStatus::Scored => Ok(Scores {
                exact: self.exact.unwrap_or(true),
                ..scores([self.f1, self.precision, self.recall])
            }),
            EntryStatus::Missing => failure(Outcome::Missing),
            EntryStatus::Unreadable => failure(Outcome::InvalidOutput),
            // How the miner failed was kept only in words.
            EntryStatus::Failed => failure(Outcome::Crashed),
            EntryStatus::Unscored | EntryStatus::Sealed => failure(Outcome::Unscored),
        };
        let blank =
            Row::failed(trial, 0, Failure { outcome: Outcome::Missing, detail: String::new() });
        Row { result, states: self.states.map(|states| states as u64), ..blank }
    }
}

fn scores([f1, precision, recall]: [Option<f64>; 3]) -> Scores {
    Scores::NONE.with(&RECALL, recall).with(&PRECISION, precision).with(&F1, f1)
}

impl Standing {
    /// `rules` must know their repeated systems.
    pub fn upgraded(self, rules: &Rules, mut instances: Vec<Graded>) -> Result<Self, Diagnostic> {
        if !rules.hidden {
            return Self::new(rules, &instances);
        }
        // No score of an instance was kept, so only the means of classes can be pooled anew.
        let classes = rules.classes().count();
        let is_pooled = classes > 1 && !rules.repeated_systems.is_empty();
        let mut overall = self.overall.with_metrics(!is_pooled);
        if is_pooled && self.by_class.len() == classes {
            let size = instances.len() / classes;
            for (class, means) in instances.chunks_mut(size).zip(&self.by_class) {
                for instance in class {
                    instance.row.result = Ok(scores([means.f1, means.precision, means.recall]));
                }
            }
            let pooled = Self::new(rules, &instances)?.overall;
            overall = if rules.repeated_systems.len() == classes {
                // Every system has as many instances, so the mean stands, and is not rounded twice.
                Figures { f1_low: pooled.f1_low, f1_high: pooled.f1_high, ..overall }
                    .with_metrics(true)
            } else {
                // The spread among a class's generated programs is lost.
                pooled.with_metrics(false)
            };
        }
        let by_class = self.by_class.iter().map(|it| it.with_metrics(true)).collect();
        let by_strategy = self.by_strategy.iter().map(|it| it.with_metrics(!is_pooled)).collect();
        Ok(Self { overall, by_class, by_strategy, ..self })
    }
}

impl Figures {
    fn with_metrics(&self, keeps_interval: bool) -> Self {
        let interval = Interval::from_ends(self.f1_low, self.f1_high).filter(|_| keeps_interval);
        let metrics = vec![
            MetricMean { metric: &F1, mean: self.f1, interval },
            MetricMean { metric: &PRECISION, mean: self.precision, interval: None },
            MetricMean { metric: &RECALL, mean: self.recall, interval: None },
        ];
        Self::new(&self.group, metrics)
    }
}
