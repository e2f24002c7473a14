//! The manual, as pages.

use askama::Template;
use askama_web::WebTemplate;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

use super::markdown::to_html;
use crate::base::diagnostic::quoted;
use crate::mining::miners::MINERS;
use crate::web::error::{Problem, Result};
use crate::web::extract::Path;

#[derive(Embed)]
#[folder = "docs"]
struct Manual;

#[derive(Template, WebTemplate)]
#[template(path = "manual.html")]
pub(super) struct ManualPage {
    title: String,
    /// If the page defines a built-in miner.
    miner: Option<String>,
    html: String,
}

pub(super) async fn contents() -> Result<ManualPage> {
    render("README", None)
}

pub(super) async fn page(Path(name): Path<String>) -> Result<Response> {
    match Manual::get(&name).filter(|_| is_picture(&name)) {
        Some(file) => {
            let kind = [(CONTENT_TYPE, file.metadata.mimetype().to_owned())];
            Ok((kind, file.data).into_response())
        }
        None => Ok(render(&name, None)?.into_response()),
    }
}

fn is_picture(name: &str) -> bool {
    name.ends_with(".png") || name.ends_with(".svg")
}

pub(super) async fn miner(Path(name): Path<String>) -> Result<ManualPage> {
    render(&format!("miners/{name}"), Some(name.clone()))
        .map_err(|_| Problem::not_found(format!("there is no built-in miner {}", quoted(&name))))
}

fn render(path: &str, miner: Option<String>) -> Result<ManualPage> {
    let file = Manual::get(&format!("{path}.md"))
        .ok_or_else(|| Problem::not_found(format!("the manual has no page {}", quoted(path))))?;
    let text = String::from_utf8_lossy(&file.data);
    let title = text.lines().next().unwrap_or_default().replace(['#', '`'], "").trim().to_owned();
    Ok(ManualPage { title, html: to_html(&text, |to| address(to, miner.is_some())), miner })
}

/// The pages link to each other and to pictures as files. Other files of the source are not served.
fn address(target: &str, is_from_miner: bool) -> Option<String> {
    if target.starts_with('#') || target.starts_with("https://") {
        return Some(target.to_owned());
    }
    if is_picture(target) {
        let name = target.trim_start_matches("../");
        return Manual::get(name).map(|_| format!("/manual/{name}"));
    }
    let (path, place) = target.split_once(".md")?;
    let path = match (is_from_miner, path.strip_prefix("../")) {
        (true, None) => format!("miners/{path}"),
        (true, Some(outer)) => outer.to_owned(),
        (false, _) => path.to_owned(),
    };
    match path.split_once('/') {
        None => Some(format!("/manual/{path}{place}")),
        Some(("miners", name)) => Some(format!("/methods/{name}{place}")),
        Some(_) => None,
    }
}
