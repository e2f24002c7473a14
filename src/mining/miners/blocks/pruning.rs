//! Taking out of a program what its traces never use.

use rustc_hash::{FxHashMap, FxHashSet};

use super::reader::Reader;
use super::shape::{NOTHING, Shape, ShapeId, Shapes};
use super::tally::for_each_body;

/// Drops the parts that never ran. A loop that never went round again becomes an optional part,
/// and one of those that was never skipped becomes what is inside it.
///
/// The program must have all the traces.
pub(super) fn pruned(reader: &mut Reader, shapes: &mut Shapes, program: ShapeId) -> ShapeId {
    // Each block with each of its parts that ran.
    let mut ran = FxHashSet::default();
    let mut skipped = FxHashSet::default();
    let mut repeated = FxHashSet::default();
    let walked = for_each_body(reader, shapes, program, |_, layout, _, counts| {
        for (index, (node, own)) in layout.nodes.iter().zip(counts).enumerate() {
            let parts = layout.parts(index).filter(|&part| counts[part].runs > 0);
            ran.extend(parts.map(|part| (node.shape, layout.nodes[part].shape)));
            skipped.extend((own.skips > 0 || own.is_shadowed).then_some(node.shape));
            repeated.extend((own.repeats > 0).then_some(node.shape));
        }
    });
    if walked.is_none() {
        return program;
    }
    let mut done = FxHashMap::default();
    for id in shapes.within(program) {
        let is_choice = !matches!(shapes[id], Shape::Item(..) | Shape::List(_));
        let parts = shapes[id].parts().iter().filter(|&&it| !is_choice || ran.contains(&(id, it)));
        let parts = Vec::from_iter(parts.map(|part| done[part]));
        let new =
            match shapes[id] {
                _ if is_choice && parts.is_empty() => NOTHING,
                Shape::Opt(_) | Shape::Loop(_) if !repeated.contains(&id) => {
                    if skipped.contains(&id) { shapes.optional(parts[0]) } else { parts[0] }
                }
                _ => shapes.with_parts(id, &parts),
            };
        done.insert(id, new);
    }
    done[&program]
}
