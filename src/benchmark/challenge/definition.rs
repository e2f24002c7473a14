//! Making a challenge's instances, once.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::running::mined_entry;
use super::{Entrant, Grades};
use crate::base::budget::{Budget, MEGABYTE};
use crate::base::diagnostic::{Diagnostic, grouped};
use crate::base::random::Seed;
use crate::benchmark::experiment::{self, EvidenceKind, Limits, Plan, Spec, Subject};
use crate::mining::programs::FIRST_GENERATOR_VERSION;
use crate::mining::scoring::Measure;
use crate::models::automata::{Nfa, TraceSet};
use crate::models::formats::{self, Content, ReadOptions, Target};

const MAX_INSTANCES: u64 = 2000;
const MAX_DESCRIPTION_LENGTH: usize = 2000;
const MAX_BYTES: usize = 128 * MEGABYTE;
/// For making a challenge, and for scoring one submission. Someone is waiting for both.
pub(super) const MAX_SECONDS: u64 = 120;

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
            ("measures", "a leaderboard ranks by F1, and `nesting` has none".to_owned())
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

/// One set of traces to mine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Instance {
    /// Names its traces, and the model that is submitted for it.
    pub name: String,
    pub class: String,
    pub strategy: String,
    pub traces: u32,
    /// The longest trace that counts in its score.
    pub max_length: usize,
}

/// All that may be told about a challenge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Rules {
    pub name: String,
    pub description: String,
    /// Whether the references are kept from everyone.
    pub hidden: bool,
    /// Null if the references are hidden.
    pub seed: Option<u64>,
    /// A seed gives the same instances again only under this version of the generator.
    #[serde(default = "first_generator_version")]
    pub generator_version: u32,
    pub measure: String,
    /// Whether several instances have one reference, so that entrants can pool their traces.
    pub shares_references: bool,
    /// The classes that are one system with several instances.
    #[serde(default)]
    pub repeated_systems: Vec<String>,
    /// What a miner may use for an instance, when the server runs it.
    pub limits: Limits,
    pub instances: Vec<Instance>,
}

fn first_generator_version() -> u32 {
    FIRST_GENERATOR_VERSION
}

impl Rules {
    /// About the most that a miner's results take to store, with a log for each instance.
    pub fn bytes_of_a_report(&self) -> u64 {
        1500 * self.instances.len() as u64
    }
}

/// An instance's traces and reference, each in our own JSON. They are stored, not regenerated,
/// so a challenge outlives changes to the generator, and a secret seed need not be kept.
#[derive(Clone, Debug)]
pub struct Material {
    pub traces: String,
    pub reference: String,
}

impl Material {
    pub(super) fn read_traces(&self) -> Result<TraceSet, Diagnostic> {
        Ok(formats::read(self.traces.as_bytes(), &ReadOptions::default())?.into_traces()?.content)
    }

    pub(super) fn read_reference(&self) -> Result<Nfa, Diagnostic> {
        Ok(formats::read(self.reference.as_bytes(), &ReadOptions::default())?.into_fsa()?.content)
    }

    pub fn bytes(&self) -> usize {
        self.traces.len() + self.reference.len()
    }
}

/// A new challenge.
#[derive(Debug)]
pub struct Frozen {
    pub rules: Rules,
    /// One for each instance.
    pub materials: Vec<Material>,
    /// Each built-in miner's name and results.
    pub baselines: Vec<(String, Grades)>,
    /// The baselines that are programs. They may be slow, so they are run later.
    pub entrants: Vec<Entrant>,
}

impl Frozen {
    /// About what it takes to store.
    pub fn bytes(&self) -> u64 {
        let baselines = self.baselines.iter().map(|(_, grades)| grades.bytes());
        let later = self.entrants.len() as u64 * self.rules.bytes_of_a_report();
        later
            + self
                .materials
                .iter()
                .map(|material| material.bytes() as u64)
                .chain(baselines)
                .sum::<u64>()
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
    let (built_in, own): (Vec<_>, Vec<_>) =
        (0..plan.entrants().len()).partition(|&miner| plan.miner_info(miner).is_none());
    let mut baselines = vec![Vec::new(); built_in.len()];
    let (programs, miners) = (plan.spec().programs, plan.entrants().len());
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
            for (entries, &miner) in baselines.iter_mut().zip(&built_in) {
                let experiment::Entrant::Miner(miner) = &plan.entrants()[miner].value else {
                    continue;
                };
                entries.push(mined_entry(
                    &**miner,
                    &limits.start(),
                    &instance,
                    &plan.measures()[0],
                    &system.reference,
                    &traces,
                ));
                budget.check().map_err(|reason| too_much(reason.to_string()))?;
            }
            let material = Material {
                traces: formats::write(&Content::Traces(traces), Target::Json)?,
                reference: formats::write(
                    &Content::Fsa(Nfa::clone(&system.reference)),
                    Target::Json,
                )?,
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
        generator_version: plan.versions().generator,
        measure: plan.measures()[0].complete.clone(),
        shares_references: !repeated_systems.is_empty(),
        repeated_systems,
        limits,
        instances,
    };
    let named = built_in.iter().map(|&miner| &plan.entrants()[miner]).zip(baselines);
    let baselines = named
        .map(|(miner, entries)| (miner.complete.clone(), Grades::new(&rules, entries, Vec::new())))
        .collect();
    let entrants = own
        .iter()
        .map(|&miner| Entrant::new(&plan.entrants()[miner], plan.miner_info(miner)))
        .collect();
    Ok(Frozen { rules, materials, baselines, entrants })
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
