//! The administrator's page: who may register, the users, and withdrawn work.

use askama::Template;
use askama_web::WebTemplate;
use axum::Extension;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};

use super::form::Form;
use super::news::{News, NewsQuery, RecentNews};
use super::wording;
use crate::server::app::{App, Credential, CredentialKind, Registration, User, Withdrawal};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::fields::Fields;
use crate::web::identity::own_address;

#[derive(Template, WebTemplate)]
#[template(path = "admin.html")]
struct Admin {
    form: Form,
    registration: Registration,
    invitations: Vec<Credential>,
    /// The link of an invitation that was just made.
    link: Option<String>,
    users: Vec<(User, u64)>,
    withdrawals: Vec<Withdrawal>,
}

async fn page(app: &App, form: Form, link: Option<String>) -> Result<Response> {
    let users = app.users().await?;
    let registration = app.registration().await?;
    let invitations = app.credentials(CredentialKind::Invitation).await?;
    let withdrawals = app.withdrawals().await?;
    Ok(form.respond(|form| Admin { form, registration, invitations, link, users, withdrawals }))
}

pub(super) async fn show(
    app: App,
    Extension(recent): Extension<RecentNews>,
    Query(query): Query<NewsQuery>,
) -> Result<Response> {
    let link = match recent.get(&app, &query.news) {
        Some(News::Invitation(link)) => Some(link),
        _ => None,
    };
    page(&app, Form::default(), link).await
}

pub(super) async fn set_registration(app: App, fields: Fields) -> Result<Redirect> {
    app.set_registration(fields.get("registration")).await?;
    Ok(Redirect::to("/admin"))
}

pub(super) async fn invite(
    app: App,
    Extension(recent): Extension<RecentNews>,
    headers: HeaderMap,
    fields: Fields,
) -> Result<Response> {
    match app.invite(fields.get("name").trim()).await {
        Ok(code) => {
            let link = format!("{}/register?invitation={code}", own_address(&headers));
            let key = recent.hold(&app, News::Invitation(link))?;
            Ok(Redirect::to(&format!("/admin?news={key}")).into_response())
        }
        Err(error) => page(&app, Form::refused(fields, error)?, None).await,
    }
}

pub(super) async fn update_user(app: App, Path(id): Path<i64>, fields: Fields) -> Result<Redirect> {
    app.update_user(
        id,
        fields.has("disabled", "true"),
        fields.number("quota", "a whole number of megabytes")?,
    )
    .await?;
    Ok(Redirect::to("/admin"))
}

pub(super) async fn lift_withdrawal(app: App, Path(id): Path<i64>) -> Result<Redirect> {
    app.lift_withdrawal(id).await?;
    Ok(Redirect::to("/admin"))
}
