//! How often a log uses each part of a model.

use std::collections::BTreeMap;

use super::variants::Variants;
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Alphabet, Nfa, StateId, Symbol, Transition};

/// Something that a trace can use, and a diagram can hide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Start(StateId),
    Step(Transition),
    End(StateId),
}

/// The path of an accepted variant.
pub(super) struct Route {
    /// How many traces take it.
    pub traces: usize,
    /// Its distinct parts, as indices into [`Usage::parts`].
    pub parts: Vec<usize>,
}

/// A trace that has several accepting paths counts on one of them.
#[derive(Default)]
pub(super) struct Usage {
    /// Each part that is used, with how often.
    pub parts: Vec<(Part, usize)>,
    pub routes: Vec<Route>,
}

impl Usage {
    pub fn of(
        model: &Nfa,
        variants: &Variants,
        labels: &Alphabet,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        /// A part is in the list, in the map, and later in the tables of a `Ranking`.
        const BYTES_OF_A_PART: usize = 160;
        let translation = labels.translation_to(model.alphabet());
        let (mut usage, mut indices, mut uses) = (Self::default(), BTreeMap::new(), 0);
        for variant in variants.iter() {
            let word = variant.word.iter().map(|symbol| translation[symbol.index()]);
            let Some(word) = word.collect::<Option<Vec<_>>>() else { continue };
            let Some(path) = accepting_path(model, &word, budget)? else { continue };
            let mut parts = Vec::with_capacity(path.len());
            for part in path {
                let index = *indices.entry(part).or_insert_with(|| {
                    usage.parts.push((part, 0));
                    usage.parts.len() - 1
                });
                usage.parts[index].1 += variant.count();
                parts.push(index);
            }
            parts.sort_unstable();
            parts.dedup();
            parts.shrink_to_fit();
            uses += parts.len();
            budget.hold(BYTES_OF_A_PART * usage.parts.len() + 2 * size_of::<usize>() * uses)?;
            usage.routes.push(Route { traces: variant.count(), parts });
        }
        Ok(usage)
    }
}

/// The parts of one path that accepts the word, if there is any.
fn accepting_path(
    model: &Nfa,
    word: &[Symbol],
    budget: &Budget,
) -> Result<Option<Vec<Part>>, Exhausted> {
    // The states after each prefix stand one after another, each with the index of one before it.
    let mut visits = Vec::from_iter(model.initial().iter().map(|&state| (state, 0)));
    let (mut latest, mut next) = (0..visits.len(), Vec::new());
    for &symbol in word {
        for index in latest.clone() {
            let targets = model.graph().successors(visits[index].0, symbol);
            next.extend(targets.map(|target| (target, index)));
        }
        budget.spend(1 + latest.len() + next.len())?;
        next.sort_unstable();
        next.dedup_by_key(|(state, _)| *state);
        latest = visits.len()..visits.len() + next.len();
        visits.append(&mut next);
        budget.hold(size_of_val(&visits[..]))?;
    }
    let Some(last) = latest.find(|&index| model.is_accepting(visits[index].0)) else {
        return Ok(None);
    };
    let mut visit = visits[last];
    let mut path = vec![Part::End(visit.0)];
    for &symbol in word.iter().rev() {
        let (target, before) = visit;
        visit = visits[before];
        path.push(Part::Step((visit.0, symbol, target)));
    }
    path.push(Part::Start(visit.0));
    Ok(Some(path))
}
