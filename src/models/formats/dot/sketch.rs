//! A drawing as states and edges, with the start markers taken out.

use std::borrow::Cow;
use std::collections::HashMap;

use super::figure::{Figure, Owner};
use super::label::{is_invisible, is_one_of, plain};
use super::lexer::Id;
use super::parser::{Arrow, Drawing, Node};
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::StateId;
use crate::models::formats::draft::Draft;

pub(super) struct Sketch<'a> {
    text: &'a str,
    /// Indexed by state.
    pub nodes: Vec<Node<'a>>,
    /// Between states.
    pub arrows: Vec<Arrow>,
    /// Each spelling of an edge label, once.
    pub spellings: Vec<Id<'a>>,
    /// The text of each spelling, or `None` if no edge between states has it.
    pub labels: Vec<Option<Cow<'a, str>>>,
    pub marked: Vec<StateId>,
    /// A node that owns one is given by its state.
    pub figures: Vec<Figure<'a>>,
}

impl<'a> Sketch<'a> {
    pub fn new(text: &'a str, drawing: Drawing<'a>, warnings: &mut Vec<String>) -> Self {
        let Drawing { mut nodes, mut arrows, labels: spellings, mut figures, .. } = drawing;
        if drawing.is_strict {
            arrows = merged(arrows, warnings);
        }
        let texts: Vec<_> = spellings.iter().map(|&spelling| plain(spelling)).collect();
        let is_blank: Vec<_> = texts.iter().map(|text| text.trim().is_empty()).collect();
        let is_marker = markers(&nodes, &arrows, &is_blank);
        let mut states = 0..;
        let numbers: Vec<_> =
            is_marker.iter().map(|&marker| if marker { None } else { states.next() }).collect();
        let (mut marked, mut ignored, mut invisible) = (Vec::new(), None, 0);
        let mut is_used = vec![false; texts.len()];
        arrows.retain_mut(|arrow| {
            let label = arrow.label as usize;
            match (numbers[arrow.source as usize], numbers[arrow.target as usize]) {
                (Some(_), Some(_)) if arrow.is_invisible => {
                    invisible += 1;
                    return false;
                }
                (Some(source), Some(target)) => {
                    (arrow.source, arrow.target, is_used[label]) = (source, target, true);
                    return true;
                }
                (_, target) => marked.extend(target.map(StateId)),
            }
            ignored = ignored.or((!is_blank[label]).then_some(label));
            false
        });
        if let Some(label) = ignored {
            warnings.push(format!("ignored the label {} on the start edge", quoted(&texts[label])));
        }
        if invisible > 0 {
            let edges = counted(invisible, "invisible edge");
            warnings.push(format!("skipped {edges}, which can only steer the layout"));
        }
        figures.retain_mut(|figure| match &mut figure.owner {
            Owner::Node(node) => numbers[*node as usize].inspect(|&state| *node = state).is_some(),
            Owner::Graph | Owner::Edges(_) | Owner::Many => true,
        });
        let mut is_marker = is_marker.into_iter();
        nodes.retain(|_| is_marker.next() == Some(false));
        let labels = texts.into_iter().zip(is_used).map(|(text, used)| used.then_some(text));
        let sketch =
            Self { text, nodes, arrows, spellings, labels: labels.collect(), marked, figures };
        sketch.note_arrowheads(warnings);
        sketch
    }

    /// `dir` may only steer the layout, or may turn the transition round: the file does not say.
    fn note_arrowheads(&self, warnings: &mut Vec<String>) {
        let mut turned = self.arrows.iter().filter(|a| a.points_back && a.source != a.target);
        if let Some(first) = turned.next() {
            let edges = counted(1 + turned.count(), "edge");
            let [from, to] = self.quoted_ends(first);
            warnings.push(format!(
                "ignored `dir` on {edges}: the one written from {from} to {to} leads only that way"
            ));
        }
    }

    fn quoted_ends(&self, arrow: &Arrow) -> [String; 2] {
        [arrow.source, arrow.target].map(|state| quoted(&self.nodes[state as usize].name))
    }

