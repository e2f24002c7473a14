//! Which metrics can be plotted against which swept values, and a user's choice among them.

use super::comparison::find;
use super::sweeps::{List, Sweep, Variant};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{CORRECT, CPU_SECONDS, Plan};
use crate::mining::scoring::{Metric, MetricUnit};

/// A chart of one metric against one swept value.
#[derive(Clone, Debug)]
pub struct Curves {
    pub sweep: Sweep,
    pub metric: &'static Metric,
}

impl Curves {
    /// Its name in files and pages, such as `f1_strategy-noise`.
    pub fn slug(&self) -> String {
        let is_unfit = |c: char| !c.is_ascii_alphanumeric() && c != '_';
        format!("{}_{}", self.metric.name, self.sweep.name().replace(is_unfit, "-"))
    }

    /// The part of a query that chooses it.
    pub fn query(&self) -> String {
        form_urlencoded::Serializer::new(String::new())
            .append_pair("plot", self.metric.name)
            .append_pair("against", &self.sweep.name())
            .finish()
    }

    /// Whether it is the chart that a comparison by this metric has as `learning-curves`.
    pub(crate) fn are_learning_curves_of(&self, metric: &Metric) -> bool {
        self.sweep.list == List::Traces && self.metric == metric
    }
}

/// The curves that some results have.
#[derive(Clone, Debug)]
pub struct CurvesOffer {
    pub sweeps: Vec<Sweep>,
    /// The first is the one that entrants are ranked by.
    pub metrics: Vec<&'static Metric>,
}

impl CurvesOffer {
    /// The curves that an experiment offers under one of its measures.
    pub fn of_plan(plan: &Plan, measure: usize) -> Self {
        let entrants = Vec::from_iter(plan.entrants().iter().map(Variant::new));
        let metrics = [plan.ranking_metrics(measure), describing_metrics(plan, measure)].concat();
        Self { sweeps: Sweep::all(plan, &entrants), metrics }
    }

    /// The first metric and the CPU time, against every swept value. A cost comes with the share
    /// of correct runs.
    pub fn usual(&self) -> Vec<Curves> {
        let first = self.metrics[0];
        let is_cost = first.unit == MetricUnit::Cost && self.metrics.contains(&&CORRECT);
        let metrics = [Some(first), is_cost.then_some(&CORRECT), Some(&CPU_SECONDS)];
        combinations(&self.sweeps, &Vec::from_iter(metrics.into_iter().flatten()))
    }

    /// As [`CurvesOffer::usual`], with the metric or the swept value that is named in their place.
    pub fn chosen(
        &self,
        plot: Option<&str>,
        against: Option<&str>,
    ) -> Result<Vec<Curves>, Diagnostic> {
        if self.sweeps.is_empty() && against.is_some_and(|name| !name.is_empty()) {
            return Err(Self::lack());
        }
        let metrics = Vec::from_iter(self.metrics.iter().map(|metric| metric.name.to_owned()));
        let sweeps = Vec::from_iter(self.sweeps.iter().map(Sweep::name));
        let sweeps = match find("against", against, &sweeps)? {
            Some(place) => &self.sweeps[place..=place],
            None => &self.sweeps,
        };
        Ok(match find("plot", plot, &metrics)? {
            Some(place) => combinations(sweeps, &[self.metrics[place]]),
            None => Self { sweeps: sweeps.to_vec(), metrics: self.metrics.clone() }.usual(),
        })
    }

    /// The error for results that have no curves.
    pub fn lack() -> Diagnostic {
        let cause = "no value is swept in these results; give a spec several `traces`, \
                     or a range such as `ktail:k=1..5` or `uniform:noise=0..0.2/0.05`";
        Diagnostic::new(cause).in_field("against")
    }
}

fn combinations(sweeps: &[Sweep], metrics: &[&'static Metric]) -> Vec<Curves> {
    let mut all = Vec::new();
    for sweep in sweeps {
        all.extend(metrics.iter().map(|&metric| Curves { sweep: sweep.clone(), metric }));
    }
    all
}

/// The metrics of a plan by which nothing is ranked, such as the CPU time.
pub(super) fn describing_metrics(plan: &Plan, measure: usize) -> Vec<&'static Metric> {
    let mut metrics = Vec::new();
    for class in 0..plan.classes().len() {
        for metric in plan.metrics_in(class, measure) {
            if !metric.ranks() && !metrics.contains(&metric) {
                metrics.push(metric);
            }
        }
    }
    metrics
}
