//! Weights in DOT. They stand in attributes of our own, which other tools pass over.

use std::collections::HashMap;

use super::figure::{Figure, FigureKey, Owner};
use super::label::plain;
use super::parser::Arrow;
use super::sketch::Sketch;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::automata::{Smoothing, StateId};
use crate::models::formats::draft::Draft;
use crate::models::formats::weights::{GivenWeights, chance, weight};

/// Each attribute's number. As everywhere in DOT, the last one that is given counts.
fn numbers_of(sketch: &Sketch) -> Result<HashMap<(Owner, FigureKey), f64>, Diagnostic> {
    // Graphviz has a `start` of its own, for the graph.
    let ours =
        sketch.figures.iter().filter(|it| (it.owner, it.key) != (Owner::Graph, FigureKey::Start));
    let entry = |figure: &Figure| {
        let number = number_of(figure).map_err(|cause| sketch.fault_at(figure.offset, cause))?;
        Ok(((figure.owner, figure.key), number))
    };
    ours.map(entry).collect()
}

fn number_of(Figure { owner, key, value, .. }: &Figure) -> Result<f64, String> {
    let (is_in_place, place) = match key {
        FigureKey::Chance | FigureKey::Background => {
            (matches!(owner, Owner::Edges(_)), "each edge")
        }
        FigureKey::Start | FigureKey::Stop => (matches!(owner, Owner::Node(_)), "each state"),
        FigureKey::Escape => {
            (matches!(owner, Owner::Node(_) | Owner::Graph), "each state and the graph")
        }
        FigureKey::BackgroundUnknown | FigureKey::BackgroundStop => {
            (*owner == Owner::Graph, "the graph")
        }
    };
    if !is_in_place {
        return Err(format!("`{}` belongs on {place}", key.name()));
    }
    let text = plain(*value);
    let number = text.trim().parse();
    let number =
        number.map_err(|_| format!("`{}` must be a number, not {}", key.name(), quoted(&text)))?;
    if *key == FigureKey::Escape { chance(number) } else { weight(number) }
}

/// The weights of a drawing in which some `chance` or `stop` is given. `draft` has its edges.
pub(super) fn read(sketch: &Sketch, draft: &Draft) -> Result<Option<GivenWeights>, Diagnostic> {
    // A model of ours that accepts nothing has neither, but still has its smoothing.
    let is_weight =
        |key| matches!(key, FigureKey::Chance | FigureKey::Stop | FigureKey::BackgroundStop);
    if !sketch.figures.iter().any(|figure| is_weight(figure.key)) {
        return Ok(None);
    }
    if draft.transitions().len() != sketch.arrows.len() {
        return Err(Diagnostic::new("in an automaton with weights, each edge must read one label"));
    }
    let numbers = numbers_of(sketch)?;
    let given = |owner, key| numbers.get(&(owner, key)).copied();
    let of_edges = |key: FigureKey| {
        let number = |arrow: &Arrow| {
            let number = given(Owner::Edges(arrow.offset), key);
            number.ok_or_else(|| sketch.fault(arrow, &format!("has no `{}`", key.name())))
        };
        sketch.arrows.iter().map(number).collect::<Result<Vec<f64>, _>>()
    };
    let of_states = |key| -> Vec<(StateId, f64)> {
        draft
            .states()
            .filter_map(|state| Some((state, given(Owner::Node(state.0), key)?)))
            .collect()
    };
    let mut smoothing = None;
    if let Some(escape_at_start) = given(Owner::Graph, FigureKey::Escape) {
        let mut escapes = vec![0.0; sketch.nodes.len()];
        of_states(FigureKey::Escape).into_iter().for_each(|(at, it)| escapes[at.index()] = it);
        let of_graph = |key| given(Owner::Graph, key).unwrap_or(0.0);
        smoothing = Some(Smoothing {
            escape_at_start,
            escapes,
            label_chances: by_label(sketch, draft, &of_edges(FigureKey::Background)?)?,
            unknown: of_graph(FigureKey::BackgroundUnknown),
            stop: of_graph(FigureKey::BackgroundStop),
        });
    }
    Ok(Some(GivenWeights {
        starts: of_states(FigureKey::Start),
        steps: draft.transitions().iter().copied().zip(of_edges(FigureKey::Chance)?).collect(),
        stops: of_states(FigureKey::Stop),
        smoothing,
        are_counts: false,
    }))
}

/// The background's chance of each label, which every edge with that label repeats.
fn by_label(sketch: &Sketch, draft: &Draft, of_edges: &[f64]) -> Result<Vec<f64>, Diagnostic> {
    let mut chances = vec![None; draft.labels.len()];
    for ((arrow, (_, symbol, _)), &chance) in
        sketch.arrows.iter().zip(draft.transitions()).zip(of_edges)
    {
        if *chances[symbol.index()].get_or_insert(chance) != chance {
            return Err(
                sketch.fault(arrow, "has another `background` than an earlier one with its label")
            );
        }
    }
    Ok(chances.into_iter().map(Option::unwrap_or_default).collect())
}
