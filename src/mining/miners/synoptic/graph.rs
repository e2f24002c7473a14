//! The events of the traces in groups, and the graph of which group follows which.
//!
//! Each edge has a list of the events that take it. So moving an event to another group costs the
//! same however large the groups are.

use std::iter::successors;

/// A place in the distinct traces, which lie end to end.
pub(super) type Position = u32;
/// The number of a group of events.
pub(super) type Partition = u32;

/// It ends a list of positions.
const NONE: Position = Position::MAX;

#[derive(Clone, Copy)]
struct Edge {
    target: Partition,
    /// The head of the list of the events that take it.
    first: Position,
}

/// The neighbours of an event in the list of its edge.
#[derive(Clone, Copy)]
struct Links {
    previous: Position,
    next: Position,
}

pub(super) struct Graph {
    owners: Vec<Partition>,
    links: Vec<Links>,
    /// Each partition's edges are in the order of their targets.
    edges: Vec<Vec<Edge>>,
    /// Each partition's predecessors are in order.
    predecessors: Vec<Vec<Partition>>,
}

impl Graph {
    /// A graph without edges, in which each position has this owner.
    pub fn new(owners: Vec<Partition>, partitions: usize) -> Self {
        Self {
            links: vec![Links { previous: NONE, next: NONE }; owners.len()],
            owners,
            edges: vec![Vec::new(); partitions],
            predecessors: vec![Vec::new(); partitions],
        }
    }

    pub fn positions(&self) -> usize {
        self.owners.len()
    }

    #[inline]
    pub fn owner(&self, position: Position) -> Partition {
        self.owners[position as usize]
    }

    /// They come in order.
    #[inline]
    pub fn successors(&self, partition: Partition) -> impl ExactSizeIterator<Item = Partition> {
        self.edges[partition as usize].iter().map(|edge| edge.target)
    }

    #[inline]
    pub fn predecessors(&self, partition: Partition) -> &[Partition] {
        &self.predecessors[partition as usize]
    }

    /// The events of `source` that come right before one of `target`.
    pub fn takers(&self, source: Partition, target: Partition) -> impl Iterator<Item = Position> {
        let first = self.find(source, target).ok().map(|at| self.edges[source as usize][at].first);
        successors(first, |&it| Some(self.links[it as usize].next).filter(|&next| next != NONE))
    }

    pub fn add_partition(&mut self) -> Partition {
        self.edges.push(Vec::new());
        self.predecessors.push(Vec::new());
        self.edges.len() as Partition - 1
    }

    /// The position must be neither the start nor the end of a trace.
    pub fn move_to(&mut self, position: Position, owner: Partition) {
        self.disconnect(position - 1);
        self.disconnect(position);
        self.owners[position as usize] = owner;
        self.connect(position - 1);
        self.connect(position);
    }

    /// Records the step from a position to the next.
    pub fn connect(&mut self, position: Position) {
        let [source, target] = [position, position + 1].map(|it| self.owner(it));
        let found = self.find(source, target);
        let edges = &mut self.edges[source as usize];
        let next = match found {
            Ok(at) => std::mem::replace(&mut edges[at].first, position),
            Err(at) => {
                edges.insert(at, Edge { target, first: position });
                let predecessors = &mut self.predecessors[target as usize];
                predecessors.insert(predecessors.partition_point(|&it| it < source), source);
                NONE
            }
        };
        self.links[position as usize] = Links { previous: NONE, next };
        if next != NONE {
            self.links[next as usize].previous = position;
        }
    }

    fn disconnect(&mut self, position: Position) {
        let Links { previous, next } = self.links[position as usize];
        if next != NONE {
            self.links[next as usize].previous = previous;
        }
        if previous != NONE {
            self.links[previous as usize].next = next;
            return;
        }
        let [source, target] = [position, position + 1].map(|it| self.owner(it));
        let at = self.find(source, target).expect("the step was connected");
        if next == NONE {
            self.edges[source as usize].remove(at);
            let predecessors = &mut self.predecessors[target as usize];
            predecessors.remove(predecessors.partition_point(|&it| it < source));
        } else {
            self.edges[source as usize][at].first = next;
        }
    }

    /// The index of an edge among those of its source, or else where it would go.
    fn find(&self, source: Partition, target: Partition) -> Result<usize, usize> {
        self.edges[source as usize].binary_search_by_key(&target, |edge| edge.target)
    }
}
