//! The form for a new experiment. With a few more fields it makes a challenge.

use askama::Template;
use askama_web::WebTemplate;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::challenges::competition_fields::with_competition;
use super::form::Form;
use super::pairing::Pairing;
use super::spec_fields::{Group, from_spec, groups, has_learners, to_spec};
use super::suite_choices::SuiteChoices;
use super::work::to_page;
use super::{home, wording};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Parameter, spelled_out};
use crate::benchmark::challenge::{ChallengeSpec, USUAL_SYMBOLS};
use crate::benchmark::experiment::{Plan, RANDOM_MACHINES, Spec, SystemInfo};
use crate::benchmark::suite;
use crate::learning::{DEFAULT_LEARNER, DEFAULT_ORACLE, choose_oracle};
use crate::mining::programs::{CLASS_PARAMETERS, PRESETS};
use crate::processes::external::Role;
use crate::server::app::{App, AppError, Item, Work};
use crate::web::error::Result;
use crate::web::extract::Query;
use crate::web::fields::Fields;

pub(super) const ITEMS_OFFERED: u32 = 500;

#[derive(Template, WebTemplate)]
#[template(path = "spec_form.html")]
struct SpecForm {
    form: Form,
    is_challenge: bool,
    has_learners: bool,
    groups: [Group; 4],
    /// Each with what `systems` calls it.
    items: Vec<(String, Item)>,
    pairing: Pairing,
    suites: SuiteChoices,
    /// The names of the systems that a copy is without, since the library does not have them.
    lacking: Vec<String>,
    size: Size,
}

impl SpecForm {
    /// What the addresses of the form and of its result begin with.
    fn place(&self) -> Work {
        if self.is_challenge { Work::Challenges } else { Work::Experiments }
    }

    fn own_class_inputs(&self) -> impl Iterator<Item = (String, &'static Parameter)> {
        CLASS_PARAMETERS.iter().map(|parameter| (format!("own.{}", parameter.name), parameter))
    }
}

/// The number of trials or instances with any caveat on the miners, or what stands in the way.
#[derive(Template, WebTemplate)]
#[template(path = "spec_size.html")]
pub(super) enum Size {
    #[template(block = "trials")]
    Trials { plan: Box<Plan>, caveat: Option<String> },
    #[template(block = "instances")]
    Instances { count: u64, caveat: Option<String> },
    #[template(block = "refused")]
    Refused { form: Box<Form> },
}

fn is_challenge(fields: &Fields) -> bool {
    fields.has("challenge", "true")
}

fn to_challenge(fields: &Fields, spec: Spec) -> std::result::Result<ChallengeSpec, Diagnostic> {
    let challenge = ChallengeSpec {
        symbols: fields.optional_number("symbols", "a whole number")?,
        clients: spec.has_learners().then(|| fields.has("clients", "true")),
        spec,
        description: fields.get("description").trim().to_owned(),
        hidden: !fields.has("open", "true"),
        competition: None,
    };
    with_competition(challenge, fields)
}

async fn offered(app: &App, has_learners: bool) -> std::result::Result<[Group; 4], AppError> {
    let uploaded = app.miners_by_name(ITEMS_OFFERED).await?;
    Ok(groups(&uploaded, |miner| crate::web::viewer().owns(&miner.ownership), has_learners))
}

async fn size(app: &App, form: &Form) -> Result<Size> {
    let fields = &form.fields;
    let measured = async {
        let plan =
            app.outline(to_spec(&offered(app, has_learners(fields)).await?, fields)?).await?;
        let caveat = plan.caveat_on_negatives();
        Ok::<_, AppError>(match is_challenge(fields) {
            true => Size::Instances {
                count: to_challenge(fields, plan.spec().clone())?.instance_count(&plan)?,
                caveat,
            },
            false => Size::Trials { plan: Box::new(plan), caveat },
        })
    };
    match measured.await {
        Ok(_) if form.problem.is_some() => Ok(Size::Refused { form: Box::new(form.clone()) }),
        Ok(size) => Ok(size),
        Err(error) => {
            Ok(Size::Refused { form: Box::new(Form::refused(Fields::default(), error)?) })
        }
    }
}

