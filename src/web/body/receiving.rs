//! Reading a request's body, up to a stated limit.
//!
//! A large body arrives on the disk, at its client's pace. Only when it is whole does it wait for
//! room in memory. So a stalled upload holds up no other.

use std::io;
use std::sync::{Arc, Mutex};

use axum::body::{Bytes, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use tokio::time::timeout;

use super::spool::{Rooms, Share, Spool};
use crate::base::budget::MEGABYTE;
use crate::models::formats::size_text;
use crate::server::app::{App, AppError, LONGEST_WAIT};
use crate::server::mutex::locked;
use crate::web::connections::{Activity, ClientTimeout};
use crate::web::error::{Problem, Result};

/// A connection may always buffer this much, so that a form never waits for room.
const FREE_BYTES: usize = 64 * 1024;
const LARGEST_IN_MEMORY: usize = MEGABYTE;

/// The room that one request has taken.
#[derive(Clone)]
pub(super) struct Allowance {
    rooms: Rooms,
    shares: Arc<Mutex<Vec<Share>>>,
}

impl Allowance {
    pub fn new(rooms: Rooms) -> Self {
        Self { rooms, shares: Arc::default() }
    }

    async fn wait_for_room(&self, bytes: usize, user: Option<i64>) {
        if let Some(user) = user {
            self.keep(self.rooms.uploads_of(user).take(bytes).await);
        }
        self.keep(self.rooms.uploads.take(bytes).await);
    }

    fn keep(&self, shares: impl IntoIterator<Item = Share>) {
        locked(&self.shares).extend(shares);
    }
}

/// A body of at most `LIMIT` bytes. One that announces more is refused before it is read.
pub(in crate::web) struct Limited<const LIMIT: usize>(pub Bytes);

impl<S: Sync, const LIMIT: usize> FromRequest<S> for Limited<LIMIT> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        Ok(Self(receive(request, LIMIT).await?.into_bytes().await?.into()))
    }
}

/// A whole body, for which there is room in memory.
pub(in crate::web) struct Received {
    length: usize,
    pub pieces: BoxStream<'static, io::Result<Bytes>>,
}

impl Received {
    pub async fn into_bytes(mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.length);
        while let Some(piece) = self.pieces.try_next().await.map_err(Problem::fault)? {
            bytes.extend_from_slice(&piece);
        }
        Ok(bytes)
    }
}

/// Where the bytes that have come so far are.
enum Arriving {
    Memory(Vec<u8>, Vec<Share>),
    Disk(Spool),
}

impl Arriving {
    async fn add(self, piece: &[u8], rooms: &Rooms) -> io::Result<Self> {
        let mut spool = match self {
            Self::Disk(spool) => spool,
            Self::Memory(mut bytes, mut shares) => {
                let counted = bytes.len().max(FREE_BYTES);
                bytes.extend_from_slice(piece);
                let share = rooms.buffers.try_take(bytes.len().saturating_sub(counted));
                if let Some(share) = share.filter(|_| bytes.len() <= LARGEST_IN_MEMORY) {
                    shares.extend(Some(share).filter(|share| share.num_permits() > 0));
                    return Ok(Self::Memory(bytes, shares));
                }
                let mut spool = Spool::new(&rooms.disk).await?;
                spool.append(&bytes).await?;
                return Ok(Self::Disk(spool));
            }
        };
        spool.append(piece).await?;
        Ok(Self::Disk(spool))
    }
}

pub(in crate::web) async fn receive(request: Request, limit: usize) -> Result<Received> {
    let (parts, body) = request.into_parts();
    let (Some(allowance), Some(&ClientTimeout(silence))) =
        (parts.extensions.get::<Allowance>(), parts.extensions.get())
    else {
        return Err(Problem::fault("a body was read outside the layer that bounds bodies"));
    };
    let activity = parts.extensions.get::<Arc<Activity>>();
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large(limit));
    }
    let mut pieces = body.into_data_stream();
    let mut arriving = Ok(Arriving::Memory(Vec::new(), Vec::new()));
    let mut length = 0;
    loop {
        activity.inspect(|activity| activity.wait_for_client());
        let piece = timeout(silence, pieces.try_next()).await;
        activity.inspect(|activity| activity.start_working());
        let piece = piece.map_err(|_| {
            let detail = format!("no more of the request came for {} s", silence.as_secs());
            Problem::new(StatusCode::REQUEST_TIMEOUT, detail)
        })?;
        let broken = |_| Problem::new(StatusCode::BAD_REQUEST, "the request broke off");
        let Some(piece) = piece.map_err(broken)? else { break };
        length += piece.len();
        if length > limit {
            return Err(too_large(limit));
        }
        // Without room the rest is still read, since most clients hear no answer while they send.
        if let Ok(so_far) = arriving {
            arriving = so_far.add(&piece, &allowance.rooms).await;
        }
    }
    let pieces = match arriving.map_err(without_room)? {
        Arriving::Memory(bytes, shares) => {
            allowance.keep(shares);
            stream::iter([Ok(bytes.into())]).boxed()
        }
        Arriving::Disk(spool) => {
            let user = parts.extensions.get::<App>().and_then(|app| app.actor().user());
            let waiting = allowance.wait_for_room(length, user.map(|user| user.id));
            timeout(LONGEST_WAIT, waiting).await.map_err(|_| AppError::Busy)?;
            spool.into_pieces().await.map_err(without_room)?
        }
    };
    Ok(Received { length, pieces })
}

