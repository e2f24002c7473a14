//! What is kept of a learner's run.

use serde::{Deserialize, Serialize};

use crate::learning::{Cost, Session};

/// One run keeps at most this many, since a learner may find thousands of states one by one.
const MAX_MILESTONES: usize = 100;

/// A run that ended in a model, right or wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Learned {
    pub correct: bool,
    /// The number of hypotheses.
    pub rounds: u64,
    pub learning: Cost,
    pub testing: Cost,
    /// Learning and testing, up to the first hypothesis that equalled the system.
    pub symbols_until_correct: Option<u64>,
    /// The hypotheses that changed the number of states, or 100 of them, evenly spread.
    pub progress: Vec<Milestone>,
    /// The answers that were outvoted. Only a run on a noisy or a live system has this and the next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrong_answers: Option<u64>,
    /// The part of the symbols that went into asking again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeated_symbols: Option<u64>,
}

/// A hypothesis, with the symbols that had been spent when it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Milestone {
    pub symbols: u64,
    pub states: u64,
}

impl Learned {
    pub(super) fn of(session: &Session) -> Self {
        let report = session.report();
        let mut progress: Vec<_> = (session.rounds().iter())
            .map(|round| Milestone {
                symbols: (round.learning + round.testing).symbols,
                states: round.states as u64,
            })
            .collect();
        progress.dedup_by_key(|milestone| milestone.states);
        if progress.len() > MAX_MILESTONES {
            let kept = |place| progress[place * (progress.len() - 1) / (MAX_MILESTONES - 1)];
            progress = (0..MAX_MILESTONES).map(kept).collect();
        }
        Self {
            correct: report.correct == Some(true),
            rounds: report.rounds as u64,
            learning: report.learning,
            testing: report.testing,
            symbols_until_correct: report.symbols_until_correct,
            progress,
            wrong_answers: report.flakiness.map(|flakiness| flakiness.wrong),
            repeated_symbols: report.flakiness.map(|flakiness| flakiness.repeats.symbols),
        }
    }

    pub fn total(&self) -> Cost {
        self.learning + self.testing
    }

    /// As `results.csv` has it: `symbols:states`, with spaces between.
    pub fn progress_text(&self) -> String {
        let spelled = |it: &Milestone| format!("{}:{}", it.symbols, it.states);
        self.progress.iter().map(spelled).collect::<Vec<_>>().join(" ")
    }

    /// Reads [`Learned::progress_text`].
    pub(crate) fn parse_progress(text: &str) -> Option<Vec<Milestone>> {
        let milestone = |pair: &str| {
            let (symbols, states) = pair.split_once(':')?;
            Some(Milestone { symbols: symbols.parse().ok()?, states: states.parse().ok()? })
        };
        let progress: Vec<_> = text.split(' ').map(milestone).collect::<Option<_>>()?;
        (progress.len() <= MAX_MILESTONES && progress.is_sorted_by_key(|it| it.symbols))
            .then_some(progress)
    }
}