async fn page(app: &App, form: Form, lacking: Vec<String>) -> Result<Response> {
    app.writer()?;
    let is_challenge = is_challenge(&form.fields);
    let mut items = app.items(None, ITEMS_OFFERED).await?.items;
    for id in form
        .fields
        .all("systems")
        .filter_map(|entry| entry.strip_prefix("library:")?.parse().ok())
        .take(100)
    {
        if !items.iter().any(|item| item.id == id) {
            items.extend(app.item(id).await.ok());
        }
    }
    let has_learners = has_learners(&form.fields);
    items.retain(|item| !has_learners || item.kind() != "traces");
    let items =
        Vec::from_iter(items.into_iter().map(|item| (format!("library:{}", item.id), item)));
    let pairing = Pairing::new(&form.fields, &items);
    let (size, groups) = (size(app, &form).await?, offered(app, has_learners).await?);
    let suites = SuiteChoices::new(app, &form.fields, has_learners);
    Ok(form.respond(|form| SpecForm {
        form,
        is_challenge,
        has_learners,
        groups,
        items,
        pairing,
        suites,
        lacking,
        size,
    }))
}

/// What the form starts from.
#[derive(Deserialize)]
pub(super) struct StartingPoint {
    example: Option<String>,
    suite: Option<String>,
    class: Option<String>,
    from: Option<i64>,
    item: Option<i64>,
    miner: Option<i64>,
    #[serde(default)]
    learners: bool,
}

fn starter(name: &str, programs: Option<u32>) -> Spec {
    Spec {
        name: name.to_owned(),
        classes: PRESETS.iter().map(|preset| preset.name.to_owned()).collect(),
        programs,
        miners: ["ktail:k=2", "ktail:k=3", "ktail:k=5"].map(String::from).into(),
        ..Spec::default()
    }
}

/// A log alone gets one pass over its folds. Real logs are varied, so a large k only remembers them.
fn starter_on_log(SystemInfo { log, log_traces, .. }: &SystemInfo) -> Spec {
    let folds = Spec::default().folds;
    let rounds = log_traces.map_or(folds, |traces| traces.min(folds as usize) as u32);
    let measures =
        [("length", log.has_reference), ("held-out", log.has_test || !log.has_reference)];
    let measures = measures.into_iter().filter(|&(_, applies)| applies);
    Spec {
        programs: log.is_cross_validated().then_some(rounds),
        miners: ["auto", "ktail:k=1", "ktail:k=2", "markov"].map(String::from).into(),
        measures: measures.map(|(name, _)| name.to_owned()).collect(),
        ..Spec::default()
    }
}

/// The default oracle with its parameters spelled out, as its box says it.
fn usual_oracle() -> String {
    choose_oracle(DEFAULT_ORACLE).map_or(DEFAULT_ORACLE.to_owned(), |choice| choice.complete)
}

fn starter_of_learners() -> Spec {
    Spec {
        classes: vec![spelled_out(
            RANDOM_MACHINES.name,
            RANDOM_MACHINES.parameters.iter().map(|it| (it.name, it.default)),
        )],
        programs: Some(20),
        learners: ["lsharp", "ttt", "kv"].map(String::from).into(),
        oracles: vec![usual_oracle(), "perfect".to_owned()],
        ..Spec::default()
    }
}

