//! Nearly uniform words from an NFA, by sequential Monte Carlo.
//!
//! Drawing paths would favour words that have many. Instead a population of prefixes grows,
//! steered by the bounds on what can follow them, and resampling corrects for the bounds' slack.
//! A draw that meets no slack is exactly uniform. Any other has a bias of unknown size.

use super::prospects::{Prospect, Prospects, ROUNDING};
use super::tally::Draw;
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;
use crate::models::automata::{Lengths, Symbol};

const POPULATION: usize = 32;

struct Particle {
    word: Vec<Symbol>,
    prospect: Prospect,
    /// After resampling, how many members of the population it stands for.
    weight: f64,
}

/// Replaces `word` with a fresh draw.
pub(super) fn draw(
    prospects: &Prospects,
    lengths: Lengths,
    stream: &mut Stream,
    word: &mut Vec<Symbol>,
    budget: &Budget,
) -> Result<Draw, Exhausted> {
    let starts = prospects.at_start(lengths, stream);
    let total = starts.iter().map(|start| prospects.bound(start)).sum();
    let particle = |prospect: Prospect| {
        let weight = prospects.bound(&prospect).share_of(total).unwrap_or(0.0);
        Particle { word: Vec::new(), prospect, weight }
    };
    let mut population = Vec::from_iter(starts.into_iter().map(particle));
    let mut draw = Draw::Fair;
    while population.iter().any(|particle| particle.prospect.rest > 0) {
        resample(&mut population, stream);
        let weight_before = total_weight(&population);
        population = extend(prospects, population, budget)?;
        if total_weight(&population) < weight_before * (1.0 - ROUNDING) {
            draw = Draw::Doubtful;
        }
    }
    let chosen = stream.weighted(population.iter().map(|particle| particle.weight));
    *word = population.swap_remove(chosen).word;
    Ok(draw)
}

/// Each unfinished particle, one label longer in each way that can still be accepted.
fn extend(
    prospects: &Prospects,
    population: Vec<Particle>,
    budget: &Budget,
) -> Result<Vec<Particle>, Exhausted> {
    let mut longer = Vec::new();
    for particle in population {
        if particle.prospect.rest == 0 {
            longer.push(particle);
            continue;
        }
        let bound = prospects.bound(&particle.prospect);
        for (symbol, prospect) in prospects.after(&particle.prospect, budget)? {
            let share = prospects.bound(&prospect).share_of(bound).unwrap_or(0.0);
            let word = [&particle.word[..], &[symbol]].concat();
            longer.push(Particle { word, prospect, weight: particle.weight * share });
        }
    }
    Ok(longer)
}

/// Systematic resampling: evenly spaced picks along the weights, from one random offset.
fn resample(population: &mut Vec<Particle>, stream: &mut Stream) {
    let total = total_weight(population);
    let mut position = stream.unit();
    population.retain_mut(|particle| {
        let before = position.floor();
        position += particle.weight / total * POPULATION as f64;
        particle.weight = position.floor() - before;
        particle.weight > 0.0
    });
}

fn total_weight(population: &[Particle]) -> f64 {
    population.iter().map(|particle| particle.weight).sum()
}
