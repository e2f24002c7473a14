//! Each entrant's mean against the number of traces that it was given.

use super::axis::Axis;
use super::caption::class_title;
use super::estimate::Estimate;
use super::marks::Series;
use super::panels::Panels;
use super::sheet::Sheet;
use super::size::Size;
use crate::base::diagnostic::grouped;
use crate::benchmark::report::comparison::{Comparison, Pool, Sample, Scope};

pub(super) fn draw(size: Size, comparison: &Comparison) -> Result<String, String> {
    let pool = &comparison.pool;
    let plan = pool.plan();
    let mut counts: Vec<(u32, usize)> = plan.trace_counts().iter().copied().zip(0..).collect();
    counts.sort_unstable();
    let [(least, _), .., (most, _)] = counts[..] else {
        return Err("at least two numbers of traces".to_owned());
    };
    let classes: Vec<usize> = comparison
        .scope
        .class
        .map_or_else(|| (0..plan.classes().len()).collect(), |class| vec![class]);
    let samples_of = |&class: &usize| {
        let scope = comparison.scope.of_class(class);
        counts
            .iter()
            .map(move |&(_, traces)| Sample::new(pool, Scope { traces: Some(traces), ..scope }))
    };
    let samples: Vec<Sample> = classes.iter().flat_map(samples_of).collect();
    // A class that lacks the metric gets no panel. The caveats count what it left out.
    let shown: Vec<(usize, Vec<Vec<Option<Estimate>>>)> = (classes.iter())
        .zip(samples.chunks(counts.len()))
        .filter(|(_, samples)| samples.iter().any(|sample| !sample.blocks.is_empty()))
        .map(|(&class, samples)| (class, samples.iter().map(|it| estimates(pool, it)).collect()))
        .collect();
    let miners = pool.miners().len();
    let columns = shown.len().min(if shown.len() == 4 || miners > 6 { 2 } else { 3 });
    // Entrants stand a little apart, so that equal values hide nothing. Distances on a logarithmic
    // axis are powers of the ratio of its ends.
    let ratio = f64::from(most) / f64::from(least);
    let distance = |pair: &[(u32, usize)]| (f64::from(pair[1].0) / f64::from(pair[0].0)).log(ratio);
    let nearest = counts.windows(2).map(distance).fold(1.0, f64::min);
    let spread = (0.007 * (columns * miners) as f64).min(0.6 * nearest).min(0.2);
    let room = ratio.powf(0.04 + spread / 2.0);
    let range = f64::from(least) / room..f64::from(most) * room;
    let ticks = counts.iter().map(|&(count, _)| (count.into(), grouped(count))).collect();
    let all_estimates = shown.iter().flat_map(|(_, by_count)| by_count).flatten().flatten();
    let class_of_each = classes.iter().flat_map(|&class| std::iter::repeat_n(class, counts.len()));
    let sheet = Sheet {
        title: "Learning curves".to_owned(),
        notes: format!(
            "The {} with 95% intervals. {}, {} {}, {} measure.",
            comparison.quantity(),
            comparison.size_of_each(class_of_each.zip(&samples)),
            comparison.strategy(),
            plan.vocabulary().evidence,
            pool.measure(),
        ),
        caveats: caveats(pool, &samples),
        panels: Panels {
            x: Axis::logarithmic_with_ticks("Traces", range, ticks),
            y: Axis::of_metric(comparison.metric, all_estimates.copied()),
            headings: shown.iter().map(|&(class, _)| class_title(plan, class)).collect(),
            max_columns: columns,
            height: if columns == 1 { 400 } else { 280 },
            has_captions: false,
        },
        series: Series::named(pool.miners()),
        keys: Vec::new(),
    };
    Ok(sheet.render(size, |place, panel| {
        for miner in 0..miners {
            let shift = ratio.powf(spread * ((miner as f64 + 0.5) / miners as f64 - 0.5));
            let points = (counts.iter().zip(&shown[place].1))
                .filter_map(|(&(count, _), row)| Some((f64::from(count) * shift, row[miner]?)));
            panel.curve(Series(miner), &Vec::from_iter(points))?;
        }
        Ok(())
    }))
}

/// Each entrant's mean, if it has one.
fn estimates(pool: &Pool, sample: &Sample) -> Vec<Option<Estimate>> {
    let intervals = sample.intervals(pool);
    let estimate = |miner| {
        let value = sample.mean(miner)?;
        Some(Estimate { value, interval: intervals.as_ref().and_then(|it| it.mean(miner)) })
    };
    (0..pool.miners().len()).map(estimate).collect()
}

fn caveats(pool: &Pool, samples: &[Sample]) -> Vec<String> {
    let mut caveats = [Sample::caveats(samples.iter()), pool.unfairness()].concat();
    caveats.extend(pool.measure_caveat());
    if samples.iter().any(|sample| sample.is_log()) {
        caveats.push(
            "A log gives only recall, has no intervals, and may have fewer traces than asked for."
                .to_owned(),
        );
    }
    caveats
}
