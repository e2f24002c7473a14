//! The commands that take users' files.

use crate::support::Workspace;

const DOOR: &str =
    r#"digraph { __start0 -> s; s -> t [label="x.Door.open()"]; t [shape=doublecircle] }"#;

#[test]
fn traces_convert_to_json_and_nothing_else() {
    let shell = Workspace::new();
    shell.write("traces", "2 2\n1 2 a b\n0 0\n");
    shell.ok("convert traces --to json --out traces.json");
    assert_eq!(shell.json("inspect traces.json --json")["negative_traces"], 1);
    assert!(shell.run("convert traces --to dot").stderr.contains("only as `json`"));
    assert!(shell.run("convert traces --to json --out traces").stderr.contains("would replace"));
}

#[test]
fn a_converted_model_scores_one_against_the_original() {
    let shell = Workspace::new();
    shell.write("door", DOOR);
    for target in ["dot", "json", "aut"] {
        let finished = shell.run(&format!("convert door --to {target} --out copy"));
        assert_eq!(finished.stderr.contains("marked by a loop"), target == "aut");
        assert_eq!(shell.json("score --reference door --model copy --json")["f1"], 1.0);
    }
}

#[test]
fn a_machine_is_inspected_and_can_be_scored_by_its_steps() {
    let shell = Workspace::new();
    shell.write("m", "s -- a / x -> t\nt -- a / y -> s\n");
    let found = shell.json("inspect m --json");
    assert!(found["kind"] == "mealy" && found["states"] == 2 && found["transitions"] == 2);
    assert_eq!(shell.json("score --reference m --model m --json")["f1"], 1.0);
    let score =
        shell.json("score --reference m --model m --reference-kind fsa --model-kind fsa --json");
    assert_eq!(score["f1"], 1.0);
}

#[test]
fn labels_are_mapped_only_when_asked() {
    let shell = Workspace::new();
    shell.write("reference", DOOR);
    shell.write("traces", "open\n");
    shell.ok("mine traces --miner pta --out model");
    let unmapped = shell.run("score --reference reference --model model");
    assert!(
        unmapped.stdout.contains("f1         0.000") && unmapped.stderr.contains("shares no label")
    );
    shell.write("map", unmapped.stderr.lines().last().unwrap());
    assert_eq!(shell.read("map"), "open => x.Door.open()");
    let mapped = shell.json("score --reference reference --model model --map map --json");
    assert!(mapped["f1"] == 1.0 && mapped["warnings"][0].is_null(), "{mapped}");
}

#[test]
fn a_model_that_rejects_its_training_traces_is_scored_with_a_warning() {
    let shell = Workspace::new();
    shell.write("door", DOOR);
    let warning = |traces: &str| {
        shell.write("traces", traces);
        let score = shell.json("score --reference door --model door --traces traces --json");
        assert_eq!(score["f1"], 1.0);
        score["warnings"][0].as_str().map(str::to_owned)
    };
    assert!(
        warning("x.Door.open()\na b\nb\n").unwrap().contains("rejects 2 of its 3 training traces")
    );
    assert_eq!(warning("x.Door.open()\na b\n"), None);
}

#[test]
fn flags_take_expressions_as_they_are_typed() {
    let shell = Workspace::new();
    shell.write("log", "got:a\nput:b\n--\ngot:a\n");
    let found = shell.json("inspect log --separator -- --pattern got:(.) --pattern put:(.) --json");
    assert!(
        found["traces"] == 2 && found["events"] == 3 && found["warnings"][0].is_null(),
        "{found}"
    );
    shell.write("empty", "a\n");
    let finished = shell.run("inspect empty --pattern=");
    assert!(finished.status == 2 && finished.stderr.contains("--pattern"), "{}", finished.stderr);
}
