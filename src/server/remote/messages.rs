//! What a server and its workers say to each other, as deflated JSON.

use std::io::{Read, Write};
use std::ops::Range;
use std::sync::LazyLock;

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Result;
use super::topic::Topic;
use crate::base::budget::MEGABYTE;
use crate::benchmark::experiment::{Progress, Versions};

pub(super) const MAX_INFLATED_BYTES: usize = 64 * MEGABYTE;

/// Names a task. It is random, so that no task of an earlier start of the server has the same.
pub(super) type Ticket = u64;

/// Results are the same only between equal builds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Build {
    /// Raise it when the meaning of a message changes. This struct must stay as it is.
    pub protocol: u32,
    pub release: [u32; 3],
    pub versions: Totals,
}

/// See [`Versions::totals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Totals {
    generator: u32,
    scorer: u32,
}

pub(super) static THIS_BUILD: LazyLock<Build> = LazyLock::new(|| {
    let release = [
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
        env!("CARGO_PKG_VERSION_PATCH"),
    ];
    let [generator, scorer] = Versions::of_build().totals();
    Build {
        protocol: 3,
        release: release.map(|digits| digits.parse().expect("Cargo gives numbers")),
        versions: Totals { generator, scorer },
    }
});

impl std::fmt::Display for Build {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [major, minor, patch] = self.release;
        let Totals { generator, scorer } = self.versions;
        write!(f, "release {major}.{minor}.{patch}, protocol {}, ", self.protocol)?;
        write!(f, "generator {generator} and scorer {scorer}")
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Task {
    pub build: Build,
    pub ticket: Ticket,
    /// The file that lists the experiment's inputs.
    pub parcel: FileName,
    pub chunk: Range<u64>,
}

/// A file's SHA-256 and its length.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct FileName {
    pub hash: String,
    pub bytes: usize,
}

/// It is answered with the file's next bytes, or with none if no running experiment has it.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct FileRequest {
    pub name: FileName,
    pub offset: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Report {
    pub ticket: Ticket,
    pub ending: Ending,
}

/// A stretch of the JSON of an [`Ending`] that is too large for one message, as with large models.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Piece {
    pub ticket: Ticket,
    /// Two workers may report on one task, each with other models.
    pub worker: u64,
    pub offset: usize,
    pub text: String,
    pub is_last: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Ending {
    Ran(Progress),
    /// Its worker is stopping, and another should have it.
    Returned,
    /// The worker of this id cannot run it, for this cause. Another may.
    Unable(u64, String),
    /// It cannot be run, for this cause. One of its trials may be to blame.
    GivenUp(String),
}

/// A worker's sign of life.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Pulse {
    pub build: Build,
    pub id: u64,
    pub name: String,
    /// None, once it is stopping.
    pub threads: u16,
    pub tickets: Vec<Ticket>,
    pub trials: u64,
    /// One of `tickets` that it has just been delivered, and asks to run.
    pub claim: Option<Ticket>,
}

impl Pulse {
    pub fn idle(id: u64, name: String, threads: u16) -> Self {
        Self { build: *THIS_BUILD, id, name, threads, tickets: Vec::new(), trials: 0, claim: None }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Echo {
    pub build: Build,
    /// Of the pulse's tickets, those that were cancelled or done by another worker.
    pub unwanted: Vec<Ticket>,
    /// The pulse's claim, if the worker may run that task.
    pub granted: Option<Ticket>,
    /// Whether slow tasks hold all threads, so that the worker should take one task more.
    #[serde(default)]
    pub wants_spare: bool,
}

pub(super) fn encode(message: &impl Serialize) -> Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&serde_json::to_vec(message)?)?;
    Ok(encoder.finish()?)
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let mut json = Vec::new();
    DeflateDecoder::new(bytes).take(MAX_INFLATED_BYTES as u64).read_to_end(&mut json)?;
    Ok(serde_json::from_slice(&json)?)
}

impl Report {
    /// One message if it fits into `room` bytes, and else pieces that are to be sent in order.
    pub fn into_messages(self, worker: u64, room: usize) -> Result<Vec<(Topic, Vec<u8>)>> {
        let whole = encode(&self)?;
        if whole.len() <= room {
            return Ok(vec![(Topic::Results, whole)]);
        }
        let json = serde_json::to_string(&self.ending)?;
        // Escaping may double the text, and the rest is for the piece's other fields.
        let step = (room / 3).max(char::MAX.len_utf8());
        let mut messages = Vec::new();
        let mut offset = 0;
        while offset < json.len() {
            let end = json.floor_char_boundary(offset + step);
            let text = json[offset..end].to_owned();
            let piece =
                Piece { ticket: self.ticket, worker, offset, text, is_last: end == json.len() };
            messages.push((Topic::Pieces, encode(&piece)?));
            offset = end;
        }
        Ok(messages)
    }
}
