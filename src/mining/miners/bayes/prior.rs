//! What states and transitions are expected to be like, and how that is learned from the traces.

use libm::{exp, lgamma, log};

use super::model::Model;
use super::tree::{Counts, Tally};
use crate::base::stats::log_rising;

/// A state's sum over the labels that it may have unseen ends at this many of them.
const MAX_UNSEEN_LABELS: u32 = 64;
/// A term of that sum that is this much below the largest, in nats, ends it too.
const NEGLIGIBLE: f64 = 8.0;

/// A state allows some of the labels, and perhaps the end. Its odds among those follow a Dirichlet
/// distribution. A transition is a loop, or else draws its target by a Pitman–Yor process.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Prior {
    /// The size of the alphabet.
    pub labels: u32,
    /// The Dirichlet weight of an allowed label. The larger it is, the more even are the odds.
    pub label_weight: f64,
    /// The same for the end, as a multiple of a label's.
    pub stop_ratio: f64,
    /// The odds that a state accepts.
    pub accepting_odds: f64,
    /// The share of labels that a state allows follows a beta distribution with these two weights.
    pub allowed_weight: f64,
    pub forbidden_weight: f64,
    /// The odds that a transition is a loop.
    pub loop_odds: f64,
    /// The larger this is, the more readily a transition leads to a new state.
    pub novelty: f64,
    /// The larger this is, the more states there are that only one transition leads to.
    pub discount_odds: f64,
}

/// The figures that are fitted.
const FIGURES: [fn(&mut Prior) -> &mut f64; 8] = [
    |prior| &mut prior.label_weight,
    |prior| &mut prior.stop_ratio,
    |prior| &mut prior.accepting_odds,
    |prior| &mut prior.allowed_weight,
    |prior| &mut prior.forbidden_weight,
    |prior| &mut prior.loop_odds,
    |prior| &mut prior.novelty,
    |prior| &mut prior.discount_odds,
];
/// Fitting tries coarse steps, and then finer ones.
const FACTORS: [f64; 4] = [2.0, 0.5, 1.4, 1.0 / 1.4];

fn chance(odds: f64) -> f64 {
    odds / (1.0 + odds)
}

fn log_beta(a: f64, b: f64) -> f64 {
    lgamma(a) + lgamma(b) - lgamma(a + b)
}

fn log_sum(a: f64, b: f64) -> f64 {
    a.max(b) + libm::log1p(exp(-(a - b).abs()))
}

impl Prior {
    /// What is assumed before any trace is seen. A state allows about two labels.
    pub fn vague(labels: usize) -> Self {
        Self {
            labels: labels as u32,
            label_weight: 2.0,
            stop_ratio: 1.0,
            accepting_odds: 1.0,
            allowed_weight: 2.0,
            forbidden_weight: (labels as f64 - 2.0).max(0.5),
            loop_odds: 0.1,
            novelty: 10.0,
            discount_odds: 0.5,
        }
    }

    pub fn stop_weight(&self) -> f64 {
        self.stop_ratio * self.label_weight
    }

    /// The part of the logarithm of a state's evidence that does not depend on how its visits are
    /// shared out. It sums over all that the state may allow besides what was seen.
    pub fn log_support(&self, tally: Tally) -> f64 {
        let accepting = chance(self.accepting_odds);
        let if_accepting = || log(accepting) + self.log_label_sets(tally, self.stop_weight());
        let if_rejecting = || log(1.0 - accepting) + self.log_label_sets(tally, 0.0);
        match (tally.stops > 0, tally.rejects) {
            (true, _) => if_accepting(),
            (false, true) => if_rejecting(),
            (false, false) => log_sum(if_accepting(), if_rejecting()),
        }
    }

    /// [`Prior::log_support`] takes at most about as long as this many steps of the search.
    pub fn steps_for_support(&self) -> usize {
        4 * (1 + self.labels.min(MAX_UNSEEN_LABELS) as usize)
    }

