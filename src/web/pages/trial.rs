//! One trial: its scores, its two automata, and where they differ.

use askama::Template;
use askama_web::WebTemplate;

use super::drawing::{Drawing, Focus, TraceStart, first_traces};
use super::wording;
use crate::benchmark::experiment::{Attempt, Entrant, Examination, LearnerRun, Row};
use crate::benchmark::report::charts;
use crate::benchmark::report::charts::Size;
use crate::learning::Round;
use crate::mining::programs::pseudocode;
use crate::mining::scoring::Metric;
use crate::server::app::{App, TrialDetail, Wanted};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::query::cell_query;

/// The last round is shown too.
const ROUNDS_SHOWN: usize = 200;

#[derive(Template, WebTemplate)]
#[template(path = "trial.html")]
pub(super) struct TrialPage {
    detail: TrialDetail,
    place: Place,
    drawings: Vec<Drawing>,
    by_length: Option<String>,
    program: Option<String>,
    traces: Vec<TraceStart>,
}

/// Where a trial stands on the site.
pub(super) struct Place {
    /// The name of what it belongs to.
    pub title: String,
    /// The text and address of each link that leads to it.
    pub trail: Vec<(String, String)>,
    /// The address of the folder that has its downloads.
    pub files: String,
}

impl TrialPage {
    pub fn new(detail: TrialDetail, place: Place, focus: Focus) -> Self {
        let rebuilt = detail.rebuilt.as_ref().ok();
        let drawings = drawings(&detail, focus).into_iter();
        let explanation = detail.examination().ok().and_then(|found| found.explanation.as_ref());
        let by_length = explanation.and_then(|found| found.by_length.as_deref());
        let program = rebuilt.and_then(|rebuilt| rebuilt.system.as_ref()?.program.as_ref());
        let traces = rebuilt.and_then(|rebuilt| rebuilt.evidence.traces());
        Self {
            drawings: drawings.map(|drawing| drawing.with_download(&place.files)).collect(),
            by_length: by_length.map(|scores| charts::by_length(Size::Screen, scores)),
            program: program.map(pseudocode),
            traces: traces.map(first_traces).unwrap_or_default(),
            place,
            detail,
        }
    }

    /// Such as `program 3`, or the name that a challenge has for it.
    fn instance(&self) -> String {
        let TrialDetail { plan, trial, .. } = &self.detail;
        match plan.frozen_instance(*trial) {
            Some(frozen) => frozen.name.clone(),
            None => format!("{} {}", wording::round(plan, &trial.setting.class), trial.program),
        }
    }

    fn is_uploaded(&self) -> bool {
        let entrant = &self.detail.plan.entrants()[self.detail.trial.setting.entrant];
        matches!(entrant.value, Entrant::Models(_))
    }

    /// Costs, sizes and time, which every measure's row has alike.
    fn facts(&self) -> &Row {
        &self.detail.rows[0]
    }

    /// The labels that only one side has. If the model cannot be made again, only their numbers are known.
    fn label_warnings(&self) -> Vec<String> {
        let has_reference = self.detail.plan.has_language(self.detail.trial.setting.class);
        let reference = if has_reference { "the reference" } else { "the held-out part" };
        if let Ok(Examination { unshared_labels: Some(labels), .. }) = self.detail.examination() {
            return labels.warnings(reference);
        }
        let Some(counts) = self.facts().unshared_labels else { return Vec::new() };
        let sides = [(counts.only_in_model, "the model"), (counts.only_in_reference, reference)];
        let sides = sides.into_iter().filter(|&(count, _)| count > 0);
        sides.map(|(count, owner)| format!("only {owner} has {count} of the labels")).collect()
    }

    /// Each entrant, with its trial on the same evidence.
    fn rivals(&self) -> impl Iterator<Item = (&str, u64)> {
        let first = self.detail.number - self.detail.trial.setting.entrant as u64;
        self.detail.plan.entrants().iter().map(|miner| miner.label.as_str()).zip(first..)
    }

