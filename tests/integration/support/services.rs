//! Real brokers, databases and workers on loopback, for a test to stop and start.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, User, chown, geteuid};

use super::{Workspace, eventually};

pub fn signal(process: &Child, signal: Signal) {
    kill(Pid::from_raw(process.id() as i32), signal).unwrap();
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// It is killed when it is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Nats {
    pub folder: Workspace,
    pub port: u16,
    flags: Vec<String>,
    process: Option<Process>,
}

impl Nats {
    pub fn start() -> Self {
        Self::start_in(Workspace::new(), &[])
    }

    pub fn start_in(folder: Workspace, flags: &[&str]) -> Self {
        let flags = flags.iter().map(|&flag| flag.to_owned()).collect();
        let mut nats = Self { folder, port: free_port(), flags, process: None };
        nats.restart();
        nats
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    pub fn kill(&mut self) {
        self.process = None;
    }

    pub fn restart(&mut self) {
        self.kill();
        let mut command = Command::new("nats-server");
        command
            .args(["-js", "-sd", "data", "-a", "127.0.0.1", "-p", &self.port.to_string()])
            .args(&self.flags);
        let child = command.current_dir(self.folder.path("")).stderr(Stdio::null()).spawn();
        self.process = Some(Process(child.expect("nats-server is on the PATH")));
        eventually("NATS", || TcpStream::connect(("127.0.0.1", self.port)).ok());
    }
}

/// One with a single thread.
pub fn worker(url: &str, flags: &[&str]) -> Process {
    let mut command = Command::new(super::PROGRAM);
    command.args(["worker", "--threads", "1", "--nats", url]).args(flags).stdout(Stdio::piped());
    let (mut child, mut line) = (command.spawn().unwrap(), String::new());
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert!(line.contains("waiting for trials"), "the worker starts");
    Process(child)
}

pub struct Postgres {
    folder: Workspace,
    port: u16,
}

impl Postgres {
    pub fn start() -> Self {
        let postgres = Self { folder: Workspace::new(), port: free_port() };
        if let Some(user) = Self::user() {
            chown(&postgres.folder.path(""), Some(user.uid), Some(user.gid)).unwrap();
        }
        postgres
            .run("initdb", &["-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-sync"]);
        postgres.resume();
        postgres
    }

    pub fn url(&self) -> String {
        format!("postgres://test@127.0.0.1:{}/postgres", self.port)
    }

    pub fn resume(&self) {
        let options =
            format!("-p {} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''", self.port);
        assert!(self.run("pg_ctl", &["-D", "data", "-l", "log", "-o", &options, "-w", "start"]));
    }

    /// As in a crash.
    pub fn halt(&self) {
        self.run("pg_ctl", &["-D", "data", "-m", "immediate", "-w", "stop"]);
    }

    /// It refuses to run as root.
    fn user() -> Option<User> {
        geteuid().is_root().then(|| User::from_name("nobody").unwrap().unwrap())
    }

    fn run(&self, program: &str, arguments: &[&str]) -> bool {
        // Debian keeps these off the PATH.
        let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let found =
            versions.map(|it| it.path().join("bin").join(program)).filter(|it| it.exists()).max();
        let mut command = Command::new(found.unwrap_or_else(|| PathBuf::from(program)));
        command.args(arguments).current_dir(self.folder.path("")).stdout(Stdio::null());
        if let Some(user) = Self::user() {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        command.status().expect("PostgreSQL is installed").success()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.halt();
    }
}
