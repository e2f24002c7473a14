//! The tables of a comparison.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::cost_tables::{costs_by_system, pairs_by_cost, ranking_by_cost, verdict};
use super::wording::describe_setting;
use super::{Analysis, Comparison, FailedTrials, MinerStanding, Pair, Sample, Tuning, labels};
use crate::base::stats::Interval;
use crate::base::wording::capitalised;
use crate::benchmark::experiment::Vocabulary;
use crate::benchmark::report::counting::with_article;
use crate::benchmark::report::figures::worst;
use crate::benchmark::report::grid::Value;
use crate::benchmark::report::{Failures, Grid};
use crate::mining::scoring::Metric;

/// It displays as its name in addresses and files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ComparisonTable {
    Failures,
    Ranking,
    Classes,
    Pairs,
    /// It is empty unless `tune` is asked for.
    Tuning,
}

impl fmt::Display for ComparisonTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl ComparisonTable {
    pub const ALL: [Self; 5] =
        [Self::Failures, Self::Ranking, Self::Classes, Self::Pairs, Self::Tuning];

    pub fn grid(self, comparison: &Comparison) -> Grid {
        let Comparison { pool, sample, analysis, scope, .. } = comparison;
        let has_costs = sample.costs().is_some();
        let grid = match self {
            Self::Ranking if has_costs => {
                ranking_by_cost(pool, sample, analysis, &comparison.notes())
            }
            Self::Classes if sample.ledger.is_some() => costs_by_system(pool, *scope),
            Self::Pairs if has_costs => {
                let friedman = comparison.friedman_sentence().unwrap_or_default();
                pairs_by_cost(pool, sample, analysis, [&comparison.notes(), &friedman])
            }
            Self::Failures => failures(comparison).named_by_columns(5),
            Self::Ranking => ranking_rows(
                &comparison.analysis.miners,
                comparison.metric,
                pool.vocabulary().entrant,
                &comparison.notes(),
            ),
            Self::Classes => classes(comparison),
            Self::Pairs => pairs(comparison).named_by_columns(2),
            Self::Tuning => tuning(comparison).named_by_columns(2),
        };
        grid.of_plans(comparison.pool.origins().map(|origin| &origin.plan))
    }
}

pub(super) fn ranking_rows(
    miners: &[MinerStanding],
    metric: &Metric,
    noun: &str,
    notes: &str,
) -> Grid {
    let has_parts = miners.iter().any(|standing| standing.startup_seconds.is_some());
    let shown_times = if has_parts { 3 } else { 1 };
    let row = |standing: &MinerStanding| {
        let mut row = vec![
            Value::text(&standing.miner),
            Value::of(metric, Some(standing.mean)),
            Value::of(metric, standing.interval.map(|interval| interval.low)),
            Value::of(metric, standing.interval.map(|interval| interval.high)),
            Value::Number(Some(standing.mean_rank), 2),
            Value::Count(standing.failed),
            Value::Count(standing.undefined),
        ];
        let times = [standing.cpu_seconds, standing.startup_seconds, standing.mining_seconds];
        let in_milliseconds = |time: Option<f64>| Value::Number(time.map(|it| 1000.0 * it), 2);
        row.extend(times.into_iter().take(shown_times).map(in_milliseconds));
        row
    };
    let heading = capitalised(noun);
    let mut columns = vec![&*heading, "Mean", "Low", "High", "Mean rank", "Failed", "Undefined"];
    columns.extend(&["CPU ms", "Start-up ms", "Mining ms"][..shown_times]);
    let on_startup = if has_parts { " That lasts until it opens its traces." } else { "" };
    Grid::new(
        "Ranking",
        format!(
            "{notes} Low and high bound the 95% interval of the mean. Rank 1 is best. The time of {} that is a program includes its start.{on_startup}",
            with_article(noun)
        ),
        &columns,
        miners.iter().map(row).collect(),
    )
}

fn pairs(comparison: &Comparison) -> Grid {
    let row = |pair: &Pair| {
        let differences = [Some(pair.difference)].into_iter().chain(Interval::ends(pair.interval));
        let mut row = vec![Value::text(&pair.miner), Value::text(&pair.rival)];
        row.extend([pair.wins, pair.ties, pair.losses].map(|count| Value::Count(count as u64)));
        row.extend(differences.map(|value| Value::of_difference(comparison.metric, value)));
        row.extend([Value::Number(pair.effect, 2), Value::P(pair.p), Value::P(pair.p_holm)]);
        row.push(verdict(pair));
        row
    };
    let notes = format!(
        "{} The difference of means has a 95% interval, and the effect is the rank-biserial correlation. \
         Wilcoxon's signed-rank test is two-sided, with Holm's correction over all pairs. {}",
        comparison.notes(),
        comparison.friedman_sentence().unwrap_or_default()
    );
    let entrant = capitalised(comparison.pool.vocabulary().entrant);
    let columns =
        format!("{entrant},Rival,Wins,Ties,Losses,Difference,Low,High,Effect,p,Holm p,Significant");
    let rows = comparison.analysis.pairs.iter().map(row).collect();
    Grid::new("Paired tests", notes, &columns.split(',').collect::<Vec<_>>(), rows)
}

