//! The suites that have one coverage, by what they cost.

use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::canvas::{INK, style};
use super::panels::Panels;
use super::sheet::Sheet;
use super::size::Size;
use crate::base::diagnostic::{counted, grouped};
use crate::formal::cover::{Front, Point, Summary};
use crate::mining::scoring::MetricUnit;

/// `address` gives the link of a suite's point, from its name.
pub fn pareto(
    size: Size,
    summary: &Summary,
    front: &Front,
    address: impl Fn(&str) -> Option<String>,
) -> String {
    let points = || front.optimised.iter().chain([&front.greedy]);
    let sheet = Sheet {
        title: format!("Suites for {} coverage of {}", front.coverage, summary.machine),
        notes: format!(
            "Each covers {} of {} with sequences of up to {}. Dots are the Pareto front, and the ring is the greedy suite. Beside a dot is its longest test.",
            grouped(front.covered),
            counted(front.goals, &front.coverage.to_string()),
            counted(summary.bound, "event")
        ),
        caveats: Vec::new(),
        panels: Panels::single(
            around("Tests", points().map(|point| point.tests)),
            around("Events in all tests", points().map(|point| point.total_length)),
            240,
        ),
        series: Vec::new(),
        keys: Vec::new(),
    };
    sheet.render(size, |_, panel| {
        let area = panel.area;
        let mut mark = |point: &Point, paint: &str| {
            let (x, y) = panel.pixel((point.tests as f64, point.total_length as f64));
            let hint = format!("{}: {}", point.name, crate::formal::cover::wording::costs(point));
            panel.add_linked(
                &format!(r#"<circle cx="{x}" cy="{y}" {paint}/>"#),
                &hint,
                address(&point.name).as_deref(),
            );
            (x + 15, y)
        };
        mark(&front.greedy, r##"r="10" fill-opacity="0" stroke="#D55E00" stroke-width="2""##);
        front.optimised.iter().try_for_each(|point| {
            let beside = mark(point, r##"r="6" fill="#0072B2""##);
            area.draw_text(&point.longest.to_string(), &style(&INK, HPos::Left), beside)
        })
    })
}

/// An axis from just below the counts to just above. From 0, near ones would be one dot.
fn around(title: &str, counts: impl Iterator<Item = usize>) -> Axis {
    let neighbours = counts.flat_map(|count| [count.saturating_sub(1), count + 1]);
    Axis::linear(title, MetricUnit::Count, neighbours.map(|count| count as f64))
}
