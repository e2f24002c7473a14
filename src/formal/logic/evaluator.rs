//! The state of an evaluation: the value of each name, the scope, and what was left out.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Bounds, Place, Slot, Value};
use crate::base::budget::Budget;

const LONGEST_TRIED: i64 = 4;

pub struct Evaluator<'b> {
    pub values: Vec<Value>,
    /// What was evaluated last, and so where a fault lies.
    pub place: Option<Place>,
    /// The names for which only some of the integers were tried.
    pub narrowed: BTreeSet<Slot>,
    /// What an integer without bounds ranges over.
    pub(super) integers: Vec<i64>,
    /// Further integers to try for single names.
    pub thresholds: Arc<BTreeMap<Slot, BTreeSet<i64>>>,
    /// The name whose candidates are being listed.
    pub(super) sought: Option<Slot>,
    /// The greatest length that is tried for a sequence that nothing determines.
    pub(super) longest: i64,
    /// Whether the last listing left integers out.
    pub(super) has_narrowed: bool,
    pub(super) is_lenient: bool,
    pub(super) budget: &'b Budget,
}

impl<'b> Evaluator<'b> {
    pub fn new(slots: usize, integers: RangeInclusive<i64>, budget: &'b Budget) -> Self {
        let values = vec![Value::Bool(false); slots];
        let narrowed = BTreeSet::new();
        Self {
            values,
            place: None,
            narrowed,
            integers: integers.collect(),
            thresholds: Arc::default(),
            sought: None,
            longest: LONGEST_TRIED,
            has_narrowed: false,
            is_lenient: false,
            budget,
        }
    }

    /// Tries the values that the SAT encoding would.
    #[must_use]
    pub fn within(self, bounds: &Bounds) -> Self {
        Self { integers: bounds.integers.clone(), longest: bounds.length as i64, ..self }
    }

    /// By Z's rules: a relation with an undefined side is false, a comprehension leaves undefined
    /// members out, and a relation may be applied wherever it has one image.
    #[must_use]
    pub fn lenient(self) -> Self {
        Self { is_lenient: true, ..self }
    }
}
