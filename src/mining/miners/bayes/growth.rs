//! Red-blue merging: each open slot of a draft gets a settled state as its target, or a new one.
//!
//! A wrong merge blurs a state, which then draws further wrong merges. So the clear cases go first,
//! and a doubtful one waits for the evidence that they bring.

use std::ops::Range;

use rand::RngExt;

use super::draft::{Draft, Place};
use super::evidence::Evidence;
use super::likeness::{Comparison, MAX_DEPTH};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;

/// A case is clear if its best choice leads by this many nats.
const CLEAR_LEAD: f64 = 4.0;
/// A slot waits while it has less than this share of the visits of the busiest one.
const BUSY_SHARE: f64 = 0.1;
/// With so few visits, waiting seldom helps.
const FEW_VISITS: u32 = 2;
/// Each growth draws the evidence, in nats, below which it prefers a new state to a merge.
const THRESHOLDS: Range<f64> = 0.0..3.0;
/// A few traces give no merge much evidence, so this share of the growths asks for less.
const EAGER_SHARE: f64 = 0.2;
const EAGER_THRESHOLDS: Range<f64> = -4.0..0.0;
/// Each growth draws the scale of the noise on its evidence.
const NOISES: Range<f64> = 0.4..1.4;
/// A growth in a hurry looks at only this many states, and only this far below them.
const HURRIED_STATES: usize = 32;
const HURRIED_DEPTH: u32 = 2;
/// It hurries once the draft's table has this many slots, so that the table stops growing.
const MAX_SLOTS: usize = 1 << 23;

/// What one growth may do.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    /// It gives up in place of making more states than this.
    pub states: usize,
    /// Once the draft has taken so many steps, it hurries, and merges wherever it can.
    pub steps: usize,
    /// A slot, and a target that it may not get.
    pub barred: Option<(usize, u32)>,
}

/// What is known about one open slot.
#[derive(Clone, Copy, Default)]
struct Doubt {
    /// The visits of its node when it was last judged, or 0 if it never was.
    visits: u32,
    lead: f64,
}

struct Verdict {
    /// The states that fit better than a new one would, the best first, each with its evidence.
    targets: Vec<(f64, u32)>,
    /// By how much the best choice leads.
    lead: f64,
}

pub(super) struct Growth<'a, 'tree> {
    draft: &'a mut Draft<'tree>,
    evidence: &'a Evidence,
    stream: &'a mut Stream,
    bounds: Bounds,
    threshold: f64,
    noise: f64,
    /// There is one for each of the draft's open slots.
    doubts: Vec<Doubt>,
}

impl<'a, 'tree> Growth<'a, 'tree> {
    pub fn new(
        draft: &'a mut Draft<'tree>,
        evidence: &'a Evidence,
        bounds: Bounds,
        stream: &'a mut Stream,
    ) -> Self {
        let is_eager = stream.chance(EAGER_SHARE);
        let threshold = stream.random_range(if is_eager { EAGER_THRESHOLDS } else { THRESHOLDS });
        let noise = stream.random_range(NOISES);
        Self { draft, evidence, stream, bounds, threshold, noise, doubts: Vec::new() }
    }

    /// Settles every open slot, and says whether that kept within the bound on states. `held` is
    /// the number of bytes that the search holds besides the draft.
    pub fn complete(mut self, held: usize, budget: &Budget) -> Result<bool, Exhausted> {
        while !self.draft.open.is_empty() {
            let steps_before = self.draft.steps;
            self.doubts.resize(self.draft.open.len(), Doubt::default());
            let (at, verdict) = match self.is_hurried() {
                true => self.any_case(),
                false => self.clearest_case(),
            };
            let slot = self.draft.open.swap_remove(at);
            self.doubts.swap_remove(at);
            let mut targets = verdict.targets.into_iter();
            if !targets.any(|(_, state)| self.draft.merge(slot, state).is_ok()) {
                if self.draft.states.len() >= self.bounds.states {
                    return Ok(false);
                }
                budget.hold(held + self.draft.bytes())?;
                self.draft.promote(slot);
            }
            budget.spend(self.draft.steps - steps_before)?;
        }
        Ok(true)
    }

