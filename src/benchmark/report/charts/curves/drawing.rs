//! Draws means against a swept value, wherever they come from.

use super::layout::Strip;
use crate::base::diagnostic::Diagnostic;
use crate::base::wording::capitalised;
use crate::benchmark::experiment::Plan;
use crate::benchmark::report::Curves;
use crate::benchmark::report::charts::axis::Axis;
use crate::benchmark::report::charts::caption::Caption;
use crate::benchmark::report::charts::estimate::Estimate;
use crate::benchmark::report::charts::marks::Series;
use crate::benchmark::report::charts::panels::Panels;
use crate::benchmark::report::charts::sheet::Sheet;
use crate::benchmark::report::charts::size::Size;
use crate::benchmark::report::figures::whole;
use crate::benchmark::report::sweeps::{List, Sweep};

/// The means of one series in one panel, each at its swept value.
type Curve = Vec<(f64, Estimate)>;

/// All that a chart shows.
pub(super) struct Plotted<'a> {
    pub plan: &'a Plan,
    pub entrants: &'a [String],
    pub strips: Vec<Strip>,
    /// Each entrant's mean in each of the strips' places.
    pub estimates: Vec<Vec<Option<Estimate>>>,
    pub caption: Caption,
}

impl Plotted<'_> {
    /// It fails if there is no mean at all.
    pub fn draw(self, curves: &Curves, size: Size) -> Result<String, Diagnostic> {
        let Curves { sweep, metric } = curves;
        let shown = self.panels(sweep);
        if shown.is_empty() {
            let cause = format!("no trial has `{}` where `{}` varies", metric.name, sweep.name());
            return Err(Diagnostic::new(cause).in_field("plot"));
        }
        let names = match sweep.list {
            List::Entrants => sweep.families.iter().map(|family| family.label.clone()).collect(),
            _ => self.entrants.to_vec(),
        };
        let count = names.len();
        let has_mean = |series: usize| shown.iter().any(|(_, curves)| !curves[series].is_empty());
        let mut series = Series::named(names);
        let mut caveats = self.caption.caveats;
        let absent = series.extract_if(.., |(Series(series), _)| !has_mean(*series));
        let absent = Vec::from_iter(absent.map(|(_, name)| name));
        if !absent.is_empty() {
            caveats.push(format!("Left out, for lack of {}: {}.", metric.title, absent.join(", ")));
        }
        let columns = shown.len().min(if shown.len() == 4 || count > 6 { 2 } else { 3 });
        let scale = SweptScale::new(sweep, columns * count);
        let points = shown.iter().flat_map(|(_, curves)| curves).flatten();
        let has_intervals = points.clone().any(|(_, estimate)| estimate.interval.is_some());
        let intervals = if has_intervals { " with 95% intervals" } else { "" };
        let title = sweep.title(self.plan);
        let sheet = Sheet {
            title: format!("{} against {title}", metric.heading()),
            notes: format!("The {}{intervals}. {}", metric.mean_title(), self.caption.setting),
            caveats,
            panels: Panels {
                x: scale.axis(&capitalised(&title)),
                y: Axis::of_metric(metric, points.map(|&(_, estimate)| estimate)),
                headings: shown.iter().map(|(heading, _)| heading.clone()).collect(),
                max_columns: columns,
                height: if columns == 1 { 400 } else { 280 },
                has_captions: false,
            },
            series,
            keys: Vec::new(),
        };
        Ok(sheet.render(size, |place, panel| {
            for (series, curve) in shown[place].1.iter().enumerate() {
                let side = (series as f64 + 0.5) / count as f64 - 0.5;
                let points = curve.iter().map(|&(value, mean)| (scale.beside(value, side), mean));
                panel.curve(Series(series), &Vec::from_iter(points))?;
            }
            Ok(())
        }))
    }

    /// The heading and the curves of each strip that has a mean. A class may lack the metric.
    fn panels(&self, sweep: &Sweep) -> Vec<(String, Vec<Curve>)> {
        let mut panels = Vec::new();
        let mut remaining = &self.estimates[..];
        for Strip { heading, places } in &self.strips {
            let own;
            (own, remaining) = remaining.split_at(places.len());
            let of_entrant = |entrant: usize| -> Curve {
                let means = places.iter().zip(own);
                means.filter_map(|(&(value, _), means)| Some((value, means[entrant]?))).collect()
            };
            let of_members = |members: &[(f64, usize)]| -> Curve {
                let point = |&(value, entrant): &(f64, usize)| Some((value, own[0][entrant]?));
                members.iter().filter_map(point).collect()
            };
            let curves: Vec<Curve> = match sweep.list {
                List::Entrants => sweep.families.iter().map(|it| of_members(&it.members)).collect(),
                _ => (0..self.entrants.len()).map(of_entrant).collect(),
            };
            if curves.iter().any(|curve| !curve.is_empty()) {
                panels.push((heading.clone(), curves));
            }
        }
        panels
    }
}

/// The axis of a swept value. Series stand a little apart on it, so that equal means hide nothing.
struct SweptScale {
    /// They rise, and there are at least two.
    values: Vec<f64>,
    is_logarithmic: bool,
    /// The share of the axis over which the series at one value are spread.
    spread: f64,
}

impl SweptScale {
    /// `crowd` is the number of series in all panels of a row.
    fn new(sweep: &Sweep, crowd: usize) -> Self {
        let members = sweep.families.iter().flat_map(|family| &family.members);
        let mut values = Vec::from_iter(members.map(|&(value, _)| value));
        values.sort_by(f64::total_cmp);
        values.dedup();
        let linear = least_gap(&values);
        let logarithms = Vec::from_iter(values.iter().map(|value| value.ln()));
        let logarithmic = if values[0] > 0.0 { least_gap(&logarithms) } else { 0.0 };
        // Values such as 1, 10 and 100 would crowd at one end of a linear axis.
        let is_logarithmic = sweep.list == List::Traces || logarithmic > 3.0 * linear;
        let nearest = if is_logarithmic { logarithmic } else { linear };
        Self { values, is_logarithmic, spread: (0.007 * crowd as f64).min(0.6 * nearest).min(0.2) }
    }

    fn ends(&self) -> [f64; 2] {
        [self.values[0], self.values[self.values.len() - 1]]
    }

    /// Moves a value by a share of the axis.
    fn moved(&self, value: f64, share: f64) -> f64 {
        let [least, most] = self.ends();
        if self.is_logarithmic {
            value * (most / least).powf(share)
        } else {
            value + (most - least) * share
        }
    }

    /// `side` is from -0.5 for the first series to 0.5 for the last.
    fn beside(&self, value: f64, side: f64) -> f64 {
        self.moved(value, self.spread * side)
    }

    fn axis(&self, title: &str) -> Axis {
        let [least, most] = self.ends();
        let room = 0.04 + self.spread / 2.0;
        let range = self.moved(least, -room)..self.moved(most, room);
        let name = |value: f64| if value.fract() == 0.0 { whole(value) } else { value.to_string() };
        let ticks = self.values.iter().map(|&value| (value, name(value))).collect();
        if self.is_logarithmic {
            Axis::logarithmic_with_ticks(title, range, ticks)
        } else {
            Axis::linear_with_ticks(title, range, ticks)
        }
    }
}

/// The least distance between rising values, as a share of their span.
fn least_gap(values: &[f64]) -> f64 {
    let span = values[values.len() - 1] - values[0];
    values.windows(2).map(|pair| (pair[1] - pair[0]) / span).fold(1.0, f64::min)
}
