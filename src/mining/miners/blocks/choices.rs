//! The bits of the traces, if a program makes each of its choices at random with fixed odds.

use super::bits::{either_bits, log2_factorial};
use super::lattice::Way;
use super::layout::Layout;
use super::reader::Reader;
use super::readings::Readings;
use super::shape::{Shape, ShapeId, Shapes};
use super::tally::{Counts, for_each_body};

/// The chance that every use of a block has odds of its own, as when they depend on the past.
const ALL_APART: f64 = 0.3;
/// Otherwise, the chance that the uses of one block do.
const ONE_APART: f64 = 0.05;
/// The chance that the first round of a loop has odds of its own.
const GUARDED: f64 = 0.15;
/// Saying that a branch in a loop tends to follow itself.
const STREAK_BITS: f64 = 5.0;

/// How often one use of a block went each way. For a choice those are its branches. For an
/// optional part or a loop they are being skipped, being entered, and going round again.
/// They need not be whole numbers where a body has several readings.
type Ways = Vec<f64>;

/// What the choices of some shapes did.
#[derive(Default)]
struct Record {
    /// Each use of a block that has a choice.
    uses: Vec<(ShapeId, Ways)>,
    /// The bits to add to those of the uses, which may be negative.
    correction: f64,
}

/// The program must have all the traces.
pub(super) fn bits(reader: &mut Reader, shapes: &Shapes, program: ShapeId) -> Option<f64> {
    let mut whole = Record::default();
    for_each_body(reader, shapes, program, |reader, layout, bodies, counts| {
        let mut record = Record::of_earliest_readings(shapes, layout, counts);
        if let Some(readings) = Readings::new(reader, shapes, layout, bodies) {
            // Only the earliest readings allow for streaks, so they may still take fewer bits.
            let mut other = Record::of_all_readings(shapes, layout, &readings);
            if other.bits(shapes) < record.bits(shapes) {
                record = other;
            }
        }
        whole.uses.extend(record.uses);
        whole.correction += record.correction;
    })?;
    Some(whole.bits(shapes))
}

impl Record {
    fn of_earliest_readings(shapes: &Shapes, layout: &Layout, counts: &[Counts]) -> Self {
        let count = |node: usize, way| match way {
            Way::Chosen => counts[node].runs,
            Way::Skipped => counts[node].skips,
            Way::Entered | Way::Left => counts[node + 1].runs - counts[node].repeats,
            Way::Repeated => counts[node].repeats,
        };
        let mut record = Self::default();
        for (index, node) in layout.nodes.iter().enumerate() {
            let Some(ways) = ways(shapes, layout, index, |node, way| count(node, way).into())
            else {
                continue;
            };
            if let Shape::Loop(body) = shapes[node.shape]
                && let Shape::Alt(_) = shapes[body]
            {
                let branches = Vec::from_iter(layout.parts(index + 1).map(|part| counts[part]));
                record.correction -= saved_by_streaks(ways.clone(), &branches);
            }
            if counts[index].is_shadowed && matches!(shapes[node.shape], Shape::Opt(_)) {
                // The use before it gets all the runs that either could have, so their odds differ.
                record.correction += ways_bits(&ways);
            } else {
                record.uses.push((node.shape, ways));
            }
        }
        record
    }

    fn of_all_readings(shapes: &Shapes, layout: &Layout, readings: &Readings) -> Self {
        let uses = layout.nodes.iter().enumerate().filter_map(|(index, node)| {
            Some((node.shape, ways(shapes, layout, index, |node, way| readings.count(node, way))?))
        });
        Self { uses: uses.collect(), correction: -readings.spare_bits }
    }

    fn bits(&mut self, shapes: &Shapes) -> f64 {
        self.uses.sort_by_key(|&(shape, _)| shape);
        bits_of_uses(shapes, &self.uses) + self.correction
    }
}

/// Items and lists have no choice, and so no ways.
fn ways(
    shapes: &Shapes,
    layout: &Layout,
    node: usize,
    count: impl Fn(usize, Way) -> f64,
) -> Option<Ways> {
    let own = |ways: &[Way]| Some(ways.iter().map(|&way| count(node, way)).collect());
    match shapes[layout.nodes[node].shape] {
        Shape::Item(..) | Shape::List(_) => None,
        Shape::Alt(_) => Some(layout.parts(node).map(|part| count(part, Way::Chosen)).collect()),
        Shape::Opt(_) => own(&[Way::Skipped, Way::Entered]),
        Shape::Loop(_) => own(&[Way::Skipped, Way::Entered, Way::Repeated]),
    }
}

/// The uses of a block are next to each other. They may share their odds, or each have their own.
fn bits_of_uses(shapes: &Shapes, uses: &[(ShapeId, Ways)]) -> f64 {
    let mut all_apart = 0.0;
    let mut mostly_shared = 0.0;
    for uses in uses.chunk_by(|a, b| a.0 == b.0) {
        let bits = if let Shape::Loop(_) = shapes[uses[0].0] { loop_bits } else { ways_bits };
        let apart = uses.iter().map(|(_, ways)| bits(ways)).sum();
        all_apart += apart;
        if uses.len() == 1 {
            mostly_shared += apart;
            continue;
        }
        let total = |way: usize| uses.iter().map(|(_, ways)| ways[way]).sum();
        let shared = bits(&Vec::from_iter((0..uses[0].1.len()).map(total)));
        mostly_shared += either_bits(shared, apart, ONE_APART);
    }
    either_bits(mostly_shared, all_apart, ALL_APART)
}

/// The bits that say which way was taken each time, if all odds are equally likely beforehand.
fn ways_bits(ways: &[f64]) -> f64 {
    let others = (ways.len() - 1) as f64;
    let orders: f64 = ways.iter().map(|&count| log2_factorial(count)).sum();
    log2_factorial(ways.iter().sum::<f64>() + others) - log2_factorial(others) - orders
}

fn loop_bits(ways: &[f64]) -> f64 {
    let [skips, entries, repeats] = [ways[0], ways[1], ways[2]];
    let steady = ways_bits(&[skips + entries, entries + repeats]);
    let guarded = ways_bits(&[skips, entries]) + ways_bits(&[entries, repeats]);
    either_bits(steady, guarded, GUARDED)
}

/// The bits that a loop over a choice saves if some branches tend to follow themselves. They do
/// if they are loops too, which a shape does not show since it has the same runs without.
fn saved_by_streaks(mut rounds: Ways, branches: &[Counts]) -> f64 {
    let mut chosen = Vec::from_iter(branches.iter().map(|branch| f64::from(branch.runs)));
    let plain = loop_bits(&rounds) + ways_bits(&chosen);
    let mut least = plain;
    let mut streaks = 0.0;
    for (index, branch) in branches.iter().enumerate() {
        let stays = f64::from(branch.stays);
        rounds[2] -= stays;
        chosen[index] -= stays;
        let streak = STREAK_BITS + ways_bits(&[stays, chosen[index]]);
        let bits = streaks + streak + loop_bits(&rounds) + ways_bits(&chosen);
        if bits < least {
            least = bits;
            streaks += streak;
        } else {
            rounds[2] += stays;
            chosen[index] += stays;
        }
    }
    plain - least
}
