//! The balanced classification rate, as in STAMINA.

use super::drawing::{Drawer, Weighing};
use super::tally::Tally;
use super::{Language, Score};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Seed;
use crate::models::automata::{Symbol, near_miss};

/// Recall is the share of the reference's traces that the model accepts. In the place of
/// precision stands the share of near misses that it rejects.
pub(super) fn score(
    [reference, model]: [&Language; 2],
    samples: usize,
    max_length: usize,
    seed: Seed,
    budget: &Budget,
) -> Result<Score, Exhausted> {
    let Some(mut drawer) = Drawer::new(reference, Weighing::Length, max_length, budget)? else {
        return Ok(Score::exact(None, None));
    };
    let (reference, model) = (reference.nfa(), model.nfa());
    let mut labels: Vec<Symbol> =
        reference.graph().transitions().map(|(_, symbol, _)| symbol).collect();
    labels.sort_unstable();
    labels.dedup();
    let translation = reference.alphabet().translation_to(model.alphabet());
    let accepts = |word: &[Symbol]| {
        model.accepts(word.iter().map(|symbol| translation[symbol.index()]), budget)
    };
    let (mut stream, mut word) = (seed.named("bcr").stream(), Vec::new());
    let (mut sensitivity, mut specificity) = (Tally::default(), Tally::default());
    for _ in 0..samples {
        let draw = drawer.draw(&mut stream, &mut word, budget)?;
        sensitivity.add(draw, accepts(&word)?);
        let draw = drawer.draw(&mut stream, &mut word, budget)?;
        if let Some(miss) = near_miss(&word, &labels, reference, &mut stream, budget)? {
            specificity.add(draw, !accepts(&miss)?);
        }
    }
    Ok(Score::estimated(specificity, sensitivity))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::automata::Nfa;
    use crate::models::automata::testing::nfa;

    #[test]
    fn it_takes_both_kinds_of_test_trace_to_score() {
        let (reference, budget) = (nfa(&[(0, "a", 1), (1, "b", 0)], &[0]), Budget::unlimited());
        let scored = |model: &Nfa| {
            let sides = [&reference, model].map(|side| Language::new(side, &budget).unwrap());
            score([&sides[0], &sides[1]], 2000, 6, Seed::new(1), &budget).unwrap()
        };
        let figures = |score: Score| [score.precision, score.recall, score.f1].map(Option::unwrap);
        assert_eq!(figures(scored(&reference)), [1.0; 3]);
        assert_eq!(figures(scored(&nfa(&[(0, "a", 0), (0, "b", 0)], &[0]))), [0.0, 1.0, 0.0]);
        // It has one of the reference's four traces.
        let [specificity, sensitivity, rate] =
            figures(scored(&nfa(&[(0, "a", 1), (1, "b", 2)], &[2])));
        assert!(
            specificity == 1.0 && (sensitivity - 0.25).abs() < 0.03 && (rate - 0.4).abs() < 0.04
        );
    }
}
