use std::sync::Arc;

use super::Spread;
use crate::experiment::{Failure, Learned, Outcome, Plan, Row, Setting, Spec, Versions, all_rows};
use crate::learning::Cost;
use crate::report::charts::Chart;
use crate::report::charts::Size;
use crate::report::{Summary, TableFormat, View, results_csv, scores_table, summary_csv};
use crate::scoring::Score;

fn summary_of(spec: &str, rows: impl FnOnce(&Plan) -> Vec<Row>) -> (Summary, Vec<Row>) {
    let plan = Arc::new(Plan::new(Spec::parse(spec).unwrap()).unwrap());
    let (rows, mut summary) = (rows(&plan), Summary::new(plan));
    rows.iter().for_each(|row| summary.add(row));
    (summary, rows)
}

/// Each run is its verdict, its testing symbols and its progress; `None` timed out.
fn made_up(runs: &[Option<(bool, u64, &str)>]) -> Summary {
    let row = |(trial, run): (u64, &Option<(bool, u64, &str)>)| Row {
        trial,
        measure: 0,
        result: (run.map(|_| Score::UNDEFINED))
            .ok_or(Failure { outcome: Outcome::TimedOut, detail: String::new() }),
        states: None,
        transitions: None,
        reference_states: None,
        cpu_seconds: None,
        memory_bytes: None,
        learned: run.map(|(correct, symbols, progress)| {
            Box::new(Learned {
                correct,
                rounds: 2,
                learning: Cost { resets: 5, symbols: 100 },
                testing: Cost { resets: 7, symbols },
                symbols_until_correct: correct.then_some(symbols),
                progress: Learned::parse_progress(progress).unwrap(),
            })
        }),
    };
    let spec = format!("classes=['code-lock']\nlearners=['kv']\nprograms={}", runs.len());
    summary_of(&spec, |_| (0..).zip(runs).map(row).collect()).0
}

#[test]
fn wrong_runs_are_in_the_costs_and_failed_runs_in_the_share() {
    let summary = made_up(&[
        Some((true, 100, "10:1 50:4")),
        Some((true, 200, "10:1 90:4")),
        Some((false, 600, "20:2")),
        None,
    ]);
    let runs = &summary.cell(Setting::default(), 0).runs;
    assert_eq!((runs.share_correct(), runs.finished()), (Some(0.5), 3));
    assert_eq!(
        (runs.symbols.value(), runs.symbols_until_correct.value()),
        (Some(400.0), Some(150.0))
    );
    let median = |symbols| runs.states_within(symbols).unwrap().median;
    assert_eq!([9.0, 10.0, 20.0, 50.0, 90.0].map(median), [0.0, 1.0, 1.0, 2.0, 4.0]);
    // NumPy's quantiles of 4, 1 and 2.
    let Spread { low, high, .. } = runs.states_within(60.0).unwrap();
    assert!((low - 1.05).abs() < 1e-9 && (high - 3.9).abs() < 1e-9);
    assert!(scores_table(&summary, View::default()).text().contains("50%"));
    for chart in Chart::OF_LEARNERS {
        let svg = chart.svg(&summary, View::default(), Size::Screen);
        assert!(svg.contains("1 run that ended in a wrong model") && svg.contains("1 failed run"));
    }
}

#[test]
fn charts_are_drawn_of_no_runs_and_of_runs_that_cost_nothing() {
    let empty = summary_of("classes=['A']\nlearners=['kv']", |_| Vec::new()).0;
    for summary in [empty, made_up(&[None]), made_up(&[Some((true, 0, "0:1"))])] {
        for chart in Chart::OF_LEARNERS {
            let svg = chart.svg(&summary, View::default(), Size::Screen);
            assert!(roxmltree::Document::parse(&svg).is_ok() && !svg.contains("NaN"));
        }
    }
}

#[test]
fn every_table_has_as_many_headings_as_cells() {
    let (summary, rows) = summary_of(
        "classes=['A:max_depth=3,max_children=3','vending-machine']\nprograms=2\nlearners=['kv','ttt']\n\
         oracles=['perfect']\nmeasures=['length','walk']",
        |plan| all_rows(plan, 1),
    );
    let tables = [
        (results_csv(summary.plan(), Versions::CURRENT, &rows, true), 12, "progress"),
        (summary_csv(&summary), 6, "symbols_until_correct_high"),
        (scores_table(&summary, View::default()).export(TableFormat::Csv), 4, "F1"),
    ];
    for (bytes, count, last) in tables {
        let mut reader = csv::Reader::from_reader(&bytes[..]);
        assert_eq!(reader.headers().unwrap().iter().next_back(), Some(last));
        assert_eq!(reader.records().map(Result::unwrap).count(), count);
    }
}
