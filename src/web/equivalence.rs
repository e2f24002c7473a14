//! Comparing two uploaded files or library items at once, for the page and the API alike.

use super::quick::{budget, too_large};
use super::sources::SOURCES;
use super::upload::Upload;
use crate::base::diagnostic::Diagnostic;
use crate::models::equivalence::{CompareError, Options};
use crate::models::formats::{Compared, LabelMap, Reading, compare_readings};
use crate::server::app::{App, AppError, Lane};

pub(super) const PREFIXES: [&str; 2] = [SOURCES[0].prefix, SOURCES[1].prefix];

pub(super) struct Outcome {
    pub compared: Compared,
    /// The names of the two files or items.
    pub titles: [String; 2],
}

pub(super) async fn compare(app: &App, upload: Upload) -> Result<Outcome, AppError> {
    let options = Options {
        shared_inputs: is_on(&upload, "shared_inputs")?,
        past_differences: is_on(&upload, "past_differences")?,
        ..Options::default()
    };
    let app = &app.holding_turn(Lane::Files).await?;
    let item_a = SOURCES[0].item(app, &upload, Reading::into_model).await?;
    let item_b = SOURCES[1].item(app, &upload, Reading::into_model).await?;
    let work = move || -> Result<Outcome, Diagnostic> {
        let map = LabelMap::parse(upload.fields.get("map")).map_err(|e| e.in_field("map"))?;
        let (title_a, a) = SOURCES[0].item_or_file(item_a, &upload, Reading::into_model)?;
        let (title_b, b) = SOURCES[1].item_or_file(item_b, &upload, Reading::into_model)?;
        let mut compared =
            compare_readings([&a, &b], &map, &options, &budget()).map_err(|error| match error {
                CompareError::Refused(diagnostic) => diagnostic,
                CompareError::Exhausted(reason) => too_large(format!("undecided: {reason}")),
            })?;
        compared.add_warnings_of([&a, &b]);
        Ok(Outcome { compared, titles: [title_a, title_b] })
    };
    Ok(app.compute(work).await??)
}

pub(super) fn is_on(upload: &Upload, field: &str) -> Result<bool, Diagnostic> {
    upload.fields.number_or(field, "`true` or `false`", false)
}
