//! A model while it is being read. Whatever the format, this settles the initial and accepting
//! states, removes empty transitions and keeps the limits.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use super::weights::GivenWeights;
use super::{Accepting, Content, MAX_STATES, MAX_TRANSITIONS, ReadOptions};
use crate::base::diagnostic::{Diagnostic, counted, grouped, quoted};
use crate::models::automata::{
    Alphabet, Mealy, MealyEdge, Moore, Nfa, StateId, StateNames, Symbol, Transition, Weighted,
    remove_empty,
};

/// A model that has been read, with what its file calls its states.
pub(crate) struct NamedModel {
    pub content: Content,
    pub state_names: StateNames,
}

impl NamedModel {
    fn new(content: Content, names: &[Cow<str>]) -> Self {
        Self { content, state_names: names.iter().collect() }
    }
}

#[derive(Default)]
pub(super) struct Draft<'a> {
    names: Vec<Cow<'a, str>>,
    numbers: HashMap<Cow<'a, str>, StateId>,
    /// The states that the file marks as initial.
    pub marked: Vec<StateId>,
    pub accepting: Vec<StateId>,
    /// The labels of an automaton, or the inputs of a machine.
    pub labels: Alphabet,
    pub outputs: Alphabet,
    transitions: Vec<Transition>,
    empty: Vec<(StateId, StateId)>,
    answers: Vec<(StateId, MealyEdge)>,
}

impl<'a> Draft<'a> {
    /// The state of this name, which is added if it is new.
    pub fn state(&mut self, name: impl Into<Cow<'a, str>>) -> Result<StateId, Diagnostic> {
        let name = name.into();
        if let Some(state) = self.known_state(&name) {
            return Ok(state);
        }
        let state = self.new_state(name.clone())?;
        self.numbers.insert(name, state);
        Ok(state)
    }

    pub fn known_state(&self, name: &str) -> Option<StateId> {
        self.numbers.get(name).copied()
    }

    /// Adds a state that will not be looked up by name.
    pub fn new_state(&mut self, name: impl Into<Cow<'a, str>>) -> Result<StateId, Diagnostic> {
        if self.names.len() == MAX_STATES {
            return Err(too_many(MAX_STATES, "states"));
        }
        self.names.push(name.into());
        Ok(StateId::new(self.names.len() - 1))
    }

    pub fn states(&self) -> impl ExactSizeIterator<Item = StateId> + use<> {
        (0..self.names.len()).map(StateId::new)
    }

    pub fn name(&self, state: StateId) -> String {
        quoted(&self.names[state.index()])
    }

    /// Adds a transition, which is empty if it has no symbol.
    pub fn connect(
        &mut self,
        source: StateId,
        symbol: Option<Symbol>,
        target: StateId,
    ) -> Result<(), Diagnostic> {
        match symbol {
            Some(symbol) => self.transitions.push((source, symbol, target)),
            None => self.empty.push((source, target)),
        }
        self.check_size()
    }

    /// Those that read a label, in the order in which they were added.
    pub fn transitions(&self) -> &[Transition] {
        &self.transitions
    }

    /// Adds a transition of a Mealy machine.
    pub fn answer(
        &mut self,
        source: StateId,
        (input, output): (Symbol, Symbol),
        target: StateId,
    ) -> Result<(), Diagnostic> {
        self.answers.push((source, MealyEdge { input, output, target }));
        self.check_size()
    }

    pub fn input_output(&mut self, input: &str, output: &str) -> (Symbol, Symbol) {
        (self.labels.intern(input), self.outputs.intern(output))
    }

    fn transition_count(&self) -> usize {
        self.transitions.len() + self.empty.len() + self.answers.len()
    }

    fn check_size(&self) -> Result<(), Diagnostic> {
        if self.transition_count() > MAX_TRANSITIONS {
            return Err(too_many(MAX_TRANSITIONS, "transitions"));
        }
        Ok(())
    }

    /// Some files cannot say which states accept. Unless the user says, all of them then do.
    pub fn accept_all(&mut self, why: &str, options: &ReadOptions, warnings: &mut Vec<String>) {
        if options.accepting.is_none() {
            self.accepting = self.states().collect();
            warnings.push(format!(
                "{why}, so all states were taken to accept; the option `accepting` chooses others"
            ));
        }
    }

    pub fn into_fsa(
        self,
        options: &ReadOptions,
        warnings: &mut Vec<String>,
    ) -> Result<NamedModel, Diagnostic> {
        let initial = self.initial_states(true, options, warnings)?;
        let rule = options.accepting.unwrap_or(Accepting::Marked);
        let mut accepting = vec![rule != Accepting::Marked; self.names.len()];
        match rule {
            Accepting::Marked => self.accepting.iter().for_each(|s| accepting[s.index()] = true),
            Accepting::Ends => self.ends().for_each(|(s, _)| accepting[s.index()] = false),
            Accepting::All => {}
        }
        let nfa = Nfa::new(Arc::new(self.labels), initial, accepting, &self.transitions);
        note_repeats(self.transitions.len() - nfa.transition_count(), warnings);
        if self.empty.is_empty() {
            return Ok(NamedModel::new(Content::Fsa(nfa), &self.names));
        }
        let empty = counted(self.empty.len(), "empty transition");
        let nfa = remove_empty(&nfa, &self.empty, MAX_TRANSITIONS).ok_or_else(|| {
            let limit = grouped(MAX_TRANSITIONS);
            Diagnostic::new(format!("removing {empty} takes more than {limit} steps"))
        })?;
        warnings.push(format!("removed {empty}; the automaton accepts the same traces"));
        Ok(NamedModel::new(Content::Fsa(nfa), &self.names))
    }

