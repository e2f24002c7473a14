//! Roles, retrieve relations, and the cases in which no verdict may be given.

use std::time::Duration;

use super::*;

const COUNTER: &str = r"S \defs [n: \nat]
    Init \defs [S' | n' = 0]
    Add \defs [\Delta S; k?: \nat | n' = n + k?]";

fn changed(old: &str, new: &str) -> Report {
    assert!(COUNTER.contains(old));
    checked(&request(COUNTER, &COUNTER.replace(old, new)))
}

fn reason(verdict: &Verdict) -> (Option<bool>, &str) {
    (verdict.preserved, verdict.reason.as_deref().unwrap_or_default())
}

#[test]
fn each_example_is_preserved_and_its_twin_is_caught() {
    for (example, faulty) in
        EXAMPLES.iter().zip(["Lend", "Suggest", "Transfer", "Op2", "Enter", "Cancel"])
    {
        let right = checked(&example.right());
        let wrong = checked(&example.wrong());
        let differing = Vec::from_iter(
            wrong
                .verdicts()
                .filter(|it| it.preserved != Some(true))
                .map(|it| (&*it.name, it.counterexample.is_some())),
        );
        assert_eq!(
            (right.preserved, wrong.preserved, differing),
            (Some(true), Some(false), vec![(faulty, true)])
        );
        assert_eq!(
            right.method,
            if faulty == "Cancel" { Method::Simulation } else { Method::Identity }
        );
    }
}

#[test]
fn a_counterexample_is_small_and_says_what_the_other_side_does() {
    let found = checked(&EXAMPLES[5].wrong()).operations.remove(1).counterexample.unwrap();
    let (list, set) = if found.allowed_by == Side::After {
        (&found.allowed, &found.other)
    } else {
        (&found.other, &found.allowed)
    };
    let topic = &found.inputs["t?"];
    assert_eq!(
        [&list.before_state["list"], &list.after_state["list'"]],
        [&format!("⟨{topic}, {topic}⟩"), &format!("⟨{topic}⟩")]
    );
    assert_eq!(
        [&set.before_state["topics"], &set.after_state["topics'"]],
        [&format!("{{{topic}}}"), "∅"]
    );
}

#[test]
fn integers_do_not_wrap_and_written_thresholds_are_reached() {
    assert_eq!(changed("n' = n + k?", r"n' - k? = n \land n' \geq n").preserved, Some(true));
    let found = changed("n' = n + k?", r"n' = n + k? \land k? \neq 1000")
        .operations
        .remove(0)
        .counterexample
        .unwrap();
    assert_eq!(
        (found.allowed_by, &*found.inputs["k?"], &*found.allowed.after_state["n'"]),
        (Side::Before, "1000", "1000")
    );
    assert_eq!(changed(r"[n: \nat]", r"[n: \nat | n \leq 2 * 3 - 1]").preserved, Some(false));
    assert!(changed("k?]", "k? + 0]").within.contains("for k?, n, only the integers -1..3"));
}

#[test]
fn a_witness_beyond_the_scope_gives_no_verdict() {
    let report =
        changed("n' = n + k?", r"n' = n + k? \land (\exists m: \nat @ m * m > (n + 3) * (n + 3))");
    assert_eq!(report.preserved, None);
    assert!(
        reason(&report.operations[0]).1.contains("whether m has a fitting value outside the scope")
    );
}

#[test]
fn nothing_to_compare_does_not_pass() {
    for (old, new, cause) in [
        ("n' = 0", "n' < 0", "has no initial state"),
        (r"[n: \nat]", r"[n: \nat | n < 0]", "has no state"),
        (r"S \defs", "1 = 2 \n S \\defs", "no constants satisfy"),
    ] {
        let empty = COUNTER.replace(old, new);
        let report = checked(&request(&empty, &empty));
        assert!(
            report.preserved.is_none() && reason(&report.initialisation).1.contains(cause),
            "{report:?}"
        );
        assert!(changed(old, new).preserved == Some(false), "{cause}");
    }
    let never = COUNTER.replace("k?]", r"k? \land k? < 0]");
    assert_eq!(
        checked(&request(&never, &never)).warnings,
        ["Add can never happen in this scope, on either side"]
    );
}

#[test]
fn operations_are_matched_by_name_unless_they_are_renamed() {
    let mut request = request(
        COUNTER,
        &COUNTER
            .replace("Add", "Raise")
            .replace("k?", "n?")
            .replace("[n:", "[k:")
            .replace("n'", "k'")
            .replace("= n ", "= k "),
    );
    let report = checked(&request);
    assert_eq!(
        Vec::from_iter(report.operations.iter().map(|it| reason(it).1.split(';').next().unwrap())),
        ["b.tex does not have it", "a.tex does not have it"]
    );
    request.options.add("rename", "Add=Raise").unwrap();
    assert_eq!(
        reason(&checked(&request).operations[0]),
        (Some(false), "its inputs and outputs differ: k?: ℤ became n?: ℤ")
    );
    ["k?=n?", "n=k"].iter().for_each(|it| request.options.add("rename", it).unwrap());
    request.options.add("operation", "Raise").unwrap();
    assert_eq!(checked(&request).preserved, Some(true));
    request.options.add("rename", "Gone=Raise").unwrap();
    assert_eq!(validate(&request).unwrap_err().to_string(), "rename: a.tex has no name `Gone`");
}

#[test]
fn an_unclear_state_must_be_named() {
    let two = format!("{COUNTER}\nQ \\defs [m: \\nat]\nSkip \\defs \\Xi Q");
    let mut request = request(&two, &two);
    assert_eq!(
        validate(&request).unwrap_err().to_string(),
        "a.tex: state: both `S` and `Q` could be meant; name one"
    );
    request.options.add("state", "Q").unwrap();
    let report = checked(&request);
    assert!(
        report.operations[0].name == "Skip"
            && report.warnings.iter().any(|it| it.contains("has no initialisation"))
    );
}

#[test]
fn axioms_that_allow_other_values_differ() {
    let with = |axiom: &str| {
        LatexFile::new(
            "c.tex",
            format!(
                "\\begin{{axdef}} most: \\nat \\where {axiom} \\end{{axdef}}\n{}",
                document(COUNTER)
            ),
        )
    };
    assert_eq!(
        checked(&Request::new(with("most < 3"), with(r"most \leq 2"))).preserved,
        Some(true)
    );
    let found = checked(&Request::new(with("most < 3"), with("most < 4")))
        .constants
        .unwrap()
        .counterexample
        .unwrap();
    assert_eq!((found.allowed_by, &*found.constants["most"]), (Side::After, "3"));
}

#[test]
fn a_derived_component_needs_no_retrieve_relation() {
    let plain = "[T]\nS \\defs [s: \\power T]\nInit \\defs [S' | s' = \\emptyset]\nPut \\defs [\\Delta S; x?: T | s' = s \\cup \\{ x? \\}]";
    let report = checked(&request(
        plain,
        &plain.replace(r"\power T]", r"\power T; size: \nat | size = \# s]"),
    ));
    assert_eq!((report.preserved, report.method), (Some(true), Method::Bijection));
    let other = plain
        .replace(r"s: \power T", r"s: \power C")
        .replace("x?: T", "x?: C")
        .replace("[T]", "[C]");
    assert!(
        validate(&request(plain, &other)).unwrap_err().message.contains("give a retrieve relation")
    );
}

/// Here the Alloy Analyzer, with states as atoms, lacks the after-state and raises a false alarm.
#[test]
fn an_after_state_that_no_equation_gives_is_found() {
    let before = "[T]\nS \\defs [n: 0 \\upto \\# T]\nInit \\defs [S' | n' = 0]\nTake \\defs [\\Delta S | n' > n]";
    let after = "[T]\nS \\defs [s: \\power T]\nInit \\defs [S' | \\# s' < 1]\nTake \\defs [\\Delta S | s \\subset s']";
    for (after, preserved) in [
        (after.to_owned(), true),
        (after.replace(r"\subset s'", r"\subset s' \land \# (s' \setminus s) < 4"), false),
    ] {
        let mut request = request(before, &after);
        request.retrieve =
            Some(LatexFile::new("r.tex", document(r"R \defs [Before; After | n = \# s]")));
        request.options.scope = Some(5);
        let report = checked(&request);
        assert_eq!((report.preserved, report.method), (Some(preserved), Method::Simulation));
    }
}

#[test]
fn an_exhausted_budget_leaves_all_undecided() {
    let report = check(&EXAMPLES[0].wrong(), &Budget::new(Duration::ZERO, usize::MAX)).unwrap();
    assert!(
        report.preserved.is_none()
            && report.verdicts().all(|it| reason(it) == (None, "the time limit was reached")),
        "{report:?}"
    );
}

#[test]
fn a_finite_specification_unfolds_into_the_sequences_of_its_operations() {
    let stack = "[T]\nS \\defs [s: \\seq T | \\# s \\leq 2]\nInit \\defs [S' | s' = \\langle \\rangle]
        Push \\defs [\\Delta S; x?: T | s' = \\langle x? \\rangle \\cat s]\nPop \\defs [\\Delta S; x!: T | x! = head~s \\land s' = tail~s]";
    let unfolded = |text: &str| {
        system(&LatexFile::new("s.tex", document(text)), &Options::default(), &Budget::unlimited())
    };
    let (automaton, _) = unfolded(stack).unwrap();
    assert_eq!((automaton.state_count(), automaton.transition_count()), (3, 4));
    assert!(unfolded(COUNTER).unwrap_err().message.contains("or is not finite"));
}

#[test]
fn a_specification_unfolds_in_the_scope_that_it_states() {
    let text = r"S \defs [n: 0 \upto 1]
        Init \defs [S' | n' = 0]
        Long \defs [\Xi S; s?: \seq \{ 1 \} | \# s? > 4]
        Far \defs [\Xi S; x?: \num | x? \mod 1000 = 500]";
    let options = Options { scope: Some(5), ..Options::default() };
    let found = system(&LatexFile::new("s.tex", document(text)), &options, &Budget::unlimited());
    assert_eq!(found.unwrap().0.transition_count(), 2);
}

#[test]
fn negative_and_computed_numbers_are_in_the_scope() {
    for limit in ["-5", "24 * 60"] {
        let [before, after] = [">", r"\geq"]
            .map(|sign| format!("S \\defs [n: \\num]\n Op \\defs [\\Xi S | n {sign} {limit}]"));
        assert_eq!(checked(&request(&before, &after)).preserved, Some(false), "{limit}");
    }
}

#[test]
fn layout_and_remarks_change_nothing() {
    for after in [
        document(COUNTER).replace("k?]", r"k? \comment{see \ref{a} - 1}]"),
        document(COUNTER).replace("n' = n +", r"\mathit{n}' = \t1{}0 + n +"),
    ] {
        let mut request = request(COUNTER, COUNTER);
        request.after.text = after;
        assert_eq!(checked(&request).preserved, Some(true), "{}", request.after.text);
    }
}

#[test]
fn a_retrieve_document_has_one_relation_and_no_axiom() {
    for (retrieve, cause) in [
        ("R \\defs [n, m: \\nat | n = m]\n Q \\defs [n: \\nat]", "both `R` and `Q`"),
        ("R \\defs [n, m: \\nat | n = m]\n 1 = 1", "an axiom belongs in"),
    ] {
        let mut request = request(COUNTER, "S \\defs [m: \\nat]\n Add \\defs \\Delta S");
        request.retrieve = Some(LatexFile::new("r.tex", document(retrieve)));
        let error = check(&request, &Budget::unlimited()).unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
}

#[test]
fn a_composition_of_three_is_decided() {
    let stack = |operation: &str| {
        format!(
            r"[X]
            S \defs [s: \seq X]
            Push \defs [\Delta S; x?: X | s' = s \cat \langle x? \rangle]
            Pop \defs [\Delta S | s \neq \langle \rangle \land s' = front~s]
            Op \defs {operation}"
        )
    };
    let report = checked(&request(&stack(r"Push \semi Push \semi Pop"), &stack("Push")));
    assert_eq!(report.preserved, Some(true), "{report:?}");
}
