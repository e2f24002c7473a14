//! The splits that are worth a guess, each as a rule that applies to every run.

use super::Split;
use crate::mining::miners::blocks::sample::{Chain, Compact};

/// A round may itself be up to this many of the pieces between seams.
const MAX_PIECES: usize = 6;

/// Where to cut a run in two.
#[derive(Clone, Copy)]
pub(super) enum Cut {
    /// After the first item, if that is this one or none is named.
    AfterFirst(Option<u32>),
    /// Before the last item, likewise.
    BeforeLast(Option<u32>),
    AfterLeading(u32),
    BeforeTrailing(u32),
    /// Beside the first or the last use of the pivot. A run without it goes to one half whole.
    Beside {
        pivot: u32,
        is_last_use: bool,
        is_after: bool,
        is_absent_first: bool,
    },
    /// Before the first item that comes later than the pivot. See [`Recipes::is_beyond`].
    BeforeLater {
        pivot: u32,
        with_pivot: bool,
    },
    /// After the last item that comes earlier than the pivot.
    AfterEarlier {
        pivot: u32,
        with_pivot: bool,
    },
}

/// Which runs take one of two branches.
#[derive(Clone, Copy)]
pub(super) enum Test {
    IsEmpty,
    StartsInGroupOf(u32),
    StartsWith(u32),
    EndsWith(u32),
    Has(u32),
}

/// Between which two items a round ends.
#[derive(Clone, Copy)]
pub(super) enum Seam {
    AfterEnd,
    BeforeStart,
    /// Between an item that ends some run and one that starts some run, but for an exception.
    EndToStart(Option<Exception>),
}

#[derive(Clone, Copy)]
pub(super) enum Exception {
    SameItem,
    After(u32),
    Before(u32),
    Step(u32, u32),
}

#[derive(Clone, Copy)]
pub(super) enum Recipe {
    List(Cut),
    Alt(Test),
    /// Each round is so many of the pieces between seams.
    Loop(Seam, usize),
}

/// What the recipes know about one pivot.
#[derive(Default)]
struct Pivot {
    /// For each item, whether it can come after the pivot, and whether it can come before.
    orders: [Vec<bool>; 2],
    /// For each run, the places of the pivot's first and last use.
    uses: Vec<Option<[u32; 2]>>,
}

pub(super) struct Recipes<'a> {
    compact: &'a Compact,
    whole: &'a Chain,
    max_pivots: usize,
    /// For each item. It is empty for one that is no pivot.
    pivots: Vec<Pivot>,
    /// For each item, a number that it shares with all that are ever next to it.
    groups: Vec<u32>,
}

impl<'a> Recipes<'a> {
    /// `whole` has the steps of all runs.
    pub fn new(compact: &'a Compact, whole: &'a Chain, max_pivots: usize) -> Self {
        let pivots = Vec::from_iter((0..compact.width).map(|_| Pivot::default()));
        let groups = groups(whole, compact.width);
        let mut recipes = Self { compact, whole, max_pivots, pivots, groups };
        for pivot in recipes.pivots() {
            let orders = orders(whole, compact.width, pivot);
            recipes.pivots[pivot as usize] = Pivot { orders, uses: vec![None; compact.runs.len()] };
        }
        for (index, (run, _)) in compact.runs.iter().enumerate() {
            for (place, &item) in (0..).zip(run) {
                if let Some(uses) = recipes.pivots[item as usize].uses.get_mut(index) {
                    *uses = Some([uses.map_or(place, |[first, _]| first), place]);
                }
            }
        }
        recipes
    }

    fn pivots(&self) -> impl Iterator<Item = u32> + use<> {
        let width = self.compact.width;
        (1..width as u32).step_by(width.div_ceil(self.max_pivots))
    }

