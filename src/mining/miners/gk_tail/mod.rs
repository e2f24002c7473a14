//! GK-tail: arguments are generalised to guards, and KTail runs over names with their guards.

mod guard;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use guard::{Call, Guard};
use rustc_hash::FxHashMap;

use super::ktail::KTail;
use super::windows::Windows;
use super::{MineError, Miner};
use crate::base::budget::{Budget, Exhausted};
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::models::automata::{Alphabet, Nfa, Symbol, TraceSet, Words};

pub(super) const KIND: Kind<Arc<dyn Miner>> = Kind {
    description: Description::new(
        "gk-tail",
        "Learns intervals for arguments, as in f(7), and runs ktail over labels with their guards",
    )
    .with(&[
        Parameter::whole("k", [0, 3, 1_000_000], "How far ahead to look; less generalises more"),
        Parameter::whole(
            "context",
            [0, 1, 1_000_000],
            "How many next names calls must share to share a guard",
        ),
        Parameter::whole(
            "whole",
            [0, 0, 1],
            "1 shares a guard only at one place of traces with the same names, and ignores context",
        ),
        Parameter::whole(
            "values",
            [0, 3, 1000],
            "The most values that are kept as a set, not as an interval",
        ),
        Parameter::whole(
            "limit",
            [1, 1000, 1_000_000],
            "The most labels that a guard may allow; a larger one allows only those seen",
        ),
    ]),
    build: |arguments| {
        Arc::new(GkTail {
            k: arguments.count("k"),
            context: (arguments.count("whole") == 0).then(|| arguments.count("context")),
            values: arguments.count("values"),
            limit: arguments.count("limit"),
        })
    },
};

#[derive(Debug)]
struct GkTail {
    k: usize,
    /// `None` stands for the whole trace.
    context: Option<usize>,
    values: usize,
    limit: usize,
}

/// Events that share a guard.
#[derive(Default)]
struct Pool {
    labels: BTreeSet<Symbol>,
    events: usize,
}

impl Miner for GkTail {
    fn mine(&self, traces: &TraceSet, seed: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        let calls: Vec<_> = traces.alphabet.labels().map(Call::parse).collect();
        let (pooled, pools) = self.pool(&traces.positive, &calls, budget)?;
        let mut held = 2 * pooled.bytes() + 96 * (pools.len() + calls.len());

        // A guard is the labels that it allows, so equal guards are one symbol.
        let mut alphabet = Alphabet::clone(&traces.alphabet);
        let mut numbers: FxHashMap<Vec<Symbol>, Symbol> = FxHashMap::default();
        let mut guard_of_pool = Vec::with_capacity(pools.len());
        for pool in pools {
            let seen: Vec<_> = pool.labels.iter().map(|symbol| &calls[symbol.index()]).collect();
            budget.spend(seen.len() * (1 + seen[0].arguments.len()))?;
            let mut allowed = pool.labels;
            let guard = Guard::infer(&seen, pool.events, self.values, self.limit);
            for label in guard.iter().flat_map(|guard| guard.labels(seen[0].name)) {
                let known = alphabet.len();
                allowed.insert(alphabet.intern(&label));
                held += (alphabet.len() - known) * (80 + label.len());
                budget.spend(label.len())?;
                budget.hold(held)?;
            }
            let fresh = Symbol(numbers.len() as u32);
            guard_of_pool.push(*numbers.entry(Vec::from_iter(allowed)).or_insert_with_key(
                |allowed| {
                    held += 160 + size_of_val(&allowed[..]);
                    fresh
                },
            ));
        }
        let mut guards = vec![Vec::new(); numbers.len()];
        numbers.into_iter().for_each(|(allowed, number)| guards[number.index()] = allowed);
        let guarded = TraceSet {
            alphabet: Arc::new((0..guards.len()).map(|number| number.to_string()).collect()),
            positive: translated(&pooled, &guard_of_pool),
            negative: Words::default(),
        };
        let model = KTail { k: self.k }.mine(&guarded, seed, budget)?;

        let mut transitions = Vec::new();
        for (source, guard, target) in model.graph().transitions() {
            let allowed = &guards[guard.index()];
            budget.spend(allowed.len())?;
            budget.hold(held + 28 * (transitions.len() + allowed.len()))?;
            transitions.extend(allowed.iter().map(|&symbol| (source, symbol, target)));
        }
        let accepting = model.graph().states().map(|state| model.is_accepting(state)).collect();
        Ok(Nfa::new(Arc::new(alphabet), model.initial().to_vec(), accepting, &transitions))
    }
}

