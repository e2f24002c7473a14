//! `cover` and `test` in the shell.

use serde_json::{Value, json};

use super::{BEPICOLOMBO, COUNTER};
use crate::support::{FILE_PROTOCOL, Workspace, records, zip};

const M0: &str = "cover b.eventb --machine M0 --set TC=4";

const CONTEXT: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<org.eventb.core.contextFile org.eventb.core.configuration="org.eventb.core.fwd" version="3">
<org.eventb.core.constant name="1" org.eventb.core.identifier="most"/>
<org.eventb.core.axiom name="2" org.eventb.core.label="axm1" org.eventb.core.predicate="most ∈ ℕ1"/>
</org.eventb.core.contextFile>"#;

const MACHINE: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<org.eventb.core.machineFile org.eventb.core.configuration="org.eventb.core.fwd" version="5">
<org.eventb.core.seesContext name="1" org.eventb.core.target="limits"/>
<org.eventb.core.variable name="2" org.eventb.core.identifier="n"/>
<org.eventb.core.invariant name="3" org.eventb.core.label="inv1" org.eventb.core.predicate="n ∈ 0‥most"/>
<org.eventb.core.event name="4" org.eventb.core.label="INITIALISATION" org.eventb.core.convergence="0" org.eventb.core.extended="false">
<org.eventb.core.action name="1" org.eventb.core.label="act1" org.eventb.core.assignment="n ≔ 0"/>
</org.eventb.core.event>
<org.eventb.core.event name="5" org.eventb.core.label="put" org.eventb.core.convergence="0" org.eventb.core.extended="false">
<org.eventb.core.guard name="1" org.eventb.core.label="grd1" org.eventb.core.predicate="n &lt; most"/>
<org.eventb.core.action name="2" org.eventb.core.label="act1" org.eventb.core.assignment="n ≔ n + 1"/>
</org.eventb.core.event>
</org.eventb.core.machineFile>"#;

fn shell() -> Workspace {
    let shell = Workspace::new();
    shell.write("b.eventb", BEPICOLOMBO);
    shell
}

fn sizes(result: &Value) -> Value {
    json!([result["states"], result["feasible_sequences"]])
}

#[test]
fn the_three_loops_go_on_from_a_saved_table() {
    let shell = shell();
    let first = shell.json(&format!("{M0} --bound 4 --out first --suite event --json"));
    assert_eq!(sizes(&first), json!([7, 30]));
    assert_eq!(shell.json("inspect first/model.dot --json")["states"], 6);
    assert_eq!(
        records(&shell.read("first/tests.csv")).iter().filter(|row| row["step"] == "0").count(),
        2
    );
    assert!(roxmltree::Document::parse(&shell.read("first/pareto-transition.svg")).is_ok());
    let raised = shell.json("cover b.eventb --machine M0 --from first --bound 6 --json");
    let refined = shell.json("cover b.eventb --from first --json");
    assert_eq!((sizes(&raised), &refined["machine"]), (json!([16, 240]), &json!("M1")));
    assert!(
        [raised, refined].iter().all(|it| it["queries"].as_u64() < it["queries_afresh"].as_u64())
    );
    let wrong = shell.json(&format!("{M0} --manual --out manual --json"))["wrong_on"].take();
    let word =
        Vec::from_iter(wrong.as_array().unwrap().iter().map(|it| it.as_str().unwrap())).join(",");
    let next = shell.json(&format!("{M0} --manual --from manual --counterexample {word} --json"));
    assert!(next["counterexamples"] == json!([wrong]) && next["wrong_on"] != wrong);
}

#[test]
fn a_suite_passes_on_its_machine_and_fails_on_a_changed_one() {
    let shell = shell();
    let tests = shell.json(&format!("{M0} --out out --json"))["tests"].take();
    assert!(
        shell
            .ok("test out/tests.json b.eventb")
            .contains(&format!("{tests} of {tests} tests passed"))
    );
    shell.write("b.eventb", BEPICOLOMBO.replace("tc ∈ valid ∖ generated", "tc ∈ valid"));
    let failed = shell.run("test out/tests.json b.eventb");
    assert!(
        failed.status == 1 && failed.stdout.contains("TCValid_GenerateData is enabled at the end"),
        "{}",
        failed.stdout
    );
    assert!(
        shell
            .run(&format!("{M0} --from out"))
            .stderr
            .contains("--from: the table is of another version")
    );
}

