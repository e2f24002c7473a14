//! Whether two systems behave alike, by the loop in Figure 1 of Schuts, Hooman and Vaandrager (2016).
//!
//! Both are learned and their models compared. A counterexample is run on both systems: it either
//! shows that a model is wrong, which is then refined, or it is a true difference. While the models
//! agree, the set of inputs is widened. The second system is learned from the first one's model.

mod findings;
mod schedule;
#[cfg(test)]
mod tests;

pub use findings::{Check, Failure, Findings, Learned, Stage};
pub use schedule::{Inputs, Schedule};

use std::sync::Arc;

use crate::base::budget::Budget;
use crate::base::diagnostic::Diagnostic;
use crate::learning::{LearnError, NO_OUTPUT, Session};
use crate::models::automata::{Mealy, MealyEdge, Symbol};
use crate::models::equivalence::{CompareError, Comparison, Model, Options, Side, compare};
use crate::processes::live::{Method, Subject};

const SIDES: [Side; 2] = [Side::A, Side::B];

/// What has just been done.
pub enum Event<'a> {
    /// A system was learned over so many inputs.
    Learned {
        side: Side,
        inputs: usize,
        states: usize,
    },
    Compared(&'a Check),
}

/// Runs the loop. A system that fails, or a limit that is reached, leaves the findings undecided.
///
/// Fails if it cannot start, as when a cache is damaged.
pub fn crosscheck(
    subjects: &mut [Subject; 2],
    schedule: &Schedule,
    method: &Method,
    budget: &Budget,
    mut tell: impl FnMut(Event),
) -> Result<Findings, CompareError> {
    let meters = subjects.each_ref().map(Subject::meter);
    if method.oracle.is_perfect() && meters.iter().any(Option::is_some) {
        let message = "`perfect` needs known machines; for a live system choose one that tests";
        return Err(Diagnostic::new(message).in_field("oracle").into());
    }
    let [a, b] = subjects.each_mut().map(|subject| {
        subject.session(&schedule.inputs, method, budget).map_err(|error| match error {
            LearnError::Exhausted(reason) => CompareError::from(reason),
            other => Diagnostic::new(other.to_string()).into(),
        })
    });
    let mut work = Work { sessions: [a?, b?], stages: Vec::new(), budget, tell: &mut tell };
    let (comparison, failure) = match work.widen(schedule) {
        Ok(comparison) => (Some(comparison), None),
        Err(failure) => (None, Some(failure)),
    };
    let learned = |side: Side| Learned {
        report: work.sessions[side.index()].report(),
        traffic: meters[side.index()].as_ref().map(|meter| meter.read()),
        model: comparison.is_some().then(|| work.sessions[side.index()].model_of_its_kind()),
    };
    Ok(Findings {
        equivalent: comparison.as_ref().map(|comparison| comparison.equivalent),
        counterexample: comparison.as_ref().and_then(|found| found.counterexample.clone()),
        inputs: schedule.inputs.clone(),
        left_out: schedule.left_out.clone(),
        systems: SIDES.map(learned),
        stages: work.stages,
        failure,
        comparison,
    })
}

struct Work<'a> {
    sessions: [Session<'a>; 2],
    stages: Vec<Stage>,
    budget: &'a Budget,
    tell: &'a mut dyn FnMut(Event),
}

