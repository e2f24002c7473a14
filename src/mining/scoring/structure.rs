//! Matching the transitions of two automata, after Walkinshaw and Bogdanov's LTSDiff.

use std::collections::BinaryHeap;

use super::Score;
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Dfa, StateId, Symbol, minimise};

/// How much the likeness of their neighbours counts in that of two states.
const ATTENUATION: f64 = 0.6;
/// Each round cuts the error to 0.3 of what it was, or less.
const ROUNDS: usize = 24;
const LANDMARK_SHARE: usize = 4;
const LANDMARK_LEAD: f64 = 1.5;

/// A state of the reference, and one of the model.
type Pair = [StateId; 2];

/// The shares of each minimal DFA's transitions that have a partner in the other.
pub(super) fn score(sides: [&Dfa; 2], budget: &Budget) -> Result<Score, Exhausted> {
    let sides = [&minimise(sides[0], budget)?, &minimise(sides[1], budget)?];
    let likeness = Likeness::new(sides, budget)?;
    let partners = likeness.partners(sides, budget)?;
    let is_partner = |[reference, model]: Pair| partners[reference.index()] == Some(model);
    let matched = likeness
        .steps
        .iter()
        .filter(|ends| ends.iter().all(|&end| is_partner(likeness.pairs[end])))
        .count();
    let share = |dfa: &Dfa| {
        (dfa.transition_count() > 0).then(|| matched as f64 / dfa.transition_count() as f64)
    };
    Ok(Score::exact(share(sides[1]), share(sides[0])))
}

struct Likeness {
    /// Sorted. Other pairs have no label in common, and so no likeness.
    pairs: Vec<Pair>,
    /// For each two transitions with one label, the pair of their sources and that of their targets.
    steps: Vec<[usize; 2]>,
    scores: Vec<f64>,
}

impl Likeness {
    fn new(sides: [&Dfa; 2], budget: &Budget) -> Result<Self, Exhausted> {
        let mut by_label = vec![Vec::new(); sides[1].alphabet().len()];
        sides[1]
            .graph()
            .transitions()
            .for_each(|(source, symbol, target)| by_label[symbol.index()].push([source, target]));
        let (translation, mut ends) =
            (sides[0].alphabet().translation_to(sides[1].alphabet()), Vec::<[Pair; 2]>::new());
        for (source, symbol, target) in sides[0].graph().transitions() {
            let others =
                translation[symbol.index()].map_or(&[][..], |symbol| &by_label[symbol.index()]);
            budget.hold(120 * (ends.len() + others.len()))?;
            ends.extend(others.iter().map(|&[from, to]| [[source, from], [target, to]]));
        }
        let mut pairs = ends.as_flattened().to_vec();
        pairs.sort_unstable();
        pairs.dedup();
        let steps = ends
            .iter()
            .map(|ends| ends.map(|end| pairs.partition_point(|&pair| pair < end)))
            .collect();
        let mut likeness = Self { scores: Vec::new(), pairs, steps };
        let (forwards, backwards) =
            (likeness.solve(sides, 0, budget)?, likeness.solve(sides, 1, budget)?);
        likeness.scores = forwards.iter().zip(backwards).map(|(a, b)| (a + b) / 2.0).collect();
        Ok(likeness)
    }

    /// Likeness by the transitions that have a pair at their end number `near`.
    fn solve(&self, sides: [&Dfa; 2], near: usize, budget: &Budget) -> Result<Vec<f64>, Exhausted> {
        let graphs =
            sides.map(|dfa| if near == 0 { dfa.graph().clone() } else { dfa.graph().reversed() });
        let translations =
            [0, 1].map(|side| sides[side].alphabet().translation_to(sides[1 - side].alphabet()));
        let unmatched = |pair: Pair, side: usize| {
            let has_partner = |symbol: Symbol| {
                translations[side][symbol.index()].is_some_and(|other| {
                    graphs[1 - side].successors(pair[1 - side], other).next().is_some()
                })
            };
            graphs[side].edges(pair[side]).iter().filter(|edge| !has_partner(edge.symbol)).count()
        };
        let mut divisors = Vec::with_capacity(self.pairs.len());
        for &pair in &self.pairs {
            budget.spend(graphs[0].edges(pair[0]).len() + graphs[1].edges(pair[1]).len())?;
            divisors.push(2.0 * (unmatched(pair, 0) + unmatched(pair, 1)) as f64);
        }
        self.steps.iter().for_each(|step| divisors[step[near]] += 2.0);
        let mut scores = vec![0.0; self.pairs.len()];
        for _ in 0..ROUNDS {
            budget.spend(self.steps.len())?;
            let mut next = vec![0.0; scores.len()];
            self.steps.iter().for_each(|step| {
                next[step[near]] +=
                    (1.0 + ATTENUATION * scores[step[1 - near]]) / divisors[step[near]]
            });
            scores = next;
        }
        Ok(scores)
    }

