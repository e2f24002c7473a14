//! Charts. They are drawn as SVG, and other formats are made from that.
//!
//! [`Chart`] lists those of an experiment, and [`ComparisonChart`] those of a comparison. Each has a
//! file that describes a `Sheet` and fills its panels. An `Axis` takes its range, scale and labels
//! from a metric. Plotters draws the axes, grids, lines and intervals of a `Panel`. The text around
//! the panels is laid out here, since plotters cannot wrap it. `curves` plots any metric of either
//! against any swept value.

mod axis;
mod by_class;
mod by_length;
mod canvas;
mod caption;
mod compared;
mod costs;
mod critical_difference;
mod curves;
mod dashes;
mod distribution;
mod estimate;
mod export;
mod head_to_head;
mod heat_map;
mod marks;
mod panel;
mod panels;
mod pareto;
mod precision_recall;
mod sheet;
mod size;
mod states_found;
mod summarised;
#[cfg(test)]
mod tests;
mod text;
mod time_quality;

pub use by_length::by_length;
pub use compared::ComparisonChart;
pub use export::ChartFormat;
pub use pareto::pareto;
pub use size::Size;
pub use summarised::Chart;
