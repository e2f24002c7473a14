//! A document as the user gives it, with the files that it includes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Result;
use crate::base::diagnostic::Diagnostic;
use crate::formal::zed::{self, MAX_BYTES, Origin};
use crate::models::formats::{decode, load};

/// A LaTeX document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LatexFile {
    /// What messages call it.
    pub name: String,
    /// It has the text of the included files that were found.
    pub text: String,
    /// Says which encodings were assumed for its files, if any were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    /// Which file each part of the text is from. It is empty if there is only one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    origins: Vec<Origin>,
}

impl LatexFile {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), warning: None, origins: Vec::new() }
    }

    /// The document in a file of this name.
    pub fn read(name: String, bytes: &[u8]) -> Result<Self> {
        let mut warning = None;
        let decoded = decode(bytes).map_err(|error| error.in_file(&name))?;
        let text = decoded.reporting(|assumed| warning = Some(format!("{name}: {assumed}")));
        Ok(Self { warning, ..Self::new(name, text) })
    }

    /// Reads the files that it includes from the disk, as LaTeX would in the folder of `path`.
    pub fn including_files_beside(self, path: &Path) -> Result<Self> {
        let folder = path.parent().unwrap_or(path);
        self.including(|written| {
            let path = folder.join(written);
            let read = || Self::read(path.display().to_string(), &load(&path, MAX_BYTES)?);
            path.is_file().then(read).transpose()
        })
    }

    /// Takes the files that it includes from `given`, each of which it must ask for.
    pub fn including_given(self, given: &[Self]) -> Result<Self> {
        let mut asked_as = BTreeMap::new();
        let whole = self.including(|written| {
            let path = Path::new(written.trim_start_matches("./"));
            // A browser sends a file's name without its folders.
            let is_near =
                |it: &&Self| path.ends_with(&it.name) || Path::new(&it.name).ends_with(path);
            let mut fitting = Vec::from_iter(given.iter().filter(|it| Path::new(&it.name) == path));
            if fitting.is_empty() {
                fitting.extend(given.iter().filter(is_near));
            }
            let unclear = |cause: &str| Err(Diagnostic::new(cause).in_file(&fitting[0].name));
            match fitting[..] {
                [] => Ok(None),
                [file] if asked_as.entry(&file.name).or_insert_with(|| path.to_owned()) == path => {
                    Ok(Some(file.clone()))
                }
                [_] => unclear("two included files have this name; rename one"),
                _ => unclear("two of the given files have this name; rename one"),
            }
        })?;
        match given.iter().find(|it| !asked_as.contains_key(&it.name)) {
            Some(unused) => {
                let cause = format!("{} does not include this file", whole.name);
                Err(Diagnostic::new(cause).in_file(&unused.name))
            }
            None => Ok(whole),
        }
    }

    fn including(self, mut find: impl FnMut(&str) -> Result<Option<Self>>) -> Result<Self> {
        if self.text.len() > MAX_BYTES {
            return Ok(self);
        }
        let mut warnings = BTreeSet::from_iter(self.warning);
        let (text, origins) = zed::spliced(&self.name, &self.text, &mut |path| {
            Ok(find(path)?.map(|part| {
                warnings.extend(part.warning);
                (part.name, part.text)
            }))
        })?;
        let warning = warnings.into_iter().reduce(|all, next| format!("{all}; {next}"));
        Ok(Self { name: self.name, text, warning, origins })
    }

    /// The names of the files whose text it has taken in.
    pub fn included(&self) -> impl Iterator<Item = &str> {
        self.origins.iter().filter_map(|origin| origin.file.as_deref())
    }

    /// Points an error in its text at the file that has the place.
    pub(super) fn relocated(&self, error: Diagnostic) -> Diagnostic {
        zed::relocated(error, &self.name, &self.origins)
    }

    pub(super) fn names(&self) -> Result<BTreeSet<String>> {
        zed::names(&self.text).map_err(|error| error.in_file(&self.name))
    }
}
