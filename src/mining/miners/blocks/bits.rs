//! Sums in bits, and the prices of the parts of a body while bodies are learned apart.

use std::sync::LazyLock;

/// Naming an item, or pointing at an earlier block.
pub(super) const ITEM: f64 = 3.0;
/// A step of a list that follows what it has followed before, as in a block that is used again.
pub(super) const ECHO: f64 = 2.0;
pub(super) const LIST: f64 = 3.0;
pub(super) const BRANCH: f64 = 2.0;
pub(super) const OPT: f64 = 3.0;
/// Cheap, since polishing takes a wrong loop away more easily than it finds a missing one.
pub(super) const LOOP: f64 = 4.0;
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

/// The count need not be a whole number.
pub(super) fn log2_factorial(count: f64) -> f64 {
    fn exact(count: f64) -> f64 {
        libm::lgamma(count + 1.0) * std::f64::consts::LOG2_E
    }
    static LOGS: LazyLock<Vec<f64>> =
        LazyLock::new(|| (0..TABLE).map(|count| exact(count as f64)).collect());
    let whole = count as usize;
    LOGS.get(whole).copied().filter(|_| whole as f64 == count).unwrap_or_else(|| exact(count))
}

/// The bits of something that has two explanations, of which the second has this chance.
pub(super) fn either_bits(first: f64, second: f64, chance: f64) -> f64 {
    let least = first.min(second);
    let sum = (1.0 - chance) * libm::exp2(least - first) + chance * libm::exp2(least - second);
    least - libm::log2(sum)
}
