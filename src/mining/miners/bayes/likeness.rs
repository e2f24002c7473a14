//! The evidence that a node of the tree is in a given state.

use super::draft::{Draft, Place};
use super::evidence::Evidence;
use super::tree::children;

/// Two different states may lead to the same one. So that successors are alike says at most this
/// much, in nats, about their predecessors. It is about what it costs to name a target.
const MOST_FROM_SUCCESSOR: f64 = 7.0;
/// Nodes further below the two are not compared.
pub(super) const MAX_DEPTH: u32 = 16;
/// Looking at so many labels counts as a step of effort.
const LABELS_PER_STEP: usize = 2;

/// Logarithms of Bayes factors for a node and another place being one state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Likeness {
    /// It is the sum over all pairs that one word leads to, and tells which state fits best.
    pub whole: f64,
    /// In it, what lies far below cannot outweigh what lies near. It tells whether any state fits.
    pub near: f64,
}

/// Compares without changing the draft, so each pair is judged by its present counts.
pub(super) struct Comparison<'a> {
    pub draft: &'a Draft<'a>,
    pub evidence: &'a Evidence,
    pub steps: usize,
}

/// A label that both a place and a node have.
struct SharedLabel {
    /// How often positive traces take it in each of the two.
    counts: [u32; 2],
    /// Where it leads from the place.
    place: Place,
    /// Where it leads from the node.
    node: u32,
}

impl SharedLabel {
    /// Negative traces alone never contradict each other.
    fn has_positive_traces(&self) -> bool {
        self.counts != [0, 0]
    }
}

impl Comparison<'_> {
    /// It is `None` if the two contradict each other, or if `near` is below `needed`.
    pub fn likeness(
        &mut self,
        place: Place,
        node: u32,
        depth: u32,
        needed: f64,
    ) -> Option<Likeness> {
        let (draft, evidence) = (self.draft, self.evidence);
        let mut here = 0.0;
        let mut shared_labels = 0;
        let mut successors = 0;
        let passed = for_shared_labels(draft, place, node, |shared| {
            let [own, other] = shared.counts;
            if own > 0 && other > 0 {
                shared_labels += 1;
                here += evidence.of_label(own + other)
                    - evidence.of_label(own)
                    - evidence.of_label(other);
            }
            successors += u32::from(depth > 0 && shared.has_positive_traces());
            Some(())
        })?;
        self.steps += 2 + passed / LABELS_PER_STEP;
        let [own, other] = [place, Place::Node(node)].map(|it| draft.tally(it));
        let joined = own.joined(other, shared_labels)?;
        here += evidence.of_state(joined) - evidence.of_state(own) - evidence.of_state(other);

        // This bound falls with each successor, and ends most comparisons at once.
        let mut at_most = here + f64::from(successors) * MOST_FROM_SUCCESSOR;
        if at_most < needed {
            return None;
        }
        let mut found = Likeness { whole: here, near: here };
        if successors == 0 {
            return Some(found);
        }
        for_shared_labels(draft, place, node, |shared| {
            if shared.has_positive_traces() {
                at_most -= MOST_FROM_SUCCESSOR;
                let below =
                    self.likeness(shared.place, shared.node, depth - 1, needed - at_most)?;
                let passed_up = below.near.min(MOST_FROM_SUCCESSOR);
                at_most += passed_up;
                found.near += passed_up;
                found.whole += below.whole;
            }
            Some(())
        })?;
        Some(found)
    }
}

/// It stops when `visit` gives `None`. Otherwise it gives the number of labels that it looked at.
#[inline]
fn for_shared_labels(
    draft: &Draft,
    place: Place,
    node: u32,
    mut visit: impl FnMut(SharedLabel) -> Option<()>,
) -> Option<usize> {
    let mut passed = 0;
    match place {
        Place::State(state) => {
            for (node, child) in children(&draft.nodes, node) {
                passed += 1;
                let slot = draft.slots[draft.slot_number(state, child.label)];
                if slot.place != Place::Nowhere {
                    visit(SharedLabel {
                        counts: [slot.count, child.count],
                        place: slot.place,
                        node,
                    })?;
                }
            }
        }
        Place::Node(host) => {
            let mut own = children(&draft.nodes, host).peekable();
            for (node, child) in children(&draft.nodes, node) {
                passed += 1;
                while own.next_if(|(_, it)| it.label < child.label).is_some() {
                    passed += 1;
                }
                if let Some((number, twin)) = own.next_if(|(_, it)| it.label == child.label) {
                    let counts = [twin.count, child.count];
                    visit(SharedLabel { counts, place: Place::Node(number), node })?;
                }
            }
        }
        Place::Nowhere => {}
    }
    Some(passed)
}
