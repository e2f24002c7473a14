//! The state of a walk through the unknowns of one search.

use std::sync::Arc;

use batsat::Lit;

use crate::formal::logic::formula::{Clauses, Fork};
use crate::formal::logic::{Search, Slot};

#[derive(Clone)]
pub(in crate::formal::logic::sat) enum Mode {
    /// The solver chooses.
    Choose,
    /// Every solution, of finitely many.
    List,
    /// Some solution, among the candidates.
    Expand,
    /// Some solution is sought among the candidates, but sets are left to refinement.
    Exists(Arc<Search>),
}

pub(in crate::formal::logic::sat) struct Walk<'s> {
    pub search: &'s Search,
    pub mode: Mode,
    pub is_known: Vec<bool>,
    pub cases: Vec<(&'s Fork, &'s Clauses)>,
    /// The paths on which only some values were tried.
    pub narrowed: Vec<(Lit, Slot)>,
    /// The paths on which refinement has the last word.
    pub deferred: Vec<Lit>,
}

impl<'s> Walk<'s> {
    pub fn new(search: &'s Search, mode: Mode) -> Self {
        let is_known = vec![false; search.unknowns.len()];
        Self {
            search,
            mode,
            is_known,
            cases: Vec::new(),
            narrowed: Vec::new(),
            deferred: Vec::new(),
        }
    }
}
