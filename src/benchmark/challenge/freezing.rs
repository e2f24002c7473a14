//! Making a challenge's instances, once.

use std::sync::Arc;
use std::time::Duration;

use super::definition::check_measure;
use super::disguise::without_labels;
use super::grading::MAX_SECONDS;
use super::{ChallengeSpec, EnteredMiner, FrozenLog, Grader, Grades, Instance, Material, Rules};
use crate::base::budget::{Budget, MEGABYTE};
use crate::base::diagnostic::Diagnostic;
use crate::base::random::Seed;
use crate::benchmark::experiment::{EvidenceKind, Plan, Setting, Subject};
use crate::models::automata::{Nfa, TraceSet};
use crate::models::formats::{self, Content, Target};

/// Instances whose traces are not drawn have this as their strategy.
const GIVEN: &str = "given";
const MAX_BYTES: usize = 128 * MEGABYTE;

/// A new challenge.
#[derive(Debug)]
pub struct Frozen {
    pub rules: Rules,
    /// One for each instance.
    pub materials: Vec<Material>,
    /// Programs and learners may be slow, so they have no grades and are run later.
    pub baselines: Vec<(EnteredMiner, Option<Grades>)>,
}

impl Frozen {
    /// About what it takes to store.
    pub fn bytes(&self) -> u64 {
        let reports =
            self.baselines.iter().map(|(_, it)| self.rules.bytes_of_submission(it.as_ref()));
        self.materials.iter().map(|material| material.bytes() as u64).chain(reports).sum()
    }
}

/// Draws the instances of a plan of `spec`, and runs its built-in miners on them.
/// `secret` takes the place of the seed if the references are hidden.
pub fn freeze(spec: &ChallengeSpec, plan: &Plan, secret: Seed) -> Result<Frozen, Diagnostic> {
    let count = spec.instance_count(plan)?;
    let learning = spec.learning(plan)?;
    let competition = spec.competition(plan)?;
    let seed = if spec.hidden { secret } else { plan.seed() };
    let budget = Budget::new(Duration::from_secs(MAX_SECONDS), 1024 * MEGABYTE);
    let classes = (0..plan.classes().len()).filter(|&class| plan.is_log(class));
    let logs = classes.map(|class| plan.fixed_log(class, seed)).collect::<Result<Vec<_>, _>>()?;
    let (mut instances, mut materials, mut bytes) = (Vec::new(), Vec::new(), 0);
    let rounds = spec.rounds(plan);
    let programs = rounds.len() as u32;
    let miners = plan.entrants().len();
    let per_class = plan.setting_count() / miners / plan.classes().len();
    for (combination, setting) in
        (0..plan.setting_count()).step_by(miners).map(|number| plan.setting(number)).enumerate()
    {
        for (program, &stage) in (0..).zip(&rounds) {
            // No program comes twice, or its traces under two strategies could be pooled.
            let index = (combination % per_class) as u32 * programs + program;
            let (traces, strategy, material) = match logs.get(setting.class) {
                Some(log) => {
                    let asked = plan.spec().traces.as_ref().map(|counts| counts[setting.traces]);
                    let material = material(log.traces(index, asked), log.json.clone())?;
                    (asked.unwrap_or(log.trace_count() as u32), GIVEN, material)
                }
                None if learning.is_some() => (
                    0,
                    plan.evidence_label(setting),
                    machine(plan, setting.class, spec.hidden, seed, index, &budget)?,
                ),
                None => (
                    plan.trace_counts()[setting.traces],
                    plan.evidence_label(setting),
                    drawn(plan, setting, seed, index, &budget)?,
                ),
            };
            bytes += material.bytes();
            if bytes > MAX_BYTES {
                let limit = formats::size_text(MAX_BYTES);
                return Err(too_much(format!("they take more than {limit}")));
            }
            instances.push(Instance {
                name: format!("instance-{:01$}", instances.len() + 1, count.to_string().len()),
                class: class_name(plan, setting.class, spec.hidden),
                strategy: strategy.to_owned(),
                traces,
                max_length: plan.max_length(setting.class).filter(|_| traces > 0).unwrap_or(0),
                stage,
            });
            materials.push(material);
        }
    }
    let has_rounds = per_class * programs as usize > 1;
    let systems = (0..plan.classes().len()).filter(|&at| !plan.classes()[at].value.is_generated());
    let repeated_systems: Vec<String> =
        systems.filter(|_| has_rounds).map(|class| class_name(plan, class, spec.hidden)).collect();
    let data_sets = logs.iter().map(|log| FrozenLog {
        traces: log.trace_count(),
        is_handed_out_whole: plan.spec().traces.is_none(),
        info: log.info(),
    });
    let rules = Rules {
        name: plan.spec().name.clone(),
        description: spec.description.clone(),
        hidden: spec.hidden,
        seed: (!spec.hidden).then_some(plan.spec().seed),
        generator_version: plan.versions().latest()[0],
        measure: plan.measure_shown(0).complete.clone(),
        shares_references: !repeated_systems.is_empty(),
        repeated_systems,
        data_sets: data_sets.collect(),
        learning,
        competition,
        limits: plan.spec().limits,
        instances,
    };
    // The fold that became a log's test traces may have none of its few negative ones.
    check_measure(&rules.plan_of_results("", 0)?)?;
    let baselines = baselines(plan, &rules, &materials, &budget)?;
    Ok(Frozen { rules, materials, baselines })
}

