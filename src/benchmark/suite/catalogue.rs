//! The suites that this build knows.

use std::sync::LazyLock;

use super::bundled::protocols;
use super::definition::Suite;
use super::manifest::read_manifest;
use crate::base::diagnostic::{Diagnostic, quoted};

const MANIFESTS: [&str; 4] = [
    include_str!("manifests/stamina.toml"),
    include_str!("manifests/pautomac.toml"),
    include_str!("manifests/java-classes.toml"),
    include_str!("manifests/java-apis.toml"),
];

/// Every suite, the bundled one first.
pub static SUITES: LazyLock<Vec<Suite>> = LazyLock::new(|| {
    let public = MANIFESTS.map(|text| read_manifest(text).expect("a test reads each manifest"));
    [protocols()].into_iter().chain(public).collect()
});

/// The suite with this name.
pub fn find(name: &str) -> Result<&'static Suite, Diagnostic> {
    SUITES.iter().find(|suite| suite.name == name).ok_or_else(|| {
        let names = Vec::from_iter(SUITES.iter().map(|suite| suite.name.as_str()));
        Diagnostic::new(format!(
            "there is no suite {}; choose from {}",
            quoted(name),
            names.join(", ")
        ))
    })
}
