//! The prefix tree of the positive and the negative traces, in one flat array.

use std::cmp::Reverse;

use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Symbol, TraceSet};

/// It stands for no node. The root is nobody's child or sibling.
pub(super) const NO_NODE: u32 = 0;

/// Damped counts grow nearly in full up to about this, and then with their logarithm.
const UNDAMPED: f64 = 4.0;

/// How far the frequencies of the traces are believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Counting {
    /// The traces are a random sample, so each counts.
    Full,
    /// Someone chose the traces. Each distinct one counts once, and a prefix that many share counts
    /// for less, since a missing or repeated short trace would otherwise pass for a new state.
    Damped,
}

fn damped(count: u32) -> u32 {
    match count {
        0 | 1 => count,
        _ => (1.0 + UNDAMPED * libm::log1p(f64::from(count - 1) / UNDAMPED)).round() as u32,
    }
}

/// The counts of some states, without where their labels lead.
#[derive(Debug, Default)]
pub(super) struct Counts {
    pub states: Vec<Tally>,
    /// There is one for each label of each state.
    pub labels: Vec<u32>,
}

/// What the traces do in one place: a node of the tree, or a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    /// Positive traces go on or end here so often.
    pub visits: u32,
    /// They end here so often.
    pub stops: u32,
    /// They go on with so many different labels.
    pub labels: u32,
    /// Whether a negative trace ends here.
    pub rejects: bool,
}

impl Tally {
    /// Both places as one, where `shared_labels` follow in both. It is `None` if a positive and a
    /// negative trace would then end in one place.
    #[inline]
    pub fn joined(self, other: Self, shared_labels: u32) -> Option<Self> {
        let joined = Self {
            visits: self.visits + other.visits,
            stops: self.stops + other.stops,
            labels: self.labels + other.labels - shared_labels,
            rejects: self.rejects | other.rejects,
        };
        (joined.stops == 0 || !joined.rejects).then_some(joined)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    pub tally: Tally,
    /// The label that leads here from the parent.
    pub label: u32,
    /// How often positive traces take that label there. It is 0 if only negative ones do.
    pub count: u32,
    pub first_child: u32,
    /// Siblings are in the order of their labels.
    pub next_sibling: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub labels: usize,
}

/// The children of a node, each with its number.
#[inline]
pub(super) fn children(nodes: &[Node], parent: u32) -> impl Iterator<Item = (u32, &Node)> {
    let mut next = nodes[parent as usize].first_child;
    std::iter::from_fn(move || {
        let number = Some(next).filter(|&number| number != NO_NODE)?;
        let node = &nodes[number as usize];
        next = node.next_sibling;
        Some((number, node))
    })
}

impl Tree {
    /// A trace that is both positive and negative counts as positive.
    pub fn new(traces: &TraceSet, counting: Counting, budget: &Budget) -> Result<Self, Exhausted> {
        let positive = traces.positive.iter().map(|trace| (trace, true));
        let negative = traces.negative.iter().map(|trace| (trace, false));
        let mut sorted = Vec::from_iter(positive.chain(negative));
        budget.spend(traces.positive.events() + traces.negative.events())?;
        sorted.sort_unstable();
        if counting == Counting::Damped {
            sorted.dedup();
        }
        let mut nodes = vec![Node::default()];
        let mut path = vec![0];
        let mut previous: &[Symbol] = &[];
        for &(trace, is_positive) in &sorted {
            let shared = previous.iter().zip(trace).take_while(|(a, b)| a == b).count();
            budget.spend(1 + trace.len())?;
            budget
                .hold(size_of_val(&sorted[..]) + size_of::<Node>() * (nodes.len() + trace.len()))?;
            let mut elder = path.get(shared + 1).copied();
            path.truncate(shared + 1);
            for symbol in &trace[shared..] {
                let new = nodes.len();
                match elder.take() {
                    Some(elder) => nodes[elder].next_sibling = new as u32,
                    None => nodes[path[path.len() - 1]].first_child = new as u32,
                }
                nodes.push(Node { label: symbol.0, ..Node::default() });
                path.push(new);
            }
            let end = &mut nodes[path[trace.len()]].tally;
            end.stops += u32::from(is_positive);
            // The negative copies of a trace are sorted before the positive ones.
            end.rejects = !is_positive;
            path.iter().for_each(|&node| nodes[node].count += u32::from(is_positive));
            previous = trace;
        }
        if counting == Counting::Damped {
            nodes.iter_mut().for_each(|node| node.count = damped(node.count));
        }
        for number in 0..nodes.len() {
            let mut tally = nodes[number].tally;
            tally.visits = tally.stops;
            for (_, child) in children(&nodes, number as u32) {
                tally.visits += child.count;
                tally.labels += u32::from(child.count > 0);
            }
            nodes[number].tally = tally;
        }
        nodes.shrink_to_fit();
        Ok(Self { nodes, labels: traces.alphabet.len() })
    }

    /// The counts in the `most` nodes with the most visits, as if each were a state.
    pub fn busiest(&self, most: usize) -> Counts {
        let visits = |&node: &u32| self.nodes[node as usize].tally.visits;
        // A single visit says nothing about how labels are shared out.
        let mut busy = Vec::from_iter((0..self.nodes.len() as u32).filter(|node| visits(node) > 1));
        busy.sort_by_key(|node| Reverse(visits(node)));
        let mut counts = Counts::default();
        for &node in busy.iter().take(most) {
            counts.states.push(Tally { rejects: false, ..self.nodes[node as usize].tally });
            counts.labels.extend(children(&self.nodes, node).map(|(_, child)| child.count));
        }
        counts
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..])
    }
}
