//! One connection to an adapter, as a learner's system.

use std::collections::HashMap;
use std::sync::Arc;

use super::Meter;
use super::checkpoints::Checkpoints;
use super::protocol::Connection;
use crate::base::budget::MEGABYTE;
use crate::learning::{Output, Outputs, Sul};
use crate::models::automata::{Alphabet, Symbol};
use crate::models::formats::size_text;

/// The most bytes that an instance's different outputs may have together.
const MAX_OUTPUT_BYTES: usize = 64 * MEGABYTE;

pub(super) struct Instance {
    connection: Connection,
    checkpoints: Checkpoints,
    inputs: Arc<Alphabet>,
    outputs: Outputs,
    seen: HashMap<String, Output>,
    seen_bytes: usize,
    meter: Meter,
}

impl Instance {
    pub fn new(
        connection: Connection,
        slots: usize,
        inputs: Arc<Alphabet>,
        outputs: Outputs,
        meter: Meter,
    ) -> Self {
        let checkpoints = Checkpoints::new(slots);
        let seen = HashMap::new();
        Self { connection, checkpoints, inputs, outputs, seen, seen_bytes: 0, meter }
    }

    fn numbered(&mut self, label: String) -> Result<Output, String> {
        if let Some(&output) = self.seen.get(&label) {
            return Ok(output);
        }
        self.seen_bytes += label.len();
        if self.seen_bytes > MAX_OUTPUT_BYTES {
            let limit = size_text(MAX_OUTPUT_BYTES);
            return Err(format!("the system's different outputs take more than {limit}"));
        }
        let output = self.outputs.intern(&label);
        self.seen.insert(label, output);
        Ok(output)
    }
}

impl Sul for Instance {
    fn reset(&mut self) -> Result<(), String> {
        self.meter.count(|traffic| traffic.resets += 1);
        self.connection.reset()
    }

    fn step(&mut self, input: Symbol) -> Result<Output, String> {
        self.meter.count(|traffic| traffic.steps += 1);
        let label = self.connection.step(self.inputs.label(input))?;
        label.map_or(Ok(Output::NONE), |label| self.numbered(label))
    }

    fn replay(&mut self, word: &[Symbol], outputs: &mut Vec<Output>) -> Result<usize, String> {
        let known = &word[..word.len().saturating_sub(1)];
        let start = outputs.len();
        let worth_saving = self.checkpoints.note_walk(known);
        match self.checkpoints.nearest(known) {
            Some(checkpoint) => {
                outputs.extend(&checkpoint.outputs);
                self.meter.count(|traffic| traffic.restores += 1);
                self.connection.restore(checkpoint.slot)?;
            }
            None => self.reset()?,
        }
        let remembered = outputs.len() - start;
        for length in remembered + 1..=word.len() {
            outputs.push(self.step(word[length - 1])?);
            if worth_saving == Some(length) {
                self.meter.count(|traffic| traffic.saves += 1);
                self.connection.save(self.checkpoints.add(&word[..length], &outputs[start..]))?;
            }
        }
        Ok(remembered)
    }

    fn forget(&mut self, word: &[Symbol]) {
        self.checkpoints.forget(word);
    }
}
