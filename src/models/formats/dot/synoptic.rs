//! Synoptic's drawings, in which a box starts a trace and a diamond ends one.

use super::automaton::is_chance;
use super::parser::Node;
use super::sketch::Sketch;
use crate::base::diagnostic::Diagnostic;
use crate::models::automata::StateId;
use crate::models::formats::ReadOptions;
use crate::models::formats::draft::{Draft, NamedModel};

fn is_box(node: &Node) -> bool {
    node.has_shape(&["box"])
}

fn is_diamond(node: &Node) -> bool {
    node.has_shape(&["diamond"])
}

fn is_initial(node: &Node) -> bool {
    node.label() == "INITIAL"
}

fn is_terminal(node: &Node) -> bool {
    node.label() == "TERMINAL"
}

/// The event in `{write:125 }`.
fn counted_event(label: &str) -> Option<&str> {
    let (event, count) = label.trim().strip_prefix('{')?.strip_suffix('}')?.rsplit_once(':')?;
    count.trim().parse::<u64>().is_ok().then_some(event)
}

pub(super) fn has_counted_edges(sketch: &Sketch) -> bool {
    sketch.edge_labels().all(|label| counted_event(label).is_some()) && sketch.lacks_usual_marks()
}

pub(super) fn read_counted_edges(
    sketch: &Sketch,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    warnings.push(
        "read as Synoptic draws: a box is initial, a diamond accepts, and counts were dropped"
            .to_owned(),
    );
    let mut draft = sketch.draft()?;
    sketch.connect(&mut draft, counted_event)?;
    draft.marked = sketch.states_where(is_box);
    draft.accepting = sketch.states_where(is_diamond);
    if draft.accepting.is_empty() {
        draft.accept_all("no state is a diamond", options, warnings);
    }
    draft.into_fsa(options, warnings)
}

pub(super) fn has_events_on_nodes(sketch: &Sketch) -> bool {
    let any = |test: fn(&Node) -> bool| sketch.nodes.iter().any(test);
    let is_weight = |label: &str| {
        label.is_empty() || label.trim_start_matches("P:").trim().parse::<f64>().is_ok()
    };
    let has_chances = || sketch.edge_labels().all(is_chance);
    sketch.lacks_usual_marks()
        && if sketch.edge_labels().all(is_weight) {
            any(is_initial) || (any(is_box) && (any(is_diamond) || has_chances()))
        } else {
            any(|node| is_box(node) && is_initial(node)) && any(is_terminal)
        }
}

pub(super) fn read_events_on_nodes(
    sketch: &Sketch,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    warnings.push(
        "read as Synoptic draws: each node is an event, INITIAL or a box starts a trace, \
         TERMINAL or a diamond ends one, and the labels of edges were dropped"
            .to_owned(),
    );
    let role = |node: &Node| match node {
        _ if is_initial(node) => Role::Start,
        _ if is_terminal(node) => Role::End,
        _ => Role::Event(node.label().into()),
    };
    read_nodes(sketch, role, options, warnings)
}

pub(super) enum Role {
    Start,
    End,
    Event(String),
}

/// A state stands for having just seen its node's event.
pub(super) fn read_nodes(
    sketch: &Sketch,
    role: impl Fn(&Node) -> Role,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let mut draft = Draft::default();
    // For each node but the end, its state and the symbol that leads there.
    let mut places: Vec<Option<(StateId, _)>> = Vec::new();
    for node in &sketch.nodes {
        let symbol = match role(node) {
            Role::Start => None,
            Role::Event(event) => Some(draft.labels.intern(event.trim())),
            Role::End => {
                places.push(None);
                continue;
            }
        };
        let state = draft.new_state(&*node.name)?;
        draft.marked.extend(symbol.is_none().then_some(state));
        draft.accepting.extend(is_diamond(node).then_some(state));
        places.push(Some((state, symbol)));
    }
    if draft.marked.is_empty() {
        let start = draft.new_state("INITIAL")?;
        draft.marked.push(start);
        for (state, symbol) in sketch.states_where(is_box).iter().filter_map(|s| places[s.index()])
        {
            draft.connect(start, symbol, state)?;
        }
    }
    for arrow in &sketch.arrows {
        match (places[arrow.source as usize], places[arrow.target as usize]) {
            (Some((source, _)), Some((target, symbol))) => draft.connect(source, symbol, target)?,
            (Some((source, _)), None) => draft.accepting.push(source),
            (None, _) => return Err(sketch.fault(arrow, "leaves the end of all traces")),
        }
    }
    if draft.accepting.is_empty() {
        draft.accept_all("no node is marked as ending a trace", options, warnings);
    }
    draft.into_fsa(options, warnings)
}
