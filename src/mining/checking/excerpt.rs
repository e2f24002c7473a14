//! Traces as they are listed for a person. A list stops before it grows too large.

use std::cmp::Reverse;

use serde::Serialize;
use utoipa::ToSchema;

use crate::base::budget::{Budget, Exhausted, MEGABYTE};
use crate::base::diagnostic::grouped;
use crate::mining::conformance::{Variant, Variants};
use crate::models::automata::{Alphabet, Symbol, TraceSet};
use crate::models::formats::{Origin, Places};

const MOST_LABELS: usize = 60;
/// So many traces of a group are named in a sentence.
const MOST_NAMED: usize = 5;

/// A trace, or the part of a long one that matters.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Excerpt {
    /// At most 60 labels.
    pub labels: Vec<String>,
    /// How many events come before those.
    pub skipped: usize,
    /// The events of the whole trace.
    pub length: usize,
}

impl Excerpt {
    /// The labels around the one with this index.
    fn around(index: usize, word: &[Symbol], labels: &Alphabet) -> Self {
        let last_start = word.len().saturating_sub(MOST_LABELS);
        let skipped = index.saturating_sub(MOST_LABELS / 2).min(last_start);
        let shown = &word[skipped..word.len().min(skipped + MOST_LABELS)];
        Self { labels: labels.spell(shown), skipped, length: word.len() }
    }

    /// Whether the trace goes on after its labels.
    pub fn is_cut_short(&self) -> bool {
        self.skipped + self.labels.len() < self.length
    }
}

/// Traces that are equal.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct TraceGroup {
    pub count: usize,
    pub trace: Excerpt,
    /// Where each of them stands in its file.
    pub origins: Vec<Origin>,
}

impl TraceGroup {
    /// Such as ``case `7`, case `9` and 3 more``.
    pub fn first_origins(&self) -> String {
        let named = Vec::from_iter(self.origins.iter().take(MOST_NAMED).map(Origin::to_string));
        match self.count - named.len() {
            0 => named.join(", "),
            more => format!("{} and {} more", named.join(", "), grouped(more)),
        }
    }
}

/// The warning for lists that lack some of their entries.
pub(super) const CUT_SHORT: &str =
    "the memory limit leaves no room to list everything, but the figures cover all traces";

/// How many traces some groups give the origin of.
pub(super) fn listed<'a>(groups: impl IntoIterator<Item = &'a TraceGroup>) -> usize {
    groups.into_iter().map(|group| group.origins.len()).sum()
}

/// Spells traces out until its room is used up. A short file can have long labels in many traces.
pub(super) struct Lister<'a> {
    labels: &'a Alphabet,
    /// The bytes that may still be listed.
    room: usize,
}

impl<'a> Lister<'a> {
    pub fn new(labels: &'a Alphabet, budget: &Budget) -> Self {
        Self { labels, room: (budget.memory_limit() / 16).max(MEGABYTE) }
    }

    /// Whether nothing more may be listed.
    pub fn is_full(&self) -> bool {
        self.room == 0
    }

    pub fn take_room_for(&mut self, labels: &[String]) {
        self.take_room(labels.iter().map(|label| size_of::<String>() + label.len()).sum());
    }

    fn take_room(&mut self, bytes: usize) {
        self.room = self.room.saturating_sub(bytes);
    }

    /// A variant, with the labels around the one at `index`.
    pub fn group(&mut self, variant: Variant, index: usize, places: &Places) -> TraceGroup {
        let trace = Excerpt::around(index, variant.word, self.labels);
        self.take_room_for(&trace.labels);
        let mut origins = Vec::new();
        for &trace in variant.traces {
            if self.is_full() && origins.len() >= MOST_NAMED {
                break;
            }
            let origin = places.of(trace);
            self.take_room(size_of::<Origin>() + origin.case.as_ref().map_or(0, String::len));
            origins.push(origin);
        }
        TraceGroup { count: variant.count(), trace, origins }
    }

    /// As many of the variants as there is room for, the commonest first.
    pub fn groups(&mut self, mut variants: Vec<Variant>, places: &Places) -> Vec<TraceGroup> {
        variants.sort_by_key(commonest_first);
        let group = |variant| (!self.is_full()).then(|| self.group(variant, 0, places));
        variants.into_iter().map_while(group).collect()
    }
}

/// Variants that are equally common keep the order of the file.
pub(super) fn commonest_first(variant: &Variant) -> (Reverse<usize>, usize) {
    (Reverse(variant.count()), variant.traces[0])
}

/// How many distinct positive traces there are, and the `most` commonest.
pub fn commonest_variants(
    traces: &TraceSet,
    places: &Places,
    most: usize,
    budget: &Budget,
) -> Result<(usize, Vec<TraceGroup>), Exhausted> {
    let variants = Variants::of(&traces.positive, budget)?;
    let mut commonest = Vec::from_iter(variants.iter());
    commonest.sort_by_key(commonest_first);
    commonest.truncate(most);
    let mut lister = Lister::new(&traces.alphabet, budget);
    let groups = commonest.into_iter().map(|variant| lister.group(variant, 0, places));
    Ok((variants.iter().len(), groups.collect()))
}
