//! Going through formulas, to note which values meet and what is counted.

use std::collections::{BTreeMap, BTreeSet};

use super::arithmetic::{Operand, Operation, calculate};
use super::shapes::{Node, Shape, Shapes};
use super::ties::Ties;
use crate::formal::logic::{Binary, Expr, Pred, Search, Slot, Test, Unary, Value};

/// The solvers try all of a shorter range.
const LONGEST_TRIED: i64 = 256;

/// A place where a formula takes the size of a set.
pub(super) struct Count {
    pub set: Expr,
    pub size: Node,
    pub member: Node,
    /// Whether it only goes into a member of another set, as where a sequence is numbered anew.
    pub is_incidental: bool,
}

#[derive(Default)]
pub struct Survey {
    /// The carrier sets whose sizes the scope decides.
    pub(super) scoped: BTreeSet<u32>,
    /// The constants that an axiom gives one value.
    fixed: BTreeMap<Slot, i64>,
    pub(super) shapes: Shapes,
    pub(super) slots: BTreeMap<Slot, Node>,
    pub(super) ties: Ties,
    pub(super) stated: Vec<(Node, i64)>,
    pub(super) operations: Vec<Operation>,
    /// Integers that may have more values than are tried.
    pub(super) unbounded: Vec<Node>,
    /// Places in sequences.
    pub(super) positions: Vec<Node>,
    pub(super) counts: Vec<Count>,
    /// The sizes of whole carrier sets.
    pub(super) carrier_counts: Vec<Node>,
    /// The members of intervals that must lie in another set whole.
    pub(super) intervals: Vec<Node>,
    /// How many values are named side by side, and one of them.
    pub(super) distinct: Vec<(u64, Node)>,
    /// The names that the current formula tells apart.
    inequalities: BTreeSet<[Slot; 2]>,
}

fn conjuncts<'a>(pred: &'a Pred, found: &mut Vec<&'a Pred>) {
    match pred {
        Pred::All(parts) => parts.iter().for_each(|part| conjuncts(part, found)),
        other => found.push(other),
    }
}

