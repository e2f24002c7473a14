//! Test suites, as they are shown and exported.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{FORMAT_VERSION, read_json};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::spreadsheet::as_text;
use crate::formal::eventb::{Run, ScopeReport, Step};

const FORMAT: &str = "minerbench-tests";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Coverage {
    State,
    Transition,
    Event,
}

impl Coverage {
    pub const ALL: [Self; 3] = [Self::State, Self::Transition, Self::Event];
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A run that must execute, and perhaps an event that must then be refused, whatever its parameters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Test {
    #[serde(flatten)]
    pub run: Run,
    pub refused: Option<String>,
}

/// One suite for some coverage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Point {
    /// Such as `event-2`.
    pub name: String,
    pub tests: usize,
    pub total_length: usize,
    pub longest: usize,
}

/// The suites that have one coverage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Front {
    pub coverage: Coverage,
    /// The automaton's accepting states, the transitions between them, or the machine's events.
    pub goals: usize,
    /// Each suite covers so many. No feasible sequence within the bound reaches the others.
    pub covered: usize,
    pub greedy: Point,
    /// None is better than another in all three costs.
    pub optimised: Vec<Point>,
    /// The index of the one with the fewest tests, among those that are no worse than the greedy one.
    pub recommended: usize,
}

/// `conformance`; or a coverage, alone for its recommended suite, or as in `event-2` and `event-greedy`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuiteName(pub(super) String);

impl FromStr for SuiteName {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let (kind, point) = text.split_once('-').unwrap_or((text, "1"));
        let is_coverage = Coverage::ALL.iter().any(|it| it.to_string() == kind)
            && (point == "greedy" || point.parse::<u16>().is_ok());
        let refusal = || {
            format!(
                "expected conformance, state, transition, event, or a name such as event-2, not {}",
                quoted(text)
            )
        };
        (text == "conformance" || is_coverage)
            .then(|| Self(text.to_owned()))
            .ok_or_else(|| Diagnostic::new(refusal()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = TestSuite)]
pub struct Suite {
    format: String,
    version: u32,
    pub machine: String,
    pub bound: usize,
    pub scope: ScopeReport,
    pub name: String,
    pub tests: Vec<Test>,
}

impl Suite {
    pub(super) fn new(
        machine: &str,
        bound: usize,
        scope: &ScopeReport,
        name: &str,
        tests: Vec<Test>,
    ) -> Self {
        let format = FORMAT.to_owned();
        let machine = machine.to_owned();
        let name = name.to_owned();
        Self { format, version: FORMAT_VERSION, machine, bound, scope: scope.clone(), name, tests }
    }

    pub fn read(json: &str) -> Result<Self, Diagnostic> {
        read_json(json, FORMAT)
    }

    /// A row for each step. That of INITIALISATION has the constants.
    pub fn csv(&self) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write = |record: [&str; 6]| {
            writer.write_record(record.map(as_text)).expect("memory takes any record")
        };
        write(["test", "step", "event", "values", "expected", "format_version"]);
        for (number, Test { run, refused }) in (1..).zip(&self.tests) {
            let first = ("INITIALISATION", Step::listed(&run.constants), "ok");
            let steps =
                run.steps.iter().map(|step| (&*step.event, Step::listed(&step.parameters), "ok"));
            let last = refused.as_deref().map(|event| (event, String::new(), "refused"));
            for (index, (event, values, expected)) in
                [first].into_iter().chain(steps).chain(last).enumerate()
            {
                write([
                    &u32::to_string(&number),
                    &index.to_string(),
                    event,
                    &values,
                    expected,
                    &self.version.to_string(),
                ]);
            }
        }
        writer.into_inner().expect("memory takes any record")
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.run)?;
        self.refused.iter().try_for_each(|event| write!(f, ", and {event} is refused"))
    }
}