pub(super) async fn new_experiment(
    app: App,
    Query(source): Query<StartingPoint>,
) -> Result<Response> {
    let blank = starter(&Spec::default().name, Spec::default().programs);
    let mut lacking = Vec::new();
    let spec = match source {
        StartingPoint { from: Some(id), .. } => {
            let experiment = app.experiment(id).await?;
            let mut systems = Vec::new();
            for (system, entry) in experiment.systems.iter().zip(&experiment.spec.systems) {
                match app.entry_for(system, entry).await? {
                    Some(entry) => systems.push(entry),
                    None => lacking.push(system.name.clone()),
                }
            }
            Spec { systems, ..with_parameters(&experiment.plan()?) }
        }
        StartingPoint { example: Some(slug), .. } => {
            spelled_for_form(&app, home::example(&slug)?.spec()?).await?
        }
        StartingPoint { suite: Some(name), .. } => {
            spelled_for_form(&app, suite::starter(suite::find(&name)?)?).await?
        }
        StartingPoint { item: Some(id), .. } => {
            let item = app.item(id).await?;
            let blank = match app.info_of_item(&item).await? {
                info if info.is_machine => starter_of_learners(),
                info if info.log_traces.is_some() => starter_on_log(&info),
                _ => blank,
            };
            Spec {
                name: item.name,
                classes: Vec::new(),
                systems: vec![format!("library:{id}").into()],
                ..blank
            }
        }
        StartingPoint { miner: Some(id), .. } => {
            let version = app.miner(id).await?.version;
            let defaults = version
                .manifest
                .parameters
                .iter()
                .flatten()
                .map(|(name, setting)| (name, &setting.default));
            let (own, name) = (spelled_out(&version.full_name(), defaults), &version.manifest.name);
            match version.manifest.kind {
                Role::Oracle => Spec {
                    name: format!("{name} against {DEFAULT_ORACLE}"),
                    learners: vec![DEFAULT_LEARNER.to_owned()],
                    oracles: vec![usual_oracle(), own],
                    ..starter_of_learners()
                },
                Role::Learner => Spec {
                    name: format!("{name} against L#"),
                    learners: vec!["lsharp".to_owned(), own],
                    ..starter_of_learners()
                },
                Role::Miner => Spec {
                    name: format!("{name} against KTail"),
                    programs: Some(20),
                    miners: vec!["ktail:k=3".to_owned(), own],
                    ..blank
                },
            }
        }
        StartingPoint { class: Some(class), .. } => Spec { classes: vec![class], ..blank },
        StartingPoint { learners: true, .. } => starter_of_learners(),
        _ => blank,
    };
    let fields = from_spec(&offered(&app, spec.has_learners()).await?, &spec);
    page(&app, Form::new(fields), lacking).await
}

/// Parameters are spelled out, since each has an input. Classes stay as short as they were written.
fn with_parameters(plan: &Plan) -> Spec {
    let Spec { classes, traces, max_length, .. } = plan.spec_to_edit();
    Spec { classes, traces, max_length, ..plan.complete_spec() }
}

/// As [`with_parameters`], for a ready-made spec. A whole suite stays one entry.
async fn spelled_for_form(app: &App, spec: Spec) -> Result<Spec> {
    app.writer()?;
    let systems = spec.systems.clone();
    Ok(Spec { systems, ..with_parameters(&app.outline(spec).await?) })
}

pub(super) async fn new_challenge(
    app: App,
    Query(StartingPoint { learners, .. }): Query<StartingPoint>,
) -> Result<Response> {
    let name = "Untitled challenge";
    let spec = if learners {
        Spec {
            name: name.to_owned(),
            // Hidden machines are compared in groups of five, and a test of three needs seven groups.
            programs: Some(40),
            oracles: vec![usual_oracle()],
            ..starter_of_learners()
        }
    } else {
        starter(name, Some(10))
    };
    let mut fields = from_spec(&offered(&app, learners).await?, &spec);
    fields.add("challenge", true);
    if learners {
        fields.add("symbols", USUAL_SYMBOLS);
        fields.add("clients", true);
    }
    page(&app, Form::new(fields), Vec::new()).await
}

pub(super) async fn preview(app: App, fields: Fields) -> Result<Size> {
    size(&app, &Form::new(fields)).await
}

pub(super) async fn submit(app: App, fields: Fields) -> Result<Response> {
    let created = async {
        let spec = to_spec(&offered(&app, has_learners(&fields)).await?, &fields)?;
        Ok(match is_challenge(&fields) {
            true => to_page(
                Work::Challenges,
                app.create_challenge(to_challenge(&fields, spec)?).await?.id,
            ),
            false => to_page(Work::Experiments, app.submit(spec, None).await?.id),
        })
    };
    match created.await {
        Ok(redirect) => Ok(redirect.into_response()),
        Err(error) => page(&app, Form::refused(fields, error)?, Vec::new()).await,
    }
}
