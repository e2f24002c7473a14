//! Going through the members of a set, one at a time.

use std::sync::Arc;

use super::demands::Demands;
use super::sets::{INFINITE, MAX_CHOSEN_RANGE, Set};
use super::value::sorted;
use super::{Binary, Evaluator, Fault, Flow, Reach, Result, Space, Value};

/// The estimate for integers without a bound. Any finite source is better.
pub(super) const UNBOUNDED: f64 = 1e30;
/// The estimate for a comprehension, whose size would cost as much as its members.
const UNKNOWN: f64 = 1e3;
/// A narrowed range keeps so many values next to each bound, where the interesting ones lie.
const NEXT_TO_BOUND: i64 = 3;

pub(super) const NO_FINITE_VALUE: Fault =
    Fault::Beyond("a total or surjective relation on an infinite set has no finite value");

pub(super) type Members = Box<dyn Iterator<Item = Value>>;

impl Set<'_> {
    fn rough_size(&self) -> f64 {
        self.estimate(&Demands::default())
    }

    /// Roughly how many of its members meet the demands.
    pub fn estimate(&self, demands: &Demands) -> f64 {
        let power = |base: f64, places: f64, known: usize| {
            libm::pow(base, (places - known as f64).max(0.0))
        };
        match self {
            Self::Listed(members) => members.len() as f64,
            Self::Range(Some(low), Some(high)) => (*high as f64 - *low as f64 + 1.0).max(0.0),
            Self::Range(..) | Self::Sequences(_) => UNBOUNDED,
            Self::Subsets { of, .. } => power(2.0, of.rough_size(), demands.members.len()),
            Self::Relations(space, sides) => match sides.each_ref().map(Set::rough_size) {
                [from, to] if space.is_functional => {
                    let known = demands.of_function();
                    let free = power(to + f64::from(!space.is_total), from, known.len())
                        .min(UNBOUNDED * UNBOUNDED);
                    known.values().fold(free, |count, images| {
                        (count * images.len() as f64).min(UNBOUNDED * UNBOUNDED)
                    })
                }
                [from, to] => power(2.0, from * to, demands.members.len()),
            },
            Self::Combined(operator, parts) => {
                match (operator, parts.each_ref().map(Set::rough_size)) {
                    (Binary::Union, [left, right]) => left + right,
                    (Binary::Product, [left, right]) => left * right,
                    (Binary::Intersection, [left, right]) => left.min(right),
                    (_, [left, _]) => left,
                }
            }
            Self::Described(_) => UNKNOWN,
        }
        .min(UNBOUNDED * UNBOUNDED)
    }
}

impl Evaluator<'_> {
    /// All members that meet the demands, and perhaps other values.
    pub(super) fn superset(
        &mut self,
        set: &Set,
        demands: &Demands,
        reach: Reach,
    ) -> Result<Members> {
        Ok(match set {
            Set::Listed(members) => Box::new(each(members.clone())),
            &Set::Range(low, high) => self.range(low, high, reach)?,
            Set::Subsets { of, .. } => subsets(&self.list_within(of, reach)?, demands),
            Set::Sequences(_) if reach == Reach::Exact => return Err(INFINITE),
            Set::Sequences(of) => {
                let space = Space { is_total: true, is_functional: true, ..Space::default() };
                let lengths = 0..=self.longest;
                let mut of_length = |length| {
                    self.relations(
                        space,
                        &[Set::Range(Some(1), Some(length)), Set::clone(of)],
                        demands,
                        reach,
                    )
                };
                let all = lengths.map(&mut of_length).collect::<Result<Vec<_>>>()?;
                self.has_narrowed = true;
                Box::new(all.into_iter().flatten())
            }
            Set::Relations(space, sides) => self.relations(*space, sides, demands, reach)?,
            Set::Combined(Binary::Product, parts) => {
                product(self.list_within(&parts[0], reach)?, self.list_within(&parts[1], reach)?)
            }
            Set::Combined(Binary::Union, parts) => {
                let left = self.superset(&parts[0], demands, reach)?;
                Box::new(left.chain(self.superset(&parts[1], demands, reach)?))
            }
            Set::Combined(operator, parts) => {
                let is_right = *operator == Binary::Intersection
                    && parts[1].rough_size() < parts[0].rough_size();
                self.superset(&parts[usize::from(is_right)], demands, reach)?
            }
            Set::Described(set) => {
                let mut members = Vec::new();
                self.each_solution(&set.search, None, reach, |it| {
                    let member = it.value(&set.member)?;
                    it.add(&mut members, member).map(|()| Flow::Next)
                })?;
                Box::new(each(sorted(members)))
            }
        })
    }

    fn range(&mut self, low: Option<i64>, high: Option<i64>, reach: Reach) -> Result<Members> {
        if let (Some(low), Some(high)) = (low, high)
            && (reach != Reach::Few || high.saturating_sub(low) <= MAX_CHOSEN_RANGE)
        {
            return Ok(Box::new((low..=high).map(Value::Int)));
        } else if reach == Reach::Exact {
            return Err(INFINITE);
        }
        self.has_narrowed = true;
        let ends = low.unwrap_or(i64::MIN)..=high.unwrap_or(i64::MAX);
        let near = (0..NEXT_TO_BOUND).flat_map(|step| {
            [low.and_then(|it| it.checked_add(step)), high.and_then(|it| it.checked_sub(step))]
        });
        let own = self.sought.and_then(|slot| self.thresholds.get(&slot)).into_iter().flatten();
        let numbers = self
            .integers
            .iter()
            .chain(own)
            .copied()
            .chain(near.flatten())
            .filter(|it| ends.contains(it));
        Ok(Box::new(each(sorted(numbers.map(Value::Int).collect()))))
    }

    fn relations(
        &mut self,
        space: Space,
        sides: &[Set; 2],
        demands: &Demands,
        reach: Reach,
    ) -> Result<Members> {
        // No finite relation is total on an infinite set, so narrowing that set would find none.
        let mut side = |set, must_be_whole| match must_be_whole {
            true => self.list(set).map_err(|fault| match fault {
                INFINITE => NO_FINITE_VALUE,
                other => other,
            }),
            false => self.list_within(set, reach),
        };
        let from = side(&sides[0], space.is_total)?;
        let known = demands.of_function();
        let free = Vec::from_iter(
            from.iter().filter(|it| !space.is_functional || !known.contains_key(it)),
        );
        let to =
            if free.is_empty() { Arc::default() } else { side(&sides[1], space.is_surjective)? };
        if !space.is_functional {
            return Ok(subsets(&self.those(product(from, to), |_, _| Ok(true))?, demands));
        }
        let free = free.into_iter().map(|it| (it.clone(), to.clone(), !space.is_total));
        let places = known
            .into_iter()
            .map(|(argument, images)| (argument, images, false))
            .chain(free)
            .collect();
        let digits = Some(Vec::new());
        Ok(Box::new(Functions {
            places,
            is_injective: space.is_injective,
            digits,
            has_begun: false,
        }))
    }
}

