//! What it costs to write down a whole program, in bits.
//!
//! Every program for the same traces must spell each label once, so that is left out.

use rustc_hash::FxHashSet;

use super::forest::Item;
use super::shape::{NOTHING, Shape, ShapeId, Shapes};

/// A list, with its number of steps.
const LIST: f64 = 6.0;
/// A choice of two branches.
const ALT: f64 = 2.7;
const FURTHER_BRANCH: f64 = 0.2;
const OPT: f64 = 3.3;
/// Cheaper, since programs in which any one branch is optional have the same traces.
const OPT_OF_ALT: f64 = 1.3;
const LOOP: f64 = 4.4;
/// Dearer, since it can stand in for nearly anything.
const LOOP_OF_ALT: f64 = 5.4;
/// Many programs have no loop at all, and a wrong one makes nearly all long traces wrong.
const FIRST_LOOP: f64 = 2.5;
/// The more other choices a program makes without a loop, the likelier it is to have none.
const FIRST_LOOP_PER_CHOICE: f64 = 0.6;
/// The price stops growing here, so that a large program can still have a single loop.
const MAX_TELLING_CHOICES: u32 = 10;
const REUSED_ITEM: f64 = 5.5;
const REUSED_BLOCK: f64 = 6.5;
/// A part that follows what it has followed before, as in a list that is used inside another.
const ECHO: f64 = 1.5;
/// A call with the label of an earlier one, and another body.
const NAMESAKE: f64 = 7.5;

/// Walks over a program, and remembers what it has met. Its tables serve one program after another.
#[derive(Default)]
pub(super) struct Pricer {
    shapes: FxHashSet<ShapeId>,
    items: FxHashSet<Item>,
    /// Steps that have followed each other in a list, and branches that have done so in a choice.
    neighbours: FxHashSet<(ShapeId, ShapeId)>,
    has_loop: bool,
    /// The number of different choices and optional parts.
    choices: u32,
}

impl Pricer {
    pub fn bits(&mut self, shapes: &Shapes, program: ShapeId) -> f64 {
        self.shapes.clear();
        self.items.clear();
        self.neighbours.clear();
        self.has_loop = false;
        self.choices = 0;
        let blocks = self.block(shapes, program);
        let choices = f64::from(self.choices.min(MAX_TELLING_CHOICES));
        let first_loop = FIRST_LOOP + FIRST_LOOP_PER_CHOICE * choices;
        blocks + if self.has_loop { first_loop } else { 0.0 }
    }

    fn block(&mut self, shapes: &Shapes, id: ShapeId) -> f64 {
        if id == NOTHING {
            return 0.0;
        }
        if !self.shapes.insert(id) {
            return if shapes.is_item(id) { REUSED_ITEM } else { REUSED_BLOCK };
        }
        self.has_loop |= matches!(shapes[id], Shape::Loop(_));
        self.choices += u32::from(matches!(shapes[id], Shape::Alt(_) | Shape::Opt(_)));
        let is_alt = |inner: ShapeId| matches!(shapes[inner], Shape::Alt(_));
        let own = match shapes[id] {
            Shape::Item(item, _) if self.items.insert(item) => 0.0,
            Shape::Item(..) => NAMESAKE,
            Shape::List(_) => LIST,
            Shape::Alt(ref branches) => ALT + FURTHER_BRANCH * (branches.len() - 2) as f64,
            Shape::Opt(inner) if is_alt(inner) => OPT_OF_ALT,
            Shape::Opt(_) => OPT,
            Shape::Loop(inner) if is_alt(inner) => LOOP_OF_ALT,
            Shape::Loop(_) => LOOP,
        };
        own + self.parts(shapes, shapes[id].parts())
    }

    fn parts(&mut self, shapes: &Shapes, parts: &[ShapeId]) -> f64 {
        let mut bits = parts.first().map_or(0.0, |&first| self.block(shapes, first));
        for pair in parts.windows(2) {
            // One block many times in a row must not be cheaper than a loop.
            let is_new = pair[0] == pair[1] || self.neighbours.insert((pair[0], pair[1]));
            bits += if is_new { self.block(shapes, pair[1]) } else { ECHO };
        }
        bits
    }
}
