//! The conditions of behaviour preservation, each as a claim that the solver tries to refute.

use super::claims::{Claim, Part, Stage, Variables};
use super::pair::{Operation, Pair};
use super::{Condition, Method, Side};
use crate::formal::logic::{Expr, Pred, Test};

/// A claim that the other side can follow `side`.
pub(super) struct Obligation {
    pub condition: Condition,
    pub side: Side,
    pub claim: Claim,
}

impl Pair {
    pub fn constants(&self) -> Stage {
        Stage::new(&[&self.world.constants], &[&self.sides[0].axioms, &self.sides[1].axioms])
    }

    /// Two before-states that stand for each other.
    pub fn related_states(&self) -> Stage {
        let [before, after] = &self.sides;
        Stage::new(
            &[&before.now, &after.now],
            &[&before.invariant[0], &after.invariant[0], &self.related[0]],
        )
    }

    pub fn initial_state(&self, side: Side) -> Stage {
        let model = self.side(side);
        Stage::new(&[&model.next], &[&model.initial, &model.invariant[1]])
    }

    pub fn step(&self, operation: &Operation, side: Side) -> Stage {
        let model = self.side(side);
        Stage::new(
            &[&operation.inputs, &operation.outputs, &model.next],
            &[&operation.steps[side as usize], &model.invariant[1]],
        )
    }

    /// Any step of a side, for inputs that have been chosen.
    pub fn answer(&self, operation: &Operation, side: Side) -> Stage {
        let model = self.side(side);
        Stage::new(
            &[&operation.other_outputs, &model.next],
            &[&operation.other_steps[side as usize], &model.invariant[1]],
        )
    }

    /// That the retrieve relation is total and a function, in each direction.
    pub fn bijection(&self) -> Vec<(String, Claim)> {
        let claims = |side: Side| {
            let (ours, theirs) = (self.side(side), self.side(side.other()));
            let counterpart = Stage::new(&[&theirs.now], &[&theirs.invariant[0], &self.related[0]]);
            let total = Claim {
                given: vec![self.constants(), Stage::new(&[&ours.now], &[&ours.invariant[0]])],
                then: counterpart,
            };
            let second =
                Stage::new(&[&theirs.next], &[&theirs.invariant[1], &self.crossed[side as usize]]);
            let equal = theirs
                .now
                .values()
                .zip(theirs.next.values())
                .map(|(a, b)| Test::Equal.of(Expr::Name(a.slot), Expr::Name(b.slot)));
            let same = Part::new("same state", &[&theirs.now, &theirs.next], Pred::all(equal))
                .of(side.other());
            let single = Claim {
                given: vec![self.constants(), self.related_states(), second],
                then: Stage::new(&[], &[&same]),
            };
            [
                (format!("Retrieve function from {side}"), single),
                (format!("Retrieve total on {side}"), total),
            ]
        };
        Side::BOTH.into_iter().flat_map(claims).collect()
    }

    pub fn axiom_obligations(&self) -> Vec<Obligation> {
        let obligation = |side: Side| {
            let (ours, theirs) = (self.side(side), self.side(side.other()));
            let others = Variables::from_iter(
                theirs
                    .constants
                    .clone()
                    .into_iter()
                    .filter(|(name, _)| !ours.constants.contains_key(name)),
            );
            let claim = Claim {
                given: vec![Stage::new(&[&ours.constants], &[&ours.axioms])],
                then: Stage::new(&[&others], &[&theirs.axioms]),
            };
            Obligation { condition: Condition::Axioms, side, claim }
        };
        Side::BOTH
            .into_iter()
            .filter(|_| self.sides.iter().any(|it| !it.specification.document.axioms.is_empty()))
            .map(obligation)
            .collect()
    }

    /// That `follower` holds for an after-state that stands for the one that `given` has reached.
    /// Where only one does, no witness need be sought.
    fn followed(
        &self,
        mut given: Vec<Stage>,
        side: Side,
        follower: &Part,
        method: Method,
    ) -> Claim {
        let theirs = self.side(side.other());
        let next = &theirs.next;
        let invariant = &theirs.invariant[1];
        let related = &self.related[1];
        let then = match method {
            Method::Identity => {
                given.push(Stage::new(&[next], &[related]));
                Stage::new(&[], &[follower, invariant])
            }
            Method::Bijection => {
                given.push(Stage::new(&[next], &[related, invariant]));
                Stage::new(&[], &[follower])
            }
            Method::Simulation => Stage::new(&[next], &[follower, invariant, related]),
        };
        Claim { given, then }
    }

    pub fn init_obligations(&self, method: Method) -> Vec<Obligation> {
        let claim = |side: Side| {
            self.followed(
                vec![self.constants(), self.initial_state(side)],
                side,
                &self.side(side.other()).initial,
                method,
            )
        };
        Side::BOTH
            .map(|side| Obligation { condition: Condition::Init, side, claim: claim(side) })
            .into()
    }

    pub fn obligations(&self, operation: &Operation, method: Method) -> Vec<Obligation> {
        let given =
            |side| vec![self.constants(), self.related_states(), self.step(operation, side)];
        let applicable = |side: Side| {
            let claim = Claim { given: given(side), then: self.answer(operation, side.other()) };
            Obligation { condition: Condition::Applicability, side, claim }
        };
        let correct = |side: Side| {
            let claim =
                self.followed(given(side), side, &operation.steps[side.other() as usize], method);
            Obligation { condition: Condition::Correctness, side, claim }
        };
        Side::BOTH
            .into_iter()
            .filter(|_| method == Method::Simulation)
            .map(applicable)
            .chain(Side::BOTH.map(correct))
            .collect()
    }
}
