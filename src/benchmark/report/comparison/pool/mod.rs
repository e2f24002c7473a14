//! The trials of one or more experiments on the same instances, under one measure.

mod warnings;

use std::ops::Range;
use std::sync::Arc;

use super::instances::Alignment;
use super::origin::Origin;
use super::roster::{Place, Roster};
use super::selection::{Conditions, find};
use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::benchmark::experiment::{Outcome, Plan, Row, Setting, Vocabulary};
use crate::benchmark::report::aggregator::{Reading, averages_rounds};
use crate::benchmark::report::curves::describing_metrics;
use crate::benchmark::report::sweeps::Variant;
use crate::benchmark::report::view::{measure_caveat, measure_text};
use crate::mining::scoring::Metric;

pub const MAX_EXPERIMENTS: usize = 20;
/// Trials are limited because every one is held in memory.
const MAX_TRIALS: u64 = 1_000_000;
/// Miners are limited because every pair of them is tested.
pub const MAX_MINERS: usize = 100;

/// What a comparison needs of a row.
#[derive(Clone, Debug)]
pub(crate) struct Observation {
    pub outcome: Outcome,
    /// There is one for each of [`Pool::metrics`].
    pub readings: Box<[Reading]>,
    /// There is one for each of [`Pool::describing_metrics`].
    descriptions: Box<[Option<f64>]>,
    pub is_estimate: bool,
    /// Whether the model lacks labels that it was scored on.
    pub lacks_labels: bool,
    /// Whether the model has labels that the system lacks.
    pub has_foreign_labels: bool,
    /// Whether it is a run that ended in a wrong model.
    pub is_wrong: bool,
}

/// The trials of one experiment.
#[derive(Clone, Debug)]
struct Part {
    origin: Origin,
    alignment: Alignment,
    measure: usize,
    /// It is indexed by the trial's number.
    trials: Vec<Option<Observation>>,
}

/// What is left of a pool once its miners are tuned.
#[derive(Debug)]
pub(super) struct Narrowing {
    pub miners: Vec<String>,
    /// For each of those and each class, the miner of the whole pool whose trials it has.
    pub stand_ins: Vec<Vec<usize>>,
    /// The programs or rounds of each class that are compared.
    pub programs: Vec<Range<u32>>,
    /// Whether each system has had a say in the settings for the others.
    pub leaves_one_out: bool,
    /// What each table and chart says of the tuning.
    pub caveat: String,
}

/// Its classes, strategies and numbers of traces are those of its first experiment. A
/// [`Setting`] has indices into them, and into [`Pool::miners`].
#[derive(Clone, Debug)]
pub struct Pool {
    /// There is one for each experiment. Clones of the pool share them.
    parts: Vec<Arc<Part>>,
    roster: Roster,
    measures: Vec<String>,
    metrics: Vec<&'static Metric>,
    describing_metrics: Vec<&'static Metric>,
    /// These are what its plans cannot tell of their entrants.
    added_caveats: Vec<String>,
    /// If there is one, it numbers the miners in the place of the lists above.
    narrowing: Option<Arc<Narrowing>>,
}

impl Pool {
    /// As [`Pool::under`], with no condition but the measure.
    pub fn new(origins: Vec<Origin>, measure: Option<&str>) -> Result<Self, Diagnostic> {
        let measure = measure.map(String::from);
        Self::under(origins, &Conditions { measure, ..Conditions::default() })
    }

    /// Checks that the experiments fit together. The conditions choose the measure and what is
    /// ranked. It has no results until they are added.
    pub fn under(origins: Vec<Origin>, conditions: &Conditions) -> Result<Self, Diagnostic> {
        Self::check_count("experiments", origins.len())?;
        Self::of_any_number(origins, conditions)
    }

    /// As [`Pool::new`], for the rows of a leaderboard: two or more, with one entrant each.
    pub fn of_leaderboard(origins: Vec<Origin>) -> Result<Self, Diagnostic> {
        Self::of_any_number(origins, &Conditions::default())
    }

