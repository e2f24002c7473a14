//! Competitions and places, as pages show them.

use jiff::Timestamp;

use super::run_wording;
use crate::base::diagnostic::{counted, grouped};
use crate::benchmark::challenge::{Competition, Phase, Rules, Stage, Standing};
use crate::server::app::{Lead, Placed};
use crate::web::pages::wording::{mean, moment};

/// Such as `open until 1 Mar 2031, 17:00 UTC`.
pub(super) fn phase(competition: &Competition) -> String {
    match competition.phase {
        Phase::Open => format!("open until {}", moment(&competition.deadline)),
        Phase::Closing => "being scored".to_owned(),
        Phase::Closed => "closed".to_owned(),
    }
}

/// It rounds down, so that it never promises more time than there is.
pub(super) fn time_left(competition: &Competition) -> String {
    let left = Timestamp::now().duration_until(competition.deadline);
    match u64::try_from(left.as_mins()).unwrap_or(0) {
        0 => "less than a minute".to_owned(),
        minutes @ ..120 => counted(minutes, "minute"),
        minutes @ ..2880 => counted(minutes / 60, "hour"),
        minutes => counted(minutes / 1440, "day"),
    }
}

pub(super) fn entries(count: &u32) -> String {
    format!("{} {}", grouped(*count), if *count == 1 { "entry" } else { "entries" })
}

/// A sentence on what the instances are for.
pub(super) fn stages(rules: &Rules) -> String {
    let finals = counted(rules.count_in(Stage::Final), "final instance");
    match (rules.count_in(Stage::Practice), rules.phase()) {
        (_, Some(Phase::Closed)) => format!("The ranking is by {finals}."),
        (0, _) => format!("The ranking will be by {finals}, and nobody sees a score until then."),
        (practice, _) => format!(
            "Scores on {} show at once. The ranking will be by {finals}, whose scores nobody sees \
             until then.",
            counted(practice, "practice instance")
        ),
    }
}

pub(super) fn board_title(rules: &Rules) -> &'static str {
    match rules.shown_stage() {
        None => "Leaderboard",
        Some(Stage::Practice) if rules.shows_scores() => "Practice leaderboard",
        Some(Stage::Practice) => "Entrants",
        Some(Stage::Final) => "Final ranking",
    }
}

/// The figures that it is ranked by, or nothing if it has none.
pub(super) fn score(standing: &Standing) -> String {
    match &standing.overall.runs {
        Some(runs) => {
            format!("{}, {} symbols", run_wording::correct(runs), run_wording::symbols(runs))
        }
        None => standing.overall.metrics.first().map(mean).unwrap_or_default(),
    }
}

pub(super) fn lead(row: &Placed) -> &'static str {
    match row.lead {
        Some(Lead::Significant) => "significant",
        Some(Lead::NotSignificant) => "not significant",
        Some(Lead::Tie) => "tie",
        None => "",
    }
}

/// Such as `clear of 3 rows`, or nothing if it is significantly better than none.
pub(super) fn clear_of(row: &Placed) -> String {
    let beaten = row.ahead_of.as_ref().filter(|ids| !ids.is_empty());
    beaten.map(|ids| format!("clear of {}", counted(ids.len(), "row"))).unwrap_or_default()
}
