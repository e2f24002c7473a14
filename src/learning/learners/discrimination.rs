//! The discrimination tree of KV and TTT, with the hypothesis that it gives.

use rustc_hash::FxHashMap;

use crate::learning::ancestry::common_ancestor;
use crate::learning::{Machine, Node, Output, Result, State, Teacher};
use crate::models::automata::Symbol;

/// The number of a place in the discrimination tree. The root is 0.
pub(super) type Place = usize;

#[derive(Default)]
struct Branch {
    parent: Place,
    depth: usize,
    /// Empty at a leaf.
    discriminator: Vec<Symbol>,
    /// The children, by their answers to the discriminator, with the last answer first.
    children: FxHashMap<Vec<Output>, Place>,
    /// A leaf has one state, or several while TTT has only temporary words to tell them apart.
    states: Vec<State>,
    /// The transitions that have been sifted to this leaf.
    incoming: Vec<(State, Symbol)>,
}

pub(super) struct Classifier {
    branches: Vec<Branch>,
    /// Each state's word, and its leaf.
    states: Vec<(Node, Place)>,
    /// Transitions that have not reached a leaf, each with the place that it has come to.
    open: Vec<(State, Symbol, Place)>,
    /// A transition's target is the first state of its leaf.
    pub machine: Machine,
}

impl Classifier {
    pub fn new(width: usize) -> Self {
        let mut classifier = Self {
            branches: vec![Branch::default()],
            states: Vec::new(),
            open: Vec::new(),
            machine: Machine::new(width, 0),
        };
        classifier.add_state(Node::ROOT, 0);
        classifier
    }

    pub fn access(&self, state: State) -> Node {
        self.states[state].0
    }

    pub fn leaf(&self, state: State) -> Place {
        self.states[state].1
    }

    pub fn states_in(&self, leaf: Place) -> &[State] {
        &self.branches[leaf].states
    }

    pub fn discriminator(&self, place: Place) -> &[Symbol] {
        &self.branches[place].discriminator
    }

    /// The inner places from the root down to a leaf.
    pub fn above(&self, leaf: Place) -> Vec<Place> {
        let up = |&place: &Place| (place > 0).then(|| self.branches[place].parent);
        let mut places: Vec<_> = std::iter::successors(up(&leaf), up).collect();
        places.reverse();
        places
    }

    pub fn common_ancestor(&self, first: Place, second: Place) -> Place {
        common_ancestor(first, second, |at| (self.branches[at].depth, self.branches[at].parent))
    }

    pub fn add_state(&mut self, access: Node, leaf: Place) -> State {
        let state = self.machine.add_state();
        self.states.push((access, leaf));
        self.branches[leaf].states.push(state);
        self.open.extend(self.machine.inputs().map(|input| (state, input, 0)));
        state
    }

    /// Makes a leaf an inner place. `discriminator` must tell some of its states apart.
    pub fn split(
        &mut self,
        leaf: Place,
        discriminator: Vec<Symbol>,
        teacher: &mut Teacher,
    ) -> Result {
        let states = std::mem::take(&mut self.branches[leaf].states);
        let queries =
            states.iter().map(|&state| (self.access(state), discriminator.iter().copied()));
        let ends = teacher.ask_all(queries)?;
        self.branches[leaf].discriminator = discriminator;
        let mut answers = Vec::new();
        for (state, end) in states.into_iter().zip(ends) {
            let child = self.child(leaf, end, teacher, &mut answers);
            self.branches[child].states.push(state);
            self.states[state].1 = child;
        }
        let incoming = std::mem::take(&mut self.branches[leaf].incoming);
        self.open.extend(incoming.into_iter().map(|(state, input)| (state, input, leaf)));
        Ok(())
    }

    /// Where the query that ended at `end` leads from `place`. New answers get a new leaf.
    fn child(
        &mut self,
        place: Place,
        end: Node,
        teacher: &Teacher,
        answers: &mut Vec<Output>,
    ) -> Place {
        let tree = teacher.tree();
        let next = self.branches.len();
        let branch = &mut self.branches[place];
        answers.clear();
        answers.extend(tree.last_outputs(end, branch.discriminator.len()));
        if let Some(&child) = branch.children.get(answers) {
            return child;
        }
        branch.children.insert(answers.clone(), next);
        let depth = branch.depth + 1;
        self.branches.push(Branch { parent: place, depth, ..Branch::default() });
        next
    }

    /// Sifts all open transitions to leaves, a level at a time so that they can run side by side.
    pub fn close(&mut self, teacher: &mut Teacher) -> Result {
        let mut answers = Vec::new();
        while !self.open.is_empty() {
            teacher
                .hold(48 * self.states.len() * self.machine.width() + 300 * self.branches.len())?;
            let open = std::mem::take(&mut self.open);
            let ends = teacher.ask_all(open.iter().map(|&(state, input, place)| {
                let discriminator = self.discriminator(place).iter().copied();
                (self.access(state), std::iter::once(input).chain(discriminator))
            }))?;
            for ((state, input, mut place), end) in open.into_iter().zip(ends) {
                if !self.discriminator(place).is_empty() {
                    place = self.child(place, end, teacher, &mut answers);
                }
                if !self.discriminator(place).is_empty() {
                    self.open.push((state, input, place));
                    continue;
                }
                let node = teacher.tree().child(self.access(state), input).expect("it was asked");
                if self.states_in(place).is_empty() {
                    self.add_state(node, place);
                }
                self.branches[place].incoming.push((state, input));
                self.machine.set(
                    state,
                    input,
                    self.states_in(place)[0],
                    teacher.tree().output(node),
                );
            }
        }
        Ok(())
    }
}
