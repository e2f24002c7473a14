//! The HTTP server: pages for people and an API for programs.

mod api;
mod assets;
mod body;
mod compared;
mod cover;
mod crosscheck;
mod equivalence;
mod error;
mod export;
mod fields;
mod guard;
mod identity;
mod menu;
mod pages;
mod proxy;
mod query;
mod quick;
mod refactoring;
mod transport;
mod upload;

use axum::Router;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::get;
use tower_http::catch_panic::CatchPanicLayer;

pub use guard::AllowedHosts;

use crate::server::app::App;
use identity::viewer;
use menu::TOOLS;

/// Every route, behind the guards.
pub fn router(app: App, hosts: AllowedHosts) -> Router {
    let routes = pages::router()
        .merge(api::router())
        .route("/static/{*path}", get(assets::serve))
        .with_state(app.clone())
        .layer(CatchPanicLayer::new())
        .layer(from_fn(identity::enforce))
        .layer(guard::same_site_only())
        .layer(from_fn_with_state(hosts, guard::check_host))
        .layer(from_fn(error::present))
        .layer(from_fn_with_state(app, identity::identify))
        .layer(from_fn(menu::remember_path))
        .layer(transport::compression());
    transport::with_traces(guard::with_protective_headers(routes))
}
