//! A vote on what a system answers in one place.

use std::cmp::Reverse;

use crate::learning::Output;

/// The winner has at least so many votes more than any other answer.
const LEAD: u32 = 2;
/// Two votes against the leader are rarely bad luck, so they open an inquiry of at least this many.
const INQUIRY: u32 = 20;
/// An inquiry goes on until fewer than one vote in so many is against the leader.
const CLEAR_MAJORITY: u32 = 5;

/// The answers since the first that was doubted.
pub(super) struct Ballot {
    /// The answer in the tree, with the votes that it gets for its past.
    incumbent: Option<(Output, u32)>,
    /// The new votes for each answer. The leader comes first.
    votes: Vec<(Output, u32)>,
}

impl Ballot {
    /// `held` is the answer in the tree, with the number of times that it was given.
    pub fn new(held: Option<(Output, u32)>) -> Self {
        let incumbent = held.map(|(output, times)| (output, times.min(LEAD)));
        Self { incumbent, votes: Vec::from_iter(held.map(|(output, _)| (output, 0))) }
    }

    pub fn add(&mut self, output: Output) {
        match self.votes.iter_mut().find(|(known, _)| *known == output) {
            Some((_, votes)) => *votes += 1,
            None => self.votes.push((output, 1)),
        }
        let incumbent = self.incumbent;
        self.votes.sort_by_key(|&entry| Reverse(weight(entry, incumbent)));
    }

    /// The leading answer, with its new votes.
    pub fn leader(&self) -> (Output, u32) {
        self.votes[0]
    }

    pub fn runner_up(&self) -> Option<Output> {
        self.votes.get(1).map(|&(output, _)| output)
    }

    /// The number of new votes that are not for the leader.
    pub fn against(&self) -> u32 {
        self.votes[1..].iter().map(|&(_, votes)| votes).sum()
    }

    /// Whether an inquiry has had its least number of votes.
    pub fn has_inquired(&self) -> bool {
        self.leader().1 + self.against() >= INQUIRY
    }

    pub fn is_decided(&self) -> bool {
        let mut weights = self.votes.iter().map(|&entry| weight(entry, self.incumbent));
        let leading = weights.next().unwrap_or(0);
        match weights.sum() {
            others @ (0 | 1) => leading >= others + LEAD,
            _ => self.has_inquired() && (CLEAR_MAJORITY - 1) * self.against() < self.leader().1,
        }
    }
}

fn weight((output, votes): (Output, u32), incumbent: Option<(Output, u32)>) -> u32 {
    votes + incumbent.filter(|&(held, _)| held == output).map_or(0, |(_, past)| past)
}