    /// The pairs that are among the likest, and far ahead of any other for either of their states.
    fn landmarks(&self, sides: [&Dfa; 2]) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.pairs.len()).collect();
        order.sort_by(|&a, &b| self.scores[b].total_cmp(&self.scores[a]));
        let mut best_two = sides.map(|dfa| vec![Vec::new(); dfa.state_count()]);
        for &index in &order {
            for side in [0, 1] {
                let best = &mut best_two[side][self.pairs[index][side].index()];
                best.extend((best.len() < 2).then_some(index));
            }
        }
        let leads = |index: usize, side: usize| {
            let mut rivals = best_two[side][self.pairs[index][side].index()]
                .iter()
                .filter(|&&rival| rival != index);
            rivals.all(|&rival| self.scores[index] >= LANDMARK_LEAD * self.scores[rival])
        };
        order.truncate(order.len().div_ceil(LANDMARK_SHARE));
        order.into_iter().filter(|&index| leads(index, 0) && leads(index, 1)).collect()
    }

    /// For each state of the reference, its partner. The matching grows from the initial states
    /// and the landmarks, along transitions with equal labels, by the likest pair that is free.
    /// Where it ends, it starts anew: a part that repeats has no landmark.
    fn partners(
        &self,
        sides: [&Dfa; 2],
        budget: &Budget,
    ) -> Result<Vec<Option<StateId>>, Exhausted> {
        let mut neighbours = vec![Vec::new(); self.pairs.len()];
        for &[source, target] in &self.steps {
            neighbours[source].push((target, true));
            neighbours[target].push((source, false));
        }
        let (mut partners, mut is_taken) =
            (vec![None; sides[0].state_count()], vec![false; sides[1].state_count()]);
        // Going forwards a pair has one successor for a label, so those come before predecessors.
        let entry =
            |rank: u8, index: usize| (rank, self.scores[index].to_bits(), std::cmp::Reverse(index));
        let start = self.pairs.binary_search(&[Dfa::START; 2]).ok();
        let seeds = self.landmarks(sides).into_iter().chain(start).map(|index| entry(3, index));
        let last_resorts = (0..self.pairs.len()).map(|index| entry(0, index));
        let mut queue: BinaryHeap<_> = seeds.chain(last_resorts).collect();
        while let Some((_, _, std::cmp::Reverse(index))) = queue.pop() {
            let [reference, model] = self.pairs[index];
            if partners[reference.index()].is_none() && !is_taken[model.index()] {
                (partners[reference.index()], is_taken[model.index()]) = (Some(model), true);
                budget.spend(neighbours[index].len())?;
                queue.extend(
                    neighbours[index]
                        .iter()
                        .map(|&(other, is_successor)| entry(1 + u8::from(is_successor), other)),
                );
            }
        }
        Ok(partners)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::models::automata::testing::{nfa, seeded, small_nfa};
    use crate::models::automata::{Nfa, determinise};

    fn dfa(nfa: &Nfa) -> Dfa {
        determinise(nfa, 100, &Budget::unlimited()).unwrap()
    }

    #[test]
    fn likeness_solves_the_equations() {
        let sides = [nfa(&[(0, "a", 0)], &[0]), nfa(&[(0, "a", 0), (0, "b", 0)], &[0])]
            .map(|side| dfa(&side));
        // One matched pair and one unmatched transition: S = (1 + 0.6 S) / 4.
        let scores = Likeness::new([&sides[0], &sides[1]], &Budget::unlimited()).unwrap().scores;
        assert!((scores[0] - 1.0 / 3.4).abs() < 1e-12, "{scores:?}");
    }

    #[test]
    fn a_wrong_first_step_does_not_hide_that_the_rest_is_right() {
        let rest = [(1, "b", 2), (2, "c", 3), (3, "d", 1), (3, "e", 4)];
        let reference = dfa(&nfa(&[&[(0, "a", 1)][..], &rest].concat(), &[4]));
        let model = dfa(&nfa(&[&[(0, "x", 1), (2, "y", 2)][..], &rest].concat(), &[4]));
        let found = score([&reference, &model], &Budget::unlimited()).unwrap();
        assert_eq!((found.precision, found.recall), (Some(4.0 / 6.0), Some(4.0 / 5.0)));
    }

    #[test]
    fn a_wrong_step_does_not_hide_a_part_that_repeats() {
        let chain = |word: &'static str| {
            let steps: Vec<_> =
                (0..word.len()).map(|at| (at as _, &word[at..=at], at as u32 + 1)).collect();
            dfa(&nfa(&steps, &[word.len() as _]))
        };
        for (reference, model) in [("xababab", "yababab"), ("abcxdedede", "abcydedede")] {
            let found = score([&chain(reference), &chain(model)], &Budget::unlimited()).unwrap();
            let length = reference.len() as f64;
            assert_eq!(found.recall, Some((length - 1.0) / length), "{reference}");
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn an_automaton_matches_itself_wholly(nfa in small_nfa()) {
            let found = score([&dfa(&nfa); 2], &Budget::unlimited()).unwrap();
            prop_assert!(found.f1.is_none_or(|f1| f1 == 1.0), "{found:?}");
        }
    }
}
