//! Picks the starts, transitions and stops of a model that matter.

use super::batch::{Batch, END, Trace};
use super::counts::{Counts, Form};
use super::effort::Effort;
use super::lanes::{self, Matrix};
use super::model::{Model, Prior};
use super::passes::{self, Draws, Forward};
use crate::base::budget::Exhausted;

/// A start, transition or stop is dropped if all traces together are expected to use it less often.
const LEAST_USES: f32 = 0.1;

/// A set of states has a bit for each.
pub(super) struct Skeleton {
    counts: Counts,
    /// The states that a trace can start in.
    pub initial: u128,
    /// The states that a trace can end in.
    accepting: u128,
    /// For each label and then each source, the targets. Those of the end are empty.
    targets: Vec<u128>,
    /// The sum of each column in each block of moves.
    departures: Matrix,
}

impl Skeleton {
    pub fn new(counts: Counts) -> Self {
        let shape = counts.shape;
        let mut departures = Matrix::zeros(shape.blocks(), shape.states);
        for (row, moves) in counts.moves.rows().enumerate() {
            lanes::add(departures.row_mut(row / shape.states), moves);
        }
        let set = |uses: &dyn Fn(usize) -> f32| {
            let members = (0..shape.states).filter(|&state| uses(state) >= LEAST_USES);
            members.fold(0, |set, state| set | 1 << state)
        };
        let initial = set(&|state| counts.starts[(0, state)]);
        let accepting = set(&|state| counts.emissions[(END, state)]);
        let targets = vec![0; shape.labels * shape.states];
        let mut skeleton = Self { counts, initial, accepting, targets, departures };
        for label in 1..shape.labels {
            for source in 0..shape.states {
                if skeleton.counts.emissions[(label, source)] >= LEAST_USES {
                    let targets = set(&|target| skeleton.uses(source, label, target));
                    skeleton.targets[label * shape.states + source] = targets;
                }
            }
        }
        skeleton
    }

    pub fn states(&self) -> usize {
        self.counts.shape.states
    }

    pub fn weight_of_start(&self, state: usize) -> f64 {
        weight(self.counts.starts[(0, state)])
    }

    /// It is 0 unless the state accepts.
    pub fn weight_of_stop(&self, state: usize) -> f64 {
        let accepts = self.accepting >> state & 1 == 1;
        if accepts { weight(self.counts.emissions[(END, state)]) } else { 0.0 }
    }

    pub fn weight_of_transition(&self, source: usize, label: usize, target: usize) -> f64 {
        weight(self.uses(source, label, target))
    }

    /// How often the traces are expected to take a transition.
    fn uses(&self, source: usize, label: usize, target: usize) -> f32 {
        let shape = self.counts.shape;
        let moves = self.counts.moves[(shape.block_of(label) + target, source)];
        match shape.form {
            Form::Free => moves,
            Form::Tied => {
                let share = moves / self.departures[(0, source)].max(f32::MIN_POSITIVE);
                share * self.counts.emissions[(label, source)]
            }
        }
    }

    fn accepts(&self, trace: Trace) -> bool {
        let states = self.states();
        let reached = trace[..trace.len() - 1].iter().fold(self.initial, |sources, &label| {
            let targets = &self.targets[label as usize * states..];
            lanes::members(sources).fold(0, |set, source| set | targets[source])
        });
        reached & self.accepting != 0
    }

    /// Gives a likely path to each trace that has none.
    pub fn admit(
        &mut self,
        batch: &Batch,
        draws: &mut Draws,
        effort: &Effort,
    ) -> Result<(), Exhausted> {
        let shape = self.counts.shape;
        effort.hold(5 * shape.cells() + passes::cells_along(shape, batch))?;
        let model = Model::estimate(&self.counts, Prior::SLIGHT);
        let mut forward = Forward::new(&model, batch.longest, passes::SLIGHT_THINNING);
        for trace in batch.variants.iter().map(|variant| variant.trace) {
            effort.spend(trace.len() * shape.states)?;
            if self.accepts(trace) {
                continue;
            }
            forward.run(trace, 0, draws, effort)?;
            let last = trace.len() - 1;
            let mut state = likeliest(shape.states, |state| forward.after[(last, state)]);
            self.accepting |= 1 << state;
            for place in (0..last).rev() {
                let (label, target) = (trace[place] as usize, state);
                let row = shape.block_of(label) + target;
                state = likeliest(shape.states, |source| {
                    forward.after[(place, source)] * model.arrivals[(row, source)]
                });
                self.targets[label * shape.states + state] |= 1 << target;
            }
            self.initial |= 1 << state;
        }
        Ok(())
    }

    /// The source, label and target of each transition.
    pub fn transitions(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let states = self.states();
        self.targets.iter().enumerate().flat_map(move |(place, &targets)| {
            lanes::members(targets).map(move |target| (place % states, place / states, target))
        })
    }

    /// The states that lie on a path from a start to a stop.
    pub fn useful_states(&self) -> u128 {
        let states = self.states();
        let (mut successors, mut predecessors) = (vec![0; states], vec![0; states]);
        for (source, _, target) in self.transitions() {
            successors[source] |= 1 << target;
            predecessors[target] |= 1 << source;
        }
        let closure = |seeds: u128, neighbours: &[u128]| {
            let widen = |set| lanes::members(set).fold(set, |set, state| set | neighbours[state]);
            (0..states).fold(seeds, |set, _| widen(set))
        };
        closure(self.initial, &successors) & closure(self.accepting, &predecessors)
    }
}

/// What was only added to admit a trace weighs as much as the least that is kept.
fn weight(uses: f32) -> f64 {
    f64::from(uses.max(LEAST_USES))
}

fn likeliest(states: usize, chance: impl Fn(usize) -> f32) -> usize {
    (1..states).fold(0, |best, state| if chance(state) > chance(best) { state } else { best })
}
