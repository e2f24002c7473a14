use minerbench::internals::formats::{Content, Inspection, LabelMap, Target, write};

use super::{reads, refused, summary, try_read};

fn dot(body: &str) -> String {
    format!("digraph {{\n__start0 -> p\n{body}\n}}")
}

#[track_caller]
fn survives_round_trips(file: &str) {
    let content = try_read(file, &[]).unwrap().content;
    for target in [Target::Dot, Target::Json, Target::Aut] {
        let back = try_read(write(&content, target).unwrap(), &[]).unwrap().content;
        assert_eq!(summary(&back), summary(&content), "{target:?}");
    }
}

#[test]
fn each_start_marker_is_known_wherever_it_points() {
    for marker in ["__start0", "initial", "I", "__init1"] {
        let file =
            format!("digraph {{\np [shape=doublecircle]\nq -> p [label=a]\n{marker} -> q\n}}");
        reads(file, &[], "fsa >1 !0 1[a]0", &[]);
    }
    let state = "digraph { __start0 -> I; I -> q [label=a]; q [shape=doublecircle] }";
    reads(state, &[], "fsa >0 !1 0[a]1", &[]);
}

#[test]
fn without_a_marker_the_assumed_start_is_named_and_can_be_changed() {
    let ring = r#"digraph { p -> q [label="a/0"]; q -> p [label="a/1"] }"#;
    reads(ring, &[], "mealy >0 0[a / 0]1 1[a / 1]0", &["`p`, was taken; set the option `initial`"]);
    reads(ring, &[("initial", "q")], "mealy >1 0[a / 0]1 1[a / 1]0", &[]);
    refused(ring, &[("initial", "r")], &["initial: there is no state `r`"]);
    refused(dot(r#"__start1 -> q; p -> q [label="a/0"]"#), &[], &["both `p` and `q`", "`initial`"]);
}

#[test]
fn a_transition_system_starts_at_its_root_and_accepts_everywhere() {
    let file = r#"digraph { 71 [label="['pay']"]; 70 [label="[]"]; 70 -> 71 [label=pay] }"#;
    reads(file, &[], "fsa >1 !0 !1 1[pay]0", &["all states were taken to accept", "`70`"]);
    reads(file, &[("accepting", "ends"), ("initial", "70")], "fsa >1 !0 1[pay]0", &[]);
    reads(dot("p [shape=circle]; p -> p [label=a]"), &[], "fsa >0 0[a]0", &["accepts nothing"]);
}

#[test]
fn html_labels_may_hold_several_inputs_and_sit_on_the_start_edge() {
    let file = "digraph { p -> q [label=<a | b<br />x / y>]
        q -> p [label=<<table><tr><td>c&amp;d</td><td>/</td><td>z</td></tr></table>>]
        __start0 -> p [label=<a<br />x>] }";
    let expected = "mealy >0 0[a / x / y]1 0[b / x / y]1 1[c&d / z]0";
    reads(file, &[], expected, &["on the start edge", "split 1 edge"]);
    reads(dot(r#"p -> p [label="a/x\nb/y"]"#), &[], "mealy >0 0[a / x]0 0[b / y]0", &["split"]);
}

#[test]
fn any_spacing_splits_input_from_output_and_punctuation_does_not() {
    for slash in ["/", " / ", "/ "] {
        let file = dot(&format!(r#"p -> p [label="|f(1,2)|{slash}x;y&z|w"]"#));
        reads(file, &[], "mealy >0 0[|f(1,2)| / x;y&z|w]0", &[]);
    }
}

#[test]
fn a_path_in_an_input_keeps_its_slash() {
    let file = dot(r#"p -> p [label="GET /a / 200"]"#);
    let Ok(Content::Mealy(mealy)) = try_read(&file, &[]).map(|r| r.content) else {
        panic!("expected a Mealy machine");
    };
    assert!(mealy.inputs().labels().eq(["GET /a"]) && mealy.outputs().labels().eq(["200"]));
    survives_round_trips(&file);
    let unclear = dot(r#"p -> p [label="GET /a"]"#);
    reads(&unclear, &[], "mealy >0 0[GET / a]0", &["option `kind`"]);
    reads(&unclear, &[("kind", "fsa"), ("accepting", "all")], "fsa >0 !0 0[GET /a]0", &[]);
}

#[test]
fn a_partial_machine_stays_partial() {
    let file = dot(r#"p -> q [label="a/x"]; q -> q [label="b/y"]"#);
    reads(&file, &[], "mealy >0 0[a / x]1 1[b / y]1", &[]);
    let facts = Inspection::of(&try_read(&file, &[]).unwrap()).facts();
    assert!(facts.contains(&("complete".to_owned(), "no".to_owned())));
}

#[test]
fn one_edge_without_an_output_is_an_error() {
    let file = dot("p -> q [label=\"a/x\"]; q -> q [label=\"b/y\"]\nq -> p [label=c]");
    refused(file, &[], &["line 4", "from `q` to `p`", "option `kind`"]);
}

#[test]
fn parallel_edges_survive_every_round_trip() {
    let file = dot(r#"p -> q [label="a / x"]; p -> q [label="b / y"]"#);
    reads(&file, &[], "mealy >0 0[a / x]1 0[b / y]1", &[]);
    survives_round_trips(&file);
}

#[test]
fn two_outputs_for_one_input_are_reported_and_kept() {
    let file = dot(r#"p -> q [label="a / x"]; p -> q [label="a / y"]"#);
    reads(&file, &[], "mealy >0 0[a / x]1 0[a / y]1", &["nondeterministic: `p`"]);
    survives_round_trips(&file);
}

#[test]
fn a_graph_may_be_one_line() {
    let file = r#"digraph{__start0->p;p->q[label="a/x"]q->p[label="a/y"]}"#;
    reads(file, &[], "mealy >0 0[a / x]1 1[a / y]0", &[]);
}

#[test]
fn moore_outputs_stand_on_states() {
    let expected = "moore >0 0=off 1=on 0[a / on]1";
    for states in [
        r#"node [shape=record]; p [label="p|off", shape=record]; q [label="q|on"]"#,
        r#"p [shape=record, label="{ p | off }"]; q [label="{ q | on }"]"#,
        r#"p [shape=circle, label="0 / off"]; q [shape=circle, label="1 / on"]"#,
    ] {
        reads(dot(&format!("{states}; p -> q [label=a]")), &[], expected, &[]);
    }
    let bare = "p [label=off]; q [label=on]; p -> q [label=a]";
    reads(dot(bare), &[("kind", "moore")], expected, &[]);
    let repeated = dot(&format!("{bare}; r [label=on]"));
    reads(repeated, &[], "moore >0 0=off 1=on 2=on 0[a / on]1", &["outputs of a Moore machine"]);
}

#[test]
fn a_bar_in_a_moore_output_and_a_slash_in_a_graph_name_read_back() {
    let file =
        r#"digraph "x/y" { __start0 -> p; p [shape=record, label="p|a\|b"]; p -> p [label=i] }"#;
    reads(file, &[], "moore >0 0=a|b 0[i / a|b]0", &[]);
    survives_round_trips(file);
}

#[test]
fn counts_after_calls_are_no_part_of_labels() {
    let file = dot(r#"p [shape=doublecircle]; p -> p [label="Door.shut() [12]"]"#);
    reads(file, &[], "fsa >0 !0 0[Door.shut()]0", &["dropped the count"]);
}

#[test]
fn flexfringe_dot_accepts_by_its_counts() {
    let file = |end_of_1: &str, end_of_2: &str| {
        format!(
            "digraph DFA {{\n0 [label=\"root\" shape=box];\nI -> 0;\n\
             0 [ label=\"0 #9 fin: \n path: 1:5 , 0:4 , \" ];\n\
             0 -> 1 [label=\"go \" ];\n0 -> 2 [label=\"stop\n4 \" ];\n\
             1 [ label=\"1 #5 fin: {end_of_1} \n path: \" ];\n\
             2 [ label=\"2 #4 fin: {end_of_2} \n path: \" ];\n}}"
        )
    };
    let named = file("1:5 ,", "0:4 ,");
    reads(&named, &[], "fsa >0 !1 0[go]1 0[stop]2", &["class `1`", "no weights"]);
    reads(&named, &[("positive", "0")], "fsa >0 !2 0[go]1 0[stop]2", &["no weights"]);
    refused(&named, &[("positive", "7")], &["one of `0`, `1`"]);
    let numbered = file("0:5 , 1:0 ,", "0:0 , 1:4 ,");
    reads(numbered, &[], "fsa >0 !1 0[go]1 0[stop]2", &["class `0`", "no weights"]);
}

#[test]
fn flexfringe_json_indexes_its_types_and_may_leave_nodes_out() {
    let file = r#"{"types": ["1", "0"], "alphabet": ["a", "b"], "nodes": [
        {"id": 0, "source": -1, "data": {"final_counts": {"0": 0, "1": 3}}},
        {"id": 4, "source": 0, "data": {"final_counts": {"0": 2, "1": 0}}}],
        "edges": [{"source": "0", "target": "4", "name": "a"}, {"source": "4", "target": "9", "name": "b"}]}"#;
    reads(
        file,
        &[],
        "fsa >0 !1 0[a]1 1[b]2",
        &["1 node that only edges name, such as `9`", "class `1`"],
    );
}

#[test]
fn synoptic_puts_events_on_nodes_or_counts_on_edges() {
    let marked = r#"digraph { 0 [label="ask"]; 1 [label="tell"]; 2 [label="TERMINAL",shape=diamond];
        3 [label="INITIAL",shape=box]; 3->0 [label="P: 1.00"]; 0->1 [label="P: 0.5"]; 0->0 [label="P: 0.5"]; 1->2 }"#;
    reads(marked, &[], "fsa >2 !1 0[ask]0 0[tell]1 2[ask]0", &["each node is an event"]);
    let shaped =
        r#"digraph { 0 [label=ask,shape=box]; 1 [label=tell,shape=diamond]; 0->1 [label="1.00"] }"#;
    reads(shaped, &[], "fsa >2 !1 0[tell]1 2[ask]0", &["each node is an event"]);
    let counted =
        r#"digraph { 5 [shape=diamond]; 6 [shape=box]; 6 -> 5 [label="{ask twice:12 }"] }"#;
    reads(counted, &[], "fsa >1 !0 1[ask twice]0", &["counts were dropped"]);
}

#[test]
fn aldebaran_may_miscount_and_nest_quotes() {
    let file = " des( 1, 9\t, 2)\n(1, \"say \"a, b\"\", 0 )\n( 0 ,bare,1)";
    let warnings = ["header says 9 transitions, but the file has 2", "all states"];
    reads(file, &[], "fsa >1 !0 !1 0[bare]1 1[say \"a, b\"]0", &warnings);
    refused("des (0,1,2)\n(0,\"a\")", &[], &["line 2"]);
}

#[test]
fn empty_transitions_are_removed() {
    let drawn =
        dot(r#"p -> q [label="ε"]; q -> r [label=a]; r -> s [label="ε"]; s [shape=doublecircle]"#);
    reads(drawn, &[], "fsa >0 !2 !3 0[a]2 1[a]2", &["removed 2 empty transitions"]);
    let jflap = r#"<?xml version="1.0"?><!--made by hand--><structure><type>fa</type><automaton>
        <state id="7" name="q0"><initial/></state><state id="3" name="q1"><final/></state>
        <transition><from>7</from><to>3</to><read/></transition>
        <transition><from>3</from><to>3</to><read>&lt;a&gt; b</read></transition></automaton></structure>"#;
    reads(jflap, &[], "fsa >0 !0 !1 0[<a> b]1 1[<a> b]1", &["removed 1 empty transition"]);
    refused(jflap.replace(">fa<", ">pda<"), &[], &["the type is `pda`"]);
    refused(jflap.replace("<to>3", "<to>4"), &[], &["no state has"]);
}

#[test]
fn jflap_has_machines_with_outputs_too() {
    let file = r#"<structure><type>KIND</type><state id="0"><initial/><output>y</output></state>
        <transition><from>0</from><to>0</to><read>a</read><transout>x</transout></transition></structure>"#;
    reads(file.replace("KIND", "mealy"), &[], "mealy >0 0[a / x]0", &[]);
    reads(file.replace("KIND", "moore"), &[], "moore >0 0=y 0[a / y]0", &[]);
}

#[test]
fn jflap_would_read_a_longer_label_as_several() {
    let file = r#"<structure><type>fa</type><state id="0"><initial/><final/></state>
        <transition><from>0</from><to>0</to><read>a</read></transition>
        <transition><from>0</from><to>0</to><read>ab</read></transition></structure>"#;
    reads(file, &[], "fsa >0 !0 0[a]0 0[ab]0", &["`ab` was read as one label"]);
}

#[test]
fn statechum_names_its_initial_state_in_graphml() {
    let file = r#"<graphml xmlns="urn:x"><graph><node id="1" VERTEX="InitDone"/><node id="2" VERTEX="Initial A"/>
        <edge source="2" target="1" EDGE="a"/></graph></graphml>"#;
    reads(file, &[], "fsa >1 !0 !1 1[a]0", &["all states"]);
    reads(file.replace("Done\"", r#"Done" accepted="false""#), &[], "fsa >1 !1 1[a]0", &[]);
    refused(file.replace(r#"target="1""#, r#"target="3""#), &[], &["names `3`"]);
}

#[test]
fn fsmlib_tables_may_have_gaps_and_names() {
    let mealy =
        "2 1\n2 2 2\n2\n0\t0\t1\n1\t1\t-1\n0\t1\t0\n1\t0\t-1\n2 input labels\n0 on\n1 off\n";
    reads(mealy, &[], "mealy >0 0[off / 1]0 0[on / 0]1 1[on / 1]0", &[]);
    let tables = " 0\n2 1 2\n2\n0 0\n1 1\n0 1\n1 -1\n";
    reads(format!("4{tables}"), &[], "fsa >0 !1 0[0]1", &[]);
    reads(format!("3{tables}"), &[], "moore >0 0=0 1=1 0[0 / 1]1", &[]);
    refused("4 0\n2 1 2\n2\n0 0\n1 1\n0 1\n1 5\n", &[], &["line 7: there is no state `5`"]);
}

#[test]
fn transitions_may_be_lines_of_text() {
    let file = "s -- GET /a / 200 -> t\nt -- b/x -> s\n";
    reads(file, &[], "mealy >0 0[GET /a / 200]1 1[b / x]0", &["the first, `s`"]);
    refused(format!("{file}t -- c\n"), &[], &["line 3"]);
}

#[test]
fn a_pautomac_model_accepts_what_has_a_chance() {
    let file = "I: (state)\n\t(3) 1.0\nF: (state)\n\t(4) 1.0\nS: (state,symbol)\n\t(3,0) 1.0\n\
                T: (state,symbol,state)\n\t(3,0,4) 1.0\n\t(3,1,4) 1.0\n";
    reads(file, &[], "fsa >0 !1 0[0]1", &[]);
}

#[test]
fn our_json_is_checked() {
    let file = r#"{ "kind": "fsa", "minerbench": 1, "labels": ["a"], "initial": [0],
        "states": [{"accepting": true, "edges": [[0, 0]]}] }"#;
    reads(file, &[], "fsa >0 !0 0[a]0", &[]);
    reads(file, &[("initial", "0")], "fsa >0 !0 0[a]0", &["`initial` has no effect"]);
    refused(file, &[("kind", "mealy")], &["kind: the file says"]);
    for (from, to, message) in [
        ("[[0, 0]]", "[[0, 1]]", "states[0]: there is no state 1"),
        ("[[0, 0]]", "[[1, 0]]", "states[0]: there is no label 1"),
        (r#"["a"]"#, r#"["a", "a"]"#, "labels[1]: `a` is listed twice"),
        (": 1,", ": 2,", "version 2"),
        ("accepting", "final", "line 2"),
    ] {
        refused(file.replace(from, to), &[], &[message]);
    }
}

#[test]
fn a_slash_in_the_inputs_of_a_moore_machine_splits_nothing() {
    let file = dot(r#"p [label="p|on", shape=record]; p -> p [label="GET /a"]"#);
    reads(file, &[], "moore >0 0=on 0[GET /a / on]0", &["outputs of a Moore machine"]);
}

#[test]
fn steps_between_accepting_states_are_kept_whole_with_a_warning() {
    let file = dot(r#"p [shape=doublecircle]; p -> p [label="a/x"]"#);
    reads(&file, &[], "fsa >0 !0 0[a/x]0", &["option `kind` to `mealy`"]);
    reads(&file, &[("kind", "mealy")], "mealy >0 0[a / x]0", &[]);
}

#[test]
fn probabilities_in_labels_are_pointed_out() {
    let chance = "looks like a probability";
    reads(dot(r#"p -> p [label="a/x:1.0"]"#), &[], "mealy >0 0[a / x:1.0]0", &[chance]);
    let all = [("accepting", "all")];
    reads(dot(r#"p -> p [label="a:0.5"]"#), &all, "fsa >0 !0 0[a:0.5]0", &[chance]);
    reads(dot("p -> p [label=1]"), &all, "fsa >0 !0 0[1]0", &[]);
}

#[test]
fn invisible_edges_are_no_transitions() {
    for layout in ["p -> q [style=invis]", "edge [style=\"dashed, invis\"]; p -> q"] {
        let file = dot(&format!("q [shape=doublecircle]; {layout}; p -> q [label=a, style=solid]"));
        reads(file, &[], "fsa >0 !1 0[a]1", &["skipped 1 invisible edge"]);
    }
}

#[test]
fn an_edge_drawn_against_its_direction_is_read_as_written_with_a_warning() {
    let file = |edges: &str| dot(&format!("q [shape=doublecircle]; {edges}"));
    let warning = "ignored `dir` on 1 edge: the one written from `p` to `q`";
    for edges in ["p -> q [label=a, dir=back]", "edge [dir=\"both\"]; p -> q [label=a]"] {
        reads(file(edges), &[], "fsa >0 !1 0[a]1", &[warning]);
    }
    reads(file("edge [dir=back]; p -> q [label=a, dir=forward]"), &[], "fsa >0 !1 0[a]1", &[]);
    reads(file("p -> q [label=a]; q -> q [label=b, dir=back]"), &[], "fsa >0 !1 0[a]1 1[b]1", &[]);
}

#[test]
fn an_unescaped_quote_is_named_as_the_cause() {
    refused(dot(r#"p -> p [label="say "x""]"#), &[], &["line 3", "a quote inside a label"]);
}

#[test]
fn every_root_of_an_unmarked_automaton_is_initial() {
    let file = "digraph { end; p -> end [label=a]; q -> end [label=b] }";
    let ends = ("accepting", "ends");
    reads(file, &[ends], "fsa >1 >2 !0 1[a]0 2[b]0", &["the 2 states that no other leads to"]);
    reads(file, &[ends, ("initial", "q")], "fsa >2 !0 1[a]0 2[b]0", &[]);
}

#[test]
fn pm4py_graphs_give_their_activities() {
    let follows = r#"digraph { node [shape=box]; -7 [label="ask (3)"]; 8 [label="pay (in full) (2)"]
        -7 -> 8 [label=2]; "@@startnode" -> -7 [label=3]
        "@@endnode" [shape=doublecircle]; 8 -> "@@endnode" [label=2] }"#;
    reads(follows, &[], "fsa >2 !1 0[pay (in full)]1 2[ask]0", &["directly-follows"]);
    let reachable =
        r#"digraph { 1 -> 2 [label="(t1, 'ask, twice')"]; 2 -> 3 [label="(skip_1, None)"] }"#;
    let options = [("accepting", "ends"), ("initial", "1")];
    reads(reachable, &options, "fsa >0 !1 !2 0[ask, twice]1", &["reachability", "1 empty"]);
}

#[test]
fn flexfringe_may_count_after_a_space() {
    let file = |label: &str| {
        format!(
            r#"digraph {{ I -> 0; 0 [label="0 #9 fin: 1:2 , \n path: 1:7 , "]
               0 -> 0 [label="step 1{label}"] }}"#
        )
    };
    reads(file(" 7 "), &[], "fsa >0 !0 0[step 1]0", &["for a count", "class `1`"]);
    reads(file("\n"), &[], "fsa >0 !0 0[step 1]0", &["class `1`"]);
}

#[test]
fn synoptic_needs_no_diamond_and_survives_graphviz() {
    let file = r#"digraph { node [label="\N"]; ask [shape=box]; ask -> tell [label=0.50] }"#;
    let warnings = ["each node is an event", "all states"];
    reads(file, &[], "fsa >2 !0 !1 !2 0[tell]1 2[ask]0", &warnings);
}

#[test]
fn a_machine_read_as_an_automaton_says_that_accepting_has_no_effect() {
    let file = "2 1\n1 1 1\n1\n0 0\n0 0\n";
    let options = [("kind", "fsa"), ("accepting", "ends")];
    reads(file, &options, "fsa >0 !0 0[0 / 0]0", &["`accepting` has no effect"]);
}

#[test]
fn the_examples_in_the_manual_are_read() {
    let manual = include_str!("../../../docs/files.md");
    let examples = |language: &str| -> Vec<_> {
        manual.split("```").filter_map(|block| block.strip_prefix(language)).collect()
    };
    let files = [examples("dot\n"), examples("json\n")].concat();
    let kinds: Vec<_> = files.iter().map(|f| try_read(f, &[]).unwrap().content.kind()).collect();
    assert_eq!(kinds, ["fsa", "fsa", "mealy", "moore", "traces", "fsa"]);
    assert_eq!(
        try_read(examples("text\n")[0], &[("format", "program")]).unwrap().content.kind(),
        "fsa"
    );
    LabelMap::parse(examples("text\n")[1]).unwrap();
}

#[test]
fn frequencies_on_states_are_no_outputs() {
    let file = r#"digraph { p [label="IN= 2 / 50 %\n['a']"]; p -> p [label=a] }"#;
    reads(file, &[], "fsa >0 !0 0[a]0", &["all states", "`p`, was taken"]);
}
