//! How the CPU time of each built-in miner grows with its traces.
//!
//! `cargo bench --bench growth`, or with `-- ktail edsm` for some miners only.
//!
//! Each log is mined beside one with ten times the events. Every run is a process of its own, so
//! that a small one pays for fresh memory as a large one does. Only the mining is timed.

use std::env;
use std::error::Error;
use std::process::Command;
use std::time::Duration;

use minerbench::internals::miners::{MINERS, choose};
use minerbench::{Budget, Exhausted, MineError, Seed, Stream, TraceSet};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FACTOR: usize = 10;
const MOST_RATIO: f64 = 15.0;
/// The miners whose pages say why their time must grow faster on some logs.
const EXPLAINED: &[&str] = &[
    "alergia",
    "auto",
    "blocks",
    "edsm",
    "ktail-merge",
    "pfa",
    "rpni",
    "sk-strings",
    "synoptic",
    "usage",
];

/// The smaller log has the first of these numbers of events that takes long enough to time.
const EVENTS: [usize; 4] = [1000, 4000, 16_000, 64_000];
const LEAST_SECONDS: f64 = 0.004;
/// The larger run is stopped once it has taken this long and has also missed the target.
const PATIENT_SECONDS: f64 = 4.0;
/// The fastest of so many runs counts, as far as they fit into the time for repeats.
const RUNS: usize = 5;
const SECONDS_FOR_REPEATS: f64 = 0.3;

const TRACE_LENGTH: usize = 20;
const LABELS: [&str; 10] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
/// Each source is an automaton, with this name, number of states and number of labels in a state.
const SOURCES: [(&str, usize, usize); 2] = [("structured", 12, 3), ("random", 1, LABELS.len())];

#[derive(Clone, Copy)]
struct Size {
    traces: usize,
    length: usize,
}

/// A way for a log to grow: its size for a number of events, when it has grown by a factor.
type Growth = fn(usize, usize) -> Size;

const GROWTHS: [(&str, Growth); 3] = [
    ("more traces", |events, factor| Size {
        traces: factor * events / TRACE_LENGTH,
        length: TRACE_LENGTH,
    }),
    ("longer traces", |events, factor| Size {
        traces: events / TRACE_LENGTH,
        length: factor * TRACE_LENGTH,
    }),
    ("one longer trace", |events, factor| Size { traces: 1, length: factor * events }),
];

fn main() -> Result<()> {
    let arguments = Vec::from_iter(env::args().skip(1).filter(|it| it != "--bench"));
    match &arguments[..] {
        [flag, miner, source, traces, length, limit] if flag == "--mine" => {
            let size = Size { traces: traces.parse()?, length: length.parse()? };
            mine(miner, source.parse()?, size, limit.parse()?)
        }
        chosen => compare(chosen),
    }
}

fn compare(chosen: &[String]) -> Result<()> {
    let mut too_steep = Vec::new();
    let names = MINERS.iter().map(|kind| kind.description.name);
    for miner in names.filter(|name| chosen.is_empty() || chosen.iter().any(|it| it == name)) {
        let mut steepest = 0f64;
        for source in 0..SOURCES.len() {
            for growth in GROWTHS {
                steepest = steepest.max(ratio(miner, source, growth)?);
            }
        }
        if steepest > MOST_RATIO && !EXPLAINED.contains(&miner) {
            too_steep.push(miner);
        }
    }
    if too_steep.is_empty() {
        return Ok(());
    }
    Err(format!("{} took over {MOST_RATIO} times as long", too_steep.join(", ")).into())
}