impl GkTail {
    /// The traces with the number of each event's pool in place of its label, and the pools.
    fn pool(
        &self,
        traces: &Words,
        calls: &[Call],
        budget: &Budget,
    ) -> Result<(Words, Vec<Pool>), Exhausted> {
        budget.hold(2 * traces.bytes() + 96 * calls.len())?;
        let mut names = HashMap::new();
        let name_of: Vec<_> = (calls.iter().zip(0..))
            .map(|(call, symbol)| {
                *names.entry((call.name, call.arguments.len())).or_insert(Symbol(symbol))
            })
            .collect();
        let named = translated(traces, &name_of);
        let mut windows = Windows::new(self.context.map_or(usize::MAX, |context| context + 1));
        let mut along = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut pooled = Words::default();
        let mut pools = Vec::<Pool>::new();
        let mut labels = 0;
        for (trace, names) in traces.iter().zip(named.iter()) {
            windows.along(names, &mut along, budget)?;
            let mut own = Vec::with_capacity(trace.len());
            for (&symbol, &window) in trace.iter().zip(&along) {
                let key = (window, self.context.is_none().then_some(along[0]));
                let number = *numbers.entry(key).or_insert_with(|| {
                    pools.push(Pool::default());
                    pools.len() - 1
                });
                labels += usize::from(pools[number].labels.insert(symbol));
                pools[number].events += 1;
                own.push(Symbol(number as u32));
                budget
                    .hold(2 * named.bytes() + windows.bytes() + 144 * pools.len() + 12 * labels)?;
            }
            pooled.push(own);
        }
        Ok((pooled, pools))
    }
}

fn translated(words: &Words, table: &[Symbol]) -> Words {
    let mut result = Words::default();
    words.iter().for_each(|word| result.push(word.iter().map(|symbol| table[symbol.index()])));
    result
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::mining::miners::choose;
    use crate::models::automata::testing::{Word, language, seeded, small_traces, trace_set};

    fn mine(miner: &dyn Miner, words: &[Word]) -> Nfa {
        miner.mine(&trace_set(words), Seed::new(1), &Budget::unlimited()).unwrap()
    }

    /// An event is a name and, for `f`, a value.
    type Event = (char, u8);

    fn spelled(&(name, value): &Event) -> String {
        if name == 'f' { format!("f({value})") } else { name.to_string() }
    }

    /// Replaces each event by the labels of its interval, runs KTail and multiplies its words out.
    fn by_definition(traces: &[Vec<Event>], k: usize, context: Option<usize>) -> BTreeSet<Word> {
        let place = |trace: &[Event], at: usize| {
            let names = trace.iter().map(|event| event.0);
            match context {
                Some(context) => (0, names.skip(at).take(context + 1).collect::<String>()),
                None => (at, names.collect()),
            }
        };
        let guard = |trace: &[Event], at: usize| {
            let pool: BTreeSet<_> = (traces.iter())
                .flat_map(|other| {
                    (0..other.len())
                        .filter(|&i| place(other, i) == place(trace, at))
                        .map(|i| other[i].1)
                })
                .collect();
            let values = *pool.first().unwrap()..=*pool.last().unwrap();
            let labels: BTreeSet<_> = values.map(|value| spelled(&(trace[at].0, value))).collect();
            Vec::from_iter(labels).join("|")
        };
        let guarded: Vec<Word> = traces
            .iter()
            .map(|trace| (0..trace.len()).map(|at| guard(trace, at)).collect())
            .collect();
        let multiply = |words: Vec<Word>, guard: &String| {
            let longer = |word: &Word| {
                guard
                    .split('|')
                    .map(|label| [word.clone(), vec![label.to_owned()]].concat())
                    .collect::<Vec<_>>()
            };
            words.iter().flat_map(longer).collect()
        };
        let words = language(&mine(&KTail { k }, &guarded), 3);
        words.iter().flat_map(|word| word.iter().fold(vec![Word::new()], multiply)).collect()
    }

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn it_follows_its_definition(
            traces in vec(vec((proptest::sample::select(vec!['f', 'a', 'b']), 0..4u8), 0..4), 0..10),
            k in 0..3usize,
            context in proptest::option::of(0..3usize),
        ) {
            let words: Vec<Word> = traces.iter().map(|trace| trace.iter().map(spelled).collect()).collect();
            let model = mine(&GkTail { k, context, values: 0, limit: 4 }, &words);
            prop_assert_eq!(language(&model, 3), by_definition(&traces, k, context));
        }

        #[test]
        fn without_arguments_it_is_ktail(words in small_traces(), k in 0..4usize, context in proptest::option::of(0..3usize)) {
            prop_assert_eq!(mine(&GkTail { k, context, values: 3, limit: 9 }, &words), mine(&KTail { k }, &words));
        }
    }

    #[test]
    fn it_learns_which_values_take_which_branch() {
        let call = |value: u32| {
            vec![
                format!(">m({value})"),
                if value < 40 { "low" } else { "high" }.to_owned(),
                "<m".to_owned(),
            ]
        };
        let seen = [0, 17, 39, 40, 71, 99].map(call);
        let accepted = |text| language(&mine(&*choose(text).unwrap().value, &seen), 9);
        assert_eq!(accepted("gk-tail"), (0..100).map(call).collect());
        assert_eq!(accepted("gk-tail:limit=40"), (0..=40).chain([71, 99]).map(call).collect());
    }
}
