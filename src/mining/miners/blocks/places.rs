//! Which place in a shape each item of a run comes from.

use std::ops::Range;

use super::bits::log2;
use super::forest::Item;
use super::sample::Run;
use super::shape::{Shape, ShapeId, Shapes};
use crate::base::budget::{Budget, Exhausted};

/// The items of a shape from left to right, numbered from 1, and which can follow which.
/// Place 0 is the start, and the end.
pub(super) struct Places {
    pub items: Vec<Item>,
    /// The steps from each place, in the order of their items.
    next: Vec<Vec<Step>>,
    /// For each place, the sum of those counts, with one more for each step.
    totals: Vec<u32>,
    steps: usize,
}

struct Step {
    target: usize,
    /// That of the target.
    item: Option<Item>,
    /// How often it was taken.
    count: u32,
}

/// The likeliest way of a run to a place, after some of its items.
#[derive(Clone, Copy)]
struct Reached {
    place: usize,
    bits: f64,
    /// The index of the entry before it on that way.
    before: usize,
}

/// What following runs has found, and the room that it needs.
struct Ways {
    reached: Vec<Reached>,
    /// For each place, the index that its last entry got. That may have been in an earlier run.
    latest: Vec<usize>,
    /// Whether two ways ever met. If none did, no counts can change a path.
    have_met: bool,
}

/// The end has no item.
fn item_at(items: &[Item], place: usize) -> Option<Item> {
    (place > 0).then(|| items[place])
}

impl Places {
    pub fn new(shapes: &Shapes, shape: ShapeId, budget: &Budget) -> Result<Self, Exhausted> {
        let mut places =
            Self { items: vec![0], next: vec![Vec::new()], totals: Vec::new(), steps: 0 };
        let (first, last) = places.add(shapes, shape, budget)?;
        places.connect(&[0], &first, budget)?;
        places.connect(&last, &[0], budget)?;
        if shapes.may_be_empty(shape) {
            places.connect(&[0], &[0], budget)?;
        }
        for steps in &mut places.next {
            steps.sort_by_key(|step| step.item);
        }
        places.add_up();
        Ok(places)
    }

    fn add_up(&mut self) {
        let total = |steps: &Vec<Step>| steps.iter().map(|step| 1 + step.count).sum();
        self.totals = self.next.iter().map(total).collect();
    }

    /// The indices of the steps from a place that lead to an item, or else to the end.
    fn steps_to(&self, from: usize, item: Option<Item>) -> Range<usize> {
        let steps = &self.next[from];
        let start = steps.partition_point(|step| step.item < item);
        start..start + steps[start..].iter().take_while(|step| step.item == item).count()
    }

    pub fn has_step(&self, from: usize, to: usize) -> bool {
        self.next[from].iter().any(|step| step.target == to)
    }

    fn connect(
        &mut self,
        sources: &[usize],
        targets: &[usize],
        budget: &Budget,
    ) -> Result<(), Exhausted> {
        self.steps += sources.len() * targets.len();
        budget.spend(1 + sources.len() * targets.len())?;
        budget.hold(24 * self.steps + 32 * self.next.len())?;
        let step = |&target: &usize| Step { target, item: item_at(&self.items, target), count: 0 };
        sources.iter().for_each(|&source| self.next[source].extend(targets.iter().map(step)));
        Ok(())
    }

    /// Gives the places at which the shape can start, and those at which it can end.
    fn add(
        &mut self,
        shapes: &Shapes,
        shape: ShapeId,
        budget: &Budget,
    ) -> Result<(Vec<usize>, Vec<usize>), Exhausted> {
        let mut first = Vec::new();
        let mut last = Vec::new();
        match &shapes[shape] {
            Shape::Item(item, _) => {
                self.items.push(*item);
                self.next.push(Vec::new());
                return Ok((vec![self.items.len() - 1], vec![self.items.len() - 1]));
            }
            Shape::Opt(inner) => return self.add(shapes, *inner, budget),
            Shape::Loop(inner) => {
                (first, last) = self.add(shapes, *inner, budget)?;
                self.connect(&last, &first, budget)?;
            }
            Shape::Alt(parts) => {
                for &part in parts {
                    let (starts, ends) = self.add(shapes, part, budget)?;
                    first.extend(starts);
                    last.extend(ends);
                }
            }
            Shape::List(parts) => {
                let mut may_be_empty = true;
                for &part in parts {
                    let (starts, ends) = self.add(shapes, part, budget)?;
                    self.connect(&last, &starts, budget)?;
                    first.extend(starts.into_iter().filter(|_| may_be_empty));
                    may_be_empty &= shapes.may_be_empty(part);
                    last.retain(|_| shapes.may_be_empty(part));
                    last.extend(ends);
                }
            }
        }
        Ok((first, last))
    }

    /// For each run that the shape has, the place of each item. Where there are several ways,
    /// it is the one that other runs take most.
    pub fn assign(
        &mut self,
        runs: &[Run],
        budget: &Budget,
    ) -> Result<Vec<Option<Vec<usize>>>, Exhausted> {
        let mut ways =
            Ways { reached: Vec::new(), latest: vec![0; self.items.len()], have_met: false };
        let paths = self.paths(runs, &mut ways, budget)?;
        if !ways.have_met {
            return Ok(paths);
        }
        self.count_steps(runs, &paths);
        self.paths(runs, &mut ways, budget)
    }

    fn paths(
        &self,
        runs: &[Run],
        ways: &mut Ways,
        budget: &Budget,
    ) -> Result<Vec<Option<Vec<usize>>>, Exhausted> {
        runs.iter().map(|(items, _)| self.likeliest(items, ways, budget)).collect()
    }

    fn count_steps(&mut self, runs: &[Run], paths: &[Option<Vec<usize>>]) {
        for (path, (_, weight)) in paths.iter().zip(runs) {
            let mut from = 0;
            for &to in path.iter().flatten().chain(&[0]) {
                let steps = self.steps_to(from, item_at(&self.items, to));
                let taken = self.next[from][steps].iter_mut().filter(|step| step.target == to);
                taken.for_each(|step| step.count += weight);
                from = to;
            }
        }
        self.add_up();
    }

    fn likeliest(
        &self,
        items: &[Item],
        Ways { reached, latest, have_met }: &mut Ways,
        budget: &Budget,
    ) -> Result<Option<Vec<usize>>, Exhausted> {
        reached.clear();
        reached.push(Reached { place: 0, bits: 0.0, before: 0 });
        let mut layer = 0..1;
        for item in items.iter().copied().map(Some).chain([None]) {
            for before in layer.clone() {
                let Reached { place, bits, .. } = reached[before];
                let steps = &self.next[place][self.steps_to(place, item)];
                budget.spend(1 + steps.len())?;
                let total = log2(self.totals[place]);
                for step in steps {
                    let bits = bits + total - log2(1 + step.count);
                    let entry = Reached { place: step.target, bits, before };
                    let index = latest[step.target];
                    match reached.get_mut(index) {
                        Some(other) if index >= layer.end && other.place == step.target => {
                            *have_met = true;
                            *other = if bits < other.bits { entry } else { *other };
                        }
                        _ => {
                            latest[step.target] = reached.len();
                            reached.push(entry);
                        }
                    }
                }
            }
            layer = layer.end..reached.len();
        }
        let Some(mut index) = layer.next() else { return Ok(None) };
        let mut path = vec![0; items.len()];
        for place in path.iter_mut().rev() {
            index = reached[index].before;
            *place = reached[index].place;
        }
        Ok(Some(path))
    }
}
