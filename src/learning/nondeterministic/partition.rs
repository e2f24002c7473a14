//! Which states of a hypothesis differ, and how to tell them apart.

use rustc_hash::FxHashMap;

use super::hypothesis::{Edge, Hypothesis};
use crate::base::budget::{Budget, Exhausted};
use crate::learning::{Output, State};
use crate::models::automata::Symbol;

pub(super) struct Partition<'a> {
    hypothesis: &'a Hypothesis,
    /// Level n numbers the states alike that have the same traces of up to n steps.
    levels: Vec<Vec<usize>>,
}

impl<'a> Partition<'a> {
    pub fn new(hypothesis: &'a Hypothesis, budget: &Budget) -> Result<Self, Exhausted> {
        let states = hypothesis.state_count();
        let mut partition = Self { hypothesis, levels: vec![vec![0; states]] };
        loop {
            budget.spend(states * hypothesis.width())?;
            let last = partition.levels.len() - 1;
            let mut numbers = FxHashMap::default();
            let class_of = |state| {
                let answers = |input| partition.answers(last, state, input).collect();
                let row: Vec<Vec<_>> = hypothesis.inputs().map(answers).collect();
                let unused = numbers.len();
                *numbers.entry(row).or_insert(unused)
            };
            let classes: Vec<_> = (0..states).map(class_of).collect();
            if classes == partition.levels[last] {
                return Ok(partition);
            }
            partition.levels.push(classes);
        }
    }

    /// The smallest equivalent hypothesis. Its states keep their order, and counts add up.
    pub fn quotient(&self) -> Hypothesis {
        let classes = &self.levels[self.levels.len() - 1];
        let states = classes.iter().max().map_or(0, |last| last + 1);
        let mut quotient = Hypothesis::new(self.hypothesis.width(), states);
        for (state, input) in self.hypothesis.cells() {
            for &edge in self.hypothesis.edges(state, input) {
                quotient.add(classes[state], input, Edge { target: classes[edge.target], ..edge });
            }
        }
        quotient
    }

    /// The first input of a shortest trace that only one of the states has.
    pub fn separating_input(&self, first: State, second: State) -> Option<Symbol> {
        let level = self.levels.iter().rposition(|classes| classes[first] == classes[second])?;
        let differs = |&input: &Symbol| {
            self.answers(level, first, input).ne(self.answers(level, second, input))
        };
        self.hypothesis.inputs().find(differs)
    }

    /// Each output, with the class that it leads to.
    fn answers(
        &self,
        level: usize,
        state: State,
        input: Symbol,
    ) -> impl Iterator<Item = (Output, usize)> {
        let edges = self.hypothesis.edges(state, input).iter();
        edges.map(move |edge| (edge.output, self.levels[level][edge.target]))
    }
}
