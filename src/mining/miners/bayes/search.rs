//! The search for the likeliest model: grow some, then ruin and regrow the best, and start again.

use super::draft::Draft;
use super::evidence::Evidence;
use super::growth::{Bounds, Growth};
use super::model::Model;
use super::prior::Prior;
use super::ruin::Ruin;
use super::tree::Tree;
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;

/// The search takes this many steps for each square of the number of the tree's nodes.
const STEPS_PER_SQUARE: usize = 20;
const MIN_STEPS: usize = 200_000;
const MAX_STEPS: usize = 200_000_000;
/// Fitting a prior tries about this many.
const PRIORS_TRIED: usize = 40;
/// The prior that guides merges is fitted to this many nodes of the tree.
const GUIDING_NODES: usize = 300;
/// A climb starts from the best of this many models.
const FRESH_MODELS: usize = 10;
/// It ends after so many ruins without a gain, for each edge of its model.
const PATIENCE: usize = 3;
/// It goes on from a model that is this many nats worse about once in three times.
const TEMPERATURE: f64 = 3.0;
/// Its prior is fitted anew after a gain of this many nats.
const GAIN_TO_REFIT: f64 = 100.0;
/// A difference of fewer nats is no gain.
const TIE: f64 = 1.0;
/// The search ends early once this many climbs have tied for the best.
const AGREEING_CLIMBS: usize = 3;

/// A model with the logarithm of its evidence.
#[derive(Clone)]
struct Judged {
    model: Model,
    evidence: f64,
}

struct Search<'a> {
    draft: Draft<'a>,
    /// Its prior is fitted to the tree, and decides merges. One that was fitted to a poor model
    /// would expect states to be alike, and lead to poor models again.
    guide: Evidence,
    /// Its prior is fitted to the present model, and compares whole models.
    judge: Evidence,
    max_steps: usize,
    stream: Stream,
    budget: &'a Budget,
}

/// The model accepts the tree's positive traces, and rejects its negative ones.
pub(super) fn likeliest_model(
    tree: &Tree,
    stream: Stream,
    budget: &Budget,
) -> Result<Model, Exhausted> {
    let nodes = tree.nodes.len();
    let busiest = tree.busiest(GUIDING_NODES);
    let prior = Prior::vague(tree.labels).fitted(|prior| prior.log_counts(&busiest));
    let mut search = Search {
        draft: Draft::new(tree),
        guide: Evidence::new(prior, nodes),
        judge: Evidence::new(prior, nodes),
        max_steps: (STEPS_PER_SQUARE * nodes).saturating_mul(nodes).clamp(MIN_STEPS, MAX_STEPS),
        stream,
        budget,
    };
    let first = search.grow(&Ruin::bare(), None)?.expect("it may make any number of states");
    let mut best = search.climb(first.model)?;
    let mut agreeing = 1;
    while agreeing < AGREEING_CLIMBS && search.has_steps_left() {
        let Some(fresh) = search.grow(&Ruin::bare(), None)? else { break };
        let found = search.climb(fresh.model)?;
        if found.evidence > best.evidence + TIE {
            agreeing = 1;
        } else if found.evidence > best.evidence - TIE {
            agreeing += 1;
        }
        if found.evidence > best.evidence {
            best = found;
        }
    }
    Ok(best.model)
}

impl Search<'_> {
    fn has_steps_left(&self) -> bool {
        self.draft.steps < self.max_steps
    }

    /// Completes a ruin. It gives up on a model that gets much larger than its `rival`.
    fn grow(&mut self, ruin: &Ruin, rival: Option<&Model>) -> Result<Option<Judged>, Exhausted> {
        let held = self.guide.bytes() + self.judge.bytes();
        self.budget.hold(held + self.draft.bytes())?;
        self.budget.spend(self.draft.nodes.len())?;
        self.draft.restart(ruin.states, &ruin.edges);
        let bounds = Bounds {
            states: rival.map_or(usize::MAX, |rival| rival.states.len() * 5 / 4 + 5),
            steps: self.max_steps,
            barred: ruin.barred.map(|it| (self.draft.slot_number(it.source, it.label), it.target)),
        };
        let growth = Growth::new(&mut self.draft, &self.guide, bounds, &mut self.stream);
        Ok(growth.complete(held, self.budget)?.then(|| {
            let model = self.draft.model();
            Judged { evidence: self.judge.of_model(&model), model }
        }))
    }

    /// Fits the judge's prior to a model.
    fn refit(&mut self, model: Model) -> Judged {
        let counts = model.counts();
        let prior = self.judge.prior.fitted(|it| it.log_counts(&counts) + it.log_targets(&model));
        self.judge = Evidence::new(prior, self.draft.nodes.len());
        self.draft.steps += PRIORS_TRIED * model.states.len() * prior.steps_for_support();
        Judged { evidence: self.judge.of_model(&model), model }
    }

    fn best_fresh_model(&mut self, first: Model) -> Result<Judged, Exhausted> {
        let mut best = self.refit(first);
        for _ in 1..FRESH_MODELS {
            if self.has_steps_left()
                && let Some(found) = self.grow(&Ruin::bare(), Some(&best.model))?
                && found.evidence > best.evidence
            {
                best = found;
            }
        }
        Ok(self.refit(best.model))
    }

    fn climb(&mut self, first: Model) -> Result<Judged, Exhausted> {
        let mut best = self.best_fresh_model(first)?;
        let mut current = best.clone();
        let mut last_fitted = best.evidence;
        let mut idle = 0;
        while idle < PATIENCE * current.model.edges.len() && self.has_steps_left() {
            idle += 1;
            let ruin = Ruin::of(&current.model, &mut self.stream);
            let Some(found) = self.grow(&ruin, Some(&current.model))? else { continue };
            if found.evidence < current.evidence + TEMPERATURE * libm::log(self.stream.unit()) {
                continue;
            }
            current = found;
            if current.evidence > best.evidence + TIE {
                idle = 0;
            }
            if current.evidence > last_fitted + GAIN_TO_REFIT && current.evidence > best.evidence {
                current = self.refit(current.model);
                last_fitted = current.evidence;
                best = current.clone();
            } else if current.evidence > best.evidence {
                best = current.clone();
            }
        }
        Ok(self.refit(best.model))
    }
}
