//! The pages that a person gets in the place of what they asked for.

use askama::Template;

#[derive(Template)]
#[template(path = "error.html")]
pub(super) struct ErrorPage {
    pub status: u16,
    pub title: &'static str,
    pub message: String,
    /// The page with the link or the form that led here.
    pub came_from: Option<String>,
    /// Whether the same request may well succeed later.
    pub may_pass: bool,
    pub is_form: bool,
}

/// The answer to a form that was sent after its session had ended. It stands at the form's address,
/// so the browser keeps all that was sent, files included, and reloading sends it again.
#[derive(Template)]
#[template(path = "login_again.html")]
pub(super) struct LoginAgain;
