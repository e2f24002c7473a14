//! Our own miners on the public suites and on hard generated classes, at default settings and limits.
//!
//! `cargo bench --bench records [-- NAME...]`
//!
//! It takes the suites from the folder `benchmarks` of `MINERBENCH_CORPUS` if that is set, and else
//! uses those that have been fetched. The results stay in `target/tmp/records`.

mod figures;
mod targets;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use figures::Row;
use targets::{BENCHMARKS, Benchmark, Target};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let names = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with("--")));
    if let Some(name) = names.iter().find(|name| BENCHMARKS.iter().all(|it| it.name != *name)) {
        return Err(format!("there is no benchmark `{name}`").into());
    }
    let is_chosen = |it: &&Benchmark| names.is_empty() || names.iter().any(|name| name == it.name);
    let mut all_met = true;
    println!("| Benchmark | Subjects | Figure | Miner | Value | Needs | Failed | Slowest trial |");
    println!("|---|---|---|---|---|---|---|---|");
    for benchmark in BENCHMARKS.iter().filter(is_chosen) {
        let rows = run(benchmark)?;
        for target in benchmark.targets {
            all_met &= report(benchmark, target, &rows);
        }
    }
    if all_met { Ok(()) } else { Err("a figure misses what it needs".into()) }
}

fn minerbench(folder: &Path, corpus: Option<&Path>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_minerbench"));
    if corpus.is_some() {
        command.env("MINERBENCH_SUITES", folder.join("suites"));
    }
    command.stdout(Stdio::null());
    command
}

fn succeed(command: &mut Command) -> Outcome<()> {
    let output = command.output()?;
    match output.status.success() {
        true => Ok(()),
        false => Err(String::from_utf8_lossy(&output.stderr).into()),
    }
}

/// The rows of all its seeds.
fn run(benchmark: &Benchmark) -> Outcome<Vec<Row>> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("records");
    std::fs::create_dir_all(&folder)?;
    let corpus = std::env::var_os("MINERBENCH_CORPUS").map(PathBuf::from);
    let command = || minerbench(&folder, corpus.as_deref());
    let mut subjects = String::new();
    if benchmark.is_suite {
        subjects = format!("systems = ['suite:{}']", benchmark.name);
        if let Some(corpus) = &corpus {
            let copy = corpus.join("benchmarks");
            succeed(command().args(["suite", "fetch", benchmark.name, "--from"]).arg(copy))?;
        }
    }
    let mut miners = Vec::from_iter(benchmark.targets.iter().map(|target| target.miner));
    miners.sort_unstable();
    miners.dedup();
    let mut rows = Vec::new();
    for seed in benchmark.seeds {
        let out = folder.join(format!("{}-{seed}", benchmark.name));
        let spec = out.with_extension("toml");
        let text = format!("seed = {seed}\nminers = {miners:?}\n{subjects}\n{}\n", benchmark.spec);
        std::fs::write(&spec, text)?;
        succeed(command().arg("run").arg(&spec).arg("--overwrite").arg("--out").arg(&out))?;
        for row in csv::Reader::from_path(out.join("results.csv"))?.deserialize() {
            rows.push(row?);
        }
    }
    Ok(rows)
}

/// Prints a line of the table, and says whether the figure is good enough.
fn report(benchmark: &Benchmark, target: &Target, rows: &[Row]) -> bool {
    let Target { miner, figure, needs } = target;
    let own = Vec::from_iter(rows.iter().filter(|row| row.miner == *miner && figure.counts(row)));
    let (value, subjects) = figure.of(&own);
    let is_met = needs.is_none_or(|needs| figure.is_as_good(value, needs));
    let needs = needs.map(|needs| format!("{needs}{}", if is_met { "" } else { ", MISSED" }));
    let failed = own.iter().filter(|row| row.outcome != "scored").count();
    let slowest = own.iter().filter_map(|row| row.cpu_seconds).fold(0.0, f64::max);
    println!(
        "| {} | {subjects} | {} | `{miner}` | {value:.4} | {} | {failed} | {slowest:.1} s |",
        benchmark.name,
        figure.name(),
        needs.unwrap_or_default()
    );
    is_met
}
