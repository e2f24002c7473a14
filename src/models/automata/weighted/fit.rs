//! Weights for any automaton, from how often its training traces take each transition.
//!
//! A trace with several accepting paths counts on each by that path's share of its chance. Those
//! shares depend on the weights, so counting and weighing then take turns, as in Baum–Welch.

use super::paths::{Paths, Reached};
use super::{Chances, Smoothing, Weighted};
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Nfa, Symbol, TraceSet, Weight};

/// The most times that the traces are counted.
const MAX_ROUNDS: usize = 10;
/// No further round starts after so many steps. A count, unlike a time, is the same everywhere.
const STEPS_FOR_ROUNDS: usize = 50_000_000;

impl Weighted {
    /// Weighs an automaton by the positive training traces that it accepts. Every trace that it
    /// accepts gets a chance above 0, and those chances sum to 1. The weights carry a smoothing.
    pub fn fit(model: &Nfa, training: &TraceSet, budget: &Budget) -> Result<Self, Exhausted> {
        let symbols = training.alphabet.translation_to(model.alphabet());
        let mut traces: Vec<&[Symbol]> = training.positive.iter().collect();
        budget.spend(training.positive.events() + model.transition_count())?;
        traces.sort_unstable();
        let prior = even_chances(model);
        let held = model.bytes() + 3 * prior.bytes() + size_of_val(&traces[..]);
        let mut chances = prior.clone();
        let (mut rounds, mut steps) = (0, 0);
        let tally = loop {
            let mut counter = Counter::new(model, &chances, held, budget);
            for copies in traces.chunk_by(|a, b| a == b) {
                counter.count(copies[0], &symbols, copies.len())?;
            }
            let tally = counter.tally;
            chances = posterior(model, &prior, &tally.counts);
            rounds += 1;
            steps += tally.steps;
            if !tally.is_ambiguous || rounds == MAX_ROUNDS || steps > STEPS_FOR_ROUNDS {
                break tally;
            }
        };
        let visits: Vec<f64> =
            model.graph().states().map(|state| tally.counts.total_in(model, state)).collect();
        let mut smoothing = Smoothing::estimate(training, &visits, tally.rejected);
        if chances.starts.iter().all(|&chance| chance == 0.0) {
            smoothing.escape_at_start = 1.0;
        }
        Ok(Self::new(model.clone(), chances, Some(smoothing)))
    }
}

/// Equal chances for all the options after which a trace can still be completed.
fn even_chances(model: &Nfa) -> Chances {
    let to_end = model.graph().reversed().distances_from(model.accepting_states());
    let is_live = |state: usize| f64::from(to_end[state].is_some());
    let options = Chances {
        starts: model.initial().iter().map(|state| is_live(state.index())).collect(),
        steps: model.transitions().map(|(_, _, target)| is_live(target.index())).collect(),
        stops: model.graph().states().map(|state| f64::from(model.is_accepting(state))).collect(),
    };
    normalised(model, options)
}

/// The frequencies after one further visit to each state, which is spread as `prior` says.
fn posterior(model: &Nfa, prior: &Chances, counts: &Chances) -> Chances {
    let sum = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a + b).collect();
    let counts = Chances {
        starts: sum(&prior.starts, &counts.starts),
        steps: sum(&prior.steps, &counts.steps),
        stops: sum(&prior.stops, &counts.stops),
    };
    normalised(model, counts)
}

fn normalised(model: &Nfa, mut counts: Chances) -> Chances {
    let starts: f64 = counts.starts.iter().sum();
    if starts > 0.0 {
        counts.starts.iter_mut().for_each(|count| *count /= starts);
    }
    for state in model.graph().states() {
        let total = counts.total_in(model, state);
        if total > 0.0 {
            counts.divide_in(model, state, total);
        }
    }
    counts
}

/// What one round has found.
struct Tally {
    counts: Chances,
    /// The number of traces without an accepting path.
    rejected: usize,
    /// Whether some trace has several accepting paths.
    is_ambiguous: bool,
    steps: usize,
}

/// Counts traces by the forward-backward algorithm.
struct Counter<'a> {
    model: &'a Nfa,
    chances: &'a Chances,
    paths: Paths<'a>,
    tally: Tally,
    /// What each prefix of the trace reaches, one prefix after the other.
    reached: Vec<Reached>,
    /// Where each prefix starts in `reached`, and then where the last one ends.
    bounds: Vec<usize>,
    /// For each entry of `reached`, how many copies of the trace pass through it.
    passing: Vec<f64>,
    /// Where each state stands in `reached`, for the prefix that was last counted.
    places: Vec<usize>,
    /// The bytes that the fit holds besides these lists.
    held: usize,
    budget: &'a Budget,
}

