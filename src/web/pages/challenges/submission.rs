//! The report on a submission.

use askama::Template;
use askama_web::WebTemplate;

use super::{run_wording, terms_wording};
use crate::benchmark::challenge::{Entry, EntryStatus, Instance, Phase};
use crate::benchmark::report::comparison::MAX_EXPERIMENTS;
use crate::mining::scoring::Metric;
use crate::server::app::{App, Report, Status};
use crate::web::error::Result;
use crate::web::extract::Path;
use crate::web::pages::wording;

#[derive(Template, WebTemplate)]
#[template(path = "submission.html")]
pub(in crate::web::pages) struct SubmissionPage {
    report: Report,
    /// The leaderboard ranks by the first.
    metrics: Vec<&'static Metric>,
    /// What it is compared with unless others are chosen. It is among them.
    compared: String,
    shows_references: bool,
    is_host: bool,
}

impl SubmissionPage {
    /// Whether it is in a competition whose deadline has passed.
    fn is_locked(&self) -> bool {
        self.report.challenge.rules.phase().is_some_and(|phase| phase != Phase::Open)
    }

    fn is_live(&self) -> bool {
        self.report.submission.status.is_active()
            || self.report.challenge.rules.phase() == Some(Phase::Closing)
    }

    fn may_choose(&self) -> bool {
        let Report { submission, challenge, counts, .. } = &self.report;
        *counts == Some(false)
            && !self.is_locked()
            && crate::web::viewer().owns(&submission.ownership)
            && submission.status == Status::Done
            && submission.why_unranked(&challenge.rules).is_none()
    }

    /// Such as `9 of 10 practice instances scored`.
    fn scored(&self) -> String {
        let rules = &self.report.challenge.rules;
        let all = match rules.shown_stage() {
            Some(stage) => wording::counted(rules.count_in(stage), &format!("{stage} instance")),
            None => wording::counted(rules.instances.len(), "instance"),
        };
        format!("{} of {all} scored", wording::grouped(self.report.submission.standing.scored))
    }

    fn is_sealed(&self, instance: &Instance) -> bool {
        self.report.challenge.rules.seals(instance)
    }

    /// Broken files first, then those with notes, then missing ones, then the rest from the worst up.
    /// Each has the number of its trial.
    fn entries(&self) -> Vec<(&Instance, &Entry, u64)> {
        let urgency = |entry: &Entry| match entry.status {
            EntryStatus::Unreadable | EntryStatus::Failed | EntryStatus::Unscored => 0,
            EntryStatus::Scored if entry.run.as_ref().is_some_and(|run| !run.correct) => 1,
            EntryStatus::Scored | EntryStatus::Sealed if !entry.notes.is_empty() => 1,
            EntryStatus::Missing => 2,
            EntryStatus::Scored | EntryStatus::Sealed => 3,
        };
        let ranking = self.metrics[0];
        let merit = |entry: &Entry| entry.value(ranking).map_or(f64::MIN, |it| ranking.merit(it));
        let rules = &self.report.challenge.rules;
        let all = rules.instances.iter().zip(&self.report.entries).zip(rules.trial_numbers());
        let mut entries = Vec::from_iter(all.map(|((instance, entry), at)| (instance, entry, at)));
        entries.sort_by(|(_, a, _), (_, b, _)| {
            urgency(a).cmp(&urgency(b)).then(merit(a).total_cmp(&merit(b)))
        });
        entries
    }
}

pub(in crate::web::pages) async fn submission(
    app: App,
    Path(id): Path<i64>,
) -> Result<SubmissionPage> {
    let report = app.report(id).await?;
    let mut compared = app.usually_compared(&report.challenge).await?;
    if !compared.contains(&id) {
        compared.insert(0, id);
        compared.truncate(MAX_EXPERIMENTS);
    }
    Ok(SubmissionPage {
        metrics: report.challenge.rules.metrics()?,
        compared: Vec::from_iter(compared.iter().map(i64::to_string)).join(","),
        shows_references: app.shows_references(&report.challenge).await?,
        is_host: app.hosts(&report.challenge),
        report,
    })
}
