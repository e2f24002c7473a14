//! Escaping-edges precision: how much of what a model allows, along a log, the log also does.

use super::variants::Variants;
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Alphabet, Cursor, Nfa, Symbol, Words, trim};

/// A proper prefix of some traces, which the model can read.
#[derive(Default)]
struct Prefix {
    /// The traces that go on after it.
    traces: u64,
    /// The distinct labels that follow it in the log, and that the model allows there.
    taken: u64,
}

/// Of the labels that the model allows after each proper prefix of each trace, the share that some
/// trace takes after that prefix. Prefixes that do not fit are skipped. It is `None` if the model
/// allows nothing after any of them. `labels` is the alphabet of `traces`.
pub fn escaping_precision(
    model: &Nfa,
    traces: &Words,
    labels: &Alphabet,
    budget: &Budget,
) -> Result<Option<f64>, Exhausted> {
    let model = trim(model);
    let translation = labels.translation_to(model.alphabet());
    let variants = Variants::of(traces, budget)?;
    precision_of(&mut Cursor::new(&model, budget), &variants, &translation)
}

/// The cursor's automaton must be trimmed.
pub fn precision_of(
    cursor: &mut Cursor,
    variants: &Variants,
    translation: &[Option<Symbol>],
) -> Result<Option<f64>, Exhausted> {
    let weighted = |prefix: Prefix| prefix.traces * prefix.taken;
    let (mut allowed, mut taken) = (0, 0);
    // Variants come in dictionary order, so only the prefixes of the latest can recur.
    let mut open: Vec<Prefix> = Vec::new();
    let mut previous: &[Symbol] = &[];
    for variant in variants.iter() {
        let shared = previous.iter().zip(variant.word).take_while(|(a, b)| a == b).count();
        taken += open.drain(open.len().min(shared + 1)..).map(weighted).sum::<u64>();
        let count = variant.count() as u64;
        cursor.restart();
        for (length, symbol) in variant.word.iter().enumerate() {
            if length == open.len() {
                open.push(Prefix::default());
            }
            open[length].traces += count;
            allowed += count * u64::from(cursor.allowed_count()?);
            if !cursor.advance(translation[symbol.index()])? {
                break;
            }
            let is_new_here = length >= shared;
            open[length].taken += u64::from(is_new_here);
        }
        previous = variant.word;
    }
    taken += open.into_iter().map(weighted).sum::<u64>();
    Ok((allowed > 0).then(|| taken as f64 / allowed as f64))
}
