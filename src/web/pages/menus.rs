//! The drop-down lists above a comparison and its advice.

use crate::base::wording::capitalised;
use crate::benchmark::report::Failures;
use crate::benchmark::report::comparison::{Conditions, Pool, Ranked, USUAL_TUNING_SHARE, labels};
use crate::benchmark::report::figures::percentage;
use crate::benchmark::report::price::USUAL_MIN_CORRECT;
use crate::mining::scoring::Metric;

/// What wrong and failed runs do under each rule for failures.
pub(super) const COST_RULES: [&str; 2] =
    ["add to the cost of a right model", "count as spent, or not at all"];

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

    /// Adds a first option that chooses nothing.
    pub fn or(mut self, text: &str) -> Self {
        self.options.insert(0, (String::new(), text.to_owned()));
        self
    }

    /// A challenge can be compared over all of several options at once.
    pub fn or_all_of(self, pool: &Pool) -> Self {
        if pool.plan().is_frozen() && self.options.len() > 1 { self.or("all") } else { self }
    }

    /// The name and value of each menu in which something is chosen.
    pub fn settled(menus: &[Self]) -> impl Iterator<Item = (&'static str, &str)> {
        menus.iter().filter(|menu| !menu.chosen.is_empty()).map(|menu| (menu.name, &*menu.chosen))
    }

    pub fn of_metrics(pool: &Pool, chosen: Option<&Metric>) -> Self {
        Self {
            options: pool.metrics().iter().map(|it| (it.name.to_owned(), it.heading())).collect(),
            ..Self::new("metric", "Metric", &[], chosen.map(|metric| metric.name))
        }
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
        let roster = pool.roster();
        let (title, options) = match roster.ranked {
            None => (
                "Failed trials",
                [("zero", "count as the worst"), ("omit", "leave their programs out")],
            ),
            Some(_) => {
                ("Wrong and failed runs", [("zero", COST_RULES[0]), ("omit", COST_RULES[1])])
            }
        };
        let offered = if plan.hidden_group().is_some() { &options[..1] } else { &options };
        let held_fixed = match roster.ranked {
            Some(Ranked::Oracles) => {
                Some(Self::new("learner", "Learner", &roster.learners, roster.learner.as_deref()))
            }
            Some(Ranked::Pairings) => None,
            None | Some(Ranked::Learners) => {
                let title = capitalised(words.evidence);
                let kinds = labels(plan.evidence());
                Some(Self::new("strategy", &title, &kinds, strategy.as_deref()).or_all_of(pool))
            }
        };
        let mut menus = vec![
            match left_out {
                _ if !pool.pools_classes() => classes,
                0 => classes.or("all"),
                _ => classes.or("all that the measure applies to"),
            },
            Self::new("measure", "Measure", pool.measures(), measure.as_deref()),
            Self {
                options: offered.iter().map(|&(value, text)| (value.into(), text.into())).collect(),
                ..Self::new(
                    "failures",
                    title,
                    &[],
                    (*failures == Some(Failures::Omit)).then_some("omit"),
                )
            },
        ];
        menus.splice(1..1, held_fixed);
        menus.extend(roster.ranked.map(|_| Self::of_min_correct(conditions)));
        menus
    }

    fn of_min_correct(conditions: &Conditions) -> Self {
        let chosen = conditions.min_correct.unwrap_or(USUAL_MIN_CORRECT);
        let mut shares = vec![0.5, 0.8, 0.9, USUAL_MIN_CORRECT, 0.99, 1.0, chosen];
        shares.sort_by(f64::total_cmp);
        shares.dedup();
        let option =
            |share: f64| (share.to_string(), format!("{} of runs", percentage(&Some(share))));
        Self {
            options: shares.into_iter().map(option).collect(),
            ..Self::new("min_correct", "Must be correct in", &[], Some(&chosen.to_string()))
        }
    }
}
