//! Learners and oracles, with made-up runs.

use super::tests::{origin, row};
use super::*;
use crate::benchmark::experiment::{Learned, Row, Setting, Trial};
use crate::benchmark::report::charts::{ComparisonChart, Size};
use crate::benchmark::report::{Failures, TableFormat, Unit};
use crate::learning::Cost;

/// What a run spent and whether it was correct, or `None` if it failed.
type Run = Option<(u64, bool)>;

fn pool_of(specs: &[&str], conditions: &Conditions, run: impl Fn(usize, Trial) -> Run) -> Pool {
    let origins = Vec::from_iter(specs.iter().map(|spec| origin(spec)));
    let mut pool = Pool::under(origins.clone(), conditions).unwrap();
    for (part, Origin { plan, .. }) in origins.iter().enumerate() {
        for number in 0..plan.trial_count() {
            let learned = run(part, plan.trial(number)).map(|(symbols, correct)| Learned {
                correct,
                rounds: 1,
                learning: Cost { resets: 1, symbols },
                testing: Cost { resets: 0, symbols: 0 },
                symbols_until_correct: correct.then_some(symbols),
                progress: Vec::new(),
                wrong_answers: None,
                repeated_symbols: None,
            });
            let scored = row(number, learned.as_ref().map(|_| [None; 2]));
            pool.add(part, &Row { learned: learned.map(Box::new), ..scored });
        }
    }
    pool
}

fn compare(spec: &str, conditions: &Conditions, run: impl Fn(Trial) -> Run) -> Comparison {
    let pool = pool_of(&[spec], conditions, |_, trial| run(trial));
    Comparison::new(pool, conditions, &Selection::default()).unwrap()
}

fn advice(found: &Comparison, conditions: &Conditions) -> Advice {
    Advice::new(&found.pool, conditions, Question::default()).unwrap()
}

fn names(found: &Comparison) -> Vec<&str> {
    found.analysis.miners.iter().map(|standing| standing.miner.as_str()).collect()
}

fn assert_close(actual: f64, expected: f64) {
    assert!((actual / expected - 1.0).abs() < 1e-6, "{actual} is not {expected}");
}

const GENERATED: &str = "classes=['random-mealy']\nprograms=50\nlearners=['kv','ttt']";
const FIXED: &str = "classes=['code-lock','vending-machine']\nprograms=50\nlearners=['kv','ttt']";

/// The first learner spends half as much as the second, and is wrong in its first runs.
fn cheap_and_wrong(wrong: u32) -> impl Fn(Trial) -> Run {
    move |Trial { program, setting }| {
        let symbols = (100 * (1 + setting.class as u64)) << setting.entrant;
        Some((symbols, setting.entrant == 1 || program >= wrong))
    }
}

#[test]
fn one_large_system_does_not_outweigh_many_small_ones() {
    let spec = "classes=['random-mealy']\nprograms=8\nlearners=['kv','ttt']";
    let costs = [[10, 20, 30, 40, 50, 60, 70, 110_000], [30, 50, 65, 80, 120, 110, 200, 100_000]];
    let run = |it: Trial| Some((costs[it.setting.entrant][it.program as usize], true));
    let found = compare(spec, &Conditions::default(), run);
    let pair = &found.analysis.pairs[0];
    assert_eq!((&*pair.miner, pair.wins, pair.losses), ("kv", 7, 1));
    // SciPy's `gmean`, and its `wilcoxon` and `ttest_1samp` on the logarithms.
    assert_close(found.analysis.miners[0].mean, 92.891_912_13);
    assert_close(pair.p.unwrap(), 0.015625);
    assert_close(pair.ratio.unwrap(), 0.477_271_59);
    assert_close(pair.ratio_interval.unwrap().low, 0.348_350_92);
    assert_close(pair.ratio_interval.unwrap().high, 0.653_904_33);
    assert_eq!(pair.better.as_deref(), Some("kv"));
}

#[test]
fn one_wrong_run_in_fifty_raises_the_cost_a_little() {
    let usual = Conditions::default();
    let fixed = compare(FIXED, &usual, cheap_and_wrong(1));
    let (best, pair) = (&fixed.analysis.miners[0], &fixed.analysis.pairs[0]);
    assert_eq!((fixed.analysis.programs, fixed.analysis.unit), (2, Unit::Subject));
    assert_eq!((&*best.miner, best.share_correct, pair.wins), ("kv", Some(0.98), 2));
    assert_close(best.mean, (100.0_f64 * 200.0).sqrt() / 0.98);
    assert_close(pair.ratio.unwrap(), 0.5 / 0.98);
    assert!(fixed.findings().contains(&"It was correct in 98 of 100 runs (98%).".to_owned()));

    let generated = compare(GENERATED, &usual, cheap_and_wrong(1));
    let pair = &generated.analysis.pairs[0];
    assert_eq!((pair.wins, pair.losses, pair.ratio_over), (49, 1, Some(49)));
    assert_close(generated.analysis.miners[0].mean, 100.0);
    assert!(generated.warnings().join(" ").contains("The means leave out 1 of 50 runs"));
    assert_eq!(advice(&generated, &usual).best.as_deref(), Some("kv"));

    let strict = Conditions { min_correct: Some(1.0), ..usual };
    assert_eq!(names(&compare(GENERATED, &strict, cheap_and_wrong(1))), ["ttt", "kv"]);
}

