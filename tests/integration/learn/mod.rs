//! `minerbench learn` on machines in files.

mod corpus;

use minerbench::internals::experiment::{ExampleMachine, MACHINES};
use serde_json::{Value, json};

use crate::support::{FILE_PROTOCOL, Workspace};

fn shell_with(example: &str) -> Workspace {
    let shell = Workspace::new();
    shell.write("m.dot", ExampleMachine::find(example).unwrap().dot);
    shell
}

#[test]
fn the_defaults_learn_every_example_and_say_how_sure_they_are() {
    for example in MACHINES {
        let shell = shell_with(example.name);
        let found = shell.json("learn m.dot --out out/learned.dot --json");
        assert_eq!(found["states"], example.mealy().state_count());
        assert_eq!(found["correct"], true);
        assert_eq!(found["assurance"]["kind"], "sampled");
        assert_eq!(found, shell.json("learn m.dot --json"));
        shell.ok("compare m.dot out/learned.dot");
        assert!(shell.ok("learn m.dot").contains("with 95% confidence"));
    }
}

#[test]
fn the_perfect_oracle_costs_nothing() {
    let found = shell_with("code-lock").json("learn m.dot --learner ttt --oracle perfect --json");
    assert_eq!(found["testing"], json!({ "resets": 0, "symbols": 0 }));
    assert_eq!(found["symbols_until_correct"], found["learning"]["symbols"]);
    assert!(found["rounds"].as_u64() > Some(1) && found["learning"]["resets"].as_u64() > Some(6));
}

#[test]
fn each_kind_of_machine_comes_back_as_its_own() {
    let even = r#"digraph { __start0 -> e; e [shape=doublecircle]; o [shape=circle];
        e -> o [label=a]; o -> e [label=a]; e -> e [label=b]; o -> o [label=b] }"#;
    // As a Mealy machine it would have one state.
    let moore = r#"digraph { __start0 -> p; p [shape=record, label="p|cold"];
        q [shape=record, label="q|warm"]; p -> q [label=heat]; q -> q [label=heat] }"#;
    let coin = r#"digraph { __start0 -> p; p -> p [label="toss / tails"];
        p -> q [label="toss / heads"]; q -> p [label="toss / won"] }"#;
    for (dot, kind, reading) in [
        (even, "dfa", ""),
        (moore, "moore", ""),
        (coin, "nondeterministic", " --a-kind fsa --b-kind fsa"),
    ] {
        let shell = Workspace::new();
        shell.write("m.dot", dot);
        let found = shell.json("learn m.dot --out learned.dot --json");
        let facts = json!([found["kind"], found["states"], found["correct"]]);
        assert_eq!(facts, json!([kind, 2, true]));
        shell.ok(&format!("compare m.dot learned.dot{reading}"));
    }
}

#[test]
fn chosen_letters_of_a_dfa_are_learned_alone() {
    let shell = Workspace::new();
    let dot = r#"digraph { __start0 -> p; p [shape=doublecircle]; q [shape=circle];
        p -> p [label=a]; p -> q [label=b]; q -> p [label=b] }"#;
    shell.write("m.dot", dot);
    let states = |input: &str| shell.json(&format!("learn m.dot{input} --json"))["states"].take();
    assert_eq!([states(""), states(" --input a"), states(" --input b")], [3, 1, 2]);
}

#[test]
fn noise_is_got_over_and_reported() {
    let shell = shell_with("power-control-old");
    assert_eq!(shell.json("learn m.dot --json")["flakiness"], Value::Null);
    let found = shell.json("learn m.dot --oracle guided:noise=0.01 --json");
    assert_eq!(json!([found["correct"], found["states"]]), json!([true, 10]));
    let rate = found["flakiness"]["rate"].as_f64().unwrap();
    assert!((0.007..0.013).contains(&rate), "{rate}");
    assert!(found["oracle"].as_str().unwrap().ends_with(",noise=0.01"));
}

#[test]
fn an_old_model_saves_queries_and_a_wrong_one_does_no_harm() {
    let shell = shell_with("power-control-new");
    let old = ExampleMachine::find("power-control-old").unwrap().dot;
    shell.write("old.dot", old);
    shell.write(
        "wrong.dot",
        old.replace("done", "@").replace("button", "done").replace('@', "button"),
    );
    let learn = |more: &str| shell.json(&format!("learn m.dot{more} --json"));
    let [afresh, adapted, misled] =
        ["", " --reference old.dot", " --reference wrong.dot"].map(learn);
    assert_eq!(json!([adapted["correct"], misled["correct"]]), json!([true, true]));
    let symbols = |found: &Value| found["symbols_until_correct"].as_u64().unwrap();
    assert!(symbols(&adapted) < symbols(&afresh), "{adapted} and {afresh}");
}

#[test]
fn a_wrong_model_is_called_wrong() {
    let finished = shell_with("code-lock").run("learn m.dot --oracle w:extra_states=0 --json");
    let found: Value = serde_json::from_str(&finished.stdout).unwrap();
    assert_eq!((&found["correct"], &found["symbols_until_correct"]), (&json!(false), &Value::Null));
    assert!(finished.status == 0 && finished.stderr.contains("accepted a wrong model"));
}

#[test]
fn bad_input_gets_status_2_and_a_limit_status_3() {
    let shell = shell_with("vending-machine");
    shell.write("fsa.dot", FILE_PROTOCOL);
    shell.write(
        "choosy.dot",
        r#"digraph { __start0 -> a; a -> a [label="x/1"]; a -> a [label="x/2"] }"#,
    );
    for (arguments, status, message) in [
        ("m.dot --learner tt", 2, "--learner"),
        ("m.dot --oracle wp:depth=1", 2, "--oracle"),
        ("m.dot --out m.dot", 2, "would replace"),
        ("m.dot --oracle guided:noise=0.5", 2, "`noise` must be a number from 0 to 0.05"),
        ("m.dot --oracle guided:membership=1", 2, "`membership` applies to automata"),
        ("m.dot --reference m.dot --learner ttt", 2, "--reference: only `lsharp`"),
        ("m.dot --reference fsa.dot", 2, "one of it and the system has outputs"),
        ("m.dot --reference choosy.dot", 2, "--reference: it has several outputs"),
        ("choosy.dot --reference m.dot", 2, "--reference: only `lsharp`"),
        ("fsa.dot --oracle guided:noise=0.01", 2, "membership queries have none"),
        ("fsa.dot --input (end)", 2, "there is no input `(end)`"),
        ("fsa.dot --learner nondeterministic", 2, "learns only Mealy machines"),
        ("choosy.dot --learner ttt", 2, "needs the learner `nondeterministic`"),
        ("choosy.dot --learner nondeterministic --oracle wp", 2, "has tests of its own"),
        ("choosy.dot --learner nondeterministic:effort=0", 2, "`effort` must be a number"),
        ("m.dot --oracle w:extra_states=8 --megabytes 1", 3, "memory limit"),
        ("m.dot --oracle w:extra_states=8 --seconds 0.01", 3, "time limit"),
    ] {
        let finished = shell.run(&format!("learn {arguments}"));
        assert_eq!(finished.status, status, "{arguments}: {}", finished.stderr);
        assert!(finished.stderr.contains(message), "{arguments}: {}", finished.stderr);
    }
}
