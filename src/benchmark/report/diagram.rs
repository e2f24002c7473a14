//! An automaton as DOT for drawing, cut down to what Graphviz lays out in a moment.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::base::diagnostic::grouped;
use crate::mining::conformance::{Outline, Part};
use crate::models::automata::{Nfa, StateId, Symbol, Transition};
use crate::models::formats::dot::quote;

const MAX_STATES: usize = 300;
/// Arrows beyond one for each state. These cross, and crossings make layout slow: 100 states
/// with 500 arrows take about half a minute.
const MAX_EXTRA_ARROWS: usize = 100;
const MAX_LABELS_PER_ARROW: usize = 4;
/// Before a state in focus, a few of the states that lead to it.
const MAX_PREDECESSORS: usize = 6;
const MARKED: &str = ", color=\"#c4210b\", fontcolor=\"#c4210b\", penwidth=2.2, class=marked";

/// What a diagram draws in red, and with a cross for those who cannot tell red.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marks {
    pub states: BTreeSet<StateId>,
    pub transitions: BTreeSet<Transition>,
    /// The number that each state shows, if not its own.
    pub numbers: Vec<StateId>,
    /// How often a log uses each part. If it is empty, no counts are drawn.
    pub counts: BTreeMap<Part, usize>,
    /// The output of each state of a Moore machine, or else nothing.
    pub outputs: Vec<String>,
}

impl Marks {
    /// The counts of an outline, and the numbers that its states have in the whole model.
    pub fn of_outline(outline: &Outline) -> Self {
        Self { numbers: outline.numbers.clone(), counts: outline.counts.clone(), ..Self::default() }
    }

    fn count(&self, part: Part) -> Option<usize> {
        (!self.counts.is_empty()).then(|| self.counts.get(&part).copied().unwrap_or(0))
    }

    pub fn is_empty(&self) -> bool {
        self.states.is_empty() && self.transitions.is_empty()
    }
}

/// A whole automaton, or the neighbourhood of one state.
#[derive(Clone, Debug)]
pub struct Diagram {
    /// A state with transitions that are not drawn has the class `partial`. Each state's id is
    /// `s` and its number.
    pub dot: String,
    pub states_shown: usize,
    pub is_whole: bool,
}

impl Diagram {
    /// What an outline leaves of a model, with its counts.
    pub fn of_outline(outline: &Outline) -> Self {
        Self::marked(&outline.nfa, None, &Marks::of_outline(outline))
    }

    /// Draws breadth first from `focus`, or from the start, for as long as there is room.
    pub fn marked(nfa: &Nfa, focus: Option<StateId>, marks: &Marks) -> Self {
        let focus = focus.filter(|state| state.index() < nfa.state_count());
        let mut canvas = Canvas::default();
        for &state in focus.as_ref().map_or(nfa.initial(), std::slice::from_ref) {
            canvas.place(state);
        }
        let leading_in = nfa.graph().transitions().filter(|&(.., target)| Some(target) == focus);
        for (source, symbol, target) in leading_in.take(MAX_PREDECESSORS) {
            canvas.connect(source, symbol, target);
        }
        let mut partial = Vec::new();
        let mut unreached = nfa.graph().states();
        loop {
            while let Some(&state) = canvas.states.get(partial.len()) {
                let left_out = nfa
                    .graph()
                    .edges(state)
                    .iter()
                    .filter(|e| !canvas.connect(state, e.symbol, e.target));
                partial.push(left_out.count() > 0);
            }
            let is_small = nfa.state_count() <= MAX_STATES && !partial.contains(&true);
            match unreached.next() {
                Some(state) if is_small => canvas.place(state),
                _ => break,
            };
        }
        // Or a view of the end of an automaton would have no way back.
        for (source, _, target) in nfa.graph().transitions().filter(|_| focus.is_some()) {
            if let (None, Some(&place)) = (canvas.places.get(&source), canvas.places.get(&target)) {
                partial[place] = true;
            }
        }
        Self {
            dot: canvas.dot(nfa, &partial, marks),
            states_shown: canvas.states.len(),
            is_whole: canvas.states.len() == nfa.state_count() && !partial.contains(&true),
        }
    }

