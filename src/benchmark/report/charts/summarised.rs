//! The charts of an experiment's summary, and what each needs of its plan.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::caption::Caption;
use super::size::Size;
use super::{by_class, costs, distribution, precision_recall, states_found};
use crate::base::parameters::Choice;
use crate::benchmark::experiment::{Plan, STATES, SYMBOLS, Subject};
use crate::benchmark::report::extent::Extent;
use crate::benchmark::report::view::{measure_caveat, measure_text};
use crate::benchmark::report::{Summary, View};
use crate::mining::scoring::Metric;

/// A chart of an experiment's summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Chart {
    /// The means of the metric that entrants are ranked by, which is usually F1.
    F1,
    /// Without a reference it has the metrics that stand for those two.
    PrecisionRecall,
    /// How that metric spreads over its range.
    Distribution,
    Size,
    /// It shows the states that learners found in one class.
    StatesFound,
    /// It shows what learners spent on one class.
    Costs,
}

/// The part of an experiment that one chart shows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slice {
    /// Every class under the view's strategy.
    OneStrategy,
    AllStrategies,
    /// The view's class, with every kind of evidence. The measure does not matter.
    OneClass,
}

impl Chart {
    pub const ALL: [Self; 6] = [
        Self::F1,
        Self::PrecisionRecall,
        Self::Distribution,
        Self::Size,
        Self::StatesFound,
        Self::Costs,
    ];

    fn slice(self) -> Slice {
        match self {
            Self::F1 | Self::Size => Slice::AllStrategies,
            Self::PrecisionRecall | Self::Distribution => Slice::OneStrategy,
            Self::StatesFound | Self::Costs => Slice::OneClass,
        }
    }

