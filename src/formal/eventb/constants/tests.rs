//! The search for constants against plain enumeration, and on sets that are too large for that.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::base::budget::Budget;
use crate::formal::eventb::tests::{instance, outcome, with_guard};
use crate::formal::eventb::{FindingKind, Instance, Project, Scope};
use crate::formal::logic::{Evaluator, Value};
use crate::models::automata::testing::seeded;

/// A machine that uses just the constants in `used`.
fn using(context: &str, used: &[&str]) -> String {
    let guard = String::from_iter(used.iter().map(|name| format!(" ∧ {name} = {name}")));
    with_guard(context, &format!("where @g ⊤{guard}"))
}

fn chosen(context: &str, used: &[&str]) -> Instance {
    let instance = instance(&using(context, used), &Scope::default()).unwrap();
    let budget = Budget::unlimited();
    let mut evaluator = instance.evaluator(&budget);
    for choice in &instance.choices {
        choice.load(&instance.open, &mut evaluator);
        assert!(meets_axioms(&instance, &mut evaluator), "{context}");
    }
    instance
}

fn meets_axioms(instance: &Instance, evaluator: &mut Evaluator) -> bool {
    instance.model.axioms.iter().all(|axiom| evaluator.holds(&axiom.pred) == Ok(true))
}

fn renamed(value: &Value, order: &[u32]) -> Value {
    match value {
        Value::Element(set, index) => Value::Element(*set, order[*index as usize]),
        Value::Pair(pair) => Value::pair(renamed(&pair.0, order), renamed(&pair.1, order)),
        Value::Set(members) => Value::set(members.iter().map(|it| renamed(it, order))),
        other => other.clone(),
    }
}

/// The least way to write the values, over all renamings of three elements.
fn shape(values: &[Value]) -> Vec<Value> {
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let all = orders.map(|order| Vec::from_iter(values.iter().map(|it| renamed(it, &order))));
    all.into_iter().min().unwrap()
}

/// The shapes of the used values, among all values of `n k e T f` that meet the axioms.
fn by_brute_force(text: &str, used: &[&str]) -> BTreeSet<Vec<Value>> {
    let project = Project::read(&[crate::base::archive::NamedFile::new("m.eventb", text)]).unwrap();
    let instance = Instance::candidates(&project, None, &Scope::default()).unwrap().next().unwrap();
    let slot = |name: &str| {
        let mut slots = instance.open.iter().map(|it| it.slot);
        slots.find(|&it| instance.model.declarations.name(it) == name).unwrap()
    };
    let [n, k, e, subset, f] = ["n", "k", "e", "T", "f"].map(slot);
    let budget = Budget::unlimited();
    let mut evaluator = instance.evaluator(&budget);
    let mut shapes = BTreeSet::new();
    let element = |index: u32| Value::Element(0, index);
    for mut number in 0..3 * 3 * 3 * 8 * 8 {
        let [first, second, third, members, images] = [3, 3, 3, 8, 8].map(|base: u32| {
            let digit = number % base;
            number /= base;
            digit
        });
        let image = |index: u32| Value::Int(i64::from((images >> index) & 1));
        evaluator.values[n] = Value::Int(first.into());
        evaluator.values[k] = Value::Int(second.into());
        evaluator.values[e] = element(third);
        evaluator.values[subset] =
            Value::set((0..3).filter(|index| (members >> index) & 1 == 1).map(element));
        evaluator.values[f] = Value::set((0..3).map(|it| Value::pair(element(it), image(it))));
        if meets_axioms(&instance, &mut evaluator) {
            let values = used.iter().map(|name| evaluator.values[slot(name)].clone());
            shapes.insert(shape(&Vec::from_iter(values)));
        }
    }
    shapes
}

fn tie() -> impl Strategy<Value = String> {
    let simple = || {
        select(vec![
            "n = card(T)",
            "k < n",
            "n = 2 ∗ k",
            "k = 1",
            "n ≠ k",
            "e ∈ T",
            "e ∉ T",
            "f(e) = k",
            "T = f∼[{1}]",
            "T ⊆ dom(f ▷ {n})",
            "ran(f) = 0‥n",
            "card(f ▷ {0}) = k",
            "T = S",
            "∀x·x ∈ T ⇒ f(x) < n",
            "partition(S, T, {e})",
            "f = S × {k}",
            "k ↦ n ∈ {0 ↦ 1, 2 ↦ 2}",
            "4 ÷ k > n",
        ])
    };
    prop_oneof![
        3 => simple().prop_map(String::from),
        1 => (simple(), select(vec!["∨", "⇒"]), simple()).prop_map(|(a, op, b)| format!("({a}) {op} ({b})")),
    ]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_choices_are_just_the_used_values_that_the_axioms_allow(
        ties in proptest::collection::vec(tie(), 0..4),
        used in subsequence(vec!["T", "e", "f", "k", "n"], 0..=5),
    ) {
        let ties = String::from_iter(ties.iter().enumerate().map(|(at, it)| format!(" @a{at} {it}")));
        let context = format!(
            "context C sets S constants T e f k n axioms
            @t card(S) = 3 ∧ n ∈ 0‥2 ∧ k ∈ 0‥2 ∧ e ∈ S ∧ T ⊆ S ∧ f ∈ S → 0‥1 {ties} end"
        );
        let expected = by_brute_force(&using(&context, &used), &used);
        if expected.is_empty() {
            let error = instance(&using(&context, &used), &Scope::default()).err().unwrap();
            prop_assert!(error.to_string().contains("no constants satisfy"), "{error}");
        } else {
            let choices = chosen(&context, &used).choices;
            prop_assert_eq!(BTreeSet::from_iter(choices.iter().map(|it| shape(&it.used))), expected);
        }
    }
}

