//! Lines to and from an adapter. Nothing here waits past its deadline.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use super::address::Endpoint;

const MAX_LINE_BYTES: usize = 64 * 1024;
/// How long a program has to end after its standard input is closed.
const GRACE: Duration = Duration::from_secs(2);

pub(super) trait Link: Send {
    /// Sends `request`, which may be empty, and reads one line.
    fn exchange(&mut self, request: &str, deadline: Instant) -> io::Result<String>;
}

/// Its errors do not name the endpoint, which the users of a server are not told.
pub(super) fn open(endpoint: &Endpoint, deadline: Instant) -> Result<Box<dyn Link>, String> {
    match endpoint {
        Endpoint::Tcp(place) => match Socket::connect(place, deadline) {
            Ok(socket) => Ok(Box::new(BufReader::new(socket))),
            Err(error) => Err(format!("cannot connect: {error}")),
        },
        Endpoint::Stdio(words) => match Program::start(words) {
            Ok(program) => Ok(Box::new(program)),
            Err(error) => Err(format!("cannot start the adapter: {error}")),
        },
    }
}

fn read_line(reader: impl BufRead) -> io::Result<String> {
    let mut line = Vec::new();
    let length = reader.take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line)?;
    let invalid = |cause| io::Error::new(ErrorKind::InvalidData, cause);
    match line.pop() {
        Some(b'\n') => _ = line.pop_if(|byte| *byte == b'\r'),
        _ if length == MAX_LINE_BYTES => return Err(invalid("a line of more than 64 KB")),
        _ => return Err(io::Error::new(ErrorKind::UnexpectedEof, "the adapter closed it")),
    }
    String::from_utf8(line).map_err(|_| invalid("a line that is not UTF-8"))
}

fn time_left(deadline: Instant) -> io::Result<Duration> {
    let left = deadline.saturating_duration_since(Instant::now());
    if left.is_zero() { Err(ErrorKind::TimedOut.into()) } else { Ok(left) }
}

struct Socket {
    stream: TcpStream,
    deadline: Instant,
}

impl Socket {
    fn connect(place: &str, deadline: Instant) -> io::Result<Self> {
        let mut stream = Err(io::Error::other("the host has no address"));
        for address in place.to_socket_addrs()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, time_left(deadline)?));
        }
        let stream = stream?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, deadline })
    }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.set_read_timeout(Some(time_left(self.deadline)?))?;
        self.stream.read(buffer)
    }
}

impl Link for BufReader<Socket> {
    fn exchange(&mut self, request: &str, deadline: Instant) -> io::Result<String> {
        let socket = self.get_mut();
        socket.deadline = deadline;
        socket.stream.set_write_timeout(Some(time_left(deadline)?))?;
        socket.stream.write_all(request.as_bytes())?;
        read_line(self)
    }
}

/// Pipes have no timeouts, so a thread does the waiting.
struct Program {
    child: Child,
    requests: Option<Sender<String>>,
    answers: Receiver<io::Result<String>>,
}

impl Program {
    fn start(words: &[String]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn()?;
        let mut input = child.stdin.take().expect("it is piped");
        let mut output = BufReader::new(child.stdout.take().expect("it is piped"));
        let (requests, inbox) = channel::<String>();
        let (outbox, answers) = channel();
        std::thread::spawn(move || {
            for request in inbox {
                let sent = input.write_all(request.as_bytes());
                _ = outbox.send(sent.and_then(|()| read_line(&mut output)));
            }
        });
        Ok(Self { child, requests: Some(requests), answers })
    }

    fn wait_briefly(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + GRACE;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
        }
        self.child.try_wait().ok().flatten()
    }
}

impl Link for Program {
    fn exchange(&mut self, request: &str, deadline: Instant) -> io::Result<String> {
        let left = time_left(deadline)?;
        self.requests.iter().for_each(|requests| _ = requests.send(request.to_owned()));
        match self.answers.recv_timeout(left) {
            Ok(Err(error)) if error.kind() != ErrorKind::InvalidData => {
                let ended = |status| io::Error::other(format!("the adapter ended with {status}"));
                Err(self.wait_briefly().map_or(error, ended))
            }
            Ok(answer) => answer,
            Err(RecvTimeoutError::Timeout) => Err(ErrorKind::TimedOut.into()),
            Err(RecvTimeoutError::Disconnected) => Err(ErrorKind::BrokenPipe.into()),
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // The thread ends, which closes the program's standard input.
        self.requests = None;
        if self.wait_briefly().is_none() {
            _ = self.child.kill();
            _ = self.child.wait();
        }
    }
}
