//! The tables of learners and oracles, in which no cost stands without its share of correct runs.

use super::cost_wording::note_on_means;
use super::wording::describe_setting;
use super::{Analysis, Ledger, MinerStanding, Pair, Pool, Sample, Scope};
use crate::base::stats::Interval;
use crate::base::wording::capitalised;
use crate::benchmark::report::Grid;
use crate::benchmark::report::counting::sample_size;
use crate::benchmark::report::grid::Value;
use crate::benchmark::report::price::KEY_TO_SHARES;

pub(super) fn ranking_by_cost(
    pool: &Pool,
    sample: &Sample,
    analysis: &Analysis,
    notes: &str,
) -> Grid {
    let has_failures = analysis.miners.iter().any(|standing| standing.failed > 0);
    let against_first = analysis.pairs_of_best().iter().map(|pair| pair.ratio.map(f64::recip));
    let own = analysis.miners.first().and_then(|it| it.mean.is_finite().then_some(1.0));
    let row = |(standing, ratio): (&MinerStanding, Option<f64>)| {
        let mut row = vec![Value::text(&standing.miner), Value::Share(standing.share_correct)];
        let costs = [Some(standing.mean)].into_iter().chain(Interval::ends(standing.interval));
        row.extend(costs.map(|cost| Value::of(sample.metric, cost)));
        row.extend([Value::Ratio(ratio), Value::Number(Some(standing.mean_rank), 2)]);
        row.extend(has_failures.then_some(Value::Count(standing.failed)));
        row.push(Value::Number(standing.cpu_seconds.map(|time| 1000.0 * time), 1));
        row
    };
    let entrant = capitalised(pool.vocabulary().entrant);
    let mut columns = vec![&*entrant, "Correct", "Mean", "Low", "High", "Ratio", "Mean rank"];
    columns.extend(has_failures.then_some("Failed"));
    columns.push("CPU ms");
    let kind = if sample.has_geometric_means() { "geometric" } else { "over the runs" };
    let mut notes = format!(
        "{notes} The mean is {kind}, and low and high bound its 95% interval. The ratio is to the \
         first row{}. Rank 1 is best.",
        where_both_are_right(sample)
    );
    if analysis.miners.iter().any(|standing| standing.mean.is_infinite()) {
        notes += " A mean is ∞ if it never found the right model of some system.";
    }
    notes.extend(note_on_means(pool, sample).map(|note| format!(" {note}")));
    let rows = analysis.miners.iter().zip([own].into_iter().chain(against_first)).map(row);
    Grid::new("Ranking", notes, &columns, rows.collect())
}

fn where_both_are_right(sample: &Sample) -> &'static str {
    let may_skip = sample.costs().is_some_and(|it| it.is_geometric() && !it.is_flawless());
    if may_skip { ", on the subjects where both found the right model" } else { "" }
}

/// The notes stand before and after what the table says of itself.
pub(super) fn pairs_by_cost(
    pool: &Pool,
    sample: &Sample,
    analysis: &Analysis,
    [before, after]: [&str; 2],
) -> Grid {
    let flawed = sample.costs().filter(|costs| !costs.is_flawless());
    let row = |pair: &Pair| {
        let mut row = vec![Value::text(&pair.miner), Value::text(&pair.rival)];
        let shares = |costs: &Ledger| pair.indices.map(|it| Some(costs.total(it).share()));
        row.extend(flawed.into_iter().flat_map(shares).map(Value::Share));
        row.extend([pair.wins, pair.ties, pair.losses].map(|count| Value::Count(count as u64)));
        let ratios = [pair.ratio].into_iter().chain(Interval::ends(pair.ratio_interval));
        row.extend(ratios.map(Value::Ratio));
        row.extend([Value::P(pair.p), Value::P(pair.p_holm), verdict(pair)]);
        row
    };
    let entrant = capitalised(pool.vocabulary().entrant);
    let mut columns = vec![&*entrant, "Rival"];
    columns.extend(flawed.into_iter().flat_map(|_| ["Correct", "Rival correct"]));
    columns.extend([
        "Wins",
        "Ties",
        "Losses",
        "Ratio",
        "Low",
        "High",
        "p",
        "Holm p",
        "Significant",
    ]);
    let on_wins = flawed.map_or("", |_| {
        " Where either is correct too seldom, the one that is more often correct wins, whatever it costs."
    });
    let notes = format!(
        "{before} The ratio is the first one's cost over the rival's{}, with its 95% interval.{on_wins} \
         Wilcoxon's signed-rank test is two-sided and on the logarithms of the costs, with Holm's \
         correction over all pairs. {after}",
        where_both_are_right(sample)
    );
    let rows = analysis.pairs.iter().map(row).collect();
    Grid::new("Paired tests", notes, &columns, rows).named_by_columns(2)
}

