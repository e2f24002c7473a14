//! Two traces that no deterministic Mealy machine can both give.

use std::fmt;

use crate::base::diagnostic::{grouped, quoted};
use crate::models::formats::Places;

/// Two traces that agree up to an input, and answer it differently.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contradiction {
    /// Their indices among the positive traces.
    pub(super) traces: [usize; 2],
    /// The number of the step on which they part, from 1.
    pub(super) step: usize,
    pub(super) input: String,
    pub(super) outputs: [String; 2],
}

impl Contradiction {
    /// Says what is wrong, and names the two traces by where they stand in their file.
    pub(crate) fn at(&self, places: &Places) -> String {
        let [first, second] = self.traces.map(|index| places.of(index));
        let [one, other] = self.outputs.each_ref().map(|output| quoted(output));
        format!(
            "{first} and {second} have the same inputs up to step {}, where {} gives {one} in the \
             first and {other} in the second",
            grouped(self.step),
            quoted(&self.input)
        )
    }
}

impl fmt::Display for Contradiction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.at(&Places::default()))
    }
}
