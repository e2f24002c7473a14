use proptest::prelude::*;

use crate::models::automata::testing::{language, nfa, seeded, small_nfa};
use crate::models::formats::{ReadOptions, dot, read};

/// The words of up to three labels that a file accepts, and its warnings.
fn words(text: &str) -> (Vec<String>, Vec<String>) {
    let reading = read(text.as_bytes(), &ReadOptions::default()).unwrap().into_fsa().unwrap();
    (language(&reading.content, 3).iter().map(|word| word.join(" ")).collect(), reading.warnings)
}

#[test]
fn each_way_of_writing_one_automaton_reads_alike() {
    for text in [
        "digraph g {\n t [shape=\"doublecircle\" label=\"1\"];\n s [shape=\"circle\"];\n s -> t [label=\"a\"];\n \
         s -> t [label=\"b\"];\n__start0 [label=\"\" shape=\"none\"];\n__start0 -> s;\n}",
        "digraph \"x/y\"{t[shape=doublecircle]s->t[label=a]s->t[label=b]__start0->s[label=\"\"]}",
        "// by hand\nDIGRAPH { node [shape=doublecircle]; t; node [shape=circle]; go [shape=point]\n\
         go -> s /* start */ edge [label=a] s:e -> t:w; s -> t [color=red][label=\" b\" + \" \"] }",
        "digraph { rankdir=LR; __init1 -> 1; subgraph c { 2 [peripheries=2] } \
         1 -> {2} [label=<<font color=\"red\">a</font>>] {1} -> 2 [label=\"&#98;\"] }",
    ] {
        assert_eq!(words(text), (vec!["a".to_owned(), "b".to_owned()], vec![]), "{text}");
    }
}

#[test]
fn assumptions_are_stated_and_can_be_overruled() {
    let text = "digraph { p -> q -> r [label=a]; r [shape=doublecircle] }";
    let (accepted, warnings) = words(text);
    assert_eq!(accepted, ["a a"]);
    assert!(warnings[0].contains("the first, `p`, was taken"), "{warnings:?}");
    let options = ReadOptions { initial: Some("q".to_owned()), ..ReadOptions::default() };
    let chosen = read(text.as_bytes(), &options).unwrap().into_fsa().unwrap();
    assert_eq!((chosen.content.initial()[0].0, chosen.warnings.len()), (1, 0));
}

#[test]
fn faults_are_reported_with_their_place() {
    let deep = format!("digraph {}", "{".repeat(100_000));
    for (text, message) in [
        ("digraph {\n a -> b [label=\"x];\n}", "line 2, column 16: this `\"` is never closed"),
        (
            "digraph {\n a -> b [label=x]",
            "line 2, column 18: expected a state or `}`, but the file ends",
        ),
        ("digraph {\n a -> b\n}", "line 2, column 2: the edge from `a` to `b` reads no label"),
        (
            "digraph { a -> b [label=f()] }",
            "line 1, column 26: `(` may only stand inside double quotes",
        ),
        ("graph { a -- b }", "line 1, column 1: expected `digraph`"),
        ("digraph { a } digraph { b }", "line 1, column 15: expected the end of the file"),
        ("digraph { }", "the graph has no states"),
        (&deep, "line 1, column 73: subgraphs nest deeper than 64"),
    ] {
        let error = read(text.as_bytes(), &ReadOptions::default()).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn automata_read_back(automaton in small_nfa()) {
        let back = read(dot::write(&automaton).as_bytes(), &ReadOptions::default());
        let back = back.unwrap().into_fsa().unwrap().content;
        prop_assert_eq!(back.state_count(), automaton.state_count());
        prop_assert_eq!(back.transition_count(), automaton.transition_count());
        prop_assert_eq!(language(&back, 4), language(&automaton, 4));
    }

    #[test]
    fn awkward_labels_read_back(label in r#"([ nε"\\/<>;&+#\n\r\t\x00\u{feff}]|&amp;|&#65;|->){0,6}"#) {
        let automaton = nfa(&[(0, &label, 1)], &[1]);
        let back = read(dot::write(&automaton).as_bytes(), &ReadOptions::default()).unwrap();
        prop_assert_eq!(back.into_fsa().unwrap().content, automaton);
    }

    #[test]
    fn any_input_is_read_or_refused_with_a_reason(body in r#"([aé"\\<>{}\[\]=;,:+ \n]|->|/\*|label|node){0,20}"#) {
        let result = read(format!("digraph {{{body}}}").as_bytes(), &ReadOptions::default());
        prop_assert!(result.is_ok() || result.is_err_and(|error| !error.message.is_empty()));
    }
}
