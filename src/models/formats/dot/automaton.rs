//! Automata with a label on each edge. LearnLib and AALpy give an accepting state a double
//! border, and FlexFringe counts the traces that end in it.

use super::mealy::{connect_steps, has_only_steps, is_mealy};
use super::parser::Node;
use super::sketch::Sketch;
use super::weights;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::automata::Weighted;
use crate::models::formats::ReadOptions;
use crate::models::formats::draft::NamedModel;
use crate::models::formats::models::{EMPTY_LABELS, flexfringe};
use crate::models::formats::relabelling::note_doubtful;

pub(super) fn read_ours(
    sketch: &Sketch,
    weighted: &mut Option<Weighted>,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let mut draft = sketch.draft()?;
    sketch.connect(&mut draft, |label| Some(label))?;
    draft.accepting = sketch.states_where(|node| node.has_double_border());
    let given = weights::read(sketch, &draft)?;
    draft.into_weighted(given, weighted, options, warnings)
}

pub(super) fn read(
    sketch: &Sketch,
    weighted: &mut Option<Weighted>,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    if let Some(arrow) = sketch.arrows.first().filter(|_| sketch.edge_labels().all(str::is_empty)) {
        return Err(sketch.fault(arrow, "reads no label, and neither does any other"));
    }
    let is_weighted = sketch.edge_labels().all(|label| weighted_call(label).is_some());
    if let Some(label) = sketch.edge_labels().next().filter(|_| is_weighted) {
        warnings.push(format!("dropped the count that ends each label, as in {}", quoted(label)));
    }
    note_chances(sketch, warnings);
    let mut draft = sketch.draft()?;
    if options.wants_steps_as_labels() && has_only_steps(sketch) {
        connect_steps(sketch, &mut draft)?;
    } else {
        sketch.connect(&mut draft, |label| match label.trim() {
            label if is_weighted => weighted_call(label),
            label => Some(label).filter(|label| !EMPTY_LABELS.contains(label)),
        })?;
    }
    draft.accepting = sketch.states_where(|node| node.has_double_border());
    if !draft.accepting.is_empty() {
        let has_outputs = sketch.edge_labels().all(|label| label.contains('/'));
        if has_outputs && !sketch.arrows.is_empty() && options.kind.is_none() {
            warnings.push(
                "there are accepting states, so each `input / output` was read as one label; \
                 set the option `kind` to `mealy` to split them"
                    .to_owned(),
            );
        }
    } else if is_mealy(sketch) || !sketch.nodes.iter().any(is_circle) {
        draft.accept_all("no state has `shape=doublecircle`", options, warnings);
    } else if options.accepting.is_none() {
        warnings.push(
            "no state has `shape=doublecircle`, so the automaton accepts nothing; \
             set the option `accepting` to `all` if it is a transition system"
                .to_owned(),
        );
    }
    note_doubtful(&draft.labels, options, warnings);
    let given = weights::read(sketch, &draft)?;
    draft.into_weighted(given, weighted, options, warnings)
}

/// A plain circle says that a state rejects. A state with no shape says nothing.
fn is_circle(node: &Node) -> bool {
    node.has_shape(&["circle"])
}

/// The call in `close() [12]`.
fn weighted_call(label: &str) -> Option<&str> {
    let (call, count) = label.strip_suffix(']')?.rsplit_once(" [")?;
    (call.ends_with(')') && count.parse::<f64>().is_ok()).then_some(call)
}

/// A probability with a decimal point, which sets it apart from the labels 0 and 1.
pub(super) fn is_chance(text: &str) -> bool {
    text.contains('.') && text.parse().is_ok_and(|chance: f64| (0.0..=1.0).contains(&chance))
}

/// AALpy's Markov chains, MDPs and stochastic Mealy machines look like plain models.
pub(super) fn note_chances(sketch: &Sketch, warnings: &mut Vec<String>) {
    let ends_in_chance = |label: &str| label.rsplit(':').next().is_some_and(is_chance);
    if let Some(label) = sketch.edge_labels().next()
        && sketch.edge_labels().all(ends_in_chance)
    {
        warnings.push(format!(
            "every label ends in what looks like a probability, as in {}; it was kept as text, \
             since stochastic models are not read",
            quoted(label)
        ));
    }
}

/// The symbol in `open 12`.
fn before_count(label: &str) -> Option<&str> {
    let (symbol, count) = label.trim().rsplit_once(' ')?;
    (!label.contains('\n') && count.parse::<u64>().is_ok()).then(|| symbol.trim_end())
}

pub(super) fn is_flexfringe(text: &str, sketch: &Sketch) -> bool {
    let has_counts = |node: &Node| ["fin:", "path:"].iter().all(|key| node.label().contains(key));
    text.trim_start().starts_with("// produced with flexfringe")
        || sketch.nodes.first().is_some_and(has_counts)
}

pub(super) fn read_flexfringe(
    sketch: &Sketch,
    weighted: &mut Option<Weighted>,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let mut draft = sketch.draft()?;
    // Some versions put counts on further lines of a label, and some after a space.
    let counts_after_space = sketch.labels.iter().flatten().all(|it| before_count(it).is_some());
    if let Some(label) = sketch.edge_labels().next().filter(|_| counts_after_space) {
        let label = quoted(label);
        warnings.push(format!("took the number that ends each label for a count, as in {label}"));
        sketch.connect(&mut draft, before_count)?;
    } else {
        sketch.connect(&mut draft, |label| label.trim().lines().next().map(str::trim))?;
    }
    let labels: Vec<_> = sketch.nodes.iter().map(Node::label).collect();
    let endings: Vec<_> = labels.iter().map(|label| flexfringe::endings_in(label)).collect();
    // Versions that print zero counts number the classes as they first occur in the traces.
    let is_numbered = endings.iter().flatten().any(|&(_, count)| count == 0);
    let likely = if is_numbered { "0" } else { "1" };
    flexfringe::mark_accepting(&mut draft, &endings, likely, options, warnings)?;
    let count_in = |label: &str| match counts_after_space {
        true => label.split_whitespace().last()?.parse().ok(),
        false => label.trim().lines().nth(1)?.trim().parse().ok(),
    };
    let by_label: Vec<Option<u64>> =
        sketch.labels.iter().map(|it| count_in(it.as_ref()?)).collect();
    let counts = sketch.arrows.iter().map(|arrow| by_label[arrow.label as usize]).collect();
    let given = flexfringe::counted_weights(&draft, counts, &endings, warnings);
    draft.into_weighted(given, weighted, options, warnings)
}
