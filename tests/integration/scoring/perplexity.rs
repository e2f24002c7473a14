//! Perplexity where a strategy or a weighted reference defines the true chances.

use serde_json::json;

use super::held_out::{assert_near, rows_of};
use crate::support::{Record, Server, Workspace, records};

/// The walks of this automaton give `a^n` the chance 2^-(n+1), but its weights say otherwise.
const WEIGHTED: &str =
    "digraph { __start0 -> p; p [shape=doublecircle, stop=0.75]; p -> p [label=a, chance=0.25] }";

fn number(row: &Record, metric: &str) -> f64 {
    row[metric].parse().unwrap()
}

/// A miner that always gives this model.
fn add_miner(shell: &Workspace, name: &str, model: &str) -> String {
    shell.write(&format!("{name}.sh"), format!("echo '{model}' > \"$2\"\n"));
    format!("{name}=sh {name}.sh")
}

#[test]
fn more_traces_bring_a_miner_nearer_to_the_chances_of_the_strategy() {
    let shell = Workspace::new();
    shell.write("shop.txt", "loop { alt { a } or { b opt { c } } } d");
    let spec = "systems=['shop.txt']\nprograms=1\ntraces=[5,2000]\nmax_length=12\n\
                miners=['markov','ktail:k=0']\nstrategies=['unbiased']\nmeasures=['perplexity']";
    let rows = rows_of(&shell, spec);
    let gaps = Vec::from_iter(rows.iter().map(|row| number(row, "perplexity_gap")));
    let [few, _, many, stateless] = gaps[..] else { panic!("{gaps:?}") };
    assert!(many < 0.05 && many < few / 10.0 && many < stateless / 10.0, "{gaps:?}");
    // The least perplexity depends on the test traces alone, which all trials share.
    let least = number(&rows[0], "perplexity") - gaps[0];
    for (row, gap) in rows.iter().zip(gaps) {
        assert_near(row, "perplexity", least + gap);
    }
    shell.ok("replay out/bundle.zip");
}

fn assert_is_geometric_mean(found: f64, rows: &[Record]) {
    let product: f64 = rows.iter().map(|row| number(row, "perplexity_gap")).product();
    let expected = product.powf(1.0 / rows.len() as f64);
    assert!((found / expected - 1.0).abs() < 1e-9, "{found} is not {expected}");
}

#[test]
fn gaps_are_pooled_by_their_geometric_mean() {
    let server = Server::start();
    let logs = ["a\na a\na\n", "a a a a\na a a a a\n", "a\na\na\na a a\n"];
    server.add_item("target.dot", WEIGHTED);
    server.add_item("test.txt", "a a a\na\na a\n");
    let systems = logs.map(|log| {
        let item = server.add_item(&format!("log-{}.txt", log.len()), log);
        let traces = format!("library:{}", item["id"]);
        json!({"traces": traces, "reference": "library:1", "test": "library:2"})
    });
    let spec = json!({"systems": systems, "miners": ["markov"], "measures": ["perplexity"]});
    let rows = records(&server.results(&server.submit(&spec.to_string())));
    assert_eq!(rows.len(), 3);
    let compared = server.get("/api/v1/comparison?experiments=1&metric=perplexity_gap");
    let compared = compared.expect(200, "lowest geometric mean perplexity gap").json();
    assert_eq!(compared["geometric"], true);
    assert_is_geometric_mean(compared["miners"][0]["mean"].as_f64().unwrap(), &rows);

    server.post("/api/v1/challenges", &json!({"spec": spec, "hidden": false}).to_string());
    let board = server.get("/api/v1/challenges/2/leaderboard").expect(200, "").json();
    let gap = &board["items"][0]["overall"]["metrics"][1];
    assert_eq!(gap["metric"], "perplexity_gap");
    assert_is_geometric_mean(gap["mean"].as_f64().unwrap(), &rows);
    for page in ["/experiments/1", "/challenges/2"] {
        server.get(page).expect(200, "Means of the perplexity gap are geometric");
    }
}

