//! Nearly uniform words from an NFA that is too large to determinise.
//!
//! Drawing paths would favour words that have many. Instead a population of prefixes grows
//! through the DFA, which is built only where they go (sequential Monte Carlo). An upper bound
//! on the words that can follow a prefix steers them, and resampling corrects for its slack.
//! With one path for each word the draws are exactly uniform; otherwise the bias shrinks with
//! the size of the population.

use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;
use crate::models::automata::{Lengths, Nfa, StateId, SuffixCounts, Symbol, Weight, by_symbol};

const POPULATION: usize = 32;

pub(super) struct ParticleSampler<'a> {
    nfa: &'a Nfa,
    counts: SuffixCounts,
    feasible: Vec<(usize, Weight)>,
}

struct Particle {
    word: Vec<Symbol>,
    states: Vec<StateId>,
    /// Labels that the word still lacks.
    rest: usize,
    /// After resampling, how many members of the population it stands for.
    weight: f64,
}

impl<'a> ParticleSampler<'a> {
    pub fn new(
        nfa: &'a Nfa,
        max_length: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Exhausted> {
        let counts = SuffixCounts::new(nfa, max_length, budget)?;
        let feasible = counts.feasible_lengths(nfa.initial());
        Ok((!feasible.is_empty()).then_some(Self { nfa, counts, feasible }))
    }

    pub fn draw(
        &self,
        lengths: Lengths,
        stream: &mut Stream,
        word: &mut Vec<Symbol>,
        budget: &Budget,
    ) -> Result<(), Exhausted> {
        let targets = match lengths {
            Lengths::Even => {
                std::slice::from_ref(&self.feasible[stream.below(self.feasible.len())])
            }
            Lengths::ByCount => &self.feasible,
        };
        let total = targets.iter().map(|&(_, count)| count).sum();
        let start = |&(rest, count): &(usize, Weight)| Particle {
            word: Vec::new(),
            states: self.nfa.initial().to_vec(),
            rest,
            weight: count.share_of(total).unwrap_or(0.0),
        };
        let mut population: Vec<Particle> = targets.iter().map(start).collect();
        while population.iter().any(|particle| particle.rest > 0) {
            resample(&mut population, stream);
            population = self.extend(population, budget)?;
        }
        let chosen = stream.weighted(population.iter().map(|particle| particle.weight));
        *word = population.swap_remove(chosen).word;
        Ok(())
    }

    /// Each unfinished particle, one label longer in each way that can still be accepted.
    fn extend(
        &self,
        population: Vec<Particle>,
        budget: &Budget,
    ) -> Result<Vec<Particle>, Exhausted> {
        let (mut longer, mut edges) = (Vec::new(), Vec::new());
        for particle in population {
            let Some(rest) = particle.rest.checked_sub(1) else {
                longer.push(particle);
                continue;
            };
            let bound = self.counts.of_any(&particle.states, particle.rest);
            self.nfa.graph().collect_edges(&particle.states, &mut edges);
            budget.spend(particle.states.len() + edges.len())?;
            for (symbol, run) in by_symbol(&edges) {
                let useful = |&state: &StateId| !self.counts.of_state(state, rest).is_zero();
                let states: Vec<_> = run.iter().map(|edge| edge.target).filter(useful).collect();
                if !states.is_empty() {
                    let share = self.counts.of_any(&states, rest).share_of(bound);
                    longer.push(Particle {
                        word: [&particle.word[..], &[symbol]].concat(),
                        states,
                        rest,
                        weight: particle.weight * share.unwrap_or(0.0),
                    });
                }
            }
        }
        Ok(longer)
    }
}

/// Systematic resampling: evenly spaced picks along the weights, from one random offset.
fn resample(population: &mut Vec<Particle>, stream: &mut Stream) {
    let total: f64 = population.iter().map(|particle| particle.weight).sum();
    let mut position = stream.unit();
    population.retain_mut(|particle| {
        let before = position.floor();
        position += particle.weight / total * POPULATION as f64;
        particle.weight = position.floor() - before;
        particle.weight > 0.0
    });
}
