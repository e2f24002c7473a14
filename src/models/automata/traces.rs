//! Collections of traces.

use std::sync::Arc;

use super::{Alphabet, Symbol};

/// A list of words in one flat array.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words {
    symbols: Vec<Symbol>,
    ends: Vec<usize>,
}

impl Words {
    /// Adds a word at the end.
    pub fn push(&mut self, word: impl IntoIterator<Item = Symbol>) {
        self.symbols.extend(word);
        self.ends.push(self.symbols.len());
    }

    /// The words, in the order in which they were added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Symbol]> {
        (0..self.ends.len()).map(|index| {
            let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
            &self.symbols[start..self.ends[index]]
        })
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether it has no words.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The total length of the words.
    pub fn events(&self) -> usize {
        self.symbols.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.symbols[..]) + size_of_val(&self.ends[..])
    }
}

/// What a miner is given: traces that the system can do, and perhaps traces that it cannot.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TraceSet {
    /// The labels of both lists.
    pub alphabet: Arc<Alphabet>,
    /// Traces that the system can do.
    pub positive: Words,
    /// Traces that it cannot do.
    pub negative: Words,
}

impl TraceSet {
    /// Positive traces from their labels.
    pub fn from_labels<'a>(
        traces: impl IntoIterator<Item = impl IntoIterator<Item = &'a str>>,
    ) -> Self {
        let mut alphabet = Alphabet::default();
        let mut positive = Words::default();
        for trace in traces {
            positive.push(trace.into_iter().map(|label| alphabet.intern(label)));
        }
        Self { alphabet: Arc::new(alphabet), positive, negative: Words::default() }
    }

    /// Positive traces observed from a system. They get an alphabet of their own, because the
    /// system's would tell a miner about labels that no trace shows.
    pub(crate) fn observed(mut words: Words, system: &Alphabet) -> Self {
        let mut alphabet = Alphabet::default();
        let mut renumbered = vec![None; system.len()];
        for symbol in &mut words.symbols {
            *symbol = *renumbered[symbol.index()]
                .get_or_insert_with(|| alphabet.intern(system.label(*symbol)));
        }
        Self { alphabet: Arc::new(alphabet), positive: words, negative: Words::default() }
    }

    /// Adds negative traces, which are over `alphabet`.
    #[must_use]
    pub fn with_negative(mut self, words: &Words, alphabet: &Alphabet) -> Self {
        let own = Arc::make_mut(&mut self.alphabet);
        for word in words.iter() {
            self.negative.push(word.iter().map(|&symbol| own.intern(alphabet.label(symbol))));
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn observed_traces_hide_the_labels_they_do_not_use() {
        let system: Alphabet = ["secret", "b", "a"].into_iter().collect();
        let mut words = Words::default();
        words.push([Symbol(2), Symbol(1), Symbol(2)]);
        words.push([]);
        let expected = TraceSet::from_labels([vec!["a", "b", "a"], vec![]]);
        assert_eq!(TraceSet::observed(words, &system), expected);
    }
}
