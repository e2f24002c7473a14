//! Which instances serve for tuning, and which are compared. No score has a say in that.

use std::ops::Range;

use serde::Serialize;
use utoipa::ToSchema;

use super::analysis::LEAST_UNTIED;
use super::ledger::LEAST_COST;
use super::{Pool, Sample, Scope};
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::base::stats::Averaging;
use crate::benchmark::experiment::Subject;
use crate::benchmark::report::aggregator::{averages_rounds, mean_of};
use crate::benchmark::report::price::is_priced;
use crate::mining::scoring::Metric;

/// How the instances for tuning are kept apart from those that are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TuningMethod {
    /// The first programs of each generated class are set aside.
    Programs,
    /// Some of many systems are set aside.
    Systems,
    /// Each system gets the setting that was best on the others.
    LeaveOneOut,
}

/// A generated program, or a system with its rounds averaged.
struct TuningSubject {
    class: usize,
    /// The value of each entrant.
    values: Vec<f64>,
}

pub(super) struct Split {
    pub method: TuningMethod,
    /// The classes that the user asked about, and that have results.
    pub compared: Vec<usize>,
    pub programs_set_aside: u32,
    /// The classes that give the subjects for tuning.
    sources: Vec<usize>,
    /// All that a choice can see. There is at least one for each choice.
    subjects: Vec<TuningSubject>,
    metric: &'static Metric,
    is_priced: bool,
}

impl Split {
    pub fn new(pool: &Pool, scope: Scope, share: f64) -> Result<Self, Diagnostic> {
        let mut compared =
            Vec::from_iter(Sample::new(pool, scope).blocks.iter().map(|it| it.class));
        compared.dedup();
        let (method, sources) = sources(pool, scope, &compared, share)?;
        let mut split = Self {
            method,
            compared,
            programs_set_aside: 0,
            sources,
            subjects: Vec::new(),
            metric: scope.metric,
            is_priced: is_priced(pool.plan(), scope.metric),
        };
        if method == TuningMethod::Programs {
            let programs = pool.programs(split.sources[0]).len();
            if programs < 2 {
                return Err(refuse("one program cannot serve both for tuning and for comparing"));
            }
            split.programs_set_aside = part_of(programs, share) as u32;
        }
        split.subjects =
            split.sources.iter().flat_map(|&it| split.gather(pool, scope, it)).collect();
        if split.subjects.is_empty() {
            return Err(refuse("no program that is set aside has a result of every setting"));
        }
        Ok(split)
    }

    fn gather(&self, pool: &Pool, scope: Scope, class: usize) -> Vec<TuningSubject> {
        let sample = Sample::new(pool, scope.of_class(class));
        let subject = |value: &dyn Fn(usize) -> Option<f64>| {
            let values = (0..pool.miners().len()).map(value).collect::<Option<_>>()?;
            Some(TuningSubject { class, values })
        };
        if self.method != TuningMethod::Programs {
            return Vec::from_iter(subject(&|entrant| sample.judged_mean(entrant)));
        }
        let blocks = sample.blocks.iter().enumerate();
        let set_aside = blocks.filter(|(_, block)| block.program < self.programs_set_aside);
        set_aside
            .filter_map(|(at, _)| subject(&|entrant| Some(sample.judged_score(entrant, at))))
            .collect()
    }

    /// The programs or rounds of a class that no choice for that class has seen.
    pub fn compared_programs(&self, pool: &Pool, class: usize) -> Range<u32> {
        let Range { end, .. } = pool.programs(class);
        match self.method {
            TuningMethod::Programs if !averages_rounds(pool.plan(), class) => {
                self.programs_set_aside..end
            }
            TuningMethod::Systems if self.sources.contains(&class) => end..end,
            _ => 0..end,
        }
    }

    /// The candidate for a class, or for a further system, with its mean. Of equal ones it is the first.
    pub fn best(&self, candidates: &[usize], class: Option<usize>) -> (usize, f64) {
        let is_left_out = |subject: &TuningSubject| {
            self.method == TuningMethod::LeaveOneOut && Some(subject.class) == class
        };
        let seen = Vec::from_iter(self.subjects.iter().filter(|subject| !is_left_out(subject)));
        let values = |candidate: usize| seen.iter().map(move |subject| subject.values[candidate]);
        let finite = |candidate| Vec::from_iter(values(candidate).filter(|it| it.is_finite()));
        // Infinite means are told apart by how many values are finite, and then by those values.
        let standing = |candidate: usize| {
            let finite = finite(candidate);
            (finite.len(), self.mean(&finite).map(|mean| self.metric.merit(mean)))
        };
        let better = |best, other| if standing(other) > standing(best) { other } else { best };
        let best = candidates.iter().copied().fold(candidates[0], better);
        let shown = if self.is_priced { finite(best) } else { values(best).collect() };
        (best, self.mean(&shown).unwrap_or(f64::INFINITY))
    }

