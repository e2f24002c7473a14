//! A user's own system: how it is loaded, and what reports know of it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::log::{Log, LogInfo, LogReference};
use super::{Limits, Spec};
use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::learning::Reference;
use crate::mining::scoring::{self, MAX_LENGTH_BOUND};
use crate::models::automata::{Dfa, Mealy, Nfa, TraceSet, cut_labels, determinise, minimise};
use crate::models::formats::{self, Content, DataSetParts, ReadOptions, ScoredLabels, Target};
use crate::models::grammar::Written;
use crate::processes::live::Source;

pub(super) const MAX_REFERENCE_STATES: usize = 1_000_000;

/// What reports need to know of a user's system. Stored experiments keep it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SystemInfo {
    pub name: String,
    /// It is the hash of the content as that is stored.
    pub hash: String,
    /// An automaton with weights also has the hash that it would have without them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unweighted_hash: Option<String>,
    /// The number of positive traces, if it is a log. Where a labelled log is cross-validated, the
    /// copies of a trace count as one.
    pub log_traces: Option<usize>,
    #[serde(default, skip_serializing_if = "LogInfo::is_plain")]
    pub log: LogInfo,
    /// Whether it is a Mealy or Moore machine.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_machine: bool,
    /// This is the least length bound that reaches all transitions of an automaton, if it is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reach: Option<usize>,
}

impl SystemInfo {
    /// What seeds its traces, and tells it from other subjects. Neither its name nor its place changes
    /// that. Nor do an automaton's weights, since the strategy decides how traces are drawn.
    pub fn identity(&self) -> &str {
        self.unweighted_hash.as_deref().unwrap_or(&self.hash)
    }
}

/// The content of a system that is loaded.
#[derive(Clone, Debug)]
pub(super) enum SuppliedMaterial {
    Reference(Arc<Dfa>, Option<Written>),
    Log(Arc<Log>),
    Machine(Reference),
}

/// A user's automaton, program, log, data set or machine.
#[derive(Clone, Debug)]
pub struct Supplied {
    pub info: SystemInfo,
    pub(super) material: Option<SuppliedMaterial>,
    /// The running system that its machine was learned from, if that can be reached.
    pub(super) source: Option<Arc<Source>>,
}

impl Supplied {
    /// This is enough to report on an experiment, but not to run it.
    pub fn described(info: SystemInfo) -> Self {
        Self { info, material: None, source: None }
    }

    /// Learners then query `source`, and its machine only judges them.
    #[must_use]
    pub fn with_source(self, source: Arc<Source>) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Reads our own JSON, as [`formats::write`] gives it.
    pub fn from_json(name: &str, json: &str) -> Result<Self, Diagnostic> {
        let reading = formats::read(json.as_bytes(), &ReadOptions::default())?;
        let unweighted = reading.weights().map(|_| formats::write(&reading.content, Target::Json));
        let unweighted_hash = unweighted.transpose()?.map(content_hash);
        let (material, reach) = match reading.content {
            Content::Traces(traces) => {
                let (log, reach) = log_of(traces, reading.data_set.map(|parts| *parts))?;
                (SuppliedMaterial::Log(Arc::new(log)), reach)
            }
            Content::Fsa(nfa) => {
                let (dfa, reach) = minimal_reference(&nfa)?;
                (SuppliedMaterial::Reference(dfa, reading.program), Some(reach))
            }
            Content::Mealy(mealy) => machine_of(Reference::new(&mealy)?, &mealy),
            Content::Moore(moore) => machine_of(Reference::of_moore(&moore)?, &moore.to_mealy()),
        };
        let log = if let SuppliedMaterial::Log(log) = &material { Some(log) } else { None };
        let info = SystemInfo {
            name: name.to_owned(),
            hash: content_hash(json),
            unweighted_hash,
            log_traces: log.map(|log| log.positive_groups.len()),
            log: log.map(|log| log.info()).unwrap_or_default(),
            is_machine: matches!(material, SuppliedMaterial::Machine(_)),
            reach,
        };
        Ok(Self { info, material: Some(material), source: None })
    }

