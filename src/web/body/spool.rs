//! Bytes on their way to or from a client, in memory while there is room and else on the disk.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, Weak};

use axum::body::Bytes;
use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use tokio::fs::File;
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::base::budget::MEGABYTE;
use crate::server::mutex::locked;

pub(in crate::web) const MAX_UPLOAD_BYTES: usize = 64 * MEGABYTE;
/// Each permit stands for this many bytes.
const UNIT: usize = 1024;
const PIECE_BYTES: u64 = 64 * 1024;

/// An allowance of bytes that requests share.
#[derive(Clone)]
pub(super) struct Room(Arc<Semaphore>);

/// A part of a [`Room`], until it is dropped.
pub(super) type Share = OwnedSemaphorePermit;

fn units(bytes: usize) -> u32 {
    u32::try_from(bytes.div_ceil(UNIT)).unwrap_or(u32::MAX)
}

impl Room {
    pub fn new(bytes: usize) -> Self {
        Self(Arc::new(Semaphore::new(bytes / UNIT)))
    }

    pub fn try_take(&self, bytes: usize) -> Option<Share> {
        self.0.clone().try_acquire_many_owned(units(bytes)).ok()
    }

    /// Waits for those that asked earlier.
    pub async fn take(&self, bytes: usize) -> Option<Share> {
        self.0.clone().acquire_many_owned(units(bytes)).await.ok()
    }
}

#[derive(Clone)]
pub(in crate::web) struct Rooms {
    /// It holds small requests, and answers.
    pub(super) buffers: Room,
    /// It holds large requests, from when they have arrived until they are answered.
    pub(super) uploads: Room,
    /// The part of `uploads` that each user may have, so that none keeps the others out.
    pub(super) uploads_of_users: Arc<Mutex<HashMap<i64, Weak<Semaphore>>>>,
    pub(super) disk: Room,
}

impl Rooms {
    pub(super) fn uploads_of(&self, user: i64) -> Room {
        let mut rooms = locked(&self.uploads_of_users);
        rooms.retain(|_, room| room.strong_count() > 0);
        rooms.get(&user).and_then(Weak::upgrade).map(Room).unwrap_or_else(|| {
            let room = Room::new(MAX_UPLOAD_BYTES);
            rooms.insert(user, Arc::downgrade(&room.0));
            room
        })
    }
}

impl Default for Rooms {
    fn default() -> Self {
        Self {
            buffers: Room::new(64 * MEGABYTE),
            uploads: Room::new(3 * MAX_UPLOAD_BYTES),
            uploads_of_users: Arc::default(),
            disk: Room::new(4000 * MEGABYTE),
        }
    }
}

/// A temporary file. It has no name, so it is gone even if the server is killed.
pub(super) struct Spool {
    file: File,
    disk: Room,
    share: Share,
    length: usize,
}

fn full() -> io::Error {
    io::Error::new(io::ErrorKind::QuotaExceeded, "temporary files have reached their limit")
}

impl Spool {
    pub async fn new(disk: &Room) -> io::Result<Self> {
        let share = disk.try_take(0).ok_or_else(full)?;
        let file = tokio::task::spawn_blocking(tempfile::tempfile).await??;
        Ok(Self { file: file.into(), disk: disk.clone(), share, length: 0 })
    }

    pub async fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.length += bytes.len();
        let lacking = self.length.saturating_sub(self.share.num_permits() * UNIT);
        self.share.merge(self.disk.try_take(lacking).ok_or_else(full)?);
        // The file keeps a buffer as large as its largest write.
        for piece in bytes.chunks(4 * PIECE_BYTES as usize) {
            self.file.write_all(piece).await?;
        }
        Ok(())
    }

    /// All that was appended, a little at a time.
    pub async fn into_pieces(mut self) -> io::Result<BoxStream<'static, io::Result<Bytes>>> {
        self.file.flush().await?;
        self.file.rewind().await?;
        let next = |mut spool: Self| async move {
            let mut piece = Vec::with_capacity(PIECE_BYTES as usize);
            (&mut spool.file).take(PIECE_BYTES).read_to_end(&mut piece).await?;
            Ok((!piece.is_empty()).then(|| (piece.into(), spool)))
        };
        Ok(stream::try_unfold(self, next).boxed())
    }
}
