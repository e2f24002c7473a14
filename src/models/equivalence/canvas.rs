//! Choosing the pairs of states and the steps that an [`Excerpt`] shows.

use super::excerpt::{Arrow, Excerpt, Node, Tip};
use super::groups::{Group, Reason};
use super::naming::Namer;
use super::search::Search;
use crate::models::automata::Symbol;

const MAX_NODES: usize = 16;
const MAX_DIFFERENCES: usize = 6;
/// The ways to the differences are drawn even if there are more arrows than this.
const MAX_ARROWS: usize = 30;

struct Canvas<'a> {
    search: &'a Search<'a>,
    /// It has each node's place in the search.
    places: Vec<usize>,
    /// It has the reason and the index of each difference that is drawn.
    reasons: Vec<(Reason, usize)>,
    arrows: Vec<Arrow>,
}

impl Canvas<'_> {
    fn find(&self, place: usize) -> Option<usize> {
        self.places.iter().position(|&other| other == place)
    }

    fn node(&mut self, place: usize) -> usize {
        self.find(place).unwrap_or_else(|| {
            self.places.push(place);
            self.places.len() - 1
        })
    }

    fn add_witness(&mut self, index: usize, group: &Group) {
        let search = self.search;
        // Back to the first place that is drawn already.
        let (mut way, mut reached) = (Vec::new(), group.place);
        for (source, input) in search.way_back(group.place).take(MAX_NODES - 1) {
            if self.find(reached).is_some() {
                break;
            }
            way.push((source, input, reached));
            reached = source;
        }
        let is_joined = self.find(reached).is_some();
        if index > 0 && !(is_joined && self.places.len() + way.len() <= MAX_NODES) {
            return;
        }
        let number = |place, steps| (index == 0).then(|| search.depth(place) + steps);
        for &(source, input, target) in way.iter().rev() {
            let (from, to) = (self.node(source), self.node(target));
            self.connect(from, Tip::Node(to), Some(input), number(source, 1));
        }
        let (from, input) = (self.node(group.place), group.reason.input());
        let step = number(group.place, input.iter().len());
        self.connect(from, Tip::Difference(index), input, step);
        self.reasons.push((group.reason, index));
    }

    /// Adds the steps of a node that are not drawn yet, and says whether all are now.
    fn add_moves(&mut self, node: usize, with_agreeing: bool) -> bool {
        let (search, mut is_whole) = (self.search, true);
        for step in search.moves(self.places[node]) {
            let mut add = |canvas: &mut Self, tip: Option<Tip>, is_wanted: bool| {
                is_whole &= tip.is_some_and(|tip| {
                    canvas.is_on_witness(node, tip, step.input)
                        || (is_wanted && canvas.connect_if_room(node, tip, step.input))
                });
            };
            if let Some(reason) = step.reason() {
                let drawn = self.reasons.iter().find(|&&(other, _)| other == reason);
                let tip = drawn.map(|&(_, index)| Tip::Difference(index));
                add(self, tip, true);
            }
            if let Some(place) = search.place_after(step).filter(|&p| p != self.places[node]) {
                let may_grow = with_agreeing
                    && self.places.len() < MAX_NODES
                    && self.arrows.len() < MAX_ARROWS;
                let target = if may_grow { Some(self.node(place)) } else { self.find(place) };
                add(self, target.map(Tip::Node), with_agreeing);
            }
        }
        is_whole
    }

    fn parallel(&self, source: usize, tip: Tip) -> impl Iterator<Item = &Arrow> {
        self.arrows.iter().filter(move |arrow| (arrow.source, arrow.tip) == (source, tip))
    }

    /// The input of a witness comes first on its arrow.
    fn is_on_witness(&self, source: usize, tip: Tip, input: Symbol) -> bool {
        let mut firsts = self.parallel(source, tip).filter_map(|arrow| arrow.inputs.first());
        firsts.any(|first| first == self.search.sides.input(input))
    }

    fn connect_if_room(&mut self, source: usize, tip: Tip, input: Symbol) -> bool {
        let has_room =
            self.arrows.len() < MAX_ARROWS || self.parallel(source, tip).any(|a| a.step.is_none());
        if has_room {
            self.connect(source, tip, Some(input), None);
        }
        has_room
    }

    /// Parallel steps share an arrow, but those of the counterexample keep their own.
    fn connect(&mut self, source: usize, tip: Tip, input: Option<Symbol>, step: Option<usize>) {
        let inputs = input.map(|input| self.search.sides.input(input).to_owned());
        match self.arrows.iter_mut().find(|a| (a.source, a.tip, a.step) == (source, tip, step)) {
            Some(arrow) => arrow.inputs.extend(inputs),
            None => self.arrows.push(Arrow { source, tip, inputs: Vec::from_iter(inputs), step }),
        }
    }
}

impl Excerpt {
    pub(super) fn new(search: &Search, groups: &[Group], namer: Option<&mut Namer>) -> Self {
        let mut canvas =
            Canvas { search, places: Vec::new(), reasons: Vec::new(), arrows: Vec::new() };
        for (index, group) in groups.iter().enumerate().take(MAX_DIFFERENCES) {
            canvas.add_witness(index, group);
        }
        if groups.is_empty() {
            canvas.node(0);
        }
        // Steps that lead to no difference help only if they complete the picture.
        let with_agreeing = groups.is_empty() || search.pair_count() <= MAX_NODES;
        let mut nodes = Vec::new();
        while let Some(&place) = canvas.places.get(nodes.len()) {
            nodes.push(Node {
                states: search.pair(place).map(|state| state.0),
                in_files: None,
                is_initial: place == 0,
                is_partial: !canvas.add_moves(nodes.len(), with_agreeing),
            });
        }
        if let Some(namer) = namer {
            let pairs = Vec::from_iter(canvas.places.iter().map(|&place| search.pair(place)));
            let [of_a, of_b] = namer.members(&pairs);
            for (index, node) in nodes.iter_mut().enumerate() {
                let word = search.word_to(canvas.places[index]);
                node.in_files = namer.reached(&word, [&of_a[index], &of_b[index]]);
            }
        }
        Self { nodes, arrows: canvas.arrows }
    }
}
