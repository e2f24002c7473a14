//! The learners and oracles of a spec.

use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::Choice;
use crate::benchmark::experiment::Spec;
use crate::benchmark::experiment::checks::choose_swept;
use crate::benchmark::experiment::extent::USUAL_TRACES;
use crate::learning::{Algorithm, DEFAULT_ORACLE, Oracle, choose_oracle};
use crate::processes::external::External;

/// Both lists are empty in an experiment on miners.
#[derive(Clone, Debug, Default)]
pub struct Lineup {
    pub learners: Vec<Choice<Arc<dyn Algorithm>>>,
    pub oracles: Vec<Choice<Oracle>>,
}

impl Lineup {
    pub fn new(spec: &Spec, own: &[External]) -> Result<Self, Diagnostic> {
        if !spec.has_learners() {
            return Ok(Self::default());
        }
        let default = Spec::default();
        for (field, is_set) in [
            ("miners", !spec.miners.is_empty()),
            ("strategies", spec.strategies != default.strategies),
            ("traces", spec.traces.as_ref().is_some_and(|counts| *counts != [USUAL_TRACES])),
            ("folds", spec.folds != default.folds),
        ] {
            if is_set {
                let message = "an experiment with `learners` or `oracles` draws no traces; \
                               leave this out, and give miners an experiment of their own";
                return Err(Diagnostic::new(message).in_field(field));
            }
        }
        let usual = [DEFAULT_ORACLE.to_owned()];
        let oracles = if spec.oracles.is_empty() { &usual[..] } else { &spec.oracles };
        Ok(Self {
            learners: choose_swept("learners", &spec.learners, 12, |text| {
                External::choose_learner_among(own, text)
            })?,
            oracles: choose_swept("oracles", oracles, 12, choose_oracle)?,
        })
    }
}
