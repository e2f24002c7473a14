//! Finding the solutions of a [`Search`]: the unknown with the fewest candidates goes first, and
//! each condition is checked as soon as its unknowns have values.

use super::candidates::{CandidateSet, Candidates};
use super::formula::{Clauses, Fork, Needs, Says};
use super::found::{Flow, Found};
use super::{Binary, Evaluator, Expr, Fault, Reach, Result, Search, Swap, Value};
use crate::base::random::Stream;

/// So few candidates are tried without splitting a disjunction into its cases.
const FEW: f64 = 64.0;
/// Cases within cases; each takes stack.
const MAX_FORKS: usize = 100;
/// A draw takes so many of an unknown's candidates.
const SHUFFLED: usize = 256;

type Report<'r, 'b> = dyn FnMut(&mut Evaluator<'b>, Found) -> Result<Flow> + 'r;

impl<'b> Evaluator<'b> {
    /// Of solutions that `swaps` turn into each other, it may give only one. They must leave the
    /// values of all other names as they are.
    pub fn solve(
        &mut self,
        search: &Search,
        swaps: &[Swap],
        report: &mut Report<'_, 'b>,
    ) -> Result<Flow> {
        Run::new(search, Reach::Few, report).begin(self, swaps)
    }

    /// As [`Self::solve`], but in a random order, and through some of the candidates only.
    pub fn draw(
        &mut self,
        search: &Search,
        swaps: &[Swap],
        random: &mut Stream,
        report: &mut Report<'_, 'b>,
    ) -> Result<Flow> {
        Run { random: Some(random), ..Run::new(search, Reach::Few, report) }.begin(self, swaps)
    }

    /// `given` is a pattern, and a value that gives its leaves theirs.
    pub(super) fn each_solution(
        &mut self,
        search: &Search,
        given: Option<(&Expr, &Value)>,
        reach: Reach,
        mut visit: impl FnMut(&mut Self) -> Result<Flow>,
    ) -> Result<Flow> {
        let mut report = |it: &mut Self, found: Found| match found {
            Found::Solution(_) => match visit(it) {
                Err(Fault::Undefined(_)) if it.is_lenient => Ok(Flow::Next),
                flow => flow,
            },
            Found::Undefined(_) if it.is_lenient => Ok(Flow::Next),
            Found::Undefined(cause) => Err(Fault::Undefined(cause)),
            Found::Refused(_) => Ok(Flow::Next),
        };
        let mut run = Run::new(search, reach, &mut report);
        if let Some((pattern, value)) = given {
            let leaves = search.leaves(pattern);
            run.assign(self, pattern, value, &leaves)?;
            leaves.iter().for_each(|&leaf| run.is_known[leaf] = true);
        }
        run.begin(self, &[])
    }
}

struct Run<'s, 'r, 'b> {
    search: &'s Search,
    reach: Reach,
    random: Option<&'r mut Stream>,
    report: &'r mut Report<'r, 'b>,
    is_known: Vec<bool>,
    /// The cases that are being assumed, each with its fork and the rank of its condition.
    cases: Vec<(&'s Fork, &'s Clauses, usize)>,
    /// Only the conditions before this rank count. It is lowered to see whether a fault is reached.
    end: usize,
    fault: Option<&'static str>,
}

