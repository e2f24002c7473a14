//! What the views have in common.

use std::collections::HashMap;

use crate::benchmark::explorer::Settings;
use crate::benchmark::report::Marks;
use crate::models::automata::{Nfa, StateId, TraceSet};
use crate::models::grammar::Line;
use crate::web::pages::drawing::Drawing;
use crate::web::pages::markdown::to_html;

/// Markdown in which `#term` links to the glossary.
pub(super) fn prose(text: &str) -> String {
    to_html(text, |term| Some(format!("/explore/glossary{term}")))
}

pub(super) fn encoded(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

/// A line of a program on a page.
pub(super) struct CodeLine {
    pub depth: usize,
    pub text: String,
    /// Whether it is part of a block that is used again, or uses one.
    pub is_reused: bool,
    pub is_lit: bool,
}

pub(super) fn listing(lines: &[Line]) -> Vec<CodeLine> {
    let mut shown: Vec<_> = (lines.iter())
        .map(|line| CodeLine {
            depth: line.depth,
            text: line.text.clone(),
            is_reused: line.reuses.is_some(),
            is_lit: false,
        })
        .collect();
    for reused in lines.iter().filter_map(|line| line.reuses.clone()) {
        shown[reused].iter_mut().for_each(|line| line.is_reused = true);
    }
    shown
}

/// The positive traces in the order in which they first came, each with how often it came.
pub(super) fn distinct(traces: &TraceSet) -> Vec<(Vec<String>, usize)> {
    let (mut places, mut found) = (HashMap::new(), Vec::new());
    for trace in traces.positive.iter() {
        let place = *places.entry(trace).or_insert_with(|| {
            found.push((traces.alphabet.spell(trace), 0));
            found.len() - 1
        });
        found[place].1 += 1;
    }
    found
}

/// Draws an automaton with some states lit. If it is too large to draw whole, it is drawn around
/// those or the marks.
pub(super) fn drawing(
    [side, title]: [&'static str; 2],
    nfa: &Nfa,
    marks: &Marks,
    lit: &[StateId],
    settings: &Settings,
) -> Drawing {
    let mut drawing = Drawing::marked(side, title, nfa, None, marks);
    if !drawing.diagram.is_whole {
        let marked = marks.transitions.first().map(|(source, ..)| source).or(marks.states.first());
        let focus =
            settings.text(side).parse().ok().or(lit.first().or(marked).map(|state| state.0));
        drawing = Drawing::marked(side, title, nfa, focus, marks);
    }
    drawing.lit = lit.iter().map(|state| format!("s{} ", state.0)).collect();
    drawing
}

/// A slider with Back and Next, over a range that the scene decides.
pub(super) struct Stepper {
    pub name: &'static str,
    pub title: &'static str,
    pub value: usize,
    pub least: usize,
    pub most: usize,
}

impl Stepper {
    pub fn new(
        [name, title]: [&'static str; 2],
        [least, most]: [usize; 2],
        settings: &Settings,
    ) -> Self {
        Self { name, title, value: settings.number(name).min(most).max(least), least, most }
    }

    pub fn back(&self) -> usize {
        self.value.saturating_sub(1).max(self.least)
    }

    pub fn next(&self) -> usize {
        (self.value + 1).min(self.most)
    }
}
