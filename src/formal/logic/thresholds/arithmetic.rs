//! Carrying thresholds through arithmetic: where `2 * n` is compared with 100, `n` gets 50.

use std::collections::{BTreeMap, BTreeSet};

use super::shapes::Node;
use crate::formal::logic::Binary;

/// A class that has so many thresholds gains no more through arithmetic.
const MAX_PER_CLASS: usize = 64;
/// Each round follows nested operations fully, and one more variable between them.
const ROUNDS: usize = 2;

/// The thresholds of each class.
pub(super) type Numbers = BTreeMap<Node, BTreeSet<i64>>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Operand {
    Fixed(i64),
    Varying(Node),
}

#[derive(Clone, Copy)]
pub(super) struct Operation {
    pub operator: Binary,
    pub operands: [Operand; 2],
    pub result: Node,
}

pub(super) fn calculate(operator: Binary, left: i64, right: i64) -> Option<i64> {
    match operator {
        Binary::Add => left.checked_add(right),
        Binary::Subtract => left.checked_sub(right),
        Binary::Multiply => left.checked_mul(right),
        Binary::Divide => left.checked_div(right),
        Binary::FloorDivide => left.checked_div_euclid(right),
        Binary::Remainder => left.checked_rem(right),
        Binary::FloorRemainder => left.checked_rem_euclid(right),
        Binary::Power => left.checked_pow(right.try_into().ok()?),
        _ => None,
    }
}

/// Values of one operand at which the result comes to `result`, while the other is `other`.
fn solve(operator: Binary, is_left: bool, result: i64, other: i64) -> [Option<i64>; 2] {
    match operator {
        Binary::Add => [result.checked_sub(other), None],
        Binary::Subtract if is_left => [result.checked_add(other), None],
        Binary::Subtract => [other.checked_sub(result), None],
        Binary::Multiply => [result.checked_div(if other == 0 { 1 } else { other }), None],
        Binary::Divide | Binary::FloorDivide if is_left => {
            let first = result.checked_mul(other);
            [first, first.and_then(|it| it.checked_add(other)?.checked_sub(1))]
        }
        Binary::Divide | Binary::FloorDivide => [other.checked_div(result), None],
        Binary::Remainder | Binary::FloorRemainder if is_left => [Some(result), Some(other)],
        Binary::Power if is_left && other == 2 => [result.checked_isqrt(), None],
        Binary::Power if !is_left => [result.checked_ilog(other).map(i64::from), None],
        _ => [None; 2],
    }
}

impl Operation {
    /// Whether the result is in the class of an operand, as in `n' = n + k`.
    fn is_update(&self) -> bool {
        self.operands.contains(&Operand::Varying(self.result))
    }

    fn fixed(&self) -> Option<i64> {
        self.operands
            .iter()
            .find_map(|it| if let Operand::Fixed(it) = it { Some(*it) } else { None })
    }

    fn forwards(&self, numbers: &mut Numbers) {
        // Of two that vary, only the largest are combined.
        let points = |operand| match operand {
            Operand::Varying(class) if self.fixed().is_some() => all(class, numbers),
            _ => vec![largest(operand, numbers)],
        };
        let [lefts, rights] = self.operands.map(points);
        let pairs = lefts.iter().flat_map(|&left| rights.iter().map(move |&right| (left, right)));
        let results = pairs.filter_map(|(left, right)| calculate(self.operator, left, right));
        add(self.result, results, numbers);
    }

    fn backwards(&self, numbers: &mut Numbers) {
        let results = all(self.result, numbers);
        let others = self.operands.map(|operand| largest(operand, numbers));
        let is_square = self.operator == Binary::Multiply && self.operands[0] == self.operands[1];
        for (side, operand) in self.operands.into_iter().enumerate() {
            let Operand::Varying(class) = operand else { continue };
            let solutions = results.iter().flat_map(|&result| match is_square {
                true => [result.checked_isqrt(), None],
                false => solve(self.operator, side == 0, result, others[1 - side]),
            });
            add(class, solutions.flatten(), numbers);
        }
    }
}

/// Zero stands in where there is none.
fn all(class: Node, numbers: &Numbers) -> Vec<i64> {
    numbers.get(&class).map_or(vec![0], |all| all.iter().copied().collect())
}

fn largest(operand: Operand, numbers: &Numbers) -> i64 {
    match operand {
        Operand::Fixed(number) => number,
        Operand::Varying(class) => numbers.get(&class).and_then(BTreeSet::last).map_or(0, |it| *it),
    }
}

fn add(class: Node, more: impl Iterator<Item = i64>, numbers: &mut Numbers) {
    // Far larger numbers than a formula can write would only overflow.
    for number in more.filter(|&it| i32::try_from(it).is_ok()) {
        let known = numbers.entry(class).or_default();
        if known.len() < MAX_PER_CLASS || known.last() < Some(&number) {
            known.insert(number);
        }
    }
}

/// The operations name classes, and inner ones come before those around them.
pub(super) fn propagate(mut operations: Vec<Operation>, numbers: &mut Numbers) {
    let mut seen = BTreeSet::new();
    operations.retain(|it| seen.insert((it.operator, it.operands, it.result)));
    let (updates, others): (Vec<_>, Vec<_>) =
        operations.into_iter().partition(Operation::is_update);
    for _ in 0..ROUNDS {
        others.iter().for_each(|it| it.forwards(numbers));
        others.iter().rev().for_each(|it| it.backwards(numbers));
    }
    // An update could shift its thresholds for ever, so each takes one step back from them. A step
    // of one leads to a neighbour, which is tried anyway.
    let before = numbers.clone();
    for update in updates.iter().filter(|it| it.fixed().is_some_and(|it| it.unsigned_abs() > 1)) {
        let mut shifted =
            Numbers::from([(update.result, all(update.result, &before).into_iter().collect())]);
        update.backwards(&mut shifted);
        add(update.result, shifted.into_values().flatten(), numbers);
    }
}
