//! Choosing tests that cover all goals, with NSGA-II (Deb and others, 2002).
//!
//! Every individual is repaired to full coverage and pruned of needless tests, so only its costs compete.

use std::cmp::Reverse;

use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;

const POPULATION: usize = 60;
const GENERATIONS: usize = 100;
/// How many of the tests that cover a goal a repair looks at.
const SAMPLES: usize = 12;

pub(super) struct Candidate {
    pub goals: Vec<u32>,
    pub length: usize,
}

pub(super) struct Problem {
    pub candidates: Vec<Candidate>,
    /// For each goal, the candidates that cover it, shortest first.
    covering: Vec<Vec<usize>>,
}

/// The number of tests, their total length, and the longest.
pub(super) type Costs = [usize; 3];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Selection {
    pub costs: Costs,
    pub chosen: Vec<usize>,
}

pub(super) fn is_no_worse(ours: Costs, theirs: Costs) -> bool {
    ours.iter().zip(theirs).all(|(&ours, theirs)| ours <= theirs)
}

fn dominates(ours: &Selection, theirs: &Selection) -> bool {
    ours.costs != theirs.costs && is_no_worse(ours.costs, theirs.costs)
}

impl Problem {
    /// Each goal must have a candidate.
    pub fn new(goals: usize, candidates: Vec<Candidate>) -> Self {
        let mut covering = vec![Vec::new(); goals];
        let mut order = Vec::from_iter(0..candidates.len());
        order.sort_by_key(|&index| candidates[index].length);
        for index in order {
            candidates[index].goals.iter().for_each(|&goal| covering[goal as usize].push(index));
        }
        Self { candidates, covering }
    }

    pub fn goal_count(&self) -> usize {
        self.covering.len()
    }

    fn selection(&self, mut chosen: Vec<usize>) -> Selection {
        chosen.sort_unstable();
        let lengths = || chosen.iter().map(|&index| self.candidates[index].length);
        Selection { costs: [chosen.len(), lengths().sum(), lengths().max().unwrap_or(0)], chosen }
    }

    /// `counts` says how often each goal is covered.
    fn gain(&self, candidate: usize, counts: &[u32]) -> usize {
        self.candidates[candidate].goals.iter().filter(|&&goal| counts[goal as usize] == 0).count()
    }

    fn take(&self, candidate: usize, counts: &mut [u32]) -> usize {
        self.candidates[candidate].goals.iter().for_each(|&goal| counts[goal as usize] += 1);
        candidate
    }

    /// Takes the test that covers most of what is left, and among equals the shortest.
    pub fn greedy(&self, budget: &Budget) -> Result<Selection, Exhausted> {
        let mut counts = vec![0; self.goal_count()];
        let mut chosen = Vec::new();
        let merit = |index: usize, counts: &[u32]| {
            (self.gain(index, counts), Reverse(self.candidates[index].length), Reverse(index))
        };
        // Gains only fall, so one that is still right is the best.
        let mut queue = std::collections::BinaryHeap::from_iter(
            (0..self.candidates.len()).map(|it| merit(it, &counts)),
        );
        while let Some(was @ (1.., _, Reverse(index))) = queue.pop() {
            budget.spend(self.candidates[index].length)?;
            match merit(index, &counts) {
                now if now == was => chosen.push(self.take(index, &mut counts)),
                now => queue.push(now),
            }
        }
        Ok(self.selection(chosen))
    }

    /// Keeps to tests of at most `longest` events wherever a goal has one.
    fn repaired(&self, mut chosen: Vec<usize>, longest: usize, stream: &mut Stream) -> Selection {
        let mut counts = vec![0; self.goal_count()];
        let mut goals = Vec::from_iter(0..self.goal_count());
        chosen.retain(|&index| self.candidates[index].length <= longest);
        chosen.iter().for_each(|&index| _ = self.take(index, &mut counts));
        goals.retain(|&goal| counts[goal] == 0);
        stream.shuffle(&mut goals);
        let saves_events = stream.chance(0.5);
        for goal in goals {
            if counts[goal] == 0 {
                let all = &self.covering[goal];
                let fitting =
                    all.partition_point(|&it| self.candidates[it].length <= longest).max(1);
                let merit = |&it: &usize| {
                    let gain = self.gain(it, &counts);
                    let length = self.candidates[it].length;
                    (if saves_events { 1000 * gain / length } else { 0 }, gain, Reverse(length))
                };
                let best = (0..SAMPLES).map(|_| all[stream.below(fitting)]).max_by_key(merit);
                chosen.push(self.take(best.unwrap_or(all[0]), &mut counts));
            }
        }
        stream.shuffle(&mut chosen);
        chosen.retain(|&index| {
            let goals = &self.candidates[index].goals;
            let is_needed = goals.iter().any(|&goal| counts[goal as usize] == 1);
            goals.iter().for_each(|&goal| counts[goal as usize] -= u32::from(!is_needed));
            is_needed
        });
        self.selection(chosen)
    }

