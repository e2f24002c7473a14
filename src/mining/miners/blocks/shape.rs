//! The shape of one body, as a regular expression over items, and what it costs to describe.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bits::{BRANCH, ECHO, ITEM, LIST, LOOP, OPT};
use super::forest::Item;

/// Equal shapes have equal numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ShapeId(u32);

pub(super) const NOTHING: ShapeId = ShapeId(0);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    /// An item, with the shape of its body. That is [`NOTHING`] while bodies are learned apart.
    Item(Item, ShapeId),
    List(Vec<ShapeId>),
    Alt(Vec<ShapeId>),
    Opt(ShapeId),
    Loop(ShapeId),
}

impl Shape {
    /// The shapes directly inside it, a call's body included.
    pub fn parts(&self) -> &[ShapeId] {
        match self {
            Self::Item(_, NOTHING) => &[],
            Self::List(parts) | Self::Alt(parts) => parts,
            Self::Item(_, inner) | Self::Opt(inner) | Self::Loop(inner) => {
                std::slice::from_ref(inner)
            }
        }
    }
}

/// What is asked of a shape too often to work it out each time.
#[derive(Clone, Copy, Debug)]
struct Facts {
    may_be_empty: bool,
    is_fixed: bool,
    items: u128,
}

#[derive(Debug)]
pub(super) struct Shapes {
    list: Vec<Shape>,
    facts: Vec<Facts>,
    numbers: FxHashMap<Shape, ShapeId>,
    parts: usize,
}

impl std::ops::Index<ShapeId> for Shapes {
    type Output = Shape;

    fn index(&self, id: ShapeId) -> &Shape {
        &self.list[id.0 as usize]
    }
}

impl Shapes {
    pub fn new() -> Self {
        let mut shapes =
            Self { list: Vec::new(), facts: Vec::new(), numbers: FxHashMap::default(), parts: 0 };
        shapes.intern(Shape::List(Vec::new()));
        shapes
    }

    pub fn bytes(&self) -> usize {
        150 * self.list.len() + 8 * self.parts
    }

    pub fn may_be_empty(&self, id: ShapeId) -> bool {
        self.facts[id.0 as usize].may_be_empty
    }

    /// Whether it has no choice at any depth, and so only one run.
    pub fn is_fixed(&self, id: ShapeId) -> bool {
        self.facts[id.0 as usize].is_fixed
    }

    /// A bit for each item outside the bodies of its calls. Different items may share a bit.
    pub fn items(&self, id: ShapeId) -> u128 {
        self.facts[id.0 as usize].items
    }

    fn intern(&mut self, shape: Shape) -> ShapeId {
        if let Some(&id) = self.numbers.get(&shape) {
            return id;
        }
        let id = ShapeId(self.list.len() as u32);
        let may_be_empty = match &shape {
            Shape::Item(..) => false,
            Shape::List(parts) => parts.iter().all(|&part| self.may_be_empty(part)),
            Shape::Alt(parts) => parts.iter().any(|&part| self.may_be_empty(part)),
            Shape::Opt(_) | Shape::Loop(_) => true,
        };
        let is_fixed = matches!(shape, Shape::Item(..) | Shape::List(_))
            && shape.parts().iter().all(|&part| self.is_fixed(part));
        let items = match &shape {
            // A prime spreads items whose numbers are evenly spaced.
            Shape::Item(item, _) => 1 << (item % 127),
            _ => shape.parts().iter().fold(0, |items, &part| items | self.items(part)),
        };
        self.facts.push(Facts { may_be_empty, is_fixed, items });
        self.parts +=
            if let Shape::List(parts) | Shape::Alt(parts) = &shape { parts.len() } else { 0 };
        self.list.push(shape.clone());
        self.numbers.insert(shape, id);
        id
    }

    pub fn item(&mut self, item: Item, body: ShapeId) -> ShapeId {
        self.intern(Shape::Item(item, body))
    }

    pub fn optional(&mut self, inner: ShapeId) -> ShapeId {
        self.alt(&[NOTHING, inner])
    }

    pub fn literal(&mut self, items: &[Item]) -> ShapeId {
        let parts: Vec<_> = items.iter().map(|&item| self.item(item, NOTHING)).collect();
        self.list(&parts)
    }

