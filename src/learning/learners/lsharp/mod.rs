//! Vaandrager, Garhewal, Rot and Wißmann's L#, which works on the tree of all observations.
//!
//! The *basis* holds nodes that are pairwise apart: some word has been answered differently after
//! them. Each transition out of it is queried until it is apart from all but one of them.

mod basis;
mod identification;
mod separation;

use std::sync::Arc;

use super::breakpoint::WrongRun;
use super::{Algorithm, Learner};
use crate::base::parameters::{Description, Kind};
use crate::base::random::Seed;
use crate::learning::{Machine, Result, Teacher};
use crate::models::automata::Symbol;
use basis::Basis;
use identification::identify_all;

pub(super) const KIND: Kind<Arc<dyn Algorithm>> = Kind {
    description: Description::new(
        "lsharp",
        "L#, which identifies states by adaptive distinguishing sequences",
    ),
    build: |_| Arc::new(Apartness),
};

#[derive(Debug)]
struct Apartness;

impl Algorithm for Apartness {
    fn start(&self, teacher: &Teacher, _: Seed) -> Result<Box<dyn Learner>> {
        Ok(Box::new(LSharp(Basis::new(teacher.width()))))
    }
}

struct LSharp(Basis);

impl Learner for LSharp {
    fn hypothesis(&mut self, teacher: &mut Teacher) -> Result<&Machine> {
        identify_all(&mut self.0, teacher)?;
        while let Some(node) = teacher.tree().contradiction(&self.0.machine) {
            teacher.budget().spend(teacher.tree().node_count())?;
            self.refine(teacher, &teacher.tree().word(node))?;
        }
        Ok(&self.0.machine)
    }

    fn refine(&mut self, teacher: &mut Teacher, counterexample: &[Symbol]) -> Result {
        if let Some(run) = WrongRun::of(&self.0.machine, counterexample, teacher)? {
            let at = run.breakpoint(|state| self.0.nodes[state], teacher)?;
            self.0.reopen(self.0.index(run.states[at], run.word[at]));
        }
        identify_all(&mut self.0, teacher)
    }
}
