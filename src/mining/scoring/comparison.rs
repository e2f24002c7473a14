//! A model beside its reference: scores, scores by length, and the traces they disagree on.

use std::cell::OnceCell;

use serde::Serialize;
use utoipa::ToSchema;

use super::drawing::{Drawer, Weighing};
use super::exact::{self, Split};
use super::sides::{MODEL, REFERENCE};
use super::tally::Tally;
use super::{
    Language, LengthScore, Measure, Score, ScorerInput, Scores, UnsharedLabels, balanced, bound,
    cost, entropy, nesting, structure,
};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Seed;
use crate::models::automata::{Dfa, Product, Symbol};

/// A trace that one automaton accepts and the other rejects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct WrongTrace {
    /// The trace itself.
    pub labels: Vec<String>,
    /// The index of the first label after which the rejecting automaton can accept nothing,
    /// or the trace's length if it only ends too early.
    pub rejected_at: usize,
}

/// Traces on which a model and its reference disagree, shortest first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct WrongTraces {
    /// The model accepts these, and the reference does not.
    pub accepted: Vec<WrongTrace>,
    /// The reference accepts these, and the model does not.
    pub rejected: Vec<WrongTrace>,
    /// Whether these are the shortest of all, whatever the length bound. If not, they are the
    /// shortest among random traces, and an empty list proves nothing.
    pub exact: bool,
}

