//! Fitness by alignment: how few events must be dropped or added for a model to accept a trace.
//!
//! The trace is read from left to right, with the least cost at which each state can be reached.
//! A state is dropped if no alignment through it can stay within a bound, which doubles until one
//! does. So a trace that nearly fits visits little of a large model, and memory does not grow with
//! the length of the trace.

use std::collections::VecDeque;

use super::variants::Variants;
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Alphabet, Cursor, Nfa, StateId, Symbol, Words, trim};

/// The mean over the traces of 1 − cost / (the trace's length + that of the shortest accepted one).
/// It is 0 if the model accepts nothing, and `None` if there are no traces. `labels` is the alphabet
/// of `traces`.
pub fn fitness(
    model: &Nfa,
    traces: &Words,
    labels: &Alphabet,
    budget: &Budget,
) -> Result<Option<f64>, Exhausted> {
    if traces.is_empty() {
        return Ok(None);
    }
    let model = trim(model);
    let Some(mut aligner) = Aligner::new(&model, budget)? else { return Ok(Some(0.0)) };
    let translation = labels.translation_to(model.alphabet());
    let mut cursor = Cursor::new(&model, budget);
    let mut lost = 0.0;
    for variant in Variants::of(traces, budget)?.iter() {
        if rejected_at(&mut cursor, variant.word, &translation)?.is_some() {
            let cost = aligner.cost(variant.word, &translation)?;
            lost += variant.count() as f64 * aligner.loss(cost, variant.word);
        }
    }
    Ok(Some(1.0 - lost / traces.len() as f64))
}

/// How many labels of a rejected word can be read. The cursor is left after those.
pub fn rejected_at(
    cursor: &mut Cursor,
    word: &[Symbol],
    translation: &[Option<Symbol>],
) -> Result<Option<usize>, Exhausted> {
    cursor.restart();
    for (position, symbol) in word.iter().enumerate() {
        if !cursor.advance(translation[symbol.index()])? {
            return Ok(Some(position));
        }
    }
    Ok((!cursor.is_accepting()).then_some(word.len()))
}

/// A state, after the cost of reaching it.
type Reached = (usize, StateId);

pub struct Aligner<'a> {
    model: &'a Nfa,
    budget: &'a Budget,
    /// The length of a shortest path from each state to an accepting one.
    to_end: Vec<usize>,
    /// The length of the shortest accepted trace.
    shortest: usize,
    /// The states after the labels read so far, cheapest first.
    column: Vec<Reached>,
    /// The ways into the next column that read its label or skip it.
    entries: Vec<Reached>,
    /// The ways into the next column that end with a step in only the model, cheapest first.
    detours: VecDeque<Reached>,
    is_in_column: Vec<bool>,
}

impl<'a> Aligner<'a> {
    /// It is `None` if the model, which must be trimmed, accepts nothing.
    pub fn new(model: &'a Nfa, budget: &'a Budget) -> Result<Option<Self>, Exhausted> {
        let lists = size_of::<Reached>() * (2 * model.state_count() + model.transition_count());
        budget.hold(2 * model.bytes() + lists)?;
        let distances = model.graph().reversed().distances_from(model.accepting_states());
        let to_end = Vec::from_iter(distances.into_iter().flatten().map(|steps| steps as usize));
        assert_eq!(to_end.len(), model.state_count(), "the model is not trimmed");
        let shortest = model.initial().iter().map(|state| to_end[state.index()]).min();
        Ok(shortest.map(|shortest| Self {
            model,
            budget,
            to_end,
            shortest,
            column: Vec::new(),
            entries: Vec::new(),
            detours: VecDeque::new(),
            is_in_column: vec![false; model.state_count()],
        }))
    }

    /// One minus the fitness of a rejected word.
    pub fn loss(&self, cost: usize, word: &[Symbol]) -> f64 {
        cost as f64 / (word.len() + self.shortest) as f64
    }

    /// The fewest steps in only the word or only the model.
    pub fn cost(
        &mut self,
        word: &[Symbol],
        translation: &[Option<Symbol>],
    ) -> Result<usize, Exhausted> {
        // A label that the model lacks can only be skipped.
        let known = Vec::from_iter(word.iter().filter_map(|symbol| translation[symbol.index()]));
        let mut bound = 1;
        loop {
            if let Some(cost) = self.cost_within(&known, bound)? {
                return Ok(cost + word.len() - known.len());
            }
            bound *= 2;
        }
    }

    fn cost_within(&mut self, word: &[Symbol], bound: usize) -> Result<Option<usize>, Exhausted> {
        self.entries.extend(self.model.initial().iter().map(|&state| (0, state)));
        self.fill_column(word.len(), bound)?;
        for (position, &symbol) in word.iter().enumerate() {
            if self.column.is_empty() {
                return Ok(None);
            }
            for &(cost, state) in &self.column {
                let targets = self.model.graph().successors(state, symbol);
                self.entries.extend(targets.map(|target| (cost, target)));
                self.entries.push((cost + 1, state));
            }
            self.fill_column(word.len() - position - 1, bound)?;
        }
        Ok(self.column.iter().map(|&(cost, state)| cost + self.to_end[state.index()]).min())
    }

    /// Turns the entries into the next column, after which `left` labels remain to be read.
    fn fill_column(&mut self, left: usize, bound: usize) -> Result<(), Exhausted> {
        let mut steps = self.entries.len();
        self.entries.sort_unstable_by_key(|&(cost, _)| std::cmp::Reverse(cost));
        self.column.clear();
        while let Some((cost, state)) = self.take_cheapest() {
            let still_to_add = self.to_end[state.index()].saturating_sub(left);
            if self.is_in_column[state.index()] || cost + still_to_add > bound {
                continue;
            }
            self.is_in_column[state.index()] = true;
            self.column.push((cost, state));
            if cost < bound {
                let edges = self.model.graph().edges(state);
                steps += edges.len();
                self.detours.extend(edges.iter().map(|edge| (cost + 1, edge.target)));
            }
        }
        for (_, state) in &self.column {
            self.is_in_column[state.index()] = false;
        }
        self.budget.spend(steps)
    }

    fn take_cheapest(&mut self) -> Option<Reached> {
        match (self.entries.last(), self.detours.front()) {
            (Some(entry), Some(detour)) if entry.0 <= detour.0 => self.entries.pop(),
            (_, Some(_)) => self.detours.pop_front(),
            (_, None) => self.entries.pop(),
        }
    }
}
