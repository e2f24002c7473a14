//! What results and bundles say of the public suites that they use.

use super::catalogue::SUITES;
use super::definition::Suite;
use super::problem::SuiteProblem;
use crate::base::diagnostic::counted;
use crate::benchmark::experiment::Spec;

/// The public suites that an expanded spec uses, each with the number of its problems there.
fn public_suites_in(spec: &Spec) -> Vec<(&'static Suite, usize)> {
    let problems = Vec::from_iter(spec.systems.iter().filter_map(SuiteProblem::named));
    let count = |suite: &Suite| problems.iter().filter(|it| it.suite.name == suite.name).count();
    let public = SUITES.iter().filter(|suite| !suite.is_bundled());
    public.map(|suite| (suite, count(suite))).filter(|&(_, count)| count > 0).collect()
}

/// Whole sentences that keep scores from being taken for those of a whole or official benchmark.
pub fn result_notes(spec: &Spec) -> Vec<String> {
    let mut notes = Vec::new();
    for (suite, count) in public_suites_in(spec) {
        let all = counted(suite.problems.len(), "problem");
        let share = match count == suite.problems.len() {
            true => "all".to_owned(),
            false => format!("only {count} of the"),
        };
        notes.push(format!("The experiment has {share} {all} of the suite {}.", suite.name));
        notes.extend(suite.caveat.clone());
    }
    notes
}

/// The terms of each public suite in a spec and whom to cite, as plain text. There may be none.
pub fn terms_text(spec: &Spec) -> Option<String> {
    let paragraph = |(suite, _): (&Suite, usize)| {
        let source = suite.repositories().join(" and ");
        let mut text = format!("{}, from {source} on GitHub\n{}\n", suite.name, suite.terms);
        text.extend(suite.cite.iter().map(|paper| format!("Cite {paper}.\n")));
        text
    };
    let paragraphs = Vec::from_iter(public_suites_in(spec).into_iter().map(paragraph));
    (!paragraphs.is_empty()).then(|| paragraphs.join("\n"))
}
