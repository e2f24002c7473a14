//! What every miner implements, and how one can fail.

use std::fmt::Debug;

use super::Contradiction;
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Seed;
use crate::mining::findings::Findings;
use crate::models::automata::{Nfa, TraceSet, Weighted};
use crate::models::formats::Places;

/// Infers an automaton from traces. It is given nothing else about the system.
///
/// ```
/// use minerbench::{Budget, MineError, Miner, Nfa, Seed, StateId, TraceSet};
///
/// /// Its state is the last label.
/// #[derive(Debug)]
/// struct DirectlyFollows;
///
/// impl Miner for DirectlyFollows {
///     fn mine(&self, traces: &TraceSet, _: Seed, budget: &Budget) -> Result<Nfa, MineError> {
///         let start = StateId::new(traces.alphabet.len());
///         let (mut accepting, mut transitions) = (vec![false; start.index() + 1], Vec::new());
///         for trace in traces.positive.iter() {
///             budget.spend(trace.len())?;
///             let mut state = start;
///             for &symbol in trace {
///                 transitions.push((state, symbol, StateId::new(symbol.index())));
///                 state = StateId::new(symbol.index());
///             }
///             accepting[state.index()] = true;
///         }
///         Ok(Nfa::new(traces.alphabet.clone(), vec![start], accepting, &transitions))
///     }
/// }
///
/// let (traces, budget) = (TraceSet::from_labels([["open", "read", "read"]]), Budget::unlimited());
/// let model = DirectlyFollows.mine(&traces, Seed::new(1), &budget)?;
/// let longer = ["open", "read", "read", "read"].map(|label| model.alphabet().symbol(label));
/// assert!(model.accepts(longer, &budget)?);
/// # Ok::<(), MineError>(())
/// ```
pub trait Miner: Debug + Send + Sync {
    /// The same traces and seed must give the same automaton.
    fn mine(&self, traces: &TraceSet, seed: Seed, budget: &Budget) -> Result<Nfa, MineError>;

    /// The automaton of [`Miner::mine`], with its weights, machine, pseudocode and notes if there are any.
    /// A miner that has more than an automaton overrides this, and gives all from one run.
    fn findings(
        &self,
        traces: &TraceSet,
        seed: Seed,
        budget: &Budget,
    ) -> Result<Findings, MineError> {
        let model = self.mine(traces, seed, budget)?;
        Ok(Findings { pseudocode: self.pseudocode(traces, budget)?, ..Findings::of(model) })
    }

    /// Its model as a program for people to read, if it makes one. [`Miner::findings`] gives the
    /// program together with the automaton.
    fn pseudocode(&self, _: &TraceSet, _: &Budget) -> Result<Option<String>, MineError> {
        Ok(None)
    }

    /// Whether only negative traces keep it from accepting everything. Its users are warned where
    /// there are none.
    fn needs_negative_traces(&self) -> bool {
        false
    }
}

/// For a miner whose weights are the frequencies in its traces.
pub(super) fn with_frequencies(
    model: Nfa,
    traces: &TraceSet,
    budget: &Budget,
) -> Result<Findings, MineError> {
    let weights = Weighted::fit(&model, traces, budget)?;
    Ok(Findings { weights: Some(weights), ..Findings::of(model) })
}

/// Why a miner gave no automaton.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MineError {
    /// The budget ran out.
    #[error(transparent)]
    Exhausted(#[from] Exhausted),
    /// A program that was stopped at a limit, with an account of it.
    #[error("{0}: {1}")]
    Stopped(Exhausted, String),
    /// No fault of the miner's.
    #[error("the miner could not be started: {0}")]
    NotStarted(String),
    /// The miner failed, for this cause.
    #[error("the miner crashed: {0}")]
    Crashed(String),
    /// What a program wrote could not be read, for this cause.
    #[error("the miner's output is no automaton: {0}")]
    InvalidOutput(String),
    /// The traces lack something that the miner needs.
    #[error("the miner cannot use these traces: {0}")]
    UnfitTraces(String),
    /// A miner of Mealy machines was given two traces that answer the same inputs differently.
    #[error("no deterministic Mealy machine fits: {0}")]
    Contradiction(Box<Contradiction>),
}

impl MineError {
    /// Its message for someone who has the file, in which the positive traces have these places.
    pub(crate) fn at(&self, places: &Places) -> String {
        match self {
            Self::Contradiction(found) => format!(
                "no deterministic Mealy machine fits: {}; a miner of automata, such as `bayes`, \
                 keeps both answers",
                found.at(places)
            ),
            other => other.to_string(),
        }
    }
}
