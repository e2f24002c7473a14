//! The process that watches one job, and the caller's side of talking to it.
//!
//! Its standard error is a socket to the caller. The report goes out on it, and if it closes
//! the job is ended. So a job cannot outlive its caller, even one that is killed.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, Read};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitCode, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::signal::{SIGHUP, SIGINT, SIGKILL, SIGTERM, Signal, kill, killpg};
use nix::unistd::Pid;

use super::holdings::Holdings;
use super::launcher::{self, Order};
use super::procfs::descendants;
use super::startup::{cpu_time_so_far, watch_opening};
use super::usage::Usage;
use super::{Confinement, Ending, Job, MAX_LOG_BYTES, MAX_THREADS, Report, own_program};

pub(super) const ROLE: &str = "--supervise-job";
const KEPT_LOG_BYTES: usize = 16 * 1024;
const MILLISECONDS_BETWEEN_LOOKS: u8 = 10;
const BETWEEN_LOOKS: Duration = Duration::from_millis(MILLISECONDS_BETWEEN_LOOKS as u64);
const STOP_SIGNALS: [Signal; 3] = [SIGHUP, SIGINT, SIGTERM];
/// How much later than a job its caller may learn that both are being stopped.
const STOP_DELAY: Duration = Duration::from_secs(1);

/// The caller's hold on a supervisor.
pub(super) struct Supervisor {
    process: Child,
    channel: UnixStream,
    started: Instant,
}

impl Supervisor {
    /// The job reads `input`, and one that converses writes to `output`.
    pub fn start(helper: &Path, order: &Order, input: Stdio, output: Stdio) -> io::Result<Self> {
        let (channel, far_end) = UnixStream::pair()?;
        channel.set_read_timeout(Some(5 * BETWEEN_LOOKS))?;
        let mut command = Command::new(helper);
        if order.confinement != Confinement::Local {
            command.env_clear();
        }
        command
            .args([ROLE, &serde_json::to_string(order)?])
            .envs(order.job.environment.iter().cloned());
        // In a group of its own, Ctrl-C does not kill it before it has ended the job.
        command.stdin(input).stdout(output).stderr(OwnedFd::from(far_end)).process_group(0);
        Ok(Self { process: command.spawn()?, channel, started: Instant::now() })
    }

    /// Waits until the job has ended, and ends it once `must_end` says so.
    ///
    /// A service manager stops a job and its caller together, in any order. So a failure is held
    /// back until the caller would know of such a stop, and can drop it.
    pub fn report(self, must_end: impl Fn() -> bool) -> io::Result<Report> {
        let Self { mut process, mut channel, started } = self;
        let mut answer = Vec::new();
        loop {
            if must_end() {
                channel.shutdown(Shutdown::Write).ok();
            }
            let read = channel.read_to_end(&mut answer);
            if !read.is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
                break;
            }
        }
        drop(channel);
        let status = process.wait()?;
        let report = serde_json::from_slice::<Report>(&answer);
        std::thread::sleep(match &report {
            Ok(report) => time_to_hold(&report.ending, started.elapsed()),
            Err(_) if status.signal().is_some() => STOP_DELAY,
            Err(_) => Duration::ZERO,
        });
        report.map_err(|_| {
            io::Error::other(format!(
                "the supervisor ended with {status}: {}",
                String::from_utf8_lossy(&answer).trim()
            ))
        })
    }
}

fn time_to_hold(ending: &Ending, time_run: Duration) -> Duration {
    let is_ended_by = |signal: Signal| match ending {
        Ending::Killed(name) => name == signal.as_str(),
        // Shells and the JVM pass a signal on in this way.
        Ending::Exited(status) => *status == 128 + signal as i32,
        _ => false,
    };
    match ending {
        _ if STOP_SIGNALS.into_iter().any(is_ended_by) => STOP_DELAY,
        // It may have caught the signal. One that always crashes is slowed by a quarter at most.
        Ending::Exited(1..) | Ending::Killed(_) => STOP_DELAY.min(time_run / 4),
        _ => Duration::ZERO,
    }
}

/// It is readable once the job has ended.
impl AsFd for Supervisor {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.channel.as_fd()
    }
}

