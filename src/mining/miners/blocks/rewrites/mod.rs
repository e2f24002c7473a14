//! Small changes to a program. They need not keep its traces, as each is checked afterwards.
//!
//! Comments write `a?` for an optional part, `a*` for a loop and `a|b` for a choice.

mod branches;
mod lists;

use std::mem::discriminant;

use rustc_hash::FxHashMap;

use super::shape::{NOTHING, Shape, ShapeId, Shapes};
use crate::base::budget::{Budget, Exhausted};

/// The most blocks that one block is taken for another use of.
const MAX_LIKENESSES: usize = 24;
/// The most rounds that a loop is written out to.
const MAX_UNROLLED: usize = 4;

/// How a rewrite may save bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Aim {
    /// It mostly adds runs, so it must make the program shorter.
    Brevity,
    /// It may make the traces likelier.
    Fit,
}

/// Replaces one or two blocks with another, wherever they are used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Rewrite {
    old: [ShapeId; 2],
    new: ShapeId,
    pub aim: Aim,
}

impl Rewrite {
    pub fn apply(self, shapes: &mut Shapes, program: ShapeId) -> ShapeId {
        self.replace(shapes, program, &mut FxHashMap::default())
    }

    pub fn replaces_loop(self, shapes: &Shapes) -> bool {
        matches!(shapes[self.old[0]], Shape::Loop(_))
    }

    fn replace(
        self,
        shapes: &mut Shapes,
        id: ShapeId,
        done: &mut FxHashMap<ShapeId, ShapeId>,
    ) -> ShapeId {
        if self.old.contains(&id) {
            return self.new;
        }
        // A shape has a higher number than its parts.
        if self.old.iter().all(|&old| id < old) || shapes[id].parts().is_empty() {
            return id;
        }
        if let Some(&new) = done.get(&id) {
            return new;
        }
        let mut parts = shapes[id].parts().to_vec();
        parts.iter_mut().for_each(|part| *part = self.replace(shapes, *part, done));
        let new = if parts == shapes[id].parts() { id } else { shapes.with_parts(id, &parts) };
        done.insert(id, new);
        new
    }
}

pub(super) fn propose(
    shapes: &mut Shapes,
    program: ShapeId,
    budget: &Budget,
) -> Result<Vec<Rewrite>, Exhausted> {
    let blocks = shapes.within(program);
    let mut uses = FxHashMap::<ShapeId, usize>::default();
    for &part in blocks.iter().flat_map(|&block| shapes[block].parts()) {
        *uses.entry(part).or_default() += 1;
    }
    let mut proposer = Proposer { shapes, blocks: &blocks, block: program, found: Vec::new() };
    for &block in &blocks {
        let found_before = proposer.found.len();
        proposer.block = block;
        for new in variants(proposer.shapes, block) {
            proposer.offer(Aim::Fit, new);
        }
        proposer.change_parts(|part| uses[&part] > 1);
        proposer.forget_order();
        proposer.reuse_another();
        proposer.merge_with_another();
        match proposer.shapes[block].clone() {
            Shape::Item(..) => {}
            Shape::List(steps) => proposer.change_list(&steps),
            Shape::Alt(_) | Shape::Opt(_) => proposer.change_choice(),
            Shape::Loop(body) => proposer.change_loop(body),
        }
        budget.spend(blocks.len() + 20 * (proposer.found.len() - found_before))?;
        budget.hold(proposer.shapes.bytes() + size_of_val(&proposer.found[..]))?;
    }
    Ok(proposer.found)
}

/// The block as one that runs more often or less, or lacks a branch.
fn variants(shapes: &mut Shapes, block: ShapeId) -> Vec<ShapeId> {
    let mut variants = Vec::new();
    match shapes[block] {
        Shape::Item(..) | Shape::List(_) | Shape::Alt(_) => {}
        Shape::Opt(inner) => variants.extend([NOTHING, inner, shapes.looped(inner)]),
        Shape::Loop(inner) => {
            variants.extend([NOTHING, inner, shapes.list(&[inner, block])]);
            let once = shapes.optional(inner);
            variants.extend((1..=MAX_UNROLLED).map(|rounds| shapes.list(&vec![once; rounds])));
        }
    }
    let branches = shapes.branches(shapes.core(block));
    for index in (0..branches.len()).filter(|_| branches.len() > 1) {
        let rest = shapes.alt(&without(&branches, index));
        variants.push(shapes.with_core(block, rest));
    }
    variants
}

