//! Seeds and the random streams made from them.
//!
//! A [`Stream`] is a generator for `rand`, and new code draws through `rand`'s ranges, shuffles and
//! distributions. Stored experiments are rebuilt from their seeds, so no draw may ever change: add
//! each method of `rand` that you use to the golden values below.

use std::convert::Infallible;

use rand::{RngExt, SeedableRng, TryRng};
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

/// A node in a tree of seeds. Work derives its own seed from its coordinates, so its random
/// numbers do not depend on what ran before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed([u8; 32]);

impl Seed {
    /// The root of a tree of seeds.
    pub fn new(number: u64) -> Self {
        Self([0; 32]).numbered(number)
    }

    /// A seed from 256 bits, such as ones too random to guess.
    pub(crate) fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// A seed of its own for each name.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        self.child(b'n', name.as_bytes())
    }

    /// A seed of its own for each number.
    #[must_use]
    pub fn numbered(self, number: u64) -> Self {
        self.child(b'#', &number.to_le_bytes())
    }

    fn child(self, tag: u8, bytes: &[u8]) -> Self {
        let hash = Sha256::new().chain_update(self.0).chain_update([tag]);
        Self(hash.chain_update(bytes).finalize().into())
    }

    /// Random numbers that are the same on every machine.
    pub fn stream(self) -> Stream {
        Stream(ChaCha8Rng::from_seed(self.0))
    }
}

/// A reproducible sequence of random draws.
#[derive(Clone, Debug)]
pub struct Stream(ChaCha8Rng);

impl TryRng for Stream {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    #[inline]
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}

// `below`, `chance`, `shuffle` and `weighted` are our own because released results were drawn with
// them, and rand's counterparts give other values from the same seed.
impl Stream {
    /// Uniform in `0..bound`, up to a bias of `bound / 2^64`.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.random::<u64>()) * bound as u128) >> 64) as usize
    }

    /// Uniform in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        self.random()
    }

    /// True with this probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// Every order is equally likely.
    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }

    /// An index, with a chance in proportion to its weight. Some weight must be positive.
    #[inline]
    pub(crate) fn weighted(&mut self, weights: impl Iterator<Item = f64> + Clone) -> usize {
        let mut rest = self.unit() * weights.clone().sum::<f64>();
        let mut chosen = 0;
        for (index, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
            chosen = index;
            rest -= weight;
            if rest < 0.0 {
                break;
            }
        }
        chosen
    }
}

#[cfg(test)]
mod tests {
    use rand::distr::weighted::WeightedIndex;
    use rand::seq::{IndexedRandom, SliceRandom};

    use super::*;

    #[test]
    fn draws_keep_their_golden_values() {
        let mut stream = Seed::new(1).named("class").numbered(7).stream();
        assert_eq!((stream.below(1000), stream.unit()), (394, 0.840_778_762_071_931_1));
    }

    #[test]
    fn rands_draws_keep_their_golden_values() {
        let mut stream = Seed::new(1).stream();
        let mut order = [0, 1, 2, 3, 4, 5, 6, 7];
        SliceRandom::shuffle(&mut order[..], &mut stream);
        let weights = WeightedIndex::new([1.0, 2.0, 3.0, 4.0]).unwrap();
        let draws = format!(
            "{order:?} {:?} {} {} {:?} {:?}",
            order.choose(&mut stream),
            stream.random_range(0..1_000_000_usize),
            stream.random_range(-1.0..1.0),
            [(); 6].map(|()| stream.random_bool(0.5)),
            [(); 6].map(|()| stream.sample(&weights)),
        );
        assert_eq!(
            draws,
            "[3, 4, 2, 1, 0, 5, 6, 7] Some(6) 567480 -0.5589076680120137 \
             [false, false, false, true, true, false] [2, 1, 3, 3, 3, 2]"
        );
    }

    #[test]
    fn a_unit_is_the_top_53_bits_of_one_word() {
        let mut stream = Seed::new(2).stream();
        let mut words = stream.clone();
        for _ in 0..10_000 {
            assert_eq!(stream.unit(), (words.random::<u64>() >> 11) as f64 / (1u64 << 53) as f64);
        }
    }

    #[test]
    fn a_seed_depends_on_where_its_path_is_split() {
        let root = Seed::new(1);
        assert_ne!(root.named("ab").named("c"), root.named("a").named("bc"));
        assert_ne!(root.numbered(0), root.named("\0\0\0\0\0\0\0\0"));
    }

    #[test]
    fn weighted_draws_follow_the_weights() {
        let mut stream = Seed::new(1).stream();
        let mut counts = [0; 4];
        for _ in 0..40_000 {
            counts[stream.weighted([0.0, 1.0, 3.0, 0.0].into_iter())] += 1;
        }
        assert_eq!((counts[0], counts[3]), (0, 0));
        assert!((9_600..10_400).contains(&counts[1]), "{counts:?}");
    }
}
