//! The classes that have outputs: random Mealy machines, and the bundled examples.

use super::{ExampleMachine, MACHINES};
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Choice, Description, Notation, Parameter};
use crate::base::random::Seed;
use crate::learning::random_machine;
use crate::models::automata::Mealy;

pub const RANDOM_MACHINES: Description =
    Description::new("random-mealy", "Complete, minimal Mealy machines, drawn at random").with(&[
        Parameter::whole("states", [1, 50, 10_000], "States"),
        Parameter::whole("inputs", [1, 5, 1000], "Inputs"),
        Parameter::whole("outputs", [2, 5, 1000], "Outputs"),
    ]);

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Machines {
    /// Random machines with these numbers of states, inputs and outputs.
    Random([usize; 3]),
    Example(&'static ExampleMachine),
}

impl Machines {
    pub fn descriptions() -> impl Iterator<Item = Description> {
        let examples = MACHINES.iter().map(|it| Description::new(it.name, it.summary));
        std::iter::once(RANDOM_MACHINES).chain(examples)
    }

    /// `None` if `text` names something else.
    pub fn choose(text: &str) -> Result<Option<Choice<Self>>, Diagnostic> {
        let notation = Notation::parse(text)?;
        let Some(kind) = Self::descriptions().find(|kind| kind.name == notation.name) else {
            return Ok(None);
        };
        let arguments = notation.arguments(kind.parameters)?;
        let value = match MACHINES.iter().find(|example| example.name == kind.name) {
            Some(example) => Self::Example(example),
            None => Self::Random(["states", "inputs", "outputs"].map(|name| arguments.count(name))),
        };
        let complete = arguments.spelled_out(kind.name);
        Ok(Some(Choice { label: text.to_owned(), complete, value }))
    }

    /// What seeds derive from.
    pub(super) fn identity(self) -> String {
        match self {
            Self::Random([states, inputs, outputs]) => format!("mealy;{states};{inputs};{outputs}"),
            Self::Example(example) => format!("example;{}", example.name),
        }
    }

    pub(super) fn machine(self, seed: Seed, budget: &Budget) -> Result<Mealy, Exhausted> {
        match self {
            Self::Random(sizes) => random_machine(sizes, seed.named("machine"), budget),
            Self::Example(example) => Ok(example.mealy()),
        }
    }
}
