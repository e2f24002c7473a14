//! Adding up stated sizes. Sets that share no member need room for all their members at once.

use std::collections::BTreeMap;

use super::Side;
use super::pair::Pair;
use crate::formal::logic::{Counted, Expr, Pred, Search};
use crate::formal::zed::{World, undecorated};

/// The most elements of one given set, or places of one sequence, that the counted sets may need
/// together. `limits` has the given sets that the axioms keep small.
pub(super) fn largest_sum(
    pair: &Pair,
    counted: &[Counted],
    limits: &BTreeMap<String, usize>,
) -> u64 {
    let limit = |carrier: Option<u32>| {
        let most = carrier.and_then(|it| limits.get(&pair.world.carriers[it as usize].name));
        most.map_or(u64::MAX, |most| *most as u64)
    };
    let sums = Side::BOTH.into_iter().flat_map(|side| {
        let own = counted.iter().filter(move |it| !is_only_of(side.other(), &it.set, pair));
        sums(own, &pair.world)
    });
    sums.map(|(carrier, sum)| sum.min(limit(carrier))).max().unwrap_or(0)
}

/// A component that one state alone has stands for what the other holds, and takes no more room.
fn is_only_of(side: Side, set: &Expr, pair: &Pair) -> bool {
    let ours = pair.side(side);
    let theirs = pair.side(side.other());
    let slots = set.slots();
    let mut components = ours.now.iter().chain(&ours.next);
    components.any(|(name, it)| slots.contains(&it.slot) && !theirs.now.contains_key(name))
}

/// For each carrier set, and under `None` for what is drawn from sequences of other things.
fn sums<'a>(
    counted: impl Iterator<Item = &'a Counted>,
    world: &World,
) -> BTreeMap<Option<u32>, u64> {
    let mut largest = BTreeMap::new();
    for Counted { set, size, carriers } in counted {
        let sources = match set {
            // A whole given set has the others in it.
            Expr::Literal(_) => Vec::new(),
            Expr::Name(_) if carriers.is_empty() => Vec::new(),
            _ if carriers.is_empty() => vec![None],
            _ => carriers.iter().copied().map(Some).collect(),
        };
        for source in sources {
            let known = largest.entry((source, Outline(world).expr(set))).or_insert(0);
            *known = *size.max(known);
        }
    }
    let mut sums = BTreeMap::<_, u64>::new();
    for ((source, _), size) in largest {
        let sum = sums.entry(source).or_default();
        *sum = sum.saturating_add(size);
    }
    sums
}

/// Spells a formula in the same way on both sides, and before and after a step.
struct Outline<'a>(&'a World);

impl Outline<'_> {
    fn expr(&self, expr: &Expr) -> String {
        match expr {
            Expr::Literal(_) | Expr::Integers(_) => format!("{expr:?}"),
            Expr::Name(slot) => undecorated(self.0.name(*slot)).to_owned(),
            Expr::Listed(members) => format!("{{{}}}", self.exprs(members)),
            Expr::Truth(pred) => self.pred(pred),
            Expr::If(choice) => format!("If({}, {})", self.pred(&choice.0), self.exprs(&choice.1)),
            Expr::Unary(operator, operand) => format!("{operator:?}({})", self.expr(operand)),
            Expr::Binary(operator, sides) => format!("{operator:?}({})", self.exprs(&sides[..])),
            Expr::Described(set) => {
                format!("{{{} @ {}}}", self.search(&set.search), self.expr(&set.member))
            }
        }
    }

    fn pred(&self, pred: &Pred) -> String {
        match pred {
            Pred::All(parts) => format!("All({})", self.preds(parts)),
            Pred::Any(parts) => format!("Any({})", self.preds(parts)),
            Pred::Not(inner) => format!("Not({})", self.pred(inner)),
            Pred::Implies(sides) => format!("Implies({})", self.preds(&sides[..])),
            Pred::Equivalent(sides) => format!("Equivalent({})", self.preds(&sides[..])),
            Pred::Test(test, sides) => format!("{test:?}({})", self.exprs(&sides[..])),
            Pred::Finite(set) => format!("Finite({})", self.expr(set)),
            Pred::Exists(search) => format!("Exists({})", self.search(search)),
        }
    }

    fn exprs(&self, exprs: &[Expr]) -> String {
        Vec::from_iter(exprs.iter().map(|it| self.expr(it))).join(", ")
    }

    fn preds(&self, preds: &[Pred]) -> String {
        Vec::from_iter(preds.iter().map(|it| self.pred(it))).join(", ")
    }

    fn search(&self, search: &Search) -> String {
        Vec::from_iter(search.conditions().map(|it| self.pred(it))).join(", ")
    }
}
