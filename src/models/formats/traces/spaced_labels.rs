//! The symbols of labels that stand between white space.
//!
//! A large log has millions of labels, of which few differ. Finding each label's end byte by byte
//! and hashing it safely would take far longer than mining. So a short label is handled as one
//! number, and looked up in a small cache before the alphabet is asked.

use crate::models::automata::{Alphabet, Symbol};

/// The bytes of a short label, with zeros after them.
type Packed = u128;

const PACKED_BYTES: usize = size_of::<Packed>();
const SLOT_BITS: u32 = 10;
/// An odd number whose bits have no pattern, so that a product with it mixes well.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Splits lines into symbols. It must be given the same alphabet each time.
pub(super) struct SpacedLabels {
    /// The last label that each slot was asked for. Labels that collide only push each other out.
    cache: Vec<(Packed, Symbol)>,
    /// The line with spaces after it, so that its last labels can be packed too.
    padded: String,
    symbols: Vec<Symbol>,
}

impl SpacedLabels {
    pub fn new() -> Self {
        let cache = vec![(0, Symbol(0)); 1 << SLOT_BITS];
        Self { cache, padded: String::new(), symbols: Vec::new() }
    }

    /// The symbols of the labels that [`str::split_whitespace`] would give.
    pub fn symbols(&mut self, line: &str, alphabet: &mut Alphabet) -> &[Symbol] {
        line.clone_into(&mut self.padded);
        self.padded.extend([' '; PACKED_BYTES]);
        self.symbols.clear();
        let mut start = 0;
        while start < line.len() {
            if let Some((packed, length)) = short_label(&self.padded.as_bytes()[start..]) {
                let cached = &mut self.cache[slot(packed)];
                if cached.0 != packed {
                    *cached = (packed, alphabet.intern(&line[start..start + length]));
                }
                self.symbols.push(cached.1);
                start += length + 1;
            } else {
                let rest = line[start..].trim_start();
                let (label, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
                self.symbols.extend((!label.is_empty()).then(|| alphabet.intern(label)));
                start = line.len() - after.len();
            }
        }
        &self.symbols
    }
}

/// The label at the start and its length, if it is short, visible ASCII and has a space after it.
#[inline]
fn short_label(bytes: &[u8]) -> Option<(Packed, usize)> {
    let in_each_byte = |byte: u8| Packed::from_le_bytes([byte; PACKED_BYTES]);
    let chunk = bytes.first_chunk()?;
    let packed = Packed::from_le_bytes(*chunk);
    // The subtraction sets the top bit of the first byte below `!`. Outside ASCII it is set already.
    let stops = (packed.wrapping_sub(in_each_byte(b'!')) | packed) & in_each_byte(0x80);
    let length = stops.trailing_zeros() as usize / 8;
    let is_label = length > 0 && chunk.get(length) == Some(&b' ');
    is_label.then(|| (packed & ((1 << (8 * length)) - 1), length))
}

#[inline]
fn slot(packed: Packed) -> usize {
    let folded = (packed as u64).wrapping_mul(MIXER) ^ (packed >> u64::BITS) as u64;
    (folded.wrapping_mul(MIXER) >> (u64::BITS - SLOT_BITS)) as usize
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::models::automata::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn it_splits_at_any_white_space(lines in vec("([ab!~ ]|abcdefg| |[\t\u{b}\u{1}\u{7f}\u{a0}\u{2003}é]){0,30}", 1..40)) {
            let mut alphabet = Alphabet::default();
            let mut labels = SpacedLabels::new();
            for line in &lines {
                let symbols = labels.symbols(line, &mut alphabet);
                prop_assert_eq!(alphabet.spell(symbols), Vec::from_iter(line.split_whitespace()));
            }
        }
    }

    #[test]
    fn labels_that_share_a_slot_stay_apart() {
        let numbers = (0..4 << SLOT_BITS).map(|number| number.to_string());
        let twice = Vec::from_iter(numbers.clone().chain(numbers));
        let mut alphabet = Alphabet::default();
        let mut labels = SpacedLabels::new();
        let symbols = labels.symbols(&twice.join(" "), &mut alphabet);
        assert_eq!(alphabet.spell(symbols), twice);
    }
}
