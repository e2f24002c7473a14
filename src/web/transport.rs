//! How answers are compressed, and how requests appear in the log.

use axum::Router;
use axum::extract::Request;
use tower_http::compression::predicate::{NotForContentType, Predicate, SizeAbove};
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::trace::{DefaultOnResponse, TraceLayer};
use tracing::Level;

/// Smaller answers fit in one packet as they are.
const LEAST_COMPRESSED_BYTES: u64 = 1024;

pub(super) fn compression() -> CompressionLayer<impl Predicate> {
    // Pages show tokens, invitations and the keys of uploads beside what a request asked for.
    // The size of a compressed page would tell whether the two match.
    let is_no_page = NotForContentType::const_new("text/html");
    let is_worthwhile = SizeAbove::new(LEAST_COMPRESSED_BYTES)
        .and(NotForContentType::IMAGES)
        .and(NotForContentType::const_new("application/pdf"))
        .and(NotForContentType::const_new("application/zip"));
    // An event must leave at once, and not wait in the compressor.
    let predicate = is_no_page.and(is_worthwhile).and(NotForContentType::SSE);
    CompressionLayer::new().quality(CompressionLevel::Fastest).compress_when(predicate)
}

/// Names the request in all that is logged while it is answered, and logs its status and duration.
pub(super) fn with_traces(router: Router) -> Router {
    // The query is left out, since it may hold an invitation or the key of an upload.
    let span = |request: &Request| tracing::info_span!("request", method = %request.method(), path = request.uri().path());
    let traces = TraceLayer::new_for_http()
        .make_span_with(span)
        .on_response(DefaultOnResponse::new().level(Level::INFO))
        // A failure is logged where its cause is known.
        .on_failure(());
    router.layer(traces)
}
