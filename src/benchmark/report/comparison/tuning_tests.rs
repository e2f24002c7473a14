use super::tests::{even, pool};
use super::tuning_split::TuningMethod;
use super::*;
use crate::base::random::Seed;
use crate::benchmark::experiment::{Setting, Trial};

/// Ten settings of one miner, and then a rival.
const MINERS: &str = "miners=['ktail:k=1..10','pta']";
const RIVAL: usize = 10;

fn systems(count: usize) -> String {
    let names = Vec::from_iter((0..count).map(|number| format!("'s{number}'")));
    format!("systems=[{}]\nprograms=2\n{MINERS}", names.join(","))
}

fn tuning(class: Option<&str>) -> Conditions {
    Conditions { tune: true, class: class.map(String::from), ..Conditions::default() }
}

fn compare(pool: Pool, conditions: &Conditions) -> Comparison {
    Comparison::new(pool, conditions, &Selection::default()).unwrap()
}

/// An even draw from 0 to 1 for each trial.
fn noise(seed: u64, Trial { program, setting }: Trial) -> f64 {
    let Setting { class, entrant, .. } = setting;
    let seed = Seed::new(seed).numbered(class as u64).numbered(program.into());
    seed.numbered(entrant as u64).stream().below(1 << 20) as f64 / f64::from(1 << 20)
}

fn choices(comparison: &Comparison) -> Vec<(String, f64)> {
    let choices = &comparison.tuning.as_ref().unwrap().miners[0].choices;
    choices.iter().map(|choice| (choice.chosen.clone(), choice.tuning_mean)).collect()
}

fn means(comparison: &Comparison) -> Vec<(String, f64)> {
    comparison.analysis.miners.iter().map(|it| (it.miner.clone(), it.mean)).collect()
}

#[test]
fn the_setting_that_was_best_on_the_first_programs_is_compared_on_the_others() {
    let spec = format!("classes=['A','B']\nprograms=10\n{MINERS}");
    let scores = |trial: Trial| match (trial.program < 3, trial.setting.entrant) {
        (true, 3) => even(0.75),
        (true, 5) if trial.program == 0 => None,
        (true, 5) | (false, 6) => even(1.0),
        (true, RIVAL) => None,
        (false, RIVAL) => even(0.5),
        _ => even(0.25),
    };
    let found = compare(pool(&spec, scores), &tuning(None));
    assert_eq!(choices(&found), [("ktail:k=4".to_owned(), 0.75)]);
    assert_eq!(means(&found), [("pta".to_owned(), 0.5), ("ktail (tuned)".to_owned(), 0.25)]);
    assert_eq!((found.analysis.programs, found.analysis.pairs.len()), (14, 1));
    assert!(found.failures.is_empty() && found.warnings().is_empty());
    assert!(found.findings().concat().contains("is ktail:k=4: of 10 settings it had the highest"));
    // The trial behind a point is that of the chosen setting.
    assert_eq!(found.pool.trial(Setting::default(), 3).0, 3 * 22 + 3);
    let advice = Advice::new(&pool(&spec, scores), &tuning(None), Question::default()).unwrap();
    assert_eq!((advice.best.as_deref(), advice.significant), (Some("pta"), true));

    let untuned = compare(pool(&spec, scores), &Conditions::default());
    assert!(
        untuned.findings().concat().contains("ktail:k=7 is the best of 10 settings on the very")
    );
}

