//! The HTTP server: pages for people and an API for programs, both thin adapters over `server::app`.
//!
//! `connections` accepts clients. A request passes the layers in [`router`], which find out who is asking and refuse foreign hosts
//! and sites. Its handler, in `pages` or in `api`, reads the input and calls an [`App`] that acts for
//! that user and decides what is allowed. A page then fills a template, and the API answers with JSON
//! or a file. A handler fails with a `Problem`, which `error::present` shows as a page or as JSON.
//! The other files here hold what pages and the API share. Start reading at [`router`], and then
//! compare `api/library.rs` with `pages/library.rs`.

mod api;
mod assets;
mod body;
mod check;
mod compared;
mod connections;
mod cover;
mod crosscheck;
mod equivalence;
mod error;
mod error_pages;
mod export;
mod extract;
mod field_titles;
mod fields;
mod forwarding;
mod guard;
mod identity;
mod menu;
mod navigation;
mod once;
mod pages;
mod proxy;
mod query;
mod quick;
mod readable;
mod refactoring;
mod sources;
mod transport;
mod upload;

use axum::Router;
use axum::middleware::{from_fn, from_fn_with_state, map_request_with_state};
use axum::routing::get;
use tower_http::catch_panic::CatchPanicLayer;

pub use connections::{listen, serve};
pub use forwarding::Proxies;
pub use guard::AllowedHosts;

use crate::server::app::App;
use identity::viewer;
use menu::TOOLS;

/// Every route, behind the guards.
pub fn router(app: App, hosts: AllowedHosts, proxies: Proxies) -> Router {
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
        .layer(map_request_with_state(proxies, forwarding::restore))
        .layer(from_fn_with_state(body::Rooms::default(), body::bound))
        .layer(from_fn_with_state(once::SentForms::default(), once::carry_out))
        .layer(transport::compression());
    transport::with_traces(guard::with_protective_headers(routes))
}
