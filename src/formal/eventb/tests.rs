//! Formulas against values worked out by hand, and the search against plain enumeration.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::base::budget::Budget;
use crate::models::automata::testing::{language, seeded};

const COLOURS: &str = "context C sets S constants a b c axioms @s partition(S, {a}, {b}, {c}) end";

pub(super) fn instance(text: &str, scope: &Scope) -> Result<Instance> {
    let project = Project::read(&[NamedFile::new("m.eventb", text)])?;
    Instance::new(&project, None, scope, &Budget::unlimited())
}

pub(super) fn with_guard(context: &str, guard: &str) -> String {
    format!("{context}\nmachine M sees C events event INITIALISATION end\nevent go {guard} end end")
}

fn sequences(text: &str, scope: &Scope, bound: usize) -> BTreeSet<Vec<String>> {
    let instance = instance(text, scope).unwrap();
    let budget = Budget::unlimited();
    language(Unfolding::new(&instance, bound, &budget).unwrap().automaton(), bound)
}

/// Whether the event is enabled, the findings, and whether integers were narrowed.
pub(super) fn outcome(context: &str, guard: &str) -> Result<(bool, Vec<Finding>, bool)> {
    let instance = instance(&with_guard(context, guard), &Scope::default())?;
    let budget = Budget::unlimited();
    let unfolding = Unfolding::new(&instance, 1, &budget)?;
    Ok((
        unfolding.sequence_count() == 2,
        unfolding.findings()?,
        !unfolding.scope().narrowed.is_empty(),
    ))
}

#[test]
fn each_operator_has_its_meaning() {
    let facts = "
        7 ÷ 2 = 3 ∧ (−7) ÷ 2 = −3 ∧ 7 mod 3 = 1 ∧ 2 ^ 10 = 1024 ∧ 0 ^ 0 = 1 ∧ 1 ^ 1000 = 1 ∧ 1 − 2 − 3 = −4
        2 ∗ 3 + 4 > 9 ∧ 2 ≥ 2 ∧ 1 < 2 ∧ succ(1) = 2 ∧ pred(0) = −1 ∧ bool(a = b) = FALSE
        min({3, 1}) = 1 ∧ max(1‥5) = 5 ∧ min(ℕ1) = 1 ∧ card(3‥1) = 0 ∧ card(1‥5000000) = 5000000
        0 ∈ ℕ ∧ 0 ∉ ℕ1 ∧ ℕ1 ⊂ ℕ ∧ ℕ ≠ ℤ ∧ ℕ ≠ {0} ∧ ¬ finite(ℕ ∖ {1}) ∧ finite(S) ∧ ℕ ∩ −2‥1 = {0, 1}
        {a, b} ∪ {c} = S ∧ {a, b} ∩ {b, c} = {b} ∧ S ∖ {a} = {c, b} ∧ {a} ⊂ S ∧ S ⊄ S ∧ S ⊈ {a}
        card(ℙ(S)) = 8 ∧ card(ℙ1(S)) = 7 ∧ {1} ∈ ℙ1(ℕ) ∧ card(S × BOOL) = 6 ∧ 1 ↦ a ∈ ℕ × S
        union({{a}, {b}}) = {a, b} ∧ inter({{a, b}, {b, c}}) = {b}
        (⋃x·x ∈ 1‥2 ∣ x‥3) = 1‥3 ∧ (⋂x·x ∈ 1‥2 ∣ x‥3) = 2‥3
        partition(S, {a}, ∅, {b, c}) ∧ ¬ partition(S, {a, b}, {b, c}) ∧ ¬ partition(S, {a}, {b})
        card(S ↔ BOOL) = 64 ∧ card(S ⇸ BOOL) = 27 ∧ card(S → BOOL) = 8 ∧ card(S ⤔ BOOL) = 13
        card(BOOL ↣ S) = 6 ∧ card(S ⤀ BOOL) = 12 ∧ card(S ↠ BOOL) = 6 ∧ card(S ⤖ S) = 6 ∧ S ↣ BOOL = ∅
        card(S <<-> BOOL) = 27 ∧ card(S <->> BOOL) = 49 ∧ card(S <<->> BOOL) = 25 ∧ card(1‥7 ⤖ 1‥7) = 5040
        {1 ↦ a} ∈ ℕ ⇸ S ∧ {1 ↦ a} ∉ ℕ → S ∧ {a ↦ 1, a ↦ 2} ∉ S ⇸ ℕ ∧ card(1‥0 → S) = 1
        dom({1 ↦ a, 2 ↦ a}) = 1‥2 ∧ ran({1 ↦ a, 2 ↦ a}) = {a} ∧ {1 ↦ a}∼ = {a ↦ 1} ∧ {1 ↦ a, 2 ↦ b}[ℕ ∖ {1}] = {b}
        {1} ◁ {1 ↦ a, 2 ↦ b} = {1 ↦ a} ∧ {1} ⩤ {1 ↦ a, 2 ↦ b} = {2 ↦ b} ∧ {1} ◁ id = {1 ↦ 1}
        {1 ↦ a, 2 ↦ b} ▷ {a} = {1 ↦ a} ∧ {1 ↦ a, 2 ↦ b} ⩥ {a} = {2 ↦ b}
        {1 ↦ a, 2 ↦ b} <+ {1 ↦ c} <+ {1 ↦ b, 3 ↦ a} = {1 ↦ b, 2 ↦ b, 3 ↦ a}
        ({1 ↦ a} ; {a ↦ 5, a ↦ 6} ; succ) = {1 ↦ 6, 1 ↦ 7} ∧ {a ↦ 5} ∘ {1 ↦ a} = {1 ↦ 5}
        {1 ↦ a, 2 ↦ b} ⊗ {1 ↦ TRUE} = {1 ↦ (a ↦ TRUE)} ∧ ({1 ↦ a} ∥ {b ↦ 2}) = {(1 ↦ b) ↦ (a ↦ 2)}
        prj1(1 ↦ a) = 1 ∧ prj2[{1 ↦ a}] = {a} ∧ (λx ↦ y·x ∈ ℕ ∧ y ∈ ℕ ∣ x − y)(900 ↦ 1) = 899
        {x·x ∈ 1‥3 ∣ x ∗ x} = {1, 4, 9} ∧ {x ∣ x > 97 ∧ 2 ∗ x ≤ 199} = {98, 99} ∧ 100 ∈ {x ∣ x ∈ ℕ ∧ x mod 2 = 0}
        (∀x·x ∈ 1‥5000 ⇒ x ≠ 0) ∧ (∃x, y·x + y = 700 ∧ x ∈ 300‥301 ∧ y > 399) ∧ ¬(∀x·x ∈ S ⇒ x = a)
        (a = b ⇒ 1 ÷ 0 = 1) ∧ (a = a ∨ 1 ÷ 0 = 1) ∧ (a = b ⇔ b = c) ∧ ⊤ ∧ ¬ ⊥";
    for fact in facts.trim().lines() {
        assert_eq!(
            outcome(COLOURS, &format!("where @g {fact}")),
            Ok((true, vec![], false)),
            "{fact}"
        );
        assert_eq!(
            outcome(COLOURS, &format!("where @g ¬({fact})")),
            Ok((false, vec![], false)),
            "{fact}"
        );
    }
}

