//! The caller's ends of the standard input and output of a job.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, poll};

use super::launcher::Order;
use super::supervisor::Supervisor;
use super::{Conversation, Interruption, MAX_LINE_BYTES, Report};
use crate::base::budget::{Cancellation, MEGABYTE};

/// A job may write ahead without reading, until so much waits for it.
const MAX_UNREAD_BYTES: usize = 16 * MEGABYTE;
const MILLISECONDS_BETWEEN_LOOKS: u8 = 50;
const PIPE_BYTES: usize = 64 * 1024;

pub(super) struct Pipes {
    supervisor: Supervisor,
    input: PipeWriter,
    output: PipeReader,
    unsent: Queue,
    received: Queue,
    chunk: Vec<u8>,
    /// How much longer the job may keep the caller waiting.
    patience: Duration,
    cancellation: Cancellation,
}

impl Pipes {
    pub fn open(helper: &Path, order: &Order, cancellation: &Cancellation) -> io::Result<Self> {
        let (far_input, input) = io::pipe()?;
        let (output, far_output) = io::pipe()?;
        fcntl(&input, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        Ok(Self {
            supervisor: Supervisor::start(helper, order, far_input.into(), far_output.into())?,
            input,
            output,
            unsent: Queue::default(),
            received: Queue::default(),
            chunk: vec![0; PIPE_BYTES],
            patience: order.job.wall_time(),
            cancellation: cancellation.clone(),
        })
    }

    /// Writes what the pipe has room for.
    fn flush(&mut self) {
        if !self.unsent.rest().is_empty() {
            match self.input.write(self.unsent.rest()) {
                Ok(count) => self.unsent.skip(count),
                Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                    self.unsent = Queue::default();
                }
                Err(_) => {}
            }
        }
    }

    /// Waits a moment for the job to read, or to write if `is_listening`. Gives whether it wrote.
    fn wait(&mut self, is_listening: bool) -> Result<bool, Interruption> {
        if self.cancellation.is_cancelled() {
            return Err(Interruption::Cancelled);
        } else if self.patience.is_zero() {
            return Err(Interruption::Silence);
        }
        let wanted = |is_wanted, flags| if is_wanted { flags } else { PollFlags::empty() };
        // The supervisor comes first, so all that was written before its report is seen with it.
        let mut files = [
            PollFd::new(self.supervisor.as_fd(), PollFlags::POLLIN),
            PollFd::new(self.output.as_fd(), wanted(is_listening, PollFlags::POLLIN)),
            PollFd::new(
                self.input.as_fd(),
                wanted(!self.unsent.rest().is_empty(), PollFlags::POLLOUT),
            ),
        ];
        let started = Instant::now();
        let polled = poll(&mut files, MILLISECONDS_BETWEEN_LOOKS);
        self.patience = self.patience.saturating_sub(started.elapsed());
        let [has_ended, has_written, _] = files.map(|file| file.any() == Some(true));
        match polled {
            Ok(_) if is_listening && has_written => Ok(true),
            Ok(_) | Err(Errno::EINTR) if !has_ended => Ok(false),
            _ => Err(Interruption::Ended),
        }
    }
}

impl Conversation for Pipes {
    fn send(&mut self, text: &str) -> Result<(), Interruption> {
        self.unsent.bytes.extend_from_slice(text.as_bytes());
        while self.unsent.rest().len() > MAX_UNREAD_BYTES {
            self.wait(false)?;
            self.flush();
        }
        Ok(())
    }

    fn receive(&mut self) -> Result<String, Interruption> {
        let mut searched = 0;
        loop {
            let rest = self.received.rest();
            let end = rest[searched..].iter().position(|&byte| byte == b'\n');
            let length = end.map_or(rest.len(), |end| searched + end);
            if length > MAX_LINE_BYTES {
                let start = String::from_utf8_lossy(&rest[..PIPE_BYTES]);
                return Err(Interruption::LongLine(start.into_owned()));
            } else if end.is_some() {
                let line = String::from_utf8_lossy(&rest[..length]).into_owned();
                self.received.skip(length + 1);
                return Ok(line);
            }
            searched = length;
            self.flush();
            if self.wait(true)? {
                let count = self.output.read(&mut self.chunk).ok().filter(|&count| count > 0);
                let count = count.ok_or(Interruption::Ended)?;
                self.received.bytes.extend_from_slice(&self.chunk[..count]);
            }
        }
    }

    fn end(mut self: Box<Self>, grace: Duration) -> io::Result<Report> {
        if grace.is_zero() {
            // Its input stays open, or its log would end in a complaint about that.
            return self.supervisor.report(|| true);
        }
        self.flush();
        let Self { supervisor, input, output: _output, cancellation, .. } = *self;
        drop(input);
        let started = Instant::now();
        supervisor.report(|| cancellation.is_cancelled() || started.elapsed() > grace)
    }
}

/// Bytes that are added at the end and taken from the start.
#[derive(Default)]
struct Queue {
    bytes: Vec<u8>,
    taken: usize,
}

impl Queue {
    fn rest(&self) -> &[u8] {
        &self.bytes[self.taken..]
    }

    fn skip(&mut self, count: usize) {
        self.taken += count;
        if self.taken > self.bytes.len() / 2 {
            self.bytes.drain(..std::mem::take(&mut self.taken));
        }
    }
}