    /// Draws no state as accepting, which suits a machine with outputs.
    #[must_use]
    pub fn without_accepting(self) -> Self {
        let plain = |line: &str| match line.contains(" -> ") {
            true => line.to_owned(),
            false => line.replace("doublecircle", "circle"),
        };
        Self { dot: self.dot.split_inclusive('\n').map(plain).collect(), ..self }
    }
}

#[derive(Default)]
struct Canvas {
    states: Vec<StateId>,
    places: FxHashMap<StateId, usize>,
    /// Parallel transitions share an arrow.
    arrows: BTreeMap<(usize, usize), Vec<Symbol>>,
}

impl Canvas {
    fn place(&mut self, state: StateId) -> Option<usize> {
        if !self.places.contains_key(&state) && self.states.len() < MAX_STATES {
            self.places.insert(state, self.states.len());
            self.states.push(state);
        }
        self.places.get(&state).copied()
    }

    /// Adds a transition, and says whether there was room.
    fn connect(&mut self, source: StateId, symbol: Symbol, target: StateId) -> bool {
        let ends = if self.arrows.len() < self.states.len() + MAX_EXTRA_ARROWS {
            self.place(source).zip(self.place(target))
        } else {
            let place = |state| self.places.get(&state).copied();
            place(source).zip(place(target)).filter(|ends| self.arrows.contains_key(ends))
        };
        ends.map(|ends| self.arrows.entry(ends).or_default().push(symbol)).is_some()
    }

    fn dot(&self, nfa: &Nfa, partial: &[bool], marks: &Marks) -> String {
        let mut dot = String::from(
            "digraph { bgcolor=transparent; nodesep=0.3; ranksep=0.18;\n\
             node [fontname=Helvetica, fontsize=10, width=0.36, height=0.36, fixedsize=true];\n\
             edge [fontname=Helvetica, fontsize=11, arrowsize=0.7];\n",
        );
        for (&state, &is_partial) in self.states.iter().zip(partial) {
            let shape = if nfa.is_accepting(state) { "doublecircle" } else { "circle" };
            let number = marks.numbers.get(state.index()).unwrap_or(&state).0;
            dot += &format!("s{0} [id=s{0}, label={number}, shape={shape}", state.0);
            if marks.states.contains(&state) {
                dot += &format!("{MARKED}, xlabel=\"× end\"");
            } else if let Some(ends @ 1..) = marks.count(Part::End(state)) {
                dot += &format!(", xlabel=\"{} end\"", grouped(ends));
            } else if let Some(output) = marks.outputs.get(state.index()) {
                dot += &format!(", xlabel={}", quote(output));
            }
            dot += if is_partial { ", style=dashed, class=partial];\n" } else { "];\n" };
            if nfa.initial().contains(&state) {
                dot += &format!("start{0} [shape=point, width=0.08]; start{0} -> s{0}", state.0);
                dot += &match marks.count(Part::Start(state)) {
                    Some(starts) => format!(" [label=\" {} \"];\n", grouped(starts)),
                    None => ";\n".to_owned(),
                };
            }
        }
        let highest_count = marks.counts.values().copied().max().unwrap_or(1);
        for (&(source, target), symbols) in &self.arrows {
            let (source, target) = (self.states[source], self.states[target]);
            let is_marked =
                |&symbol: &Symbol| marks.transitions.contains(&(source, symbol, target));
            let (marked, plain): (Vec<_>, Vec<_>) = symbols.iter().copied().partition(is_marked);
            for (symbols, sign, style) in [(plain, "", ""), (marked, "× ", MARKED)] {
                if !symbols.is_empty() {
                    let count = |symbol| marks.count(Part::Step((source, symbol, target)));
                    let steps = commonest_first(symbols, count);
                    let label = quote(&arrow_text(nfa, &steps, sign));
                    let style = stroke(&steps, highest_count) + style;
                    dot += &format!("s{} -> s{} [label={label}{style}];\n", source.0, target.0);
                }
            }
        }
        dot + "}\n"
    }
}

