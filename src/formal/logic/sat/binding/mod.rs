//! Giving the unknowns of a search symbolic values.

mod quantifiers;
mod sources;
mod walk;

use batsat::Lit;

pub(super) use walk::{Mode, Walk};

use self::sources::{PossibleValues, isolated};
use super::Encoder;
use super::ranges::subsets;
use super::symbolic::Symbolic;
use crate::formal::logic::formula::{Clauses, Fork, Hint, Says};
use crate::formal::logic::sets::INFINITE;
use crate::formal::logic::{Binary, Expr, Fault, Result, Test};

/// A quantifier goes through the subsets of so many members.
const FEW_MEMBERS: usize = 3;
const MAX_FORKS: usize = 50;

type Visit<'v, 'b> = dyn FnMut(&mut Encoder<'b>, Lit) -> Result<()> + 'v;

impl<'s> Walk<'s> {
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

    /// A fork of which some case has a hint that `helps` with the unknown.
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
        let mut sources = Vec::new();
        let mut fault = INFINITE;
        for &unknown in &turn {
            match self.source(encoder, unknown) {
                Err(cause @ Fault::Beyond(_)) => fault = cause,
                source => sources.push(source?),
            }
        }
        let is_hard = |source: &PossibleValues| {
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
        source: PossibleValues,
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
                let mut is_open = encoder.circuit.yes;
                let mut values = Vec::from_iter(source.values);
                let mut cases = Vec::new();
                // Small numbers make the plainest examples.
                values.sort_by_key(|value| value.int().map_or(0, i64::unsigned_abs));
                for value in values {
                    let is_passed = encoder.choice();
                    cases.push((value, encoder.circuit.all([is_open, !is_passed])));
                    is_open = encoder.circuit.all([is_open, is_passed]);
                }
                let value = encoder.one_of(cases)?;
                let path = encoder.circuit.all([path, !is_open]);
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
}

fn may_bound(hint: &Hint) -> bool {
    matches!(&hint.says, Says::Within { set, .. } if !matches!(set, Expr::Integers(_)))
}

fn is_equation(hint: &Hint) -> bool {
    matches!(hint.says, Says::Within { is_equation: true, .. })
}
