//! Chooses among `blocks`, `usage`, `bayes` and `edsm:mealy=1` from the traces alone, and says why.

use std::sync::Arc;

use super::bayes::Bayes;
use super::blocks::{self, Blocks};
use super::edsm::Edsm;
use super::merging::Reading;
use super::usage::{self, Suitability};
use super::{MineError, Miner, machines};
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::{counted, grouped};
use crate::base::parameters::{Description, Kind};
use crate::base::random::Seed;
use crate::mining::findings::Findings;
use crate::models::automata::{Nfa, TraceSet};

/// Its version must rise with that of any miner that it chooses among.
pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new("auto", "Chooses a method that suits the traces, and says why")
        .in_version(2),
    build: |_| Arc::new(Auto),
};

/// The traces count as those of a program if more than this share of them have nested calls.
const NESTED_SHARE: f64 = 0.5;
/// A program that accepts more than this share of the negative traces is not the system's. One that
/// accepts a few is still far closer than an automaton that knows nothing of calls.
const TOLERATED_SHARE: f64 = 0.1;
/// With more negative traces than this for each positive one, they are worth learning from.
const MANY_NEGATIVES: f64 = 0.1;
/// Fewer positive traces show too little for any choice to be safe.
const FEW_TRACES: usize = 10;

#[derive(Debug)]
struct Auto;

impl Miner for Auto {
    fn mine(&self, traces: &TraceSet, seed: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        Ok(self.findings(traces, seed, budget)?.model)
    }

    fn findings(
        &self,
        traces: &TraceSet,
        seed: Seed,
        budget: &Budget,
    ) -> Result<Findings, MineError> {
        let nested = blocks::nested_share(traces, budget)?;
        let mut why_no_machine = None;
        let trial = if nested > NESTED_SHARE {
            try_blocks(traces, nested, seed, budget)?
        } else if machines::is_log_of_steps(traces) {
            match try_machine(traces, seed, budget)? {
                Trial::Fails { reason } => {
                    why_no_machine = Some(format!("The model is an automaton, because {reason}."));
                    try_usage(traces, seed, budget)?
                }
                suits => suits,
            }
        } else {
            try_usage(traces, seed, budget)?
        };
        let (name, mut findings, reason) = match trial {
            Trial::Suits { name, findings, reason } => (name, *findings, reason),
            Trial::Fails { reason } => ("bayes", Bayes.findings(traces, seed, budget)?, reason),
        };
        findings.notes.insert(0, format!("The method is {name}, because {reason}."));
        findings.notes.extend(why_no_machine);
        if traces.positive.len() < FEW_TRACES {
            let positive = counted(traces.positive.len(), "positive trace");
            findings.notes.push(format!("With only {positive}, the model is largely a guess."));
        }
        Ok(findings)
    }
}

