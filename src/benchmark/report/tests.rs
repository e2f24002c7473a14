use std::sync::Arc;

use super::charts::Chart;
use super::*;
use crate::benchmark::experiment::{
    Failure, Outcome, Plan, Row, Setting, Spec, Supplied, all_rows,
};
use crate::benchmark::report::charts::Size;
use crate::mining::scoring::{F1, RECALL, Scores};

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
        let mean = own.map(|row| row.value(&F1).unwrap()).sum::<f64>() / 5.0;
        assert!((cell.value(&F1).unwrap() - mean).abs() < 1e-12);
        assert_eq!(cell.histogram(&F1).iter().sum::<u64>(), 5);
    }
}

/// All that a chart shows, without the breaks between its lines.
pub(super) fn drawn_text(svg: &str) -> String {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|node| node.text()).map(str::trim).collect()
}

fn time_out(row: &mut Row) {
    row.result = Err(Failure { outcome: Outcome::TimedOut, detail: "slow".to_owned() });
}

#[test]
fn omitted_failures_take_their_programs_out_for_every_miner() {
    let (plan, mut rows) =
        run("classes=['G']\nprograms=4\nminers=['ktail','pta']\nmeasures=['length','walk']");
    // The second miner fails on the second program under one measure, and never meets the last.
    time_out(&mut rows[6]);
    rows.truncate(14);
    let mut summary = Summary::with_failures(plan.clone(), Failures::Omit);
    rows.iter().for_each(|row| summary.add(row));
    let counted: Vec<_> = SummaryRecord::all(&summary).map(|record| record.counted).collect();
    assert_eq!(counted, [2, 3, 2, 3]);
    let f1 = |row: usize| rows[row].value(&F1).unwrap();
    let mean = summary.cell(Setting::default(), 0).value(&F1).unwrap();
    assert!((mean - f64::midpoint(f1(0), f1(8))).abs() < 1e-12);
    assert!(scores_table(&summary, View::default()).notes.contains("Left out: 1 failed trial."));
}

#[test]
fn a_model_without_a_trace_has_precision_zero_and_a_failure_no_score_that_the_measure_lacks() {
    let (plan, mut rows) =
        run("classes=['A']\nprograms=2\nminers=['pta']\nmeasures=['length','nesting']");
    rows[0].result = Ok(Scores::NONE.with(&RECALL, 0.0).with(&F1, 0.0));
    time_out(&mut rows[1]);
    let summary = summarise(&plan, &rows);
    let means: Vec<_> = SummaryRecord::all(&summary).map(|it| (it.precision, it.f1)).collect();
    assert_eq!(means, [(Some(0.5), Some(0.5)), (Some(0.5), None)]);
}

#[test]
fn captions_of_an_unfinished_experiment_give_the_programs_that_ran() {
    let (_, rows) = run("classes=['A','B']\nprograms=4\nminers=['pta']");
    let planned = Spec::parse("classes=['A','B']\nprograms=5000\nminers=['pta']").unwrap();
    let summary = summarise(&Arc::new(Plan::new(planned).unwrap()), &rows[..7]);
    let view = View::default();
    let table = Table::new(&summary, view, |_| None);
    let mut captions =
        vec![table.to_string(), table.lead_text().to_string(), scores_table(&summary, view).notes];
    for size in [Size::Screen, Size::Column] {
        let charts = Chart::of(summary.plan(), view).into_iter();
        captions.extend(charts.map(|chart| chart.svg(&summary, view, size)));
    }
    for caption in captions {
        assert!(caption.contains("3 to 4 programs a class") && !caption.contains("5,000"));
    }
}

#[test]
fn in_print_a_chart_keeps_its_names_and_says_what_its_axes_really_are() {
    let (plan, rows) = run(
        "classes=['A:max_depth=2,max_children=3,methods=4,objects=4','A']\nprograms=1\ntraces=[2]
        miners=['ktail-merge:k=2|3,included=1,ending=1,repeat=1']\nmeasures=['bcr:samples=5']",
    );
    for chart in Chart::of(&plan, View::default()) {
        let text = drawn_text(&chart.svg(&summarise(&plan, &rows), View::default(), Size::Column));
        assert!(plan.entrants().iter().all(|miner| text.contains(&miner.label)), "{text}");
        assert!(text.contains(&plan.classes()[0].label), "{text}");
        assert_eq!(text.contains("sensitivity"), chart != Chart::Size);
    }
}

#[test]
fn charts_draw_the_metric_that_ranks_and_are_offered_only_with_their_metrics() {
    let (plan, mut rows) =
        run("classes=['A']\nprograms=2\nminers=['pta']\nmeasures=['length','nesting']");
    rows[1].result = Ok(Scores::NONE);
    let nesting = View { measure: 1, ..View::default() };
    assert_eq!(Chart::of(&plan, View::default()), Chart::ALL[..4]);
    assert_eq!(Chart::of(&plan, nesting), [Chart::F1, Chart::Distribution, Chart::Size]);
    assert_eq!(Chart::F1.file_stem(&plan, nesting), "f1_nesting");
    for (chart, title) in
        [(Chart::F1, "Precision by class"), (Chart::Distribution, "Distribution of precision")]
    {
        let text = drawn_text(&chart.svg(&summarise(&plan, &rows), nesting, Size::Screen));
        assert!(text.contains(title) && text.contains("Precision counted as 0: 1 model"), "{text}");
    }
}

