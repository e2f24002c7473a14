//! Shapes that have all the runs of others, and say what those have in common only once.

use super::shape::{Shape, ShapeId, Shapes};

impl Shapes {
    /// A loop over the items of a shape, in any order. With `keeps_lists`, a list with three or
    /// more items among its own steps stays whole.
    pub fn any_order(&mut self, id: ShapeId, keeps_lists: bool) -> ShapeId {
        let mut branches: Vec<ShapeId> = Vec::new();
        let mut open = vec![id];
        while let Some(part) = open.pop() {
            let is_whole = match &self[part] {
                Shape::Item(..) => true,
                Shape::List(steps) => {
                    keeps_lists && steps.iter().filter(|&&step| self.is_item(step)).count() > 2
                }
                _ => false,
            };
            if !is_whole {
                open.extend(self[part].parts());
            } else if let Some(at) =
                branches.iter().position(|&other| self.items(other) == self.items(part))
            {
                branches[at] = self.merged(branches[at], part);
            } else {
                branches.push(part);
            }
        }
        let body = self.alt(&branches);
        self.looped(body)
    }

    /// The choice between two shapes, with the steps that both start or end with outside it.
    pub fn factored(&mut self, a: ShapeId, b: ShapeId) -> ShapeId {
        let [a, b] = [a, b].map(|list| self.steps(list));
        let start = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
        let end = a[start..]
            .iter()
            .rev()
            .zip(b[start..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        let between = self.either_list(&a[start..a.len() - end], &b[start..b.len() - end]);
        self.list(&[&a[..start], &[between], &a[a.len() - end..]].concat())
    }

    /// One shape with the runs of both. It has choices only where they differ.
    pub fn merged(&mut self, a: ShapeId, b: ShapeId) -> ShapeId {
        match (&self[a], &self[b]) {
            _ if a == b => a,
            _ if self.overlap(a, b) == 0 => self.alt(&[a, b]),
            (&Shape::Item(item, first), &Shape::Item(other, second)) if item == other => {
                let body = self.merged(first, second);
                self.item(item, body)
            }
            (Shape::Item(..), Shape::Item(..)) => self.alt(&[a, b]),
            (Shape::List(_), _) if self.is_one_step_of(b, a) => self.aligned(a, b),
            (_, Shape::List(_)) if self.is_one_step_of(a, b) => self.aligned(a, b),
            (Shape::Loop(_), _) | (_, Shape::Loop(_)) => {
                let body = self.merged(self.core(a), self.core(b));
                self.looped(body)
            }
            (Shape::Opt(_), _) | (_, Shape::Opt(_)) => {
                let inner = self.merged(self.core(a), self.core(b));
                self.optional(inner)
            }
            (Shape::Alt(_), _) | (_, Shape::Alt(_)) => self.merged_branches(a, b),
            _ => self.aligned(a, b),
        }
    }

    /// Whether one step of a list has all that a shape shares with the list, and the list has more.
    fn is_one_step_of(&self, shape: ShapeId, list: ShapeId) -> bool {
        let shared = self.overlap(shape, list);
        self.items(list) & !self.items(shape) != 0
            && self[list].parts().iter().any(|&step| self.overlap(shape, step) == shared)
    }

    /// Merges each branch of `b` with the branch of `a` that is most like it.
    fn merged_branches(&mut self, a: ShapeId, b: ShapeId) -> ShapeId {
        let own = self.branches(a);
        let mut branches = own.clone();
        let mut is_taken = vec![false; own.len()];
        for other in self.branches(b) {
            let free =
                (0..own.len()).filter(|&at| !is_taken[at] && self.overlap(own[at], other) > 0);
            match free.max_by_key(|&at| (own[at] == other, self.overlap(own[at], other))) {
                Some(at) => {
                    is_taken[at] = true;
                    branches[at] = self.merged(own[at], other);
                }
                None => branches.push(other),
            }
        }
        self.alt(&branches)
    }

    /// Pairs up steps so that they share the most items. What lies between pairs becomes a choice.
    fn aligned(&mut self, a: ShapeId, b: ShapeId) -> ShapeId {
        let [a, b] = [a, b].map(|list| self.steps(list));
        // The most items that the steps from these two indices on can share.
        let mut shared = vec![vec![0; b.len() + 1]; a.len() + 1];
        for i in (0..a.len()).rev() {
            for j in (0..b.len()).rev() {
                let paired = self.overlap(a[i], b[j]) + shared[i + 1][j + 1];
                shared[i][j] = paired.max(shared[i + 1][j]).max(shared[i][j + 1]);
            }
        }
        let mut steps = Vec::new();
        let (mut i, mut j) = (0, 0);
        let mut unpaired = (0, 0);
        while shared[i][j] > 0 {
            let overlap = self.overlap(a[i], b[j]);
            if overlap > 0 && shared[i][j] == overlap + shared[i + 1][j + 1] {
                steps.push(self.either_list(&a[unpaired.0..i], &b[unpaired.1..j]));
                steps.push(self.merged(a[i], b[j]));
                (i, j) = (i + 1, j + 1);
                unpaired = (i, j);
            } else if shared[i][j] == shared[i + 1][j] {
                i += 1;
            } else {
                j += 1;
            }
        }
        steps.push(self.either_list(&a[unpaired.0..], &b[unpaired.1..]));
        self.list(&steps)
    }

    fn either_list(&mut self, a: &[ShapeId], b: &[ShapeId]) -> ShapeId {
        let branches = [self.list(a), self.list(b)];
        self.alt(&branches)
    }
}
