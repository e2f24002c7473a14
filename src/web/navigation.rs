//! What a request says about the browser that sent it, and where that can be sent next.

use axum::http::header::{ACCEPT, REFERER, UPGRADE_INSECURE_REQUESTS};
use axum::http::{HeaderMap, Uri};

/// Whether a browser will show the answer as a page. `Accept` alone does not tell, since some HTTP
/// libraries ask for HTML too. Over plain HTTP to another machine, there is no `Sec-Fetch-Mode`.
pub(super) fn is_navigation(headers: &HeaderMap) -> bool {
    let text = |name: &str| headers.get(name).and_then(|it| it.to_str().ok()).unwrap_or_default();
    text(ACCEPT.as_str()).contains("text/html")
        && (text("sec-fetch-mode") == "navigate" || headers.contains_key(UPGRADE_INSECURE_REQUESTS))
}

/// Whether htmx sent it, to bring a part of a page up to date.
pub(super) fn is_update(headers: &HeaderMap) -> bool {
    headers.contains_key("hx-request")
}

/// A link or a redirect to such an address cannot lead to another site.
pub(super) fn is_local(address: &str) -> bool {
    address.starts_with('/')
        && !address.starts_with("//")
        && address.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\')
}

/// The page of ours on which a link or a button was pressed.
pub(super) fn came_from(headers: &HeaderMap) -> Option<String> {
    let address: Uri = headers.get(REFERER)?.to_str().ok()?.parse().ok()?;
    let is_from_elsewhere = headers.get("sec-fetch-site").is_some_and(|it| it != "same-origin");
    let local = address.path_and_query()?.to_string();
    (is_local(&local) && !is_from_elsewhere).then_some(local)
}

/// The page with the form that posts to this address. A refused form is shown at the address that it
/// was posted to, so that ends up in links and bookmarks.
pub(super) fn page_of_form(address: &Uri) -> String {
    let parts = Vec::from_iter(address.path().split('/').skip(1));
    let path = match parts[..] {
        ["explore", "save"] => "/explore/write".to_owned(),
        [work, id, _] if id.parse::<i64>().is_ok() => format!("/{work}/{id}"),
        [section, _, ..] if section != "examples" => format!("/{section}"),
        _ => "/".to_owned(),
    };
    let page = address.query().map_or(path.clone(), |query| format!("{path}?{query}"));
    if is_local(&page) { page } else { "/".to_owned() }
}
