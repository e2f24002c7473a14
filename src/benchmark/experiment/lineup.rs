//! Reads what a spec compares, and on what evidence. From here on, miners and learners are alike.

use super::checks::choose_swept;
use super::spec::USUAL_TRACES;
use super::{Entrant, EvidenceKind, Spec, Upload};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::parameters::Choice;
use crate::learning::{DEFAULT_ORACLE, choose_oracle};
use crate::mining::programs::{Sampling, Strategy};
use crate::processes::external::External;

/// Neither list is empty.
#[derive(Clone, Debug)]
pub(super) struct Lineup {
    pub evidence: Vec<Choice<EvidenceKind>>,
    pub entrants: Vec<Choice<Entrant>>,
}

impl Lineup {
    pub fn new(spec: &Spec, programs: &[External], uploads: &[Upload]) -> Result<Self, Diagnostic> {
        check_uploads(spec, programs, uploads)?;
        if spec.has_learners() {
            Self::of_learners(spec, programs)
        } else {
            Self::of_miners(spec, programs, uploads)
        }
    }

    /// One entrant on frozen traces or machines. Nothing is drawn, so its strategies are only names.
    pub fn of_frozen(spec: &Spec, entrant: Choice<Entrant>) -> Result<Self, Diagnostic> {
        let oracle = |text: &String| Ok(choose_oracle(text)?.map(EvidenceKind::Queries));
        let strategy = |name: &String| Choice {
            label: name.clone(),
            complete: name.clone(),
            value: EvidenceKind::Traces(Strategy::Uniform.into()),
        };
        let evidence = if spec.has_learners() {
            spec.oracles.iter().map(oracle).collect::<Result<_, Diagnostic>>()?
        } else {
            spec.strategies.iter().map(strategy).collect()
        };
        Ok(Self { evidence, entrants: vec![entrant] })
    }

    fn of_miners(
        spec: &Spec,
        programs: &[External],
        uploads: &[Upload],
    ) -> Result<Self, Diagnostic> {
        let strategy = |text: &str| Ok(Sampling::choose(text)?.map(EvidenceKind::Traces));
        let miner = |text: &str| match uploads.iter().find(|upload| upload.info.is_called(text)) {
            Some(upload) => Ok(upload.choice(text)),
            None => Ok(External::choose_among(programs, text)?.map(Entrant::Miner)),
        };
        Ok(Self {
            evidence: choose_swept("strategies", &spec.strategies, 12, strategy)?,
            entrants: choose_swept("miners", &spec.miners, 40, miner)?,
        })
    }

    fn of_learners(spec: &Spec, programs: &[External]) -> Result<Self, Diagnostic> {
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
        let learner =
            |text: &str| Ok(External::choose_learner_among(programs, text)?.map(Entrant::Learner));
        let oracle = |text: &str| {
            Ok(External::choose_oracle_among(programs, text)?.map(EvidenceKind::Queries))
        };
        Ok(Self {
            entrants: choose_swept("learners", &spec.learners, 12, learner)?,
            evidence: choose_swept("oracles", oracles, 12, oracle)?,
        })
    }

    /// Writes both lists into a spec, with every parameter spelled out.
    pub fn complete(&self, spec: &mut Spec) {
        *spec.evidence_mut() = self.evidence.iter().map(|it| it.complete.clone()).collect();
        *spec.entrants_mut() = self.entrants.iter().map(|it| it.complete.clone()).collect();
    }
}

/// Each upload must be an entrant, and its name must mean nothing else.
fn check_uploads(spec: &Spec, programs: &[External], uploads: &[Upload]) -> Result<(), Diagnostic> {
    for (index, Upload { info, .. }) in uploads.iter().enumerate() {
        let is_taken = uploads[..index].iter().any(|other| other.info.name == info.name)
            || programs.iter().any(|program| program.info.version.manifest.name == info.name);
        let fault = if is_taken {
            "names two entrants"
        } else if !spec.miners.iter().any(|miner| info.is_called(miner)) {
            "has other models than any that the spec names"
        } else {
            continue;
        };
        return Err(Diagnostic::new(format!("{} {fault}", quoted(&info.name))).in_field("miners"));
    }
    Ok(())
}
