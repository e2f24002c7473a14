//! The steps of one trial: make the instance and its evidence, let the entrant try, and score it.

use super::instance::{Automaton, Instance};
use super::row::{no_input, unscored};
use super::{Attempt, Entrant, Evidence, EvidenceKind, Failure, Limits, Plan, Row, Trial};
use crate::base::budget::{Budget, Cancellation};
use crate::base::random::Seed;
use crate::learning::{Oracle, Reference};
use crate::mining::programs::Sampling;
use crate::mining::scoring::{Evaluation, Request, Truth, evaluate};
use crate::models::automata::{Model, TraceSet};

/// Runs the steps of a plan's trials. After a cancellation their results mean nothing.
#[derive(Clone, Copy)]
pub(super) struct Steps<'a> {
    plan: &'a Plan,
    cancellation: &'a Cancellation,
    entrant_limits: Limits,
    own_limits: Limits,
}

impl<'a> Steps<'a> {
    pub fn new(plan: &'a Plan, cancellation: &'a Cancellation) -> Self {
        let limits = plan.spec().limits;
        Self { plan, cancellation, entrant_limits: limits, own_limits: limits.for_own_work() }
    }

    /// Gives each step this much time, whatever the spec says.
    pub fn with_time_limit(mut self, seconds: f64) -> Self {
        self.entrant_limits.seconds = seconds;
        self.own_limits.seconds = seconds;
        self
    }

    /// Gives generating and scoring this much time each. The entrant keeps its limits.
    pub fn with_own_time_limit(mut self, seconds: f64) -> Self {
        self.own_limits.seconds = seconds;
        self
    }

    /// What generating or scoring may spend.
    pub fn own_budget(&self) -> Budget {
        self.own_limits.start().cancelled_by(self.cancellation)
    }

    pub fn entrant_budget(&self) -> Budget {
        self.entrant_limits.start().cancelled_by(self.cancellation)
    }

    pub fn instance(&self, trial: Trial) -> Result<Instance, Failure> {
        Instance::new(self.plan, trial, &self.own_budget())
    }

    pub fn evidence(&self, instance: &Instance, trial: Trial) -> Result<Evidence, Failure> {
        match &self.plan.evidence()[trial.setting.evidence].value {
            EvidenceKind::Traces(sampling) => {
                self.traces(instance, *sampling, trial).map(Evidence::Traces)
            }
            EvidenceKind::Queries(oracle) => self.teacher(instance, oracle.clone(), trial),
        }
    }

    fn traces(
        &self,
        instance: &Instance,
        sampling: Sampling,
        trial: Trial,
    ) -> Result<TraceSet, Failure> {
        if let Some(frozen) = self.plan.frozen_instance(trial) {
            return frozen.traces();
        }
        let count = self.plan.mined_traces(trial);
        match instance {
            Instance::Automaton(Automaton { system, .. })
            | Instance::Steps(Automaton { system, .. }) => {
                system.traces(sampling, count, &self.own_budget()).map_err(no_input)
            }
            // There may be more negative traces than positive ones.
            Instance::Log(split, _) if self.plan.mines_whole_log(trial.setting.class) => {
                Ok(split.training(usize::MAX))
            }
            Instance::Log(split, _) => Ok(split.training(count)),
            Instance::Machine(_) => Err(no_input("a machine that is queried has no traces")),
            Instance::Withheld => Err(no_input("there is no reference")),
        }
    }

    fn teacher(
        &self,
        instance: &Instance,
        oracle: Oracle,
        trial: Trial,
    ) -> Result<Evidence, Failure> {
        let black_box = match instance {
            Instance::Automaton(Automaton { system, .. }) => {
                let played = match oracle.conditions.is_by_membership {
                    true => Reference::of_membership(&system.reference),
                    false => Reference::of_prefixes(&system.reference),
                };
                played.map_err(no_input)?
            }
            Instance::Machine(machine) => machine.clone(),
            Instance::Log(..) | Instance::Steps(_) => {
                return Err(no_input("a log cannot be queried"));
            }
            Instance::Withheld => return Err(no_input("there is no reference")),
        };
        let smallest = black_box.machine().minimised(&self.own_budget()).map_err(no_input)?;
        let states = black_box.kind().state_count(&smallest, &black_box.black_box(0).outputs);
        let class = trial.setting.class;
        let black_box = match self.plan.is_live(class) {
            // Where the system is out of reach, its model plays it, and is guarded as it was.
            true => black_box.flaky(0.0),
            false => oracle.conditions.applied_to(black_box),
        };
        Ok(Evidence::Teacher { states, black_box, oracle, source: self.plan.source(class) })
    }

    pub fn attempt(
        &self,
        evidence: &Evidence,
        trial: Trial,
        budget: &Budget,
    ) -> Result<Attempt, Failure> {
        let instance = self.plan.instance_of(trial);
        self.entrant(trial).attempt(evidence, instance, self.seed(trial, Purpose::Attempt), budget)
    }

    fn entrant(&self, trial: Trial) -> &Entrant {
        &self.plan.entrants()[trial.setting.entrant].value
    }

