//! Challenges that were stored without their repeated systems, and so took each round on a system
//! for an independent program.

use super::{Entry, Figures, Rules, Standing};

impl Rules {
    /// `references` has an entry for each instance, which is equal where their references are.
    pub fn find_repeated_systems(&mut self, references: &[String]) {
        let instances: Vec<_> = self.instances.iter().zip(references).collect();
        for rounds in instances.chunk_by(|(a, _), (b, _)| a.class == b.class) {
            let (first, reference) = rounds[0];
            if rounds.len() > 1 && rounds.iter().all(|(_, other)| *other == reference) {
                self.repeated_systems.push(first.class.clone());
            }
        }
    }
}

impl Standing {
    /// Under rules that know their repeated systems. `entries` are those that were stored with it.
    pub fn with_systems_averaged(self, rules: &Rules, entries: &[Entry]) -> Self {
        let classes = rules.instances.chunk_by(|a, b| a.class == b.class).count();
        if classes == 1 {
            return self;
        }
        let (overall, by_strategy) = if rules.hidden {
            // No score of an instance was kept, so the spread within a strategy is not known.
            let by_strategy = self.by_strategy.iter().map(Figures::without_interval).collect();
            (self.overall_from_classes(rules, classes), by_strategy)
        } else {
            let fresh = Self::new(rules, entries);
            (fresh.overall, fresh.by_strategy)
        };
        Self { overall, by_strategy, ..self }
    }

    fn overall_from_classes(&self, rules: &Rules, classes: usize) -> Figures {
        let with_means_of_classes = rules.instances.iter().map(|instance| {
            let mean = self.by_class.iter().find(|figures| figures.group == instance.class)?;
            Some((instance, [mean.f1, mean.precision, mean.recall]))
        });
        let Some(group) = with_means_of_classes.collect() else {
            return self.overall.without_interval();
        };
        let overall = Figures::new(rules, &self.overall.group, &group);
        if rules.repeated_systems.len() == classes {
            // Every system has as many instances, so the mean stands, and is not rounded twice.
            Figures { f1_low: overall.f1_low, f1_high: overall.f1_high, ..self.overall.clone() }
        } else {
            // The spread among a class's generated programs is lost.
            overall.without_interval()
        }
    }
}

impl Figures {
    fn without_interval(&self) -> Self {
        Self { f1_low: None, f1_high: None, ..self.clone() }
    }
}
