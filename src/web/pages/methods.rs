//! The definition of a built-in miner, from its page in the manual.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::Path;
use rust_embed::Embed;

use super::markdown::to_html;
use crate::diagnostic::quoted;
use crate::miners::MINERS;
use crate::web::error::{Problem, Result};

#[derive(Embed)]
#[folder = "docs/miners"]
struct Manual;

#[derive(Template, WebTemplate)]
#[template(path = "method.html")]
pub(super) struct MethodPage {
    name: &'static str,
    html: String,
}

pub(super) async fn show(Path(name): Path<String>) -> Result<MethodPage> {
    let known = MINERS.iter().map(|kind| kind.description.name).find(|known| *known == name);
    let found = known.and_then(|name| Some((name, Manual::get(&format!("{name}.md"))?)));
    let (name, file) = found.ok_or_else(|| {
        Problem::not_found(format!("there is no built-in miner {}", quoted(&name)))
    })?;
    // The manual's pages link to each other as files.
    let html =
        to_html(&String::from_utf8_lossy(&file.data), |to| to.trim_end_matches(".md").to_owned());
    Ok(MethodPage { name, html })
}