fn too_much(cause: String) -> Diagnostic {
    Diagnostic::new(format!("the instances cannot be made: {cause}")).in_field("programs")
}

fn material(traces: TraceSet, truth: Arc<str>) -> Result<Material, Diagnostic> {
    let traces = formats::write(&Content::Traces(traces), Target::Json)?;
    Ok(Material { traces: traces.into(), reference: Some(truth) })
}

fn drawn(
    plan: &Plan,
    setting: Setting,
    seed: Seed,
    index: u32,
    budget: &Budget,
) -> Result<Material, Diagnostic> {
    let EvidenceKind::Traces(sampling) = plan.evidence()[setting.evidence].value else {
        return Err(too_much("an oracle draws no traces".to_owned()));
    };
    let system =
        plan.system(setting.class, seed, index, budget).map_err(|it| too_much(it.detail))?;
    let count = plan.trace_counts()[setting.traces] as usize;
    let traces = system.traces(sampling, count, budget).map_err(|it| too_much(it.to_string()))?;
    let reference = Content::Fsa(Nfa::clone(&system.reference));
    material(traces, formats::write(&reference, Target::Json)?.into())
}

/// The labels of a fixed machine could give it away.
fn machine(
    plan: &Plan,
    class: usize,
    is_hidden: bool,
    seed: Seed,
    index: u32,
    budget: &Budget,
) -> Result<Material, Diagnostic> {
    let machine = plan.machine_to_freeze(class, seed, index, budget);
    let mut machine = machine.map_err(|failure| too_much(failure.detail))?;
    if is_hidden && !plan.classes()[class].value.is_generated() {
        machine = without_labels(&machine, seed.named("labels").numbered(class as u64));
    }
    Material::of_machine(&machine)
}

fn baselines(
    plan: &Plan,
    rules: &Rules,
    materials: &[Material],
    budget: &Budget,
) -> Result<Vec<(EnteredMiner, Option<Grades>)>, Diagnostic> {
    let mut baselines = Vec::new();
    for (index, miner) in plan.entrants().iter().enumerate() {
        let program = plan.miner_info(index);
        let mut grades = None;
        if program.is_none() && rules.learning.is_none() {
            let grader = Grader::new(rules, materials, miner.clone(), Vec::new())?;
            let instances = grader.grade_all(budget).ok_or_else(|| {
                too_much(format!("with their baselines, they take over {MAX_SECONDS} CPU seconds"))
            })?;
            grades = Some(Grades { instances, ignored_files: Vec::new() });
        }
        baselines.push((EnteredMiner::new(miner, program), grades));
    }
    // Those with grades come first, and so lead among equals.
    baselines.sort_by_key(|(_, grades)| grades.is_none());
    Ok(baselines)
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
