//! A Mealy machine as the traces that a log of it could hold, and back.
//!
//! A step is an input with its output, written as one label such as `coin/beep`. The traces of a
//! machine are its runs, and a run may end in any state.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Alphabet, Mealy, MealyEdge, Nfa, Symbol, split_answer};
use crate::base::diagnostic::{Diagnostic, quoted};

/// The label of a step. It has spaces around its slash only if its split would be in doubt without.
pub fn step_label(input: &str, output: &str) -> String {
    let tight = format!("{input}/{output}");
    if split_answer(&tight) == Some((input, output)) && !is_unclear_split(&tight) {
        tight
    } else {
        format!("{input} / {output}")
    }
}

/// As [`step_label`], but it fails if the label would be read as another step.
pub fn checked_step_label(input: &str, output: &str) -> Result<String, Diagnostic> {
    let label = step_label(input, output);
    if split_answer(&label) == Some((input, output)) {
        return Ok(label);
    }
    Err(Diagnostic::new(format!(
        "the input {} and its output {} cannot be told apart in one label; in a trace, an input \
         is not empty and has no ` / `, and neither starts or ends with a space",
        quoted(input),
        quoted(output)
    )))
}

/// Whether a label could be split into input and output in several places, or looks like a path.
pub fn is_unclear_split(label: &str) -> bool {
    match label.matches(" / ").count() {
        0 => label.matches('/').count() > 1 || label.trim_end_matches('/').contains(" /"),
        spaced => spaced > 1,
    }
}

impl Mealy {
    /// The machine with the same traces as an automaton, whose states are all taken to accept.
    /// There is none if a label is no step, or the automaton has not exactly one initial state.
    pub(crate) fn of_steps(nfa: &Nfa) -> Option<Self> {
        let &[initial] = nfa.initial() else { return None };
        let (mut inputs, mut outputs) = (Alphabet::default(), Alphabet::default());
        let mut steps = Vec::new();
        for label in nfa.alphabet().labels() {
            let (input, output) = split_answer(label)?;
            steps.push((inputs.intern(input), outputs.intern(output)));
        }
        let transitions = nfa.transitions().map(|(source, symbol, target)| {
            let (input, output) = steps[symbol.index()];
            (source, MealyEdge { input, output, target })
        });
        let states = nfa.state_count();
        Some(Self::new(inputs.into(), outputs.into(), states, initial, transitions.collect()))
    }

    /// The automaton of its traces, with the labels of [`step_label`].
    pub(crate) fn steps(&self) -> Nfa {
        self.to_nfa_spelled(step_label)
    }

    /// As [`Mealy::steps`], to be held against a log with these labels. A step that the log has is
    /// spelled as it is there, in each way if there are several.
    pub(crate) fn steps_like(&self, log: &Alphabet) -> Nfa {
        let mut spellings: HashMap<(&str, &str), Vec<Symbol>> = HashMap::new();
        for (symbol, label) in (0..).map(Symbol).zip(log.labels()) {
            if let Some(step) = split_answer(label) {
                spellings.entry(step).or_default().push(symbol);
            }
        }
        let mut alphabet = log.clone();
        let mut transitions = Vec::new();
        for (source, edge) in self.transitions() {
            let (input, output) = self.labels_of(edge);
            let symbols = spellings
                .entry((input, output))
                .or_insert_with(|| vec![alphabet.intern(&step_label(input, output))]);
            transitions.extend(symbols.iter().map(|&symbol| (source, symbol, edge.target)));
        }
        let accepting = vec![true; self.state_count()];
        Nfa::new(Arc::new(alphabet), vec![self.initial()], accepting, &transitions)
    }

    /// Fails if the label of a step would be read as another step.
    pub(crate) fn check_steps(&self) -> Result<(), Diagnostic> {
        let mut steps = self.transitions().map(|(_, edge)| self.labels_of(edge));
        steps.try_for_each(|(input, output)| checked_step_label(input, output).map(drop))
    }

    fn labels_of(&self, edge: MealyEdge) -> (&str, &str) {
        (self.inputs().label(edge.input), self.outputs().label(edge.output))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::automata::testing::nfa;

    #[test]
    fn a_step_is_split_where_it_was_joined() {
        for (input, output, label) in [
            ("coin", "beep", "coin/beep"),
            ("get", "text/html", "get / text/html"),
            ("GET /a", "200", "GET /a / 200"),
            ("ask", "yes / no", "ask / yes / no"),
            ("wait", "", "wait/"),
            ("a/b", "", "a/b / "),
        ] {
            assert_eq!(step_label(input, output), label);
            assert_eq!(split_answer(label), Some((input, output)));
        }
    }

    #[test]
    fn a_machine_takes_each_spelling_of_its_log() {
        let machine = Mealy::of_steps(&nfa(&[(0, "a/x", 1), (1, "b / y", 0)], &[])).unwrap();
        let steps = machine.steps_like(&Alphabet::from_iter(["a / x", "a/ x"]));
        let labels = steps.transitions().map(|(_, symbol, _)| steps.alphabet().label(symbol));
        assert_eq!(Vec::from_iter(labels), ["a / x", "a/ x", "b/y"]);
        assert_eq!(steps.accepting_states().count(), 2);
        assert_eq!(Mealy::of_steps(&nfa(&[(0, "a", 0)], &[0])), None);
    }
}
