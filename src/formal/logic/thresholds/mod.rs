//! The numbers and sizes at which formulas change their minds, which a finite scope must pass.
//!
//! Values that are compared with each other form a class, and each number in a formula is a
//! threshold of its class alone. So `#q ≤ max` and `max = 7` ask for sets of more than 7 members,
//! while `price ≤ 1000` asks for no large set.

mod arithmetic;
mod shapes;
mod survey;
mod ties;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use self::arithmetic::{Numbers, Operand, Operation, propagate};
use self::shapes::{Node, Shape};
use self::survey::Count;
pub use self::survey::Survey;
use super::{Expr, Slot};

/// A set that a scope would cut, with the largest size that one formula compares it with.
#[derive(Debug)]
pub struct Counted {
    pub set: Expr,
    pub size: u64,
    /// The scoped carrier sets that its members are made of.
    pub carriers: BTreeSet<u32>,
}

#[derive(Debug, Default)]
pub struct Thresholds {
    /// These are the stated sizes of sets and sequences that a scope would cut.
    pub sizes: BTreeSet<u64>,
    pub counted: Vec<Counted>,
    /// The numbers that the size of a whole carrier set is compared with.
    pub carrier_sizes: BTreeSet<u64>,
    /// The thresholds of each name that holds integers of which only some are tried.
    pub integers: BTreeMap<Slot, BTreeSet<i64>>,
    /// The thresholds in `integers`, without those that arithmetic leads to.
    pub written_integers: BTreeMap<Slot, BTreeSet<i64>>,
    /// Integers that are needed all together, to fill a set.
    pub runs: Vec<RangeInclusive<i64>>,
}

impl Survey {
    pub fn thresholds(mut self) -> Thresholds {
        let written = self.written_numbers();
        let numbers = self.through_arithmetic(written.clone());
        let shapes = &mut self.shapes;
        let mut classes =
            |nodes: &[Node]| BTreeSet::from_iter(nodes.iter().map(|&it| shapes.class(it)));
        let unbounded = classes(&self.unbounded);
        let positions = classes(&self.positions);
        let carrier_counts = classes(&self.carrier_counts);
        let mut found = Thresholds::default();
        let ends = |class: &Node| {
            let known = numbers.get(class);
            [known.and_then(BTreeSet::first), known.and_then(BTreeSet::last)]
                .map(|it| it.map_or(0, |it| *it))
        };
        let sizes = |class: &Node| {
            numbers.get(class).into_iter().flatten().filter_map(|&size| u64::try_from(size).ok())
        };
        let cut = self.groups_that_a_scope_cuts(&positions, &unbounded);
        for Count { set, size, member, is_incidental } in std::mem::take(&mut self.counts) {
            let count = self.shapes.class(size);
            let size = ends(&count)[1].max(0);
            let leaves = self.shapes.leaves(member);
            let index = self.index(member);
            let is_sequence = index.is_some_and(|it| positions.contains(&it));
            let may_be_sequence = index.is_some_and(|it| unbounded.contains(&it));
            let carriers = BTreeSet::from_iter(leaves.iter().filter_map(|&it| self.carrier(it)));
            // Whatever its own members are, a set may have only as many as another gives it.
            let is_tied = set.slots().into_iter().any(|slot| cut.contains(&self.ties.group(slot)));
            if may_be_sequence || is_tied || !carriers.is_empty() {
                found.sizes.extend(sizes(&count));
                let counted = Counted { set, size: size.unsigned_abs(), carriers };
                found.counted.extend((!is_incidental).then_some(counted));
            }
            let starts = leaves.iter().filter(|it| unbounded.contains(it)).flat_map(ends);
            // The items of a sequence may repeat, and its places are in the scope.
            let starts = starts.filter(|_| !is_sequence && size > 1);
            found.runs.extend(starts.map(|start| start..=start.saturating_add(size + 1)));
        }
        for member in std::mem::take(&mut self.intervals) {
            let class = self.shapes.class(member);
            let [low, high] = ends(&class);
            found.runs.extend(unbounded.contains(&class).then_some(low..=high));
        }
        found.carrier_sizes.extend(carrier_counts.iter().flat_map(sizes));
        found.sizes.extend(positions.iter().flat_map(sizes));
        for (count, member) in std::mem::take(&mut self.distinct) {
            let leaves = self.shapes.leaves(member);
            found.sizes.extend(leaves.iter().any(|&leaf| self.is_scoped(leaf)).then_some(count));
        }
        for (slot, node) in std::mem::take(&mut self.slots) {
            let leaves = self.shapes.leaves(node);
            let own = |numbers: &Numbers| {
                let narrowed = leaves.iter().filter(|it| unbounded.contains(it));
                narrowed.filter_map(|it| numbers.get(it)).flatten().copied().collect()
            };
            found.integers.insert(slot, own(&numbers));
            found.written_integers.insert(slot, own(&written));
        }
        found
    }

    fn is_scoped(&mut self, node: Node) -> bool {
        self.carrier(node).is_some()
    }

    /// The scoped carrier set that has the values of a node.
    fn carrier(&mut self, node: Node) -> Option<u32> {
        let Shape::Element(set) = self.shapes.shape(node) else { return None };
        self.scoped.get(&set).copied()
    }

    /// The class of the first part of a pair.
    fn index(&mut self, pair: Node) -> Option<Node> {
        let Shape::Pair([index, _]) = self.shapes.shape(pair) else { return None };
        Some(self.shapes.class(index))
    }

    /// The groups with a name that holds scoped elements, or what may be a sequence or a place in one.
    fn groups_that_a_scope_cuts(
        &mut self,
        positions: &BTreeSet<Node>,
        unbounded: &BTreeSet<Node>,
    ) -> BTreeSet<Node> {
        let mut groups = BTreeSet::new();
        for (slot, node) in self.slots.clone() {
            let index = match self.shapes.shape(node) {
                Shape::Set(member) => self.index(member),
                _ => None,
            };
            let leaves = self.shapes.leaves(node);
            if index.is_some_and(|it| unbounded.contains(&it))
                || leaves.iter().any(|leaf| positions.contains(leaf) || self.is_scoped(*leaf))
            {
                groups.insert(self.ties.group(slot));
            }
        }
        groups
    }

    fn written_numbers(&mut self) -> Numbers {
        let mut numbers = Numbers::new();
        for &(node, number) in &self.stated {
            numbers.entry(self.shapes.class(node)).or_default().insert(number);
        }
        numbers
    }

    fn through_arithmetic(&mut self, mut numbers: Numbers) -> Numbers {
        let mut by_class = |it: &Operation| Operation {
            operator: it.operator,
            operands: it.operands.map(|operand| match operand {
                Operand::Varying(node) => Operand::Varying(self.shapes.class(node)),
                fixed => fixed,
            }),
            result: self.shapes.class(it.result),
        };
        propagate(self.operations.iter().map(&mut by_class).collect(), &mut numbers);
        numbers
    }
}