#[test]
fn on_one_system_the_mean_is_the_price_of_a_correct_model() {
    let one = Conditions { class: Some("code-lock".to_owned()), ..Conditions::default() };
    let found = compare(FIXED, &one, cheap_and_wrong(2));
    let (best, pair) = (&found.analysis.miners[0], &found.analysis.pairs[0]);
    assert_close(best.mean, 100.0 / 0.96);
    // Only the share varies. Its standard error is that of 48 ones and 2 zeros, and t is 2.009575.
    let margin = 2.009_575_237 * (0.96_f64 * 0.04 / 49.0).sqrt() / 0.96;
    assert_close(best.interval.unwrap().high, best.mean * (1.0 + margin));
    assert_close(pair.ratio_interval.unwrap().high, 0.5 / 0.96 * margin.exp());
}

#[test]
fn what_is_cheap_because_it_is_wrong_never_leads_and_is_never_advised() {
    for (spec, failures) in
        [(GENERATED, Failures::Zero), (GENERATED, Failures::Omit), (FIXED, Failures::Zero)]
    {
        let conditions = Conditions { failures: Some(failures), ..Conditions::default() };
        let found = compare(spec, &conditions, cheap_and_wrong(5));
        assert_eq!(names(&found), ["ttt", "kv"]);
        assert_eq!(found.analysis.miners[1].reliable, Some(false));
        let pair = &found.analysis.pairs[0];
        assert_eq!((pair.wins, pair.losses), (if spec == FIXED { 2 } else { 5 }, 0));
        assert!(found.analysis.miners[0].mean_rank < found.analysis.miners[1].mean_rank);
        let advice = advice(&found, &conditions);
        assert_eq!((advice.best.as_deref(), advice.contenders.len()), (Some("ttt"), 0));
        assert!(advice.findings.join(" ").contains("too often wrong: kv (90% correct)."));
    }
}

#[test]
fn a_learner_that_always_misses_one_of_many_systems_is_unreliable() {
    let systems = Vec::from_iter((0..30).map(|number| format!("'{number}'"))).join(",");
    let spec = format!("systems=[{systems}]\nprograms=3\nlearners=['kv','ttt']");
    let run = |Trial { setting, .. }| Some((100 << setting.entrant, setting != Setting::default()));
    let found = compare(&spec, &Conditions::default(), run);
    assert_eq!(names(&found), ["ttt", "kv"]);
    assert!(found.analysis.miners[1].share_correct > Some(0.95));
}

#[test]
fn if_none_is_reliable_none_is_advised_and_the_more_often_correct_wins() {
    let usual = Conditions::default();
    let run = |Trial { program, setting }| match setting.entrant {
        0 => (program >= 30).then_some((10, true)),
        _ => Some((900, program >= 10)),
    };
    let found = compare(FIXED, &usual, run);
    assert_eq!((names(&found), found.analysis.pairs[0].wins), (vec!["ttt", "kv"], 2));
    assert_close(found.analysis.miners[1].mean, 10.0 / 0.4);
    let advice = advice(&found, &usual);
    assert!(advice.best.is_none() && advice.table().is_some());
    assert!(advice.findings[0].contains("ttt came nearest: it was correct in 80 of 100 runs"));
}

#[test]
fn no_table_or_chart_shows_a_cost_without_its_share_of_correct_runs() {
    for spec in [GENERATED, FIXED] {
        for (wrong, share) in [(0, "Every run was correct"), (1, "98%"), (10, "80%"), (50, " 0%")] {
            let found = compare(spec, &Conditions::default(), cheap_and_wrong(wrong));
            let charts = ComparisonChart::ALL.into_iter().filter(|chart| chart.suits(&found));
            let charts = charts.map(|chart| chart.svg(&found, Size::Column).unwrap());
            let tables =
                [ComparisonTable::Ranking, ComparisonTable::Classes, ComparisonTable::Pairs];
            for text in charts.chain(tables.map(|table| table.grid(&found).text())) {
                let words =
                    Vec::from_iter(text.split(['\n', '(']).filter(|it| !it.starts_with('<')));
                assert!(words.join(" ").contains(share), "{share}: {text}");
                assert!(["NaN", "inf", "miner", "strategy"].iter().all(|it| !text.contains(it)));
            }
        }
    }
    let found = compare(FIXED, &Conditions::default(), cheap_and_wrong(10));
    let csv = ComparisonTable::Classes.grid(&found).export(TableFormat::Csv);
    let start = "System,kv,kv correct,ttt,ttt correct\ncode-lock,125.0,0.8,200.0,1.0\n";
    assert!(String::from_utf8(csv).unwrap().starts_with(start));
    let duel = ComparisonChart::HeadToHead.svg(&found, Size::Screen).unwrap();
    for part in ["2 won, 0 tied, 0 lost", "below the diagonal", "200 against 125 (80% correct)"] {
        assert!(duel.contains(part), "{part}: {duel}");
    }
}

