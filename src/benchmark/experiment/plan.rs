//! The one validator, and the numbering of trials.

use std::time::Duration;

use super::checks::{check_scalars, choose_all, choose_subjects, sweep_classes};
use super::folds::Fold;
use super::lineup::Lineup;
use super::measuring::{Measuring, check_given};
use super::row::no_input;
use super::supplied::SuppliedMaterial;
use super::usual::trace_counts;
use super::{
    Entrant, EvidenceKind, Failure, FrozenClass, FrozenInstance, Spec, Subject, Supplied,
    SystemInfo, Upload, Versions, Vocabulary,
};
use crate::base::budget::{Budget, MEGABYTE};
use crate::base::diagnostic::{Diagnostic, grouped};
use crate::base::parameters::Choice;
use crate::base::random::Seed;
use crate::mining::programs::{GenerateError, Program, System};
use crate::mining::scoring::{Measure, Metric};
use crate::processes::external::{External, MinerInfo};

const MAX_TRIALS: u64 = 10_000_000;
const MAX_MEASURES: usize = 12;
/// This bounds the rows of the summary, which is held in memory.
const MAX_CELLS: usize = 20_000;

/// A checked spec.
#[derive(Clone, Debug)]
pub struct Plan {
    spec: Spec,
    classes: Vec<Choice<Subject>>,
    trace_counts: Vec<u32>,
    lineup: Lineup,
    own_miners: Vec<External>,
    uploads: Vec<Upload>,
    measures: Vec<Choice<Measure>>,
    /// For each class, it has an entry for each of `measures`.
    measuring: Vec<Vec<Measuring>>,
    /// The number of each class's first setting, and then the number of settings.
    first_settings: Vec<usize>,
    versions: Versions,
}

/// All that the trials of one table cell share, as indices into the spec's lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Setting {
    pub class: usize,
    /// It indexes the strategies, or the oracles.
    pub evidence: usize,
    pub traces: usize,
    pub entrant: usize,
}

/// One entrant's attempt on one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trial {
    /// The program's index in its class, or the round on a user's system, from 0.
    pub program: u32,
    pub setting: Setting,
}

impl Plan {
    /// Checks a spec that has no `systems`.
    pub fn new(spec: Spec) -> Result<Self, Diagnostic> {
        Self::with_systems(spec, Vec::new())
    }

    /// `systems` are what the entries of the spec's `systems` stand for.
    pub fn with_systems(spec: Spec, systems: Vec<Supplied>) -> Result<Self, Diagnostic> {
        Self::with_own_miners(spec, systems, Vec::new())
    }

    /// As [`Plan::with_systems`], for a spec that names `own_miners` too.
    pub fn with_own_miners(
        spec: Spec,
        systems: Vec<Supplied>,
        own_miners: Vec<External>,
    ) -> Result<Self, Diagnostic> {
        Self::with_uploads(spec, systems, own_miners, Vec::new())
    }

    /// As [`Plan::with_own_miners`], for a spec whose `miners` name `uploads` too.
    pub fn with_uploads(
        spec: Spec,
        systems: Vec<Supplied>,
        own_miners: Vec<External>,
        uploads: Vec<Upload>,
    ) -> Result<Self, Diagnostic> {
        check_scalars(&spec)?;
        if systems.len() != spec.systems.len() {
            return Err(Diagnostic::new("they have not been loaded").in_field("systems"));
        }
        let mut spec = spec.filled_in(systems.iter().map(|system| &system.info));
        sweep_classes(&mut spec)?;
        let classes = choose_subjects(&spec, systems)?;
        let lineup = Lineup::new(&spec, &own_miners, &uploads)?;
        Self::of_parts(spec, classes, lineup, own_miners, uploads)
    }

    /// One entrant on frozen instances. `spec` names their strategies, and `programs` has the
    /// entrant if it is one.
    pub fn of_frozen(
        spec: Spec,
        classes: Vec<Choice<Subject>>,
        entrant: Choice<Entrant>,
        programs: Vec<External>,
    ) -> Result<Self, Diagnostic> {
        let lineup = Lineup::of_frozen(&spec, entrant)?;
        Self::of_parts(spec, classes, lineup, programs, Vec::new())
    }

