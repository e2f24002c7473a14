//! Models as other tools write them.

use super::{gives, reads, refused, warns};

fn dot(body: &str) -> String {
    format!("digraph {{ __start0 -> p; p; q [shape=doublecircle]\n{body}\n}}")
}

fn jflap(read: &str) -> String {
    format!(
        "<structure><type>fa</type><state id='0'><initial/></state><state id='1'><final/></state>
         <transition><from>0</from><to>1</to><read>{read}</read></transition></structure>"
    )
}

#[test]
fn the_empty_step_has_many_spellings() {
    for label in ["ɛ", "&epsilon;", "&lambda;", "<eps>", r"$\varepsilon$"] {
        gives(
            &dot(&format!("p -> q [label=\"{label}\"]; q -> q [label=go]")),
            &[],
            "fsa >0 !0 !1 0[go]1 1[go]1",
        );
    }
    let doubtful = dot("p -> q [label=eps]");
    reads(&doubtful, &[], "fsa >0 !1 0[eps]1", &["option `hide`"]);
    reads(&doubtful, &[("hide", "eps")], "fsa >0 !0 !1", &[]);
    reads(&doubtful, &[("hide", "none")], "fsa >0 !1 0[eps]1", &[]);
}

#[test]
fn aldebaran_has_internal_steps_and_any_label_can_become_one() {
    let file = "des (0,3,3)\n(0,\"tau\",1)\n(1,\"f(a, b)\",2)\n(2,i,2)\n";
    gives(file, &[], "fsa >0 !0 !1 !2 0[f(a, b)]2 1[f(a, b)]2");
    gives(file, &[("hide", "none")], "fsa >0 !0 !1 !2 0[tau]1 1[f(a, b)]2 2[i]2");
    gives(file, &[("hide", "f(a, b), g")], "fsa >0 !0 !1 !2");
    warns(file, &[("hide", "f(a, b), g")], "no effect on `g`");
    reads("ping a ping\nb ping\n", &[("hide", "ping")], "+a +b", &[]);
}

#[test]
fn several_labels_on_an_edge_are_named_and_can_be_split() {
    for file in [
        dot(r#"p -> q [label="x | y"]"#),
        dot(r#"p -> q [label="x\ny"]"#),
        jflap("x,y"),
        jflap("x-y"),
    ] {
        warns(&file, &[], "option `split`");
        reads(&file, &[("split", "lists")], "fsa >0 !1 0[x]1 0[y]1", &[]);
    }
    gives(&dot(r#"p -> q [label="x, ε"]"#), &[("split", "lists")], "fsa >0 !0 !1 0[x]1");
    let call = dot(r#"p -> q [label="f(x, y)"]"#);
    reads(&call, &[], "fsa >0 !1 0[f(x, y)]1", &[]);
    reads(jflap("[a-c]"), &[], "fsa >0 !1 0[a]1 0[b]1 0[c]1", &[]);
}

#[test]
fn other_formats_of_automata_are_refused_by_name() {
    for (file, name) in [
        ("@NFA-bits\n%Initial a\na x b\n", "Mata"),
        ("@DFA 1\n0 x 1\n", "FAdo"),
        ("HOA: v1\nStates: 1\n--BODY--\n--END--\n", "Hanoi"),
        ("Ops x:1\nAutomaton A\nStates q\nTransitions\nx(q) -> q\n", "Timbuk"),
        ("[a]\nx,[a]->[b]\ny,[b]->[a]\n[b]\n", "BA"),
        ("stateDiagram-v2\n[*] --> a\na --> b: x\n", "Mermaid"),
        ("@startuml\n[*] --> a\n@enduml\n", "PlantUML"),
        ("act x;\nproc P = x . P;\ninit P;\n", "mCRL2"),
    ] {
        refused(file, &[], &[name]);
    }
}

#[test]
fn a_strict_graph_has_one_edge_between_two_nodes() {
    let file =
        format!("strict {}", dot("p -> q [label=x]; q -> p [label=z]; p -> q [label=y]; p -> q"));
    reads(file, &[], "fsa >0 !1 0[y]1 1[z]0", &["replaced 1 label"]);
}

#[test]
fn subgraphs_have_the_attributes_that_graphviz_gives_them() {
    gives(&dot("{p} [shape=doublecircle]; p -> q [label=x]"), &[], "fsa >0 !1 0[x]1");
    gives(&dot("p, q [shape=doublecircle]; p -> q [label=x]"), &[], "fsa >0 !0 !1 0[x]1");
    let again = "subgraph s { node [shape=doublecircle]; edge [label=x] }
                 subgraph s { p -> r } subgraph t { subgraph s { u } }";
    gives(&dot(again), &[], "fsa >0 !1 !2 0[x]2");
    refused(dot("subgraph s { q } p -> subgraph s { r }"), &[], &["line 2", "opened before"]);
}

#[test]
fn a_label_may_stand_beside_its_edge() {
    let file = dot(r#"p -> q [xlabel="na&iuml;ve"]; q -> p [label=back, xlabel=3]"#);
    reads(file, &[], "fsa >0 !1 0[naïve]1 1[back]0", &[]);
    let start = r#"digraph { edge [label=""]; s [shape=point]; s -> p [xlabel=start]
        q [shape=doublecircle]; p -> q [xlabel=x] }"#;
    gives(start, &[], "fsa >0 !1 0[x]1");
    gives(&dot("p -> q [label=move_x1000_y20]"), &[], "fsa >0 !1 0[move_x1000_y20]1");
}

#[test]
fn in_graphml_a_state_called_init_is_initial_only_if_none_is_marked() {
    let file = r#"<graphml><node id="a" VERTEX="Init"/><node id="b" VERTEX="Initial B" accepted="False"/>
        <edge source="b" target="a" EDGE="go"/></graphml>"#;
    reads(file, &[], "fsa >1 !0 1[go]0", &[]);
    reads(file.replace("Initial B", "B"), &[], "fsa >0 !0 1[go]0", &[]);
}
