//! A challenge as a plan, whose subjects are its frozen instances.

use std::sync::Arc;

use super::allowance::OnBudget;
use super::elsewhere::Elsewhere;
use super::{Instance, Material, Rules};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::Choice;
use crate::benchmark::experiment::{
    Entrant, FrozenClass, FrozenInstance, ModelSet, Plan, Spec, Subject,
};
use crate::learning::ORACLES;
use crate::mining::miners;
use crate::mining::scoring::{Measure, Metric};
use crate::processes::external::External;

/// With hidden references, fewer instances than this get no figures of their own.
pub const SMALLEST_HIDDEN_GROUP: usize = 5;

impl Rules {
    /// The plan of one entrant, which `programs` has if it is one. It can run the instances for
    /// whose positions `material` gives one.
    pub fn plan(
        &self,
        mut entrant: Choice<Entrant>,
        programs: Vec<External>,
        material: impl Fn(usize) -> Option<Material>,
    ) -> Result<Plan, Diagnostic> {
        if let (Entrant::Learner(learner), Some(learning)) = (&mut entrant.value, &self.learning) {
            *learner = Arc::new(OnBudget::new(learner.clone(), learning.symbols));
        }
        let mut frozen = self.instances.iter().enumerate().map(|(position, it)| FrozenInstance {
            name: it.name.clone(),
            max_length: it.max_length,
            material: material(position),
        });
        let hidden_group = self.hidden_group();
        let class = |(place, instances): (usize, &[Instance])| {
            let name = &instances[0].class;
            let class = FrozenClass {
                instances: frozen.by_ref().take(instances.len()).collect(),
                is_one_system: self.repeated_systems.contains(name),
                hidden_group,
                has_machines: self.learning.is_some(),
                log: self.data_sets.get(place).map(|log| log.info),
                log_traces: self.data_sets.get(place).map(|log| log.traces),
            };
            Choice { label: name.clone(), complete: name.clone(), value: Subject::Frozen(class) }
        };
        let classes = self.classes().enumerate().map(class).collect();
        let is_whole = self.data_sets.iter().any(|log| log.is_handed_out_whole);
        let mut spec = Spec {
            name: self.name.clone(),
            programs: Some(self.programs() as u32),
            measures: vec![self.measure.clone()],
            limits: self.limits,
            ..Spec::default()
        };
        if let Some(learning) = &self.learning {
            spec.oracles = vec![learning.oracle.clone()];
        } else {
            spec.strategies = self.distinct(|instance| instance.strategy.clone());
            spec.traces = (!is_whole).then(|| self.distinct(|instance| instance.traces));
        }
        Plan::of_frozen(spec, classes, entrant, programs)
    }

    /// The miner or learner that `text` names: one among `programs`, or else a built-in one.
    pub fn choose_entrant(
        &self,
        programs: &[External],
        text: &str,
    ) -> Result<Choice<Entrant>, Diagnostic> {
        Ok(match self.learning {
            Some(_) => External::choose_learner_among(programs, text)?.map(Entrant::Learner),
            None => External::choose_among(programs, text)?.map(Entrant::Miner),
        })
    }

    /// Stands for an entrant that the server cannot run.
    pub fn absent_entrant(&self) -> Entrant {
        match self.learning {
            Some(_) => Entrant::Learner(Arc::new(Elsewhere)),
            None => Entrant::Models(Arc::new(ModelSet::default())),
        }
    }

    /// The plan of a submission's stored results, which runs nothing. Where two submissions have
    /// one name, a comparison tells them apart by `id`.
    pub fn plan_of_results(&self, name: &str, id: i64) -> Result<Plan, Diagnostic> {
        let value = self.absent_entrant();
        let entrant = Choice { label: name.to_owned(), complete: format!("{name} #{id}"), value };
        self.plan(entrant, Vec::new(), |_| None)
    }

    /// As [`Plan::caveat_on_negatives`], for the built-in ones among these miners.
    pub fn caveat_on_negatives<'a>(
        &self,
        miners: impl IntoIterator<Item = &'a str>,
    ) -> Option<String> {
        let built_in = miners.into_iter().filter_map(|miner| miners::choose(miner).ok());
        let needy = built_in.filter(|miner| miner.value.needs_negative_traces());
        let needy = Vec::from_iter(needy.map(|miner| miner.map(Entrant::Miner)));
        if needy.is_empty() {
            return None;
        }
        self.plan_of_results("", 0).ok()?.caveat_on_negatives_for(&needy)
    }

    /// The number of each instance's trial in a plan. Instances go by setting and then by program,
    /// and trials by program and then by setting.
    pub fn trial_numbers(&self) -> Vec<u64> {
        let programs = self.programs();
        let settings = self.instances.len() / programs;
        let number = |position| (position % programs * settings + position / programs) as u64;
        (0..self.instances.len()).map(number).collect()
    }

    /// The version that this build has of its measure, or of its oracle.
    pub fn scorer_version(&self) -> Result<u32, Diagnostic> {
        let Some(learning) = &self.learning else {
            return Ok(Measure::choose_for_spec(&self.measure)?.value.version());
        };
        let name = learning.oracle.split(':').next();
        let kind = ORACLES.iter().find(|kind| Some(kind.description.name) == name);
        let kind = kind.ok_or_else(|| Diagnostic::new("this build lacks its oracle"))?;
        Ok(kind.description.version)
    }

    /// Only scores of this version are ranked. It is this build's, unless a competition is closed.
    pub fn ranked_version(&self) -> Result<u32, Diagnostic> {
        let at_closing = self.competition.as_ref().and_then(|it| it.scorer_version);
        at_closing.map_or_else(|| self.scorer_version(), Ok)
    }

    /// What its leaderboard shows. It ranks by the first, which is the last of its measure.
    pub fn metrics(&self) -> Result<Vec<&'static Metric>, Diagnostic> {
        Ok(self.plan_of_results("", 0)?.ranking_metrics(0))
    }

    /// Groups are of one size, so that the mean of their means is the leaderboard's. No group
    /// lies partly in a class or strategy that has a figure, or a difference would show that part.
    fn hidden_group(&self) -> Option<usize> {
        let programs = self.programs();
        let divisor = (SMALLEST_HIDDEN_GROUP..=programs).find(|&it| programs.is_multiple_of(it));
        self.hidden.then(|| divisor.unwrap_or(self.class_size().max(SMALLEST_HIDDEN_GROUP)))
    }

    pub(super) fn classes(&self) -> impl Iterator<Item = &[Instance]> {
        self.instances.chunk_by(|a, b| a.class == b.class)
    }

    fn class_size(&self) -> usize {
        self.classes().next().map_or(0, <[_]>::len)
    }

    /// How many instances share a class, a strategy and a number of traces.
    fn programs(&self) -> usize {
        let is_alike = |a: &Instance, b: &Instance| {
            a.class == b.class && a.strategy == b.strategy && a.traces == b.traces
        };
        self.instances.chunk_by(is_alike).next().map_or(1, <[_]>::len)
    }

    fn distinct<T: PartialEq>(&self, part: impl Fn(&Instance) -> T) -> Vec<T> {
        let mut found = Vec::new();
        for value in self.instances.iter().map(part) {
            if !found.contains(&value) {
                found.push(value);
            }
        }
        found
    }
}
