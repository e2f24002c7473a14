//! A model of any kind as a deterministic Mealy machine over given alphabets.
//!
//! An automaton becomes its minimal DFA, whose output says whether it accepts the word so far.

use std::sync::Arc;

use super::{CompareError, MAX_STATES, Model, Options, Side};
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::automata::{
    Alphabet, Dfa, Mealy, MealyEdge, Nfa, StateId, Symbol, determinise, minimise,
};

/// The outputs of an automaton.
pub(super) const VERDICTS: [&str; 2] = ["reject", "accept"];

/// The alphabets that both sides get. Transitions on other inputs are dropped.
pub(super) struct Joint<'a> {
    pub inputs: &'a Arc<Alphabet>,
    pub outputs: &'a Arc<Alphabet>,
}

pub(super) struct Converted {
    pub machine: Mealy,
    pub start: Option<Symbol>,
    pub to_accept: Option<Vec<Option<u32>>>,
}

impl Joint<'_> {
    pub fn convert(
        &self,
        model: Model,
        options: &Options,
        side: Side,
        budget: &Budget,
    ) -> Result<Converted, CompareError> {
        let (machine, start) = match model {
            Model::Fsa(nfa) => return Ok(self.automaton(nfa, budget)?),
            Model::Mealy(mealy) => (self.machine(mealy), None),
            Model::Moore(moore) => {
                let first = moore.outputs().label(moore.output(moore.initial()));
                (self.machine(&moore.to_mealy()), self.outputs.symbol(first))
            }
        };
        if let Some((state, input)) = machine.first_choice() {
            let name = &options.names[side.index()];
            let state = match &options.state_names {
                Some(names) => quoted(&names[side.index()].of(state)),
                None => state.0.to_string(),
            };
            let message = format!(
                "{name} is nondeterministic: its state {state} has several transitions for {}; set the \
                 reading option `kind` of both to `fsa` to compare their traces of `input / output`",
                quoted(self.inputs.label(input))
            );
            return Err(Diagnostic::new(message).into());
        }
        Ok(Converted { machine, start, to_accept: None })
    }

    fn machine(&self, mealy: &Mealy) -> Mealy {
        mealy.over(self.inputs.clone(), self.outputs.clone())
    }

    fn automaton(&self, nfa: &Nfa, budget: &Budget) -> Result<Converted, Exhausted> {
        let inputs = nfa.alphabet().translation_to(self.inputs);
        let kept: Vec<_> = (nfa.graph().transitions())
            .filter_map(|(source, symbol, target)| Some((source, inputs[symbol.index()]?, target)))
            .collect();
        let nfa = nfa.with_transitions(self.inputs.clone(), &kept);
        // Without dead states, every transition lies on the way to an accepted word.
        let dfa = minimise(&determinise(&nfa, MAX_STATES, budget)?, budget)?;
        let verdict = |state| Symbol(dfa.is_accepting(state).into());
        let transitions = dfa.graph().transitions().map(|(source, input, target)| {
            (source, MealyEdge { input, output: verdict(target), target })
        });
        Ok(Converted {
            machine: self.assemble(dfa.state_count(), Dfa::START, transitions.collect()),
            start: Some(verdict(Dfa::START)),
            to_accept: Some(dfa.graph().reversed().distances_from(dfa.accepting_states())),
        })
    }

    fn assemble(&self, states: usize, initial: StateId, edges: Vec<(StateId, MealyEdge)>) -> Mealy {
        Mealy::new(self.inputs.clone(), self.outputs.clone(), states, initial, edges)
    }
}
