//! What a command of the program uses, as the system reports it.

use std::error::Error;
use std::ffi::OsStr;
use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

const RUNS: usize = 5;

/// The CPU seconds of the fastest run, and the peak in megabytes over all runs so far.
pub fn of(arguments: &[&OsStr]) -> Result<(f64, f64), Box<dyn Error>> {
    let usage = || getrusage(UsageWho::RUSAGE_CHILDREN);
    let spent = || usage().map(|u| (u.user_time() + u.system_time()).num_microseconds());
    let mut fastest = i64::MAX;
    for _ in 0..RUNS {
        let before = spent()?;
        let output = Command::new(env!("CARGO_BIN_EXE_minerbench")).args(arguments).output()?;
        if !output.status.success() {
            let errors = String::from_utf8_lossy(&output.stderr);
            return Err(format!("{arguments:?} failed: {errors}").into());
        }
        fastest = fastest.min(spent()? - before);
    }
    let units_per_megabyte = if cfg!(target_os = "macos") { 1 << 20 } else { 1 << 10 };
    Ok((fastest as f64 / 1e6, usage()?.max_rss() as f64 / f64::from(units_per_megabyte)))
}
