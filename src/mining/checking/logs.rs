//! What each of two logs does that the other does not.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use utoipa::ToSchema;

use super::excerpt::{CUT_SHORT, Lister, TraceGroup, listed};
use crate::base::budget::{Budget, Exhausted};
use crate::mining::conformance::{Variant, Variants};
use crate::models::automata::{Alphabet, Symbol, Words};
use crate::models::formats::Places;

/// Two logs, side by side. Only their positive traces count.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct LogDifference {
    pub first: LogSide,
    pub second: LogSide,
}

/// One log, and what only it has. Each list has the commonest first.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct LogSide {
    pub traces: usize,
    /// Its distinct traces.
    pub variants: usize,
    /// How many of its traces the other log does not have.
    pub own_trace_count: usize,
    /// How many of its variants the other log does not have.
    pub own_variant_count: usize,
    /// How many of its direct successions the other log does not have.
    pub own_succession_count: usize,
    pub own_labels: Vec<OwnLabel>,
    pub own_successions: Vec<Succession>,
    pub own_variants: Vec<TraceGroup>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct OwnLabel {
    pub label: String,
    /// The events that have it.
    pub count: usize,
}

/// One event directly after another.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Succession {
    /// It is null for the start of a trace.
    pub from: Option<String>,
    /// It is null for the end of a trace.
    pub to: Option<String>,
    /// How often it occurs.
    pub count: usize,
}

/// Two neighbours, where `None` is the start or the end.
type Pair = (Option<Symbol>, Option<Symbol>);

/// All that a log does, with how often.
struct Behaviour<'a> {
    variants: Variants<'a>,
    places: &'a Places,
    /// For each symbol, the events that have it.
    events: Vec<usize>,
    pairs: BTreeMap<Pair, usize>,
}

impl LogDifference {
    /// Both logs are over `labels`.
    pub(super) fn new(
        [first, second]: [(&Words, &Places); 2],
        labels: &Alphabet,
        warnings: &mut Vec<String>,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let first = Behaviour::of(first, labels, budget)?;
        let second = Behaviour::of(second, labels, budget)?;
        let difference = Self {
            first: first.without(&second, labels, budget),
            second: second.without(&first, labels, budget),
        };
        let is_cut = |side: &LogSide| {
            listed(&side.own_variants) < side.own_trace_count
                || side.own_successions.len() < side.own_succession_count
        };
        if is_cut(&difference.first) || is_cut(&difference.second) {
            warnings.push(CUT_SHORT.to_owned());
        }
        Ok(difference)
    }
}

impl<'a> Behaviour<'a> {
    fn of(
        (traces, places): (&'a Words, &'a Places),
        labels: &Alphabet,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        /// Both logs have a map, whose nodes are half empty.
        const BYTES_OF_A_PAIR: usize = 4 * size_of::<(Pair, usize)>();
        let variants = Variants::of(traces, budget)?;
        let (mut events, mut pairs) = (vec![0; labels.len()], BTreeMap::new());
        for variant in variants.iter() {
            let mut previous = None;
            for next in variant.word.iter().copied().map(Some).chain([None]) {
                *pairs.entry((previous, next)).or_default() += variant.count();
                if let Some(symbol) = next {
                    events[symbol.index()] += variant.count();
                }
                previous = next;
                budget.spend(1)?;
                budget.hold(BYTES_OF_A_PAIR * pairs.len())?;
            }
        }
        Ok(Self { variants, places, events, pairs })
    }

    fn without(&self, other: &Self, labels: &Alphabet, budget: &Budget) -> LogSide {
        let known: HashSet<_> = other.variants.iter().map(|variant| variant.word).collect();
        let variants = Vec::from_iter(self.variants.iter().filter(|it| !known.contains(it.word)));
        let mut pairs =
            Vec::from_iter(self.pairs.iter().filter(|(pair, _)| !other.pairs.contains_key(pair)));
        pairs.sort_by_key(|&(_, &count)| Reverse(count));
        let counts = labels.labels().zip(self.events.iter().zip(&other.events));
        let own = counts.filter(|&(_, (&here, &there))| here > 0 && there == 0);
        let mut own_labels = Vec::from_iter(
            own.map(|(label, (&count, _))| OwnLabel { label: label.to_owned(), count }),
        );
        own_labels.sort_by_key(|label| Reverse(label.count));
        LogSide {
            traces: self.variants.iter().map(|variant| variant.count()).sum(),
            variants: self.variants.iter().len(),
            own_trace_count: variants.iter().map(Variant::count).sum(),
            own_variant_count: variants.len(),
            own_succession_count: pairs.len(),
            own_labels,
            own_successions: spelled(&pairs, labels, budget),
            own_variants: Lister::new(labels, budget).groups(variants, self.places),
        }
    }
}

/// As many of the pairs as there is room for.
fn spelled(pairs: &[(&Pair, &usize)], labels: &Alphabet, budget: &Budget) -> Vec<Succession> {
    let mut lister = Lister::new(labels, budget);
    let label = |symbol: Option<Symbol>| symbol.map(|symbol| labels.label(symbol).to_owned());
    let succession = |&(&(from, to), &count): &(&Pair, &usize)| {
        let succession = Succession { from: label(from), to: label(to), count };
        let had_room = !lister.is_full();
        lister.take_room_for(succession.from.as_slice());
        lister.take_room_for(succession.to.as_slice());
        had_room.then_some(succession)
    };
    pairs.iter().map_while(succession).collect()
}
