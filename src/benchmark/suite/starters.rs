//! An experiment to start from for each suite, from the `examples` folder.

use super::definition::Suite;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::Spec;

const STARTERS: [(&str, &str); 5] = [
    ("protocols", include_str!("../../../examples/protocols.toml")),
    ("stamina", include_str!("../../../examples/suites/stamina.toml")),
    ("pautomac", include_str!("../../../examples/suites/pautomac.toml")),
    ("java-classes", include_str!("../../../examples/suites/java-classes.toml")),
    ("java-apis", include_str!("../../../examples/suites/java-apis.toml")),
];

/// A spec with the measure and the settings that suit a suite.
pub fn starter(suite: &Suite) -> Result<Spec, Diagnostic> {
    let found = STARTERS.iter().find(|(name, _)| *name == suite.name);
    let (_, text) = found.ok_or_else(|| Diagnostic::new("the suite has no example"))?;
    Spec::from_toml(text)
}