    fn of_any_number(origins: Vec<Origin>, conditions: &Conditions) -> Result<Self, Diagnostic> {
        let measure = conditions.measure.as_deref();
        check_limit(
            "trials",
            origins.iter().map(|origin| origin.plan.trial_count()).sum(),
            MAX_TRIALS,
        )?;
        let roster = Roster::new(&origins, conditions)?;
        let words = roster.vocabulary().unwrap_or(origins[0].plan.vocabulary());
        check_limit(&format!("{}s", words.entrant), roster.names.len() as u64, MAX_MINERS as u64)?;
        let alignments: Vec<_> = origins
            .iter()
            .map(|other| Alignment::new(&origins[0], other, roster.ranks_oracles()))
            .collect::<Result<_, _>>()?;
        let common = common_measures(&origins)?;
        let measures: Vec<String> = common.iter().map(|(label, _)| label.clone()).collect();
        // Rows of logs name the measure that stood in for the spec's, so that name is taken too.
        let plan = &origins[0].plan;
        let is_shown =
            |(_, places): &(_, Vec<usize>)| Some(&*plan.measure_shown(places[0]).label) == measure;
        let place = match common.iter().position(is_shown) {
            Some(place) => place,
            None => find("measure", measure, &measures)?.unwrap_or(0),
        };
        let chosen = &common[place].1;
        let metrics = origins[0].plan.ranking_metrics(chosen[0]);
        if metrics.is_empty() {
            return Err(Diagnostic::new("it applies to none of the classes").in_field("measure"));
        }
        // The start-up of a program matters also if the first experiment has none.
        let mut describing_metrics = describing_metrics(&origins[0].plan, chosen[0]);
        if origins[0].plan.parts_of_time().is_empty() {
            let mut parts = origins.iter().map(|origin| origin.plan.parts_of_time());
            describing_metrics.extend(parts.find(|parts| !parts.is_empty()).unwrap_or_default());
        }
        let part = |((origin, alignment), &measure): ((Origin, Alignment), &usize)| Part {
            trials: vec![None; origin.plan.trial_count() as usize],
            origin,
            alignment,
            measure,
        };
        let parts = origins.into_iter().zip(alignments).zip(chosen).map(part);
        Ok(Self {
            parts: parts.map(Arc::new).collect(),
            roster,
            measures,
            metrics,
            describing_metrics,
            added_caveats: Vec::new(),
            narrowing: None,
        })
    }

    /// `kind` is what the plans are of, and the field that lists them.
    pub fn check_count(kind: &str, count: usize) -> Result<(), Diagnostic> {
        if count == 0 {
            return Err(Diagnostic::new("choose at least one").in_field(kind));
        }
        check_limit(kind, count as u64, MAX_EXPERIMENTS as u64)
            .map_err(|error| error.in_field(kind))
    }

    /// Takes a row of the experiment at this place in the list. Other measures' are passed over.
    pub fn add(&mut self, experiment: usize, row: &Row) {
        let Part { origin: Origin { plan, .. }, measure, trials, .. } =
            Arc::make_mut(&mut self.parts[experiment]);
        let class = plan.trial(row.trial).setting.class;
        if let Some(slot) = trials.get_mut(row.trial as usize)
            && row.measure == plan.measure_in(class, *measure)
        {
            let read = |metric: &&Metric| Reading::of(plan, row, metric);
            *slot = Some(Observation {
                outcome: row.outcome(),
                readings: self.metrics.iter().map(read).collect(),
                descriptions: self.describing_metrics.iter().map(|it| row.value(it)).collect(),
                lacks_labels: row.unshared_labels.is_some_and(|it| it.only_in_reference > 0),
                has_foreign_labels: row.unshared_labels.is_some_and(|it| it.only_in_model > 0),
                is_estimate: row.result.as_ref().is_ok_and(|scores| !scores.exact),
                is_wrong: row.learned.as_ref().is_some_and(|run| !run.correct),
            });
        }
    }

    /// Takes whole sentences on some entrants, for each table and chart.
    pub fn add_caveats(&mut self, caveats: impl IntoIterator<Item = String>) {
        self.added_caveats.extend(caveats);
    }

    /// The first experiment's plan. Later experiments may have further miners.
    pub fn plan(&self) -> &Plan {
        &self.parts[0].origin.plan
    }

    pub fn origins(&self) -> impl Iterator<Item = &Origin> {
        self.parts.iter().map(|part| &part.origin)
    }

    pub(crate) fn roster(&self) -> &Roster {
        &self.roster
    }

