//! Other people's machines of every kind.

use std::process::Command;

use serde_json::json;

use crate::corpus::corpus;
use crate::support::Workspace;

/// Each file has AALpy's name for its kind, and the states of its smallest complete machine.
const IN_AALPYS_FORM: [(&str, &str, usize); 9] = [
    ("fsa/aalpy/simple_abc_dfa.dot", "dfa", 2),
    ("fsa/aalpy/tomita_1.dot", "dfa", 2),
    ("fsa/aalpy/tomita_3.dot", "dfa", 5),
    ("fsa/aalpy/tomita_4.dot", "dfa", 4),
    ("fsa/aalpy/tomita_7.dot", "dfa", 5),
    ("mealy/moore/Angluin_Moore.dot", "moore", 4),
    ("mealy/moore/car_alarm.dot", "moore", 6),
    ("mealy/moore/coffee_moore.dot", "moore", 3),
    ("mealy/nondeterministic/onfsm_1.dot", "onfsm", 3),
];

/// Learns a file with the defaults, into `ours.dot`.
fn learn(shell: &Workspace, file: &str) -> serde_json::Value {
    std::fs::copy(corpus(file), shell.path("given")).unwrap();
    shell.json("learn given --out ours.dot --json")
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS and MINERBENCH_PEERS"]
fn each_kind_is_learned_exactly_and_as_aalpy_learns_it() {
    let shell = Workspace::new();
    let arguments =
        IN_AALPYS_FORM.map(|(file, kind, _)| format!("{kind}={}", corpus(file).display()));
    let peer = Command::new(std::env::var("MINERBENCH_PEERS").expect("it names a Python"))
        .args(["-c", include_str!("with_aalpy.py")])
        .args(arguments)
        .current_dir(shell.path(""))
        .output()
        .unwrap();
    assert!(peer.status.success(), "{}", String::from_utf8_lossy(&peer.stderr));
    for (number, (file, kind, states)) in IN_AALPYS_FORM.into_iter().enumerate() {
        let found = learn(&shell, file);
        // `compare` takes a nondeterministic machine only as the automaton of its steps.
        let (kind, reading) = match kind {
            "onfsm" => ("nondeterministic", " --a-kind fsa --b-kind fsa"),
            _ => (kind, ""),
        };
        let facts = json!([found["kind"], found["states"], found["correct"]]);
        assert_eq!(facts, json!([kind, states, true]), "{file}");
        shell.ok(&format!("compare ours.dot given{reading}"));
        shell.ok(&format!("compare ours.dot theirs-{number}.dot{reading}"));
    }
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn the_dfas_and_moore_machines_of_other_tools_are_learned_exactly() {
    let shell = Workspace::new();
    for file in [
        "fsa/automatalib/dfa.dot",
        "fsa/automatalib/nfa.dot",
        "fsa/flexfringe/toy_dfa_0.dot",
        "fsa/gltsdiff/input2.dot",
        "fsa/jflap/datagramsocket.jff",
        "fsa/pradel/java.util.Formatter.dot",
        "mealy/automatalib/moore.dot",
    ] {
        assert_eq!(learn(&shell, file)["correct"], true, "{file}");
        shell.ok("compare ours.dot given");
    }
}