#[test]
fn a_log_is_drawn_by_its_compression_and_never_as_an_empty_panel() {
    let texts = |spec: &str| {
        let info = serde_json::json!({"name": "calls", "hash": "calls", "log_traces": 40});
        let log = Supplied::described(serde_json::from_value(info).unwrap());
        let spec = Spec::parse(&format!("systems=['calls']\nminers=['pta']\n{spec}")).unwrap();
        let summary = Summary::new(Arc::new(Plan::with_systems(spec, vec![log]).unwrap()));
        let draw = |chart: Chart| drawn_text(&chart.svg(&summary, View::default(), Size::Screen));
        Vec::from_iter(Chart::of(summary.plan(), View::default()).into_iter().map(draw))
    };
    let alone = texts("");
    assert_eq!(alone.len(), 4);
    assert!(alone[1].starts_with("Escaping-edges precision against recall"));
    assert!(alone[0].starts_with("Compression by class") && alone[0].contains("cross-validated"));
    let beside_a_class = texts("classes=['A']");
    assert!(beside_a_class[0].contains("Left out, for lack of F1: calls."));
    assert!(beside_a_class.iter().all(|text| text.matches("calls").count() == 1));
}

#[test]
fn tables_of_other_views_and_experiments_have_other_labels() {
    let mut labels = std::collections::HashSet::new();
    for seed in [1, 2] {
        let (plan, rows) =
            run(&format!("seed={seed}\nclasses=['A']\nprograms=1\ntraces=[1,2]\nminers=['pta']"));
        for view in View::all(&plan) {
            let latex = scores_table(&summarise(&plan, &rows), view).export(TableFormat::Tex);
            let latex = String::from_utf8(latex).unwrap();
            let label = latex.split(r"\label{").nth(1).unwrap().split('}').next().unwrap();
            assert!(labels.insert(label.to_owned()), "{label}");
        }
    }
    assert_eq!(labels.len(), 4);
}

#[test]
fn a_failure_counts_as_zero_in_every_table_and_chart() {
    let (plan, mut rows) = run("classes=['A']\nprograms=2\nminers=['pta']");
    time_out(&mut rows[1]);
    let summary = summarise(&plan, &rows);
    let record = SummaryRecord::all(&summary).next().unwrap();
    assert_eq!((record.scored, record.failed), (1, 1));
    assert_eq!([record.precision, record.recall, record.f1], [Some(0.5); 3]);
    assert_eq!(summary.cell(Setting::default(), 0).histogram(&F1)[0], 1);
    let table = Table::new(&summary, View::default(), |_| None);
    assert!(
        table.to_string().contains("1 timed out")
            && table.lead_text().to_string().contains("*0.50")
    );
    for chart in [Chart::F1, Chart::PrecisionRecall, Chart::Distribution] {
        for size in [Size::Screen, Size::Page, Size::Column] {
            let svg = chart.svg(&summary, View::default(), size);
            assert!(svg.contains("Counted as 0: 1 failed trial."));
            assert_eq!(svg.contains("a class"), size == Size::Screen);
        }
    }
    let csv = String::from_utf8(results_csv(&plan, &rows[1..2], false)).unwrap();
    assert!(csv.starts_with("A,1,uniform,100,pta,length,timed_out,,,,"), "{csv}");
}

#[test]
fn the_header_of_results_csv_names_the_fields_of_a_record() {
    let (plan, rows) = run("classes=['A']\nprograms=1\nminers=['pta']");
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.serialize(ResultRecord::new(&plan, &rows[0])).unwrap();
    assert_eq!(writer.into_inner().unwrap(), results_csv(&plan, &rows, true));
}

#[test]
fn the_header_of_summary_csv_names_the_fields_of_a_record() {
    let (plan, rows) =
        run("classes=['code-lock']\nprograms=1\nlearners=['kv']\noracles=['perfect']");
    let summary = summarise(&plan, &rows);
    let mut record = SummaryRecord::all(&summary).next().unwrap();
    let runs = record.runs.take().unwrap();
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.serialize((record, runs)).unwrap();
    assert_eq!(writer.into_inner().unwrap(), summary_csv(&summary));
}

#[test]
fn charts_are_well_formed_and_stay_on_the_sheet_with_any_amount_of_data() {
    let (plan, rows) = run(
        "classes=['A','G']\nprograms=2\nstrategies=['uniform','biased']\nminers=['ktail:k=0','pta']",
    );
    for known in [0, 3, rows.len()] {
        for chart in Chart::of(&plan, View::default()) {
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
    let html = html_report(&summarise(&plan, &rows));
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
