//! Formats for traces.

pub mod abbadingo;
mod chronology;
mod columns;
pub(super) mod csv;
mod csv_row;
pub(super) mod csv_writer;
mod event_log;
pub mod lines;
mod log_pattern;
pub(super) mod mint;
pub(super) mod mxml;
pub(super) mod raw_log;
mod spaced_labels;
pub(super) mod spelled;
pub(super) mod statechum;
pub(super) mod step_lines;
mod table;
mod telling_values;
mod timestamp;
pub mod xes;
mod xml_log;

use super::text::numbered_lines;
