//! The `state-vector` policy: branches depend on a state that each emitted label moves.

use super::policy::Policy;
use crate::base::random::Stream;
use crate::models::automata::Symbol;
use crate::models::grammar::{Block, BlockId, Structure};

const DIMENSIONS: usize = 20;
pub(super) const MAX_ROUNDS: usize = 10;

/// A direction. All have unit length, so a dot product is a cosine.
type Vector = [f32; DIMENSIONS];

pub(super) struct StateVector {
    /// The chance that a label moves the state at random instead of by its own effect.
    noise: f64,
    effects: Vec<Vector>,
    /// For each block, one for each branch, or one for a loop.
    conditions: Vec<Vec<Vector>>,
    /// For each loop, how long the trace was when its current round began.
    round_starts: Vec<usize>,
    stream: Stream,
    state: Vector,
    /// How many labels of the run have moved the state. The rest wait for the next decision.
    applied: usize,
}

impl StateVector {
    pub fn new(structure: &Structure, noise: f64, mut vectors: Stream, stream: Stream) -> Self {
        let mut draw = |count: usize| (0..count).map(|_| direction(&mut vectors)).collect();
        Self {
            noise,
            effects: draw(structure.symbols),
            conditions: (structure.blocks.iter())
                .map(|block| match block {
                    Block::Alt(branches) => draw(branches.len()),
                    Block::Opt(_) => draw(2),
                    Block::Loop(_) => draw(1),
                    Block::List(_)
                    | Block::Call { .. }
                    | Block::CallWith { .. }
                    | Block::Event(_) => Vec::new(),
                })
                .collect(),
            round_starts: vec![0; structure.blocks.len()],
            stream,
            state: [0.0; DIMENSIONS],
            applied: 0,
        }
    }

    fn catch_up(&mut self, trace: &[Symbol]) {
        for symbol in &trace[self.applied..] {
            let effect = if self.stream.chance(self.noise) {
                direction(&mut self.stream)
            } else {
                self.effects[symbol.index()]
            };
            self.state = normalised(std::array::from_fn(|axis| self.state[axis] + effect[axis]));
        }
        self.applied = trace.len();
    }
}

impl Policy for StateVector {
    fn start_run(&mut self) {
        self.state = direction(&mut self.stream);
        self.applied = 0;
    }

    fn branch(&mut self, block: BlockId, trace: &[Symbol]) -> usize {
        self.catch_up(trace);
        let cosines = self.conditions[block.index()].iter().map(|c| dot(c, &self.state));
        let nearest = cosines.enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        nearest.map_or(0, |(branch, _)| branch)
    }

    fn value(&mut self, values: usize) -> usize {
        self.stream.below(values)
    }

    fn repeats(&mut self, block: BlockId, rounds: usize, trace: &[Symbol]) -> bool {
        // A round that emitted nothing left the state as it was, and so would all later ones.
        let round_start = std::mem::replace(&mut self.round_starts[block.index()], trace.len());
        if rounds == MAX_ROUNDS || (rounds > 0 && round_start == trace.len()) {
            return false;
        }
        self.catch_up(trace);
        dot(&self.conditions[block.index()][0], &self.state) >= 0.0
    }
}

#[inline]
fn direction(stream: &mut Stream) -> Vector {
    normalised(stream.signed_units())
}

#[inline]
fn normalised(vector: Vector) -> Vector {
    let scale = 1.0 / dot(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
    vector.map(|coordinate| coordinate * scale)
}

/// Four sums side by side vectorise, and still add in one fixed order on every machine.
#[inline]
fn dot(a: &Vector, b: &Vector) -> f32 {
    let mut sums = [0.0; 4];
    for (a, b) in a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    (sums[0] + sums[2]) + (sums[1] + sums[3])
}