/// What came of trying a miner for one kind of traces. Each reason can follow "because".
enum Trial {
    Suits { name: &'static str, findings: Box<Findings>, reason: String },
    Fails { reason: String },
}

fn try_blocks(
    traces: &TraceSet,
    nested: f64,
    seed: Seed,
    budget: &Budget,
) -> Result<Trial, MineError> {
    let findings = Box::new(Blocks::default().findings(traces, seed, budget)?);
    let accepted = accepted_negatives(&findings, traces, budget)?;
    if accepted as f64 > TOLERATED_SHARE * traces.negative.len() as f64 {
        return Ok(contradicted("blocks", accepted, traces));
    }
    let percent = (100.0 * nested).floor();
    let reason = format!("{percent}% of the traces with events consist of nested calls");
    Ok(Trial::Suits { name: "blocks", findings, reason })
}

fn try_machine(traces: &TraceSet, seed: Seed, budget: &Budget) -> Result<Trial, MineError> {
    match Edsm(Reading::Inputs).findings(traces, seed, budget) {
        Ok(findings) => {
            let reason = "every event reads `input/output`, as in a Mealy machine".to_owned();
            Ok(Trial::Suits { name: "edsm:mealy=1", findings: Box::new(findings), reason })
        }
        Err(error @ MineError::Contradiction(_)) => Ok(Trial::Fails { reason: error.to_string() }),
        Err(other) => Err(other),
    }
}

fn try_usage(traces: &TraceSet, seed: Seed, budget: &Budget) -> Result<Trial, MineError> {
    let (suitability, findings) = usage::try_on(traces, seed, budget)?;
    let has_many_negatives =
        traces.negative.len() as f64 > MANY_NEGATIVES * traces.positive.len() as f64;
    // Short of a model that explains all, the miner that learns from negative traces is the safer.
    if has_many_negatives && !matches!(suitability, Suitability::Explained { .. }) {
        let negatives = counted(traces.negative.len(), "negative trace");
        return Ok(Trial::Fails { reason: format!("it can learn from the {negatives}") });
    }
    let reason = suitability.reason();
    let Some(findings) = findings else { return Ok(Trial::Fails { reason }) };
    Ok(match accepted_negatives(&findings, traces, budget)? {
        0 => Trial::Suits { name: "usage", findings: Box::new(findings), reason },
        accepted => contradicted("usage", accepted, traces),
    })
}

fn accepted_negatives(
    findings: &Findings,
    traces: &TraceSet,
    budget: &Budget,
) -> Result<usize, Exhausted> {
    findings.model.count_accepted(&traces.negative, &traces.alphabet, budget)
}

fn contradicted(name: &str, accepted: usize, traces: &TraceSet) -> Trial {
    let negatives = counted(traces.negative.len(), "negative trace");
    let reason = format!("the model of {name} accepts {} of the {negatives}", grouped(accepted));
    Trial::Fails { reason }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mining::miners::choose;
    use crate::mining::programs::{Class, Sampling, System};
    use crate::models::automata::testing::{Word, labelled_traces};

    fn traces(positive: &[&str], negative: &[&str]) -> TraceSet {
        let words = |lines: &[&str]| -> Vec<Word> {
            lines.iter().map(|line| line.split(' ').map(String::from).collect()).collect()
        };
        labelled_traces(&words(positive), &words(negative))
    }

    fn drawn(class: &str, strategy: &str, count: usize) -> TraceSet {
        let (class, budget) = (Class::choose(class).unwrap().value, Budget::unlimited());
        let system = System::generate(&class, Seed::new(1), 0, &budget).unwrap();
        system.traces(Sampling::choose(strategy).unwrap().value, count, &budget).unwrap()
    }

    /// The model must be that of the miner which the note names.
    fn assert_chooses(name: &str, reason: &str, traces: &TraceSet) -> Findings {
        let (seed, budget) = (Seed::new(1), Budget::unlimited());
        let found = Auto.findings(traces, seed, &budget).unwrap();
        let note = &found.notes[0];
        assert!(note.starts_with(&format!("The method is {name}, because ")), "{note}");
        assert!(note.contains(reason), "{note}");
        assert_eq!(found.model, choose(name).unwrap().value.mine(traces, seed, &budget).unwrap());
        found
    }

    #[test]
    fn nested_calls_go_to_blocks_also_with_noise_or_negative_traces() {
        for strategy in ["uniform", "uniform:noise=0.1", "uniform:negatives=1"] {
            let found = assert_chooses("blocks", "nested calls", &drawn("D", strategy, 100));
            assert!(found.pseudocode.is_some());
        }
    }

    #[test]
    fn a_small_protocol_goes_to_usage_unless_a_negative_trace_contradicts_it() {
        let positive = ["open close", "open read close", "open read read read close"].repeat(3);
        assert_chooses("usage", "states", &traces(&positive, &[]));
        assert_chooses("usage", "states", &traces(&positive, &["close open"]));
        let labelled = traces(&positive, &["open read read close"]);
        let found = assert_chooses("bayes", "usage accepts 1 of the 1 negative", &labelled);
        assert_eq!(accepted_negatives(&found, &labelled, &Budget::unlimited()), Ok(0));
    }

    #[test]
    fn a_few_negative_traces_leave_copied_traces_to_usage() {
        let mut stream = Seed::new(1).stream();
        let mut lines = vec!["new".to_owned()];
        for _ in 0..300 {
            let calls = [(); 3].map(|()| ["get", "put", "size", "clear"][stream.below(4)]);
            lines.push(format!("{} {}", lines[stream.below(lines.len())], calls.join(" ")));
        }
        let positive = Vec::from_iter(lines.iter().map(String::as_str));
        assert_chooses("usage", "copy each other", &traces(&positive, &["get new"]));
    }

    #[test]
    fn a_model_of_one_trace_is_called_a_guess() {
        let found = Auto.findings(&traces(&["a b c"], &[]), Seed::new(1), &Budget::unlimited());
        let guess = "With only 1 positive trace, the model is largely a guess.";
        assert_eq!(found.unwrap().notes.last().unwrap(), guess);
    }

    #[test]
    fn a_large_flat_log_goes_to_bayes() {
        assert_chooses("bayes", "enough", &drawn("stamina:states=30,labels=10", "uniform", 2500));
    }
}
