//! The page that mines a log, shows the model so that it can be read, and passes it on.

use std::time::{Duration, Instant};

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::response::{Redirect, Response};
use serde::Deserialize;

use super::check::SHOWN;
use super::drawing::{Drawing, Focus};
use super::form::Form;
use super::held::{CARRIED, Held, OfferedItems};
use super::staging::{Staging, UploadQuery};
use super::wording;
use crate::base::archive::NamedFile;
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Description, descriptions};
use crate::benchmark::report::check as report;
use crate::mining::miners::MINERS;
use crate::models::formats::{self, READ_OPTIONS, Reading, Target};
use crate::server::app::{App, Lane};
use crate::web::body::download;
use crate::web::error::Result;
use crate::web::extract::Query;
use crate::web::fields::Fields;
use crate::web::readable::Readable;
use crate::web::sources::{CHECKED_TRACES, MINED_LOG, library_entry, library_id};
use crate::web::upload::Upload;

/// It is for someone who does not want to choose.
const PRESELECTED_MINER: &str = "auto";
/// The field of a kept model that has the key of its log.
const LOG_KEY: &str = "log-upload";
/// A model that took longer than this is kept, so that the slider does not mine it again.
const QUICK: Duration = Duration::from_secs(1);

#[derive(Template, WebTemplate)]
#[template(path = "mine.html")]
struct MinePage {
    form: Form,
    held: Held,
    logs: OfferedItems,
    miners: Vec<Description>,
    outcome: Option<(Readable, Drawing)>,
    /// The key of the held upload under which that model can be had again.
    model_key: String,
}