#[test]
fn guards_give_the_range_of_a_parameter() {
    for guard in [
        "x > 1000000 ∧ x < 1000002",
        "3 ∗ x + 1 = 3000001",
        "−2 ∗ x ≥ 101 ∧ x > −52",
        "(x = 500 ∨ x = 700) ∧ x > 600",
        "(a = b ⇒ x = 5) ∧ (a ≠ b ⇒ x = 800)",
        "x ↦ a ∈ {70 ↦ b, 80 ↦ a}",
        "x ∈ 1‥40 → 1‥40 ∧ (∀i·i ∈ 1‥40 ⇒ x(i) = 41 − i)",
        "x ⊆ 1‥100 ∧ 2‥100 ⊆ x",
    ] {
        assert_eq!(
            outcome(COLOURS, &format!("any x where @g {guard}")),
            Ok((true, vec![], false)),
            "{guard}"
        );
    }
    assert_eq!(outcome(COLOURS, "any x where @g x > 1000"), Ok((true, vec![], true)));
    assert_eq!(outcome(COLOURS, "any x where @g x ∗ x = 100"), Ok((true, vec![], true)));
    assert_eq!(outcome(COLOURS, "any x where @g x ∈ ℕ ∧ x ^ 3 = 8000"), Ok((false, vec![], true)));
}

