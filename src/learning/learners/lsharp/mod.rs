//! Vaandrager, Garhewal, Rot and Wißmann's L#, which works on the tree of all observations.
//!
//! The *basis* holds nodes that are pairwise apart: some word has been answered differently after
//! them. Each transition out of it is queried until it is apart from all but one of them.

mod adaptive;
mod basis;
mod frontier;
mod hub;
mod identification;
mod plain;
mod separation;
mod witness;

use std::sync::Arc;

use super::{Algorithm, Learner};
use crate::base::parameters::{Description, Kind};
use crate::base::random::Seed;
use crate::learning::{Result, Teacher};
use crate::models::automata::Mealy;
use adaptive::Adaptive;
use basis::Basis;
use plain::LSharp;

pub(super) const KIND: Kind<Arc<dyn Algorithm>> = Kind {
    description: Description::new(
        "lsharp",
        "L#, which identifies states by adaptive distinguishing sequences",
    )
    .in_version(2),
    build: |_| Arc::new(Apartness),
};

#[derive(Debug)]
struct Apartness;

impl Algorithm for Apartness {
    fn start(&self, teacher: &Teacher, _: Seed) -> Result<Box<dyn Learner>> {
        Ok(Box::new(LSharp { basis: Basis::new(teacher.width()) }))
    }

    fn is_adaptive(&self) -> bool {
        true
    }

    fn start_from(&self, previous: &Mealy, teacher: &Teacher, _: Seed) -> Result<Box<dyn Learner>> {
        Ok(Box::new(Adaptive::new(previous, teacher)?))
    }
}
