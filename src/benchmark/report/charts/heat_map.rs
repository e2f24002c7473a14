//! Each entrant's means, with classes down and kinds of evidence across.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, finite_span, is_logarithmic};
use super::canvas::{INK, style};
use super::caption::{evidence_axis, evidence_keys};
use super::panels::Panels;
use super::sheet::Sheet;
use super::size::Size;
use super::text::{abridged, duration, widest};
use crate::base::diagnostic::counted;
use crate::benchmark::experiment::Vocabulary;
use crate::benchmark::report::comparison::{Comparison, Sample, Scope};
use crate::benchmark::report::figures::{of_metric, percentage, ratio, short_score};
use crate::benchmark::report::price::KEY_TO_SHARES;
use crate::mining::scoring::{Better, Metric, MetricUnit};

const ROW_HEIGHT: i32 = 24;
/// From the worst to the best. As in the table of scores, a poor one stands out. It reads in grey too.
const SHADES: [[f64; 3]; 3] = [[140.0, 62.0, 4.0], [240.0, 176.0, 84.0], [255.0, 249.0, 232.0]];
/// It is darker than the shade of any finite mean.
const INFINITE: RGBColor = RGBColor(58, 24, 0);
const UNDEFINED: RGBColor = RGBColor(240, 240, 240);

pub(super) fn draw(size: Size, comparison: &Comparison) -> String {
    let Comparison { pool, metric, .. } = comparison;
    let plan = pool.plan();
    let Vocabulary { entrant, evidence, subject, .. } = pool.vocabulary();
    let classes = plan.classes().len();
    let strategies = pool.evidence_count();
    // A log has the same trials under every strategy, and they must be counted once.
    let places: Vec<(usize, usize)> = (0..classes)
        .flat_map(|class| {
            (0..if plan.is_log(class) { 1 } else { strategies }).map(move |at| (class, at))
        })
        .collect();
    let sample = |&(class, strategy): &(usize, usize)| {
        Sample::new(pool, Scope { strategy: Some(strategy), ..comparison.scope.of_class(class) })
    };
    let samples: Vec<Sample> = places.iter().map(sample).collect();
    let is_cost = comparison.sample.costs().is_some();
    // Costs differ far more between systems than between entrants, so each row has its own scale.
    let units = match is_cost {
        true => least_costs(classes, &places, &samples),
        false => vec![1.0; classes],
    };
    let shade_of = |class: usize, sample: &Sample, miner: usize| {
        let mean = sample.judged_mean(miner)?;
        Some(if is_cost { mean.max(1.0) / units[class] } else { mean })
    };
    let shades = places.iter().zip(&samples).flat_map(|(&(class, _), sample)| {
        (0..pool.miners().len()).filter_map(move |miner| shade_of(class, sample, miner))
    });
    let shading = Shading::new(metric, &Vec::from_iter(shades));
    let floor = |class: usize| (classes - 1 - class) as f64;
    let rows = plan.classes().iter().enumerate();
    let rows = rows.map(|(class, choice)| (floor(class) + 0.5, choice.label.clone()));
    let longest_name = pool.miners().iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let figures = Vec::from_iter(
        samples
            .iter()
            .flat_map(|sample| (0..pool.miners().len()).map(|miner| cell_text(sample, miner))),
    );
    let cell_width = widest(&figures).max(28) as usize + 16;
    let sample_size = comparison.size_of_each(places.iter().map(|&(class, _)| class).zip(&samples));
    let sheet = Sheet {
        title: match pool.roster().ranks_oracles() {
            true => format!("{} by {subject}, for each {entrant}", metric.heading()),
            false => {
                format!("{} by {subject} and {evidence}, for each {entrant}", metric.heading())
            }
        },
        notes: format!(
            "The {} over {}. {}",
            metric.mean_title(),
            [vec![sample_size], setting(comparison)].concat().join(", "),
            if is_cost { shading.key_to_ratios() } else { shading.key() },
        ),
        caveats: (key_to_costs(&samples).into_iter())
            .chain(Sample::caveats_on_each(&samples))
            .chain(pool.caveats())
            .chain(pool.measure_caveat())
            .collect(),
        panels: Panels {
            x: if strategies > 1 { evidence_axis(plan) } else { Axis::hidden() },
            y: Axis::of_categories("", rows.collect()),
            headings: pool.miners().to_vec(),
            max_columns: (900 / (strategies * cell_width + 26).max(longest_name.min(34) * 8))
                .clamp(1, 6),
            height: classes as i32 * ROW_HEIGHT,
            has_captions: false,
        },
        series: Vec::new(),
        keys: if strategies > 1 { evidence_keys(plan) } else { Vec::new() },
    };
    sheet.render(size, |miner, panel| {
        for (&(class, strategy), sample) in places.iter().zip(&samples) {
            let end = if sample.is_log() { strategies } else { strategy + 1 };
            let (left, top) = panel.pixel((strategy as f64, floor(class) + 1.0));
            let (right, bottom) = panel.pixel((end as f64, floor(class)));
            let (fill, ink) = shading.colours(shade_of(class, sample, miner));
            panel
                .area
                .draw(&Rectangle::new([(left + 1, top + 1), (right, bottom)], fill.filled()))?;
            let text = cell_text(sample, miner);
            let centre = ((left + right) / 2, (top + bottom) / 2);
            panel.area.draw_text(&text, &style(&ink, HPos::Center), centre)?;
        }
        Ok(())
    })
}

