//! Reading words with an automaton that is determinised only as far as the words go.

use rustc_hash::FxHashMap;

use super::determinise::Subsets;
use super::{Edge, Nfa, StateId, Symbol, by_symbol};
use crate::base::budget::{Budget, Exhausted, MEGABYTE};

/// Past this size the known moves are forgotten, so no word can make the tables blow up.
const MOST_CACHED_BYTES: usize = 64 * MEGABYTE;
const BYTES_OF_A_MOVE: usize = 32;
/// The initial states are always the first set to be numbered.
const START: StateId = StateId(0);

/// The states that an automaton may be in after the labels that it has read.
pub struct Cursor<'a> {
    nfa: &'a Nfa,
    budget: &'a Budget,
    subsets: Subsets,
    /// The number in `subsets` of the states that it is in.
    current: StateId,
    /// Where a label leads from a set, if anywhere.
    moves: FxHashMap<(StateId, Symbol), Option<StateId>>,
    /// How many labels each set allows, where that has been asked.
    choices: Vec<Option<u32>>,
    /// The size of the tables at which they are forgotten.
    most_bytes: usize,
    targets: Vec<StateId>,
    edges: Vec<Edge>,
}

impl<'a> Cursor<'a> {
    /// It starts in the initial states.
    pub fn new(nfa: &'a Nfa, budget: &'a Budget) -> Self {
        let subsets = only_the_start(nfa);
        Self {
            nfa,
            budget,
            most_bytes: subsets.bytes() + MOST_CACHED_BYTES.min(budget.memory_limit() / 4),
            subsets,
            current: START,
            moves: FxHashMap::default(),
            choices: Vec::new(),
            targets: Vec::new(),
            edges: Vec::new(),
        }
    }

    /// Goes back to the initial states.
    pub fn restart(&mut self) {
        self.current = START;
    }

    /// Reads a label, where `None` is one outside the alphabet. If no path can read it, the cursor
    /// stays where it is, and the answer is `false`.
    #[inline]
    pub fn advance(&mut self, symbol: Option<Symbol>) -> Result<bool, Exhausted> {
        self.budget.spend(1)?;
        let Some(symbol) = symbol else { return Ok(false) };
        let next = match self.moves.get(&(self.current, symbol)) {
            Some(&known) => known,
            None => self.find_move(symbol)?,
        };
        self.current = next.unwrap_or(self.current);
        Ok(next.is_some())
    }

    /// Whether a word may end here.
    pub fn is_accepting(&self) -> bool {
        self.nfa.any_accepting(self.subsets.members(self.current))
    }

    /// The labels that can be read next, in order.
    pub fn allowed(&mut self) -> Result<impl Iterator<Item = Symbol>, Exhausted> {
        let members = self.subsets.members(self.current);
        self.nfa.graph().collect_edges(members, &mut self.edges);
        self.budget.spend(members.len() + self.edges.len())?;
        Ok(by_symbol(&self.edges).map(|(symbol, _)| symbol))
    }

    /// How many labels can be read next.
    #[inline]
    pub fn allowed_count(&mut self) -> Result<u32, Exhausted> {
        if let Some(&Some(known)) = self.choices.get(self.current.index()) {
            return Ok(known);
        }
        let count = self.allowed()?.count() as u32;
        self.choices.resize(self.subsets.len(), None);
        self.choices[self.current.index()] = Some(count);
        Ok(count)
    }

    fn find_move(&mut self, symbol: Symbol) -> Result<Option<StateId>, Exhausted> {
        if self.bytes() > self.most_bytes {
            self.forget();
        }
        let members = self.subsets.members(self.current);
        self.targets.clear();
        for &state in members {
            self.targets.extend(self.nfa.graph().successors(state, symbol));
        }
        self.budget.spend(members.len() + self.targets.len())?;
        self.targets.sort_unstable();
        self.targets.dedup();
        let can_read = !self.targets.is_empty();
        let next = can_read.then(|| self.subsets.intern(self.targets.iter().copied()));
        self.moves.insert((self.current, symbol), next);
        self.budget.hold(self.nfa.bytes() + self.bytes())?;
        Ok(next)
    }

    fn forget(&mut self) {
        let mut kept = only_the_start(self.nfa);
        self.current = kept.intern(self.subsets.members(self.current).iter().copied());
        self.subsets = kept;
        self.moves.clear();
        self.choices.clear();
    }

    fn bytes(&self) -> usize {
        self.subsets.bytes() + BYTES_OF_A_MOVE * self.moves.len() + size_of_val(&self.choices[..])
    }
}

fn only_the_start(nfa: &Nfa) -> Subsets {
    let mut subsets = Subsets::new(nfa.state_count());
    subsets.intern(nfa.initial().iter().copied());
    subsets
}
