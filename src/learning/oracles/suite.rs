//! Running tests until one fails.

use super::Verdict;
use crate::learning::{Assurance, Machine, Node, Result, State, Survey, Teacher, Tree};
use crate::models::automata::Symbol;

/// Runs tests, each up to its first wrong answer.
pub(super) fn first_failure(
    hypothesis: &Machine,
    teacher: &mut Teacher,
    tests: impl Iterator<Item = Vec<Symbol>>,
) -> Result<Option<Vec<Symbol>>> {
    let mut suite = Suite { hypothesis, tests, failure: None };
    teacher.survey(&mut suite)?;
    Ok(suite.failure.map(|node| teacher.tree().word(node)))
}

/// Independent random tests, on one hypothesis after another.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sampling {
    /// The last hypothesis's rank. It rises with each hypothesis, and is at least its number of states.
    rank: u64,
}

impl Sampling {
    pub fn run(
        &mut self,
        tests: usize,
        hypothesis: &Machine,
        teacher: &mut Teacher,
        draw: impl FnMut() -> Vec<Symbol>,
    ) -> Result<Verdict> {
        self.run_all(std::iter::repeat_with(draw).take(tests), hypothesis, teacher)
    }

    /// The number of the tests must not depend on what is drawn.
    pub fn run_all(
        &mut self,
        tests: impl Iterator<Item = Vec<Symbol>>,
        hypothesis: &Machine,
        teacher: &mut Teacher,
    ) -> Result<Verdict> {
        // Unlike a count of hypotheses, the states are the same in a run that is resumed.
        self.rank = (self.rank + 1).max(hypothesis.state_count() as u64);
        let mut count = 0;
        let failure = first_failure(hypothesis, teacher, tests.inspect(|_| count += 1))?;
        let passed = Verdict::Accepted(Assurance::sampled(count, self.rank));
        Ok(failure.map_or(passed, Verdict::Refuted))
    }
}

struct Suite<'h, I> {
    hypothesis: &'h Machine,
    tests: I,
    failure: Option<Node>,
}

struct Test {
    inputs: std::vec::IntoIter<Symbol>,
    state: State,
}

impl<I: Iterator<Item = Vec<Symbol>>> Survey for Suite<'_, I> {
    type Query = Test;

    fn start(&mut self, _: &Tree) -> Result<Option<(Node, Test)>> {
        let word = if self.failure.is_none() { self.tests.next() } else { None };
        Ok(word.map(|word| (Node::ROOT, Test { inputs: word.into_iter(), state: 0 })))
    }

    fn next(&mut self, tree: &Tree, test: &mut Test, at: Node) -> Result<Option<Symbol>> {
        if at != Node::ROOT {
            let (target, output) = self.hypothesis.step(test.state, tree.input(at));
            test.state = target;
            if output != tree.output(at) {
                self.failure.get_or_insert(at);
            }
        }
        Ok(test.inputs.next().filter(|_| self.failure.is_none()))
    }

    fn finish(&mut self, _: Test, _: Node) {}
}
