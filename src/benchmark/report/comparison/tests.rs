use super::*;
use crate::benchmark::experiment::{Failure, Outcome, Plan, Row, Setting, Spec, Supplied, Trial};
use crate::benchmark::report::TableFormat;
use crate::benchmark::report::charts::Size;
use crate::benchmark::report::charts::{ChartFormat, ComparisonChart};
use crate::benchmark::report::{Failures, Unit};
use crate::mining::scoring::{PRECISION, Score};

/// A trial's precision and recall, or `None` if it fails.
type Scores = Option<[Option<f64>; 2]>;

pub(super) fn even(score: f64) -> Scores {
    Some([Some(score); 2])
}

/// The spec's systems are automata, of which only the names are known.
pub(super) fn origin(spec: &str) -> Origin {
    let spec = Spec::parse(spec).unwrap();
    let described = |name: String| {
        let info = serde_json::json!({"name": name, "hash": name});
        Supplied::described(serde_json::from_value(info).unwrap())
    };
    let systems = spec.systems.iter().map(ToString::to_string).map(described).collect();
    let plan = Plan::with_systems(spec, systems).unwrap();
    Origin { name: "e".to_owned(), plan, address: Some("/e".to_owned()) }
}

pub(super) fn row(trial: u64, scores: Scores) -> Row {
    let score = |[precision, recall]: [Option<f64>; 2]| Score {
        precision,
        recall,
        f1: precision.zip(recall).map(|(p, r)| if p == r { p } else { 2.0 * p * r / (p + r) }),
        exact: true,
        precision_interval: None,
        recall_interval: None,
    };
    let failure = Failure { outcome: Outcome::TimedOut, detail: String::new() };
    Row {
        result: scores.map(score).map(Into::into).ok_or(failure.clone()),
        cpu_seconds: Some(0.01),
        ..Row::failed(trial, 0, failure)
    }
}

pub(super) fn pool(spec: &str, scores: impl Fn(Trial) -> Scores) -> Pool {
    let mut pool = Pool::new(vec![origin(spec)], None).unwrap();
    for number in 0..pool.plan().trial_count() {
        pool.add(0, &row(number, scores(pool.plan().trial(number))));
    }
    pool
}

fn compare(pool: Pool) -> Comparison {
    Comparison::new(pool, &Conditions::default(), &Selection::default()).unwrap()
}

const TWO: &str = "classes=['A']\nprograms=20\nminers=['ktail','pta']";

#[test]
fn a_failure_counts_as_zero_or_takes_its_program_out_and_shows_either_way() {
    let failing = |trial: Trial| match trial.setting.entrant {
        0 if trial.program >= 10 => None,
        0 => even(1.0),
        _ => even(0.75),
    };
    for (failures, best, programs, note) in [
        (Failures::Zero, "pta", 20, "Counted as 0: 10 failed trials."),
        (Failures::Omit, "ktail", 10, "Left out: 10 programs on which a miner failed."),
    ] {
        let conditions = Conditions { failures: Some(failures), ..Conditions::default() };
        let found =
            Comparison::new(pool(TWO, failing), &conditions, &Selection::default()).unwrap();
        assert_eq!((&*found.analysis.miners[0].miner, found.analysis.programs), (best, programs));
        assert_eq!((found.failures[0].trials, found.failures[0].first_trial), (10, Some(20)));
        let csv = ComparisonTable::Classes.grid(&found).export(TableFormat::Csv);
        assert!(String::from_utf8(csv).unwrap().lines().nth(1).unwrap().ends_with(",10"));
        let charts = ComparisonChart::ALL
            .into_iter()
            .filter_map(|chart| chart.svg(&found, Size::Screen).ok());
        let tables = ComparisonTable::ALL[1..].iter().map(|table| table.grid(&found).notes);
        assert_eq!(charts.chain(tables).filter(|text| text.contains(note)).count(), 7);
    }
}

#[test]
fn an_undefined_score_is_zero_only_where_another_miner_has_one() {
    let some = compare(pool(TWO, |trial| match (trial.program, trial.setting.entrant) {
        (0, _) | (1, 0) => Some([None, None]),
        _ => even(1.0),
    }));
    assert_eq!((some.analysis.left_out.undefined, some.analysis.miners[1].undefined), (1, 1));
    assert_eq!(some.analysis.miners[1].mean, 18.0 / 19.0);

    let without_f1 = || pool(TWO, |trial| (trial.program > 0).then_some([Some(0.5), None]));
    assert_eq!(compare(without_f1()).metric, &PRECISION);
    let selection = Selection { metric: Some("f1".to_owned()), ..Selection::default() };
    let none = Comparison::new(without_f1(), &Conditions::default(), &selection).unwrap();
    assert!(none.analysis.miners.is_empty() && none.findings()[0].contains("undefined"));
    assert!(none.warnings()[0].contains("Not counted: 2 failed trials"));
}

