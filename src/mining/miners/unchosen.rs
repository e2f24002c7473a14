//! The miner for a user who names none.

use super::{MineError, machines};
use crate::base::budget::Budget;
use crate::models::automata::TraceSet;
use crate::models::formats::Places;

const OF_AUTOMATA: &str = "ktail";
const OF_MACHINES: &str = "edsm:mealy=1";

/// The miner that some traces get by default.
pub(crate) struct Unchosen {
    pub miner: &'static str,
    /// A sentence that says why, for a log of inputs and outputs.
    pub note: Option<String>,
    /// Why a log of inputs and outputs gives no machine.
    pub warning: Option<String>,
}

impl Unchosen {
    /// `places` are those of the positive traces.
    pub fn of(traces: &TraceSet, places: &Places, budget: &Budget) -> Self {
        let usual = Self { miner: OF_AUTOMATA, note: None, warning: None };
        if !machines::is_log_of_steps(traces) {
            return usual;
        }
        if let Err(MineError::Contradiction(found)) = machines::check(traces, budget) {
            let warning = format!(
                "every event reads `input/output`, but the model is an automaton, since no \
                 deterministic Mealy machine fits: {}",
                found.at(places)
            );
            return Self { warning: Some(warning), ..usual };
        }
        let note = format!(
            "Every event reads `input/output`, so the model is a Mealy machine; the miner \
             {OF_AUTOMATA} gives an automaton."
        );
        Self { miner: OF_MACHINES, note: Some(note), warning: None }
    }
}
