//! What a challenge can be made from.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::benchmark::experiment::{Limits, Plan, Spec};
use crate::mining::scoring::Measure;
use crate::models::formats;

const MAX_INSTANCES: u64 = 2000;
const MAX_DESCRIPTION_LENGTH: usize = 2000;

/// What a challenge is made from.
#[derive(Clone, Debug, PartialEq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ChallengeSpec {
    /// Gives the name and the instances. Its miners are the baselines, and it has one measure.
    pub spec: Spec,
    #[serde(default)]
    #[schema(max_length = 2000)]
    pub description: String,
    /// Keeps the references from everyone, and replaces the spec's seed by a secret one. It is
    /// true unless it is given.
    #[serde(default = "hidden_by_default")]
    #[schema(default = true)]
    pub hidden: bool,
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
        if self.spec.has_learners() {
            let message = "a challenge hands out traces, so it is for miners only";
            return Err(Diagnostic::new(message).in_field("learners"));
        }
        let count = (plan.setting_count() / plan.entrants().len()) as u64 * u64::from(rounds(plan));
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
        } else {
            return check_measure(plan).map(|()| count);
        };
        Err(Diagnostic::new(message).in_field(field))
    }
}

/// The instances of one class, strategy and number of traces. A log that is handed out whole has one.
pub(super) fn rounds(plan: &Plan) -> u32 {
    if plan.mines_whole_log(0) { 1 } else { plan.spec().programs() }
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
