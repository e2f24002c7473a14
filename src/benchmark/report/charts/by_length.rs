//! One model's scores at each trace length.

use super::axis::Axis;
use super::estimate::Estimate;
use super::marks::Series;
use super::panels::Panels;
use super::sheet::Sheet;
use super::size::Size;
use crate::mining::scoring::{LengthScore, MetricUnit};

/// Exact precision and recall against trace length, as SVG.
pub fn by_length(size: Size, scores: &[LengthScore]) -> String {
    let longest = scores.last().map_or(0, |score| score.length).max(10);
    let x = Axis::linear("Labels in the trace", MetricUnit::Count, [0.0, longest as f64]);
    let y = Axis::linear("Score", MetricUnit::Score, [0.0, 1.0]);
    let sheet = Sheet {
        title: "Scores by trace length".to_owned(),
        notes: "Exact, over all traces of each length. A length with no trace has no point."
            .to_owned(),
        caveats: Vec::new(),
        panels: Panels::single(x, y, 200),
        series: Series::named(["Precision", "Recall"]),
        keys: Vec::new(),
    };
    sheet.render(size, |_, panel| {
        // Recall's square goes first, so that precision's circle shows where the two are equal.
        for series in [1, 0] {
            let point = |score: &LengthScore| {
                let value = [score.precision, score.recall][series]?;
                Some((score.length as f64, Estimate::exact(value)))
            };
            panel.curve(Series(series), &Vec::from_iter(scores.iter().filter_map(point)))?;
        }
        Ok(())
    })
}
