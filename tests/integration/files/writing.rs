//! Files for other tools.

use minerbench::{Content, Target, TraceSet, write};

use super::{gives, summary, try_read};
use crate::support::Workspace;

fn converted(file: &str, flags: &str) -> (String, String) {
    let shell = Workspace::new();
    shell.write("file", file);
    let finished = shell.run(&format!("convert file {flags}"));
    assert_eq!(finished.status, 0, "{}", finished.stderr);
    (finished.stdout, finished.stderr)
}

#[test]
fn traces_read_back_from_each_format() {
    let traces = [vec!["Log in", "o1>o2.m(1)", "a,\"b\" <é>"], vec!["a_uni0020_b", "Log in"]];
    let content = Content::Traces(TraceSet::from_labels(traces));
    for target in [Target::Lines, Target::Abbadingo, Target::Csv, Target::Xes] {
        let text = write(&content, target).unwrap();
        assert_eq!(try_read(&text, &[]).unwrap().content, content, "{text}");
    }
}

#[test]
fn what_a_format_cannot_hold_is_named() {
    let signed = r#"{"positive": [["=a"], []], "negative": [["b"]]}"#;
    let (table, notes) = converted(signed, "--to csv");
    assert!(table.contains(",'=a,"), "{table}");
    for part in ["1 negative trace", "1 empty trace", "`=a`"] {
        assert!(notes.contains(part), "{notes}");
    }
    let (text, notes) = converted(signed, "--to abbadingo");
    assert_eq!((&*text, &*notes), ("3 2\n1 1 _uni003D_a\n1 0\n0 1 b\n", ""));
}

#[test]
fn symbols_for_flexfringe_are_labels_again_in_its_model() {
    let model = r#"// produced with flexfringe
        digraph DFA { I -> 0; 0 [label="0 fin: 0 path: 1"]; 1 [label="1 fin: 1:1 , path: 0"]
        0 -> 1 [label="a_uni003E_b_uni002E_m "] }"#;
    assert!(summary(&try_read(model, &[]).unwrap().content).ends_with("0[a>b.m]1"));
}

#[test]
fn dot_has_one_start_and_a_nondeterministic_model_gets_a_note() {
    let two = "digraph { __start0 -> p; __start1 -> q; p -> r [label=x]; q -> s [label=x]
        r [shape=doublecircle]; s -> r [label=y] }";
    let (text, notes) = converted(two, "--to dot");
    assert!(!text.contains("__start1") && notes.contains("--minimal"), "{notes}");
    let (text, notes) = converted(two, "--to dot --minimal");
    assert_eq!(notes, "");
    gives(&text, &[], "fsa >0 !1 !2 0[x]1 1[y]2");
}

#[test]
fn each_tool_gets_its_dialect_and_hears_of_labels_that_it_would_change() {
    let mealy =
        r#"digraph { __start0 -> p; p -> p [label="get / text/html"]; p -> p [label="wait / "] }"#;
    let (text, notes) = converted(mealy, "--to dot");
    assert!(text.contains("\"get/text/html\"") && notes.is_empty(), "{notes}");
    let (text, notes) = converted(mealy, "--to learnlib");
    assert!(text.contains("\"wait / \"") && notes.contains("LearnLib will not read 1 label"));
    assert_eq!(try_read(text, &[]).unwrap().content, try_read(mealy, &[]).unwrap().content);
    let moore =
        r#"digraph { __start0 -> p; p [shape=record, label="p|dark"]; p -> p [label="a/b"] }"#;
    let text = converted(moore, "--to learnlib").0;
    assert!(text.contains("\"s0 / dark\""), "{text}");
    gives(&text, &[], "moore >0 0=dark 0[a/b / dark]0");
}

#[test]
fn mermaid_and_mcrl2_keep_labels_from_their_own_syntax() {
    let model = r#"digraph { __start0 -> p; p [shape=doublecircle]; p -> p [label="pick"]
        p -> p [label="a:b; <i>"] }"#;
    let diagram = "stateDiagram-v2\n  [*] --> s0\n  s0 --> s0: pick\n  \
                   s0 --> s0: a#58;b#59; #60;i#62;\n  s0 --> [*]\n";
    assert_eq!(converted(model, "--to mermaid").0, diagram);
    assert!(converted(model, "--to mcrl2").0.contains("x'pick"));
}

/// It refuses what FlexFringe would, and writes the tree of the first trace as FlexFringe does.
const STAND_IN: &str = r#"#!/usr/bin/env python3
import json, re, sys
flag, ini, path = sys.argv[1:]
rows = open(path).read().splitlines()
assert flag == "--ini" and open(ini) and all(re.fullmatch("[A-Za-z0-9_ ]+", row) for row in rows)
symbols = rows[1].split()[2:]
ends = lambda at: {"1": 1} if at == len(symbols) else {}
nodes = [{"id": at, "source": at - 1, "data": {"final_counts": ends(at)}} for at in range(len(symbols) + 1)]
edges = [{"source": str(at), "target": str(at + 1), "name": name} for at, name in enumerate(symbols)]
json.dump({"types": ["1"], "alphabet": symbols, "nodes": nodes, "edges": edges}, open(path + ".ff.final.json", "w"))
"#;

#[cfg(unix)]
#[test]
#[ignore = "needs Java, AALpy and pm4py"]
fn every_starter_mines_a_log_with_spaces_in_its_labels() {
    use std::os::unix::fs::PermissionsExt;

    let shell = Workspace::new();
    shell.write("log.csv", "case,activity\n1,Open file\n1,a_uni0020_b\n1,\"é, (x)\"\n");
    shell.write("stand-in", STAND_IN);
    shell.write("any.ini", "");
    let [program, ini] = ["stand-in", "any.ini"].map(|name| shell.path(name).display().to_string());
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/miners");
    let python = std::env::var("MINERBENCH_PEERS").expect("it names a Python");
    let adapter = |peer: &str| {
        format!("{python} {folder}/{peer}/{peer}_adapter.py {{traces:json}} {{model}} seed=1")
    };
    for (command, miner) in [
        (format!("{folder}/python"), "own".to_owned()),
        (format!("{folder}/java"), "own".to_owned()),
        (format!("{folder}/flexfringe"), format!("own:program={program},ini={ini}")),
        (adapter("aalpy") + " algorithm=ktails k=3", "own".to_owned()),
        (adapter("pm4py") + " direction=forward view=sequence window=3", "own".to_owned()),
    ] {
        let command = format!("own={command}");
        let words =
            ["mine", "log.csv", "--command", &command, "--miner", &miner, "--out", "m.json"];
        let mined = shell.run_words(&words, "");
        assert_eq!(mined.status, 0, "{command}: {}", mined.stderr);
        assert_eq!(shell.json("check m.json log.csv --json")["accepted"], 1, "{command}");
    }
}
