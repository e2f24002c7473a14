//! What queries cost.

use std::fmt;
use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::diagnostic::counted;

/// What a system was asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Cost {
    /// The number of queries that reached the system.
    pub resets: u64,
    /// The inputs of those queries together.
    pub symbols: u64,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} and {}", counted(self.resets, "reset"), counted(self.symbols, "symbol"))
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { resets: self.resets + other.resets, symbols: self.symbols + other.symbols }
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { resets: self.resets - other.resets, symbols: self.symbols - other.symbols }
    }
}
