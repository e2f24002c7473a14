//! How often traces take each start, transition and stop of an automaton.

use std::ops::Range;

use super::Chances;
use super::paths::{Paths, Reached};
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Nfa, Symbol, TraceSet, Weight};

/// What one round has found.
pub(super) struct Tally {
    pub counts: Chances,
    /// The number of traces without an accepting path.
    pub rejected: usize,
    /// Whether some trace has several accepting paths.
    pub is_ambiguous: bool,
    /// How much work it took.
    pub steps: usize,
}

impl Tally {
    fn new(model: &Nfa) -> Self {
        Self { counts: Chances::zeros(model), rejected: 0, is_ambiguous: false, steps: 0 }
    }
}

/// A deterministic model needs no weights to find a trace's path, and no table of its prefixes.
pub(super) fn count_on_one_path(
    model: &Nfa,
    training: &TraceSet,
    budget: &Budget,
) -> Result<Tally, Exhausted> {
    let symbols = training.alphabet.translation_to(model.alphabet());
    let step =
        |state, symbol: &Symbol| model.graph().numbered_on(state, symbols[symbol.index()]?).next();
    let start = model.initial()[0];
    let mut tally = Tally::new(model);
    for trace in training.positive.iter() {
        budget.spend(1 + 2 * trace.len())?;
        let end = trace.iter().try_fold(start, |state, symbol| Some(step(state, symbol)?.1));
        let Some(end) = end.filter(|&end| model.is_accepting(end)) else {
            tally.rejected += 1;
            continue;
        };
        let mut state = start;
        for symbol in trace {
            if let Some((number, target)) = step(state, symbol) {
                tally.counts.steps[number] += 1.0;
                state = target;
            }
        }
        tally.counts.starts[0] += 1.0;
        tally.counts.stops[end.index()] += 1.0;
    }
    Ok(tally)
}

/// Counts traces by the forward-backward algorithm.
pub(super) struct Counter<'a> {
    model: &'a Nfa,
    chances: &'a Chances,
    paths: Paths<'a>,
    pub tally: Tally,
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
    pub fn new(model: &'a Nfa, chances: &'a Chances, held: usize, budget: &'a Budget) -> Self {
        Self {
            model,
            chances,
            paths: Paths::new(model, chances),
            tally: Tally::new(model),
            reached: Vec::new(),
            bounds: Vec::new(),
            passing: Vec::new(),
            places: vec![0; model.state_count()],
            held,
            budget,
        }
    }

    /// `symbols` has the model's symbol for each of the trace's.
    pub fn count(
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
    fn prefix(&self, length: usize) -> Range<usize> {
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
