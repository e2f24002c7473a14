//! The stages of one trial: generate, draw traces, mine, score.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::folds::Split;
use super::source::Material;
use super::{Failure, Limits, Outcome, Plan, Row, Source, Supplied, Trial};
use crate::base::budget::{Budget, Cancellation, Exhausted};
use crate::base::random::Seed;
use crate::mining::miners::{MineError, Miner};
use crate::mining::programs::System;
use crate::mining::scoring::{Comparison, LabelCounts, Language, Score, UnsharedLabels};
use crate::models::automata::{Nfa, TraceSet};

/// What a trial's traces come from, and its model is scored against.
pub(super) enum Subject {
    Known { system: System, language: Box<Language> },
    Log(Split),
}

impl Subject {
    pub fn system(&self) -> Option<&System> {
        match self {
            Self::Known { system, .. } => Some(system),
            Self::Log(_) => None,
        }
    }

    pub fn unshared_labels(&self, model: &Nfa) -> UnsharedLabels {
        match self {
            Self::Known { system, .. } => UnsharedLabels::between(&system.reference, model),
            Self::Log(split) => split.unshared_labels(model),
        }
    }
}

/// How one model did.
pub(super) struct Scores {
    pub by_measure: Vec<Result<Score, Failure>>,
    unshared_labels: LabelCounts,
}

/// Runs the stages of a plan's trials. After a cancellation their results mean nothing.
#[derive(Clone, Copy)]
pub(super) struct Stages<'a> {
    pub plan: &'a Plan,
    cancellation: &'a Cancellation,
    miner_limits: Limits,
    own_limits: Limits,
}

impl<'a> Stages<'a> {
    pub fn new(plan: &'a Plan, cancellation: &'a Cancellation) -> Self {
        let limits = plan.spec().limits;
        Self { plan, cancellation, miner_limits: limits, own_limits: limits.for_own_work() }
    }

    /// Gives no stage more than this much time.
    pub fn hurried(mut self, seconds: f64) -> Self {
        self.miner_limits.seconds = self.miner_limits.seconds.min(seconds);
        self.own_limits.seconds = seconds;
        self
    }

    pub fn own_budget(&self) -> Budget {
        self.own_limits.start().cancelled_by(self.cancellation)
    }

    pub fn miner_budget(&self) -> Budget {
        self.miner_limits.start().cancelled_by(self.cancellation)
    }

    pub fn subject(&self, trial: Trial) -> Result<Subject, Failure> {
        let (source, seed) = (&self.plan.classes()[trial.setting.class].value, self.plan.seed());
        if let Source::Supplied(Supplied { material: Some(Material::Log(log)), .. }) = source
            && let Some(fold) = self.plan.fold(trial)
        {
            return Ok(Subject::Log(Split::new(
                log.clone(),
                &fold,
                source.seed(seed, fold.shuffle),
            )));
        }
        let budget = self.own_budget();
        let system = self.plan.system(trial.setting.class, seed, trial.program, &budget)?;
        let language = Language::new(&system.reference, &budget).map_err(no_input)?;
        Ok(Subject::Known { system, language: Box::new(language) })
    }

    pub fn traces(&self, subject: &Subject, trial: Trial) -> Result<TraceSet, Failure> {
        let (strategy, count) =
            (self.plan.strategies()[trial.setting.strategy].value, self.plan.mined_traces(trial));
        match subject {
            Subject::Known { system, .. } => {
                system.traces(strategy, count, &self.own_budget()).map_err(no_input)
            }
            // There may be more negative traces than positive ones.
            Subject::Log(split) if self.plan.mines_whole_log(trial.setting.class) => {
                Ok(split.training(usize::MAX))
            }
            Subject::Log(split) => Ok(split.training(count)),
        }
    }

    pub fn mine(&self, traces: &TraceSet, trial: Trial, budget: &Budget) -> Result<Nfa, Failure> {
        let miner = &self.plan.miners()[trial.setting.miner].value;
        run_miner(&**miner, traces, self.seed(trial, "mine"), budget)
    }

