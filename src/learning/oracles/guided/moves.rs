//! One guided test: the way to a transition, that transition, and some moves.

use super::atlas::Atlas;
use super::slices::{Odds, Slice};
use super::weights::Weights;
use crate::base::random::Stream;
use crate::learning::State;
use crate::models::automata::Symbol;

/// The inputs that are drawn for an idle move. It keeps those that should change nothing.
const IDLE_DRAWS: usize = 12;
const WANDERING_STEPS: usize = 6;
const LONGEST_REPEAT: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Move {
    /// Ends the test with a word that identifies the state reached.
    Conclude,
    /// Ends the test as it is.
    Stop,
    AnyInput,
    Advance,
    Stroll,
    /// Strolls for several steps.
    Wander,
    /// Many inputs that should change nothing, for the price of one way here.
    Idle,
    /// Goes on from the state before, as if the last input had been ignored or taken for another.
    Resume,
    /// Goes to another state, where something that is remembered may show.
    Travel,
    /// Part of the way to some state, since a handshake may work in other places too.
    Phrase,
    Identify,
    /// A hidden state often mixes the answers of known ones.
    IdentifyAnother,
    /// The last inputs again, for counters.
    Repeat,
}

/// Where a test is. It numbers the columns of [`MOVES`].
#[derive(Clone, Copy)]
enum Stage {
    Opened,
    Underway,
    OpenedAtADeadEnd,
    /// It has asked something at a dead end, and the answer could have shown that it is none.
    Dead,
    /// It has just come to a dead end, or all states answer its last input alike.
    Unconfirmed,
}

const STAGES: usize = 5;

/// The chance of each move at each stage, in percent.
const MOVES: [(Move, [u8; STAGES]); 13] = [
    (Move::Conclude, [0, 68, 0, 5, 50]),
    (Move::Stop, [0, 0, 0, 85, 0]),
    (Move::AnyInput, [18, 2, 88, 3, 12]),
    (Move::Advance, [47, 8, 0, 0, 0]),
    (Move::Stroll, [3, 5, 0, 0, 0]),
    (Move::Wander, [0, 5, 0, 0, 0]),
    (Move::Idle, [11, 2, 0, 0, 6]),
    (Move::Resume, [17, 1, 5, 3, 3]),
    (Move::Travel, [0, 2, 0, 0, 0]),
    (Move::Phrase, [2, 2, 2, 1, 7]),
    (Move::Identify, [0, 2, 0, 0, 5]),
    (Move::IdentifyAnother, [1, 2, 2, 3, 14]),
    (Move::Repeat, [1, 1, 3, 0, 3]),
];

/// Draws the tests of one hypothesis.
pub(super) struct Composer<'a> {
    atlas: &'a Atlas<'a>,
    weights: &'a Weights,
    /// For each stage, the moves that it allows, and their odds.
    repertoire: [(Vec<Move>, Odds); STAGES],
}

impl<'a> Composer<'a> {
    pub fn new(atlas: &'a Atlas<'a>, weights: &'a Weights) -> Self {
        let repertoire = std::array::from_fn(|stage| {
            let allowed = MOVES.iter().filter(|(_, chances)| chances[stage] > 0);
            let odds = Odds::new(allowed.clone().map(|(_, chances)| chances[stage].into()));
            (allowed.map(|&(allowed, _)| allowed).collect(), odds)
        });
        Self { atlas, weights, repertoire }
    }

    pub fn draw(&self, slice: Slice, stream: &mut Stream) -> Vec<Symbol> {
        let Self { atlas, weights, .. } = *self;
        let mut test =
            Test { atlas, weights, slice, stream, word: Vec::new(), state: 0, previous: 0 };
        let mut stage = test.open();
        loop {
            let (moves, odds) = &self.repertoire[stage as usize];
            let chosen = moves[test.choose(odds)];
            test.make(chosen);
            if matches!(chosen, Move::Conclude | Move::Stop) {
                return test.word;
            }
            stage = test.stage();
        }
    }
}