    fn of_parts(
        spec: Spec,
        classes: Vec<Choice<Subject>>,
        lineup: Lineup,
        own_miners: Vec<External>,
        uploads: Vec<Upload>,
    ) -> Result<Self, Diagnostic> {
        let mut plan = Self {
            trace_counts: trace_counts(&spec, classes.iter().map(|class| &class.value)),
            classes,
            lineup,
            own_miners,
            uploads,
            measures: choose_all("measures", &spec.measures, MAX_MEASURES, |text| {
                Measure::choose_for_spec(text)
            })?,
            measuring: Vec::new(),
            first_settings: vec![0],
            versions: Versions::default(),
            spec,
        };
        for class in 0..plan.classes.len() {
            let kinds_of_evidence = if plan.is_log(class) { 1 } else { plan.evidence().len() };
            let settings = kinds_of_evidence * plan.trace_counts.len() * plan.entrants().len();
            plan.first_settings.push(plan.setting_count() + settings);
        }
        plan.check_size()?;
        plan.set_versions(plan.current_versions());
        Ok(plan)
    }

    fn set_versions(&mut self, versions: Versions) {
        self.versions = versions;
        let of_class = |class: &Choice<Subject>| {
            let evidence = &self.evidence()[0].value;
            Measuring::all(&class.value, evidence, &self.measures, self.held_out_version())
        };
        self.measuring = self.classes.iter().map(of_class).collect();
    }

    /// The plan of stored results, which other versions than this build's may have made.
    #[must_use]
    pub fn with_versions(mut self, stored: &Versions) -> Self {
        self.set_versions(self.stored_versions(stored));
        self
    }

    /// The versions of the algorithms that make, or made, its results.
    pub fn versions(&self) -> &Versions {
        &self.versions
    }

    /// Checks that each measure applies to some class, and tries to draw a program from each class.
    /// That can take a moment, but spares the user an experiment that gives nothing.
    pub fn probed(self) -> Result<Self, Diagnostic> {
        check_given(&self.classes, self.evidence(), &self.measures)?;
        let budget = Budget::new(Duration::from_secs(3), 1024 * MEGABYTE);
        for (index, class) in self.classes.iter().enumerate() {
            let Subject::Class(class) = &class.value else { continue };
            match System::generate(class, self.seed(), 0, &budget) {
                Ok(_) => {}
                // Slow is not impossible. The trials will tell.
                Err(GenerateError::Exhausted(_)) => break,
                Err(error) => {
                    return Err(
                        Diagnostic::new(error.to_string()).in_field(format!("classes[{index}]"))
                    );
                }
            }
        }
        Ok(self)
    }

    fn check_size(&self) -> Result<(), Diagnostic> {
        let too_many = |what: &str, count: u64, limit: u64| {
            let (count, limit) = (grouped(count), grouped(limit));
            Diagnostic::new(format!(
                "this makes {count} {what}, and the limit is {limit}; split the experiment"
            ))
        };
        let cells = self.setting_count() * self.measures.len();
        if cells > MAX_CELLS {
            let what = "combinations of class, strategy, traces, miner and measure";
            return Err(
                too_many(what, cells as u64, MAX_CELLS as u64).in_field(self.spec.entrants().0)
            );
        }
        if self.trial_count() > MAX_TRIALS {
            return Err(too_many("trials", self.trial_count(), MAX_TRIALS).in_field("programs"));
        }
        Ok(())
    }

    /// The spec as it was written, with `programs`, `traces` and `max_length` filled in where one number fits.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The spec with every default filled in, parameters included.
    pub fn complete_spec(&self) -> Spec {
        fn complete<T>(choices: &[Choice<T>]) -> Vec<String> {
            choices.iter().map(|choice| choice.complete.clone()).collect()
        }
        let mut spec = Spec {
            classes: complete(&self.classes[..self.spec.classes.len()]),
            measures: complete(&self.measures),
            ..self.spec.clone()
        };
        self.lineup.complete(&mut spec);
        spec
    }

    /// [`Plan::complete_spec`] as a file that `minerbench run` takes.
    pub fn to_toml(&self) -> String {
        self.complete_spec().to_toml()
    }

    pub fn seed(&self) -> Seed {
        Seed::new(self.spec.seed)
    }

    /// The spec's classes and then its systems. Results call each of them a class.
    pub fn classes(&self) -> &[Choice<Subject>] {
        &self.classes
    }

