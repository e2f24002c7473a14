//! Moore machines, with an output in the label of each state.

use std::collections::HashSet;

use super::label::encoded;
use super::mealy::is_mealy;
use super::parser::Node;
use super::sketch::Sketch;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::formats::draft::NamedModel;
use crate::models::formats::{ReadOptions, entities};

/// Whether each state has a record with an output, or `name / output` with its own name.
pub(super) fn has_output_records(sketch: &Sketch) -> bool {
    let is_named = |node: &Node| node.label().starts_with(&format!("{} / ", node.name));
    let are_named = !sketch.nodes.is_empty() && sketch.nodes.iter().all(is_named);
    (sketch.nodes.iter().any(|node| node.has_shape(&["record", "Mrecord"]))
        || (are_named && !sketch.has_double_border()))
        && sketch.nodes.iter().all(|node| after_name(node).is_some())
}

pub(super) fn is_moore(sketch: &Sketch) -> bool {
    !sketch.has_double_border()
        && !sketch.nodes.is_empty()
        && (sketch.nodes.iter().all(|node| after_name(node).is_some()) || has_bare_outputs(sketch))
}

/// Labels that repeat are no names, so they must be outputs.
fn has_bare_outputs(sketch: &Sketch) -> bool {
    let is_bare = |node: &Node| {
        node.attributes.shape.is_none() && !["", &node.name].contains(&node.label().trim())
    };
    !sketch.marked.is_empty()
        && sketch.nodes.iter().all(is_bare)
        && (2..sketch.nodes.len())
            .contains(&sketch.nodes.iter().map(Node::label).collect::<HashSet<_>>().len())
}

/// The output in `name|output`, `{ name | output }` or `name / output`.
fn after_name(node: &Node) -> Option<String> {
    let label = encoded(node.attributes.label?);
    let label = label.trim();
    let fields = label.strip_prefix('{').and_then(|l| l.strip_suffix('}')).unwrap_or(label);
    // Slashes in several lines are pm4py's frequencies.
    let is_line = !label.contains('\n');
    let (_, output) = (fields.split_once('|').filter(|(name, _)| !name.contains(" / ")))
        .or_else(|| label.split_once('/').filter(|(name, _)| is_line && !name.is_empty()))?;
    Some(entities::decode(&output.trim().replace("\\|", "|")).into())
}

pub(super) fn read(
    sketch: &Sketch,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let is_named = sketch.nodes.iter().all(|node| after_name(node).is_some());
    if options.kind.is_none() && (!is_named || sketch.has_double_border() || is_mealy(sketch)) {
        warnings.push(
            "the labels of the states were taken for the outputs of a Moore machine, whatever \
             the shapes and edges; set the option `kind` to `fsa` or `mealy` if they are not"
                .to_owned(),
        );
    }
    let output = |node: &Node| match is_named {
        true => after_name(node),
        false => node.attributes.label.map(|_| node.label().trim().to_owned()),
    };
    machine(sketch, |l| Some(l.trim()).filter(|l| !l.is_empty()), output, options, warnings)
}

pub(super) fn read_ours(
    sketch: &Sketch,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let output = |node: &Node| Some(node.label().split_once('|')?.1.to_owned());
    machine(sketch, |label| Some(label), output, options, warnings)
}

fn machine(
    sketch: &Sketch,
    input: fn(&str) -> Option<&str>,
    output: impl Fn(&Node) -> Option<String>,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let mut draft = sketch.draft()?;
    sketch.connect(&mut draft, input)?;
    let given = sketch.nodes.iter().map(|node| {
        let missing = || format!("state {} has no label with an output", quoted(&node.name));
        Ok(draft.outputs.intern(&output(node).ok_or_else(|| Diagnostic::new(missing()))?))
    });
    let given = given.collect::<Result<_, Diagnostic>>()?;
    draft.into_moore(given, options, warnings)
}
