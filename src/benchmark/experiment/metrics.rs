//! The metrics that a trial has besides its scores, and which metrics an experiment has.

use super::{Entrant, Plan, Row};
use crate::base::parameters::Choice;
use crate::base::stats::Averaging;
use crate::mining::scoring::{Better, Measure, Metric, MetricUnit};

/// A metric that only describes trials.
const fn described(name: &'static str, title: &'static str, unit: MetricUnit) -> Metric {
    Metric {
        name,
        title,
        abbreviation: title,
        unit,
        range: [0.0, f64::INFINITY],
        better: Better::Lower,
        failure: None,
        averaging: Averaging::Arithmetic,
    }
}

/// What it costs to reach the right model, which a failed run never does.
const fn cost(name: &'static str, title: &'static str) -> Metric {
    Metric { failure: Some(f64::INFINITY), ..described(name, title, MetricUnit::Cost) }
}

pub static STATES: Metric =
    Metric { abbreviation: "S", ..described("states", "states", MetricUnit::Count) };
pub static REFERENCE_STATES: Metric =
    described("reference_states", "reference states", MetricUnit::Count);
pub static CPU_SECONDS: Metric = described("cpu_seconds", "CPU time", MetricUnit::Seconds);
pub static STARTUP_SECONDS: Metric =
    described("startup_seconds", "start-up time", MetricUnit::Seconds);
pub static MINING_SECONDS: Metric = described("mining_seconds", "mining time", MetricUnit::Seconds);
pub static CORRECT: Metric =
    Metric { unit: MetricUnit::Share, ..Metric::score("correct", "correctness", "Correct") };
pub static SYMBOLS: Metric = Metric { abbreviation: "All symbols", ..cost("symbols", "symbols") };
pub static SYMBOLS_UNTIL_CORRECT: Metric = Metric {
    abbreviation: "Until correct",
    ..cost("symbols_until_correct", "symbols until correct")
};
pub static ROUNDS: Metric = described("rounds", "Rounds", MetricUnit::Count);
pub static LEARNING_RESETS: Metric =
    described("learning_resets", "Learning resets", MetricUnit::Cost);
pub static LEARNING_SYMBOLS: Metric =
    described("learning_symbols", "Learning symbols", MetricUnit::Cost);
pub static TESTING_RESETS: Metric = described("testing_resets", "Testing resets", MetricUnit::Cost);
pub static TESTING_SYMBOLS: Metric =
    described("testing_symbols", "Testing symbols", MetricUnit::Cost);

/// They describe a trial however it counts.
pub static OF_EVERY_TRIAL: [&Metric; 3] = [&STATES, &REFERENCE_STATES, &CPU_SECONDS];

/// They add up to the CPU time, and describe a trial as that does.
pub static PARTS_OF_TIME: [&Metric; 2] = [&STARTUP_SECONDS, &MINING_SECONDS];

/// Whether a metric is a fact of the trial, whatever its measure and however it counts.
pub fn describes_trial(metric: &Metric) -> bool {
    OF_EVERY_TRIAL.contains(&metric) || PARTS_OF_TIME.contains(&metric)
}

/// They are in the order of a measure's metrics, so learners are ranked by `SYMBOLS` by default.
static OF_A_LEARNER: [&Metric; 8] = [
    &ROUNDS,
    &LEARNING_RESETS,
    &LEARNING_SYMBOLS,
    &TESTING_RESETS,
    &TESTING_SYMBOLS,
    &CORRECT,
    &SYMBOLS_UNTIL_CORRECT,
    &SYMBOLS,
];

type Reader = fn(&Row) -> Option<f64>;

/// Where a row has each metric that is no score.
static READERS: [(&Metric, Reader); 13] = [
    (&STATES, |row| Some(row.states? as f64)),
    (&REFERENCE_STATES, |row| Some(row.reference_states? as f64)),
    (&CPU_SECONDS, |row| row.cpu_seconds),
    (&STARTUP_SECONDS, |row| row.startup_seconds),
    (&MINING_SECONDS, |row| Some(row.cpu_seconds? - row.startup_seconds?)),
    (&CORRECT, |row| Some(row.learned.as_ref()?.correct.into())),
    (&SYMBOLS, |row| Some(row.learned.as_ref()?.total().symbols as f64)),
    (&SYMBOLS_UNTIL_CORRECT, |row| Some(row.learned.as_ref()?.symbols_until_correct? as f64)),
    (&ROUNDS, |row| Some(row.learned.as_ref()?.rounds as f64)),
    (&LEARNING_RESETS, |row| Some(row.learned.as_ref()?.learning.resets as f64)),
    (&LEARNING_SYMBOLS, |row| Some(row.learned.as_ref()?.learning.symbols as f64)),
    (&TESTING_RESETS, |row| Some(row.learned.as_ref()?.testing.resets as f64)),
    (&TESTING_SYMBOLS, |row| Some(row.learned.as_ref()?.testing.symbols as f64)),
];

impl Row {
    /// Gives `None` if the trial ended without it, or it is undefined.
    pub fn value(&self, metric: &Metric) -> Option<f64> {
        match READERS.iter().find(|(known, _)| *known == metric) {
            Some((_, read)) => read(self),
            None => self.result.as_ref().ok()?.value(metric),
        }
    }
}

