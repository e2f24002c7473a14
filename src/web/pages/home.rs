//! The home page, with its ready-made experiments.

use askama::Template;
use askama_web::WebTemplate;
use axum::response::Redirect;

use super::experiments::{Listed, ReplayMark, to_results};
use super::wording;
use crate::base::diagnostic::quoted;
use crate::benchmark::experiment::{EXAMPLES, Example, Plan};
use crate::mining::programs::{PRESETS, Preset};
use crate::server::app::App;
use crate::web::error::{Problem, Result};
use crate::web::extract::Path;

#[derive(Template, WebTemplate)]
#[template(path = "home.html")]
pub(super) struct Home {
    examples: Vec<(&'static Example, Plan)>,
    classes: &'static [Preset],
    experiments: Vec<Listed>,
}

impl Home {
    fn is_live(&self) -> bool {
        self.experiments.iter().any(|listed| listed.experiment.status.is_active())
    }
}

pub(super) async fn show(app: App) -> Result<Home> {
    let mut examples = Vec::new();
    for example in EXAMPLES {
        examples.push((example, app.outline(example.spec()?).await?));
    }
    let experiments = Listed::all(&app, app.experiments(None, 3).await?.items).await?;
    Ok(Home { examples, classes: PRESETS, experiments })
}

pub(super) fn example(slug: &str) -> Result<&'static Example> {
    Example::find(slug)
        .ok_or_else(|| Problem::not_found(format!("there is no example {}", quoted(slug))))
}

pub(super) async fn run_example(app: App, Path(slug): Path<String>) -> Result<Redirect> {
    Ok(to_results(&app.submit(example(&slug)?.spec()?, None).await?))
}
