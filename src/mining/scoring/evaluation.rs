//! The one way in which a model gets its scores.

use super::bound::{MAX_LENGTH_BOUND, USUAL_MAX_LENGTH};
use super::{
    Comparison, Language, LengthScore, Measure, RECALL, Scores, UnsharedLabels, WrongTraces,
};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Seed;
use crate::models::automata::{Alphabet, Model, Nfa, Words};

/// What a model is held against.
#[derive(Clone, Copy, Debug)]
pub enum Truth<'a> {
    /// Each measure gives its metrics.
    Automaton(&'a Language, Bound),
    /// Traces of a log that the miner did not see, with the log's labels. Nothing says which
    /// traces are wrong, so they give recall alone, whatever the measures.
    HeldOut(&'a Words, &'a Alphabet),
    /// A machine with outputs has no traces, so it gives no score. Its learner's run says whether
    /// the model is right.
    Machine,
}

/// How the longest trace that counts is chosen.
#[derive(Clone, Copy, Debug)]
pub enum Bound {
    Given(usize),
    /// It is the usual bound, or as much more as it takes to reach every mistake of the model,
    /// and at least this.
    Fitted(usize),
}

/// What is asked of an evaluation.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub measures: &'a [Measure],
    /// It matters only to estimates.
    pub seed: Seed,
    /// With a number, the scores are explained by up to so many wrong traces of each kind.
    pub wrong_traces: Option<usize>,
}

#[derive(Debug)]
pub struct Evaluation {
    /// An automaton gives an entry for each measure, and any other truth gives one entry.
    pub by_measure: Vec<Result<Scores, Exhausted>>,
    /// A machine has none.
    pub unshared_labels: Option<UnsharedLabels>,
    /// Only an automaton gives one, and only if it was asked for. The scores stand without it.
    pub explanation: Option<Result<Explanation, Exhausted>>,
}

/// Where a model is right and where it is wrong.
#[derive(Debug)]
pub struct Explanation {
    /// The longest trace that counted.
    pub max_length: usize,
    /// It is `None` if the model can only be estimated.
    pub by_length: Option<Vec<LengthScore>>,
    pub wrong_traces: WrongTraces,
}

/// Scores a model. Experiments, challenges, `score` and a trial's page all come through here.
pub fn evaluate(
    truth: Truth,
    model: &Model,
    request: Request,
    budget: &Budget,
) -> Result<Evaluation, Exhausted> {
    let automaton = || model.automaton();
    match truth {
        Truth::Automaton(reference, bound) => {
            against_automaton(reference, bound, &automaton(), request, budget)
        }
        Truth::HeldOut(traces, labels) => Ok(against_traces(traces, labels, &automaton(), budget)),
        Truth::Machine => Ok(Evaluation {
            by_measure: vec![Ok(Scores::NONE)],
            unshared_labels: None,
            explanation: None,
        }),
    }
}

fn against_traces(traces: &Words, labels: &Alphabet, model: &Nfa, budget: &Budget) -> Evaluation {
    let recall =
        |accepted: usize| Scores::NONE.with(&RECALL, accepted as f64 / traces.len() as f64);
    Evaluation {
        by_measure: vec![model.count_accepted(traces, labels, budget).map(recall)],
        unshared_labels: Some(UnsharedLabels::against_traces(traces, labels, model)),
        explanation: None,
    }
}

fn against_automaton(
    reference: &Language,
    bound: Bound,
    model: &Nfa,
    request: Request,
    budget: &Budget,
) -> Result<Evaluation, Exhausted> {
    let model = Language::new(model, budget)?;
    let comparison = match bound {
        Bound::Given(max_length) => Comparison::new(reference, &model, max_length, budget)?,
        Bound::Fitted(least) => {
            let usual = Comparison::new(reference, &model, USUAL_MAX_LENGTH, budget)?;
            let needed = usual.needed_length()?.max(least);
            usual.with_max_length(affordable_length(needed, request.measures)?)
        }
    };
    let scores = request.measures.iter().map(|&measure| comparison.score(measure, request.seed));
    let by_measure = scores.collect();
    let explain = |count: usize| {
        Ok(Explanation {
            max_length: comparison.max_length(),
            wrong_traces: comparison.wrong_traces(count, request.seed)?,
            by_length: comparison.by_length()?,
        })
    };
    Ok(Evaluation {
        by_measure,
        unshared_labels: Some(comparison.unshared_labels()),
        explanation: request.wrong_traces.map(explain),
    })
}

fn affordable_length(needed: usize, measures: &[Measure]) -> Result<usize, Exhausted> {
    if needed <= MAX_LENGTH_BOUND {
        Ok(needed)
    } else if measures.iter().any(|measure| measure.is_bounded()) {
        Err(Exhausted::Reach { needed, limit: MAX_LENGTH_BOUND })
    } else {
        // The bound then only limits the scores by length.
        Ok(USUAL_MAX_LENGTH)
    }
}
