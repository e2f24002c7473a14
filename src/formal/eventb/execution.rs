//! Firing one event in one state.

use super::FindingKind;
use super::model::Event;
use crate::formal::logic::{Evaluator, Fault, Flow, Found, Swap, Value};

/// What came of one choice of parameters, which the evaluator holds.
pub(super) enum Firing {
    /// The value of each of the event's updates.
    Done(Vec<Value>),
    /// The evaluator has its place.
    Failed(FindingKind, &'static str),
}

pub(super) type Visit<'v, 'b> = dyn FnMut(&mut Evaluator<'b>, Firing) -> Result<Flow, Fault> + 'v;

impl Event {
    /// Fires with each choice of parameters that the guards allow. The evaluator holds the state.
    pub fn fire<'b>(
        &self,
        evaluator: &mut Evaluator<'b>,
        swaps: &[Swap],
        visit: &mut Visit<'_, 'b>,
    ) -> Result<Flow, Fault> {
        evaluator.solve(&self.guards, swaps, &mut |evaluator, found| match found {
            Found::Solution(swaps) => self.act(evaluator, swaps, visit),
            Found::Undefined(cause) => {
                visit(evaluator, Firing::Failed(FindingKind::IllDefined, cause))
            }
            Found::Refused(_) => Ok(Flow::Next),
        })
    }

    /// For each outcome of the actions, with the parameters that the evaluator holds.
    pub fn act<'b>(
        &self,
        evaluator: &mut Evaluator<'b>,
        swaps: &[Swap],
        visit: &mut Visit<'_, 'b>,
    ) -> Result<Flow, Fault> {
        for theorem in &self.theorems {
            // A theorem is a claim about the guards, and does not disable the event.
            if let Some((kind, cause)) = theorem.judge(evaluator)? {
                visit(evaluator, Firing::Failed(kind, cause))?;
            }
        }
        let Some((choices, first)) = &self.choices else { return self.update(evaluator, visit) };
        let mut is_silent = true;
        let mut refusing = (0, Some(*first));
        let flow = evaluator.solve(choices, swaps, &mut |evaluator, found| {
            is_silent &= matches!(found, Found::Refused(_));
            match found {
                Found::Solution(_) => self.update(evaluator, visit),
                Found::Undefined(cause) => {
                    visit(evaluator, Firing::Failed(FindingKind::IllDefined, cause))
                }
                Found::Refused(rank) => {
                    refusing = refusing.max((rank, evaluator.place));
                    Ok(Flow::Next)
                }
            }
        })?;
        if is_silent {
            evaluator.place = refusing.1.max(evaluator.place);
            return visit(
                evaluator,
                Firing::Failed(
                    FindingKind::NoOutcome,
                    "the action allows no new value within the scope",
                ),
            );
        }
        Ok(flow)
    }

    fn update<'b>(
        &self,
        evaluator: &mut Evaluator<'b>,
        visit: &mut Visit<'_, 'b>,
    ) -> Result<Flow, Fault> {
        let values = self.updates.iter().map(|update| {
            evaluator.place = Some(update.place);
            evaluator.value(&update.value)
        });
        match values.collect() {
            Ok(values) => visit(evaluator, Firing::Done(values)),
            Err(Fault::Undefined(cause)) => {
                visit(evaluator, Firing::Failed(FindingKind::IllDefined, cause))
            }
            Err(other) => Err(other),
        }
    }
}
