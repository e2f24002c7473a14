//! Cross-checking two systems at once, for the page and the API alike. Nothing is stored.

use std::time::{Duration, Instant};

use super::equivalence::is_on;
use super::sources::{SOURCES, SideFields};
use super::upload::Upload;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::experiment::{ExampleMachine, Limits};
use crate::benchmark::report::crosscheck::warnings;
use crate::learning::{DEFAULT_LEARNER, DEFAULT_ORACLE};
use crate::models::equivalence::CompareError;
use crate::models::formats::Reading;
use crate::processes::crosscheck::{Findings, Inputs, Learned, Schedule, crosscheck};
use crate::processes::live::{Method, Subject};
use crate::server::app::{App, AppError, Lane, Lease};

/// Someone is waiting for the answer. The memory is that of each system.
const LIMITS: Limits = Limits { seconds: 30.0, megabytes: 512 };
/// Waiting for a live system takes no CPU time, so it has a limit of its own.
const LIVE_TIME: Duration = Duration::from_secs(120);

pub(super) struct Outcome {
    pub findings: Findings,
    /// The names of the two systems.
    pub titles: [String; 2],
    /// The learned models as DOT.
    pub models: [Option<String>; 2],
    pub warnings: Vec<String>,
}

enum Chosen {
    File,
    Model(String, Box<Reading>),
    Example(&'static ExampleMachine),
    Live(String, Lease),
}

pub(super) async fn check(app: &App, upload: Upload) -> Result<Outcome, AppError> {
    let fields = &upload.fields;
    let method = Method::choose(
        fields.get_or("learner", DEFAULT_LEARNER),
        fields.get_or("oracle", DEFAULT_ORACLE),
        fields.number_or("seed", "a whole number, 0 or more", 1)?,
    )?;
    let lines = fields.get("input").lines().filter(|line| !line.trim().is_empty());
    let wanted = Inputs {
        chosen: lines.map(String::from).collect(),
        shared: is_on(&upload, "shared_inputs")?,
        stages: fields.get("stages").to_owned(),
    };
    let [a, b] = SOURCES.map(|source| fields.get(source.system).trim());
    if a == b && a.starts_with("live:") {
        let message = "one live system cannot be both A and B";
        return Err(Diagnostic::new(message).in_field(SOURCES[1].system).into());
    }
    let is_live = [a, b].iter().any(|system| system.starts_with("live:"));
    let app = &app.holding_turn(Lane::of_mining(is_live)).await?;
    let chosen =
        [choose(app, &upload, &SOURCES[0]).await?, choose(app, &upload, &SOURCES[1]).await?];
    let work = move || run(&chosen, &upload, &wanted, &method);
    Ok(app.compute(work).await??)
}

/// After a reload, the check before may need a moment to let go.
async fn lease(app: &App, name: &str) -> Result<Lease, AppError> {
    let patience = Instant::now() + Duration::from_secs(1);
    loop {
        match app.lease(name) {
            Err(AppError::Conflict(_)) if Instant::now() < patience => {}
            result => return result,
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

async fn choose(app: &App, upload: &Upload, source: &SideFields) -> Result<Chosen, AppError> {
    let refuse = |message: String| AppError::from(Diagnostic::new(message).in_field(source.system));
    let in_field = |error| match error {
        AppError::NotFound(message) => refuse(message),
        other => other,
    };
    let text = upload.fields.get(source.system).trim();
    match text.split_once(':') {
        None if text.is_empty() => Ok(Chosen::File),
        Some(("example", name)) => (ExampleMachine::find(name).map(Chosen::Example))
            .ok_or_else(|| refuse(format!("there is no example {}", quoted(name)))),
        Some(("live", name)) => {
            Ok(Chosen::Live(name.into(), lease(app, name).await.map_err(in_field)?))
        }
        Some(("library", id)) => {
            let id = super::fields::number(source.system, id, "the number of a library item")?;
            let item = app.item(id).await.map_err(in_field)?;
            let reading = app.reading(&item, upload.options(source.prefix)?.kind).await?;
            let reading = reading.and_then(Reading::into_machine);
            let reading = reading.map_err(|e| refuse(format!("{}: {e}", quoted(&item.name))))?;
            Ok(Chosen::Model(item.name, Box::new(reading)))
        }
        _ => Err(refuse(format!(
            "expected `example:NAME`, `library:ID` or `live:NAME`, not {}",
            quoted(text)
        ))),
    }
}

fn run(
    chosen: &[Chosen; 2],
    upload: &Upload,
    wanted: &Inputs,
    method: &Method,
) -> Result<Outcome, Diagnostic> {
    let end = Instant::now() + LIVE_TIME;
    let mut notes = Vec::new();
    let (title_a, a) = open(&chosen[0], upload, &SOURCES[0], end, &mut notes)?;
    let (title_b, b) = open(&chosen[1], upload, &SOURCES[1], end, &mut notes)?;
    let mut subjects = [a, b];
    let schedule = Schedule::new(&subjects, wanted)?;
    let budget = LIMITS.start();
    let findings = crosscheck(&mut subjects, &schedule, method, &budget, |_| {});
    let findings = findings.map_err(|error| match error {
        CompareError::Refused(diagnostic) => diagnostic,
        CompareError::Exhausted(reason) => Diagnostic::new(reason.to_string()),
    })?;
    notes.extend(warnings(&findings));
    if findings.failure.as_ref().is_some_and(|f| f.limit.is_some() || Instant::now() >= end) {
        notes.push(format!(
            "the server allows {} CPU seconds, {} MB a system, and {} seconds on live systems; \
             `minerbench crosscheck` can take any amount",
            LIMITS.seconds,
            LIMITS.megabytes,
            LIVE_TIME.as_secs()
        ));
    }
    let models = findings.systems.each_ref().map(Learned::dot);
    Ok(Outcome { findings, titles: [title_a, title_b], models, warnings: notes })
}

/// The system, with its name.
fn open(
    chosen: &Chosen,
    upload: &Upload,
    source: &SideFields,
    end: Instant,
    warnings: &mut Vec<String>,
) -> Result<(String, Subject), Diagnostic> {
    let mut model = |title: &str, reading: Reading| {
        warnings.extend(reading.warnings.iter().map(|warning| format!("{title}: {warning}")));
        Subject::machine(reading)
    };
    let (title, field, subject) = match (chosen, upload.files(source.file)) {
        (Chosen::File, [file]) => {
            let reading = upload.read(source.file, source.prefix, Ok)?;
            (&*file.path, source.file, model(&file.path, reading))
        }
        (Chosen::File, _) => {
            return Err(Diagnostic::new("choose a system, or one file").in_field(source.file));
        }
        (Chosen::Model(name, reading), _) => {
            (&**name, source.system, model(name, (**reading).clone()))
        }
        (Chosen::Example(found), _) => (found.name, source.system, Subject::model(&found.mealy())),
        (Chosen::Live(name, lease), _) => {
            (&**name, source.system, lease.connect(end).map(Subject::from))
        }
    };
    Ok((title.to_owned(), subject.map_err(|error| error.in_field(field))?))
}
