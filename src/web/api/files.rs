//! Routes that answer at once about uploaded files, and store nothing.

use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

use super::forms::{InspectForm, MineForm, ScoreForm, checked};
use crate::base::diagnostic::Diagnostic;
use crate::mining::scoring::Assessment;
use crate::models::formats::{Inspection, Reading, Target};
use crate::server::app::{App, Lane};
use crate::web::error::Result;
use crate::web::quick;
use crate::web::upload::{FILES, Upload};

/// Say what a file holds, and what was assumed in reading it
#[utoipa::path(
    post, path = "/inspect", tag = "files",
    request_body(content = InspectForm, content_type = "multipart/form-data"),
    responses((status = 200, description = "What was read", body = Inspection)),
)]
pub(super) async fn inspect(app: App, upload: Upload) -> Result<Json<Inspection>> {
    let upload = checked::<InspectForm>(upload)?;
    Ok(Json(
        app.compute_in(Lane::Files, move || {
            upload.read(FILES, "", Ok).map(|reading| Inspection::of(&reading))
        })
        .await??,
    ))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Scored)]
pub(super) struct ScoredBody {
    #[serde(flatten)]
    assessment: Assessment,
    /// A `map` for labels that look alike but are not matched; empty if there are none.
    suggested_map: String,
}

/// Score a model against a reference
#[utoipa::path(
    post, path = "/score", tag = "files",
    request_body(content = ScoreForm, content_type = "multipart/form-data"),
    responses((status = 200, description = "The scores and wrong traces", body = ScoredBody)),
)]
pub(super) async fn score(app: App, upload: Upload) -> Result<Json<ScoredBody>> {
    let upload = checked::<ScoreForm>(upload)?;
    let scored = app.compute_in(Lane::Files, move || quick::score(&upload)).await??;
    Ok(Json(ScoredBody { assessment: scored.assessment, suggested_map: scored.suggested_map }))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Mined)]
pub(super) struct MinedBody {
    miner: String,
    /// It is `mealy` for a machine that was mined from inputs and outputs, and else `fsa`.
    kind: &'static str,
    states: usize,
    transitions: usize,
    /// Positive traces in the file.
    traces: usize,
    /// How many of those the model accepts.
    accepted: usize,
    warnings: Vec<String>,
    /// The model.
    dot: String,
    /// The model as a program, if its miner makes one.
    pseudocode: Option<String>,
    /// What the miner says of its run, such as which method it chose. They are no warnings.
    notes: Vec<String>,
}

impl MinedBody {
    fn of(mined: quick::Mined) -> std::result::Result<Self, Diagnostic> {
        Ok(Self {
            dot: mined.write(Target::Dot)?,
            kind: if mined.machine.is_some() { "mealy" } else { "fsa" },
            miner: mined.miner,
            states: mined.model.state_count(),
            transitions: mined.model.transition_count(),
            traces: mined.traces,
            accepted: mined.accepted,
            warnings: mined.warnings,
            pseudocode: mined.pseudocode,
            notes: mined.notes,
        })
    }
}

/// Mine a model from traces
#[utoipa::path(
    post, path = "/mine", tag = "files",
    request_body(content = MineForm, content_type = "multipart/form-data"),
    responses((status = 200, description = "The model", body = MinedBody)),
)]
pub(super) async fn mine(app: App, upload: Upload) -> Result<Json<MinedBody>> {
    let upload = checked::<MineForm>(upload)?;
    let own = app.loaded_miner(upload.fields.get("miner")).await?;
    let runs_program = !own.is_empty();
    let work = move || {
        let log = upload.read(FILES, "", Reading::into_traces)?;
        MinedBody::of(quick::mine(&log, upload.fields.get("miner"), &own)?)
    };
    Ok(Json(app.compute_in(Lane::of_mining(runs_program), work).await??))
}
