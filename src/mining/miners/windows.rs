//! The window of a position in a trace: its next k labels, or fewer near the end.

use rustc_hash::FxHashMap;

use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{StateId, Symbol, Transition};

/// The empty window, at the end of every trace.
pub(super) const END: StateId = StateId(0);

/// How many of the transitions into a window may be found without a hash.
const SLOTS: usize = 4;

/// A transition, seen from the window that it leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Source {
    label: Symbol,
    window: StateId,
}

/// No alphabet is large enough to have this label.
const VACANT: Source = Source { label: Symbol(u32::MAX), window: END };

/// Finds the state of each position, from the end of a trace backwards.
pub(super) struct Windows<'a> {
    k: usize,
    pub count: usize,
    pub transitions: Vec<Transition>,
    /// A label and the window after it fix the window before it, so a window of up to k labels
    /// is hashed only once for each transition.
    sources: FxHashMap<(Symbol, StateId), StateId>,
    /// For each window, the first transitions into it, each in the slot that its label picks.
    /// Only one that finds its slot taken goes into `sources`.
    first_sources: Vec<[Source; SLOTS]>,
    full_windows: FxHashMap<&'a [Symbol], StateId>,
}

impl<'a> Windows<'a> {
    pub fn new(k: usize) -> Self {
        let mut full_windows = FxHashMap::default();
        if k == 0 {
            full_windows.insert(&[][..], END);
        }
        Self {
            k,
            count: 1,
            transitions: Vec::new(),
            sources: FxHashMap::default(),
            first_sources: vec![[VACANT; SLOTS]],
            full_windows,
        }
    }

    /// The state of the position that has `rest` ahead of it, given that of the next position.
    /// The caller spends a step for it.
    #[inline(always)]
    pub fn before(
        &mut self,
        next: StateId,
        rest: &'a [Symbol],
        budget: &Budget,
    ) -> Result<StateId, Exhausted> {
        let first = self.first_sources[next.index()][rest[0].index() % SLOTS];
        if first.label == rest[0] {
            return Ok(first.window);
        }
        let known = if first == VACANT { None } else { self.sources.get(&(rest[0], next)) };
        known.copied().map_or_else(|| self.add_transition(next, rest, budget), Ok)
    }

    #[inline(never)]
    fn add_transition(
        &mut self,
        next: StateId,
        rest: &'a [Symbol],
        budget: &Budget,
    ) -> Result<StateId, Exhausted> {
        let fresh = StateId::new(self.count);
        // A shorter window reaches the end of its trace, so it has no other successor.
        let window = rest.get(..self.k);
        let state =
            window.map_or(fresh, |window| *self.full_windows.entry(window).or_insert(fresh));
        self.count += usize::from(state == fresh);
        self.first_sources.resize(self.count, [VACANT; SLOTS]);
        let first = &mut self.first_sources[next.index()][rest[0].index() % SLOTS];
        if *first == VACANT {
            *first = Source { label: rest[0], window: state };
        } else {
            self.sources.insert((rest[0], next), state);
        }
        self.transitions.push((state, rest[0], next));
        budget.spend(window.map_or(0, <[_]>::len))?;
        budget.hold(self.bytes())?;
        Ok(state)
    }

    /// Replaces `found` with the window of each position of a trace, its end included.
    pub fn along(
        &mut self,
        trace: &'a [Symbol],
        found: &mut Vec<StateId>,
        budget: &Budget,
    ) -> Result<(), Exhausted> {
        budget.spend(trace.len())?;
        found.clear();
        found.resize(trace.len() + 1, END);
        for position in (0..trace.len()).rev() {
            found[position] = self.before(found[position + 1], &trace[position..], budget)?;
        }
        Ok(())
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        56 * self.transitions.len() + 48 * self.full_windows.len()
    }
}
