//! Finds out who is asking, once for each request.

use std::convert::Infallible;

use axum::extract::{FromRequestParts, Request, State};
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, COOKIE, ORIGIN, SET_COOKIE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use cookie::{Cookie, SameSite};

use super::error::{Problem, Result, is_for_programs};
use super::proxy;
use crate::server::app::{Actor, App, AppError, CredentialKind, SESSION_SECONDS};

const SESSION_COOKIE: &str = "minerbench_session";
/// The only places where someone who is not logged in may post.
const OPEN_TO_VISITORS: [&str; 3] = ["/login", "/register", "/logout"];

tokio::task_local! {
    static VIEWER: Actor;
}

/// Who the page being rendered is for. It only chooses what to offer: `app` decides what is allowed.
pub(super) fn viewer() -> Actor {
    VIEWER.try_with(Actor::clone).unwrap_or(Actor::Local)
}

/// Why a request is turned away, kept until its error can be shown to the right viewer.
#[derive(Clone)]
struct Refusal(Problem);

pub(super) async fn identify(
    State(anonymous): State<App>,
    request: Request,
    next: Next,
) -> Response {
    let (mut parts, body) = request.into_parts();
    let app = find_actor(&anonymous, &parts).await.unwrap_or_else(|problem| {
        parts.extensions.insert(Refusal(problem));
        anonymous
    });
    let actor = app.actor().clone();
    // Back shows a stored page without asking, even after its user has logged out.
    let caching = if actor.user().is_some() { "private, no-store" } else { "private, no-cache" };
    parts.extensions.insert(app);
    let mut response = VIEWER.scope(actor, next.run(Request::from_parts(parts, body))).await;
    response.headers_mut().entry(CACHE_CONTROL).or_insert(HeaderValue::from_static(caching));
    response
}

/// Turns a request away before its body is read.
pub(super) async fn enforce(request: Request, next: Next) -> Response {
    match request.extensions().get::<Refusal>() {
        Some(Refusal(problem)) => problem.clone().into_response(),
        None => next.run(request).await,
    }
}

async fn find_actor(anonymous: &App, request: &Parts) -> Result<App> {
    let headers = &request.headers;
    let path = request.uri.path();
    let refusal = proxy::refusal(request);
    // These show no one's work, and must answer while the database does not.
    let is_free = path.starts_with("/static/") || ["/healthz", "/metrics"].contains(&path);
    if is_free && refusal.is_none() && !anonymous.actor().has_accounts() {
        return Ok(anonymous.clone());
    }
    let anonymous = &anonymous.refreshed().await?;
    if !anonymous.actor().has_accounts() {
        return refusal.map_or_else(|| Ok(anonymous.clone()), Err);
    }
    // Tokens serve only in the API, so that a leaked one cannot make more of itself.
    let found = match (bearer_token(headers).filter(|_| is_for_programs(path)), session(headers)) {
        (Some(token), _) => {
            let unknown =
                || Problem::new(StatusCode::UNAUTHORIZED, "the API token is unknown or revoked");
            Some(anonymous.identified_by(CredentialKind::Token, token).await?.ok_or_else(unknown)?)
        }
        (None, Some(session)) => anonymous.identified_by(CredentialKind::Session, &session).await?,
        (None, None) => None,
    };
    match found {
        Some(app) => Ok(app),
        None if request.method.is_safe() || OPEN_TO_VISITORS.contains(&path) => {
            Ok(anonymous.clone())
        }
        None => Err(AppError::LoginNeeded.into()),
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

pub(super) fn session(headers: &HeaderMap) -> Option<String> {
    // Other sites of the same host set cookies too, in any encoding.
    let lines = headers.get_all(COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
    cookies.find(|cookie| cookie.name() == SESSION_COOKIE).map(|cookie| cookie.value().to_owned())
}

/// The server itself speaks plain HTTP, so only the browser or a proxy can tell.
fn is_https(headers: &HeaderMap) -> bool {
    ["x-forwarded-proto", ORIGIN.as_str()]
        .iter()
        .filter_map(|name| headers.get(*name))
        .any(|value| value.as_bytes().starts_with(b"https"))
}

/// The server's address as the client knows it, for links that leave the browser.
pub(super) fn own_address(headers: &HeaderMap) -> String {
    let host = headers.get("host").and_then(|host| host.to_str().ok()).unwrap_or("localhost");
    format!("{}://{host}", if is_https(headers) { "https" } else { "http" })
}

/// The header that starts a session, or with an empty secret ends it.
pub(super) fn session_cookie(secret: &str, request: &HeaderMap) -> [(HeaderName, String); 1] {
    let lifetime =
        cookie::time::Duration::seconds(if secret.is_empty() { 0 } else { SESSION_SECONDS });
    let cookie =
        Cookie::build((SESSION_COOKIE, secret)).path("/").http_only(true).same_site(SameSite::Lax);
    [(SET_COOKIE, cookie.secure(is_https(request)).max_age(lifetime).to_string())]
}

/// A handler that takes an `App` gets one that acts for whoever sent the request.
impl FromRequestParts<App> for App {
    type Rejection = Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        anonymous: &App,
    ) -> std::result::Result<Self, Infallible> {
        Ok(parts.extensions.get::<Self>().unwrap_or(anonymous).clone())
    }
}
