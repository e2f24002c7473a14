//! Changes to the steps of a list.

use std::ops::Range;

use super::super::shape::{NOTHING, ShapeId};
use super::{Aim, Proposer, Side, with};

/// The most steps that one change takes together.
const WIDEST_SPAN: usize = 12;

impl Proposer<'_> {
    pub(super) fn change_list(&mut self, steps: &[ShapeId]) {
        for (start, &step) in steps.iter().enumerate() {
            let mut items = self.shapes.items(step);
            self.offer_span(Aim::Fit, start..start + 1, NOTHING);
            if self.shapes.is_item(step) {
                for other in self.likenesses(items) {
                    self.offer_span(Aim::Fit, start..start + 1, other);
                }
            }
            if let Some(&next) = steps.get(start + 1) {
                self.swap([step, next], start..start + 2);
            }
            for end in start + 2..=steps.len().min(start + WIDEST_SPAN) {
                items |= self.shapes.items(steps[end - 1]);
                self.reuse_for_span(items, start..end);
                self.forget_order_of_span(&steps[start..end], start..end);
                self.join(step, Side::After, &steps[start + 1..end], start..end);
                self.join(steps[end - 1], Side::Before, &steps[start..end - 1], start..end);
            }
        }
    }

    /// Offers the list with one part in place of the steps in `span`.
    fn offer_span(&mut self, aim: Aim, span: Range<usize>, part: ShapeId) {
        let mut steps = self.shapes.steps(self.block);
        steps.splice(span, [part]);
        let new = self.shapes.list(&steps);
        self.offer(aim, new);
    }

    /// If the two share an item, `a? b` becomes `b a?`, or `a b?`.
    fn swap(&mut self, [a, b]: [ShapeId; 2], span: Range<usize>) {
        if self.shapes.overlap(a, b) > 0 {
            let traded = [(a, b), (b, a)]
                .map(|(own, other)| self.shapes.with_core(other, self.shapes.core(own)));
            for steps in [[b, a], traded] {
                let swapped = self.shapes.list(&steps);
                self.offer_span(Aim::Fit, span.clone(), swapped);
            }
        }
    }

    /// Takes steps with these items for a use of another block, or for rounds of it.
    fn reuse_for_span(&mut self, items: u128, span: Range<usize>) {
        for other in self.likenesses(items) {
            for part in [other, self.shapes.looped(other)] {
                self.offer_span(Aim::Brevity, span.clone(), part);
            }
        }
    }

    /// `a b? a?` becomes `(a|b)*`, if the first and the last step each share an item with another.
    fn forget_order_of_span(&mut self, steps: &[ShapeId], span: Range<usize>) {
        let recurs = |step: ShapeId| {
            steps.iter().filter(|&&other| self.shapes.overlap(step, other) > 0).count() > 1
        };
        if recurs(steps[0]) && recurs(steps[steps.len() - 1]) {
            let whole = self.shapes.list(steps);
            for keeps_lists in [false, true] {
                let rounds = self.shapes.any_order(whole, keeps_lists);
                self.offer_span(Aim::Brevity, span.clone(), rounds);
            }
        }
    }

    /// Moves steps that may be empty into the block beside them. So `(a|b)? c?` becomes
    /// `((a|b) c?)?`, `(a c?|b)?` or `(a|b|c)?`, and the same with `c` for `c?`.
    fn join(&mut self, host: ShapeId, side: Side, guests: &[ShapeId], span: Range<usize>) {
        if self.shapes.is_item(host) || !guests.iter().all(|&step| self.shapes.may_be_empty(step)) {
            return;
        }
        let guest = self.shapes.list(guests);
        let mut forms = vec![guest, self.shapes.core(guest)];
        forms.dedup();
        let core = self.shapes.core(host);
        let branches = self.shapes.branches(core);
        for guest in forms {
            let either = self.shapes.alt(&[core, guest]);
            let mut cores = vec![self.beside(core, side, guest), either];
            for (index, &branch) in branches.iter().enumerate().filter(|_| branches.len() > 1) {
                let longer = self.beside(branch, side, guest);
                cores.push(self.shapes.alt(&with(&branches, index, longer)));
            }
            let mut joined = vec![self.shapes.alt(&[host, guest]), either];
            joined.extend(cores.into_iter().map(|core| self.shapes.with_core(host, core)));
            joined.into_iter().for_each(|part| self.offer_span(Aim::Fit, span.clone(), part));
        }
    }
}
