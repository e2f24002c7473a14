//! Whether a step keeps its promise about a variant: a convergent event must decrease it, and an
//! anticipated one must not increase it.

use std::cmp::Ordering;

use super::FindingKind;
use super::runs::BEYOND;
use crate::formal::logic::{Evaluator, Expr, Fault, Place, Pred, Slot, Value};

/// What one event must do to the variant of one machine.
pub(super) struct Obligation {
    /// Several are compared in their order, and the first that changes decides.
    pub variants: Vec<Variant>,
    /// Otherwise the event is anticipated.
    pub is_convergent: bool,
}

pub(super) struct Variant {
    /// An integer or a set.
    pub value: Expr,
    /// Such as `M1.drain.vrn`.
    pub place: Place,
}

/// Why a step does not meet an obligation, or why that is not known.
pub(super) struct Breach {
    pub kind: FindingKind,
    pub place: Place,
    pub cause: &'static str,
    /// The variant before and after the step, if it has values.
    pub change: Option<[Value; 2]>,
}

impl Obligation {
    /// The evaluator holds the state before the step, and is left so. `assigned` has the new values.
    pub fn judge(
        &self,
        assigned: &mut [(Slot, Value)],
        evaluator: &mut Evaluator,
    ) -> Result<Option<Breach>, Fault> {
        for (number, variant) in (1..).zip(&self.variants) {
            let before = variant.measure(evaluator)?;
            exchange(assigned, evaluator);
            let after = variant.measure(evaluator);
            exchange(assigned, evaluator);
            let change = match (before, after?) {
                (Ok(before), Ok(after)) => [before, after],
                (Err(breach), _) | (_, Err(breach)) => return Ok(Some(breach)),
            };
            let cause = match (direction(&change), self.is_convergent) {
                (Some(Ordering::Less), true) if matches!(change[0], Value::Int(..0)) => {
                    "the event is convergent, but starts from a negative variant"
                }
                (Some(Ordering::Less), _) => return Ok(None),
                (Some(Ordering::Equal), false) => continue,
                (Some(Ordering::Equal), true) if number < self.variants.len() => continue,
                (_, true) => "the event is convergent, but does not decrease the variant",
                (Some(Ordering::Greater), false) => {
                    "the event is anticipated, but increases the variant"
                }
                (None, false) => "the event is anticipated, but adds a member to the variant",
            };
            return Ok(Some(Breach {
                change: Some(change),
                ..variant.breach(FindingKind::ViolatedVariant, cause)
            }));
        }
        Ok(None)
    }
}

impl Variant {
    fn measure(&self, evaluator: &mut Evaluator) -> Result<Result<Value, Breach>, Fault> {
        let (kind, cause) = match evaluator.value(&self.value) {
            Ok(value) => return Ok(Ok(value)),
            Err(Fault::Undefined(cause)) => (FindingKind::IllDefined, cause),
            Err(Fault::Beyond(_)) => match evaluator.holds(&Pred::Finite(self.value.clone())) {
                Ok(false) => (FindingKind::ViolatedVariant, "the variant is an infinite set"),
                _ => (FindingKind::Undecided, BEYOND),
            },
            Err(exhausted) => return Err(exhausted),
        };
        Ok(Err(self.breach(kind, cause)))
    }

    fn breach(&self, kind: FindingKind, cause: &'static str) -> Breach {
        Breach { kind, place: self.place, cause, change: None }
    }
}

fn exchange(assigned: &mut [(Slot, Value)], evaluator: &mut Evaluator) {
    for (slot, value) in assigned {
        std::mem::swap(&mut evaluator.values[*slot], value);
    }
}

/// How the new value compares with the old. Sets compare by inclusion.
fn direction(change: &[Value; 2]) -> Option<Ordering> {
    match change {
        [Value::Set(before), Value::Set(after)] => (after.iter())
            .all(|member| before.binary_search(member).is_ok())
            .then(|| after.len().cmp(&before.len())),
        [before, after] => Some(after.cmp(before)),
    }
}

#[cfg(test)]
mod tests {
    use crate::base::budget::Budget;
    use crate::formal::eventb::tests::instance;
    use crate::formal::eventb::{Finding, FindingKind, Scope, Unfolding};

    fn checked(text: &str) -> (Vec<Finding>, Vec<String>) {
        let instance = instance(text, &Scope::default()).unwrap();
        let findings = Unfolding::new(&instance, 4, &Budget::unlimited()).unwrap().findings();
        (findings.unwrap(), instance.warnings().to_vec())
    }

