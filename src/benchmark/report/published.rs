//! Table II of Lamprier, Baskiotis, Ziadi and Hillah, "CARE: a platform for reliable Comparison
//! and Analysis of Reverse-Engineering techniques" (2013), to show beside our own results.

use super::{Summary, View};
use crate::benchmark::experiment::{EvidenceKind, Plan, STATES as MODEL_STATES, Setting};
use crate::mining::programs::{PRESETS, Strategy};
use crate::mining::scoring::{Measure, Metric, PRECISION, RECALL};

/// The columns below. Their rows are classes A to G.
const K: [u32; 8] = [0, 1, 2, 3, 4, 5, 10, 1000];

const RECALL_PERCENT: [[u8; 8]; 7] = [
    [100, 100, 100, 100, 100, 100, 100, 100],
    [100, 100, 100, 100, 100, 100, 100, 100],
    [100, 99, 99, 98, 98, 97, 93, 77],
    [100, 99, 99, 98, 97, 96, 90, 72],
    [100, 100, 100, 100, 99, 99, 91, 48],
    [100, 100, 100, 100, 100, 100, 98, 73],
    [99, 98, 97, 94, 91, 85, 63, 32],
];

const PRECISION_PERCENT: [[u8; 8]; 7] = [
    [0, 70, 90, 100, 100, 100, 100, 100],
    [0, 29, 30, 55, 55, 75, 92, 100],
    [0, 52, 70, 99, 100, 100, 100, 100],
    [0, 16, 17, 38, 39, 61, 82, 100],
    [0, 73, 88, 100, 100, 100, 100, 100],
    [0, 33, 34, 60, 60, 76, 87, 100],
    [0, 30, 34, 61, 62, 76, 88, 100],
];

const STATES: [[f64; 8]; 7] = [
    [1.00, 32.59, 33.35, 33.49, 33.49, 33.49, 33.49, 33.49],
    [1.00, 25.08, 27.49, 29.32, 30.24, 31.07, 32.48, 33.32],
    [1.00, 67.93, 81.53, 93.64, 106.1, 119.7, 204.2, 1404.0],
    [1.00, 50.84, 68.64, 87.53, 106.5, 127.3, 251.7, 1680.0],
    [1.00, 30.02, 36.53, 43.23, 52.25, 62.81, 178.5, 3248.0],
    [1.00, 21.43, 25.80, 30.02, 34.31, 39.11, 80.56, 2020.0],
    [1.00, 49.86, 73.32, 100.0, 142.1, 200.1, 729.9, 3877.0],
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Published {
    pub recall: f64,
    pub precision: f64,
    pub states: f64,
}

impl Published {
    /// As the paper prints it, if it has the metric.
    pub fn text(&self, metric: &Metric) -> Option<String> {
        let figures = [
            (&RECALL, self.recall, 2),
            (&PRECISION, self.precision, 2),
            (&MODEL_STATES, self.states, 0),
        ];
        let (_, value, decimals) = figures.into_iter().find(|(known, ..)| *known == metric)?;
        Some(format!("{value:.decimals$}"))
    }
}

/// The paper's figures, if it ran this very setting.
pub(super) fn published(plan: &Plan, setting: Setting, measure: usize) -> Option<Published> {
    let evidence = &plan.evidence()[setting.evidence].value;
    let is_like_the_paper = matches!(evidence, EvidenceKind::Traces(drawn) if *drawn == Strategy::Uniform.into())
        && plan.trace_counts()[setting.traces] == 100
        && matches!(plan.measures()[measure].value, Measure::Length | Measure::Sampled { .. });
    let class = PRESETS
        .iter()
        .position(|preset| preset.name == plan.classes()[setting.class].complete)
        .filter(|_| setting.class < plan.spec().classes.len())?;
    let k = K
        .iter()
        .position(|k| plan.entrants()[setting.entrant].complete == format!("ktail:k={k}"))?;
    is_like_the_paper.then(|| Published {
        recall: f64::from(RECALL_PERCENT[class][k]) / 100.0,
        precision: f64::from(PRECISION_PERCENT[class][k]) / 100.0,
        states: STATES[class][k],
    })
}

/// How far our recall and precision are from the paper's, over the cells that both have.
#[derive(Clone, Copy, Debug)]
pub struct Agreement {
    pub mean_difference: f64,
    pub largest_difference: f64,
}

impl Agreement {
    pub fn of(summary: &Summary, view: View) -> Option<Self> {
        let differences: Vec<f64> = (summary.cells())
            .filter(|&(setting, measure, _)| {
                measure == view.measure && setting == view.setting(setting.class, setting.entrant)
            })
            .filter_map(|(setting, measure, cell)| {
                let paper = published(summary.plan(), setting, measure)?;
                Some(
                    [
                        cell.value(&RECALL)? - paper.recall,
                        cell.value(&PRECISION)? - paper.precision,
                    ]
                    .map(f64::abs),
                )
            })
            .flatten()
            .collect();
        Some(Self {
            largest_difference: differences.iter().copied().reduce(f64::max)?,
            mean_difference: differences.iter().sum::<f64>() / differences.len() as f64,
        })
    }
}
