//! Event-B as people name, store and write it.

use serde_json::json;

use crate::support::Workspace;

/// A Rodin machine whose two events take turns. `link` stands before its variable.
fn gate(link: &str, [first, second]: [&str; 2], inside_first: &str) -> String {
    let event = |name: &str, label: &str, inside: &str, from: u8| {
        format!(
            r#"<org.eventb.core.event name="{name}" org.eventb.core.label="{label}">{inside}
            <org.eventb.core.guard name="g" org.eventb.core.label="g" org.eventb.core.predicate="up = {from}"/>
            <org.eventb.core.action name="a" org.eventb.core.label="a" org.eventb.core.assignment="up ≔ 1 − up"/>
            </org.eventb.core.event>"#
        )
    };
    format!(
        r#"<?xml version="1.0"?><org.eventb.core.machineFile version="5">{link}
        <org.eventb.core.variable name="v" org.eventb.core.identifier="up"/>
        <org.eventb.core.invariant name="i" org.eventb.core.label="i" org.eventb.core.predicate="up ∈ 0‥1"/>
        <org.eventb.core.event name="x" org.eventb.core.label="INITIALISATION">
        <org.eventb.core.action name="a" org.eventb.core.label="a" org.eventb.core.assignment="up ≔ 0"/>
        </org.eventb.core.event>{}{}</org.eventb.core.machineFile>"#,
        event("y", first, inside_first, 0),
        event("z", second, "", 1),
    )
}

const TANK: &str = "machine tank sees sizes variables level invariants @i level ∈ 0‥most events
    event INITIALISATION then @a level ≔ 0 end
    event fill where @g level < most then @a level ≔ level + 1 end end";

#[test]
fn rodin_events_and_files_may_have_any_name() {
    let shell = Workspace::new();
    shell.write("0 gate.v1.bum", gate("", ["lift &amp; hold", "2.drop−it"], ""));
    let link = r#"<org.eventb.core.refinesMachine name="r" org.eventb.core.target="0 gate.v1"/>"#;
    let refines =
        r#"<org.eventb.core.refinesEvent name="r" org.eventb.core.target="lift &amp; hold"/>"#;
    shell.write("1 gate.bum", gate(link, ["lift (fast)", "drop, slowly"], refines));
    let first = ["cover", "0 gate.v1.bum", "--manual", "--out", "out", "--counterexample"];
    let ran =
        shell.run_words(&[&first[..], &[r#""lift & hold" 2.drop−it 2.drop−it"#]].concat(), "");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    assert!(shell.read("out/tests.csv").contains("lift & hold"));
    assert_eq!(shell.run_words(&["test", "out/tests.json", "0 gate.v1.bum"], "").status, 0);
    let refined = shell.json("cover . --bound 1 --json");
    assert_eq!(refined["machine"], "1 gate");
    assert_eq!(refined["unused_events"], json!(["drop, slowly"]));
    let open = shell.run_words(&[&first[..], &[r#""lift & hold"#]].concat(), "");
    assert!(open.stderr.contains("--counterexample: this quote is not closed"), "{}", open.stderr);
}

#[test]
fn names_in_the_text_notation_need_not_be_identifiers() {
    let shell = Workspace::new();
    let text = "context 0.sizes constants most axioms @a most = 0 end\n".to_owned()
        + &TANK.replace("sees sizes", "sees 0.sizes").replace("fill", "top−up!").replace("@a ", "");
    shell.write("tank.eventb", &text);
    assert_eq!(shell.json("cover tank.eventb --json")["unused_events"], json!(["top−up!"]));
    shell.write("tank.eventb", text.replace("level + 1", "level + +"));
    assert!(shell.run("cover tank.eventb").stderr.contains("tank.eventb: line 4, "));
}

#[test]
fn what_a_machine_needs_is_found_under_any_extension_and_copies_are_passed_over() {
    let shell = Workspace::new();
    let sizes = |most: &str| format!("context sizes constants most axioms @a most = {most} end");
    let sequences =
        |path: &str| shell.json(&format!("cover {path} --json"))["feasible_sequences"].take();
    shell.write("tank.mch", TANK);
    shell.write("limits.ctx", sizes("2"));
    shell.write("limits.bak", sizes("3"));
    shell.write("tank.mch.copy", TANK);
    shell.write("notes.md", "This machine fills a tank.");
    assert_eq!([sequences("tank.mch"), sequences(".")], [3, 3]);
    shell.write("limits.ctx", sizes("= 2"));
    assert!(shell.run("cover tank.mch").stderr.contains("limits.ctx: line 1, "));
    shell.write("sizes.eventb", sizes("1"));
    assert_eq!(sequences("tank.mch"), 2);
}

#[test]
fn unused_constants_cost_nothing_and_their_tests_replay() {
    let shell = Workspace::new();
    let context = "context sizes sets PIPE constants most bore price axioms @a most ∈ 1‥2
        @b card(PIPE) = 80 @c bore ∈ PIPE → 1‥most @d price ∈ ℕ → ℕ end\n";
    shell.write("tank.eventb", context.to_owned() + TANK);
    let text = shell.ok("cover tank.eventb --out out");
    assert!(text.contains("2 choices of constants; any one value for bore, which"), "{text}");
    assert!(text.contains("sizes.d: undecided"), "{text}");
    assert!(shell.ok("test out/tests.json tank.eventb").contains("1 of 1 test passed"));
    assert_eq!(shell.json("cover tank.eventb --from out --bound 5 --json")["bound"], 5);
}

#[test]
fn a_broken_variant_is_shown_with_its_run() {
    let shell = Workspace::new();
    let machine = TANK.replace(" events", " variant level events");
    let text = "context sizes constants most axioms @a most = 2 end\n".to_owned()
        + &machine.replace("event fill", "convergent event fill");
    shell.write("tank.eventb", text);
    let shown = "tank.fill.vrn: the event is convergent, but does not decrease the variant, \
                 which goes from 0 to 1.";
    assert!(shell.ok("cover tank.eventb").contains(shown));
    assert_eq!(shell.json("cover tank.eventb --json")["findings"][0]["kind"], "violated_variant");
}
