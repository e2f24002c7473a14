//! A machine as the learner's system: each event is answered with whether the sequence so far is feasible.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use super::Table;
use crate::base::budget::{Budget, Exhausted};
use crate::learning::{Output, Sul};
use crate::models::automata::{Dfa, Nfa, StateId, Symbol};

/// What the cover automaton of an abstract machine rules out: a refinement can do nothing that
/// its abstraction cannot, once its new events are left out.
pub(super) struct Outline {
    automaton: Nfa,
    bound: usize,
    /// For each concrete event, the abstract ones that it refines.
    refined: Vec<Vec<Symbol>>,
}

/// The abstract states that a sequence leads to, and how many abstract events it has.
type Position = (Vec<StateId>, usize);

impl Outline {
    /// `None` if the table does not fit the events.
    pub fn new(table: &Table, refined: &[Vec<String>]) -> Option<Self> {
        let automaton = table.automaton();
        let symbols = |labels: &Vec<String>| {
            labels.iter().map(|it| automaton.alphabet().symbol(it)).collect()
        };
        Some(Self {
            refined: refined.iter().map(symbols).collect::<Option<_>>()?,
            bound: table.bound,
            automaton,
        })
    }

    fn start() -> Position {
        (vec![Dfa::START], 0)
    }

    /// Whether the sequence is still possible.
    fn step(&self, (states, length): &mut Position, event: Symbol) -> bool {
        let refined = &self.refined[event.index()];
        if !refined.is_empty() && *length < self.bound {
            let next = states.iter().flat_map(|&from| {
                refined.iter().flat_map(move |&it| self.automaton.graph().successors(from, it))
            });
            (*states, *length) = (next.collect(), *length + 1);
            states.sort_unstable();
            states.dedup();
        }
        !states.is_empty()
    }

    /// A shortest sequence up to `bound` that `feasible` has, and that this rules out.
    pub fn breach(
        &self,
        feasible: &Nfa,
        bound: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<Symbol>>, Exhausted> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut open = std::collections::VecDeque::new();
        let mut bytes = 0;
        open.push_back((Dfa::START, Self::start(), Vec::new()));
        while let Some((state, position, word)) =
            open.pop_front().filter(|(.., word)| word.len() < bound)
        {
            for edge in feasible.graph().edges(state) {
                let mut next = position.clone();
                let word = [&word[..], &[edge.symbol]].concat();
                budget.spend(word.len() + next.0.len())?;
                if !self.step(&mut next, edge.symbol) {
                    return Ok(Some(word));
                } else if seen.insert((edge.target, next.clone())) {
                    bytes += 150 + 4 * (word.len() + 2 * next.0.len());
                    budget.hold(bytes)?;
                    open.push_back((edge.target, next, word));
                }
            }
        }
        Ok(None)
    }
}

pub(super) struct Gate {
    feasible: Nfa,
    /// The answer to a feasible sequence, and the answer to one that is not feasible.
    answers: [Output; 2],
    outline: Option<Outline>,
    /// `None` once the sequence is infeasible.
    at: Option<(StateId, Position, u32)>,
    /// The sequences that the machine has decided, as a tree.
    asked: FxHashMap<(u32, Symbol), u32>,
    /// How many of them are new.
    count: Arc<AtomicU64>,
}

impl Gate {
    pub fn new(
        feasible: &Nfa,
        answers: [Output; 2],
        outline: Option<Outline>,
        count: Arc<AtomicU64>,
    ) -> Self {
        Self {
            feasible: feasible.clone(),
            answers,
            outline,
            at: None,
            asked: FxHashMap::default(),
            count,
        }
    }

    /// Notes a sequence that an earlier run asked, so that it does not count again.
    pub fn recall(&mut self, word: &[Symbol]) {
        word.iter().fold(0, |node, &event| self.child(node, event).0);
    }

    /// The node that an event leads to, and whether that node is new.
    fn child(&mut self, node: u32, event: Symbol) -> (u32, bool) {
        let fresh = self.asked.len() as u32 + 1;
        let child = *self.asked.entry((node, event)).or_insert(fresh);
        (child, child == fresh)
    }
}

impl Sul for Gate {
    fn reset(&mut self) -> Result<(), String> {
        self.at = Some((Dfa::START, Outline::start(), 0));
        Ok(())
    }

    /// What follows from an infeasible prefix, or from the outline, is not asked.
    fn step(&mut self, event: Symbol) -> Result<Output, String> {
        if let Some((state, mut position, node)) = self.at.take()
            && self.outline.as_ref().is_none_or(|outline| outline.step(&mut position, event))
        {
            let (node, is_new) = self.child(node, event);
            self.count.fetch_add(is_new.into(), Ordering::Relaxed);
            self.at = self
                .feasible
                .graph()
                .successors(state, event)
                .next()
                .map(|next| (next, position, node));
        }
        Ok(self.answers[usize::from(self.at.is_none())])
    }
}
