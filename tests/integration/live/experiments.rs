//! Live systems, noise and the kinds of machine in `minerbench run`.

use std::sync::OnceLock;
use std::thread;

use super::adapter::{Adapter, Fault};
use super::{OLD, assert_fails, dot, shell};
use crate::support::{Record, Workspace, records};

const LAMP: &str = r#"digraph { __start0 -> off; off -> on [label="press / lit"];
    on -> off [label="press / dark"] }"#;

fn rows(shell: &Workspace, folder: &str) -> Vec<Record> {
    records(&shell.read(&format!("{folder}/results.csv")))
}

fn column<'a>(rows: &'a [Record], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

#[test]
fn learners_query_a_live_system_and_are_judged_by_its_model() {
    let (shell, adapter) = (shell(), Adapter::start(LAMP));
    let spec = r#"systems = ["live:lamp"]
        programs = 2
        learners = ["kv"]
        oracles = ["wp", "w:extra_states=0"]"#;
    shell.write("spec.toml", spec);
    let run = format!("run spec.toml --live lamp={} --out", adapter.address);
    shell.ok(&format!("{run} one"));
    let first = adapter.queries().concat().len();
    let found = rows(&shell, "one");
    assert_eq!(column(&found, "class"), ["lamp"; 4]);
    assert_eq!(column(&found, "correct"), ["true", "false", "true", "false"]);
    assert_eq!(column(&found, "wrong_answers"), ["0"; 4]);
    assert!(!shell.read("one/spec.toml").contains("127.0.0.1"));
    shell.ok("replay one/bundle.zip");
    shell.ok("report one");

    // The same run with more rounds sends just what those cost, and one word to judge a wrong model.
    shell.write("spec.toml", spec.replace("programs = 2", "programs = 3"));
    shell.ok(&format!("{run} two"));
    let more = adapter.queries().concat().len() - 2 * first;
    let cost = |row: &Record| row["symbols"].parse::<usize>().unwrap();
    let counted: usize = rows(&shell, "two")[4..].iter().map(cost).sum();
    assert!((counted..=counted + 4).contains(&more), "{counted} and {more}");
}

#[test]
fn a_run_is_not_called_wrong_where_the_first_model_is() {
    // Each connection has a thread, and only the first one's lamp lasts.
    let first = OnceLock::new();
    let adapter = Adapter::start_with("test", LAMP, 0, move |word| {
        let this = thread::current().id();
        let is_blown = *first.get_or_init(|| this) != this && word.len() > 2;
        is_blown.then(|| Fault::Say("output blown".into()))
    });
    let shell = shell();
    let spec = r#"systems = ["live:lamp"]
        programs = 1
        learners = ["kv"]
        oracles = ["wp"]"#;
    shell.write("spec.toml", spec);
    shell.ok(&format!("run spec.toml --live lamp={} --out o", adapter.address));
    let found = rows(&shell, "o");
    assert_eq!(column(&found, "outcome"), ["no_input"]);
    assert!(found[0]["detail"].contains("cannot be judged"), "{found:?}");
}

#[test]
fn a_fault_in_the_spec_shows_before_the_system_is_asked() {
    let (shell, adapter) = (shell(), Adapter::start(dot(OLD)));
    let live = format!("--live old={}", adapter.address);
    for (system, rest, flags, message) in [
        ("live:old", "learners = ['kv']", "", "`live:old` has no address"),
        (OLD, "learners = ['kv']", &live, "`systems` has no entry `live:old`"),
        (&adapter.address, "learners = ['kv']", "", "a spec holds no address"),
        ("live:old", "learners = ['vk']", &live, "there is no learner `vk`"),
        ("live:old", "learners = ['kv']\noracles = ['wp:noise=0.01']", &live, "apply to models"),
    ] {
        shell.write("spec.toml", format!("systems = ['{system}']\n{rest}"));
        assert_fails(shell.run(format!("run spec.toml --out o {flags}").trim()), 2, message);
    }
    assert_eq!(adapter.queries().len(), 0);
}

#[test]
fn a_system_that_fails_while_it_is_first_learned_is_no_bad_input() {
    let shell = shell();
    let fails = |word: &[String]| (word.len() > 1).then(|| Fault::Say("error worn out".into()));
    let adapter = Adapter::start_with("test", LAMP, 0, fails);
    shell.write("spec.toml", "systems = ['live:lamp']\nlearners = ['kv']");
    let run = format!("run spec.toml --live lamp={} --out o", adapter.address);
    assert_fails(shell.run(&run), 3, "worn out");
}

#[test]
fn a_benchmark_can_ask_for_noise_and_for_membership_queries() {
    let shell = shell();
    let even = r#"digraph { __start0 -> e; e [shape=doublecircle]; o [shape=circle];
        e -> o [label=a]; o -> e [label=a] }"#;
    let moore = r#"digraph { __start0 -> p; p [shape=record, label="p|cold"];
        q [shape=record, label="q|warm"]; p -> q [label=heat]; q -> q [label=heat] }"#;
    shell.write("even.dot", even);
    shell.write("moore.dot", moore);
    let spec = r#"systems = ["even.dot", "moore.dot"]
        programs = 1
        learners = ["lstar"]
        oracles = ["guided:effort=10,noise=0|0.02", "perfect:membership=1"]"#;
    shell.write("spec.toml", spec);
    shell.ok("run spec.toml --out o");
    let found = rows(&shell, "o");
    assert_eq!(column(&found, "correct"), ["true"; 6]);
    assert_eq!(column(&found, "states"), ["2"; 6]);
    assert_eq!(column(&found, "reference_states"), ["2"; 6]);
    let is_guarded = column(&found, "repeated_symbols").into_iter().map(|cell| !cell.is_empty());
    assert_eq!(Vec::from_iter(is_guarded), [false, true, false, false, true, false]);
    // The table asks about the empty word, `a` and `aa`.
    assert_eq!(
        [&found[2]["learning_resets"], &found[2]["learning_symbols"], &found[2]["f1"]],
        ["3", "3", "1.0"]
    );
    shell.ok("replay o/bundle.zip");
}
