//! Chooses the parameters of a miner on instances that are then not compared.
//!
//! The best of ten settings on some programs looks better on those programs than it is. So the
//! settings of one miner become one entrant, which has the setting that was best elsewhere.

use serde::Serialize;
use utoipa::ToSchema;

use super::pool::Narrowing;
use super::tuning_split::{Split, TuningMethod};
use super::wording::describe_setting;
use super::{Conditions, Pool, Ranked, Scope};
use crate::base::diagnostic::{Diagnostic, counted};
use crate::benchmark::report::figures::of_metric;
use crate::mining::scoring::Metric;

/// The share of the programs or systems that is set aside, unless the user gives one.
pub const USUAL_TUNING_SHARE: f64 = 0.3;

/// What was tuned, and on what.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Tuning {
    pub method: TuningMethod,
    /// The instances that the settings were chosen on, in words.
    pub chosen_on: String,
    /// The systems that are set aside, and so are not compared.
    pub systems_set_aside: Vec<String>,
    /// The programs of each generated class below this number are set aside.
    pub programs_set_aside: u32,
    pub miners: Vec<TunedMiner>,
    #[serde(skip)]
    pub(super) metric: &'static Metric,
    /// What made a setting the best, such as `the highest mean F1`.
    #[serde(skip)]
    pub(super) criterion: String,
}

/// A miner or learner that ran with several settings.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct TunedMiner {
    /// Its name in the comparison, such as `ktail (tuned)`.
    pub miner: String,
    /// The settings that it ran with.
    pub candidates: Vec<String>,
    /// There is one, unless each system in turn is left out.
    pub choices: Vec<TunedChoice>,
    /// The setting to use on a further system. It is the best on all instances that served for tuning.
    pub recommended: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct TunedChoice {
    /// The system that it was chosen for. It is null if it holds for all that is compared.
    pub system: Option<String>,
    /// The candidate with the best mean on the instances that served for tuning.
    pub chosen: String,
    /// That mean, which flatters it. It is null if it is infinite.
    #[schema(value_type = Option<f64>)]
    pub tuning_mean: f64,
}

impl Pool {
    /// For each miner, its places in [`Pool::miners`]. It has one for each setting that it ran with.
    fn candidates(&self) -> Vec<Vec<usize>> {
        let variants = self.variants();
        let mut all: Vec<Vec<usize>> = Vec::new();
        for (place, variant) in variants.iter().enumerate() {
            match all.iter_mut().find(|known| variants[known[0]].kind == variant.kind) {
                Some(known) => known.push(place),
                None => all.push(vec![place]),
            }
        }
        all
    }

    /// Whether some miner ran with several settings. Submissions were tuned by their authors.
    pub fn can_be_tuned(&self) -> bool {
        !self.plan().is_frozen() && self.candidates().len() < self.miners().len()
    }

    /// A sentence for a comparison whose best mean is that of one setting among several.
    pub(super) fn hint_at_tuning(&self, best: usize) -> Option<String> {
        let rivals = self.candidates().into_iter().find(|all| all.contains(&best))?;
        (rivals.len() > 1 && self.can_be_tuned()).then(|| {
            format!(
                "{} is the best of {} on the very instances that it is compared on, which flatters \
                 it. Tuning chooses the setting on separate instances, if there are any.",
                self.miners()[best],
                counted(rivals.len(), "setting")
            )
        })
    }

    /// The pool that is compared under these conditions. If they ask for tuning, each miner's settings
    /// are one entrant in it, and it lacks the instances on which they were chosen.
    pub(super) fn tuned(
        &self,
        conditions: &Conditions,
        scope: Scope,
    ) -> Result<(Self, Option<Tuning>), Diagnostic> {
        let Some(share) = self.tuning_share(conditions)? else { return Ok((self.clone(), None)) };
        let split = Split::new(self, scope, share)?;
        let classes = 0..self.plan().classes().len();
        let mut narrowing = Narrowing {
            miners: Vec::new(),
            stand_ins: Vec::new(),
            programs: classes.clone().map(|class| split.compared_programs(self, class)).collect(),
            leaves_one_out: split.method == TuningMethod::LeaveOneOut,
            caveat: String::new(),
        };
        let mut tuned = Vec::new();
        for candidates in self.candidates() {
            let best_for = |class: usize| split.best(&candidates, Some(class)).0;
            narrowing.stand_ins.push(classes.clone().map(best_for).collect());
            if let [only] = candidates[..] {
                narrowing.miners.push(self.miners()[only].clone());
            } else {
                let miner = self.tuned_miner(&split, &candidates, &narrowing.miners);
                narrowing.miners.push(miner.miner.clone());
                tuned.push(miner);
            }
        }
        let tuning = Tuning {
            method: split.method,
            chosen_on: split.describe(self),
            systems_set_aside: split.systems_set_aside(self),
            programs_set_aside: split.programs_set_aside,
            miners: tuned,
            metric: scope.metric,
            criterion: split.criterion(),
        };
        narrowing.caveat = tuning.caveat(&describe_setting(self, scope));
        Ok((self.narrowed(narrowing), Some(tuning)))
    }

