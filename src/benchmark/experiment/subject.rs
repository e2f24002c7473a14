//! What a trial is about: a class of programs or machines, a user's own model or log, or the
//! frozen instances of a challenge.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{FrozenClass, Limits, Machines, Spec};
use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::base::random::Seed;
use crate::learning::Reference;
use crate::mining::programs::Class;
use crate::mining::scoring::{self, MAX_LENGTH_BOUND, Measure, Metric, RECALL};
use crate::models::automata::{Dfa, TraceSet, determinise, minimise};
use crate::models::formats::{self, Content, ReadOptions};
use crate::models::grammar::Written;

pub(super) const MAX_REFERENCE_STATES: usize = 1_000_000;

/// Nothing in a log says which traces are wrong, so it gives no precision.
static OF_A_LOG: [&Metric; 1] = [&RECALL];

/// What is to be modelled. It is a column of an experiment's table, and results call it a class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Subject {
    Class(Class),
    Machines(Machines),
    Supplied(Supplied),
    Frozen(FrozenClass),
}

impl Subject {
    /// The number of traces, if it is a log and so has no reference.
    pub fn log_traces(&self) -> Option<usize> {
        match self {
            Self::Supplied(supplied) => supplied.info.log_traces,
            _ => None,
        }
    }

    /// Whether it has outputs instead of traces, so that only learners can use it.
    pub fn is_machine(&self) -> bool {
        match self {
            Self::Class(_) | Self::Frozen(_) => false,
            Self::Machines(_) => true,
            Self::Supplied(supplied) => supplied.info.is_machine,
        }
    }

    /// Whether each repetition is another system. If not, they are rounds on one system, which
    /// are independent evidence about that system, but not about systems at large.
    pub fn is_generated(&self) -> bool {
        match self {
            Self::Class(_) | Self::Machines(Machines::Random(_)) => true,
            Self::Machines(Machines::Example(_)) | Self::Supplied(_) => false,
            Self::Frozen(class) => !class.is_one_system,
        }
    }

    /// The metrics that a measure gives on it.
    pub fn metrics(&self, measure: Measure) -> &'static [&'static Metric] {
        if self.log_traces().is_some() {
            &OF_A_LOG
        } else if self.is_machine() {
            &[]
        } else {
            measure.metrics()
        }
    }

    /// The root of all that is drawn at random for one program, or one round on a user's system.
    pub(super) fn seed(&self, seed: Seed, index: u32) -> Seed {
        match self {
            Self::Class(class) => class.program_seed(seed, index),
            Self::Machines(machines) => seed.named(&machines.identity()).numbered(index.into()),
            Self::Supplied(supplied) => seed.named(&supplied.info.hash).numbered(index.into()),
            // Nothing of it is drawn, and each of its instances has seeds of its own.
            Self::Frozen(_) => seed,
        }
    }
}

/// What reports need to know of a user's system. Stored experiments keep it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SystemInfo {
    pub name: String,
    /// It is of the content, so that neither its name nor its place changes its traces.
    pub hash: String,
    /// The number of positive traces, if it is a log.
    pub log_traces: Option<usize>,
    /// Whether it is a Mealy or Moore machine.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_machine: bool,
    /// This is the least length bound that reaches all transitions of an automaton, if it is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reach: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum Material {
    Reference(Arc<Dfa>, Option<Written>),
    Log(Arc<TraceSet>),
    Machine(Reference),
}

/// A user's automaton, program, log or machine.
#[derive(Clone, Debug)]
pub struct Supplied {
    pub info: SystemInfo,
    pub(super) material: Option<Material>,
}

impl Supplied {
    /// Enough to report on an experiment, but not to run it.
    pub fn described(info: SystemInfo) -> Self {
        Self { info, material: None }
    }

    /// From our own JSON, as [`formats::write`] gives it.
    pub fn from_json(name: &str, json: &str) -> Result<Self, Diagnostic> {
        let reading = formats::read(json.as_bytes(), &ReadOptions::default())?;
        let mut reach = None;
        let (material, log_traces) = match reading.content {
            Content::Traces(log) if log.positive.len() < 2 => {
                return Err(Diagnostic::new(
                    "a log needs two positive traces: one to mine, and one to test",
                ));
            }
            Content::Traces(log) => {
                let traces = log.positive.len();
                (Material::Log(Arc::new(log)), Some(traces))
            }
            Content::Fsa(nfa) => {
                let budget = Limits::default().start();
                let dfa = determinise(&nfa, MAX_REFERENCE_STATES, &budget)
                    .and_then(|dfa| minimise(&dfa, &budget));
                let dfa = dfa.map_err(|reason| {
                    Diagnostic::new(format!("a reference must be determinised, but {reason}"))
                })?;
                reach = Some(scoring::reach(&nfa).max(scoring::reach(&dfa)));
                (Material::Reference(Arc::new(dfa), reading.program), None)
            }
            Content::Mealy(mealy) => (Material::Machine(Reference::new(&mealy)?), None),
            Content::Moore(moore) => (Material::Machine(Reference::new(&moore.to_mealy())?), None),
        };
        let (hash, is_machine) = (content_hash(json), matches!(material, Material::Machine(_)));
        let info = SystemInfo { name: name.to_owned(), hash, log_traces, is_machine, reach };
        Ok(Self { info, material: Some(material) })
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

    /// Fails if it does not suit what `spec` benchmarks, or is an automaton that cannot be scored.
    pub(super) fn check_suits(&self, spec: &Spec) -> Result<(), Diagnostic> {
        if spec.has_learners() && self.info.log_traces.is_some() {
            return Err(Diagnostic::new("a learner needs a system to query, and this is a log"));
        } else if self.info.is_machine && !spec.has_learners() {
            return Err(Diagnostic::new(
                "miners are scored on automata that accept traces, or on logs, and this is a \
                 machine with outputs; it suits `learners`",
            ));
        }
        let Some(Material::Reference(dfa, _)) = &self.material else {
            return Ok(());
        };
        let distances = dfa.graph().distances_from([Dfa::START]);
        let shortest = dfa.accepting_states().filter_map(|state| distances[state.index()]).min();
        let shortest = shortest.ok_or_else(|| Diagnostic::new("it accepts no trace"))?;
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

pub(super) fn about_system(index: usize, name: &str, error: &Diagnostic) -> Diagnostic {
    Diagnostic::new(format!("{}: {}", quoted(name), error.message))
        .in_field(format!("systems[{index}]"))
}

/// The SHA-256 of stored content, in hexadecimal.
pub fn content_hash(content: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(content))
}