impl<'a> Counter<'a> {
    fn new(model: &'a Nfa, chances: &'a Chances, held: usize, budget: &'a Budget) -> Self {
        Self {
            model,
            chances,
            paths: Paths::new(model, chances),
            tally: Tally {
                counts: Chances::zeros(model),
                rejected: 0,
                is_ambiguous: false,
                steps: 0,
            },
            reached: Vec::new(),
            bounds: Vec::new(),
            passing: Vec::new(),
            places: vec![0; model.state_count()],
            held,
            budget,
        }
    }

    /// `symbols` has the model's symbol for each of the trace's.
    fn count(
        &mut self,
        trace: &[Symbol],
        symbols: &[Option<Symbol>],
        copies: usize,
    ) -> Result<(), Exhausted> {
        self.go_forward(trace.iter().map(|symbol| symbols[symbol.index()]))?;
        if !self.count_stops(trace.len(), copies) {
            self.tally.rejected += copies;
            return Ok(());
        }
        // The model accepts the trace, so it has each of its labels.
        for (length, symbol) in trace.iter().enumerate().rev() {
            if let Some(symbol) = symbols[symbol.index()] {
                self.count_steps(length, symbol)?;
            }
        }
        for place in self.prefix(0) {
            if let Ok(start) = self.model.initial().binary_search(&self.reached[place].0) {
                self.tally.counts.starts[start] += self.passing[place];
            }
        }
        let states_passed = self.passing.iter().filter(|&&copies| copies > 0.0).count();
        self.tally.is_ambiguous |= states_passed > trace.len() + 1;
        Ok(())
    }

    /// The places in `reached` of the prefix of this length.
    fn prefix(&self, length: usize) -> std::ops::Range<usize> {
        self.bounds[length]..self.bounds[length + 1]
    }

    fn go_forward(&mut self, trace: impl Iterator<Item = Option<Symbol>>) -> Result<(), Exhausted> {
        self.reached.clear();
        self.reached.extend(self.paths.start());
        self.bounds.clear();
        self.bounds.extend([0, self.reached.len()]);
        let mut next = Vec::new();
        for (length, symbol) in trace.enumerate() {
            let current = &self.reached[self.prefix(length)];
            self.tally.steps += self.paths.advance(current, symbol, &mut next, self.budget)?;
            self.reached.extend_from_slice(&next);
            self.bounds.push(self.reached.len());
            let lists = self.reached.len() * size_of::<(Reached, f64)>();
            self.budget.hold(self.held + lists + size_of_val(&self.bounds[..]))?;
        }
        Ok(())
    }

    /// Shares the copies among the states where the trace may stop, and says whether there are any.
    fn count_stops(&mut self, length: usize, copies: usize) -> bool {
        let last = self.prefix(length);
        let ends = &self.reached[last.clone()];
        let whole: Weight = ends.iter().map(|reached| self.paths.stopping(reached)).sum();
        self.passing.clear();
        self.passing.resize(self.reached.len(), 0.0);
        for (place, reached) in last.zip(ends) {
            let share = self.paths.stopping(reached).share_of(whole).unwrap_or(0.0);
            self.passing[place] = copies as f64 * share;
            self.tally.counts.stops[reached.0.index()] += self.passing[place];
        }
        !whole.is_zero()
    }

    /// Shares what passes each state after `symbol` among the transitions that led there from the
    /// prefix of this length.
    fn count_steps(&mut self, length: usize, symbol: Symbol) -> Result<(), Exhausted> {
        for place in self.prefix(length + 1) {
            self.places[self.reached[place].0.index()] = place;
        }
        let mut steps = 1;
        for place in self.prefix(length) {
            let (state, weight) = self.reached[place];
            for (number, target) in self.model.graph().numbered_on(state, symbol) {
                steps += 1;
                let arriving = weight.times_chance(self.chances.steps[number]);
                // Only a transition with a chance has put its target among the reached states.
                if arriving.is_zero() {
                    continue;
                }
                let after = self.places[target.index()];
                let share = arriving.share_of(self.reached[after].1).unwrap_or(0.0);
                let copies = self.passing[after] * share;
                self.passing[place] += copies;
                self.tally.counts.steps[number] += copies;
            }
        }
        self.budget.spend(steps)
    }
}
