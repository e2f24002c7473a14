//! A miner at work on the explorer's program.

use std::collections::BTreeSet;

use super::departures::departures;
use super::paths::reached;
use super::{Refusal, Result, Settings, Specimen};
use crate::base::budget::{Budget, Exhausted};
use crate::benchmark::experiment::warning_on_negatives;
use crate::benchmark::report::Marks;
use crate::mining::findings::Findings;
use crate::mining::miners::{self, MineError};
use crate::mining::scoring::{Assessment, Measure, assess};
use crate::models::automata::{Nfa, StateId, TraceSet, determinise, minimise, trim};

/// A model whose DFA is larger leaves the reference without marks.
const MAX_JUDGE_STATES: usize = 50_000;

pub struct Playground {
    pub traces: TraceSet,
    pub model: Nfa,
    /// What the miner says of its run, in whole sentences.
    pub notes: Vec<String>,
    /// It is there if the miner lacks the negative traces that it needs.
    pub warning: Option<String>,
    pub assessment: Assessment,
    /// Where the model accepts too much.
    pub surplus: Marks,
    /// What of the reference the model lacks, if that could be found.
    pub missing: Option<Marks>,
}

impl Playground {
    pub fn new(specimen: &Specimen, settings: &Settings, budget: &Budget) -> Result<Self> {
        let system = &specimen.system;
        let traces = specimen.traces(settings, budget)?;
        let miner = miners::choose(&settings.miner())?;
        let Findings { model, notes, .. } = miner
            .value
            .findings(&traces, system.seed.named("mine"), budget)
            .map_err(|error| match error {
                MineError::Exhausted(reason) => reason.into(),
                other => Refusal::because(other),
            })?;
        let missing = match determinise(&model, MAX_JUDGE_STATES, budget) {
            Ok(dfa) => Some(departures(&system.reference, &minimise(&dfa, budget)?, budget)?),
            Err(Exhausted::States(_)) => None,
            Err(other) => return Err(other.into()),
        };
        Ok(Self {
            assessment: scored(specimen, &model, budget)?,
            surplus: departures(&model, &system.reference, budget)?,
            missing,
            warning: warning_on_negatives(&miner, &traces),
            traces,
            model,
            notes,
        })
    }
}

/// Under the measure that experiments have by default.
pub(super) fn scored(specimen: &Specimen, model: &Nfa, budget: &Budget) -> Result<Assessment> {
    let system = &specimen.system;
    let measure = Measure::choose("length")?;
    Ok(assess(&system.reference, model, &measure, system.max_length, system.seed, budget)?)
}

/// What an automaton makes of a typed trace.
pub struct Verdict {
    pub is_accepted: bool,
    /// How many labels it can read.
    pub read: usize,
    /// Where it is after those.
    pub states: Vec<StateId>,
    /// The labels that can follow the whole trace, on the way to an accepted one.
    pub next: BTreeSet<String>,
}

impl Verdict {
    pub fn new(nfa: &Nfa, labels: &[String], budget: &Budget) -> Result<Self> {
        let ends = |nfa: &Nfa| {
            let word = labels.iter().map(|label| nfa.alphabet().symbol(label));
            reached(nfa, word, budget)
                .map(|mut found| (found.len() - 1, found.pop().unwrap_or_default()))
        };
        let (live, (read, states)) = (trim(nfa), ends(nfa)?);
        let (read_live, live_states) = ends(&live)?;
        let whole = live_states.into_iter().filter(|_| read_live == labels.len());
        let next = whole.flat_map(|state| live.graph().edges(state));
        Ok(Self {
            is_accepted: read == labels.len() && nfa.any_accepting(&states),
            next: next.map(|edge| nfa.alphabet().label(edge.symbol).to_owned()).collect(),
            read,
            states,
        })
    }
}
