//! From Event-B's typed formulas to ones that can be executed.

use std::collections::HashMap;
use std::sync::Arc;

use rossi::formula::tag::{
    AssocExprOp, AssocPredOp, AtomicOp, BinaryExprOp, BinaryPredOp, LiteralPredOp, QuantExprOp,
    QuantPredOp, RelationalOp, UnaryExprOp,
};
use rossi::formula::{BoundIdentDecl, Expression, ExpressionKind, Predicate, PredicateKind, Type};

use super::model::Declarations;
use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::formal::logic::{
    Binary, Expr, Place, Pred, Search, Slot, Space, Test, Unary, Unknown, Value,
};

/// Executing a formula takes stack for each level, and for each name that is searched for.
const MAX_DEPTH: usize = 100;
const MAX_BOUND_NAMES: usize = 100;
const MAX_NODES: usize = 2_000_000;
const MAX_PARTS: usize = 500;

type Result<T> = std::result::Result<T, Diagnostic>;

#[derive(Default)]
pub(super) struct Lowering {
    pub declarations: Declarations,
    pub names: HashMap<String, Expr>,
    /// Constants that may be infinite, and so stand for their definitions.
    pub definitions: HashMap<String, Expression>,
    pub place: Option<Place>,
    bound: Vec<Slot>,
    depth: usize,
    nodes: usize,
}

impl Lowering {
    pub fn refuse(&self, cause: &str) -> Diagnostic {
        self.declarations.refusal(self.place, cause)
    }

    fn unsupported(&self, what: &str) -> Diagnostic {
        self.refuse(&format!("{what} is not supported"))
    }

    pub fn slot(&mut self, name: &str) -> Slot {
        self.declarations.slots.push((name.to_owned(), self.place));
        self.declarations.slots.len() - 1
    }

    pub fn unknown(&mut self, name: &str, kind: Option<&Type>) -> Result<Unknown> {
        Ok(Unknown { domain: self.domain(kind)?, slot: self.slot(name) })
    }

    /// Makes `name` mean a new unknown.
    pub fn declare(&mut self, name: &str, kind: &Type) -> Result<Unknown> {
        let unknown = self.unknown(name, Some(kind))?;
        self.names.insert(name.to_owned(), Expr::Name(unknown.slot));
        Ok(unknown)
    }

    /// Whether all these names have a meaning here.
    pub fn knows_all(&self, names: &[String]) -> bool {
        names
            .iter()
            .all(|name| self.names.contains_key(name) || self.definitions.contains_key(name))
    }

    fn name(&mut self, name: &str) -> Result<Expr> {
        if let Some(definition) = self.definitions.get(name).cloned() {
            return self.expr(&definition);
        }
        self.names
            .get(name)
            .cloned()
            .ok_or_else(|| self.refuse(&format!("{} has no value here", quoted(name))))
    }

