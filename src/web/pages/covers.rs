//! The list of covers, and the form that picks a machine of a project.

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::response::{IntoResponse, Response};

use super::form::Form;
use super::staging::Staging;
use super::work::to_page;
use super::{cover, wording};
use crate::formal::eventb::{MachineOutline, Scope};
use crate::server::app::{App, CoverJob, Page, Work};
use crate::web::cover::{files, start};
use crate::web::error::Result;
use crate::web::extract::Query;
use crate::web::fields::Fields;
use crate::web::query::PageQuery;
use crate::web::upload::Upload;

const PER_PAGE: u32 = 50;

#[derive(Template, WebTemplate)]
#[template(path = "covers.html")]
pub(super) struct Covers {
    form: Form,
    page: Page<CoverJob>,
    cursor: Option<u64>,
}

impl Covers {
    fn is_live(&self) -> bool {
        self.page.items.iter().any(|job| job.status.is_active())
    }
}

pub(super) async fn list(app: App, Query(query): Query<PageQuery>) -> Result<Covers> {
    Ok(Covers {
        form: Form::default(),
        page: app.covers(query.cursor, PER_PAGE).await?,
        cursor: query.cursor,
    })
}

#[derive(Template, WebTemplate)]
#[template(path = "cover_form.html")]
struct CoverForm {
    form: Form,
    machines: Vec<MachineOutline>,
    unread: Vec<String>,
}

impl CoverForm {
    /// The names that any of the machines sees.
    fn seen(&self, names: fn(&MachineOutline) -> &Vec<String>) -> String {
        let names = std::collections::BTreeSet::from_iter(
            self.machines.iter().flat_map(names).map(String::as_str),
        );
        if names.is_empty() { "none".to_owned() } else { Vec::from_iter(names).join(", ") }
    }

    fn sets(&self) -> String {
        self.seen(|machine| &machine.sets)
    }

    fn constants(&self) -> String {
        self.seen(|machine| &machine.constants)
    }

    fn has_options(&self) -> bool {
        ["integers", "choices", "extra_states", "seed", "manual"]
            .into_iter()
            .any(|name| self.form.is_set_or_faulty(name))
    }
}

fn with_held_files(app: &App, staging: &Staging, mut upload: Upload) -> Result<Upload> {
    staging
        .get(app, upload.fields.get("upload"))?
        .iter()
        .for_each(|held| upload.keep_files_of(held));
    Ok(upload)
}

/// What the form has if it is to make the same cover again, but for its counterexamples.
fn fields_of(CoverJob { request, summary, .. }: CoverJob) -> Fields {
    let Scope { sets, constants, integers: [low, high], .. } = &request.scope;
    let mut fields = Fields::default();
    fields.add("machine", request.machine.unwrap_or_default());
    // A counterexample may have raised it.
    fields.add("bound", summary.map_or(request.bound, |summary| summary.bound));
    fields
        .add("set", String::from_iter(sets.iter().map(|(name, size)| format!("{name}={size}\n"))));
    let constants = constants.iter().map(|(name, value)| format!("{name}={value}\n"));
    fields.add("constant", String::from_iter(constants));
    if !request.scope.tries_thresholds {
        fields.add("integers", format!("{low}..{high}"));
    }
    fields.add("choices", request.scope.choices);
    fields.add("extra_states", request.extra_states);
    fields.add("seed", request.seed);
    if request.manual {
        fields.add("manual", true);
    }
    fields
}

/// The query names a held upload, the example, or a cover whose project and settings to start from.
pub(super) async fn choose(
    app: App,
    Extension(staging): Extension<Staging>,
    upload: Upload,
) -> Result<Response> {
    let mut upload = with_held_files(&app, &staging, upload)?;
    if let Ok(id) = upload.fields.get("project").parse() {
        let job = app.cover(id).await?;
        upload.fields.append(fields_of(job));
    }
    show_form(&app, &upload, Form::new(upload.fields.clone())).await
}

async fn show_form(app: &App, upload: &Upload, form: Form) -> Result<Response> {
    let read = async { app.read_project(files(app, upload).await?).await };
    match read.await {
        Ok(project) => {
            let unread = project.warnings();
            let machines = app.compute(move || project.machines()).await?;
            Ok(form.respond(|form| CoverForm { form, machines, unread }))
        }
        Err(error) => {
            let page = app.covers(None, PER_PAGE).await?;
            Ok(Form::refused(form.fields, error)?.respond(|form| Covers {
                form,
                page,
                cursor: None,
            }))
        }
    }
}

pub(super) async fn submit(
    app: App,
    Extension(staging): Extension<Staging>,
    upload: Upload,
) -> Result<Response> {
    let upload = with_held_files(&app, &staging, upload)?;
    let form = match start(&app, &upload).await {
        Ok(job) => return Ok(to_page(Work::Covers, job.id).into_response()),
        Err(error) => Form::refused(upload.fields.clone(), error)?,
    };
    match form.get("from").parse() {
        Ok(id) => cover::page(&app, id, form, None).await,
        Err(_) => show_form(&app, &upload, form).await,
    }
}
