//! The axioms that were false or ill-defined for the values that were tried.

use std::collections::BTreeMap;

use super::axioms::Axiom;
use super::witness::{Group, Setting};
use crate::formal::logic::{Evaluator, Fault, Found, Place, Unknown};

pub(super) struct Obstacles<'a> {
    pub axioms: &'a [Axiom],
    pub unknowns: &'a [Unknown],
    pub setting: &'a Setting<'a>,
    /// Whether the axioms are divided among several searches, so that none sees all before its own.
    pub is_divided: bool,
    /// The last axiom that refused a candidate.
    pub furthest: Option<Place>,
    pub ill_defined: BTreeMap<Option<Place>, &'static str>,
}

impl Obstacles<'_> {
    pub fn note(&mut self, evaluator: &mut Evaluator, found: &Found) -> Result<(), Fault> {
        let place = evaluator.place;
        match *found {
            Found::Refused(_) => self.furthest = self.furthest.max(place),
            Found::Undefined(cause) if !self.ill_defined.contains_key(&place) => {
                let is_at_fault = !self.is_divided || self.is_reached(evaluator)?;
                self.ill_defined.extend(is_at_fault.then_some((place, cause)));
            }
            Found::Undefined(_) | Found::Solution(_) => {}
        }
        Ok(())
    }

    /// An axiom needs to be defined only where those before it hold. The evaluator has its place.
    fn is_reached(&self, evaluator: &mut Evaluator) -> Result<bool, Fault> {
        let place = evaluator.place;
        let values = evaluator.values.clone();
        let narrowed = evaluator.narrowed.clone();
        let is_reached = self.can_meet_all_before(place, evaluator);
        evaluator.place = place;
        evaluator.values = values;
        evaluator.narrowed = narrowed;
        match is_reached {
            Err(fault @ Fault::Exhausted(_)) => Err(fault),
            other => Ok(other == Ok(true)),
        }
    }

    /// The constants of the axiom at `place` keep the values that the evaluator holds.
    fn can_meet_all_before(
        &self,
        place: Option<Place>,
        evaluator: &mut Evaluator,
    ) -> Result<bool, Fault> {
        let earlier = &self.axioms[..self.axioms.partition_point(|it| Some(it.place) < place)];
        let own = Vec::from_iter(self.axioms.iter().filter(|it| Some(it.place) == place));
        let mut free = self.unknowns.to_vec();
        free.retain(|unknown| {
            let is_in = |axiom: &Axiom| axiom.slots.contains(&unknown.slot);
            earlier.iter().any(is_in) && !own.iter().copied().any(is_in)
        });
        for axiom in earlier.iter().filter(|axiom| !axiom.speaks_of_any(&free)) {
            if !evaluator.holds(&axiom.pred)? {
                return Ok(false);
            }
        }
        for mut group in Group::all(&free, earlier, self.setting) {
            if group.witness(evaluator, &[], self.setting, &mut |_, _| Ok(()))?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