fn classes(comparison: &Comparison) -> Grid {
    let pool = &comparison.pool;
    let words = pool.plan().vocabulary();
    let samples: Vec<Sample> = (0..pool.plan().classes().len())
        .map(|class| Sample::new(pool, comparison.scope.of_class(class)))
        .collect();
    let mut rows: Vec<_> = pool.miners().iter().map(|miner| vec![Value::text(miner)]).collect();
    for sample in &samples {
        let analysis = Analysis::new(pool, sample, None);
        let is_tested = analysis.critical_difference.is_some();
        let best = analysis.miners.iter().take(1).map(|best| best.miner.as_str());
        let leaders: Vec<&str> = best.chain(analysis.contenders(sample)).collect();
        for (miner, row) in rows.iter_mut().enumerate() {
            row.push(Value::Marked {
                value: Box::new(Value::of(sample.metric, sample.mean(miner))),
                is_bold: is_tested && leaders.contains(&pool.miners()[miner].as_str()),
                has_zeros: sample.has_gaps(miner),
            });
        }
    }
    // CSV has neither stars nor notes.
    for (miner, row) in rows.iter_mut().enumerate() {
        row.push(Value::Count(samples.iter().map(|sample| sample.tallies[miner].failed).sum()));
    }
    let notes = |emphasis_marks: &str| {
        format!(
            "The {} over {}, {}. {emphasis_marks} the best of a {}, and those that \
         it is not significantly better than. {}",
            comparison.quantity(),
            comparison.size_of_each(samples.iter().enumerate()),
            describe_setting(pool, comparison.scope),
            words.subject,
            [Sample::caveats_on_each(&samples), pool.caveats()].concat().join(" ")
        )
    };
    let columns = [
        vec![capitalised(words.entrant)],
        labels(pool.plan().classes()),
        vec!["Failed".to_owned()],
    ]
    .concat();
    Grid::new(&format!("{}s by {}", columns[0], words.subject), notes("Bold marks"), &columns, rows)
        .with_text_notes(notes("Brackets mark"))
}

fn tuning(comparison: &Comparison) -> Grid {
    let mut rows = Vec::new();
    for tuned in comparison.tuning.iter().flat_map(|tuning| &tuning.miners) {
        rows.extend(tuned.choices.iter().map(|choice| {
            vec![
                Value::text(&tuned.miner),
                Value::text(choice.system.as_deref().unwrap_or("all")),
                Value::text(&choice.chosen),
                Value::Count(tuned.candidates.len() as u64),
                Value::of(comparison.metric, Some(choice.tuning_mean)),
            ]
        }));
    }
    let notes = |Tuning { chosen_on, systems_set_aside, criterion, .. }: &Tuning| {
        let names = systems_set_aside.join(", ");
        format!(
            "The setting with {criterion} on {chosen_on}{}, {}. That mean flatters it, and is no result.",
            if names.is_empty() { names } else { format!(" ({names})") },
            describe_setting(&comparison.pool, comparison.scope)
        )
    };
    let notes = comparison.tuning.as_ref().map_or("Nothing was tuned.".to_owned(), notes);
    let entrant = capitalised(comparison.pool.vocabulary().entrant);
    Grid::new("Tuning", notes, &[&*entrant, "For", "Chosen", "Settings", "Mean in tuning"], rows)
}

fn failures(comparison: &Comparison) -> Grid {
    let has_traces = comparison.sample.ledger.is_none();
    let row = |failed: &FailedTrials| {
        let blank = || Value::Number(None, 0);
        let mut row = [&failed.miner, &failed.class, &failed.strategy].map(Value::text).to_vec();
        if has_traces {
            row.push(failed.traces.map_or_else(blank, |count| Value::Count(count.into())));
        }
        row.extend([
            Value::text(failed.outcome.in_words()),
            Value::Count(failed.trials),
            failed.first_trial.map_or_else(blank, |it| Value::Trial(it, failed.address.clone())),
        ]);
        row
    };
    let Vocabulary { entrant, evidence, subject, repetition } = comparison.pool.plan().vocabulary();
    let rule = match comparison.scope.failures {
        _ if comparison.failures.is_empty() => "No trial failed.".to_owned(),
        Failures::Zero if comparison.sample.costs().is_some() => {
            "A failed run counts as a wrong one.".to_owned()
        }
        Failures::Zero => format!("A failed trial counts as {}.", worst(comparison.metric)),
        Failures::Omit => {
            let ranked = comparison.pool.vocabulary().entrant;
            let one = with_article(ranked);
            format!("A {repetition} on which {one} failed is left out for every {ranked}.")
        }
    };
    let columns = [*entrant, subject, evidence, "traces", "outcome", "trials", "first trial"];
    let columns = columns.into_iter().filter(|&column| has_traces || column != "traces");
    let measure = has_traces.then(|| format!(", under the {} measure", comparison.pool.measure()));
    Grid::new(
        "Failed trials",
        format!("In every setting{}. {rule}", measure.unwrap_or_default()),
        &Vec::from_iter(columns.map(capitalised)),
        comparison.failures.iter().map(row).collect(),
    )
}
