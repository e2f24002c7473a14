//! Which variants bind which events, in a machine and in those that it refines.

use std::collections::BTreeMap;

use rossi::formula::Type;
use rossi_build::sc_model::{CheckedMachine, Convergence, EventDecl, VariantDecl};

use super::building::Builder;
use super::variants::{Obligation, Variant};
use crate::formal::logic::Expr;

impl<'a> Builder<'a> {
    /// For each of `events`, what it owes the variants that speak only of this machine's variables.
    pub fn obligations(
        &mut self,
        machine: &'a CheckedMachine,
        events: &[&'a EventDecl],
    ) -> Vec<Vec<Obligation>> {
        let mut obligations = Vec::from_iter(events.iter().map(|_| Vec::new()));
        // For each event, those that stand for it in the machine at hand.
        let mut images = Vec::from_iter(events.iter().map(|&event| vec![event]));
        for owner in self.chain(machine) {
            let duties = Vec::from_iter(
                images
                    .iter()
                    .map(|images| images.iter().map(|image| self.duty(owner, image)).min()),
            );
            let is_bound = |duty: &Option<Convergence>| *duty > Some(Convergence::Ordinary);
            let values = match duties.iter().any(is_bound) {
                true => self.variant_values(owner),
                false => Vec::new(),
            };
            for (index, duty) in duties.iter().enumerate() {
                let variant = |(declared, value): (&VariantDecl, &Expr)| {
                    let label = format!("{}.{}", events[index].label, declared.label);
                    let place = self.enter(owner.name(), &label, declared.expression.span());
                    Variant { value: value.clone(), place }
                };
                if is_bound(duty) && !values.is_empty() {
                    obligations[index].push(Obligation {
                        variants: owner.record.variants.iter().zip(&values).map(variant).collect(),
                        is_convergent: *duty == Some(Convergence::Convergent),
                    });
                }
            }
            for images in &mut images {
                let refined = images.iter().flat_map(|it| self.checked.abstract_events(owner, it));
                let distinct = BTreeMap::from_iter(refined.map(|it| (&it.label, &**it)));
                *images = distinct.into_values().collect();
            }
        }
        obligations
    }

    /// An event that refines convergent ones is bound by their variant, and not by that of `owner`.
    fn duty(&self, owner: &CheckedMachine, event: &EventDecl) -> Convergence {
        let refined = self.checked.abstract_events(owner, event);
        match refined.iter().map(|it| it.convergence).min() {
            Some(Convergence::Convergent) => Convergence::Ordinary,
            _ => event.convergence,
        }
    }

    /// None, with a warning, if any cannot be checked. The machine runs all the same.
    fn variant_values(&mut self, owner: &CheckedMachine) -> Vec<Expr> {
        let mut values = Vec::new();
        for variant in &owner.record.variants {
            let value = match &variant.typed {
                None => Err("it speaks of a name that is not declared"),
                Some(typed) if !matches!(typed.ty(), Some(Type::Int | Type::Pow(_))) => {
                    Err("it is neither an integer nor a set")
                }
                Some(typed) if !self.lowering.knows_all(typed.free_identifiers()) => {
                    Err("it speaks of abstract variables")
                }
                Some(typed) => {
                    self.enter(owner.name(), &variant.label, typed.span());
                    self.lowering.expr(typed).map_err(|_| "it cannot be executed")
                }
            };
            match value {
                Ok(value) => values.push(value),
                Err(cause) => {
                    let name = owner.name();
                    self.warnings.push(format!("the variant of {name} is not checked: {cause}"));
                    return Vec::new();
                }
            }
        }
        values
    }
}
