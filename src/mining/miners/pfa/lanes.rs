//! Dense arithmetic on rows that have a number for each state.
//!
//! A row is a slice of fixed-size arrays, padded with zeros. Each lane of an array has a sum of its
//! own, so the compiler can use vector instructions without reordering any addition, and every
//! machine gets the same bits. The loops are kept out of line, since they vectorise only while the
//! compiler knows that their rows do not overlap.

use std::ops::{Index, IndexMut};

/// Four of the narrowest vector registers, which is enough to hide the latency of an addition.
pub(super) const LANES: usize = 16;

pub(super) type Lanes = [f32; LANES];

/// A row and the factor that it is taken with.
pub(super) type Term = (usize, f32);

/// Rows of equal length.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Matrix {
    /// The number of arrays in a row.
    width: usize,
    cells: Vec<Lanes>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let width = columns.div_ceil(LANES);
        Self { width, cells: vec![[0.0; LANES]; rows * width] }
    }

    pub fn row(&self, row: usize) -> &[Lanes] {
        &self.cells[row * self.width..][..self.width]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [Lanes] {
        &mut self.cells[row * self.width..][..self.width]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Lanes]> {
        self.cells.chunks_exact(self.width)
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [Lanes]> {
        self.cells.chunks_exact_mut(self.width)
    }

    /// All numbers, with the padding.
    pub fn numbers(&self) -> &[f32] {
        self.cells.as_flattened()
    }

    pub fn numbers_mut(&mut self) -> &mut [f32] {
        self.cells.as_flattened_mut()
    }

    /// The sum of each column.
    pub fn column_sums(&self) -> Vec<Lanes> {
        let mut sums = vec![[0.0; LANES]; self.width];
        self.rows().for_each(|row| add(&mut sums, row));
        sums
    }

    /// Sets the square block of this size from row `first` to the transpose of that in `other`. It
    /// fills one array at a time, since writing down a column would thrash the cache.
    pub fn transpose_block(&mut self, other: &Self, first: usize, size: usize) {
        let length = self.width * LANES;
        let block = &other.numbers()[first * length..][..size * length];
        for (place, strip) in block.chunks(LANES * length).enumerate() {
            for column in 0..size {
                let cells = &mut self.cells[(first + column) * self.width + place];
                cells
                    .iter_mut()
                    .zip(strip[column..].iter().step_by(length))
                    .for_each(|(cell, &number)| *cell = number);
            }
        }
    }

    /// Sets `sum` to the sum of the terms. This is the innermost loop of both passes over a trace.
    #[inline(never)]
    pub fn combine(&self, terms: &[Term], sum: &mut [Lanes]) {
        for (place, sum) in sum.iter_mut().enumerate() {
            let mut lanes = [0.0; LANES];
            for &(row, factor) in terms {
                let cells = &self.cells[row * self.width + place];
                for lane in 0..LANES {
                    lanes[lane] += factor * cells[lane];
                }
            }
            *sum = lanes;
        }
    }

    /// Adds `addend` to the row of each term, times its factor.
    #[inline(never)]
    pub fn add_outer_product(&mut self, terms: &[Term], addend: &[Lanes]) {
        for (place, &addend) in addend.iter().enumerate() {
            for &(row, factor) in terms {
                let cells = &mut self.cells[row * self.width + place];
                for lane in 0..LANES {
                    cells[lane] += factor * addend[lane];
                }
            }
        }
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f32;

    fn index(&self, (row, column): (usize, usize)) -> &f32 {
        &self.numbers()[row * self.width * LANES + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f32 {
        let place = row * self.width * LANES + column;
        &mut self.numbers_mut()[place]
    }
}

/// The greater number. Unlike `f32::max`, it is one instruction.
#[inline]
pub(super) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(never)]
pub(super) fn add(sum: &mut [Lanes], addend: &[Lanes]) {
    for (sum, addend) in sum.iter_mut().zip(addend) {
        *sum = std::array::from_fn(|lane| sum[lane] + addend[lane]);
    }
}

#[inline(never)]
pub(super) fn multiply(product: &mut [Lanes], factors: &[Lanes]) {
    for (product, factors) in product.iter_mut().zip(factors) {
        *product = std::array::from_fn(|lane| product[lane] * factors[lane]);
    }
}

#[inline(never)]
pub(super) fn scale(row: &mut [Lanes], factor: f32) {
    for cells in row {
        *cells = cells.map(|cell| cell * factor);
    }
}

/// The sum of a row.
#[inline]
pub(super) fn total(row: &[Lanes]) -> f32 {
    let mut sums = [0.0; LANES];
    add_up(row, &mut sums);
    across(&sums)
}

#[inline(never)]
fn add_up(row: &[Lanes], result: &mut Lanes) {
    let mut sums = [0.0; LANES];
    for cells in row {
        sums = std::array::from_fn(|lane| sums[lane] + cells[lane]);
    }
    *result = sums;
}

/// Sets `product` to the product of two rows, and gives its sum.
#[inline]
pub(super) fn product_and_total(a: &[Lanes], b: &[Lanes], product: &mut [Lanes]) -> f32 {
    let mut sums = [0.0; LANES];
    multiply_and_add_up(a, b, product, &mut sums);
    across(&sums)
}

#[inline(never)]
fn multiply_and_add_up(a: &[Lanes], b: &[Lanes], product: &mut [Lanes], result: &mut Lanes) {
    let mut sums = [0.0; LANES];
    for ((a, b), product) in a.iter().zip(b).zip(product) {
        *product = std::array::from_fn(|lane| a[lane] * b[lane]);
        sums = std::array::from_fn(|lane| sums[lane] + product[lane]);
    }
    *result = sums;
}

#[inline]
fn across(sums: &Lanes) -> f32 {
    let quarter = |at: usize| (sums[at] + sums[at + 4]) + (sums[at + 8] + sums[at + 12]);
    (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
}

/// Multiplies a row by `factor`. Then it sets each number below `least` to 0 or to `least`, so that
/// its mean stays what it was if `draws` are uniform between 0 and 1. The result has a bit for each
/// number that is left.
#[inline(never)]
pub(super) fn thin(row: &mut [Lanes], factor: f32, least: f32, draws: &[f32]) -> u128 {
    let mut kept = 0;
    let words = row.as_flattened_mut().chunks_mut(BITS.len()).zip(draws.chunks(BITS.len()));
    for (number, (cells, draws)) in words.enumerate() {
        let mut word = 0;
        for ((cell, draw), bit) in cells.iter_mut().zip(draws).zip(&BITS) {
            let scaled = *cell * factor;
            let is_kept = scaled > least * draw;
            *cell = if is_kept { greater(scaled, least) } else { 0.0 };
            word |= if is_kept { *bit } else { 0 };
        }
        kept |= u128::from(word) << (number * BITS.len());
    }
    kept
}

/// Each bit of a word. A loop that reads them from a table vectorises, and one that shifts does not.
const BITS: [u32; 32] = {
    let mut bits = [0; 32];
    let mut place = 0;
    while place < bits.len() {
        bits[place] = 1 << place;
        place += 1;
    }
    bits
};

/// The places of the bits that are set.
pub(super) fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The natural logarithm of a positive normal number, within 0.0002. It vectorises, as libm's
/// does not.
#[inline]
pub(super) fn rough_log(number: f32) -> f32 {
    const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    let bits = number.to_bits() as i32;
    let exponent = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> FRACTION_BITS;
    let near_one = f32::from_bits((bits - (exponent << FRACTION_BITS)) as u32);
    // These are the first two terms of the series of 2·artanh.
    let ratio = (near_one - 1.0) / (near_one + 1.0);
    exponent as f32 * std::f32::consts::LN_2 + ratio * (2.0 + ratio * ratio * (2.0 / 3.0))
}
