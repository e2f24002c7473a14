//! Checking traces against a model or a log at once, for the page and the API alike.

use super::quick::{budget, too_large};
use super::sources::{CHECKED_MODEL, CHECKED_TRACES};
use super::upload::Upload;
use crate::base::diagnostic::Diagnostic;
use crate::mining::checking::{self, Checked};
use crate::models::equivalence::CompareError;
use crate::models::formats::{LabelMap, Reading, read_solution};
use crate::server::app::{App, AppError, Lane};

pub(super) const SOLUTION: &str = "solution";

pub(super) struct Outcome {
    pub checked: Checked,
    /// The names of the two files or items.
    pub titles: [String; 2],
}

pub(super) async fn check(app: &App, upload: Upload) -> Result<Outcome, AppError> {
    let app = &app.holding_turn(Lane::Files).await?;
    let model = CHECKED_MODEL.item(app, &upload, Reading::into_checkable).await?;
    let traces = CHECKED_TRACES.item(app, &upload, Reading::into_traces).await?;
    let work = move || -> Result<Outcome, Diagnostic> {
        let map = LabelMap::parse(upload.fields.get("map")).map_err(|e| e.in_field("map"))?;
        let (model_title, model) =
            CHECKED_MODEL.item_or_file(model, &upload, Reading::into_checkable)?;
        let (traces_title, traces) =
            CHECKED_TRACES.item_or_file(traces, &upload, Reading::into_traces)?;
        let solution = solution(&upload).map_err(|error| error.in_field(SOLUTION))?;
        let of_readings = Checked::warnings_of(&model, &traces);
        let checked = checking::check(model, &traces, &map, solution.as_deref(), &budget());
        let mut checked = checked.map_err(|error| match error {
            CompareError::Refused(diagnostic) => diagnostic,
            CompareError::Exhausted(reason) => too_large(reason),
        })?;
        checked.warnings.extend(of_readings);
        Ok(Outcome { checked, titles: [model_title, traces_title] })
    };
    Ok(app.compute(work).await??)
}

fn solution(upload: &Upload) -> Result<Option<Vec<f64>>, Diagnostic> {
    match upload.files(SOLUTION) {
        [] if upload.fields.get(SOLUTION).is_empty() => Ok(None),
        [file] => read_solution(&file.bytes).map(Some).map_err(|error| error.in_file(&file.path)),
        _ => Err(Diagnostic::new("choose one file")),
    }
}
