//! Cook and Wolf's Markov method: a trace is accepted if its pairs and triples of labels are frequent.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::miner::with_frequencies;
use super::{MineError, Miner};
use crate::base::budget::{Budget, Exhausted};
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::mining::findings::Findings;
use crate::models::automata::{Nfa, StateId, Symbol, TraceSet, trim};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "markov",
        "Allows the pairs and triples of labels that are frequent enough",
    )
    .with(&[
        Parameter::whole("order", [1, 2, 2], "How many labels the next one depends on"),
        Parameter::whole("count", [1, 1, 1_000_000], "How often a pair or triple must occur"),
        Parameter::probability(
            "probability",
            0.0,
            "How likely its last label must be after the others",
        ),
    ]),
    build: |arguments| {
        Arc::new(Markov {
            order: arguments.count("order"),
            count: arguments.count("count"),
            probability: arguments.number("probability"),
        })
    },
};

/// Stands twice before each trace, and once after it.
const MARK: Symbol = Symbol(u32::MAX);

/// A triple's entry in the counts, and its share of the sorted tables and of the automaton.
const BYTES_PER_TRIPLE: usize = 160;

#[derive(Debug)]
struct Markov {
    order: usize,
    count: usize,
    probability: f64,
}

impl Miner for Markov {
    fn mine(&self, traces: &TraceSet, _: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        let triples = count_triples(traces, budget)?;
        let mut pairs = FxHashMap::default();
        for (&[_, b, c], count) in &triples {
            *pairs.entry([b, c]).or_default() += count;
        }
        let pairs = self.frequent(pairs);
        let mut triples = if self.order == 2 { self.frequent(triples) } else { Vec::new() };
        triples.retain(|&[_, b, c]| pairs.binary_search(&[b, c]).is_ok());

        // A label's vertex is split into one state for each set of labels that may come next.
        let mut states: FxHashMap<(Symbol, Vec<Symbol>), StateId> = FxHashMap::default();
        let mut after_pair = FxHashMap::default();
        let mut after_label = FxHashMap::default();
        for [a, b] in
            [[MARK; 2]].into_iter().chain(pairs.iter().copied().filter(|pair| pair[1] != MARK))
        {
            let mut state_with = |next: Vec<Symbol>| {
                let fresh = StateId::new(states.len());
                budget.spend(1 + next.len()).map(|()| *states.entry((b, next)).or_insert(fresh))
            };
            let state = match after_label.get(&b) {
                _ if self.order == 2 => state_with(last_labels(&triples, &[a, b]))?,
                Some(&state) => state,
                None => state_with(last_labels(&pairs, &[b]))?,
            };
            after_label.insert(b, state);
            after_pair.insert([a, b], state);
        }
        let mut accepting = vec![false; states.len()];
        let mut transitions = Vec::new();
        for ((b, next), state) in states {
            for c in next {
                match c {
                    MARK => accepting[state.index()] = true,
                    _ => transitions.push((state, c, after_pair[&[b, c]])),
                }
            }
        }
        let with = |accepting, transitions| {
            Nfa::new(traces.alphabet.clone(), vec![StateId(0)], accepting, transitions)
        };
        let model = trim(&with(accepting, &transitions)).into_owned();
        Ok(if model.state_count() == 0 { with(vec![false], &[]) } else { model })
    }

    fn findings(
        &self,
        traces: &TraceSet,
        seed: Seed,
        budget: &Budget,
    ) -> Result<Findings, MineError> {
        with_frequencies(self.mine(traces, seed, budget)?, traces, budget)
    }
}

impl Markov {
    /// The sequences that pass both thresholds, sorted.
    fn frequent<const N: usize>(&self, counts: FxHashMap<[Symbol; N], usize>) -> Vec<[Symbol; N]> {
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable();
        let mut kept = Vec::new();
        for row in counts.chunk_by(|a, b| a.0[..N - 1] == b.0[..N - 1]) {
            let total = row.iter().map(|(_, count)| count).sum::<usize>() as f64;
            let passes = |count| count >= self.count && count as f64 / total >= self.probability;
            kept.extend(row.iter().filter(|entry| passes(entry.1)).map(|entry| entry.0));
        }
        kept
    }
}

fn count_triples(
    traces: &TraceSet,
    budget: &Budget,
) -> Result<FxHashMap<[Symbol; 3], usize>, Exhausted> {
    let mut counts = FxHashMap::default();
    for trace in traces.positive.iter() {
        let mut triple = [MARK; 3];
        for &symbol in trace.iter().chain(&[MARK]) {
            triple = [triple[1], triple[2], symbol];
            *counts.entry(triple).or_default() += 1;
            budget.spend(1)?;
            budget.hold(BYTES_PER_TRIPLE * counts.len())?;
        }
    }
    Ok(counts)
}

/// What follows `first` in a sorted table.
fn last_labels<const N: usize>(table: &[[Symbol; N]], first: &[Symbol]) -> Vec<Symbol> {
    let rows = &table[table.partition_point(|row| row[..N - 1] < *first)..];
    rows.iter().take_while(|row| row.starts_with(first)).map(|row| row[N - 1]).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::models::automata::testing::{Word, language, nfa, seeded, small_traces, trace_set};

    fn mine(miner: &Markov, words: &[Word]) -> Nfa {
        miner.mine(&trace_set(words), Seed::new(1), &Budget::unlimited()).unwrap()
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn it_accepts_the_words_whose_stretches_are_frequent(words in small_traces(), order in 1..=2usize, count in 1..=2usize, tenths in 0..5u8) {
            let miner = Markov { order, count, probability: f64::from(tenths) / 10.0 };
            let marked = |word: &Word| format!("^{}$", word.concat());
            let text: String = words.iter().map(marked).collect();
            let occurrences = |part: &[u8]| text.as_bytes().windows(part.len()).filter(|&other| other == part).count();
            let is_frequent = |part: &[u8]| {
                let share = occurrences(part) as f64 / occurrences(&part[..part.len() - 1]) as f64;
                occurrences(part) >= count && share >= miner.probability
            };
            let mut expected = language(&nfa(&[(0, "a", 0), (0, "b", 0), (0, "c", 0)], &[0]), 5);
            expected.retain(|word| (2..=order + 1).all(|length| marked(word).as_bytes().windows(length).all(is_frequent)));
            let model = mine(&miner, &words);
            prop_assert!(model.is_deterministic());
            prop_assert_eq!(language(&model, 5), expected);
        }
    }

    #[test]
    fn a_vertex_is_split_only_where_it_would_allow_an_unseen_triple() {
        let states = |traces: &[&str]| {
            let words: Vec<Word> =
                traces.iter().map(|trace| trace.chars().map(String::from).collect()).collect();
            mine(&Markov { order: 2, count: 1, probability: 0.0 }, &words).state_count()
        };
        assert_eq!(states(&["axc", "bxd", "axd", "bxc"]), 6);
        assert_eq!(states(&["axc", "bxd"]), 7);
    }
}
