//! No formula can tell two elements of a carrier set apart unless some value does. So of the
//! choices that differ only by exchanging such elements, one is enough.

use super::Value;

/// A larger set gets only the exchanges of neighbours, as all would cost more than they save.
const ALL_PAIRS_UP_TO: u32 = 8;

/// An exchange of two elements of a carrier set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swap {
    set: u32,
    pair: [u32; 2],
}

impl Swap {
    pub fn all(set: u32, size: u32) -> impl Iterator<Item = Self> {
        let reach = if size <= ALL_PAIRS_UP_TO { size } else { 2 };
        (0..size).flat_map(move |low| {
            (low + 1..size.min(low + reach)).map(move |high| Self { set, pair: [low, high] })
        })
    }

    /// Those of `swaps` that leave all of `values` as they are.
    pub fn keeping<'a>(
        swaps: &[Self],
        values: impl Iterator<Item = &'a Value> + Clone,
    ) -> Vec<Self> {
        let keeps =
            |swap: &Self| values.clone().all(|it| swap.image(it).is_none_or(|to| to == *it));
        swaps.iter().copied().filter(keeps).collect()
    }

    /// As [`Swap::keeping`], or `None` if one of them makes the value smaller.
    pub(super) fn if_least(swaps: &[Self], value: &Value) -> Option<Vec<Self>> {
        let mut kept = Vec::new();
        for &swap in swaps {
            match swap.image(value) {
                Some(image) if image < *value => return None,
                Some(image) if image > *value => {}
                _ => kept.push(swap),
            }
        }
        Some(kept)
    }

    /// `None` if the value has neither element.
    fn image(self, value: &Value) -> Option<Value> {
        let or_same = |part: &Value| self.image(part).unwrap_or_else(|| part.clone());
        self.touches(value).then(|| match value {
            Value::Element(set, index) => Value::Element(*set, self.pair[0] + self.pair[1] - index),
            Value::Pair(pair) => Value::pair(or_same(&pair.0), or_same(&pair.1)),
            Value::Set(members) => Value::set(members.iter().map(or_same)),
            other => other.clone(),
        })
    }

    fn touches(self, value: &Value) -> bool {
        match value {
            Value::Element(set, index) => *set == self.set && self.pair.contains(index),
            Value::Pair(pair) => self.touches(&pair.0) || self.touches(&pair.1),
            Value::Set(members) => members.iter().any(|member| self.touches(member)),
            Value::Bool(_) | Value::Int(_) => false,
        }
    }
}
