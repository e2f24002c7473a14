//! Logging in and out, and registering.

use std::net::SocketAddr;

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::{ConnectInfo, RawQuery};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};

use super::form::Form;
use crate::server::app::{App, AppError, Registration};
use crate::web::error::Result;
use crate::web::fields::Fields;
use crate::web::identity::{session, session_cookie};
use crate::web::navigation::is_local;

#[derive(Template, WebTemplate)]
#[template(path = "login.html")]
struct Login {
    form: Form,
    is_registering: bool,
    registration: Registration,
}

async fn page(app: &App, form: Form, is_registering: bool) -> Result<Response> {
    app.require_accounts()?;
    let registration = app.registration().await?;
    Ok(form.respond(|form| Login { form, is_registering, registration }))
}

fn prefilled(query: Option<String>) -> Form {
    Form::new(Fields::parse(query.unwrap_or_default().as_bytes()))
}

pub(super) async fn show(app: App, RawQuery(query): RawQuery) -> Result<Response> {
    page(&app, prefilled(query), false).await
}

pub(super) async fn show_registration(app: App, RawQuery(query): RawQuery) -> Result<Response> {
    page(&app, prefilled(query), true).await
}

pub(super) async fn log_in(
    app: App,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    fields: Fields,
) -> Result<Response> {
    let session = app.log_in(peer.ip(), fields.get("name"), fields.get("password")).await;
    finish(&app, session, &headers, fields, false).await
}

pub(super) async fn register(
    app: App,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    fields: Fields,
) -> Result<Response> {
    let session = app
        .register(peer.ip(), fields.get("name"), fields.get("password"), fields.get("invitation"))
        .await;
    finish(&app, session, &headers, fields, true).await
}

async fn finish(
    app: &App,
    session: std::result::Result<String, AppError>,
    headers: &HeaderMap,
    fields: Fields,
    is_registering: bool,
) -> Result<Response> {
    match session {
        Ok(secret) => {
            Ok((session_cookie(&secret, headers), Redirect::to(local_path(fields.get("next"))))
                .into_response())
        }
        Err(error) => page(app, Form::refused(fields, error)?, is_registering).await,
    }
}

/// A link to the login page must not be able to send people on to another site.
fn local_path(next: &str) -> &str {
    if is_local(next) { next } else { "/" }
}

pub(super) async fn log_out(app: App, headers: HeaderMap) -> Result<Response> {
    app.log_out(&session(&headers).unwrap_or_default()).await?;
    Ok((session_cookie("", &headers), Redirect::to("/")).into_response())
}
