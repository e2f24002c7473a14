//! Random walks that stop within the bound, for estimates under the measure `walk`.

use super::Language;
use super::drawing::{Drawer, Weighing};
use super::tally::Draw;
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;
use crate::models::automata::{Nfa, Symbol, by_symbol};

/// One draw gives up on walks after so many steps.
const MAX_STEPS: usize = 5_000_000;

/// Draws from a language that has a trace within the bound.
pub(super) struct Walker<'a> {
    language: &'a Language,
    max_length: usize,
    /// It gives some other trace when no walk stops in time.
    stand_in: Option<Box<Drawer<'a>>>,
}

impl<'a> Walker<'a> {
    pub fn new(language: &'a Language, max_length: usize) -> Self {
        Self { language, max_length, stand_in: None }
    }

    /// Replaces `word` with a fresh draw.
    pub fn draw(
        &mut self,
        stream: &mut Stream,
        word: &mut Vec<Symbol>,
        budget: &Budget,
    ) -> Result<Draw, Exhausted> {
        let steps_before = budget.steps();
        while budget.steps() - steps_before < MAX_STEPS {
            if walk(self.language.nfa(), self.max_length, stream, word, budget)? {
                return Ok(Draw::Fair);
            }
        }
        if self.stand_in.is_none() {
            let drawer = Drawer::new(self.language, Weighing::Length, self.max_length, budget)?;
            self.stand_in = drawer.map(Box::new);
        }
        let stand_in = self.stand_in.as_mut().expect("the language has a trace within the bound");
        stand_in.draw(stream, word, budget)?;
        Ok(Draw::Doubtful)
    }
}

/// One random walk on the DFA of `nfa`, built as it goes. Says whether it stopped in time.
fn walk(
    nfa: &Nfa,
    max_length: usize,
    stream: &mut Stream,
    word: &mut Vec<Symbol>,
    budget: &Budget,
) -> Result<bool, Exhausted> {
    word.clear();
    let mut states = nfa.initial().to_vec();
    let mut edges = Vec::new();
    while word.len() <= max_length {
        nfa.graph().collect_edges(&states, &mut edges);
        budget.spend(1 + edges.len())?;
        let choices = by_symbol(&edges).count() + usize::from(nfa.any_accepting(&states));
        let Some((symbol, run)) = by_symbol(&edges).nth(stream.below(choices)) else {
            return Ok(true);
        };
        word.push(symbol);
        states.clear();
        states.extend(run.iter().map(|edge| edge.target));
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Seed;
    use crate::models::automata::testing::nfa;

    #[test]
    fn a_lock_that_no_walk_opens_gives_a_doubtful_trace() {
        let steps = (0..60).flat_map(|state| [(state, "right", state + 1), (state, "wrong", 0)]);
        let budget = Budget::unlimited();
        let lock = Language::new(&nfa(&Vec::from_iter(steps), &[60]), &budget).unwrap();
        let mut word = Vec::new();
        let draw = Walker::new(&lock, 100).draw(&mut Seed::new(1).stream(), &mut word, &budget);
        assert_eq!(draw, Ok(Draw::Doubtful));
        assert_eq!(lock.nfa().accepts(word.into_iter().map(Some), &budget), Ok(true));
    }
}
