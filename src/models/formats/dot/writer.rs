//! Writing a model so that LearnLib, AALpy and Graphviz read it.

use std::fmt::{Display, Write};

use super::figure::FigureKey;
use super::label::escaped;
use super::quote;
use crate::models::automata::{Graph, Mealy, Moore, Nfa, StateId, Symbol, Weighted};

pub(super) const RECORD_SYNTAX: &[char] = &['|', '{', '}', '<', '>'];

/// An automaton in DOT.
pub fn write(nfa: &Nfa) -> String {
    let labels = label_attributes(nfa.alphabet().labels().map(quote));
    opening("fsa")
        + &body(nfa.graph(), |state| circle(nfa, state), labelled(&labels), nfa.initial())
}

/// As [`write()`], with the weights in attributes that other tools pass over.
pub fn write_weighted(weighted: &Weighted) -> String {
    let (nfa, smoothing) = (weighted.nfa(), weighted.smoothing());
    // Rust's debug form is the shortest that reads back to the same bits.
    let figure = |key: FigureKey, number: f64| format!("{}=\"{number:?}\"", key.name());
    let node = |state: StateId| {
        let start =
            nfa.initial().binary_search(&state).ok().map(|at| weighted.chances().starts[at]);
        let mut attributes = vec![circle(nfa, state)];
        attributes.extend(start.map(|chance| figure(FigureKey::Start, chance)));
        attributes
            .extend(nfa.is_accepting(state).then(|| figure(FigureKey::Stop, weighted.stop(state))));
        attributes.extend(smoothing.map(|it| figure(FigureKey::Escape, it.escapes[state.index()])));
        attributes.join(", ")
    };
    let labels = label_attributes(nfa.alphabet().labels().map(quote));
    let edge = |number: usize, symbol: Symbol| {
        let mut attributes = vec![labels[symbol.index()].clone()];
        attributes.push(figure(FigureKey::Chance, weighted.chances().steps[number]));
        let background = smoothing.map(|it| it.label_chances[symbol.index()]);
        attributes.extend(background.map(|chance| figure(FigureKey::Background, chance)));
        attributes.join(", ")
    };
    let of_graph = smoothing.into_iter().flat_map(|it| {
        [
            figure(FigureKey::Escape, it.escape_at_start),
            figure(FigureKey::BackgroundUnknown, it.unknown),
            figure(FigureKey::BackgroundStop, it.stop),
        ]
    });
    let mut text = opening("fsa");
    text.extend(of_graph.map(|attribute| format!("  {attribute};\n")));
    text + &body(nfa.graph(), node, edge, nfa.initial())
}

fn circle(nfa: &Nfa, state: StateId) -> String {
    let shape = if nfa.is_accepting(state) { "doublecircle" } else { "circle" };
    format!("label=\"s{}\", shape={shape}", state.0)
}

/// For each symbol, the attributes of an edge that has only a label. Each of `labels` is in quotes.
fn label_attributes(labels: impl Iterator<Item = impl Display>) -> Vec<String> {
    labels.map(|label| format!("label={label}")).collect()
}

/// Gives each edge the attributes of its symbol.
fn labelled<'a>(attributes: &'a [String]) -> impl Fn(usize, Symbol) -> &'a str {
    |_, symbol| &attributes[symbol.index()]
}

/// Whether a text starts as the files do that are written here.
pub(crate) fn is_ours(text: &str) -> bool {
    text.starts_with("digraph g {\n  automaton=")
}

/// The first bare slash in a label is the one between input and output.
pub(crate) fn write_mealy(mealy: &Mealy) -> String {
    let steps = mealy.to_nfa_spelled(|input, output| {
        format!("\"{}/{}\"", escaped(input, &['/']), escaped(output, &[]))
    });
    let node = |state: StateId| format!("label=\"s{}\", shape=circle", state.0);
    let labels = label_attributes(steps.alphabet().labels());
    opening("mealy") + &body(steps.graph(), node, labelled(&labels), steps.initial())
}

pub(crate) fn write_moore(moore: &Moore) -> String {
    let node = |state: StateId| {
        let output = escaped(moore.outputs().label(moore.output(state)), RECORD_SYNTAX);
        format!("label=\"s{}|{output}\", shape=record, style=rounded", state.0)
    };
    let labels = label_attributes(moore.inputs().labels().map(quote));
    opening("moore") + &body(moore.graph(), node, labelled(&labels), &[moore.initial()])
}

/// AutomataLib takes an output only if exactly one slash stands before it, with text after that.
pub(crate) fn write_mealy_for_learnlib(mealy: &Mealy) -> String {
    let steps = mealy.to_nfa_spelled(|input, output| {
        format!("\"{} / {}\"", escaped(input, &['/']), escaped(output, &['/']))
    });
    let labels = label_attributes(steps.alphabet().labels());
    let node = |state: StateId| format!("label=\"s{}\", shape=circle", state.0);
    format!("digraph g {{\n{}", body(steps.graph(), node, labelled(&labels), steps.initial()))
}

pub(crate) fn write_moore_for_learnlib(moore: &Moore) -> String {
    let node = |state: StateId| {
        let output = escaped(moore.outputs().label(moore.output(state)), &['/']);
        format!("label=\"s{} / {output}\", shape=circle", state.0)
    };
    let labels = label_attributes(moore.inputs().labels().map(quote));
    format!("digraph g {{\n{}", body(moore.graph(), node, labelled(&labels), &[moore.initial()]))
}

fn opening(kind: &str) -> String {
    format!("digraph g {{\n  automaton=\"{kind}\";\n")
}

/// One statement a line, and one edge for each transition, since some tools read DOT by line.
/// `node` gives a state's attributes, and `edge` those of the transition of a number and a symbol.
fn body<Attributes: Display>(
    graph: &Graph,
    node: impl Fn(StateId) -> String,
    edge: impl Fn(usize, Symbol) -> Attributes,
    initial: &[StateId],
) -> String {
    // Writing to a string cannot fail.
    let mut text = String::new();
    for state in graph.states() {
        _ = writeln!(text, "  s{} [{}];", state.0, node(state));
    }
    for (number, (source, symbol, target)) in graph.transitions().enumerate() {
        _ = writeln!(text, "  s{} -> s{} [{}];", source.0, target.0, edge(number, symbol));
    }
    for (marker, state) in initial.iter().enumerate() {
        text += &format!("  __start{marker} [label=\"\", shape=none];\n");
        text += &format!("  __start{marker} -> s{} [label=\"\"];\n", state.0);
    }
    text + "}\n"
}
