//! Scores on traces that the miner did not see.

use std::sync::Arc;

use minerbench::internals::automata::Model;
use minerbench::internals::scoring::{HeldOut, Request, Truth, evaluate};
use minerbench::{Budget, Class, Nfa, Sampling, Seed, System, TraceSet, choose_miner};
use minerbench::{Measure, Words};

use crate::support::{Record, Server, Workspace, records};

/// Runs a spec, and gives its rows.
pub fn rows_of(shell: &Workspace, spec: &str) -> Vec<Record> {
    shell.write("spec.toml", spec);
    shell.ok("run spec.toml --out out --overwrite");
    records(&shell.read("out/results.csv"))
}

#[track_caller]
pub fn assert_near(row: &Record, metric: &str, expected: f64) {
    let found: f64 = row[metric].parse().unwrap();
    assert!((found - expected).abs() < 1e-9, "{metric} is {found}, not {expected}");
}

/// 200 sessions of up to 12 reads and writes, most of which occur once.
fn sessions() -> String {
    let mut stream = Seed::new(7).stream();
    let mut session = || {
        let length = stream.below(13);
        let work = String::from_iter((0..length).map(|_| ["read ", "write "][stream.below(2)]));
        format!("open {work}close\n")
    };
    (0..200).map(|_| session()).collect()
}

/// The value of the metric that ranks, for a model that was mined from `training`.
fn default_score(model: &Nfa, training: &TraceSet, held_out: &HeldOut) -> f64 {
    let truth = Truth { held_out: Some(held_out), training: Some(training), ..Truth::default() };
    let measures = [Measure::held_out().value];
    let request =
        Request { measures: &measures, seed: Seed::new(1), wrong_traces: None, test_source: None };
    let found = evaluate(truth, &Model::Automaton(model.clone()), request, &Budget::unlimited());
    found.unwrap().by_measure.remove(0).unwrap().figures.last().unwrap().value
}

#[test]
fn the_default_score_puts_the_true_automaton_above_both_extremes() {
    let budget = Budget::unlimited();
    for case in 0..60_u32 {
        let class = format!("stamina:states={},labels={}", 5 + case % 9, 3 + case % 4);
        let strategies =
            ["uniform", "uniform-trace", "unbiased", "uniform:noise=0.05", "uniform:negatives=1"];
        let strategy = strategies[case as usize % strategies.len()];
        let seed = Seed::new(case.into());
        let system = System::generate(&Class::choose(&class).unwrap().value, seed, 0, &budget);
        let system = system.unwrap();
        let log = system.traces(Sampling::choose(strategy).unwrap().value, 600, &budget).unwrap();
        let part = |is_held_out: bool| {
            let pick = |all: &Words| {
                let mut words = Words::default();
                // As in an experiment, the copies of a labelled trace stay together.
                let place = |at: usize, word| match log.negative.is_empty() {
                    true => at,
                    false => all.iter().position(|other| other == word).unwrap(),
                };
                let is_picked =
                    |&(at, word): &(usize, _)| (place(at, word) % 3 == 0) == is_held_out;
                let picked = all.iter().enumerate().filter(is_picked);
                picked.for_each(|(_, word)| words.push(word.iter().copied()));
                words
            };
            let mut part = log.clone();
            (part.positive, part.negative) = (pick(&log.positive), pick(&log.negative));
            part
        };
        let training = part(false);
        let held_out = HeldOut {
            traces: part(true),
            is_labelled: !log.negative.is_empty(),
            chances: None,
            all_positive: Arc::new(log.positive.clone()),
        };
        let of_truth = default_score(system.reference(), &training, &held_out);
        for extreme in ["pta", "ktail:k=0"] {
            let model =
                choose_miner(extreme).unwrap().value.mine(&training, seed, &budget).unwrap();
            let score = default_score(&model, &training, &held_out);
            assert!(of_truth > score, "{class}, {strategy}: {of_truth}, and {extreme} has {score}");
        }
    }
}

