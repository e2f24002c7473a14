//! Running a user's miner, learner or oracle once, on a small instance, to see whether it works.

use super::row::{no_input, unscored};
use super::{ExampleMachine, Failure, Limits};
use crate::base::random::Seed;
use crate::learning::{Reference, Report, Session, choose_learner, choose_oracle};
use crate::mining::programs::{Class, Strategy, System};
use crate::mining::scoring::{Assessment, Measure, assess};
use crate::models::automata::{Mealy, Nfa, TraceSet};
use crate::processes::external::{Record, Recorder, Role, Run};

/// Someone is waiting for the answer.
pub const TRYOUT_LIMITS: Limits = Limits { seconds: 20.0, megabytes: 1024 };
const CLASS: &str = "G:max_depth=4,max_children=3,max_length=30";
const TRACES: usize = 20;
const MACHINE: &str = "vending-machine";
/// It starts from one state, so an oracle gets several wrong hypotheses to refute.
const LEARNER_FOR_ORACLES: &str = "ttt";
const TRANSCRIPT_BYTES: usize = 32 * 1024;

#[derive(Debug)]
pub enum Tried {
    Miner(Box<Tryout>),
    /// A learner, or an oracle.
    Learner(Box<LearnerTryout>),
}

#[derive(Debug)]
#[non_exhaustive]
pub struct LearnerTryout {
    pub system: Mealy,
    pub record: Record,
    /// A learner meets the `perfect` oracle, so only an oracle's try-out can end in a wrong model.
    pub model: Result<Mealy, Failure>,
    pub report: Report,
    pub cpu_seconds: f64,
    pub memory_bytes: u64,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Tryout {
    pub system: System,
    pub traces: TraceSet,
    /// What followed the program on its command line.
    pub arguments: Vec<String>,
    pub log: String,
    /// The start of the file that it wrote.
    pub output: Option<String>,
    pub model: Option<Nfa>,
    /// Its warnings include what was assumed in reading the model.
    pub result: Result<Assessment, Failure>,
    pub cpu_seconds: f64,
    pub memory_bytes: u64,
}

/// An error means that the instance could not be made.
pub fn try_out(program: Run) -> Result<Tried, Failure> {
    Ok(match program.manifest().kind {
        Role::Learner | Role::Oracle => Tried::Learner(Box::new(try_learning(program)?)),
        Role::Miner => Tried::Miner(Box::new(try_miner(&program)?)),
    })
}

fn try_learning(program: Run) -> Result<LearnerTryout, Failure> {
    let system = ExampleMachine::find(MACHINE).ok_or_else(|| no_input(MACHINE))?.mealy();
    let reference = Reference::new(&system).map_err(no_input)?;
    let budget = TRYOUT_LIMITS.start();
    let recorder = Recorder::new(TRANSCRIPT_BYTES);
    let (algorithm, oracle) = if program.manifest().is_oracle() {
        let learner = choose_learner(LEARNER_FOR_ORACLES).map_err(no_input)?;
        (learner.value, program.oracle(Some(recorder.clone())))
    } else {
        let oracle = choose_oracle("perfect").map_err(no_input)?;
        (program.learner(Some(recorder.clone())), oracle.value)
    };
    let mut session = Session::simulated(&reference, algorithm, oracle, Seed::new(1), &budget);
    let model = session.learn().map(|_| session.model()).map_err(Failure::from);
    let report = session.report();
    // That ends the program, and gives its log, time and memory.
    drop(session);
    let usage = budget.assistants().or(budget.stand_ins()).unwrap_or_default();
    Ok(LearnerTryout {
        system,
        record: recorder.record(),
        model,
        report,
        cpu_seconds: usage.cpu_time.as_secs_f64(),
        memory_bytes: usage.peak_memory as u64,
    })
}

fn try_miner(miner: &Run) -> Result<Tryout, Failure> {
    let seed = Seed::new(1);
    let own = Limits::default().start();
    let class = Class::choose(CLASS).map_err(no_input)?;
    let measure = Measure::choose("length").map_err(no_input)?;
    // Small enough to read, and with branches to get wrong.
    let is_telling = |system: &System| {
        (6..=12).contains(&system.reference.state_count())
            && system.reference.transition_count() > system.reference.state_count() + 1
    };
    let mut systems =
        (0..).map_while(|index| System::generate(&class.value, seed, index, &own).ok());
    let system = systems.find(is_telling).ok_or_else(|| no_input("no program is small enough"))?;
    let traces = system.traces(Strategy::Uniform.into(), TRACES, &own).map_err(no_input)?;
    let budget = TRYOUT_LIMITS.start();
    let attempt = miner.attempt(&traces, seed, &budget);
    let result =
        attempt.model.as_ref().map_err(|error| Failure::from(error.clone())).and_then(|model| {
            let mut assessment =
                assess(&system.reference, &model.content, &measure, system.max_length, seed, &own)
                    .map_err(unscored)?;
            assessment.warnings.extend(model.warnings.iter().cloned());
            assessment.warnings.extend(
                Assessment::training_warning(&model.content, &traces, &own).map_err(unscored)?,
            );
            Ok(assessment)
        });
    Ok(Tryout {
        system,
        traces,
        arguments: attempt.arguments,
        log: attempt.log,
        output: attempt.output,
        model: attempt.model.ok().map(|reading| reading.content),
        result,
        cpu_seconds: budget.cpu_time().as_secs_f64(),
        memory_bytes: budget.peak_memory() as u64,
    })
}
