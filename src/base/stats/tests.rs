//! The expected values are those of SciPy 1.17.1, at its defaults unless a test says otherwise.

use rand::RngExt;

use super::*;
use crate::base::random::Seed;

#[track_caller]
fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= 1e-8 * expected.abs(), "{actual} is not {expected}");
}

/// Whole numbers below `modulus`, many of them equal.
fn scattered(count: u32, modulus: u32) -> impl Iterator<Item = f64> {
    (0..count).map(move |i| f64::from((i * i * 7 + i * 3) % modulus))
}

#[test]
fn wilcoxon_matches_scipy_without_ties() {
    for (count, statistic, p) in [
        (1, 0.0, 1.0),
        (8, 12.0, 0.4609375),
        (50, 425.0, 0.03996834652842374),
        (51, 425.0, 0.02568873999366418),
    ] {
        let signed = |i: i32| f64::from(if i % 3 == 0 { -i - 1 } else { i + 1 });
        let test = Wilcoxon::of(&(0..count).map(signed).collect::<Vec<_>>());
        assert_eq!(test.statistic, statistic);
        assert_near(test.p, p);
    }
}

#[test]
fn wilcoxon_matches_scipy_with_ties_and_zero_differences() {
    for (count, modulus, shift, statistic, p) in [
        (9, 11, 3.0, 7.0, 0.28125),
        (13, 11, 3.0, 23.0, 0.404296875),
        (14, 11, 3.0, 30.0, 0.47538399219176164),
        (40, 13, 4.0, 118.0, 0.0019635524194990895),
        (400, 17, 6.0, 26885.5, 1.0179266700188602e-8),
        (3000, 17, 2.0, 250278.0, 0.0),
    ] {
        let test = Wilcoxon::of(&scattered(count, modulus).map(|x| x - shift).collect::<Vec<_>>());
        assert_eq!(test.statistic, statistic);
        assert_near(test.p, p);
    }
}

#[test]
fn the_effect_is_the_balance_of_signed_ranks() {
    assert_near(Wilcoxon::of(&[0.0, -0.1, 0.2, 0.3, 0.4]).effect, 0.8);
    assert_eq!(Wilcoxon::of(&[-1.0, 0.0, -1.0]).effect, -1.0);
    assert_eq!(Wilcoxon::of(&[0.0; 20]), Wilcoxon { statistic: 0.0, p: 1.0, effect: 0.0 });
}

#[test]
fn holm_steps_down_and_never_falls() {
    let adjusted = holm(&[0.04, 0.01, 0.6, 0.011, 0.7]);
    adjusted.into_iter().zip([0.12, 0.05, 1.0, 0.05, 1.0]).for_each(|(a, b)| assert_near(a, b));
}

#[test]
fn friedman_matches_scipy_with_ties() {
    for (blocks, count, modulus, statistic, p) in [
        (6, 3, 101, 6.347826086956516, 0.04183955715720691),
        (30, 4, 3, 37.2, 4.174175654051207e-8),
        (200, 12, 7, 251.16821427756656, 1.5906734952319068e-47),
    ] {
        let score =
            |i: u32, j: u32| f64::from((i * i * (j + 2) + i * j + j) % modulus + u32::from(j == 0));
        let columns: Vec<Vec<f64>> =
            (0..count).map(|j| (0..blocks).map(|i| score(i, j)).collect()).collect();
        let test = Friedman::of(&columns).unwrap();
        assert_near(test.statistic, statistic);
        assert_near(test.p, p);
    }
}

#[test]
fn friedman_knows_full_agreement_and_full_ties() {
    let columns = [vec![0.9; 5], vec![0.2; 5], vec![0.2; 5]];
    assert_eq!(mean_ranks(&columns), [1.0, 2.5, 2.5]);
    assert_near(Friedman::of(&columns).unwrap().kendalls_w, 1.0);
    assert_eq!(Friedman::of(&vec![vec![1.0; 5]; 3]).unwrap().p, 1.0);
    assert_eq!(Friedman::of(&columns[..2]), None);
}

/// From `studentized_range.ppf(0.95, k, inf)`.
#[test]
fn the_critical_difference_matches_scipy() {
    for (treatments, expected) in [
        (2, 0.35783882874343126),
        (3, 0.6051408893026756),
        (12, 3.0423460843482766),
        (100, 32.22880099916005),
    ] {
        assert_near(critical_difference(treatments, 30), expected);
    }
}

/// SciPy drew 200,000 resamples with `method='percentile'`, so the two agree only up to chance.
#[test]
fn the_bootstrap_is_near_scipys_and_keeps_pairs_together() {
    let values: Vec<f64> = scattered(60, 17).map(|x| (x / 16.0).powi(3)).collect();
    let columns = [values.iter().map(|value| value + 0.25).collect(), values];
    let mut stream = Seed::new(1).stream();
    let below = |bound| stream.random_range(0..bound);
    let bootstrap = Bootstrap::of(&columns, Averaging::Arithmetic, below).unwrap();
    let Interval { low, high } = bootstrap.mean(1);
    assert!((low - 0.20138).abs() < 0.007 && (high - 0.38565).abs() < 0.007, "{low} {high}");
    let Interval { low, high } = bootstrap.difference(0, 1);
    [low, high].into_iter().for_each(|end| assert_near(end, 0.25));
    let Interval { low, high } = bootstrap::middle_95(vec![16.0, 1.0, 4.0, 2.0, 8.0]);
    assert_near(low, 1.1);
    assert_near(high, 15.2);
}
