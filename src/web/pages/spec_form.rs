//! The form for a new experiment. With a few more fields it makes a challenge.

use askama::Template;
use askama_web::WebTemplate;
use axum::response::{IntoResponse, Response};

use super::challenges::competition_fields::with_competition;
use super::form::Form;
use super::held::{MOST_OFFERED, OfferedItems};
use super::pairing::{MORE_SYSTEMS, Pairing, is_table, named_items};
use super::spec_fields::{from_copy, from_spec, has_learners, to_spec};
use super::spec_groups::{Group, groups};
use super::spec_starts::{Start, StartingPoint, starter_of_challenge, starter_of_experiment};
use super::spec_switch::{SWITCH, switched};
use super::suite_choices::SuiteChoices;
use super::wording;
use super::work::to_page;
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Notation, Parameter};
use crate::benchmark::challenge::{ChallengeSpec, USUAL_SYMBOLS};
use crate::benchmark::experiment::{Plan, Spec};
use crate::mining::programs::CLASS_PARAMETERS;
use crate::processes::external::{MinerInfo, Role};
use crate::server::app::{App, AppError, Item, Work};
use crate::web::error::Result;
use crate::web::extract::Query;
use crate::web::fields::Fields;
use crate::web::sources::library_entry;

#[derive(Template, WebTemplate)]
#[template(path = "spec_form.html")]
struct SpecForm {
    form: Form,
    is_challenge: bool,
    has_learners: bool,
    groups: [Group; 4],
    /// Each with what `systems` calls it.
    items: Vec<(String, Item)>,
    /// Whether there are more than the form lists.
    has_older_items: bool,
    has_older_programs: bool,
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
    let uploaded = app.miners_by_name(MOST_OFFERED).await?;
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

/// Writes out each chosen system that has no box, so that it does not drop out of the spec unseen.
fn write_out_systems(fields: &mut Fields, has_box: impl Fn(&str) -> bool) {
    let mut written = Vec::from_iter(fields.lines(MORE_SYSTEMS).map(String::from));
    for entry in fields.take("systems") {
        if has_box(&entry) {
            fields.add("systems", entry);
        } else {
            written.push(entry);
        }
    }
    fields.set(MORE_SYSTEMS, written.join("\n"));
}

async fn page(app: &App, mut form: Form, lacking: Vec<String>) -> Result<Response> {
    app.writer()?;
    let is_challenge = is_challenge(&form.fields);
    let has_learners = has_learners(&form.fields);
    let mut library = OfferedItems::new(app, named_items(&form.fields)).await?;
    library.items.retain(|item| !has_learners || item.kind() != "traces");
    let items = library.items.into_iter().map(|item| (library_entry(item.id), item));
    let items = Vec::from_iter(items);
    let suites = SuiteChoices::new(app, &form.fields, has_learners);
    write_out_systems(&mut form.fields, |entry| {
        is_table(entry) || suites.offers(entry) || items.iter().any(|(other, _)| other == entry)
    });
    let pairing = Pairing::new(&form.fields, &items);
    let size = size(app, &form).await?;
    let groups = offered(app, has_learners).await?;
    let has_older_programs = app.miners(None, MOST_OFFERED).await?.next.is_some();
    Ok(form.respond(|form| SpecForm {
        form,
        is_challenge,
        has_learners,
        groups,
        items,
        has_older_items: library.has_older,
        has_older_programs,
        pairing,
        suites,
        lacking,
        size,
    }))
}

/// Writes out the version of each program whose bare name has come to mean another one, or none.
fn pin_versions(spec: &mut Spec, programs: &[MinerInfo], groups: &[Group; 4]) {
    for MinerInfo { written, version, .. } in programs {
        let full_name = version.full_name();
        let mut meant = groups.iter().filter_map(|group| group.kind_called(written));
        if written.contains('@') || meant.any(|kind| kind.name == full_name) {
            continue;
        }
        let entries = match version.manifest.kind {
            Role::Miner => &mut spec.miners,
            Role::Learner => &mut spec.learners,
            Role::Oracle => &mut spec.oracles,
        };
        let is_own =
            |entry: &&mut String| Notation::parse(entry).is_ok_and(|it| it.name == written);
        for entry in entries.iter_mut().filter(is_own) {
            *entry = entry.replacen(written, &full_name, 1);
        }
    }
}

pub(super) async fn new_experiment(
    app: App,
    Query(point): Query<StartingPoint>,
) -> Result<Response> {
    let Start { mut spec, is_copy, programs, lacking } = Start::at(&app, point).await?;
    let groups = offered(&app, spec.has_learners()).await?;
    pin_versions(&mut spec, &programs, &groups);
    let fields = if is_copy { from_copy(&groups, &spec) } else { from_spec(&groups, &spec) };
    page(&app, Form::new(fields), lacking).await
}

async fn blank_fields(app: &App, is_challenge: bool, learners: bool) -> Result<Fields> {
    let groups = offered(app, learners).await?;
    if !is_challenge {
        return Ok(from_spec(&groups, &starter_of_experiment(learners)));
    }
    let mut fields = from_spec(&groups, &starter_of_challenge(learners));
    fields.add("challenge", true);
    if learners {
        fields.add("symbols", USUAL_SYMBOLS);
        fields.add("clients", true);
    }
    Ok(fields)
}

pub(super) async fn new_challenge(
    app: App,
    Query(StartingPoint { learners, .. }): Query<StartingPoint>,
) -> Result<Response> {
    page(&app, Form::new(blank_fields(&app, true, learners).await?), Vec::new()).await
}

/// Shows the form again, for the side that its button asked for.
async fn switch(app: &App, mut fields: Fields) -> Result<Response> {
    let to_learners = fields.take(SWITCH) == ["learners"];
    if to_learners != has_learners(&fields) {
        let blank = blank_fields(app, is_challenge(&fields), !to_learners).await?;
        let other_blank = blank_fields(app, is_challenge(&fields), to_learners).await?;
        fields = switched(fields, &blank, other_blank);
    }
    page(app, Form::new(fields), Vec::new()).await
}

pub(super) async fn preview(app: App, fields: Fields) -> Result<Size> {
    size(&app, &Form::new(fields)).await
}

pub(super) async fn submit(app: App, fields: Fields) -> Result<Response> {
    if !fields.get(SWITCH).is_empty() {
        return switch(&app, fields).await;
    }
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
