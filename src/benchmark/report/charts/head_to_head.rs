//! One entrant against each other one, with a point for each subject.

use std::collections::BTreeMap;
use std::ops::Range;

use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::canvas::{INK, MUTED, style};
use super::estimate::Estimate;
use super::panel::Panel;
use super::panels::Panels;
use super::sheet::Sheet;
use super::size::Size;
use crate::base::diagnostic::grouped;
use crate::benchmark::experiment::Outcome;
use crate::benchmark::report::Unit;
use crate::benchmark::report::comparison::{Block, Comparison};
use crate::benchmark::report::figures::{of_metric, percentage};
use crate::mining::scoring::Better;

/// Programs in one square of this many pixels share a point, which bounds the size of the file.
const MERGED_WITHIN: i32 = 4;

pub(super) fn draw(size: Size, comparison: &Comparison) -> Result<String, String> {
    let Comparison { pool, metric, sample, champion, .. } = comparison;
    let names = pool.miners();
    let entrant = pool.vocabulary().entrant;
    let ranked = comparison.analysis.miners.iter().map(|standing| standing.index);
    let rivals: Vec<usize> = ranked.filter(|&miner| miner != *champion).collect();
    if rivals.is_empty() {
        return Err(format!("two {entrant}s"));
    }
    let name = &names[*champion];
    let unit = sample.unit;
    let side = match metric.better {
        Better::Higher => "above",
        Better::Lower => "below",
    };
    // Both axes span every value, so that equal ones lie on the diagonal.
    let axis = |whose: &str| {
        let blocks = 0..sample.blocks.len();
        let of_entrant = |miner| blocks.clone().map(move |block| sample.judged_score(miner, block));
        let values = (0..names.len()).flat_map(of_entrant).map(Estimate::exact);
        Axis::of_metric_titled(&format!("{} of {whose}", metric.heading()), metric, values)
    };
    let columns = rivals.len().div_ceil(rivals.len().div_ceil(4));
    let mut caveats = comparison.chart_caveats();
    if sample.costs().is_some_and(|costs| !costs.is_flawless()) {
        caveats.push(format!(
            "A cost stands at ∞ if under {} of its runs were correct. Of two such, the one that is \
             more often correct wins.",
            percentage(&Some(comparison.scope.min_correct))
        ));
    }
    let sheet = Sheet {
        title: format!("{name} head to head"),
        notes: format!(
            "It wins on {unit}s {side} the diagonal. A larger point stands for more {unit}s, and a ring for a failed trial. {}",
            comparison.description()
        ),
        caveats,
        panels: Panels {
            x: axis(&format!("the {entrant} in the heading")),
            y: axis(&sample.name_with_share(pool, *champion)),
            headings: rivals.iter().map(|&rival| sample.name_with_share(pool, rival)).collect(),
            max_columns: 4,
            height: [440, 440, 320, 235][columns - 1],
            has_captions: true,
        },
        series: Vec::new(),
        keys: Vec::new(),
    };
    let Range { start, end } = sheet.panels.x.range;
    Ok(sheet.render(size, |place, panel| {
        panel.dashed_line(&[(start, start), (end, end)], MUTED)?;
        let [wins, ties, losses] = scatter(comparison, rivals[place], panel).map(grouped);
        let [(left, _), (right, bottom)] = panel.corners();
        let record = format!("{wins} won, {ties} tied, {losses} lost");
        panel.area.draw_text(&record, &style(&INK, HPos::Center), ((left + right) / 2, bottom + 33))
    }))
}

/// Draws the points, and gives the wins, ties and losses.
fn scatter(comparison: &Comparison, rival: usize, panel: &mut Panel) -> [usize; 3] {
    let Comparison { pool, metric, sample, champion, .. } = comparison;
    let scores = |block| (sample.judged_score(*champion, block), sample.judged_score(rival, block));
    let figure = |miner: usize, block: usize| {
        let value = of_metric(metric, Some(sample.scores[miner][block]));
        match sample.costs().map(|costs| costs.share(miner, block)).filter(|&share| share < 1.0) {
            None => value,
            share => format!("{value} ({} correct)", percentage(&share)),
        }
    };
    let mut points = BTreeMap::new();
    let mut record = [0; 3];
    for (block, place @ &Block { program, rounds, .. }) in sample.blocks.iter().enumerate() {
        let (ours, theirs) = scores(block);
        let lead = sample.lead([*champion, rival], block);
        let result = usize::from(lead <= 0.0) + usize::from(lead < 0.0);
        let failed = [*champion, rival].into_iter().find(|&miner| {
            let seen = pool.observation(place.setting(miner), program);
            rounds == 1 && seen.is_some_and(|seen| seen.outcome != Outcome::Scored)
        });
        let (x, y) = panel.pixel((theirs, ours));
        let square = (x / MERGED_WITHIN, y / MERGED_WITHIN);
        points.entry((failed, result, square)).or_insert((block, 0_u32)).1 += 1;
        record[result] += 1;
    }
    let mut points: Vec<_> = points.into_iter().collect();
    // The small ones go on top, where they can be clicked.
    points.sort_by_key(|&(_, (_, count))| std::cmp::Reverse(count));
    for ((failed, result, _), (block, count)) in points {
        let (ours, theirs) = scores(block);
        let place @ Block { class, program, rounds, .. } = sample.blocks[block];
        let is_won = result == 0;
        let miner = failed.unwrap_or(if is_won { rival } else { *champion });
        let (trial, address) = pool.trial(place.setting(miner), program);
        let more =
            if count > 1 { format!("; {} more nearby", grouped(count - 1)) } else { String::new() };
        let which = match rounds {
            1 => format!("{} {program}", Unit::of(pool.plan(), class)),
            _ => format!("mean of {}", Unit::of(pool.plan(), class).counted(rounds)),
        };
        let hint = format!(
            "{}, {which}: {} against {}; trial {trial} of {}{more}",
            pool.plan().classes()[class].label,
            figure(*champion, block),
            figure(rival, block),
            pool.miners()[miner]
        );
        let colour = ["#0072B2", "#586270", "#D55E00"][result];
        let paint = match failed {
            Some(_) => format!(r#"fill-opacity="0" stroke="{colour}" stroke-width="1.5""#),
            None => format!(r#"fill="{colour}" fill-opacity="0.55""#),
        };
        let (x, y) = panel.pixel((theirs, ours));
        let radius = (3.0 + 0.8 * f64::from(count).ln()).min(8.0);
        panel.add_linked(
            &format!(r#"<circle cx="{x}" cy="{y}" r="{radius:.1}" {paint}/>"#),
            &hint,
            address.as_deref(),
        );
    }
    record
}
