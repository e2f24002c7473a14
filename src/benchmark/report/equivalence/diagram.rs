//! The difference as DOT. Shape, weight and text say all that colour does.

use std::collections::BTreeSet;

use super::text::visible;
use super::wording::{answers, cause, state_list, state_set};
use crate::models::equivalence::{Arrow, Comparison, Node, Tip};
use crate::models::formats::dot::quote;

const PATH: &str = "#0060a8";
const DIFFERENT: &str = "#b23c00";
const PLAIN: &str = "#586270";
const INPUTS_PER_ARROW: usize = 2;
const LINE_LENGTH: usize = 80;
const LINES_PER_LABEL: usize = 3;

/// A node is a pair of states, and a box a difference, with its number in the list. The
/// counterexample is bold and numbered. A dashed node has steps that are not drawn.
pub fn difference_dot(comparison: &Comparison) -> String {
    let excerpt = &comparison.excerpt;
    let mut dot = format!(
        "digraph difference {{\n  bgcolor=white; nodesep=0.3; ranksep=0.25;\n  \
         node [fontname=Helvetica, fontsize=11, height=0.36, margin=0.04];\n  \
         edge [fontname=Helvetica, fontsize=10, arrowsize=0.7, color=\"{PLAIN}\", \
         fontcolor=\"{PLAIN}\"];\n"
    );
    for (index, node) in excerpt.nodes.iter().enumerate() {
        let label = quote(&node_lines(comparison, node).join("\n"));
        let style = if node.is_partial { ", style=dashed" } else { "" };
        let is_on_path = excerpt.arrows.iter().any(|a| a.source == index && a.step.is_some());
        let weight = if is_on_path { format!(", penwidth=2, color=\"{PATH}\"") } else { "".into() };
        dot += &format!("  p{index} [label={label}{style}{weight}];\n");
        if node.is_initial {
            dot += &format!("  start [shape=point, width=0.08]; start -> p{index};\n");
        }
    }
    let boxes = excerpt.arrows.iter().filter_map(|arrow| match arrow.tip {
        Tip::Difference(index) => Some(index),
        Tip::Node(_) => None,
    });
    for index in BTreeSet::from_iter(boxes) {
        let difference = &comparison.differences[index];
        let mut lines = vec![format!("#{} {}", index + 1, cause(comparison, difference))];
        let named = comparison.names.iter().zip(answers(comparison, difference));
        lines.extend(named.map(|(name, answer)| format!("{name}: {answer}")));
        // `\l` ends a line that is aligned left.
        let lines = lines.iter().flat_map(|line| wrapped(line)).map(|line| quote(&line));
        let label: String = lines.map(|line| format!("{}\\l", &line[1..line.len() - 1])).collect();
        dot += &format!(
            "  d{index} [label=\"{label}\", shape=box, style=filled, fillcolor=\"#fdeee4\", \
             color=\"{DIFFERENT}\", penwidth={}, fontsize=10, margin=0.1];\n",
            if index == 0 { 2.5 } else { 1.0 }
        );
    }
    dot + &excerpt.arrows.iter().map(edge).collect::<String>() + "}\n"
}

/// The pair of states, and below it the further states of each file that the node stands for.
fn node_lines(comparison: &Comparison, node: &Node) -> Vec<String> {
    let Some(files) = &node.in_files else {
        return vec![format!("{} | {}", node.states[0], node.states[1])];
    };
    let mut lines = vec![files.each_ref().map(|it| state_set(&it.names, it.count)).join(" | ")];
    for (name, file) in comparison.names.iter().zip(files).filter(|(_, it)| it.other_count > 0) {
        lines.push(format!("in {name} also {}", state_list(&file.other_names, file.other_count)));
    }
    lines.iter().flat_map(|line| wrapped(line)).collect()
}

fn edge(arrow: &Arrow) -> String {
    let (target, colour) = match arrow.tip {
        Tip::Node(index) => (format!("p{index}"), arrow.step.map_or(PLAIN, |_| PATH)),
        Tip::Difference(index) => (format!("d{index}"), DIFFERENT),
    };
    let number = arrow.step.map(|step| format!("{step}. ")).unwrap_or_default();
    let shown = arrow.inputs.iter().take(INPUTS_PER_ARROW);
    let mut lines: Vec<_> = shown.flat_map(|input| wrapped(&format!("{number}{input}"))).collect();
    match arrow.inputs.len() {
        0 => lines.push("at the start".to_owned()),
        1..=INPUTS_PER_ARROW => {}
        all => lines.push(format!("and {} more", all - INPUTS_PER_ARROW)),
    }
    // Graphviz takes bold text for narrower than it is, and would set it on the line.
    let margin = arrow.step.map_or(" ", |_| "      ");
    let lines: Vec<_> = lines.iter().map(|line| format!("{margin}{line}{margin}")).collect();
    let label = quote(&lines.join("\n"));
    let bold = arrow.step.map_or("", |_| ", penwidth=2.5, weight=20, fontname=\"Helvetica-Bold\"");
    format!(
        "  p{} -> {target} [label={label}, color=\"{colour}\", fontcolor=\"{colour}\"{bold}];\n",
        arrow.source
    )
}

/// A long label as a few lines, the last of which may be cut short.
fn wrapped(text: &str) -> Vec<String> {
    let characters: Vec<_> = visible(text).chars().collect();
    let lines = characters.chunks(LINE_LENGTH).take(LINES_PER_LABEL);
    let mut lines: Vec<_> = lines.map(String::from_iter).collect();
    if characters.len() > LINE_LENGTH * LINES_PER_LABEL {
        lines[LINES_PER_LABEL - 1].push('…');
    }
    lines
}
