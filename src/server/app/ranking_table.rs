//! A leaderboard as a CSV file.

use super::ranking::Placed;
use super::{App, AppError, Result};
use crate::base::spreadsheet::as_text;
use crate::base::stats::Interval;
use crate::benchmark::challenge::{Rules, Standing};

/// Each has its heading.
type Cells = Vec<(String, String)>;

fn cell(heading: impl Into<String>, value: Option<impl ToString>) -> (String, String) {
    (heading.into(), value.map(|value| value.to_string()).unwrap_or_default())
}

/// Gives the figures that rank, and then the others.
fn score_cells(rules: &Rules, metrics: &[&str], standing: Option<&Standing>) -> [Cells; 2] {
    let ends = |name: &str, interval: Option<Interval>| {
        let [low, high] = Interval::ends(interval);
        [cell(format!("{name}_low"), low), cell(format!("{name}_high"), high)]
    };
    if rules.learning.is_some() {
        let runs = standing.and_then(|standing| standing.overall.runs.as_ref());
        let ranking = vec![
            cell("correct", runs.map(|runs| runs.correct)),
            cell("symbols", runs.map(|runs| runs.symbols)),
        ];
        let mut others = Vec::from(ends("symbols", runs.and_then(|runs| runs.interval)));
        others.push(cell("learning_symbols", runs.and_then(|runs| runs.learning_symbols)));
        others.push(cell("hypotheses", runs.and_then(|runs| runs.hypotheses)));
        others.push(cell("instances", runs.map(|runs| runs.count)));
        return [ranking, others];
    }
    let mean = |at: usize| standing.and_then(|standing| standing.overall.metrics.get(at));
    let mean_cell = |at: usize| cell(metrics[at], mean(at).map(|mean| mean.value()));
    let mut others = Vec::from(ends(metrics[0], mean(0).and_then(|mean| mean.interval)));
    others.extend((1..metrics.len()).map(mean_cell));
    let lacking = |it: &Standing| it.missing + it.unreadable + it.failed + it.unscored;
    others.push(cell("scored", standing.map(|standing| standing.scored)));
    others.push(cell("not_scored", standing.map(lacking)));
    [vec![mean_cell(0)], others]
}

/// Without a row it gives the headings alone.
fn cells(rules: &Rules, metrics: &[&str], row: Option<&Placed>) -> Cells {
    let submission = row.map(|row| &row.submission);
    let standing = submission.map(|it| &it.standing).filter(|it| it.has_scores());
    let ids = |ids: &Vec<i64>| Vec::from_iter(ids.iter().map(i64::to_string)).join(" ");
    let mut cells = vec![
        cell("place", row.and_then(|row| row.place)),
        cell("owner", submission.and_then(|it| it.ownership.owner.as_deref()).map(as_text)),
        cell("name", submission.map(|it| as_text(&it.name))),
        cell("submission", submission.map(|it| it.id)),
        cell("baseline", submission.map(|it| it.is_baseline)),
    ];
    cells.extend(score_cells(rules, metrics, standing).into_iter().flatten());
    cells.push(cell("lead", row.and_then(|row| row.lead)));
    cells.push(cell("ahead_of", row.and_then(|row| row.ahead_of.as_ref()).map(ids)));
    if let Some(stage) = rules.shown_stage() {
        cells.push(cell("stage", Some(stage)));
        let [practice, _] =
            score_cells(rules, metrics, submission.and_then(|it| it.practice.as_ref()));
        cells.extend(practice.into_iter().map(|(name, value)| (format!("practice_{name}"), value)));
        cells.push(cell("entries", row.and_then(|row| row.entries_made)));
    }
    cells.push(cell("submitted_at", submission.map(|it| it.created_at)));
    cells
}

impl App {
    /// Every row that the actor may see.
    pub async fn leaderboard_as_csv(&self, id: i64) -> Result<Vec<u8>> {
        let challenge = self.challenge(id).await?;
        let rules = &challenge.rules;
        let metrics = Vec::from_iter(rules.metrics()?.iter().map(|metric| metric.name));
        let rows = self.leaderboard(&challenge, 0, u32::MAX).await?.page.items;
        let write = || {
            let mut writer = csv::Writer::from_writer(Vec::new());
            writer.write_record(cells(rules, &metrics, None).iter().map(|(heading, _)| heading))?;
            for row in &rows {
                let cells = cells(rules, &metrics, Some(row));
                writer.write_record(cells.iter().map(|(_, value)| value))?;
            }
            writer.into_inner().map_err(|error| csv::Error::from(error.into_error()))
        };
        write().map_err(|error| AppError::Internal(error.to_string()))
    }
}
