//! The systems and programs that a bundle holds beside its spec.

use crate::base::archive::MAX_UNPACKED_BYTES;
use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::Diagnostic;
use crate::models::formats::size_text;

/// Of results and inputs. The rest of what an archive may unpack to is for the index.
const MAX_BYTES: usize = MAX_UNPACKED_BYTES - 16 * MEGABYTE;

/// What an experiment needs besides its spec. `None` is an input that is withheld.
#[derive(Debug, Default)]
pub struct Inputs {
    /// The JSON of each of the plan's systems.
    pub systems: Vec<Option<String>>,
    /// The zip of each of the plan's own miners.
    pub miners: Vec<Option<Vec<u8>>>,
}

impl Inputs {
    /// Fails if they make too large a bundle with this many bytes of results.
    pub fn check_room(&self, results: u64) -> Result<(), Diagnostic> {
        let sizes = self.systems.iter().flatten().map(String::len);
        let inputs: usize = sizes.chain(self.miners.iter().flatten().map(Vec::len)).sum();
        if results + inputs as u64 <= MAX_BYTES as u64 {
            return Ok(());
        }
        Err(Diagnostic::new(format!(
            "a bundle holds up to {} of results and inputs, and these are more; split the experiment",
            size_text(MAX_BYTES)
        )))
    }
}
