//! A server on a scratch folder, for a benchmark to send requests to.

use std::error::Error;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

/// It is stopped when it is dropped.
pub struct Server {
    pub process: Child,
    pub url: String,
    _data: TempDir,
}

impl Server {
    /// It may have 1,024 files open, as on most machines.
    pub fn start() -> Result<Self, Box<dyn Error>> {
        let data = tempfile::tempdir()?;
        let script = r#"ulimit -n 1024 && exec "$0" serve --listen 127.0.0.1:0 --data "$1""#;
        let mut command = Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_minerbench")]).arg(data.path());
        let mut process = command.stdout(Stdio::piped()).spawn()?;
        let greeting =
            process.stdout.take().and_then(|out| BufReader::new(out).lines().next()?.ok());
        let url = greeting.unwrap_or_default().rsplit(' ').next().unwrap_or_default().to_owned();
        Ok(Self { process, url, _data: data })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
