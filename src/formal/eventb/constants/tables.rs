//! The values of a function or subset on a large carrier set, up to exchanges of its elements.
//!
//! Of the 2¹⁰⁰ subsets of 100 elements, only 101 differ in more than the names of elements. The
//! general search lists them all and drops the rest. This lists only those whose entries ascend
//! wherever two neighbouring elements can be exchanged.

use std::sync::Arc;

use super::axioms::{Axiom, is_known};
use super::plan::computed;
use crate::formal::logic::{
    Binary, Evaluator, Expr, Fault, Pred, Slot, Space, Swap, Test, Unary, Unknown, Value,
};

/// On so few elements the general search is quick, and it can use all that the axioms say.
const SMALL_DOMAIN: usize = 12;
/// With so few possible entries, listing blindly is quick even if other axioms would narrow it.
const FEW_ENTRIES: usize = 3;

/// An iterator over the values of one constant.
pub(super) struct Table {
    pub slot: Slot,
    entries: Entries,
    /// For each element, how many of those after it can be exchanged with it, step by step.
    alike_after: Vec<usize>,
    /// The digits of the last value, or `None` before the first.
    digits: Option<Vec<usize>>,
}

/// What a value may have for each element of a domain. A digit picks one of these entries.
struct Entries {
    domain: Arc<[Value]>,
    /// `None` for a subset, whose members are the elements themselves.
    images: Option<Arc<[Value]>>,
    space: Space,
}

impl Entries {
    /// From an axiom such as `f ∈ A → B` or `T ⊆ A`, if it speaks of no other unknown.
    fn given_by(
        axiom: &Axiom,
        slot: Slot,
        unknowns: &[Unknown],
        evaluator: &mut Evaluator,
    ) -> Result<Option<Self>, Fault> {
        let (domain, images, space) = match axiom.right_of(slot, Test::Member) {
            Some(Expr::Binary(Binary::Relations(space), sides)) if space.is_functional => {
                (&sides[0], Some(&sides[1]), *space)
            }
            Some(Expr::Unary(Unary::Subsets | Unary::NonemptySubsets, of)) => {
                (&**of, None, Space::default())
            }
            _ => match axiom.right_of(slot, Test::Subset) {
                Some(of) => (of, None, Space::default()),
                None => return Ok(None),
            },
        };
        if ![domain].into_iter().chain(images).all(|side| is_known(side, unknowns)) {
            return Ok(None);
        }
        let Some(Value::Set(domain)) = computed(domain, evaluator)? else { return Ok(None) };
        if domain.len() <= SMALL_DOMAIN {
            return Ok(None);
        }
        let images = match images.map(|it| computed(it, evaluator)).transpose()? {
            None => None,
            Some(Some(Value::Set(images))) => Some(images),
            Some(_) => return Ok(None),
        };
        Ok(Some(Self { domain, images, space }))
    }

    /// The digits from this one on stand for no entry.
    fn image_count(&self) -> usize {
        self.images.as_ref().map_or(1, |images| images.len())
    }

    fn digit_count(&self) -> usize {
        self.image_count() + usize::from(!self.space.is_total)
    }

    fn member(&self, element: &Value, digit: usize) -> Option<Value> {
        match &self.images {
            Some(images) => Some(Value::pair(element.clone(), images.get(digit)?.clone())),
            None => (digit == 0).then(|| element.clone()),
        }
    }
}

