//! CPU time and peak memory beside AALpy's, and EDSM on STAMINA's problems.
//!
//! `MINERBENCH_PEERS=python MINERBENCH_CORPUS=folder cargo bench --bench peers`
//!
//! Each side is a process that reads the same file, mines it and writes its model. Ours is timed
//! whole, and AALpy's without starting Python and importing it.

#[cfg(unix)]
fn main() -> unix::Result<()> {
    match &std::env::args().collect::<Vec<_>>()[..] {
        [_, flag, miner, traces, model] if flag == "--mine" => unix::mine(miner, traces, model),
        _ => unix::compare(),
    }
}

#[cfg(unix)]
mod unix {
    use std::path::Path;
    use std::process::{Command, Stdio};
    use std::{env, fs};

    use minerbench::Budget;
    use minerbench::Seed;
    use minerbench::internals::formats::{self, ReadOptions, dot, traces::lines};
    use minerbench::internals::miners::choose;
    use minerbench::{Class, Sampling, System, TraceSet};
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

    const PROGRAMS: u32 = 10;
    const TRACES: usize = 10_000;
    /// The fastest of this many counts, on either side.
    const RUNS: usize = 3;
    /// Each miner, and how many times as fast as AALpy's it must be over all programs.
    const TARGETS: [(&str, f64); 2] = [("ktail", 60.0), ("alergia", 10.0)];
    /// Random traces have this length and these labels. More labels only slow AALpy down.
    const RANDOM_LENGTH: usize = 70;
    const RANDOM_LABELS: [&str; 2] = ["open", "close"];
    const MOST_MEGABYTES: f64 = 200.0;
    /// The first problem, and the one over 50 labels that takes `edsm` longest.
    const STAMINA_PROBLEMS: [u32; 2] = [1, 81];
    /// FlexFringe's quicker variant of EDSM takes this long on the problems over 50 labels.
    const MOST_EDSM_SECONDS: f64 = 1.1;

    const AALPY: &str = "
import resource, sys, time
import aalpy_adapter as adapter
# Alergia sorts labels, so the marks must be text too. No label here has a space.
miner, traces, out = sys.argv[1:]
start = time.process_time()
with open(traces) as file:
    positive = [[] if line.startswith('<START>') else line.split() for line in file]
model = adapter.k_tails(positive, 3) if miner == 'ktail' else adapter.alergia(positive, 0.05)
with open(out, 'w') as file:
    file.write(adapter.to_json(model))
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
";

    /// Our side of the comparison.
    pub fn mine(miner: &str, traces: &str, out: &str) -> Result<()> {
        let traces = formats::read(&fs::read(traces)?, &ReadOptions::default())?.into_traces()?;
        let model =
            choose(miner)?.value.mine(&traces.content, Seed::new(1), &Budget::unlimited())?;
        fs::write(out, dot::write(&model))?;
        let usage = getrusage(UsageWho::RUSAGE_SELF)?;
        let seconds = (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6;
        println!("{seconds} {}", usage.max_rss());
        Ok(())
    }

    /// The CPU seconds and peak megabytes that a side reports.
    fn measure(side: &mut Command) -> Result<(f64, f64)> {
        let units_per_megabyte = if cfg!(target_os = "macos") { 1 << 20 } else { 1 << 10 };
        let (mut fastest, mut largest) = (f64::INFINITY, 0f64);
        for _ in 0..RUNS {
            let output = String::from_utf8(side.stderr(Stdio::inherit()).output()?.stdout)?;
            let (seconds, peak) = output.trim().split_once(' ').ok_or("a miner failed")?;
            fastest = fastest.min(seconds.parse()?);
            largest = largest.max(peak.parse()?);
        }
        Ok((fastest, largest / f64::from(units_per_megabyte)))
    }

    pub fn compare() -> Result<()> {
        let python = env::var("MINERBENCH_PEERS")
            .or(Err("MINERBENCH_PEERS must name a Python with AALpy"))?;
        let corpus = env::var("MINERBENCH_CORPUS")
            .or(Err("MINERBENCH_CORPUS must name the folder of real files"))?;
        let folder = tempfile::tempdir()?;
        let [file, model] = ["traces.txt", "model"].map(|name| folder.path().join(name));
        let ours = |miner: &str, traces: &Path| {
            measure(
                Command::new(env::current_exe()?).args(["--mine", miner]).args([traces, &model]),
            )
        };
        let adapters = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/miners/aalpy");
        let theirs = |miner: &str| {
            let mut peer = Command::new(&python);
            peer.env("PYTHONPATH", adapters).args(["-B", "-c", AALPY, miner]);
            measure(peer.args([&file, &model]))
        };
        let (class, budget) = (Class::choose("G")?.value, Budget::unlimited());
        let (mut totals, mut largest) = ([(0.0, 0.0); 2], 0f64);
        for program in 0..PROGRAMS {
            let system = System::generate(&class, Seed::new(1), program, &budget)?;
            let traces = system.traces(Sampling::choose("uniform")?.value, TRACES, &budget)?;
            fs::write(&file, lines::write(&traces))?;
            for ((miner, _), total) in TARGETS.iter().zip(&mut totals) {
                let (seconds, peak) = ours(miner, &file)?;
                let (peer_seconds, peer_peak) = theirs(miner)?;
                println!(
                    "program {program}, {} events, {miner}: {seconds:.3} CPU s and {peak:.0} MB; \
                     AALpy {peer_seconds:.2} s and {peer_peak:.0} MB; {:.1} times as fast",
                    traces.positive.events(),
                    peer_seconds / seconds
                );
                *total = (total.0 + seconds, total.1 + peer_seconds);
                largest = largest.max(peak);
            }
        }
        let mut met = largest < MOST_MEGABYTES;
        for ((miner, target), (seconds, peer_seconds)) in TARGETS.iter().zip(totals) {
            met &= is_fast_enough(miner, seconds, peer_seconds, *target);
        }
        println!("largest peak: {largest:.0} MB (target {MOST_MEGABYTES})");
        fs::write(&file, lines::write(&random_traces()))?;
        let (miner, target) = TARGETS[0];
        let case = format!("{miner} on random traces");
        met &= is_fast_enough(&case, ours(miner, &file)?.0, theirs(miner)?.0, target);
        for problem in STAMINA_PROBLEMS {
            let traces = Path::new(&corpus).join(format!("benchmarks/stamina/{problem}.train.gz"));
            let (seconds, peak) = ours("edsm", &traces)?;
            println!(
                "edsm on STAMINA {problem}: {seconds:.2} CPU s and {peak:.0} MB \
                 (target {MOST_EDSM_SECONDS} s)"
            );
            met &= seconds < MOST_EDSM_SECONDS;
        }
        if met { Ok(()) } else { Err("a target was missed".into()) }
    }

    fn random_traces() -> TraceSet {
        let mut stream = Seed::new(1).stream();
        let mut label = |_| RANDOM_LABELS[stream.below(RANDOM_LABELS.len())];
        TraceSet::from_labels(
            (0..TRACES).map(|_| Vec::from_iter((0..RANDOM_LENGTH).map(&mut label))),
        )
    }

    /// It also prints the figures.
    fn is_fast_enough(case: &str, seconds: f64, peer_seconds: f64, target: f64) -> bool {
        let ratio = peer_seconds / seconds;
        println!(
            "{case}: {seconds:.3} s against {peer_seconds:.2} s, {ratio:.1} times as fast (target {target})"
        );
        ratio >= target
    }
}

#[cfg(not(unix))]
fn main() {
    println!("This benchmark reads resource usage in the Unix way.");
}