    fn child(&self, [mother, father]: [&Selection; 2], stream: &mut Stream) -> Selection {
        let mut chosen = mother.chosen.clone();
        if stream.chance(0.5) {
            chosen.extend(father.chosen.iter().filter(|_| stream.chance(0.5)));
        }
        for _ in 0..stream.below(4).min(chosen.len()) {
            chosen.swap_remove(stream.below(chosen.len()));
        }
        chosen.push(stream.below(self.candidates.len()));
        let longest = match stream.below(10) {
            0 => mother.costs[2] - 1,
            1 => mother.costs[2] + 1,
            _ => mother.costs[2],
        };
        self.repaired(chosen, longest, stream)
    }

    /// The Pareto front, by rising number of tests. Some member is no worse than `greedy`.
    pub fn optimise(
        &self,
        greedy: &Selection,
        stream: &mut Stream,
        budget: &Budget,
    ) -> Result<Vec<Selection>, Exhausted> {
        if self.candidates.is_empty() {
            return Ok(vec![greedy.clone()]);
        }
        let longest = self.candidates.iter().map(|it| it.length).max().unwrap_or(1);
        let mut population = vec![greedy.clone()];
        population.extend(
            (1..POPULATION).map(|index| self.repaired(Vec::new(), 1 + index % longest, stream)),
        );
        population = survivors(population);
        for _ in 0..GENERATIONS {
            // The population is in order of rank and crowding, so the lesser index wins a tournament.
            let parents = population.len();
            for _ in 0..POPULATION {
                budget.spend(self.goal_count() * SAMPLES)?;
                let pair =
                    [(); 2].map(|()| &population[stream.below(parents).min(stream.below(parents))]);
                population.push(self.child(pair, stream));
            }
            population = survivors(population);
        }
        population.push(greedy.clone());
        let mut front = population.clone();
        front.retain(|ours| !population.iter().any(|theirs| dominates(theirs, ours)));
        front.sort();
        front.dedup_by_key(|selection| selection.costs);
        Ok(front)
    }
}

/// Whole fronts in turn, and of the last those that are least crowded. The newest come first among equals.
fn survivors(mut all: Vec<Selection>) -> Vec<Selection> {
    let mut seen = std::collections::BTreeSet::new();
    all.reverse();
    all.retain(|selection| seen.insert(selection.chosen.clone()));
    let mut kept = Vec::new();
    while kept.len() < POPULATION && !all.is_empty() {
        let is_beaten =
            Vec::from_iter(all.iter().map(|ours| all.iter().any(|theirs| dominates(theirs, ours))));
        let (rest, front): (Vec<_>, Vec<_>) =
            all.into_iter().zip(is_beaten).partition(|&(_, is_beaten)| is_beaten);
        all = rest.into_iter().map(|(selection, _)| selection).collect();
        let mut front = Vec::from_iter(front.into_iter().map(|(selection, _)| (selection, 0.0)));
        for objective in 0..3 {
            front.sort_by_key(|(selection, _)| selection.costs[objective]);
            let costs = Vec::from_iter(
                front.iter().map(|(selection, _)| selection.costs[objective] as f64),
            );
            let span = (costs[costs.len() - 1] - costs[0]).max(1.0);
            for (index, (_, distance)) in front.iter_mut().enumerate() {
                let gap = index
                    .checked_sub(1)
                    .zip(costs.get(index + 1))
                    .map(|(before, after)| after - costs[before]);
                *distance += gap.map_or(f64::INFINITY, |gap| gap / span);
            }
        }
        front.sort_by(|a, b| f64::total_cmp(&b.1, &a.1));
        kept.extend(
            front.into_iter().map(|(selection, _)| selection).take(POPULATION - kept.len()),
        );
    }
    kept
}
