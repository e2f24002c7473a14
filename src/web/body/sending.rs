//! Sending a large answer, so that a client who reads slowly or not at all holds little memory.

use std::io;
use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::header::CONTENT_LENGTH;
use axum::response::Response;
use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};

use super::spool::{Rooms, Share, Spool};
use crate::base::budget::MEGABYTE;
use crate::web::connections::Activity;

/// A connection may always buffer this much.
const FREE_BYTES: usize = 64 * 1024;
/// A few large answers must not take all the room of the small ones.
const LARGEST_IN_MEMORY: usize = 4 * MEGABYTE;

/// Bytes that have their room until the last of them is written.
struct Counted {
    bytes: Bytes,
    _share: Share,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

pub(super) fn spooled(
    response: Response,
    rooms: Rooms,
    activity: Option<Arc<Activity>>,
) -> Response {
    let length = response.body().size_hint().exact();
    if length.is_some_and(|length| length <= FREE_BYTES as u64) {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    parts.headers.extend(length.map(|length| (CONTENT_LENGTH, length.into())));
    let pieces = (body.into_data_stream().map_err(io::Error::other))
        .and_then(move |bytes| set_aside(bytes, rooms.clone()))
        .try_flatten()
        // The next piece is asked for only when the client has taken the last ones.
        .inspect(move |_| activity.iter().for_each(|activity| activity.wait_for_client()));
    Response::from_parts(parts, Body::from_stream(pieces))
}

/// Without room in memory or on the disk the answer breaks off, and so does not look complete.
async fn set_aside(
    bytes: Bytes,
    rooms: Rooms,
) -> io::Result<BoxStream<'static, io::Result<Bytes>>> {
    let whole = |bytes| stream::iter([Ok(bytes)]).boxed();
    if bytes.len() <= FREE_BYTES {
        return Ok(whole(bytes));
    }
    let share = (bytes.len() <= LARGEST_IN_MEMORY).then(|| rooms.buffers.try_take(bytes.len()));
    if let Some(share) = share.flatten() {
        return Ok(whole(Bytes::from_owner(Counted { bytes, _share: share })));
    }
    let spooling = async {
        let mut spool = Spool::new(&rooms.disk).await?;
        spool.append(&bytes).await?;
        spool.into_pieces().await
    };
    match spooling.await {
        Ok(pieces) => Ok(pieces),
        Err(error) => {
            tracing::warn!(%error, "cannot keep an answer in the folder for temporary files");
            // On a full disk, users must still be able to take their results away.
            let share = rooms.uploads.try_take(bytes.len()).ok_or(error)?;
            Ok(whole(Bytes::from_owner(Counted { bytes, _share: share })))
        }
    }
}

#[cfg(test)]
mod tests {
    use axum::body::to_bytes;

    use super::*;
    use crate::web::body::spool::Room;

    #[tokio::test]
    async fn an_answer_is_whole_and_has_its_length_wherever_it_was_kept() {
        let no_buffers = Rooms { buffers: Room::new(0), ..Rooms::default() };
        let no_disk = Rooms { disk: Room::new(0), ..no_buffers.clone() };
        let bytes = Vec::from_iter((0..300_001_u32).map(|at| (at % 251) as u8));
        for rooms in [Rooms::default(), no_buffers, no_disk] {
            let response = spooled(Response::new(bytes.clone().into()), rooms, None);
            assert_eq!(response.headers()[CONTENT_LENGTH], "300001");
            assert!(to_bytes(response.into_body(), usize::MAX).await.unwrap() == bytes);
        }
    }

    #[tokio::test]
    async fn an_unread_answer_holds_either_its_share_or_only_a_piece() {
        let rooms = Rooms { buffers: Room::new(MEGABYTE), ..Rooms::default() };
        let first_piece = async || {
            let pieces = set_aside(vec![0; MEGABYTE].into(), rooms.clone()).await;
            pieces.unwrap().try_next().await.unwrap().unwrap()
        };
        let in_memory = first_piece().await;
        assert_eq!((in_memory.len(), first_piece().await.len()), (MEGABYTE, FREE_BYTES));
        drop(in_memory);
        assert_eq!(first_piece().await.len(), MEGABYTE);
    }
}
