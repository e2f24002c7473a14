//! Ipate's learner of cover automata, which are right on all words up to a bound.

mod table;

use std::sync::Arc;

pub use table::CoverTable;

use super::{Algorithm, Learner};
use crate::base::parameters::{Description, Kind};
use crate::base::random::Seed;
use crate::learning::{Machine, Result, Teacher};
use crate::models::automata::Symbol;

pub(super) const KIND: Kind<Arc<dyn Algorithm>> = Kind {
    description: Description::new(
        "cover",
        "Ipate's cover automaton, for the length of the longest counterexample; see `bounded`",
    ),
    build: |_| Arc::new(Ipate),
};

#[derive(Debug)]
struct Ipate;

impl Algorithm for Ipate {
    fn start(&self, teacher: &Teacher, _: Seed) -> Result<Box<dyn Learner>> {
        Ok(Box::new(CoverTable::of_machine(teacher.width())))
    }
}

impl Learner for CoverTable {
    fn hypothesis(&mut self, teacher: &mut Teacher) -> Result<&Machine> {
        self.close(teacher)?;
        Ok(self.machine())
    }

    fn refine(&mut self, _: &mut Teacher, counterexample: &[Symbol]) -> Result {
        self.add_prefix(counterexample);
        Ok(())
    }
}
