//! The shortest paths that break a rule, kept up to date while partitions are split.
//!
//! A long trace needs thousands of splits, and a search after each would see the whole graph. But a
//! split only removes paths. So each partition keeps its distance to a goal, and only those that
//! have lost all their shortest ways there get a new one, as in the method of Ramalingam and Reps.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::graph::{Graph, Partition};
use crate::base::budget::{Budget, Exhausted};

/// What a partition is to the paths that are sought.
#[derive(Clone, Copy)]
pub(super) struct Role {
    /// A path may start here.
    pub is_source: bool,
    /// A path ends when it gets here.
    pub is_goal: bool,
    /// A path may not pass through it.
    pub is_avoided: bool,
}

impl Role {
    fn is_passable(self) -> bool {
        !self.is_goal && !self.is_avoided
    }
}

const UNREACHABLE: u32 = u32::MAX;

/// The paths of at least one step from a source to a goal.
pub(super) struct Paths<'a> {
    budget: &'a Budget,
    roles: Vec<Role>,
    /// For each partition, the steps of the shortest way from it to a goal.
    distances: Vec<u32>,
    /// The sources that have such a way, each after its distance.
    sources: BTreeSet<(u32, Partition)>,
}

impl<'a> Paths<'a> {
    /// There is a role for each partition.
    pub fn new(graph: &Graph, roles: Vec<Role>, budget: &'a Budget) -> Result<Self, Exhausted> {
        let count = roles.len();
        budget.spend(count)?;
        let is_sought = roles.iter().any(|it| it.is_source) && roles.iter().any(|it| it.is_goal);
        let distances = vec![UNREACHABLE; count];
        let mut paths = Self { budget, roles, distances, sources: BTreeSet::new() };
        if is_sought {
            paths.measure(graph, &Vec::from_iter(0..count as Partition))?;
        }
        Ok(paths)
    }

    /// Of the shortest paths, the first in the order of their partitions.
    pub fn shortest(&self, graph: &Graph) -> Result<Option<Vec<Partition>>, Exhausted> {
        let Some(&(distance, source)) = self.sources.first() else { return Ok(None) };
        let mut path = vec![source];
        for left in (0..distance).rev() {
            path.extend(self.step(graph, path[path.len() - 1], left)?);
        }
        Ok(Some(path))
    }

    /// Takes note that the newest partition has been split off from `old`.
    pub fn note_split(&mut self, graph: &Graph, old: Partition) -> Result<(), Exhausted> {
        let new = self.roles.len() as Partition;
        let distance = self.distances[old as usize];
        self.roles.push(self.roles[old as usize]);
        self.distances.push(UNREACHABLE);
        self.set_distance(new, distance);
        let lost = self.forget_lost(graph, vec![old, new], distance)?;
        self.measure(graph, &lost)
    }

    /// Forgets each distance that has become too small, and says whose they were. It starts from
    /// suspects that all have one distance, and goes on to those that relied on them.
    fn forget_lost(
        &mut self,
        graph: &Graph,
        mut suspects: Vec<Partition>,
        mut distance: u32,
    ) -> Result<Vec<Partition>, Exhausted> {
        let mut lost = Vec::new();
        while !suspects.is_empty() {
            for suspect in std::mem::take(&mut suspects) {
                if self.step(graph, suspect, distance - 1)?.is_none() {
                    self.set_distance(suspect, UNREACHABLE);
                    lost.push(suspect);
                    suspects.extend(self.passing_through(graph, suspect)?);
                }
            }
            distance += 1;
            suspects.retain(|&suspect| self.distances[suspect as usize] == distance);
            suspects.sort_unstable();
            suspects.dedup();
        }
        Ok(lost)
    }

    /// Finds the distances of some partitions from those of all the others, by Dijkstra's method.
    fn measure(&mut self, graph: &Graph, unknown: &[Partition]) -> Result<(), Exhausted> {
        let mut open = BinaryHeap::new();
        for &partition in unknown {
            let successors = graph.successors(partition);
            self.budget.spend(1 + successors.len())?;
            let nearest = successors.map(|next| self.steps_after(next)).min();
            if let Some(steps) = nearest.filter(|&steps| steps != UNREACHABLE) {
                open.push(Reverse((steps + 1, partition)));
            }
        }
        open.iter().for_each(|&Reverse((distance, it))| self.set_distance(it, distance));
        while let Some(Reverse((distance, partition))) = open.pop() {
            if distance > self.distances[partition as usize] {
                continue;
            }
            for &before in self.passing_through(graph, partition)? {
                if distance + 1 < self.distances[before as usize] {
                    self.set_distance(before, distance + 1);
                    open.push(Reverse((distance + 1, before)));
                }
            }
        }
        Ok(())
    }

    /// The first successor after which so many steps are left.
    fn step(
        &self,
        graph: &Graph,
        from: Partition,
        left: u32,
    ) -> Result<Option<Partition>, Exhausted> {
        let mut successors = graph.successors(from);
        self.budget.spend(1 + successors.len())?;
        Ok(successors.find(|&next| self.steps_after(next) == left))
    }

    /// The steps that are left for a path that has come to a partition.
    #[inline]
    fn steps_after(&self, partition: Partition) -> u32 {
        match self.roles[partition as usize] {
            Role { is_goal: true, .. } => 0,
            Role { is_avoided: true, .. } => UNREACHABLE,
            _ => self.distances[partition as usize],
        }
    }

    /// The predecessors of a partition, if paths from them may go on through it.
    fn passing_through<'g>(
        &self,
        graph: &'g Graph,
        partition: Partition,
    ) -> Result<&'g [Partition], Exhausted> {
        let is_passable = self.roles[partition as usize].is_passable();
        let predecessors = if is_passable { graph.predecessors(partition) } else { &[] };
        self.budget.spend(1 + predecessors.len())?;
        Ok(predecessors)
    }

    fn set_distance(&mut self, partition: Partition, distance: u32) {
        let before = std::mem::replace(&mut self.distances[partition as usize], distance);
        if self.roles[partition as usize].is_source {
            self.sources.remove(&(before, partition));
            self.sources.extend((distance != UNREACHABLE).then_some((distance, partition)));
        }
    }
}
