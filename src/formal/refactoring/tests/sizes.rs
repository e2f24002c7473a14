//! The default scope passes the sizes and numbers that the documents state.

use super::*;

/// `@` in the text stands for each of the two.
fn changed(text: &str, [before, after]: [&str; 2]) -> Request {
    request(&text.replace('@', before), &text.replace('@', after))
}

fn queue(invariant: &str) -> String {
    format!(
        r"[T]
        S \defs [q: \seq T | {invariant}]
        Init \defs [S' | q' = \langle \rangle]
        Put \defs [\Delta S; x?: T | @ \land q' = q \cat \langle x? \rangle]
        Take \defs [\Delta S | q' = tail~q]"
    )
}

fn outcome(request: &Request) -> (Option<bool>, usize) {
    let report = checked(request);
    (report.preserved, report.scope)
}

#[test]
fn the_default_scope_passes_a_capacity_and_a_given_one_is_kept() {
    let text = queue(r"\# q \leq 5");
    assert_eq!(outcome(&changed(&text, [r"\# q < 5", r"\# q \neq 5"])), (Some(true), 6));
    let mut request = changed(&text, [r"\# q < 5", r"\# q < 4"]);
    assert_eq!(outcome(&request), (Some(false), 6));
    let report = checked(&request);
    assert!(to_alloy(&request, &report).unwrap().contains("exactly 6 T"));
    request.options.scope = Some(3);
    let report = checked(&request);
    assert_eq!((report.preserved, report.scope), (Some(true), 3));
    assert!(report.warnings[0].starts_with("the documents state a size of 5"), "{report:?}");
}

#[test]
fn a_difference_in_a_long_sequence_is_found_without_large_sets() {
    let report = checked(&changed(&queue(r"\# q \leq 7"), [r"\# q < 7", r"\# q < 6"]));
    assert_eq!((report.preserved, report.scope, report.sets["T"]), (Some(false), 8, 3));
    let distinct = queue(r"\# q \leq 6 \land q \in \iseq T");
    let report = checked(&changed(&distinct, [r"\# q < 6", r"\# q < 5"]));
    assert_eq!((report.preserved, report.scope, report.sets["T"]), (Some(false), 7, 7));
}

#[test]
fn a_size_is_found_however_it_is_stated() {
    let text = r"[T]
        top == 5
        S \defs [s, t: \power T; q: \seq \{ 0 \}; n: \nat; z: \power \nat | n = \# t]
        Op \defs [\Xi S | @]";
    for guard in [
        r"\# s = top",
        r"\# s - 3 = 2",
        r"\# s \div 2 = 2",
        r"100 * \# s = 400",
        r"\# s + \# (s \cap t) = 7",
        r"\# s \in 4 \upto 5",
        "n = 5",
        r"5 \in \dom q",
        r"q = \langle 0, 0, 0, 0 \rangle",
        r"tail (tail (tail q)) \neq \langle \rangle",
        r"\# z = 12",
        r"z = 20 \upto 30",
        r"\exists a, b, c, d: s \spot a \neq b \neq c \neq d \neq a \neq c \land b \neq d",
    ] {
        let denial = format!(r"\lnot ({guard})");
        assert_eq!(outcome(&changed(text, ["true", &denial])).0, Some(false), "{guard}");
    }
    let axiom = r"\begin{axdef} half, most: \nat \where half = 2 \\ most = 2 * half \end{axdef}";
    let mut request = changed(text, ["true", r"\# s \neq most + 1"]);
    request.before.text.insert_str(0, axiom);
    request.after.text.insert_str(0, axiom);
    assert_eq!(outcome(&request), (Some(false), 6));
}

#[test]
fn a_threshold_is_reached_through_arithmetic() {
    let text = r"S \defs [n: \nat]
        Op \defs [\Delta S; k?: \nat | n' = n + 100 \land \lnot (@)]";
    for guard in ["2 * k? = 90", "k? - 30 = 400", r"k? \div 10 = 7", "k? * k? = 144", "n' = 1000"] {
        assert_eq!(outcome(&changed(text, ["false", guard])), (Some(false), 3), "{guard}");
    }
}

#[test]
fn a_number_that_is_no_size_leaves_the_scope_small() {
    let text = r"[T]
        S \defs [price: T \pfun 0 \upto 1000; q: \seq (500 \upto 501); z: \power (1 \upto 9) | \# z \leq 8]
        Op \defs [\Xi S; x?: T | price~x? @ \land \# q < 2]";
    assert_eq!(outcome(&changed(text, ["< 700", r"\leq 699"])), (Some(true), 3));
}

#[test]
fn a_size_that_no_scope_passes_leaves_the_verdict_open() {
    let text = queue(r"\# q \leq 100");
    let mut request = changed(&text, [r"\# q < 100", r"\# q < 99"]);
    let report = checked(&request);
    assert_eq!(report.preserved, None);
    assert!(report.unchecked[0].starts_with("the documents state a size of 100"), "{report:?}");
    request.options.scope = Some(3);
    assert_eq!(checked(&request).preserved, Some(true));
    assert_eq!(outcome(&changed(&text, ["true", r"\# q \neq 4"])), (Some(false), 5));
}

#[test]
fn a_size_that_the_budget_does_not_reach_leaves_the_verdict_open() {
    let mut request = changed(&queue(r"\# q \leq 40"), [r"\# q < 40", r"\# q < 39"]);
    let budget = || Budget::new(std::time::Duration::MAX, 1 << 20);
    let report = check(&request, &budget()).unwrap();
    assert_eq!(report.preserved, None);
    assert!(report.unchecked[0].contains("the memory limit was reached"), "{report:?}");
    request.options.scope = Some(3);
    assert_eq!(check(&request, &budget()).unwrap().preserved, Some(true));
}

#[test]
fn a_set_stays_as_small_as_the_axioms_or_the_user_want() {
    let text = queue(r"\# q \leq 4").replace("[T]", "[T, U]\n\\# T \\leq 2");
    let mut request = changed(&text, ["true", "1 = 1"]);
    request.options.add("set", "U=1").unwrap();
    let report = checked(&request);
    assert_eq!(
        (report.preserved, report.scope, report.sets["T"], report.sets["U"]),
        (Some(true), 5, 2, 1)
    );
}

#[test]
fn a_given_set_takes_each_size_that_it_is_compared_with() {
    let text = queue("true").replace('@', "true").replace("[T]", "[T]\n\\# T @");
    assert_eq!(outcome(&changed(&text, [r"\geq 5", r"\geq 4"])), (Some(false), 4));
    assert_eq!(outcome(&changed(&text, [r"\geq 1", r"\geq 2"])), (Some(false), 1));
    assert_eq!(outcome(&changed(&text, ["= 4", "= 2 * 2"])).0, Some(true));
}

#[test]
fn a_changed_operation_that_never_happens_in_the_scope_is_undecided() {
    let text = r"[T]
        S \defs [a, b, c, d: \power_1 T]
        Op \defs [\Xi S; r!: \nat | \disjoint \langle a, b \rangle \land \disjoint \langle c, d \rangle \land (a \cup b) \cap (c \cup d) = \emptyset \land r! = @]";
    let mut request = changed(text, ["0", "1"]);
    assert_eq!(outcome(&request), (None, 3));
    request.options.scope = Some(4);
    assert_eq!(outcome(&request), (Some(false), 4));
}

#[test]
fn a_size_counts_if_its_set_is_drawn_from_a_sequence_or_a_given_set() {
    let text = r"[T]
        Key ::= do | re | mi | fa | so
        S \defs [tune: \seq Key; used: \power Key; pitch: T \pfun Key | used = \ran tune]
        Op \defs [\Xi S | @]";
    for guard in [
        r"\# (\dom tune) < 5",
        r"\# \{ at: \dom tune | tune~at = re \} < 5",
        r"\# \{ at: \dom tune \spot 2 * at \} < 5",
        r"\# (tune \filter \{ re \}) < 5",
        r"\# (\ran tune) < 5",
        r"\# used < 5",
        r"\# \{ key: Key | key \in used \} < 5",
        r"\# (\ran pitch) < 5",
        r"\ran tune \neq \{ do, re, mi, fa, so \}",
    ] {
        assert_eq!(outcome(&changed(text, ["true", guard])).0, Some(false), "{guard}");
    }
    let both = r"\# (tune \rres \{ do \}) < 3 \lor \# (tune \rres \{ re \}) < 3";
    assert_eq!(outcome(&changed(text, ["true", both])), (Some(false), 7));
}

const WARD: &str = r"[T]
    S \defs [day, night: \power T | day \cap night = \emptyset \land \# day \leq 4 \land \# night \leq 2]
    Op \defs [\Xi S | @]";

#[test]
fn the_sizes_of_different_sets_are_added() {
    let full = r"\# day < 4 \lor \# night < 2";
    assert_eq!(outcome(&changed(WARD, ["true", full])), (Some(false), 7));
    assert_eq!(outcome(&changed(WARD, [r"\# day < 4", r"\# day' \neq 4"])), (Some(true), 7));
    let early = checked(&changed(WARD, ["true", r"\# day < 4"]));
    assert_eq!((early.preserved, early.scope, early.unchecked.len()), (Some(false), 5, 0));
    let report = checked(&changed(&WARD.replace("leq 2", "leq 60"), ["true", "1 = 1"]));
    assert_eq!(report.preserved, None);
    assert!(report.unchecked[0].contains("sizes that add up to 64"), "{report:?}");
}

#[test]
fn sizes_are_not_added_across_given_sets_or_representations() {
    let apart = r"[T, U]
        S \defs [a: \power T; b: \power U | \# a \leq 4 \land \# b \leq 4]
        Op \defs [\Xi S | @]";
    assert_eq!(outcome(&changed(apart, ["true", "1 = 1"])), (Some(true), 5));
    let renamed = r"[T]
        S \defs [@: \power T | \# @ \leq 4]
        Op \defs [\Xi S]";
    assert_eq!(outcome(&changed(renamed, ["old", "new"])), (Some(true), 5));
}

#[test]
fn what_is_written_alike_is_preserved_whatever_its_sizes() {
    let text = queue(r"\# q \leq most").replace('@', "true");
    let with = |definition: &str| format!("{definition}\n{text}");
    assert_eq!(outcome(&changed(&with("most == @"), ["80", "80"])), (Some(true), 3));
    assert_eq!(outcome(&changed(&with("most == @"), ["80", "81"])).0, None);
    let axiom = r"top == @ \end{zed} \begin{axdef} most: \nat \where most = top \end{axdef} \begin{zed} [U]";
    assert_eq!(outcome(&changed(&with(axiom), ["80", "80"])).0, Some(true));
    assert_ne!(outcome(&changed(&with(axiom), ["80", "81"])).0, Some(true));
    let sets = with("most == 2\n[U]\n\\# U \\neq @");
    assert_eq!(outcome(&changed(&sets, ["80", "81"])).0, None);
}
