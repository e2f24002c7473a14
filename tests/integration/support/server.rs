use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use sqlx::{Connection, SqliteConnection};

use super::{Client, Workspace};

pub const PASSWORD: &str = "long-enough";

/// A server process on a free loopback port, with a data folder of its own. Requests that are
/// sent through it carry no credential. If `MINERBENCH_TEST_DATABASE` has the URL of a PostgreSQL
/// database, it gets a new one beside that.
pub struct Server {
    pub workspace: Workspace,
    client: Client,
    flags: Vec<String>,
    pub process: Child,
}

impl Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Server {
    pub fn start() -> Self {
        Self::start_with(&["--threads", "2"])
    }

    pub fn start_with(flags: &[&str]) -> Self {
        Self::start_on(
            std::env::var("MINERBENCH_TEST_DATABASE").ok().map(|url| new_database(&url)),
            flags,
        )
    }

    pub fn start_on(database: Option<String>, flags: &[&str]) -> Self {
        let workspace = Workspace { database, ..Workspace::new() };
        let flags: Vec<_> = flags.iter().map(|&flag| flag.to_owned()).collect();
        let (process, client) = spawn(&workspace, &flags);
        Self { workspace, client, flags, process }
    }

    /// Kills it with no chance to clean up, as `kill -9` does, and starts it on the same data.
    pub fn kill_and_restart(&mut self) {
        self.kill();
        self.restart();
    }

    pub fn restart(&mut self) {
        (self.process, self.client) = spawn(&self.workspace, &self.flags);
    }

    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    /// Makes an account from the shell, and logs in. One named `admin` is an administrator's.
    pub fn user(&self, name: &str) -> Client {
        let role = if name == "admin" { " --admin" } else { "" };
        let made = self.workspace.run_with_input(&format!("user add {name}{role}"), PASSWORD);
        assert_eq!(made.status, 0, "{}", made.stderr);
        self.with_session(&self.post("/login", &format!("name={name}&password={PASSWORD}")))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Changes the database of a server that is stopped meanwhile.
pub fn edit_database(server: &mut Server, statements: &'static str) {
    server.kill();
    match &server.workspace.database {
        Some(url) => drop(psql(url, statements)),
        None => {
            edit_sqlite(&server.workspace.path("minerbench-data/minerbench.sqlite"), statements)
        }
    }
    server.restart();
}

pub fn edit_sqlite(file: &Path, statements: &'static str) {
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut database = SqliteConnection::connect(file.to_str().unwrap()).await.unwrap();
        sqlx::raw_sql(statements).execute(&mut database).await.unwrap();
        database.close().await.unwrap();
    });
}

/// Gives its URL.
pub fn new_database(beside: &str) -> String {
    let name = format!("test_{:x}", rand::random::<u64>());
    psql(beside, &format!("CREATE DATABASE {name}"));
    format!("{}/{name}", beside.rsplit_once('/').unwrap().0)
}

/// Gives the values that it prints.
pub fn psql(url: &str, statement: &str) -> String {
    let output = Command::new("psql").args([url, "-Atc", statement]).output();
    let output = output.expect("psql is on the PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

fn spawn(workspace: &Workspace, flags: &[String]) -> (Child, Client) {
    let mut process = workspace
        .command()
        .args(["serve", "--listen", "127.0.0.1:0"])
        .args(flags)
        .env("MINERBENCH_TEST_CANARY", "canary")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // Through `eprintln!`, the log shows only for a test that fails.
    let log = BufReader::new(process.stderr.take().unwrap());
    std::thread::spawn(|| log.lines().map_while(Result::ok).for_each(|line| eprintln!("{line}")));
    let mut line = String::new();
    BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let url = line.trim().strip_prefix("minerbench is at ").expect("the server starts").to_owned();
    (process, Client { url, credential: None })
}