fn without(parts: &[ShapeId], index: usize) -> Vec<ShapeId> {
    [&parts[..index], &parts[index + 1..]].concat()
}

fn with(parts: &[ShapeId], index: usize, part: ShapeId) -> Vec<ShapeId> {
    [&parts[..index], &[part], &parts[index + 1..]].concat()
}

/// Which side of a block something goes to.
#[derive(Clone, Copy)]
enum Side {
    Before,
    After,
}

struct Proposer<'a> {
    shapes: &'a mut Shapes,
    /// All blocks of the program.
    blocks: &'a [ShapeId],
    /// The one that is being changed.
    block: ShapeId,
    found: Vec<Rewrite>,
}

impl Proposer<'_> {
    fn offer(&mut self, aim: Aim, new: ShapeId) {
        if new != self.block {
            self.found.push(Rewrite { old: [self.block; 2], new, aim });
        }
    }

    fn beside(&mut self, block: ShapeId, side: Side, other: ShapeId) -> ShapeId {
        match side {
            Side::Before => self.shapes.list(&[other, block]),
            Side::After => self.shapes.list(&[block, other]),
        }
    }

    /// `a`, `a?` and `a*`.
    fn forms(&mut self, block: ShapeId) -> [ShapeId; 3] {
        [block, self.shapes.optional(block), self.shapes.looped(block)]
    }

    /// Changes one use of a block that has several, and makes a loop of a branch.
    fn change_parts(&mut self, is_shared: impl Fn(ShapeId) -> bool) {
        let parts = self.shapes[self.block].parts().to_vec();
        for (index, &part) in parts.iter().enumerate() {
            let mut changed = Vec::new();
            if is_shared(part) {
                changed = variants(self.shapes, part);
                if let Shape::Item(item, body) = self.shapes[part] {
                    let bodies = variants(self.shapes, body);
                    changed.extend(bodies.into_iter().map(|body| self.shapes.item(item, body)));
                }
            }
            if let Shape::Alt(_) = self.shapes[self.block] {
                changed.push(self.shapes.looped(part));
            }
            for part in changed {
                let new = self.shapes.with_parts(self.block, &with(&parts, index, part));
                self.offer(Aim::Fit, new);
            }
        }
    }

    /// `a? b* a?` becomes `(a|b)*`.
    fn forget_order(&mut self) {
        if !self.shapes.is_item(self.block) && !self.shapes.is_fixed(self.block) {
            for keeps_lists in [false, true] {
                let new = self.shapes.any_order(self.block, keeps_lists);
                self.offer(Aim::Brevity, new);
            }
        }
    }

    /// The other blocks of the program that have all these items, and about as many more at most.
    fn likenesses(&self, items: u128) -> Vec<ShapeId> {
        let is_like = |&other: &ShapeId| {
            let own = self.shapes.items(other);
            other != self.block
                && own & items == items
                && own.count_ones() <= 2 * items.count_ones() + 1
        };
        self.blocks.iter().copied().filter(is_like).take(MAX_LIKENESSES).collect()
    }

    /// Takes the block for another use of one that is like it.
    fn reuse_another(&mut self) {
        let is_item = self.shapes.is_item(self.block);
        for other in self.likenesses(self.shapes.items(self.block)) {
            if !is_item && self.shapes.core(other) == other {
                self.forms(other).into_iter().for_each(|form| self.offer(Aim::Brevity, form));
            } else if !is_item || self.shapes.is_item(other) {
                self.offer(Aim::Brevity, other);
            }
        }
    }

    /// Takes the block and another for two uses of one, each of which showed only a part of it.
    fn merge_with_another(&mut self) {
        let (block, shapes) = (self.block, &*self.shapes);
        let is_alike = |&other: &ShapeId| {
            let all = (shapes.items(block) | shapes.items(other)).count_ones();
            other < block
                && discriminant(&shapes[block]) == discriminant(&shapes[other])
                && 2 * shapes.overlap(block, other) >= all
        };
        let others = self.blocks.iter().copied().filter(is_alike).take(MAX_LIKENESSES);
        for other in Vec::from_iter(others) {
            let new = self.shapes.merged(block, other);
            self.found.push(Rewrite { old: [block, other], new, aim: Aim::Brevity });
        }
    }
}
