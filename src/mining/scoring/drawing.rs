//! Random traces of a language, for estimates.

use super::Language;
use super::particles::ParticleSampler;
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;
use crate::models::automata::{Lengths, Nfa, StateId, Symbol, WordSampler, by_symbol};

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
    Particles(ParticleSampler<'a>, Lengths),
    Walks(&'a Nfa, usize),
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
                return Ok(nfa
                    .accepting_states()
                    .any(in_reach)
                    .then_some(Self::Walks(nfa, max_length)));
            }
        };
        match language.dfa().map(|dfa| WordSampler::new(dfa, max_length, budget)) {
            Some(Err(Exhausted::Memory)) | None => {
                Ok(ParticleSampler::new(language.smallest(), max_length, budget)?
                    .map(|s| Self::Particles(s, lengths)))
            }
            Some(sampler) => Ok(sampler?.map(|s| Self::Counted(s, lengths))),
        }
    }

    /// Replaces `word` with a fresh draw.
    pub fn draw(
        &self,
        stream: &mut Stream,
        word: &mut Vec<Symbol>,
        budget: &Budget,
    ) -> Result<(), Exhausted> {
        match self {
            Self::Counted(sampler, lengths) => sampler.draw(*lengths, stream, word),
            Self::Particles(sampler, lengths) => sampler.draw(*lengths, stream, word, budget)?,
            Self::Walks(nfa, max_length) => while !walk(nfa, *max_length, stream, word, budget)? {},
        }
        budget.spend(1 + word.len())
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
