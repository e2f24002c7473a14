//! A form that a browser sends twice, as after a double click, is carried out once.
//!
//! Each page gives the browser a new random cookie. If two posts have the same cookie, address and
//! content, then no page was shown between them, and the second gets the first one's redirect.
//! So this needs no JavaScript and nothing in a form, and programs, which are given no cookie, are not
//! affected. A body is hashed as it passes, and is never held here.

use std::collections::VecDeque;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::header::{CONTENT_TYPE, COOKIE, SET_COOKIE};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use cookie::{Cookie, SameSite};
use futures_util::TryStreamExt;
use sha2::{Digest, Sha256};
use tokio::sync::{Mutex as AsyncMutex, oneshot};
use tracing::Instrument;

use super::navigation::is_navigation;
use super::upload::MAX_UPLOAD_BYTES;
use crate::server::mutex::locked;

const PAGE_COOKIE: &str = "minerbench_page";
const REMEMBERED_FOR: Duration = Duration::from_secs(5 * 60);
const MOST_REMEMBERED: usize = 4096;
/// The second click hangs up on the first post. That goes on for so long, so that it is not cut
/// off between storing its work and saying so.
const GRACE: Duration = Duration::from_secs(3);

/// The hash of a post's cookie, address and content.
type Fingerprint = [u8; 32];
/// It is locked while a post is carried out, and then has the headers of its redirect.
type Outcome = Arc<AsyncMutex<Option<HeaderMap>>>;

/// The latest posts of browsers, the oldest first.
#[derive(Clone, Default)]
pub(super) struct SentForms(Arc<Mutex<VecDeque<(Fingerprint, Instant, Outcome)>>>);

impl SentForms {
    fn outcome_of(&self, fingerprint: Fingerprint) -> Outcome {
        let mut sent = locked(&self.0);
        sent.retain(|(_, since, _)| since.elapsed() < REMEMBERED_FOR);
        if let Some((.., outcome)) = sent.iter().find(|(other, ..)| *other == fingerprint) {
            return outcome.clone();
        }
        if sent.len() == MOST_REMEMBERED {
            sent.pop_front();
        }
        let outcome = Outcome::default();
        sent.push_back((fingerprint, Instant::now(), outcome.clone()));
        outcome
    }
}

/// It must be outside the layers that set task-local values, since it moves a post to a task of its own.
pub(super) async fn carry_out(
    State(sent): State<SentForms>,
    request: Request,
    next: Next,
) -> Response {
    if !is_navigation(request.headers()) {
        return next.run(request).await;
    }
    let mut response = match Hasher::of(&request) {
        Some(hasher) => despite_hanging_up(unless_repeated(sent, hasher, request, next)).await,
        None => next.run(request).await,
    };
    let kind = response.headers().get(CONTENT_TYPE);
    if kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/html")) {
        response.headers_mut().append(SET_COOKIE, new_page_cookie());
    }
    response
}

fn new_page_cookie() -> HeaderValue {
    let cookie = Cookie::build((PAGE_COOKIE, format!("{:032x}", rand::random::<u128>())));
    let cookie = cookie.path("/").http_only(true).same_site(SameSite::Lax);
    cookie.to_string().try_into().expect("the cookie is plain ASCII")
}

