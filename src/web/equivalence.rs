//! Comparing two uploaded files or library items at once, for the page and the API alike.

use super::quick::{budget, too_large};
use super::upload::Upload;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::equivalence::{CompareError, Options};
use crate::models::formats::{Compared, LabelMap, Reading, compare_readings};
use crate::server::app::{App, AppError};

/// The fields of one of the two sides, here and in a crosscheck.
pub(super) struct SideFields {
    pub file: &'static str,
    pub system: &'static str,
    pub prefix: &'static str,
}

pub(super) const SOURCES: [SideFields; 2] = [
    SideFields { file: "a", system: "a_system", prefix: "a-" },
    SideFields { file: "b", system: "b_system", prefix: "b-" },
];
pub(super) const PREFIXES: [&str; 2] = [SOURCES[0].prefix, SOURCES[1].prefix];

/// A model, and the name of its file or item.
type Named = (String, Reading);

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
    let item_a = item(app, &upload, &SOURCES[0]).await?;
    let item_b = item(app, &upload, &SOURCES[1]).await?;
    let work = move || -> Result<Outcome, Diagnostic> {
        let map = LabelMap::parse(upload.fields.get("map")).map_err(|e| e.in_field("map"))?;
        let (title_a, a) = item_a.map_or_else(|| file(&upload, &SOURCES[0]), Ok)?;
        let (title_b, b) = item_b.map_or_else(|| file(&upload, &SOURCES[1]), Ok)?;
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

fn file(upload: &Upload, source: &SideFields) -> Result<Named, Diagnostic> {
    let [file] = upload.files(source.file) else {
        return Err(Diagnostic::new("choose one file, or a library item").in_field(source.file));
    };
    Ok((file.path.clone(), upload.read(source.file, source.prefix, Reading::into_model)?))
}

pub(super) fn library_id(system: &str) -> Option<i64> {
    system.strip_prefix("library:")?.parse().ok()
}

/// The library item that stands in for a file, if one is named.
async fn item(app: &App, upload: &Upload, source: &SideFields) -> Result<Option<Named>, AppError> {
    let text = upload.fields.get(source.system).trim();
    if text.is_empty() {
        return Ok(None);
    }
    let refuse = |message: String| Diagnostic::new(message).in_field(source.system);
    let id = library_id(text)
        .ok_or_else(|| refuse(format!("expected `library:ID`, not {}", quoted(text))))?;
    let item = app.item(id).await.map_err(|error| match error {
        AppError::NotFound(message) => refuse(message).into(),
        other => other,
    })?;
    // Of the reading options, only the kind can change what was stored.
    let reading = app.reading(&item, upload.options(source.prefix)?.kind).await?;
    let model = reading.and_then(Reading::into_model);
    let model = model.map_err(|e| refuse(format!("{}: {}", quoted(&item.name), e.message)))?;
    Ok(Some((item.name, model)))
}
