//! A user's own account: storage, tokens and password.

use std::net::SocketAddr;

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::ConnectInfo;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};

use super::form::Form;
use super::wording;
use crate::server::app::{App, Credential, CredentialKind, Submission, User};
use crate::web::error::Result;
use crate::web::extract::Path;
use crate::web::fields::Fields;
use crate::web::identity::session_cookie;

const SUBMISSIONS_SHOWN: u32 = 200;

#[derive(Template, WebTemplate)]
#[template(path = "account.html")]
struct Account {
    form: Form,
    user: User,
    bytes_used: u64,
    tokens: Vec<Credential>,
    submissions: Vec<Submission>,
    news: News,
}

enum News {
    None,
    Token(String),
    PasswordChanged,
}

async fn page(app: &App, form: Form, news: News) -> Result<Response> {
    let (user, bytes_used, tokens) = (
        app.user()?.clone(),
        app.bytes_used().await?,
        app.credentials(CredentialKind::Token).await?,
    );
    let submissions = app.own_submissions(SUBMISSIONS_SHOWN).await?;
    Ok(form.respond(|form| Account { form, user, bytes_used, tokens, submissions, news }))
}

pub(super) async fn show(app: App) -> Result<Response> {
    page(&app, Form::default(), News::None).await
}

pub(super) async fn create_token(app: App, fields: Fields) -> Result<Response> {
    match app.create_token(fields.get("name").trim()).await {
        Ok(token) => page(&app, Form::default(), News::Token(token)).await,
        Err(error) => page(&app, Form::refused(fields, error)?, News::None).await,
    }
}

pub(super) async fn revoke(app: App, Path(id): Path<i64>, fields: Fields) -> Result<Redirect> {
    app.revoke(id).await?;
    Ok(Redirect::to(if fields.has("from", "admin") { "/admin" } else { "/account" }))
}

pub(super) async fn change_password(
    app: App,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    fields: Fields,
) -> Result<Response> {
    match app.change_password(peer.ip(), fields.get("current"), fields.get("password")).await {
        Ok(secret) => Ok((
            session_cookie(&secret, &headers),
            page(&app, Form::default(), News::PasswordChanged).await?,
        )
            .into_response()),
        Err(error) => page(&app, Form::refused(fields, error)?, News::None).await,
    }
}