    /// How many items it has, with repeats.
    pub fn places(&self, id: ShapeId) -> usize {
        match &self[id] {
            Shape::Item(..) => 1,
            Shape::List(parts) | Shape::Alt(parts) => {
                parts.iter().map(|&part| self.places(part)).sum()
            }
            Shape::Opt(inner) | Shape::Loop(inner) => self.places(*inner),
        }
    }

    /// The parts of a list, or else the shape alone.
    pub fn steps(&self, id: ShapeId) -> Vec<ShapeId> {
        if let Shape::List(parts) = &self[id] { parts.clone() } else { vec![id] }
    }

    pub fn list(&mut self, parts: &[ShapeId]) -> ShapeId {
        let mut flat: Vec<ShapeId> = Vec::new();
        for part in parts.iter().flat_map(|&part| self.steps(part)) {
            match (flat.last().map(|&last| &self[last]), &self[part]) {
                (Some(Shape::Loop(a)), Shape::Opt(b) | Shape::Loop(b)) if a == b => continue,
                (Some(Shape::Opt(a)), Shape::Loop(b)) if a == b => drop(flat.pop()),
                _ => {}
            }
            flat.push(part);
        }
        if let [only] = flat[..] { only } else { self.intern(Shape::List(flat)) }
    }

    pub fn alt(&mut self, parts: &[ShapeId]) -> ShapeId {
        let mut open = parts.to_vec();
        let mut flat = Vec::new();
        let mut is_optional = false;
        while let Some(part) = open.pop() {
            match &self[part] {
                Shape::Alt(branches) => open.extend(branches),
                Shape::Opt(inner) => {
                    is_optional = true;
                    open.push(*inner);
                }
                _ if part == NOTHING => is_optional = true,
                _ => flat.push(part),
            }
        }
        flat.sort_unstable();
        flat.dedup();
        let choice = match flat[..] {
            [] => NOTHING,
            [only] => only,
            _ => self.intern(Shape::Alt(flat)),
        };
        if is_optional && !self.may_be_empty(choice) {
            self.intern(Shape::Opt(choice))
        } else {
            choice
        }
    }

    pub fn looped(&mut self, body: ShapeId) -> ShapeId {
        // What may be skipped or repeated directly inside a loop need not say so.
        let mut open = vec![body];
        let mut branches = Vec::new();
        while let Some(part) = open.pop() {
            match &self[part] {
                Shape::Opt(inner) | Shape::Loop(inner) => open.push(*inner),
                Shape::Alt(parts) => open.extend(parts),
                Shape::List(parts) if self.may_be_empty(part) => open.extend(parts),
                _ => branches.push(part),
            }
        }
        match self.alt(&branches) {
            NOTHING => NOTHING,
            body => self.intern(Shape::Loop(body)),
        }
    }

    /// The length of a description, in which a block that has come before is only pointed at.
    pub fn bits(&self, id: ShapeId) -> f64 {
        self.bits_after(id, &mut FxHashSet::default())
    }

    /// `seen` has each earlier shape twice over, and each earlier pair of neighbours in a list.
    fn bits_after(&self, id: ShapeId, seen: &mut FxHashSet<(ShapeId, ShapeId)>) -> f64 {
        match &self[id] {
            Shape::Item(..) => ITEM,
            _ if id == NOTHING => 0.0,
            _ if !seen.insert((id, NOTHING)) => ITEM,
            Shape::Opt(inner) => OPT + self.bits_after(*inner, seen),
            Shape::Loop(inner) => LOOP + self.bits_after(*inner, seen),
            Shape::Alt(parts) => {
                parts.iter().map(|&part| BRANCH + self.bits_after(part, seen)).sum()
            }
            Shape::List(parts) => {
                let first = LIST + self.bits_after(parts[0], seen);
                let next = |pair: &[ShapeId]| match seen.insert((pair[0], pair[1])) {
                    true => self.bits_after(pair[1], seen),
                    false => ECHO,
                };
                first + parts.windows(2).map(next).sum::<f64>()
            }
        }
    }
}
