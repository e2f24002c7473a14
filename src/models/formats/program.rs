//! A program in pseudocode, which counts as its reference automaton.

use std::time::Duration;

use super::Content;
use crate::base::budget::{Budget, MEGABYTE};
use crate::base::diagnostic::Diagnostic;
use crate::models::automata::Nfa;
use crate::models::grammar::{Written, to_minimal_dfa};

const SECONDS: u64 = 10;
const MEGABYTES: usize = 256;

pub(super) fn content(program: &Written) -> Result<Content, Diagnostic> {
    let budget = Budget::new(Duration::from_secs(SECONDS), MEGABYTES * MEGABYTE);
    let dfa = to_minimal_dfa(program.structure(), program.alphabet(), &budget).map_err(|reason| {
        Diagnostic::new(format!(
            "the program's automaton must be built in {SECONDS} s and {MEGABYTES} MB, but {reason}"
        ))
    })?;
    Ok(Content::Fsa(Nfa::clone(&dfa)))
}
