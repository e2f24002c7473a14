//! Seeds and the random streams made from them.
//!
//! Stored experiments are rebuilt from their seeds, so these values must never change. That is
//! why ranges come straight from ChaCha's specified output, not from a crate's sampling methods.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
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

impl Stream {
    /// Uniform in `0..bound`, up to a bias of `bound / 2^64`.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// Uniform in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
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

    /// `N` draws, uniform in `(-1, 1)` in 65,536 steps and never zero.
    #[inline]
    pub(crate) fn signed_units<const N: usize>(&mut self) -> [f32; N] {
        let mut bytes = [[0u8; 2]; N];
        self.0.fill_bytes(bytes.as_flattened_mut());
        bytes.map(|pair| (f32::from(i16::from_le_bytes(pair)) + 0.5) / 32768.0)
    }

    /// An index, with a chance in proportion to its weight. Some weight must be positive.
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
    use super::*;

    #[test]
    fn draws_keep_their_golden_values() {
        let mut stream = Seed::new(1).named("class").numbered(7).stream();
        assert_eq!(
            (stream.below(1000), stream.unit(), stream.signed_units::<2>()),
            (394, 0.840_778_762_071_931_1, [-0.930_404_66, -0.155_807_5])
        );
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