    /// What its entrants, and the other parts of a comparison, are called.
    pub fn vocabulary(&self) -> &'static Vocabulary {
        self.roster.vocabulary().unwrap_or(self.plan().vocabulary())
    }

    /// How many strategies or oracles each entrant has trials with.
    pub(crate) fn evidence_count(&self) -> usize {
        if self.roster.ranks_oracles() { 1 } else { self.plan().evidence().len() }
    }

    /// The names of its entrants, whatever is ranked.
    pub fn miners(&self) -> &[String] {
        self.narrowing.as_ref().map_or(&self.roster.names, |narrowing| &narrowing.miners)
    }

    /// The settings of each miner. Those of a tuned pool no longer vary.
    pub(super) fn variants(&self) -> Vec<Variant> {
        match self.narrowing {
            Some(_) => self.miners().iter().map(|name| Variant::without_settings(name)).collect(),
            None => self.roster.variants.clone(),
        }
    }

    pub(super) fn narrowed(&self, narrowing: Narrowing) -> Self {
        Self { narrowing: Some(Arc::new(narrowing)), ..self.clone() }
    }

    /// See [`Narrowing::leaves_one_out`].
    pub(super) fn leaves_one_out(&self) -> bool {
        self.narrowing.as_ref().is_some_and(|narrowing| narrowing.leaves_one_out)
    }

    /// The programs or rounds of a class that are compared.
    pub(super) fn programs(&self, class: usize) -> Range<u32> {
        let all = 0..self.plan().spec().programs();
        self.narrowing.as_ref().map_or(all, |narrowing| narrowing.programs[class].clone())
    }

    /// Where the experiments have the entrant of a setting.
    fn places_of(&self, Setting { class, entrant, .. }: Setting) -> &[Place] {
        &self.roster.places
            [self.narrowing.as_ref().map_or(entrant, |it| it.stand_ins[entrant][class])]
    }

    /// The metrics that nothing is ranked by.
    pub(super) fn describing_metrics(&self) -> &[&'static Metric] {
        &self.describing_metrics
    }

    /// A trial's value of one of [`Pool::describing_metrics`].
    pub(super) fn description(&self, seen: &Observation, metric: &Metric) -> Option<f64> {
        seen.descriptions[self.describing_metrics.iter().position(|known| *known == metric)?]
    }

    /// What its entrants can be ranked by. The first is the default.
    pub fn metrics(&self) -> &[&'static Metric] {
        &self.metrics
    }

    /// Whether trials of a class can have a metric.
    pub(super) fn gives(&self, class: usize, metric: &Metric) -> bool {
        self.plan().metrics_in(class, self.parts[0].measure).contains(&metric)
    }

    pub(super) fn reading(&self, seen: &Observation, metric: &Metric) -> Reading {
        let place = self.metrics.iter().position(|known| *known == metric);
        let lacking = Reading { has_failed: seen.outcome != Outcome::Scored, ..Reading::default() };
        place.map_or(lacking, |place| seen.readings[place])
    }

    /// Whether its classes can be compared all at once. With hidden references a generated class
    /// counts by groups of instances, beside which a system would weigh more than on the leaderboard.
    pub fn pools_classes(&self) -> bool {
        let plan = self.plan();
        let classes = plan.classes().len();
        let systems = (0..classes).filter(|&class| averages_rounds(plan, class)).count();
        let mixes_weights = plan.hidden_group().is_some() && (1..classes).contains(&systems);
        classes > 1 && !mixes_weights
    }

    /// The classes that are compared at once. Scores under another measure must not join them.
    pub fn pooled_classes(&self) -> Vec<usize> {
        self.plan().classes_under(self.parts[0].measure)
    }

    /// What ranks by default on one class, or on all.
    pub(super) fn lead_metric(&self, class: Option<usize>) -> &'static Metric {
        let of_class = |class: usize| self.plan().lead_metric(&[class], self.parts[0].measure);
        class.and_then(of_class).unwrap_or(self.metrics[0])
    }

    /// The measures that every experiment has.
    pub fn measures(&self) -> &[String] {
        &self.measures
    }

    pub fn measure(&self) -> &str {
        &self.plan().measures()[self.parts[0].measure].label
    }

    /// The measure that scored one class, or all that are compared at once.
    pub(crate) fn measure_of(&self, class: Option<usize>) -> &str {
        let (plan, measure) = (self.plan(), self.parts[0].measure);
        match class.filter(|&class| plan.is_log(class)) {
            Some(log) => &plan.measure(log, measure).label,
            None => &plan.measure_shown(measure).label,
        }
    }

    pub(super) fn measure_text(&self) -> String {
        measure_text(self.plan(), self.parts[0].measure)
    }

    /// What the measure's figures are, if their names mislead.
    pub(crate) fn measure_caveat(&self) -> Option<String> {
        measure_caveat(self.plan(), self.parts[0].measure)
    }

    /// Every combination. A log has only the first strategy.
    pub(crate) fn settings(&self) -> impl Iterator<Item = Setting> {
        (0..self.miners().len()).flat_map(|miner| self.settings_of(miner))
    }

    fn settings_of(&self, miner: usize) -> impl Iterator<Item = Setting> {
        let all = (0..self.plan().setting_count()).map(|number| self.plan().setting(number));
        let evidence_count = self.evidence_count();
        all.filter(move |setting| setting.entrant == 0 && setting.evidence < evidence_count)
            .map(move |setting| Setting { entrant: miner, ..setting })
    }

    fn locate(&self, place: Place, setting: Setting, program: u32) -> (&Part, u64) {
        let part = &self.parts[place.part];
        let own = Setting {
            class: part.alignment.classes[setting.class],
            evidence: place.oracle.unwrap_or_else(|| part.alignment.strategies[setting.evidence]),
            traces: part.alignment.traces[setting.traces],
            entrant: place.entrant,
        };
        let plan = &part.origin.plan;
        (part, u64::from(program) * plan.setting_count() as u64 + plan.setting_number(own) as u64)
    }

    fn at(&self, place: Place, setting: Setting, program: u32) -> Option<&Observation> {
        let (part, number) = self.locate(place, setting, program);
        part.trials[number as usize].as_ref()
    }

    /// The first experiment that has run a trial. One that was cancelled may lack it.
    fn place_of(&self, setting: Setting, program: u32) -> Place {
        let places = self.places_of(setting);
        let has_run = |place: &Place| self.at(*place, setting, program).is_some();
        places.iter().copied().find(has_run).unwrap_or(places[0])
    }

    /// `None` if no experiment has run the trial.
    pub(crate) fn observation(&self, setting: Setting, program: u32) -> Option<&Observation> {
        self.places_of(setting).iter().find_map(|&place| self.at(place, setting, program))
    }

    /// The miner or learner of a setting, and its strategy or oracle, whichever is ranked.
    pub(super) fn names_in(&self, setting: Setting) -> [&str; 2] {
        let Place { part, entrant, oracle } = self.places_of(setting)[0];
        let plan = &self.parts[part].origin.plan;
        match oracle {
            Some(oracle) => [plan.entrant_label(entrant), &plan.evidence()[oracle].label],
            None => [&self.miners()[setting.entrant], self.plan().evidence_label(setting)],
        }
    }

    /// A trial's number in its own experiment, and the address of its page.
    pub(crate) fn trial(&self, setting: Setting, program: u32) -> (u64, Option<String>) {
        let (part, number) = self.locate(self.place_of(setting, program), setting, program);
        (number, part.origin.address.as_ref().map(|address| format!("{address}/trials/{number}")))
    }
}

