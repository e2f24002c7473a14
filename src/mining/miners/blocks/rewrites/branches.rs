//! Changes to the branches of a choice, or of the choice inside a loop.

use super::super::shape::{NOTHING, Shape, ShapeId};
use super::{Aim, Proposer, Side, with, without};

impl Proposer<'_> {
    /// An optional part counts as a choice with an empty branch.
    pub(super) fn change_choice(&mut self) {
        let branches = self.shapes.ways(self.block);
        for index in 0..branches.len() {
            self.merge_with_earlier(&branches, index);
            self.move_ends_out(&branches, index);
            self.loop_over_kin(&branches, index);
        }
    }

    fn offer_choice(&mut self, branches: &[ShapeId]) {
        let new = self.shapes.alt(branches);
        self.offer(Aim::Fit, new);
    }

    /// `a b|a c` becomes `a (b|c)`.
    fn merge_with_earlier(&mut self, branches: &[ShapeId], index: usize) {
        let branch = branches[index];
        for (earlier, &other) in branches[..index].iter().enumerate() {
            if self.shapes.overlap(branch, other) > 0 {
                for both in [self.shapes.merged(other, branch), self.shapes.factored(other, branch)]
                {
                    self.offer_choice(&with(&without(branches, index), earlier, both));
                }
            }
        }
    }

    /// `a b|c` becomes `(a|c) b?`, or `a? (b|c)`. A whole branch may move out too.
    fn move_ends_out(&mut self, branches: &[ShapeId], index: usize) {
        let steps = self.shapes.steps(branches[index]);
        for cut in 0..=steps.len() {
            let [start, end] = [&steps[..cut], &steps[cut..]].map(|part| self.shapes.list(part));
            let moves = [(start, Side::Before, end), (end, Side::After, start)];
            for (moved, side, kept) in moves.into_iter().filter(|&(moved, ..)| moved != NOTHING) {
                let moved = self.optional_or_rounds(moved);
                let mut rests = vec![with(branches, index, kept)];
                rests.extend((kept == NOTHING).then(|| without(branches, index)));
                for rest in rests {
                    let rest = self.shapes.alt(&rest);
                    let new = self.beside(rest, side, moved);
                    self.offer(Aim::Brevity, new);
                }
            }
        }
    }

    /// `a a` becomes `a*`, and `a b` becomes `(a b)?`.
    fn optional_or_rounds(&mut self, part: ShapeId) -> ShapeId {
        let steps = self.shapes.steps(part);
        let core = self.shapes.core(steps[0]);
        if steps.len() > 1 && steps.iter().all(|&step| self.shapes.core(step) == core) {
            self.shapes.looped(core)
        } else {
            self.shapes.optional(part)
        }
    }

    /// Makes one loop of a branch and those that share an item with it, so `a b a|a|c` becomes
    /// `(a|b)*|c`. A branch that is a loop may also take in another, so `a*|b|c` does too.
    fn loop_over_kin(&mut self, branches: &[ShapeId], index: usize) {
        let branch = branches[index];
        let is_kin = |other: &ShapeId| *other == NOTHING || self.shapes.overlap(branch, *other) > 0;
        let (kin, rest): (Vec<_>, Vec<_>) = branches.iter().copied().partition(is_kin);
        if branches.len() <= 2 || self.shapes.is_item(branch) || rest.is_empty() {
            return;
        }
        let kin = self.shapes.alt(&kin);
        let rounds = self.shapes.any_order(kin, true);
        if let Shape::Loop(_) = self.shapes[branch] {
            for (index, &other) in rest.iter().enumerate() {
                let either = self.shapes.alt(&[other, rounds]);
                let wider = self.shapes.looped(either);
                self.offer_choice(&with(&rest, index, wider));
            }
        }
        let new = self.shapes.alt(&[&rest[..], &[rounds]].concat());
        self.offer(Aim::Brevity, new);
    }

    pub(super) fn change_loop(&mut self, body: ShapeId) {
        let branches = self.shapes.branches(body);
        if branches.len() > 1 {
            // `(a|b|c)*` becomes `a*|b*|c*`.
            let loops = Vec::from_iter(branches.iter().map(|&branch| self.shapes.looped(branch)));
            self.offer_choice(&loops);
        }
        for (index, &branch) in branches.iter().enumerate() {
            if branches.len() > 1 {
                let rest = self.shapes.alt(&without(&branches, index));
                self.move_out_of_loop(rest, branch);
                let repeated = self.shapes.looped(branch);
                self.offer_choice(&[rest, repeated]);
                if branches.len() > 2 {
                    self.move_out_of_loop(branch, rest);
                }
            }
            for [kept, moved] in self.namesakes(branch) {
                let rest = self.shapes.alt(&with(&branches, index, kept));
                self.move_out_of_loop(rest, moved);
            }
        }
    }

    /// `(a|b)*` becomes `a*|b`, `a* b` or `b a*`, and the same with `b?` or `b*`.
    fn move_out_of_loop(&mut self, kept: ShapeId, moved: ShapeId) {
        let rounds = self.shapes.looped(kept);
        for form in self.forms(moved) {
            self.offer_choice(&[rounds, form]);
            for side in [Side::Before, Side::After] {
                let new = self.beside(rounds, side, form);
                self.offer(Aim::Fit, new);
            }
        }
    }

    /// The ways to take a call for two with the same label, one of which has one branch of its body.
    fn namesakes(&mut self, call: ShapeId) -> Vec<[ShapeId; 2]> {
        let Shape::Item(item, body) = self.shapes[call] else { return Vec::new() };
        let branches = self.shapes.ways(body);
        let mut pairs = Vec::new();
        for (index, &branch) in branches.iter().enumerate().filter(|_| branches.len() > 1) {
            let rest = self.shapes.alt(&without(&branches, index));
            pairs.push([rest, branch].map(|body| self.shapes.item(item, body)));
        }
        pairs
    }
}
