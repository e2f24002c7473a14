//! Expressions, predicates, and the searches that quantifiers stand for. Clones share their parts.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Value;

/// Where an evaluator keeps the value of a name. Each declaration has its own.
pub type Slot = usize;
/// The reader's number for an axiom, guard or the like.
pub type Place = usize;

#[derive(Clone, Debug)]
pub enum Expr {
    Literal(Value),
    Name(Slot),
    /// All integers, or those from a least one on.
    Integers(Option<i64>),
    Listed(Arc<[Expr]>),
    Truth(Arc<Pred>),
    /// Only the one that is chosen needs a value.
    If(Arc<(Pred, [Expr; 2])>),
    Unary(Unary, Arc<Expr>),
    Binary(Binary, Arc<[Expr; 2]>),
    Described(Arc<Comprehension>),
}

/// The values that `member` takes over the solutions of `search`.
#[derive(Debug)]
pub struct Comprehension {
    pub search: Search,
    pub member: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Size,
    Subsets,
    NonemptySubsets,
    UnionOfAll,
    IntersectionOfAll,
    Domain,
    Range,
    Inverse,
    Least,
    Greatest,
    First,
    Second,
    /// The transitive one.
    Closure,
    Sequences,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binary {
    Pair,
    Add,
    Subtract,
    Multiply,
    /// It rounds towards zero.
    Divide,
    Remainder,
    FloorDivide,
    FloorRemainder,
    Power,
    Interval,
    Union,
    Intersection,
    Difference,
    Product,
    Relations(Space),
    Apply,
    Image,
    KeepDomain,
    DropDomain,
    KeepRange,
    DropRange,
    Override,
    /// The left relation first.
    Compose,
    DirectProduct,
    ParallelProduct,
}

/// What the relations of a set such as `A ⤔ B` must be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Space {
    pub is_total: bool,
    pub is_functional: bool,
    pub is_injective: bool,
    pub is_surjective: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Equal,
    Less,
    AtMost,
    Member,
    Subset,
}

/// A part is evaluated only if those to its left have not decided the whole.
#[derive(Clone, Debug)]
pub enum Pred {
    All(Arc<[Pred]>),
    Any(Arc<[Pred]>),
    Not(Arc<Pred>),
    Implies(Arc<[Pred; 2]>),
    Equivalent(Arc<[Pred; 2]>),
    Test(Test, Arc<[Expr; 2]>),
    Finite(Expr),
    Exists(Arc<Search>),
}

impl Unary {
    pub fn of(self, operand: Expr) -> Expr {
        Expr::Unary(self, Arc::new(operand))
    }
}

impl Binary {
    pub fn of(self, left: Expr, right: Expr) -> Expr {
        Expr::Binary(self, Arc::new([left, right]))
    }

    /// For an associative operator. The tree is balanced, so a long chain needs little stack.
    /// No operands give the empty set.
    pub fn of_all(self, operands: &[Expr]) -> Expr {
        match (operands, operands.split_at(operands.len() / 2)) {
            ([], _) => Expr::Literal(Value::set([])),
            ([only], _) => only.clone(),
            (_, (left, right)) => self.of(self.of_all(left), self.of_all(right)),
        }
    }
}

impl Test {
    pub fn of(self, left: Expr, right: Expr) -> Pred {
        Pred::Test(self, Arc::new([left, right]))
    }
}

impl Expr {
    pub fn int(number: i64) -> Self {
        Self::Literal(Value::Int(number))
    }

    pub fn described(search: Search, member: Self) -> Self {
        Self::Described(Arc::new(Comprehension { search, member }))
    }

    /// Adds the names in it, bound ones too.
    pub(super) fn gather(&self, slots: &mut BTreeSet<Slot>) {
        match self {
            Self::Literal(_) | Self::Integers(_) => {}
            Self::Name(slot) => _ = slots.insert(*slot),
            Self::Listed(members) => members.iter().for_each(|member| member.gather(slots)),
            Self::Truth(pred) => pred.gather(slots),
            Self::If(choice) => {
                choice.0.gather(slots);
                choice.1.iter().for_each(|it| it.gather(slots));
            }
            Self::Unary(_, operand) => operand.gather(slots),
            Self::Binary(_, operands) => operands.iter().for_each(|it| it.gather(slots)),
            Self::Described(set) => {
                slots.extend(&set.search.slots);
                set.member.gather(slots);
            }
        }
    }

    /// Whether it is deeper than `depth`, or has more than `room` parts, which it uses up.
    pub fn overflows(&self, room: &mut usize, depth: usize) -> bool {
        let parts = match self {
            Self::Listed(members) => &members[..],
            Self::Unary(_, operand) => std::slice::from_ref(&**operand),
            Self::Binary(_, operands) => &operands[..],
            Self::If(choice) => &choice.1[..],
            Self::Described(set) => std::slice::from_ref(&set.member),
            _ => &[],
        };
        *room = room.saturating_sub(1);
        *room == 0
            || depth == 0
            || parts.iter().any(|part| part.overflows(room, depth - 1))
            || match self {
                Self::If(choice) => choice.0.overflows(room, depth - 1),
                Self::Described(set) => {
                    set.search.conditions().any(|it| it.overflows(room, depth - 1))
                }
                _ => false,
            }
    }

