//! From the outside in: the shape of each call's body, and which calls share one.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::bits::ITEM;
use super::forest::{Forest, Item, is_call};
use super::places::Places;
use super::program::Program;
use super::sample::Sample;
use super::search::{Care, Search};
use super::shape::{NOTHING, Shape, ShapeId, Shapes};
use crate::base::budget::{Budget, Exhausted};

/// Numbers of bodies in the forest, each with how much it counts.
type Bodies = BTreeMap<usize, u32>;

/// What the calls at one or more places do.
struct Routine {
    shape: ShapeId,
    /// For each place in the shape, the routine that is called there.
    callees: Vec<Option<usize>>,
}

/// A place that calls, with all that was seen to run there.
struct Site {
    routine: usize,
    place: usize,
    bodies: Bodies,
}

struct Learner<'a> {
    forest: &'a Forest,
    budget: &'a Budget,
    search: Search<'a>,
    routines: Vec<Routine>,
    ranks: FxHashMap<Item, usize>,
    /// The sites that wait, by the rank of their item.
    waiting: BTreeMap<usize, Vec<Site>>,
}

pub(super) fn learn(forest: &Forest, budget: &Budget) -> Result<Program, Exhausted> {
    let mut learner = Learner {
        forest,
        budget,
        search: Search::new(forest.bytes, budget),
        routines: Vec::new(),
        ranks: ranks(forest),
        waiting: BTreeMap::new(),
    };
    learner.add_routine(&forest.traces.iter().copied().collect())?;
    while let Some((_, sites)) = learner.waiting.pop_last() {
        for (bodies, sites) in learner.pools(sites)? {
            for Site { routine, place, .. } in sites {
                learner.routines[routine].callees[place] = Some(learner.routines.len());
            }
            learner.add_routine(&bodies)?;
        }
    }
    Ok(learner.into_program())
}

/// Numbers items so that, but for recursion, each is above all that it calls. Taken from the top,
/// all places that call an item are then known together.
fn ranks(forest: &Forest) -> FxHashMap<Item, usize> {
    let mut callees: BTreeMap<Item, Vec<Item>> = BTreeMap::new();
    let mut calls: Vec<_> = forest
        .bodies
        .iter()
        .flat_map(|body| body.items.iter().zip(&body.inner))
        .filter(|(item, _)| is_call(**item))
        .collect();
    calls.sort_unstable();
    calls.dedup();
    for (&item, &inner) in calls {
        callees.entry(item).or_default().extend(&forest.bodies[inner].items);
    }
    let mut ranks = FxHashMap::default();
    let mut open = Vec::new();
    while let Some(first) = callees.pop_first() {
        open.push(first);
        while let Some((item, inner)) = open.last_mut() {
            match inner.pop() {
                Some(next) => open.extend(callees.remove_entry(&next)),
                None => {
                    ranks.insert(*item, ranks.len());
                    open.pop();
                }
            }
        }
    }
    ranks
}

impl<'a> Learner<'a> {
    fn sample(&self, bodies: &Bodies) -> Sample<'a> {
        bodies
            .iter()
            .map(|(&body, &weight)| (&self.forest.bodies[body].items[..], weight))
            .collect()
    }

    fn add_routine(&mut self, bodies: &Bodies) -> Result<(), Exhausted> {
        let sample = self.sample(bodies);
        let shape = if sample.is_empty() { NOTHING } else { self.search.mended(&sample)?.shape };
        let routine = self.routines.len();
        let callees = vec![None; 1 + self.search.shapes.places(shape)];
        self.routines.push(Routine { shape, callees });
        // Without calls, nothing depends on the ways of the runs through the shape.
        if !sample.iter().flat_map(|&(items, _)| items).any(|&item| is_call(item)) {
            return Ok(());
        }
        let mut places = Places::new(&self.search.shapes, shape, self.budget)?;
        let paths = places.assign(&sample, self.budget)?;
        let mut seen = vec![Bodies::new(); places.items.len()];
        for (&body, &weight) in bodies {
            let body = &self.forest.bodies[body];
            let path = &paths[sample.partition_point(|&(items, _)| items < &body.items[..])];
            for (&place, &inner) in path.iter().flatten().zip(&body.inner) {
                *seen[place].entry(inner).or_default() += weight;
            }
        }
        for (place, bodies) in
            seen.into_iter().enumerate().filter(|&(place, _)| is_call(places.items[place]))
        {
            self.waiting.entry(self.ranks[&places.items[place]]).or_default().push(Site {
                routine,
                place,
                bodies,
            });
        }
        Ok(())
    }

    /// Groups the places that call one item by whether they seem to run the same block.
    fn pools(&mut self, mut sites: Vec<Site>) -> Result<Vec<(Bodies, Vec<Site>)>, Exhausted> {
        sites.sort_by_key(|site| std::cmp::Reverse(site.bodies.values().sum::<u32>()));
        let mut pools: Vec<(Bodies, Vec<Site>)> = Vec::new();
        for site in sites {
            let mut best = None;
            for (index, (pooled, _)) in pools.iter().enumerate() {
                let mut both = pooled.clone();
                site.bodies
                    .iter()
                    .for_each(|(&body, &weight)| *both.entry(body).or_default() += weight);
                let gain = self.gain_of_pooling([pooled, &site.bodies], &both)?;
                if gain > best.as_ref().map_or(0.0, |&(gain, _, _)| gain) {
                    best = Some((gain, index, both));
                }
            }
            match best {
                Some((_, index, both)) => {
                    pools[index].0 = both;
                    pools[index].1.push(site);
                }
                None => pools.push((site.bodies.clone(), vec![site])),
            }
        }
        Ok(pools)
    }

    fn gain_of_pooling(
        &mut self,
        [pooled, other]: [&Bodies; 2],
        both: &Bodies,
    ) -> Result<f64, Exhausted> {
        let samples = [pooled, other, both].map(|bodies| self.sample(bodies));

        if other.is_empty()
            || (samples[0].len() == samples[2].len() && samples[1].len() == samples[2].len())
        {
            return Ok(f64::INFINITY);
        }
        self.search.allow_for(&samples[2]);
        let mut bits = |sample| self.search.best(sample, Care::Quick).map(|fit| fit.bits);
        Ok(bits(&samples[0])? + bits(&samples[1])? + ITEM - bits(&samples[2])?)
    }

    /// Puts each routine into the calls that run it.
    fn into_program(mut self) -> Program {
        let mut bodies = vec![NOTHING; self.routines.len()];
        // A routine comes after those that call it.
        for (index, routine) in self.routines.iter().enumerate().rev() {
            let mut callees =
                routine.callees[1..].iter().map(|it| it.map_or(NOTHING, |it| bodies[it]));
            bodies[index] =
                filled(&mut self.search.shapes, routine.shape, self.forest, &mut callees);
        }
        Program { shapes: self.search.shapes, root: bodies[0] }
    }
}

/// Gives the items of a shape these bodies, from left to right, and their own labels back.
fn filled(
    shapes: &mut Shapes,
    shape: ShapeId,
    forest: &Forest,
    bodies: &mut impl Iterator<Item = ShapeId>,
) -> ShapeId {
    if let Shape::Item(item, _) = shapes[shape] {
        return shapes.item(forest.original(item), bodies.next().unwrap_or(NOTHING));
    }
    let mut parts = shapes[shape].parts().to_vec();
    parts.iter_mut().for_each(|part| *part = filled(shapes, *part, forest, bodies));
    shapes.with_parts(shape, &parts)
}
