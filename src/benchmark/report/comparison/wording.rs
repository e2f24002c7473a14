//! The sentences that comparisons and advice share.

use super::cost_wording::lack_of_reliability;
use super::{Analysis, Block, LeftOut, Pair, Pool, Sample, Scope};
use crate::base::diagnostic::counted;
use crate::base::wording::{capitalised, listed};
use crate::benchmark::experiment::Vocabulary;
use crate::benchmark::report::Unit;
use crate::benchmark::report::aggregator::averages_rounds;
use crate::benchmark::report::counting::{sample_size, with_article};
use crate::mining::scoring::PERPLEXITY;

/// With fewer subjects, no exact test reaches 0.05.
const FEWEST_FOR_SIGNIFICANCE: usize = 6;

/// Such as `100 programs of G, 100 traces, uniform strategy, length measure`.
pub(super) fn describe(pool: &Pool, scope: Scope, sample: &Sample) -> String {
    let plan = pool.plan();
    let size = sample.size();
    let chosen = scope.classes(pool);
    let classes = match chosen[..] {
        [class] => &plan.classes()[class].label,
        _ if chosen.len() < plan.classes().len() => "all classes that the measure applies to",
        _ if sample.ledger.is_some() => "all systems",
        _ => "all classes",
    };
    if sample.is_log() {
        let log = Some(chosen[0]);
        let traces = counted(plan.trace_counts_of(log)[scope.traces.unwrap_or(0)], "trace");
        return match sample.unit {
            Unit::Fold => format!("{size} of the log {classes}, up to {traces}, cross-validated"),
            _ => format!("{size} on {classes}, up to {traces}, {} measure", pool.measure_of(log)),
        };
    }
    let subjects = match sample.unit {
        Unit::Subject => format!("{size} ({})", kinds_of_subjects(pool, sample)),
        Unit::Round | Unit::Run => format!("{size} on {classes}"),
        _ => format!("{size} of {classes}"),
    };
    format!("{subjects}, {}", describe_setting(pool, scope))
}

/// Such as `100 traces, uniform strategy, length measure`, without the parts that do not apply.
pub(super) fn describe_setting(pool: &Pool, scope: Scope) -> String {
    let plan = pool.plan();
    let classes = scope.classes(pool);
    let has_only_logs = classes.iter().all(|&class| plan.is_log(class));
    let measure_text = || match plan.has_language(classes[0]) || !has_only_logs {
        true => pool.measure_text(),
        false => format!("{} measure", pool.measure_of(Some(classes[0]))),
    };
    let traces = match scope.traces {
        Some(at) if has_only_logs && scope.class.is_none() && plan.spec().traces.is_none() => {
            Some(plan.describe_traces(at))
        }
        Some(at) => plan.trace_counts_of(scope.class).get(at).map(|it| counted(it, "trace")),
        None => Some("every number of traces".to_owned()),
    };
    let evidence = scope.held_fixed(pool).unwrap_or("each learner with each oracle".to_owned());
    let measure = (!plan.cost_metrics().contains(&scope.metric)).then(measure_text);
    Vec::from_iter([traces, (!has_only_logs).then_some(evidence), measure].into_iter().flatten())
        .join(", ")
}

/// Such as `100 generated programs, and means over 30 rounds a system`.
fn kinds_of_subjects(pool: &Pool, sample: &Sample) -> String {
    let plan = pool.plan();
    let (systems, programs): (Vec<&Block>, Vec<&Block>) =
        sample.blocks.iter().partition(|block| averages_rounds(plan, block.class));
    if plan.hidden_group().is_some() {
        return format!("means of {}", counted(systems.len(), "system"));
    }
    let rounds = sample_size(plan, systems.iter().map(|it| (it.class, it.rounds as u64)));
    let kind = if sample.ledger.is_some() { "generated system" } else { "generated program" };
    let generated = counted(programs.len(), kind);
    match (programs.len(), systems.len()) {
        (_, 0) => generated,
        (0, _) => format!("means over {rounds}"),
        _ => format!("{generated}, and means over {rounds}"),
    }
}

pub(super) fn nothing_counts(pool: &Pool, sample: &Sample) -> String {
    let Vocabulary { entrant, repetition, .. } = pool.vocabulary();
    let cause = match sample.left_out {
        LeftOut { undefined: 1.., .. } if sample.is_log() => {
            format!("this log gives no {}", sample.metric.title)
        }
        LeftOut { failed: 1.., .. } => {
            format!("{} failed on each {repetition}", with_article(entrant))
        }
        LeftOut { undefined: 1.., .. } => {
            let others = pool.metrics().iter().filter(|&&metric| metric != sample.metric);
            let others = Vec::from_iter(others.map(|metric| metric.name)).join(" or ");
            let hint = if others.is_empty() { others } else { format!("; try {others} alone") };
            format!("this measure leaves the score undefined{hint}")
        }
        _ => format!("no {repetition} has a result of every {entrant}"),
    };
    format!("Nothing can be compared, as {cause}.")
}