    /// It has scores for each row of the trial. With a number of `wrong_traces`, it also explains them.
    pub fn evaluate(
        &self,
        instance: &Instance,
        evidence: &Evidence,
        model: &Model,
        trial: Trial,
        wrong_traces: Option<usize>,
    ) -> Result<Evaluation, Failure> {
        let class = trial.setting.class;
        let measures = self.plan.measures_of(class).map(|at| self.plan.measure(class, at).value);
        let measures = Vec::from_iter(measures);
        let sampling = match self.plan.evidence()[trial.setting.evidence].value {
            EvidenceKind::Traces(sampling) if self.plan.classes()[class].value.is_drawn_from() => {
                Some(sampling)
            }
            EvidenceKind::Traces(_) | EvidenceKind::Queries(_) => None,
        };
        let seed = self.seed(trial, Purpose::Scoring);
        let request = Request {
            measures: &measures,
            seed,
            wrong_traces,
            test_source: instance.system().zip(sampling),
        };
        let truth = Truth { training: evidence.traces(), ..instance.truth(evidence) };
        evaluate(truth, model, request, &self.own_budget()).map_err(unscored)
    }

    /// Lets the entrant try and scores its model. For `wrong_traces`, see [`Steps::evaluate`].
    pub fn run(
        &self,
        number: u64,
        input: Result<(&Instance, &Evidence), &Failure>,
        wrong_traces: Option<usize>,
    ) -> Finished {
        let trial = self.plan.trial(number);
        let measures = self.plan.measures_of(trial.setting.class);
        let (instance, evidence) = match input {
            Ok(input) => input,
            Err(failure) => {
                let rows = measures.map(|at| Row::failed(number, at, failure.clone()));
                return Finished { rows: rows.collect(), attempt: None, evaluation: None };
            }
        };
        let budget = self.entrant_budget();
        let result = self.attempt(evidence, trial, &budget);
        let cpu_seconds = budget.cpu_time().as_secs_f64();
        let is_measured = self.entrant(trial).is_measured();
        let evaluation = match &result {
            Ok(attempt) => self.evaluate(instance, evidence, &attempt.model, trial, wrong_traces),
            Err(failure) => Err(failure.clone()),
        };
        let attempt = result.as_ref().ok();
        let labels = evaluation.as_ref().ok().and_then(|it| it.unshared_labels.as_ref());
        let run = attempt.and_then(|attempt| attempt.run.as_ref());
        let row = |(place, measure): (usize, usize)| Row {
            trial: number,
            measure,
            result: match &evaluation {
                Ok(evaluation) => evaluation.by_measure[place].clone().map_err(unscored),
                Err(failure) => Err(failure.clone()),
            },
            states: attempt.map(|attempt| attempt.model.state_count() as u64),
            transitions: attempt.map(|attempt| attempt.model.transition_count() as u64),
            reference_states: reference_states(instance, evidence),
            cpu_seconds: is_measured.then_some(cpu_seconds),
            startup_seconds: match self.plan.needs_no_startup(trial.setting.entrant) {
                true => Some(0.0),
                false => budget.startup_time().map(|time| time.as_secs_f64()),
            },
            memory_bytes: is_measured.then_some(budget.peak_memory() as u64),
            oracle_cpu_seconds: budget.assistants().map(|usage| usage.cpu_time.as_secs_f64()),
            oracle_memory_bytes: budget.assistants().map(|usage| usage.peak_memory as u64),
            unshared_labels: labels.map(|labels| labels.counts()),
            learned: run.map(|run| Box::new(run.learned.clone())),
        };
        let rows = measures.enumerate().map(row).collect();
        Finished { rows, attempt: result.ok(), evaluation: evaluation.ok() }
    }

    /// It comes from what the trial is, not from its number, so a trial gives the same result
    /// in any experiment that has it.
    fn seed(&self, trial: Trial, purpose: Purpose) -> Seed {
        if let Some(frozen) = self.plan.frozen_instance(trial) {
            return match purpose {
                Purpose::Attempt => frozen.entrant_seed(),
                Purpose::Scoring => frozen.scoring_seed(),
            };
        }
        let Trial { program, setting } = trial;
        let root = self.plan.classes()[setting.class].value.seed(self.plan.seed(), program);
        let evidence = &self.plan.evidence()[setting.evidence];
        let strategy = if self.plan.is_log(setting.class) { "" } else { &evidence.complete };
        let traces = self.plan.most_traces(setting);
        let miner = &self.plan.entrants()[setting.entrant].complete;
        root.named(&match (&evidence.value, purpose) {
            (EvidenceKind::Traces(_), Purpose::Attempt) => {
                format!("mine {strategy} {traces} {miner}")
            }
            (EvidenceKind::Traces(_), Purpose::Scoring) => format!("score {strategy} {traces} "),
            // Learners with the same hypothesis meet the same tests, so their differences are their own.
            (EvidenceKind::Queries(_), Purpose::Attempt) => "learn".to_owned(),
            (EvidenceKind::Queries(_), Purpose::Scoring) => "score".to_owned(),
        })
    }
}

/// What came of a trial.
pub(super) struct Finished {
    /// There is one for each measure that applies.
    pub rows: Vec<Row>,
    pub attempt: Option<Attempt>,
    pub evaluation: Option<Evaluation>,
}

/// What a seed is for.
#[derive(Clone, Copy)]
enum Purpose {
    Attempt,
    /// All entrants are scored on the same random traces, so that their differences are their own.
    Scoring,
}

/// The size that a right model has at the least. Without a reference it is unknown.
fn reference_states(instance: &Instance, evidence: &Evidence) -> Option<u64> {
    let states = match evidence {
        Evidence::Traces(_) => instance.system()?.reference.state_count(),
        Evidence::Teacher { states, .. } => *states,
    };
    Some(states as u64)
}
