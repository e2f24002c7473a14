//! The sentences that put a cost beside the correctness of its runs.

use super::{Analysis, MinerStanding, Pair, Pool, Sample};
use crate::base::diagnostic::{counted, grouped};
use crate::base::stats::Interval;
use crate::base::wording::listed;
use crate::benchmark::report::counting::with_article;
use crate::benchmark::report::figures::{percentage, ratio};
use crate::benchmark::report::price::price_rule;

/// What must stay with each table and chart of costs: that all runs were correct, or who is unreliable.
pub(super) fn note_on_correctness(pool: &Pool, sample: &Sample) -> Option<String> {
    let costs = sample.costs().filter(|_| !sample.blocks.is_empty())?;
    if costs.is_flawless() {
        return Some("Every run was correct.".to_owned());
    }
    let one = with_article(pool.vocabulary().entrant);
    let rule = format!(
        "{} To be reliable, {one} must be {}.",
        price_rule(sample.failures),
        costs.demand()
    );
    let (reliable, unreliable): (Vec<usize>, Vec<usize>) =
        (0..pool.miners().len()).partition(|&it| costs.is_reliable(it));
    let names = |some: &[usize]| listed(some.iter().map(|&it| pool.miners()[it].clone()).collect());
    let verdict = match (reliable.len(), unreliable.len()) {
        (_, 0) => return Some(format!("{rule} All are.")),
        (0, _) => return Some(format!("{rule} None is.")),
        (few, many) if few < many => format!("Reliable: only {}.", names(&reliable)),
        _ => format!("Unreliable: {}.", names(&unreliable)),
    };
    Some(format!(
        "{rule} {verdict} Between a reliable and an unreliable one, only correctness wins."
    ))
}

/// A sentence if the mean costs are not over all subjects.
pub(super) fn note_on_means(pool: &Pool, sample: &Sample) -> Option<String> {
    let left_out = Some(sample.costs()?.left_out_of_means()).filter(|&count| count > 0)?;
    Some(format!(
        "The means leave out {} of {}, on which a leading {} never found the right model. Ranks \
         and tests have all.",
        grouped(left_out),
        sample.size(),
        pool.vocabulary().entrant
    ))
}

/// Why none is best if even the first is unreliable.
pub(super) fn lack_of_reliability(
    pool: &Pool,
    analysis: &Analysis,
    sample: &Sample,
) -> Option<String> {
    let demand = sample.costs()?.demand();
    let first = analysis.miners.first()?;
    let entrant = pool.vocabulary().entrant;
    let nearest = match first.share_correct {
        Some(0.0) => "No run ended in the right model.".to_owned(),
        _ => format!("{} came nearest: it was {}.", first.miner, record(pool, sample, first)),
    };
    Some(format!("No {entrant} is best, as none was {demand}. {nearest}"))
}

/// What follows the name of the best entrant, around the sentence on its `lead`. Under a cost that
/// is how often it was correct, what the next one costs, and who was surer or only seems cheaper.
pub(super) fn findings_around(
    lead: String,
    pool: &Pool,
    analysis: &Analysis,
    sample: &Sample,
) -> Vec<String> {
    let (Some(best), Some(_)) = (analysis.miners.first(), sample.costs()) else {
        return vec![lead];
    };
    let mut findings = vec![format!("It was {}.", record(pool, sample, best)), lead];
    let rivals = analysis.miners[1..].iter().zip(analysis.pairs_of_best());
    let (reliable, unreliable): (Vec<_>, Vec<_>) =
        rivals.partition(|(rival, _)| !sample.is_unreliable(rival.index));
    let surer = reliable.iter().position(|(it, _)| it.share_correct > best.share_correct);
    for (place, (rival, pair)) in reliable.iter().enumerate() {
        if let Some(cost) = multiple(pair).filter(|_| place == 0 || Some(place) == surer) {
            findings.push(format!(
                "{} {cost}, and was {}.",
                rival.miner,
                record(pool, sample, rival)
            ));
        }
    }
    let cheaper = unreliable.iter().filter(|(_, pair)| pair.ratio > Some(1.0));
    let names = Vec::from_iter(cheaper.map(|(it, _)| sample.name_with_share(pool, it.index)));
    if !names.is_empty() {
        findings.push(format!("Cheaper, but too often wrong: {}.", listed(names)));
    }
    findings
}

/// Such as `correct in 49 of 50 runs`.
fn record(pool: &Pool, sample: &Sample, standing: &MinerStanding) -> String {
    let Some(ledger) = &sample.ledger else { return String::new() };
    let total = ledger.total(standing.index);
    if total.correct == total.runs {
        return "correct in every run".to_owned();
    }
    let runs = counted(total.runs, "run");
    let share = percentage(&standing.share_correct);
    let record = format!("correct in {} of {runs} ({share})", grouped(total.correct));
    let system = |block: usize| pool.plan().classes()[sample.blocks[block].class].label.clone();
    let systems = Vec::from_iter(ledger.blind_spots(standing.index).map(system));
    match systems.len() {
        0 => record,
        1 | 2 => format!("{record}, and mostly wrong on {}", listed(systems)),
        count => format!("{record}, and mostly wrong on {}", counted(count, "system")),
    }
}

/// Such as `costs 1.24 times as much (95% interval 1.15 to 1.33)`, of the rival in a pair.
fn multiple(pair: &Pair) -> Option<String> {
    let spread = |Interval { low, high }| {
        format!(" (95% interval {} to {})", ratio(1.0 / high), ratio(1.0 / low))
    };
    let interval = pair.ratio_interval.map(spread).unwrap_or_default();
    Some(format!("costs {} times as much{interval}", ratio(1.0 / pair.ratio?)))
}
