//! The whole `refactor` command beside the Alloy Analyzer on what it exports, for each bundled example.
//!
//! `cargo bench --bench refactoring`, with `java` on the PATH and `MINERBENCH_ALLOY` naming Alloy's jar.

use std::error::Error;
use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use minerbench::internals::refactoring::{EXAMPLES, Request};

const SCOPES: [usize; 3] = [3, 5, 8];
const PATIENCE: Duration = Duration::from_secs(60);

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let jar =
        std::env::var("MINERBENCH_ALLOY").map_err(|_| "MINERBENCH_ALLOY must name Alloy's jar")?;
    let mut misses = Vec::new();
    println!("| Seconds, ours / Alloy's | Scope 3 | Scope 5 | Scope 8 |\n|---|---|---|---|");
    for example in EXAMPLES {
        print!("| {} |", example.title);
        for scope in SCOPES {
            let [ours, theirs] = seconds(&example.right(), scope, &jar)?;
            let over = if theirs >= PATIENCE.as_secs_f64() { "over " } else { "" };
            print!(" {ours:.2} / {over}{theirs:.1} |");
            misses.extend(
                (ours >= theirs || (scope == 5 && ours >= 1.0)).then_some((example.name, scope)),
            );
        }
        println!();
    }
    if misses.is_empty() { Ok(()) } else { Err(format!("too slow: {misses:?}").into()) }
}

fn seconds(request: &Request, scope: usize, jar: &str) -> Result<[f64; 2]> {
    let (folder, mut ours, mut alloy) = (
        tempfile::tempdir()?,
        Command::new(env!("CARGO_BIN_EXE_minerbench")),
        Command::new("java"),
    );
    for source in [&request.before, &request.after].into_iter().chain(&request.retrieve) {
        fs::write(folder.path().join(&source.name), &source.text)?;
    }
    ours.args([
        "refactor",
        &request.before.name,
        &request.after.name,
        "--alloy=model.als",
        &format!("--scope={scope}"),
    ]);
    ours.args(request.retrieve.iter().map(|source| format!("--retrieve={}", source.name)));
    ours.args(request.options.written().iter().map(|(flag, value)| format!("--{flag}={value}")));
    alloy.args(["-jar", jar, "exec", "model.als"]);
    Ok([wall_time(ours.current_dir(&folder))?, wall_time(alloy.current_dir(&folder))?])
}

fn wall_time(command: &mut Command) -> Result<f64> {
    let (start, mut child) =
        (Instant::now(), command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
    while start.elapsed() < PATIENCE {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(start.elapsed().as_secs_f64()),
            Some(status) => return Err(format!("{command:?} ended with {status}").into()),
            None => std::thread::sleep(Duration::from_millis(1)),
        }
    }
    child.kill().and(child.wait())?;
    Ok(PATIENCE.as_secs_f64())
}
