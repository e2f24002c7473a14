//! What `minerbench learn` prints.

use std::fmt;

use serde::Serialize;

use super::method::{Chosen, Run};
use crate::base::diagnostic::counted;
use crate::learning::{Cost, Report};
use crate::models::automata::Model;
use crate::processes::live::Traffic;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Mealy,
    Moore,
    Dfa,
    Nondeterministic,
}

#[derive(Serialize)]
pub(super) struct Learned<'a> {
    kind: Kind,
    #[serde(flatten)]
    report: Report,
    learner: &'a str,
    oracle: Option<&'a str>,
    seed: u64,
    /// `None` unless the system is a live one.
    traffic: Option<Traffic>,
}

impl<'a> Learned<'a> {
    pub fn new(chosen: &'a Chosen, run: &Run, traffic: Option<Traffic>) -> Self {
        let kind = match run.model() {
            Model::Mealy(machine) if machine.is_deterministic() => Kind::Mealy,
            Model::Mealy(_) => Kind::Nondeterministic,
            Model::Moore(_) => Kind::Moore,
            Model::Automaton(_) | Model::Weighted(_) => Kind::Dfa,
        };
        let Chosen { learner, oracle, seed, .. } = chosen;
        Self {
            kind,
            report: run.report(),
            learner,
            oracle: oracle.as_deref(),
            seed: *seed,
            traffic,
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.traffic.is_some_and(|traffic| traffic.is_all_recalled()) {
            warnings.push("the system was asked nothing: all answers are from its cache".into());
        }
        if self.report.correct == Some(false) {
            let advice = "the oracle accepted a wrong model; give it more tests, or choose another";
            warnings.push(advice.into());
        }
        let flakiness = self.report.flakiness.filter(|_| self.traffic.is_some());
        warnings.extend(flakiness.and_then(|flakiness| flakiness.warning("the system")));
        warnings
    }

    fn spelled(&self, cost: Cost) -> String {
        if self.kind != Kind::Dfa {
            return cost.to_string();
        }
        let words = counted(cost.resets, "word");
        format!("membership queries for {words}, with {}", counted(cost.symbols, "symbol"))
    }
}

pub(super) fn progress(report: &Report) -> String {
    let (rounds, states) = (counted(report.rounds, "round"), counted(report.states, "state"));
    format!("{rounds}, {states}, {}", report.learning + report.testing)
}

impl fmt::Display for Learned<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, report, learner, oracle, traffic, .. } = self;
        let (rounds, states) = (counted(report.rounds, "round"), counted(report.states, "state"));
        let oracle = oracle.map(|oracle| format!(" with {oracle}")).unwrap_or_default();
        let kind = match kind {
            Kind::Mealy => "a Mealy machine",
            Kind::Moore => "a Moore machine",
            Kind::Dfa => "a DFA",
            Kind::Nondeterministic => "a nondeterministic Mealy machine",
        };
        let mut lines = vec![
            format!("{learner}{oracle} learned {kind} of {states} in {rounds}."),
            format!("Learning:  {}", self.spelled(report.learning)),
            format!("Testing:   {}", self.spelled(report.testing)),
        ];
        lines.extend(traffic.map(|traffic| format!("Sent:      {traffic}")));
        lines.extend(report.flakiness.map(|flakiness| format!("Answers:   {flakiness}")));
        lines.extend(report.assurance.map(|assurance| format!("Assurance: {assurance}")));
        lines.extend(report.correct.map(|correct| match report.symbols_until_correct {
            Some(symbols) if correct => {
                format!("Correct:   yes, after {}", counted(symbols, "symbol"))
            }
            _ => "Correct:   no, it differs from the given machine".to_owned(),
        }));
        f.write_str(&lines.join("\n"))
    }
}
