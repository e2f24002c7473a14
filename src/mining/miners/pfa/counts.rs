//! How often the traces are expected to start, emit and move in each state.

use super::batch::{Batch, END, Variant};
use super::lanes::{LANES, Lanes, Matrix, greater, total};
use crate::base::random::Stream;

/// A smaller count becomes 0, so that it never decays into the slow denormal numbers.
pub(super) const LEAST_COUNT: f32 = 1e-9;
/// Changes in counts below this are mostly the noise of thinning, so they gain little momentum.
const NOISY_COUNT: f32 = 0.05;

/// What the next state depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    /// It depends on the state and the label, as in any automaton.
    Free,
    /// It depends on the state alone, as in a hidden Markov model.
    Tied,
}

/// The size and form of a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shape {
    pub states: usize,
    /// The number of labels, with the end.
    pub labels: usize,
    pub form: Form,
}

impl Shape {
    /// The number of square blocks that the moves take.
    pub fn blocks(self) -> usize {
        match self.form {
            Form::Free => self.labels - 1,
            Form::Tied => 1,
        }
    }

    /// The first row of the block that has the moves after a label other than the end.
    pub fn block_of(self, label: usize) -> usize {
        match self.form {
            Form::Free => (label - 1) * self.states,
            Form::Tied => 0,
        }
    }

    /// The first row of each block.
    pub fn block_starts(self) -> impl Iterator<Item = usize> {
        (0..self.blocks()).map(move |block| block * self.states)
    }

    /// The numbers in a row, with its padding.
    pub fn width(self) -> usize {
        self.states.next_multiple_of(LANES)
    }

    /// The numbers in all tables of counts.
    pub fn cells(self) -> usize {
        (1 + self.labels + self.blocks() * self.states) * self.width()
    }
}

/// In each table, a column belongs to the state in which something happens.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Counts {
    pub shape: Shape,
    /// It has one row.
    pub starts: Matrix,
    /// It has a row for each label.
    pub emissions: Matrix,
    /// Each block has a row for each target.
    pub moves: Matrix,
}

impl Counts {
    pub fn zeros(shape: Shape) -> Self {
        Self {
            shape,
            starts: Matrix::zeros(1, shape.states),
            emissions: Matrix::zeros(shape.labels, shape.states),
            moves: Matrix::zeros(shape.blocks() * shape.states, shape.states),
        }
    }

    /// Uneven counts, from which the states soon come to differ.
    pub fn random(shape: Shape, stream: &mut Stream) -> Self {
        let mut counts = Self::zeros(shape);
        for row in counts.tables_mut().into_iter().flat_map(Matrix::rows_mut) {
            for count in &mut row.as_flattened_mut()[..shape.states] {
                let draw = stream.unit() as f32;
                *count = 1.0 + 100.0 * draw * draw * draw;
            }
        }
        counts
    }

    /// The counts of a Markov chain, whose state is the last label in the free form and the next one
    /// in the tied form. Labels share states if there are too few.
    pub fn of_chain(shape: Shape, batch: &Batch) -> Self {
        let mut counts = Self::zeros(shape);
        for &Variant { trace, copies, .. } in &batch.variants {
            let state_at = |place: usize| match shape.form {
                Form::Free if place == 0 => 0,
                Form::Free => trace[place - 1] as usize % shape.states,
                Form::Tied => trace[place] as usize % shape.states,
            };
            counts.starts[(0, state_at(0))] += copies;
            for (place, &label) in trace.iter().enumerate() {
                let label = label as usize;
                counts.emissions[(label, state_at(place))] += copies;
                if label != END {
                    let row = shape.block_of(label) + state_at(place + 1);
                    counts.moves[(row, state_at(place))] += copies;
                }
            }
        }
        counts
    }

    pub fn tables(&self) -> [&Matrix; 3] {
        [&self.starts, &self.emissions, &self.moves]
    }

    pub fn tables_mut(&mut self) -> [&mut Matrix; 3] {
        [&mut self.starts, &mut self.emissions, &mut self.moves]
    }

    /// The number of traces that the counts stand for.
    pub fn traces(&self) -> f32 {
        total(self.starts.row(0))
    }

    /// How often each state is visited.
    pub fn visits(&self) -> Vec<f32> {
        self.emissions.column_sums().as_flattened()[..self.shape.states].to_vec()
    }

    /// Makes the counts stand for so many traces.
    pub fn rescale(&mut self, traces: f32) {
        let factor = traces / self.traces();
        for table in self.tables_mut() {
            table.numbers_mut().iter_mut().for_each(|count| *count *= factor);
        }
    }

    /// Gives `news` this share of the counts, which go on standing for as many traces as before.
    pub fn blend(&mut self, news: &Self, share: f32) {
        let factor = share * self.traces() / news.traces();
        self.update(news, |count, new| {
            let blend = (1.0 - share) * count + factor * new;
            if blend > LEAST_COUNT { blend } else { 0.0 }
        });
    }

    /// Carries each count on in the way that it has come, by less than its own size.
    pub fn extrapolate(&mut self, earlier: &Self, momentum: f32) {
        self.update(earlier, |count, earlier| {
            let change = (count - earlier) / (greater(count, earlier) + NOISY_COUNT);
            count * (1.0 + momentum * change)
        });
    }

    fn update(&mut self, other: &Self, rule: impl Fn(f32, f32) -> f32) {
        for (own, other) in self.tables_mut().into_iter().zip(other.tables()) {
            for (own, &other) in own.numbers_mut().iter_mut().zip(other.numbers()) {
                *own = rule(*own, other);
            }
        }
    }

    /// The counts of a model with so many states, where `numbers` has the new number of each old
    /// state. The counts of states that get the same number are added up.
    pub fn renumbered(&self, numbers: &[usize], states: usize) -> Self {
        let shape = Shape { states, ..self.shape };
        let mut new = Self::zeros(shape);
        let add = |sums: &mut [Lanes], counts: &[Lanes]| {
            let sums = sums.as_flattened_mut();
            numbers.iter().zip(counts.as_flattened()).for_each(|(&new, count)| sums[new] += count);
        };
        add(new.starts.row_mut(0), self.starts.row(0));
        for (sums, counts) in new.emissions.rows_mut().zip(self.emissions.rows()) {
            add(sums, counts);
        }
        for (first, old_first) in shape.block_starts().zip(self.shape.block_starts()) {
            for (old, number) in numbers.iter().enumerate() {
                add(new.moves.row_mut(first + number), self.moves.row(old_first + old));
            }
        }
        new
    }

    /// About how many chances each state has that the traces bear on.
    pub fn parameters(&self) -> Vec<f32> {
        let presence = |count: f32| (count / 2.0).min(1.0);
        let states = self.shape.states;
        let mut parameters = vec![0.0; states];
        let mut add = |table: &Matrix| {
            for row in table.rows() {
                let counts = parameters.iter_mut().zip(row.as_flattened());
                counts.for_each(|(sum, &count)| *sum += presence(count));
            }
        };
        add(&self.moves);
        if self.shape.form == Form::Tied {
            add(&self.emissions);
        }
        parameters
    }
}
