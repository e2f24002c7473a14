use proptest::prelude::{any, prop_assert_eq, proptest};

use super::*;
use crate::base::budget::Budget;
use crate::models::automata::testing::{language, seeded};

fn traces(text: &str) -> Vec<String> {
    let written = Written::parse(text).unwrap();
    let nfa = to_nfa(written.structure(), written.alphabet(), &Budget::unlimited()).unwrap();
    language(&nfa, 4).iter().map(spell_trace).collect()
}

#[test]
fn each_kind_of_step_has_its_meaning() {
    for (text, expected) in [
        ("a>b.f{x}// done", &["a>b.f x a<b.f"][..]),
        ("a>b.f {}", &["a>b.f a<b.f"]),
        ("a>b.f(3..4)", &["a>b.f(3) a<b.f", "a>b.f(4) a<b.f"]),
        ("alt { x } or { y z } or { é }", &["x", "y z", "é"]),
        ("opt { x } y", &["x y", "y"]),
        ("loop { x y }", &["", "x y", "x y x y"]),
        ("#both: do { x y }\n// again\nreuse #both", &["x y x y"]),
        (r#""log in" "loop""#, &[r#""log in" loop"#]),
    ] {
        assert_eq!(traces(text), expected, "{text}");
    }
}

#[test]
fn a_mistake_is_named_with_its_line_and_column() {
    for (text, expected) in [
        ("// nothing", "line 1, column 1: a program needs a step"),
        ("x\n  loop {\n  y", "line 2, column 8: this `{` is never closed"),
        ("é }", "line 1, column 3: this `}` closes nothing"),
        ("loop x", "line 1, column 6: expected `{` after `loop`"),
        ("opt { }", "line 1, column 5: `opt` needs a step"),
        ("x alt { y }", "line 1, column 3: `alt` needs a second branch"),
        ("opt { x } or { y }", "line 1, column 11: `or` belongs after"),
        ("while { x }", "line 1, column 1: `while` cannot have a body"),
        ("{ x }", "line 1, column 1: this `{` belongs to nothing"),
        ("a>b", "line 1, column 1: `a>b` is no call"),
        ("a>b.f a<b.f", "line 1, column 7: `a<b.f` is a return"),
        ("a>b.f;", "line 1, column 1: `a>b.f;` has a sign at its end"),
        ("a>b.f()", "line 1, column 1: the argument in"),
        ("a>b.f(5..100)", "line 1, column 1: the argument in"),
        ("x+y", "line 1, column 1: `x+y` is no step"),
        ("x \"y\nz\"", "line 1, column 3: this quote is not closed"),
        ("# note", "line 1, column 1: `#` starts a name"),
        ("reuse #1 #1: x", "line 1, column 7: `#1` names no earlier block"),
        ("#1: opt { reuse #1 }", "line 1, column 17: `#1` cannot be used inside itself"),
        ("#1: x #1: y", "line 1, column 7: two blocks are named `#1`"),
        ("#1: x #1", "line 1, column 7: `#1` needs `reuse`"),
        ("x reuse x", "line 1, column 3: `reuse` needs the name"),
        ("x #1:", "line 1, column 6: a name needs a step"),
        ("\"a>b.f(1)\" a>b.f(0..1)", "line 1, column 12: an earlier event has a label"),
    ] {
        let error = Written::parse(text).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{text}: {error}");
    }
}

#[test]
fn a_short_text_cannot_make_a_huge_or_deep_program() {
    let named = |body: fn(usize) -> String| -> String {
        (1..300).map(|name| format!("#{name}: {}\n", body(name - 1))).collect()
    };
    let doubling = named(|before| format!("do {{ reuse #{before} reuse #{before} }}"));
    let deepening = named(|before| format!("opt {{ reuse #{before} }}"));
    for text in [doubling, deepening, "do {".repeat(100_000), "x ".repeat(60_000)] {
        let error = Written::parse(&format!("#0: x {text}")).unwrap_err();
        assert!(error.message.contains("50,000 blocks, nested 200 deep"), "{error}");
    }
}

#[test]
fn only_braces_or_reuse_make_a_text_a_program() {
    for text in ["// mine\nx\nloop { y }", "a>b.f {", "#1: a>b.f\nreuse #1"] {
        assert!(Written::is_likely(text), "{text}");
    }
    for text in ["a>b.f a<b.f", "loop reuse or", "dfa x { }", "12:00 in loop {", ""] {
        assert!(!Written::is_likely(text), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_label_survives_as_an_event_and_in_a_trace(
        labels in proptest::collection::vec("[a>{}\"\\\\/# .\n]{1,4}|or", 1..4),
    ) {
        let text: Vec<_> = labels.iter().map(|label| tokens::spell_event(label)).collect();
        let written = Written::parse(&text.join(" ")).unwrap();
        prop_assert_eq!(&**written.alphabet(), &labels.iter().collect());
        prop_assert_eq!(parse_trace(&spell_trace(&labels)).unwrap(), labels);
    }

    #[test]
    fn any_text_is_read_or_refused_with_a_place(picks in any::<Vec<u8>>()) {
        let pieces = ["alt {", "} or {", "}", "}", "loop {", "a>b.f {", "a>b.f(2)", "x", "é", "#1:", "reuse #1"];
        let text: Vec<_> = picks.iter().take(7).map(|&pick| pieces[pick as usize % pieces.len()]).collect();
        match Written::parse(&text.join(" ")) {
            Ok(written) => {
                let printed = pseudocode(written.structure(), written.alphabet());
                prop_assert_eq!(traces(&printed), traces(written.text()));
            }
            Err(error) => prop_assert_eq!((error.line, error.column.is_some()), (Some(1), true)),
        }
    }
}
