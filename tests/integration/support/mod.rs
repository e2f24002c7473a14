//! Running the program, its server and a browser.

mod browser;
mod client;
mod form;
#[cfg(unix)]
pub mod gate;
mod inspection;
pub mod mcrl2;
mod server;
#[cfg(unix)]
pub mod services;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub use browser::Browser;
pub use client::{Client, Reply, zip};
pub use server::{PASSWORD, Server, edit_database, edit_sqlite, new_database, psql};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_minerbench");

/// Accepts `open`, any number of `read` or `write`, and `close`, again and again.
pub const FILE_PROTOCOL: &str = "digraph { __start0 -> shut; shut [shape=doublecircle]
    shut -> busy [label=open]; busy -> busy [label=read]; busy -> busy [label=write]
    busy -> shut [label=close] }";

/// An empty folder to run commands in.
pub struct Workspace {
    folder: TempDir,
    /// The URL that its commands find in their environment.
    pub database: Option<String>,
}

pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Workspace {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), database: None }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs the program. Arguments are split at spaces.
    pub fn run(&self, arguments: &str) -> Finished {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Finished {
        self.run_words(&arguments.split(' ').collect::<Vec<_>>(), input)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .current_dir(&self.folder)
            // No test may use the suites of whoever runs it, or download a real one.
            .env("MINERBENCH_SUITES", self.path("suites"))
            .env("MINERBENCH_SUITES_URL", "off")
            .env_remove("MINERBENCH_NATS")
            .env_remove("MINERBENCH_DATABASE");
        command.envs(self.database.iter().map(|url| ("MINERBENCH_DATABASE", url)));
        command
    }

    pub fn run_words(&self, arguments: &[&str], input: &str) -> Finished {
        let mut child = self
            .command()
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        Finished {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The output of a command that must succeed.
    pub fn ok(&self, arguments: &str) -> String {
        let finished = self.run(arguments);
        assert_eq!(finished.status, 0, "{arguments}: {}", finished.stderr);
        finished.stdout
    }

    pub fn json(&self, arguments: &str) -> Value {
        printed(&self.ok(arguments))
    }
}

/// What `--json` printed, without its version, and so as the API gives it.
pub fn printed(text: &str) -> Value {
    let mut object: serde_json::Map<_, _> = serde_json::from_str(text).unwrap();
    assert_eq!(object.shift_remove("format_version"), Some(1.into()));
    object.into()
}

pub type Record = BTreeMap<String, String>;

/// The rows of a CSV file, without the times, which differ between runs.
pub fn records(text: &str) -> Vec<Record> {
    let without_time = |record: csv::Result<Record>| {
        let mut record = record.unwrap();
        record.retain(|name, _| {
            !["cpu_seconds", "startup_seconds", "mining_seconds", "oracle_cpu_seconds"]
                .contains(&&**name)
        });
        record
    };
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(without_time).collect()
}

/// Asks until there is an answer. The deadline only ends a test that hangs.
pub fn eventually<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(300);
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
