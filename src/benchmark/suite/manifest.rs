//! The manifest of a public suite, which lists its files and holds none of them.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::definition::{Problem, ProblemKind, PublicFile, Role, Suite};
use crate::base::diagnostic::Diagnostic;
use crate::models::formats::toml;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    name: String,
    summary: String,
    terms: String,
    cite: Vec<String>,
    caveat: Option<String>,
    origins: BTreeMap<Role, Origin>,
    problems: Vec<ListedProblem>,
}

/// Where the files of one role are published.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Origin {
    repository: String,
    commit: String,
    /// `{problem}` in it stands for a problem's name.
    path: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ListedProblem {
    name: String,
    files: BTreeMap<Role, ListedFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ListedFile {
    bytes: u64,
    sha256: String,
    /// It is given where the origin's pattern does not hold.
    path: Option<String>,
}

/// The suite that a file of the folder `manifests` describes.
pub fn read_manifest(text: &str) -> Result<Suite, Diagnostic> {
    let Manifest { name, summary, terms, cite, caveat, origins, problems } = toml::parse(text)?;
    let problems = problems.into_iter().map(|listed| problem_of(listed, &name, &origins));
    let problems = problems.collect::<Result<_, _>>()?;
    Ok(Suite { name, summary, terms, cite, caveat, problems })
}

fn problem_of(
    listed: ListedProblem,
    suite: &str,
    origins: &BTreeMap<Role, Origin>,
) -> Result<Problem, Diagnostic> {
    let name = listed.name;
    let has_traces = listed.files.contains_key(&Role::Train);
    let kind = if has_traces { ProblemKind::Traces } else { ProblemKind::Automaton };
    let mut files = Vec::new();
    for (role, ListedFile { bytes, sha256, path }) in listed.files {
        let extension = role.extension();
        let origin = origins.get(&role).ok_or_else(|| {
            Diagnostic::new(format!("`{extension}` is missing")).in_field("origins")
        })?;
        files.push(PublicFile {
            role,
            name: format!("{suite}/{name}.{extension}"),
            repository: origin.repository.clone(),
            commit: origin.commit.clone(),
            path: path.unwrap_or_else(|| origin.path.replace("{problem}", &name)),
            bytes,
            sha256,
        });
    }
    Ok(Problem { name, kind, embedded: None, files })
}
