//! One model's scores at each trace length.

use super::Size;
use super::marks::Series;
use super::sheet::{Axis, Sheet};
use crate::mining::scoring::LengthScore;

/// Exact precision and recall against trace length, as SVG.
pub fn by_length(size: Size, scores: &[LengthScore]) -> String {
    let longest = scores.last().map_or(0, |score| score.length).max(10);
    let step = longest.div_ceil(20).next_multiple_of(if longest > 40 { 10 } else { 2 });
    let sheet = Sheet {
        title: "Scores by trace length".to_owned(),
        notes: "Exact, over all traces of each length. A length with no trace has no point."
            .to_owned(),
        caveats: Vec::new(),
        x: Axis {
            title: "Labels in the trace".to_owned(),
            range: -0.02 * longest as f64..1.02 * longest as f64,
            ticks: (0..=longest)
                .step_by(step)
                .map(|length| (length as f64, length.to_string()))
                .collect(),
            has_grid: true,
        },
        y: Axis::score("Score", 5),
        panels: vec![String::new()],
        max_columns: 1,
        panel_height: 200,
        series: vec!["Precision".to_owned(), "Recall".to_owned()],
        keys: Vec::new(),
        has_captions: false,
    };
    sheet.render(size, |_, panel| {
        // Recall's square goes first, so that precision's circle shows where the two are equal.
        for series in [1, 0] {
            let point = |score: &LengthScore| {
                Some(panel.pixel(score.length as f64, [score.precision, score.recall][series]?))
            };
            let points: Vec<_> = scores.iter().filter_map(point).collect();
            Series(series).curve(panel.area, points)?;
        }
        Ok(())
    })
}
