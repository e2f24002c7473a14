//! Running a suite on an Event-B machine, or on an implementation behind an adapter.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Result, Suite, Test};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formal::eventb::{Project, Replay, Scope, Step};
use crate::learning::LearnError;
use crate::processes::live::LiveSystem;

/// The output with which a live system refuses an event, unless the user names another.
pub const DEFAULT_REFUSAL: &str = "refused";

impl Suite {
    /// Says so if the system would get events without their parameters.
    pub fn caution_for(&self, system: &LiveSystem) -> Option<String> {
        let mut steps = self.tests.iter().flat_map(|test| &test.run.steps);
        let bare = steps.find(|step| {
            !system.takes_parameters() && system.inputs().symbol(&step.to_string()).is_none()
        })?;
        Some(format!("the adapter takes no parameters, so it gets `{}` for `{bare}`", bare.event))
    }
}

/// What a suite did on a system.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SuiteReport {
    pub system: String,
    pub tests: usize,
    pub failures: Vec<Mismatch>,
    pub warnings: Vec<String>,
}

/// A test that failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = FailedTest)]
pub struct Mismatch {
    /// Counted from 1.
    pub test: usize,
    pub cause: String,
}

/// Replays a suite on the named machine, or else on the one that the suite was made from.
pub fn replay_on_machine(
    suite: &Suite,
    project: &Project,
    machine: Option<&str>,
    budget: &Budget,
) -> Result<Vec<Mismatch>> {
    let mut scope = Scope::default();
    scope.sets = suite.scope.sets.iter().map(|set| (set.name.clone(), set.size)).collect();
    scope.constants = suite.scope.constants.clone();
    scope.integers = suite.scope.integers;
    scope.tries_thresholds = suite.scope.tries_thresholds;
    let replay = Replay::new(project, machine.unwrap_or(&suite.machine), &scope)?;
    let mut mismatches = Vec::new();
    for (number, Test { run, refused }) in (1..).zip(&suite.tests) {
        budget.check()?;
        mismatches.extend(
            replay
                .check(run, refused.as_deref(), budget)?
                .map(|cause| Mismatch { test: number, cause }),
        );
    }
    Ok(mismatches)
}

/// The system refuses an event by having no transition, or by answering `refusal`. Anything else accepts it.
///
/// An event is sent with its parameters, as in `pay(coin = 2)`. One that must be refused has none.
/// If the system has the input INITIALISATION, each test starts with that, and the constants.
pub fn replay_live(
    suite: &Suite,
    mut system: LiveSystem,
    refusal: &str,
    budget: &Budget,
) -> std::result::Result<Vec<Mismatch>, LearnError> {
    const FIRST: &str = "INITIALISATION";
    let starts = system.inputs().symbol(FIRST).is_some();
    let inputs = |Test { run, refused }: &Test| {
        let first = Step { event: FIRST.to_owned(), parameters: run.constants.clone() };
        let last = refused
            .iter()
            .map(|event| Step { event: event.clone(), parameters: Default::default() });
        Vec::from_iter(
            starts.then_some(first).into_iter().chain(run.steps.iter().cloned()).chain(last),
        )
    };
    let mut words = Vec::new();
    for test in &suite.tests {
        let sent =
            inputs(test).into_iter().map(|step| system.input_with(&step.event, &step.to_string()));
        words.push(
            sent.collect::<std::result::Result<Vec<_>, Diagnostic>>()
                .map_err(|error| LearnError::Unavailable(error.message))?,
        );
    }
    let fault = |index: usize, answers: &[Option<String>]| {
        let is_refused = |answer: &Option<String>| answer.as_deref().is_none_or(|it| it == refusal);
        let expected = suite.tests[index].refused.as_ref().map(|_| answers.len() - 1);
        match answers.iter().position(is_refused) {
            found if found == expected => None,
            Some(step) => Some(format!(
                "{} was refused at step {}",
                words[index][step],
                step + usize::from(!starts)
            )),
            None => {
                let input = &words[index][answers.len() - 1];
                let answer = answers[answers.len() - 1].clone();
                Some(format!(
                    "{input} should be refused at the end, and was answered {}",
                    quoted(&answer.unwrap_or_default())
                ))
            }
        }
    };
    let passes = |index, answers: &[_]| fault(index, answers).is_none();
    let all_answers = system.replay(&words, budget, passes)?;
    let mismatch = |(index, answers): (usize, &Vec<_>)| {
        Some(Mismatch { test: index + 1, cause: fault(index, answers)? })
    };
    Ok(all_answers.iter().enumerate().filter_map(mismatch).collect())
}