const ORACLES: &str = "classes=['random-mealy']\nprograms=20\nlearners=['kv','ttt']\n\
    oracles=['perfect','random-wp:length=2|4','guided']";

/// Later oracles are cheaper with the first learner, and dearer with the second.
fn by_oracle(Trial { setting, .. }: Trial) -> Run {
    Some(([[1, 40, 30, 20], [1, 10, 50, 60]][setting.entrant][setting.evidence], true))
}

#[test]
fn oracles_are_ranked_with_one_learner_and_perfect_ones_are_not() {
    let oracles = Conditions { rank: Some(Ranked::Oracles), ..Conditions::default() };
    let found = compare(ORACLES, &oracles, by_oracle);
    assert_eq!(names(&found), ["guided", "random-wp:length=4", "random-wp:length=2"]);
    assert_eq!(found.description(), "Symbols on 20 runs on random-mealy, kv learner.");
    assert_eq!(found.warnings(), ["Not ranked, for knowing the true machine: perfect."]);
    assert_eq!(found.curves[0].sweep.name(), "strategy.length");

    let with_ttt = Conditions { learner: Some("ttt".to_owned()), ..Conditions::default() };
    assert_eq!(names(&compare(ORACLES, &with_ttt, by_oracle))[0], "random-wp:length=2");
    let tuned = compare(ORACLES, &Conditions { tune: true, ..oracles }, by_oracle);
    assert_eq!(tuned.tuning.unwrap().miners[0].recommended, "random-wp:length=4");

    let pairings = Conditions { rank: Some(Ranked::Pairings), ..Conditions::default() };
    let found = compare(ORACLES, &pairings, by_oracle);
    assert_eq!(names(&found)[..2], ["ttt with random-wp:length=2", "kv with guided"]);
    assert_eq!(found.analysis.miners.len(), 6);
}

#[test]
fn noise_is_no_choice_of_oracle() {
    let spec = "classes=['random-mealy']\nprograms=8\nlearners=['kv']\n\
                oracles=['guided:noise=0.01|0', 'wp:noise=0.01']";
    let found = compare(spec, &Conditions::default(), |_| Some((100, true)));
    assert_eq!(names(&found), ["guided:noise=0.01", "wp:noise=0.01"]);
    assert!(found.pool.caveats().concat().contains("than the first: guided:noise=0."));
}

#[test]
fn experiments_with_one_learner_and_different_oracles_are_put_together() {
    let spec =
        |oracle: &str| format!("classes=['code-lock']\nlearners=['kv']\noracles=['{oracle}']");
    let usual = Conditions::default();
    let run = |part: usize, trial: Trial| (part + trial.program as usize > 0).then_some((9, true));
    let pool = pool_of(&[&spec("guided"), &spec("wp")], &usual, run);
    let found = Comparison::new(pool, &usual, &Selection::default()).unwrap();
    assert_eq!(names(&found), ["wp", "guided"]);
    assert_eq!((&*found.failures[0].miner, &*found.failures[0].strategy), ("kv", "guided"));
}

#[test]
fn conditions_that_contradict_each_other_are_refused() {
    let named = |name: &str| Some(name.to_owned());
    let oracles = Conditions { rank: Some(Ranked::Oracles), ..Conditions::default() };
    let learners = Conditions { rank: Some(Ranked::Learners), ..Conditions::default() };
    for (spec, conditions, field) in [
        ("classes=['A']\nminers=['pta']", oracles.clone(), "rank"),
        ("classes=['A']\nlearners=['kv']\noracles=['perfect']", oracles.clone(), "rank"),
        (ORACLES, Conditions { strategy: named("guided"), ..oracles.clone() }, "strategy"),
        (ORACLES, Conditions { learner: named("lstar"), ..oracles.clone() }, "learner"),
        (ORACLES, Conditions { learner: named("kv"), ..learners }, "learner"),
        (ORACLES, Conditions { min_correct: Some(95.0), ..oracles }, "min_correct"),
    ] {
        let pool = Pool::under(vec![origin(spec)], &conditions);
        let found = pool.and_then(|pool| Comparison::new(pool, &conditions, &Selection::default()));
        assert_eq!(found.unwrap_err().field.as_deref(), Some(field));
    }
}
