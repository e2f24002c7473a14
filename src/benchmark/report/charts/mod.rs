//! Charts. They are drawn as SVG, and other formats are made from that.

mod axis;
mod by_class;
mod by_length;
mod compared;
mod costs;
mod critical_difference;
mod distribution;
mod export;
mod head_to_head;
mod heat_map;
mod learning_curves;
mod marks;
mod pareto;
mod precision_recall;
mod sheet;
mod size;
mod states_found;
mod text;
mod time_quality;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use by_length::by_length;
pub use compared::ComparisonChart;
pub use export::ChartFormat;
pub use pareto::pareto;
pub use size::Size;

use super::extent::Extent;
use super::view::{measure_caveat, measure_text};
use super::{Layout, Summary, View};
use crate::base::parameters::Choice;
use crate::benchmark::experiment::{Plan, Subject};

/// A chart of an experiment's summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Chart {
    F1,
    PrecisionRecall,
    Distribution,
    Size,
    /// Of learners, for one class.
    StatesFound,
    /// Of learners, for one class.
    Costs,
}

impl Chart {
    pub const OF_MINERS: [Self; 4] =
        [Self::F1, Self::PrecisionRecall, Self::Distribution, Self::Size];
    pub const OF_LEARNERS: [Self; 2] = [Self::StatesFound, Self::Costs];

    /// Those that a plan has.
    pub fn of(plan: &Plan) -> &'static [Self] {
        if Layout::of(plan) == Layout::Costs { &Self::OF_LEARNERS } else { &Self::OF_MINERS }
    }

    /// The classes that its charts are drawn for one at a time. Often each chart has them all.
    pub fn classes(plan: &Plan) -> &[Choice<Subject>] {
        if Layout::of(plan) == Layout::Costs { plan.classes() } else { &[] }
    }

    /// The charts that follow a view's table in a report, each with its own view. Those that
    /// compare strategies come with the first strategy, and those of learners with the last table.
    pub fn reported_with(plan: &Plan, view: View) -> Vec<(Self, View)> {
        if Layout::of(plan) == Layout::Costs {
            let classes =
                if view.measure + 1 == plan.measures().len() { plan.classes().len() } else { 0 };
            let of_class =
                |class| Self::OF_LEARNERS.map(|it| (it, View { class, ..View::default() }));
            return (0..classes).flat_map(of_class).collect();
        }
        let is_new = |chart: &Self| view.strategy == 0 || !chart.compares_strategies();
        Self::OF_MINERS.into_iter().filter(is_new).map(|chart| (chart, view)).collect()
    }

    fn compares_strategies(self) -> bool {
        matches!(self, Self::F1 | Self::Size)
    }

    /// Its name in addresses and files.
    pub fn slug(self) -> impl std::fmt::Display {
        std::fmt::from_fn(move |f| self.serialize(f))
    }

    /// The start of a file name that tells it from the same chart in the plan's other views.
    pub fn file_stem(self, plan: &Plan, view: View) -> String {
        if Layout::of(plan) == Layout::Costs {
            let name = plan.classes()[view.class].label.chars().take(40);
            let name: String =
                name.map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
            return format!("{}_{}-{name}", self.slug(), view.class + 1);
        }
        format!("{}{}", self.slug(), view.file_suffix(plan, !self.compares_strategies()))
    }

    /// It must be one [of](Chart::of) the summary's plan.
    pub fn svg(self, summary: &Summary, view: View, size: Size) -> String {
        let notes = || self.caption(summary, view);
        match self {
            Self::F1 => by_class::f1(size, summary, view, notes()),
            Self::PrecisionRecall => precision_recall::draw(size, summary, view, notes()),
            Self::Distribution => distribution::draw(size, summary, view, notes()),
            Self::Size => by_class::size(size, summary, view, notes()),
            Self::StatesFound => states_found::draw(size, summary, view.class),
            Self::Costs => costs::draw(size, summary, view.class),
        }
    }

    fn caption(self, summary: &Summary, view: View) -> Caption {
        let plan = summary.plan();
        let measure = &plan.measures()[view.measure];
        let (extent, setting) = if self.compares_strategies() && plan.evidence().len() > 1 {
            let setting = format!("{}, {}", view.traces_text(plan), measure_text(measure));
            (Extent::of_all_strategies(summary, view), setting)
        } else {
            (Extent::of_view(summary, view), view.describe(plan))
        };
        let setting = format!("{}, {setting}.", extent.sample_size());
        if self == Self::Size {
            return Caption { setting, caveats: extent.size_caveats() };
        }
        let mut caveats = extent.score_caveats();
        caveats
            .extend(extent.forfeit_caveats().into_iter().filter(|_| self == Self::PrecisionRecall));
        caveats.extend(measure_caveat(measure));
        if (0..plan.classes().len()).any(|class| plan.is_log(class)) {
            caveats.push("A log gives no precision or F1, so its panel is empty.".to_owned());
        }
        Caption { setting, caveats }
    }
}

/// What a reader must know if a chart of a summary travels alone.
struct Caption {
    /// A sentence on what was run.
    setting: String,
    caveats: Vec<String>,
}
