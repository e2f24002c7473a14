//! The versions of the algorithms that make an experiment's numbers.
//!
//! Each generator, strategy, oracle, miner, learner and measure has a version of its own, so
//! improving one leaves the results of the others comparable. Old algorithms are not kept.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::RANDOM_MACHINES;
use crate::base::parameters::{Choice, Description, Kind, descriptions};
use crate::learning::{LEARNERS, ORACLES};
use crate::mining::miners::MINERS;
use crate::mining::programs::{PROGRAMS, STAMINA, STRATEGIES};
use crate::mining::scoring::{self, Measure};

/// Release 0.1 had this version of everything.
const FIRST_VERSION: u32 = 1;
pub(super) const GENERATOR: &str = "generator";
const MEASURE: &str = "measure";

/// The version of each algorithm, under a key such as `miner ktail`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Versions(BTreeMap<String, u32>);

/// An algorithm that has a part in an experiment's numbers, with this build's version of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Algorithm {
    /// It is a word such as `miner`.
    pub role: &'static str,
    pub name: &'static str,
    pub version: u32,
}

impl Algorithm {
    pub fn described(role: &'static str, description: Description) -> Self {
        Self { role, name: description.name, version: description.version }
    }

    /// Gives `None` for a user's program, whose version is the hash in its name.
    pub fn chosen<T, U>(
        role: &'static str,
        catalogue: &[Kind<T>],
        choice: &Choice<U>,
    ) -> Option<Self> {
        let name = choice.complete.split(':').next()?;
        let kind = catalogue.iter().find(|kind| kind.description.name == name)?;
        Some(Self::described(role, kind.description))
    }

    pub fn measure(choice: &Choice<Measure>) -> Option<Self> {
        let described = Self::chosen(MEASURE, scoring::measures_of_specs(), choice)?;
        Some(Self { version: choice.value.version(), ..described })
    }

    fn key(self) -> String {
        format!("{} {}", self.role, self.name)
    }
}

impl Versions {
    pub(super) fn get(&self, algorithm: Algorithm) -> Option<u32> {
        self.0.get(&algorithm.key()).copied()
    }

    /// What is not listed has the first version.
    pub(super) fn of(&self, algorithm: Option<Algorithm>) -> u32 {
        algorithm.and_then(|algorithm| self.get(algorithm)).unwrap_or(FIRST_VERSION)
    }

    pub(super) fn set(&mut self, algorithm: Algorithm, version: u32) {
        self.0.insert(algorithm.key(), version);
    }

    /// Such as `generator programs 1, measure length 1, miner ktail 2`.
    pub fn describe(&self) -> String {
        Vec::from_iter(self.0.iter().map(|(key, version)| format!("{key} {version}"))).join(", ")
    }

    /// Every algorithm of this build. A server and its workers must agree on them.
    pub fn of_build() -> Self {
        let catalogues = [
            (GENERATOR, vec![PROGRAMS, STAMINA, RANDOM_MACHINES]),
            ("strategy", descriptions(STRATEGIES)),
            ("oracle", descriptions(ORACLES)),
            ("miner", descriptions(MINERS)),
            ("learner", descriptions(LEARNERS)),
        ];
        let described = catalogues.into_iter().flat_map(|(role, all)| {
            all.into_iter().map(move |description| Algorithm::described(role, description))
        });
        let measures = scoring::measures_of_specs().iter().map(|kind| kind.description.name);
        let measures =
            measures.flat_map(Measure::choose_for_spec).filter_map(|it| Algorithm::measure(&it));
        described.chain(measures).map(|algorithm| (algorithm, algorithm.version)).collect()
    }

    /// The latest version among the generators, and that among the measures.
    pub fn latest(&self) -> [u32; 2] {
        [GENERATOR, MEASURE].map(|role| {
            let of_role = self.0.iter().filter(|(key, _)| key.split(' ').next() == Some(role));
            of_role.map(|(_, &version)| version).max().unwrap_or(FIRST_VERSION)
        })
    }

    /// One number for all that makes models, and one for the measures. Each is 1 in release 0.1,
    /// and rises with any version that it stands for.
    pub fn totals(&self) -> [u32; 2] {
        let mut totals = [FIRST_VERSION; 2];
        for (key, version) in &self.0 {
            let is_measure = key.split(' ').next() == Some(MEASURE);
            totals[usize::from(is_measure)] += version.saturating_sub(FIRST_VERSION);
        }
        totals
    }
}

impl FromIterator<(Algorithm, u32)> for Versions {
    fn from_iter<Pairs: IntoIterator<Item = (Algorithm, u32)>>(pairs: Pairs) -> Self {
        Self(pairs.into_iter().map(|(algorithm, version)| (algorithm.key(), version)).collect())
    }
}