#[test]
#[ignore = "needs Python"]
fn a_suite_runs_through_a_live_adapter_with_its_parameters() {
    let shell = shell();
    shell.write("craft.py", include_str!("../../../examples/eventb/telecommands.py"));
    shell.ok(&format!("{M0} --bound 5 --out out"));
    let run = |flag| {
        shell.run_words(&["test", "out/tests.json", &format!("stdio:python3 craft.py {flag}")], "")
    };
    let (sound, faulty) = (run(""), run("--faulty"));
    assert_eq!((sound.status, &*sound.stderr, faulty.status), (0, "", 1), "{}", sound.stdout);
    assert!(
        faulty.stdout.contains("TCValid_ReplyDataTM should be refused at the end"),
        "{}",
        faulty.stdout
    );
}

#[test]
fn rodin_files_are_read_alone_as_a_folder_and_from_a_zip() {
    let shell = Workspace::new();
    let files = [("limits.buc", CONTEXT), ("shelf.bum", MACHINE)];
    files.iter().for_each(|(name, text)| shell.write(name, text));
    shell.write(
        "all.zip",
        zip(&[("p/limits.buc", CONTEXT), ("p/shelf.bum", MACHINE), ("p/shelf.bpr", "<proof/>")]),
    );
    for path in ["shelf.bum", ".", "all.zip"] {
        assert_eq!(
            sizes(&shell.json(&format!("cover {path} --constant most=2 --json"))),
            json!([4, 3]),
            "{path}"
        );
    }
    assert!(
        shell.ok("cover shelf.bum").contains("3 choices of constants; only the integers -1..3")
    );
    shell.write("limits.buc", &CONTEXT[..CONTEXT.len() - 30]);
    assert!(
        shell
            .run("cover shelf.bum")
            .stderr
            .contains("limits.buc: line 5, column 1: the file ends inside")
    );
}

#[test]
fn a_fault_of_the_model_is_shown_with_its_run() {
    let shell = Workspace::new();
    shell.write("counter.txt", COUNTER.replace("@a ", ""));
    let text = shell.ok("cover counter.txt");
    assert!(text.contains("Counter.small: the invariant is violated.\n  After      INITIALISATION, add, add, add\n  State      n = 3"), "{text}");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let shell = shell();
    shell.write("a.dot", FILE_PROTOCOL);
    for (flags, status, cause) in [
        ("b.eventb --machine M7", 2, "there is no machine `M7`; choose one of M0, M1"),
        ("b.eventb --set TM=2", 2, "--set: M1 sees no set `TM`; it sees Kind, TC"),
        ("b.eventb --set TC=0", 2, "--set: there must be 1 to 1,000 elements"),
        ("b.eventb --set Kind=3", 2, "C0.kinds: no constants satisfy the axioms"),
        ("b.eventb --constant kind=3", 2, "--constant: the value of `kind`: it must have the type"),
        (
            "b.eventb --set TC=2 --constant kind={TC1↦hk_on}",
            2,
            "C0.kind: no constants satisfy the axioms",
        ),
        ("b.eventb --bound 0", 2, "--bound: must be from 1 to 100"),
        ("b.eventb --counterexample Launch", 2, "M1 has no event `Launch`"),
        ("b.eventb --from a.dot", 2, "a.dot: line 1"),
        ("a.dot", 2, "a.dot: line 1, column 1: cannot parse it"),
        (
            "b.eventb --set TC=40 --seconds 0.1",
            3,
            "the time limit was reached while looking for constants",
        ),
    ] {
        let finished = shell.run(&format!("cover {flags}"));
        assert!(
            finished.status == status && finished.stderr.contains(cause),
            "{flags}: {}",
            finished.stderr
        );
    }
}

#[test]
fn a_machine_is_a_system_for_miners_and_for_the_cover_learner() {
    let shell = shell();
    shell.write("miners.toml", "systems = ['b.eventb']\nprograms = 2\nminers = ['pta']");
    shell.ok("run miners.toml --out mined");
    assert!(records(&shell.read("mined/results.csv")).iter().all(|row| row["precision"] == "1.0"));
    shell.ok("cover b.eventb --machine M0 --set TC=2 --system-out m0.json");
    shell.write("learners.toml", "systems = ['m0.json']\nprograms = 1\nlearners = ['cover']\noracles = ['bounded:length=4', 'perfect']");
    shell.ok("run learners.toml --out learned");
    let [bounded, whole] = &records(&shell.read("learned/results.csv"))[..] else { panic!() };
    assert_eq!((&*bounded["correct"], &*whole["correct"], &*whole["f1"]), ("false", "true", "1.0"));
    assert!(bounded["states"].parse::<u32>().unwrap() < whole["states"].parse().unwrap());
}
