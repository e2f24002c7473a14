//! Formats for traces.

pub mod abbadingo;
mod chronology;
mod columns;
pub(super) mod csv;
mod event_log;
pub mod lines;
pub(super) mod mint;
pub(super) mod raw_log;
pub(super) mod spelled;
pub(super) mod statechum;
pub(super) mod step_lines;
mod table;
mod timestamp;
pub(super) mod xes;

use super::text::numbered_lines;
