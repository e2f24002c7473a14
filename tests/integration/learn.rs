//! `minerbench learn` on machines in files.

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
        ("fsa.dot", 2, "fsa.dot: expected a Mealy machine"),
        ("choosy.dot", 2, "several transitions for `x`"),
        ("m.dot --oracle w:extra_states=8 --megabytes 1", 3, "memory limit"),
        ("m.dot --oracle w:extra_states=8 --seconds 0.01", 3, "time limit"),
    ] {
        let finished = shell.run(&format!("learn {arguments}"));
        assert_eq!(finished.status, status, "{arguments}: {}", finished.stderr);
        assert!(finished.stderr.contains(message), "{arguments}: {}", finished.stderr);
    }
}