#[test]
fn no_choice_sees_an_instance_that_it_is_compared_on() {
    let mixed = format!("classes=['A']\nsystems=['s0','s1']\nprograms=10\n{MINERS}");
    for (spec, class, method) in [
        (mixed.clone(), None, TuningMethod::Programs),
        (mixed.clone(), Some("s1"), TuningMethod::LeaveOneOut),
        (mixed.replace("'s0',", ""), Some("s1"), TuningMethod::Programs),
        (systems(9), None, TuningMethod::Systems),
    ] {
        let conditions = tuning(class);
        let first = compare(pool(&spec, |trial| even(noise(0, trial))), &conditions);
        assert_eq!(first.tuning.as_ref().unwrap().method, method);
        let is_compared = |trial: Trial| {
            let holds = |block: &Block| {
                let rounds = block.program..block.program + block.rounds as u32;
                block.class == trial.setting.class && rounds.contains(&trial.program)
            };
            first.sample.blocks.iter().any(holds)
        };
        let redrawn = |is_redrawn: bool| {
            let seed = |trial| u64::from(is_compared(trial) == is_redrawn);
            compare(pool(&spec, |trial| even(noise(seed(trial), trial))), &conditions)
        };
        assert_eq!(choices(&redrawn(true)), choices(&first), "{spec}");
        assert_ne!(means(&redrawn(true)), means(&first), "{spec}");
        assert_ne!(choices(&redrawn(false)), choices(&first), "{spec}");
    }
}

#[test]
fn each_of_a_few_systems_gets_the_setting_of_the_others_and_no_test() {
    let spec = systems(7);
    let first = compare(pool(&spec, |trial| even(noise(0, trial))), &tuning(None));
    assert_eq!(first.analysis.programs, 7);
    assert_eq!((first.analysis.pairs[0].p, first.analysis.miners[0].interval), (None, None));
    assert!(first.findings()[1].contains("not independent"));
    for system in 0..7 {
        let seed = |trial: Trial| u64::from(trial.setting.class == system);
        let other = compare(pool(&spec, |trial| even(noise(seed(trial), trial))), &tuning(None));
        assert_eq!(choices(&other)[system], choices(&first)[system]);
        assert_ne!(choices(&other), choices(&first));
    }
}

/// No setting is better than the rival, so a fair comparison favours either in half of the cases.
#[test]
fn on_pure_noise_a_tuned_miner_wins_no_more_than_by_chance() {
    const CASES: u64 = 200;
    let programs = format!("classes=['A']\nprograms=13\n{MINERS}");
    for spec in [programs, systems(13), systems(4)] {
        let [mut leads, mut significant, mut untuned_leads] = [0; 3];
        for seed in 0..CASES {
            let pool = pool(&spec, |trial| even(noise(seed, trial)));
            let tuned = compare(pool.clone(), &tuning(None)).analysis;
            leads += u32::from(tuned.miners[0].miner != "pta");
            significant += u32::from(tuned.pairs[0].better.as_deref() == Some("ktail (tuned)"));
            let sample = Sample::new(&pool, Scope::new(&pool, &Conditions::default()).unwrap());
            untuned_leads += u32::from((0..RIVAL).any(|k| sample.mean(k) > sample.mean(RIVAL)));
        }
        // These are three standard deviations around 100, and above the 5 of a test at 2.5%.
        assert!((79..=121).contains(&leads) && significant <= 11, "{spec}: {leads} {significant}");
        assert!(untuned_leads > 160, "{spec}: {untuned_leads}");
    }
}

#[test]
fn what_cannot_be_tuned_honestly_is_refused() {
    for (spec, tuning_share, cause) in [
        (systems(1), None, "its rounds or folds are not separate instances"),
        (format!("classes=['A']\nprograms=1\n{MINERS}"), None, "one program cannot serve both"),
        ("classes=['A']\nminers=['ktail','pta']".to_owned(), None, "no miner ran with several"),
        (systems(9), Some(1.0), "must be above 0 and below 1"),
        (systems(9), Some(f64::NAN), "must be above 0 and below 1"),
    ] {
        let conditions = Conditions { tuning_share, ..tuning(None) };
        let refused =
            Comparison::new(pool(&spec, |_| even(0.5)), &conditions, &Selection::default());
        assert!(refused.unwrap_err().message.contains(cause), "{spec}");
    }
}
