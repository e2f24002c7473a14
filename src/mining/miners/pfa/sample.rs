//! The positive traces, in random order and with their labels numbered for the tables.

use super::batch::{END, Trace};
use crate::base::random::Stream;
use crate::models::automata::{Symbol, TraceSet};

/// The search leaves out the traces after so many events, since one pass over more would take
/// much of its effort.
const MAX_EVENTS: usize = 2_000_000;

pub(super) struct Sample {
    /// The symbol of each label after [`END`], in alphabetical order.
    pub symbols: Vec<Symbol>,
    /// All traces, one after the other.
    events: Vec<u32>,
}

impl Sample {
    /// The order of the traces and of the alphabet has no effect on it.
    pub fn new(traces: &TraceSet) -> Self {
        let mut occurs = vec![false; traces.alphabet.len()];
        traces.positive.iter().flatten().for_each(|symbol| occurs[symbol.index()] = true);
        let symbols = (0..occurs.len() as u32).map(Symbol);
        let mut symbols = Vec::from_iter(symbols.filter(|symbol| occurs[symbol.index()]));
        symbols.sort_unstable_by_key(|&symbol| traces.alphabet.label(symbol));
        let mut labels = vec![0; occurs.len()];
        (1..).zip(&symbols).for_each(|(label, symbol)| labels[symbol.index()] = label);
        let mut events = Vec::with_capacity(traces.positive.events() + traces.positive.len());
        for trace in traces.positive.iter() {
            events.extend(trace.iter().map(|symbol| labels[symbol.index()]));
            events.push(END as u32);
        }
        Self { symbols, events }
    }

    /// The number of labels, with the end.
    pub fn labels(&self) -> usize {
        self.symbols.len() + 1
    }

    pub fn traces(&self) -> Vec<Trace<'_>> {
        self.events.split_inclusive(|&label| label as usize == END).collect()
    }

    /// The traces to search on, in random order.
    pub fn drawn(&self, stream: &mut Stream) -> Vec<Trace<'_>> {
        let mut traces = self.traces();
        traces.sort_unstable();
        stream.shuffle(&mut traces);
        let mut events = 0;
        traces.retain(|trace| {
            let has_room = events < MAX_EVENTS;
            events += trace.len();
            has_room
        });
        traces
    }
}