    fn is_hurried(&self) -> bool {
        self.draft.steps > self.bounds.steps
            || self.draft.states.len() * self.draft.labels() > MAX_SLOTS
    }

    fn visits(&self, at: usize) -> u32 {
        self.draft.tally(self.draft.slots[self.draft.open[at]].place).visits
    }

    fn any_case(&mut self) -> (usize, Verdict) {
        let at = self.draft.open.len() - 1;
        let states = self.draft.states.len().min(HURRIED_STATES);
        (at, self.judge(self.draft.open[at], states, HURRIED_DEPTH, f64::NEG_INFINITY))
    }

    /// The busiest clear case among the open slots, or else the least doubtful of the busy ones.
    fn clearest_case(&mut self) -> (usize, Verdict) {
        let open = 0..self.doubts.len();
        let most_visits = open.clone().map(|at| self.visits(at)).max().unwrap_or(0);
        let least_visits = (BUSY_SHARE * f64::from(most_visits)) as u32;
        let busy = Vec::from_iter(open.filter(|&at| self.visits(at) >= least_visits));
        self.draft.steps += self.doubts.len() / 4 + busy.len() / 2;
        // A slot is judged anew once an eighth of its visits are new.
        let has_grown =
            |&at: &usize| self.visits(at) - self.visits(at) / 8 > self.doubts[at].visits;
        let mut grown = Vec::from_iter(busy.iter().copied().filter(has_grown));
        grown.sort_by_key(|&at| self.visits(at));
        while let Some(at) = grown.pop() {
            let verdict = self.judge_in_full(at);
            if verdict.lead >= CLEAR_LEAD || most_visits <= FEW_VISITS || self.is_hurried() {
                return (at, verdict);
            }
            self.doubts[at] = Doubt { visits: self.visits(at), lead: verdict.lead };
        }
        let by_lead = |&a: &usize, &b: &usize| self.doubts[a].lead.total_cmp(&self.doubts[b].lead);
        let at = busy.into_iter().max_by(by_lead).expect("the busiest slot is busy");
        (at, self.judge_in_full(at))
    }

    fn judge_in_full(&mut self, at: usize) -> Verdict {
        let threshold = self.threshold + self.draw_noise() - self.draw_noise();
        self.judge(self.draft.open[at], self.draft.states.len(), MAX_DEPTH, threshold)
    }

    /// Holds the node in `slot` against the first `states`.
    fn judge(&mut self, slot: usize, states: usize, depth: u32, threshold: f64) -> Verdict {
        let node = self.draft.node_in(slot);
        let source = self.draft.source_of(slot);
        let of_loop = self.evidence.prior.log_loop_tickets(self.draft.all_entries);
        let mut targets = Vec::new();
        let mut best_near = f64::NEG_INFINITY;
        for state in 0..states as u32 {
            if self.bounds.barred == Some((slot, state)) {
                continue;
            }
            let of_target = match state == source {
                true => of_loop,
                false => self.evidence.of_target(self.draft.entries[state as usize]),
            };
            // The traces below the node may come round to this very slot.
            self.draft.slots[slot].place = Place::State(state);
            let mut comparison =
                Comparison { draft: self.draft, evidence: self.evidence, steps: 0 };
            let needed = threshold - CLEAR_LEAD - of_target;
            let likeness = comparison.likeness(Place::State(state), node, depth, needed);
            self.draft.steps += comparison.steps + self.evidence.take_steps();
            let Some(likeness) = likeness else { continue };
            best_near = best_near.max(likeness.near + of_target);
            if likeness.near + of_target > threshold {
                targets.push((likeness.whole + of_target + self.draw_noise(), state));
            }
        }
        self.draft.slots[slot].place = Place::Node(node);
        targets.sort_by(|a, b| b.0.total_cmp(&a.0));
        let over_second = match targets[..] {
            [(first, _), (second, _), ..] => first - second,
            _ => f64::INFINITY,
        };
        Verdict { targets, lead: (best_near - threshold).abs().min(over_second) }
    }

    /// With noise from the Gumbel distribution, a choice is made about as often as it is likely.
    fn draw_noise(&mut self) -> f64 {
        let uniform = self.stream.unit().max(f64::MIN_POSITIVE);
        -self.noise * libm::log(-libm::log(uniform))
    }
}
