//! Signs that a request came through a proxy, which would open a server without accounts to all.
//!
//! A proxy need not leave any. One that adds no header passes on a script's request just as that
//! script would have sent it from this machine.

use axum::http::header::{CONNECTION, HOST, ORIGIN, REFERER, UPGRADE_INSECURE_REQUESTS};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, StatusCode, Version};

use super::error::Problem;

/// Why a server without accounts must refuse this request, if it shows signs of a proxy.
pub(super) fn refusal(request: &Parts) -> Option<Problem> {
    let headers = &request.headers;
    let added = headers.keys().find(|name| is_added_by_proxies(name));
    let foreign = [ORIGIN, REFERER].into_iter().find(|name| names_another_site(headers, name));
    let finding = if let Some(name) = added {
        format!("this request came through a proxy (it has the header {name})")
    } else if has_connection_of_proxy(request) {
        "this request came through a proxy (its connection is not a browser's own)".to_owned()
    } else {
        format!(
            "this request came through a proxy, or by a link on another site (its {} is foreign; \
             after a link, type the address yourself)",
            foreign?
        )
    };
    let detail = format!(
        "{finding}, and without accounts anyone who reaches the proxy could read and delete all \
         work; start the server with --accounts"
    );
    Some(Problem::new(StatusCode::FORBIDDEN, detail))
}

fn is_added_by_proxies(header: &HeaderName) -> bool {
    let name = header.as_str();
    name.starts_with("x-forwarded-")
        || ["forwarded", "via", "x-real-ip", "cf-connecting-ip", "true-client-ip"].contains(&name)
}

/// Up to 1.29.6, nginx speaks HTTP/1.0 and closes. Later ones drop the `Connection: keep-alive`
/// with which a browser asks for a page.
fn has_connection_of_proxy(request: &Parts) -> bool {
    let connection = request.headers.get(CONNECTION).and_then(|value| value.to_str().ok());
    let connection = connection.unwrap_or_default().to_ascii_lowercase();
    let is_from_browser = request.headers.contains_key(UPGRADE_INSECURE_REQUESTS);
    (request.version == Version::HTTP_10 && connection == "close")
        || (is_from_browser && !connection.contains("keep-alive"))
}

/// Behind a proxy a browser names the proxy's address, while `Host` is this server's. The server
/// speaks plain HTTP, so an `https` address is foreign too.
fn names_another_site(headers: &HeaderMap, name: &HeaderName) -> bool {
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let own = format!("http://{host}").to_ascii_lowercase();
    headers.get_all(name).iter().any(|address| {
        let address = address.as_bytes().to_ascii_lowercase();
        let path = address.strip_prefix(own.as_bytes());
        !path.is_some_and(|path| path.is_empty() || path.starts_with(b"/"))
    })
}