    fn domain(&mut self, kind: Option<&Type>) -> Result<Expr> {
        self.nested(|it| match kind {
            Some(Type::Bool) => Ok(Expr::Literal(Value::set([false, true].map(Value::Bool)))),
            Some(Type::Int) => Ok(Expr::Integers(None)),
            Some(Type::Given(name)) => it.name(name),
            Some(Type::Pow(member)) => Ok(Unary::Subsets.of(it.domain(Some(member))?)),
            Some(Type::Prod(left, right)) => {
                Ok(Binary::Product.of(it.domain(Some(left))?, it.domain(Some(right))?))
            }
            _ => Err(it.unsupported("a type from a theory")),
        })
    }

    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        (self.depth, self.nodes) = (self.depth + 1, self.nodes + 1);
        if self.depth > MAX_DEPTH || self.nodes > MAX_NODES {
            let most = grouped(MAX_NODES);
            return Err(self.refuse(&format!(
                "formulas may nest {MAX_DEPTH} deep, and have {most} parts in all"
            )));
        }
        let lowered = lower(self);
        self.depth -= 1;
        lowered
    }

    /// Lowers what lies within the declarations of a quantifier or the like.
    pub fn within<T>(
        &mut self,
        names: &[BoundIdentDecl],
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Unknown>, T)> {
        let unknowns = names.iter().map(|name| self.unknown(name.name(), name.ty()));
        let unknowns = unknowns.collect::<Result<Vec<_>>>()?;
        let outer = self.bound.len();
        self.bound.extend(unknowns.iter().map(|unknown| unknown.slot));
        if self.bound.len() > MAX_BOUND_NAMES {
            return Err(
                self.refuse(&format!("at most {MAX_BOUND_NAMES} names may be bound at once"))
            );
        }
        let lowered = lower(self)?;
        self.bound.truncate(outer);
        Ok((unknowns, lowered))
    }

    pub fn pred(&mut self, predicate: &Predicate) -> Result<Pred> {
        self.nested(|it| {
            Ok(match predicate.kind() {
                PredicateKind::Literal(LiteralPredOp::BTrue) => Pred::all([]),
                PredicateKind::Literal(LiteralPredOp::BFalse) => Pred::Any([].into()),
                PredicateKind::Relational { op, left, right } => {
                    relation(*op, it.expr(left)?, it.expr(right)?)
                }
                PredicateKind::Binary { op, left, right } => {
                    let sides = Arc::new([it.pred(left)?, it.pred(right)?]);
                    if *op == BinaryPredOp::LImp {
                        Pred::Implies(sides)
                    } else {
                        Pred::Equivalent(sides)
                    }
                }
                PredicateKind::Associative { op, children } => {
                    let parts =
                        children.iter().map(|child| it.pred(child)).collect::<Result<_>>()?;
                    if *op == AssocPredOp::LAnd { Pred::All(parts) } else { Pred::Any(parts) }
                }
                PredicateKind::Not(inner) => it.pred(inner)?.negated(),
                PredicateKind::Quantified { op, decls, pred } => {
                    let (unknowns, body) = it.within(decls, |it| it.pred(pred))?;
                    let exists =
                        |body| Pred::Exists(Arc::new(Search::new(unknowns, [(None, body)])));
                    if *op == QuantPredOp::Exists {
                        exists(body)
                    } else {
                        exists(body.negated()).negated()
                    }
                }
                PredicateKind::Simple(set) => Pred::Finite(it.expr(set)?),
                PredicateKind::Multiple(sets) => match it.exprs(sets)?.split_first() {
                    Some((whole, parts)) if parts.len() <= MAX_PARTS => {
                        it.nodes += parts.len() * parts.len();
                        Pred::partition(whole, parts)
                    }
                    _ => {
                        return Err(it.unsupported(&format!(
                            "a partition into more than {MAX_PARTS} parts"
                        )));
                    }
                },
                _ => return Err(it.unsupported("a predicate from a theory")),
            })
        })
    }

    fn exprs(&mut self, expressions: &[Expression]) -> Result<Vec<Expr>> {
        expressions.iter().map(|expression| self.expr(expression)).collect()
    }

    pub fn expr(&mut self, expression: &Expression) -> Result<Expr> {
        self.nested(|it| {
            Ok(match expression.kind() {
                ExpressionKind::FreeIdentifier(name) => it.name(name)?,
                ExpressionKind::BoundIdentifier(index) => {
                    let slot = it.bound.iter().rev().nth(*index as usize);
                    Expr::Name(*slot.ok_or_else(|| it.refuse("a name is not declared"))?)
                }
                ExpressionKind::IntegerLiteral(number) => Expr::int(
                    number.try_into().map_err(|_| it.unsupported("an integer beyond 64 bits"))?,
                ),
                ExpressionKind::SetExtension(members) => Expr::Listed(it.exprs(members)?.into()),
                ExpressionKind::Atomic(op) => it.atom(*op, expression.ty())?,
                ExpressionKind::Bool(predicate) => Expr::Truth(Arc::new(it.pred(predicate)?)),
                ExpressionKind::Binary { op, left, right } => {
                    binary(*op).of(it.expr(left)?, it.expr(right)?)
                }
                ExpressionKind::Associative { op, children } => {
                    associative(*op, it.exprs(children)?)
                }
                ExpressionKind::Unary { op, child } => unary(*op, it.expr(child)?),
                ExpressionKind::Quantified { op, decls, pred, expr, .. } => {
                    let (unknowns, (body, member)) =
                        it.within(decls, |it| Ok((it.pred(pred)?, it.expr(expr)?)))?;
                    let set = Expr::described(Search::new(unknowns, [(None, body)]), member);
                    match op {
                        QuantExprOp::CSet => set,
                        QuantExprOp::QUnion => Unary::UnionOfAll.of(set),
                        QuantExprOp::QInter => Unary::IntersectionOfAll.of(set),
                    }
                }
                ExpressionKind::Ascription { expr, .. } => it.expr(expr)?,
                ExpressionKind::Extended { .. } => {
                    return Err(it.unsupported("an operator from a theory"));
                }
            })
        })
    }

    fn atom(&mut self, op: AtomicOp, kind: Option<&Type>) -> Result<Expr> {
        let source = kind.and_then(Type::source);
        let parts = match (op, source) {
            (AtomicOp::Integer, _) => return Ok(Expr::Integers(None)),
            (AtomicOp::Natural, _) => return Ok(Expr::Integers(Some(0))),
            (AtomicOp::Natural1, _) => return Ok(Expr::Integers(Some(1))),
            (AtomicOp::Bool, _) => return self.domain(Some(&Type::Bool)),
            (AtomicOp::True | AtomicOp::False, _) => {
                return Ok(Expr::Literal(Value::Bool(op == AtomicOp::True)));
            }
            (AtomicOp::EmptySet, _) => return Ok(Expr::Literal(Value::set([]))),
            (AtomicOp::KPrj1Gen | AtomicOp::KPrj2Gen, Some(Type::Prod(left, right))) => {
                vec![Some(&**left), Some(&**right)]
            }
            _ => vec![source],
        };
        // The rest are functions on a whole type, which are written out as λ-expressions.
        let unknowns = parts
            .into_iter()
            .map(|part| self.unknown("an argument", part))
            .collect::<Result<Vec<_>>>()?;
        let names = Vec::from_iter(unknowns.iter().map(|unknown| Expr::Name(unknown.slot)));
        let image = match op {
            AtomicOp::KSucc => Binary::Add.of(names[0].clone(), Expr::int(1)),
            AtomicOp::KPred => Binary::Subtract.of(names[0].clone(), Expr::int(1)),
            AtomicOp::KPrj2Gen => names[names.len() - 1].clone(),
            _ => names[0].clone(),
        };
        Ok(Expr::described(
            Search::new(unknowns, []),
            Binary::Pair.of(Binary::Pair.of_all(&names), image),
        ))
    }
}

