//! Shortest paths in the graph of partitions.
//!
//! There is a search for every split, so each costs only as much as the part of the graph that it
//! sees. Of several shortest paths, both searches give the first in the order of their partitions.

use super::graph::Partition;
use super::partitions::{END, Event, Partitions};
use crate::base::budget::{Budget, Exhausted};

pub(super) type Path = Vec<Partition>;

pub(super) struct Finder<'a> {
    pub budget: &'a Budget,
    /// The partitions that the present search has reached, in that order.
    queue: Vec<Partition>,
    /// For each of those, the one before it in a forward search, or else its distance to the end.
    marks: Vec<Option<u32>>,
}

impl<'a> Finder<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, queue: Vec::new(), marks: Vec::new() }
    }

    /// A shortest path of at least one step from a source to a goal, with nothing to avoid between
    /// them. The sources must be in order.
    pub fn forwards(
        &mut self,
        partitions: &Partitions,
        sources: impl IntoIterator<Item = Partition>,
        avoid: impl Fn(Event) -> bool,
        is_goal: impl Fn(Event) -> bool,
    ) -> Result<Option<Path>, Exhausted> {
        self.restart(partitions);
        sources.into_iter().for_each(|source| self.reach(source, source));
        let mut place = 0;
        while let Some(&partition) = self.queue.get(place) {
            let successors = partitions.graph().successors(partition);
            self.budget.spend(1 + successors.len())?;
            for next in successors {
                let event = partitions.event(next);
                if is_goal(event) {
                    let before = |&it: &Partition| self.mark(it).filter(|&before| before != it);
                    let mut path = Path::from_iter(std::iter::successors(Some(partition), before));
                    path.reverse();
                    path.push(next);
                    return Ok(Some(path));
                }
                if !avoid(event) {
                    self.reach(next, partition);
                }
            }
            place += 1;
        }
        Ok(None)
    }

    /// The same with the end as the goal. It searches from there, since the sources may be many.
    pub fn backwards(
        &mut self,
        partitions: &Partitions,
        is_source: impl Fn(Event) -> bool,
        avoid: impl Fn(Event) -> bool,
    ) -> Result<Option<Path>, Exhausted> {
        self.restart(partitions);
        self.reach(END, 0);
        let mut level = 0..1;
        let mut distance = 0;
        while !level.is_empty() {
            distance += 1;
            let mut first_source = None;
            for place in level.clone() {
                let predecessors = partitions.graph().predecessors(self.queue[place]);
                self.budget.spend(1 + predecessors.len())?;
                for &before in predecessors {
                    let event = partitions.event(before);
                    if is_source(event) {
                        first_source = Some(before.min(first_source.unwrap_or(before)));
                    } else if !avoid(event) {
                        self.reach(before, distance);
                    }
                }
            }
            if let Some(source) = first_source {
                return Ok(Some(self.descent(partitions, source, distance)));
            }
            level = level.end..self.queue.len();
        }
        Ok(None)
    }

    /// The path that always takes the first step that comes nearer to the end.
    fn descent(&self, partitions: &Partitions, source: Partition, distance: u32) -> Path {
        let mut path = vec![source];
        for left in (0..distance).rev() {
            let mut successors = partitions.graph().successors(path[path.len() - 1]);
            path.extend(successors.find(|&next| self.mark(next) == Some(left)));
        }
        path
    }

    fn restart(&mut self, partitions: &Partitions) {
        self.queue.drain(..).for_each(|partition| self.marks[partition as usize] = None);
        self.marks.resize(partitions.len(), None);
    }

    fn mark(&self, partition: Partition) -> Option<u32> {
        self.marks[partition as usize]
    }

    #[inline]
    fn reach(&mut self, partition: Partition, mark: u32) {
        if self.mark(partition).is_none() {
            self.marks[partition as usize] = Some(mark);
            self.queue.push(partition);
        }
    }
}
