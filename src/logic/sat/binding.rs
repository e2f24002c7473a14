//! Giving the unknowns of a search symbolic values.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use batsat::Lit;

use super::ranges::subsets;
use super::spaces::Space;
use super::{Encoder, MAX_CASES, Symbolic};
use crate::logic::hints::{Clauses, Fork, Hint, Says};
use crate::logic::sets::INFINITE;
use crate::logic::{Binary, Expr, Fault, Result, Search, Slot, Test, Value};

/// From a longer range, a free choice takes only some integers.
const LONGEST_CHOSEN: usize = 256;
/// A quantifier goes through the subsets of so many members.
const FEW_MEMBERS: usize = 3;
const MAX_FORKS: usize = 50;

#[derive(Clone)]
pub(super) enum Mode {
    /// The solver chooses.
    Choose,
    /// Every solution, of finitely many.
    List,
    /// Some solution, among the candidates.
    Expand,
    /// The same, but sets are left to refinement.
    Exists(Arc<Search>),
}

/// A quantifier whose witness is sought only when a solution says that it has none.
pub(super) struct Pending {
    has_witness: Lit,
    path: Lit,
    search: Arc<Search>,
    unknown: usize,
    is_known: Vec<bool>,
    values: BTreeMap<Slot, Symbolic>,
}

/// Where an unknown may lie.
struct Source<'s> {
    unknown: usize,
    pattern: Option<&'s Expr>,
    values: BTreeSet<Value>,
    /// Whether the unknown is a set, and those are its possible members.
    is_inside: bool,
    is_narrowed: bool,
}