/// Why the entrant with the best mean must not be called the best, as a sentence.
pub(super) fn objection(pool: &Pool, analysis: &Analysis, sample: &Sample) -> Option<String> {
    let best = analysis.miners.first()?;
    let entrant = pool.vocabulary().entrant;
    let has_failed = sample.tallies.iter().any(|tally| tally.failed > 0);
    if sample.is_unreliable(best.index) {
        lack_of_reliability(pool, analysis, sample)
    } else if best.mean.is_infinite() && sample.costs().is_some() {
        Some(format!(
            "No {entrant} is best: there is no system on which all found the right model."
        ))
    } else if best.mean.is_infinite() && *sample.metric == PERPLEXITY && !has_failed {
        Some(format!(
            "No {entrant} is best: each gives some test trace no chance, or too little to count. \
             Compare by `relevance`."
        ))
    } else if best.mean.is_infinite() {
        Some(format!(
            "No {entrant} is best: each has a wrong or failed trial, and so an infinite mean."
        ))
    } else if analysis.miners.len() > 1 && Some(best.mean) == sample.metric.failure {
        Some(format!("No {entrant} is best: each has a mean {} of 0.", sample.metric.title))
    } else {
        None
    }
}

/// Whether the entrant with the best mean is significantly ahead, as a sentence.
pub(super) fn lead(pool: &Pool, analysis: &Analysis, sample: &Sample) -> String {
    let entrant = pool.vocabulary().entrant;
    let contenders: Vec<_> = analysis.contenders(sample).collect();
    let mut pairs = analysis.pairs_of_best().iter();
    let upset = pairs.find(|pair| pair.better.as_ref() == Some(&pair.rival)).map(|pair| {
        format!(
            " By ranks, which discount a few large differences, {} is significantly better.",
            pair.rival
        )
    });
    let unreliable = analysis.miners.iter().filter(|it| sample.is_unreliable(it.index)).count();
    let others = if unreliable > 0 { format!("reliable {entrant}") } else { entrant.to_owned() };
    let tied = Vec::from_iter(analysis.tied_with_best(sample).map(String::from));
    if !tied.is_empty() {
        return tie(tied, &contenders) + &upset.unwrap_or_default();
    }
    match analysis.pairs.first() {
        None => format!("No other {entrant} was measured."),
        Some(_) if unreliable + 1 == analysis.miners.len() => {
            format!("No other {entrant} is reliable.")
        }
        Some(_) if sample.is_log() => {
            let rounds = capitalised(&sample.unit.to_string());
            format!("{rounds}s of one log are not independent, so its lead is not tested.")
        }
        Some(_) if sample.leaves_one_out => {
            "Each system helped to tune for the others, so they are not independent, and its lead \
             is not tested."
                .to_owned()
        }
        Some(_) if sample.is_repetition() => {
            "Every run on this system gave the same values, so there is nothing to test.".to_owned()
        }
        Some(Pair { p: None, .. }) => format!("One {} is too few to test its lead.", sample.unit),
        Some(_) if contenders.is_empty() && sample.is_of_one_system(pool) => {
            format!("On this system, its lead over every other {others} is significant.")
        }
        Some(_) if contenders.is_empty() => {
            format!("Its lead over every other {others} is significant.")
        }
        Some(_) if sample.blocks.len() < FEWEST_FOR_SIGNIFICANCE => format!(
            "Its lead is not significant over {}, and none could be with only {}.{}",
            contenders.join(", "),
            sample.size(),
            upset.unwrap_or_default()
        ),
        Some(_) => format!(
            "Its lead is not significant over {}.{}",
            contenders.join(", "),
            upset.unwrap_or_default()
        ),
    }
}

/// What is said in the place of a lead, if the best mean is shared.
fn tie(tied: Vec<String>, contenders: &[&str]) -> String {
    let behind = contenders.iter().map(|&name| name.to_owned()).filter(|it| !tied.contains(it));
    let behind = Vec::from_iter(behind);
    let tie = format!("It ties with {}.", listed(tied));
    if behind.is_empty() {
        return tie;
    }
    format!("{tie} Nor is it shown to be better than {}.", listed(behind))
}