fn page_cookie(headers: &HeaderMap) -> Option<String> {
    let lines = headers.get_all(COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
    cookies.find(|cookie| cookie.name() == PAGE_COOKIE).map(|cookie| cookie.value().to_owned())
}

async fn despite_hanging_up(work: impl Future<Output = Response> + Send + 'static) -> Response {
    let (mut sender, receiver) = oneshot::channel();
    let task = async move {
        let abandoned = async {
            sender.closed().await;
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            response = work => drop(sender.send(response)),
            () = abandoned => {}
        }
    };
    tokio::spawn(task.in_current_span());
    receiver.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

async fn unless_repeated(
    sent: SentForms,
    hasher: Hasher,
    request: Request,
    next: Next,
) -> Response {
    let (parts, body) = request.into_parts();
    let (body, arrival) = hasher.watch(body);
    let mut handler = pin!(next.run(Request::from_parts(parts, body)));
    let (fingerprint, holding_back) = tokio::select! {
        biased;
        Ok(arrived) = arrival => arrived,
        // It was refused before all of it had been read.
        response = &mut handler => return response,
    };
    let mut outcome = sent.outcome_of(fingerprint).lock_owned().await;
    if let Some(headers) = &*outcome {
        return (StatusCode::SEE_OTHER, headers.clone()).into_response();
    }
    drop(holding_back);
    let response = handler.await;
    // A post that is answered in any other way has changed nothing, and may be tried again.
    if response.status() == StatusCode::SEE_OTHER {
        *outcome = Some(response.headers().clone());
    }
    response
}

/// The handler gets the last piece of the body once this is dropped.
type HoldingBack = oneshot::Sender<()>;

/// Makes the fingerprint of a post from the pieces of its body.
struct Hasher {
    hash: Sha256,
    bytes_to_come: u64,
    /// What divides the parts of a form with files. It is left out, as each post has another.
    boundary: Option<regex::bytes::Regex>,
    boundary_length: usize,
    /// The end of what has come, in which a boundary may begin.
    unhashed: Vec<u8>,
}

impl Hasher {
    /// `None` unless it is a form that a page has posted, and of a size that may be taken.
    fn of(request: &Request) -> Option<Self> {
        let length = request.body().size_hint().exact()?;
        if request.method() != Method::POST || length > MAX_UPLOAD_BYTES as u64 {
            return None;
        }
        let origin = format!("{}\n{}\n", page_cookie(request.headers())?, request.uri());
        let kind = request.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
        let boundary = kind.and_then(|kind| multer::parse_boundary(kind).ok());
        Self::new(&origin, length, boundary.as_deref())
    }

    fn new(origin: &str, length: u64, boundary: Option<&str>) -> Option<Self> {
        // The standard allows no longer one.
        if boundary.is_some_and(|text| !(1..=70).contains(&text.len())) {
            return None;
        }
        let pattern = boundary.map(|text| regex::bytes::Regex::new(&regex::escape(text)));
        Some(Self {
            hash: Sha256::new_with_prefix(origin),
            bytes_to_come: length,
            boundary: pattern.transpose().ok()?,
            boundary_length: boundary.map_or(0, str::len),
            unhashed: Vec::new(),
        })
    }

    /// Gives the fingerprint if that was the last piece.
    fn add(&mut self, piece: &[u8]) -> Option<Fingerprint> {
        self.bytes_to_come = self.bytes_to_come.saturating_sub(piece.len() as u64);
        let text = [&self.unhashed, piece].concat();
        let mut hashed = 0;
        for found in self.boundary.iter().flat_map(|boundary| boundary.find_iter(&text)) {
            self.hash.update(&text[hashed..found.start()]);
            hashed = found.end();
        }
        let undecided = if self.bytes_to_come == 0 { 0 } else { self.boundary_length };
        let end = text.len().saturating_sub(undecided).max(hashed);
        self.hash.update(&text[hashed..end]);
        self.unhashed = text[end..].to_vec();
        (self.bytes_to_come == 0).then(|| self.hash.clone().finalize().into())
    }

    /// The same body, which reports its fingerprint before it gives up its last piece.
    fn watch(mut self, body: Body) -> (Body, oneshot::Receiver<(Fingerprint, HoldingBack)>) {
        let is_empty = self.bytes_to_come == 0;
        let (sender, arrival) = oneshot::channel();
        let mut sender = Some(sender);
        let mut report = move |piece: &[u8]| {
            let fingerprint = self.add(piece)?;
            let (holding_back, released) = oneshot::channel();
            sender.take()?.send((fingerprint, holding_back)).ok()?;
            Some(released)
        };
        // The handler of a mere button does not read the body.
        if is_empty {
            report(&[]);
            return (body, arrival);
        }
        let pieces = body.into_data_stream().and_then(move |piece| {
            let released = report(&piece);
            async {
                if let Some(released) = released {
                    released.await.ok();
                }
                Ok(piece)
            }
        });
        (Body::from_stream(pieces), arrival)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fingerprint(content: &str, boundary: &str, piece_length: usize) -> Fingerprint {
        let body = format!("--{boundary}\r\n{content}\r\n--{boundary}--");
        let mut hasher = Hasher::new("", body.len() as u64, Some(boundary)).unwrap();
        let found = body.as_bytes().chunks(piece_length).filter_map(|piece| hasher.add(piece));
        let [fingerprint] = Vec::from_iter(found)[..] else { panic!("one piece is the last") };
        fingerprint
    }

    #[test]
    fn a_fingerprint_is_of_the_content_however_it_is_divided_and_cut() {
        let whole = fingerprint("seed=1", "--a.b", 1000);
        for piece_length in 1..50 {
            assert_eq!(fingerprint("seed=1", "--another", piece_length), whole);
            assert_ne!(fingerprint("seed=2", "--another", piece_length), whole);
        }
    }

    #[test]
    fn only_the_latest_posts_are_remembered() {
        let sent = SentForms::default();
        let nth = |number: usize| sent.outcome_of(Sha256::digest(number.to_string()).into());
        let first = nth(0);
        assert!(Arc::ptr_eq(&first, &nth(0)));
        (1..=MOST_REMEMBERED).for_each(|number| drop(nth(number)));
        assert!(!Arc::ptr_eq(&first, &nth(0)));
    }
}
