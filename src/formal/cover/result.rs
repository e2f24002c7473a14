//! One pass through the paper's figure: from a machine and a bound to an automaton and its suites.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::gate::Outline;
use super::nsga::{Selection, is_no_worse};
use super::study::{Study, followed};
use super::{
    Coverage, FORMAT_VERSION, Front, Point, Request, Result, Suite, SuiteName, Table, Test, Word,
    conformance, coverage,
};
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::random::Seed;
use crate::formal::eventb::{Finding, Instance, ModelError, Project, ScopeReport, Unfolding};
use crate::models::automata::Nfa;
use crate::models::grammar::spell_trace;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = CoverSummary)]
#[non_exhaustive]
pub struct Summary {
    pub machine: String,
    pub bound: usize,
    pub scope: ScopeReport,
    /// The number of states of the cover automaton, with its rejecting sink.
    pub states: usize,
    /// The number of feasible sequences up to the bound, with the empty one. It stops at 2⁶⁴ − 1.
    pub feasible_sequences: u64,
    /// The number of tests in the conformance suite.
    pub tests: usize,
    /// The number of those tests that end in an event which must be refused.
    pub refusal_tests: usize,
    /// A shortest sequence that the automaton gets wrong. Only `manual` leaves one.
    pub wrong_on: Option<Vec<String>>,
    /// The sequences whose feasibility this run had the machine decide.
    pub queries: u64,
    /// What that would have been without the earlier table, if there was one.
    pub queries_afresh: Option<u64>,
    /// The counterexamples that this run learned from, in order.
    pub counterexamples: Vec<Vec<String>>,
    /// The machine's states that were visited.
    pub machine_states: usize,
    /// The events that no feasible sequence within the bound has.
    pub unused_events: Vec<String>,
    pub coverage: Vec<Front>,
    pub findings: Vec<Finding>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cover {
    version: u32,
    pub summary: Summary,
    pub table: Table,
    /// Suites share them.
    tests: Vec<Test>,
    suites: BTreeMap<String, Vec<usize>>,
}

impl Cover {
    pub fn suite(&self, SuiteName(name): &SuiteName) -> std::result::Result<Suite, Diagnostic> {
        let Summary { machine, bound, scope, coverage, .. } = &self.summary;
        let front = coverage.iter().find(|front| front.coverage.to_string() == *name);
        let name = front.map_or(name, |front| &front.optimised[front.recommended].name);
        let known = || Vec::from_iter(self.suites.keys().map(String::as_str)).join(", ");
        let members = self.suites.get(name).ok_or_else(|| {
            Diagnostic::new(format!("there is no suite {name}; there are {}", known()))
        })?;
        Ok(Suite::new(
            machine,
            *bound,
            scope,
            name,
            members.iter().map(|&index| self.tests[index].clone()).collect(),
        ))
    }
}

/// `earlier` is the table of the same machine in the same scope, or of a machine that it refines.
pub fn cover(
    project: &Project,
    request: &Request,
    earlier: Option<&Table>,
    budget: &Budget,
) -> Result<Cover> {
    request.check()?;
    let instance = Instance::new(project, request.machine.as_deref(), &request.scope, budget)?;
    let events = instance.events();
    let mut warnings = instance.warnings().to_vec();
    let given = request.given(&instance)?;
    let same = earlier.filter(|table| {
        table.fingerprint == instance.fingerprint() && table.events.iter().eq(events.labels())
    });
    same.map_or(Ok(()), |table| request.check_bound(table, &instance))?;
    let bound = given.iter().map(Vec::len).fold(request.bound, usize::max);
    let unfolding = Unfolding::new(&instance, bound, budget)?;
    let feasible = unfolding.automaton();
    let outline = match earlier.filter(|_| same.is_none()) {
        Some(table) => outline(table, &instance, feasible, bound, &mut warnings, budget)?,
        None => None,
    };
    let mut study = Study::new(feasible, request.bound, same, outline, budget)?;
    for word in given {
        // A word beyond the bound is one that the automaton has made no claim about.
        if word.len() <= study.table.bound() && !study.is_wrong_on(&word) {
            warnings.push(format!(
                "the automaton was right about `{}` already",
                spell_trace(events.spell(&word))
            ));
        } else {
            study.refute(word)?;
        }
    }
    let mut queries_afresh = None;
    if !request.manual {
        study.finish()?;
        if earlier.is_some() {
            let mut afresh = Study::new(feasible, bound, None, None, budget)?;
            afresh.finish()?;
            queries_afresh = Some(afresh.queries());
        }
    }
    let automaton = study.automaton();
    let wrong_on = study.counterexample()?;
    let mut table =
        Table::blank(instance.name(), &request.scope, instance.fingerprint(), &automaton);
    study.save_in(&mut table);
    table.is_exact = wrong_on.is_none();
    let access = study.access_words();
    let suffixes = Vec::from_iter(study.table.suffixes());
    let words =
        conformance::words(&access, &suffixes, request.extra_states, bound, feasible, budget)?;
    let mut suites = BTreeMap::new();
    let coverage = fronts(&words, [feasible, &automaton], bound, request.seed, &mut suites, budget)
        .map_err(|reason| {
            ModelError::Exhausted(reason, "optimising the suites; try a smaller bound")
        })?;
    let is_used = |event: &usize| {
        feasible.graph().transitions().any(|(_, symbol, _)| symbol.index() == *event)
    };
    let summary = Summary {
        machine: instance.name().to_owned(),
        bound,
        scope: unfolding.scope(),
        states: access.len(),
        feasible_sequences: unfolding.sequence_count(),
        tests: words.len(),
        refusal_tests: words.iter().filter(|word| followed(feasible, word) < word.len()).count(),
        wrong_on: wrong_on.map(|word| events.spell(&word)),
        queries: study.queries(),
        queries_afresh,
        counterexamples: study.counterexamples.iter().map(|word| events.spell(word)).collect(),
        machine_states: unfolding.state_count(),
        unused_events: events
            .labels()
            .enumerate()
            .filter(|(index, _)| !is_used(index))
            .map(|(_, it)| it.to_owned())
            .collect(),
        coverage,
        findings: unfolding.findings()?,
        warnings,
    };
    suites.insert("conformance".to_owned(), words);
    let (tests, suites) = with_data(suites, &unfolding, budget)?;
    Ok(Cover { version: FORMAT_VERSION, summary, table, tests, suites })
}

/// What an abstraction's table rules out, unless the machine does some of it.
fn outline(
    table: &Table,
    instance: &Instance,
    feasible: &Nfa,
    bound: usize,
    warnings: &mut Vec<String>,
    budget: &Budget,
) -> Result<Option<Outline>> {
    let (ours, theirs) = (instance.name(), &table.machine);
    let Some(outline) =
        instance.refined_events(theirs).and_then(|refined| Outline::new(table, refined))
    else {
        let message = match ours == theirs {
            true => format!(
                "the table is of another version of {ours}, or of another scope; start without it"
            ),
            false => format!("the table is of {}, and {ours} does not refine that", quoted(theirs)),
        };
        return Err(Diagnostic::new(message).in_field("from").into());
    };
    let Some(breach) = outline.breach(feasible, bound, budget)? else { return Ok(Some(outline)) };
    let cause = if table.is_exact {
        "it is no refinement, or the scopes differ"
    } else {
        "that automaton is not finished"
    };
    let sequence = spell_trace(instance.events().spell(&breach));
    warnings.push(format!("{ours} can do `{sequence}`, which the automaton of {theirs} rules out: {cause}. The earlier table was not used"));
    Ok(None)
}

fn fronts(
    conformance: &[Word],
    [feasible, automaton]: [&Nfa; 2],
    bound: usize,
    seed: u64,
    suites: &mut BTreeMap<String, Vec<Word>>,
    budget: &Budget,
) -> std::result::Result<Vec<Front>, Exhausted> {
    let mut stream = Seed::new(seed).named("suites").stream();
    let pool = coverage::pool(conformance, feasible, bound, &mut stream);
    let front = |coverage: Coverage| {
        let (problem, words) = coverage::problem(coverage, &pool, automaton);
        let greedy = problem.greedy(budget)?;
        let optimised = problem.optimise(&greedy, &mut stream, budget)?;
        let mut point = |name: String, selection: &Selection| {
            suites.insert(
                name.clone(),
                selection.chosen.iter().map(|&index| words[index].clone()).collect(),
            );
            let [tests, total_length, longest] = selection.costs;
            Point { name, tests, total_length, longest }
        };
        let (goals, free) = match coverage {
            Coverage::State => (automaton.state_count(), 1),
            Coverage::Transition => (automaton.transition_count(), 0),
            Coverage::Event => (automaton.alphabet().len(), 0),
        };
        Ok(Front {
            coverage,
            goals,
            covered: problem.goal_count() + free,
            greedy: point(format!("{coverage}-greedy"), &greedy),
            optimised: (1..)
                .zip(&optimised)
                .map(|(number, it): (u32, _)| point(format!("{coverage}-{number}"), it))
                .collect(),
            recommended: optimised
                .iter()
                .position(|it| is_no_worse(it.costs, greedy.costs))
                .unwrap_or(0),
        })
    };
    Coverage::ALL.into_iter().map(front).collect()
}

type Indices = BTreeMap<String, Vec<usize>>;

fn with_data(
    suites: BTreeMap<String, Vec<Word>>,
    unfolding: &Unfolding,
    budget: &Budget,
) -> Result<(Vec<Test>, Indices)> {
    let feasible = unfolding.automaton();
    let mut tests = Vec::new();
    let mut bytes = 0;
    let mut runs = BTreeMap::new();
    let mut known = BTreeMap::new();
    let mut indices = Indices::new();
    for (name, words) in &suites {
        let members = indices.entry(name.clone()).or_default();
        for word in words {
            if !known.contains_key(word) {
                let (executed, refused) = word.split_at(followed(feasible, word));
                if !runs.contains_key(executed) {
                    runs.insert(executed, unfolding.run(executed)?);
                }
                let run = runs[executed].clone();
                bytes += 4
                    * (run.to_string().len()
                        + run.constants.values().map(String::len).sum::<usize>())
                    + 400 * word.len();
                budget.hold(bytes).map_err(|reason| {
                    ModelError::Exhausted(reason, "finding the tests' data; try a smaller bound")
                })?;
                known.insert(word, tests.len());
                tests.push(Test { run, refused: feasible.alphabet().spell(refused).pop() });
            }
            members.push(known[word]);
        }
    }
    Ok((tests, indices))
}