/// Whether the first of a pair is significantly better.
pub(super) fn verdict(pair: &Pair) -> Value {
    Value::text(match &pair.better {
        Some(better) if *better == pair.miner => "better",
        Some(_) => "worse",
        None if pair.p.is_some() => "no",
        None => "not tested",
    })
}

/// Systems go down, since there are many and their names are long. The metric need not be a cost.
pub(super) fn costs_by_system(pool: &Pool, scope: Scope) -> Grid {
    let plan = pool.plan();
    let classes = 0..plan.classes().len();
    let samples = Vec::from_iter(classes.map(|class| Sample::new(pool, scope.of_class(class))));
    let mut rows = Vec::new();
    let mut rows_in_full = Vec::new();
    for (class, sample) in plan.classes().iter().zip(&samples) {
        let merit = |entrant| sample.judged_mean(entrant).map(|mean| sample.metric.merit(mean));
        let merits = Vec::from_iter((0..pool.miners().len()).map(merit));
        let best = merits.iter().flatten().copied().reduce(f64::max);
        let worst = sample.metric.failure.map(|worst| sample.metric.merit(worst));
        let mut row = vec![Value::text(&class.label)];
        let mut in_full = row.clone();
        for (entrant, &merit) in merits.iter().enumerate() {
            let mean = Value::of(sample.metric, sample.mean(entrant));
            let runs = sample.ledger.as_ref().map(|it| it.total(entrant)).filter(|it| it.runs > 0);
            in_full.extend([mean.clone(), Value::Share(runs.map(|runs| runs.share()))]);
            row.push(Value::Marked {
                value: Box::new(mean.with_share(sample.flawed_share(entrant), None)),
                is_bold: merit == best && best > worst,
                has_zeros: sample.has_gaps(entrant),
            });
        }
        rows.push(row);
        rows_in_full.push(in_full);
    }
    let counts = (0..).zip(&samples).map(|(class, sample)| (class, sample.blocks.len() as u64));
    let size = sample_size(plan, counts.filter(|&(_, count)| count > 0));
    let caveats = [
        Sample::notes_on_costs(&samples, KEY_TO_SHARES),
        Sample::caveats_on_each(&samples),
        pool.caveats(),
    ];
    let among = if samples[0].costs().is_some() { " that is reliable there" } else { "" };
    let notes = |emphasis_marks: &str| {
        format!(
            "The mean {} over {size}, {}. {emphasis_marks} the best in a row{among}, without a test. {}",
            scope.metric.title,
            describe_setting(pool, scope),
            caveats.concat().join(" ")
        )
    };
    let title = format!("{}s by system", capitalised(pool.vocabulary().entrant));
    let system = ["System".to_owned()];
    let with_shares = pool.miners().iter().flat_map(|it| [it.clone(), format!("{it} correct")]);
    let all_columns = Vec::from_iter(system.iter().cloned().chain(with_shares));
    Grid::new(&title, notes("Bold marks"), &[&system, pool.miners()].concat(), rows)
        .with_text_notes(notes("Brackets mark"))
        .with_csv(Grid::new(&title, String::new(), &all_columns, rows_in_full))
}
