//! From the hints that can be evaluated so far, the values worth trying for one unknown.

use std::cmp::Reverse;

use super::demands::Demands;
use super::fault::OVERFLOW;
use super::formula::{Hint, Says};
use super::sets::Set;
use super::spaces::UNBOUNDED;
use super::{Binary, Evaluator, Expr, Fault, Result, Slot, Test, Unknown};

pub(super) struct Candidates<'a> {
    slot: Slot,
    /// Sets that hold all solutions, each with its pattern unless that is the unknown alone.
    sources: Vec<(Option<&'a Expr>, Set<'a>)>,
    demands: Demands,
    bounds: [Option<i64>; 2],
    pub awaits_equation: bool,
    pub awaits_hint: bool,
    pub awaits_lower_bound: bool,
}

/// The smallest known set that has all values worth trying for one unknown.
pub(super) struct CandidateSet<'a> {
    pub pattern: Option<&'a Expr>,
    pub set: Set<'a>,
    pub demands: Demands,
    pub estimate: f64,
    /// Whether giving other unknowns their values first would make it smaller.
    pub should_wait: bool,
    /// Of unbounded integers that wait for each other, the least here goes first: the one whose
    /// bound lies furthest out, since the others can then be sought next to it.
    pub turn: (Reverse<Option<u64>>, bool),
}

impl<'a> Candidates<'a> {
    pub fn new(unknown: &Unknown) -> Self {
        let sources = Vec::new();
        let demands = Demands::default();
        Self {
            slot: unknown.slot,
            sources,
            demands,
            bounds: [None; 2],
            awaits_equation: false,
            awaits_hint: false,
            awaits_lower_bound: false,
        }
    }

    /// A hint that cannot be computed is of no use, and no error.
    pub fn take(&mut self, hint: &'a Hint, evaluator: &mut Evaluator) -> Result<()> {
        let result = match &hint.says {
            Says::Within { pattern, set, .. } => evaluator.set(set).map(|set| {
                self.sources.push(((!matches!(pattern, Expr::Name(_))).then_some(pattern), set));
            }),
            Says::Includes(part) => evaluator.value(part).and_then(|part| {
                self.demands.members.extend(part.members()?.iter().cloned());
                Ok(())
            }),
            Says::Maps(pairs) => evaluator.value(pairs).and_then(|pairs| {
                pairs.members()?.iter().try_for_each(|pair| {
                    let (argument, images) = pair.parts()?;
                    self.demands.map(argument, images.members()?);
                    Ok(())
                })
            }),
            Says::Compares(test, sides) => self.compare(*test, sides, evaluator),
        };
        if let Err(Fault::Beyond(_)) = result { Ok(()) } else { result }
    }

    fn compare(&mut self, test: Test, sides: &[Expr; 2], evaluator: &mut Evaluator) -> Result<()> {
        let Some([factor, rest]) = self.linear(Binary::Subtract, sides, evaluator)? else {
            return Ok(());
        };
        let factor = i128::from(factor);
        let rest = i128::from(rest);
        let fitted = |bound: i128| i64::try_from(bound).ok();
        // Each says that factor·x ≤ most.
        let at_most = (factor, -rest - i128::from(test == Test::Less));
        for (factor, most) in
            [at_most].into_iter().chain((test == Test::Equal).then_some((-factor, rest)))
        {
            let bounds = match factor {
                0 => continue,
                1.. => [None, fitted(most.div_euclid(factor))],
                _ => [fitted(-most.div_euclid(-factor)), None],
            };
            self.bounds = Set::range_within(self.bounds, bounds);
        }
        Ok(())
    }

    /// The result as `[a, b]` for a·x + b, if it has that form.
    fn linear(
        &self,
        operator: Binary,
        sides: &[Expr; 2],
        evaluator: &mut Evaluator,
    ) -> Result<Option<[i64; 2]>> {
        let mut form = |side: &Expr| match side {
            Expr::Name(slot) if *slot == self.slot => Ok(Some([1, 0])),
            Expr::Binary(inner @ (Binary::Add | Binary::Subtract | Binary::Multiply), parts) => {
                self.linear(*inner, parts, evaluator)
            }
            _ if side.slots().contains(&self.slot) => Ok(None),
            _ => evaluator.int(side).map(|number| Some([0, number])),
        };
        let Some([a, b]) = form(&sides[0])? else { return Ok(None) };
        let Some([c, d]) = form(&sides[1])? else { return Ok(None) };
        let [factor, rest] = match operator {
            Binary::Add => [a.checked_add(c), b.checked_add(d)],
            Binary::Subtract => [a.checked_sub(c), b.checked_sub(d)],
            _ if a == 0 => [b.checked_mul(c), b.checked_mul(d)],
            _ if c == 0 => [a.checked_mul(d), b.checked_mul(d)],
            _ => return Ok(None),
        };
        Ok(Some([factor.ok_or(OVERFLOW)?, rest.ok_or(OVERFLOW)?]))
    }

    /// `domain` has all values of the unknown's type.
    pub fn best(mut self, domain: Set<'a>) -> CandidateSet<'a> {
        let nothing = Demands::default();
        for (_, set) in self.sources.iter().filter(|(pattern, _)| pattern.is_none()) {
            if let Set::Range(low, high) = *set {
                self.bounds = Set::range_within(self.bounds, [low, high]);
            }
        }
        let is_range =
            |(pattern, set): &(Option<_>, Set)| pattern.is_none() && matches!(set, Set::Range(..));
        self.sources.retain(|source| !is_range(source));
        let domain = if let Set::Range(..) = domain {
            Set::Range(self.bounds[0], self.bounds[1])
        } else {
            domain
        };
        let mut best = (domain.estimate(&self.demands), None, domain);
        for (pattern, set) in self.sources {
            let estimate = set.estimate(if pattern.is_none() { &self.demands } else { &nothing });
            // A condition knows more than the type, but less than the bounds of an integer.
            if estimate < best.0 || (estimate == best.0 && !matches!(best.2, Set::Range(..))) {
                best = (estimate, pattern, set);
            }
        }
        let (estimate, pattern, set) = best;
        let should_wait =
            (estimate > 1.0 && self.awaits_equation) || (estimate >= UNBOUNDED && self.awaits_hint);
        let demands = if pattern.is_none() { self.demands } else { nothing };
        let furthest = self.bounds.into_iter().flatten().map(i64::unsigned_abs).max();
        let turn = match estimate >= UNBOUNDED {
            true => (Reverse(furthest), self.awaits_lower_bound),
            false => Default::default(),
        };
        CandidateSet { pattern, set, demands, estimate, should_wait, turn }
    }
}
