//! The lists and numbers that documents of several kinds have.

use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::{Alphabet, Graph, StateId, Symbol, Transition};

pub(super) const VERSION: u32 = 1;

pub(super) fn transitions<'a>(
    rows: impl ExactSizeIterator<Item = &'a Vec<[u32; 2]>>,
    labels: &Alphabet,
) -> Result<Vec<Transition>, Diagnostic> {
    let (states, mut transitions) = (rows.len(), Vec::new());
    for (source, edges) in rows.enumerate() {
        for &[label, target] in edges {
            within(label, labels.len(), "label")
                .and(within(target, states, "state"))
                .map_err(at("states", source))?;
            transitions.push((StateId::new(source), Symbol(label), StateId(target)));
        }
    }
    Ok(transitions)
}

pub(super) fn alphabet(
    labels: &[String],
    field: &'static str,
) -> Result<Arc<Alphabet>, Diagnostic> {
    let mut alphabet = Alphabet::default();
    for (index, label) in labels.iter().enumerate() {
        if alphabet.intern(label).index() != index {
            return Err(at(field, index)(format!("{} is listed twice", quoted(label))));
        }
    }
    Ok(Arc::new(alphabet))
}

pub(super) fn initial_state(number: u32, states: usize) -> Result<StateId, Diagnostic> {
    let located = |message| Diagnostic::new(message).in_field("initial");
    within(number, states, "state").map(StateId).map_err(located)
}

pub(super) fn within(number: u32, count: usize, noun: &str) -> Result<u32, String> {
    if (number as usize) < count {
        return Ok(number);
    }
    Err(format!("there is no {noun} {number} among {}, numbered from 0", counted(count, noun)))
}

pub(super) fn at(list: &'static str, index: usize) -> impl Fn(String) -> Diagnostic {
    move |message| Diagnostic::new(message).in_field(format!("{list}[{index}]"))
}

pub(super) fn finished(text: serde_json::Result<String>) -> Result<String, Diagnostic> {
    // Decoding drops byte-order marks wherever they stand.
    Ok(text.map_err(|e| Diagnostic::new(e.to_string()))?.replace('\u{feff}', "\\ufeff") + "\n")
}

pub(super) fn list(alphabet: &Alphabet) -> Vec<String> {
    alphabet.labels().map(str::to_owned).collect()
}

pub(super) fn edges(graph: &Graph, state: StateId) -> Vec<[u32; 2]> {
    graph.edges(state).iter().map(|edge| [edge.symbol.0, edge.target.0]).collect()
}