/// The comparisons that surely hold, with each equation both ways round.
fn facts<'a>(axioms: impl IntoIterator<Item = &'a Pred>) -> Vec<(Test, [&'a Expr; 2])> {
    let mut parts = Vec::new();
    axioms.into_iter().for_each(|axiom| conjuncts(axiom, &mut parts));
    let mut facts = Vec::new();
    for part in parts {
        if let Pred::Test(test, sides) = part {
            facts.push((*test, [&sides[0], &sides[1]]));
            facts.extend((*test == Test::Equal).then_some((*test, [&sides[1], &sides[0]])));
        }
    }
    facts
}

impl Survey {
    /// `scoped` has the numbers of the carrier sets whose sizes the scope decides.
    pub fn new<'a>(scoped: BTreeSet<u32>, axioms: impl IntoIterator<Item = &'a Pred>) -> Self {
        let mut survey = Self { scoped, ..Self::default() };
        for fact in facts(axioms) {
            if let (Test::Equal, [Expr::Name(slot), value]) = fact
                && let Some(number) = survey.fixed(value)
            {
                survey.fixed.insert(*slot, number);
            }
        }
        survey
    }

    /// The most elements that `axioms` allow in a carrier set, where they say so outright.
    pub fn largest_carriers(&self, axioms: &Pred) -> BTreeMap<u32, i64> {
        let limit = |(test, [size, most]): (Test, [&Expr; 2])| {
            let Expr::Unary(Unary::Size, set) = size else { return None };
            let Expr::Literal(Value::Set(elements)) = &**set else { return None };
            let Value::Element(carrier, _) = elements.first()? else { return None };
            Some((*carrier, self.fixed(most)? - i64::from(test == Test::Less)))
        };
        facts([axioms]).into_iter().filter_map(limit).collect()
    }

    pub fn add(&mut self, formula: &Pred) {
        self.pred(formula);
        // So many inequalities could make this many names all differ.
        let inequalities = std::mem::take(&mut self.inequalities);
        let names = (1 + 8 * inequalities.len() as u64).isqrt().div_ceil(2);
        for [name, _] in inequalities {
            let node = self.slot(name);
            self.distinct.push((names, node));
        }
    }

    /// Notes that a name takes the value of an expression.
    pub fn assign(&mut self, slot: Slot, value: &Expr) {
        let nodes = [self.slot(slot), self.expr(value)];
        self.shapes.join(nodes[0], nodes[1]);
        self.tie(&[Expr::Name(slot), value.clone()]);
    }

    fn tie(&mut self, sides: &[Expr; 2]) {
        let varying = sides.iter().flat_map(Expr::slots).filter(|it| !self.fixed.contains_key(it));
        self.ties.tie(&Vec::from_iter(varying));
    }

    /// Notes that a name may have any value of a set, such as its type.
    pub fn declare(&mut self, slot: Slot, set: &Expr) {
        self.pred(&Test::Member.of(Expr::Name(slot), set.clone()));
    }

    fn slot(&mut self, slot: Slot) -> Node {
        *self.slots.entry(slot).or_insert_with(|| self.shapes.add(Shape::Unknown))
    }

    fn fixed(&self, expr: &Expr) -> Option<i64> {
        match expr {
            Expr::Literal(Value::Int(number)) => Some(*number),
            Expr::Name(slot) => self.fixed.get(slot).copied(),
            Expr::Unary(Unary::Size, set) => self.fixed_size(set),
            Expr::Binary(operator, sides) => {
                calculate(*operator, self.fixed(&sides[0])?, self.fixed(&sides[1])?)
            }
            _ => None,
        }
    }

    fn fixed_size(&self, set: &Expr) -> Option<i64> {
        match set {
            Expr::Literal(Value::Set(members)) => match members.first() {
                Some(Value::Element(set, _)) if self.scoped.contains(set) => None,
                _ => Some(members.len() as i64),
            },
            Expr::Binary(Binary::Interval, ends) => {
                self.fixed(&ends[1])?.checked_sub(self.fixed(&ends[0])?)?.checked_add(1)
            }
            _ => None,
        }
    }

    fn number(&mut self, stated: Option<i64>) -> Node {
        let node = self.shapes.add(Shape::Number);
        self.stated.extend(stated.map(|number| (node, number)));
        node
    }

    fn unbounded_number(&mut self, stated: Option<i64>) -> Node {
        let node = self.number(stated);
        self.unbounded.push(node);
        node
    }

    fn search(&mut self, search: &Search) {
        search.conditions().for_each(|condition| self.pred(condition));
    }

    fn pred(&mut self, pred: &Pred) {
        match pred {
            Pred::All(parts) | Pred::Any(parts) => parts.iter().for_each(|it| self.pred(it)),
            Pred::Implies(sides) | Pred::Equivalent(sides) => {
                sides.iter().for_each(|it| self.pred(it));
            }
            Pred::Not(inner) => {
                if let Pred::Test(Test::Equal, sides) = &**inner
                    && let [Expr::Name(left), Expr::Name(right)] = **sides
                {
                    self.inequalities.insert([left.min(right), left.max(right)]);
                }
                self.pred(inner);
            }
            Pred::Finite(set) => _ = self.expr(set),
            Pred::Exists(search) => self.search(search),
            Pred::Test(test, sides) => self.test(*test, sides),
        }
    }

    fn test(&mut self, test: Test, sides: &[Expr; 2]) {
        self.tie(sides);
        let [left, right] = sides.each_ref().map(|side| self.expr(side));
        let right = if test == Test::Member { self.shapes.member(right) } else { right };
        let both = self.shapes.join(left, right);
        let inclusions: &[[usize; 2]] = match test {
            Test::Equal => &[[0, 1], [1, 0]],
            Test::Subset => &[[0, 1]],
            _ => &[],
        };
        for [part, whole] in inclusions.iter().map(|it| it.map(|side| &sides[side])) {
            if let Expr::Binary(Binary::Interval, _) = part {
                let member = self.shapes.member(both);
                self.intervals.push(member);
            }
            // A sequence needs a place for each of the items that it must have.
            let size = match part {
                Expr::Listed(members) => Some(members.len() as i64),
                _ => self.fixed_size(part),
            };
            if let (Expr::Unary(Unary::Range, items), Some(size)) = (whole, size) {
                let count = self.number(Some(size));
                self.count(items, count);
            }
        }
    }

    fn count(&mut self, set: &Expr, size: Node) {
        let node = self.expr(set);
        let member = self.shapes.member(node);
        self.counts.push(Count { set: set.clone(), size, member, is_incidental: false });
    }

    fn value(&mut self, value: &Value) -> Node {
        let shape = match value {
            Value::Bool(_) => Shape::Unknown,
            Value::Int(number) => return self.number(Some(*number)),
            Value::Element(set, _) => Shape::Element(*set),
            Value::Pair(pair) => Shape::Pair([self.value(&pair.0), self.value(&pair.1)]),
            Value::Set(members) => Shape::Set(match members.last() {
                Some(member) => self.value(member),
                None => self.shapes.add(Shape::Unknown),
            }),
        };
        self.shapes.add(shape)
    }

    fn joined(&mut self, exprs: &[Expr]) -> Node {
        let all = self.shapes.add(Shape::Unknown);
        for expr in exprs {
            let node = self.expr(expr);
            self.shapes.join(all, node);
        }
        all
    }

    fn expr(&mut self, expr: &Expr) -> Node {
        if let Some(number) = self.fixed(expr) {
            return self.number(Some(number));
        }
        let member = match expr {
            Expr::Literal(value) => return self.value(value),
            Expr::Name(slot) => return self.slot(*slot),
            Expr::Truth(pred) => {
                self.pred(pred);
                return self.shapes.add(Shape::Unknown);
            }
            Expr::If(choice) => {
                self.pred(&choice.0);
                return self.joined(&choice.1);
            }
            Expr::Unary(operator, operand) => return self.unary(*operator, operand),
            Expr::Binary(operator, operands) => return self.binary(*operator, operands),
            Expr::Integers(least) => self.unbounded_number(*least),
            Expr::Listed(members) => {
                let member = self.joined(members);
                self.distinct.push((members.len() as u64, member));
                member
            }
            Expr::Described(set) => {
                self.search(&set.search);
                let earlier = self.counts.len();
                let member = self.expr(&set.member);
                self.counts[earlier..].iter_mut().for_each(|count| count.is_incidental = true);
                member
            }
        };
        self.shapes.add(Shape::Set(member))
    }

    fn unary(&mut self, operator: Unary, operand: &Expr) -> Node {
        if operator == Unary::Size {
            let count = self.number(None);
            self.count(operand, count);
            // The size of any other literal is a fixed number.
            self.carrier_counts.extend(matches!(operand, Expr::Literal(_)).then_some(count));
            return count;
        }
        let operand = self.expr(operand);
        let member = match operator {
            Unary::Size | Unary::Subsets | Unary::NonemptySubsets => operand,
            Unary::Domain => self.shapes.sides(operand)[0],
            Unary::Range => self.shapes.sides(operand)[1],
            Unary::Inverse => {
                let [from, to] = self.shapes.sides(operand);
                self.shapes.add(Shape::Pair([to, from]))
            }
            Unary::Sequences => {
                let sides = [self.unbounded_number(None), self.shapes.member(operand)];
                self.positions.push(sides[0]);
                self.shapes.relation(sides)
            }
            Unary::First => return self.shapes.parts(operand)[0],
            Unary::Second => return self.shapes.parts(operand)[1],
            Unary::UnionOfAll | Unary::IntersectionOfAll | Unary::Least | Unary::Greatest => {
                return self.shapes.member(operand);
            }
            Unary::Closure => {
                let [from, to] = self.shapes.sides(operand);
                self.shapes.join(from, to);
                return operand;
            }
        };
        self.shapes.add(Shape::Set(member))
    }

    fn binary(&mut self, operator: Binary, operands: &[Expr; 2]) -> Node {
        use Binary::*;
        let fixed = operands.each_ref().map(|it| self.fixed(it));
        let [left, right] = operands.each_ref().map(|it| self.expr(it));
        match operator {
            Add | Subtract | Multiply | Divide | Remainder | FloorDivide | FloorRemainder
            | Power => {
                let result = self.unbounded_number(None);
                let operands = [(fixed[0], left), (fixed[1], right)]
                    .map(|(fixed, node)| fixed.map_or(Operand::Varying(node), Operand::Fixed));
                self.operations.push(Operation { operator, operands, result });
                result
            }
            Interval => {
                let member = self.shapes.join(left, right);
                let is_short = matches!(fixed, [Some(low), Some(high)] if high.saturating_sub(low) < LONGEST_TRIED);
                self.unbounded.extend((!is_short).then_some(member));
                self.shapes.add(Shape::Set(member))
            }
            _ => self.shapes.combined(operator, left, right),
        }
    }
}