    /// The spec's strategies, or its oracles.
    pub fn evidence(&self) -> &[Choice<EvidenceKind>] {
        &self.lineup.evidence
    }

    pub fn vocabulary(&self) -> &'static Vocabulary {
        self.evidence()[0].value.vocabulary()
    }

    /// What [`Setting::traces`] chooses from. A log that is mined whole has a number of its own,
    /// which [`Plan::most_traces`] gives; if there are only such logs, this is the largest.
    pub fn trace_counts(&self) -> &[u32] {
        &self.trace_counts
    }

    pub fn entrants(&self) -> &[Choice<Entrant>] {
        &self.lineup.entrants
    }

    pub fn entrant_label(&self, entrant: usize) -> &str {
        &self.entrants()[entrant].label
    }

    /// The programs among its miners or learners.
    pub fn own_miners(&self) -> &[External] {
        &self.own_miners
    }

    /// The sets of uploaded models among its miners.
    pub fn uploads(&self) -> &[Upload] {
        &self.uploads
    }

    /// Gives `None` unless the entrant is a user's program.
    pub fn miner_info(&self, miner: usize) -> Option<&MinerInfo> {
        External::find(&self.own_miners, self.entrant_label(miner)).map(|own| &own.info)
    }

    pub fn measures(&self) -> &[Choice<Measure>] {
        &self.measures
    }

    /// The user's own systems, in the spec's order.
    pub fn systems(&self) -> impl Iterator<Item = &SystemInfo> {
        self.supplied().map(|supplied| &supplied.info)
    }

    /// As [`Plan::systems`], with their contents if those are loaded.
    pub fn supplied(&self) -> impl Iterator<Item = &Supplied> {
        self.classes.iter().filter_map(|class| match &class.value {
            Subject::Supplied(supplied) => Some(supplied),
            _ => None,
        })
    }

    /// Whether its traces are given. No strategy applies to them, and its rounds share most of them.
    pub fn is_log(&self, class: usize) -> bool {
        self.classes[class].value.log_traces().is_some()
    }

    /// Whether no traces are drawn at all.
    pub fn has_only_logs(&self) -> bool {
        (0..self.classes.len()).all(|class| self.is_log(class))
    }

    /// Whether it is a log of which each round holds a part out.
    pub fn is_cross_validated(&self, class: usize) -> bool {
        self.classes[class].value.log().is_some_and(|log| log.is_cross_validated())
    }

    /// The measure whose rows stand for `measure` in a class.
    pub fn measure_in(&self, class: usize, measure: usize) -> usize {
        self.measuring[class][measure].place
    }

    /// The measures that have rows in a class. The first always has.
    pub fn measures_of(&self, class: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.measures.len()).filter(move |&measure| self.measure_in(class, measure) == measure)
    }

    /// What a class is scored by in the place of one of the spec's measures.
    pub fn measure(&self, class: usize, measure: usize) -> &Choice<Measure> {
        &self.measuring[class][measure].measure
    }

    /// The metrics that a measure gives in one class.
    pub fn scores_in(&self, class: usize, measure: usize) -> &'static [&'static Metric] {
        self.measuring[class][measure].metrics
    }

    /// Whether a class has reference automata, which most measures need. For a miner, a machine has
    /// that of its steps.
    pub fn has_language(&self, class: usize) -> bool {
        self.classes[class].value.grounds_under(&self.evidence()[0].value, false).has_reference
    }

    pub fn evidence_label(&self, setting: Setting) -> &str {
        match setting.class {
            class if self.is_cross_validated(class) => "cross-validation",
            class if self.is_log(class) => "given",
            _ => &self.evidence()[setting.evidence].label,
        }
    }

    pub fn measure_label(&self, setting: Setting, measure: usize) -> &str {
        &self.measure(setting.class, measure).label
    }

    /// What a row calls its class, strategy, miner and measure.
    pub fn labels(&self, setting: Setting, measure: usize) -> [&str; 4] {
        [
            &self.classes[setting.class].label,
            self.evidence_label(setting),
            self.entrant_label(setting.entrant),
            self.measure_label(setting, measure),
        ]
    }

    /// Whether a log's rounds stop within a shuffle, so that its traces do not all count alike.
    pub fn is_unevenly_folded(&self, class: usize) -> bool {
        let last = Trial {
            program: self.spec.programs() - 1,
            setting: Setting { class, ..Setting::default() },
        };
        self.fold(last).is_some_and(|fold| !fold.ends_shuffle())
    }

    pub(super) fn fold(&self, trial: Trial) -> Option<Fold> {
        let class = trial.setting.class;
        let traces = self.classes[class].value.log_traces()?;
        self.is_cross_validated(class).then(|| Fold::new(traces, self.spec.folds, trial.program))
    }

    /// A program of a class, or a round on a user's automaton or program. A machine gives the
    /// automaton of its steps.
    pub fn system(
        &self,
        class: usize,
        seed: Seed,
        index: u32,
        budget: &Budget,
    ) -> Result<System, Failure> {
        let subject = &self.classes[class].value;
        match (subject, self.max_length(class)) {
            (Subject::Class(class), _) => {
                System::generate(class, seed, index, budget).map_err(no_input)
            }
            (Subject::Machines(machines), Some(max_length)) => {
                let seed = subject.seed(seed, index);
                let machine = machines.machine(seed, budget).map_err(no_input)?;
                System::of_machine(&machine, max_length, seed, budget).map_err(no_input)
            }
            (Subject::Supplied(supplied), Some(max_length)) => {
                let seed = subject.seed(seed, index);
                if let Some(machine) = supplied.machine() {
                    return System::of_machine(&machine, max_length, seed, budget)
                        .map_err(no_input);
                }
                let dfa = supplied.reference().ok_or_else(|| no_input("there is no reference"))?;
                let program = match &supplied.material {
                    Some(SuppliedMaterial::Reference(_, Some(written))) => {
                        Some(Program::written(written, max_length, seed))
                    }
                    _ => None,
                };
                Ok(System { program, reference: dfa.clone(), max_length, seed })
            }
            _ => Err(no_input("there is no reference")),
        }
    }

    fn frozen_class(&self, class: usize) -> Option<&FrozenClass> {
        let Subject::Frozen(frozen) = &self.classes()[class].value else { return None };
        Some(frozen)
    }

    /// Whether its instances are frozen. Each strategy and number of traces then has its own.
    pub fn is_frozen(&self) -> bool {
        self.frozen_class(0).is_some()
    }

    /// If its references are hidden, a comparison knows only the means of so many neighbouring
    /// instances at a time.
    pub fn hidden_group(&self) -> Option<usize> {
        self.frozen_class(0)?.hidden_group
    }

    pub fn frozen_instance(&self, trial: Trial) -> Option<&FrozenInstance> {
        let Trial { program, setting } = trial;
        let cell = setting.evidence * self.trace_counts().len() + setting.traces;
        let place = cell * self.spec().programs() as usize + program as usize;
        self.frozen_class(setting.class)?.instances.get(place)
    }

    pub fn setting_count(&self) -> usize {
        self.first_settings.last().copied().unwrap_or(0)
    }

    pub fn trial_count(&self) -> u64 {
        self.setting_count() as u64 * u64::from(self.spec.programs())
    }

    /// The setting with this number, which is below [`Plan::setting_count`].
    pub fn setting(&self, number: usize) -> Setting {
        let class = self.first_settings.partition_point(|&first| first <= number) - 1;
        let within = number - self.first_settings[class];
        let entrants = self.entrants().len();
        let counts = self.trace_counts.len();
        Setting {
            class,
            evidence: within / entrants / counts,
            traces: within / entrants % counts,
            entrant: within % entrants,
        }
    }

    pub fn setting_number(&self, setting: Setting) -> usize {
        let evidence = if self.is_log(setting.class) { 0 } else { setting.evidence };
        self.first_settings[setting.class]
            + (evidence * self.trace_counts.len() + setting.traces) * self.entrants().len()
            + setting.entrant
    }

    /// The trial with this number. Stored results rely on the numbering.
    ///
    /// The program changes slowest, so an unfinished experiment has results in every cell. The
    /// entrant changes fastest, so neighbouring trials share their program and evidence.
    pub fn trial(&self, number: u64) -> Trial {
        let settings = self.setting_count() as u64;
        Trial {
            program: (number / settings) as u32,
            setting: self.setting((number % settings) as usize),
        }
    }
}

#[cfg(test)]
impl Plan {
    pub(super) fn replace_entrant(&mut self, index: usize, entrant: Entrant) {
        self.lineup.entrants[index].value = entrant;
    }
}
