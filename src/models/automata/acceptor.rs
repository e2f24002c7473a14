//! An automaton as a black box that can be queried, and a learned machine as an automaton again.

use std::sync::Arc;

use super::{Alphabet, Dfa, Mealy, MealyEdge, Nfa, StateId, Symbol};

const OK: &str = "ok";
const REFUSED: &str = "refused";
/// The input that asks whether a trace may end here. Outputs alone could not tell that of the
/// empty trace.
const END: &str = "(end)";

/// Answers `ok` for as long as its inputs start a trace, and from then on `refused`.
/// Its last input is [`END`], which changes no state.
pub fn as_machine(dfa: &Dfa) -> Mealy {
    // The order in which a program names its labels would be a hint.
    let mut labels: Vec<&str> = dfa.alphabet().labels().collect();
    labels.sort_unstable();
    let mut end = END.to_owned();
    while labels.contains(&end.as_str()) {
        end.push('\'');
    }
    let inputs: Alphabet = labels.into_iter().chain([end.as_str()]).collect();
    let outputs: Alphabet = [OK, REFUSED].into_iter().collect();
    let (symbols, sink) = (inputs.translation_to(dfa.alphabet()), StateId::new(dfa.state_count()));
    let mut transitions = Vec::new();
    for state in dfa.graph().states().chain([sink]) {
        for (input, symbol) in (0..).map(Symbol).zip(&symbols) {
            let (is_ok, target) = match *symbol {
                _ if state == sink => (false, sink),
                Some(symbol) => dfa.step(state, symbol).map_or((false, sink), |next| (true, next)),
                None => (dfa.is_accepting(state), state),
            };
            transitions.push((state, MealyEdge { input, output: Symbol((!is_ok).into()), target }));
        }
    }
    Mealy::new(Arc::new(inputs), Arc::new(outputs), sink.index() + 1, Dfa::START, transitions)
}

/// Accepts the words that are answered `ok` throughout, and at their end.
pub fn as_automaton(machine: &Mealy) -> Nfa {
    let end = machine.inputs().len() - 1;
    let (mut accepting, mut transitions) = (vec![false; machine.state_count()], Vec::new());
    for (source, edge) in machine.transitions() {
        match machine.outputs().label(edge.output) {
            OK if edge.input.index() == end => accepting[source.index()] = true,
            OK => transitions.push((source, edge.input, edge.target)),
            _ => {}
        }
    }
    let alphabet = Arc::new(machine.inputs().labels().take(end).collect());
    Nfa::new(alphabet, vec![machine.initial()], accepting, &transitions)
}