    /// As [`Draft::into_fsa`], and leaves the automaton with the `given` weights in `weights`.
    pub fn into_weighted(
        self,
        given: Option<GivenWeights>,
        weights: &mut Option<Weighted>,
        options: &ReadOptions,
        warnings: &mut Vec<String>,
    ) -> Result<NamedModel, Diagnostic> {
        let Some(mut given) = given else { return self.into_fsa(options, warnings) };
        if options.accepting.is_some_and(|rule| rule != Accepting::Marked) {
            warnings
                .push("dropped the weights, since `accepting` changes where traces end".to_owned());
            return self.into_fsa(options, warnings);
        }
        if options.initial.is_some() {
            given.starts.clear();
        }
        let model = self.into_fsa(options, warnings)?;
        if let Content::Fsa(nfa) = &model.content {
            *weights =
                Some(given.settle(nfa, |state| quoted(&model.state_names.of(state)), warnings)?);
        }
        Ok(model)
    }

    pub fn into_mealy(
        self,
        options: &ReadOptions,
        warnings: &mut Vec<String>,
    ) -> Result<NamedModel, Diagnostic> {
        let initial = self.initial_state(options, warnings)?;
        let (inputs, outputs, written) = (self.labels, self.outputs, self.answers.len());
        let mealy =
            Mealy::new(inputs.into(), outputs.into(), self.names.len(), initial, self.answers);
        note_repeats(written - mealy.transition_count(), warnings);
        note_choice(&mealy, &self.names, warnings);
        Ok(NamedModel::new(Content::Mealy(mealy), &self.names))
    }

    /// `given` has the output of each state.
    pub fn into_moore(
        self,
        given: Vec<Symbol>,
        options: &ReadOptions,
        warnings: &mut Vec<String>,
    ) -> Result<NamedModel, Diagnostic> {
        if let Some(&(source, target)) = self.empty.first() {
            let (from, to) = (self.name(source), self.name(target));
            return Err(Diagnostic::new(format!("the edge from {from} to {to} has no input")));
        }
        let initial = self.initial_state(options, warnings)?;
        let (inputs, outputs) = (self.labels.into(), self.outputs.into());
        let moore = Moore::new(inputs, outputs, initial, given, &self.transitions);
        note_repeats(self.transitions.len() - moore.graph().edge_count(), warnings);
        note_choice(&moore.to_mealy(), &self.names, warnings);
        Ok(NamedModel::new(Content::Moore(moore), &self.names))
    }

    /// The source and target of each transition.
    fn ends(&self) -> impl Iterator<Item = (StateId, StateId)> {
        (self.transitions.iter().map(|&(source, _, target)| (source, target)))
            .chain(self.empty.iter().copied())
            .chain(self.answers.iter().map(|(source, edge)| (*source, edge.target)))
    }

    fn initial_state(
        &self,
        options: &ReadOptions,
        warnings: &mut Vec<String>,
    ) -> Result<StateId, Diagnostic> {
        let states = self.initial_states(false, options, warnings)?;
        match states.iter().find(|&&state| state != states[0]) {
            None => Ok(states[0]),
            Some(&other) => Err(Diagnostic::new(format!(
                "both {} and {} are marked as initial; set the option `initial` to one state",
                self.name(states[0]),
                self.name(other)
            ))),
        }
    }

    /// Never empty.
    fn initial_states(
        &self,
        may_be_several: bool,
        options: &ReadOptions,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<StateId>, Diagnostic> {
        let first =
            self.states().next().ok_or_else(|| Diagnostic::new("the graph has no states"))?;
        if let Some(name) = &options.initial {
            let index = self.names.iter().position(|known| known == name).ok_or_else(|| {
                let (name, first) = (quoted(name), self.name(first));
                Diagnostic::new(format!("there is no state {name}; the first is named {first}"))
                    .in_field("initial")
            })?;
            return Ok(vec![StateId::new(index)]);
        }
        if !self.marked.is_empty() {
            return Ok(self.marked.clone());
        }
        // A state that is left but never entered would be useless, were it not the start.
        let mut is_root = vec![false; self.names.len()];
        self.ends().for_each(|(source, _)| is_root[source.index()] = true);
        self.ends().filter(|(s, t)| s != t).for_each(|(_, t)| is_root[t.index()] = false);
        let roots: Vec<_> = self.states().filter(|state| is_root[state.index()]).collect();
        let (state, which) = match roots[..] {
            [root] if root != first => (root, "the only one that no other leads to"),
            [root, _, ..] if may_be_several => {
                warnings.push(format!(
                    "no state is marked as initial, so the {} that no other leads to were taken, \
                     such as {}; set the option `initial` to choose one",
                    counted(roots.len(), "state"),
                    self.name(root)
                ));
                return Ok(roots);
            }
            _ => (first, "the first"),
        };
        warnings.push(format!(
            "no state is marked as initial, so {which}, {}, was taken; \
             set the option `initial` to choose another",
            self.name(state)
        ));
        Ok(vec![state])
    }
}

pub(super) fn too_many(limit: usize, things: &str) -> Diagnostic {
    Diagnostic::new(format!("there are more than {} {things}", grouped(limit)))
}

fn note_repeats(repeats: usize, warnings: &mut Vec<String>) {
    if repeats > 0 {
        warnings
            .push(format!("dropped {} of earlier transitions", counted(repeats, "exact repeat")));
    }
}

fn note_choice(machine: &Mealy, names: &[Cow<str>], warnings: &mut Vec<String>) {
    if let Some((state, input)) = machine.first_choice() {
        warnings.push(format!(
            "the machine is nondeterministic: {} has several transitions on {}; all were kept",
            quoted(&names[state.index()]),
            quoted(machine.inputs().label(input))
        ));
    }
}
