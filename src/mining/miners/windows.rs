//! The window of a position in a trace: its next k labels, or fewer near the end.

use rustc_hash::FxHashMap;

use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{StateId, Symbol, Transition};

/// The empty window, at the end of every trace.
pub(super) const END: StateId = StateId(0);

/// Finds the state of each position, from the end of a trace backwards.
pub(super) struct Windows<'a> {
    k: usize,
    pub count: usize,
    pub transitions: Vec<Transition>,
    /// A label and the window after it fix the window before it, so a window of up to k labels
    /// is hashed only once for each transition.
    sources: FxHashMap<(Symbol, StateId), StateId>,
    /// For each window, the first of those that lead to it. Most have no other, and need no hash.
    first_sources: Vec<Option<(Symbol, StateId)>>,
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
            first_sources: vec![None],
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
        let known = match self.first_sources[next.index()] {
            Some((label, state)) if label == rest[0] => return Ok(state),
            Some(_) => self.sources.get(&(rest[0], next)),
            None => None,
        };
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
        self.first_sources.resize(self.count, None);
        match &mut self.first_sources[next.index()] {
            Some(_) => _ = self.sources.insert((rest[0], next), state),
            first => *first = Some((rest[0], state)),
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
