//! Filling the folder of suites from a download or a local copy.

use std::path::Path;

use super::definition::{PublicFile, Suite};
use super::download::{Address, Downloader};
use super::folder::SuiteFolder;
use super::local_copy::LocalCopy;
use super::offer::Offer;
use crate::base::diagnostic::{Diagnostic, counted};

/// Where a suite's files are taken from.
pub struct Source(Place);

enum Place {
    Server(Downloader),
    Folder(LocalCopy),
}

impl Source {
    /// It makes no connection yet.
    pub fn download(address: &Address) -> Result<Self, Diagnostic> {
        match address {
            Address::Below(base) => Ok(Self(Place::Server(Downloader::new(base)))),
            Address::Off => Err(Diagnostic::new(
                "downloads are turned off; `minerbench suite fetch NAME --from DIR` takes a local copy",
            )),
        }
    }

    pub fn local_copy(folder: &Path) -> Result<Self, Diagnostic> {
        Ok(Self(Place::Folder(LocalCopy::scan(folder)?)))
    }

    /// Whether it is a local copy that has no file of the suite at all.
    pub fn is_unrelated_to(&self, suite: &Suite) -> bool {
        match &self.0 {
            Place::Server(_) => false,
            Place::Folder(copy) => {
                !suite.files().any(|file| matches!(copy.get(file), Offer::Checked(_)))
            }
        }
    }

    fn get(&self, file: &PublicFile) -> Result<Offer, String> {
        match &self.0 {
            Place::Server(downloader) => downloader.get(file),
            Place::Folder(copy) => Ok(copy.get(file)),
        }
    }
}

/// What a fetch did with a suite's files.
#[derive(Debug, Default)]
pub struct Fetched {
    pub added: usize,
    /// The files that were here already, and have been checked again.
    pub kept: usize,
    /// The files that a local copy does not have.
    pub absent: usize,
    /// What is wrong with each file that was not taken.
    pub faults: Vec<String>,
    /// Why it stopped asking the source, if it did.
    pub interruption: Option<String>,
}

impl Fetched {
    /// What went wrong, if anything did.
    pub fn trouble(&self) -> Option<String> {
        if let Some(cause) = &self.interruption {
            return Some(format!(
                "the download stopped at {cause}; fetch again to go on from there"
            ));
        }
        let first = self.faults.first()?;
        Some(match self.faults.len() {
            1 => format!("a file was not taken: {first}"),
            count => format!("{} were not taken, such as {first}", counted(count, "file")),
        })
    }
}

/// Adds the files of a suite that the folder lacks, and replaces those that are damaged.
/// `progress` is told how many files have been dealt with.
pub fn fetch(
    suite: &Suite,
    source: &Source,
    folder: &SuiteFolder,
    mut progress: impl FnMut(usize),
) -> Result<Fetched, Diagnostic> {
    let locked = folder.lock(suite)?;
    let mut fetched = Fetched::default();
    let mut lacking = Vec::new();
    for file in suite.files() {
        if folder.read(file).is_ok() {
            fetched.kept += 1;
        } else {
            // A damaged file must not go on counting as present.
            locked.remove(file)?;
            lacking.push(file);
        }
    }
    for (done, file) in lacking.into_iter().enumerate() {
        progress(fetched.kept + done);
        match source.get(file) {
            Ok(Offer::Checked(content)) => {
                locked.add(file, &content)?;
                fetched.added += 1;
            }
            Ok(Offer::Absent) => fetched.absent += 1,
            Ok(Offer::Faulty(fault)) => fetched.faults.push(fault),
            Err(cause) => {
                fetched.interruption = Some(cause);
                break;
            }
        }
    }
    Ok(fetched)
}