fn on_sixty(constants: &str, axioms: &str) -> String {
    format!("context C sets S constants {constants} axioms @size card(S) = 60 @a {axioms} end")
}

#[test]
fn an_unused_constant_takes_one_value_however_many_it_could() {
    for axioms in [
        "u ∈ S → BOOL",
        "u ⊆ S",
        "u ∈ S ↔ S",
        "u ∈ S ⤖ 1‥60",
        "u ∈ S → ℕ",
        "u ∈ S ↠ 1‥9",
        "u ⊆ S ∧ card(u) = 30",
        "u ∈ S → S ∧ (∀x·x ∈ S ⇒ u(x) ≠ x)",
    ] {
        let report = chosen(&on_sixty("u", axioms), &[]).report(&BTreeSet::new());
        assert_eq!((report.choices, report.has_more_choices), (1, false), "{axioms}");
        assert_eq!((report.unused_constants, report.narrowed), (vec!["u".to_owned()], vec![]));
    }
}

#[test]
fn an_unused_constant_still_decides_which_values_the_used_ones_have() {
    for (axioms, expected) in [
        ("n ∈ 0‥3 ∧ u ∈ S → 1‥n", vec![1, 2, 3]),
        ("u ∈ 1‥3 ∧ n = 100 ∗ u", vec![100, 200, 300]),
        ("u ⊆ S ∧ card(u) > 57 ∧ n = card(u)", vec![58, 59, 60]),
        ("n ∈ {30, 61} ∧ u ⊆ S ∧ card(u) = n", vec![30]),
    ] {
        let choices = chosen(&on_sixty("n u", axioms), &["n"]).choices;
        let found = BTreeSet::from_iter(choices.iter().map(|it| it.used[0].clone()));
        assert_eq!(found, expected.into_iter().map(Value::Int).collect(), "{axioms}");
    }
}

#[test]
fn axioms_that_no_value_of_an_unused_constant_meets_are_named() {
    let error = outcome(&on_sixty("u", "u ⊆ S @b card(u) = 61"), "").unwrap_err();
    assert!(error.to_string().contains("C.b: no constants satisfy the axioms"), "{error}");
}

#[test]
fn a_used_constant_on_a_large_set_has_one_value_for_each_shape() {
    for (constants, axioms, count) in [
        ("f", "f ∈ S → BOOL", 15),
        ("f", "f ∈ ℙ1(S)", 14),
        ("f", "f ∈ S ⇸ BOOL", 120),
        ("f", "f ∈ S ↠ 1‥3", 78),
        ("f", "f ∈ S ⤖ 1‥14", 1),
        ("f", "f ∈ S ↣ 1‥16", 120),
        ("f", "f ∈ S ⤔ 1‥3", 8),
        ("e f", "e ∈ S ∧ f ⊆ S", 28),
        ("e f", "f ⊆ S ∧ e ∈ f", 14),
    ] {
        let context = on_sixty(constants, axioms).replace("60", "14");
        let used = Vec::from_iter(constants.split(' '));
        assert_eq!(chosen(&context, &used).choices.len(), count, "{axioms}");
    }
    assert_eq!(chosen(&on_sixty("f", "f ∈ S → BOOL"), &["f"]).choices.len(), 61);
}

#[test]
fn of_too_many_shapes_on_a_large_set_some_are_taken() {
    let scope = Scope { choices: 20, ..Scope::default() };
    let text = using(&on_sixty("f", "f ∈ S → 1‥9"), &["f"]);
    let report = instance(&text, &scope).unwrap().report(&BTreeSet::new());
    assert_eq!((report.choices, report.has_more_choices), (20, true));
}

#[test]
fn an_axiom_is_ill_defined_only_where_those_before_it_can_hold() {
    for (axioms, used, is_at_fault) in [
        ("@a n ∈ 0‥2 @b u ∈ 1‥n @c 6 ÷ n > 0", "n", false),
        ("@a n ∈ 0‥2 @b u ∈ 0‥n @c 6 ÷ n > 0", "n", true),
        ("@a n ∈ 0‥2 @b u ∈ 1‥3 @c 6 ÷ (3 − u) > 0", "n", true),
    ] {
        let instance = chosen(&format!("context C constants n u axioms {axioms} end"), &[used]);
        let found = Vec::from_iter(instance.findings.iter().map(|it| (it.kind, &*it.place)));
        let expected = Vec::from_iter(is_at_fault.then_some((FindingKind::IllDefined, "C.c")));
        assert_eq!(found, expected, "{axioms}");
    }
}

#[test]
fn a_constant_that_only_a_theorem_speaks_of_takes_all_values() {
    let context = "context C constants u axioms @a u ∈ 1‥200 theorem @t u < 200 end";
    assert_eq!(outcome(context, "").unwrap().1[0].kind, FindingKind::FalseTheorem);
}

#[test]
fn a_scope_that_was_stored_without_the_setting_lists_unused_constants() {
    let text = using("context C constants u axioms @a u ∈ 1‥5 end", &[]);
    let stored: Scope = serde_json::from_str(r#"{"integers": [-1, 3], "choices": 1000}"#).unwrap();
    let counts = [stored, Scope::default()].map(|it| instance(&text, &it).unwrap().choices.len());
    assert_eq!(counts, [5, 1]);
}
