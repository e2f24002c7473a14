//! Intervals for the means of paired columns of scores, which lie between 0 and 1.

use super::{Bootstrap, Interval, Mean};

/// A bootstrap never leaves the range of its values, so with fewer its 95% hold far too seldom.
const LEAST_FOR_BOOTSTRAP: usize = 10;

#[derive(Clone, Debug)]
pub enum PairedIntervals {
    /// Student's t intervals of these columns.
    Student(Vec<Vec<f64>>),
    Bootstrap(Bootstrap),
}

impl PairedIntervals {
    /// `below` draws a number under its argument. It needs two blocks.
    pub fn of(columns: &[Vec<f64>], below: impl FnMut(usize) -> usize) -> Option<Self> {
        match columns.first()?.len() {
            ..2 => None,
            2..LEAST_FOR_BOOTSTRAP => Some(Self::Student(columns.to_vec())),
            _ => Bootstrap::of(columns, below).map(Self::Bootstrap),
        }
    }

    pub fn mean(&self, column: usize) -> Interval {
        match self {
            Self::Student(columns) => student(columns[column].iter().copied()).within(0.0, 1.0),
            Self::Bootstrap(bootstrap) => bootstrap.mean(column),
        }
    }

    /// For the mean of the first column less that of the second.
    pub fn difference(&self, first: usize, second: usize) -> Interval {
        match self {
            Self::Student(columns) => {
                let differences = columns[first].iter().zip(&columns[second]).map(|(a, b)| a - b);
                student(differences).within(-1.0, 1.0)
            }
            Self::Bootstrap(bootstrap) => bootstrap.difference(first, second),
        }
    }
}

fn student(values: impl Iterator<Item = f64>) -> Interval {
    Mean::from_iter(values).interval().expect("there are at least two blocks")
}
