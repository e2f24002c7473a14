//! Which traces are taken for noise.
//!
//! A label that is lost, added, changed or moved nearly always spoils the nesting of calls. So do
//! a recording that is cut off and an exception, and those must not be taken for noise.

use rustc_hash::FxHashSet;

use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Symbol, Words};

/// Fewer traces, or uses of a label, do not show what is usual.
const LEAST_EXAMPLES: usize = 10;
/// If this many traces are faulty and hardly any lacks a call, exceptions explain them better. Only
/// about a third of all edits look like a lost return.
const LEAST_EXCEPTIONS: usize = 5;
/// Under noise, at least one in this many faulty traces lacks a call.
const FAULTY_PER_LOST_CALL: usize = 10;

/// How the calls and returns of one trace pair up.
#[derive(Default)]
struct Nesting {
    calls: usize,
    /// The places of the calls that never return.
    unreturned: Vec<usize>,
    /// The places of the returns that have no call.
    uncalled: Vec<usize>,
    /// Whether a return is not that of the innermost open call, which no cut can cause.
    is_crossed: bool,
    /// Whether a call has an empty call of the same label directly inside it. Swapping a return
    /// with the next call gives that, and is the only edit that keeps the nesting.
    has_empty_recursion: bool,
}

impl Nesting {
    fn is_whole(&self) -> bool {
        self.unreturned.is_empty() && self.uncalled.is_empty()
    }

    fn is_whole_with_calls(&self) -> bool {
        self.is_whole() && self.calls > 0
    }
}

/// Traces, with the nesting of each.
pub(super) struct Nestings<'a> {
    traces: Vec<(&'a [Symbol], Nesting)>,
    labels: usize,
}

impl<'a> Nestings<'a> {
    /// `closers` has, for each symbol that opens a call, the one that closes it.
    pub fn new(
        traces: &'a Words,
        closers: &[Option<Symbol>],
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        budget.hold(size_of::<(&[Symbol], Nesting)>() * traces.len() + 16 * traces.events())?;
        // For each return, how many open calls wait for it.
        let mut waiting = vec![None; closers.len()];
        closers.iter().flatten().for_each(|closer| waiting[closer.index()] = Some(0));
        let mut read = Vec::new();
        for trace in traces.iter() {
            budget.spend(1 + trace.len())?;
            read.push((trace, nesting_of(trace, closers, &mut waiting)));
        }
        Ok(Self { traces: read, labels: closers.len() })
    }

    /// Of the traces that are not empty, the share that have a call, and whose calls and returns all
    /// pair up.
    pub fn nested_share(&self) -> f64 {
        let with_events = self.traces.iter().filter(|(trace, _)| !trace.is_empty()).count();
        self.count(Nesting::is_whole_with_calls) as f64 / with_events.max(1) as f64
    }

    /// The traces that are not taken for noise.
    pub fn honest(&self) -> Vec<&'a [Symbol]> {
        let faulty = self.count(|nesting| !nesting.is_whole());
        let recursive = self.count(|nesting| nesting.is_whole() && nesting.has_empty_recursion);
        // Such swaps are at most an eighth of all edits. The margin is for small counts.
        let is_recursion_noise = recursive <= faulty + 2;
        let is_sound = |nesting: &Nesting| {
            nesting.is_whole() && !(is_recursion_noise && nesting.has_empty_recursion)
        };
        let has_noise = faulty > 0 && self.is_log_of_calls(faulty) && self.has_damage(is_sound);
        let kept = self.traces.iter().filter(|(_, nesting)| !has_noise || is_sound(nesting));
        kept.map(|&(trace, _)| trace).collect()
    }

    fn count(&self, holds: impl Fn(&Nesting) -> bool) -> usize {
        self.traces.iter().filter(|(_, nesting)| holds(nesting)).count()
    }

    /// Labels may contain the marks by chance, but then most labels pair with no other.
    fn is_log_of_calls(&self, faulty: usize) -> bool {
        let events: usize = self.traces.iter().map(|(trace, _)| trace.len()).sum();
        let paired: usize = self.traces.iter().map(|(_, nesting)| 2 * nesting.calls).sum();
        self.count(Nesting::is_whole_with_calls) >= faulty.max(LEAST_EXAMPLES)
            && 2 * paired > events
    }

    /// Whether neither cuts nor exceptions explain most of the traces that do not nest.
    fn has_damage(&self, is_sound: impl Fn(&Nesting) -> bool) -> bool {
        let mut uses = vec![0; self.labels];
        let mut usual_pairs = FxHashSet::default();
        for (trace, _) in self.traces.iter().filter(|(_, nesting)| is_sound(nesting)) {
            trace.iter().for_each(|symbol| uses[symbol.index()] += 1);
            usual_pairs.extend(trace.windows(2));
        }
        // In a trace that is only cut off, a label without a partner has its usual neighbours.
        let is_out_of_place = |trace: &[Symbol], place: usize| {
            let around = &trace[place.saturating_sub(1)..trace.len().min(place + 2)];
            uses[trace[place].index()] >= LEAST_EXAMPLES
                && around.iter().all(|symbol| uses[symbol.index()] > 0)
                && around.windows(2).any(|pair| !usual_pairs.contains(pair))
        };
        let damaged = self.traces.iter().filter(|(trace, nesting)| {
            let mut unpaired = nesting.unreturned.iter().chain(&nesting.uncalled);
            nesting.is_crossed || unpaired.any(|&place| is_out_of_place(trace, place))
        });
        let faulty = self.count(|nesting| !nesting.is_whole());
        let lost_calls = damaged.clone().filter(|(_, nesting)| !nesting.uncalled.is_empty());
        let lacks_calls = FAULTY_PER_LOST_CALL * lost_calls.count() >= faulty;
        2 * damaged.count() >= faulty && (lacks_calls || faulty < LEAST_EXCEPTIONS)
    }
}

/// `waiting` has a count of 0 for each return, and is left so.
fn nesting_of(
    trace: &[Symbol],
    closers: &[Option<Symbol>],
    waiting: &mut [Option<usize>],
) -> Nesting {
    let mut nesting = Nesting::default();
    // The place of each open call, and the return that it waits for.
    let mut open: Vec<(usize, Symbol)> = Vec::new();
    for (place, &symbol) in trace.iter().enumerate() {
        match (waiting[symbol.index()], closers[symbol.index()]) {
            (Some(1..), _) => {
                while let Some((start, closer)) = open.pop() {
                    waiting[closer.index()] = waiting[closer.index()].map(|count| count - 1);
                    if closer == symbol {
                        let is_recursive = open.last().is_some_and(|outer| outer.1 == symbol);
                        nesting.has_empty_recursion |= is_recursive && start + 1 == place;
                        nesting.calls += 1;
                        break;
                    }
                    nesting.unreturned.push(start);
                    nesting.is_crossed = true;
                }
            }
            (_, Some(closer)) => {
                waiting[closer.index()] = waiting[closer.index()].map(|count| count + 1);
                open.push((place, closer));
            }
            (Some(0), None) => {
                nesting.uncalled.push(place);
                nesting.is_crossed |= !open.is_empty();
            }
            (None, None) => {}
        }
    }
    for (start, closer) in open {
        waiting[closer.index()] = Some(0);
        nesting.unreturned.push(start);
    }
    nesting
}