    /// The metrics that it draws. There are none if the view has no metric that suits it.
    fn metrics(self, plan: &Plan, view: View) -> Vec<&'static Metric> {
        let ranking = plan.ranking_metrics(view.measure).into_iter().take(1);
        match self {
            Self::F1 => ranking.collect(),
            Self::Distribution => ranking.filter(|metric| distribution::suits(metric)).collect(),
            Self::PrecisionRecall => precision_recall::metrics(plan, view).into(),
            Self::Size => vec![&STATES],
            Self::StatesFound | Self::Costs => vec![&SYMBOLS],
        }
    }

    /// The classes that give all its metrics.
    fn classes_shown(self, plan: &Plan, view: View) -> Vec<usize> {
        let metrics = self.metrics(plan, view);
        let gives_all = |&class: &usize| {
            let given = plan.metrics_in(class, view.measure);
            !metrics.is_empty() && metrics.iter().all(|metric| given.contains(metric))
        };
        (0..plan.classes().len()).filter(gives_all).collect()
    }

    /// Those that have something to show in a view.
    pub fn of(plan: &Plan, view: View) -> Vec<Self> {
        let is_offered = |chart: &Self| {
            let has_slice = chart.slice() == Slice::OneClass || !View::strategies(plan).is_empty();
            has_slice && !chart.classes_shown(plan, view).is_empty()
        };
        Self::ALL.into_iter().filter(is_offered).collect()
    }

    /// The classes that a plan's charts are drawn for one at a time. Often each chart has them all.
    pub fn classes(plan: &Plan) -> &[Choice<Subject>] {
        let charts = Self::of(plan, View::default());
        if charts.iter().any(|it| it.slice() == Slice::OneClass) { plan.classes() } else { &[] }
    }

    /// The charts that follow a view's table in a report, each with its own view. Those of all
    /// strategies come with the first strategy, and those of one class with the last measure.
    pub fn reported_with(plan: &Plan, view: View) -> Vec<(Self, View)> {
        let charts = Self::of(plan, view);
        let is_due = |chart: Self, class: usize| match chart.slice() {
            Slice::OneStrategy => class == 0,
            Slice::AllStrategies => class == 0 && view.strategy == 0,
            Slice::OneClass => view.measure + 1 == plan.measures().len(),
        };
        let mut reported = Vec::new();
        for class in 0..plan.classes().len() {
            let due = charts.iter().filter(|&&chart| is_due(chart, class));
            reported.extend(due.map(|&chart| (chart, View { class, ..view })));
        }
        reported
    }

    /// Its name in addresses and files.
    pub fn slug(self) -> impl std::fmt::Display {
        std::fmt::from_fn(move |f| self.serialize(f))
    }

    /// The start of a file name that tells it from the same chart in the plan's other views.
    pub fn file_stem(self, plan: &Plan, view: View) -> String {
        let suffix = match self.slice() {
            Slice::OneStrategy => view.file_suffix(plan, true),
            Slice::AllStrategies => view.file_suffix(plan, false),
            Slice::OneClass => {
                let name = plan.classes()[view.class].label.chars().take(40);
                let name = name.map(|c| if c.is_ascii_alphanumeric() { c } else { '-' });
                format!("_{}-{}", view.class + 1, String::from_iter(name))
            }
        };
        format!("{}{suffix}", self.slug())
    }

    /// It must be one [of](Chart::of) the summary's plan in this view.
    pub fn svg(self, summary: &Summary, view: View, size: Size) -> String {
        let metric = self.metrics(summary.plan(), view)[0];
        let classes = &self.classes_shown(summary.plan(), view);
        let caption = || self.caption(summary, view, classes);
        match self {
            Self::F1 => by_class::means(size, summary, view, classes, metric, caption()),
            Self::PrecisionRecall => {
                precision_recall::draw(size, summary, view, classes, caption())
            }
            Self::Distribution => {
                distribution::draw(size, summary, view, classes, metric, caption())
            }
            Self::Size => by_class::sizes(size, summary, view, classes, caption()),
            Self::StatesFound => states_found::draw(size, summary, view.class),
            Self::Costs => costs::draw(size, summary, view.class),
        }
    }

    fn caption(self, summary: &Summary, view: View, classes: &[usize]) -> Caption {
        let plan = summary.plan();
        let has_strategies = self.slice() == Slice::AllStrategies && plan.evidence().len() > 1;
        let logs = classes.iter().filter(|&&class| plan.is_log(class)).count();
        let has_only_logs = logs == classes.len();
        let measure = measure_text(plan, view.measure);
        let (extent, setting) = if has_only_logs {
            let is_cut = classes.iter().all(|&class| plan.is_cross_validated(class));
            let how = if is_cut { "cross-validated" } else { &measure };
            (Extent::of_view(summary, view), format!("{}, {how}", view.traces_text(plan)))
        } else if has_strategies {
            let setting = format!("{}, {measure}", view.traces_text(plan));
            (Extent::of_all_strategies(summary, view), setting)
        } else {
            (Extent::of_view(summary, view), view.describe(plan))
        };
        let metrics = self.metrics(plan, view);
        let extent = extent.narrowed(classes, &metrics);
        let setting = format!("{}, {setting}.", extent.sample_size());
        if self == Self::Size {
            return Caption { setting, caveats: extent.size_caveats() };
        }
        let mut caveats = extent.score_caveats();
        caveats.extend(extent.forfeit_caveats());
        caveats.extend(measure_caveat(plan, view.measure));
        if logs > 0 && self != Self::Distribution {
            caveats.push("A log has no intervals, and no strategy applies to it.".to_owned());
        }
        let absent = (0..plan.classes().len()).filter(|class| !classes.contains(class));
        let absent = Vec::from_iter(absent.map(|class| plan.classes()[class].label.as_str()));
        if !absent.is_empty() {
            let lacked = Vec::from_iter(metrics.iter().map(|metric| metric.title)).join(" or ");
            caveats.push(format!("Left out, for lack of {lacked}: {}.", absent.join(", ")));
        }
        Caption { setting, caveats }
    }
}
