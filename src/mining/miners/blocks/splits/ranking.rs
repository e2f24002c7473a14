//! Finding the splits of a sample that have the best guesses.
//!
//! Hundreds of recipes get a quick guess, and only the best few are made into splits.

use rustc_hash::FxHashSet;

use super::Split;
use super::guesses::{Guesser, Steps};
use super::recipes::{Cut, Recipe, Recipes};
use crate::mining::miners::blocks::bits::times_log2;
use crate::mining::miners::blocks::sample::{Chain, Compact};

/// How many of the best lists, choices and loops are proposed.
const PROPOSED: [usize; 3] = [4, 2, 2];
const CUTS_POLISHED: usize = 2;
const POLISHING_ROUNDS: usize = 3;
/// As a share of the largest terms of a guess, this is far more than any error of rounding.
const ROUNDING: f64 = 1e-9;

enum Source {
    Recipe(Recipe),
    /// The cuts that polishing found.
    Polished(Vec<u32>),
}

/// A split that may not have been made yet. Several may turn out to be the same.
struct Candidate {
    source: Source,
    quick_bits: f64,
}

impl Candidate {
    /// Its place in [`PROPOSED`].
    fn kind(&self) -> usize {
        match self.source {
            Source::Recipe(Recipe::List(_)) | Source::Polished(_) => 0,
            Source::Recipe(Recipe::Alt(_)) => 1,
            Source::Recipe(Recipe::Loop(..)) => 2,
        }
    }

    fn split(&self, recipes: &Recipes) -> Split {
        match &self.source {
            Source::Recipe(recipe) => recipes.split(*recipe),
            Source::Polished(cuts) => Split::List(cuts.clone()),
        }
    }
}

/// The best few splits of each kind that up to `max_pivots` items suggest, the likeliest first.
pub(in crate::mining::miners::blocks) fn propose(
    compact: &Compact,
    max_pivots: usize,
) -> Vec<Split> {
    let mut whole = Chain::new(compact.width);
    let steps = Steps::new(compact, &mut whole);
    let mut proposer = Proposer::new(compact, &steps, &whole, max_pivots);
    proposer.add_all();
    proposer.best(PROPOSED)
}

/// The size of the tables that [`propose`] makes.
pub(in crate::mining::miners::blocks) fn bytes_to_propose(
    compact: &Compact,
    max_pivots: usize,
) -> usize {
    let items: usize = compact.runs.iter().map(|(run, _)| run.len()).sum();
    let per_run = 200 + 12 * compact.width.min(max_pivots);
    20 * compact.width.pow(2) + 24 * items + per_run * compact.runs.len()
}

struct Proposer<'a> {
    recipes: Recipes<'a>,
    guesser: Guesser<'a>,
    /// Their order settles ties.
    candidates: Vec<Candidate>,
    /// Quick guesses that differ by no more than this may be in the wrong order.
    tolerance: f64,
}

impl<'a> Proposer<'a> {
    fn new(compact: &'a Compact, steps: &'a Steps, whole: &'a Chain, max_pivots: usize) -> Self {
        Self {
            recipes: Recipes::new(compact, whole, max_pivots),
            guesser: Guesser::new(compact, steps),
            candidates: Vec::new(),
            tolerance: ROUNDING * (1.0 + times_log2(steps.total())),
        }
    }

    fn add_all(&mut self) {
        self.add_lists();
        for split in self.best([CUTS_POLISHED, 0, 0]) {
            if let Split::List(cuts) = split {
                self.polish(&cuts);
            }
        }
        self.add_alts();
        self.add_loops();
    }

    fn add_lists(&mut self) {
        let cuts = self.recipes.cuts();
        let mut guesses = vec![None; cuts.len()];
        let mut order = Vec::from_iter(0..cuts.len());
        order.sort_by_key(|&index| neighbourhood(cuts[index]));
        for index in order {
            guesses[index] = self.guesser.of_list(&self.recipes.places(cuts[index]));
        }
        let recipes = cuts.into_iter().map(Recipe::List);
        self.candidates.extend(recipes.zip(guesses).filter_map(|(it, bits)| candidate(it, bits)));
    }

