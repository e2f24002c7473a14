//! Traces as trees of calls.

use rustc_hash::FxHashMap;

use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Alphabet, Symbol};

/// Deeper calls are read as plain events, since walks over a program recurse.
const MAX_DEPTH: usize = 50;

/// A step of a body: a whole call, or a label that opens or closes none.
pub(super) type Item = u32;

pub(super) fn call(open: Symbol) -> Item {
    2 * open.0 + 1
}

fn event(symbol: Symbol) -> Item {
    2 * symbol.0
}

/// How many labels an item has, besides those of its body.
pub(super) fn own_length(item: Item) -> usize {
    if is_call(item) { 2 } else { 1 }
}

pub(super) fn is_call(item: Item) -> bool {
    item % 2 == 1
}

pub(super) fn symbol_of(item: Item) -> Symbol {
    Symbol(item / 2)
}

/// What ran directly inside one call, or in a whole trace.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Body {
    pub items: Vec<Item>,
    /// For each item, the number of its own body.
    pub inner: Vec<usize>,
}

/// Equal bodies are kept once. Each comes after those inside it.
#[derive(Debug)]
pub(super) struct Forest {
    pub bodies: Vec<Body>,
    /// The body of each distinct trace, and how often it came.
    pub traces: Vec<(usize, u32)>,
    pub bytes: usize,
    /// For each symbol that opens a call, the one that closes it.
    closers: Vec<Option<Symbol>>,
    /// The items that namesakes stand for. Their own numbers go on from those of the symbols.
    namesakes: Vec<Item>,
}

impl Forest {
    pub fn new(
        traces: &[&[Symbol]],
        closers: Vec<Option<Symbol>>,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let mut bodies = vec![Body::default()];
        let mut numbers = FxHashMap::from_iter([(Body::default(), 0)]);
        let mut number = |body: Body| {
            *numbers.entry(body).or_insert_with_key(|body| {
                bodies.push(body.clone());
                bodies.len() - 1
            })
        };
        let mut roots = Vec::new();
        let mut bytes = 0;
        let mut known = 0;
        for &trace in traces {
            // All steps so far, and the places among them of the calls that are still open.
            let mut steps = Body::default();
            let mut open = Vec::<usize>::new();
            for &symbol in trace {
                let closes =
                    |&place: &usize| closers[symbol_of(steps.items[place]).index()] == Some(symbol);
                if let Some(depth) = open.iter().rposition(closes) {
                    let place = open[depth];
                    open.truncate(depth);
                    let body = Body {
                        items: steps.items.split_off(place + 1),
                        inner: steps.inner.split_off(place + 1),
                    };
                    (steps.items[place], steps.inner[place]) =
                        (call(symbol_of(steps.items[place])), number(body));
                } else {
                    if closers[symbol.index()].is_some() && open.len() < MAX_DEPTH {
                        open.push(steps.items.len());
                    }
                    steps.items.push(event(symbol));
                    steps.inner.push(0);
                }
                budget.spend(1 + open.len())?;
            }
            let root = number(steps);
            bytes += if root > known { 24 * trace.len() } else { 0 };
            known = known.max(root);
            roots.push(root);
            budget.hold(bytes)?;
        }
        roots.sort_unstable();
        let traces = roots.chunk_by(usize::eq).map(|same| (same[0], same.len() as u32)).collect();
        Ok(Self { bodies, traces, bytes, closers, namesakes: Vec::new() })
    }

    /// A new item for a call with the same labels.
    pub fn namesake(&mut self, item: Item) -> Item {
        self.namesakes.push(item);
        call(Symbol((self.closers.len() + self.namesakes.len() - 1) as u32))
    }

    /// The item that a namesake stands for. Any other item stands for itself.
    pub fn original(&self, item: Item) -> Item {
        let namesake = symbol_of(item).index().checked_sub(self.closers.len());
        namesake.map_or(item, |index| self.namesakes[index])
    }

    /// Replaces each namesake with the item that it stands for.
    pub fn forget_namesakes(&mut self) {
        for index in 0..self.bodies.len() {
            let items = self.bodies[index].items.iter().map(|&item| self.original(item));
            self.bodies[index].items = items.collect();
        }
    }

    /// The first label of an item that is no namesake, and the last if it is a call.
    pub fn labels(&self, item: Item) -> (Symbol, Option<Symbol>) {
        let open = symbol_of(item);
        (open, self.closers[open.index()].filter(|_| is_call(item)))
    }
}

/// For each symbol that opens a call, the one that closes it. A label with `marks[0]` in it opens
/// a call, and the same with `marks[1]` closes it.
pub(super) fn closers(alphabet: &Alphabet, marks: [&str; 2]) -> Vec<Option<Symbol>> {
    alphabet.labels().map(|label| closer(label, marks, alphabet)).collect()
}

/// A return may leave out the arguments of its call.
fn closer(label: &str, [opening, closing]: [&str; 2], alphabet: &Alphabet) -> Option<Symbol> {
    let whole = label
        .contains(opening)
        .then(|| label.replacen(opening, closing, 1))
        .filter(|whole| whole != label)?;
    alphabet
        .symbol(&whole)
        .or_else(|| alphabet.symbol(whole.strip_suffix(')')?.rsplit_once('(')?.0))
}