#[test]
fn an_expression_is_ill_defined_only_where_the_guards_before_it_hold() {
    for (guard, is_ill_defined) in [
        ("where @g 1 ÷ 0 = 0 @h ⊥", true),
        ("where @g (−1) mod 2 = 1", true),
        ("where @g {1 ↦ a, 1 ↦ b, 2 ↦ a}(2) = a", true),
        ("where @g card(ℕ) > max(1‥0)", true),
        ("any x where @f x ∈ 0‥1 @g {1 ↦ a}(x) = a", true),
        ("any x where @f x ∈ 1‥0 @g 1 ÷ 0 = 0", false),
        ("any x y where @f x ∈ 1‥9 ∧ y ∈ 0‥1 ∧ x ∗ y > 0 @g 1 ÷ y = 1", false),
        ("any x y where @f x ∈ 1‥9 ∧ y ∈ 0‥1 ∧ x + y > 0 @g 1 ÷ y = 1", true),
    ] {
        let found = Vec::from_iter(
            outcome(COLOURS, guard).unwrap().1.into_iter().map(|it| (it.kind, it.place)),
        );
        assert_eq!(
            found,
            Vec::from_iter(is_ill_defined.then(|| (FindingKind::IllDefined, "M.go.g".to_owned()))),
            "{guard}"
        );
    }
}

#[test]
fn what_cannot_be_executed_is_named_with_its_place() {
    let chain = format!("where @g 0{} = 0", " − 1".repeat(6000));
    for (guard, cause) in [
        (
            "where @g card({x ∣ x ∈ ℕ ∧ x mod 2 = 0}) = 1",
            "M.go.g: cannot execute it: this needs all members",
        ),
        ("where @g 2 ^ 63 > 0", "M.go.g: cannot execute it: an integer does not fit"),
        ("where @g 99999999999999999999 > 0", "M.go.g: an integer beyond 64 bits is not supported"),
        ("any f where @g f ∈ ℕ → S", "M.go.g: cannot execute it: a total"),
        ("where @g a = 1", "M.go.g: "),
        ("where @g a = = b", "cannot parse it"),
        (&chain, "may nest 100 deep"),
    ] {
        let error = outcome(COLOURS, guard).unwrap_err().to_string();
        assert!(error.starts_with("m.eventb: line 3, column ") && error.contains(cause), "{error}");
    }
}

#[test]
fn the_axioms_size_the_sets_and_may_define_infinite_constants() {
    for (axioms, size) in [
        ("@a a ∈ S ∧ b ∈ S ∧ T ⊆ S", 3),
        ("@a S = {a, b} ∧ T = S", 2),
        ("@a S = {a, b} ∧ a = b ∧ T = S", 1),
        ("@a card(S) = 12 ∧ a ∈ S ∧ b ∈ S ∧ T = S", 12),
        ("@a partition(S, T, {b}) @b partition(T, {a})", 2),
        ("@a partition(S, T, {a}, {b}) @b card(T) = 3", 5),
    ] {
        let text = with_guard(&format!("context C sets S constants a b T axioms {axioms} end"), "");
        assert_eq!(
            instance(&text, &Scope::default()).unwrap().report(&BTreeSet::new()).sets[0].size,
            size,
            "{axioms}"
        );
    }
    let context =
        "context C constants Id double axioms @a Id = ℕ1 @b double = (λx·x ∈ Id ∣ 2 ∗ x) end";
    assert_eq!(
        outcome(context, "where @g double(double(50)) = 200 ∧ 0 ∉ Id"),
        Ok((true, vec![], false))
    );
    let error =
        outcome("context C constants n axioms @a n ∈ 1‥3 @b n ∗ n = 5 end", "").unwrap_err();
    assert!(error.to_string().contains("C.b: no constants satisfy the axioms"), "{error}");
}

#[test]
fn a_violated_invariant_comes_with_a_shortest_run() {
    let text = "machine M variables n m invariants @type n ∈ ℕ ∧ m ∈ ℕ @small n < 5 events
        event INITIALISATION then @a n :∈ {0, 1} @b m :∣ m' = 7 end
        event add any k where @g k ∈ 1‥2 then @a n, m :∣ n' = n + k ∧ m' = n end
        event stuck where @g n = 2 then @a n :∈ n‥0 end end";
    let instance = instance(text, &Scope::default()).unwrap();
    let budget = Budget::unlimited();
    let findings = Unfolding::new(&instance, 4, &budget).unwrap().findings().unwrap();
    let [stuck, small] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!(
        (stuck.kind, &*stuck.place, stuck.run.steps.len()),
        (FindingKind::NoOutcome, "M.stuck.a", 1)
    );
    assert_eq!((small.kind, &*small.place), (FindingKind::ViolatedInvariant, "M.small"));
    assert_eq!(small.run.to_string(), "INITIALISATION, add(k = 2), add(k = 2)");
    assert_eq!(Step::listed(&small.state), "m = 3, n = 5");
}