#[test]
fn advice_on_a_log_names_neither_extreme() {
    let shell = Workspace::new();
    shell.write("log.txt", sessions());
    rows_of(&shell, "systems=['log.txt']\nprograms=10\nminers=['pta','ktail:k=0','markov']");
    let advice = shell.json("advise out --json");
    assert_eq!([&advice["best"], &advice["metric"]], ["markov", "compression"]);
    let report = shell.json("report out --measure held-out --json");
    assert_eq!([&report["measure"], &report["metric"]], ["held-out", "compression"]);
    assert!(
        shell.run("advise out --weight 0").stderr.contains("highest for the model that accepts")
    );
    assert!(
        shell.run("advise out --weight 0.5").stdout.contains("Without a weight, compression ranks")
    );
}

#[test]
fn each_metric_has_the_value_that_its_definition_gives() {
    let shell = Workspace::new();
    shell.write("train.txt", "a c\na c\na b c\n");
    shell.write("test.txt", "a c\na b b c\na d\na c\n");
    let table = "{traces='train.txt', test='test.txt'}";
    let spec = format!("systems=[{table}]\nminers=['pta']\nmeasures=['held-out','fitness']");
    let rows = rows_of(&shell, &spec);
    assert_eq!(rows.len(), 2);
    assert_eq!([&rows[0]["class"], &rows[0]["strategy"]], ["train.txt", "given"]);
    assert_near(&rows[0], "recall", 0.5);
    assert_near(&rows[0], "unseen_recall", 0.0);
    assert_near(&rows[0], "escaping_precision", 1.0);
    // Without a model, the 14 labels and ends take log₂ 5 bits each. The tree loses a fifth.
    let bits: f64 = rows[0]["relevance"].parse().unwrap();
    assert_near(&rows[0], "compression", 0.8 * (1.0 - bits / (14.0 * 5f64.log2() / 4.0)));
    // Two traces fit, with a chance near 2/3, and saying which two costs a bit.
    assert!((bits - (1.0 + (2.0 * 1.5f64.log2() + 8.0 * 5f64.log2()) / 4.0)).abs() < 0.15);
    // `a b b c` needs one skip in 4 + 2 steps, and `a d` needs two in 2 + 2.
    assert_near(&rows[1], "fitness", (1.0 + 5.0 / 6.0 + 0.5 + 1.0) / 4.0);
}

#[test]
fn a_labelled_log_is_ranked_by_bcr_on_traces_that_were_never_mined() {
    let shell = Workspace::new();
    let lines = |sign: &str, end: &str| {
        String::from_iter((0..20).map(|n| format!("{sign} {}{end}\n", "a ".repeat(n)).repeat(3)))
    };
    shell.write("log.txt", lines("+", "b") + &lines("-", "b a"));
    let spec = "systems=['log.txt']\nprograms=5\nfolds=5\nminers=['pta','ktail:k=0','rpni']";
    let rows = rows_of(&shell, spec);
    let figures = |row: &Record| ["sensitivity", "specificity", "bcr"].map(|it| row[it].clone());
    for round in rows.chunks(3) {
        // Each trace has copies, so a tree would know those that were held out one by one.
        assert_eq!(figures(&round[0]), ["0.0", "1.0", "0.0"]);
        assert_eq!(figures(&round[1]), ["1.0", "0.0", "0.0"]);
        assert_eq!(round[0]["mined_traces"], "16");
    }
    let advice = shell.json("advise out --json");
    assert_eq!([&advice["best"], &advice["metric"]], ["rpni", "bcr"]);
    let by_name = rows_of(&shell, &format!("{spec}\nmeasures=['bcr']"));
    assert_eq!((&*by_name[2]["measure"], figures(&by_name[2])), ("bcr", figures(&rows[2])));
}