    /// Here and below, the order settles ties between guesses.
    pub fn cuts(&self) -> Vec<Cut> {
        let mut cuts = vec![Cut::AfterFirst(None), Cut::BeforeLast(None)];
        for pivot in self.pivots() {
            for is_after in [false, true] {
                for is_absent_first in [false, true] {
                    let beside =
                        |is_last_use| Cut::Beside { pivot, is_last_use, is_after, is_absent_first };
                    cuts.extend([beside(false), beside(true)]);
                }
            }
            cuts.extend([Cut::AfterFirst(Some(pivot)), Cut::BeforeLast(Some(pivot))]);
            cuts.extend([Cut::AfterLeading(pivot), Cut::BeforeTrailing(pivot)]);
            for with_pivot in [false, true] {
                cuts.push(Cut::BeforeLater { pivot, with_pivot });
                cuts.push(Cut::AfterEarlier { pivot, with_pivot });
            }
        }
        cuts
    }

    pub fn tests(&self) -> impl Iterator<Item = Test> {
        let tests = [Test::StartsInGroupOf, Test::StartsWith, Test::EndsWith, Test::Has];
        let of_pivots = self.pivots().flat_map(move |pivot| tests.map(|test| test(pivot)));
        [Test::IsEmpty].into_iter().chain(of_pivots)
    }

    pub fn seams(&self) -> Vec<Seam> {
        let but = |exception| Seam::EndToStart(Some(exception));
        let plain = Seam::EndToStart(None);
        let mut seams = vec![plain, but(Exception::SameItem), Seam::AfterEnd, Seam::BeforeStart];
        for pivot in self.pivots().filter(|&it| self.whole.has(0, it) || self.whole.has(it, 0)) {
            seams.extend([but(Exception::After(pivot)), but(Exception::Before(pivot))]);
        }
        let steps = self.whole.steps().filter(|&(a, b)| self.is_seam(plain, a, b));
        seams.extend(steps.take(self.max_pivots).map(|(a, b)| but(Exception::Step(a, b))));
        seams
    }

    /// The numbers above 1 of pieces that every run has a multiple of.
    pub fn piece_counts(&self, seam: Seam) -> Vec<usize> {
        let mut counts = Vec::from_iter(2..=MAX_PIECES);
        for (run, _) in &self.compact.runs {
            let pieces = self.piece_ends(seam, run).count();
            counts.retain(|&count| pieces.is_multiple_of(count));
            if counts.is_empty() {
                break;
            }
        }
        counts
    }

    pub fn split(&self, recipe: Recipe) -> Split {
        match recipe {
            Recipe::List(cut) => Split::List(self.places(cut)),
            Recipe::Alt(test) => Split::Alt(self.sides(test)),
            Recipe::Loop(seam, pieces) => {
                let ends = |run| self.piece_ends(seam, run).skip(pieces - 1).step_by(pieces);
                Split::Loop(self.compact.runs.iter().map(|(run, _)| ends(run).collect()).collect())
            }
        }
    }

    /// For each run, where its second half starts.
    pub fn places(&self, cut: Cut) -> Vec<u32> {
        let fits = |item: Option<&u32>, named: Option<u32>| {
            usize::from(item.is_some_and(|&item| named.is_none_or(|named| named == item)))
        };
        match cut {
            Cut::AfterFirst(named) => self.in_each(|run| fits(run.first(), named)),
            Cut::BeforeLast(named) => self.in_each(|run| run.len() - fits(run.last(), named)),
            Cut::AfterLeading(pivot) => {
                self.in_each(|run| run.iter().take_while(|&&item| item == pivot).count())
            }
            Cut::BeforeTrailing(pivot) => self.in_each(|run| after_last(run, |item| item != pivot)),
            Cut::Beside { pivot, is_last_use, is_after, is_absent_first } => {
                let runs = self.compact.runs.iter().zip(&self.pivots[pivot as usize].uses);
                let place = |((run, _), uses): (&(Vec<u32>, u32), &Option<[u32; 2]>)| match uses {
                    Some(uses) => uses[usize::from(is_last_use)] + u32::from(is_after),
                    None if is_absent_first => run.len() as u32,
                    None => 0,
                };
                runs.map(place).collect()
            }
            Cut::BeforeLater { pivot, with_pivot } => {
                let is_later = self.is_beyond(pivot, with_pivot, true);
                if !is_later.contains(&true) {
                    return self.in_each(<[u32]>::len);
                }
                self.in_each(|run| run.iter().take_while(|&&it| !is_later[it as usize]).count())
            }
            Cut::AfterEarlier { pivot, with_pivot } => {
                let is_earlier = self.is_beyond(pivot, with_pivot, false);
                if !is_earlier.contains(&true) {
                    return self.in_each(|_| 0);
                }
                self.in_each(|run| after_last(run, |item| is_earlier[item as usize]))
            }
        }
    }

