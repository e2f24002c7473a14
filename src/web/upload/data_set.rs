//! The files of a data set in an upload, for the page and the API alike.

use super::Upload;
use crate::base::archive::NamedFile;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::formats::{DataSetFiles, READ_OPTIONS, ScoredLabels};

/// The fields that each take one file.
pub(in crate::web) const PARTS: [&str; 4] = ["traces", "reference", "test", "solution"];

/// The label map must have become text.
pub(in crate::web) fn files_in(upload: &Upload) -> Result<DataSetFiles, Diagnostic> {
    let fields = &upload.fields;
    let [traces, reference, test, solution] = PARTS.map(|field| one_file(upload, field));
    let labels = match fields.get_or("labels", "all").trim() {
        "all" => ScoredLabels::All,
        "shared" => ScoredLabels::Shared,
        other => {
            let message = format!("must be `all` or `shared`, not {}", quoted(other));
            return Err(Diagnostic::new(message).in_field("labels"));
        }
    };
    // This names the field of an option that is wrong.
    upload.options("")?;
    let options = READ_OPTIONS.iter().map(|option| (option.name, fields.get(option.name)));
    let options = options.filter(|(_, value)| !value.is_empty());
    let map = Some(fields.get("map")).filter(|text| !text.trim().is_empty());
    Ok(DataSetFiles {
        traces: traces?,
        reference: reference?,
        test: test?,
        solution: solution?,
        map: map.map(|text| NamedFile::new("the label map", text)),
        reading: options.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        labels,
    })
}

/// Text in the place of a file is refused, or the data set would be saved without that part.
fn one_file(upload: &Upload, field: &str) -> Result<Option<NamedFile>, Diagnostic> {
    let message = match upload.files(field) {
        _ if !upload.fields.get(field).is_empty() => "send it as a file, not as text",
        [] => return Ok(None),
        [file] => return Ok(Some(file.clone())),
        _ => "choose one file",
    };
    Err(Diagnostic::new(message).in_field(field))
}
