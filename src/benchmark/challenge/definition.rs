//! What a challenge can be made from.

use serde::Deserialize;
use utoipa::ToSchema;

use super::Learning;
use super::allowance::{MAX_SYMBOLS, USUAL_SYMBOLS};
use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::benchmark::experiment::{Limits, Plan, Spec};
use crate::learning::{Conditions, choose_oracle};
use crate::mining::scoring::Measure;
use crate::models::formats;

const MAX_INSTANCES: u64 = 2000;
const MAX_DESCRIPTION_LENGTH: usize = 2000;

/// What a challenge is made from.
#[derive(Clone, Debug, PartialEq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ChallengeSpec {
    /// Gives the name and the instances. Its miners or learners are the baselines, and it has one
    /// measure or oracle.
    pub spec: Spec,
    #[serde(default)]
    #[schema(max_length = 2000)]
    pub description: String,
    /// Keeps the references from everyone, and replaces the spec's seed by a secret one. It is
    /// true unless it is given.
    #[serde(default = "hidden_by_default")]
    #[schema(default = true)]
    pub hidden: bool,
    /// For learners: what learning and testing may spend together on one instance.
    #[serde(default)]
    #[schema(minimum = 1, maximum = 50_000_000, default = 10_000_000)]
    pub symbols: Option<u64>,
    /// For learners: whether one may take part from elsewhere, through the API.
    #[serde(default)]
    #[schema(default = true)]
    pub clients: Option<bool>,
}

fn hidden_by_default() -> bool {
    true
}

impl ChallengeSpec {
    /// The challenge that a new install offers. It is the same everywhere.
    pub fn standard() -> Result<Self, Diagnostic> {
        formats::json::parse(include_str!("../../../examples/standard-challenge.json"))
    }

    /// How many instances a plan of this spec makes, if a challenge can be made of it.
    pub fn instance_count(&self, plan: &Plan) -> Result<u64, Diagnostic> {
        self.learning(plan)?;
        let count =
            (plan.setting_count() / plan.entrants().len()) as u64 * u64::from(self.rounds(plan));
        let (limits, most) = (plan.spec().limits, Limits::default());
        let (field, message) = if self.description.chars().count() > MAX_DESCRIPTION_LENGTH
            || self.description.contains('\0')
        {
            (
                "description",
                format!("must be text of at most {} characters", grouped(MAX_DESCRIPTION_LENGTH)),
            )
        } else if plan.measures().len() > 1 {
            ("measures", "a leaderboard ranks by one measure; choose just one".to_owned())
        } else if plan.measures()[0].value == Measure::Nesting {
            (
                "measures",
                "`nesting` does not hold a model against its reference, so it cannot rank"
                    .to_owned(),
            )
        } else if !plan.has_only_logs() && (0..plan.classes().len()).any(|it| plan.is_log(it)) {
            let cause = "no strategy applies to a log or data set, so it cannot stand beside \
                         classes or automata; make a challenge of each kind";
            ("systems", cause.to_owned())
        } else if limits.seconds > most.seconds || limits.megabytes > most.megabytes {
            (
                "limits",
                format!(
                    "a challenge allows up to {} seconds and {} megabytes",
                    most.seconds, most.megabytes
                ),
            )
        } else if count > MAX_INSTANCES {
            (
                "programs",
                format!(
                    "this makes {} instances, and the limit is {}",
                    grouped(count),
                    grouped(MAX_INSTANCES)
                ),
            )
        } else if self.spec.has_learners() {
            return Ok(count);
        } else {
            return check_measure(plan).map(|()| count);
        };
        Err(Diagnostic::new(message).in_field(field))
    }

    /// The instances of one class, strategy and number of traces. A log that is handed out whole
    /// has one. So has a hidden machine, or a client would know it from the round before.
    pub(super) fn rounds(&self, plan: &Plan) -> u32 {
        let is_once = plan.mines_whole_log(0) || self.hides_fixed_machines(plan);
        if is_once { 1 } else { plan.spec().programs() }
    }

    fn hides_fixed_machines(&self, plan: &Plan) -> bool {
        let has_fixed = plan.classes().iter().any(|class| !class.value.is_generated());
        self.hidden && self.spec.has_learners() && has_fixed
    }

    /// Gives `None` if it is for miners.
    pub(super) fn learning(&self, plan: &Plan) -> Result<Option<Learning>, Diagnostic> {
        let refuse = |field: &str, cause: &str| Err(Diagnostic::new(cause).in_field(field));
        if !self.spec.has_learners() {
            return match (self.symbols, self.clients) {
                (None, None) => Ok(None),
                (Some(_), _) => refuse("symbols", "only a challenge for learners has a budget"),
                (_, Some(_)) => refuse("clients", "only a challenge for learners has clients"),
            };
        }
        let symbols = self.symbols.unwrap_or(USUAL_SYMBOLS);
        let oracle = &plan.evidence()[0].complete;
        let generated = Vec::from_iter(plan.classes().iter().filter(|it| it.value.is_generated()));
        if !(1..=MAX_SYMBOLS).contains(&symbols) {
            refuse("symbols", &format!("must be from 1 to {}", grouped(MAX_SYMBOLS)))
        } else if plan.evidence().len() > 1 {
            refuse("oracles", "all entries of a challenge meet one oracle; choose just one")
        } else if choose_oracle(oracle).is_err() {
            refuse("oracles", "a challenge runs its oracle for everyone, so it must be built in")
        } else if choose_oracle(oracle).is_ok_and(|it| it.value.conditions != Conditions::default())
        {
            refuse(
                "oracles",
                "a challenge has reliable Mealy machines; leave out `noise` and `membership`",
            )
        } else if plan.measures().iter().any(|measure| measure.value != Measure::Length) {
            refuse("measures", "learners are ranked by correct runs and symbols; leave this out")
        } else if self.hides_fixed_machines(plan)
            && !generated.is_empty()
            && plan.spec().programs() > 1
        {
            let cause = "a hidden machine is one instance, since a client would know it in a second \
                         run; give generated classes a challenge of their own, or ask for 1 run on each";
            refuse("programs", cause)
        } else {
            let settings = generated.iter().map(|it| (it.label.clone(), it.complete.clone()));
            Ok(Some(Learning {
                oracle: oracle.clone(),
                symbols,
                clients: self.clients.unwrap_or(true),
                generated_classes: settings.collect(),
            }))
        }
    }
}

/// A leaderboard has one set of columns, so its measure must give them on every class.
pub(super) fn check_measure(plan: &Plan) -> Result<(), Diagnostic> {
    let name = |class: usize| quoted(&plan.classes()[class].label);
    let measure = plan.measure_shown(0);
    let unlike =
        (1..plan.classes().len()).find(|&it| plan.scores_in(it, 0) != plan.scores_in(0, 0));
    let message = match unlike {
        Some(other) => format!(
            "{} and {} do not give the same metrics under {}, so they cannot share a leaderboard",
            name(0),
            name(other),
            quoted(&measure.label)
        ),
        None if matches!(measure.value, Measure::OnTraces(_)) && !plan.has_only_logs() => {
            format!("in a challenge, {} needs data sets with test traces", quoted(&measure.label))
        }
        None => return Ok(()),
    };
    Err(Diagnostic::new(message).in_field("measures"))
}
