//! Replacing each whole suite in a spec by its problems.

use super::catalogue::find;
use super::definition::Suite;
use super::folder::SuiteFolder;
use super::problem::{PREFIX, SuiteProblem};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::experiment::{Spec, SystemEntry, check_scalars};

/// The spec with each problem named, so that it means the same once more of a suite is fetched.
pub fn expand(mut spec: Spec, folder: &SuiteFolder) -> Result<Spec, Diagnostic> {
    check_scalars(&spec)?;
    let mut systems = Vec::new();
    for (index, entry) in spec.systems.iter().enumerate() {
        let problems = problems_in(entry, spec.has_learners(), folder);
        match problems.map_err(|error| error.in_field(format!("systems[{index}]")))? {
            Some(problems) => systems.extend(problems),
            None => systems.push(entry.clone()),
        }
    }
    spec.systems = systems;
    check_expanded(&spec)?;
    Ok(spec)
}

/// As [`check_scalars`], but it explains why a short list of suites can be too many systems.
pub fn check_expanded(spec: &Spec) -> Result<(), Diagnostic> {
    check_scalars(spec).map_err(|mut error| {
        let has_problems = spec.systems.iter().any(|entry| SuiteProblem::named(entry).is_some());
        if has_problems && error.field.as_deref() == Some("systems") {
            error.message += "; each problem of a suite counts as one, so split the experiment";
        }
        error
    })
}

/// An entry for each problem that `entry` stands for, or `None` if it names no suite.
pub fn problems_in(
    entry: &SystemEntry,
    learners: bool,
    folder: &SuiteFolder,
) -> Result<Option<Vec<SystemEntry>>, Diagnostic> {
    if let Some(problem) = SuiteProblem::named(entry) {
        return problem.require_in(folder).map(|()| Some(vec![entry.clone()]));
    }
    let Some(text) = entry.as_name().and_then(|name| name.strip_prefix(PREFIX)) else {
        return Ok(None);
    };
    if let Some((suite, name)) = text.split_once('/') {
        return Err(no_such_problem(find(suite)?, name));
    }
    let suite = find(text)?;
    let problems = usable_problems(suite, learners, folder);
    if !suite.problems.iter().any(|problem| problem.kind.suits(learners)) {
        let message = format!("a learner needs a system to query, and `{text}` has given traces");
        return Err(Diagnostic::new(message));
    } else if problems.is_empty() {
        let command = suite.fetch_command();
        return Err(Diagnostic::new(format!(
            "`{PREFIX}{text}` has not been fetched; run {command}"
        )));
    }
    Ok(Some(problems.iter().map(|problem| problem.to_string().into()).collect()))
}

/// Those that are here, and that suit learners or else miners.
pub fn usable_problems(
    suite: &'static Suite,
    learners: bool,
    folder: &SuiteFolder,
) -> Vec<SuiteProblem> {
    let here = folder.problems_of(suite).into_iter();
    let suitable = here.filter(|problem| problem.kind.suits(learners));
    suitable.map(|problem| SuiteProblem { suite, problem }).collect()
}

fn no_such_problem(suite: &Suite, name: &str) -> Diagnostic {
    let names = Vec::from_iter(suite.problems.iter().map(|problem| problem.name.as_str()));
    let (suite, name) = (&suite.name, quoted(name));
    Diagnostic::new(format!("`{suite}` has no problem {name}; choose from {}", names.join(", ")))
}