fn each(members: Arc<[Value]>) -> impl Iterator<Item = Value> {
    (0..members.len()).map(move |index| members[index].clone())
}

fn product(firsts: Arc<[Value]>, seconds: Arc<[Value]>) -> Members {
    Box::new(each(firsts).flat_map(move |first| {
        each(seconds.clone()).map(move |second| Value::pair(first.clone(), second))
    }))
}

fn subsets(of: &[Value], demands: &Demands) -> Members {
    let free = Vec::from_iter(of.iter().filter(|it| !demands.members.contains(it)).cloned());
    let required = demands.members.clone();
    let masks = std::iter::successors(Some(vec![false; free.len()]), |mask| {
        let lowest = mask.iter().position(|&is_in| !is_in)?;
        let mut next = mask.clone();
        next[..=lowest].iter_mut().for_each(|is_in| *is_in = !*is_in);
        Some(next)
    });
    Box::new(masks.map(move |mask| {
        let chosen = free.iter().zip(mask).filter_map(|(member, is_in)| is_in.then_some(member));
        Value::set(chosen.chain(&required).cloned())
    }))
}

/// Counts through the functions like an odometer that skips readings which are not injective.
struct Functions {
    /// Each argument, its possible images, and whether it may have none.
    places: Vec<(Value, Arc<[Value]>, bool)>,
    is_injective: bool,
    /// One past the last image stands for none. `None` when all have been given.
    digits: Option<Vec<usize>>,
    has_begun: bool,
}

impl Iterator for Functions {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        // A long search without a result gives a value that is none, so that the caller looks at its budget.
        const PATIENCE: usize = 1000;
        let places = &self.places;
        let mut digits = self.digits.take()?;
        let image = |place: usize, digit: usize| places[place].1.get(digit);
        let mut digit =
            if std::mem::replace(&mut self.has_begun, true) { digits.pop()? + 1 } else { 0 };
        let mut steps = 0;
        while let Some((_, images, is_optional)) = places.get(digits.len()) {
            steps += 1;
            let is_taken = |it| digits.iter().enumerate().any(|(at, &d)| image(at, d) == Some(it));
            if digit >= images.len() + usize::from(*is_optional) {
                digit = digits.pop()? + 1;
            } else if self.is_injective && images.get(digit).is_some_and(is_taken) {
                digit += 1;
                if steps > PATIENCE {
                    digits.push(digit - 1);
                    break;
                }
            } else {
                digits.push(std::mem::take(&mut digit));
            }
        }
        let pair = |(at, &digit): (usize, &usize)| {
            Some(Value::pair(places[at].0.clone(), image(at, digit)?.clone()))
        };
        let function = Value::set(digits.iter().enumerate().filter_map(pair));
        self.digits = Some(digits);
        Some(function)
    }
}
