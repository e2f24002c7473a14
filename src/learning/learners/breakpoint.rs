//! Finding the transition that a counterexample shows to be wrong, after Rivest and Schapire.

use crate::learning::{Machine, Node, Output, Result, State, Survey, Teacher, Tree};
use crate::models::automata::Symbol;

/// A hypothesis's run on a word, up to the first answer that the system does not give.
pub(super) struct WrongRun<'w> {
    pub word: &'w [Symbol],
    /// The state before each input.
    pub states: Vec<State>,
    pub outputs: Vec<Output>,
}

impl<'w> WrongRun<'w> {
    /// Runs `word` from the initial state. Gives `None` if the machine is right.
    pub fn of(
        machine: &Machine,
        word: &'w [Symbol],
        teacher: &mut Teacher,
    ) -> Result<Option<Self>> {
        let (mut states, outputs): (Vec<_>, _) = machine.run(0, word).unzip();
        states.insert(0, 0);
        Self { word, states, outputs }.cut(Node::ROOT, teacher)
    }

    /// Ends the run at the first answer that the system does not give after `from`, if any.
    pub fn cut(mut self, from: Node, teacher: &mut Teacher) -> Result<Option<Self>> {
        Ok(self.first_wrong(from, 0, teacher)?.map(|last| {
            self.word = &self.word[..=last];
            self.states.truncate(last + 1);
            self.outputs.truncate(last + 1);
            self
        }))
    }

    /// Asks the word's inputs from `start` on, after `from`, until an answer is not as expected.
    fn first_wrong(
        &self,
        from: Node,
        start: usize,
        teacher: &mut Teacher,
    ) -> Result<Option<usize>> {
        let mut check = Check { run: self, from: Some((from, start)), start, wrong: None };
        teacher.survey(&mut check)?;
        Ok(check.wrong)
    }

    /// An index whose transition leads, in the system, to a state that the rest of the word tells
    /// from the hypothesis's target. `access` gives each state's word, from which its outputs came.
    pub fn breakpoint(
        &self,
        access: impl Fn(State) -> Node,
        teacher: &mut Teacher,
    ) -> Result<usize> {
        // Going by the hypothesis up to an index, and then asking the rest, fails at 0 and works at the end.
        bisect(0, self.word.len() - 1, |index| {
            Ok(self.first_wrong(access(self.states[index]), index, teacher)?.is_some())
        })
    }
}

/// An index that `holds` while the next does not, given that `low` does and `high` does not.
pub(super) fn bisect(
    mut low: usize,
    mut high: usize,
    mut holds: impl FnMut(usize) -> Result<bool>,
) -> Result<usize> {
    while high - low > 1 {
        let middle = low.midpoint(high);
        if holds(middle)? { low = middle } else { high = middle }
    }
    Ok(low)
}

struct Check<'r> {
    run: &'r WrongRun<'r>,
    from: Option<(Node, usize)>,
    start: usize,
    wrong: Option<usize>,
}

impl Survey for Check<'_> {
    /// The index of the next input.
    type Query = usize;

    fn start(&mut self, _: &Tree) -> Result<Option<(Node, usize)>> {
        Ok(self.from.take())
    }

    fn next(&mut self, tree: &Tree, index: &mut usize, at: Node) -> Result<Option<Symbol>> {
        if *index > self.start && tree.output(at) != self.run.outputs[*index - 1] {
            self.wrong = Some(*index - 1);
            return Ok(None);
        }
        *index += 1;
        Ok(self.run.word.get(*index - 1).copied())
    }

    fn finish(&mut self, _: usize, _: Node) {}
}