    /// The sum over how many further labels the state allows, and which.
    fn log_label_sets(&self, tally: Tally, stop_weight: f64) -> f64 {
        if tally.visits == 0 {
            return 0.0;
        }
        let unseen = self.labels - tally.labels;
        let mut allowed = self.allowed_weight + f64::from(tally.labels);
        let mut forbidden = self.forbidden_weight + f64::from(unseen);
        let mut log_sets =
            log_beta(allowed, forbidden) - log_beta(self.allowed_weight, self.forbidden_weight);
        let log_odds = |labels: u32| {
            -log_rising(stop_weight + self.label_weight * f64::from(labels), tally.visits)
        };
        let mut total = log_sets + log_odds(tally.labels);
        for more in 1..=unseen.min(MAX_UNSEEN_LABELS) {
            forbidden -= 1.0;
            log_sets += log(f64::from(unseen - more + 1) / f64::from(more) * allowed / forbidden);
            allowed += 1.0;
            let term = log_sets + log_odds(tally.labels + more);
            if term < total - NEGLIGIBLE {
                break;
            }
            total = log_sum(total, term);
        }
        total
    }

    /// A transition's target is drawn from an urn, in which a state has about one ticket for each
    /// transition that enters it. This gives the logarithm of its tickets.
    pub fn log_tickets(&self, entries: u32) -> f64 {
        log(f64::from(entries.max(1)) - self.discount())
    }

    /// The same for a loop, where all states together have so many entries.
    pub fn log_loop_tickets(&self, all_entries: u32) -> f64 {
        log(self.loop_odds * (self.novelty + f64::from(all_entries)))
    }

    fn discount(&self) -> f64 {
        chance(self.discount_odds)
    }

    /// The logarithm of the chance that the model's transitions have their targets.
    pub fn log_targets(&self, model: &Model) -> f64 {
        let entries = model.entries();
        let drawn: u32 = entries.iter().sum();
        let loops = model.edges.len() as u32 + 1 - drawn;
        let is_loop = chance(self.loop_odds);
        let discount = self.discount();
        let kinds = f64::from(loops) * log(is_loop) + f64::from(drawn - 1) * log(1.0 - is_loop);
        let new_states = entries.len() as u32 - 1;
        let firsts = f64::from(new_states) * log(discount)
            + log_rising(self.novelty / discount + 1.0, new_states);
        let repeats: f64 = entries.iter().map(|&count| log_rising(1.0 - discount, count - 1)).sum();
        kinds + firsts + repeats - log_rising(self.novelty + 1.0, drawn - 1)
    }

    /// The logarithm of the chance that states go on and end as these do.
    pub fn log_counts(&self, counts: &Counts) -> f64 {
        let of_state =
            |&tally: &Tally| self.log_support(tally) + log_rising(self.stop_weight(), tally.stops);
        let of_label = |&count: &u32| log_rising(self.label_weight, count);
        counts.states.iter().map(of_state).sum::<f64>()
            + counts.labels.iter().map(of_label).sum::<f64>()
    }

    /// Scales each figure up or down for as long as that raises `log_evidence`.
    pub fn fitted(mut self, log_evidence: impl Fn(&Self) -> f64) -> Self {
        let mut vague = Self::vague(self.labels as usize);
        let centres = FIGURES.map(|figure| *figure(&mut vague));
        // A few states say little, so each figure has a log-normal prior around its vague value.
        let merit = |mut prior: Self| {
            let distances = FIGURES.iter().zip(centres).map(|(it, at)| log(*it(&mut prior) / at));
            let penalty: f64 = distances.map(|distance| distance * distance / 2.0).sum();
            log_evidence(&prior) - penalty
        };
        let mut best = merit(self);
        for factor in FACTORS {
            for figure in FIGURES {
                loop {
                    let mut moved = self;
                    *figure(&mut moved) *= factor;
                    match merit(moved) {
                        found if found > best => (self, best) = (moved, found),
                        _ => break,
                    }
                }
            }
        }
        self
    }
}