impl Source<'_> {
    fn cost(&self) -> (bool, f64) {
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

type Visit<'v, 'b> = dyn FnMut(&mut Encoder<'b>, Lit) -> Result<()> + 'v;

pub(super) struct Walk<'s> {
    search: &'s Search,
    mode: Mode,
    is_known: Vec<bool>,
    cases: Vec<(&'s Fork, &'s Clauses)>,
    /// The paths on which only some values were tried.
    pub narrowed: Vec<(Lit, Slot)>,
    /// The paths on which refinement has the last word.
    deferred: Vec<Lit>,
}

impl<'s> Walk<'s> {
    pub fn new(search: &'s Search, mode: Mode) -> Self {
        let is_known = vec![false; search.unknowns.len()];
        Self {
            search,
            mode,
            is_known,
            cases: Vec::new(),
            narrowed: Vec::new(),
            deferred: Vec::new(),
        }
    }

    /// Gives the pattern's unknowns that have no value theirs.
    pub fn assign(
        &mut self,
        encoder: &mut Encoder,
        pattern: &Expr,
        value: &Symbolic,
    ) -> Result<()> {
        if let (Expr::Binary(Binary::Pair, parts), Symbolic::Scalar(pairs)) = (pattern, value) {
            for (part, is_first) in parts.iter().zip([true, false]) {
                let cases = encoder.projected(pairs, is_first)?;
                encoder
                    .one_of(cases.iter().cloned())
                    .and_then(|value| self.assign(encoder, part, &value))?;
            }
        } else if let Some(index) = self.search.index_of(pattern).filter(|&it| !self.is_known[it]) {
            self.is_known[index] = true;
            encoder.values.insert(self.search.unknowns[index].slot, value.clone());
        }
        Ok(())
    }

    fn knows(&self, needs: &[usize]) -> bool {
        needs.iter().all(|&it| self.is_known[it])
    }

    /// Visits each way to solve it, with the literal that says that this way does.
    pub fn begin<'b>(
        &mut self,
        encoder: &mut Encoder<'b>,
        path: Lit,
        visit: &mut Visit<'_, 'b>,
    ) -> Result<()> {
        self.check(encoder, &self.search.clauses, None, path, visit)
    }

    /// Goes on with those of the conditions that can be evaluated now, and could not be `before`.
    fn check<'b>(
        &mut self,
        encoder: &mut Encoder<'b>,
        clauses: &Clauses,
        before: Option<&[bool]>,
        mut path: Lit,
        visit: &mut Visit<'_, 'b>,
    ) -> Result<()> {
        for condition in &clauses.conditions {
            if path != !encoder.circuit.yes
                && self.knows(&condition.needs)
                && before.is_none_or(|was| condition.needs.iter().any(|&it| !was[it]))
            {
                let truth = encoder.holds(&condition.pred)?;
                path = encoder.circuit.all([path, truth]);
            }
        }
        if path == !encoder.circuit.yes { Ok(()) } else { self.descend(encoder, path, visit) }
    }

    fn bind<'b>(
        &mut self,
        encoder: &mut Encoder<'b>,
        pattern: &Expr,
        value: &Symbolic,
        path: Lit,
        visit: &mut Visit<'_, 'b>,
    ) -> Result<()> {
        let before = self.is_known.clone();
        self.assign(encoder, pattern, value)?;
        let result = self.check(encoder, &self.search.clauses, Some(&before), path, visit);
        self.is_known = before;
        result
    }

    fn in_force(&self) -> Vec<&'s Clauses> {
        [&self.search.clauses].into_iter().chain(self.cases.iter().map(|it| it.1)).collect()
    }

    fn hints(&self, unknown: usize) -> impl Iterator<Item = &'s Hint> + use<'s> {
        self.in_force()
            .into_iter()
            .flat_map(|it| &it.hints)
            .filter(move |hint| hint.about == unknown)
    }

    fn name(&self, unknown: usize) -> Expr {
        Expr::Name(self.search.unknowns[unknown].slot)
    }

    /// One that has a hint that `helps` with the unknown in some case.
    fn fork_for(&self, unknown: usize, helps: fn(&Hint) -> bool) -> Option<&'s Fork> {
        fn defines(fork: &Fork, unknown: usize, helps: fn(&Hint) -> bool) -> bool {
            fork.branches.iter().any(|it| {
                it.hints.iter().any(|hint| hint.about == unknown && helps(hint))
                    || it.forks.iter().any(|it| defines(it, unknown, helps))
            })
        }
        let is_open = |fork: &Fork| {
            self.cases.len() < MAX_FORKS
                && !self.cases.iter().any(|(taken, _)| std::ptr::eq(*taken, fork))
        };
        self.in_force()
            .into_iter()
            .flat_map(|it| &it.forks)
            .find(|fork| is_open(fork) && defines(fork, unknown, helps))
    }

    fn descend<'b>(
        &mut self,
        encoder: &mut Encoder<'b>,
        path: Lit,
        visit: &mut Visit<'_, 'b>,
    ) -> Result<()> {
        let open = Vec::from_iter((0..self.is_known.len()).filter(|&it| !self.is_known[it]));
        encoder.circuit.spend(1 + open.len())?;
        for (unknown, hint) in open
            .iter()
            .flat_map(|&it| self.hints(it).map(move |hint| (it, hint)))
            .collect::<Vec<_>>()
        {
            let (pattern, value) = match &hint.says {
                _ if !self.knows(&hint.needs) => continue,
                Says::Within { pattern, set: Expr::Listed(value), is_equation: true } => {
                    (pattern.clone(), value[0].clone())
                }
                Says::Compares(Test::Equal, sides) => {
                    match isolated(sides, self.search.unknowns[unknown].slot) {
                        Some((_, value)) => (self.name(unknown), value),
                        None => continue,
                    }
                }
                _ => continue,
            };
            match encoder.guarded(|it| it.value(&value)) {
                Err(Fault::Beyond(_)) => {}
                result => {
                    let (value, is_defined) = result?;
                    let path = encoder.circuit.all([path, is_defined]);
                    return self.bind(encoder, &pattern, &value, path, visit);
                }
            }
        }
        // Those that an equation may yet define wait for the others.
        let rank = |unknown: usize| {
            2 * u8::from(self.hints(unknown).any(is_equation))
                + u8::from(self.fork_for(unknown, is_equation).is_some())
        };
        let Some(least) = open.iter().map(|&it| rank(it)).min() else {
            return visit(encoder, path);
        };
        let turn = Vec::from_iter(open.into_iter().filter(|&it| rank(it) == least));
        let (mut sources, mut fault) = (Vec::new(), INFINITE);
        for &unknown in &turn {
            match self.source(encoder, unknown) {
                Err(cause @ Fault::Beyond(_)) => fault = cause,
                source => sources.push(source?),
            }
        }
        let is_hard = |source: &Source| {
            source.is_inside
                && source.values.len() > FEW_MEMBERS
                && !matches!(self.mode, Mode::Choose)
        };
        let source = sources.into_iter().min_by_key(|it| (is_hard(it), it.is_narrowed));
        let defining = turn
            .iter()
            .find_map(|&it| self.fork_for(it, is_equation))
            .filter(|_| source.as_ref().is_none_or(|it| it.is_narrowed || is_hard(it)));
        let bounding = || {
            turn.iter()
                .find_map(|&it| self.fork_for(it, may_bound))
                .filter(|_| source.as_ref().is_none_or(|it| it.is_narrowed))
        };
        match defining.or_else(bounding) {
            Some(fork) => fork.branches.iter().try_for_each(|case| {
                self.cases.push((fork, case));
                let result = self.check(encoder, case, None, path, visit);
                self.cases.pop();
                result
            }),
            None => self.take(encoder, source.ok_or(fault)?, path, visit),
        }
    }

    fn take<'b>(
        &mut self,
        encoder: &mut Encoder<'b>,
        source: Source,
        path: Lit,
        visit: &mut Visit<'_, 'b>,
    ) -> Result<()> {
        let pattern = source.pattern.cloned().unwrap_or_else(|| self.name(source.unknown));
        self.narrowed.extend(
            source.is_narrowed.then_some((path, self.search.unknowns[source.unknown].slot)),
        );
        match &self.mode {
            Mode::List if source.is_narrowed => Err(INFINITE),
            Mode::Choose if source.is_inside => {
                let value = Symbolic::Set(
                    source.values.into_iter().map(|it| (it, encoder.choice())).collect(),
                );
                self.bind(encoder, &pattern, &value, path, visit)
            }
            Mode::Choose => {
                let (mut is_open, mut values, mut cases) =
                    (encoder.circuit.yes, Vec::from_iter(source.values), Vec::new());
                // Small numbers make the plainest examples.
                values.sort_by_key(|value| value.int().map_or(0, i64::unsigned_abs));
                for value in values {
                    let is_passed = encoder.choice();
                    cases.push((value, encoder.circuit.all([is_open, !is_passed])));
                    is_open = encoder.circuit.all([is_open, is_passed]);
                }
                let (value, path) = (encoder.one_of(cases)?, encoder.circuit.all([path, !is_open]));
                self.bind(encoder, &pattern, &value, path, visit)
            }
            Mode::Exists(search) if source.is_inside && source.values.len() > FEW_MEMBERS => {
                self.defer(encoder, search.clone(), source.unknown, path)
            }
            _ => {
                let values =
                    if source.is_inside { subsets(&source.values)? } else { source.values };
                values.iter().try_for_each(|value| {
                    self.bind(encoder, &pattern, &encoder.constant(value), path, visit)
                })
            }
        }
    }

    fn defer(
        &mut self,
        encoder: &mut Encoder,
        search: Arc<Search>,
        unknown: usize,
        path: Lit,
    ) -> Result<()> {
        // The solver tries it true first, which needs no refinement.
        let (has_witness, mut witnesses) = (!encoder.circuit.fresh(), Vec::new());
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

    fn source(&self, encoder: &mut Encoder, unknown: usize) -> Result<Source<'s>> {
        let (longest, known) = (
            if let Mode::Choose = self.mode { LONGEST_CHOSEN } else { MAX_CASES },
            &self.search.unknowns[unknown],
        );
        let (mut sources, mut ends, mut fault) =
            (Vec::<Source>::new(), [Vec::new(), Vec::new()], INFINITE);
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
                    sources.push(Source { unknown, pattern, values, is_inside, is_narrowed });
                }
            }
        }
        sources
            .into_iter()
            .reduce(|best, other| if other.cost() < best.cost() { other } else { best })
            .ok_or(fault)
    }
}