fn too_large(limit: usize) -> Problem {
    let detail = format!("the request is larger than the limit of {}", size_text(limit));
    Problem::new(StatusCode::PAYLOAD_TOO_LARGE, detail)
}

fn without_room(error: io::Error) -> Problem {
    tracing::warn!(%error, "cannot keep an upload in the folder for temporary files");
    AppError::Busy.into()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use axum::body::Body;
    use futures_util::FutureExt;

    use super::*;
    use crate::web::body::spool::Room;

    async fn read(body: Body, limit: usize, allowance: &Allowance) -> Result<Vec<u8>> {
        let mut request = Request::new(body);
        request.extensions_mut().insert(allowance.clone());
        request.extensions_mut().insert(ClientTimeout(Duration::from_secs(1)));
        receive(request, limit).await?.into_bytes().await
    }

    fn chunked(bytes: &[u8]) -> Body {
        let pieces = Vec::from_iter(bytes.chunks(50_000).map(Bytes::copy_from_slice));
        Body::from_stream(stream::iter(pieces).map(io::Result::Ok))
    }

    #[tokio::test]
    async fn a_body_that_stalls_is_told_from_one_that_is_too_large() {
        let allowance = Allowance::new(Rooms::default());
        let stalled = Body::from_stream(stream::pending::<io::Result<Bytes>>());
        let problem = read(stalled, 4, &allowance).await.unwrap_err();
        assert_eq!(problem.status_code(), StatusCode::REQUEST_TIMEOUT);
        assert_eq!(read(chunked(b"abcd"), 4, &allowance).await.unwrap(), b"abcd");
        let problem = read(chunked(b"abcd"), 3, &allowance).await.unwrap_err();
        assert_eq!(problem.status_code(), StatusCode::PAYLOAD_TOO_LARGE);
    }

    #[tokio::test]
    async fn a_body_is_whole_wherever_it_was_kept() {
        for (length, buffers) in [(0, 0), (70_000, 0), (70_000, MEGABYTE), (3_000_001, MEGABYTE)] {
            let allowance =
                Allowance::new(Rooms { buffers: Room::new(buffers), ..Rooms::default() });
            let bytes = Vec::from_iter((0..length).map(|at: u32| (at % 251) as u8));
            assert!(read(chunked(&bytes), usize::MAX, &allowance).await.unwrap() == bytes);
        }
    }

    #[tokio::test]
    async fn a_large_body_has_its_room_until_its_request_is_answered() {
        let rooms = Rooms { uploads: Room::new(3 * MEGABYTE), ..Rooms::default() };
        let allowance = Allowance::new(rooms.clone());
        read(chunked(&vec![0; 2 * MEGABYTE]), usize::MAX, &allowance).await.unwrap();
        assert!(rooms.uploads.take(2 * MEGABYTE).now_or_never().is_none());
        drop(allowance);
        assert!(rooms.uploads.try_take(3 * MEGABYTE).is_some());
    }

    #[test]
    fn one_users_uploads_leave_room_for_another_user() {
        let allowance = Allowance::new(Rooms::default());
        let finds_room = |user| allowance.wait_for_room(60 * MEGABYTE, Some(user)).now_or_never();
        assert_eq!([1, 1, 2].map(|user| finds_room(user).is_some()), [true, false, true]);
    }

    #[tokio::test]
    async fn without_room_on_the_disk_the_client_is_told_to_come_back() {
        let allowance = Allowance::new(Rooms { disk: Room::new(MEGABYTE), ..Rooms::default() });
        let problem =
            read(chunked(&vec![0; 2 * MEGABYTE]), usize::MAX, &allowance).await.unwrap_err();
        assert_eq!(problem.status_code(), StatusCode::SERVICE_UNAVAILABLE);
        assert!(problem.headers().contains_key("retry-after"));
    }
}
