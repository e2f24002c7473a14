//! How many runs of each length a program has.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::forest::own_length;
use super::layout::{Layout, Set, members};
use super::reader::Reader;
use super::shape::{ShapeId, Shapes};

/// A body whose subset automaton has more states than this is not counted.
const MAX_SUBSETS: usize = 400;
/// These two turn the effort of counting into the reader's steps of work.
const WORK_PER_SUBSET: usize = 8;
const SUMS_PER_WORK: usize = 8;

/// How many runs a shape has.
#[derive(Default)]
pub(super) struct Census {
    /// Each length that runs have, up to the counter's bound, with their number.
    pub runs: Vec<(usize, f64)>,
    /// Whether it has longer runs too.
    pub has_longer: bool,
}

/// Takes censuses, and remembers them.
pub(super) struct Counter {
    /// The most labels of a run that is counted.
    bound: usize,
    known: FxHashMap<ShapeId, Rc<Census>>,
}

impl Counter {
    pub fn new(bound: usize) -> Self {
        Self { bound, known: FxHashMap::default() }
    }

    pub fn bytes(&self) -> usize {
        (100 + 16 * self.bound) * self.known.len()
    }

    /// There is none for a shape that is too large. A run counts once however many ways the shape
    /// has to it, unless calls with one label and different bodies have it in common.
    pub fn census(
        &mut self,
        reader: &mut Reader,
        shapes: &Shapes,
        shape: ShapeId,
    ) -> Option<Rc<Census>> {
        if let Some(census) = self.known.get(&shape) {
            return Some(census.clone());
        }
        let layout = reader.layout(shapes, shape)?;
        let Some(subsets) = subsets(&layout) else {
            reader.work += WORK_PER_SUBSET * MAX_SUBSETS;
            return None;
        };
        let mut items = Vec::new();
        for subset in &subsets[1..] {
            let place = &layout.places[subset.places.trailing_zeros() as usize];
            items.push((own_length(place.item), self.census(reader, shapes, place.body)?));
        }
        let (mut census, sums) = self.count(&subsets, &items, layout.nodes[0].first);
        if shapes.may_be_empty(shape) {
            census.runs.insert(0, (0, 1.0));
        }
        reader.work += sums / SUMS_PER_WORK + WORK_PER_SUBSET * subsets.len();
        let census = Rc::new(census);
        self.known.insert(shape, census.clone());
        Some(census)
    }

    /// Counts the runs that are not empty, from their ends, and the sums that this takes. For each
    /// subset after the start, `items` has the length of its item and the census of its body.
    fn count(
        &self,
        subsets: &[Subset],
        items: &[(usize, Rc<Census>)],
        first: Set,
    ) -> (Census, usize) {
        let mut census = Census::default();
        // For each length and subset, how many ends of runs can start at just its places.
        let mut ends = vec![0.0; (self.bound + 1) * subsets.len()];
        ends[0] = 1.0;
        // For each subset, how many ends of the present length its item can come before.
        let mut rests = vec![0.0; subsets.len()];
        let mut sums = ends.len();
        for length in 0..=self.bound {
            let mut runs = 0.0;
            for (subset, &count) in subsets.iter().zip(&ends[length * subsets.len()..]) {
                if count > 0.0 {
                    subset.longer.iter().for_each(|&longer| rests[longer] += count);
                    sums += subset.longer.len();
                    runs += if subset.places & first != 0 { count } else { 0.0 };
                }
            }
            census.runs.extend((runs > 0.0).then_some((length, runs)));
            for (index, (own, body)) in (1..).zip(items) {
                let rest = std::mem::take(&mut rests[index]);
                if rest == 0.0 {
                    continue;
                }
                census.has_longer |= body.has_longer;
                for &(inner, runs) in &body.runs {
                    let Some(count) = ends.get_mut((length + own + inner) * subsets.len() + index)
                    else {
                        census.has_longer = true;
                        break;
                    };
                    *count += rest * runs;
                    sums += 1;
                }
            }
        }
        (census, sums)
    }
}

/// A state of the deterministic automaton that reads a body backwards.
struct Subset {
    /// They all have the same item and body. The start has none.
    places: Set,
    /// The indices of the subsets that one more item leads to.
    longer: Vec<usize>,
}

fn subsets(layout: &Layout) -> Option<Vec<Subset>> {
    let mut alike = FxHashMap::<_, Set>::default();
    for (index, place) in layout.places.iter().enumerate() {
        *alike.entry((place.item, place.body)).or_default() |= 1 << index;
    }
    let alike = Vec::from_iter(layout.places.iter().map(|place| alike[&(place.item, place.body)]));
    let mut subsets = vec![Subset { places: 0, longer: Vec::new() }];
    let mut indices = FxHashMap::default();
    for index in 0..=MAX_SUBSETS {
        let Some(&Subset { places, .. }) = subsets.get(index) else { return Some(subsets) };
        let mut before = match places {
            0 => layout.nodes[0].last,
            _ => members(places).fold(0, |before, place| before | layout.places[place].before),
        };
        while before != 0 {
            let places = before & alike[before.trailing_zeros() as usize];
            before &= !places;
            let longer = *indices.entry(places).or_insert_with(|| {
                subsets.push(Subset { places, longer: Vec::new() });
                subsets.len() - 1
            });
            subsets[index].longer.push(longer);
        }
    }
    None
}
