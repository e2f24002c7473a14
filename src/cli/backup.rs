//! `minerbench backup` and `minerbench restore`

use std::path::PathBuf;

use clap::Args;

use super::Result;
use super::output::{print, warn};
use super::service::{StoreFlags, block_on};
use crate::base::diagnostic::{Diagnostic, counted};
use crate::server::store::{self, Copied};

#[derive(Args)]
pub(super) struct Backup {
    /// The backup
    file: PathBuf,
    #[command(flatten)]
    store: StoreFlags,
}

impl Backup {
    pub fn write(self) -> Result {
        let location = self.store.existing_location()?;
        let file = self.file.display();
        if self.file.exists() {
            return Err(Diagnostic::new("it exists already; choose a new name")
                .in_file(file)
                .into());
        }
        let copied = block_on(store::back_up(&location, &self.file))?;
        let Copied { rows, lacks_counters } = copied.map_err(|error| {
            Diagnostic::new(format!("cannot back up {location} to {file}: {error}"))
        })?;
        if lacks_counters {
            warn(
                "all work is in the backup, but this role may not read the sequences, so after a \
                 restore new work may get the id of deleted work; grant it SELECT on all sequences",
            );
        }
        Ok(print(format_args!("Wrote {} of {location} to {file}", counted(rows, "row")))?)
    }

    pub fn restore(self) -> Result {
        let location = self.store.location()?;
        let file = self.file.display();
        let copied = block_on(store::restore(&self.file, &location))?;
        let Copied { rows, .. } = copied.map_err(|error| {
            Diagnostic::new(format!("cannot restore {file} into {location}: {error}"))
        })?;
        Ok(print(format_args!("Restored {} into {location}", counted(rows, "row")))?)
    }
}
