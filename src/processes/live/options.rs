//! How a live system is reached.

use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Connections to each port, or copies of the command.
    pub instances: usize,
    /// How long an answer may take, up to a day.
    pub timeout: Duration,
    /// Whether to use the checkpoints that an adapter offers.
    pub checkpoints: bool,
    /// From then on every request fails.
    pub end: Option<Instant>,
}

impl Default for Options {
    fn default() -> Self {
        Self { instances: 1, timeout: Duration::from_secs(60), checkpoints: true, end: None }
    }
}
