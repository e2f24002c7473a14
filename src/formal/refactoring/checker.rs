//! Deciding the claims about a pair of specifications, and putting the answers into a report.

use std::collections::{BTreeMap, BTreeSet};

use super::claims::{Leftover, Part, Stage, Variables};
use super::obligations::Obligation;
use super::pair::{DeletedPart, Operation, Pair};
use super::solver::{Found, Solver};
use super::{Condition, Counterexample, Method, Report, Side, Step, Values, Verdict};
use crate::base::budget::{Budget, Exhausted};
use crate::formal::logic::{Expr, Pred, Test};

struct Checker<'a> {
    pair: &'a Pair,
    solver: Solver<'a>,
    warnings: Vec<String>,
}

fn verdict(name: &str, preserved: Option<bool>, reason: Option<String>) -> Verdict {
    Verdict { name: name.to_owned(), preserved, counterexample: None, reason }
}

/// Checks a pair, and also gives why the budget did not suffice, if it did not.
pub(super) fn check(pair: &Pair, budget: &Budget) -> (Report, Option<Exhausted>) {
    let solver = Solver::new(&pair.world, &pair.bounds, budget);
    let mut checker = Checker { pair, solver, warnings: pair.warnings.clone() };
    let method = checker.method();
    let axioms = pair.axiom_obligations();
    let constants = (!axioms.is_empty()).then(|| checker.decide("Constants", &axioms, None));
    let initialisation = checker.initialisation(method);
    let void = checker.void(
        &[pair.constants(), pair.related_states()],
        "in this scope, no states of the two stand for each other",
    );
    let operations = pair.operations.iter().map(|(name, operation)| match (operation, &void) {
        (Err(cause), _) => {
            match pair.doubt_of_absence(|it| it.document.signature(name).is_none()) {
                Some(doubt) => verdict(name, None, Some(doubt)),
                None => verdict(name, Some(false), Some(cause.clone())),
            }
        }
        (_, Some(cause)) => verdict(name, None, Some(cause.clone())),
        (Ok(operation), _) => checker.operation(name, operation, method),
    });
    let mut operations = Vec::from_iter(operations);
    operations.extend(pair.deleted_parts.iter().map(|part| match &void {
        Some(cause) => verdict(&part.name, None, Some(cause.clone())),
        None => checker.deleted_part(part, method),
    }));
    let mut unchecked = pair.unchecked.clone();
    unchecked.extend(pair.leftovers.iter().filter_map(|it| checker.leftover(it)));
    let given = pair.world.carriers.iter().filter(|it| it.is_given);
    let mut report = Report {
        preserved: None,
        scope: pair.bounds.length,
        sets: given.map(|it| (it.name.clone(), it.elements.len())).collect(),
        within: checker.solver.scope(),
        states: pair.sides.each_ref().map(|it| it.specification.state.clone()),
        files: pair.sides.each_ref().map(|it| it.file().to_owned()),
        relation: pair.retrieve.description.clone(),
        renames: pair.renames.clone(),
        method,
        constants,
        initialisation,
        operations,
        unchecked,
        warnings: checker.warnings,
    };
    report.warnings.dedup();
    report.conclude();
    let is_part = |it: &&Verdict| {
        it.counterexample.is_some()
            && pair.sides.iter().all(|side| side.specification.is_helper(&it.name))
    };
    let parts =
        Vec::from_iter(report.operations.iter().filter(is_part).map(|it| &*it.name)).join(", ");
    if !parts.is_empty() {
        report.warnings.push(format!("also a part of other operations: {parts}; if it is no more than that, name it as a helper"));
    }
    if report.operations.is_empty() {
        report
            .warnings
            .push("neither has an operation, so only the initial states were compared".to_owned());
    } else if pair.retrieve.is_loose_guess() && report.preserved == Some(false) {
        report.warnings.push("the states have different components, and a retrieve relation that says more about them may remove the difference".to_owned());
    }
    (report, checker.solver.exhausted)
}