/// For each class, the lowest cost that counts in any of its places.
fn least_costs(classes: usize, places: &[(usize, usize)], samples: &[Sample]) -> Vec<f64> {
    // It is finite, so that an infinite cost stays so in a row that has no other.
    let mut least = vec![f64::MAX; classes];
    for (&(class, _), sample) in places.iter().zip(samples) {
        let costs = (0..sample.scores.len()).filter_map(|miner| sample.judged_mean(miner));
        least[class] = costs.fold(least[class], f64::min).max(1.0);
    }
    least
}

/// An unreliable entrant has its share of correct runs in the place of its cost.
fn cell_text(sample: &Sample, miner: usize) -> String {
    let share = sample.flawed_share(miner);
    match share {
        Some(_) if sample.is_unreliable(miner) => percentage(&share),
        Some(_) => {
            format!("({}) {}", percentage(&share), figure(sample.metric, sample.mean(miner)))
        }
        None => {
            figure(sample.metric, sample.mean(miner))
                + if sample.has_gaps(miner) { "*" } else { "" }
        }
    }
}

fn key_to_costs(samples: &[Sample]) -> Vec<String> {
    let mut key = Sample::notes_on_costs(samples, KEY_TO_SHARES);
    let has_unreliable =
        |sample: &Sample| (0..sample.scores.len()).any(|it| sample.is_unreliable(it));
    if samples.iter().any(has_unreliable) {
        key.push(
            "The cells with the strongest shade are too often wrong, and show only that share."
                .to_owned(),
        );
    }
    key
}

/// The parts of the setting that all cells share.
fn setting(comparison: &Comparison) -> Vec<String> {
    let plan = comparison.pool.plan();
    let traces = comparison.traces().map(|count| counted(count, "trace"));
    let shared = comparison.scope.held_fixed(&comparison.pool);
    let evidence = shared.filter(|_| comparison.pool.evidence_count() == 1);
    let measure = (!plan.cost_metrics().contains(&comparison.metric))
        .then(|| format!("{} measure", comparison.pool.measure()));
    [traces, evidence, measure].into_iter().flatten().collect()
}

/// A mean that is narrow enough for a cell.
fn figure(metric: &Metric, mean: Option<f64>) -> String {
    match (metric.unit, mean.filter(|mean| mean.is_finite())) {
        (MetricUnit::Score, Some(mean)) => short_score(mean),
        (MetricUnit::Cost, Some(mean)) => abridged(mean),
        (MetricUnit::Seconds, Some(mean)) => duration(mean),
        _ => of_metric(metric, mean),
    }
}

/// Shades span the metric's range. If that has no end, they span the finite means.
pub(super) struct Shading<'a> {
    metric: &'a Metric,
    fitted: Option<[f64; 2]>,
}

impl<'a> Shading<'a> {
    pub fn new(metric: &'a Metric, means: &[f64]) -> Self {
        let is_bounded = metric.range.iter().all(|end| end.is_finite());
        Self { metric, fitted: finite_span(means.iter().copied()).filter(|_| !is_bounded) }
    }

    /// It runs from 0 for the worst to 1 for the best.
    pub fn quality(&self, mean: f64) -> f64 {
        let Some(span) = self.fitted else { return self.metric.quality(mean).unwrap_or(0.0) };
        let merit = |value: f64| {
            let scaled =
                if is_logarithmic(self.metric.unit) { value.max(1e-6).ln() } else { value };
            self.metric.merit(scaled)
        };
        let [first, last] = span.map(merit);
        if first == last { 1.0 } else { (merit(mean) - first.min(last)) / (last - first).abs() }
    }

    /// The colours of a cell and of its text.
    fn colours(&self, mean: Option<f64>) -> (RGBColor, RGBColor) {
        let quality = match mean {
            None => return (UNDEFINED, INK),
            Some(mean) if mean.is_infinite() => return (INFINITE, WHITE),
            Some(mean) => self.quality(mean),
        };
        let half = usize::from(quality > 0.5);
        let along = 2.0 * quality - half as f64;
        let [from, to] = [SHADES[half], SHADES[half + 1]];
        let [red, green, blue] =
            [0, 1, 2].map(|part| (from[part] + (to[part] - from[part]) * along) as u8);
        (RGBColor(red, green, blue), if quality < 0.2 { WHITE } else { INK })
    }

    fn key_to_ratios(&self) -> String {
        let most = self.fitted.map_or(1.0, |[_, most]| most);
        format!(
            "A stronger shade is dearer, up to {} times the lowest cost in the row.",
            ratio(most)
        )
    }

    fn key(&self) -> String {
        let direction = match self.metric.better {
            Better::Higher => "A stronger shade is lower",
            Better::Lower => "A stronger shade is higher, and so worse",
        };
        match self.fitted.map(|span| span.map(|end| figure(self.metric, Some(end)))) {
            Some([least, most]) => format!("{direction}. The shades span {least} to {most}."),
            None => format!("{direction}."),
        }
    }
}
