//! Labels, interned as small numbers.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A label's number in one [`Alphabet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Symbol(pub u32);

impl Symbol {
    /// Its place in its alphabet.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of labels, numbered in the order they were added.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Alphabet {
    labels: Vec<Arc<str>>,
    /// Labels come from uploads, so the hash is one that chosen labels cannot make collide.
    symbols: HashMap<Arc<str>, Symbol>,
}

impl Alphabet {
    /// The symbol of `label`, which is added if it is new.
    pub fn intern(&mut self, label: &str) -> Symbol {
        if let Some(symbol) = self.symbol(label) {
            return symbol;
        }
        let symbol = Symbol(self.labels.len() as u32);
        let label: Arc<str> = label.into();
        self.labels.push(label.clone());
        self.symbols.insert(label, symbol);
        symbol
    }

    /// The symbol of `label`, if it has that.
    pub fn symbol(&self, label: &str) -> Option<Symbol> {
        self.symbols.get(label).copied()
    }

    /// The label of a symbol. Panics if that is of another alphabet, and out of range.
    pub fn label(&self, symbol: Symbol) -> &str {
        &self.labels[symbol.index()]
    }

    /// The labels come in the order of their symbols.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> {
        self.labels.iter().map(|label| &**label)
    }

    /// The number of labels.
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// Whether it has no labels.
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    /// For each symbol here, the symbol with the same label in `other`.
    pub fn translation_to(&self, other: &Self) -> Vec<Option<Symbol>> {
        self.labels().map(|label| other.symbol(label)).collect()
    }

    /// The labels of a word.
    pub fn spell(&self, word: &[Symbol]) -> Vec<String> {
        word.iter().map(|&symbol| self.label(symbol).to_owned()).collect()
    }
}

impl<S: AsRef<str>> FromIterator<S> for Alphabet {
    fn from_iter<I: IntoIterator<Item = S>>(labels: I) -> Self {
        let mut alphabet = Self::default();
        for label in labels {
            alphabet.intern(label.as_ref());
        }
        alphabet
    }
}
