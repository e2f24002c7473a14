//! Intervals for the means of paired columns of scores.

use super::{Averaging, Bootstrap, Interval, Mean};

/// A bootstrap never leaves the range of its values, so with fewer its 95% hold far too seldom.
const LEAST_FOR_BOOTSTRAP: usize = 10;

#[derive(Clone, Debug)]
pub struct PairedIntervals {
    columns: Vec<Vec<f64>>,
    /// The least and the greatest value that a column can have.
    range: [f64; 2],
    averaging: Averaging,
    /// Without it, the intervals are Student's.
    bootstrap: Option<Bootstrap>,
}

impl PairedIntervals {
    /// `below` draws a number under its argument. It needs two blocks.
    pub fn of(
        columns: &[Vec<f64>],
        range: [f64; 2],
        averaging: Averaging,
        below: impl FnMut(usize) -> usize,
    ) -> Option<Self> {
        let bootstrap = match columns.first()?.len() {
            ..2 => return None,
            2..LEAST_FOR_BOOTSTRAP => None,
            _ => Some(Bootstrap::of(columns, averaging, below)?),
        };
        Some(Self { columns: columns.to_vec(), range, averaging, bootstrap })
    }

    fn finite(&self, column: usize) -> Option<&[f64]> {
        let values = &self.columns[column];
        values.iter().all(|value| value.is_finite()).then_some(values)
    }

    /// An infinite mean has none.
    pub fn mean(&self, column: usize) -> Option<Interval> {
        let values = self.finite(column)?;
        Some(match &self.bootstrap {
            None => {
                student(values.iter().copied(), self.averaging).within(self.range[0], self.range[1])
            }
            Some(bootstrap) => bootstrap.mean(column),
        })
    }

    /// For the mean of the first column less that of the second. Student's interval does not
    /// apply to a difference of geometric means, so few of those have none.
    pub fn difference(&self, first: usize, second: usize) -> Option<Interval> {
        let differences = self.finite(first)?.iter().zip(self.finite(second)?).map(|(a, b)| a - b);
        let widest = self.range[1] - self.range[0];
        Some(match &self.bootstrap {
            None if self.averaging.is_geometric() => return None,
            None => student(differences, self.averaging).within(-widest, widest),
            Some(bootstrap) => bootstrap.difference(first, second),
        })
    }
}

fn student(values: impl Iterator<Item = f64>, averaging: Averaging) -> Interval {
    let mut mean = Mean::default().by(averaging);
    mean.extend(values);
    mean.interval().expect("there are at least two blocks")
}