    /// Mines and scores, and gives a row for each measure.
    pub fn rows(&self, number: u64, input: Result<(&Subject, &TraceSet), &Failure>) -> Vec<Row> {
        let trial = self.plan.trial(number);
        let budget = self.miner_budget();
        let model = input
            .map_err(Failure::clone)
            .and_then(|(subject, traces)| Ok((subject, self.mine(traces, trial, &budget)?)));
        let cpu_seconds = input.is_ok().then(|| budget.cpu_time().as_secs_f64());
        let scores = model
            .as_ref()
            .map_err(Failure::clone)
            .and_then(|(subject, model)| self.scores(subject, model, trial));
        let size =
            |count: fn(&Nfa) -> usize| model.as_ref().ok().map(|(_, model)| count(model) as u64);
        let row = |measure: usize| Row {
            trial: number,
            measure,
            result: scores
                .as_ref()
                .map_err(Failure::clone)
                .and_then(|scores| scores.by_measure[measure].clone()),
            states: size(Nfa::state_count),
            transitions: size(Nfa::transition_count),
            reference_states: input
                .ok()
                .and_then(|(subject, _)| Some(subject.system()?.reference.state_count() as u64)),
            cpu_seconds,
            memory_bytes: input.is_ok().then(|| budget.peak_memory() as u64),
            unshared_labels: scores.as_ref().ok().map(|scores| scores.unshared_labels),
            learned: None,
        };
        self.plan.measures_of(trial.setting.class).map(row).collect()
    }

    pub fn scores(&self, subject: &Subject, model: &Nfa, trial: Trial) -> Result<Scores, Failure> {
        let budget = self.own_budget();
        let (system, language) = match subject {
            Subject::Known { system, language } => (system, language),
            Subject::Log(split) => {
                return Ok(Scores {
                    by_measure: vec![split.score(model, &budget).map_err(unscored)],
                    unshared_labels: split.unshared_labels(model).counts(),
                });
            }
        };
        let model = Language::new(model, &budget).map_err(unscored)?;
        let comparison =
            Comparison::new(language, &model, system.max_length, &budget).map_err(unscored)?;
        let seed = self.seed(trial, "score");
        let measures = self.plan.measures().iter();
        Ok(Scores {
            by_measure: measures
                .map(|it| comparison.score(it.value, seed).map_err(unscored))
                .collect(),
            unshared_labels: comparison.unshared_labels().counts(),
        })
    }

    /// It comes from what the trial is, not from its number, so a trial gives the same result
    /// in any experiment that has it.
    pub fn seed(&self, trial: Trial, purpose: &str) -> Seed {
        let Trial { program, setting } = trial;
        let root = self.plan.classes()[setting.class].value.seed(self.plan.seed(), program);
        if self.plan.has_learners() {
            return root.named(purpose);
        }
        let strategy = if self.plan.is_log(setting.class) {
            ""
        } else {
            &self.plan.strategies()[setting.strategy].complete
        };
        let traces = self.plan.most_traces(setting);
        // All miners are scored on the same random traces, so that their differences are their own.
        let miner =
            if purpose == "score" { "" } else { &self.plan.miners()[setting.miner].complete };
        root.named(&format!("{purpose} {strategy} {traces} {miner}"))
    }
}

/// Whatever the miner does, this gives a model or a failure.
pub fn run_miner(
    miner: &dyn Miner,
    traces: &TraceSet,
    seed: Seed,
    budget: &Budget,
) -> Result<Nfa, Failure> {
    catch_unwind(AssertUnwindSafe(|| miner.mine(traces, seed, budget)))
        .unwrap_or_else(|panic| Err(MineError::Crashed(panic_message(&*panic))))
        .and_then(|model| Ok(budget.check().map(|()| model)?))
        .map_err(Failure::from)
}

pub(super) fn no_input(error: impl std::fmt::Display) -> Failure {
    Failure { outcome: Outcome::NoInput, detail: format!("while generating: {error}") }
}

pub(super) fn unscored(reason: Exhausted) -> Failure {
    Failure { outcome: Outcome::Unscored, detail: format!("while scoring: {reason}") }
}

pub(super) fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied());
    text.unwrap_or("no message").to_owned()
}
