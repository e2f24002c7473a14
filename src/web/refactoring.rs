//! The fields that ask for the check of a refactoring, for the page and the API alike.

use super::fields::Fields;
use super::upload::Upload;
use crate::base::diagnostic::Diagnostic;
use crate::formal::refactoring::{LatexFile, Options, Request};

pub(super) const DOCUMENTS: [&str; 3] = ["before", "after", "retrieve"];

/// A file, or else the text in the field of that name.
pub(super) fn source(upload: &Upload, field: &str) -> Result<Option<LatexFile>, Diagnostic> {
    let mut title = field.to_owned();
    title[..1].make_ascii_uppercase();
    match (upload.files(field), upload.fields.get(field)) {
        ([], text) => Ok((!text.trim().is_empty()).then(|| LatexFile::new(title, text))),
        ([file], _) => {
            let source = LatexFile::read(file.path.clone(), &file.bytes);
            source.map(Some).map_err(|error| error.in_field(field))
        }
        _ => Err(Diagnostic::new("choose one file").in_field(field)),
    }
}

/// A specification, with the files that were sent for it to include.
fn specification(upload: &Upload, field: &str) -> Result<LatexFile, Diagnostic> {
    let document = source(upload, field)?
        .ok_or_else(|| Diagnostic::new("give a Z specification in LaTeX").in_field(field))?;
    let field = format!("{field}_includes");
    let files = upload.files(&field).iter();
    let given = files.map(|file| LatexFile::read(file.path.clone(), &file.bytes));
    let given = given.collect::<Result<Vec<_>, _>>();
    given.and_then(|given| document.including_given(&given)).map_err(|error| error.in_field(field))
}

pub(super) fn request(upload: &Upload) -> Result<Request, Diagnostic> {
    let mut request =
        Request::new(specification(upload, "before")?, specification(upload, "after")?);
    let fields = &upload.fields;
    request.retrieve = source(upload, "retrieve")?;
    let has_scope = !fields.get("scope").trim().is_empty();
    request.options.scope =
        has_scope.then(|| fields.number("scope", "a whole number")).transpose()?;
    for field in Options::FIELDS {
        let mut lines =
            fields.all(field).flat_map(str::lines).filter(|line| !line.trim().is_empty());
        lines.try_for_each(|line| request.options.add(field, line))?;
    }
    Ok(request)
}

/// The fields of a form from which [`request`] makes this request again.
pub(super) fn fields(Request { before, after, retrieve, options, .. }: Request) -> Fields {
    let mut fields = Fields::default();
    let written = options.written();
    DOCUMENTS
        .into_iter()
        .zip([before, after].into_iter().chain(retrieve))
        .for_each(|(field, source)| fields.add(field, source.text));
    options.scope.iter().for_each(|scope| fields.add("scope", scope));
    for field in Options::FIELDS {
        fields.add(
            field,
            Vec::from_iter(written.iter().filter(|it| it.0 == field).map(|it| &*it.1)).join("\n"),
        );
    }
    fields
}