fn relation(op: RelationalOp, left: Expr, right: Expr) -> Pred {
    use RelationalOp::*;
    let positive = match op {
        Equal | NotEqual => Test::Equal.of(left, right),
        Lt => Test::Less.of(left, right),
        Le => Test::AtMost.of(left, right),
        Gt => Test::Less.of(right, left),
        Ge => Test::AtMost.of(right, left),
        In | NotIn => Test::Member.of(left, right),
        SubsetEq | NotSubsetEq => Test::Subset.of(left, right),
        Subset | NotSubset => Pred::all([
            Test::Subset.of(left.clone(), right.clone()),
            Test::Subset.of(right, left).negated(),
        ]),
    };
    if matches!(op, NotEqual | NotIn | NotSubsetEq | NotSubset) {
        positive.negated()
    } else {
        positive
    }
}

fn binary(op: BinaryExprOp) -> Binary {
    use BinaryExprOp::*;
    match op {
        Mapsto => Binary::Pair,
        Rel | TRel | SRel | STRel | PFun | TFun | PInj | TInj | PSur | TSur | TBij => {
            Binary::Relations(Space {
                is_total: matches!(op, TRel | STRel | TFun | TInj | TSur | TBij),
                is_functional: !matches!(op, Rel | TRel | SRel | STRel),
                is_injective: matches!(op, PInj | TInj | TBij),
                is_surjective: matches!(op, SRel | STRel | PSur | TSur | TBij),
            })
        }
        SetMinus => Binary::Difference,
        CProd => Binary::Product,
        DProd => Binary::DirectProduct,
        PProd => Binary::ParallelProduct,
        DomRes => Binary::KeepDomain,
        DomSub => Binary::DropDomain,
        RanRes => Binary::KeepRange,
        RanSub => Binary::DropRange,
        UpTo => Binary::Interval,
        Minus => Binary::Subtract,
        Div => Binary::Divide,
        Mod => Binary::Remainder,
        Expn => Binary::Power,
        FunImage => Binary::Apply,
        RelImage => Binary::Image,
    }
}

fn associative(op: AssocExprOp, mut operands: Vec<Expr>) -> Expr {
    if op == AssocExprOp::BComp {
        operands.reverse();
    }
    let operator = match op {
        AssocExprOp::BUnion => Binary::Union,
        AssocExprOp::BInter => Binary::Intersection,
        AssocExprOp::BComp | AssocExprOp::FComp => Binary::Compose,
        AssocExprOp::Ovr => Binary::Override,
        AssocExprOp::Plus => Binary::Add,
        AssocExprOp::Mul => Binary::Multiply,
    };
    operator.of_all(&operands)
}

fn unary(op: UnaryExprOp, operand: Expr) -> Expr {
    let operator = match op {
        UnaryExprOp::UnMinus => return Binary::Subtract.of(Expr::int(0), operand),
        UnaryExprOp::KCard => Unary::Size,
        UnaryExprOp::Pow => Unary::Subsets,
        UnaryExprOp::Pow1 => Unary::NonemptySubsets,
        UnaryExprOp::KUnion => Unary::UnionOfAll,
        UnaryExprOp::KInter => Unary::IntersectionOfAll,
        UnaryExprOp::KDom => match &operand {
            // The domain of a λ may be infinite, and can still be tested for members.
            Expr::Described(set) => match &set.member {
                Expr::Binary(Binary::Pair, parts) => {
                    return Expr::described(set.search.and([]), parts[0].clone());
                }
                _ => Unary::Domain,
            },
            _ => Unary::Domain,
        },
        UnaryExprOp::KRan => Unary::Range,
        UnaryExprOp::KMin => Unary::Least,
        UnaryExprOp::KMax => Unary::Greatest,
        UnaryExprOp::Converse => Unary::Inverse,
    };
    operator.of(operand)
}
