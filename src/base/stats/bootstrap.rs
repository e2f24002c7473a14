//! Percentile bootstrap intervals for the means of paired columns.

use super::{Averaging, Interval, quantiles};

/// The mean of each column in each resample. A resample takes the same blocks from every column,
/// so differences stay paired.
#[derive(Clone, Debug)]
pub struct Bootstrap(Vec<Vec<f64>>);

impl Bootstrap {
    pub const RESAMPLES: usize = 2000;

    /// `below` draws a number under its argument. It needs two blocks.
    pub fn of(
        columns: &[Vec<f64>],
        averaging: Averaging,
        mut below: impl FnMut(usize) -> usize,
    ) -> Option<Self> {
        let blocks = columns.first().map(Vec::len).filter(|&blocks| blocks > 1)?;
        let scaled = |column: &Vec<f64>| column.iter().map(|&it| averaging.scaled(it)).collect();
        let columns: Vec<Vec<f64>> = columns.iter().map(scaled).collect();
        let (mut means, mut times) = (vec![Vec::new(); columns.len()], vec![0.0; blocks]);
        for _ in 0..Self::RESAMPLES {
            times.fill(0.0);
            (0..blocks).for_each(|_| times[below(blocks)] += 1.0);
            for (means, column) in means.iter_mut().zip(&columns) {
                let sum: f64 = column.iter().zip(&times).map(|(value, times)| value * times).sum();
                means.push(averaging.unscaled(sum / blocks as f64));
            }
        }
        Some(Self(means))
    }

    pub fn mean(&self, column: usize) -> Interval {
        middle_95(self.0[column].clone())
    }

    /// For the mean of the first column less that of the second.
    pub fn difference(&self, first: usize, second: usize) -> Interval {
        middle_95(self.0[first].iter().zip(&self.0[second]).map(|(a, b)| a - b).collect())
    }
}

pub(super) fn middle_95(mut values: Vec<f64>) -> Interval {
    let [low, high] = quantiles(&mut values, [0.025, 0.975]);
    Interval { low, high }
}
