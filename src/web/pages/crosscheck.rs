//! The page that learns two systems and compares them.

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::response::Response;
use serde::Deserialize;

use super::form::Form;
use super::held::{Held, OfferedItems};
use super::staging::{Staging, UploadQuery};
use super::wording;
use crate::base::parameters::Kind;
use crate::benchmark::experiment::MACHINES;
use crate::benchmark::report::crosscheck as words;
use crate::learning::{DEFAULT_LEARNER, DEFAULT_ORACLE, LEARNERS, ORACLES};
use crate::processes::crosscheck::{Findings, Stage};
use crate::server::app::{App, Item};
use crate::web::crosscheck::{self, Outcome};
use crate::web::error::Result;
use crate::web::extract::Query;
use crate::web::sources::{SOURCES, library_entry};

#[derive(Template, WebTemplate)]
#[template(path = "crosscheck.html")]
struct CrosscheckPage {
    form: Form,
    held: Held,
    /// Each group's title, and the value and text of each system in it.
    systems: Vec<(&'static str, Vec<(String, String)>)>,
    has_older_items: bool,
    outcome: Option<Outcome>,
}

impl CrosscheckPage {
    fn has_options(&self) -> bool {
        let options = ["learner", "oracle", "seed", "input", "shared_inputs", "stages"];
        options.into_iter().any(|name| self.form.is_set_or_faulty(name))
    }
}

fn names<T>(kinds: &[Kind<T>]) -> String {
    Vec::from_iter(kinds.iter().map(|kind| kind.description.name)).join(", ")
}

/// Each stage, with the inputs that it adds.
fn stages(findings: &Findings) -> Vec<(&Stage, &[String])> {
    let mut before = 0;
    let added =
        |stage: &Stage| &findings.inputs[std::mem::replace(&mut before, stage.inputs)..before];
    findings.stages.iter().zip(findings.stages.iter().map(added)).collect()
}

#[derive(Deserialize)]
pub(super) struct Wanted {
    /// The library item that a blank form starts with.
    item: Option<i64>,
}

pub(super) async fn show(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(query): Query<UploadQuery>,
    Query(wanted): Query<Wanted>,
) -> Result<Response> {
    let upload = staging.get(&app, &query.upload)?;
    let (mut form, outcome) = match upload.clone() {
        None => (Form::default(), None),
        Some(upload) => {
            let fields = upload.fields.clone();
            Form::answered(fields, crosscheck::check(&app, upload).await)?
        }
    };
    if let Some(id) = wanted.item {
        form.fields.add(SOURCES[0].system, library_entry(app.item(id).await?.id));
    }
    let named = |kind: &str, name: &str| (format!("{kind}:{name}"), name.to_owned());
    let item = |item: &Item| (library_entry(item.id), item.name.clone());
    let library = OfferedItems::for_sides(&app, &form, &SOURCES).await?.only(Item::is_machine);
    let mut systems = vec![
        ("Live systems", Vec::from_iter(app.live_systems()?.iter().map(|n| named("live", n)))),
        ("Library", library.items.iter().map(item).collect()),
        ("Examples", MACHINES.iter().map(|machine| named("example", machine.name)).collect()),
    ];
    systems.retain(|(_, group)| !group.is_empty());
    let held = Held { key: query.upload, upload: upload.unwrap_or_default() };
    let has_older_items = library.has_older;
    Ok(form.respond(|form| CrosscheckPage { form, held, systems, has_older_items, outcome }))
}