impl Shapes {
    /// The result of an operator on pairs, sets or relations.
    fn combined(&mut self, operator: Binary, left: Node, right: Node) -> Node {
        use Binary::*;
        match operator {
            Pair => self.add(Shape::Pair([left, right])),
            Product | Relations(_) => {
                let sides = [self.member(left), self.member(right)];
                let relation = self.relation(sides);
                if operator == Product { relation } else { self.add(Shape::Set(relation)) }
            }
            Apply | Image => {
                let [from, to] = self.sides(left);
                let argument = if operator == Apply { right } else { self.member(right) };
                self.join(from, argument);
                if operator == Apply { to } else { self.add(Shape::Set(to)) }
            }
            KeepDomain | DropDomain => self.restricted(right, 0, left),
            KeepRange | DropRange => self.restricted(left, 1, right),
            Compose | DirectProduct | ParallelProduct => {
                let [[a, b], [c, d]] = [left, right].map(|it| self.sides(it));
                let sides = match operator {
                    Compose => {
                        self.join(b, c);
                        [a, d]
                    }
                    DirectProduct => [self.join(a, c), self.add(Shape::Pair([b, d]))],
                    _ => [[a, c], [b, d]].map(|parts| self.add(Shape::Pair(parts))),
                };
                self.relation(sides)
            }
            _ => self.join(left, right),
        }
    }

    fn restricted(&mut self, relation: Node, side: usize, set: Node) -> Node {
        let nodes = [self.sides(relation)[side], self.member(set)];
        self.join(nodes[0], nodes[1]);
        relation
    }
}
