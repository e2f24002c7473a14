//! What a reader must know of the trials behind a sample.

use super::Sample;
use crate::benchmark::experiment::CORRECT;
use crate::benchmark::report::Unit;
use crate::benchmark::report::aggregator::note_on_mean;
use crate::benchmark::report::counting::{caveat, with_article};
use crate::benchmark::report::extent::counted_as;
use crate::benchmark::report::price::price_rule;

impl Sample {
    /// The key to a table or chart that shows the costs of each sample. It is empty for scores.
    /// `on_shares` says how it shows that some runs were not correct.
    pub fn notes_on_costs(samples: &[Self], on_shares: &str) -> Vec<String> {
        let Some(first) = samples.first().filter(|it| it.is_priced) else { return Vec::new() };
        let mut costs = samples.iter().filter_map(Self::costs);
        let mut notes = Vec::new();
        if costs.clone().any(|costs| costs.is_geometric()) {
            notes.push("The mean of a generated class is geometric.".to_owned());
        }
        if costs.all(|costs| costs.is_flawless()) {
            notes.push("Every run was correct.".to_owned());
        } else {
            notes.extend([price_rule(first.failures).to_owned(), on_shares.to_owned()]);
        }
        notes
    }

    /// It is no caveat, since few samples of traces have every label.
    pub fn note_on_missing_labels(&self) -> Option<String> {
        let why = " without some label of the system, usually as no mined trace had it";
        caveat("Included", self.included.lacking_labels, "model", why)
    }

    /// The caveats for a table or chart that shows each sample, and marks [`Sample::has_gaps`].
    pub fn caveats_on_each(samples: &[Self]) -> Vec<String> {
        let mut notes = Self::caveats(samples.iter());
        let has_gaps = |sample: &Self| (0..sample.scores.len()).any(|it| sample.has_gaps(it));
        if samples.iter().any(has_gaps) {
            notes.insert(0, "A star marks where trials failed or lack the score.".to_owned());
        }
        if samples.iter().any(|sample| sample.is_log()) {
            notes.push(
                "A log scores the same under every strategy, and has no tests or intervals."
                    .to_owned(),
            );
        }
        notes
    }

    /// A sentence on each way in which trials of these samples have no score of their own.
    pub fn caveats<'a>(samples: impl Iterator<Item = &'a Self> + Clone) -> Vec<String> {
        let Some(first) = samples.clone().next() else { return Vec::new() };
        let as_worst = match first.is_priced {
            true => "Counted as wrong".to_owned(),
            false => counted_as(&[first.metric]),
        };
        let entrant = first.noun;
        let an_entrant = with_article(entrant);
        let total = |count: fn(&Self) -> u64| samples.clone().map(count).sum::<u64>();
        let failed = total(|sample| sample.tallies.iter().map(|tally| tally.failed).sum());
        let undefined = total(|sample| sample.tallies.iter().map(|tally| tally.undefined).sum());
        let zeroed = total(|sample| sample.included.failed);
        let wrong = total(|sample| sample.tallies.iter().map(|tally| tally.wrong).sum());
        let is_alike = samples.clone().all(|sample| sample.unit == first.unit);
        let noun = match first.unit {
            Unit::Program if is_alike => "program",
            Unit::Run => "run",
            _ => "round",
        };
        let left_out =
            |count: fn(&Self) -> u64, why: String| caveat("Left out", total(count), noun, &why);
        let unfinished = total(|sample| sample.left_out.unfinished);
        let foreign = total(|sample| sample.included.with_foreign_labels);
        let hiding = first.hidden_group.map(|group| {
            let means = format!("all rests on the means of fixed groups of {group} instances");
            match first.is_priced {
                true => format!("The machines are hidden, so {means}, to three digits."),
                false => format!(
                    "The references are hidden, so {means}, to three decimals. Undefined and \
                     estimated scores are not counted apart."
                ),
            }
        });
        let sentences = [
            hiding,
            note_on_mean(first.metric),
            caveat(&as_worst, zeroed, "failed trial", ""),
            caveat("Not counted", failed - zeroed, "failed trial", ""),
            caveat(&as_worst, undefined, "trial", " whose score is undefined"),
            caveat("Included", wrong, "run", " that ended in a wrong model")
                .filter(|_| *first.metric != CORRECT),
            left_out(|sample| sample.left_out.failed, format!(" on which {an_entrant} failed")),
            left_out(|it| it.left_out.undefined, format!(" on which no {entrant} has this score")),
            caveat(
                "Incomplete",
                unfinished,
                noun,
                &format!(" left out until every {entrant} has run"),
            ),
            caveat("Estimated", total(|sample| sample.included.estimated), "score", ""),
            caveat("Labels differ", foreign, "model", " with labels that the system lacks"),
        ];
        sentences.into_iter().flatten().chain(first.notes_on_scope.clone()).collect()
    }
}
