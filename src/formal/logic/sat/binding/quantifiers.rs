//! Quantifiers, whose sets are sought only when a solution calls for them.

use super::{Mode, Walk};
use crate::formal::logic::sat::symbolic::Symbolic;
use crate::formal::logic::sat::{Encoder, Pending};
use crate::formal::logic::{Result, Search, Value};
use batsat::Lit;
use std::collections::BTreeMap;
use std::sync::Arc;

impl Walk<'_> {
    pub(super) fn defer(
        &mut self,
        encoder: &mut Encoder,
        search: Arc<Search>,
        unknown: usize,
        path: Lit,
    ) -> Result<()> {
        // The solver tries it true first, which needs no refinement.
        let has_witness = !encoder.circuit.fresh();
        let mut witnesses = Vec::new();
        let values = search
            .slots
            .iter()
            .filter(|slot| {
                self.search
                    .unknowns
                    .iter()
                    .zip(&self.is_known)
                    .all(|(it, is_known)| *is_known || it.slot != **slot)
            })
            .filter_map(|slot| Some((*slot, encoder.values.get(slot)?.clone())))
            .collect();
        let mut chosen =
            Walk { is_known: self.is_known.clone(), ..Walk::new(self.search, Mode::Choose) };
        chosen.begin(encoder, encoder.circuit.yes, &mut |_, path| {
            witnesses.push(path);
            Ok(())
        })?;
        match chosen.narrowed.first() {
            None => encoder.circuit.require(&[&witnesses[..], &[!has_witness]].concat()),
            Some(&(_, slot)) => {
                let found = encoder.circuit.any(witnesses);
                encoder.doubts.push((encoder.circuit.all([path, !found]), slot));
            }
        }
        self.deferred.push(encoder.circuit.all([path, has_witness]));
        encoder.pending.push(Pending {
            has_witness,
            path,
            search,
            unknown,
            is_known: self.is_known.clone(),
            values,
        });
        Ok(())
    }
}

impl Encoder<'_> {
    /// Whether `counts` for some solution. Where only some values were tried in vain, it may be either.
    pub(in crate::formal::logic::sat) fn exists(
        &mut self,
        mut walk: Walk,
        mut counts: impl FnMut(&mut Self, Lit) -> Result<Lit>,
    ) -> Result<Lit> {
        let mut ways = Vec::new();
        walk.begin(self, self.circuit.yes, &mut |it, path| {
            counts(it, path).map(|way| ways.push(way))
        })?;
        ways.append(&mut walk.deferred);
        let found = self.circuit.any(ways);
        let mut ways = vec![found];
        for (path, slot) in walk.narrowed {
            let doubt = self.circuit.all([path, !found]);
            let guess = self.circuit.fresh();
            self.doubts.push((doubt, slot));
            ways.push(self.circuit.all([doubt, guess]));
        }
        Ok(self.circuit.any(ways))
    }

    /// Looks for the witnesses that the last solution denies. Gives whether it found any.
    pub(in crate::formal::logic::sat) fn refine(&mut self) -> Result<bool> {
        let mut found = Vec::new();
        for (index, pending) in self.pending.iter().enumerate() {
            if self.circuit.is_true(pending.has_witness) || !self.circuit.is_true(pending.path) {
                continue;
            }
            let mut second = Encoder::new(self.bounds, self.budget);
            let mut leaves = Vec::new();
            let concrete = BTreeMap::from_iter(
                pending
                    .values
                    .iter()
                    .filter_map(|(&slot, value)| Some((slot, self.concrete(value)?))),
            );
            second.values =
                concrete.iter().map(|(&slot, value)| (slot, second.constant(value))).collect();
            let mut walk = Walk {
                is_known: pending.is_known.clone(),
                ..Walk::new(&pending.search, Mode::Choose)
            };
            let yes = second.circuit.yes;
            let slot = pending.search.unknowns[pending.unknown].slot;
            walk.begin(&mut second, yes, &mut |it, path| {
                leaves.push((path, it.values.clone()));
                Ok(())
            })?;
            if let Some(witness) =
                second.solution(&leaves, &[slot])?.and_then(|mut it| it.values.remove(&slot))
            {
                // A set in sight that equals the witness here may well be one elsewhere too. Empty ones may have other types.
                let is_like = |value: &Symbolic| {
                    matches!(value, Symbolic::Set(_)) && witness != Value::set([])
                };
                let likes = concrete
                    .iter()
                    .filter(|&(it, value)| *value == witness && is_like(&pending.values[it]));
                found.extend(likes.map(|(it, _)| (index, pending.values[it].clone())));
                found.push((index, self.constant(&witness)));
            }
        }
        for (index, witness) in &found {
            let Pending { has_witness, search, unknown, is_known, values, .. } =
                &self.pending[*index];
            let has_witness = *has_witness;
            let search = search.clone();
            let mut walk = Walk {
                is_known: is_known.clone(),
                ..Walk::new(&search, Mode::Exists(search.clone()))
            };
            let pattern = walk.name(*unknown);
            self.values.clone_from(values);
            walk.assign(self, &pattern, witness)?;
            let is_witness = self.exists(walk, |_, path| Ok(path))?;
            self.circuit.require(&[!is_witness, has_witness]);
        }
        Ok(!found.is_empty())
    }
}
