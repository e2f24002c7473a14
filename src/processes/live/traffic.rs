//! What a live system was really asked, which checkpoints make less than what is counted.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;
use utoipa::ToSchema;

use crate::base::diagnostic::{counted, grouped};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Traffic {
    pub resets: u64,
    pub steps: u64,
    pub saves: u64,
    pub restores: u64,
    /// Queries that were read from the cache on disk.
    pub recalled: u64,
}

impl Traffic {
    /// Whether the cache answered everything, so that a change in the system could not show.
    pub fn is_all_recalled(&self) -> bool {
        self.recalled > 0 && self.steps == 0
    }
}

impl fmt::Display for Traffic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", counted(self.resets, "reset"), counted(self.steps, "step"))?;
        if self.saves > 0 {
            write!(f, ", {}, {}", counted(self.saves, "save"), counted(self.restores, "restore"))?;
        }
        if self.recalled > 0 {
            write!(f, "; queries from the cache: {}", grouped(self.recalled))?;
        }
        Ok(())
    }
}

/// The traffic of all instances. Clones share it, so it can be read while they work.
#[derive(Clone, Debug, Default)]
pub struct Meter(Arc<Mutex<Traffic>>);

impl Meter {
    pub fn read(&self) -> Traffic {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn count(&self, change: impl FnOnce(&mut Traffic)) {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }
}
