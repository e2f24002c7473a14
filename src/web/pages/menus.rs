//! The drop-down lists above a comparison and its advice.

use crate::base::wording::capitalised;
use crate::benchmark::report::Failures;
use crate::benchmark::report::comparison::{Conditions, Pool, USUAL_TUNING_SHARE, labels};

pub(super) struct Menu {
    pub name: &'static str,
    pub title: String,
    /// Each value with its text.
    pub options: Vec<(String, String)>,
    pub chosen: String,
}

impl Menu {
    pub fn new(name: &'static str, title: &str, labels: &[String], chosen: Option<&str>) -> Self {
        let options = labels.iter().map(|label| (label.clone(), label.clone())).collect();
        Self {
            name,
            title: title.to_owned(),
            options,
            chosen: chosen.unwrap_or_default().to_owned(),
        }
    }

    /// With a first option that chooses nothing.
    pub fn or(mut self, text: &str) -> Self {
        self.options.insert(0, (String::new(), text.to_owned()));
        self
    }

    /// A challenge can be compared over all of several options at once.
    pub fn or_all_of(self, pool: &Pool) -> Self {
        if pool.plan().is_frozen() && self.options.len() > 1 { self.or("all") } else { self }
    }

    /// For results in which a miner ran with several settings.
    pub fn of_tuning(conditions: &Conditions) -> Vec<Self> {
        let options = [("false", "compare each"), ("true", "tune on separate instances")];
        let mut menus = vec![Self {
            options: options.map(|(value, text)| (value.into(), text.into())).to_vec(),
            ..Self::new("tune", "Swept settings", &[], conditions.tune.then_some("true"))
        }];
        if conditions.tune {
            let chosen = conditions.tuning_share.unwrap_or(USUAL_TUNING_SHARE);
            let mut shares = vec![0.1, 0.2, USUAL_TUNING_SHARE, 0.5, chosen];
            shares.sort_by(f64::total_cmp);
            shares.dedup();
            let shares = Vec::from_iter(shares.iter().map(f64::to_string));
            let chosen = chosen.to_string();
            menus.push(Self::new("tuning_share", "Share for tuning", &shares, Some(&chosen)));
        }
        menus
    }

    pub fn of_conditions(pool: &Pool, conditions: &Conditions) -> Vec<Self> {
        let Conditions { class, strategy, measure, failures, .. } = conditions;
        let plan = pool.plan();
        let words = plan.vocabulary();
        let classes = Self::new(
            "class",
            &capitalised(words.subject),
            &labels(plan.classes()),
            class.as_deref(),
        );
        let left_out = plan.classes().len() - pool.pooled_classes().len();
        let options = [("zero", "count as the worst"), ("omit", "leave their programs out")];
        let offered = if plan.hidden_group().is_some() { &options[..1] } else { &options };
        vec![
            match left_out {
                _ if !pool.pools_classes() => classes,
                0 => classes.or("all"),
                _ => classes.or("all that the measure applies to"),
            },
            Self::new(
                "strategy",
                &capitalised(words.evidence),
                &labels(plan.evidence()),
                strategy.as_deref(),
            )
            .or_all_of(pool),
            Self::new("measure", "Measure", pool.measures(), measure.as_deref()),
            Self {
                options: offered.iter().map(|&(value, text)| (value.into(), text.into())).collect(),
                ..Self::new(
                    "failures",
                    "Failed trials",
                    &[],
                    (*failures == Some(Failures::Omit)).then_some("omit"),
                )
            },
        ]
    }
}
