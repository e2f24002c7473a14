//! Writing a model as an mCRL2 process, in the shape that Schuts, Hooman and Vaandrager use.
//!
//! Two processes are meant to be trace equivalent exactly if their models are equivalent.

mod names;

use std::collections::{BTreeSet, HashSet};

use crate::models::automata::{Alphabet, Mealy, Nfa, StateId, Symbol, trim};
use crate::models::formats::Content;
use names::{Action, between_bars};

const BARS_DROPPED: &str = "the bars around labels were dropped, so mCRL2 cannot tell `|a|` in \
                            this file from `a` in another";

/// `None` for traces.
pub(crate) fn write(content: &Content) -> Option<String> {
    Some(Process::of(content)?.text())
}

/// What the process has that the model did not have, and what it lacks.
pub(crate) fn additions(content: &Content) -> Vec<String> {
    Process::of(content).map(|process| process.notes).unwrap_or_default()
}

#[derive(Default)]
struct Process {
    /// Each action's name and number of arguments.
    actions: BTreeSet<(String, usize)>,
    values: BTreeSet<String>,
    /// The alternatives of each state.
    states: Vec<(StateId, Vec<String>)>,
    initial: Vec<String>,
    notes: Vec<String>,
}

impl Process {
    fn of(content: &Content) -> Option<Self> {
        let mut process = Self::default();
        match content {
            Content::Fsa(nfa) => process.automaton(&trim(nfa)),
            Content::Mealy(mealy) => process.machine(mealy, None),
            Content::Moore(moore) => {
                process.machine(&moore.to_mealy(), Some(moore.output(moore.initial())));
            }
            Content::Traces(_) => return None,
        }
        Some(process)
    }

    /// It must have no dead states, whose steps would be traces though no accepted word has them.
    fn automaton(&mut self, nfa: &Nfa) {
        let used = nfa.graph().transitions().map(|(_, symbol, _)| symbol);
        let labels = self.spell(nfa.alphabet(), used, false);
        for state in nfa.graph().states() {
            let edges = nfa.graph().edges(state).iter();
            let mut choices: Vec<_> = edges
                .map(|e| format!("{} . {}", labels[e.symbol.index()], call(e.target)))
                .collect();
            if nfa.is_accepting(state) {
                choices.push(self.mark("accept", "mCRL2 has no accepting states, so each"));
            }
            self.states.push((state, choices));
        }
        self.initial = nfa.initial().iter().map(|&state| call(state)).collect();
    }

    fn machine(&mut self, mealy: &Mealy, first_output: Option<Symbol>) {
        let distances = mealy.to_nfa().graph().distances_from([mealy.initial()]);
        let reachable = mealy.states().filter(|state| distances[state.index()].is_some());
        let edges = reachable.clone().flat_map(|state| mealy.edges(state));
        let inputs = self.spell(mealy.inputs(), edges.clone().map(|edge| edge.input), false);
        let outputs =
            self.spell(mealy.outputs(), edges.map(|e| e.output).chain(first_output), true);
        let answer = |output: Symbol, to| format!("{} . {}", outputs[output.index()], call(to));
        for state in reachable {
            let mut choices: Vec<_> = (mealy.edges(state).iter())
                .map(|e| format!("{} . {}", inputs[e.input.index()], answer(e.output, e.target)))
                .collect();
            // Elsewhere the choice of inputs shows where an output ends. Here the one input could
            // pass for a further part of it.
            if choices.len() == 1 {
                choices.push(self.mark("ready", "to tell it from an output, a state's only input"));
            }
            self.states.push((state, choices));
        }
        let start = mealy.initial();
        self.initial = vec![first_output.map_or_else(|| call(start), |first| answer(first, start))];
        if !mealy.is_deterministic() {
            self.note(
                "the machine is nondeterministic; to check it for equivalence, convert both \
                 models with the option `kind` set to `fsa`"
                    .to_owned(),
            );
        }
    }

    /// Declares the labels in use, and gives the actions of each. Outputs are split at `;`.
    fn spell(
        &mut self,
        alphabet: &Alphabet,
        used: impl Iterator<Item = Symbol>,
        are_outputs: bool,
    ) -> Vec<String> {
        let used = BTreeSet::from_iter(used);
        let labels: HashSet<_> = used.iter().map(|&symbol| alphabet.label(symbol)).collect();
        let mut spelled = vec![String::new(); alphabet.len()];
        for symbol in used {
            let label = alphabet.label(symbol);
            let inside = between_bars(label).filter(|inside| !labels.contains(inside));
            if inside.is_some() {
                self.note(BARS_DROPPED.to_owned());
            }
            let parts = inside.unwrap_or(label).split(|c| are_outputs && c == ';');
            let actions: Vec<_> = parts.map(|part| self.declare(Action::of(part))).collect();
            spelled[symbol.index()] = actions.join(" . ");
        }
        spelled
    }

    fn declare(&mut self, action: Action) -> String {
        let text = action.to_string();
        self.actions.insert((action.name, action.arguments.len()));
        self.values.extend(action.arguments);
        text
    }

    /// An alternative that shows something about a state. Nothing follows it: a loop would also
    /// show which of several nondeterministic states goes on.
    fn mark(&mut self, word: &str, subject: &str) -> String {
        let marker = self.declare(Action::marker(word));
        self.note(format!("{subject} is marked by an action `{marker}`"));
        format!("{marker} . delta")
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn text(&self) -> String {
        if self.states.is_empty() {
            return "init delta;\n".to_owned();
        }
        let states: Vec<_> = self.states.iter().map(|(state, _)| format!("s{}", state.0)).collect();
        let mut text = format!("sort States = struct {};\n", states.join(" | "));
        // One sort for all: mCRL2 refuses a constant in two, and files must agree on its sort.
        if !self.values.is_empty() {
            let values = Vec::from_iter(self.values.iter().map(String::as_str));
            text += &format!("sort Value = struct {};\n", values.join(" | "));
        }
        text.push('\n');
        for (name, arguments) in &self.actions {
            let colon = if *arguments == 0 { "" } else { ":" };
            text += &format!("act {name}{colon}{};\n", vec!["Value"; *arguments].join(" # "));
        }
        let case = |(state, choices): &(StateId, Vec<String>)| {
            let choices =
                if choices.is_empty() { "delta".into() } else { choices.join(") +\n    (") };
            format!("  (s==s{}) -> (\n    ({choices})\n  )", state.0)
        };
        let cases = Vec::from_iter(self.states.iter().map(case)).join(" +\n");
        text + &format!("\nproc Spec(s:States)=\n{cases};\n\ninit {};\n", self.initial.join(" + "))
    }
}

fn call(state: StateId) -> String {
    format!("Spec(s{})", state.0)
}
