//! Where to look for an unknown, by what the conditions say of it.

use super::{Mode, Walk};
use crate::formal::logic::formula::Says;
use crate::formal::logic::sat::Encoder;
use crate::formal::logic::sat::spaces::Space;
use crate::formal::logic::sat::symbolic::MAX_CASES;
use crate::formal::logic::sets::INFINITE;
use crate::formal::logic::{Binary, Expr, Fault, Result, Slot, Test, Value};
use std::collections::BTreeSet;

/// From a longer range, a free choice takes only some integers.
const LONGEST_CHOSEN: usize = 256;

/// Where an unknown may lie.
pub(super) struct PossibleValues<'s> {
    pub unknown: usize,
    pub pattern: Option<&'s Expr>,
    pub values: BTreeSet<Value>,
    /// Whether the unknown is a set, and those are its possible members.
    pub is_inside: bool,
    pub is_narrowed: bool,
}

impl PossibleValues<'_> {
    pub fn cost(&self) -> (bool, f64) {
        (
            self.is_narrowed,
            if self.is_inside {
                self.values.len() as f64
            } else {
                libm::log2(self.values.len() as f64)
            },
        )
    }
}

impl<'s> Walk<'s> {
    pub(super) fn source(
        &self,
        encoder: &mut Encoder,
        unknown: usize,
    ) -> Result<PossibleValues<'s>> {
        let longest = if let Mode::Choose = self.mode { LONGEST_CHOSEN } else { MAX_CASES };
        let known = &self.search.unknowns[unknown];
        let mut sources = Vec::<PossibleValues>::new();
        let mut ends = [Vec::new(), Vec::new()];
        let mut fault = INFINITE;
        let mut sets = vec![(None, &known.domain)];
        for hint in self.hints(unknown).filter(|hint| self.knows(&hint.needs)) {
            match &hint.says {
                Says::Within { pattern, set, .. } => {
                    sets.push(((!matches!(pattern, Expr::Name(_))).then_some(pattern), set))
                }
                Says::Compares(Test::Less | Test::AtMost, sides) => {
                    let bound = isolated(sides, known.slot)
                        .map(|(is_left, bound)| (is_left, encoder.guarded(|it| it.scalar(&bound))));
                    bound.into_iter().for_each(|(is_left, bound)| {
                        ends[usize::from(is_left)].extend(bound.map(|it| it.0))
                    });
                }
                _ => {}
            }
        }
        // The type comes last, and is of no use once a condition has given a finite set.
        for (pattern, set) in sets.into_iter().rev() {
            if std::ptr::eq(set, &known.domain)
                && sources.iter().any(|it| !it.is_narrowed || it.is_inside)
            {
                break;
            }
            let find = |it: &mut Encoder| match it.space(set)? {
                Space::Range(_) if matches!(known.domain, Expr::Integers(_)) => {
                    Ok((it.integers([&ends[0], &ends[1]], longest)?, false))
                }
                set => it.possible_inside(&set, longest)?.map_or_else(
                    || Ok((it.possible(&set, longest)?, false)),
                    |inside| Ok((inside, true)),
                ),
            };
            match encoder.guarded(|it| it.noting_narrowing(find)) {
                Err(cause @ Fault::Beyond(_)) => fault = cause,
                found => {
                    let ((values, is_inside), is_narrowed) = found?.0;
                    sources.push(PossibleValues {
                        unknown,
                        pattern,
                        values,
                        is_inside,
                        is_narrowed,
                    });
                }
            }
        }
        sources
            .into_iter()
            .reduce(|best, other| if other.cost() < best.cost() { other } else { best })
            .ok_or(fault)
    }
}

/// Whether the name is then on the left, and the other side, when sums are moved away from it.
pub(super) fn isolated([left, right]: &[Expr; 2], slot: Slot) -> Option<(bool, Expr)> {
    let has = |side: &Expr| side.slots().contains(&slot);
    let (is_left, mut own, mut other) =
        if has(left) { (true, left, right.clone()) } else { (false, right, left.clone()) };
    while !has(&other) {
        (own, other) = match own {
            Expr::Name(_) => return Some((is_left, other)),
            Expr::Binary(Binary::Add, parts) => {
                let place = usize::from(has(&parts[1]));
                (&parts[place], Binary::Subtract.of(other, parts[1 - place].clone()))
            }
            Expr::Binary(Binary::Subtract, parts) => {
                (&parts[0], Binary::Add.of(other, parts[1].clone()))
            }
            _ => return None,
        };
    }
    None
}
