//! Which algorithms made a plan's results, and whether this build still has them.

use std::sync::Arc;

use super::versions::{Algorithm, GENERATOR};
use super::{Entrant, EvidenceKind, Machines, Plan, RANDOM_MACHINES, Setting, Subject, Versions};
use crate::learning::{LEARNERS, ORACLES};
use crate::mining::miners::MINERS;
use crate::mining::programs::STRATEGIES;
use crate::mining::scoring::Measure;
use crate::processes::external::{External, Role};
use crate::processes::live::Source;

impl Plan {
    /// The user's program that is a setting's oracle, if one is.
    pub fn own_oracle(&self, setting: Setting) -> Option<&External> {
        let named = External::find(self.own_miners(), &self.evidence()[setting.evidence].label);
        named.filter(|program| program.role() == Role::Oracle)
    }

    /// The user's programs that run in a setting's trials: its entrant, its oracle, or both.
    pub fn programs_in(&self, setting: Setting) -> impl Iterator<Item = &External> {
        let entrant = External::find(self.own_miners(), self.entrant_label(setting.entrant));
        entrant.into_iter().chain(self.own_oracle(setting))
    }

    /// Whether a class is a running system, whose model was learned before its trials.
    pub fn is_live(&self, class: usize) -> bool {
        let entry =
            class.checked_sub(self.spec().classes.len()).and_then(|it| self.spec().systems.get(it));
        entry.is_some_and(|entry| entry.live_name().is_some())
    }

    /// The way to that system, which only `minerbench run` has.
    pub(super) fn source(&self, class: usize) -> Option<Arc<Source>> {
        let Subject::Supplied(supplied) = &self.classes()[class].value else { return None };
        supplied.source.clone()
    }

    /// A user's own system is not generated, and a frozen one is stored.
    fn generator(&self, class: usize) -> Option<Algorithm> {
        let description = match &self.classes()[class].value {
            Subject::Class(class) => class.generator(),
            Subject::Machines(Machines::Random(_)) => RANDOM_MACHINES,
            Subject::Machines(Machines::Example(_)) | Subject::Supplied(_) | Subject::Frozen(_) => {
                return None;
            }
        };
        Some(Algorithm::described(GENERATOR, description))
    }

    fn evidence_algorithm(&self, evidence: usize) -> Option<Algorithm> {
        let choice = &self.evidence()[evidence];
        match choice.value {
            EvidenceKind::Traces(_) => Algorithm::chosen("strategy", STRATEGIES, choice),
            EvidenceKind::Queries(_) => Algorithm::chosen("oracle", ORACLES, choice),
        }
    }

    fn entrant_algorithm(&self, entrant: usize) -> Option<Algorithm> {
        let choice = &self.entrants()[entrant];
        match choice.value {
            Entrant::Miner(_) => Algorithm::chosen("miner", MINERS, choice),
            Entrant::Learner(_) => Algorithm::chosen("learner", LEARNERS, choice),
            Entrant::Models(_) => None,
        }
    }

    /// Besides scoring logs, this measure says how they are split.
    fn held_out_algorithm(&self) -> Option<Algorithm> {
        let has_log = (0..self.classes().len()).any(|class| self.is_log(class));
        Algorithm::measure(&Measure::held_out()).filter(|_| has_log)
    }

    pub(super) fn held_out_version(&self) -> u32 {
        self.versions().of(self.held_out_algorithm())
    }

    /// The algorithms that make its instances and their evidence.
    fn input_algorithms(&self) -> impl Iterator<Item = Algorithm> {
        let generators = (0..self.classes().len()).map(|class| self.generator(class));
        let evidence = (0..self.evidence().len()).map(|at| self.evidence_algorithm(at));
        generators.chain(evidence).chain([self.held_out_algorithm()]).flatten()
    }

    fn algorithms(&self) -> impl Iterator<Item = Algorithm> {
        let entrants = (0..self.entrants().len()).filter_map(|at| self.entrant_algorithm(at));
        let measures = self.measures().iter().filter_map(Algorithm::measure);
        self.input_algorithms().chain(entrants).chain(measures)
    }