    /// A spec's systems from their names and JSON. An error names the entry at fault.
    pub fn all_from_json<'a>(
        systems: impl Iterator<Item = (&'a str, &'a String)>,
    ) -> Result<Vec<Self>, Diagnostic> {
        let load = |(index, (name, json)): (usize, (&str, &String))| {
            Self::from_json(name, json).map_err(|error| about_system(index, name, &error))
        };
        systems.enumerate().map(load).collect()
    }

    /// Gives `None` if it has no reference, or is not loaded.
    pub(super) fn reference(&self) -> Option<&Arc<Dfa>> {
        match self.material.as_ref()? {
            SuppliedMaterial::Reference(dfa, _) => Some(dfa),
            SuppliedMaterial::Log(log) => log.reference.as_ref().map(|reference| &reference.dfa),
            SuppliedMaterial::Machine(_) => None,
        }
    }

    /// Gives `None` if it is not a machine, or is not loaded.
    pub(super) fn machine(&self) -> Option<Mealy> {
        match self.material.as_ref()? {
            SuppliedMaterial::Machine(known) => Some(known.to_mealy()),
            SuppliedMaterial::Reference(..) | SuppliedMaterial::Log(_) => None,
        }
    }

    /// Fails if it does not suit what `spec` benchmarks, or is an automaton that cannot be scored.
    pub(super) fn check_suits(&self, spec: &Spec) -> Result<(), Diagnostic> {
        if spec.has_learners() && self.info.log_traces.is_some() {
            return Err(Diagnostic::new("a learner needs a system to query, and this is a log"));
        }
        let shortest = if let Some(dfa) = self.reference() {
            let distances = dfa.graph().distances_from([Dfa::START]);
            let lengths = dfa.accepting_states().filter_map(|state| distances[state.index()]);
            lengths.min().ok_or_else(|| Diagnostic::new("it accepts no trace"))?
        } else if !spec.has_learners()
            && let Some(machine) = self.machine()
        {
            machine.check_steps()?;
            // A trace of a machine may end in any state.
            0
        } else {
            return Ok(());
        };
        match (spec.max_length, self.info.reach) {
            (Some(max_length), _) if shortest > max_length => Err(Diagnostic::new(format!(
                "its shortest trace has {shortest} labels, and `max_length` is {max_length}"
            ))),
            (None, Some(reach)) if reach > MAX_LENGTH_BOUND => Err(Diagnostic::new(format!(
                "some of its transitions are only on traces of {} labels, and at most {} can \
                 count; set `max_length` to draw and score only shorter traces",
                grouped(reach),
                grouped(MAX_LENGTH_BOUND)
            ))),
            _ => Ok(()),
        }
    }
}

/// Also gives the length bound that reaches all its transitions.
fn machine_of(known: Reference, mealy: &Mealy) -> (SuppliedMaterial, Option<usize>) {
    (SuppliedMaterial::Machine(known), Some(scoring::reach(&mealy.steps())))
}

/// The minimal DFA of a reference, and the length bound that reaches all its transitions.
fn minimal_reference(reference: &Nfa) -> Result<(Arc<Dfa>, usize), Diagnostic> {
    let budget = Limits::default().start();
    let dfa = determinise(reference, MAX_REFERENCE_STATES, &budget)
        .and_then(|dfa| minimise(&dfa, &budget))
        .map_err(|reason| {
            Diagnostic::new(format!("a reference must be determinised, but {reason}"))
        })?;
    let reach = scoring::reach(reference).max(scoring::reach(&dfa));
    Ok((Arc::new(dfa), reach))
}

/// Also gives the reach of its reference, if it has one.
fn log_of(
    traces: TraceSet,
    parts: Option<DataSetParts>,
) -> Result<(Log, Option<usize>), Diagnostic> {
    let Some(DataSetParts { reference, is_machine, test, solution, labels, json, .. }) = parts
    else {
        return Ok((Log::new(traces, None, None, None)?, None));
    };
    let scored = |reference| scored_part(reference, is_machine, &traces, labels);
    let (reference, reach) = reference.map(scored).transpose()?.unzip();
    let log = Log::new(traces, reference, test, solution)?;
    Ok((Log { json: Some(json.into()), ..log }, reach))
}

/// As [`minimal_reference`], for the part of a reference that models of these traces are scored on.
fn scored_part(
    mut reference: Nfa,
    is_machine: bool,
    traces: &TraceSet,
    labels: ScoredLabels,
) -> Result<(LogReference, usize), Diagnostic> {
    let mut ignored_labels = Vec::new();
    if labels == ScoredLabels::Shared {
        let foreign =
            traces.alphabet.labels().filter(|it| reference.alphabet().symbol(it).is_none());
        ignored_labels.extend(foreign.map(String::from));
        // A label that no trace shows was never done, so the steps that need it go too.
        reference = cut_labels(&reference, |label| traces.alphabet.symbol(label).is_none());
    }
    let (dfa, reach) = minimal_reference(&reference)?;
    if labels == ScoredLabels::Shared && dfa.transition_count() == 0 {
        return Err(Diagnostic::new(
            "every trace of the reference has a label that the traces lack, so nothing is shared; \
             a `map` renames the labels of the traces",
        ));
    }
    Ok((LogReference { dfa, is_machine, ignored_labels }, reach))
}

pub(super) fn about_system(index: usize, name: &str, error: &Diagnostic) -> Diagnostic {
    Diagnostic::new(format!("{}: {}", quoted(name), error.message))
        .in_field(format!("systems[{index}]"))
}

/// The SHA-256 of stored content, in hexadecimal.
pub fn content_hash(content: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(content))
}