/// The rank of a condition that has no value, and why.
type Undefined = (usize, &'static str);

enum Next<'s> {
    Solved,
    Try(usize, CandidateSet<'s>),
    Fail(Option<Undefined>),
}

impl<'s, 'r, 'b> Run<'s, 'r, 'b> {
    fn new(search: &'s Search, reach: Reach, report: &'r mut Report<'r, 'b>) -> Self {
        let is_known = vec![false; search.unknowns.len()];
        let end = search.clauses.conditions.len();
        Self { search, reach, random: None, report, is_known, cases: Vec::new(), end, fault: None }
    }

    fn begin(&mut self, evaluator: &mut Evaluator<'b>, swaps: &[Swap]) -> Result<Flow> {
        let ready = self.ready_conditions(None);
        self.check(evaluator, &ready, swaps)
    }

    fn knows(&self, needs: &Needs) -> bool {
        needs.iter().all(|&unknown| self.is_known[unknown])
    }

    /// The clauses in force. Those of a case come with the rank of its condition.
    fn clauses(&self) -> impl Iterator<Item = (&'s Clauses, Option<usize>)> {
        let cases = self.cases.iter().map(|&(_, case, rank)| (case, Some(rank)));
        [(&self.search.clauses, None)].into_iter().chain(cases)
    }

    /// The ranks of those that can be evaluated, or that could not be without `newly` known ones.
    fn ready_conditions(&self, newly: Option<&[usize]>) -> Vec<usize> {
        let is_ready = |needs: &Needs| {
            self.knows(needs) && newly.is_none_or(|newly| newly.iter().any(|it| needs.contains(it)))
        };
        (0..self.end)
            .filter(|&rank| is_ready(&self.search.clauses.conditions[rank].needs))
            .collect()
    }

    fn point_at(&self, evaluator: &mut Evaluator, rank: usize) {
        evaluator.place = self.search.clauses.conditions[rank].place.or(evaluator.place);
    }

    fn check(
        &mut self,
        evaluator: &mut Evaluator<'b>,
        ranks: &[usize],
        swaps: &[Swap],
    ) -> Result<Flow> {
        for &rank in ranks {
            self.point_at(evaluator, rank);
            match evaluator.holds(&self.search.clauses.conditions[rank].pred) {
                Ok(true) => {}
                Ok(false) => return (self.report)(evaluator, Found::Refused(rank)),
                Err(Fault::Undefined(cause)) => return self.blame(evaluator, (rank, cause)),
                Err(other) => return Err(other),
            }
        }
        self.descend(evaluator, swaps)
    }

    /// Reports an undefined condition, unless the conditions before it keep it from being reached.
    fn blame(&mut self, evaluator: &mut Evaluator<'b>, (rank, cause): Undefined) -> Result<Flow> {
        let outer = (self.end, self.fault, std::mem::take(&mut self.cases));
        (self.end, self.fault) = (rank, Some(cause));
        let flow = self.descend(evaluator, &[]);
        (self.end, self.fault, self.cases) = outer;
        flow
    }

    fn descend(&mut self, evaluator: &mut Evaluator<'b>, swaps: &[Swap]) -> Result<Flow> {
        match (self.choose(evaluator)?, self.fault) {
            (Next::Solved, None) => (self.report)(evaluator, Found::Solution(swaps)),
            (Next::Solved, Some(cause)) => {
                self.point_at(evaluator, self.end);
                (self.report)(evaluator, Found::Undefined(cause))
            }
            (Next::Fail(Some(undefined)), _) => self.blame(evaluator, undefined),
            (Next::Fail(None), _) => Ok(Flow::Next),
            (Next::Try(unknown, source), _) => {
                match self.open_fork().filter(|_| source.estimate > FEW) {
                    Some((fork, rank)) => self.split(evaluator, fork, rank, swaps),
                    None => self.try_each(evaluator, unknown, &source, swaps),
                }
            }
        }
    }

    fn choose(&self, evaluator: &mut Evaluator) -> Result<Next<'s>> {
        let mut best: Option<(usize, CandidateSet)> = None;
        let in_force = &self.search.clauses.conditions[..self.end];
        for (index, unknown) in self.search.unknowns.iter().enumerate() {
            let is_idle =
                || self.fault.is_some() && !in_force.iter().any(|it| it.needs.contains(&index));
            if self.is_known[index] || is_idle() {
                continue;
            }
            let mut candidates = Candidates::new(unknown);
            for (clauses, case) in self.clauses() {
                for hint in clauses.hints.iter().filter(|hint| hint.about == index) {
                    let rank = case.unwrap_or(hint.condition);
                    if rank >= self.end {
                        continue;
                    } else if !self.knows(&hint.needs) {
                        candidates.awaits_hint = true;
                        candidates.awaits_equation |=
                            matches!(hint.says, Says::Within { is_equation: true, .. });
                        candidates.awaits_lower_bound |= matches!(
                            &hint.says,
                            Says::Compares(_, [_, high]) if self.search.index_of(high) == Some(index)
                        );
                        continue;
                    }
                    self.point_at(evaluator, rank);
                    match candidates.take(hint, evaluator) {
                        Err(Fault::Undefined(cause)) => {
                            return Ok(Next::Fail(case.is_none().then_some((rank, cause))));
                        }
                        other => other?,
                    }
                }
            }
            let source = candidates.best(evaluator.set(&unknown.domain)?);
            if source.estimate <= 1.0 {
                return Ok(Next::Try(index, source));
            }
            let order = |it: &CandidateSet| (it.should_wait, it.estimate, it.turn);
            if best.as_ref().is_none_or(|(_, best)| order(&source) < order(best)) {
                best = Some((index, source));
            }
        }
        Ok(best.map_or(Next::Solved, |(index, source)| Next::Try(index, source)))
    }

    /// A fork whose cases say something about an unknown that has no value yet.
    fn open_fork(&self) -> Option<(&'s Fork, usize)> {
        fn helps(run: &Run, fork: &Fork) -> bool {
            run.knows(&fork.needs)
                && fork.branches.iter().any(|case| {
                    case.hints
                        .iter()
                        .any(|hint| !run.is_known[hint.about] && run.knows(&hint.needs))
                        || case.forks.iter().any(|inner| helps(run, inner))
                })
        }
        let forks = self.clauses().flat_map(|(clauses, case)| {
            clauses.forks.iter().map(move |fork| (fork, case.unwrap_or(fork.condition)))
        });
        forks.filter(|_| self.cases.len() < MAX_FORKS).find(|&(fork, rank)| {
            rank < self.end
                && !self.cases.iter().any(|(taken, ..)| std::ptr::eq(*taken, fork))
                && helps(self, fork)
        })
    }

    fn split(
        &mut self,
        evaluator: &mut Evaluator<'b>,
        fork: &'s Fork,
        rank: usize,
        swaps: &[Swap],
    ) -> Result<Flow> {
        'cases: for case in &fork.branches {
            self.point_at(evaluator, rank);
            for condition in case.conditions.iter().filter(|it| self.knows(&it.needs)) {
                match evaluator.holds(&condition.pred) {
                    Ok(false) | Err(Fault::Undefined(_)) => continue 'cases,
                    other => _ = other?,
                }
            }
            self.cases.push((fork, case, rank));
            let flow = self.descend(evaluator, swaps);
            self.cases.pop();
            if flow? == Flow::Stop {
                return Ok(Flow::Stop);
            }
        }
        Ok(Flow::Next)
    }

    fn try_each(
        &mut self,
        evaluator: &mut Evaluator<'b>,
        unknown: usize,
        source: &CandidateSet,
        swaps: &[Swap],
    ) -> Result<Flow> {
        let slot = self.search.unknowns[unknown].slot;
        let alone = Expr::Name(slot);
        let pattern = source.pattern.unwrap_or(&alone);
        let mut newly = self.search.leaves(pattern);
        newly.retain(|&leaf| !self.is_known[leaf]);
        let conditions = &self.search.clauses.conditions;
        let rank = conditions.iter().position(|it| it.needs.contains(&unknown));
        rank.into_iter().for_each(|rank| self.point_at(evaluator, rank));
        evaluator.has_narrowed = false;
        let outer = evaluator.sought.replace(slot);
        let candidates = evaluator.superset(&source.set, &source.demands, self.reach);
        evaluator.sought = outer;
        let mut values = match candidates {
            Err(Fault::Undefined(cause)) => {
                return (self.report)(evaluator, Found::Undefined(cause));
            }
            other => other?,
        };
        let is_narrowed = evaluator.has_narrowed;
        if let Some(random) = &mut self.random {
            let mut some = Vec::from_iter(values.take(SHUFFLED));
            random.shuffle(&mut some);
            values = Box::new(some.into_iter());
        }
        newly.iter().for_each(|&leaf| self.is_known[leaf] = true);
        let ready = self.ready_conditions(Some(&newly));
        let mut flow = Flow::Next;
        for value in values {
            evaluator.budget.spend(1 + swaps.len())?;
            let Some(swaps) = Swap::if_least(swaps, &value) else { continue };
            self.assign(evaluator, pattern, &value, &newly)?;
            flow = self.check(evaluator, &ready, &swaps)?;
            if flow == Flow::Stop {
                break;
            }
        }
        newly.iter().for_each(|&leaf| self.is_known[leaf] = false);
        // A quantifier that has found its witness has missed nothing.
        if is_narrowed && (flow == Flow::Next || self.reach == Reach::Few) {
            evaluator.narrowed.insert(slot);
        }
        Ok(flow)
    }

    fn assign(
        &self,
        evaluator: &mut Evaluator,
        pattern: &Expr,
        value: &Value,
        leaves: &[usize],
    ) -> Result<()> {
        if let Expr::Binary(Binary::Pair, parts) = pattern {
            let (first, second) = value.parts()?;
            self.assign(evaluator, &parts[0], first, leaves)?;
            return self.assign(evaluator, &parts[1], second, leaves);
        }
        if let Some(index) = self.search.index_of(pattern).filter(|it| leaves.contains(it)) {
            evaluator.values[self.search.unknowns[index].slot] = value.clone();
        }
        Ok(())
    }
}