    /// This build's version of each of its algorithms.
    pub(super) fn current_versions(&self) -> Versions {
        self.algorithms().map(|algorithm| (algorithm, algorithm.version)).collect()
    }

    /// What `stored` says of each of its algorithms.
    pub(super) fn stored_versions(&self, stored: &Versions) -> Versions {
        self.algorithms().map(|algorithm| (algorithm, stored.of(Some(algorithm)))).collect()
    }

    pub fn generator_version(&self, class: usize) -> u32 {
        self.versions().of(self.generator(class))
    }

    /// A user's own oracle has none.
    pub fn evidence_version(&self, setting: Setting) -> Option<u32> {
        let version = self.versions().of(self.evidence_algorithm(setting.evidence));
        self.own_oracle(setting).is_none().then_some(version)
    }

    /// Only a built-in miner or learner has one.
    pub fn entrant_version(&self, entrant: usize) -> Option<u32> {
        self.entrant_algorithm(entrant).map(|algorithm| self.versions().of(Some(algorithm)))
    }

    pub fn scorer_version(&self, measure: usize) -> u32 {
        self.versions().of(Algorithm::measure(&self.measures()[measure]))
    }

    /// The version of the measure that a class has in the place of one of the spec's.
    pub fn scorer_version_in(&self, class: usize, measure: usize) -> u32 {
        self.versions().of(Algorithm::measure(self.measure(class, measure)))
    }

    /// The plan of results to which this version of its first measure gave their scores.
    #[must_use]
    pub fn scored_by(self, version: u32) -> Self {
        let mut stored = self.versions().clone();
        if let Some(measure) = Algorithm::measure(&self.measures()[0]) {
            stored.set(measure, version);
        }
        self.with_versions(&stored)
    }

    /// Names the first of these that this build has in another version than made the results.
    fn first_outdated(&self, algorithms: impl IntoIterator<Item = Algorithm>) -> Option<String> {
        algorithms.into_iter().find_map(|algorithm @ Algorithm { role, name, version }| {
            let stored = self.versions().of(Some(algorithm));
            (stored != version).then(|| {
                format!("version {stored} of the {role} `{name}` made the results, and this build has version {version}")
            })
        })
    }

    /// Why this build cannot make the instances and the evidence of a setting again.
    pub fn why_inputs_are_outdated(&self, setting: Setting) -> Option<String> {
        // Every version has split a log without negative traces in the same way.
        let is_labelled = self.classes()[setting.class].value.grounds().has_negatives;
        let inputs = [
            self.generator(setting.class),
            self.evidence_algorithm(setting.evidence),
            self.held_out_algorithm().filter(|_| is_labelled),
        ];
        self.first_outdated(inputs.into_iter().flatten())
    }

    /// Why this build cannot make an entrant's models again.
    pub fn why_entrant_is_outdated(&self, entrant: usize) -> Option<String> {
        self.first_outdated(self.entrant_algorithm(entrant))
    }

    /// Why this build would give other numbers, which must not be mixed with the stored ones.
    pub fn why_outdated(&self) -> Option<String> {
        self.first_outdated(self.algorithms())
    }

    /// A sentence to show beside stored results that this build would not give.
    pub fn outdated_note(&self) -> Option<String> {
        self.why_outdated().map(|cause| format!("A new run may give other numbers: {cause}."))
    }

    /// Names an algorithm that made other instances or other evidence for the two plans.
    pub fn input_that_differs(&self, other: &Self) -> Option<String> {
        self.input_algorithms().find_map(|algorithm @ Algorithm { role, name, .. }| {
            let ours = self.versions().of(Some(algorithm));
            let theirs = other.versions().get(algorithm)?;
            (ours != theirs)
                .then(|| format!("their versions of the {role} `{name}` are {ours} and {theirs}"))
        })
    }
}