impl Entrant {
    /// The metrics of how it came by its model.
    pub fn cost_metrics(&self) -> &'static [&'static Metric] {
        match self {
            Self::Miner(_) | Self::Models(_) => &[],
            Self::Learner(_) => &OF_A_LEARNER,
        }
    }
}

impl Plan {
    /// The classes that are compared together under a measure. They are those that it applies to,
    /// or all if each has another in its place. Costs are alike in every class.
    pub fn classes_under(&self, measure: usize) -> Vec<usize> {
        let applies = |&class: &usize| {
            self.measure(class, measure).value == self.measures()[measure].value
                && !self.scores_in(class, measure).is_empty()
        };
        let own = Vec::from_iter((0..self.classes().len()).filter(applies));
        let takes_all = own.is_empty() || !self.cost_metrics().is_empty();
        if takes_all { (0..self.classes().len()).collect() } else { own }
    }

    /// What to call one of the spec's measures. Where no class has it, it is the one in its place.
    pub fn measure_shown(&self, measure: usize) -> &Choice<Measure> {
        let class = self.classes_under(measure)[0];
        if self.is_log(class) { self.measure(class, measure) } else { &self.measures()[measure] }
    }

    /// The metrics that a measure gives in any class. Those of the measure itself come first.
    pub fn scores_of(&self, measure: usize) -> Vec<&'static Metric> {
        let classes = self.classes_under(measure).into_iter().chain(0..self.classes().len());
        distinct(classes.flat_map(|class| self.scores_in(class, measure)).copied())
    }

    /// What ranks entrants on some classes by default: the last metric that all of them give.
    pub fn lead_metric(&self, classes: &[usize], measure: usize) -> Option<&'static Metric> {
        let is_common = |metric: &&Metric| {
            classes.iter().all(|&class| self.metrics_in(class, measure).contains(metric))
        };
        let of_first = self.metrics_in(*classes.first()?, measure);
        of_first.into_iter().filter(|metric| metric.ranks()).rfind(is_common)
    }

    /// The metrics that any measure gives in any class.
    pub fn all_scores(&self) -> Vec<&'static Metric> {
        distinct((0..self.measures().len()).flat_map(|measure| self.scores_of(measure)))
    }

    /// The metrics of how its entrants came by their models.
    pub fn cost_metrics(&self) -> &'static [&'static Metric] {
        self.entrants()[0].value.cost_metrics()
    }

    /// The start-up and the mining, if some miner is a program. Otherwise all time is mining.
    pub fn parts_of_time(&self) -> &'static [&'static Metric] {
        let has_miners = self.cost_metrics().is_empty();
        if has_miners && !self.own_miners().is_empty() { &PARTS_OF_TIME } else { &[] }
    }

    /// Whether an entrant is a built-in miner, which is called and not started.
    pub fn needs_no_startup(&self, entrant: usize) -> bool {
        let is_miner = matches!(self.entrants()[entrant].value, Entrant::Miner(_));
        is_miner && self.miner_info(entrant).is_none()
    }

    /// Every metric that a row of a class and measure can have.
    pub fn metrics_in(&self, class: usize, measure: usize) -> Vec<&'static Metric> {
        [&OF_EVERY_TRIAL, self.parts_of_time(), self.scores_in(class, measure), self.cost_metrics()]
            .concat()
    }

    /// What entrants can be ranked by under a measure. The first is the default.
    pub fn ranking_metrics(&self, measure: usize) -> Vec<&'static Metric> {
        let compared = self.classes_under(measure);
        let from_last = |class: usize| self.metrics_in(class, measure).into_iter().rev();
        let lead = self.lead_metric(&compared, measure);
        let all = compared.into_iter().chain(0..self.classes().len()).flat_map(from_last);
        distinct(lead.into_iter().chain(all).filter(|metric| metric.ranks()))
    }

    /// Whether an entrant that gave a model has lost a metric all the same: its model has no
    /// trace, or it is wrong and the metric is what a right one costs.
    pub fn is_forfeited(&self, row: &Row, metric: &Metric) -> bool {
        if self.cost_metrics().contains(&metric) {
            let is_wrong = row.learned.as_ref().is_some_and(|run| !run.correct);
            return is_wrong && metric.unit == MetricUnit::Cost && metric.ranks();
        }
        let class = self.trial(row.trial).setting.class;
        let Ok(scores) = &row.result else { return false };
        // Entrants join a challenge over time, and the means of all must be over the same instances.
        if self.is_frozen() {
            return scores.value(metric).is_none();
        }
        let evidence = &self.evidence()[self.trial(row.trial).setting.evidence].value;
        // Without true chances no model has a perplexity, so none is to blame.
        if metric.needs_chances() && !self.is_log(class) && !evidence.defines_chances() {
            return false;
        }
        let is_program = self.classes()[class].value.is_generated();
        self.scores_in(class, row.measure).contains(&metric)
            && self.measure(class, row.measure).value.blames_model(metric, scores, is_program)
    }
}

fn distinct(metrics: impl Iterator<Item = &'static Metric>) -> Vec<&'static Metric> {
    let mut seen = Vec::new();
    for metric in metrics {
        if !seen.contains(&metric) {
            seen.push(metric);
        }
    }
    seen
}