    /// It is `None` unless the conditions ask for tuning.
    fn tuning_share(&self, conditions: &Conditions) -> Result<Option<f64>, Diagnostic> {
        let refuse = |field: &str, cause: String| Err(Diagnostic::new(cause).in_field(field));
        let share = conditions.tuning_share.unwrap_or(USUAL_TUNING_SHARE);
        let entrant = self.vocabulary().entrant;
        if !conditions.tune {
            Ok(None)
        } else if !(share > 0.0 && share < 1.0) {
            refuse("tuning_share", format!("must be above 0 and below 1, not {share}"))
        } else if self.plan().is_frozen() {
            refuse("tune", "submissions to a challenge are compared as they were entered".into())
        } else if !self.can_be_tuned() {
            let example = match self.roster().ranked {
                None => "ktail:k=1..5",
                Some(Ranked::Learners) => "lstar:classic=0|1",
                Some(Ranked::Oracles) => "random-wp:length=2|4|8",
                Some(Ranked::Pairings) => return refuse("tune", "pairings are not tuned".into()),
            };
            refuse("tune", format!("no {entrant} ran with several settings, as in `{example}`"))
        } else {
            Ok(Some(share))
        }
    }

    fn tuned_miner(&self, split: &Split, candidates: &[usize], taken: &[String]) -> TunedMiner {
        let name_of = |place: usize| self.miners()[place].clone();
        let choice = |class: Option<usize>| {
            let (chosen, tuning_mean) = split.best(candidates, class);
            let system = class.map(|class| self.plan().classes()[class].label.clone());
            TunedChoice { system, chosen: name_of(chosen), tuning_mean }
        };
        let first = &self.variants()[candidates[0]];
        let name = first.label.split(':').next().unwrap_or_default().trim();
        let short = format!("{name} (tuned)");
        TunedMiner {
            // Two versions of a miner are tuned apart.
            miner: if taken.contains(&short) { format!("{} (tuned)", first.kind) } else { short },
            candidates: candidates.iter().copied().map(name_of).collect(),
            choices: match split.method {
                TuningMethod::LeaveOneOut => {
                    split.compared.iter().map(|&class| choice(Some(class))).collect()
                }
                TuningMethod::Programs | TuningMethod::Systems => vec![choice(None)],
            },
            recommended: choice(None).chosen,
        }
    }
}

impl Tuning {
    /// What must stay with each table and chart, which may show other settings of the experiment.
    fn caveat(&self, setting: &str) -> String {
        let describe = |tuned: &TunedMiner| match self.method {
            TuningMethod::LeaveOneOut => tuned.miner.trim_end_matches(" (tuned)").to_owned(),
            TuningMethod::Programs | TuningMethod::Systems => tuned.recommended.clone(),
        };
        let names = Vec::from_iter(self.miners.iter().map(describe)).join(" and ");
        match self.method {
            TuningMethod::LeaveOneOut => {
                format!("Tuned for each system on the others ({setting}): {names}.")
            }
            _ => format!("Tuned on {} kept apart ({setting}): {names}.", self.chosen_on),
        }
    }

    /// A sentence or two on each tuned miner.
    pub(super) fn findings(&self) -> Vec<String> {
        let describe = |tuned: &TunedMiner| {
            let TunedMiner { miner, choices, recommended, .. } = tuned;
            let settings = counted(tuned.candidates.len(), "setting");
            match &choices[..] {
                [TunedChoice { chosen, tuning_mean, .. }] => format!(
                    "{miner} is {chosen}: of {settings} it had {}, {}, on {} kept \
                     apart for tuning.",
                    self.criterion,
                    of_metric(self.metric, Some(*tuning_mean)),
                    self.chosen_on
                ),
                _ => format!(
                    "On each system, {miner} is the one of {settings} that was best on {}. For a \
                     further system, take {recommended}, the best on all of them.",
                    self.chosen_on
                ),
            }
        };
        self.miners.iter().map(describe).collect()
    }
}
