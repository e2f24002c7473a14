//! `minerbench convert`

use std::path::PathBuf;

use clap::Args;

use super::Result;
use super::options::{LimitFlags, ReadFlags};
use super::output::{print, protect_input, warn, write_file};
use crate::base::diagnostic::Diagnostic;
use crate::models::automata::{Nfa, determinise, minimise};
use crate::models::formats::{Content, Reading, Target};

#[derive(Args)]
pub(super) struct Convert {
    /// A model or a file of traces
    file: PathBuf,
    /// The format to write
    #[arg(long)]
    to: Target,
    /// Write the minimal DFA of an automaton
    #[arg(long)]
    minimal: bool,
    /// Where the result goes [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Convert {
    pub fn execute(self) -> Result {
        self.out.iter().try_for_each(|out| protect_input(&self.file, out))?;
        let mut reading = self.reading.read(&self.file, Ok)?;
        if self.minimal {
            self.minimise(&mut reading)?;
        }
        let text = reading.write(self.to).map_err(|error| error.in_file(self.file.display()))?;
        self.to.warnings(&reading.content).iter().for_each(warn);
        reading.weights().and(self.to.note_on_weights()).iter().for_each(warn);
        Ok(match &self.out {
            Some(out) => write_file(out, text),
            None => print(text.trim_end()),
        }?)
    }

    fn minimise(&self, reading: &mut Reading) -> Result {
        let Content::Fsa(nfa) = &mut reading.content else {
            let cause = "only an automaton has a minimal DFA; --kind fsa reads a machine as one";
            return Err(Diagnostic::new(cause).in_field("--minimal").into());
        };
        let budget = self.limits.limits()?.start();
        *nfa = Nfa::clone(&*minimise(&determinise(nfa, usize::MAX, &budget)?, &budget)?);
        reading.program = None;
        if reading.weights.take().is_some() {
            warn("dropped the weights, since the minimal DFA has other states");
        }
        Ok(())
    }
}
