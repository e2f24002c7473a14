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
    /// Each with how often that step was taken, in the order of the items that they lead to.
    next: Vec<Vec<(usize, u32)>>,
    /// For each place, the sum of those counts, with one more for each step.
    totals: Vec<u32>,
    steps: usize,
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
            steps.sort_by_key(|&(place, _)| item_at(&places.items, place));
        }
        places.add_up();
        Ok(places)
    }

    fn add_up(&mut self) {
        let total = |steps: &Vec<(usize, u32)>| steps.iter().map(|step| 1 + step.1).sum();
        self.totals = self.next.iter().map(total).collect();
    }

    /// The indices of the steps from a place that lead to an item, or else to the end.
    fn steps_to(&self, from: usize, item: Option<Item>) -> Range<usize> {
        let steps = &self.next[from];
        let start = steps.partition_point(|step| item_at(&self.items, step.0) < item);
        start..steps.partition_point(|step| item_at(&self.items, step.0) <= item)
    }

    pub fn has_step(&self, from: usize, to: usize) -> bool {
        self.next[from].iter().any(|step| step.0 == to)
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
        sources.iter().for_each(|&source| {
            self.next[source].extend(targets.iter().map(|&target| (target, 0)))
        });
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
        let mut paths = Vec::new();
        for _ in 0..2 {
            paths = runs
                .iter()
                .map(|(items, _)| self.likeliest(items, budget))
                .collect::<Result<_, _>>()?;
            self.next.iter_mut().flatten().for_each(|(_, count)| *count = 0);
            for (path, (_, weight)) in paths.iter().zip(runs) {
                let mut from = 0;
                for &to in path.iter().flatten().chain(&[0]) {
                    let steps = self.steps_to(from, item_at(&self.items, to));
                    self.next[from][steps]
                        .iter_mut()
                        .filter(|step| step.0 == to)
                        .for_each(|step| step.1 += weight);
                    from = to;
                }
            }
            self.add_up();
        }
        Ok(paths)
    }

    fn likeliest(&self, items: &[Item], budget: &Budget) -> Result<Option<Vec<usize>>, Exhausted> {
        // A place, the bits of the best way to it, and the index of the entry before on that way.
        let mut reached = vec![(0, 0.0, 0)];
        let mut layer = 0..1;
        for item in items.iter().copied().map(Some).chain([None]) {
            for index in layer.clone() {
                let (place, bits, _) = reached[index];
                let steps = &self.next[place][self.steps_to(place, item)];
                budget.spend(1 + steps.len())?;
                let total = log2(self.totals[place]);
                for &(next, count) in steps {
                    let entry = (next, bits + total - log2(1 + count), index);
                    match reached[layer.end..].iter_mut().find(|other| other.0 == next) {
                        Some(other) if entry.1 < other.1 => *other = entry,
                        Some(_) => {}
                        None => reached.push(entry),
                    }
                }
            }
            layer = layer.end..reached.len();
        }
        let Some(end) = layer.next() else { return Ok(None) };
        let backwards =
            std::iter::successors(Some(reached[end].2), |&index| Some(reached[index].2));
        let mut path: Vec<_> = backwards.take(items.len()).map(|index| reached[index].0).collect();
        path.reverse();
        Ok(Some(path))
    }
}
