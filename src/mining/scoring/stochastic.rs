//! Scores of the chances that a model gives to traces.
//!
//! Logarithms and powers come from libm, since the system's may round differently elsewhere.

use crate::models::automata::Words;

/// The perplexity of PAutomaC: 2 to the power of the cross-entropy between the target's chances and
/// the model's, after each has been scaled to sum to 1 over these traces. Lower is better. It is
/// infinite if the model gives no chance to a trace that the target does.
///
/// Both lists have an entry for each test trace, and some chance of the target is above 0.
pub fn perplexity(target_chances: &[f64], log2_chances: &[f64]) -> f64 {
    assert_eq!(target_chances.len(), log2_chances.len());
    let largest = log2_chances.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if largest == f64::NEG_INFINITY {
        return f64::INFINITY;
    }
    // Taken relative to the largest, the chances of long traces do not all round to 0.
    let relative_total: f64 = log2_chances.iter().map(|log2| libm::exp2(log2 - largest)).sum();
    let log2_total = largest + libm::log2(relative_total);
    let target_total: f64 = target_chances.iter().sum();
    let bits = (target_chances.iter().zip(log2_chances))
        .filter(|&(&chance, _)| chance > 0.0)
        .map(|(chance, log2)| chance / target_total * (log2_total - log2));
    libm::exp2(bits.sum())
}

/// The mean number of bits that it takes to encode a trace with the model's help. Lower is better.
/// A trace without a chance is spelled out over the log's `labels` and an end mark, and saying which
/// traces those are costs bits too. No traces take no bits.
pub fn entropic_relevance(traces: &Words, log2_chances: &[f64], labels: usize) -> f64 {
    assert_eq!(traces.len(), log2_chances.len());
    if traces.is_empty() {
        return 0.0;
    }
    let bits_per_label = libm::log2((labels + 1) as f64);
    let bits = traces.iter().zip(log2_chances).map(|(trace, log2)| {
        if log2.is_finite() { -log2 } else { (trace.len() + 1) as f64 * bits_per_label }
    });
    let count = traces.len() as f64;
    let fitting = log2_chances.iter().filter(|log2| log2.is_finite()).count() as f64 / count;
    let surprise = |share: f64| if share > 0.0 { -share * libm::log2(share) } else { 0.0 };
    // Adding to 0 keeps a perfect score from being written as -0.
    0.0 + surprise(fitting) + surprise(1.0 - fitting) + bits.sum::<f64>() / count
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::automata::TraceSet;

    const NEVER: f64 = f64::NEG_INFINITY;

    #[test]
    fn perplexity_scales_both_sides() {
        let target = [0.2, 0.1, 0.1];
        for shift in [0.0, -5000.0] {
            let of = |log2: [f64; 3]| perplexity(&target, &log2.map(|log2| log2 + shift));
            assert!((of([-2.0, -3.0, -3.0]) - 8f64.sqrt()).abs() < 1e-9);
            assert!((of([-7.0; 3]) - 3.0).abs() < 1e-9);
        }
    }

    #[test]
    fn perplexity_is_infinite_only_if_a_possible_trace_has_no_chance() {
        assert_eq!(perplexity(&[0.5, 0.5], &[-1.0, NEVER]), f64::INFINITY);
        assert_eq!(perplexity(&[0.5, 0.5], &[NEVER, NEVER]), f64::INFINITY);
        assert_eq!(perplexity(&[0.5, 0.0], &[-1.0, NEVER]), 1.0);
    }

    #[test]
    fn relevance_adds_the_bits_of_each_trace_and_of_the_choice() {
        let traces = TraceSet::from_labels([vec!["a"], vec!["b", "c"]]).positive;
        assert_eq!(entropic_relevance(&traces, &[-1.0, -3.0], 3), 2.0);
        assert_eq!(entropic_relevance(&traces, &[-1.0, NEVER], 3), 1.0 + (1.0 + 6.0) / 2.0);
        assert_eq!(entropic_relevance(&traces, &[NEVER, NEVER], 3), (4.0 + 6.0) / 2.0);
    }
}
