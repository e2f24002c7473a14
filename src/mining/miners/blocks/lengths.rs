//! The bits of the traces, if all those of a program that have one length are equally likely.
//!
//! That is so for traces that were drawn from a model to cover it. Their choices are far from
//! independent, since a short trace takes the short way everywhere.

use super::bits::log2;
use super::census::Counter;
use super::forest::{Forest, own_length};
use super::reader::Reader;
use super::shape::{ShapeId, Shapes};

/// Counting takes time with the square of the length, so longer traces are not explained this way.
const MAX_LENGTH: usize = 300;
/// Saying that the drawing stopped at the longest trace, although the program has longer ones.
const BOUND_BITS: f64 = 12.0;

pub(super) struct Lengths {
    /// The number of traces of each length, up to the longest.
    traces: Vec<u32>,
    counter: Counter,
}

impl Lengths {
    pub fn new(forest: &Forest) -> Self {
        let mut lengths: Vec<usize> = Vec::new();
        for body in &forest.bodies {
            let steps = body.items.iter().zip(&body.inner);
            lengths.push(steps.map(|(&item, &inner)| own_length(item) + lengths[inner]).sum());
        }
        let longest = forest.traces.iter().map(|&(body, _)| lengths[body]).max().unwrap_or(0);
        let mut traces = vec![0; longest + 1];
        forest.traces.iter().for_each(|&(body, weight)| traces[lengths[body]] += weight);
        Self { traces, counter: Counter::new(longest) }
    }

    /// How many labels the traces have, with one more for the end of each.
    pub fn size(&self) -> usize {
        (1..).zip(&self.traces).map(|(size, &traces)| size * traces as usize).sum()
    }

    pub fn bytes(&self) -> usize {
        self.counter.bytes()
    }

    /// The program must have all the traces. Either each length or each trace is equally likely.
    pub fn bits(&mut self, reader: &mut Reader, shapes: &Shapes, program: ShapeId) -> Option<f64> {
        if self.traces.len() > MAX_LENGTH + 1 {
            return None;
        }
        let census = self.counter.census(reader, shapes, program)?;
        let traces = f64::from(self.traces.iter().sum::<u32>());
        let among_length =
            |&(length, runs): &(usize, f64)| f64::from(self.traces[length]) * libm::log2(runs);
        let lengths = traces * log2(census.runs.len() as u32);
        let by_length = lengths + census.runs.iter().map(among_length).sum::<f64>();
        let by_trace = traces * libm::log2(census.runs.iter().map(|&(_, runs)| runs).sum());
        let bound = if census.has_longer { BOUND_BITS } else { 0.0 };
        Some(bound + by_length.min(by_trace)).filter(|bits| bits.is_finite())
    }
}
