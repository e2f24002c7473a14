//! The trials of one or more experiments on the same instances, under one measure.

use super::instances::Alignment;
use super::selection::find;
use crate::diagnostic::{Diagnostic, counted, grouped};
use crate::experiment::{Outcome, Plan, Row, Setting, Versions};

pub const MAX_EXPERIMENTS: usize = 20;
/// Every trial is held in memory.
const MAX_TRIALS: u64 = 1_000_000;
/// Every pair is tested.
const MAX_MINERS: usize = 100;

/// An experiment in a comparison.
#[derive(Debug)]
pub struct Origin {
    /// What messages call it, such as `experiment 3`.
    pub name: String,
    pub plan: Plan,
    pub versions: Versions,
    /// Of its page, if it has one.
    pub address: Option<String>,
}

/// What a comparison needs of a row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Observation {
    pub outcome: Outcome,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
    pub cpu_seconds: Option<f64>,
}

#[derive(Debug)]
struct Part {
    origin: Origin,
    alignment: Alignment,
    measure: usize,
    /// By the trial's number.
    trials: Vec<Option<Observation>>,
}

/// A miner's experiment, and its place in that experiment's list.
type Place = (usize, usize);

/// Its classes, strategies and numbers of traces are those of its first experiment. A
/// [`Setting`] has indices into them, and into [`Pool::miners`].
#[derive(Debug)]
pub struct Pool {
    parts: Vec<Part>,
    miners: Vec<String>,
    places: Vec<Place>,
    /// Each miner that a later experiment has too, and where.
    repeats: Vec<(usize, Place)>,
    measures: Vec<String>,
}

impl Pool {
    /// Checks that the experiments fit together. It has no results until they are added.
    pub fn new(origins: Vec<Origin>, measure: Option<&str>) -> Result<Self, Diagnostic> {
        Self::check_count(origins.len())?;
        if let Some(Origin { name, .. }) = origins.iter().find(|it| it.plan.has_learners()) {
            let message = format!("{name} is about learners, which its own report compares");
            return Err(Diagnostic::new(message).in_field("experiments"));
        }
        check_limit(
            "trials",
            origins.iter().map(|origin| origin.plan.trial_count()).sum(),
            MAX_TRIALS,
        )?;
        let alignments: Vec<_> = origins
            .iter()
            .map(|other| Alignment::new(&origins[0], other))
            .collect::<Result<_, _>>()?;
        let place_in = |origin: &Origin, complete: &str| {
            origin.plan.measures().iter().position(|measure| measure.complete == complete)
        };
        let common: Vec<(String, Vec<usize>)> = (origins[0].plan.measures().iter())
            .filter_map(|choice| {
                let places = origins.iter().map(|origin| place_in(origin, &choice.complete));
                Some((choice.label.clone(), places.collect::<Option<_>>()?))
            })
            .collect();
        if common.is_empty() {
            return Err(Diagnostic::new("they have no measure in common").in_field("experiments"));
        }
        let measures: Vec<String> = common.iter().map(|(label, _)| label.clone()).collect();
        let chosen = &common[find("measure", measure, &measures)?.unwrap_or(0)].1;
        let part = |((origin, alignment), &measure): ((Origin, Alignment), &usize)| Part {
            trials: vec![None; origin.plan.trial_count() as usize],
            origin,
            alignment,
            measure,
        };
        let parts = origins.into_iter().zip(alignments).zip(chosen).map(part).collect();
        let mut pool =
            Self { parts, miners: Vec::new(), places: Vec::new(), repeats: Vec::new(), measures };
        pool.gather_miners();
        check_limit("miners", pool.miners.len() as u64, MAX_MINERS as u64)?;
        Ok(pool)
    }

    pub fn check_count(experiments: usize) -> Result<(), Diagnostic> {
        if experiments == 0 {
            return Err(Diagnostic::new("choose at least one").in_field("experiments"));
        }
        check_limit("experiments", experiments as u64, MAX_EXPERIMENTS as u64)
    }

    fn gather_miners(&mut self) {
        let mut known = Vec::new();
        for (part, Part { origin, .. }) in self.parts.iter().enumerate() {
            for (index, choice) in origin.plan.miners().iter().enumerate() {
                match known.iter().position(|&(complete, _)| complete == &choice.complete) {
                    Some(miner) => self.repeats.push((miner, (part, index))),
                    None => {
                        known.push((&choice.complete, &choice.label));
                        self.places.push((part, index));
                    }
                }
            }
        }
        // Two versions of an uploaded miner may have been written alike.
        let is_shared = |label| known.iter().filter(|&&(_, other)| other == label).count() > 1;
        let name = |&(complete, label): &(&String, _)| {
            String::clone(if is_shared(label) { complete } else { label })
        };
        self.miners = known.iter().map(name).collect();
    }