impl Work<'_> {
    fn widen(&mut self, schedule: &Schedule) -> Result<Comparison, Failure> {
        loop {
            let inputs = schedule.widths[self.stages.len()];
            self.sessions.iter_mut().for_each(|session| session.use_inputs(inputs));
            let mut checks = Vec::new();
            let result = self.settle(&mut checks);
            let spent = self.sessions.each_mut().map(|session| session.teacher().cost());
            let equivalent = result.as_ref().ok().map(|comparison| comparison.equivalent);
            self.stages.push(Stage { inputs, equivalent, checks, spent });
            if equivalent != Some(true) || self.stages.len() == schedule.widths.len() {
                return result;
            }
        }
    }

    /// Goes on until the models agree, or differ only where the systems do.
    fn settle(&mut self, checks: &mut Vec<Check>) -> Result<Comparison, Failure> {
        let mut to_learn = SIDES.to_vec();
        loop {
            for side in to_learn {
                if side == Side::B {
                    let previous = self.sessions[Side::A.index()].model();
                    self.sessions[side.index()].start_from(previous);
                }
                let session = &mut self.sessions[side.index()];
                session.learn().map_err(|error| Failure::of(side, error))?;
                let inputs = session.teacher().width();
                let states = session.report().states;
                (self.tell)(Event::Learned { side, inputs, states });
            }
            let comparison = self.compare_models()?;
            let states = self.sessions.each_ref().map(|session| session.report().states);
            let counterexample = comparison.counterexample.clone();
            let mut check = Check { states, counterexample, refuted: Vec::new() };
            for (index, difference) in comparison.differences.iter().enumerate() {
                for side in SIDES {
                    let session = &mut self.sessions[side.index()];
                    let is_refuted = refutes(session, &difference.witness, index == 0);
                    if is_refuted.map_err(|error| Failure::of(side, error))? {
                        check.refuted.push(side);
                    }
                }
                if !check.refuted.is_empty() {
                    check.counterexample = Some(difference.witness.clone());
                    break;
                }
            }
            (self.tell)(Event::Compared(&check));
            to_learn = check.refuted.clone();
            checks.push(check);
            if to_learn.is_empty() {
                return Ok(comparison);
            }
        }
    }

    fn compare_models(&self) -> Result<Comparison, Failure> {
        let mut models = self.sessions.each_ref().map(Session::model);
        // Where a model changes state without an output, it has the gap as an output. The other's
        // missing transitions must match that, since both systems answer alike there.
        if models.iter().any(|model| model.outputs().symbol(NO_OUTPUT).is_some()) {
            models = models.each_ref().map(completed);
        }
        let as_moore = |side: Side| self.sessions[side.index()].kind().moore(&models[side.index()]);
        let moores = SIDES.map(as_moore);
        let compared = match &moores {
            [Some(a), Some(b)] => [a, b].map(Model::Moore),
            _ => models.each_ref().map(Model::Mealy),
        };
        let comparison = compare(compared, &Options::default(), self.budget);
        let mut comparison = comparison.map_err(Failure::of_comparing)?;
        if moores[0].is_some() != moores[1].is_some() {
            let warning = "only one is a Moore machine, so its first output is not compared";
            comparison.warnings.push(warning.to_owned());
        }
        Ok(comparison)
    }
}

/// Runs a word on a system, and tells its session if the model answers otherwise. With `afresh`,
/// answers that are stored do not count. A flaky system gives each answer at least twice.
fn refutes(session: &mut Session, word: &[String], afresh: bool) -> Result<bool, LearnError> {
    let teacher = session.teacher();
    let mut word: Vec<Symbol> = word.iter().filter_map(|i| teacher.inputs().symbol(i)).collect();
    let end = teacher.despite_mends(|teacher| {
        if afresh {
            teacher.ask_again(&word)?;
        }
        teacher.ask_surely(&word)
    })?;
    let answers = teacher.tree().outputs(end);
    let expected = session.hypothesis().run(0, &word).map(|(_, output)| output);
    let Some(last) = expected.zip(answers).position(|(ours, theirs)| ours != theirs) else {
        return Ok(false);
    };
    word.truncate(last + 1);
    session.refute(word);
    Ok(true)
}

/// The model with a loop that answers [`NO_OUTPUT`] for each missing transition.
fn completed(model: &Mealy) -> Mealy {
    let mut outputs = (**model.outputs()).clone();
    let output = outputs.intern(NO_OUTPUT);
    let inputs = model.inputs().clone();
    let mut transitions = Vec::new();
    for state in model.states() {
        for input in (0..inputs.len() as u32).map(Symbol) {
            let stay = MealyEdge { input, output, target: state };
            transitions.push((state, model.step(state, input).unwrap_or(stay)));
        }
    }
    Mealy::new(inputs, Arc::new(outputs), model.state_count(), model.initial(), transitions)
}
