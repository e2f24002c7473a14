//! Making a challenge's instances, once.

use std::time::Duration;

use serde::Deserialize;
use utoipa::ToSchema;

use super::grading::MAX_SECONDS;
use super::{EnteredMiner, Grader, Grades, Instance, Material, Rules};
use crate::base::budget::{Budget, MEGABYTE};
use crate::base::diagnostic::{Diagnostic, grouped};
use crate::base::random::Seed;
use crate::benchmark::experiment::{EvidenceKind, Limits, Plan, Spec, Subject};
use crate::mining::scoring::Measure;
use crate::models::automata::Nfa;
use crate::models::formats::{self, Content, Target};

const MAX_INSTANCES: u64 = 2000;
const MAX_DESCRIPTION_LENGTH: usize = 2000;
const MAX_BYTES: usize = 128 * MEGABYTE;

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
        let count = plan.trial_count() / plan.entrants().len() as u64;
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
        } else if (0..plan.classes().len()).any(|class| plan.is_log(class)) {
            ("systems", "a log has no reference to score against; use automata".to_owned())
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
            return Ok(count);
        };
        Err(Diagnostic::new(message).in_field(field))
    }
}

/// A new challenge.
#[derive(Debug)]
pub struct Frozen {
    pub rules: Rules,
    /// One for each instance.
    pub materials: Vec<Material>,
    /// Those that are programs may be slow, so they have no grades and are run later.
    pub baselines: Vec<(EnteredMiner, Option<Grades>)>,
}

impl Frozen {
    /// About what it takes to store.
    pub fn bytes(&self) -> u64 {
        let report = |grades: &Option<Grades>| {
            grades.as_ref().map_or(self.rules.bytes_of_a_report(), Grades::bytes)
        };
        let reports = self.baselines.iter().map(|(_, grades)| report(grades));
        self.materials.iter().map(|material| material.bytes() as u64).chain(reports).sum()
    }
}

/// Draws the instances of a plan of `spec`, and runs its built-in miners on them.
/// `secret` takes the place of the seed if the references are hidden.
pub fn freeze(spec: &ChallengeSpec, plan: &Plan, secret: Seed) -> Result<Frozen, Diagnostic> {
    let count = spec.instance_count(plan)?;
    let seed = if spec.hidden { secret } else { plan.seed() };
    let budget = Budget::new(Duration::from_secs(MAX_SECONDS), 1024 * MEGABYTE);
    let limits = plan.spec().limits;
    let too_much = |cause: String| {
        Diagnostic::new(format!("the instances cannot be made: {cause}")).in_field("programs")
    };
    let (mut instances, mut materials, mut bytes) = (Vec::new(), Vec::new(), 0);
    let (programs, miners) = (plan.spec().programs(), plan.entrants().len());
    let per_class = plan.evidence().len() * plan.trace_counts().len();
    for (combination, setting) in
        (0..plan.setting_count()).step_by(miners).map(|number| plan.setting(number)).enumerate()
    {
        for program in 0..programs {
            // No program comes twice, or its traces under two strategies could be pooled.
            let index = (combination % per_class) as u32 * programs + program;
            let (strategy, asked) =
                (&plan.evidence()[setting.evidence], plan.trace_counts()[setting.traces]);
            let EvidenceKind::Traces(sampling) = strategy.value else { continue };
            let system = plan
                .system(setting.class, seed, index, &budget)
                .map_err(|failure| too_much(failure.detail))?;
            let traces = system
                .traces(sampling, asked as usize, &budget)
                .map_err(|error| too_much(error.to_string()))?;
            let instance = Instance {
                name: format!("instance-{:01$}", instances.len() + 1, count.to_string().len()),
                class: class_name(plan, setting.class, spec.hidden),
                strategy: strategy.label.clone(),
                traces: asked,
                max_length: system.max_length,
            };
            let reference = Content::Fsa(Nfa::clone(&system.reference));
            let material = Material {
                traces: formats::write(&Content::Traces(traces), Target::Json)?.into(),
                reference: Some(formats::write(&reference, Target::Json)?.into()),
            };
            bytes += material.bytes();
            if bytes > MAX_BYTES {
                return Err(too_much(format!(
                    "they take more than {}",
                    formats::size_text(MAX_BYTES)
                )));
            }
            instances.push(instance);
            materials.push(material);
        }
    }
    let has_rounds = per_class * programs as usize > 1;
    let systems = plan.spec().classes.len()..plan.classes().len();
    let repeated_systems: Vec<String> =
        systems.filter(|_| has_rounds).map(|class| class_name(plan, class, spec.hidden)).collect();
    let rules = Rules {
        name: plan.spec().name.clone(),
        description: spec.description.clone(),
        hidden: spec.hidden,
        seed: (!spec.hidden).then_some(plan.spec().seed),
        generator_version: plan.versions().latest()[0],
        measure: plan.measures()[0].complete.clone(),
        shares_references: !repeated_systems.is_empty(),
        repeated_systems,
        limits,
        instances,
    };
    let mut baselines = Vec::new();
    for (index, miner) in plan.entrants().iter().enumerate() {
        let program = plan.miner_info(index);
        let mut grades = None;
        if program.is_none() {
            let grader = Grader::new(&rules, &materials, miner.clone(), Vec::new())?;
            let instances = grader.grade_all(&budget).ok_or_else(|| {
                too_much(format!("with their baselines, they take over {MAX_SECONDS} CPU seconds"))
            })?;
            grades = Some(Grades { instances, ignored_files: Vec::new() });
        }
        baselines.push((EnteredMiner::new(miner, program), grades));
    }
    // Those with grades come first, and so lead among equals.
    baselines.sort_by_key(|(_, grades)| grades.is_none());
    Ok(Frozen { rules, materials, baselines })
}

/// The name of a user's automaton could give it away.
fn class_name(plan: &Plan, class: usize, is_hidden: bool) -> String {
    match &plan.classes()[class] {
        choice if is_hidden && matches!(choice.value, Subject::Supplied(_)) => {
            format!("system-{}", class + 1 - plan.spec().classes.len())
        }
        choice => choice.label.clone(),
    }
}
