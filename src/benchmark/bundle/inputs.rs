//! The systems, programs and models that a bundle holds beside its spec.

use super::models::BundledModels;
use crate::base::archive::MAX_UNPACKED_BYTES;
use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::Diagnostic;
use crate::models::formats::size_text;

/// This limits results and inputs. The rest of what an archive may unpack to is for the index.
const MAX_BYTES: usize = MAX_UNPACKED_BYTES - 16 * MEGABYTE;

/// What an experiment needs besides its spec. `None` is an input that is withheld.
#[derive(Debug, Default)]
pub struct Inputs {
    /// The JSON of each of the plan's systems.
    pub systems: Vec<Option<String>>,
    /// The zip of each of the plan's own miners.
    pub miners: Vec<Option<Vec<u8>>>,
    /// The JSON of each of the plan's uploads.
    pub uploads: Vec<Option<String>>,
    /// A replay needs none of them, so they get only the room that is left.
    pub models: BundledModels,
}

impl Inputs {
    fn bytes(&self) -> u64 {
        let texts = self.systems.iter().chain(&self.uploads).flatten().map(String::len);
        texts.chain(self.miners.iter().flatten().map(Vec::len)).sum::<usize>() as u64
    }

    /// The bytes that are left for models, with this many bytes of results.
    pub fn room_beside(&self, results: u64) -> u64 {
        (MAX_BYTES as u64).saturating_sub(results + self.bytes())
    }

    /// Fails if they make too large a bundle with this many bytes of results.
    pub fn check_room(&self, results: u64) -> Result<(), Diagnostic> {
        if results + self.bytes() <= MAX_BYTES as u64 {
            return Ok(());
        }
        Err(Diagnostic::new(format!(
            "a bundle holds up to {} of results and inputs, and these are more; split the experiment",
            size_text(MAX_BYTES)
        )))
    }
}
