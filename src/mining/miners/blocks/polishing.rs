//! Improving a whole program by small changes, for as long as they save bits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::choices;
use super::forest::Forest;
use super::lengths::Lengths;
use super::prices::Pricer;
use super::program::Program;
use super::pruning::pruned;
use super::reader::Reader;
use super::rewrites::{Aim, Rewrite, propose};
use super::shape::{ShapeId, Shapes};
use crate::base::budget::{Budget, Exhausted};

/// A larger program stays as it is, since each block is compared with each other.
const MAX_BLOCKS: usize = 1000;
/// Steps of work for each label of the traces, and at most.
const ALLOWANCE_PER_LABEL: usize = 4000;
const MAX_ALLOWANCE: usize = 12_000_000;
/// The steps of work that it takes to make and price one changed program.
const WORK_PER_REWRITE: usize = 200;
/// Smaller savings may be errors of rounding.
const LEAST_SAVING: f64 = 0.01;
/// A rewrite that costs more bits than this is not tried again.
const HOPELESS_BITS: f64 = 8.0;
/// A rewrite that aims at brevity is rated only if it adds at most this to the program's price.
const PRICE_SLACK: f64 = 2.0;
/// A way of drawing is not tried if it starts with this many times the bits of the other.
const HOPELESS_RATIO: f64 = 1.5;
/// It is given up if it would not catch up in this many rounds at its present pace.
const ROUNDS_TO_CATCH_UP: f64 = 4.0;

/// How the traces may have been drawn from the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Drawing {
    ByChoices,
    ByLength,
}

/// A program, and the bits that describe it and the traces under a way of drawing.
#[derive(Clone, Copy)]
struct Rated {
    root: ShapeId,
    drawing: Drawing,
    /// They are infinite if the program lacks a trace, or is too large to rate.
    bits: f64,
}

impl Rated {
    fn or_better(self, other: Self) -> Self {
        if other.bits < self.bits - LEAST_SAVING { other } else { self }
    }
}

struct Polisher<'a> {
    shapes: &'a mut Shapes,
    budget: &'a Budget,
    reader: Reader<'a>,
    pricer: Pricer,
    lengths: Lengths,
    known: FxHashMap<(ShapeId, Drawing), f64>,
    /// The most steps of work.
    allowance: usize,
}

/// The program keeps all its traces. The forest must have no namesakes.
pub(super) fn polish(
    program: &mut Program,
    forest: &Forest,
    budget: &Budget,
) -> Result<(), Exhausted> {
    let Program { shapes, root } = program;
    if shapes.is_fixed(*root) || shapes.within(*root).len() > MAX_BLOCKS {
        return Ok(());
    }
    let lengths = Lengths::new(forest);
    let mut polisher = Polisher {
        shapes,
        budget,
        reader: Reader::new(forest),
        pricer: Pricer::default(),
        allowance: MAX_ALLOWANCE.min(ALLOWANCE_PER_LABEL.saturating_mul(lengths.size())),
        lengths,
        known: FxHashMap::default(),
    };
    let mut drafts =
        [polisher.rate(*root, Drawing::ByChoices)?, polisher.rate(*root, Drawing::ByLength)?];
    drafts.sort_by(|a, b| a.bits.total_cmp(&b.bits));
    let mut best = drafts[0];
    for draft in drafts {
        if draft.bits < HOPELESS_RATIO * best.bits {
            let start = draft.or_better(polisher.rate(best.root, draft.drawing)?);
            best = best.or_better(polisher.climb(start, best.bits)?);
        }
    }
    *root = best.root;
    Ok(())
}

impl Polisher<'_> {
    fn rate(&mut self, root: ShapeId, drawing: Drawing) -> Result<Rated, Exhausted> {
        if let Some(&bits) = self.known.get(&(root, drawing)) {
            return Ok(Rated { root, drawing, bits });
        }
        let work_before = self.reader.work;
        let trace_bits = match drawing {
            _ if !self.reader.has_all_traces(self.shapes, root) => None,
            Drawing::ByChoices => choices::bits(&mut self.reader, self.shapes, root),
            Drawing::ByLength => self.lengths.bits(&mut self.reader, self.shapes, root),
        };
        let bits =
            trace_bits.map_or(f64::INFINITY, |bits| bits + self.pricer.bits(self.shapes, root));
        self.known.insert((root, drawing), bits);
        self.budget.spend(self.reader.work - work_before)?;
        self.budget.hold(self.shapes.bytes() + self.reader.bytes() + self.lengths.bytes())?;
        Ok(Rated { root, drawing, bits })
    }

    fn is_worn_out(&self) -> bool {
        self.reader.work > self.allowance
    }

    fn apply(&mut self, rewrite: Rewrite, root: ShapeId) -> Result<ShapeId, Exhausted> {
        self.reader.work += WORK_PER_REWRITE;
        self.budget.spend(WORK_PER_REWRITE)?;
        let root = rewrite.apply(self.shapes, root);
        if !rewrite.replaces_loop(self.shapes) {
            return Ok(root);
        }
        // What takes the place of a loop often has more than the traces need, and saves bits only
        // without that.
        let work_before = self.reader.work;
        let is_sound = self.reader.has_all_traces(self.shapes, root);
        let root = if is_sound { pruned(&mut self.reader, self.shapes, root) } else { root };
        self.budget.spend(self.reader.work - work_before)?;
        Ok(root)
    }

    /// Goes on in rounds until no rewrite saves bits, or `rival_bits` seem out of reach.
    fn climb(&mut self, mut best: Rated, rival_bits: f64) -> Result<Rated, Exhausted> {
        let mut hopeless = FxHashSet::default();
        while !self.is_worn_out() {
            let bits_before = best.bits;
            for rewrite in self.savings(best, &mut hopeless)? {
                let root = self.apply(rewrite, best.root)?;
                best = best.or_better(self.rate(root, best.drawing)?);
            }
            let pace = bits_before - best.bits;
            if pace == 0.0 || best.bits - ROUNDS_TO_CATCH_UP * pace > rival_bits {
                break;
            }
        }
        Ok(best)
    }

    /// The rewrites that each save bits alone, the best first.
    fn savings(
        &mut self,
        from: Rated,
        hopeless: &mut FxHashSet<Rewrite>,
    ) -> Result<Vec<Rewrite>, Exhausted> {
        let price = self.pricer.bits(self.shapes, from.root);
        let rewrites = propose(self.shapes, from.root, self.budget)?;
        self.reader.work += rewrites.len();
        let mut savings = Vec::new();
        for rewrite in rewrites {
            if self.is_worn_out() || hopeless.contains(&rewrite) {
                continue;
            }
            let root = self.apply(rewrite, from.root)?;
            let is_dear = rewrite.aim == Aim::Brevity
                && self.pricer.bits(self.shapes, root) > price + PRICE_SLACK;
            let bits = if is_dear { f64::INFINITY } else { self.rate(root, from.drawing)?.bits };
            if bits < from.bits - LEAST_SAVING {
                savings.push((bits, rewrite));
            } else if bits > from.bits + HOPELESS_BITS {
                hopeless.insert(rewrite);
            }
        }
        savings.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(savings.into_iter().map(|(_, rewrite)| rewrite).collect())
    }
}
