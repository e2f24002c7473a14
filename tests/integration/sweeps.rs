//! Curves against swept values, and tuning, through the commands, the API and the pages.

use serde_json::Value;

use crate::support::{Browser, Record, Server, Workspace, records};

const SPEC: &str = "classes=['G:max_depth=3..4']\nprograms=10\ntraces=[5,20]
strategies=['uniform:noise=0|0.2']\nminers=['ktail:k=1..3','pta']";
const SWEEPS: [&str; 4] = ["traces", "strategy-noise", "class-max_depth", "miner-k"];

/// The mean F1 of a miner in the first setting, on the programs that `counts` takes.
fn mean(rows: &[Record], miner: &str, counts: impl Fn(u32) -> bool) -> f64 {
    let is_counted = |row: &&Record| {
        [&row["miner"], &row["traces"], &row["strategy"]] == [miner, "5", "uniform:noise=0"]
            && counts(row["program"].parse().unwrap())
    };
    let scores = rows.iter().filter(is_counted).map(|row| row["f1"].parse::<f64>().unwrap());
    scores.clone().sum::<f64>() / scores.count() as f64
}

/// The heights of the first series' markers, which are circles, from left to right. The last
/// circle is its key.
fn heights(svg: &str) -> Vec<f64> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let markers = document.descendants().filter(|it| it.attribute("r") == Some("4"));
    let mut heights = Vec::from_iter(markers.filter_map(|it| it.attribute("cy")));
    heights.pop();
    heights.iter().map(|height| -height.parse::<f64>().unwrap()).collect()
}

#[test]
fn run_and_report_plot_metrics_against_every_swept_value() {
    let shell = Workspace::new();
    shell.write("spec.toml", SPEC);
    shell.ok("run spec.toml --out out");
    shell.ok("report out --out out");
    for metric in ["f1", "cpu_seconds"] {
        for (sweep, view) in SWEEPS.into_iter().zip([
            "_uniform",
            "_5-traces",
            "_uniform_5-traces",
            "_uniform-noise-0.2_20-traces",
        ]) {
            assert!(shell.read(&format!("out/curves_{metric}_{sweep}{view}.svg")).contains("95%"));
            let is_drawn =
                shell.path(&format!("out/compared-curves_{metric}_{sweep}.svg")).exists();
            assert_eq!(is_drawn, (metric, sweep) != ("f1", "traces"), "{metric} {sweep}");
        }
    }
    assert!(shell.read("out/learning-curves.svg").contains("F1 against the number of traces"));

    let rows = records(&shell.read("out/results.csv"));
    let means = ["G:max_depth=3", "G:max_depth=4"].map(|class| {
        let own = Vec::from_iter(rows.iter().filter(|row| row["class"] == class).cloned());
        [1, 2, 3].map(|k| mean(&own, &format!("ktail:k={k}"), |_| true))
    });
    for file in ["curves_f1_miner-k_uniform_5-traces", "compared-curves_f1_miner-k"] {
        let drawn = heights(&shell.read(&format!("out/{file}.svg")));
        assert_eq!(drawn.len(), 6);
        // A panel is 280 pixels high, and has 4% of room at each end.
        for (height, mean) in drawn.iter().zip(means.concat()) {
            let expected = (mean - means[0][0]) * 280.0 / 1.08;
            assert!((height - drawn[0] - expected).abs() < 2.0, "{drawn:?} {means:?}");
        }
    }

    shell.ok("report out --out out --plot states --against strategy.noise");
    assert!(shell.read("out/compared-curves_states_strategy-noise.svg").contains("States against"));
    assert!(!shell.path("out/compared-curves_f1_miner-k.svg").exists());
    assert!(shell.path("out/curves_f1_traces_uniform.svg").exists());
    let refused = shell.run("report out --against noise");
    assert!(refused.status == 2 && refused.stderr.contains("traces, strategy.noise, class.max"));
}

#[test]
fn a_sweep_is_found_however_it_is_written_and_across_experiments() {
    let server = Server::start();
    let spec = "classes=['G','deep:like=G,max_depth=4']\nprograms=2\ntraces=[5]
        strategies=['uniform','uniform:noise=0.1']";
    for miner in ["ktail", "ktail:k=1"] {
        server.results(&server.submit(&format!("{spec}\nminers=['{miner}']")));
    }
    let own = |query: &str| server.get(&format!("/api/v1/experiments/1/curves?{query}"));
    own("").expect(200, "F1 against the strategy");
    own("against=class.max_depth&plot=cpu_seconds").expect(200, "deep, G");
    assert!(own("format=png&size=column").bytes.starts_with(b"\x89PNG"));
    own("against=miner.k").expect(422, "choose from strategy.noise, class.max_depth");
    own("plot=speed").expect(422, "cpu_seconds");
    let both = "/api/v1/comparison/curves?experiments=1,2&against=miner.k&plot=cpu_seconds";
    server.get(both).expect(200, "only if one machine ran them");
    server.get("/experiments/1?plot=states").expect(200, "curves-states_strategy-noise");

    server.results(&server.submit("classes=['A']\nprograms=1\nminers=['pta']"));
    server.get("/api/v1/experiments/3/curves").expect(422, "no value is swept");
    let named = "classes=['A','mine:like=G,max_depth=3..4']\nminers=['pta']";
    server.post("/api/v1/experiments", named).expect(422, "classes[1]");
}

