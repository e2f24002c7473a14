//! Writing a model so that LearnLib, AALpy and Graphviz read it.

use super::label::escaped;
use super::quote;
use crate::models::automata::{Graph, Mealy, Moore, Nfa, StateId};

/// An automaton in DOT.
pub fn write(nfa: &Nfa) -> String {
    let node = |state: StateId| {
        let shape = if nfa.is_accepting(state) { "doublecircle" } else { "circle" };
        format!("label=\"s{}\", shape={shape}", state.0)
    };
    digraph("fsa", nfa.graph(), node, nfa.alphabet().labels().map(quote).collect(), nfa.initial())
}

/// The only bare slash in a label is the one between input and output.
pub(crate) fn write_mealy(mealy: &Mealy) -> String {
    let steps = mealy.to_nfa_spelled(|input, output| {
        format!("\"{}/{}\"", escaped(input, &['/']), escaped(output, &['/']))
    });
    let node = |state: StateId| format!("label=\"s{}\", shape=circle", state.0);
    let labels = steps.alphabet().labels().map(str::to_owned).collect();
    digraph("mealy", steps.graph(), node, labels, steps.initial())
}

pub(crate) fn write_moore(moore: &Moore) -> String {
    const RECORD_SYNTAX: &[char] = &['|', '{', '}', '<', '>'];
    let node = |state: StateId| {
        let output = escaped(moore.outputs().label(moore.output(state)), RECORD_SYNTAX);
        format!("label=\"s{}|{output}\", shape=record, style=rounded", state.0)
    };
    let labels = moore.inputs().labels().map(quote).collect();
    digraph("moore", moore.graph(), node, labels, &[moore.initial()])
}

/// One statement a line, and one edge for each transition, since some tools read DOT by line.
fn digraph(
    kind: &str,
    graph: &Graph,
    node: impl Fn(StateId) -> String,
    labels: Vec<String>,
    initial: &[StateId],
) -> String {
    let mut text = format!("digraph g {{\n  automaton=\"{kind}\";\n");
    for state in graph.states() {
        text += &format!("  s{} [{}];\n", state.0, node(state));
    }
    for (source, symbol, target) in graph.transitions() {
        text += &format!("  s{} -> s{} [label={}];\n", source.0, target.0, labels[symbol.index()]);
    }
    for (marker, state) in initial.iter().enumerate() {
        text += &format!("  __start{marker} [label=\"\", shape=none];\n");
        text += &format!("  __start{marker} -> s{} [label=\"\"];\n", state.0);
    }
    text + "}\n"
}
