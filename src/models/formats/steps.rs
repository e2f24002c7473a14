//! A machine that is read as an automaton, whose labels are its steps.
//!
//! Tools write a step as `a/b` or as `a / b`. Both must become one label, and that label must
//! match another file's, however that one spells it.

use std::borrow::Cow;
use std::collections::HashMap;

use super::models::{is_unclear_split, split_answer};
use super::symbols::restoring;
use super::{Content, LabelMap, Reading};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::automata::{Alphabet, Model, Nfa, TraceSet, step_label};

/// Whether every label reads as `input / output`.
pub(super) fn has_only_steps(nfa: &Nfa) -> bool {
    !nfa.alphabet().is_empty() && nfa.alphabet().labels().all(|it| split_answer(it).is_some())
}

fn has_some_steps(labels: &Alphabet) -> bool {
    labels.labels().any(|label| split_answer(label).is_some())
}

/// What stands between input and output in all steps of a file with these labels. A file that has
/// only `a/b` keeps that, since a line of traces cannot hold a label with spaces.
pub(super) fn separator_of<'a>(mut labels: impl Iterator<Item = &'a str>) -> &'static str {
    if labels.any(|label| label.contains(" / ")) { " / " } else { "/" }
}

/// Spells all steps in the way that suits their file.
pub(super) fn with_one_spelling(nfa: &Nfa) -> Nfa {
    with_separator(nfa, separator_of(nfa.alphabet().labels()))
}

/// Spells all steps as `a / b`, so that the labels of any two files can be held side by side.
pub fn with_spaced_steps(nfa: &Nfa) -> Nfa {
    with_separator(nfa, " / ")
}

/// A label that may be a path, such as `GET /a`, stays as it is.
fn with_separator(nfa: &Nfa, separator: &str) -> Nfa {
    let clear = nfa.alphabet().labels().filter(|label| !is_unclear_split(label));
    let renamings = clear.filter_map(|label| {
        let (input, output) = split_answer(label)?;
        Some((label, format!("{input}{separator}{output}")))
    });
    LabelMap::from_pairs(renamings).rename(nfa)
}

/// Spells the steps of a log as [`step_label`] does. Fails if it has labels, and none is a step.
pub(super) fn respell(log: &mut TraceSet) -> Result<(), Diagnostic> {
    let renamings = log.alphabet.labels().filter_map(|label| {
        let (input, output) = split_answer(label)?;
        Some((label, step_label(input, output)))
    });
    let map = LabelMap::from_pairs(renamings);
    if let Some(label) = log.alphabet.labels().next().filter(|_| map.sources().is_empty()) {
        return Err(Diagnostic::new(format!(
            "the reference is a machine with outputs, so each event must read `input/output`, and \
             the first is {}; in CSV, the reading option `outputs` names the column of the outputs",
            quoted(label)
        )));
    }
    map.apply_to_traces(vec![log], &mut Vec::new());
    Ok(())
}

/// Gives each step that `other` spells differently that spelling.
pub(super) fn spelled_like(nfa: &Nfa, other: &Alphabet) -> Nfa {
    respelling(nfa.alphabet(), other).rename(nfa)
}

fn respelling(own: &Alphabet, other: &Alphabet) -> LabelMap {
    let spellings: HashMap<_, _> =
        other.labels().filter_map(|label| Some((split_answer(label)?, label))).collect();
    let unmatched = own.labels().filter(|label| other.symbol(label).is_none());
    let renamings = unmatched
        .filter_map(|label| Some((label, spellings.get(&split_answer(label)?)?.to_string())));
    LabelMap::from_pairs(renamings)
}

impl Reading {
    /// The model that someone mined from traces with these labels. It may be a machine if some of
    /// them are steps.
    pub(crate) fn into_model_of(self, labels: &Alphabet) -> Result<Model, Diagnostic> {
        let has_steps = has_some_steps(labels);
        match self.content {
            Content::Mealy(machine) if has_steps => Ok(Model::Mealy(machine)),
            Content::Moore(machine) if has_steps => Ok(Model::Moore(machine)),
            _ => Ok(self.into_fsa()?.model_for_traces(labels)),
        }
    }

    /// The same as an automaton, which for a machine is that of its steps.
    pub(crate) fn into_mined(mut self, labels: &Alphabet) -> Result<Reading<Nfa>, Diagnostic> {
        let machine = self.content.as_mealy().filter(|_| has_some_steps(labels));
        let Some(machine) = machine.map(Cow::into_owned) else {
            let mut mined = self.into_fsa()?;
            let map = restoring(mined.content.alphabet(), labels);
            if !map.sources().is_empty() {
                mined.content = map.rename(&mined.content);
                mined.weights = mined.weights.map(|weights| map.rename_weighted(&weights));
            }
            return Ok(mined);
        };
        let steps = machine.steps_like(labels);
        self.machine = Some(Box::new(machine));
        self.narrowed(|_| Ok(steps))
    }
}

impl Reading<Nfa> {
    /// The automaton, to be held against traces with these labels.
    pub(crate) fn for_traces(&self, labels: &Alphabet) -> Nfa {
        if self.has_steps { spelled_like(&self.content, labels) } else { self.content.clone() }
    }

    /// As [`Reading::for_traces`], with its weights if it has any.
    pub(crate) fn model_for_traces(&self, labels: &Alphabet) -> Model {
        match &self.weights {
            Some(weights) if self.has_steps => Model::Weighted(
                respelling(self.content.alphabet(), labels).rename_weighted(weights),
            ),
            Some(weights) => Model::Weighted(weights.clone()),
            None => Model::Automaton(self.for_traces(labels)),
        }
    }

    /// As [`Reading::for_traces`], after `map` has renamed its labels.
    pub(crate) fn mapped_for_traces(
        &self,
        labels: &Alphabet,
        map: &LabelMap,
        warnings: &mut Vec<String>,
    ) -> Nfa {
        let mapped = map.apply(&self.for_traces(map.sources()), warnings);
        if self.has_steps { spelled_like(&mapped, labels) } else { mapped }
    }

    /// The automaton with its labels renamed by `map`, to be held against `reference`.
    pub(crate) fn for_reference(
        &self,
        reference: &Self,
        map: &LabelMap,
        warnings: &mut Vec<String>,
    ) -> Nfa {
        let mapped = map.apply(&self.for_traces(map.sources()), warnings);
        match self.has_steps || reference.has_steps {
            true => spelled_like(&mapped, reference.content.alphabet()),
            false => mapped,
        }
    }
}
