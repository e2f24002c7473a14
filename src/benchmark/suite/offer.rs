//! What a source of files answers when it is asked for one.

use std::fmt::Display;

use super::definition::PublicFile;

pub(super) enum Offer {
    /// The content has the published size and hash.
    Checked(Vec<u8>),
    /// A local copy need not be whole.
    Absent,
    /// The source should have the file, and has none or another. This says where, and what is wrong.
    Faulty(String),
}

impl Offer {
    /// Checks the content that was found at `place`.
    pub fn of(content: Vec<u8>, file: &PublicFile, place: impl Display) -> Self {
        match file.check(&content) {
            Ok(()) => Self::Checked(content),
            Err(cause) => Self::Faulty(format!("{place}: {cause}")),
        }
    }
}
