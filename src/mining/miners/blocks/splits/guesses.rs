//! Guesses at the bits of a split, from the steps that each of its parts has.
//!
//! The parts share out the steps of the whole sample. So a quick guess counts only the steps of the
//! smaller part, or those that changed sides since the last guess. It has the same counts as a plain
//! guess, which reads every run, but adds up their bits in another order.

use std::cmp::Ordering;

use super::{Split, rounds};
use crate::mining::miners::blocks::bits::choice_bits;
use crate::mining::miners::blocks::sample::{Chain, Compact};

/// Two items that follow each other somewhere in the sample.
#[derive(Clone, Copy)]
struct Step {
    from: u32,
    to: u32,
    count: u32,
}

/// A run as the numbers of its steps, from the one into it to the one out of it.
struct Run<'a> {
    steps: &'a [u32],
    weight: u32,
}

/// The sample with a number for each different step.
pub(super) struct Steps {
    different: Vec<Step>,
    /// Those of all runs, end to end.
    numbers: Vec<u32>,
}

impl Steps {
    /// `whole` is given the steps, in the order in which the runs first take them.
    pub fn new(compact: &Compact, whole: &mut Chain) -> Self {
        let mut different = Vec::new();
        let mut numbers = Vec::with_capacity(compact.runs.iter().map(|it| it.0.len() + 1).sum());
        let mut known = vec![None; compact.width.pow(2)];
        for (run, weight) in &compact.runs {
            let mut from = 0;
            for &to in run.iter().chain(&[0]) {
                let number = *known[from as usize * compact.width + to as usize]
                    .get_or_insert_with(|| {
                        different.push(Step { from, to, count: 0 });
                        different.len() as u32 - 1
                    });
                different[number as usize].count += weight;
                numbers.push(number);
                from = to;
            }
        }
        different.iter().for_each(|step| whole.add_step(step.from, step.to, step.count));
        Self { different, numbers }
    }

    /// How many steps the runs take, each as often as it counts.
    pub fn total(&self) -> u32 {
        self.different.iter().fold(0, |total, step| total.saturating_add(step.count))
    }
}

pub(super) struct Guesser<'a> {
    compact: &'a Compact,
    different: &'a [Step],
    runs: Vec<Run<'a>>,
    /// The counts of the two parts of the last guess.
    parts: [Chain; 2],
    /// The length of each run.
    ends: Vec<u32>,
    /// The places of the last cuts, and how often each step comes before them.
    cuts: Vec<u32>,
    before_cuts: Vec<u32>,
}

impl<'a> Guesser<'a> {
    pub fn new(compact: &'a Compact, steps: &'a Steps) -> Self {
        let mut rest = &steps.numbers[..];
        let runs = compact.runs.iter().map(|(run, weight)| Run {
            steps: rest.split_off(..=run.len()).unwrap_or_default(),
            weight: *weight,
        });
        Self {
            compact,
            different: &steps.different,
            runs: runs.collect(),
            parts: [(); 2].map(|()| Chain::new(compact.width)),
            ends: compact.runs.iter().map(|(run, _)| run.len() as u32).collect(),
            cuts: vec![0; compact.runs.len()],
            before_cuts: vec![0; steps.different.len()],
        }
    }

    /// The guess that decides between splits whose quick guesses are within rounding of each other.
    pub fn plain(&mut self, split: &Split) -> f64 {
        let [first, second] = emptied(&mut self.parts);
        let mut weights = [0, 0];
        for (index, (run, weight)) in self.compact.runs.iter().enumerate() {
            match split {
                Split::List(cuts) => {
                    first.add(&run[..cuts[index] as usize], *weight);
                    second.add(&run[cuts[index] as usize..], *weight);
                }
                Split::Alt(sides) => {
                    weights[usize::from(sides[index])] += weight;
                    if sides[index] { &mut *first } else { &mut *second }.add(run, *weight);
                }
                Split::Loop(ends) => {
                    weights[0] += weight;
                    weights[1] += weight * ends[index].len() as u32;
                    rounds(run, &ends[index]).for_each(|round| first.add(round, *weight));
                }
            }
        }
        self.bits_of_parts() + choice_bits(weights[0], weights[1])
    }

    /// There is no guess if one half is all of the sample.
    pub fn of_list(&mut self, cuts: &[u32]) -> Option<f64> {
        if cuts.iter().all(|&cut| cut == 0) || cuts == self.ends {
            return None;
        }
        self.move_cuts(cuts);
        let mut at_cuts = vec![0; self.different.len()];
        for (run, &cut) in self.runs.iter().zip(cuts) {
            at_cuts[run.steps[cut as usize] as usize] += run.weight;
        }
        let [first, second] = emptied(&mut self.parts);
        for ((step, &before), at) in self.different.iter().zip(&self.before_cuts).zip(at_cuts) {
            first.add_step(step.from, step.to, before);
            first.add_step(step.from, 0, at);
            second.add_step(0, step.to, at);
            second.add_step(step.from, step.to, step.count - before - at);
        }
        Some(self.bits_of_parts())
    }

