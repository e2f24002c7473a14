use plotters::coord::ranged1d::Ranged;

use super::axis::Axis;
use super::estimate::Estimate;
use super::heat_map::Shading;
use super::time_quality::front;
use crate::benchmark::experiment::{CORRECT, CPU_SECONDS, ROUNDS, SYMBOLS};
use crate::mining::scoring::{F1, Metric, MetricUnit};

const INFINITY: f64 = f64::INFINITY;

fn axis(metric: &Metric, values: &[f64]) -> Axis {
    Axis::of_metric(metric, values.iter().copied().map(Estimate::exact))
}

#[test]
fn an_axis_has_the_range_scale_and_unit_of_its_metric() {
    let gain = Metric { unit: MetricUnit::Number, range: [-INFINITY, INFINITY], ..F1 };
    for (metric, values, labels) in [
        (&F1, &[0.4, 0.5][..], "0 0.2 0.4 0.6 0.8 1"),
        (&CORRECT, &[], "0% 20% 40% 60% 80% 100%"),
        (&ROUNDS, &[1.5], "0 1 2"),
        (&ROUNDS, &[0.0, INFINITY], "0 1 ∞"),
        (&ROUNDS, &[5000.0], "0 1,000 2,000 3,000 4,000 5,000"),
        (&SYMBOLS, &[230.0, 480.0], "200 500"),
        (&SYMBOLS, &[700.0, INFINITY, 4100.0], "500 1k 2k 5k ∞"),
        (&SYMBOLS, &[12.0, 3e6], "10 100 1k 10k 100k 1M"),
        (&SYMBOLS, &[0.0, 4.0], "≤1 2 5"),
        (&CPU_SECONDS, &[0.0006, 0.003], "500 µs 1 ms 2 ms 5 ms"),
        (&gain, &[-0.003, 0.002], "-0.003 -0.002 -0.001 0 0.001 0.002"),
    ] {
        assert_eq!(axis(metric, values).labels(9).join(" "), labels, "{values:?}");
    }
    assert_eq!(axis(&SYMBOLS, &[]).title, "Symbols (logarithmic, lower is better)");
    assert_eq!(axis(&F1, &[]).title, "F1");
}

#[test]
fn infinity_stands_apart_from_every_number() {
    let axis = axis(&SYMBOLS, &[10.0, 1000.0, INFINITY]);
    for pixels in [(0, 400), (400, 0)] {
        let distance = |value: f64| (axis.map(&value, pixels) - pixels.0).abs();
        assert!(distance(f64::MAX) + 10 < distance(INFINITY) && distance(INFINITY) < 400);
        assert!((distance(10.0) + distance(1000.0) - 2 * distance(100.0)).abs() <= 2);
    }
}

#[test]
fn the_best_mean_is_lightest_whichever_way_is_better() {
    let costs = Shading::new(&SYMBOLS, &[10.0, INFINITY, 1000.0]);
    assert_eq!([costs.quality(10.0), costs.quality(1000.0)], [1.0, 0.0]);
    assert!((costs.quality(100.0) - 0.5).abs() < 1e-9);
    assert_eq!(Shading::new(&SYMBOLS, &[7.0, 7.0]).quality(7.0), 1.0);
    assert_eq!(Shading::new(&F1, &[0.25, 0.5]).quality(0.25), 0.25);
}

#[test]
fn the_front_keeps_what_no_faster_entrant_beats() {
    let points = vec![(1.0, 0.5), (2.0, 0.2), (3.0, 0.9), (4.0, 0.9)];
    assert_eq!(front(&F1, points), [(1.0, 0.5), (3.0, 0.9)]);
    let points = vec![(0.5, INFINITY), (1.0, 50.0), (2.0, 20.0), (3.0, 90.0)];
    assert_eq!(front(&SYMBOLS, points), [(1.0, 50.0), (2.0, 20.0)]);
}
