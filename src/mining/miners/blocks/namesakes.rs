//! Telling apart different calls that happen to have the same label.
//!
//! What a block does is independent of where it is called from. So where the kind of a call's
//! body goes with its neighbours, there is more than one block behind the label.

use std::collections::{BTreeMap, BTreeSet};

use super::bits::{STEP, times_log2};
use super::forest::{Forest, Item, is_call};
use crate::base::budget::{Budget, Exhausted};

/// More kinds than this are the branches of one block.
const MAX_KINDS: usize = 16;
/// Two kinds stay apart if their neighbours tell this share of which is which, and some bits more.
const LEAST_SHARE: f64 = 0.3;
const LEAST_BITS: f64 = 3.0;
/// The neighbour of a first or last item.
const EDGE: Item = Item::MAX;

/// How often some bodies come after, and before, each item.
#[derive(Clone, Default)]
struct Neighbours([BTreeMap<Item, u32>; 2]);

impl Neighbours {
    fn joined(&self, other: &Self) -> Self {
        let mut both = self.clone();
        for (own, others) in both.0.iter_mut().zip(&other.0) {
            others.iter().for_each(|(&item, count)| *own.entry(item).or_default() += count);
        }
        both
    }

    fn bits(&self) -> [f64; 2] {
        self.0.each_ref().map(|counts| {
            let total = counts.values().sum();
            times_log2(total) + counts.values().map(|&count| STEP - times_log2(count)).sum::<f64>()
        })
    }
}

/// Gives an item of its own to each block that seems to hide behind another's label.
pub(super) fn separate(forest: &mut Forest, budget: &Budget) -> Result<(), Exhausted> {
    let mut weights = vec![0u32; forest.bodies.len()];
    forest.traces.iter().for_each(|&(body, _)| weights[body] = 1);
    let mut seen: BTreeMap<Item, BTreeMap<usize, Neighbours>> = BTreeMap::new();
    for (number, body) in forest.bodies.iter().enumerate().rev() {
        budget.spend(body.items.len())?;
        for (at, (&item, &inner)) in
            body.items.iter().zip(&body.inner).enumerate().filter(|(_, (item, _))| is_call(**item))
        {
            weights[inner] += weights[number];
            let neighbours = seen.entry(item).or_default().entry(inner).or_default();
            for (counts, place) in neighbours.0.iter_mut().zip([at.wrapping_sub(1), at + 1]) {
                *counts.entry(body.items.get(place).copied().unwrap_or(EDGE)).or_default() +=
                    weights[number];
            }
        }
    }
    let mut renamed = BTreeMap::new();
    for (item, bodies) in seen {
        for (inners, _) in groups(kinds(forest, bodies, budget)?).into_iter().skip(1) {
            let namesake = forest.namesake(item);
            renamed.extend(inners.into_iter().map(|inner| ((item, inner), namesake)));
        }
    }
    for body in &mut forest.bodies {
        for (item, &inner) in body.items.iter_mut().zip(&body.inner) {
            *item = renamed.get(&(*item, inner)).copied().unwrap_or(*item);
        }
    }
    Ok(())
}

/// Bodies that share an item, directly or through others, are of one kind.
fn kinds(
    forest: &Forest,
    bodies: BTreeMap<usize, Neighbours>,
    budget: &Budget,
) -> Result<Vec<(Vec<usize>, Neighbours)>, Exhausted> {
    let mut kinds: Vec<(BTreeSet<Item>, Vec<usize>, Neighbours)> = Vec::new();
    for (inner, neighbours) in bodies {
        let items = &forest.bodies[inner].items;
        budget.spend(items.len() * kinds.len())?;
        let related: Vec<_> =
            kinds.extract_if(.., |kind| items.iter().any(|item| kind.0.contains(item))).collect();
        let mut related = related.into_iter();
        let mut kind = related.next().unwrap_or_default();
        for other in related.chain([(items.iter().copied().collect(), vec![inner], neighbours)]) {
            kind.0.extend(other.0);
            kind.1.extend(other.1);
            kind.2 = kind.2.joined(&other.2);
        }
        kinds.push(kind);
    }
    Ok(kinds.into_iter().map(|(_, inners, neighbours)| (inners, neighbours)).collect())
}

/// Joins kinds for as long as some two have much the same neighbours.
fn groups(mut groups: Vec<(Vec<usize>, Neighbours)>) -> Vec<(Vec<usize>, Neighbours)> {
    if groups.len() > MAX_KINDS {
        return Vec::new();
    }
    loop {
        let loss = |(a, b): (usize, usize)| {
            let [a, b] = [a, b].map(|index| &groups[index].1);
            let apart = [a.bits(), b.bits()];
            let together = a.joined(b).bits();
            let [n, m] = [a, b].map(|side| side.0[0].values().sum::<u32>());
            let most = times_log2(n + m) - times_log2(n) - times_log2(m);
            let lost = |side: usize| together[side] - apart[0][side] - apart[1][side];
            lost(0).max(lost(1)) - LEAST_SHARE * most - LEAST_BITS
        };
        let pairs = (0..groups.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        match pairs.map(|pair| (loss(pair), pair)).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((loss, (a, b))) if loss <= 0.0 => {
                let (inners, neighbours) = groups.remove(b);
                groups[a].0.extend(inners);
                groups[a].1 = groups[a].1.joined(&neighbours);
            }
            _ => return groups,
        }
    }
}
