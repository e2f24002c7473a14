//! The fields that ask for a cover automaton, for the page and the API alike.

use super::equivalence::is_on;
use super::fields::Fields;
use super::upload::{FILES, Upload};
use crate::base::archive::NamedFile;
use crate::base::diagnostic::Diagnostic;
use crate::formal::cover::Request;
use crate::formal::eventb::example_files;
use crate::server::app::{App, AppError, CoverJob};

const WHOLE: &str = "a whole number";

async fn named(app: &App, fields: &Fields, field: &str) -> Result<Option<CoverJob>, AppError> {
    match fields.get(field).trim() {
        "" => Ok(None),
        _ => app.cover(fields.number(field, "the number of a cover")?).await.map(Some),
    }
}

/// The uploaded files, or else those of the example or of another cover.
pub(super) async fn files(app: &App, upload: &Upload) -> Result<Vec<NamedFile>, AppError> {
    let other =
        named(app, &upload.fields, "project").await?.or(named(app, &upload.fields, "from").await?);
    match (upload.files(FILES), other) {
        ([], Some(job)) => app.cover_files(&job).await,
        ([], None) if is_on(upload, "example")? => Ok(example_files()),
        ([], None) => Err(Diagnostic::new("choose a Rodin project as a zip, or its files")
            .in_field(FILES)
            .into()),
        (files, _) => Ok(files.to_vec()),
    }
}

pub(super) async fn start(app: &App, upload: &Upload) -> Result<CoverJob, AppError> {
    app.writer()?;
    let from = named(app, &upload.fields, "from").await?;
    let request = request(upload, from.as_ref())?;
    app.start_cover(app.read_project(files(app, upload).await?).await?, request, from.as_ref())
        .await
}

/// What is not given is as it was in `from`, except what says how to go on.
fn request(upload: &Upload, from: Option<&CoverJob>) -> Result<Request, Diagnostic> {
    let fields = &upload.fields;
    let mut request = from.map(|job| job.request.clone()).unwrap_or_default();
    let lines = |name| fields.all(name).flat_map(str::lines).filter(|line| !line.trim().is_empty());
    let bound =
        from.and_then(|job| job.summary.as_ref()).map_or(request.bound, |summary| summary.bound);
    request.machine = lines("machine").next().map(String::from).or(request.machine);
    request.bound = fields.number_or("bound", WHOLE, bound)?;
    request.scope.add(lines("set"), lines("constant"))?;
    lines("integers").try_for_each(|text| request.scope.set_integers(text))?;
    request.scope.choices = fields.number_or("choices", WHOLE, request.scope.choices)?;
    request.counterexamples.clear();
    lines("counterexample").try_for_each(|line| request.add_counterexample(line))?;
    request.manual = is_on(upload, "manual")?;
    request.extra_states = fields.number_or("extra_states", WHOLE, request.extra_states)?;
    request.seed = fields.number_or("seed", WHOLE, request.seed)?;
    Ok(request)
}