#[test]
fn a_program_counts_only_when_every_miner_has_run_on_it() {
    let mut pool = Pool::new(vec![origin(TWO)], None).unwrap();
    (0..5).for_each(|trial| pool.add(0, &row(trial, even(0.5))));
    let Analysis { programs, left_out, .. } = compare(pool).analysis;
    assert_eq!((programs, left_out.unfinished), (2, 18));
}

fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-9, "{actual} is not {expected}");
}

const NINE_SYSTEMS: &str = "systems=['a','b','c','d','e','f','g','h','i']
    programs=16\nminers=['ktail:k=0..2']";

/// Systems differ much, and the rounds on one system little.
fn clustered(trial: Trial) -> Scores {
    let Setting { class: system, entrant: miner, .. } = trial.setting;
    let round = trial.program as usize;
    let of_system = (system * system * (miner + 2) + 5 * system + 7 * miner) % 23 * 16;
    let of_round = (round * (system + 3) + miner * round * round) % 7;
    even((of_system + of_round + miner * 40) as f64 / 512.0)
}

/// The expected values are SciPy's, on the nine means. On the 144 rounds every p is below 0.02.
#[test]
fn pooled_systems_are_tested_on_the_means_of_their_rounds() {
    let found = compare(pool(NINE_SYSTEMS, clustered));
    let analysis = &found.analysis;
    assert_eq!((analysis.programs, analysis.unit), (9, Unit::Subject));
    assert!(found.description().contains("9 subjects (means over 16 rounds a system)"));
    for (pair, (p, wins)) in analysis.pairs.iter().zip([(0.25, 6), (0.0546875, 6), (0.65234375, 5)])
    {
        assert_close(pair.p.unwrap(), p);
        assert_eq!((pair.wins, pair.ties, pair.losses, &pair.better), (wins, 0, 9 - wins, &None));
    }
    assert_close(analysis.friedman.unwrap().p, 0.459425824036);
    let best = &analysis.miners[0];
    assert_close(best.mean, 0.463324652778);
    assert_close(best.mean_rank, 15.0 / 9.0);
    assert_close(best.interval.unwrap().low, 0.292632898419);
    assert_close(analysis.pairs[0].interval.unwrap().high, 0.386917704353);

    let advice = Advice::new(&found.pool, &Conditions::default(), Question::default()).unwrap();
    assert_eq!((advice.significant, advice.contenders.len()), (false, 2));
    let svg = ComparisonChart::HeadToHead.svg(&found, Size::Screen).unwrap();
    assert!(svg.contains("6 won, 0 tied, 3 lost") && svg.contains("mean of 16 rounds"));
}

#[test]
fn a_system_weighs_as_one_program_and_alone_it_is_tested_on_its_rounds() {
    let spec = format!("{TWO}\nsystems=['a']");
    let scores = |trial: Trial| match (trial.setting.class, trial.setting.entrant) {
        (1, 0) if trial.program < 5 => None,
        (1, 0) => even(1.0),
        _ => even(0.5),
    };
    for (failures, on_system) in [(Failures::Zero, 0.75), (Failures::Omit, 1.0)] {
        let conditions = Conditions { failures: Some(failures), ..Conditions::default() };
        let both = Comparison::new(pool(&spec, scores), &conditions, &Selection::default());
        let analysis = both.unwrap().analysis;
        assert_eq!((analysis.programs, analysis.pairs[0].wins), (21, 1));
        assert_close(analysis.miners[0].mean, (10.0 + on_system) / 21.0);
    }
    let conditions = Conditions { class: Some("a".to_owned()), ..Conditions::default() };
    let alone = Comparison::new(pool(&spec, scores), &conditions, &Selection::default()).unwrap();
    assert!(alone.description().contains("20 rounds on a,"));
}

#[test]
fn models_without_a_trace_have_precision_zero_although_no_miner_does_better() {
    let scores = |trial: Trial| match trial.program {
        0 => even(1.0),
        _ => Some([None, Some(0.0)]),
    };
    let selection = Selection { metric: Some("precision".to_owned()), ..Selection::default() };
    let found = Comparison::new(pool(TWO, scores), &Conditions::default(), &selection).unwrap();
    assert_close(found.analysis.miners[0].mean, 0.05);
}