    fn machine(variant: &str, status: &str, body: &str) -> String {
        format!(
            "machine M variables n m invariants @t n ∈ ℤ ∧ m ∈ ℤ variant {variant} events
            event INITIALISATION then @a n, m ≔ 2, 2 end
            event refill then @a n ≔ 2 end
            {status} event go {body} end end\n"
        )
    }

    #[test]
    fn each_step_is_judged_by_the_status_of_its_event() {
        let down = "where @g n > 0 then @a n ≔ n − 1";
        let trade = "where @g n > 0 then @a n, m ≔ n − 1, m + 5";
        for (variant, status, body, cause) in [
            ("n", "convergent", down, None),
            ("n − 1", "convergent", down, None),
            ("n − 2", "convergent", down, Some("negative variant, which goes from -1 to -2")),
            ("m", "convergent", down, Some("does not decrease the variant, which stays 2")),
            ("m", "anticipated", down, None),
            ("−n", "anticipated", down, Some("increases the variant, which goes from -2 to -1")),
            ("−n", "ordinary", down, None),
            ("1‥n", "convergent", down, None),
            (
                "{n}",
                "convergent",
                down,
                Some("not decrease the variant, which goes from {2} to {1}"),
            ),
            ("{n}", "anticipated", down, Some("adds a member")),
            ("ℕ ∖ {n}", "anticipated", down, Some("the variant is an infinite set")),
            ("n ÷ n", "anticipated", down, Some("divided by zero")),
            ("2 ^ (99 + n)", "convergent", down, Some("undecided")),
            ("@major n @minor m", "convergent", trade, None),
            ("@major m @minor n", "convergent", down, None),
            ("@major m @minor n", "convergent", trade, Some("goes from 2 to 7")),
            ("n", "convergent", "where @g n > 0 then @a n :∈ 0‥n", Some("stays 2")),
        ] {
            let (findings, warnings) = checked(&machine(variant, status, body));
            let case = format!("{variant}, {status}: {findings:?} {warnings:?}");
            assert_eq!((findings.len(), warnings.len()), (cause.iter().len(), 0), "{case}");
            assert!(
                findings.iter().zip(cause).all(|(it, cause)| it.message.contains(cause)),
                "{case}"
            );
        }
    }

    #[test]
    fn a_breach_comes_with_a_shortest_run_and_the_parameters() {
        let body = "any k where @g k ∈ 1‥2 ∧ n > 0 then @a n ≔ max({1, n − k})";
        let (findings, _) = checked(&machine("n", "convergent", body));
        let [Finding { kind, place, message, run, .. }] = &findings[..] else {
            panic!("{findings:?}")
        };
        assert_eq!((*kind, &**place), (FindingKind::ViolatedVariant, "M.go.vrn"));
        assert!(message.ends_with("which stays 1, with k = 1"), "{message}");
        assert_eq!(run.to_string(), "INITIALISATION, go(k = 1)");
    }

    #[test]
    fn a_refinement_of_a_convergent_event_is_bound_by_the_abstract_variant_alone() {
        let places = |variables: &str, start: &str, action: &str| {
            let text = machine("n", "convergent", "where @g n > 0 then @a n ≔ n − 1")
                + &format!(
                    "machine R refines M variables {variables} variant m events
                    event INITIALISATION then @a {start} end
                    convergent event run refines go where @g m > 0 then @a {action} end end"
                );
            let (findings, warnings) = checked(&text);
            let is_unchecked = warnings.iter().any(|it| it.contains("variant of M is not checked"));
            (Vec::from_iter(findings.into_iter().map(|it| it.place)), is_unchecked)
        };
        assert_eq!(places("n m", "n, m ≔ 9, 2", "n, m ≔ n − 1, m + 1"), (vec![], false));
        assert_eq!(
            places("n m", "n, m ≔ 9, 2", "m ≔ m − 1"),
            (vec!["M.run.vrn".to_owned()], false)
        );
        assert_eq!(places("m", "m ≔ 2", "m ≔ m + 1"), (vec![], true));
    }

    #[test]
    fn a_variant_of_the_wrong_type_is_passed_over_with_a_warning() {
        let (findings, warnings) = checked(&machine("bool(n > 0)", "convergent", ""));
        assert_eq!(findings, []);
        assert_eq!(
            warnings,
            ["the variant of M is not checked: it is neither an integer nor a set"]
        );
    }
}