impl Table {
    /// For the first of `unknowns` that is better listed in this way. `swaps` must leave the values
    /// of all other names as they are.
    pub fn among(
        unknowns: &[Unknown],
        axioms: &[Axiom],
        swaps: &[Swap],
        evaluator: &mut Evaluator,
    ) -> Result<Option<Self>, Fault> {
        if swaps.len() < SMALL_DOMAIN {
            return Ok(None);
        }
        for unknown in unknowns.iter().filter(|it| is_on_elements(&it.domain)) {
            let slot = unknown.slot;
            let own = Vec::from_iter(axioms.iter().filter(|it| it.slots.contains(&slot)));
            let guiding =
                Vec::from_iter(own.into_iter().filter(|it| it.guided(unknowns).contains(&slot)));
            let is_loose = |axiom: &&Axiom| {
                matches!(axiom.pred, Pred::Test(..)) && axiom.equated_with(slot).is_none()
            };
            for axiom in guiding.iter().filter(|_| guiding.iter().all(is_loose)) {
                let table = Entries::given_by(axiom, slot, unknowns, evaluator)?
                    .filter(|entries| guiding.len() == 1 || entries.digit_count() <= FEW_ENTRIES)
                    .and_then(|entries| Self::new(slot, entries, swaps));
                if table.is_some() {
                    return Ok(table);
                }
            }
        }
        Ok(None)
    }

    /// `None` unless the exchanges sort the entries, and do nothing else to them.
    fn new(slot: Slot, entries: Entries, swaps: &[Swap]) -> Option<Self> {
        let &Value::Element(set, last) = entries.domain.last()? else { return None };
        // In a set of this size, the only exchanges are those of neighbours, in their order.
        let neighbours = Vec::from_iter(Swap::all(set, last + 1));
        let images = entries.images.iter().flat_map(|images| images.iter());
        if Swap::keeping(&neighbours, images).len() < neighbours.len() {
            return None;
        }
        // The dead ends of an injection with too few images would go unseen by the budget.
        let Entries { space, domain, .. } = &entries;
        if space.is_injective && space.is_total && entries.image_count() < domain.len() {
            return None;
        }
        let mut alike_after = vec![0; entries.domain.len()];
        for (place, element) in entries.domain.iter().enumerate().rev().skip(1) {
            let &Value::Element(_, index) = element else { return None };
            if swaps.contains(&neighbours[index as usize]) {
                alike_after[place] = alike_after[place + 1] + 1;
            }
        }
        (alike_after.iter().any(|&count| count > 0)).then_some(Self {
            slot,
            entries,
            alike_after,
            digits: None,
        })
    }

    /// The least digit from `least` on that can follow `digits`.
    fn next_digit(&self, digits: &[usize], least: usize) -> Option<usize> {
        let Entries { space, .. } = self.entries;
        let images = self.entries.image_count();
        let is_free =
            |digit: &usize| !space.is_injective || *digit >= images || !digits.contains(digit);
        let mut free = (least..self.entries.digit_count()).filter(is_free);
        let digit = free.next()?;
        // The elements that are alike need greater images, if each must have one of its own.
        let needed =
            if space.is_injective && space.is_total { self.alike_after[digits.len()] } else { 0 };
        (free.take(needed).count() == needed).then_some(digit)
    }
}

/// Whether the type is that of a set of elements, or of a relation from elements.
fn is_on_elements(domain: &Expr) -> bool {
    let Expr::Unary(Unary::Subsets, member) = domain else { return false };
    match &**member {
        Expr::Binary(Binary::Product, sides) => matches!(sides[0], Expr::Name(_)),
        member => matches!(member, Expr::Name(_)),
    }
}

impl Iterator for Table {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        let mut least = match &mut self.digits {
            Some(digits) => digits.pop()? + 1,
            None => 0,
        };
        let mut digits = self.digits.replace(Vec::new()).unwrap_or_default();
        while digits.len() < self.entries.domain.len() {
            least = match self.next_digit(&digits, least) {
                Some(digit) => {
                    digits.push(digit);
                    if self.alike_after[digits.len() - 1] > 0 { digit } else { 0 }
                }
                None => digits.pop()? + 1,
            };
        }
        let places = self.entries.domain.iter().zip(&digits);
        let value = Value::set(places.filter_map(|(it, &digit)| self.entries.member(it, digit)));
        self.digits = Some(digits);
        Some(value)
    }
}