    pub fn slots(&self) -> BTreeSet<Slot> {
        let mut slots = BTreeSet::new();
        self.gather(&mut slots);
        slots
    }
}

impl Pred {
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::All(parts.into_iter().collect())
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => Self::clone(&inner),
            Self::Test(Test::Less, sides) => Test::AtMost.of(sides[1].clone(), sides[0].clone()),
            Self::Test(Test::AtMost, sides) => Test::Less.of(sides[1].clone(), sides[0].clone()),
            Self::Implies(sides) => Self::all([sides[0].clone(), sides[1].clone().negated()]),
            other => Self::Not(Arc::new(other)),
        }
    }

    /// That `parts` are disjoint and make up `whole`, in a form from which each part can be found.
    pub fn partition(whole: &Expr, parts: &[Expr]) -> Self {
        let fits = |index: usize| {
            let test = if index + 1 == parts.len() { Test::Equal } else { Test::Subset };
            let rest = Binary::Difference.of(whole.clone(), Binary::Union.of_all(&parts[..index]));
            test.of(parts[index].clone(), rest)
        };
        let covers = Test::Equal.of(whole.clone(), Binary::Union.of_all(parts));
        Self::all((0..parts.len()).map(fits).chain([covers]))
    }

    /// As [`Expr::overflows`]. Only expressions count towards the depth.
    pub fn overflows(&self, room: &mut usize, depth: usize) -> bool {
        *room = room.saturating_sub(1);
        *room == 0
            || match self {
                Self::All(parts) | Self::Any(parts) => {
                    parts.iter().any(|it| it.overflows(room, depth))
                }
                Self::Not(inner) => inner.overflows(room, depth),
                Self::Implies(sides) | Self::Equivalent(sides) => {
                    sides.iter().any(|it| it.overflows(room, depth))
                }
                Self::Test(_, sides) => sides.iter().any(|it| it.overflows(room, depth)),
                Self::Finite(set) => set.overflows(room, depth),
                Self::Exists(search) => search.conditions().any(|it| it.overflows(room, depth)),
            }
    }

    pub(super) fn gather(&self, slots: &mut BTreeSet<Slot>) {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|it| it.gather(slots)),
            Self::Not(inner) => inner.gather(slots),
            Self::Implies(sides) | Self::Equivalent(sides) => {
                sides.iter().for_each(|side| side.gather(slots));
            }
            Self::Test(_, sides) => sides.iter().for_each(|side| side.gather(slots)),
            Self::Finite(set) => set.gather(slots),
            Self::Exists(search) => slots.extend(&search.slots),
        }
    }

    /// The names in it, bound ones too.
    pub fn slots(&self) -> BTreeSet<Slot> {
        let mut slots = BTreeSet::new();
        self.gather(&mut slots);
        slots
    }
}

#[derive(Clone, Debug)]
pub struct Unknown {
    pub slot: Slot,
    /// All values of its type.
    pub domain: Expr,
}

#[derive(Debug)]
pub struct Search {
    pub(super) unknowns: Vec<Unknown>,
    pub(super) clauses: Clauses,
    /// The names in its conditions.
    pub(super) slots: BTreeSet<Slot>,
}

/// Unknowns, by their index.
pub(super) type Needs = Vec<usize>;

#[derive(Debug, Default)]
pub(super) struct Clauses {
    pub conditions: Vec<Condition>,
    pub hints: Vec<Hint>,
    pub forks: Vec<Fork>,
}

#[derive(Debug)]
pub(super) struct Condition {
    pub pred: Pred,
    pub needs: Needs,
    pub place: Option<Place>,
}

#[derive(Debug)]
pub(super) struct Hint {
    /// The index of the condition that it comes from.
    pub condition: usize,
    pub about: usize,
    pub needs: Needs,
    pub says: Says,
}

#[derive(Debug)]
pub(super) enum Says {
    /// A pattern of pairs, which has the unknown as a leaf, is in a set.
    Within { pattern: Expr, set: Expr, is_equation: bool },
    /// The unknown is a set with these members at least.
    Includes(Expr),
    /// The unknown is a function. Each of these pairs has an argument, and a set that has its image.
    Maps(Expr),
    /// The unknown occurs in a comparison, perhaps linearly.
    Compares(Test, [Expr; 2]),
}

/// A condition that holds in one of several ways.
#[derive(Debug)]
pub(super) struct Fork {
    pub condition: usize,
    pub needs: Needs,
    pub branches: Vec<Clauses>,
}