pub(super) fn main(order: &Order) -> ExitCode {
    let answer = supervise(order).and_then(|report| Ok(serde_json::to_string(&report)?));
    let text = answer.as_ref().map_or_else(ToString::to_string, String::clone);
    // If the caller has gone, no one is left to tell.
    io::Write::write_all(&mut io::stderr(), text.as_bytes()).ok();
    if answer.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn supervise(order: &Order) -> io::Result<Report> {
    // Processes whose parents end then become this one's children, and can still be found.
    #[cfg(target_os = "linux")]
    if super::procfs::can_list_descendants() {
        nix::sys::prctl::set_child_subreaper(true)?;
    }
    let (pipe, printed) = io::pipe()?;
    let output = match order.converses {
        true => io::stdout().as_fd().try_clone_to_owned()?,
        false => printed.try_clone()?.into(),
    };
    // A program may open them again, as `/dev/stderr` and so on.
    #[cfg(target_os = "linux")]
    for pipe in [printed.as_fd(), output.as_fd()]
        .into_iter()
        .chain(order.converses.then_some(io::stdin().as_fd()))
    {
        std::os::unix::fs::fchown(pipe, super::folder::guest(order.confinement), None)?;
    }
    let opening = order.job.input.as_deref().and_then(watch_opening);
    let child = Command::new(own_program())
        .args([launcher::ROLE, &serde_json::to_string(order)?])
        .stdout(output)
        .stderr(printed)
        .process_group(0)
        .spawn()?;
    #[cfg(target_os = "linux")]
    if let Some(guest) = super::folder::guest(order.confinement) {
        // In a container, root may not see the files that another user's process holds.
        nix::unistd::setfsgid(guest.into());
        nix::unistd::setfsuid(guest.into());
    }
    let holdings = Holdings::new(&order.job.scratch, order.confinement);
    let log = Log { pipe: Some(pipe), end: VecDeque::new(), bytes: 0 };
    // A job that converses also waits for its caller, who alone can tell the two apart.
    let wall_time = if order.converses { Duration::MAX } else { order.job.wall_time() };
    let started = Instant::now();
    let peak = Usage::default();
    let mut watch = Watch {
        job: &order.job,
        child,
        log,
        started,
        wall_time,
        peak,
        holdings,
        opening,
        startup_time: None,
    };
    let ending = watch.until_end();
    watch.end_all_processes();
    watch.report(ending?)
}

struct Watch<'a> {
    job: &'a Job,
    child: Child,
    log: Log,
    started: Instant,
    wall_time: Duration,
    peak: Usage,
    holdings: Holdings<'a>,
    /// It is readable once the job has opened its input, and is then dropped.
    opening: Option<OwnedFd>,
    startup_time: Option<Duration>,
}

