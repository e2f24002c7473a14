//! L# on its own, which asks every transition before it offers a hypothesis.

use super::basis::Basis;
use super::identification::identify_all;
use crate::learning::learners::breakpoint::WrongRun;
use crate::learning::{Learner, Machine, Result, Teacher};
use crate::models::automata::Symbol;

pub(super) struct LSharp {
    pub basis: Basis,
}

impl Learner for LSharp {
    fn hypothesis(&mut self, teacher: &mut Teacher) -> Result<&Machine> {
        identify_all(&mut self.basis, teacher)?;
        // With a hub the tree is huge, and reading it in each round would take most of the time.
        // The session still does so before an oracle tests.
        while !self.basis.has_hub()
            && let Some(node) = teacher.tree().contradiction(&self.basis.machine)
        {
            teacher.budget().spend(teacher.tree().node_count())?;
            self.refine(teacher, &teacher.tree().word(node))?;
        }
        Ok(&self.basis.machine)
    }

    fn refine(&mut self, teacher: &mut Teacher, counterexample: &[Symbol]) -> Result {
        let basis = &mut self.basis;
        if let Some(run) = WrongRun::of(&basis.machine, counterexample, teacher)? {
            let at = run.breakpoint(|state| basis.nodes[state], teacher)?;
            basis.reopen(basis.index(run.states[at], run.word[at]));
        }
        identify_all(basis, teacher)
    }
}