impl MinePage {
    /// Where an experiment on the log starts. A file must be saved in the library first.
    fn experiment_address(&self) -> String {
        match library_id(self.form.get(MINED_LOG.system)) {
            Some(id) => format!("/experiments/new?item={id}"),
            None => format!("/library/preview?upload={}", self.held.key),
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Wanted {
    /// The library item that a blank form starts with.
    item: Option<i64>,
    /// The percentage of the traces that the diagram, or the download, must accept.
    keep: Option<u8>,
    /// Asks for the model as a file, instead of the page.
    download: Option<Target>,
}

/// A held log, and what came of mining it.
struct Run {
    /// It keeps the turn in which the log was mined, for drawing or writing the model.
    app: App,
    form: Form,
    held: Held,
    readable: Option<Readable>,
    /// Whether mining it again would be slow, or might give another model.
    should_be_kept: bool,
}

/// The key is that of a log, or of a model that was kept for one.
async fn run(app: &App, staging: &Staging, mut key: String, keep: Option<u8>) -> Result<Run> {
    let mut upload = staging.get(app, &key)?;
    let mut kept = None;
    if let Some(model) = upload.take_if(|it| !it.fields.get(LOG_KEY).is_empty()) {
        key = model.fields.get(LOG_KEY).to_owned();
        upload = staging.get(app, &key)?;
        kept = Some(model);
    }
    let held = Held { key, upload: upload.clone().unwrap_or_default() };
    let mut run = Run {
        app: app.clone(),
        form: Form::default(),
        held,
        readable: None,
        should_be_kept: false,
    };
    let Some(upload) = upload else { return Ok(run) };
    let fields = upload.fields.clone();
    let is_new = kept.is_none();
    let own = match is_new {
        true => app.loaded_miner(fields.get("miner")).await?,
        false => Vec::new(),
    };
    let runs_program = !own.is_empty();
    let mut start = Instant::now();
    let mining = async {
        run.app = app.holding_turn(Lane::of_mining(runs_program)).await?;
        start = Instant::now();
        let app = &run.app;
        let item = MINED_LOG.item(app, &upload, Reading::into_traces).await?;
        let work = move || {
            let log = MINED_LOG.item_or_file(item, &upload, Reading::into_traces)?;
            match kept {
                Some(kept) => Readable::of_kept(log, &kept, keep),
                None => Readable::mine(log, upload.fields.get("miner"), &own, keep),
            }
        };
        Ok(app.compute(work).await??)
    };
    match mining.await {
        Ok(readable) => {
            run.form = Form::new(fields);
            run.readable = Some(readable);
            run.should_be_kept = is_new && (runs_program || start.elapsed() > QUICK);
        }
        Err(error) => run.form = Form::refused(fields, error)?,
    }
    Ok(run)
}

pub(super) async fn show(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(query): Query<UploadQuery>,
    Query(focus): Query<Focus>,
    Query(wanted): Query<Wanted>,
) -> Result<Response> {
    let Run { app, mut form, held, mut readable, should_be_kept } =
        run(&app, &staging, query.upload.clone(), wanted.keep).await?;
    if let Some(format) = wanted.download
        && let Some(readable) = readable.take()
    {
        let write = move || match wanted.keep.and(readable.outline) {
            Some(outline) => {
                let is_machine = readable.mined.machine.is_some();
                formats::write(&formats::part_of_model(outline.nfa, is_machine), format)
            }
            None => readable.mined.write(format),
        };
        let name = format!("model.{}", format!("{format:?}").to_lowercase());
        return Ok(download(&name, "text/plain; charset=utf-8", app.compute(write).await??));
    }
    let (mut outcome, mut model_key) = (None, query.upload);
    if let Some(readable) = readable {
        let draw = move || -> std::result::Result<_, Diagnostic> {
            let kept = should_be_kept.then(|| readable.to_keep()).transpose()?;
            let mut drawing = match &readable.outline {
                Some(outline) => Drawing::outline("Mined model", outline, focus),
                None => Drawing::model("Mined model", &readable.mined.model, focus),
            };
            if readable.mined.machine.is_some() {
                drawing = drawing.of_machine("Mined Mealy machine");
            }
            Ok((readable, drawing, kept))
        };
        let (readable, mut drawing, kept) = app.compute(draw).await??;
        if let Some(mut kept) = kept {
            kept.fields.add(LOG_KEY, &held.key);
            model_key = staging.hold(&app, kept)?;
        }
        let as_shown = |keep: u8| format!("/mine?upload={model_key}&keep={keep}&download=dot");
        drawing.download = readable.outline.as_ref().map(|outline| as_shown(outline.keep));
        outcome = Some((readable, drawing));
    }
    if let Some(id) = wanted.item {
        form.fields.add(MINED_LOG.system, library_entry(app.item(id).await?.id));
    }
    if outcome.is_none() && !form.fields.names().any(|name| name == "miner") {
        form.fields.add("miner", PRESELECTED_MINER);
    }
    let items = OfferedItems::for_sides(&app, &form, &[MINED_LOG]).await?;
    let logs = items.only(|item| item.kind() == "traces");
    let miners = descriptions(MINERS);
    Ok(form.respond(|form| MinePage { form, held, logs, miners, outcome, model_key }))
}

/// Takes the model of a held log to the page that scores it.
pub(super) async fn to_score(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(query): Query<UploadQuery>,
) -> Result<Redirect> {
    carry_to("/score", &app, &staging, query.upload).await
}

/// Takes the model of a held log to the page that checks new traces.
pub(super) async fn to_check(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(query): Query<UploadQuery>,
) -> Result<Redirect> {
    carry_to("/check", &app, &staging, query.upload).await
}

async fn carry_to(path: &str, app: &App, staging: &Staging, key: String) -> Result<Redirect> {
    let Run { app, form, held, readable, .. } = run(app, staging, key, None).await?;
    let Some(Readable { mined, log_name, .. }) = readable else {
        // That page says what went wrong.
        return Ok(Redirect::to(&format!("/mine?upload={}", held.key)));
    };
    let name = format!("{} of {log_name}", mined.miner);
    let json = app.compute(move || mined.write(Target::Json)).await??;
    let mut upload = Upload::default();
    upload.add_file("model", NamedFile::new(name, json));
    upload.fields = options_for_new_traces(&form.fields);
    upload.fields.add(CARRIED, true);
    staging.show_at(path, &app, upload)
}

/// New traces most likely come from where the log did, so they are read in the same way.
fn options_for_new_traces(of_log: &Fields) -> Fields {
    let mut fields = Fields::default();
    for option in READ_OPTIONS.iter() {
        fields.add(format!("{}{}", CHECKED_TRACES.prefix, option.name), of_log.get(option.name));
    }
    fields
}
