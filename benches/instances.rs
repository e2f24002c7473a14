//! How much sooner several instances, and checkpoints, learn a system that waits before each answer.
//!
//! `cargo bench --bench instances`, with `python3` on the PATH.

use std::error::Error;
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

const DELAY_SECONDS: f64 = 0.005;
const LEAST_SPEED_UP: f64 = 1.7;
/// The default effort would take minutes a run.
const ORACLE: &str = "guided:effort=10";

fn main() -> Result<(), Box<dyn Error>> {
    let alone = seconds(&["--no-checkpoints"])?;
    let two = alone / seconds(&["--no-checkpoints", "--instances", "2"])?;
    let four = alone / seconds(&["--no-checkpoints", "--instances", "4"])?;
    let checkpoints = alone / seconds(&[])?;
    println!("Times as fast: two instances {two:.2}, four {four:.2}, checkpoints {checkpoints:.2}");
    if two < LEAST_SPEED_UP {
        return Err(format!("two instances must be {LEAST_SPEED_UP} times as fast as one").into());
    }
    Ok(())
}

/// The wall time of the whole command.
fn seconds(flags: &[&str]) -> Result<f64, Box<dyn Error>> {
    let adapter = "stdio:python3 examples/adapters/adapter.py";
    let system =
        format!("{adapter} examples/machines/power-control-old.dot --delay {DELAY_SECONDS}");
    let mut command = Command::new(env!("CARGO_BIN_EXE_minerbench"));
    command.args(["learn", &system, "--oracle", ORACLE, "--json"]).args(flags);
    let start = Instant::now();
    let output = command.current_dir(env!("CARGO_MANIFEST_DIR")).output()?;
    let seconds = start.elapsed().as_secs_f64();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    if report["states"] != 10 {
        return Err(format!("not learned: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    println!("{flags:?}: {seconds:.2} s, {}", report["traffic"]);
    Ok(seconds)
}
