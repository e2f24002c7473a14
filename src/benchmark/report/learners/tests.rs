use std::sync::Arc;

use crate::benchmark::experiment::{
    Failure, Learned, Outcome, Plan, Row, SYMBOLS, SYMBOLS_UNTIL_CORRECT, Setting, Spec, all_rows,
};
use crate::benchmark::report::charts::Chart;
use crate::benchmark::report::charts::Size;
use crate::benchmark::report::runs::Spread;
use crate::benchmark::report::{
    Failures, Summary, SummaryRecord, TableFormat, View, results_csv, scores_table, summary_csv,
};
use crate::learning::Cost;
use crate::mining::scoring::Scores;

fn summary_of(spec: &str, rows: impl FnOnce(&Plan) -> Vec<Row>) -> (Summary, Vec<Row>) {
    let plan = Arc::new(Plan::new(Spec::parse(spec).unwrap()).unwrap());
    let (rows, mut summary) = (rows(&plan), Summary::new(plan));
    rows.iter().for_each(|row| summary.add(row));
    (summary, rows)
}

/// Each run is its verdict, its testing symbols and its progress; `None` timed out.
fn made_up(runs: &[Option<(bool, u64, &str)>], failures: Failures) -> Summary {
    let failure = || Failure { outcome: Outcome::TimedOut, detail: String::new() };
    let row = |(trial, run): (u64, &Option<(bool, u64, &str)>)| Row {
        result: run.map(|_| Scores::NONE).ok_or_else(failure),
        learned: run.map(|(correct, symbols, progress)| {
            Box::new(Learned {
                wrong_answers: None,
                repeated_symbols: None,
                correct,
                rounds: 2,
                learning: Cost { resets: 5, symbols: 100 },
                testing: Cost { resets: 7, symbols },
                symbols_until_correct: correct.then_some(symbols),
                progress: Learned::parse_progress(progress).unwrap(),
            })
        }),
        ..Row::failed(trial, 0, failure())
    };
    let spec = format!("classes=['code-lock']\nlearners=['kv']\nprograms={}", runs.len());
    let plan = Arc::new(Plan::new(Spec::parse(&spec).unwrap()).unwrap());
    let mut summary = Summary::with_failures(plan, failures);
    (0..).zip(runs).map(row).for_each(|row| summary.add(&row));
    summary
}

const RIGHT: Option<(bool, u64, &str)> = Some((true, 100, "10:1 50:4"));
const WRONG: Option<(bool, u64, &str)> = Some((false, 600, "20:2"));

#[test]
fn wrong_and_failed_runs_add_to_the_cost_of_a_correct_model() {
    for (runs, costs, shown) in [
        ([RIGHT; 3], [Some(200.0), Some(100.0)], "  200\n"),
        ([RIGHT, WRONG, WRONG], [Some(1600.0), Some(300.0)], "(33.3%) 1,600\n"),
        ([RIGHT, None, None], [Some(600.0), Some(300.0)], "(33.3%) 600\n"),
        ([WRONG, WRONG, None], [None; 2], "(0%) ∞\n"),
    ] {
        let summary = made_up(&runs, Failures::Zero);
        let record = SummaryRecord::all(&summary).next().unwrap().runs.unwrap();
        let found = [record.symbols, record.symbols_until_correct];
        assert_eq!(found.map(|cost| cost.map(f64::round)), costs);
        assert!(scores_table(&summary, View::default()).text().contains(shown), "{shown}");
        let svg = Chart::Costs.svg(&summary, View::default(), Size::Column);
        assert_eq!(svg.contains('∞'), costs[0].is_none());
    }
    let mostly_failed = made_up(&[RIGHT, None, None], Failures::Zero);
    let runs = &mostly_failed.cell(Setting::default(), 0).runs;
    assert_eq!(
        (runs.share_correct(), runs.states_within(1e6).unwrap().median),
        (Some(1.0 / 3.0), 0.0)
    );
}

#[test]
fn a_chart_in_print_says_that_it_has_only_the_first_runs() {
    let summary = made_up(&[RIGHT; 1001], Failures::Zero);
    let svg = Chart::StatesFound.svg(&summary, View::default(), Size::Column);
    assert!(svg.contains("Of the first 1,000 runs."));
}

#[test]
fn when_failures_are_omitted_wrong_runs_count_with_what_they_spent() {
    let summary = made_up(&[RIGHT, Some((true, 200, "10:1 90:4")), WRONG, None], Failures::Omit);
    let cell = summary.cell(Setting::default(), 0);
    let runs = &cell.runs;
    assert_eq!((runs.share_correct(), runs.wrong()), (Some(2.0 / 3.0), 1));
    assert_eq!(
        (cell.value(&SYMBOLS), cell.value(&SYMBOLS_UNTIL_CORRECT)),
        (Some(400.0), Some(150.0))
    );
    let median = |symbols| runs.states_within(symbols).unwrap().median;
    assert_eq!([9.0, 10.0, 20.0, 50.0, 90.0].map(median), [0.0, 1.0, 1.0, 2.0, 4.0]);
    // NumPy's quantiles of 4, 1 and 2.
    let Spread { low, high, .. } = runs.states_within(60.0).unwrap();
    assert!((low - 1.05).abs() < 1e-9 && (high - 3.9).abs() < 1e-9);
    assert!(scores_table(&summary, View::default()).text().contains("66.6%"));
    for chart in Chart::of(summary.plan(), View::default()) {
        let svg = chart.svg(&summary, View::default(), Size::Screen);
        assert!(svg.contains("1 run that ended in a wrong model") && svg.contains("1 failed run"));
    }
}

#[test]
fn charts_are_drawn_of_no_runs_and_of_runs_that_cost_nothing() {
    let empty = summary_of("classes=['A']\nlearners=['kv']", |_| Vec::new()).0;
    for summary in [
        empty,
        made_up(&[None], Failures::Zero),
        made_up(&[Some((true, 0, "0:1"))], Failures::Zero),
    ] {
        for chart in Chart::of(summary.plan(), View::default()) {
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
        (results_csv(summary.plan(), &rows, true), 12, "repeated_symbols"),
        (summary_csv(&summary), 6, "symbols_until_correct_high"),
        (scores_table(&summary, View::default()).export(TableFormat::Csv), 4, "F1"),
    ];
    for (bytes, count, last) in tables {
        let mut reader = csv::Reader::from_reader(&bytes[..]);
        assert_eq!(reader.headers().unwrap().iter().next_back(), Some(last));
        assert_eq!(reader.records().map(Result::unwrap).count(), count);
    }
    let latex = scores_table(&summary, View::default()).export(TableFormat::Tex);
    assert_eq!(String::from_utf8(latex).unwrap().matches(r"\begin{table").count(), 1);
}

#[test]
fn the_short_table_has_the_learners_across_or_else_the_oracles() {
    for (lineup, heading, rows) in [
        ("learners=['kv','ttt']\noracles=['w','wp']", "System Oracle kv ttt", 4),
        ("learners=['kv','ttt']\noracles=['w']", "System kv ttt", 2),
        ("learners=['kv']\noracles=['w','wp']", "System w wp", 2),
    ] {
        let spec = format!("classes=['code-lock','vending-machine']\n{lineup}");
        let table = scores_table(&summary_of(&spec, |_| Vec::new()).0, View::default());
        assert_eq!((table.columns.join(" ").as_str(), table.rows.len()), (heading, rows));
    }
}