/// The measures that all have in one version, each with its label and its place in each plan.
fn common_measures(origins: &[Origin]) -> Result<Vec<(String, Vec<usize>)>, Diagnostic> {
    let mut common = Vec::new();
    let mut lack = "they have no measure in common".to_owned();
    for (first_place, choice) in origins[0].plan.measures().iter().enumerate() {
        let place_in = |origin: &Origin| {
            origin.plan.measures().iter().position(|other| other.complete == choice.complete)
        };
        let Some(places) = origins.iter().map(place_in).collect::<Option<Vec<_>>>() else {
            continue;
        };
        let ours = origins[0].plan.scorer_version(first_place);
        let mut versions = origins.iter().zip(&places).map(|(it, &at)| it.plan.scorer_version(at));
        match versions.find(|&theirs| theirs != ours) {
            None => common.push((choice.label.clone(), places)),
            Some(theirs) => {
                let measure = quoted(&choice.label);
                lack = format!(
                    "their versions of the measure {measure} are {ours} and {theirs}; run the older one again"
                );
            }
        }
    }
    if common.is_empty() { Err(Diagnostic::new(lack).in_field("experiments")) } else { Ok(common) }
}

fn check_limit(what: &str, count: u64, limit: u64) -> Result<(), Diagnostic> {
    let (shown, most) = (grouped(count), grouped(limit));
    let message = format!("a comparison may have {most} {what}, and this has {shown}");
    (count <= limit).then_some(()).ok_or_else(|| Diagnostic::new(message).in_field("experiments"))
}