#[test]
fn an_integer_takes_the_numbers_that_it_meets_later_unless_a_range_is_given() {
    let text = "machine M variables code spent invariants @type code ∈ ℕ ∧ spent ∈ ℕ @low spent ≤ 500 events
        event INITIALISATION then @a code ≔ 0 @b spent ≔ 0 end
        event enter any k where @g k ∈ ℕ then @a code ≔ k end
        event pay any k where @g k ∈ ℕ then @a spent ≔ k end
        event open where @g 2 ∗ code = 84 end end";
    let opens = |scope: &Scope| {
        sequences(text, scope, 2).contains(&vec!["enter".to_owned(), "open".to_owned()])
    };
    let mut scope = Scope::default();
    assert!(opens(&scope));
    let instance = instance(text, &scope).unwrap();
    let findings = Unfolding::new(&instance, 1, &Budget::unlimited()).unwrap().findings().unwrap();
    assert_eq!(findings[0].run.to_string(), "INITIALISATION, pay(k = 501)");
    scope.set_integers("-1..3").unwrap();
    assert!(!opens(&scope));
}

#[test]
fn integers_that_bound_each_other_are_found_whatever_their_names() {
    for guard in [
        "any s e where @g s ∈ ℕ ∧ e ∈ ℕ ∧ s ≥ 10 ∧ e > s",
        "any s z where @g s ∈ ℕ ∧ z ∈ ℕ ∧ s ≥ 10 ∧ z > s",
        "any p q r s t where @g p > q ∧ q > r ∧ r > s ∧ s > t ∧ t > 0",
        "any p q r s t where @g p < q ∧ q < r ∧ r < s ∧ s < t ∧ t < −50",
    ] {
        assert_eq!(outcome(COLOURS, guard), Ok((true, vec![], true)), "{guard}");
    }
}

#[test]
fn a_claim_that_the_scope_cannot_settle_is_no_fault() {
    let kinds = |invariant: &str| {
        let text = format!(
            "machine M variables x invariants @t x ∈ ℕ @i {invariant} events
            event INITIALISATION then @a x ≔ 400 end event go end end"
        );
        let instance = instance(&text, &Scope::default()).unwrap();
        let budget = Budget::unlimited();
        let findings = Unfolding::new(&instance, 1, &budget).unwrap().findings().unwrap();
        Vec::from_iter(findings.iter().map(|it| it.kind))
    };
    assert_eq!(kinds("∃k·k ∈ ℕ ∧ k ∗ k = x"), []);
    assert_eq!(kinds("∃k·k ∈ ℕ ∧ k ^ 3 = 20 ∗ x"), [FindingKind::Undecided]);
    assert_eq!(kinds("2 ^ x > 0"), [FindingKind::Undecided]);
    assert_eq!(kinds("x ∈ {k·k ∈ ℕ ∣ 2 ∗ k} ∧ x ∈ dom(λk·k ∈ ℕ ∣ k)"), []);
    assert_eq!(kinds("x ∈ {k·k ∈ ℕ ∣ 2 ∗ k + 1}"), [FindingKind::ViolatedInvariant]);
    assert_eq!(kinds("∀k·k ∈ ℕ ⇒ k > x"), [FindingKind::ViolatedInvariant]);

    let context = "context C constants sq axioms @t sq ∈ ℕ → ℕ @d sq = (λx·x ∈ ℕ ∣ x ∗ x) end";
    let (is_enabled, findings, _) = outcome(context, "where @g sq(30) = 900").unwrap();
    assert_eq!(
        (is_enabled, findings[0].kind, &*findings[0].place),
        (true, FindingKind::Undecided, "C.t")
    );
}

#[test]
fn a_false_theorem_is_reported_and_leaves_its_event_enabled() {
    let (is_enabled, findings, _) = outcome(COLOURS, "where @g a = a theorem @t a = b").unwrap();
    assert_eq!((is_enabled, findings[0].kind), (true, FindingKind::FalseTheorem));
}

#[test]
fn of_too_many_choices_those_taken_vary_every_constant() {
    let context =
        "context C constants j k m n axioms @a j ∈ 1‥20 ∧ k ∈ 1‥20 ∧ m ∈ 1‥20 ∧ n ∈ 1‥20 end";
    for name in ["j", "k", "m", "n"] {
        assert!(outcome(context, &format!("where @g {name} = 20")).unwrap().0, "{name}");
    }
}

#[test]
fn several_sets_may_all_need_an_unusual_size() {
    let axioms =
        ["P", "Q", "R", "S"].map(|set| format!("@{set} card({set}) ∗ card({set}) = 25")).join(" ");
    assert!(outcome(&format!("context C sets P Q R S axioms {axioms} end"), "").unwrap().0);
}

