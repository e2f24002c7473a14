//! Random traces of a language, for estimates.

use super::prospects::Prospects;
use super::rejection::RejectionSampler;
use super::tally::{Draw, Tally};
use super::{Language, cost, particles, walking};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;
use crate::models::automata::{Lengths, StateId, Symbol, WordSampler};

/// How likely each trace of a language is.
#[derive(Clone, Copy, Debug)]
pub(super) enum Weighing {
    /// Each length counts equally, and so does each trace of a length.
    Length,
    /// Each trace counts equally.
    Trace,
    /// Traces count as a random walk finds them.
    Walk,
}

/// Draws traces as they are weighed.
pub(super) enum Drawer<'a> {
    Counted(WordSampler<'a>, Lengths),
    Undetermined(NfaSampler<'a>),
    Walks(Walker<'a>),
}

impl<'a> Drawer<'a> {
    /// `None` if the language has no trace within the bound.
    pub fn new(
        language: &'a Language,
        weighing: Weighing,
        max_length: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Exhausted> {
        let nfa = language.nfa();
        let lengths = match weighing {
            Weighing::Length => Lengths::Even,
            Weighing::Trace => Lengths::ByCount,
            Weighing::Walk => {
                let distances = nfa.graph().distances_from(nfa.initial().iter().copied());
                let in_reach = |state: StateId| {
                    distances[state.index()].is_some_and(|d| d as usize <= max_length)
                };
                let walks = Self::Walks(Walker { language, max_length, stand_in: None });
                return Ok(nfa.accepting_states().any(in_reach).then_some(walks));
            }
        };
        match language.dfa().map(|dfa| WordSampler::new(dfa, max_length, budget)) {
            Some(Err(Exhausted::Memory)) | None => {
                let prospects = Prospects::new(language.smallest(), max_length, budget)?;
                let sampler =
                    prospects.map(|prospects| NfaSampler { prospects, lengths, rejection: None });
                Ok(sampler.map(Self::Undetermined))
            }
            Some(sampler) => Ok(sampler?.map(|s| Self::Counted(s, lengths))),
        }
    }

    /// Tests so many traces, or without a number as many as an estimate can afford.
    pub fn tally(
        mut self,
        draws: Option<usize>,
        stream: &mut Stream,
        budget: &Budget,
        mut passes: impl FnMut(&[Symbol]) -> Result<bool, Exhausted>,
    ) -> Result<Tally, Exhausted> {
        let steps_before = budget.steps();
        let is_enough = |drawn: usize| match draws {
            Some(wanted) => drawn >= wanted,
            None => cost::has_drawn_enough(drawn, budget.steps() - steps_before),
        };
        let (mut tally, mut word) = (Tally::default(), Vec::new());
        while !is_enough(tally.draws()) {
            let draw = self.draw(stream, &mut word, budget)?;
            tally.add(draw, passes(&word)?);
        }
        Ok(tally)
    }

    /// Replaces `word` with a fresh draw.
    pub fn draw(
        &mut self,
        stream: &mut Stream,
        word: &mut Vec<Symbol>,
        budget: &Budget,
    ) -> Result<Draw, Exhausted> {
        let mut draw = Draw::Fair;
        match self {
            Self::Counted(sampler, lengths) => sampler.draw(*lengths, stream, word),
            Self::Undetermined(sampler) => draw = sampler.draw(stream, word, budget)?,
            Self::Walks(walker) => draw = walker.draw(stream, word, budget)?,
        }
        budget.spend(1 + word.len())?;
        Ok(draw)
    }
}

/// Draws from an automaton whose words cannot be counted.
pub(super) struct NfaSampler<'a> {
    prospects: Prospects<'a>,
    lengths: Lengths,
    /// Particles are fair until a word shows several paths. From then on this is tried first.
    rejection: Option<RejectionSampler>,
}

impl NfaSampler<'_> {
    fn draw(
        &mut self,
        stream: &mut Stream,
        word: &mut Vec<Symbol>,
        budget: &Budget,
    ) -> Result<Draw, Exhausted> {
        let Some(rejection) = &mut self.rejection else {
            let draw = particles::draw(&self.prospects, self.lengths, stream, word, budget)?;
            self.rejection = (draw == Draw::Doubtful).then(RejectionSampler::default);
            return Ok(draw);
        };
        if rejection.draw(&self.prospects, self.lengths, stream, word, budget)? {
            return Ok(Draw::Fair);
        }
        // Even without slack this is no fair draw, since it may be of an easier length.
        particles::draw(&self.prospects, self.lengths, stream, word, budget)?;
        Ok(Draw::Doubtful)
    }
}

/// Draws by random walks from a language that has a trace within the bound.
pub(super) struct Walker<'a> {
    language: &'a Language,
    max_length: usize,
    /// It gives some other trace when no walk stops in time.
    stand_in: Option<Box<Drawer<'a>>>,
}

impl Walker<'_> {
    fn draw(
        &mut self,
        stream: &mut Stream,
        word: &mut Vec<Symbol>,
        budget: &Budget,
    ) -> Result<Draw, Exhausted> {
        if walking::draw(self.language.nfa(), self.max_length, stream, word, budget)? {
            return Ok(Draw::Fair);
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
        let mut drawer = Drawer::new(&lock, Weighing::Walk, 100, &budget).unwrap().unwrap();
        let draw = drawer.draw(&mut Seed::new(1).stream(), &mut word, &budget);
        assert_eq!(draw, Ok(Draw::Doubtful));
        assert_eq!(lock.nfa().accepts(word.into_iter().map(Some), &budget), Ok(true));
    }
}
