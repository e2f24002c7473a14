//! Keeps other web sites from using a server on the user's own machine.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::{CONTENT_SECURITY_POLICY, HOST, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tower_http::csrf::{CsrfLayer, ProtectionError, ResponseForProtectionError};
use tower_http::set_header::SetResponseHeaderLayer;

use super::error::{Problem, Result};
use crate::base::diagnostic::quoted;

/// Graphviz runs as WebAssembly; Pico's icons are data URLs; the API browser sets inline styles.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; \
    style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// The names that the server answers to. Another site can point its own name at this machine,
/// and the browser would then let it read the answers; only the Host header gives that away.
#[derive(Clone, Debug)]
pub struct AllowedHosts {
    listens_on_loopback: bool,
    names: Arc<[String]>,
}

impl AllowedHosts {
    pub fn new(listen: IpAddr, names: &[String]) -> Self {
        Self { listens_on_loopback: listen.is_loopback(), names: names.into() }
    }

    fn allow(&self, authority: &str) -> bool {
        let Some(authority) =
            authority.parse::<Authority>().ok().filter(|_| !authority.contains('@'))
        else {
            return false;
        };
        let host = authority.host();
        let address = host.trim_start_matches('[').trim_end_matches(']').parse::<IpAddr>();
        address.is_ok_and(|address| address.is_loopback() || !self.listens_on_loopback)
            || host.eq_ignore_ascii_case("localhost")
            || self.names.iter().any(|name| name.eq_ignore_ascii_case(host))
    }
}

pub(super) async fn check_host(
    State(hosts): State<AllowedHosts>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let host = request.headers().get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !hosts.allow(host) {
        let detail = format!(
            "this server does not answer to the Host {}; use localhost, or start it with --allow-host",
            quoted(host)
        );
        return Err(Problem::new(StatusCode::FORBIDDEN, detail));
    }
    Ok(next.run(request).await)
}

pub(super) fn same_site_only() -> CsrfLayer<impl ResponseForProtectionError<Body>> {
    CsrfLayer::new().with_rejection_response(|_: ProtectionError| {
        Problem::new(StatusCode::FORBIDDEN, "another site sent this request, so it was refused")
            .into_response()
    })
}

/// Adds the headers that every answer has, whoever made it.
pub(super) fn with_protective_headers(mut router: Router) -> Router {
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "same-origin"),
    ] {
        let value = HeaderValue::from_static(value);
        router = router.layer(SetResponseHeaderLayer::overriding(name, value));
    }
    router
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_own_names_are_allowed() {
        let local = AllowedHosts::new([127, 0, 0, 1].into(), &["bench.example".to_owned()]);
        for host in
            ["localhost", "LOCALHOST:8080", "127.0.0.1:1", "[::1]:8080", "bench.example:443"]
        {
            assert!(local.allow(host), "{host}");
        }
        for host in [
            "",
            "other.example",
            "localhost.other.example",
            "127.0.0.1.other.example",
            "a@localhost",
            "192.0.2.1",
        ] {
            assert!(!local.allow(host), "{host}");
        }
        let open = AllowedHosts::new([0, 0, 0, 0].into(), &[]);
        assert!(open.allow("192.0.2.1:8080") && !open.allow("other.example"));
    }
}
