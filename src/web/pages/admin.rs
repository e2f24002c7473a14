//! The administrator's page: who may register, the users, and withdrawn work.

use askama::Template;
use askama_web::WebTemplate;
use axum::http::HeaderMap;
use axum::response::{Redirect, Response};

use super::form::Form;
use super::wording;
use crate::server::app::{App, Credential, CredentialKind, Registration, User, Withdrawal};
use crate::web::error::Result;
use crate::web::extract::Path;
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
    let (users, registration) = (app.users().await?, app.registration().await?);
    let invitations = app.credentials(CredentialKind::Invitation).await?;
    let withdrawals = app.withdrawals().await?;
    Ok(form.respond(|form| Admin { form, registration, invitations, link, users, withdrawals }))
}

pub(super) async fn show(app: App) -> Result<Response> {
    page(&app, Form::default(), None).await
}

pub(super) async fn set_registration(app: App, fields: Fields) -> Result<Redirect> {
    app.set_registration(fields.get("registration")).await?;
    Ok(Redirect::to("/admin"))
}

pub(super) async fn invite(app: App, headers: HeaderMap, fields: Fields) -> Result<Response> {
    match app.invite(fields.get("name").trim()).await {
        Ok(code) => {
            page(
                &app,
                Form::default(),
                Some(format!("{}/register?invitation={code}", own_address(&headers))),
            )
            .await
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
