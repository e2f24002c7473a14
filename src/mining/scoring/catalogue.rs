//! The measures that users can name, and the metrics that those give.

use std::sync::{LazyLock, OnceLock};

use serde::{Deserialize, Deserializer};

use super::measure::Measure;
use super::metric::Metric;
use super::trace_measure::TraceMeasure;
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Choice, Description, Kind, Parameter, choose};

const MEASURES: &[Kind<Measure>] = &[
    Kind {
        description: Description::new(
            "length",
            "Exact. Each length counts equally, and so does each trace of a length",
        ),
        build: |_| Measure::Length,
    },
    Kind {
        description: Description::new(
            "trace",
            "Exact. Each trace counts equally, so long traces dominate",
        ),
        build: |_| Measure::Trace,
    },
    Kind {
        description: Description::new(
            "walk",
            "Exact. Traces count as a random walk finds them, so short traces dominate",
        ),
        build: |_| Measure::Walk,
    },
    Kind {
        description: Description::new(
            "sampled",
            "The CARE paper's estimate of the length measure, from random traces",
        )
        .with(&[Parameter::whole(
            "samples",
            [1, 1000, 1_000_000],
            "Traces drawn from each automaton",
        )]),
        build: |arguments| Measure::Sampled { samples: arguments.count("samples") },
    },
    Kind {
        description: Description::new(
            "bcr",
            "STAMINA's harmonic mean of the traces accepted and the negative ones or near misses rejected",
        )
        .with(&[Parameter::whole(
            "samples",
            [1, 1000, 1_000_000],
            "Test traces of each kind",
        )]),
        build: |arguments| Measure::Bcr { samples: arguments.count("samples") },
    },
    Kind {
        description: Description::new(
            "structure",
            "LTSDiff: the transitions that match between the two minimal DFAs",
        ),
        build: |_| Measure::Structure,
    },
    Kind {
        description: Description::new(
            "entropy",
            "How fast the shared traces grow in number with their length; it needs no bound",
        ),
        build: |_| Measure::Entropy,
    },
    Kind {
        description: Description::new(
            "nesting",
            "The share of the model's traces whose calls nest as in a sequence diagram",
        ),
        build: |_| Measure::Nesting,
    },
];

/// These need traces that the miner did not see, so only an experiment has them.
const ON_TRACES: &[Kind<Measure>] = &[
    Kind {
        description: Description::new(
            HELD_OUT,
            "For logs and test traces: recall, escaping-edges precision, compression and more",
        ),
        build: |_| Measure::OnTraces(TraceMeasure::HeldOut),
    },
    Kind {
        description: Description::new(
            "fitness",
            "For logs and test traces: how nearly the held-out traces fit, by alignment",
        ),
        build: |_| Measure::OnTraces(TraceMeasure::Fitness),
    },
    Kind {
        description: Description::new(
            "perplexity",
            "PAutomaC's score of a model's chances, where the true ones are known",
        ),
        build: |_| Measure::OnTraces(TraceMeasure::Perplexity),
    },
];

const HELD_OUT: &str = "held-out";

static CATALOGUE: OnceLock<Vec<Kind<Measure>>> = OnceLock::new();

fn catalogue_with(more: Option<Kind<Measure>>) -> Vec<Kind<Measure>> {
    let copy = |kind: &Kind<Measure>| Kind { description: kind.description, build: kind.build };
    MEASURES.iter().map(copy).chain(more).chain(ON_TRACES.iter().map(copy)).collect()
}

/// Every measure.
pub fn measures_of_specs() -> &'static [Kind<Measure>] {
    CATALOGUE.get_or_init(|| catalogue_with(None))
}

/// The measures that need only a reference.
pub fn measures() -> &'static [Kind<Measure>] {
    let all = measures_of_specs();
    &all[..all.len() - ON_TRACES.len()]
}

/// Lets a test do what a further entry of the list above does.
///
/// # Panics
/// If the catalogue has been read already.
#[cfg(feature = "internals")]
pub fn add_measure(kind: Kind<Measure>) {
    assert!(CATALOGUE.set(catalogue_with(Some(kind))).is_ok(), "the catalogue is in use");
}

impl Measure {
    /// Reads a measure such as `length` or `sampled:samples=5000`.
    pub fn choose(text: &str) -> Result<Choice<Self>, Diagnostic> {
        choose(measures(), "measure", text)
    }

    /// As [`Measure::choose`], with the measures on held-out traces too.
    pub(crate) fn choose_for_spec(text: &str) -> Result<Choice<Self>, Diagnostic> {
        choose(measures_of_specs(), "measure", text)
    }

    /// What a subject without a reference is scored by, unless a spec says otherwise.
    #[doc(hidden)]
    pub fn held_out() -> Choice<Self> {
        let value = Self::OnTraces(TraceMeasure::HeldOut);
        Choice { label: HELD_OUT.to_owned(), complete: HELD_OUT.to_owned(), value }
    }
}

/// The metrics of all measures. Some come several times.
static METRICS: LazyLock<Vec<&'static Metric>> = LazyLock::new(|| {
    let chosen =
        measures_of_specs().iter().flat_map(|it| Measure::choose_for_spec(it.description.name));
    chosen.flat_map(|measure| measure.value.metrics()).copied().collect()
});

impl<'de> Deserialize<'de> for &'static Metric {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let found = METRICS.iter().copied().find(|metric| metric.name == name);
        found.ok_or_else(|| serde::de::Error::custom(format!("no measure gives `{name}`")))
    }
}
