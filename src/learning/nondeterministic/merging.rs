//! From the tree of observations to a hypothesis, by red-blue state merging.
//!
//! A node becomes a state only if it conflicts with every state so far: one side has an output that
//! the other has been tried too often to have missed. Otherwise it joins the state under which its
//! counts are likeliest. Merged nodes pool their counts, so no single trace has to recur.

use std::cmp::Reverse;
use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::hypothesis::{Edge, Hypothesis};
use super::observations::{Entry, Node, Observations, ROOT};
use super::prober::Prober;
use crate::base::budget::Budget;
use crate::learning::Result;
use crate::models::automata::Symbol;

/// Merging and steering take time with at least the square of the states.
pub(super) const MAX_STATES: usize = 300;

/// The weight of the Dirichlet prior on a state's outputs for an input. It is small, since most
/// states have few of all the outputs.
const PRIOR: f64 = 0.5;

/// The states are ranked on this many of the nodes after a step, since the far ones say little.
const NODES_PER_TRIAL: usize = 500;

/// The hypothesis need not be minimal.
pub(super) fn merge(prober: &Prober) -> Result<Hypothesis> {
    let outputs: FxHashSet<_> = prober.tree.entries[1..].iter().map(|step| step.output).collect();
    prober.budget.spend(prober.tree.entries.len())?;
    let mut merger = Merger {
        graph: prober.tree.clone(),
        states: vec![ROOT],
        changes: Vec::new(),
        patience: prober.patience(),
        output_prior: PRIOR / outputs.len().max(2) as f64,
        budget: prober.budget,
    };
    while let Some(step) = merger.commonest_open_step()? {
        if !merger.join_a_state(step)? {
            merger.states.push(step);
        }
        if merger.states.len() > MAX_STATES {
            return Err(prober.no_model(&format!("{MAX_STATES} states")));
        }
    }
    Ok(merger.hypothesis(prober.inputs.len()))
}

struct Merger<'a> {
    /// The states with their steps, from which the nodes that are still open hang as trees.
    graph: Observations,
    states: Vec<Node>,
    /// What the entries were before the merge that is being tried.
    changes: Vec<(Node, Entry)>,
    patience: u64,
    /// One output's share of [`PRIOR`].
    output_prior: f64,
    budget: &'a Budget,
}

impl Merger<'_> {
    /// The best known of the steps that lead from a state to a node which is no state.
    fn commonest_open_step(&self) -> Result<Option<Node>> {
        let states: FxHashSet<_> = self.states.iter().copied().collect();
        let steps = self.states.iter().flat_map(|&state| self.graph.steps(state));
        self.budget.spend(steps.clone().count())?;
        let open = steps.filter(|&step| !states.contains(&self.graph.entry(step).target));
        Ok(open.min_by_key(|&step| Reverse(self.graph.entry(step).count)))
    }

    /// Merges the node of `step` into the likeliest state, unless it conflicts with them all.
    fn join_a_state(&mut self, step: Node) -> Result<bool> {
        let mut candidates = Vec::new();
        for state in self.states.clone() {
            let evidence = self.fold(step, state, NODES_PER_TRIAL)?;
            candidates.extend(evidence.map(|evidence| (state, evidence)));
            self.undo();
        }
        candidates.sort_by(|first, second| second.1.total_cmp(&first.1));
        for (state, _) in candidates {
            if self.fold(step, state, usize::MAX)?.is_some() {
                self.changes.clear();
                return Ok(true);
            }
            self.undo();
        }
        Ok(false)
    }

    fn undo(&mut self) {
        while let Some((node, entry)) = self.changes.pop() {
            self.graph.entries[node as usize] = entry;
        }
    }

    /// Leads `step` to `state`, and pools up to `nodes` of those after it, the nearest first. Gives
    /// the evidence for that, or stops at a conflict.
    fn fold(&mut self, step: Node, state: Node, nodes: usize) -> Result<Option<f64>> {
        self.change(step).target = state;
        let mut evidence = 0.0;
        let mut pairs = VecDeque::from([(state, step)]);
        let mut steps = Vec::new();
        for _ in 0..nodes {
            let Some((kept, folded)) = pairs.pop_front() else { break };
            steps.clear();
            steps.extend(self.graph.steps(folded).map(|step| (self.graph.entry(step).input, step)));
            steps.sort_unstable();
            self.budget.spend(1 + steps.len())?;
            for answers in steps.chunk_by(|a, b| a.0 == b.0) {
                let Some(more) = self.compare(kept, folded, answers[0].0) else { return Ok(None) };
                evidence += more;
            }
            for &(_, step) in &steps {
                pairs.extend(self.move_step(step, kept));
            }
        }
        Ok(Some(evidence))
    }

    /// Makes a step start at `source`. If that has such a step, gives the two targets to be merged.
    fn move_step(&mut self, step: Node, source: Node) -> Option<(Node, Node)> {
        let Entry { input, output, count, .. } = self.graph.entry(step);
        let Some(twin) = self.graph.find(source, input, output) else {
            self.change(step).sibling = self.graph.entry(source).first;
            self.change(source).first = step;
            return None;
        };
        self.change(twin).count += count;
        Some((self.graph.entry(twin).target, step))
    }

    /// The logarithm of the Bayes factor for two nodes having the same chances on `input`, unless
    /// their outputs conflict.
    fn compare(&self, kept: Node, folded: Node, input: Symbol) -> Option<f64> {
        let nodes = [kept, folded];
        let tries = nodes.map(|node| self.graph.tries(node, input));
        let mut evidence = -affinity(tries, PRIOR);
        let mut shared = 0;
        for step in self.graph.answers(folded, input).map(|step| self.graph.entry(step)) {
            if let Some(twin) = self.graph.find(kept, input, step.output) {
                let counts = [self.graph.entry(twin).count, step.count];
                evidence += affinity(counts.map(u64::from), self.output_prior);
                shared += 1;
            }
        }
        let unshared = nodes.map(|node| self.graph.answers(node, input).count() as u64 - shared);
        let misses = tries[0] * unshared[1] + tries[1] * unshared[0];
        (misses < self.patience).then_some(evidence)
    }

    fn change(&mut self, node: Node) -> &mut Entry {
        self.changes.push((node, self.graph.entry(node)));
        &mut self.graph.entries[node as usize]
    }

    fn hypothesis(&self, width: usize) -> Hypothesis {
        let mut hypothesis = Hypothesis::new(width, self.states.len());
        for (source, &node) in self.states.iter().enumerate() {
            for step in self.graph.steps(node) {
                let Entry { input, output, count, target, .. } = self.graph.entry(step);
                let target = self.states.iter().position(|&state| state == target);
                let target = target.expect("no step is open");
                hypothesis.add(source, input, Edge { output, target, count: count.into() });
            }
        }
        hypothesis
    }
}

/// The term that two counts add to the logarithm of a Bayes factor when they are pooled.
fn affinity([first, second]: [u64; 2], prior: f64) -> f64 {
    let log_gamma = |count: u64| libm::lgamma(count as f64 + prior);
    match (first, second) {
        (0, _) => 0.0,
        // Most nodes were seen once, and one logarithm is far quicker.
        (_, 1) => libm::log(1.0 + first as f64 / prior),
        _ => log_gamma(first + second) + log_gamma(0) - log_gamma(first) - log_gamma(second),
    }
}
