//! An automaton with a chance on each start, transition and stop.

use std::sync::Arc;

use super::Smoothing;
use crate::models::automata::{Alphabet, Edge, Nfa, StateId, Symbol, Transition};

/// A number for each way to start, move and stop in one automaton.
#[derive(Clone, Debug, PartialEq)]
pub struct Chances {
    /// There is one for each initial state, in the order of [`Nfa::initial`].
    pub starts: Vec<f64>,
    /// There is one for each transition, in the order of [`Nfa::transitions`].
    pub steps: Vec<f64>,
    /// There is one for each state, and it is 0 unless the state accepts.
    pub stops: Vec<f64>,
}

impl Chances {
    pub fn zeros(nfa: &Nfa) -> Self {
        Self {
            starts: vec![0.0; nfa.initial().len()],
            steps: vec![0.0; nfa.transition_count()],
            stops: vec![0.0; nfa.state_count()],
        }
    }

    /// The sum over all that can happen in a state: its stop and its transitions.
    pub fn total_in(&self, nfa: &Nfa, state: StateId) -> f64 {
        let steps = &self.steps[nfa.graph().edge_numbers(state)];
        self.stops[state.index()] + steps.iter().sum::<f64>()
    }

    /// Divides the stop and the transitions of a state by `total`.
    pub fn divide_in(&mut self, nfa: &Nfa, state: StateId, total: f64) {
        self.stops[state.index()] /= total;
        self.steps[nfa.graph().edge_numbers(state)].iter_mut().for_each(|step| *step /= total);
    }

    /// Adds to the numbers of some transitions, and passes over those that `nfa` lacks.
    pub fn add_steps(&mut self, nfa: &Nfa, steps: impl Iterator<Item = (Transition, f64)>) {
        for ((source, symbol, target), number) in steps {
            if let Ok(place) = nfa.graph().edges(source).binary_search(&Edge { symbol, target }) {
                self.steps[nfa.graph().edge_numbers(source).start + place] += number;
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<f64>() * (self.starts.len() + self.steps.len() + self.stops.len())
    }
}

/// A probabilistic automaton, which may be nondeterministic. The chance of a trace is the sum, over
/// its paths, of the product of the path's start, transitions and stop.
///
/// The starts sum to 1, and so do each state's transitions and stop. They may instead all be 0,
/// which is so where no trace can be completed.
#[derive(Clone, Debug, PartialEq)]
pub struct Weighted {
    nfa: Arc<Nfa>,
    chances: Arc<Chances>,
    smoothing: Option<Arc<Smoothing>>,
}

impl Weighted {
    /// The caller has checked the sums.
    ///
    /// # Panics
    /// If the chances or the smoothing are those of an automaton of another size.
    pub(crate) fn new(nfa: Nfa, chances: Chances, smoothing: Option<Smoothing>) -> Self {
        assert_eq!(chances.starts.len(), nfa.initial().len());
        assert_eq!(chances.steps.len(), nfa.transition_count());
        assert_eq!(chances.stops.len(), nfa.state_count());
        if let Some(smoothing) = &smoothing {
            assert_eq!(smoothing.escapes.len(), nfa.state_count());
            assert_eq!(smoothing.label_chances.len(), nfa.alphabet().len());
        }
        Self { nfa: Arc::new(nfa), chances: Arc::new(chances), smoothing: smoothing.map(Arc::new) }
    }

    /// The automaton without its weights. Smoothing adds nothing to its language.
    pub fn nfa(&self) -> &Nfa {
        &self.nfa
    }

    pub(crate) fn chances(&self) -> &Chances {
        &self.chances
    }

    pub(crate) fn smoothing(&self) -> Option<&Smoothing> {
        self.smoothing.as_deref()
    }

    /// Each initial state, with the chance of starting there.
    pub fn starts(&self) -> impl Iterator<Item = (StateId, f64)> {
        self.nfa.initial().iter().copied().zip(self.chances.starts.iter().copied())
    }

    /// Each transition, with the chance that it is taken from its source.
    pub fn transitions(&self) -> impl Iterator<Item = (Transition, f64)> {
        self.nfa.transitions().zip(self.chances.steps.iter().copied())
    }

    /// The chance that a trace which has reached `state` ends there.
    pub fn stop(&self, state: StateId) -> f64 {
        self.chances.stops[state.index()]
    }

    /// The same over another alphabet, where `renamed` has the new symbol for each old one. The
    /// chances of labels that become one are added up.
    pub(crate) fn relabelled(&self, alphabet: Arc<Alphabet>, renamed: &[Symbol]) -> Self {
        let rename =
            |(source, symbol, target): Transition| (source, renamed[symbol.index()], target);
        let transitions = Vec::from_iter(self.nfa.transitions().map(rename));
        let accepting = self.nfa.graph().states().map(|it| self.nfa.is_accepting(it)).collect();
        let nfa = Nfa::new(alphabet, self.nfa.initial().to_vec(), accepting, &transitions);
        let mut chances =
            Chances { steps: vec![0.0; nfa.transition_count()], ..self.chances().clone() };
        chances.add_steps(&nfa, transitions.into_iter().zip(self.chances.steps.iter().copied()));
        let smoothing = self.smoothing().map(|old| {
            let mut label_chances = vec![0.0; nfa.alphabet().len()];
            renamed
                .iter()
                .zip(&old.label_chances)
                .for_each(|(new, it)| label_chances[new.index()] += it);
            Smoothing { label_chances, ..old.clone() }
        });
        Self::new(nfa, chances, smoothing)
    }
}