#[test]
fn the_summary_has_the_geometric_mean_of_the_rounds() {
    let shell = Workspace::new();
    shell.write("shop.txt", "loop { alt { a } or { b opt { c } } } d");
    let spec = "systems=['shop.txt']\nprograms=4\ntraces=[5]\nmax_length=12\nminers=['markov']\n\
                strategies=['unbiased']\nmeasures=['perplexity']";
    let rows = rows_of(&shell, spec);
    let summary = records(&shell.read("out/summary.csv"));
    assert_is_geometric_mean(number(&summary[0], "perplexity_gap"), &rows);
}

#[test]
fn a_strategy_without_chances_leaves_the_cell_empty_and_blames_nobody() {
    let shell = Workspace::new();
    let spec = |strategies: &str| {
        format!(
            "classes=['D']\nprograms=2\ntraces=[9]\nminers=['pta']\nmeasures=['perplexity']\nstrategies={strategies}"
        )
    };
    let rows = rows_of(&shell, &spec("['uniform','uniform-trace','biased','state-vector']"));
    for row in &rows {
        assert_eq!(row["outcome"], "scored");
        assert_eq!(row["perplexity"].is_empty(), row["strategy"] == "state-vector");
    }
    assert!(!shell.read("out/report.html").contains('∞'));
    shell.write("spec.toml", spec("['state-vector']"));
    assert!(
        shell.run("run spec.toml --out other").stderr.contains("`perplexity` needs a strategy")
    );
}

#[test]
fn weights_do_not_change_the_traces_of_a_system() {
    let shell = Workspace::new();
    shell.write("weighted.dot", WEIGHTED);
    shell.write("plain.dot", WEIGHTED.replace(", stop=0.75", "").replace(", chance=0.25", ""));
    let spec = |systems: &str| {
        format!(
            "systems=[{systems}]\nprograms=5\ntraces=[4]\nminers=['pta']\nmeasures=['length','perplexity']"
        )
    };
    let [weighted, plain] = ["'weighted.dot'", "'plain.dot'"].map(|system| {
        let scores = |row: &Record| ["states", "f1", "perplexity"].map(|it| row[it].clone());
        Vec::from_iter(rows_of(&shell, &spec(system)).iter().map(scores))
    });
    assert_eq!(weighted, plain);
    shell.write("spec.toml", spec("'weighted.dot', 'plain.dot'"));
    assert!(shell.run("run spec.toml --out both").stderr.contains("same"));
}

#[test]
fn a_weighted_reference_stands_for_a_solution() {
    let shell = Workspace::new();
    shell.write("target.dot", WEIGHTED);
    shell.write("train.txt", "a\na a\na\n");
    shell.write("test.txt", "a a a\na\n");
    shell.write("solution.txt", "0.01171875\n0.1875\n");
    let files = "traces='train.txt', test='test.txt'";
    let systems = format!(
        "{{{files}, reference='target.dot'}}, {{name='S', {files}, solution='solution.txt'}}"
    );
    let rows = rows_of(
        &shell,
        &format!("systems=[{systems}]\nminers=['markov']\nmeasures=['perplexity']"),
    );
    assert_near(&rows[0], "perplexity", number(&rows[1], "perplexity"));
}

#[test]
#[ignore = "needs Landlock"]
fn a_program_is_scored_on_its_own_weights_without_smoothing() {
    let shell = Workspace::new();
    shell.write("system.dot", WEIGHTED);
    let spec = "systems=['system.dot']\nprograms=1\ntraces=[3]\nminers=['markov']\n\
                strategies=['unbiased']\nmeasures=['perplexity']";
    shell.write("spec.toml", spec);
    let right = add_miner(&shell, "right", &WEIGHTED.replace("0.75", "0.5").replace("0.25", "0.5"));
    let narrow = add_miner(&shell, "narrow", &WEIGHTED.replace("0.75", "1").replace("0.25", "0"));
    let run = ["run", "spec.toml", "--out", "out", "--command", &right, "--command", &narrow];
    assert_eq!(shell.run_words(&run, "").status, 0);
    let report = shell.json("report out --metric perplexity_gap --json");
    let miners = report["miners"].as_array().unwrap();
    let names = Vec::from_iter(miners.iter().map(|miner| &miner["miner"]));
    assert_eq!(names, ["right", "markov", "narrow"]);
    assert!(miners[0]["mean"].as_f64().unwrap() < 1e-9 && miners[2]["mean"].is_null());
}