struct Test<'a> {
    atlas: &'a Atlas<'a>,
    weights: &'a Weights,
    /// Spreads the openings, the moves and the single inputs. Lesser choices are left to chance.
    slice: Slice,
    stream: &'a mut Stream,
    word: Vec<Symbol>,
    /// Where the hypothesis is after `word`, and where it was one input before.
    state: State,
    previous: State,
}

impl Test<'_> {
    fn open(&mut self) -> Stage {
        let width = self.atlas.machine.width();
        let transition = self.choose(&self.weights.opening);
        let route = self.atlas.route(0, transition / width, self.stream);
        self.add(&route);
        self.add(&[Symbol((transition % width) as u32)]);
        if self.atlas.is_dead_end(self.state) { Stage::OpenedAtADeadEnd } else { Stage::Opened }
    }

    fn stage(&self) -> Stage {
        let has_told = self.word.last().is_some_and(|&input| self.atlas.is_telling(input));
        if !self.atlas.is_dead_end(self.state) {
            Stage::Underway
        } else if has_told && self.previous == self.state {
            Stage::Dead
        } else {
            Stage::Unconfirmed
        }
    }

    fn make(&mut self, chosen: Move) {
        let weights = self.weights;
        match chosen {
            Move::Stop => {}
            Move::Conclude | Move::Identify => self.identify(self.state),
            Move::AnyInput => self.add_input(&weights.even),
            Move::Advance => self.add_input(&weights.advancing[self.state]),
            Move::Stroll => self.add_input(&weights.strolling[self.state]),
            Move::Wander => self.wander(),
            Move::Idle => self.idle(),
            Move::Resume => {
                let route = self.atlas.route_onwards(self.previous, self.stream);
                let replaced = self.stream.below(2).min(route.len());
                self.add(&route[replaced..]);
            }
            Move::Travel => {
                let route = self.atlas.route_onwards(self.state, self.stream);
                self.add(&route);
            }
            Move::Phrase => self.add_phrase(),
            Move::IdentifyAnother => {
                let other = self.any_state();
                self.identify(other);
            }
            Move::Repeat => {
                let length = 1 + self.stream.below(self.word.len().min(LONGEST_REPEAT));
                let last = self.word[self.word.len() - length..].to_vec();
                self.add(&last);
            }
        }
    }

    fn choose(&mut self, odds: &Odds) -> usize {
        self.slice.choose(odds, self.stream)
    }

    fn any_state(&mut self) -> State {
        self.stream.below(self.atlas.machine.state_count())
    }

    fn add(&mut self, inputs: &[Symbol]) {
        for &input in inputs {
            self.word.push(input);
            self.previous = self.state;
            self.state = self.atlas.machine.step(self.state, input).0;
        }
    }

    fn add_input(&mut self, odds: &Odds) {
        let input = Symbol(self.choose(odds) as u32);
        self.add(&[input]);
    }

    fn identify(&mut self, state: State) {
        let words = &self.atlas.identifiers[state];
        let word = &words[self.stream.below(words.len())];
        self.add(word);
    }

    fn wander(&mut self) {
        for _ in 0..WANDERING_STEPS {
            if !self.atlas.is_dead_end(self.state) {
                self.make(Move::Stroll);
            }
        }
    }

    fn idle(&mut self) {
        let machine = self.atlas.machine;
        for _ in 0..IDLE_DRAWS {
            let input = Symbol(self.stream.below(machine.width()) as u32);
            if machine.step(self.state, input).0 == self.state {
                self.add(&[input]);
            }
        }
    }

    fn add_phrase(&mut self) {
        let access = &self.atlas.access[self.any_state()];
        let rest = &access[self.stream.below(access.len())..];
        let is_whole = self.stream.chance(0.5);
        let length = if is_whole { rest.len() } else { 1 + self.stream.below(rest.len()) };
        self.add(&rest[..length.min(rest.len())]);
    }
}