#[test]
fn the_default_rounds_hold_each_trace_out_equally_often() {
    for (traces, folds, rounds) in [(7, 10, 98), (30, 10, 100), (30, 3, 99), (120, 1000, 120)] {
        let shell = Workspace::new();
        let log = (0..traces).map(|number| format!("a{number} b\n"));
        shell.write("log.txt", String::from_iter(log));
        let spec = format!("systems=['log.txt']\nfolds={folds}\nminers=['pta']");
        assert_eq!(rows_of(&shell, &spec).len(), rounds);
        let report = std::fs::read_to_string(shell.path("out/report.html")).unwrap();
        assert!(report.contains(&format!("{rounds} rounds a log")));
        assert!(!report.contains("no multiple of the folds"));
    }
}

#[test]
fn a_comparison_says_what_it_leaves_out_and_names_no_winner_among_zeros() {
    let shell = Workspace::new();
    shell.write("log.txt", sessions());
    shell.write("signed.txt", "+ a\n+ b\n+ c\n+ d\n- e\n- f\n- g\n- h\n");
    let spec = "classes=['A']\nsystems=['log.txt','signed.txt']\nprograms=2\nfolds=2";
    rows_of(&shell, &format!("{spec}\nminers=['pta','markov']"));
    assert!(shell.run("advise out").stderr.contains("otherwise: `log.txt`, `signed.txt`"));
    let of_logs = shell.json("report out --metric compression --json");
    assert_eq!(
        (of_logs["programs"].as_u64(), &of_logs["miners"][0]["miner"]),
        (Some(2), &"markov".into())
    );
    let tied = shell.run("advise out --class signed.txt").stdout;
    assert!(tied.contains("No miner is best: each has a mean BCR of 0"), "{tied}");
}

#[test]
fn advice_names_no_miner_if_none_is_of_use_on_the_log() {
    let shell = Workspace::new();
    // Only four traces have a copy, so hardly any can be foreseen.
    let singles = String::from_iter((0..200).map(|number| format!("a{number} b{number}\n")));
    shell.write("log.txt", singles + &"open close\n".repeat(4));
    rows_of(&shell, "systems=['log.txt']\nprograms=10\nminers=['pta','markov']");
    let best = shell.json("report out --json")["miners"][0]["mean"].as_f64().unwrap();
    assert!(best > 0.0 && best < 0.05, "{best}");
    let advice = shell.run("advise out");
    assert_eq!(advice.status, 3);
    assert!(advice.stdout.contains("None of these miners is of use"), "{}", advice.stdout);
}

#[test]
fn recall_on_unseen_traces_shows_a_model_that_only_remembers() {
    let shell = Workspace::new();
    shell.write("log.txt", "a b\na c\n".repeat(50) + "a b b\na b b b\n");
    rows_of(&shell, "systems=['log.txt']\nprograms=10\nminers=['pta']");
    let mean = &records(&shell.read("out/summary.csv"))[0];
    assert!(mean["recall"].parse::<f64>().unwrap() > 0.97);
    assert_near(mean, "unseen_recall", 0.0);
}

#[test]
fn several_logs_are_compared_as_subjects_and_every_chart_has_marks() {
    let server = Server::start();
    for extra in 0..3 {
        server.add_item(&format!("log{extra}.txt"), &(sessions() + &"open close\n".repeat(extra)));
    }
    let spec = "systems=['library:1','library:2','library:3']\nprograms=2\nminers=['pta','markov']";
    server.results(&server.submit(spec));
    let found = server.get("/api/v1/comparison?experiments=1").json();
    assert_eq!([&found["unit"], &found["metric"]], ["subject", "compression"]);
    assert_eq!(found["programs"], 3);
    server.get("/experiments/1").expect(200, "Compression by class");
    server.get("/experiments/1/trials/0").expect(200, "Entropic relevance");
    server.get("/advice?experiments=1&weight=0.5").expect(200, "highest mean compression");
}