#[test]
fn learners_are_plotted_against_the_size_of_machines() {
    let shell = Workspace::new();
    shell.write("spec.toml", "classes=['random-mealy:states=3|6']\nprograms=3\nlearners=['kv']");
    shell.ok("run spec.toml --out out");
    let drawn = heights(&shell.read("out/curves_symbols_class-states.svg"));
    assert!(drawn.len() == 2 && drawn[0] < drawn[1], "{drawn:?}");
}

#[test]
fn tuning_chooses_on_the_first_programs_and_compares_on_the_rest() {
    let (server, shell) = (Server::start(), Workspace::new());
    shell.write("spec.toml", SPEC);
    shell.ok("run spec.toml --out out");
    let rows = records(&shell.read("out/results.csv"));
    let on_first = |miner: &&str| mean(&rows, miner, |program| program < 4);
    let candidates = ["ktail:k=3", "ktail:k=2", "ktail:k=1"].into_iter();
    let best = candidates.max_by(|a, b| on_first(a).total_cmp(&on_first(b))).unwrap();

    let report = shell.json("report out --tune --tuning-share 0.4 --json --out tuned");
    assert_eq!(report["tuning"]["miners"][0]["choices"][0]["chosen"], best);
    assert_eq!(report["tuning"]["chosen_on"], "8 programs of 2 classes");
    let miners = report["miners"].as_array().unwrap();
    assert_eq!((miners.len(), &report["programs"]), (2, &Value::from(12)));
    for (name, setting) in [("ktail (tuned)", best), ("pta", "pta")] {
        let standing = miners.iter().find(|it| it["miner"] == name).unwrap();
        let expected = mean(&rows, setting, |program| program >= 4);
        assert!((standing["mean"].as_f64().unwrap() - expected).abs() < 1e-9);
    }
    assert!(shell.read("tuned/tuning.csv").contains(best));
    for file in ["heat-map.svg", "learning-curves.svg", "ranking.tex", "classes.tex"] {
        assert!(shell.read(&format!("tuned/{file}")).contains("Tuned on 8 programs"), "{file}");
    }
    assert!(!shell.path("tuned/compared-curves_f1_miner-k.svg").exists());
    shell.ok("report out --out tuned");
    assert!(!shell.path("tuned/tuning.csv").exists());

    server.results(&server.submit(SPEC));
    let query = "experiments=1&tune=true&tuning_share=0.4&traces=5";
    for route in ["comparison", "advice"] {
        let answer = server.get(&format!("/api/v1/{route}?{query}")).json();
        assert_eq!(answer["tuning"], report["tuning"]);
    }
    for page in ["compare", "advice"] {
        server.get(&format!("/{page}?{query}")).expect(200, &format!("ktail (tuned) is {best}"));
    }
}

#[test]
fn folds_of_one_log_are_no_separate_instances() {
    let shell = Workspace::new();
    shell.write("log.txt", "a b\na b b\na b b b\na c\na c c\na b c\na c b\na\n");
    shell.write("spec.toml", "systems=['log.txt']\nprograms=4\nfolds=4\nminers=['ktail:k=1..2']");
    shell.ok("run spec.toml --out out");
    for command in ["report", "advise"] {
        let refused = shell.run(&format!("{command} out --tune"));
        assert!(refused.status == 2 && refused.stderr.contains("not separate instances"));
    }
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn from_the_curves_of_an_experiment_to_a_tuned_comparison_and_advice() {
    let (server, browser) = (Server::start(), Browser::start());
    server.results(&server.submit(SPEC));
    browser.open(&format!("{}/experiments/1", server.url));
    browser.click("#curves a[href*='plot=states']");
    browser.wait_for("#curves-states_miner-k");
    browser.inspect("curves");
    browser.click("a[href^='/compare?']");
    browser.click("[name=tune] [value=true]");
    browser.click("#selection button");
    browser.wait_for_text("#table-tuning", "ktail (tuned)");
    browser.inspect("compare-tuned");
    browser.click("a[href^='/advice']");
    browser.wait_for_text("#advice", "kept apart for tuning");
    browser.inspect("advice-tuned");
    assert_eq!(browser.console_errors(), [""; 0]);
}