impl Watch<'_> {
    fn until_end(&mut self) -> io::Result<Ending> {
        let caller = io::stderr();
        let mut looked = Instant::now();
        let mut pause = Duration::from_micros(50);
        loop {
            let has_waited = self.wait_for_opening()?;
            let patience = if has_waited { 0 } else { MILLISECONDS_BETWEEN_LOOKS };
            if !self.log.read_within(patience)? && self.log.pipe.is_none() && !has_waited {
                // A program that has closed its output is most likely ending.
                std::thread::sleep(pause);
                pause = BETWEEN_LOOKS.min(2 * pause);
            }
            if let Some(status) = self.child.try_wait()? {
                return Ok(ending_of(status));
            }
            if looked.elapsed() < BETWEEN_LOOKS {
                continue;
            }
            looked = Instant::now();
            let processes = self.processes();
            if is_readable(caller.as_fd(), 0)? {
                return Ok(Ending::Cancelled);
            } else if let Some(overrun) = self.overrun(Usage::of_running(&processes), &processes) {
                return Ok(overrun);
            } else if self.started.elapsed() > self.wall_time {
                return Ok(Ending::OverWallTime);
            }
        }
    }

    /// While the job starts up, waits a moment for it to open its input or to print. Gives whether
    /// it was still starting up.
    fn wait_for_opening(&mut self) -> io::Result<bool> {
        let Some(opening) = &self.opening else { return Ok(false) };
        let files = [opening.as_fd()].into_iter().chain(self.log.pipe.as_ref().map(AsFd::as_fd));
        let mut files = Vec::from_iter(files.map(|file| PollFd::new(file, PollFlags::POLLIN)));
        poll(&mut files, MILLISECONDS_BETWEEN_LOOKS)?;
        if is_readable(opening.as_fd(), 0)? {
            self.startup_time = cpu_time_so_far(&self.processes());
            self.opening = None;
        }
        Ok(true)
    }

    fn first_process(&self) -> Pid {
        Pid::from_raw(self.child.id() as i32)
    }

    fn processes(&self) -> Vec<Pid> {
        Some(descendants()).filter(|found| !found.is_empty()).unwrap_or(vec![self.first_process()])
    }

    fn overrun(&mut self, now: Usage, processes: &[Pid]) -> Option<Ending> {
        let held = self.holdings.look(processes, now.cpu_time);
        let memory = now.memory.max(held.shared_memory);
        self.peak.cpu_time = self.peak.cpu_time.max(now.cpu_time);
        self.peak.memory = self.peak.memory.max(memory);
        let limits = [
            (memory > self.job.memory, Ending::OverMemory),
            (now.threads > MAX_THREADS, Ending::OverThreads),
            (self.log.bytes > MAX_LOG_BYTES, Ending::OverLog),
            (held.is_overfull, Ending::OverScratch),
            (now.cpu_time > self.job.cpu_time, Ending::OverCpuTime),
        ];
        limits.into_iter().find_map(|(is_passed, ending)| is_passed.then_some(ending))
    }

    fn end_all_processes(&mut self) {
        killpg(self.first_process(), SIGKILL).ok();
        loop {
            descendants().into_iter().for_each(|process| kill(process, SIGKILL).unwrap_or(()));
            if nix::sys::wait::wait().is_err() {
                return;
            }
        }
    }

    /// A job that passed a limit between two looks ends as one that was caught at it.
    fn report(mut self, mut ending: Ending) -> io::Result<Report> {
        while self.log.bytes <= MAX_LOG_BYTES && self.log.read_within(0)? {}
        let overrun = self.overrun(Usage::of_ended()?, &[]);
        if let (Ending::Exited(_) | Ending::Killed(_), Some(overrun)) = (&ending, overrun) {
            ending = overrun;
        }
        let log = String::from_utf8_lossy(self.log.end.make_contiguous()).into_owned();
        let Usage { cpu_time, memory: peak_memory, .. } = self.peak;
        let startup_time = self.startup_time.map(|time| time.min(cpu_time));
        Ok(Report { ending, log, cpu_time, startup_time, peak_memory })
    }
}

fn ending_of(status: ExitStatus) -> Ending {
    let name = |number| {
        Signal::try_from(number).map_or(format!("signal {number}"), |known| known.to_string())
    };
    status
        .signal()
        .map_or(Ending::Exited(status.code().unwrap_or(-1)), |number| Ending::Killed(name(number)))
}

struct Log {
    /// `None` once the job has closed it.
    pipe: Option<PipeReader>,
    end: VecDeque<u8>,
    bytes: usize,
}

impl Log {
    /// Whether there was something to read.
    fn read_within(&mut self, milliseconds: u8) -> io::Result<bool> {
        let Some(pipe) = &mut self.pipe else { return Ok(false) };
        if !is_readable(pipe.as_fd(), milliseconds)? {
            return Ok(false);
        }
        let mut buffer = [0; KEPT_LOG_BYTES];
        let count = pipe.read(&mut buffer)?;
        self.bytes += count;
        self.end.extend(&buffer[..count]);
        self.end.drain(..self.end.len().saturating_sub(KEPT_LOG_BYTES));
        self.pipe.take_if(|_| count == 0);
        Ok(count > 0)
    }
}

/// A closed file counts as readable.
fn is_readable(file: BorrowedFd, milliseconds: u8) -> io::Result<bool> {
    Ok(poll(&mut [PollFd::new(file, PollFlags::POLLIN)], milliseconds)? > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_looks_like_a_stop_is_held_for_long() {
        let killed = |signal: Signal| ending_of(ExitStatus::from_raw(signal as i32));
        for (ending, run, held) in [
            (killed(SIGTERM), 20, 1000),
            (Ending::Exited(143), 20, 1000),
            (killed(Signal::SIGSEGV), 20, 5),
            (Ending::Exited(1), 20, 5),
            (Ending::Exited(1), 60_000, 1000),
            (Ending::Exited(0), 60_000, 0),
            (Ending::Cancelled, 60_000, 0),
        ] {
            let time = time_to_hold(&ending, Duration::from_millis(run));
            assert_eq!(time.as_millis(), held, "{ending:?}");
        }
    }
}