/// How many times as long the larger log takes. It prints a line on that.
fn ratio(miner: &str, source: usize, (growth_name, size): (&str, Growth)) -> Result<f64> {
    let mut events = 0;
    let mut small = 0.0;
    for tried in EVENTS {
        if small < LEAST_SECONDS {
            events = tried;
            small = seconds(miner, source, size(events, 1), f64::INFINITY)?;
        }
    }
    let limit = PATIENT_SECONDS.max((MOST_RATIO + 1.0) * small);
    let large = seconds(miner, source, size(events, FACTOR), limit)?;
    let bound = if large >= limit { "over " } else { "" };
    println!(
        "{miner}, {}, {growth_name}, from {events} events: {small:.4} and {bound}{large:.4} CPU s, \
         {bound}{:.1} times as long",
        SOURCES[source].0,
        large / small
    );
    Ok(large / small)
}

fn seconds(miner: &str, source: usize, size: Size, limit: f64) -> Result<f64> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["--mine", miner]);
    command.args([source, size.traces, size.length].map(|number| number.to_string()));
    command.arg(limit.to_string());
    let mut times = Vec::new();
    while times.len() < RUNS && times.iter().sum::<f64>() < SECONDS_FOR_REPEATS {
        let output = command.output()?;
        if !output.status.success() {
            return Err(format!("{miner}: {}", String::from_utf8_lossy(&output.stderr)).into());
        }
        times.push(String::from_utf8(output.stdout)?.trim().parse()?);
    }
    Ok(times.into_iter().fold(f64::INFINITY, f64::min))
}

/// One run, which prints its CPU seconds.
fn mine(miner: &str, source: usize, size: Size, limit: f64) -> Result<()> {
    let miner = choose(miner)?.value;
    let (_, states, labels) = SOURCES[source];
    let mut source = Source::new(states, labels);
    let mut traces = TraceSet::from_labels((0..size.traces).map(|_| source.trace(size.length)));
    if miner.needs_negative_traces() {
        let wrong = TraceSet::from_labels((0..size.traces).map(|_| source.near_miss(size.length)));
        traces = traces.with_negative(&wrong.positive, &wrong.alphabet);
    }
    let budget =
        Budget::new(Duration::try_from_secs_f64(limit).unwrap_or(Duration::MAX), usize::MAX);
    match miner.mine(&traces, Seed::new(1), &budget) {
        Ok(_) | Err(MineError::Exhausted(Exhausted::Time)) => {}
        Err(error) => return Err(error.into()),
    }
    println!("{}", budget.cpu_time().as_secs_f64());
    Ok(())
}

/// Random walks in a random deterministic automaton, in which every state accepts.
struct Source {
    /// For each state, its labels with their targets.
    steps: Vec<Vec<(&'static str, usize)>>,
    stream: Stream,
}

impl Source {
    fn new(states: usize, labels_per_state: usize) -> Self {
        let mut stream = Seed::new(1).stream();
        let mut steps = vec![Vec::new(); states];
        for (state, own) in steps.iter_mut().enumerate() {
            let mut unused = LABELS.to_vec();
            while own.len() < labels_per_state {
                // The first steps form a ring, so that every state can be reached.
                let target =
                    if own.is_empty() { (state + 1) % states } else { stream.below(states) };
                own.push((unused.swap_remove(stream.below(unused.len())), target));
            }
        }
        Self { steps, stream }
    }

    /// A trace with this many labels, and the state that it ends in.
    fn walk(&mut self, length: usize) -> (Vec<&'static str>, usize) {
        let mut trace = Vec::new();
        let mut state = 0;
        for _ in 0..length {
            let (label, target) = self.steps[state][self.stream.below(self.steps[state].len())];
            trace.push(label);
            state = target;
        }
        (trace, state)
    }

    fn trace(&mut self, length: usize) -> Vec<&'static str> {
        self.walk(length).0
    }

    /// A trace whose last label is forbidden. Where all are allowed, any trace is called negative.
    fn near_miss(&mut self, length: usize) -> Vec<&'static str> {
        let (mut trace, state) = self.walk(length);
        let is_forbidden = |label: &&str| self.steps[state].iter().all(|step| step.0 != *label);
        trace.extend(LABELS.into_iter().find(is_forbidden));
        trace
    }
}
