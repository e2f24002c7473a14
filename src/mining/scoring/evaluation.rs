//! The one way in which a model gets its scores.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::bound::{MAX_LENGTH_BOUND, USUAL_MAX_LENGTH};
use super::held_out::{Examined, HeldOut};
use super::trace_measure::TraceMeasure;
use super::{Comparison, Language, LengthScore, Measure, Scores, UnsharedLabels, WrongTraces};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Seed;
use crate::mining::programs::{GenerateError, Sampling, System};
use crate::models::automata::{Model, Nfa, TraceSet, hide_labels};

/// Leaving labels out of a model may take so many steps, and give as many transitions.
const MAX_HIDING_STEPS: usize = 20_000_000;

/// What a model is held against. A measure gives no score if what it needs is not here. A machine
/// that is queried has none of it, and its learner's run says whether the model is right. For a
/// miner, a machine is the automaton of its steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Truth<'a> {
    pub reference: Option<(&'a Language, Bound)>,
    /// These are left out of the model's traces before it is held against the reference.
    pub ignored_labels: &'a [String],
    pub held_out: Option<&'a HeldOut>,
    /// The model was mined from these. Scores on held-out traces need them too.
    pub training: Option<&'a TraceSet>,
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
    /// For perplexity, test traces are drawn from this system in this way.
    pub test_source: Option<(&'a System, Sampling)>,
}

#[derive(Debug)]
pub struct Evaluation {
    /// It has an entry for each measure that was asked for.
    pub by_measure: Vec<Result<Scores, Exhausted>>,
    /// A machine that was queried has none.
    pub unshared_labels: Option<UnsharedLabels>,
    /// Only a reference gives one, and only if it was asked for. The scores stand without it.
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
    let Truth { reference, ignored_labels, held_out, training } = truth;
    let model = &*training.map_or(Cow::Borrowed(model), |log| model.against_log(&log.alphabet));
    let mut evaluation = Evaluation {
        by_measure: vec![Ok(Scores::NONE); request.measures.len()],
        unshared_labels: None,
        explanation: None,
    };
    let is_on_traces = |measure: Measure| match measure {
        Measure::OnTraces(_) => true,
        Measure::Bcr { .. } => held_out.is_some_and(|traces| traces.is_labelled),
        _ => false,
    };
    if let Some((held_out, training)) = held_out.zip(training) {
        let nfa = model.automaton();
        let examined =
            Examined { model: &nfa, own_weights: model.weights(), training, held_out, budget };
        for (scores, &measure) in evaluation.by_measure.iter_mut().zip(request.measures) {
            match measure {
                Measure::OnTraces(measure) => *scores = examined.score(measure),
                _ if is_on_traces(measure) => *scores = examined.classification(),
                _ => {}
            }
        }
        evaluation.unshared_labels = Some(examined.unshared_labels());
    }
    if let Some((source, training)) = request.test_source.zip(training) {
        for (scores, &measure) in evaluation.by_measure.iter_mut().zip(request.measures) {
            if measure == Measure::OnTraces(TraceMeasure::Perplexity) {
                *scores = perplexity_on_drawn(source, model, training, budget);
            }
        }
    }
    let needs_reference =
        request.wrong_traces.is_some() || !request.measures.iter().copied().all(is_on_traces);
    if let Some((reference, bound)) = reference.filter(|_| needs_reference) {
        let nfa = model.automaton();
        let model = Language::new(&*without_labels(&nfa, ignored_labels)?, budget)?;
        let comparison = compared([reference, &model], bound, request.measures, budget)?;
        for (scores, &measure) in evaluation.by_measure.iter_mut().zip(request.measures) {
            if !is_on_traces(measure) {
                *scores = comparison.score(measure, request.seed);
            }
        }
        evaluation.unshared_labels = Some(comparison.unshared_labels());
        evaluation.explanation =
            request.wrong_traces.map(|count| explain(&comparison, count, request.seed));
    }
    Ok(evaluation)
}

/// There is no score if the strategy defines no chances.
fn perplexity_on_drawn(
    (system, sampling): (&System, Sampling),
    model: &Model,
    training: &TraceSet,
    budget: &Budget,
) -> Result<Scores, Exhausted> {
    let test = match system.test_traces(sampling, budget) {
        Ok(Some(test)) => test,
        Ok(None) => return Ok(Scores::NONE),
        Err(GenerateError::Exhausted(reason)) => return Err(reason),
        // The only other way to fail is that too many runs in a row pass the length bound.
        Err(_) => return Err(Exhausted::Length(system.max_length())),
    };
    let held_out = &HeldOut {
        all_positive: Arc::new(test.traces.clone()),
        traces: TraceSet::observed(test.traces, system.reference().alphabet()),
        is_labelled: false,
        chances: Some(test.chances),
    };
    let nfa = model.automaton();
    Examined { model: &nfa, own_weights: model.weights(), training, held_out, budget }
        .score(TraceMeasure::Perplexity)
}

fn without_labels<'a>(model: &'a Nfa, labels: &[String]) -> Result<Cow<'a, Nfa>, Exhausted> {
    if labels.is_empty() {
        return Ok(Cow::Borrowed(model));
    }
    let hidden = HashSet::<&str>::from_iter(labels.iter().map(String::as_str));
    let rest = hide_labels(model, |label| hidden.contains(label), MAX_HIDING_STEPS);
    rest.map(Cow::Owned).ok_or(Exhausted::Memory)
}

fn compared<'a>(
    [reference, model]: [&'a Language; 2],
    bound: Bound,
    measures: &[Measure],
    budget: &'a Budget,
) -> Result<Comparison<'a>, Exhausted> {
    match bound {
        Bound::Given(max_length) => Comparison::new(reference, model, max_length, budget),
        Bound::Fitted(least) => {
            let usual = Comparison::new(reference, model, USUAL_MAX_LENGTH, budget)?;
            let needed = usual.needed_length()?.max(least);
            Ok(usual.with_max_length(affordable_length(needed, measures)?))
        }
    }
}

fn explain(comparison: &Comparison, count: usize, seed: Seed) -> Result<Explanation, Exhausted> {
    Ok(Explanation {
        max_length: comparison.max_length(),
        wrong_traces: comparison.wrong_traces(count, seed)?,
        by_length: comparison.by_length()?,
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
