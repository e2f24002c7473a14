//! The prefix tree that state merging starts from.

use std::sync::Arc;

use super::node::{Branch, Branches, Ends, Node};
use crate::base::budget::Budget;
use crate::base::diagnostic::quoted;
use crate::mining::miners::{Contradiction, MineError};
use crate::models::automata::{Alphabet, Nfa, StateId, Symbol, TraceSet, Words, split_answer};

/// A node, room to grow, and its entries in a miner's tables.
const BYTES_PER_NODE: usize = 80;

/// What must be unique among the branches of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::mining::miners) enum Reading {
    /// The label, as in a DFA.
    Labels,
    /// The input of a label `input/output`, as in a Mealy machine.
    Inputs,
}

/// Nodes are numbered alphabetically by their prefix, so a fold reads the rest of a trace from
/// consecutive memory. Branches take their turns alphabetically.
#[derive(Debug)]
pub(in crate::mining::miners) struct Tree {
    pub alphabet: Arc<Alphabet>,
    pub reading: Reading,
    pub nodes: Vec<Node>,
}

/// A trace with its number. Negative traces count on from the positive ones.
type Numbered<'a> = (usize, &'a [Symbol]);

impl Tree {
    pub fn new(traces: &TraceSet, reading: Reading, budget: &Budget) -> Result<Self, MineError> {
        Self::build(traces, &traces.negative, reading, budget)
    }

    /// The tree of the positive traces alone, for miners that ignore negative ones.
    pub fn of_positive(traces: &TraceSet, budget: &Budget) -> Result<Self, MineError> {
        Self::build(traces, &Words::default(), Reading::Labels, budget)
    }

    fn build(
        traces: &TraceSet,
        negative: &Words,
        reading: Reading,
        budget: &Budget,
    ) -> Result<Self, MineError> {
        let keys = keys(&traces.alphabet, reading)?;
        let mut tree = Self { alphabet: traces.alphabet.clone(), reading, nodes: Vec::new() };
        let mut all: Vec<Numbered> =
            traces.positive.iter().chain(negative.iter()).enumerate().collect();
        let other_bytes = size_of_val(&all[..]);
        // The traces that reach a node, and the parent and branch that will lead to it.
        let mut open = vec![(&mut all[..], None::<(usize, usize)>)];
        while let Some((group, entry)) = open.pop() {
            let number = tree.nodes.len();
            let mut node = Node {
                branches: Branches::Any(Vec::new()),
                ends: Ends::default(),
                depth: 0,
                last_key: u32::MAX,
            };
            if let Some((parent, branch)) = entry {
                let parent = &mut tree.nodes[parent];
                parent.branches[branch].target = StateId::new(number);
                (node.depth, node.last_key) = (parent.depth + 1, parent.branches[branch].key);
            }
            budget.spend(group.len())?;
            budget.hold(tree.bytes() + other_bytes)?;
            let depth = node.depth as usize;
            let waiting = open.len();
            let key = |trace: &Numbered| trace.1.get(depth).map(|symbol| keys[symbol.index()]);
            group.sort_by_key(key);
            for run in group.chunk_by_mut(|a, b| key(a) == key(b)) {
                tree.add_run(&mut node, run, &keys, traces.positive.len())?;
                if key(&run[0]).is_some() {
                    open.push((run, Some((number, node.branches.len() - 1))));
                }
            }
            open[waiting..].reverse();
            tree.nodes.push(node);
        }
        Ok(tree)
    }

    /// Gives branches their turns in the order in which traces take them: shorter traces first,
    /// then positive ones, then as they are listed.
    pub fn take_turns_from(&mut self, traces: &TraceSet, budget: &Budget) -> Result<(), MineError> {
        let keys = keys(&self.alphabet, self.reading)?;
        let mut sorted: Vec<_> = traces.positive.iter().chain(traces.negative.iter()).collect();
        sorted.sort_by_key(|trace| trace.len());
        let mut taken = vec![0; self.nodes.len()];
        let mut is_reached = vec![false; self.nodes.len()];
        for trace in sorted {
            budget.spend(trace.len())?;
            let mut node = 0;
            for symbol in trace {
                let Ok(index) = self.nodes[node].find(keys[symbol.index()]) else { break };
                let branch = &mut self.nodes[node].branches[index];
                if !std::mem::replace(&mut is_reached[branch.target.index()], true) {
                    branch.turn = taken[node];
                    taken[node] += 1;
                }
                node = branch.target.index();
            }
        }
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        BYTES_PER_NODE * self.nodes.len()
    }

    /// Its states are ordered by the length of their prefix, and then alphabetically.
    pub fn into_nfa(self) -> Nfa {
        let mut queue = vec![&self.nodes[0]];
        let mut transitions = Vec::with_capacity(self.nodes.len());
        for source in 0..self.nodes.len() {
            for branch in queue[source].branches.iter() {
                transitions.push((StateId::new(source), branch.symbol, StateId::new(queue.len())));
                queue.push(&self.nodes[branch.target.index()]);
            }
        }
        let accepting = queue.iter().map(|node| node.ends.accepted > 0).collect();
        Nfa::new(self.alphabet, vec![StateId(0)], accepting, &transitions)
    }

    /// Records traces that all end in a node, or all go on with one key. The branch's target is
    /// set when that is made.
    fn add_run(
        &self,
        node: &mut Node,
        run: &[Numbered],
        keys: &[u32],
        positives: usize,
    ) -> Result<(), MineError> {
        let depth = node.depth as usize;
        let (first, symbols) = run[0];
        let traces = run.partition_point(|&(number, _)| number < positives) as u32;
        let Some(&symbol) = symbols.get(depth) else {
            node.ends = Ends { accepted: traces, rejected: run.len() as u32 - traces };
            if node.ends.accepted > 0 && node.ends.rejected > 0 {
                return Err(MineError::UnfitTraces(format!(
                    "positive trace {} is also negative trace {}",
                    first + 1,
                    run[run.len() - 1].0 - positives + 1
                )));
            }
            return Ok(());
        };
        if self.reading == Reading::Inputs
            && let Some((other, answers)) = run.iter().find(|trace| trace.1[depth] != symbol)
        {
            let steps = [symbol, answers[depth]].map(|it| split_answer(self.alphabet.label(it)));
            let [(input, one), (_, another)] = steps.map(Option::unwrap_or_default);
            return Err(MineError::Contradiction(Box::new(Contradiction {
                traces: [first, *other],
                step: depth + 1,
                input: input.to_owned(),
                outputs: [one, another].map(String::from),
            })));
        }
        let turn = node.branches.len() as u32;
        let branch = Branch { key: keys[symbol.index()], symbol, target: StateId(0), traces, turn };
        node.branches.insert(node.branches.len(), branch);
        Ok(())
    }
}

/// The key of each symbol.
fn keys(alphabet: &Alphabet, reading: Reading) -> Result<Vec<u32>, MineError> {
    let text = |label| match reading {
        Reading::Labels => Ok(label),
        Reading::Inputs => split_answer(label).map(|(input, _)| input).ok_or_else(|| {
            MineError::UnfitTraces(format!(
                "the label {} is not of the form input/output",
                quoted(label)
            ))
        }),
    };
    let texts = alphabet.labels().map(text).collect::<Result<Vec<_>, _>>()?;
    let mut sorted = texts.clone();
    sorted.sort_unstable();
    Ok(texts.iter().map(|text| sorted.partition_point(|other| other < text) as u32).collect())
}
