//! Uploaded miners: the list with its upload form, and one version with its test.

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::extract::RawQuery;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::drawing::{Drawing, Focus, TraceStart, first_traces};
use super::form::Form;
use super::staging::Staging;
use super::wording;
use super::work::to_page;
use crate::base::archive::{NamedFile, unpack_all};
use crate::benchmark::experiment::{TRYOUT_LIMITS, Tried};
use crate::processes::external::MANIFEST_FILE;
use crate::processes::sandbox::Confinement;
use crate::server::app::{App, Lane, Page, UploadedMiner, Work};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::fields::Fields;
use crate::web::query::PageQuery;
use crate::web::upload::{FILES, Upload};

const PER_PAGE: u32 = 50;

#[derive(Template, WebTemplate)]
#[template(path = "miners.html")]
struct List {
    warnings: Vec<String>,
    form: Form,
    page: Page<UploadedMiner>,
    cursor: Option<u64>,
    confinement: std::result::Result<Confinement, String>,
    runtimes: Vec<String>,
}

async fn list_page(
    app: &App,
    cursor: Option<u64>,
    form: Form,
    warnings: Vec<String>,
) -> Result<Response> {
    let page = app.miners(cursor, PER_PAGE).await?;
    let runtimes = app.runtimes().await?;
    Ok(form.respond(|form| List {
        form,
        page,
        cursor,
        confinement: app.confinement(),
        runtimes,
        warnings,
    }))
}

/// The version that a new one starts from.
#[derive(Deserialize)]
pub(super) struct Earlier {
    from: Option<i64>,
}

/// The query may fill in the form, or name a version whose name and manifest do.
pub(super) async fn list(
    app: App,
    Query(query): Query<PageQuery>,
    Query(earlier): Query<Earlier>,
    RawQuery(typed): RawQuery,
) -> Result<Response> {
    let mut fields = Fields::parse(typed.unwrap_or_default().as_bytes());
    let mut warnings = Vec::new();
    if let Some(id) = earlier.from {
        let miner = app.miner(id).await?;
        let manifest =
            app.manifest_text(&miner, |warning| warnings.push(warning)).await?.unwrap_or_default();
        fields.add("name", &miner.version.manifest.name);
        fields.add("manifest", &manifest);
        fields.add("earlier_manifest", manifest);
    }
    list_page(&app, query.cursor, Form::new(fields), warnings).await
}

/// The earlier version's manifest gives way to one among the new files, unless it was edited.
fn files_to_upload(mut upload: Upload) -> Vec<NamedFile> {
    let is_earlier = upload.fields.get("manifest") == upload.fields.get("earlier_manifest");
    if is_earlier && has_manifest(upload.files(FILES)) {
        upload.fields.take("manifest");
    }
    upload.miner_files()
}

/// Files that cannot be unpacked are refused later, with the cause.
fn has_manifest(files: &[NamedFile]) -> bool {
    unpack_all(files).is_ok_and(|all| all.iter().any(|file| file.name() == MANIFEST_FILE))
}

pub(super) async fn upload(
    app: App,
    Extension(staging): Extension<Staging>,
    mut upload: Upload,
) -> Result<Response> {
    let mut warnings = Vec::new();
    let uploaded = async {
        staging.add_held_files(&app, &mut upload)?;
        let sent = upload.clone();
        let files = app.compute_in(Lane::Files, move || files_to_upload(sent)).await?;
        let name = upload.fields.get("name").trim();
        app.upload_miner(files, name, |warning| warnings.push(warning)).await
    };
    match uploaded.await {
        Ok(miner) if warnings.is_empty() => Ok(to_page(Work::Miners, miner.id).into_response()),
        // A redirect would lose the warnings. Sending the same files again changes nothing.
        Ok(miner) => {
            let versions = app.versions_of(&miner).await?;
            Ok(Form::default().respond(|form| MinerPage {
                form,
                miner,
                versions,
                test: None,
                warnings,
            }))
        }
        Err(error) => list_page(&app, None, staging.refused(&app, upload, error)?, warnings).await,
    }
}

#[derive(Template, WebTemplate)]
#[template(path = "miner.html")]
struct MinerPage {
    form: Form,
    miner: UploadedMiner,
    versions: Vec<UploadedMiner>,
    test: Option<Test>,
    warnings: Vec<String>,
}

struct Test {
    tried: Tried,
    drawings: Vec<Drawing>,
    traces: Vec<TraceStart>,
}

impl Test {
    fn new(tried: Tried, focus: Focus) -> Self {
        let (mut drawings, mut traces) = (Vec::new(), Vec::new());
        match &tried {
            Tried::Miner(run) => {
                traces = first_traces(&run.traces);
                if let Some(model) = &run.model {
                    drawings.push(Drawing::reference(&run.system.reference, focus));
                    drawings.push(Drawing::model("Its model", model, focus));
                }
            }
            Tried::Learner(run) => {
                if let Ok(model) = &run.model {
                    drawings.extend(Drawing::machines(&run.system, model, focus));
                }
            }
        }
        Self { tried, drawings, traces }
    }
}

#[derive(Deserialize)]
pub(super) struct TestQuery {
    /// If it is there, even empty, the miner is tested.
    parameters: Option<String>,
}

pub(super) async fn show(
    app: App,
    Path(id): Path<i64>,
    Query(query): Query<TestQuery>,
    Query(focus): Query<Focus>,
    headers: HeaderMap,
) -> Result<Response> {
    let miner = app.miner(id).await?;
    let (mut form, mut test) = (Form::default(), None);
    // A link on another site shows the miner, but does not run it.
    let is_from_elsewhere = headers.get("sec-fetch-site").is_some_and(|site| site == "cross-site");
    if let Some(parameters) = query.parameters.filter(|_| !is_from_elsewhere) {
        let mut fields = Fields::default();
        fields.add("parameters", &parameters);
        form = match app.test_miner(&miner, &parameters).await {
            Ok(tried) => {
                test = Some(Test::new(tried, focus));
                Form::new(fields)
            }
            Err(error) => Form::refused(fields, error)?,
        };
    }
    let versions = app.versions_of(&miner).await?;
    Ok(form.respond(|form| MinerPage { form, miner, versions, test, warnings: Vec::new() }))
}
