//! Passive miners: traces in, automaton or Mealy machine out.
//!
//! To add a miner, give it a file with a [`Kind`], a line in [`MINERS`], and a page in
//! `docs/miners`.

mod alergia;
mod auto;
mod bayes;
mod blocks;
#[cfg(test)]
mod contract;
mod contradiction;
mod edsm;
mod gk_tail;
mod ktail;
mod ktail_merge;
mod machines;
mod markov;
mod merging;
mod miner;
mod pfa;
mod pta;
mod reshape;
mod rpni;
mod rules;
mod sk_strings;
mod synoptic;
mod temporal_ktail;
mod unchosen;
mod usage;
mod windows;

use std::sync::Arc;

pub use contradiction::Contradiction;
pub use miner::{MineError, Miner};
pub(crate) use unchosen::Unchosen;

use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Choice, Kind};

/// Every built-in miner.
pub const MINERS: &[Kind<Arc<dyn Miner>>] = &[
    auto::KIND,
    blocks::KIND,
    bayes::KIND,
    pfa::KIND,
    usage::KIND,
    ktail::KIND,
    pta::KIND,
    ktail_merge::KIND,
    temporal_ktail::KIND,
    gk_tail::KIND,
    markov::KIND,
    sk_strings::KIND,
    synoptic::KIND,
    alergia::KIND,
    rpni::KIND,
    edsm::KIND,
];

/// Reads a miner such as `ktail:k=3`.
pub fn choose(text: &str) -> Result<Choice<Arc<dyn Miner>>, Diagnostic> {
    crate::base::parameters::choose(MINERS, "miner", text)
}