#[test]
fn a_cancelled_experiment_gives_its_real_size_and_a_rerun_completes_it() {
    let spec = format!("{TWO}\ntraces=[100,5]");
    let with_trials = |counts: &[u64], changed: u64| {
        let mut pool = Pool::new(counts.iter().map(|_| origin(&spec)).collect(), None).unwrap();
        for (experiment, &count) in counts.iter().enumerate() {
            for trial in 0..count {
                let score = if experiment == 1 && trial == changed { 0.1 } else { 0.5 };
                pool.add(experiment, &row(trial, even(score)));
            }
        }
        compare(pool)
    };
    let cancelled = with_trials(&[14], 0);
    assert!(ComparisonTable::Classes.grid(&cancelled).notes.contains("over 4 programs a class"));
    for (chart, size) in [
        (ComparisonChart::HeatMap, "over 4 programs a class"),
        (ComparisonChart::LearningCurves, "3 to 4 programs a class"),
    ] {
        assert!(chart.svg(&cancelled, Size::Screen).unwrap().contains(size), "{chart}");
    }
    for counts in [[14, 80], [80, 14]] {
        let joined = with_trials(&counts, 99);
        assert_eq!((joined.analysis.programs, joined.analysis.left_out.unfinished), (20, 0));
        assert!(joined.warnings().iter().all(|warning| warning.ends_with("agree with those.")));
    }
    assert_eq!(
        with_trials(&[14, 80], 0).warnings()[0],
        "ktail counts once, with its results in e and 33 more from e. In 1 of 7 shared trials, its \
         results in e differ from those."
    );
}

#[test]
fn every_chart_has_every_name_whole_in_every_size() {
    let spec =
        "systems=['java.util.concurrent.ConcurrentSkipListMap.dot']\nprograms=8\ntraces=[9,5]
        miners=['ktail-merge:k=2|3|4,included=1,ending=1,repeat=1']";
    let found = compare(pool(spec, clustered));
    for size in [Size::Screen, Size::Page, Size::Column] {
        for chart in ComparisonChart::ALL {
            let text =
                crate::benchmark::report::tests::drawn_text(&chart.svg(&found, size).unwrap());
            assert!(found.pool.miners().iter().all(|name| text.contains(name)), "{chart}: {text}");
            assert!(!text.contains('…'), "{chart}: {text}");
        }
    }
}

#[test]
fn labels_that_only_one_side_has_show_in_comparisons_and_advice() {
    let mut pool = pool(TWO, |_| even(0.5));
    let labels = crate::mining::scoring::LabelCounts { only_in_reference: 2, only_in_model: 2 };
    pool.add(0, &Row { unshared_labels: Some(labels), ..row(0, even(0.0)) });
    let advice = Advice::new(&pool, &Conditions::default(), Question::default()).unwrap();
    let found = compare(pool);
    assert_eq!(found.warnings(), ["Labels differ: 1 model with labels that the system lacks."]);
    assert_eq!(advice.warnings, found.warnings());
    assert!(found.notes().contains("1 model without some label"));
}

#[test]
fn five_wins_among_ties_are_not_significant_although_the_approximation_says_so() {
    for (wins, is_significant) in [(5, false), (6, true)] {
        let loses = |trial: Trial| trial.setting.entrant == 1 && trial.program < wins;
        let found = compare(pool(TWO, |trial| even(if loses(trial) { 0.5 } else { 1.0 })));
        let pair = &found.analysis.pairs[0];
        assert!(pair.p_holm.unwrap() < 0.05);
        assert_eq!((pair.wins + pair.ties, pair.better.is_some()), (20, is_significant));
    }
}

#[test]
fn a_higher_mean_is_no_lead_if_ranks_favour_the_other() {
    let found = compare(pool(TWO, |trial| match (trial.setting.entrant, trial.program) {
        (0, _) => even(0.9),
        (_, 0) => even(0.0),
        _ => even(0.91),
    }));
    assert_eq!(found.analysis.miners[0].miner, "ktail");
    assert_eq!(found.analysis.pairs[0].better.as_deref(), Some("pta"));
    assert!(found.findings()[1].starts_with("Its lead is not significant over pta. By ranks"));
}