    /// Moves each cut to where the counts of the two halves like it best.
    fn polish(&mut self, cuts: &[u32]) {
        self.guesser.of_list(cuts);
        for _ in 0..POLISHING_ROUNDS {
            let moved = self.guesser.better_cuts();
            let Some(quick_bits) = self.guesser.of_list(&moved) else { return };
            let is_same = |other: &Candidate| {
                (other.quick_bits - quick_bits).abs() <= self.tolerance
                    && matches!(other.split(&self.recipes), Split::List(cuts) if cuts == moved)
            };
            if self.candidates.iter().any(is_same) {
                return;
            }
            self.candidates.push(Candidate { source: Source::Polished(moved), quick_bits });
        }
    }

    fn add_alts(&mut self) {
        for test in self.recipes.tests() {
            let bits = self.guesser.of_alt(&self.recipes.sides(test));
            self.candidates.extend(candidate(Recipe::Alt(test), bits));
        }
    }

    fn add_loops(&mut self) {
        for seam in self.recipes.seams() {
            for pieces in self.recipes.piece_counts(seam) {
                let recipe = Recipe::Loop(seam, pieces);
                let split = self.recipes.split(recipe);
                let repeats =
                    matches!(&split, Split::Loop(ends) if ends.iter().any(|it| it.len() > 1));
                self.candidates
                    .extend(candidate(recipe, repeats.then(|| self.guesser.plain(&split))));
            }
            let bits = self.guesser.of_loop(|a, b| self.recipes.is_seam(seam, a, b));
            self.candidates.extend(candidate(Recipe::Loop(seam, 1), bits));
        }
    }

    /// So many different splits of each kind, in the order of their plain guesses.
    fn best(&mut self, mut room: [usize; 3]) -> Vec<Split> {
        let mut ranked = Vec::from_iter(self.candidates.iter().enumerate());
        ranked.sort_by(|a, b| a.1.quick_bits.total_cmp(&b.1.quick_bits));
        let mut best = Vec::new();
        for close in ranked.chunk_by_mut(|a, b| b.1.quick_bits - a.1.quick_bits <= self.tolerance) {
            close.sort_by_key(|&(number, _)| number);
            let mut seen = FxHashSet::default();
            let mut splits = Vec::new();
            for (_, candidate) in close.iter().filter(|(_, it)| room[it.kind()] > 0) {
                let split = candidate.split(&self.recipes);
                if close.len() == 1 || (!seen.contains(&split) && seen.insert(split.clone())) {
                    splits.push((0.0, candidate.kind(), split));
                }
            }
            if splits.len() > 1 {
                splits.iter_mut().for_each(|(bits, _, split)| *bits = self.guesser.plain(split));
                splits.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
            for (_, kind, split) in splits {
                if room[kind] > 0 {
                    room[kind] -= 1;
                    best.push(split);
                }
            }
        }
        best
    }
}

fn candidate(recipe: Recipe, quick_bits: Option<f64>) -> Option<Candidate> {
    Some(Candidate { source: Source::Recipe(recipe), quick_bits: quick_bits? })
}

/// Sorted by this, most cuts lie near the ones before them, which makes their guesses quick.
fn neighbourhood(cut: Cut) -> impl Ord {
    match cut {
        Cut::Beside { pivot, is_absent_first, is_last_use, is_after } => {
            Some((pivot, is_absent_first, is_last_use != is_absent_first, is_after))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::super::MAX_PIVOTS;
    use super::*;
    use crate::mining::miners::blocks::sample::Sample;
    use crate::models::automata::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn quick_guesses_rank_splits_as_plain_ones_do(runs in vec((vec(0..5u32, 0..9), 1..40u32), 2..12)) {
            let sample = Sample::from_iter(runs.iter().map(|(items, weight)| (&items[..], *weight)));
            let compact = Compact::new(&sample);
            let mut whole = Chain::new(compact.width);
            let steps = Steps::new(&compact, &mut whole);
            let mut proposer = Proposer::new(&compact, &steps, &whole, MAX_PIVOTS);
            proposer.add_all();
            for candidate in &proposer.candidates {
                let plain = proposer.guesser.plain(&candidate.split(&proposer.recipes));
                prop_assert!((plain - candidate.quick_bits).abs() < proposer.tolerance / 100.0);
            }
            let quickly = proposer.best(PROPOSED);
            proposer.tolerance = f64::INFINITY;
            prop_assert_eq!(quickly, proposer.best(PROPOSED));
        }
    }
}
