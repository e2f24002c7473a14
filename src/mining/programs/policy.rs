//! What decides the branches of a simulated run.

use crate::models::automata::Symbol;
use crate::models::grammar::BlockId;

/// Decides at the branching blocks of a run. `trace` is what the run has emitted so far.
pub(super) trait Policy {
    fn start_run(&mut self) {}

    /// A branch of an Alt; or of an Opt, which runs its child on 0 and skips it on 1.
    fn branch(&mut self, block: BlockId, trace: &[Symbol]) -> usize;

    /// One of an argument's values.
    fn value(&mut self, values: usize) -> usize;

    /// Whether a loop that has gone round `rounds` times goes round again.
    fn repeats(&mut self, block: BlockId, rounds: usize, trace: &[Symbol]) -> bool;
}