#[test]
fn rodin_elements_count_with_or_without_an_end_tag() {
    for end in ["/>", "></org.eventb.core.guard>", "> <note/> </org.eventb.core.guard >"] {
        let text = format!(
            r#"<?xml version="1.0"?><org.eventb.core.machineFile version="5">
            <org.eventb.core.event name="a" org.eventb.core.label="INITIALISATION"/>
            <org.eventb.core.event name="b" org.eventb.core.label="always"></org.eventb.core.event>
            <org.eventb.core.event name="c" org.eventb.core.label="never">
            <org.eventb.core.guard name="d" org.eventb.core.label="g" org.eventb.core.predicate="1 &gt; 2"{end}
            </org.eventb.core.event></org.eventb.core.machineFile>"#
        );
        let project = Project::read(&[NamedFile::new("M.bum", text)]).unwrap();
        let budget = Budget::unlimited();
        let instance = Instance::new(&project, None, &Scope::default(), &budget).unwrap();
        let found = language(Unfolding::new(&instance, 1, &budget).unwrap().automaton(), 1);
        assert_eq!(found, BTreeSet::from([vec![], vec!["always".to_owned()]]), "{end}");
    }
}

/// Over the integers x and y, the element e and the set T.
fn predicate() -> impl Strategy<Value = String> {
    let number =
        select(vec!["x", "y", "1", "−2", "x + y", "2 ∗ x − 1", "−3 ∗ y", "x ∗ y", "card(T)"]);
    let test = (number.clone(), select(vec!["=", "<", "≤", "≠"]), number)
        .prop_map(|(a, op, b)| format!("{a} {op} {b}"));
    let others = select(vec![
        "x ∈ y‥2",
        "x + 1 ∈ ℕ1",
        "x ↦ e ∈ {1 ↦ a, 2 ↦ b}",
        "x ↦ x ∈ {1 ↦ 2, 2 ↦ 2}",
        "e ∈ T",
        "T ⊆ {a, e}",
        "{b} ⊆ T",
        "T = {e}",
        "e = c",
        "partition(S, T, {e})",
        "y ∈ {x, 3}",
        "T ∈ ℙ1({a, b})",
    ]);
    prop_oneof![test, others.prop_map(String::from)].prop_recursive(3, 8, 2, |inner| {
        prop_oneof![
            4 => (inner.clone(), select(vec!["∧", "∧", "∨", "⇒"]), inner.clone()).prop_map(|(a, op, b)| format!("({a}) {op} ({b})")),
            1 => inner.prop_map(|it| format!("¬({it})")),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn hints_lose_no_solution(condition in predicate()) {
        // Inside `bool`, a condition gives no hint.
        let set = |it: &str| format!("{{x ↦ y ↦ e ↦ T ∣ x ∈ −40‥40 ∧ y ∈ −3‥3 ∧ e ∈ S ∧ T ⊆ S ∧ ({it})}}");
        let guard = format!("where @g {} = {}", set(&condition), set(&format!("bool({condition}) = TRUE")));
        prop_assert_eq!(outcome(COLOURS, &guard), Ok((true, vec![], false)));
    }

    #[test]
    fn symmetry_loses_no_sequence(
        axiom in select(vec!["r ∈ S → S", "r ∈ S ⤔ S", "r ∈ S ↔ S ∧ card(r) = 2"]),
        events in proptest::collection::vec((
            select(vec!["p ∉ A", "p ∈ A ∧ q ∉ B", "p ↦ q ∈ r ∧ q ∉ A", "p ∈ r[B] ∖ A", "p ≠ q ∧ {p, q} ⊆ B", "A = B ∧ q ∉ ran(r)"]),
            select(vec!["A ≔ A ∪ {p}", "A, B ≔ A ∖ {p}, B ∪ {q}", "B ≔ r[A ∪ {q}]", "A :∈ {B, {p}, A ∪ {q}}"]),
        ), 3),
    ) {
        let events = events.iter().enumerate().map(|(index, (guard, action))| {
            format!("event e{index} any p q where @t p ∈ S ∧ q ∈ S @g {guard} then @a {action} end\n")
        });
        let machine = format!(
            "machine M sees C variables A B invariants @i A ⊆ S ∧ B ⊆ S events event INITIALISATION then @a A, B ≔ ∅, ∅ end {} end",
            String::from_iter(events)
        );
        // Elements that have names are never exchanged.
        let [open, named] = [("", ""), ("a b c", "partition(S, {a}, {b}, {c}) ∧")].map(|(names, partition)| {
            let text = format!("context C sets S constants r {names} axioms @a {partition} {axiom} end {machine}");
            sequences(&text, &Scope::default(), 4)
        });
        prop_assert_eq!(open, named);
    }
}
