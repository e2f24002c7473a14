//! Friedman's test, and Nemenyi's critical difference. Each takes a column of scores for each
//! treatment, in which one place is one block.

use std::f64::consts::SQRT_2;

use serde::Serialize;
use statrs::distribution::{ChiSquared, Continuous, ContinuousCDF, Normal};
use utoipa::ToSchema;

use super::ALPHA;
use super::ranks::Ranks;

/// Friedman's test, corrected for ties.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
pub struct Friedman {
    /// χ², with one degree of freedom fewer than there are miners.
    pub statistic: f64,
    /// It is 1 if all miners tie on every program.
    pub p: f64,
    /// The effect size: from 0, if programs do not agree on a ranking, to 1.
    pub kendalls_w: f64,
}

impl Friedman {
    /// It needs three columns and a block.
    pub fn of(columns: &[Vec<f64>]) -> Option<Self> {
        let blocks = columns.get(2).map(Vec::len).filter(|&blocks| blocks > 0)?;
        let (k, n, (sums, ties)) = (columns.len() as f64, blocks as f64, rank_sums(columns));
        let spread: f64 = sums.iter().map(|sum| (sum - n * (k + 1.0) / 2.0).powi(2)).sum();
        if spread == 0.0 {
            return Some(Self { statistic: 0.0, p: 1.0, kendalls_w: 0.0 });
        }
        let statistic = 12.0 * spread / (n * k * (k + 1.0) - ties / (k - 1.0));
        let p = ChiSquared::new(k - 1.0).ok()?.sf(statistic);
        Some(Self { statistic, p, kendalls_w: statistic / (n * (k - 1.0)) })
    }
}

/// Rank 1 is the highest score. There must be a block.
pub fn mean_ranks(columns: &[Vec<f64>]) -> Vec<f64> {
    rank_sums(columns).0.iter().map(|sum| sum / columns[0].len() as f64).collect()
}

fn rank_sums(columns: &[Vec<f64>]) -> (Vec<f64>, f64) {
    let (mut sums, mut ties) = (vec![0.0; columns.len()], 0.0);
    for block in 0..columns.first().map_or(0, Vec::len) {
        let ranked = Ranks::of(&columns.iter().map(|column| -column[block]).collect::<Vec<_>>());
        sums.iter_mut().zip(ranked.ranks).for_each(|(sum, rank)| *sum += rank);
        ties += ranked.ties;
    }
    (sums, ties)
}

/// By how much two of at least two mean ranks must differ for Nemenyi's test to tell them apart.
pub fn critical_difference(treatments: usize, blocks: usize) -> f64 {
    let (mut low, mut high) = (0.0, 16.0);
    for _ in 0..48 {
        let middle = f64::midpoint(low, high);
        let is_short = chance_of_range_within(middle, treatments) < 1.0 - ALPHA;
        *(if is_short { &mut low } else { &mut high }) = middle;
    }
    let k = treatments as f64;
    low / SQRT_2 * (k * (k + 1.0) / (6.0 * blocks as f64)).sqrt()
}

/// That `count` standard normal values lie within `range` of each other. The integrand is smooth
/// and dies out, so an even grid is accurate.
fn chance_of_range_within(range: f64, count: usize) -> f64 {
    const STEP: f64 = 0.05;
    let normal = Normal::standard();
    let with_largest_at =
        |z: f64| normal.pdf(z) * (normal.cdf(z) - normal.cdf(z - range)).powi(count as i32 - 1);
    let grid = (-180..=180).map(|step| f64::from(step) * STEP);
    count as f64 * STEP * grid.map(with_largest_at).sum::<f64>()
}
