//! Ways to take back some of a model's merges, so that they are decided anew.

use rand::seq::IndexedRandom;

use super::model::{Edge, Model};
use crate::base::random::Stream;

/// What is left of a model. A state may have no edges.
#[derive(Debug)]
pub(super) struct Ruin {
    pub states: usize,
    pub edges: Vec<Edge>,
    /// An edge that may not grow back as it was.
    pub barred: Option<Edge>,
}

/// Each starts from an edge that is drawn at random.
#[derive(Clone, Copy)]
enum Blow {
    /// The edge needs another target.
    Redirect,
    /// A state loses all edges from and to it.
    Dissolve,
    /// The edge gets a state of its own, and its former target is dissolved.
    Split,
    /// All edges go that are used no more than this one, since they rest on little evidence.
    CutRare,
    /// The edge gets a state of its own, and rarer edges go.
    SplitAndCutRare,
    /// Each edge goes with a chance that is drawn up to this one.
    CutAtRandom(f64),
}

const BLOWS: [Blow; 9] = [
    Blow::Redirect,
    Blow::Dissolve,
    Blow::Dissolve,
    Blow::Split,
    Blow::CutRare,
    Blow::SplitAndCutRare,
    Blow::CutAtRandom(0.1),
    Blow::CutAtRandom(0.3),
    Blow::CutAtRandom(1.0),
];

impl Ruin {
    /// The initial state alone.
    pub fn bare() -> Self {
        Self { states: 1, edges: Vec::new(), barred: None }
    }

    /// `model` has an edge.
    pub fn of(model: &Model, stream: &mut Stream) -> Self {
        let mut ruin =
            Self { states: model.states.len(), edges: model.edges.clone(), barred: None };
        let at = stream.below(model.edges.len());
        let edge = model.edges[at];
        match *BLOWS.choose(stream).expect("there are blows") {
            Blow::Redirect => ruin.barred = Some(ruin.edges.swap_remove(at)),
            Blow::Dissolve => ruin.dissolve(stream.below(model.states.len()) as u32),
            Blow::Split => {
                ruin.lead_to_new_state(at);
                ruin.dissolve(edge.target);
            }
            Blow::CutRare => ruin.edges.retain(|other| other.count > edge.count),
            Blow::SplitAndCutRare => {
                ruin.lead_to_new_state(at);
                let least = edge.count.min(model.edges[stream.below(model.edges.len())].count);
                ruin.edges.retain(|other| other.count >= least);
            }
            Blow::CutAtRandom(most) => {
                let chance = most * stream.unit();
                ruin.edges.retain(|_| !stream.chance(chance));
            }
        }
        ruin
    }

    fn dissolve(&mut self, state: u32) {
        self.edges.retain(|edge| edge.source != state && edge.target != state);
    }

    fn lead_to_new_state(&mut self, edge: usize) {
        self.edges[edge].target = self.states as u32;
        self.states += 1;
    }
}
