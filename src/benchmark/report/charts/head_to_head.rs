//! One miner against each other one, with a point for each subject.

use std::collections::BTreeMap;

use plotters::element::DashedPathElement;
use plotters::style::text_anchor::HPos;

use super::Size;
use super::sheet::{Axis, INK, MUTED, Panel, Sheet, style};
use crate::base::diagnostic::grouped;
use crate::benchmark::experiment::Outcome;
use crate::benchmark::report::Unit;
use crate::benchmark::report::comparison::{Block, Comparison};

/// Programs in one square of this many pixels share a point, which bounds the size of the file.
const MERGED_WITHIN: i32 = 4;

pub(super) fn draw(size: Size, comparison: &Comparison) -> Result<String, &'static str> {
    let (names, champion) = (comparison.pool.miners(), comparison.champion);
    let ranked = comparison.analysis.miners.iter().map(|standing| standing.index);
    let rivals: Vec<usize> = ranked.filter(|&miner| miner != champion).collect();
    if rivals.is_empty() {
        return Err("two miners");
    }
    let metric = comparison.metric.heading();
    let name = &names[champion];
    let unit = comparison.sample.unit;
    let sheet = Sheet {
        title: format!("{name} head to head"),
        notes: format!(
            "It wins on {unit}s above the diagonal. A larger point stands for more {unit}s, and a ring for a failed trial. {}",
            comparison.description()
        ),
        caveats: comparison.chart_caveats(),
        x: Axis::score(&format!("{metric} of the miner in the heading"), 5),
        y: Axis::score(&format!("{metric} of {name}"), 5),
        panels: rivals.iter().map(|&rival| names[rival].clone()).collect(),
        max_columns: 4,
        panel_height: [440, 440, 320, 235][(rivals.len().div_ceil(rivals.len().div_ceil(4))) - 1],
        series: Vec::new(),
        keys: Vec::new(),
        has_captions: true,
    };
    Ok(sheet.render(size, |place, panel| {
        let diagonal = [0.0, 1.0].map(|score| panel.pixel(score, score));
        panel.area.draw(&DashedPathElement::new(diagonal, 4, 4, MUTED))?;
        let [wins, ties, losses] = scatter(comparison, rivals[place], panel).map(grouped);
        let (x, y) = panel.pixel(0.5, -0.04);
        let record = format!("{wins} won, {ties} tied, {losses} lost");
        panel.area.draw_text(&record, &style(&INK, HPos::Center), (x, y + 31))
    }))
}

/// Draws the points, and gives the wins, ties and losses.
fn scatter(comparison: &Comparison, rival: usize, panel: &Panel) -> [usize; 3] {
    let Comparison { pool, sample, scope, champion, .. } = comparison;
    let scores = |block: usize| (sample.scores[*champion][block], sample.scores[rival][block]);
    let (mut points, mut record) = (BTreeMap::new(), [0; 3]);
    for (block, &Block { class, program, rounds }) in sample.blocks.iter().enumerate() {
        let (ours, theirs) = scores(block);
        let result = usize::from(ours <= theirs) + usize::from(ours < theirs);
        let failed = [*champion, rival].into_iter().find(|&miner| {
            let seen = pool.observation(scope.setting(class, miner), program);
            rounds == 1 && seen.is_some_and(|seen| seen.outcome != Outcome::Scored)
        });
        let (x, y) = panel.pixel(theirs, ours);
        let square = (x / MERGED_WITHIN, y / MERGED_WITHIN);
        points.entry((failed, result, square)).or_insert((block, 0_u32)).1 += 1;
        record[result] += 1;
    }
    let mut points: Vec<_> = points.into_iter().collect();
    // The small ones go on top, where they can be clicked.
    points.sort_by_key(|&(_, (_, count))| std::cmp::Reverse(count));
    for ((failed, result, _), (block, count)) in points {
        let (ours, theirs) = scores(block);
        let Block { class, program, rounds } = sample.blocks[block];
        let miner = failed.unwrap_or(if ours > theirs { rival } else { *champion });
        let (trial, address) = pool.trial(scope.setting(class, miner), program);
        let more =
            if count > 1 { format!("; {} more nearby", grouped(count - 1)) } else { String::new() };
        let which = match rounds {
            1 => format!("{} {program}", Unit::of(pool.plan(), class)),
            _ => format!("mean of {}", Unit::Round.counted(rounds)),
        };
        let hint = format!(
            "{}, {which}: {ours:.3} against {theirs:.3}; trial {trial} of {}{more}",
            pool.plan().classes()[class].label,
            pool.miners()[miner]
        );
        let colour = ["#0072B2", "#586270", "#D55E00"][result];
        let paint = match failed {
            Some(_) => format!(r#"fill-opacity="0" stroke="{colour}" stroke-width="1.5""#),
            None => format!(r#"fill="{colour}" fill-opacity="0.55""#),
        };
        let ((x, y), radius) =
            (panel.pixel(theirs, ours), (3.0 + 0.8 * f64::from(count).ln()).min(8.0));
        panel.add_linked(
            &format!(r#"<circle cx="{x}" cy="{y}" r="{radius:.1}" {paint}/>"#),
            &hint,
            address.as_deref(),
        );
    }
    record
}
