//! An input of a tool that is either an uploaded file or a library item.

use super::upload::{FILES, Upload};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::formats::Reading;
use crate::server::app::{App, AppError};

/// The fields of one such input.
pub(super) struct SideFields {
    pub file: &'static str,
    pub system: &'static str,
    /// It stands before the names of the reading options.
    pub prefix: &'static str,
}

/// The two sides of a comparison of models, and of a crosscheck.
pub(super) const SOURCES: [SideFields; 2] = [
    SideFields { file: "a", system: "a_system", prefix: "a-" },
    SideFields { file: "b", system: "b_system", prefix: "b-" },
];
pub(super) const CHECKED_MODEL: SideFields =
    SideFields { file: "model", system: "model_system", prefix: "model-" };
pub(super) const CHECKED_TRACES: SideFields =
    SideFields { file: "traces", system: "traces_system", prefix: "traces-" };
pub(super) const MINED_LOG: SideFields = SideFields { file: FILES, system: "system", prefix: "" };
pub(super) const ALL_SIDES: [&SideFields; 5] =
    [&SOURCES[0], &SOURCES[1], &CHECKED_MODEL, &CHECKED_TRACES, &MINED_LOG];

/// What was read, after the name of its file or item.
pub(super) type Named<T> = (String, Reading<T>);
/// Narrows a reading to the kind of content that an input takes.
type Expect<T> = fn(Reading) -> Result<Reading<T>, Diagnostic>;

/// How a form or a spec names a library item. [`library_id`] reads it back.
pub(super) fn library_entry(id: i64) -> String {
    format!("library:{id}")
}

pub(super) fn library_id(system: &str) -> Option<i64> {
    system.strip_prefix("library:")?.parse().ok()
}

impl SideFields {
    /// The library item that stands in for a file, if one is named.
    pub async fn item<T>(
        &self,
        app: &App,
        upload: &Upload,
        expect: Expect<T>,
    ) -> Result<Option<Named<T>>, AppError> {
        let text = upload.fields.get(self.system).trim();
        if text.is_empty() {
            return Ok(None);
        }
        let refuse = |message: String| Diagnostic::new(message).in_field(self.system);
        let id = library_id(text)
            .ok_or_else(|| refuse(format!("expected `library:ID`, not {}", quoted(text))))?;
        let item = app.item(id).await.map_err(|error| match error {
            AppError::NotFound(message) => refuse(message).into(),
            other => other,
        })?;
        // Of the reading options, only the kind can change what was stored.
        let reading = app.reading(&item, upload.options(self.prefix)?.kind).await?.and_then(expect);
        let reading = reading
            .map_err(|error| refuse(format!("{}: {}", quoted(&item.name), error.message)))?;
        Ok(Some((item.name, reading)))
    }

    /// The item, if there is one, or else the file.
    pub fn item_or_file<T>(
        &self,
        item: Option<Named<T>>,
        upload: &Upload,
        expect: Expect<T>,
    ) -> Result<Named<T>, Diagnostic> {
        match (item, upload.files(self.file)) {
            (Some(item), _) => Ok(item),
            (None, [file]) => Ok((file.path.clone(), upload.read(self.file, self.prefix, expect)?)),
            _ => Err(Diagnostic::new("choose one file, or a library item").in_field(self.file)),
        }
    }

    /// Fails if both a file and an item are given, since one would be passed over.
    pub fn require_one(&self, upload: &Upload) -> Result<(), Diagnostic> {
        if upload.files(self.file).is_empty() || upload.fields.get(self.system).is_empty() {
            return Ok(());
        }
        Err(Diagnostic::new(format!("give either this or `{}`", self.file)).in_field(self.system))
    }
}