    fn mean(&self, values: &[f64]) -> Option<f64> {
        match self.is_priced {
            true => Averaging::Geometric { floor: LEAST_COST }.mean(values),
            false => mean_of(self.metric, values),
        }
    }

    /// What makes a candidate the best, such as `the highest mean F1`.
    pub fn criterion(&self) -> String {
        let Metric { title, .. } = self.metric;
        match self.is_priced {
            true => format!("the most systems right, and then the lowest geometric mean {title}"),
            false => format!("the {} {}", self.metric.best(), self.metric.mean_title()),
        }
    }

    pub fn systems_set_aside(&self, pool: &Pool) -> Vec<String> {
        if self.method == TuningMethod::Systems { self.source_names(pool) } else { Vec::new() }
    }

    fn source_names(&self, pool: &Pool) -> Vec<String> {
        self.sources.iter().map(|&class| pool.plan().classes()[class].label.clone()).collect()
    }

    /// Such as `30 programs of G`.
    pub fn describe(&self, pool: &Pool) -> String {
        let count = self.subjects.len();
        match (self.method, &self.source_names(pool)[..]) {
            (TuningMethod::Programs, [class]) => {
                format!("{} of {class}", counted(count, "program"))
            }
            (TuningMethod::Programs, classes) => {
                format!("{} of {} classes", counted(count, "program"), classes.len())
            }
            (TuningMethod::Systems, _) => counted(count, "system"),
            (TuningMethod::LeaveOneOut, _) => counted(count - 1, "other system"),
        }
    }
}

/// The method that suits the compared classes, and the classes that it tunes on.
fn sources(
    pool: &Pool,
    scope: Scope,
    compared: &[usize],
    share: f64,
) -> Result<(TuningMethod, Vec<usize>), Diagnostic> {
    let plan = pool.plan();
    let is_generated = |&class: &usize| !averages_rounds(plan, class);
    let generated = Vec::from_iter(compared.iter().copied().filter(is_generated));
    match *compared {
        [] => Err(refuse("no instance has a result of every setting")),
        _ if !generated.is_empty() => Ok((TuningMethod::Programs, generated)),
        [system] => {
            let has_results =
                |&class: &usize| !Sample::new(pool, scope.of_class(class)).blocks.is_empty();
            let all = (0..plan.classes().len()).filter(has_results);
            let (generated, systems): (Vec<usize>, Vec<usize>) = all.partition(is_generated);
            if systems.len() > 1 {
                Ok((TuningMethod::LeaveOneOut, systems))
            } else if !generated.is_empty() {
                Ok((TuningMethod::Programs, generated))
            } else {
                Err(refuse(&format!(
                    "{} is the only subject with this metric, and its rounds or folds are not \
                     separate instances; add other systems or logs, or a generated class, to tune on",
                    quoted(&plan.classes()[system].label)
                )))
            }
        }
        _ => {
            let count = part_of(compared.len(), share);
            // With fewer left, no test could find a difference, so all of them are put to use.
            if compared.len() - count < LEAST_UNTIED {
                return Ok((TuningMethod::LeaveOneOut, compared.to_vec()));
            }
            let mut drawn = compared.to_vec();
            drawn.sort_by_key(|&class| lot(pool, class));
            drawn.truncate(count);
            drawn.sort_unstable();
            Ok((TuningMethod::Systems, drawn))
        }
    }
}

/// A random number that neither the order of the systems nor their names change.
fn lot(pool: &Pool, class: usize) -> usize {
    let choice = &pool.plan().classes()[class];
    let identity = match &choice.value {
        Subject::Supplied(supplied) => &supplied.info.hash,
        _ => &choice.complete,
    };
    pool.plan().seed().named("tuning").named(identity).stream().below(1 << 31)
}

/// A share of at least two things, which leaves at least one on each side.
fn part_of(count: usize, share: f64) -> usize {
    ((count as f64 * share).round() as usize).clamp(1, count - 1)
}

fn refuse(cause: &str) -> Diagnostic {
    Diagnostic::new(cause).in_field("tune")
}
