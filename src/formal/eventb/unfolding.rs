//! The feasible sequences of events: those that some constants, parameters and outcomes can execute.

use std::sync::Arc;

use super::exploration::{Exploration, Numbered};
use super::{Finding, Instance, Result, Run, ScopeReport};
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::Diagnostic;
use crate::models::automata::{Dfa, Graph, Nfa, StateId, Symbol, determinise, minimise};

/// The most states that are unfolded for the automaton of all sequences.
const MAX_WHOLE_STATES: usize = 200_000;

/// The feasible sequences up to a length.
pub struct Unfolding<'a> {
    exploration: Exploration<'a>,
    bound: usize,
    /// The machine's states that a sequence can lead to, sorted, for each state of `automaton`.
    sets: Vec<Arc<[StateId]>>,
    automaton: Nfa,
    backwards: Graph,
}

impl<'a> Unfolding<'a> {
    pub fn new(instance: &'a Instance, bound: usize, budget: &'a Budget) -> Result<Self> {
        let mut exploration = started(instance, budget)?;
        (0..bound).try_for_each(|_| exploration.deepen(usize::MAX))?;
        let graph = Graph::from_transitions(
            exploration.state_count(),
            exploration.transitions.iter().copied(),
        );
        let mut sets = Numbered::<Arc<[StateId]>>::new();
        let mut transitions = Vec::new();
        let mut edges = Vec::new();
        sets.intern(exploration.initial().collect());
        let mut level = 0..1;
        let mut bytes = 4 * graph.bytes();
        for _ in 0..bound {
            for source in level.clone() {
                graph.collect_edges(&sets.list[source], &mut edges);
                budget.spend(sets.list[source].len() + edges.len())?;
                for run in edges.chunk_by(|a, b| a.symbol == b.symbol) {
                    let (target, is_new) =
                        sets.intern(run.iter().map(|edge| edge.target).collect());
                    transitions.push((StateId::new(source), run[0].symbol, StateId(target)));
                    bytes += 24 + if is_new { 80 + 4 * run.len() } else { 0 };
                }
                budget.hold(bytes)?;
            }
            level = level.end..sets.list.len();
        }
        let automaton = Nfa::new(
            instance.events().clone(),
            vec![Dfa::START],
            vec![true; sets.list.len()],
            &transitions,
        );
        Ok(Self { exploration, bound, sets: sets.list, automaton, backwards: graph.reversed() })
    }

    /// Deterministic, and right up to the bound. Of longer sequences it may lack some.
    pub fn automaton(&self) -> &Nfa {
        &self.automaton
    }

    /// Counts the sequences, with the empty one. The count stops at the largest number that fits.
    pub fn sequence_count(&self) -> u64 {
        let mut counts = vec![1; self.sets.len()];
        for _ in 0..self.bound {
            let onwards = |state| {
                self.automaton
                    .graph()
                    .edges(state)
                    .iter()
                    .map(|edge| counts[edge.target.index()])
                    .fold(1, u64::saturating_add)
            };
            counts = self.automaton.graph().states().map(onwards).collect();
        }
        counts[0]
    }

    /// How many of the machine's states were visited.
    pub fn state_count(&self) -> usize {
        self.exploration.state_count()
    }

    pub fn scope(&self) -> ScopeReport {
        self.exploration.instance.report(&self.exploration.narrowed)
    }

    /// One for each axiom, invariant, guard or action that is at fault.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        self.exploration.findings()
    }

    /// Data that makes a feasible sequence execute.
    pub fn run(&self, sequence: &[Symbol]) -> Result<Run> {
        let infeasible = || Diagnostic::new("the sequence is not feasible");
        let mut visited = vec![Dfa::START];
        for &event in sequence {
            visited.push(
                self.automaton
                    .graph()
                    .successors(visited[visited.len() - 1], event)
                    .next()
                    .ok_or_else(infeasible)?,
            );
        }
        let mut state = self.sets[visited[sequence.len()].index()][0];
        let mut path = Vec::new();
        for (&event, before) in sequence.iter().zip(visited).rev() {
            let is_there =
                |source: &StateId| self.sets[before.index()].binary_search(source).is_ok();
            let source =
                self.backwards.successors(state, event).find(is_there).ok_or_else(infeasible)?;
            path.push((source, event, std::mem::replace(&mut state, source)));
        }
        path.reverse();
        self.exploration.run(state, &path)
    }

    /// Accepts just the feasible sequences up to the bound.
    pub fn bounded_automaton(&self, budget: &Budget) -> Result<Dfa> {
        let mut states = Numbered::new();
        let mut transitions = Vec::new();
        states.intern((Dfa::START, 0));
        for source in 0.. {
            let Some(&(state, length)) = states.list.get(source) else { break };
            for edge in self.automaton.graph().edges(state).iter().filter(|_| length < self.bound) {
                transitions.push((
                    StateId::new(source),
                    edge.symbol,
                    StateId(states.intern((edge.target, length + 1)).0),
                ));
            }
            budget.spend(1).and(budget.hold(64 * transitions.len()))?;
        }
        let nfa = Nfa::new(
            self.automaton.alphabet().clone(),
            vec![Dfa::START],
            vec![true; states.list.len()],
            &transitions,
        );
        Ok(minimise(&determinise(&nfa, usize::MAX, budget)?, budget)?)
    }
}

fn started<'a>(instance: &'a Instance, budget: &'a Budget) -> Result<Exploration<'a>> {
    let exploration = Exploration::new(instance, budget)?;
    if exploration.state_count() == 0 {
        let causes =
            exploration.findings()?.into_iter().map(|it| format!("; {}: {}", it.place, it.message));
        return Err(Diagnostic::new(format!(
            "{} has no initial state{}",
            instance.name(),
            String::from_iter(causes)
        ))
        .into());
    }
    Ok(exploration)
}

/// The smallest automaton of all feasible sequences, and its scope; `None` if the machine has too many states.
pub fn whole_automaton(instance: &Instance, budget: &Budget) -> Result<Option<(Dfa, ScopeReport)>> {
    let mut exploration = started(instance, budget)?;
    while !exploration.is_whole() {
        if exploration.state_count() > MAX_WHOLE_STATES {
            return Ok(None);
        }
        exploration.deepen(MAX_WHOLE_STATES)?;
    }
    let accepting = vec![true; exploration.state_count()];
    let nfa = Nfa::new(
        instance.events().clone(),
        exploration.initial().collect(),
        accepting,
        &exploration.transitions,
    );
    match determinise(&nfa, MAX_WHOLE_STATES, budget) {
        Err(Exhausted::States(_)) => Ok(None),
        dfa => Ok(Some((minimise(&dfa?, budget)?, instance.report(&exploration.narrowed)))),
    }
}
