//! The adapter in `examples/adapters`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::{OLD, ORACLE, json_with_status, shell};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/adapters/adapter.py");

/// A model, served on a free loopback port.
pub struct Served {
    pub address: String,
    process: Child,
}

impl Served {
    pub fn start(model: &Path) -> Self {
        let mut command = Command::new("python3");
        command.arg(SCRIPT).arg(model).args(["--port", "0"]).stdout(Stdio::piped());
        let (mut process, mut line) = (command.spawn().unwrap(), String::new());
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Self { address: line.trim().to_owned(), process }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

#[test]
#[ignore = "needs python3"]
fn it_serves_a_model_over_tcp_with_checkpoints() {
    let shell = shell();
    shell.write("odd", super::dot(OLD).replace("reboot", "re/boot &amp;amp; go"));
    shell.ok("convert odd --to dot --out converted");
    for model in [OLD, "converted"] {
        let served = Served::start(&shell.path(model));
        let learn = format!("learn {} --oracle {ORACLE} --instances 2 --out m", served.address);
        assert!(shell.json(&format!("{learn} --json"))["traffic"]["restores"].as_u64() > Some(0));
        shell.ok(&format!("compare m {model}"));
    }
}

#[test]
#[ignore = "needs python3"]
fn it_shows_that_sqlite_keeps_a_table_from_before_a_transaction() {
    let address = format!("stdio:python3 {} sqlite", shlex::try_quote(SCRIPT).unwrap());
    let arguments = ["learn", &address, "--oracle", ORACLE, "--instances", "2", "--json"];
    // Empty or full outside a transaction; inside, that now and that at its start.
    assert_eq!(json_with_status(shell().run_words(&arguments, ""), 0)["states"], 2 + 2 * 2);
}
