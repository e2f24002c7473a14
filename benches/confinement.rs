//! What confinement adds to a trial: the same program on the same traces, started directly and
//! as an uploaded miner, in turns.
//!
//! `cargo bench --bench confinement`

use std::error::Error;
use std::process::Command;
use std::time::{Duration, Instant};

use minerbench::Miner;
use minerbench::Seed;
use minerbench::TraceSet;
use minerbench::internals::archive::NamedFile;
use minerbench::internals::experiment::Limits;
use minerbench::internals::external::{Host, MinerInfo, Package, Policy};
use minerbench::internals::formats::{self, ReadOptions};

const MOST_MILLISECONDS: f64 = 10.0;
const ROUNDS: usize = 200;
const PYTHON: &str = "/usr/bin/python3";
const MODEL: &str = "digraph { __start0 -> a; a -> a [label=x]; a [shape=doublecircle] }";

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    let folder = tempfile::tempdir()?;
    let [script, source, native] = ["m.py", "m.c", "m"].map(|name| folder.path().join(name));
    std::fs::write(&script, format!("import sys\nopen(sys.argv[2], 'w').write('{MODEL}')"))?;
    std::fs::write(
        &source,
        format!(
            "#include <stdio.h>\nint main(int n, char **v) {{ return fputs(\"{MODEL}\", fopen(v[2], \"w\")) < 0; }}"
        ),
    )?;
    Command::new("cc").arg(&source).arg("-o").arg(&native).status()?;
    let runtimes = vec![format!("python={PYTHON}").parse()?];
    let host = Host::for_uploads(
        env!("CARGO_BIN_EXE_minerbench").into(),
        Policy::Confined,
        runtimes,
        folder.path(),
    )?;
    let traces = TraceSet::from_labels([["x"]]);
    for (title, name, interpreter) in [("C", "m", None), ("Python", "m.py", Some(PYTHON))] {
        let program = folder.path().join(name);
        let package = Package::new(&[NamedFile::new(name, std::fs::read(&program)?)], "")?;
        let info = MinerInfo {
            written: "m".to_owned(),
            version: package.version.clone(),
            confinement: host.confinement()?,
        };
        let miner = host.load(info, &package).choose("m")?.value;
        let (mut plain, mut confined) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            plain.push(timed(|| {
                let paths = ["traces.txt", "model"].map(|name| folder.path().join(name));
                std::fs::write(&paths[0], "x\n")?;
                let mut command =
                    Command::new(interpreter.map_or(program.as_path(), AsRef::as_ref));
                command.args(interpreter.map(|_| &program)).args(&paths).status()?;
                formats::read(&std::fs::read(&paths[1])?, &ReadOptions::default())?;
                Ok(paths.iter().try_for_each(std::fs::remove_file)?)
            })?);
            confined.push(timed(|| {
                Ok(miner.mine(&traces, Seed::new(1), &Limits::default().start()).map(drop)?)
            })?);
        }
        let (plain, confined) = (median_milliseconds(plain), median_milliseconds(confined));
        println!(
            "{title}: {plain:.1} ms directly, {confined:.1} ms confined, {:.1} ms added",
            confined - plain
        );
        if confined - plain > MOST_MILLISECONDS {
            return Err(format!("the target is {MOST_MILLISECONDS} ms").into());
        }
    }
    Ok(())
}

fn timed(work: impl FnOnce() -> Result) -> Result<Duration> {
    let started = Instant::now();
    work().map(|()| started.elapsed())
}

fn median_milliseconds(mut times: Vec<Duration>) -> f64 {
    times.sort();
    1000.0 * times[times.len() / 2].as_secs_f64()
}
