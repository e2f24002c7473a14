//! The breadth-first search through pairs of states, which groups differences as it meets them.

use rustc_hash::FxHashMap;

use super::groups::{Group, Reason};
use super::sides::Sides;
use super::{MAX_STATES, Side};
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{MealyEdge, StateId, Symbol};

type Pair = [StateId; 2];

/// What the two do with one input, for which at least one has a transition.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub input: Symbol,
    edges: [Option<MealyEdge>; 2],
}

impl Move {
    /// Why they differ, if they do.
    pub fn reason(self) -> Option<Reason> {
        match self.edges.map(|edge| Some(edge?.output)) {
            [Some(a), Some(b)] => (a != b).then_some(Reason::Outputs(self.input, [a, b])),
            [None, _] => Some(Reason::Missing(self.input, Side::A)),
            [_, None] => Some(Reason::Missing(self.input, Side::B)),
        }
    }

    /// The side that alone has a transition, and its target.
    fn alone(self) -> Option<(usize, StateId)> {
        match self.edges {
            [Some(edge), None] => Some((0, edge.target)),
            [None, Some(edge)] => Some((1, edge.target)),
            _ => None,
        }
    }
}

/// A pair of states, with the last step of a shortest word that leads to it.
struct Place {
    pair: Pair,
    depth: u32,
    before: Option<(u32, Symbol)>,
}

pub(super) struct Search<'a> {
    pub sides: &'a Sides,
    past_differences: bool,
    places: Vec<Place>,
    numbers: FxHashMap<Pair, u32>,
    explored: usize,
    groups: FxHashMap<Reason, Group>,
}

impl<'a> Search<'a> {
    pub fn new(sides: &'a Sides, past_differences: bool) -> Self {
        let pair = sides.machines.each_ref().map(|machine| machine.initial());
        let first = sides.start.filter(|[a, b]| a != b).map(|outputs| {
            let outputs = outputs.map(Some);
            (Reason::Start, Group { reason: Reason::Start, count: 1, length: 0, place: 0, outputs })
        });
        Self {
            sides,
            past_differences,
            places: vec![Place { pair, depth: 0, before: None }],
            numbers: FxHashMap::from_iter([(pair, 0)]),
            explored: 0,
            groups: first.into_iter().collect(),
        }
    }

    pub fn explore(&mut self, budget: &Budget) -> Result<(), Exhausted> {
        while let Some(&Place { depth, .. }) = self.places.get(self.explored) {
            let mut steps = 1;
            for step in self.moves(self.explored) {
                steps += 1;
                if let Some(reason) = step.reason() {
                    self.record(reason, step, depth as usize);
                }
                let fresh = self.places.len() as u32;
                if let Some(pair) = self.target(step)
                    && *self.numbers.entry(pair).or_insert(fresh) == fresh
                {
                    let before = Some((self.explored as u32, step.input));
                    self.places.push(Place { pair, depth: depth + 1, before });
                }
            }
            self.explored += 1;
            if self.places.len() > MAX_STATES {
                return Err(Exhausted::States(MAX_STATES));
            }
            budget.spend(steps)?;
            budget.hold(self.sides.bytes() + 56 * self.places.len() + 160 * self.groups.len())?;
        }
        Ok(())
    }

    fn record(&mut self, reason: Reason, step: Move, depth: usize) {
        let rest = step.alone().map_or(0, |(side, at)| self.sides.distance_to_show(side, at));
        let outputs = step.edges.map(|edge| Some(edge?.output));
        let here =
            Group { reason, count: 0, length: depth + 1 + rest, place: self.explored, outputs };
        let group = self.groups.entry(reason).or_insert(here);
        group.count += 1;
        if here.length < group.length {
            *group = Group { count: group.count, ..here };
        }
    }

    /// Whether a difference is known, and no pair still unexplored can give a shorter one.
    pub fn has_shortest(&self) -> bool {
        let next = self.places.get(self.explored);
        let bound = next.map_or(usize::MAX, |place| place.depth as usize + 1);
        self.groups.values().any(|group| group.length <= bound)
    }

    /// Shortest first.
    pub fn groups(&self) -> Vec<Group> {
        let mut groups: Vec<_> = self.groups.values().copied().collect();
        groups.sort_unstable_by_key(|g| (g.length, g.place, g.reason.input(), g.reason));
        groups
    }

    pub fn pair_count(&self) -> usize {
        self.places.len()
    }

    pub fn pair(&self, place: usize) -> Pair {
        self.places[place].pair
    }

    /// The moves come in the order of their inputs.
    pub fn moves(&self, place: usize) -> impl Iterator<Item = Move> + use<'a> {
        let (sides, pair) = (self.sides, self.pair(place));
        let mut rows = [0, 1].map(|side| sides.machines[side].edges(pair[side]).iter().peekable());
        std::iter::from_fn(move || {
            let input = rows.iter_mut().filter_map(|row| Some(row.peek()?.input)).min()?;
            let edges = rows.each_mut().map(|row| row.next_if(|e| e.input == input).copied());
            Some(Move { input, edges })
        })
    }

    /// Where the search goes on after a move, if it does.
    fn target(&self, step: Move) -> Option<Pair> {
        let (a, b) = step.edges[0].zip(step.edges[1])?;
        (a.output == b.output || self.past_differences).then_some([a.target, b.target])
    }

    pub fn place_after(&self, step: Move) -> Option<usize> {
        Some(*self.numbers.get(&self.target(step)?)? as usize)
    }

    /// The steps of a shortest word to a place, last first, each as the place it leaves and its
    /// input.
    pub fn way_back(&self, place: usize) -> impl Iterator<Item = (usize, Symbol)> {
        let before = |place: usize| self.places[place].before.map(|(at, by)| (at as usize, by));
        std::iter::successors(before(place), move |&(place, _)| before(place))
    }

    pub fn depth(&self, place: usize) -> usize {
        self.places[place].depth as usize
    }

    /// A shortest word that leads to a place.
    pub fn word_to(&self, place: usize) -> Vec<Symbol> {
        let mut word: Vec<_> = self.way_back(place).map(|(_, input)| input).collect();
        word.reverse();
        word
    }

    pub fn witness(&self, group: &Group) -> Vec<Symbol> {
        let mut word = self.word_to(group.place);
        if let Some(step) = self.moves(group.place).find(|m| m.reason() == Some(group.reason)) {
            word.push(step.input);
            word.extend(step.alone().into_iter().flat_map(|(s, at)| self.sides.way_to_show(s, at)));
        }
        word
    }
}
