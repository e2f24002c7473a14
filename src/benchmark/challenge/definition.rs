//! What a challenge can be made from.

use jiff::Timestamp;
use serde::Deserialize;
use utoipa::ToSchema;

use super::allowance::{MAX_SYMBOLS, USUAL_SYMBOLS};
use super::{Competition, CompetitionSpec, Learning, Stage};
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
    /// For learners: whether one may take part from elsewhere, through the API. It is true unless
    /// it is given, but false in a competition, since a client sees what its final runs cost.
    #[serde(default)]
    pub clients: Option<bool>,
    /// Makes it a competition, with a deadline and a final ranking.
    #[serde(default)]
    pub competition: Option<CompetitionSpec>,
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
        self.competition(plan)?;
        let [practice, finals] = self.rounds_by_stage(plan).map(u64::from);
        let count = (plan.setting_count() / plan.entrants().len()) as u64 * (practice + finals);
        let limits = plan.spec().limits;
        let most = Limits::default();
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

    /// The stage of each instance of one class, strategy and number of traces.
    pub(super) fn rounds(&self, plan: &Plan) -> Vec<Option<Stage>> {
        let [first, finals] = self.rounds_by_stage(plan).map(|count| count as usize);
        let first_stage = self.competition.as_ref().map(|_| Stage::Practice);
        [vec![first_stage; first], vec![Some(Stage::Final); finals]].concat()
    }

    /// How many of those are scored openly, and how many are final.
    fn rounds_by_stage(&self, plan: &Plan) -> [u32; 2] {
        let programs = plan.spec().programs();
        match &self.competition {
            // Practice scores would give away a fixed system, and its rounds could be pooled.
            Some(_) if has_fixed_systems(plan) => [0, 1],
            Some(competition) => [programs, competition.final_programs.unwrap_or(programs)],
            // A client would know a hidden machine from the round before.
            None if plan.mines_whole_log(0) || self.hides_fixed_machines(plan) => [1, 0],
            None => [programs, 0],
        }
    }

    /// Gives `None` if it is an ordinary challenge.
    pub(super) fn competition(&self, plan: &Plan) -> Result<Option<Competition>, Diagnostic> {
        let Some(spec) = &self.competition else { return Ok(None) };
        let refuse = |field: &str, cause: &str| Err(Diagnostic::new(cause).in_field(field));
        let has_fixed = has_fixed_systems(plan);
        let has_generated = plan.classes().iter().any(|class| class.value.is_generated());
        let per_class = plan.setting_count() / plan.entrants().len() / plan.classes().len();
        let refuse_pooling = |field: &str, remedy: &str| {
            let cause = "in a competition each system of your own is one final instance, so that \
                         entrants cannot pool what they get of it";
            refuse(field, &format!("{cause}; {remedy}"))
        };
        if !self.hidden {
            refuse(
                "hidden",
                "a competition must hide its references, or its final scores are no secret",
            )
        } else if spec.final_programs == Some(0) {
            refuse("competition.final_programs", "must be at least 1")
        } else if has_fixed && spec.final_programs.is_some_and(|count| count > 1) {
            refuse_pooling("competition.final_programs", "leave this out")
        } else if has_fixed && per_class > 1 && plan.trace_counts().len() > 1 {
            refuse_pooling("traces", "give one number of traces")
        } else if has_fixed && per_class > 1 {
            refuse_pooling("strategies", "choose one strategy")
        } else if has_fixed && has_generated && plan.spec().programs() > 1 {
            refuse_pooling(
                "programs",
                "give generated classes a competition of their own, or ask for 1",
            )
        } else {
            Competition::new(spec, Timestamp::now()).map(Some)
        }
    }

    fn hides_fixed_machines(&self, plan: &Plan) -> bool {
        self.hidden && self.spec.has_learners() && has_fixed_systems(plan)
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
                clients: self.clients.unwrap_or(self.competition.is_none()),
                generated_classes: settings.collect(),
            }))
        }
    }
}

fn has_fixed_systems(plan: &Plan) -> bool {
    plan.classes().iter().any(|class| !class.value.is_generated())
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
