//! One guided test: an opening, some moves, and a word that identifies the state reached.

use super::atlas::Atlas;
use crate::base::random::Stream;
use crate::learning::State;
use crate::models::automata::Symbol;

/// The share of openings that put a stray input into a state's word, and go on regardless.
const DETOURS: f64 = 0.15;
/// The chance that an opening gets one more input of any kind.
const EXTRA_INPUT: f64 = 0.25;
/// The chance of one more move.
const GOING_ON: f64 = 0.77;
const GOING_ON_AT_A_DEAD_END: f64 = 0.3;

#[derive(Clone, Copy)]
enum Move {
    AnyInput,
    /// Prefers inputs that keep states ahead, and that do something that others do not.
    PromisingInput,
    /// Part of the way to some state, since a handshake may work in other places too.
    Phrase,
    /// Goes to another state, where something that is remembered may show.
    Travel,
    Identify,
    /// A hidden state often mixes the answers of known ones.
    IdentifyAnother,
    /// Many inputs that should change nothing, for the price of one way here.
    Idle,
    /// The last inputs again, for counters.
    Repeat,
}

const MOVES: [(Move, f64); 8] = [
    (Move::AnyInput, 1.0),
    (Move::PromisingInput, 6.0),
    (Move::Phrase, 1.0),
    (Move::Travel, 2.0),
    (Move::Identify, 1.0),
    (Move::IdentifyAnother, 1.5),
    (Move::Idle, 1.0),
    (Move::Repeat, 1.0),
];

pub(super) fn draw_test(atlas: &Atlas, stream: &mut Stream) -> Vec<Symbol> {
    let mut test = Test { atlas, stream, word: Vec::new(), state: 0 };
    test.open();
    while test.stream.chance(if atlas.is_dead_end(test.state) {
        GOING_ON_AT_A_DEAD_END
    } else {
        GOING_ON
    }) {
        let index = test.stream.weighted(MOVES.iter().map(|&(_, weight)| weight));
        test.make(MOVES[index].0);
    }
    test.make(Move::Identify);
    test.word
}

struct Test<'a> {
    atlas: &'a Atlas<'a>,
    stream: &'a mut Stream,
    word: Vec<Symbol>,
    /// Where the hypothesis is after `word`.
    state: State,
}

impl Test<'_> {
    fn add(&mut self, inputs: &[Symbol]) {
        self.word.extend(inputs);
        self.state = self.atlas.machine.reached(self.state, inputs);
    }

    fn any_input(&mut self) -> Symbol {
        Symbol(self.stream.below(self.atlas.machine.width()) as u32)
    }

    fn any_state(&mut self) -> State {
        self.stream.below(self.atlas.machine.state_count())
    }

    fn add_weighted(&mut self, weight: impl Fn(State, Symbol) -> f64) {
        let weights = self.atlas.machine.inputs().map(|input| weight(self.state, input));
        let input = Symbol(self.stream.weighted(weights) as u32);
        self.add(&[input]);
    }

    fn open(&mut self) {
        let atlas = self.atlas;
        let state = self.any_state();
        let access = &atlas.access[state];
        if !access.is_empty() && self.stream.chance(DETOURS) {
            let at = self.stream.below(access.len());
            let replaced = self.stream.below(2);
            self.add(&access[..at]);
            self.make(Move::AnyInput);
            return self.add(&access[at + replaced..]);
        }
        let route = atlas.route(0, state, self.stream);
        self.add(&route);
        self.add_weighted(|state, input| atlas.prospects(state, input).sqrt());
        while self.stream.chance(EXTRA_INPUT) {
            self.make(Move::AnyInput);
        }
    }

    fn identify(&mut self, state: State) {
        let words = &self.atlas.identifiers[state];
        let word = &words[self.stream.below(words.len())];
        self.add(word);
    }

    fn make(&mut self, chosen: Move) {
        let atlas = self.atlas;
        let state = self.state;
        match chosen {
            Move::AnyInput => {
                let input = self.any_input();
                self.add(&[input]);
            }
            Move::PromisingInput => {
                self.add_weighted(|state, input| {
                    atlas.prospects(state, input) / atlas.twins(state, input).sqrt()
                });
            }
            Move::Phrase => {
                let access = &atlas.access[self.any_state()];
                let rest = &access[self.stream.below(access.len())..];
                let length = if self.stream.chance(0.5) {
                    rest.len()
                } else {
                    1 + self.stream.below(rest.len())
                };
                self.add(&rest[..length.min(rest.len())]);
            }
            Move::Travel => {
                let route =
                    atlas.route(state, atlas.any_state_ahead(state, self.stream), self.stream);
                self.add(&route);
            }
            Move::Identify => self.identify(state),
            Move::IdentifyAnother => {
                let other = self.any_state();
                self.identify(other);
            }
            Move::Idle => {
                let mut inputs: Vec<_> = atlas.machine.inputs().map(|_| self.any_input()).collect();
                inputs.retain(|&input| atlas.machine.step(state, input).0 == state);
                self.add(&inputs);
            }
            Move::Repeat => {
                let length = 1 + self.stream.below(self.word.len().min(3));
                let last = self.word[self.word.len() - length..].to_vec();
                self.add(&last);
            }
        }
    }
}