impl Checker<'_> {
    /// A relation that is bijective on only some of infinitely many states need not be so on the
    /// after-states that those lead to.
    fn method(&mut self) -> Method {
        if self.pair.retrieve.is_identity {
            return Method::Identity;
        }
        let is_bijective = self
            .pair
            .bijection()
            .iter()
            .all(|(_, claim)| self.solver.has_solution(&claim.refutation()) == Ok(false));
        if std::mem::take(&mut self.solver.narrowed).is_empty() && is_bijective {
            Method::Bijection
        } else {
            Method::Simulation
        }
    }

    /// Gives `cause` if the stages have no solution, or else why none was found.
    fn void(&mut self, stages: &[Stage], cause: &str) -> Option<String> {
        match self.solver.has_solution(&Vec::from_iter(stages.iter().map(Stage::search))) {
            Ok(has_one) => (!has_one).then(|| cause.to_owned()),
            Err(doubt) => Some(doubt),
        }
    }

    /// Why a side cannot even start.
    fn cannot_start(&mut self, side: Side) -> Option<String> {
        let model = self.pair.side(side);
        let file = model.file();
        let constants = Stage::new(&[&model.constants], &[&model.axioms]);
        let cause = self.void(
            &[constants.clone(), self.pair.initial_state(side)],
            &format!("{file} has no initial state in this scope"),
        )?;
        let state = Stage::new(&[&model.now], &[&model.invariant[0]]);
        self.void(
            std::slice::from_ref(&constants),
            &format!("no constants satisfy the axioms of {file} in this scope"),
        )
        .or_else(|| self.void(&[constants, state], &format!("{file} has no state in this scope")))
        .or(Some(cause))
    }

    fn initialisation(&mut self, method: Method) -> Verdict {
        let pair = self.pair;
        let name =
            pair.sides.iter().find_map(|it| it.specification.init.as_deref()).unwrap_or("Init");
        if let Some(doubt) = pair.doubt_of_absence(|it| it.init.is_none()) {
            return verdict(name, None, Some(doubt));
        }
        for model in pair.sides.iter().filter(|it| it.specification.init.is_none()) {
            self.warn(format!(
                "{} has no initialisation, so each of its states counts as initial",
                model.file()
            ));
        }
        let mut causes =
            Vec::from_iter(Side::BOTH.into_iter().filter_map(|side| self.cannot_start(side)));
        causes.dedup();
        causes.extend(
            self.void(&[pair.constants()], "no constants satisfy the axioms of both")
                .filter(|_| causes.is_empty()),
        );
        let mut found = self.decide(name, &pair.init_obligations(method), None);
        if let Some(start) = pair.start.as_ref().filter(|_| found.preserved == Some(true)) {
            found = match start {
                Ok(start) => self.decide(name, &pair.obligations(start, method), Some(start)),
                Err(cause) => verdict(name, Some(false), Some(cause.clone())),
            };
        }
        if found.preserved != Some(false) && !causes.is_empty() {
            return verdict(name, None, Some(causes.join("; ")));
        }
        causes.into_iter().for_each(|cause| self.warn(cause));
        found
    }

    fn warn(&mut self, warning: String) {
        self.warnings.extend(Some(warning).filter(|it| !self.warnings.contains(it)));
    }

    fn operation(&mut self, name: &str, operation: &Operation, method: Method) -> Verdict {
        let found = self.decide(name, &self.pair.obligations(operation, method), Some(operation));
        let any_step = [
            self.pair.constants(),
            self.pair.related_states(),
            self.pair.step(operation, Side::Before),
        ];
        if found.preserved == Some(true)
            && self.solver.has_solution(&any_step.each_ref().map(Stage::search)) == Ok(false)
        {
            let never = "can never happen in this scope, on either side";
            if self.may_lack_values() && !self.pair.is_written_alike(name) {
                let cause = format!("it has changed, but {never}; give a scope, larger or not");
                return verdict(name, None, Some(cause));
            }
            self.warn(format!("{name} {never}"));
        }
        found
    }

    /// Whether a scope that the user has not chosen leaves something out.
    fn may_lack_values(&self) -> bool {
        let has_given_set = self.pair.world.carriers.iter().any(|it| it.is_given);
        !self.pair.is_scope_given && (has_given_set || !self.solver.narrowed.is_empty())
    }

    /// Whatever called it has lost nothing only if an operation that remains does the same.
    fn deleted_part(
        &mut self,
        DeletedPart { name, candidates }: &DeletedPart,
        method: Method,
    ) -> Verdict {
        let file = self.pair.side(Side::After).file();
        let equal = candidates.iter().find(|(_, operation)| {
            let obligations = self.pair.obligations(operation, method);
            // Correctness in both directions implies applicability.
            let mut needed = obligations.iter().filter(|it| it.condition == Condition::Correctness);
            needed.all(|it| self.solver.has_solution(&it.claim.refutation()) == Ok(false))
        });
        let reason = match equal {
            Some((other, _)) => format!("{file} does not have it, but its {other} does the same"),
            None => format!(
                "{file} does not have it, nor an operation that was shown to do the same; if it was only a part of others, name it as a helper"
            ),
        };
        verdict(name, equal.map(|_| true), Some(reason))
    }

    /// Says why it keeps the verdict open, unless it is the same on both sides.
    fn leftover(&mut self, leftover: &Leftover) -> Option<String> {
        let Some(claims) = &leftover.claims else {
            return Some(leftover.advice("the other side has none to compare it with"));
        };
        claims.iter().find_map(|claim| match self.solver.has_solution(&claim.refutation()) {
            Ok(differs) => differs.then(|| leftover.advice("it has changed")),
            Err(doubt) => Some(leftover.advice(&format!("it may have changed ({doubt})"))),
        })
    }

    fn decide(
        &mut self,
        name: &str,
        obligations: &[Obligation],
        operation: Option<&Operation>,
    ) -> Verdict {
        let mut doubt = None;
        for obligation in obligations {
            match self.solver.small_solution(&obligation.claim.refutation()) {
                Ok(Some(found)) => {
                    return Verdict {
                        counterexample: Some(self.explain(obligation, operation, &found)),
                        ..verdict(name, Some(false), None)
                    };
                }
                // Correctness in both directions implies it.
                Err(_) if obligation.condition == Condition::Applicability => {}
                other => doubt = doubt.or(other.err()),
            }
        }
        verdict(name, doubt.is_none().then_some(true), doubt)
    }

    fn spelled(&self, variables: &Variables, found: &Found) -> Values {
        let world = &self.pair.world;
        let spell = |slot| {
            Some((world.name(slot).to_owned(), world.spelled(found.get(&slot)?, world.kind(slot))))
        };
        variables.values().filter_map(|it| spell(it.slot)).collect()
    }

    fn explain(
        &mut self,
        &Obligation { condition, side, .. }: &Obligation,
        operation: Option<&Operation>,
        found: &Found,
    ) -> Counterexample {
        let pair = self.pair;
        let nothing = Variables::new();
        let (ours, theirs) = (pair.side(side), pair.side(side.other()));
        let [inputs, outputs, other_outputs] =
            operation.map_or([&nothing; 3], |it| [&it.inputs, &it.outputs, &it.other_outputs]);
        let answer = operation
            .map_or_else(|| pair.initial_state(side.other()), |it| pair.answer(it, side.other()));
        let instead = match condition {
            Condition::Init | Condition::Correctness => {
                self.with_values(&[&pair.world.constants, &theirs.now, inputs], found, &answer)
            }
            Condition::Axioms | Condition::Applicability => Some(Found::new()),
        };
        let condition = if instead.as_ref().is_some_and(Found::is_empty) && operation.is_some() {
            Condition::Applicability
        } else {
            condition
        };
        let instead = instead.unwrap_or_default();
        let step = |now, outputs, next, answer| Step {
            before_state: self.spelled(now, found),
            outputs: self.spelled(outputs, answer),
            after_state: self.spelled(next, answer),
        };
        Counterexample {
            condition,
            allowed_by: side,
            constants: self.spelled(&pair.world.constants, found),
            inputs: self.spelled(inputs, found),
            allowed: step(&ours.now, outputs, &ours.next, found),
            other: step(&theirs.now, other_outputs, &theirs.next, &instead),
        }
    }

    /// A solution of `stage` where `fixed` are as they were found. It is empty if there is surely none.
    fn with_values(&mut self, fixed: &[&Variables], found: &Found, stage: &Stage) -> Option<Found> {
        let known = Variables::from_iter(
            fixed
                .iter()
                .flat_map(|it| it.values())
                .filter(|it| found.contains_key(&it.slot))
                .map(|it| (it.slot.to_string(), it.clone())),
        );
        let equations = known
            .values()
            .map(|it| Test::Equal.of(Expr::Name(it.slot), Expr::Literal(found[&it.slot].clone())));
        let fixed = Stage::new(&[&known], &[&Part::new("", &[], Pred::all(equations))]);
        let mut solver = Solver { narrowed: BTreeSet::new(), ..self.solver };
        let solution = solver.small_solution(&[fixed.search(), stage.search()]).ok()?;
        solution.or(solver.narrowed.is_empty().then(BTreeMap::new))
    }
}
