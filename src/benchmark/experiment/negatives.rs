//! What is said of miners that need negative traces, where they get none.

use std::sync::Arc;

use super::{Entrant, Plan};
use crate::base::parameters::Choice;
use crate::base::wording::listed;
use crate::mining::miners::Miner;
use crate::mining::programs::Sampling;
use crate::mining::scoring::first_labels;
use crate::models::automata::TraceSet;

/// The warning on one run of a miner, if it needs negative traces and these have none.
pub fn warning_on_negatives(miner: &Choice<Arc<dyn Miner>>, traces: &TraceSet) -> Option<String> {
    (miner.value.needs_negative_traces() && traces.negative.is_empty()).then(|| {
        format!(
            "`{}` needs negative traces, and there are none, so its model accepts any order of \
             the labels",
            miner.label
        )
    })
}

impl Plan {
    /// Two sentences that name its miners that need negative traces, and where they get none.
    /// They are said before the experiment starts, and beside its results.
    pub fn caveat_on_negatives(&self) -> Option<String> {
        self.caveat_on_negatives_for(self.entrants())
    }

    /// As [`Plan::caveat_on_negatives`], for other entrants on the same traces.
    pub fn caveat_on_negatives_for(&self, entrants: &[Choice<Entrant>]) -> Option<String> {
        let needy = entrants.iter().filter(|entrant| entrant.value.needs_negative_traces());
        let needy = Vec::from_iter(needy.map(|entrant| format!("`{}`", entrant.label)));
        let verbs = match needy.len() {
            0 => return None,
            1 => "needs negative traces, and gets",
            _ => "need negative traces, and get",
        };
        let places = [
            ("under", self.strategies_without_negatives()),
            ("from", self.logs_without_negatives()),
        ];
        let places = places.iter().filter(|(_, labels)| !labels.is_empty());
        let places = places.map(|(word, labels)| format!("{word} {}", first_labels(labels)));
        let places = Vec::from_iter(places).join(" or ");
        (!places.is_empty()).then(|| {
            format!(
                "{} {verbs} none {places}. Such a miner then accepts any order of the labels, so \
                 its scores there say nothing of its method.",
                listed(needy)
            )
        })
    }

    fn strategies_without_negatives(&self) -> Vec<String> {
        if self.has_only_logs() {
            return Vec::new();
        }
        // A challenge keeps only the names of its strategies.
        let lacks = |name: &str| Sampling::choose(name).is_ok_and(|it| it.value.negatives == 0.0);
        let lacking = self.evidence().iter().filter(|strategy| lacks(&strategy.complete));
        lacking.map(|strategy| strategy.label.clone()).collect()
    }

    fn logs_without_negatives(&self) -> Vec<String> {
        let lacking = self.classes().iter().filter(|class| {
            class.value.log().is_some_and(|log| {
                // Results of the first version do not record whether their log was labelled.
                let is_unknown = log.is_cross_validated() && self.held_out_version() == 1;
                !log.has_negatives_to_mine && !is_unknown
            })
        });
        lacking.map(|class| class.label.clone()).collect()
    }
}
