//! Wilcoxon's signed-rank test, and Holm's correction for making several.

use std::f64::consts::SQRT_2;

use statrs::function::erf::erfc;

use super::ranks::Ranks;

/// Up to these numbers of pairs SciPy gives an exact p-value, and so do we.
const EXACT_WITHOUT_TIES: usize = 50;
const EXACT_WITH_TIES: usize = 13;

/// A two-sided test, as `scipy.stats.wilcoxon` makes it by default: zero differences are not
/// ranked, and there is no continuity correction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wilcoxon {
    /// The smaller of the two sums of ranks.
    pub statistic: f64,
    /// It is 1 if every difference is zero.
    pub p: f64,
    /// The matched-pairs rank-biserial correlation: 1 if every difference that is not zero is
    /// positive, and −1 if every one is negative.
    pub effect: f64,
}

impl Wilcoxon {
    pub fn of(differences: &[f64]) -> Self {
        let signed: Vec<f64> = differences.iter().copied().filter(|&d| d != 0.0).collect();
        if signed.is_empty() {
            return Self { statistic: 0.0, p: 1.0, effect: 0.0 };
        }
        let Ranks { ranks, ties } = Ranks::of(&signed.iter().map(|d| d.abs()).collect::<Vec<_>>());
        let n = signed.len() as f64;
        let total = n * (n + 1.0) / 2.0;
        let positive = (ranks.iter().zip(&signed))
            .filter(|&(_, &difference)| difference > 0.0)
            .fold(0.0, |sum, (rank, _)| sum + rank);
        let statistic = positive.min(total - positive);
        let has_ties = ties > 0.0 || signed.len() < differences.len();
        let p = if differences.len() <= if has_ties { EXACT_WITH_TIES } else { EXACT_WITHOUT_TIES }
        {
            2.0 * chance_of_at_most(statistic, &ranks)
        } else {
            let variance = (n * (n + 1.0) * (2.0 * n + 1.0) - ties / 2.0) / 24.0;
            erfc((total / 2.0 - statistic) / variance.sqrt() / SQRT_2)
        };
        Self { statistic, p: p.min(1.0), effect: (2.0 * positive - total) / total }
    }
}

/// That the ranks which a fair coin picks add up to at most `sum`. Doubled, they are whole.
fn chance_of_at_most(sum: f64, ranks: &[f64]) -> f64 {
    let mut chances = vec![0.0; (2.0 * sum) as usize + 1];
    chances[0] = 1.0;
    for rank in ranks.iter().map(|rank| (2.0 * rank) as usize) {
        for reached in (0..chances.len()).rev() {
            let picked = reached.checked_sub(rank).map_or(0.0, |before| chances[before]);
            chances[reached] = (chances[reached] + picked) / 2.0;
        }
    }
    chances.iter().sum()
}

/// Holm's adjusted p-values, in the order given.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut largest) = (vec![0.0; p_values.len()], 0.0_f64);
    for (place, index) in order.into_iter().enumerate() {
        largest = largest.max(p_values[index] * (p_values.len() - place) as f64);
        adjusted[index] = largest.min(1.0);
    }
    adjusted
}
