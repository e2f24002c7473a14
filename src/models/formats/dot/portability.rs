//! What AALpy and LearnLib will make of a model in DOT. They read it more simply than Graphviz.

use super::label::escaped;
use super::writer::RECORD_SYNTAX;
use crate::base::diagnostic::{counted, quoted};
use crate::models::automata::{Alphabet, with_one_start};
use crate::models::formats::Content;

const LABELS_NAMED: usize = 10;

/// The tool for which a file is written, where the two disagree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tool {
    Aalpy,
    Learnlib,
}

pub(crate) fn warnings(content: &Content, tool: Tool) -> Vec<String> {
    let name = if tool == Tool::Aalpy { "AALpy" } else { "LearnLib" };
    let mut notes = Vec::new();
    if matches!(content, Content::Fsa(nfa) if !with_one_start(nfa).is_deterministic()) {
        notes.push(format!(
            "the automaton is nondeterministic, and {name} keeps one edge for each label of a DFA; \
             `convert --minimal` writes its minimal DFA"
        ));
    }
    let changed = changed_labels(content, tool);
    if !changed.is_empty() {
        let named = Vec::from_iter(changed.iter().take(LABELS_NAMED).map(|label| quoted(label)));
        notes.push(format!(
            "{name} will not read {} as meant, though minerbench and Graphviz do: {}{}",
            counted(changed.len(), "label"),
            named.join(", "),
            if changed.len() > LABELS_NAMED { ", …" } else { "" }
        ));
    }
    notes
}

fn changed_labels(content: &Content, tool: Tool) -> Vec<&str> {
    // Each alphabet comes with the characters that are written as references in it.
    let parts: Vec<(&Alphabet, &[char])> = match (content, tool) {
        (Content::Fsa(nfa), _) => vec![(nfa.alphabet(), &[])],
        (Content::Mealy(it), Tool::Aalpy) => vec![(it.inputs(), &['/']), (it.outputs(), &[])],
        (Content::Mealy(it), Tool::Learnlib) => vec![(it.inputs(), &['/']), (it.outputs(), &['/'])],
        (Content::Moore(it), Tool::Aalpy) => {
            vec![(it.inputs(), &[]), (it.outputs(), RECORD_SYNTAX)]
        }
        (Content::Moore(it), Tool::Learnlib) => vec![(it.inputs(), &[]), (it.outputs(), &['/'])],
        (Content::Traces(_), _) => Vec::new(),
    };
    let mut changed = Vec::new();
    for (place, (labels, separators)) in parts.into_iter().enumerate() {
        let is_output = place == 1;
        changed.extend(labels.labels().filter(|label| {
            let is_cut = tool == Tool::Aalpy && trips_aalpy(label, is_output);
            is_cut || label.trim() != *label || escaped(label, separators) != *label
        }));
    }
    changed
}

/// AALpy takes off braces, makes numbers of digits, and goes by the words that a line has.
fn trips_aalpy(label: &str, is_output: bool) -> bool {
    let is_padded_number =
        label.len() > 1 && label.starts_with('0') && label.parse::<u64>().is_ok();
    (label.is_empty() && !is_output)
        || (label.starts_with('{') && (label.ends_with('}') || !is_output))
        || is_padded_number
        || label.contains("__start0")
        || (is_output && label.contains("->"))
}
