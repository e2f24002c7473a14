use std::sync::Arc;

use super::charts::Chart;
use super::*;
use crate::experiment::{Failure, Outcome, Plan, Row, Setting, Spec, Versions, all_rows};
use crate::report::charts::Size;

fn run(spec: &str) -> (Arc<Plan>, Vec<Row>) {
    let plan = Arc::new(Plan::new(Spec::parse(spec).unwrap()).unwrap());
    let rows = all_rows(&plan, 1);
    (plan, rows)
}

fn summarise(plan: &Arc<Plan>, rows: &[Row]) -> Summary {
    let mut summary = Summary::new(plan.clone());
    rows.iter().for_each(|row| summary.add(row));
    summary
}

#[test]
fn a_cell_holds_the_mean_of_its_own_rows() {
    let (plan, rows) = run(
        "classes=['D','G']\nprograms=5\ntraces=[3,9]\nminers=['ktail','pta']\nmeasures=['length','walk']",
    );
    let summary = summarise(&plan, &rows);
    assert_eq!((summary.trials(), summary.cells().count()), (40, 16));
    for (setting, measure, cell) in summary.cells() {
        let own = rows
            .iter()
            .filter(|row| (plan.trial(row.trial).setting, row.measure) == (setting, measure));
        let mean = own.map(|row| row.result.as_ref().unwrap().f1.unwrap()).sum::<f64>() / 5.0;
        assert!((cell.f1.value().unwrap() - mean).abs() < 1e-12);
        assert_eq!(cell.f1_histogram.iter().sum::<u64>(), 5);
    }
}

#[test]
fn a_failure_shows_wherever_a_mean_leaves_it_out() {
    let (plan, mut rows) = run("classes=['A']\nprograms=3\nminers=['pta']");
    rows[1].result = Err(Failure { outcome: Outcome::TimedOut, detail: "slow".to_owned() });
    let summary = summarise(&plan, &rows);
    let record = SummaryRecord::all(&summary).next().unwrap();
    assert_eq!((record.scored, record.failed, record.f1), (2, 1, Some(1.0)));
    let table = Table::new(&summary, View::default(), |_| None);
    assert!(
        table.to_string().contains("1 timed out") && table.f1_text().to_string().contains("*1.00")
    );
    for chart in Chart::OF_MINERS {
        for size in [Size::Screen, Size::Page, Size::Column] {
            let svg = chart.svg(&summary, View::default(), size);
            assert!(svg.contains("Left out: 1 failed trial."));
            assert_eq!(svg.contains("a class"), size == Size::Screen);
        }
    }
    let csv = String::from_utf8(results_csv(&plan, Versions::CURRENT, &rows[1..2], false)).unwrap();
    assert!(csv.starts_with("A,1,uniform,100,pta,length,timed_out,,,,"), "{csv}");
}

#[test]
fn the_header_of_results_csv_names_the_fields_of_a_record() {
    let (plan, rows) = run("classes=['A']\nprograms=1\nminers=['pta']");
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.serialize(ResultRecord::new(&plan, Versions::CURRENT, &rows[0])).unwrap();
    assert_eq!(writer.into_inner().unwrap(), results_csv(&plan, Versions::CURRENT, &rows, true));
}

#[test]
fn charts_are_well_formed_and_stay_on_the_sheet_with_any_amount_of_data() {
    let (plan, rows) = run(
        "classes=['A','G']\nprograms=2\nstrategies=['uniform','biased']\nminers=['ktail:k=0','pta']",
    );
    for known in [0, 3, rows.len()] {
        for chart in Chart::OF_MINERS {
            let svg = chart.svg(&summarise(&plan, &rows[..known]), View::default(), Size::Screen);
            let document = roxmltree::Document::parse(&svg).unwrap();
            let height: f64 = document.root_element().attribute("height").unwrap().parse().unwrap();
            let mut heights = document
                .descendants()
                .filter_map(|node| node.attribute("cy").or(node.attribute("y")));
            assert!(heights.all(|y| (0.0..height).contains(&y.parse().unwrap())), "{chart:?}");
            assert_eq!(svg.contains("Incomplete"), known < rows.len());
        }
    }
}

#[test]
fn the_report_keeps_a_name_as_text() {
    let (plan, rows) =
        run("name='<script>alert(1)</script>'\nclasses=['A']\nprograms=1\nminers=['pta']");
    let html = html_report(&summarise(&plan, &rows), Versions::CURRENT);
    assert!(!html.contains("<script") && html.contains("alert(1)"));
}

#[test]
fn published_figures_show_only_for_the_setting_of_the_paper() {
    let (plan, _) = run(
        "classes=['B','B:max_depth=3']\nprograms=1\ntraces=[100,5]\nminers=['ktail:k=2']\nmeasures=['length','walk']",
    );
    let precision = |class, traces, measure| {
        published::published(&plan, Setting { class, traces, ..Setting::default() }, measure)
            .map(|paper| paper.precision)
    };
    assert_eq!(
        [precision(0, 0, 0), precision(1, 0, 0), precision(0, 1, 0), precision(0, 0, 1)],
        [Some(0.3), None, None, None]
    );
}

#[test]
fn a_small_run_already_resembles_the_paper() {
    let (plan, rows) = run(
        "classes=['B','C','F','G']\nprograms=150\nminers=['ktail:k=1','ktail:k=2','ktail:k=4']",
    );
    let agreement = Agreement::of(&summarise(&plan, &rows), View::default()).unwrap();
    assert!(agreement.mean_difference < 0.03, "{agreement:?}");
}
