//! Requests that carry files.

pub(super) mod data_set;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use multer::Multipart;

use super::api::Warnings;
pub(super) use super::body::MAX_UPLOAD_BYTES;
use super::body::receive;
use super::error::{Problem, Result};
use super::fields::Fields;
use crate::base::archive::{MAX_FILES, NamedFile};
use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::{Diagnostic, grouped};
use crate::models::formats::{self, ReadOptions, Reading};
use crate::processes::external::MANIFEST_FILE;

const MAX_FIELD_BYTES: usize = MEGABYTE;
/// Where a body that is a file itself, and not a form, is put.
pub(super) const FILES: &str = "files";

/// A multipart form; or a bare file, with its fields in the query.
#[derive(Clone, Debug, Default)]
pub(super) struct Upload {
    pub fields: Fields,
    /// The API adds these to its answer.
    pub warnings: Warnings,
    files: BTreeMap<String, Arc<Vec<NamedFile>>>,
}

impl<S: Send + Sync> FromRequest<S> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let kind = request.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
        let boundary = kind.and_then(|kind| multer::parse_boundary(kind).ok());
        let mut upload = Self {
            fields: Fields::parse(request.uri().query().unwrap_or_default().as_bytes()),
            warnings: Warnings::of(request.extensions()),
            ..Self::default()
        };
        let body = receive(request, MAX_UPLOAD_BYTES).await?;
        match boundary {
            Some(boundary) => upload.add_parts(Multipart::new(body.pieces, boundary)).await?,
            None => match body.into_bytes().await? {
                bytes if bytes.is_empty() => {}
                bytes => upload.add_file(FILES, NamedFile::new("upload", bytes)),
            },
        }
        Ok(upload)
    }
}

impl Upload {
    async fn add_parts(&mut self, mut form: Multipart<'static>) -> Result<()> {
        let damaged = |error| {
            Problem::new(StatusCode::BAD_REQUEST, format!("the form cannot be read: {error}"))
        };
        for _ in 0..=MAX_FILES {
            let Some(part) = form.next_field().await.map_err(damaged)? else {
                return Ok(());
            };
            let field = part.name().unwrap_or_default().to_owned();
            let path = part.file_name().map(String::from);
            let bytes = part.bytes().await.map_err(damaged)?;
            match path {
                // What a browser sends for a file input that was left empty.
                Some(path) if path.is_empty() && bytes.is_empty() => {}
                Some(path) => self
                    .add_file(&field, NamedFile::new(path.replace(char::is_control, " "), bytes)),
                None => {
                    let text =
                        str::from_utf8(&bytes).ok().filter(|text| text.len() <= MAX_FIELD_BYTES);
                    let refusal = || {
                        Diagnostic::new(
                            "a field that is no file must be UTF-8 text of at most 1 MB",
                        )
                        .in_field(&field)
                    };
                    self.fields.add(&field, text.ok_or_else(refusal)?.replace("\r\n", "\n"));
                }
            }
        }
        Err(Diagnostic::new(format!("the form has more than {} parts", grouped(MAX_FILES))).into())
    }

    pub fn add_file(&mut self, field: &str, file: NamedFile) {
        Arc::make_mut(self.files.entry(field.to_owned()).or_default()).push(file);
    }

    /// Takes over the files of an earlier upload, for each field in which this one has none.
    pub fn keep_files_of(&mut self, earlier: &Self) {
        for (field, files) in &earlier.files {
            self.files.entry(field.clone()).or_insert_with(|| files.clone());
        }
    }

    pub fn remove_files(&mut self, field: &str) {
        self.files.remove(field);
    }

    pub fn files(&self, field: &str) -> &[NamedFile] {
        self.files.get(field).map_or(&[], |files| files)
    }

    /// The files of a miner, among which the field `manifest` stands for one.
    pub fn miner_files(&self) -> Vec<NamedFile> {
        let typed = Some(self.fields.get("manifest")).filter(|text| !text.trim().is_empty());
        let sent = self.files("manifest").iter().map(|file| file.bytes.clone());
        let manifests =
            sent.chain(typed.map(Vec::from)).map(|bytes| NamedFile::new(MANIFEST_FILE, bytes));
        self.files(FILES).iter().cloned().chain(manifests).collect()
    }

    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.fields.bytes()
            + self
                .files
                .values()
                .flat_map(|files| files.iter())
                .map(|file| file.bytes.len())
                .sum::<usize>()
    }

    /// The names of its fields, whether they hold text or files.
    pub fn names(&self) -> BTreeSet<String> {
        self.fields.names().map(String::from).chain(self.files.keys().cloned()).collect()
    }

    /// Makes one text of all that was sent under a name, a part to a line. Gives the number of parts.
    pub fn gather_text(&mut self, name: &str) -> std::result::Result<usize, Diagnostic> {
        let mut parts = self.fields.take(name);
        for file in self.files.remove(name).unwrap_or_default().iter() {
            let decoded = match file.bytes.len() <= MAX_FIELD_BYTES {
                true => formats::decode(&file.bytes),
                false => Err(Diagnostic::new("it is larger than 1 MB")),
            };
            let decoded = decoded.map_err(|error| error.in_file(&file.path).in_field(name))?;
            let text = decoded.reporting(|warning| self.warnings.add(format!("{name}: {warning}")));
            parts.push(text.trim_end_matches('\n').to_owned());
        }
        self.fields.add(name, parts.join("\n"));
        Ok(parts.len())
    }

    /// The reading options whose fields start with `prefix`.
    pub fn options(&self, prefix: &str) -> std::result::Result<ReadOptions, Diagnostic> {
        let options = ReadOptions::from_fields(|name| self.fields.get(&format!("{prefix}{name}")))
            .map_err(|mut error| {
                error.field = error.field.map(|field| format!("{prefix}{field}"));
                error
            })?;
        Ok(options.for_server())
    }

    /// Reads the one file in a field, and narrows it to the expected kind of content.
    pub fn read<T>(
        &self,
        field: &str,
        prefix: &str,
        expect: fn(Reading) -> std::result::Result<Reading<T>, Diagnostic>,
    ) -> std::result::Result<Reading<T>, Diagnostic> {
        let [file] = self.files(field) else {
            return Err(Diagnostic::new("choose one file").in_field(field));
        };
        formats::read(&file.bytes, &self.options(prefix)?).and_then(expect).map_err(|mut error| {
            // The place inside the file stays in the message; the field is the form's.
            error.message = error
                .field
                .take()
                .map_or(error.message.clone(), |inner| format!("{inner}: {}", error.message));
            error.in_file(&file.path).in_field(field)
        })
    }
}
