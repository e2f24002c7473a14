//! Adaptive distinguishing sequences, read from the tree of observations.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::budget::{Budget, Exhausted};
use crate::learning::{Node, Output, Tree};
use crate::models::automata::Symbol;

/// What ruling out a suspect is worth if it takes one more input.
const DISCOUNT: f32 = 0.9;
/// After this many steps the search settles for the best sequence that it has.
const EFFORT: usize = 2000;
/// Once the searches for some suspects have taken this many steps, the last choice stands.
const COSTLY: usize = 10 * EFFORT;
const MOST_REMEMBERED: usize = 4096;
/// The search recurses.
const MAX_DEPTH: usize = 60;

/// A candidate for the state that a query is in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Suspect {
    /// Where the candidate is after the query's inputs so far.
    pub node: Node,
    /// How likely it is, against the others.
    pub weight: f32,
}

impl Suspect {
    /// Takes the step that led to `at`. False if it answered otherwise, or was never asked.
    pub fn follows(&mut self, at: Node, tree: &Tree) -> bool {
        let child = tree.child(self.node, tree.input(at));
        child
            .filter(|&child| tree.output(child) == tree.output(at))
            .map(|child| self.node = child)
            .is_some()
    }
}

#[derive(Clone, Copy)]
struct Step {
    input: Symbol,
    output: Output,
    suspect: Suspect,
}

fn weight(steps: &[Step]) -> f32 {
    steps.iter().map(|step| step.suspect.weight).sum()
}

/// The most that further inputs can gain among suspects that have answered alike.
fn hope(alike: &[Step]) -> f32 {
    DISCOUNT * weight(alike) * (alike.len() - 1) as f32
}

/// An input that several suspects have been asked.
struct Opening {
    steps: Range<usize>,
    gain: f32,
    hope: f32,
}

/// The gain of a sequence is the sum, over the suspects, of a suspect's weight times the number
/// of others that would be ruled out if it were the one.
#[derive(Default)]
pub(super) struct Separation {
    /// The steps of each level of the search, one level after the other.
    steps: Vec<Step>,
    work: usize,
    /// The last choice for some suspects, and the steps that they have taken in all.
    remembered: FxHashMap<Vec<Node>, (Option<Symbol>, usize)>,
}

impl Separation {
    /// The first input of the sequence with the highest gain. `None` only if no more can be gained,
    /// which is never so if the first two suspects are apart.
    pub fn best_input(
        &mut self,
        suspects: &[Suspect],
        tree: &Tree,
        budget: &Budget,
    ) -> Result<Option<Symbol>, Exhausted> {
        let [first, second, ..] = suspects else { return Ok(None) };
        let nodes: Vec<_> = suspects.iter().map(|suspect| suspect.node).collect();
        let (last, spent) = self.remembered.get(&nodes).copied().unwrap_or_default();
        self.work = 0;
        let mut best = last;
        if spent <= COSTLY {
            let step = |&suspect| Step { input: Symbol(0), output: Output::NONE, suspect };
            self.steps.clear();
            self.steps.extend(suspects.iter().map(step));
            best = self.search(0..suspects.len(), 0.0, 0, tree).map(|(_, input)| input);
        }
        // What tells them apart may lie deeper than the search goes, or be newer than the search.
        let best = best.or_else(|| {
            let leads_apart = |&ours: &Node| {
                let theirs = tree.child(second.node, tree.input(ours));
                theirs.is_some_and(|theirs| tree.are_apart(ours, theirs, &mut self.work))
            };
            tree.children(first.node).find(leads_apart).map(|node| tree.input(node))
        });
        if self.remembered.len() == MOST_REMEMBERED {
            self.remembered.clear();
        }
        self.remembered.insert(nodes, (best, spent + self.work));
        budget.spend(self.work)?;
        Ok(best)
    }

    /// The highest gain above `floor` among the suspects in `group`, by branch and bound.
    fn search(
        &mut self,
        group: Range<usize>,
        mut floor: f32,
        depth: usize,
        tree: &Tree,
    ) -> Option<(f32, Symbol)> {
        let mut best = None;
        let start = self.steps.len();
        for Opening { steps, mut gain, hope: mut hope_left } in self.openings(group, tree) {
            if gain + hope_left <= floor || best.is_some() && self.work > EFFORT {
                break;
            }
            let mut at = steps.start;
            while at < steps.end && gain + hope_left > floor && depth < MAX_DEPTH {
                let output = self.steps[at].output;
                let alike = at..at
                    + self.steps[at..steps.end].partition_point(|step| step.output == output);
                at = alike.end;
                if alike.len() > 1 {
                    hope_left = (hope_left - hope(&self.steps[alike.clone()])).max(0.0);
                    let needed = ((floor - gain - hope_left) / DISCOUNT).max(0.0);
                    gain += self
                        .search(alike, needed, depth + 1, tree)
                        .map_or(0.0, |(gain, _)| DISCOUNT * gain);
                }
            }
            if gain > floor {
                (floor, best) = (gain, Some((gain, self.steps[steps.start].input)));
            }
        }
        self.steps.truncate(start);
        best
    }

    /// Adds a level of steps, and gives its inputs, the most promising first.
    fn openings(&mut self, group: Range<usize>, tree: &Tree) -> Vec<Opening> {
        let mut at = self.steps.len();
        for index in group {
            let Suspect { node, weight } = self.steps[index].suspect;
            self.steps.extend(tree.children(node).map(|node| Step {
                input: tree.input(node),
                output: tree.output(node),
                suspect: Suspect { node, weight },
            }));
        }
        self.work += self.steps.len() - at;
        self.steps[at..].sort_by_key(|step| (step.input, step.output));
        let mut openings = Vec::new();
        for steps in self.steps[at..].chunk_by(|a, b| a.input == b.input) {
            let groups = steps.chunk_by(|a, b| a.output == b.output);
            let gain =
                groups.clone().map(|alike| weight(alike) * (steps.len() - alike.len()) as f32);
            if steps.len() > 1 {
                openings.push(Opening {
                    steps: at..at + steps.len(),
                    gain: gain.sum(),
                    hope: groups.map(hope).sum(),
                });
            }
            at += steps.len();
        }
        openings.sort_by(|a, b| (b.gain + b.hope).total_cmp(&(a.gain + a.hope)));
        openings
    }
}
