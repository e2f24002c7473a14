//! `minerbench inspect`

use std::path::PathBuf;

use clap::Args;

use super::Result;
use super::options::ReadFlags;
use super::output::{print, print_json};
use crate::models::formats::Inspection;

#[derive(Args)]
pub(super) struct Inspect {
    /// An automaton or a file of traces
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Inspect {
    pub fn execute(self) -> Result {
        let inspection = Inspection::of(&self.reading.read(&self.file, Ok)?);
        if self.json {
            return Ok(print_json(&inspection)?);
        }
        Ok(inspection
            .facts()
            .iter()
            .try_for_each(|(name, value)| print(format_args!("{name:18}{value}")))?)
    }
}
