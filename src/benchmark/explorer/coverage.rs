//! How much of a program one strategy's traces show.

use std::collections::BTreeSet;

use super::{Result, Specimen};
use crate::base::budget::Budget;
use crate::models::automata::Dfa;

pub struct Coverage {
    /// For each line, the traces that come to it, other than by reuse. `None` if it emits nothing itself.
    pub lines: Vec<Option<usize>>,
    /// How many traces have each length.
    pub lengths: Vec<usize>,
    pub distinct: usize,
    /// How many of the reference's transitions some trace takes.
    pub transitions: usize,
}

impl Coverage {
    pub fn new(specimen: &Specimen, strategy: &str, count: usize, budget: &Budget) -> Result<Self> {
        let traces = specimen.traces_by(strategy, count, budget)?;
        let reference = &specimen.system.reference;
        let is_step = specimen
            .lines
            .iter()
            .map(|line| line.reuses.is_some() || (line.labels > 0 && line.text != "}"));
        let mut lines: Vec<_> = is_step.map(|is_step| is_step.then_some(0)).collect();
        let (mut lengths, mut taken) = (vec![0; specimen.system.max_length + 1], BTreeSet::new());
        for trace in traces.positive.iter() {
            let word = specimen.word(&traces.alphabet.spell(trace));
            let places = specimen.places_along(&word, budget)?.into_iter().flatten();
            let passed: BTreeSet<_> = places.map(|it| it.via.first().unwrap_or(&it.line)).collect();
            for &line in passed {
                lines[line] = lines[line].map(|traces| traces + 1);
            }
            lengths[word.len()] += 1;
            word.iter().try_fold(Dfa::START, |state, &symbol| {
                taken.insert((state, symbol));
                reference.step(state, symbol)
            });
        }
        let distinct = BTreeSet::from_iter(traces.positive.iter()).len();
        Ok(Self { lines, lengths, distinct, transitions: taken.len() })
    }

    /// The shortest, the median and the longest length. Of two in the middle it is the lower.
    pub fn length_range(&self) -> [usize; 3] {
        let each = (0..)
            .zip(&self.lengths)
            .flat_map(|(length, &count)| std::iter::repeat_n(length, count));
        let sorted: Vec<usize> = each.collect();
        let last = sorted.len().saturating_sub(1);
        [0, last / 2, last].map(|index| sorted.get(index).copied().unwrap_or(0))
    }
}