fn may_bound(hint: &Hint) -> bool {
    matches!(&hint.says, Says::Within { set, .. } if !matches!(set, Expr::Integers(_)))
}

fn is_equation(hint: &Hint) -> bool {
    matches!(hint.says, Says::Within { is_equation: true, .. })
}

/// Whether the name is then on the left, and the other side, when sums are moved away from it.
fn isolated([left, right]: &[Expr; 2], slot: Slot) -> Option<(bool, Expr)> {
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

impl Encoder<'_> {
    /// Whether `counts` for some solution. Where only some values were tried in vain, it may be either.
    pub(super) fn exists(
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
            let (doubt, guess) = (self.circuit.all([path, !found]), self.circuit.fresh());
            self.doubts.push((doubt, slot));
            ways.push(self.circuit.all([doubt, guess]));
        }
        Ok(self.circuit.any(ways))
    }

    /// Looks for the witnesses that the last solution denies. Gives whether it found any.
    pub(super) fn refine(&mut self) -> Result<bool> {
        let mut found = Vec::new();
        for (index, pending) in self.pending.iter().enumerate() {
            if self.circuit.is_true(pending.has_witness) || !self.circuit.is_true(pending.path) {
                continue;
            }
            let (mut second, mut leaves) = (Encoder::new(self.bounds, self.budget), Vec::new());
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
            let (yes, slot) = (second.circuit.yes, pending.search.unknowns[pending.unknown].slot);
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
            let (has_witness, search) = (*has_witness, search.clone());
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