    /// There is no guess if all runs take one branch.
    pub fn of_alt(&mut self, sides: &[bool]) -> Option<f64> {
        let on_true_side = sides.iter().filter(|&&side| side).count();
        if on_true_side == 0 || on_true_side == sides.len() {
            return None;
        }
        let smaller = 2 * on_true_side < sides.len();
        let mut counts = vec![0; self.different.len()];
        for (run, _) in self.runs.iter().zip(sides).filter(|(_, side)| **side == smaller) {
            run.steps.iter().for_each(|&step| counts[step as usize] += run.weight);
        }
        let [first, second] = emptied(&mut self.parts);
        for (step, count) in self.different.iter().zip(counts) {
            first.add_step(step.from, step.to, count);
            second.add_step(step.from, step.to, step.count - count);
        }
        let choice = choice_bits(first.runs(), second.runs());
        Some(self.bits_of_parts() + choice)
    }

    /// A round ends at each seam. There is no guess if no run has one.
    pub fn of_loop(&mut self, is_seam: impl Fn(u32, u32) -> bool) -> Option<f64> {
        let [body, _] = emptied(&mut self.parts);
        let mut runs = 0;
        let mut has_seam = false;
        for &Step { from, to, count } in self.different {
            runs += if from == 0 { count } else { 0 };
            if is_seam(from, to) {
                has_seam = true;
                body.add_step(from, 0, count);
                body.add_step(0, to, count);
            } else if (from, to) != (0, 0) {
                body.add_step(from, to, count);
            }
        }
        has_seam.then(|| body.bits() + choice_bits(runs, body.runs()))
    }

    /// For each run, the cut that the counts of the two halves like best. The last guess must have
    /// been of a list.
    pub fn better_cuts(&self) -> Vec<u32> {
        let [first, second] = &self.parts;
        let bits_of_step = |&Step { from, to, .. }: &Step| {
            let inside = [first.step_bits(from, to), second.step_bits(from, to)];
            (inside, [first.step_bits(from, 0), second.step_bits(0, to)])
        };
        let step_bits = Vec::from_iter(self.different.iter().map(bits_of_step));
        let best_cut = |run: &Run| {
            // The bits of the whole run, less a sum that no cut changes.
            let mut inner = 0.0;
            let mut best = (f64::INFINITY, 0);
            for (cut, &step) in (0..).zip(run.steps) {
                let ([in_first, in_second], [ending, starting]) = step_bits[step as usize];
                inner -= in_second;
                let bits = inner + ending + starting;
                best = if bits < best.0 { (bits, cut) } else { best };
                inner += in_first;
            }
            best.1
        };
        self.runs.iter().map(best_cut).collect()
    }

    fn bits_of_parts(&self) -> f64 {
        self.parts[0].bits() + self.parts[1].bits()
    }

    fn move_cuts(&mut self, cuts: &[u32]) {
        self.start_near(cuts);
        for ((run, old), &new) in self.runs.iter().zip(&mut self.cuts).zip(cuts) {
            let (passed, change) = match new.cmp(old) {
                Ordering::Equal => continue,
                Ordering::Greater => (*old as usize..new as usize, run.weight.cast_signed()),
                Ordering::Less => (new as usize..*old as usize, -run.weight.cast_signed()),
            };
            for &step in &run.steps[passed] {
                let count = &mut self.before_cuts[step as usize];
                *count = count.wrapping_add_signed(change);
            }
            *old = new;
        }
    }

    /// Puts all cuts at the starts or at the ends of their runs, if that is nearer to the new ones.
    fn start_near(&mut self, cuts: &[u32]) {
        let total = |places: &[u32]| places.iter().map(|&place| place as usize).sum::<usize>();
        let from_starts = total(cuts);
        let from_ends = total(&self.ends) - from_starts;
        let from_last: usize =
            self.cuts.iter().zip(cuts).map(|(a, &b)| a.abs_diff(b) as usize).sum();
        if from_starts < from_last.min(from_ends) {
            self.cuts.fill(0);
            self.before_cuts.fill(0);
        } else if from_ends < from_last {
            self.cuts.copy_from_slice(&self.ends);
            for (before, step) in self.before_cuts.iter_mut().zip(self.different) {
                *before = if step.to == 0 { 0 } else { step.count };
            }
        }
    }
}

fn emptied(parts: &mut [Chain; 2]) -> &mut [Chain; 2] {
    parts.iter_mut().for_each(Chain::clear);
    parts
}
