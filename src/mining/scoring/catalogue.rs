//! The measures that users can name, and the metrics that those give.

use std::sync::{LazyLock, OnceLock};

use serde::{Deserialize, Deserializer};

use super::measure::Measure;
use super::metric::Metric;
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
            "STAMINA's harmonic mean of the traces accepted and the near misses rejected",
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

static CATALOGUE: OnceLock<Vec<Kind<Measure>>> = OnceLock::new();

fn catalogue_with(more: Option<Kind<Measure>>) -> Vec<Kind<Measure>> {
    let copy = |kind: &Kind<Measure>| Kind { description: kind.description, build: kind.build };
    MEASURES.iter().map(copy).chain(more).collect()
}

/// Every measure.
pub fn measures() -> &'static [Kind<Measure>] {
    CATALOGUE.get_or_init(|| catalogue_with(None))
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
}

/// The metrics of all measures. Some come several times.
static METRICS: LazyLock<Vec<&'static Metric>> = LazyLock::new(|| {
    let chosen = measures().iter().flat_map(|kind| Measure::choose(kind.description.name));
    chosen.flat_map(|measure| measure.value.metrics()).copied().collect()
});

impl<'de> Deserialize<'de> for &'static Metric {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let found = METRICS.iter().copied().find(|metric| metric.name == name);
        found.ok_or_else(|| serde::de::Error::custom(format!("no measure gives `{name}`")))
    }
}
