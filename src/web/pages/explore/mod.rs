//! The explorer's pages. A view is one form, whose query is all its state.

mod gallery;
mod learner;
mod merges;
mod miner;
mod parts;
mod program;
mod save;
mod strategies;
mod write;

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::RawQuery;
use axum::response::Response;

pub(super) use gallery::{gallery, glossary};
pub(super) use save::save;

use super::form::Form;
use super::wording;
use crate::base::diagnostic::quoted;
use crate::benchmark::explorer::{
    self, Control, Lesson, Refusal, Settings, Specimen, View, WEIGHTS,
};
use crate::mining::programs::{PRESETS, Preset};
use crate::server::app::{App, Lane};
use crate::web::error::{Problem, Result};
use crate::web::extract::Path;

/// Each view with its path and its title.
const TABS: [(View, &str, &str); 6] = [
    (View::Program, "/explore/program", "Program"),
    (View::Strategies, "/explore/strategies", "Strategies"),
    (View::Miner, "/explore/miner", "Miner"),
    (View::Merges, "/explore/merges", "KTail's merges"),
    (View::Write, "/explore/write", "Write your own"),
    (View::Learner, "/explore/learner", "Active learner"),
];
/// All that a lesson is about happens at the low end of its sliders.
const MOST_IN_LESSONS: u32 = 12;
const SIZES: [&str; 4] = ["objects", "depth", "children", "length"];

#[derive(Template, WebTemplate)]
#[template(path = "explore/page.html")]
struct Page {
    settings: Settings,
    /// The lesson that is shown, with its number from 1.
    lesson: Option<(usize, &'static Lesson)>,
    scene: Scene,
    /// The form that saves a written program.
    form: Form,
}

/// What the settings give.
struct Scene {
    html: explorer::Result<String>,
    /// As a spec names it, for a generated program.
    class: Option<String>,
    /// What the editor shows.
    code: String,
}

impl Scene {
    fn new(settings: &Settings) -> Self {
        let budget = &explorer::budget();
        let code = settings.text("code");
        let specimen = match settings.view() {
            View::Learner => {
                return Self { html: learner::render(settings, budget), class: None, code };
            }
            _ => Specimen::new(settings, budget),
        };
        let render = match settings.view() {
            View::Strategies => strategies::render,
            View::Miner => miner::render,
            View::Merges => merges::render,
            View::Write => write::render,
            View::Program | View::Learner => program::render,
        };
        let generated = specimen.as_ref().ok().filter(|_| code.is_empty());
        Self {
            class: generated.and_then(|specimen| specimen.class.clone()),
            code: generated.map_or(code, Specimen::pseudocode),
            html: specimen.and_then(|specimen| render(&specimen, settings, budget)),
        }
    }
}

impl Page {
    async fn respond(
        app: &App,
        settings: Settings,
        lesson: Option<(usize, &'static Lesson)>,
        form: Form,
    ) -> Result<Response> {
        let (scene, settings) =
            app.compute_in(Lane::Explorer, move || (Scene::new(&settings), settings)).await?;
        Ok(form.respond(|form| {
            let page = Self { settings, lesson, scene, form };
            ([("HX-Replace-Url", page.settings.address(&page.path()))], page)
        }))
    }

    fn tab(&self) -> (View, &'static str, &'static str) {
        TABS.into_iter().find(|tab| tab.0 == self.settings.view()).unwrap_or(TABS[0])
    }

    fn path(&self) -> String {
        match self.lesson {
            Some((_, lesson)) => format!("/explore/lessons/{}", lesson.slug),
            None => self.tab().1.to_owned(),
        }
    }

    /// Each title, with its address and whether it is this one.
    fn tabs(&self) -> [(&'static str, String, bool); 6] {
        TABS.map(|(view, path, title)| {
            (title, self.settings.carried_to(view).address(path), view == self.settings.view())
        })
    }

    fn controls(&self, names: &[&str]) -> Vec<Control> {
        names.iter().filter_map(|name| self.settings.control(name)).collect()
    }

    /// Those that are not about the program.
    fn own_controls(&self) -> Vec<Control> {
        if let Some((_, lesson)) = self.lesson {
            let controls = lesson.controls.iter().filter_map(|name| self.settings.control(name));
            return controls
                .map(|it| Control { most: it.most.min(MOST_IN_LESSONS), ..it })
                .collect();
        }
        self.controls(match self.settings.view() {
            View::Program => &["strategy", "traces"],
            View::Strategies => &["traces"],
            View::Miner if self.settings.miner().contains(':') => {
                &["miner", "k", "traces", "strategy", "negatives"]
            }
            View::Miner => &["miner", "traces", "strategy", "negatives"],
            View::Merges => &["k", "traces", "strategy"],
            View::Write => &[],
            View::Learner => &["machine", "learner", "oracle"],
        })
    }

    fn program_controls(&self) -> Vec<Control> {
        match self.settings.has_code() {
            true => self.controls(&["length"]),
            false => self.controls(&[&WEIGHTS[..], &SIZES].concat()),
        }
    }

    fn has_program_panel(&self) -> bool {
        self.lesson.is_none() && ![View::Write, View::Learner].contains(&self.settings.view())
    }

    /// Each with whether the program is drawn from it.
    fn classes(&self) -> impl Iterator<Item = (&'static Preset, bool)> {
        let is_preset =
            !self.settings.has_code() && !WEIGHTS.iter().any(|it| self.settings.is_changed(it));
        PRESETS.iter().map(move |it| (it, is_preset && it.name == self.settings.text("class")))
    }

    /// For an error in a written program: its line, and the blanks up to its column.
    fn faulty_line(&self) -> Option<(&str, String)> {
        let Err(Refusal::Invalid(error)) = &self.scene.html else { return None };
        let line = self.scene.code.lines().nth(error.line? as usize - 1)?;
        let before = line.chars().take(error.column? as usize - 1);
        Some((line, before.map(|c| if c == '\t' { c } else { ' ' }).collect()))
    }
}

pub(super) async fn view(
    app: App,
    Path(name): Path<String>,
    RawQuery(query): RawQuery,
) -> Result<Response> {
    let tab = TABS.into_iter().find(|(_, path, _)| path.strip_prefix("/explore/") == Some(&name));
    let (view, ..) = tab
        .ok_or_else(|| Problem::not_found(format!("the explorer has no view {}", quoted(&name))))?;
    let settings = Settings::new(view).with_query(&query.unwrap_or_default())?;
    Page::respond(&app, settings, None, Form::default()).await
}

pub(super) async fn lesson(
    app: App,
    Path(slug): Path<String>,
    RawQuery(query): RawQuery,
) -> Result<Response> {
    let found = (1..).zip(Lesson::all()).find(|(_, lesson)| lesson.slug == slug);
    let (number, lesson) =
        found.ok_or_else(|| Problem::not_found(format!("there is no lesson {}", quoted(&slug))))?;
    let settings = lesson.settings()?.with_query(&query.unwrap_or_default())?;
    Page::respond(&app, settings, Some((number, lesson)), Form::default()).await
}