    fn in_each(&self, place: impl Fn(&[u32]) -> usize) -> Vec<u32> {
        self.compact.runs.iter().map(|(run, _)| place(run) as u32).collect()
    }

    /// For each item, whether it can come on one side of the pivot and not on the other.
    /// `with_pivot` adds the pivot, and the items that can come on both sides.
    fn is_beyond(&self, pivot: u32, with_pivot: bool, is_later: bool) -> Vec<bool> {
        let [after, before] = &self.pivots[pivot as usize].orders;
        let (own, other) = if is_later { (after, before) } else { (before, after) };
        let is_in = |item: usize| match with_pivot {
            true => own[item] || item == pivot as usize,
            false => own[item] && !other[item],
        };
        (0..self.compact.width).map(is_in).collect()
    }

    /// For each run, whether the test tells it apart from the first run.
    pub fn sides(&self, test: Test) -> Vec<bool> {
        let group = |item: u32| self.groups[item as usize];
        let passes = |index: usize| {
            let run = &self.compact.runs[index].0;
            match test {
                Test::IsEmpty => run.is_empty(),
                Test::StartsInGroupOf(pivot) => {
                    run.first().is_some_and(|&it| group(it) == group(pivot))
                }
                Test::StartsWith(pivot) => run.first() == Some(&pivot),
                Test::EndsWith(pivot) => run.last() == Some(&pivot),
                Test::Has(pivot) => self.pivots[pivot as usize].uses[index].is_some(),
            }
        };
        let first_passes = passes(0);
        (0..self.compact.runs.len()).map(|index| passes(index) != first_passes).collect()
    }

    /// The start and the end of a run are no seams.
    #[inline]
    pub fn is_seam(&self, seam: Seam, a: u32, b: u32) -> bool {
        let is_excepted = |exception| match exception {
            Exception::SameItem => a == b,
            Exception::After(item) => a == item,
            Exception::Before(item) => b == item,
            Exception::Step(from, to) => (a, b) == (from, to),
        };
        let fits = match seam {
            Seam::AfterEnd => self.whole.has(a, 0),
            Seam::BeforeStart => self.whole.has(0, b),
            Seam::EndToStart(exception) => {
                self.whole.has(a, 0) && self.whole.has(0, b) && !exception.is_some_and(is_excepted)
            }
        };
        fits && a > 0 && b > 0
    }

    fn piece_ends(&self, seam: Seam, run: &'a [u32]) -> impl Iterator<Item = u32> {
        let is_end =
            move |&end: &usize| end == run.len() || self.is_seam(seam, run[end - 1], run[end]);
        (1..run.len() + 1).filter(is_end).map(|end| end as u32)
    }
}

/// The place after the last item that passes a test, or else the start.
fn after_last(run: &[u32], test: impl Fn(u32) -> bool) -> usize {
    run.iter().rposition(|&item| test(item)).map_or(0, |at| at + 1)
}

fn orders(whole: &Chain, width: usize, pivot: u32) -> [Vec<bool>; 2] {
    [true, false].map(|is_forward| {
        let mut reached = vec![false; width];
        let mut open = vec![pivot];
        while let Some(item) = open.pop() {
            for other in 1..width as u32 {
                let follows =
                    if is_forward { whole.has(item, other) } else { whole.has(other, item) };
                if follows && !std::mem::replace(&mut reached[other as usize], true) {
                    open.push(other);
                }
            }
        }
        reached
    })
}

fn groups(whole: &Chain, width: usize) -> Vec<u32> {
    let mut groups = Vec::from_iter(0..width as u32);
    for (from, to) in whole.steps().filter(|&(from, to)| from > 0 && to > 0) {
        let kept = groups[from as usize];
        let gone = groups[to as usize];
        if kept != gone {
            groups.iter_mut().filter(|group| **group == gone).for_each(|group| *group = kept);
        }
    }
    groups
}
