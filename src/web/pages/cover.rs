//! One cover: its automaton, the three ways on from it, and its suites.

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::extract::RawQuery;
use axum::response::{IntoResponse, Redirect, Response};

use super::drawing::Drawing;
use super::form::Form;
use super::news::{News, RecentNews, Replayed};
use super::wording;
use super::work::to_page;
use crate::benchmark::report::Marks;
use crate::benchmark::report::charts::Size;
use crate::benchmark::report::charts::pareto;
use crate::formal::cover::wording as words;
use crate::formal::cover::{Front, Suite, Summary};
use crate::formal::eventb::Step;
use crate::server::app::{App, CoverJob, Status, Work};
use crate::web::error::{Problem, Result};
use crate::web::extract::Path;
use crate::web::fields::Fields;

const TESTS_SHOWN: usize = 100;

#[derive(Template, WebTemplate)]
#[template(path = "cover.html")]
struct CoverPage {
    job: CoverJob,
    /// Whether the viewer may have its project, which all that goes on from it needs.
    shows_sources: bool,
    form: Form,
    shown: Option<Shown>,
    replayed: Option<Replayed>,
    live: Vec<String>,
}

struct Shown {
    summary: Summary,
    drawing: Drawing,
    suite: Suite,
    /// The Pareto front for the suite's kind of coverage, with its chart.
    front: Option<(Front, String)>,
}

impl CoverPage {
    /// Whether the form that was sent is the one that replays a suite, far down the page.
    fn is_of_replay(&self) -> bool {
        !self.form.get("system").is_empty() && self.shown.is_some() && self.shows_sources
    }

    fn refinements(&self) -> Vec<&str> {
        let direct = self
            .job
            .machines
            .iter()
            .filter(|machine| machine.refines.as_ref() == Some(&self.job.name));
        direct.map(|machine| machine.name.as_str()).collect()
    }
}

pub(super) async fn show(
    app: App,
    Extension(recent): Extension<RecentNews>,
    Path(id): Path<i64>,
    RawQuery(query): RawQuery,
) -> Result<Response> {
    let fields = Fields::parse(query.unwrap_or_default().as_bytes());
    let replayed = match recent.get(&app, fields.get("news")) {
        Some(News::Replayed(replayed)) => Some(replayed),
        _ => None,
    };
    page(&app, id, Form::new(fields), replayed).await
}

/// The form's `suite` and `model` choose the suite, and the state in focus.
pub(super) async fn page(
    app: &App,
    id: i64,
    form: Form,
    replayed: Option<Replayed>,
) -> Result<Response> {
    let job = app.cover(id).await?;
    let mut shown = None;
    if job.status == Status::Done {
        let result = app.cover_result(&job).await?;
        let name = form.fields.get_or("suite", "event");
        let suite = name
            .parse()
            .and_then(|name| result.suite(&name))
            .map_err(|error| Problem::not_found(error.message))?;
        let focus = form.get("model").parse().ok();
        let automaton = result.table.automaton();
        let drawing =
            Drawing::marked("model", "Without the sink", &automaton, focus, &Marks::default());
        let summary = result.summary;
        let front = summary
            .coverage
            .iter()
            .find(|front| suite.name.starts_with(&front.coverage.to_string()));
        let link = |name: &str| Some(format!("/covers/{id}?suite={name}#suites"));
        let front = front.map(|front| (front.clone(), pareto(Size::Screen, &summary, front, link)));
        shown = Some(Shown {
            drawing: drawing.with_download(&format!("/api/v1/covers/{id}")),
            summary,
            suite,
            front,
        });
    }
    let live = app.live_systems().unwrap_or_default();
    let shows_sources = app.shows_sources(&job).await?;
    Ok(form.respond(|form| CoverPage { job, shows_sources, form, shown, replayed, live }))
}

pub(super) async fn replay(
    app: App,
    Extension(recent): Extension<RecentNews>,
    Path(id): Path<i64>,
    fields: Fields,
) -> Result<Response> {
    let job = app.cover(id).await?;
    let tested = async {
        let suite = app.cover_result(&job).await?.suite(&fields.get("suite").parse()?);
        let suite = suite.map_err(|error| error.in_field("suite"))?;
        app.test_suite(&job, suite, fields.get("system")).await
    };
    let mut report = match tested.await {
        Ok(report) => report,
        Err(error) => return page(&app, id, Form::refused(fields, error)?, None).await,
    };
    let replayed = Replayed {
        verdict: words::replay_verdict(report.tests, &report.failures),
        warnings: report.warnings,
        failure_count: report.failures.len(),
        first_failures: report.failures.drain(..).take(TESTS_SHOWN).collect(),
    };
    let query = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(["suite", "system"].map(|name| (name, fields.get(name))))
        .append_pair("news", &recent.hold(&app, News::Replayed(replayed))?)
        .finish();
    Ok(Redirect::to(&format!("/covers/{id}?{query}#replay")).into_response())
}

pub(super) async fn add_to_library(app: App, Path(id): Path<i64>) -> Result<Redirect> {
    Ok(to_page(Work::Library, app.add_machine_to_library(&app.cover(id).await?).await?.id))
}
