//! The `state-vector` policy: branches depend on a state that each emitted label moves.

use super::direction::Direction;
use super::policy::Policy;
use crate::base::random::Stream;
use crate::models::automata::Symbol;
use crate::models::grammar::{Block, BlockId, Structure};

pub(super) const MAX_ROUNDS: usize = 10;

pub(super) struct StateVector {
    /// The chance that a label moves the state at random instead of by its own effect.
    noise: f64,
    effects: Vec<Direction>,
    /// For each block, one for each branch, or one for a loop.
    conditions: Vec<Vec<Direction>>,
    /// For each loop, how long the trace was when its current round began.
    round_starts: Vec<usize>,
    stream: Stream,
    state: Direction,
    /// How many labels of the run have moved the state. The rest wait for the next decision.
    applied: usize,
}

impl StateVector {
    pub fn new(structure: &Structure, noise: f64, mut vectors: Stream, stream: Stream) -> Self {
        let mut draw = |count: usize| (0..count).map(|_| Direction::random(&mut vectors)).collect();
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
            state: Direction::default(),
            applied: 0,
        }
    }

    fn catch_up(&mut self, trace: &[Symbol]) {
        let mut state = self.state;
        for symbol in &trace[self.applied..] {
            let effect = if self.stream.chance(self.noise) {
                Direction::random(&mut self.stream)
            } else {
                self.effects[symbol.index()]
            };
            state = state.turned_towards(&effect);
        }
        self.state = state;
        self.applied = trace.len();
    }
}

impl Policy for StateVector {
    fn start_run(&mut self) {
        self.state = Direction::random(&mut self.stream);
        self.applied = 0;
    }

    fn branch(&mut self, block: BlockId, trace: &[Symbol]) -> usize {
        self.catch_up(trace);
        let cosines = self.conditions[block.index()].iter().map(|c| c.cosine(&self.state));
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
        self.conditions[block.index()][0].cosine(&self.state) >= 0.0
    }
}
