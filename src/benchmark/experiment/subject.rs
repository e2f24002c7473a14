//! What a trial is about: a class of programs or machines, a user's own model or log, or the
//! frozen instances of a challenge.

use super::log::LogInfo;
use super::{FrozenClass, Machines, Supplied};
use crate::base::random::Seed;
use crate::mining::programs::Class;
use crate::mining::scoring::Grounds;

/// What is to be modelled. It is a column of an experiment's table, and results call it a class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Subject {
    Class(Class),
    Machines(Machines),
    Supplied(Supplied),
    Frozen(FrozenClass),
}

impl Subject {
    /// What it has besides its traces, if those are given and not drawn.
    pub fn log(&self) -> Option<LogInfo> {
        match self {
            Self::Supplied(Supplied { info, .. }) => info.log_traces.map(|_| info.log),
            Self::Frozen(class) => class.log,
            _ => None,
        }
    }

    /// The number of its positive traces, if those are given and not drawn.
    pub fn log_traces(&self) -> Option<usize> {
        match self {
            Self::Supplied(supplied) => supplied.info.log_traces,
            Self::Frozen(class) => class.log_traces,
            _ => None,
        }
    }

    /// Whether it has outputs. A learner queries it, and a miner gets traces of its steps.
    pub fn is_machine(&self) -> bool {
        match self {
            Self::Class(_) => false,
            Self::Frozen(class) => class.has_machines,
            Self::Machines(_) => true,
            Self::Supplied(supplied) => supplied.info.is_machine,
        }
    }

    /// Whether each repetition is another system. If not, they are rounds on one system, which
    /// are independent evidence about that system, but not about systems at large.
    pub fn is_generated(&self) -> bool {
        match self {
            Self::Class(_) | Self::Machines(Machines::Random(_)) => true,
            Self::Machines(Machines::Example(_)) | Self::Supplied(_) => false,
            Self::Frozen(class) => !class.is_one_system,
        }
    }

    /// What it has to score a model on. A machine has a reference too, but only for a miner.
    pub fn grounds(&self) -> Grounds {
        match self.log() {
            Some(log) => log.grounds(),
            None => Grounds { has_reference: !self.is_machine(), ..Grounds::default() },
        }
    }

    /// The root of all that is drawn at random for one program, or one round on a user's system.
    pub(super) fn seed(&self, seed: Seed, index: u32) -> Seed {
        match self {
            Self::Class(class) => class.program_seed(seed, index),
            Self::Machines(machines) => seed.named(&machines.identity()).numbered(index.into()),
            Self::Supplied(supplied) => seed.named(supplied.info.identity()).numbered(index.into()),
            // Nothing of it is drawn, and each of its instances has seeds of its own.
            Self::Frozen(_) => seed,
        }
    }
}