/// A label of an arrow, with its count if counts are drawn.
type Step = (Symbol, Option<usize>);

fn commonest_first(symbols: Vec<Symbol>, count: impl Fn(Symbol) -> Option<usize>) -> Vec<Step> {
    let mut steps = Vec::from_iter(symbols.into_iter().map(|symbol| (symbol, count(symbol))));
    steps.sort_unstable_by_key(|&(symbol, count)| (Reverse(count), symbol));
    steps.dedup();
    steps
}

fn arrow_text(nfa: &Nfa, steps: &[Step], sign: &str) -> String {
    let line = |&(symbol, count): &Step| {
        let count = count.map(|count| format!("({}) ", grouped(count))).unwrap_or_default();
        format!(" {sign}{} {count}", nfa.alphabet().label(symbol))
    };
    let mut lines = Vec::from_iter(steps.iter().take(MAX_LABELS_PER_ARROW).map(line));
    if steps.len() > lines.len() {
        lines.push(format!(" and {} more ", steps.len() - lines.len()));
    }
    lines.join("\n")
}

/// The attributes that draw a common arrow thicker, and keep it straighter.
fn stroke(steps: &[Step], highest_count: usize) -> String {
    let Some(total) = steps.iter().map(|&(_, count)| count).sum::<Option<usize>>() else {
        return String::new();
    };
    let share = (total as f64 / highest_count as f64).min(1.0);
    format!(", penwidth={:.1}, weight={:.0}", 0.6 + 2.9 * share, 1.0 + 9.0 * share)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::automata::testing::nfa;

    #[test]
    fn a_small_automaton_is_whole_and_its_parallel_edges_are_merged() {
        let automaton = nfa(&[(0, "a", 1), (0, "\"b\"", 1), (2, "c", 1)], &[1]);
        let diagram = Diagram::marked(&automaton, None, &Marks::default());
        assert!(diagram.is_whole && diagram.states_shown == 3);
        assert!(diagram.dot.contains(r#"s0 -> s1 [label=" a \n \"b\" "];"#), "{}", diagram.dot);
    }

    #[test]
    fn a_marked_transition_gets_an_arrow_of_its_own() {
        let automaton = nfa(&[(0, "a", 1), (0, "b", 1)], &[1]);
        let transitions = BTreeSet::from([(StateId(0), Symbol(1), StateId(1))]);
        let dot = Diagram::marked(&automaton, None, &Marks { transitions, ..Marks::default() }).dot;
        assert!(
            dot.contains(r#"[label=" a "]"#) && dot.contains(r#"[label=" × b ", color"#),
            "{dot}"
        );
    }

    #[test]
    fn a_large_automaton_becomes_a_neighbourhood_with_a_marked_edge() {
        let chain: Vec<_> = (0..1000).map(|state| (state, "a", state + 1)).collect();
        let diagram = Diagram::marked(&nfa(&chain, &[1000]), Some(StateId(500)), &Marks::default());
        assert!(!diagram.is_whole && diagram.states_shown == MAX_STATES);
        assert!(diagram.dot.contains("s499 -> s500") && !diagram.dot.contains("s498"));
        assert_eq!(diagram.dot.matches("class=partial").count(), 2);
    }

    #[test]
    fn a_dense_automaton_is_cut_by_its_arrows() {
        let all_pairs: Vec<_> =
            (0..40).flat_map(|from| (0..40).map(move |to| (from, "a", to))).collect();
        let diagram = Diagram::marked(&nfa(&all_pairs, &[0]), None, &Marks::default());
        assert!(!diagram.is_whole);
        assert_eq!(diagram.dot.matches("label=\"").count(), 40 + MAX_EXTRA_ARROWS);
    }
}
