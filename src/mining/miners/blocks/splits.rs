//! Ways of taking a sample apart: into a first and a second half, two branches, or rounds.

use rustc_hash::FxHashSet;

use super::bits::choice_bits;
use super::sample::{Chain, Compact, Sample};

/// Of the items of a sample, only this many suggest splits.
pub(super) const MAX_PIVOTS: usize = 40;
/// The same, once the search has run far past its allowance.
pub(super) const FEW_PIVOTS: usize = 5;

const CUTS_POLISHED: usize = 2;

/// Each has an entry for each run of the sample.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Split {
    /// Where the second half starts.
    List(Vec<u32>),
    /// Whether it takes the first branch.
    Alt(Vec<bool>),
    /// Where each round ends.
    Loop(Vec<Vec<u32>>),
}

impl Split {
    /// The cuts after all that the runs start with alike, and before all that they end with alike.
    pub fn common_ends(sample: &Sample) -> impl Iterator<Item = Self> {
        let first = sample[0].0;
        let shortest = sample.iter().map(|(items, _)| items.len()).min().unwrap_or(0);
        let start = (0..shortest)
            .take_while(|&at| sample.iter().all(|(items, _)| items[at] == first[at]))
            .count();
        let end = (1..=shortest)
            .take_while(|&back| {
                sample
                    .iter()
                    .all(|(items, _)| items[items.len() - back] == first[first.len() - back])
            })
            .count();
        let after_start = (start > 0).then(|| vec![start as u32; sample.len()]);
        let before_end =
            (end > 0).then(|| sample.iter().map(|(items, _)| (items.len() - end) as u32).collect());
        after_start.into_iter().chain(before_end).map(Self::List)
    }

    /// The samples of the parts, and the bits that say how the parts make up each run.
    pub fn apply<'a>(&self, sample: &Sample<'a>) -> (Vec<Sample<'a>>, f64) {
        let runs = sample.iter().copied();
        match self {
            Self::List(cuts) => {
                let halves = runs
                    .zip(cuts)
                    .map(|((items, weight), &cut)| (items.split_at(cut as usize), weight));
                let first = halves.clone().map(|((first, _), weight)| (first, weight)).collect();
                (vec![first, halves.map(|((_, second), weight)| (second, weight)).collect()], 0.0)
            }
            Self::Alt(sides) => {
                let [a, b]: [Sample; 2] = [true, false].map(|side| {
                    runs.clone()
                        .zip(sides)
                        .filter(|(_, own)| **own == side)
                        .map(|(run, _)| run)
                        .collect()
                });
                let bits = choice_bits(a.weight(), b.weight());
                (vec![a, b], bits)
            }
            Self::Loop(ends) => {
                let body: Sample = runs
                    .zip(ends)
                    .flat_map(|((items, weight), ends)| {
                        rounds(items, ends).map(move |round| (round, weight))
                    })
                    .collect();
                let bits = choice_bits(body.weight(), sample.weight());
                (vec![body], bits)
            }
        }
    }
}

fn rounds<'a>(items: &'a [u32], ends: &[u32]) -> impl Iterator<Item = &'a [u32]> {
    ends.iter().scan(0, move |start, &end| {
        Some(&items[std::mem::replace(start, end as usize)..end as usize])
    })
}

/// Splits that up to `max_pivots` items suggest, the likeliest first.
pub(super) fn propose(compact: &Compact, max_pivots: usize) -> impl Iterator<Item = Split> + use<> {
    let mut whole = Chain::new(compact.width);
    compact.runs.iter().for_each(|(run, weight)| whole.add(run, *weight));
    let parts = [(); 2].map(|()| Chain::new(compact.width));
    let mut proposer = Proposer {
        runs: &compact.runs,
        width: compact.width,
        max_pivots,
        whole: &whole,
        parts,
        seen: FxHashSet::default(),
        found: Vec::new(),
    };
    proposer.lists();
    proposer.alts();
    proposer.loops();
    proposer.found.sort_by(|a, b| a.0.total_cmp(&b.0));
    proposer.found.into_iter().map(|(_, split)| split)
}

struct Proposer<'a> {
    runs: &'a [(Vec<u32>, u32)],
    width: usize,
    max_pivots: usize,
    whole: &'a Chain,
    parts: [Chain; 2],
    seen: FxHashSet<Split>,
    found: Vec<(f64, Split)>,
}