    /// A model with these states and no transitions yet.
    pub fn draft(&self) -> Result<Draft<'_>, Diagnostic> {
        let mut draft = Draft::default();
        for node in &self.nodes {
            draft.new_state(&*node.name)?;
        }
        draft.marked.clone_from(&self.marked);
        Ok(draft)
    }

    /// Adds every edge to `draft`, under the label that `event` finds in its text, if any.
    pub fn connect(
        &self,
        draft: &mut Draft,
        event: impl Fn(&str) -> Option<&str>,
    ) -> Result<(), Diagnostic> {
        let symbols: Vec<_> = (self.labels.iter())
            .map(|text| Some(draft.labels.intern(event(text.as_ref()?)?)))
            .collect();
        self.arrows.iter().try_for_each(|arrow| {
            let (source, target) = arrow.ends();
            draft.connect(source, symbols[arrow.label as usize], target)
        })
    }

    pub fn edge_labels(&self) -> impl Iterator<Item = &str> {
        self.labels.iter().flatten().map(|text| text.trim())
    }

    pub fn states_where(&self, test: impl Fn(&Node) -> bool) -> Vec<StateId> {
        (0..).zip(&self.nodes).filter(|(_, node)| test(node)).map(|(s, _)| StateId(s)).collect()
    }

    pub fn has_double_border(&self) -> bool {
        self.nodes.iter().any(Node::has_double_border)
    }

    pub fn lacks_usual_marks(&self) -> bool {
        self.marked.is_empty() && !self.arrows.is_empty() && !self.has_double_border()
    }

    pub fn fault(&self, arrow: &Arrow, what: &str) -> Diagnostic {
        let [from, to] = self.quoted_ends(arrow);
        self.fault_at(arrow.offset, format!("the edge from {from} to {to} {what}"))
    }

    pub fn fault_at(&self, offset: usize, message: String) -> Diagnostic {
        Diagnostic::new(message).at_offset(self.text, offset)
    }
}

/// In a strict graph, a later edge between the same nodes only changes the first one's attributes.
fn merged(arrows: Vec<Arrow>, warnings: &mut Vec<String>) -> Vec<Arrow> {
    let mut places = HashMap::new();
    let mut kept: Vec<Arrow> = Vec::new();
    let mut relabelled = 0;
    for arrow in arrows {
        let place = *places.entry(arrow.ends()).or_insert(kept.len());
        match kept.get_mut(place) {
            None => kept.push(arrow),
            Some(first) if arrow.label != 0 => {
                relabelled += usize::from(![0, arrow.label].contains(&first.label));
                *first = arrow;
            }
            Some(_) => {}
        }
    }
    if relabelled > 0 {
        warnings.push(format!(
            "the graph is `strict`, so a later edge between the same nodes replaced {}",
            counted(relabelled, "label")
        ));
    }
    kept
}

/// Which nodes only point at an initial state.
fn markers(nodes: &[Node], arrows: &[Arrow], is_blank: &[bool]) -> Vec<bool> {
    let is_reserved = |node: &Node| ["__start", "__init"].iter().any(|p| node.name.starts_with(p));
    let mut is_marker: Vec<bool> = (nodes.iter())
        .map(|node| {
            is_reserved(node)
                || node.has_shape(&["none", "point", "plaintext", "plain"])
                || is_invisible(node.attributes.style)
        })
        .collect();
    let is_bare = |arrow: &Arrow| is_blank[arrow.label as usize] || arrow.has_xlabel;
    // These are names that a state could have too, so they count only where an edge leaves.
    for arrow in arrows.iter().filter(|arrow| is_blank[arrow.label as usize]) {
        let node = &nodes[arrow.source as usize];
        is_marker[arrow.source as usize] |= ["I", "init", "initial", "start", ""]
            .iter()
            .any(|name| name.eq_ignore_ascii_case(&node.name))
            && !node.has_double_border();
    }
    for arrow in arrows {
        is_marker[arrow.target as usize] = false;
        is_marker[arrow.source as usize] &=
            is_bare(arrow) || is_reserved(&nodes[arrow.source as usize]);
    }
    is_marker
}

impl Arrow {
    pub fn ends(&self) -> (StateId, StateId) {
        (StateId(self.source), StateId(self.target))
    }
}

impl Node<'_> {
    /// What Graphviz shows in it.
    pub fn label(&self) -> Cow<'_, str> {
        match self.attributes.label {
            None | Some(Id::Quoted(r#""\N""#)) => Cow::Borrowed(&self.name),
            Some(label) => plain(label),
        }
    }

    pub fn has_shape(&self, shapes: &[&str]) -> bool {
        is_one_of(self.attributes.shape, shapes)
    }

    pub fn has_double_border(&self) -> bool {
        self.has_shape(&["doublecircle", "doubleoctagon"])
            || is_one_of(self.attributes.peripheries, &["2"])
    }
}
