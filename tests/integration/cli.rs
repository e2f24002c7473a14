use serde_json::json;

use crate::support::{Workspace, records};

const A_OR_B: &str =
    "digraph { __start0 -> s; s -> t [label=a]; s -> t [label=b]; t [shape=doublecircle] }";

#[test]
fn generating_mining_and_scoring_by_hand_agrees_with_an_experiment() {
    let shell = Workspace::new();
    shell.write("spec.json", r#"{"seed": 5, "classes": ["G"], "programs": 4, "strategies": ["unbiased"], "miners": ["ktail:k=2"]}"#);
    shell.ok("run spec.json --out run");
    for format in ["lines", "abbadingo"] {
        shell.ok(&format!("generate --class G --programs 4 --strategy unbiased --traces 100 --seed 5 --format {format} --out in"));
        for row in records(&shell.read("run/results.csv")) {
            let folder = format!("in/program-000{}", row["program"]);
            shell.ok(&format!("mine {folder}/traces.txt --miner ktail:k=2 --out model.dot"));
            let score = shell.json(&format!(
                "score --reference {folder}/reference.dot --model model.dot --json"
            ));
            for field in ["precision", "recall", "f1", "states"] {
                assert!(
                    (score[field].as_f64().unwrap() - row[field].parse::<f64>().unwrap()).abs()
                        < 1e-12,
                    "{field}"
                );
            }
        }
    }
}

#[test]
fn run_writes_every_file_and_a_report_that_needs_no_other() {
    let shell = Workspace::new();
    shell.write("e.toml", "classes = ['A']\nprograms = 2\nstrategies = ['uniform', 'state-vector']\nminers = ['ktail']");
    assert!(shell.ok("run e.toml --out out").contains("Mean F1 over"));
    let mut files: Vec<_> =
        shell.path("out").read_dir().unwrap().map(|file| file.unwrap().file_name()).collect();
    files.sort();
    let expected = "bundle.zip distribution_state-vector-x-0.2.svg distribution_uniform.svg f1.svg \
        precision-recall_state-vector-x-0.2.svg precision-recall_uniform.svg report.html results.csv \
        scores_state-vector-x-0.2.csv scores_state-vector-x-0.2.tex scores_uniform.csv scores_uniform.tex size.svg spec.toml summary.csv";
    assert_eq!(files, expected.split(' ').collect::<Vec<_>>());
    assert_eq!(records(&shell.read("out/results.csv"))[0]["miner"], "ktail");
    assert!(shell.read("out/spec.toml").contains("ktail:k=3"));
    let report = shell.read("out/report.html");
    assert!(
        report.matches("<svg").count() == 6
            && !report.contains("src=")
            && !report.contains("href=")
    );
    shell.ok("run out/spec.toml --out out");
}

#[test]
fn score_gives_figures_and_the_shortest_wrong_traces() {
    let shell = Workspace::new();
    shell.write("reference.dot", A_OR_B);
    shell.write("model.dot", "digraph { __start0 -> s; s -> s [label=a]; s [shape=doublecircle] }");
    let score =
        shell.json("score --reference reference.dot --model model.dot --max-length 3 --json");
    assert_eq!(
        [&score["precision"], &score["recall"], &score["exact"]],
        [&json!(0.25), &json!(0.5), &json!(true)]
    );
    assert_eq!(score["wrong_traces"]["rejected"], json!([{"labels": ["b"], "rejected_at": 0}]));
    assert_eq!(
        score["wrong_traces"]["accepted"][2],
        json!({"labels": ["a", "a", "a"], "rejected_at": 1})
    );
    let text = shell.ok("score --reference reference.dot --model model.dot --max-length 3");
    assert!(text.starts_with("precision  0.250\nrecall     0.500\nf1         0.333\n"), "{text}");
    assert!(text.contains("wrongly accepts:\n  (the empty trace)\n  a a\n"), "{text}");
}

#[test]
fn a_model_that_shares_no_label_is_scored_with_a_warning() {
    let shell = Workspace::new();
    shell.write("reference.dot", A_OR_B);
    shell.write("model.dot", A_OR_B.replace("=a", "=A").replace("=b", "=B"));
    let finished = shell.run("score --reference reference.dot --model model.dot");
    assert!(
        finished.status == 0 && finished.stderr.contains("shares no label"),
        "{}",
        finished.stderr
    );
}

#[test]
fn inspect_counts_models_and_traces() {
    let shell = Workspace::new();
    shell.write("model", A_OR_B);
    shell.write("traces", "3 2\n1 2 a b\n0 1 b\n1 0\n");
    let fields = |file, names: [&str; 4]| {
        let found = shell.json(&format!("inspect {file} --json"));
        json!(names.map(|name| &found[name]))
    };
    assert_eq!(
        fields("model", ["kind", "states", "transitions", "warnings"]),
        json!(["fsa", 2, 2, []])
    );
    assert_eq!(
        fields("traces", ["kind", "traces", "events", "labels"]),
        json!(["traces", 3, 3, 2])
    );
    assert!(shell.ok("inspect traces").contains("negative traces   1\n"));
}

#[test]
fn bad_input_exits_with_2_and_names_the_place() {
    let shell = Workspace::new();
    shell.write("traces.txt", "a b\n");
    shell.write("model.dot", A_OR_B);
    shell.write("broken.dot", "digraph {\n a -> ");
    shell.write("typo.toml", "classes = ['A']\nminer = ['pta']");
    shell.write("spec.toml", "# notes worth keeping\nclasses = ['A']\nminers = ['pta']");
    shell.write("large.toml", "#".repeat(70_000));
    for (command, message) in [
        ("inspect missing.txt", "missing.txt: cannot read it"),
        ("inspect broken.dot", "broken.dot: line 2, column 7: expected"),
        ("mine model.dot", "model.dot: expected traces"),
        ("mine traces.txt --miner ktails", "--miner: there is no miner `ktails`"),
        ("mine traces.txt --out ./traces.txt", "would replace this input"),
        ("mine traces.txt --seconds 0", "--seconds: must be from"),
        ("score --reference traces.txt --model model.dot", "traces.txt: expected an automaton"),
        ("generate --class H --out out", "--class: there is no class `H`"),
        ("generate --class code-lock --out out", "`code-lock` is a class of machines"),
        ("run typo.toml --out out", "typo.toml: line 2, column 1: miner: unknown field"),
        ("run spec.toml --out .", "would replace this input"),
        ("run large.toml --out out", "larger than the limit of 64 KB"),
        ("run spec.toml --out out --threads 0", "--threads"),
    ] {
        let finished = shell.run(command);
        assert!(
            finished.status == 2 && finished.stderr.contains(message),
            "{command}: {}",
            finished.stderr
        );
    }
    assert_eq!(shell.read("traces.txt"), "a b\n");
}

#[test]
fn passing_a_limit_exits_with_3() {
    let shell = Workspace::new();
    shell.write("long.txt", "a ".repeat(100_000));
    let finished = shell.run("mine long.txt --miner pta --megabytes 1");
    assert!(
        finished.status == 3 && finished.stderr.contains("memory limit"),
        "{}",
        finished.stderr
    );
}