impl Proposer<'_> {
    fn pivots(&self) -> impl Iterator<Item = u32> + use<> {
        (1..self.width as u32).step_by(self.width.div_ceil(self.max_pivots))
    }

    /// Leaves the counts of the split's parts in `parts`.
    fn guess(&mut self, split: &Split) -> f64 {
        let [first, second] = &mut self.parts;
        first.clear();
        second.clear();
        let mut weights = [0, 0];
        for (index, (run, weight)) in self.runs.iter().enumerate() {
            match split {
                Split::List(cuts) => {
                    first.add(&run[..cuts[index] as usize], *weight);
                    second.add(&run[cuts[index] as usize..], *weight);
                }
                Split::Alt(sides) => {
                    weights[usize::from(sides[index])] += weight;
                    if sides[index] { &mut *first } else { &mut *second }.add(run, *weight);
                }
                Split::Loop(ends) => {
                    weights = [weights[0] + weight, weights[1] + weight * ends[index].len() as u32];
                    rounds(run, &ends[index]).for_each(|round| first.add(round, *weight));
                }
            }
        }
        first.bits() + second.bits() + choice_bits(weights[0], weights[1])
    }

    /// Keeps a split if it is new, and if its parts are smaller than the whole.
    fn offer(&mut self, split: Split) {
        let is_proper = match &split {
            Split::List(cuts) => {
                cuts.iter().any(|&cut| cut > 0)
                    && cuts.iter().zip(self.runs).any(|(&cut, (run, _))| (cut as usize) < run.len())
            }
            Split::Alt(sides) => sides.contains(&true) && sides.contains(&false),
            Split::Loop(ends) => ends.iter().any(|ends| ends.len() > 1),
        };
        if is_proper && !self.seen.contains(&split) {
            self.seen.insert(split.clone());
            let bits = self.guess(&split);
            self.found.push((bits, split));
        }
    }

    fn cut(&mut self, place: impl Fn(&[u32]) -> usize) {
        self.offer(Split::List(self.runs.iter().map(|(run, _)| place(run) as u32).collect()));
    }

    /// For each item, those that can come after it, and those that can come before it.
    fn orders(&self, pivot: u32) -> [Vec<bool>; 2] {
        [true, false].map(|is_forward| {
            let mut reached = vec![false; self.width];
            let mut open = vec![pivot];
            while let Some(item) = open.pop() {
                for other in 1..self.width as u32 {
                    let follows = if is_forward {
                        self.whole.has(item, other)
                    } else {
                        self.whole.has(other, item)
                    };
                    if follows && !std::mem::replace(&mut reached[other as usize], true) {
                        open.push(other);
                    }
                }
            }
            reached
        })
    }

    fn lists(&mut self) {
        self.cut(|run| run.len().min(1));
        self.cut(|run| run.len().saturating_sub(1));
        for pivot in self.pivots() {
            let is_pivot = |&item: &u32| item == pivot;
            for (shift, is_absent_first) in [(0, false), (0, true), (1, false), (1, true)] {
                let place = |found: Option<usize>, run: &[u32]| {
                    found.map_or(if is_absent_first { run.len() } else { 0 }, |at| at + shift)
                };
                self.cut(|run| place(run.iter().position(is_pivot), run));
                self.cut(|run| place(run.iter().rposition(is_pivot), run));
            }
            self.cut(|run| usize::from(run.first() == Some(&pivot)));
            self.cut(|run| run.len() - usize::from(run.last() == Some(&pivot)));
            self.cut(|run| run.iter().take_while(|item| is_pivot(item)).count());
            self.cut(|run| run.len() - run.iter().rev().take_while(|item| is_pivot(item)).count());
            let [after, before] = self.orders(pivot);
            for with_pivot in [false, true] {
                let is_in = |own: &[bool], other: &[bool], item: u32| match with_pivot {
                    true => own[item as usize] || item == pivot,
                    false => own[item as usize] && !other[item as usize],
                };
                self.cut(|run| {
                    run.iter().position(|&item| is_in(&after, &before, item)).unwrap_or(run.len())
                });
                self.cut(|run| {
                    run.iter()
                        .rposition(|&item| is_in(&before, &after, item))
                        .map_or(0, |at| at + 1)
                });
            }
        }
        self.found.sort_by(|a, b| a.0.total_cmp(&b.0));
        let best: Vec<_> =
            self.found.iter().take(CUTS_POLISHED).map(|(_, split)| split.clone()).collect();
        for split in best {
            self.polish(split);
        }
    }

    /// Moves each cut to where the counts of the two halves like it best.
    fn polish(&mut self, split: Split) {
        self.guess(&split);
        for _ in 0..3 {
            let [first, second] = &self.parts;
            let best_cut = |run: &[u32]| {
                // The bits of the whole run, less a sum that no cut changes.
                let mut inner = 0.0;
                let mut best = (f64::INFINITY, 0);
                for cut in 0..=run.len() {
                    let last = if cut > 0 { run[cut - 1] } else { 0 };
                    let next = run.get(cut).copied().unwrap_or(0);
                    inner -= second.step_bits(last, next);
                    let bits = inner + first.step_bits(last, 0) + second.step_bits(0, next);
                    best = if bits < best.0 { (bits, cut) } else { best };
                    inner += first.step_bits(last, next);
                }
                best.1 as u32
            };
            let moved = Split::List(self.runs.iter().map(|(run, _)| best_cut(run)).collect());
            let count = self.found.len();
            self.offer(moved);
            if self.found.len() == count {
                return;
            }
        }
    }

    fn choose(&mut self, is_first: impl Fn(&[u32]) -> bool) {
        let turned = is_first(&self.runs[0].0);
        self.offer(Split::Alt(self.runs.iter().map(|(run, _)| is_first(run) != turned).collect()));
    }

    fn alts(&mut self) {
        self.choose(<[u32]>::is_empty);
        let mut groups: Vec<u32> = (0..self.width as u32).collect();
        for (from, to) in self.whole.steps().filter(|&(from, to)| from > 0 && to > 0) {
            let kept = groups[from as usize];
            let gone = groups[to as usize];
            if kept != gone {
                groups.iter_mut().filter(|group| **group == gone).for_each(|group| *group = kept);
            }
        }
        for pivot in self.pivots() {
            self.choose(|run| {
                run.first().is_some_and(|&item| groups[item as usize] == groups[pivot as usize])
            });
            self.choose(|run| run.first() == Some(&pivot));
            self.choose(|run| run.last() == Some(&pivot));
            self.choose(|run| run.contains(&pivot));
        }
    }

    /// Ends a round between any two items for which `is_seam` holds.
    fn repeat(&mut self, is_seam: impl Fn(u32, u32) -> bool) {
        let ends_of = |run: &[u32]| -> Vec<u32> {
            (1..=run.len())
                .filter(|&end| end == run.len() || is_seam(run[end - 1], run[end]))
                .map(|end| end as u32)
                .collect()
        };
        let ends: Vec<_> = self.runs.iter().map(|(run, _)| ends_of(run)).collect();
        // A round may itself be a few of these pieces.
        for pieces in (2..=6).filter(|&pieces| ends.iter().all(|ends| ends.len() % pieces == 0)) {
            self.offer(Split::Loop(
                ends.iter()
                    .map(|ends| ends.iter().copied().skip(pieces - 1).step_by(pieces).collect())
                    .collect(),
            ));
        }
        self.offer(Split::Loop(ends));
    }

    fn loops(&mut self) {
        let whole = self.whole;
        let starts = |item| whole.has(0, item);
        let ends = |item| whole.has(item, 0);
        self.repeat(|a, b| ends(a) && starts(b));
        self.repeat(|a, b| ends(a) && starts(b) && a != b);
        self.repeat(|a, _| ends(a));
        self.repeat(|_, b| starts(b));
        for pivot in self.pivots().filter(|&pivot| starts(pivot) || ends(pivot)) {
            self.repeat(|a, b| ends(a) && starts(b) && a != pivot);
            self.repeat(|a, b| ends(a) && starts(b) && b != pivot);
        }
        let seams: Vec<_> = whole
            .steps()
            .filter(|&(a, b)| a > 0 && b > 0 && ends(a) && starts(b))
            .take(self.max_pivots)
            .collect();
        for seam in seams {
            self.repeat(|a, b| ends(a) && starts(b) && (a, b) != seam);
        }
    }
}
