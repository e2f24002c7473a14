//! `minerbench convert`

use std::path::PathBuf;

use clap::Args;

use super::Result;
use super::options::ReadFlags;
use super::output::{print, protect_input, warn, write_file};
use crate::models::formats::Target;

#[derive(Args)]
pub(super) struct Convert {
    /// A model or a file of traces
    file: PathBuf,
    /// The format to write
    #[arg(long)]
    to: Target,
    /// Where the result goes [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Convert {
    pub fn execute(self) -> Result {
        self.out.iter().try_for_each(|out| protect_input(&self.file, out))?;
        let reading = self.reading.read(&self.file, Ok)?;
        let text = reading.write(self.to).map_err(|error| error.in_file(self.file.display()))?;
        self.to.warnings(&reading.content).iter().for_each(warn);
        reading.weights().and(self.to.note_on_weights()).iter().for_each(warn);
        Ok(match &self.out {
            Some(out) => write_file(out, text),
            None => print(text.trim_end()),
        }?)
    }
}
