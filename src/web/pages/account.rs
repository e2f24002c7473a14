//! A user's own account: storage, tokens and password.

use std::net::SocketAddr;

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::extract::ConnectInfo;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};

use super::form::Form;
use super::news::{News, NewsQuery, RecentNews};
use super::wording;
use crate::server::app::{App, Credential, CredentialKind, Submission, User};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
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
    news: Option<News>,
}

async fn page(app: &App, form: Form, news: Option<News>) -> Result<Response> {
    let user = app.user()?.clone();
    let bytes_used = app.bytes_used().await?;
    let tokens = app.credentials(CredentialKind::Token).await?;
    let submissions = app.own_submissions(SUBMISSIONS_SHOWN).await?;
    Ok(form.respond(|form| Account { form, user, bytes_used, tokens, submissions, news }))
}

pub(super) async fn show(
    app: App,
    Extension(recent): Extension<RecentNews>,
    Query(query): Query<NewsQuery>,
) -> Result<Response> {
    page(&app, Form::default(), recent.get(&app, &query.news)).await
}

fn to_news(app: &App, recent: &RecentNews, news: News) -> Result<Redirect> {
    Ok(Redirect::to(&format!("/account?news={}", recent.hold(app, news)?)))
}

pub(super) async fn create_token(
    app: App,
    Extension(recent): Extension<RecentNews>,
    fields: Fields,
) -> Result<Response> {
    match app.create_token(fields.get("name").trim()).await {
        Ok(token) => Ok(to_news(&app, &recent, News::Token(token))?.into_response()),
        Err(error) => page(&app, Form::refused(fields, error)?, None).await,
    }
}

pub(super) async fn revoke(app: App, Path(id): Path<i64>, fields: Fields) -> Result<Redirect> {
    app.revoke(id).await?;
    Ok(Redirect::to(if fields.has("from", "admin") { "/admin" } else { "/account" }))
}

pub(super) async fn change_password(
    app: App,
    Extension(recent): Extension<RecentNews>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    fields: Fields,
) -> Result<Response> {
    match app.change_password(peer.ip(), fields.get("current"), fields.get("password")).await {
        Ok(secret) => {
            Ok((session_cookie(&secret, &headers), to_news(&app, &recent, News::PasswordChanged)?)
                .into_response())
        }
        Err(error) => page(&app, Form::refused(fields, error)?, None).await,
    }
}
