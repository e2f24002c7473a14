//! Which algorithms made an experiment's numbers, and whether this build still has them.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Plan, Subject};
use crate::base::diagnostic::quoted;
use crate::mining::programs::{FIRST_GENERATOR_VERSION, GENERATOR_VERSION};
use crate::mining::scoring::SCORER_VERSION;

/// Results are comparable only if these are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Versions {
    pub generator: u32,
    pub scorer: u32,
}

impl Versions {
    /// Those of this build as a whole. Results record [`Plan::versions`] instead.
    pub const OF_BUILD: Self = Self { generator: GENERATOR_VERSION, scorer: SCORER_VERSION };
}

impl fmt::Display for Versions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "generator {} and scorer {}", self.generator, self.scorer)
    }
}

/// The version in which the trials of a subject last changed.
fn generator_version(subject: &Subject) -> u32 {
    match subject {
        Subject::Class(class) => class.generator_version(),
        Subject::Machines(_) | Subject::Supplied(_) | Subject::Frozen(_) => FIRST_GENERATOR_VERSION,
    }
}

impl Plan {
    /// What this build's results for the plan record. The generator's version is that of the last
    /// change to any of its classes, so a change to one class leaves other results comparable.
    pub fn versions(&self) -> Versions {
        let versions = self.classes().iter().map(|class| generator_version(&class.value));
        let generator = versions.max().unwrap_or(FIRST_GENERATOR_VERSION);
        Versions { generator, scorer: SCORER_VERSION }
    }

    /// Why this build cannot make again a class's trials that were stored with these versions.
    pub fn why_outdated(&self, class: usize, stored: Versions) -> Option<String> {
        let class = &self.classes()[class];
        let current = generator_version(&class.value);
        if stored.scorer != SCORER_VERSION || stored.generator > GENERATOR_VERSION {
            Some(format!("{stored} made these results, and this build has {}", Versions::OF_BUILD))
        } else if stored.generator < current {
            Some(format!(
                "version {} of the generator made the results on {}, and version {current} makes \
                 other systems of that name",
                stored.generator,
                quoted(&class.label)
            ))
        } else {
            None
        }
    }

    /// A sentence to show beside stored results that this build would not give.
    pub fn outdated_note(&self, stored: Versions) -> Option<String> {
        let cause = (0..self.classes().len()).find_map(|class| self.why_outdated(class, stored))?;
        Some(format!("New results cannot be compared with these: {cause}."))
    }
}
