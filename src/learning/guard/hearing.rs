//! What the guard makes of each answer.

use rustc_hash::FxHashMap;
use statrs::distribution::{Binomial, DiscreteCDF};

use super::Flakiness;
use super::ballot::Ballot;
use crate::learning::{Cost, Node, Output, Tree};
use crate::models::automata::Symbol;

/// A place has a choice only if at least this share of its answers are not the usual one.
const LEAST_SHARE_OF_A_CHOICE: f64 = 0.1;
/// A place also has a choice only if flakiness would give so many unusual answers by a smaller chance
/// than this. It is tiny because runs have millions of places.
const SIGNIFICANCE: f64 = 1e-9;
/// No higher rate of wrong answers counts as flakiness.
const HIGHEST_RATE: f64 = 0.05;
/// Before any answer has been heard, one in so many is taken to be wrong.
const PRIOR_ANSWERS: u64 = 100;

/// The node that a run has come to, and its next input.
type Place = (Node, Symbol);

/// One answer of the system.
pub(in crate::learning) struct Heard {
    pub place: Place,
    pub output: Output,
    /// What the tree has in this place.
    pub held: Option<Output>,
    /// What the hypothesis under test answers.
    pub expected: Option<Output>,
}

pub(in crate::learning) enum Ruling {
    Stands,
    /// The query has to be run again.
    Doubted,
    /// It has outvoted the answer in the tree.
    Overturns,
    /// The system has a choice here, or has changed.
    Varies {
        answers: [Output; 2],
        is_recalled: bool,
    },
}

/// All that has been answered in one place.
#[derive(Clone, Copy)]
struct Tally {
    /// How often it was the answer in the tree.
    agreed: u32,
    dissented: u32,
    /// Whether several queries of an earlier run have the answer in the tree.
    is_recalled: bool,
}

impl Default for Tally {
    fn default() -> Self {
        Self { agreed: 1, dissented: 0, is_recalled: false }
    }
}

#[derive(Default)]
pub(in crate::learning) struct Guard {
    /// Most places are asked just once, and have no entry.
    tallies: FxHashMap<Place, Tally>,
    ballots: FxHashMap<Place, Ballot>,
    flakiness: Flakiness,
}

impl Guard {
    pub fn bytes(&self) -> usize {
        self.tallies.capacity() * size_of::<(Place, Tally)>()
    }

    pub fn flakiness(&self) -> Flakiness {
        let Flakiness { wrong, answers, .. } = self.flakiness;
        Flakiness { rate: wrong as f64 / answers.max(1) as f64, ..self.flakiness }
    }

    pub fn count_repeat(&mut self, cost: Cost) {
        self.flakiness.repeats = self.flakiness.repeats + cost;
    }

    /// Whether the answer at a node has been given more than once.
    pub fn is_confirmed(&self, tree: &Tree, node: Node) -> bool {
        let parent = tree.upwards(node).nth(1).unwrap_or(Node::ROOT);
        node == Node::ROOT || self.tallies.contains_key(&(parent, tree.input(node)))
    }

    /// Counts the answers of an earlier run's query that the tree has already.
    pub fn recall(&mut self, tree: &Tree, word: &[Symbol]) {
        let mut at = Node::ROOT;
        for &input in word {
            let Some(child) = tree.child(at, input) else { break };
            self.agree((at, input)).is_recalled = true;
            at = child;
        }
    }

    fn agree(&mut self, place: Place) -> &mut Tally {
        let tally = self.tallies.entry(place).or_default();
        tally.agreed = tally.agreed.saturating_add(1);
        tally
    }

    pub fn hear(&mut self, heard: Heard) -> Ruling {
        let Heard { place, output, held, expected } = heard;
        let usual = held.or(expected);
        self.flakiness.answers += 1;
        let ballot = self.ballots.remove(&place);
        if ballot.is_none() && usual.is_none_or(|usual| usual == output) {
            if held.is_some() {
                self.agree(place);
            }
            return Ruling::Stands;
        }
        let before = match held {
            Some(_) => self.tallies.get(&place).copied().unwrap_or_default(),
            None => Tally { agreed: 0, ..Tally::default() },
        };
        let open = || Ballot::new(held.map(|held| (held, before.agreed)));
        let mut ballot = ballot.unwrap_or_else(open);
        ballot.add(output);
        let (leader, votes) = ballot.leader();
        let is_overturned = held.is_some_and(|held| held != leader);
        let (kept, lost) = if is_overturned { (0, before.agreed) } else { (before.agreed, 0) };
        let wrong = ballot.against().saturating_add(lost);
        let after = Tally {
            agreed: kept.saturating_add(votes),
            dissented: before.dissented.saturating_add(wrong),
            ..before
        };
        // The run goes on from this answer, so it has to be the winner.
        let is_over = ballot.is_decided() && output == leader;
        // Mending answer by answer would mix an old system's cache with a new system.
        let is_stale = is_over && is_overturned && before.is_recalled;
        if is_stale || ballot.has_inquired() && self.has_choice(after, before.dissented) {
            let earlier = held.unwrap_or(leader);
            let now = if is_overturned { leader } else { ballot.runner_up().unwrap_or(output) };
            return Ruling::Varies { answers: [earlier, now], is_recalled: is_stale };
        }
        if !is_over {
            self.ballots.insert(place, ballot);
            return Ruling::Doubted;
        }
        self.flakiness.wrong += u64::from(wrong);
        self.tallies.insert(place, after);
        if is_overturned { Ruling::Overturns } else { Ruling::Stands }
    }

    /// Whether a place has more unusual answers than the system's flakiness elsewhere explains.
    /// `counted` of them are among the wrong answers so far.
    fn has_choice(&self, tally: Tally, counted: u32) -> bool {
        let Flakiness { wrong, answers, .. } = self.flakiness;
        let wrong_elsewhere = wrong.saturating_sub(counted.into());
        let rate = (wrong_elsewhere + 1) as f64 / (answers + PRIOR_ANSWERS) as f64;
        let unusual = u64::from(tally.dissented);
        let all = u64::from(tally.agreed) + unusual;
        unusual as f64 >= LEAST_SHARE_OF_A_CHOICE * all as f64
            && Binomial::new(rate.min(HIGHEST_RATE), all)
                .is_ok_and(|by_chance| by_chance.sf(unusual - 1) < SIGNIFICANCE)
    }

    /// Makes the tree anew, with `output` at the end of `word` and nothing after it. Gives that node.
    pub fn mend(
        &mut self,
        tree: &mut Tree,
        inputs: usize,
        word: &[Symbol],
        output: Output,
    ) -> Node {
        let mut old = std::mem::replace(tree, Tree::new(inputs));
        // The answers to inputs that are hidden for now are kept too.
        tree.width = std::mem::replace(&mut old.width, inputs);
        let wrong = word.iter().try_fold(Node::ROOT, |at, &input| old.child(at, input));
        let old_tallies = std::mem::take(&mut self.tallies);
        let mut mended = Node::ROOT;
        let mut open = vec![(Node::ROOT, Node::ROOT)];
        while let Some((parent, copy)) = open.pop() {
            for child in Vec::from_iter(old.children(parent)).into_iter().rev() {
                let input = old.input(child);
                if let Some(&tally) = old_tallies.get(&(parent, input)) {
                    self.tallies.insert((copy, input), tally);
                }
                if Some(child) == wrong {
                    mended = tree.extend(copy, input, output);
                } else {
                    open.push((child, tree.extend(copy, input, old.output(child))));
                }
            }
        }
        self.ballots.clear();
        self.flakiness.mended += 1;
        mended
    }
}
