//! Uploads that are being looked at, held in memory for a while.
//!
//! A browser cannot refill a file input. Holding the files lets a user correct an option and
//! try again, and lets the result be a page that reloads.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use axum::Extension;
use axum::http::Uri;
use axum::response::Redirect;
use serde::Deserialize;

use super::examples;
use super::form::Form;
use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::server::app::{App, AppError, new_secret};
use crate::server::mutex::locked;
use crate::web::error::{Problem, Result};
use crate::web::sources::ALL_SIDES;
use crate::web::upload::{FILES, Upload};

const LIFETIME: Duration = Duration::from_secs(60 * 60);
const MAX_BYTES: usize = 256 * MEGABYTE;
const MAX_UPLOADS: usize = 1000;
/// In a refused form, this field says which files are held for it.
const HELD_FILES: &str = "held-files";

#[derive(Clone, Default)]
pub(super) struct Staging(Arc<Mutex<VecDeque<Staged>>>);

struct Staged {
    key: String,
    owner: Option<i64>,
    since: Instant,
    bytes: usize,
    upload: Upload,
}

/// Names a held upload in an address.
#[derive(Deserialize)]
pub(super) struct UploadQuery {
    #[serde(default)]
    pub upload: String,
}

impl Staging {
    fn held(&self) -> MutexGuard<'_, VecDeque<Staged>> {
        let mut held = locked(&self.0);
        while held.front().is_some_and(|oldest| oldest.since.elapsed() > LIFETIME)
            || held.len() > MAX_UPLOADS
            || held.iter().map(|staged| staged.bytes).sum::<usize>() > MAX_BYTES
        {
            held.pop_front();
        }
        held
    }

    /// The actor's own upload with this key; `None` if the key is empty.
    pub fn get(&self, app: &App, key: &str) -> Result<Option<Upload>> {
        let owner = app.writer()?;
        if key.is_empty() {
            return Ok(None);
        }
        let found = self
            .held()
            .iter()
            .find(|staged| staged.key == key && staged.owner == owner)
            .map(|staged| staged.upload.clone());
        found.or_else(|| examples::upload(key)).map(Some).ok_or_else(|| {
            Problem::not_found("this upload is no longer held; go back and choose the files again")
        })
    }

    /// Gives the key under which the actor finds it.
    pub fn hold(&self, app: &App, upload: Upload) -> Result<String> {
        let key = new_secret()?;
        let owner = app.writer()?;
        let bytes = upload.bytes();
        self.held().push_back(Staged {
            key: key.clone(),
            owner,
            since: Instant::now(),
            bytes,
            upload,
        });
        Ok(key)
    }

    /// Holds an upload, and sends the browser to a page that shows it.
    pub fn show_at(&self, path: &str, app: &App, upload: Upload) -> Result<Redirect> {
        Ok(Redirect::to(&format!("{path}?upload={}", self.hold(app, upload)?)))
    }

    /// The form of an upload that was refused. Its files are held, and it offers to use them again.
    pub fn refused(&self, app: &App, upload: Upload, error: AppError) -> Result<Form> {
        let mut form = Form::refused(upload.fields.clone(), error)?;
        form.fields.take(HELD_FILES);
        let names = upload.names();
        let files = names.iter().flat_map(|field| upload.files(field));
        let description = match Vec::from_iter(files.map(|file| file.path.as_str()))[..] {
            [] => return Ok(form),
            ref paths @ ([_] | [_, _] | [_, _, _]) => paths.join(", "),
            ref paths => counted(paths.len(), "file"),
        };
        form.fields.add(HELD_FILES, description);
        form.fields.set("upload", self.hold(app, upload)?);
        Ok(form)
    }

    /// Gives an upload the files that [`Staging::refused`] held, where it has none of its own.
    pub fn add_held_files(
        &self,
        app: &App,
        upload: &mut Upload,
    ) -> std::result::Result<(), AppError> {
        let gone = || Diagnostic::new("the files are no longer held; choose them again");
        self.complete(app, upload).map_err(|_| gone().in_field(FILES).into())
    }

    /// Gives an upload the files of the earlier one that its form was showing.
    fn complete(&self, app: &App, upload: &mut Upload) -> Result<()> {
        match self.get(app, upload.fields.get("upload")) {
            Ok(Some(earlier)) => upload.keep_files_of(&earlier),
            Err(gone) if !upload.has_files() => return Err(gone),
            _ => {}
        }
        Ok(())
    }
}

/// Holds a posted upload, and sends the browser to the page of the same address to see it.
pub(super) async fn stage(
    app: App,
    Extension(staging): Extension<Staging>,
    address: Uri,
    mut upload: Upload,
) -> Result<Redirect> {
    staging.complete(&app, &mut upload)?;
    staging.show_at(address.path(), &app, upload)
}

/// As [`stage`], for a form with sides that each take a file or a system. A file that was just
/// chosen replaces the system, and a system replaces a held file, so each side keeps only one.
pub(super) async fn stage_sides(
    app: App,
    Extension(staging): Extension<Staging>,
    address: Uri,
    mut upload: Upload,
) -> Result<Redirect> {
    for side in ALL_SIDES {
        let older = upload.fields.take(&format!("{}.older", side.system)).concat();
        if !older.trim().is_empty() {
            let number = older.trim().trim_start_matches("library:");
            upload.fields.set(side.system, format!("library:{number}"));
        }
        if !upload.files(side.file).is_empty() {
            upload.fields.take(side.system);
        }
    }
    staging.complete(&app, &mut upload)?;
    for side in ALL_SIDES {
        if !upload.fields.get(side.system).trim().is_empty() {
            upload.remove_files(side.file);
        }
    }
    staging.show_at(address.path(), &app, upload)
}