/// Two languages, with the work that all measures share done once.
#[derive(Debug)]
pub struct Comparison<'a> {
    sides: [&'a Language; 2],
    max_length: usize,
    budget: &'a Budget,
    /// It is `None` if it or an automaton is too large, so that only estimates are possible.
    product: Option<(Product, [&'a Dfa; 2])>,
    counts: OnceCell<[Vec<Split>; 2]>,
}

impl<'a> Comparison<'a> {
    /// Scores will count traces of up to `max_length` labels.
    pub fn new(
        reference: &'a Language,
        model: &'a Language,
        max_length: usize,
        budget: &'a Budget,
    ) -> Result<Self, Exhausted> {
        budget.hold(max_length.saturating_mul(2 * size_of::<Split>()))?;
        let mut product = None;
        if let (Some(left), Some(right)) = (reference.dfa(), model.dfa()) {
            let max_states = cost::countable_product_states([left, right], max_length);
            match Product::new([left, right], max_states, budget) {
                Ok(built) => product = Some((built, [left, right])),
                Err(Exhausted::States(_) | Exhausted::Memory) => {}
                Err(other) => return Err(other),
            }
        }
        Ok(Self { sides: [reference, model], max_length, budget, product, counts: OnceCell::new() })
    }

    /// The least bound that overlooks nothing of either side, or its own if that is more.
    pub(super) fn needed_length(&self) -> Result<usize, Exhausted> {
        if let Some((product, dfas)) = &self.product {
            return bound::for_pair(*dfas, product, self.max_length, self.budget);
        }
        // Without the product, any transition of the model may be a wrong one.
        let reaches = self.sides.map(|side| bound::reach(side.nfa()));
        Ok(reaches.into_iter().fold(self.max_length, usize::max))
    }

    pub(super) fn max_length(&self) -> usize {
        self.max_length
    }

    pub(super) fn with_max_length(self, max_length: usize) -> Self {
        Self { max_length, counts: OnceCell::new(), ..self }
    }

    pub fn unshared_labels(&self) -> UnsharedLabels {
        let [reference, model] = self.sides.map(Language::smallest);
        UnsharedLabels::between_trimmed(reference, model)
    }

    /// The seed matters only to estimates.
    pub fn score(&self, measure: Measure, seed: Seed) -> Result<Scores, Exhausted> {
        let Self { sides, max_length, budget, .. } = *self;
        let score = match measure {
            Measure::Length => self.shares(Weighing::Length, seed),
            Measure::Trace => self.shares(Weighing::Trace, seed),
            Measure::Walk => self.shares(Weighing::Walk, seed),
            Measure::Sampled { samples } => {
                self.estimate(Weighing::Length, Some(samples.max(1)), seed)
            }
            Measure::Bcr { samples } => balanced::score(sides, samples, max_length, seed, budget),
            Measure::Nesting => nesting::score(sides[MODEL], max_length, seed, budget, |nested| {
                let comparison = Comparison::new(nested, sides[MODEL], max_length, budget)?;
                Ok(comparison.score(Measure::Length, seed)?.usual())
            }),
            Measure::Structure => structure::score(self.dfas()?, budget),
            Measure::Entropy => self.entropy(),
            Measure::OnTraces(_) => return Ok(Scores::NONE),
            Measure::Scorer(scorer) => {
                let [reference, model] = sides.map(Language::nfa);
                return (scorer.score)(&ScorerInput { reference, model, max_length, seed, budget });
            }
        };
        score.map(Scores::from)
    }

    fn dfas(&self) -> Result<[&'a Dfa; 2], Exhausted> {
        match self.sides.map(Language::dfa) {
            [Some(reference), Some(model)] => Ok([reference, model]),
            _ => Err(Exhausted::States(cost::EXTRA_STATES)),
        }
    }

    /// It has no estimate, so it is worth a product that is too large to count on.
    fn entropy(&self) -> Result<Score, Exhausted> {
        let dfas = self.dfas()?;
        let product = match &self.product {
            Some((product, _)) => product,
            None => &Product::new(dfas, cost::max_product_states(dfas), self.budget)?,
        };
        entropy::score(product, dfas, self.budget)
    }

    /// The product, if its traces can be counted up to the bound.
    fn countable(&self) -> Option<&(Product, [&'a Dfa; 2])> {
        let product = self.product.as_ref();
        product
            .filter(|(product, dfas)| cost::is_countable(product.graph(), *dfas, self.max_length))
    }

    /// The share of each side's traces that the other accepts. It is exact if that is affordable.
    fn shares(&self, weighing: Weighing, seed: Seed) -> Result<Score, Exhausted> {
        let Some((product, dfas)) = self.countable() else {
            return self.estimate(weighing, None, seed);
        };
        let share = |side: usize| match weighing {
            Weighing::Length => Ok(exact::share_by_length(&self.counts(product)?[side])),
            Weighing::Trace => Ok(exact::share_by_trace(&self.counts(product)?[side])),
            Weighing::Walk => {
                exact::share_by_walk(product, side, dfas[side], self.max_length, self.budget)
            }
        };
        Ok(Score::exact(share(MODEL)?, share(REFERENCE)?))
    }

    /// Scores for each length at which either side has a trace; `None` if they cannot be exact.
    pub fn by_length(&self) -> Result<Option<Vec<LengthScore>>, Exhausted> {
        let Some((product, _)) = self.countable() else {
            return Ok(None);
        };
        let counts = self.counts(product)?;
        let scores = (0..=self.max_length).map(|length| LengthScore {
            length,
            precision: counts[MODEL][length].share(),
            recall: counts[REFERENCE][length].share(),
        });
        Ok(Some(scores.filter(|score| score.precision.or(score.recall).is_some()).collect()))
    }

    /// Up to `count` traces of each wrong kind.
    pub fn wrong_traces(&self, count: usize, seed: Seed) -> Result<WrongTraces, Exhausted> {
        let only_in = |side: usize| match &self.product {
            Some((product, dfas)) => product.shortest_only_in(side, *dfas, count, self.budget),
            None => {
                let mut found = Vec::new();
                self.judge_draws(side, Weighing::Length, None, seed, |word| {
                    found.push(self.sides[side].nfa().alphabet().spell(word));
                    found.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
                    found.dedup();
                    found.truncate(count);
                })?;
                Ok(found)
            }
        };
        let located = |side: usize| -> Result<Vec<WrongTrace>, Exhausted> {
            let judge = self.sides[1 - side].nfa();
            let locate = |labels: Vec<String>| {
                let word = labels.iter().map(|label| judge.alphabet().symbol(label));
                let rejected_at = judge.rejects_at(word, self.budget)?.unwrap_or(labels.len());
                Ok(WrongTrace { labels, rejected_at })
            };
            only_in(side)?.into_iter().map(locate).collect()
        };
        Ok(WrongTraces {
            accepted: located(MODEL)?,
            rejected: located(REFERENCE)?,
            exact: self.product.is_some(),
        })
    }

    fn counts(&self, product: &Product) -> Result<&[Vec<Split>; 2], Exhausted> {
        if let Some(counts) = self.counts.get() {
            return Ok(counts);
        }
        let counts = exact::count(product, self.max_length, self.budget)?;
        Ok(self.counts.get_or_init(|| counts))
    }

    /// Without a number of `draws`, it takes as many as it can afford.
    fn estimate(
        &self,
        weighing: Weighing,
        draws: Option<usize>,
        seed: Seed,
    ) -> Result<Score, Exhausted> {
        let accepted = |side| self.judge_draws(side, weighing, draws, seed, |_| {});
        Ok(Score::estimated(accepted(MODEL)?, accepted(REFERENCE)?))
    }

    /// Draws traces from one side, and counts those that the other accepts.
    fn judge_draws(
        &self,
        side: usize,
        weighing: Weighing,
        draws: Option<usize>,
        seed: Seed,
        mut on_rejected: impl FnMut(&[Symbol]),
    ) -> Result<Tally, Exhausted> {
        let (source, judge) = (self.sides[side], self.sides[1 - side].nfa());
        let Some(drawer) = Drawer::new(source, weighing, self.max_length, self.budget)? else {
            return Ok(Tally::default());
        };
        let translation = source.nfa().alphabet().translation_to(judge.alphabet());
        let mut stream = seed.numbered(side as u64).stream();
        drawer.tally(draws, &mut stream, self.budget, |word| {
            let translated = word.iter().map(|symbol| translation[symbol.index()]);
            let is_accepted = judge.accepts(translated, self.budget)?;
            if !is_accepted {
                on_rejected(word);
            }
            Ok(is_accepted)
        })
    }
}