    /// The metrics that any of its measures gives.
    fn metrics(&self) -> Vec<&'static Metric> {
        let plan = &self.detail.plan;
        let class = self.detail.trial.setting.class;
        let is_given = |metric: &&'static Metric| {
            plan.measures_of(class).any(|measure| plan.scores_in(class, measure).contains(metric))
        };
        plan.all_scores().into_iter().filter(is_given).collect()
    }

    /// Such as `100 traces, uniform`, or `Oracle perfect`.
    fn evidence(&self) -> String {
        let TrialDetail { plan, trial, .. } = &self.detail;
        let label = plan.evidence_label(trial.setting);
        match plan.traces_in(trial.setting) {
            Some(_) => format!("{}, {label}", wording::counted(plan.mined_traces(*trial), "trace")),
            None => format!("{} {label}", wording::capitalised(plan.vocabulary().evidence)),
        }
    }

    /// Whether its reference has outputs.
    fn has_machine(&self) -> bool {
        self.detail.rebuilt.as_ref().is_ok_and(|rebuilt| rebuilt.machine.is_some())
    }

    fn run(&self) -> Option<&LearnerRun> {
        self.detail.attempt().ok()?.run.as_ref()
    }

    /// Each round of a learner, with its number and its counterexample.
    fn rounds(&self) -> Vec<(usize, &Round, Option<Vec<String>>)> {
        let black_box = self.detail.rebuilt.as_ref().ok().and_then(|it| it.evidence.black_box());
        let Some((run, black_box)) = self.run().zip(black_box) else { return Vec::new() };
        let system = black_box.to_mealy();
        let numbered = (1..).zip(&run.rounds);
        let shown = numbered.filter(|&(at, _)| at <= ROUNDS_SHOWN || at == run.rounds.len());
        let spelled = |round: &Round| Some(system.inputs().spell(round.counterexample.as_ref()?));
        shown.map(|(number, round)| (number, round, spelled(round))).collect()
    }
}

pub(super) async fn show(
    app: App,
    Path((id, trial)): Path<(i64, u64)>,
    Query(focus): Query<Focus>,
) -> Result<TrialPage> {
    let name = app.experiment(id).await?.spec.name;
    let detail = app.trial(id, trial, Wanted::Everything).await?;
    let setting = detail.trial.setting;
    let place = Place {
        trail: vec![
            (name.clone(), format!("/experiments/{id}?class={}", setting.class)),
            ("Trials".to_owned(), format!("/experiments/{id}/trials?{}", cell_query(setting, 0))),
        ],
        title: name,
        files: format!("/api/v1/experiments/{id}/trials/{trial}"),
    };
    Ok(TrialPage::new(detail, place, focus))
}

pub(super) async fn of_submission(
    app: App,
    Path((id, trial)): Path<(i64, u64)>,
    Query(focus): Query<Focus>,
) -> Result<TrialPage> {
    let detail = app.submitted_trial(id, trial, Wanted::Everything).await?;
    let (submission, challenge) = app.submission(id).await?;
    let place = Place {
        trail: vec![
            (challenge.rules.name, format!("/challenges/{}", challenge.id)),
            (submission.name.clone(), format!("/submissions/{id}")),
        ],
        title: submission.name,
        files: format!("/api/v1/submissions/{id}/trials/{trial}"),
    };
    Ok(TrialPage::new(detail, place, focus))
}

/// What the entrant was to model, and then its model.
fn drawings(detail: &TrialDetail, focus: Focus) -> Vec<Drawing> {
    let reference = detail.rebuilt.as_ref().ok().and_then(|rebuilt| match &rebuilt.machine {
        Some(machine) => Some(Drawing::reference(&machine.to_nfa(), focus).of_machine("System")),
        None => rebuilt.system.as_ref().map(|it| Drawing::reference(&it.reference, focus)),
    });
    let model = detail.attempt().ok().map(|Attempt { model, run, .. }| {
        let title = if run.is_some() { "Learned model" } else { "Mined model" };
        Drawing::of_model(title, model, focus)
    });
    reference.into_iter().chain(model).collect()
}
