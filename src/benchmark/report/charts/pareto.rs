//! The suites that have one coverage, by what they cost.

use plotters::style::text_anchor::HPos;

use super::Size;
use super::sheet::{Axis, INK, Sheet, style};
use crate::base::diagnostic::{counted, grouped};
use crate::formal::cover::{Front, Point, Summary};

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
        x: around("Tests", points().map(|point| point.tests)),
        y: around("Events in all tests", points().map(|point| point.total_length)),
        panels: vec![String::new()],
        max_columns: 1,
        panel_height: 240,
        series: Vec::new(),
        keys: Vec::new(),
        has_captions: false,
    };
    sheet.render(size, |_, panel| {
        let mark = |point: &Point, paint: &str| {
            let (x, y) = panel.pixel(point.tests as f64, point.total_length as f64);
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
            panel.area.draw_text(&point.longest.to_string(), &style(&INK, HPos::Left), beside)
        })
    })
}

/// Whole ticks from just below the counts to just above. From 0, near ones would be one dot.
fn around(title: &str, counts: impl Iterator<Item = usize> + Clone) -> Axis {
    let (least, most) =
        (counts.clone().min().unwrap_or(0).saturating_sub(1), counts.max().unwrap_or(0) + 1);
    let mut steps = (0..9).flat_map(|power| [1, 2, 5].map(|step| step * 10_usize.pow(power)));
    let step = steps.find(|step| most - least <= 6 * step).unwrap_or(most);
    let (first, last) = (least / step * step, most.div_ceil(step) * step);
    let (ticks, room) = ((first..=last).step_by(step), 0.04 * (last - first) as f64);
    let ticks = ticks.map(|tick| (tick as f64, grouped(tick))).collect();
    Axis {
        title: title.to_owned(),
        range: first as f64 - room..last as f64 + room,
        ticks,
        has_grid: true,
    }
}
