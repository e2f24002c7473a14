//! The explorer's front page, and its glossary.

use askama::Template;
use askama_web::WebTemplate;

use super::{TABS, parts};
use crate::benchmark::explorer::{Exhibit, Gallery, Lesson, Settings, View, WEIGHTS};
use crate::server::app::{App, AppError, Lane};
use crate::web::error::Result;
use crate::web::pages::markdown::to_html;
use crate::web::pages::wording;

#[derive(Template, WebTemplate)]
#[template(path = "explore/gallery.html")]
pub(in crate::web::pages) struct GalleryPage {
    gallery: &'static Gallery,
}

impl GalleryPage {
    /// Each kind of block that a class has, with its chance.
    fn chances(&self, exhibit: &Exhibit) -> Vec<(&'static str, f64)> {
        let titles = WEIGHTS.iter().filter_map(|name| Settings::new(View::Program).control(name));
        let all = titles.map(|control| control.title).zip(exhibit.preset.probabilities);
        all.filter(|&(_, chance)| chance > 0.0).collect()
    }
}

pub(in crate::web::pages) async fn gallery(app: App) -> Result<GalleryPage> {
    let gallery = app.compute_in(Lane::Explorer, Gallery::get).await?;
    Ok(GalleryPage { gallery: gallery.map_err(|cause| AppError::Internal(cause.to_string()))? })
}

#[derive(Template, WebTemplate)]
#[template(path = "explore/glossary.html")]
pub(in crate::web::pages) struct Glossary {
    html: String,
}

pub(in crate::web::pages) async fn glossary() -> Glossary {
    // What comes before the first term is for readers of the manual.
    let text = include_str!("../../../../docs/glossary.md");
    Glossary { html: to_html(&text[text.find("\n## ").unwrap_or(0)..], |to| Some(to.to_owned())) }
}
