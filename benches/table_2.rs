//! The CPU time and peak memory of reproducing Table II, as a user runs it.
//!
//! `cargo bench --bench table_2`

#[cfg(unix)]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use std::process::{Command, Stdio};
    use std::time::Instant;

    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    const MOST_CPU_SECONDS: f64 = 10.0;
    const MOST_MEGABYTES: f64 = 300.0;

    let out = tempfile::tempdir()?;
    let started = Instant::now();
    let status = Command::new(env!("CARGO_BIN_EXE_minerbench"))
        .args(["run", concat!(env!("CARGO_MANIFEST_DIR"), "/examples/care-table-2.toml"), "--out"])
        .arg(out.path())
        .stdout(Stdio::null())
        .status()?;
    let wall_seconds = started.elapsed().as_secs_f64();
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let cpu_seconds = (usage.user_time() + usage.system_time()).num_milliseconds() as f64 / 1000.0;
    let bytes_per_unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    let megabytes = usage.max_rss() as f64 * bytes_per_unit / f64::from(1 << 20);
    println!(
        "Table II: {cpu_seconds:.1} CPU s, {wall_seconds:.1} s wall, {megabytes:.0} MB at peak"
    );
    if !status.success() || cpu_seconds > MOST_CPU_SECONDS || megabytes > MOST_MEGABYTES {
        return Err(format!(
            "the target is success in {MOST_CPU_SECONDS} CPU s and {MOST_MEGABYTES} MB"
        )
        .into());
    }
    Ok(())
}

#[cfg(not(unix))]
fn main() {
    println!("This benchmark reads resource usage in the Unix way.");
}
