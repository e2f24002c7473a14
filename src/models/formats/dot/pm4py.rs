//! The drawings of pm4py whose edges are not labelled with events.

use super::parser::Node;
use super::sketch::Sketch;
use super::synoptic::{Role, read_nodes};
use crate::base::diagnostic::Diagnostic;
use crate::models::formats::ReadOptions;
use crate::models::formats::draft::NamedModel;

const START: &str = "@@startnode";
const END: &str = "@@endnode";

pub(super) fn is_directly_follows(sketch: &Sketch) -> bool {
    sketch.nodes.iter().any(|node| node.name == START)
}

/// The activity in `pay (12)`.
fn uncounted(label: &str) -> Option<&str> {
    let (activity, count) = label.strip_suffix(')')?.rsplit_once(" (")?;
    count.parse::<u64>().is_ok().then_some(activity)
}

pub(super) fn read_directly_follows(
    sketch: &Sketch,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    warnings.push(
        "read as a directly-follows graph of pm4py: each box is an event, and counts and times \
         were dropped"
            .to_owned(),
    );
    let is_event = |node: &Node| node.name != START && node.name != END;
    let is_counted =
        sketch.nodes.iter().all(|node| !is_event(node) || uncounted(&node.label()).is_some());
    let role = |node: &Node| match (&*node.name, node.label()) {
        (START, _) => Role::Start,
        (END, _) => Role::End,
        (_, label) => {
            Role::Event(uncounted(&label).filter(|_| is_counted).unwrap_or(&label).into())
        }
    };
    read_nodes(sketch, role, options, warnings)
}

/// The activity in `(t1, 'pay')`, or none for the silent `(skip_1, None)`.
fn fired(label: &str) -> Option<Option<&str>> {
    match label.trim().strip_prefix('(')?.strip_suffix(')')?.split_once(", ")?.1 {
        "None" => Some(None),
        activity => activity.strip_prefix('\'')?.strip_suffix('\'').map(Some),
    }
}

/// AALpy prints tuples in the same way, but marks its start.
pub(super) fn is_reachability_graph(sketch: &Sketch) -> bool {
    sketch.lacks_usual_marks() && sketch.edge_labels().all(|label| fired(label).is_some())
}

pub(super) fn read_reachability_graph(
    sketch: &Sketch,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    warnings.push(
        "read as a reachability graph of pm4py: the label of `(name, 'activity')` is the \
         activity, and `None` is silent"
            .to_owned(),
    );
    let mut draft = sketch.draft()?;
    sketch.connect(&mut draft, |label| fired(label).flatten())?;
    draft.accept_all("the graph does not mark a final state", options, warnings);
    draft.into_fsa(options, warnings)
}
