//! The memory that reading a file will take, which a server must know before it is too late.
//!
//! It ranges from twice a file's size to sixty times, by what the file holds. So the parts that
//! take memory are counted first. The weights are measured, and `tests/integration/memory.rs` holds
//! them to the allocator's figures.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Format, ReadOptions, native, size_text};
use crate::base::budget::{Cancellation, Exhausted};
use crate::base::diagnostic::Diagnostic;

/// A label, or the name of a state.
const NAME_BYTES: usize = 250;
const WORD_BYTES: usize = 5;
const CASE_BYTES: usize = 400;
const TIME_BYTES: usize = 180;
const EVENT_BYTES: usize = 80;
/// A cell or word, while its line is being taken apart.
const CELL_BYTES: usize = 80;
/// Finding the format takes so many lines apart at once.
const SAMPLED_LINES: usize = 200;
/// No byte of a file takes more.
const MOST_PER_BYTE: usize = 200;

/// The memory that is left beside a file's text.
pub(crate) struct Footprint {
    limit: usize,
    room: usize,
    cancellation: Cancellation,
}

impl Footprint {
    pub fn beside(held: usize, options: &ReadOptions) -> Self {
        let limit = options.max_memory.unwrap_or(usize::MAX);
        Self { limit, room: limit.saturating_sub(held), cancellation: Cancellation::default() }
    }

    fn check(&self, bytes: usize) -> Result<(), Diagnostic> {
        if self.cancellation.is_cancelled() {
            return Err(Diagnostic::new(Exhausted::Cancelled.to_string()));
        } else if bytes <= self.room {
            return Ok(());
        }
        Err(Diagnostic::new(format!(
            "reading it would take more than the server's limit of {} of memory; \
             use a part of it, or the command line",
            size_text(self.limit)
        )))
    }

    fn is_ample_for(&self, text: &str) -> bool {
        text.len().saturating_mul(MOST_PER_BYTE) <= self.room
    }

    /// For a reader of events that belong to cases, which counts as it goes.
    pub fn check_log(&self, counts: LogCounts) -> Result<(), Diagnostic> {
        let LogCounts { cases, events, times, labels } = counts;
        self.check(
            cases * CASE_BYTES + events * EVENT_BYTES + times * TIME_BYTES + labels * NAME_BYTES,
        )
    }

    pub fn check_sample(&self, text: &str) -> Result<(), Diagnostic> {
        // Our own JSON is known by its first bytes, so no line of it is taken apart.
        if self.is_ample_for(text) || text.trim_start().starts_with(native::OPENING) {
            return Ok(());
        }
        let cells = text.lines().take(SAMPLED_LINES).map(|line| count(line, b",;|\t"));
        self.check(cells.sum::<usize>() * CELL_BYTES)
    }

    pub fn check_whole(&self, text: &str, format: Format) -> Result<(), Diagnostic> {
        if self.is_ample_for(text) {
            return Ok(());
        }
        let widest = || text.lines().map(|line| count(line, b",;|\t ")).max().unwrap_or(0);
        let lines = count(text, b"\n");
        self.check(match format {
            Format::Csv | Format::Log => widest() * CELL_BYTES,
            Format::Lines | Format::Steps | Format::Abbadingo | Format::Statechum => {
                lines * 14 + widest() * CELL_BYTES + self.of_words(text)
            }
            // Our own JSON spells each label once, and has its number everywhere else.
            Format::Json if text.trim_start().starts_with(native::OPENING) => {
                count(text, b",") * 8 + count(text, b"[{") * 60 + count(text, b"\"") * 100
            }
            Format::Json | Format::Flexfringe => {
                let parts = count(text, b",\"") * 30 + count(text, b"[{") * 120;
                parts + self.of_words(text)
            }
            Format::Dot => count(text, b">=") * 60 + self.of_words(text),
            Format::Xes | Format::Mxml | Format::Jflap | Format::Graphml => count(text, b"<") * 70,
            Format::Mint
            | Format::Aut
            | Format::Fsmlib
            | Format::Arrows
            | Format::Pautomac
            | Format::Dice
            | Format::Program => lines * 60 + widest() * CELL_BYTES + self.of_words(text),
        })
    }

    /// Each word takes a little, and each new one much more. It stops counting once room has run out.
    fn of_words(&self, text: &str) -> usize {
        let is_gap = |byte: &u8| byte.is_ascii_whitespace() || b",;|[]{}>".contains(byte);
        let (mut seen, mut bytes) = (FxHashSet::default(), 0);
        for word in text.as_bytes().split(is_gap).filter(|word| !word.is_empty()) {
            bytes +=
                if seen.insert(FxBuildHasher.hash_one(word)) { NAME_BYTES } else { WORD_BYTES };
            if bytes > self.room || self.cancellation.is_cancelled() {
                break;
            }
        }
        bytes
    }
}

/// What a reader has gathered so far.
pub(crate) struct LogCounts {
    pub cases: usize,
    pub events: usize,
    pub times: usize,
    pub labels: usize,
}

fn count(text: &str, marks: &[u8]) -> usize {
    marks.iter().map(|&mark| text.bytes().filter(|&byte| byte == mark).count()).sum()
}
