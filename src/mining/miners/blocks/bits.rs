//! The price of each part of a description, in bits. They are the same for all traces.

use std::sync::LazyLock;

/// Naming an item, or pointing at an earlier block.
pub(super) const ITEM: f64 = 3.0;
/// A step of a list that follows what it has followed before, as in a block that is used again.
pub(super) const ECHO: f64 = 2.0;
pub(super) const LIST: f64 = 3.0;
pub(super) const BRANCH: f64 = 2.0;
pub(super) const OPT: f64 = 3.0;
/// Dear, since a wrong loop makes nearly all of a model's long traces wrong.
pub(super) const LOOP: f64 = 12.0;
/// In a guess, that one item can follow another.
pub(super) const STEP: f64 = 3.0;

const TABLE: usize = 1 << 14;

/// This logarithm is the same on every machine, which the system's is not.
#[inline]
pub(super) fn log2(count: u32) -> f64 {
    static LOGS: LazyLock<Vec<f64>> =
        LazyLock::new(|| (0..TABLE).map(|count| libm::log2(count.max(1) as f64)).collect());
    LOGS.get(count as usize).copied().unwrap_or_else(|| libm::log2(count.into()))
}

#[inline]
pub(super) fn times_log2(count: u32) -> f64 {
    f64::from(count) * log2(count)
}

/// The bits that say which of two ways each of some runs took, with the odds between the ways.
pub(super) fn choice_bits(a: u32, b: u32) -> f64 {
    times_log2(a + b) - times_log2(a) - times_log2(b) + 0.5 * log2(a + b)
}
