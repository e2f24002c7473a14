//! The names that a drawing shows in its states, where the nodes themselves are only numbered.

use std::collections::{HashMap, HashSet};

use super::parser::Node;
use super::sketch::Sketch;
use crate::models::formats::Content;
use crate::models::formats::draft::NamedModel;

/// Calls a state such as `s3 [label="Idle"]` by its label, if the labels tell all states apart.
pub(super) fn with_captions(sketch: &Sketch, mut model: NamedModel) -> NamedModel {
    let is_moore = matches!(model.content, Content::Moore(_));
    let says_more = |node: &Node| caption(node, is_moore).is_some_and(|it| !is_numbered(&it));
    if !sketch.nodes.iter().all(|node| is_numbered(&node.name))
        || !sketch.nodes.iter().any(says_more)
    {
        return model;
    }
    let pairs = sketch.nodes.iter().map(|node| Some((&*node.name, caption(node, is_moore)?)));
    let Some(captions) = pairs.collect::<Option<HashMap<_, _>>>() else { return model };
    if HashSet::<&String>::from_iter(captions.values()).len() == captions.len() {
        let names = model.state_names.iter();
        let shown = names.map(|name| captions.get(&*name).cloned().unwrap_or(name.into_owned()));
        model.state_names = shown.collect();
    }
    model
}

/// Such as `7`, `s7` or `node_7`.
fn is_numbered(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_usual = |usual: &&str| stem.trim_end_matches('_').eq_ignore_ascii_case(usual);
    stem.len() < name.len() && ["", "s", "q", "n", "node", "state"].iter().any(is_usual)
}

/// A label of several lines holds figures, and in a Moore machine the output follows the name.
fn caption(node: &Node, is_moore: bool) -> Option<String> {
    let label = node.label();
    let name = match is_moore {
        true => label.trim().trim_start_matches('{').split_once(['|', '/'])?.0.trim(),
        false => label.trim(),
    };
    (!name.is_empty() && !name.contains('\n')).then(|| name.to_owned())
}