    /// Takes a row of the experiment at this place in the list. Other measures' are passed over.
    pub fn add(&mut self, experiment: usize, row: &Row) {
        let Part { origin: Origin { plan, .. }, measure, trials, .. } = &mut self.parts[experiment];
        if let Some(slot) = trials.get_mut(row.trial as usize)
            && row.measure == plan.measure_in(plan.trial(row.trial).setting.class, *measure)
        {
            let score = row.result.as_ref().ok();
            *slot = Some(Observation {
                outcome: row.outcome(),
                precision: score.and_then(|score| score.precision),
                recall: score.and_then(|score| score.recall),
                f1: score.and_then(|score| score.f1),
                cpu_seconds: row.cpu_seconds,
            });
        }
    }

    /// The first experiment's. Its miners need not be all of them.
    pub fn plan(&self) -> &Plan {
        &self.parts[0].origin.plan
    }

    pub fn origins(&self) -> impl Iterator<Item = &Origin> {
        self.parts.iter().map(|part| &part.origin)
    }

    pub fn miners(&self) -> &[String] {
        &self.miners
    }

    /// Those that every experiment has.
    pub fn measures(&self) -> &[String] {
        &self.measures
    }

    pub fn measure(&self) -> &str {
        &self.plan().measures()[self.parts[0].measure].label
    }

    pub(super) fn measure_text(&self) -> String {
        crate::report::view::measure_text(&self.plan().measures()[self.parts[0].measure])
    }

    /// Every combination. A log has only the first strategy.
    pub(crate) fn settings(&self) -> impl Iterator<Item = Setting> {
        (0..self.miners.len()).flat_map(|miner| self.settings_of(miner))
    }

    fn settings_of(&self, miner: usize) -> impl Iterator<Item = Setting> {
        let all = (0..self.plan().setting_count()).map(|number| self.plan().setting(number));
        all.filter(|setting| setting.miner == 0).map(move |setting| Setting { miner, ..setting })
    }

    fn locate(&self, (part, miner): Place, setting: Setting, program: u32) -> (&Part, u64) {
        let part = &self.parts[part];
        let own = Setting {
            class: part.alignment.classes[setting.class],
            strategy: part.alignment.strategies[setting.strategy],
            traces: part.alignment.traces[setting.traces],
            miner,
        };
        let plan = &part.origin.plan;
        (part, u64::from(program) * plan.setting_count() as u64 + plan.setting_number(own) as u64)
    }

    fn at(&self, place: Place, setting: Setting, program: u32) -> Option<Observation> {
        let (part, number) = self.locate(place, setting, program);
        part.trials[number as usize]
    }

    /// `None` if the trial has not been run.
    pub(crate) fn observation(&self, setting: Setting, program: u32) -> Option<Observation> {
        self.at(self.places[setting.miner], setting, program)
    }

    /// A trial's number in its own experiment, and the address of its page.
    pub(crate) fn trial(&self, setting: Setting, program: u32) -> (u64, Option<String>) {
        let (part, number) = self.locate(self.places[setting.miner], setting, program);
        (number, part.origin.address.as_ref().map(|address| format!("{address}/trials/{number}")))
    }

    /// What putting the experiments together leaves out, or makes unfair.
    pub fn warnings(&self) -> Vec<String> {
        let limits = |origin: &Origin| origin.plan.spec().limits;
        let first = &self.parts[0].origin;
        let unfair = self.origins().filter(|other| limits(other) != limits(first)).map(|other| {
            format!(
                "The limits on time or memory differ between {} and {}.",
                first.name, other.name
            )
        });
        unfair.chain(self.repeats.iter().map(|&(miner, place)| self.repeat(miner, place))).collect()
    }

    fn repeat(&self, miner: usize, place: Place) -> String {
        let result = |seen: Observation| (seen.outcome, seen.precision, seen.recall, seen.f1);
        let differs = |setting, program| {
            let later = self.at(place, setting, program).map(result);
            later.is_some() && later != self.observation(setting, program).map(result)
        };
        let programs = 0..self.plan().spec().programs;
        let differing: usize = (self.settings_of(miner))
            .map(|setting| programs.clone().filter(|&program| differs(setting, program)).count())
            .sum();
        let [counts, other] =
            [self.places[miner].0, place.0].map(|part| &self.parts[part].origin.name);
        let agreement = match differing {
            0 => "agree with those".to_owned(),
            _ => format!("differ from those in {}", counted(differing, "trial")),
        };
        format!(
            "{} counts once, with its results in {counts}. Its results in {other} {agreement}.",
            self.miners[miner]
        )
    }
}

fn check_limit(what: &str, count: u64, limit: u64) -> Result<(), Diagnostic> {
    let (shown, most) = (grouped(count), grouped(limit));
    let message = format!("a comparison may have {most} {what}, and this has {shown}");
    (count <= limit).then_some(()).ok_or_else(|| Diagnostic::new(message).in_field("experiments"))
}
