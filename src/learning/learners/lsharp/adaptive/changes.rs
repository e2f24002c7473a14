//! Looking for more changes like those found, since one edit of a program changes many states.

use rustc_hash::FxHashSet;

use crate::learning::learners::breakpoint::WrongRun;
use crate::learning::{Machine, Output, Result, Teacher};
use crate::models::automata::Symbol;

/// The inputs that hypotheses have answered wrongly, each with that answer.
#[derive(Default)]
pub(super) struct Changes(FxHashSet<(Symbol, Output)>);

impl Changes {
    pub fn note(&mut self, run: &WrongRun) {
        let last = run.word.len() - 1;
        self.0.insert((run.word[last], run.outputs[last]));
    }

    /// Asks the transitions that give one of those answers, until one of them is wrong too.
    pub fn find_more(
        &self,
        hypothesis: &Machine,
        teacher: &mut Teacher,
    ) -> Result<Option<Vec<Symbol>>> {
        for (state, access) in hypothesis.access_words().into_iter().enumerate() {
            teacher.budget().spend(hypothesis.width())?;
            let is_suspect =
                |&input: &Symbol| self.0.contains(&(input, hypothesis.step(state, input).1));
            for input in hypothesis.inputs().filter(is_suspect) {
                let word = [&access[..], &[input]].concat();
                if let Some(run) = WrongRun::of(hypothesis, &word, teacher)? {
                    return Ok(Some(run.word.to_vec()));
                }
            }
        }
        Ok(None)
    }
}
