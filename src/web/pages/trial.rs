//! One trial: its scores, its two automata, and where they differ.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Response};

use super::drawing::{Drawing, Focus, TraceStart, first_traces};
use super::run::RunPage;
use super::wording;
use crate::benchmark::experiment::{Rebuilt, Row};
use crate::benchmark::report::charts;
use crate::benchmark::report::charts::Size;
use crate::mining::programs::pseudocode;
use crate::server::app::{App, Detail, TrialDetail, Wanted};
use crate::web::error::Result;
use crate::web::query::cell_query;

#[derive(Template, WebTemplate)]
#[template(path = "trial.html")]
struct TrialPage {
    detail: TrialDetail,
    drawings: Vec<Drawing>,
    by_length: Option<String>,
    program: Option<String>,
    traces: Vec<TraceStart>,
    /// Where its downloads are.
    files: String,
}

impl TrialPage {
    /// Sizes and time, which every measure's row has alike.
    fn facts(&self) -> &Row {
        &self.detail.rows[0]
    }

    /// The labels that only one side has. If the model cannot be made again, only their numbers are known.
    fn label_warnings(&self) -> Vec<String> {
        let is_log = self.detail.plan.is_log(self.detail.trial.setting.class);
        let reference = if is_log { "the held-out part" } else { "the reference" };
        if let Ok(Rebuilt { unshared_labels: Some(labels), .. }) = &self.detail.rebuilt {
            return labels.warnings(reference);
        }
        let Some(counts) = self.facts().unshared_labels else { return Vec::new() };
        let sides = [(counts.only_in_model, "the model"), (counts.only_in_reference, reference)];
        let sides = sides.into_iter().filter(|&(count, _)| count > 0);
        sides.map(|(count, owner)| format!("only {owner} has {count} of the labels")).collect()
    }

    fn list_query(&self) -> String {
        cell_query(self.detail.trial.setting, 0)
    }

    /// Each miner, with its trial on the same traces.
    fn rivals(&self) -> impl Iterator<Item = (&str, u64)> {
        let first = self.detail.number - self.detail.trial.setting.miner as u64;
        self.detail.plan.miners().iter().map(|miner| miner.label.as_str()).zip(first..)
    }
}

pub(super) async fn show(
    app: App,
    Path((id, trial)): Path<(i64, u64)>,
    Query(focus): Query<Focus>,
) -> Result<Response> {
    let files = format!("/api/v1/experiments/{id}/trials/{trial}");
    Ok(match app.trial(id, trial, Wanted::Everything).await? {
        Detail::Mined(detail) => page(*detail, files, focus).into_response(),
        Detail::Learned(detail) => RunPage::new(*detail, files, focus).into_response(),
    })
}

fn page(detail: TrialDetail, files: String, focus: Focus) -> TrialPage {
    let rebuilt = detail.rebuilt.as_ref().ok();
    let system = rebuilt.and_then(|rebuilt| rebuilt.system.as_ref());
    let model = rebuilt.and_then(|rebuilt| rebuilt.model.as_ref().ok());
    let drawings = [
        system.map(|system| Drawing::reference(&system.reference, focus)),
        model.map(|model| Drawing::model("Mined model", model, focus)),
    ];
    let examination = detail.examination.as_ref().ok().and_then(Option::as_ref);
    TrialPage {
        drawings: drawings.into_iter().flatten().map(|it| it.with_download(&files)).collect(),
        by_length: examination
            .and_then(|found| found.by_length.as_deref())
            .map(|scores| charts::by_length(Size::Screen, scores)),
        program: system.and_then(|system| system.program.as_ref()).map(pseudocode),
        traces: rebuilt.map(|rebuilt| first_traces(&rebuilt.traces)).unwrap_or_default(),
        files,
        detail,
    }
}
