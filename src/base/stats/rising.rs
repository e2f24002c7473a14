//! The rising factorial, of which the evidence under a Dirichlet prior is made.

use libm::lgamma;

/// The logarithm of `base · (base + 1) · …`, with `count` factors.
pub fn log_rising(base: f64, count: u32) -> f64 {
    if count == 0 { 0.0 } else { lgamma(base + f64::from(count)) - lgamma(base) }
}
