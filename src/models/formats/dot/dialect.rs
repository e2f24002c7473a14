//! Whose conventions a drawing follows.

use clap::ValueEnum;

use super::captions::with_captions;
use super::label::plain;
use super::parser::parse;
use super::sketch::Sketch;
use super::{automaton, mealy, moore, pm4py, synoptic};
use crate::base::diagnostic::Diagnostic;
use crate::models::automata::Weighted;
use crate::models::formats::draft::NamedModel;
use crate::models::formats::{ModelKind, ReadOptions};

pub(crate) fn read(
    text: &str,
    weighted: &mut Option<Weighted>,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let drawing = parse(text)?;
    // Our own files say what they hold, and keep their labels to the letter.
    let ours = drawing.attributes.automaton.and_then(|k| ModelKind::from_str(&plain(k), true).ok());
    let sketch = &Sketch::new(text, drawing, warnings);
    let model = match (ours, options.kind) {
        (Some(ModelKind::Fsa), None | Some(ModelKind::Fsa)) => {
            automaton::read_ours(sketch, weighted, options, warnings)
        }
        (Some(ModelKind::Mealy), _) => mealy::read(sketch, true, options, warnings),
        (Some(ModelKind::Moore), _) => moore::read_ours(sketch, options, warnings),
        // A Moore machine is turned into a Mealy machine once it has been read.
        (_, Some(ModelKind::Mealy)) if !mealy::is_mealy(sketch) && moore::is_moore(sketch) => {
            moore::read(sketch, options, warnings)
        }
        (_, Some(ModelKind::Mealy)) => mealy::read(sketch, false, options, warnings),
        (_, Some(ModelKind::Moore)) => moore::read(sketch, options, warnings),
        _ if automaton::is_flexfringe(text, sketch) => {
            automaton::read_flexfringe(sketch, weighted, options, warnings)
        }
        _ if synoptic::has_counted_edges(sketch) => {
            synoptic::read_counted_edges(sketch, options, warnings)
        }
        _ if pm4py::is_directly_follows(sketch) => {
            pm4py::read_directly_follows(sketch, options, warnings)
        }
        _ if pm4py::is_reachability_graph(sketch) => {
            pm4py::read_reachability_graph(sketch, options, warnings)
        }
        _ if synoptic::has_events_on_nodes(sketch) => {
            synoptic::read_events_on_nodes(sketch, options, warnings)
        }
        // Inputs may have slashes, but records with outputs leave no doubt.
        (_, None) if moore::has_output_records(sketch) => moore::read(sketch, options, warnings),
        _ if options.wants_steps_as_labels() && moore::has_output_records(sketch) => {
            moore::read(sketch, options, warnings)
        }
        (_, None) if mealy::is_mealy(sketch) => {
            automaton::note_chances(sketch, warnings);
            mealy::read(sketch, false, options, warnings)
        }
        (_, None) if moore::is_moore(sketch) => {
            automaton::note_chances(sketch, warnings);
            moore::read(sketch, options, warnings)
        }
        _ => automaton::read(sketch, weighted, options, warnings),
    };
    Ok(with_captions(sketch, model?))
}