#[test]
fn experiments_that_are_not_on_the_same_instances_are_refused() {
    let stored = serde_json::from_str(r#"{"measure length": 0}"#).unwrap();
    let older = Origin { plan: origin(TWO).plan.with_versions(&stored), ..origin(TWO) };
    for (other, cause) in [
        (origin(&format!("{TWO}\nseed=2")), "`seed` is 1 in one and 2 in the other"),
        (origin(&TWO.replace("20", "21")), "`programs` is 20"),
        (origin(&TWO.replace("'A'", "'A','B'")), "has the class or system `B`"),
        (origin(&TWO.replace("'A'", "'A:max_depth=3'")), "the class or system `A:max_depth=3`"),
        (origin(&format!("{TWO}\nstrategies=['biased']")), "has the strategy `biased`"),
        (origin(&format!("{TWO}\ntraces=[100,5]")), "has the number of traces `5`"),
        (origin(&format!("{TWO}\nmeasures=['walk']")), "no measure in common"),
        (origin(&TWO.replace("20", "500000")), "may have 1,000,000 trials, and this has 1,000,040"),
        (older, "their versions of the measure `length` are 1 and 0"),
    ] {
        let error = Pool::new(vec![origin(TWO), other], None).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn advice_follows_the_weight_and_never_passes_off_another_budget() {
    let pool = pool(&format!("{TWO}\ntraces=[100,10]"), |trial| {
        match (trial.setting.entrant, trial.setting.traces) {
            (0, 0) => Some([Some(0.5), Some(1.0)]),
            (1, 0) => Some([Some(1.0), Some(0.5)]),
            (miner, _) => even(0.25 + miner as f64 / 4.0),
        }
    });
    let ask = |traces, weight| {
        Advice::new(
            &pool,
            &Conditions::default(),
            Question { traces, weight: Some(weight), metric: None },
        )
    };
    for (traces, weight, best, mean, significant, measured) in [
        (100, 0.25, "ktail", 0.8, true, true),
        (100, 0.75, "pta", 0.8, true, true),
        (100, 0.5, "ktail", 2.0 / 3.0, false, true),
        (99, 0.0, "pta", 0.5, true, false),
    ] {
        let advice = ask(Some(traces), weight).unwrap();
        assert_eq!(
            (advice.best.as_deref(), advice.significant, advice.measured_at_budget),
            (Some(best), significant, measured)
        );
        assert!((advice.miners[0].mean - mean).abs() < 1e-12);
        assert_eq!(advice.findings[0].starts_with("Nothing was measured"), !measured);
    }
    assert_eq!(ask(Some(9), 0.5).unwrap().best, None);
    assert!(ask(None, f64::NAN).is_err() && ask(None, 1.1).is_err());
}

#[test]
fn points_lead_to_the_trial_with_the_lower_score() {
    let found = compare(pool(TWO, |trial| match (trial.setting.entrant, trial.program) {
        (0, 3) => even(0.2),
        (0, _) => even(1.0),
        (_, 7) => None,
        _ => even(0.5),
    }));
    let svg = ComparisonChart::HeadToHead.svg(&found, Size::Screen).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let links: Vec<_> = document.descendants().filter_map(|node| node.attribute("href")).collect();
    assert_eq!(links, ["/e/trials/1", "/e/trials/6", "/e/trials/15"]);
    assert!(svg.contains("19 won, 0 tied, 1 lost"));
}

#[test]
fn text_is_drawn_in_png_and_its_font_is_in_the_pdf() {
    let svg = |text: &str| {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="60" height="20"><text y="15" font-family="sans-serif">{text}</text></svg>"#
        )
    };
    assert_ne!(ChartFormat::Png.export(&svg("χ²")), ChartFormat::Png.export(&svg("")));
    let pdf = ChartFormat::Pdf.export(&svg("χ²")).unwrap();
    assert!(String::from_utf8_lossy(&pdf).contains("FontFile2"));
}

#[test]
fn the_time_chart_leaves_out_an_entrant_without_a_time_and_says_so() {
    let with_times = |timed: u64| {
        let mut pool = Pool::new(vec![origin(TWO)], None).unwrap();
        for trial in 0..40 {
            let cpu_seconds = (trial % 2 < timed).then_some(0.01);
            pool.add(0, &Row { cpu_seconds, ..row(trial, even(0.5)) });
        }
        ComparisonChart::TimeQuality.svg(&compare(pool), Size::Column)
    };
    let svg = with_times(1).unwrap();
    assert!(svg.contains("Left out, as no CPU time is known: pta."));
    assert_eq!(svg.matches("pta").count(), 1);
    assert!(with_times(0).unwrap_err().to_string().contains("needs a miner with a CPU time"));
}
