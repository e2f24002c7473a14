//! Each miner's mean against the number of traces that it was given.

use super::Size;
use super::marks::Series;
use super::sheet::{Axis, Sheet, class_titles};
use crate::base::diagnostic::grouped;
use crate::benchmark::report::comparison::{Comparison, Sample, Scope};

pub(super) fn draw(size: Size, comparison: &Comparison) -> Result<String, &'static str> {
    let (pool, plan) = (&comparison.pool, comparison.pool.plan());
    let mut counts: Vec<(u32, usize)> = plan.trace_counts().iter().copied().zip(0..).collect();
    counts.sort_unstable();
    let [(least, _), .., (most, _)] = counts[..] else {
        return Err("at least two numbers of traces");
    };
    let classes: Vec<usize> = comparison
        .scope
        .class
        .map_or_else(|| (0..plan.classes().len()).collect(), |class| vec![class]);
    let curve = |&class: &usize| {
        let scope = comparison.scope.of_class(class);
        counts.iter().map(move |&(_, traces)| Sample::new(pool, Scope { traces, ..scope }))
    };
    let samples: Vec<Sample> = classes.iter().flat_map(curve).collect();
    let x = |count: u32| {
        (f64::from(count) / f64::from(least)).ln() / (f64::from(most) / f64::from(least)).ln()
    };
    let miners = pool.miners().len();
    let columns = classes.len().min(if classes.len() == 4 || miners > 6 { 2 } else { 3 });
    // Miners stand a little apart, so that equal scores hide nothing.
    let nearest = counts.windows(2).map(|pair| x(pair[1].0) - x(pair[0].0)).fold(1.0, f64::min);
    let spread = (0.007 * (columns * miners) as f64).min(0.6 * nearest).min(0.2);
    let mut ticks: Vec<(f64, String)> =
        counts.iter().map(|&(count, _)| (x(count), grouped(count))).collect();
    ticks.dedup_by(|next, kept| next.0 - kept.0 < 0.009 * (columns * next.1.len()) as f64);
    let titles = class_titles(plan);
    let mut caveats = [Sample::caveats(samples.iter()), pool.unfairness()].concat();
    caveats.extend(pool.measure_caveat());
    let class_of_each = classes.iter().flat_map(|&class| std::iter::repeat_n(class, counts.len()));
    if samples.iter().any(|sample| sample.is_log()) {
        caveats.push(
            "A log gives only recall, has no intervals, and may have fewer traces than asked for."
                .to_owned(),
        );
    }
    let sheet = Sheet {
        title: "Learning curves".to_owned(),
        notes: format!(
            "The {} with 95% intervals. {}, {} strategy, {} measure.",
            comparison.quantity(),
            comparison.size_of_each(class_of_each.zip(&samples)),
            comparison.strategy(),
            pool.measure(),
        ),
        caveats,
        x: Axis {
            title: "Traces (logarithmic)".to_owned(),
            range: -0.04 - spread / 2.0..1.04 + spread / 2.0,
            ticks,
            has_grid: true,
        },
        y: Axis::score(&comparison.metric.heading(), 5),
        panels: classes.iter().map(|&class| titles[class].clone()).collect(),
        max_columns: columns,
        panel_height: if columns == 1 { 400 } else { 280 },
        series: pool.miners().to_vec(),
        keys: Vec::new(),
        has_captions: false,
    };
    Ok(sheet.render(size, |place, panel| {
        let samples = &samples[place * counts.len()..][..counts.len()];
        let all_intervals: Vec<_> = samples.iter().map(|sample| sample.intervals(pool)).collect();
        for miner in 0..miners {
            let offset = spread * ((miner as f64 + 0.5) / miners as f64 - 0.5);
            let mut points = Vec::new();
            for ((sample, intervals), &(count, _)) in
                samples.iter().zip(&all_intervals).zip(&counts)
            {
                let at = |value: f64| panel.pixel(x(count) + offset, value);
                if let Some(interval) =
                    intervals.as_ref().and_then(|intervals| intervals.mean(miner))
                {
                    Series(miner).whisker(panel.area, at(interval.low), at(interval.high))?;
                }
                points.extend(sample.mean(miner).map(at));
            }
            Series(miner).curve(panel.area, points)?;
        }
        Ok(())
    }))
}
