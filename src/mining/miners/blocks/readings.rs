//! How often each choice of a shape went each way, if some bodies can be read in several ways.
//!
//! `a? a?` has two ways to one `a`. To count only the first makes the traces seem less likely than
//! they are, and so favours `a*`. Here each reading counts by its chance, and the odds come from
//! expectation maximisation.

use super::lattice::{Edge, Lattice, WAYS, Way};
use super::layout::Layout;
use super::reader::Reader;
use super::shape::{Shape, Shapes};
use super::tally::Bodies;

/// How often the odds are fitted. Rough odds only make the traces seem a little less likely.
const ROUNDS: usize = 6;
/// Added to each count, so that no way becomes impossible.
const PRIOR_COUNT: f64 = 0.5;
/// Weighing this many edges is one of the reader's steps of work.
const EDGES_PER_WORK: usize = 4;

/// A number for each node of a layout and each [`Way`].
type Table = Vec<[f64; WAYS]>;

pub(super) struct Readings {
    /// How often each way is expected to have been taken.
    counts: Table,
    /// The bits that say which reading each body had, which a description of the bodies can omit.
    pub spare_bits: f64,
}

impl Readings {
    /// The layout must have all the bodies. There are none if they have no [`Lattice`].
    pub fn new(
        reader: &mut Reader,
        shapes: &Shapes,
        layout: &Layout,
        bodies: &Bodies,
    ) -> Option<Self> {
        let lattice = Lattice::new(reader, shapes, layout, bodies)?;
        reader.work += ROUNDS * lattice.edges.len() / EDGES_PER_WORK;
        let mut readings = Self::none(layout.nodes.len());
        for _ in 0..ROUNDS {
            readings = Self::weighed(&lattice, &readings.chances(shapes, layout));
        }
        // The chance of a very unlikely body is rounded to 0.
        readings.spare_bits.is_finite().then_some(readings)
    }

    fn none(nodes: usize) -> Self {
        Self { counts: vec![[0.0; WAYS]; nodes], spare_bits: 0.0 }
    }

    pub fn count(&self, node: usize, way: Way) -> f64 {
        self.counts[node][way as usize]
    }

    fn chances(&self, shapes: &Shapes, layout: &Layout) -> Table {
        let mut chances = vec![[0.0; WAYS]; layout.nodes.len()];
        for (index, node) in layout.nodes.iter().enumerate() {
            if let Shape::Alt(_) = shapes[node.shape] {
                let weight = |branch| self.count(branch, Way::Chosen) + PRIOR_COUNT;
                let total: f64 = layout.parts(index).map(weight).sum();
                for branch in layout.parts(index) {
                    chances[branch][Way::Chosen as usize] = weight(branch) / total;
                }
                continue;
            }
            let sides = [[Way::Entered, Way::Repeated], [Way::Skipped, Way::Left]];
            let weight =
                |[a, b]: [Way; 2]| self.count(index, a) + self.count(index, b) + PRIOR_COUNT;
            let total = weight(sides[0]) + weight(sides[1]);
            for side in sides {
                side.iter().for_each(|&way| chances[index][way as usize] = weight(side) / total);
            }
        }
        chances
    }

    fn weighed(lattice: &Lattice, chances: &Table) -> Self {
        let chance = |edge: &Edge| chances[edge.node][edge.way as usize];
        // For each fork, the chance of the rest of its body.
        let mut rests = vec![1.0; lattice.forks.len()];
        for (fork, edges) in lattice.forks.iter().enumerate().skip(1) {
            let edges = &lattice.edges[edges.clone()];
            rests[fork] = edges.iter().map(|edge| chance(edge) * rests[edge.target]).sum();
        }
        let mut readings = Self::none(chances.len());
        let mut visits = vec![0.0; lattice.forks.len()];
        lattice.starts.iter().for_each(|&(fork, weight)| visits[fork] += f64::from(weight));
        for (fork, edges) in lattice.forks.iter().enumerate().rev() {
            for edge in &lattice.edges[edges.clone()] {
                let mut taken = visits[fork];
                if edges.len() > 1 {
                    let share = chance(edge) * rests[edge.target] / rests[fork];
                    taken *= share;
                    readings.spare_bits -= taken * libm::log2(share);
                }
                readings.counts[edge.node][edge.way as usize] += taken;
                visits[edge.target] += taken;
            }
        }
        readings
    }
}
