//! A prefix tree as a flat list of branches.

use std::collections::VecDeque;

use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::Symbol;

/// A branch, room to grow, and its entries in the tables that are made from the tree.
const BYTES_PER_BRANCH: usize = 96;

/// An event or an ending, shared by all traces with the same prefix.
#[derive(Clone, Copy, Debug)]
pub(super) struct Branch {
    /// The node that it leaves. The root is 0, and branch `i` leads to node `i + 1`.
    pub source: u32,
    /// The index of its symbol, or the number of symbols for an ending.
    pub label: u32,
    /// How many traces it stands for.
    pub weight: f64,
}

/// Shallow branches come first, and those of one node stand together. `end` labels the endings.
pub(super) fn prefix_tree(
    mut traces: Vec<&[Symbol]>,
    end: usize,
    budget: &Budget,
) -> Result<Vec<Branch>, Exhausted> {
    let trace_bytes = size_of_val(&traces[..]);
    budget.hold(trace_bytes)?;
    traces.sort_unstable();
    let mut branches = Vec::new();
    let mut open = VecDeque::from([(0, 0, &traces[..])]);
    while let Some((source, depth, group)) = open.pop_front() {
        budget.spend(group.len())?;
        budget.hold(trace_bytes + BYTES_PER_BRANCH * branches.len())?;
        for run in group.chunk_by(|a, b| a.get(depth) == b.get(depth)) {
            let label = run[0].get(depth).map_or(end, |symbol| symbol.index());
            branches.push(Branch { source, label: label as u32, weight: run.len() as f64 });
            if label != end {
                open.push_back((branches.len() as u32, depth + 1, run));
            }
        }
    }
    Ok(branches)
}

/// The first traces, with at most `room` events and endings. The last may be cut short.
pub(super) fn first_events<'a>(
    traces: impl Iterator<Item = &'a [Symbol]>,
    mut room: usize,
) -> Vec<&'a [Symbol]> {
    let first = traces.map_while(|trace| {
        room = room.checked_sub(1)?;
        let kept = trace.len().min(room);
        room -= kept;
        Some(&trace[..kept])
    });
    first.collect()
}
