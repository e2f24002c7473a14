//! Learners that are programs.

mod examples;
mod misbehaving;
mod usage;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use minerbench::Budget;
use minerbench::Seed;
use minerbench::internals::archive::NamedFile;
use minerbench::internals::budget::MEGABYTE;
use minerbench::internals::external::{
    External, Host, MinerInfo, Package, Policy, Record, Recorder,
};
use minerbench::internals::learning::{
    Cost, LearnError, Reference, Report, Session, choose_oracle,
};
use minerbench::{Mealy, MealyEdge, StateId};

/// Reads the greeting, and defines `say`, `ask` and `guess`, which has one state.
const PRELUDE: &str = "import os, sys, time
def say(*words): print(*words, flush=True)
def ask(*words): say(*words); return input().split()[1:]
def guess():
    outputs = [ask('query', i)[0] for i in inputs]
    say('hypothesis 1'); [say(0, i, o, 0) for i, o in zip(inputs, outputs)]
    return ask('end')
input(); inputs = input().split()[1:]
";

pub(super) fn confining(runtimes: &[String]) -> Host {
    let runtimes = runtimes.iter().map(|text| text.parse().unwrap()).collect();
    let (helper, private) = (env!("CARGO_BIN_EXE_minerbench"), env!("CARGO_TARGET_TMPDIR"));
    Host::for_uploads(helper.into(), Policy::Confined, runtimes, Path::new(private)).unwrap()
}

pub(super) fn loaded(host: &Host, package: &Package) -> External {
    let (version, confinement) = (package.version.clone(), host.confinement().unwrap());
    host.load(MinerInfo { written: "own".to_owned(), version, confinement }, package)
}

pub(super) fn example(host: &Host, folder: &str) -> External {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/learners").join(folder);
    loaded(host, &Package::at(&path, "").unwrap())
}

/// A Python learner that goes on from [`PRELUDE`].
fn scripted(host: &Host, code: &str) -> External {
    loaded(host, &package_of("learner", &format!("{PRELUDE}{code}\n")))
}

pub(super) fn package_of(kind: &str, code: &str) -> Package {
    let manifest = NamedFile::new("miner.toml", format!("kind = '{kind}'"));
    Package::new(&[NamedFile::new("script.py", code), manifest], "").unwrap()
}

fn machine(transitions: &[(u32, &str, &str, u32)]) -> Mealy {
    let [mut inputs, mut outputs] = <[minerbench::Alphabet; 2]>::default();
    let edge = |&(source, input, output, target): &(u32, &str, &str, u32)| {
        let (input, output) = (inputs.intern(input), outputs.intern(output));
        (StateId(source), MealyEdge { input, output, target: StateId(target) })
    };
    let edges: Vec<_> = transitions.iter().map(edge).collect();
    let states = 1 + transitions.iter().map(|edge| edge.0.max(edge.3)).max().unwrap();
    Mealy::new(Arc::new(inputs), Arc::new(outputs), states as usize, StateId(0), edges)
}

/// Every third `a` is answered with `y`.
pub(super) fn counter() -> Mealy {
    let loops = [0, 1, 2].map(|state| (state, "b", "x", state));
    machine(&[[(0, "a", "x", 1), (1, "a", "x", 2), (2, "a", "y", 0)], loops].concat())
}

pub(super) fn ample() -> Budget {
    Budget::new(Duration::from_secs(60), 1024 * MEGABYTE)
}

/// It is partial too.
pub(super) fn awkward() -> Mealy {
    machine(&[
        (0, "a b", "", 1),
        (0, "", "%none", 0),
        (0, "end", "(no transition)", 0),
        (1, "a b", "", 2),
        (1, "a%20b", "two\r\nlines\0", 0),
        (2, "a b", "%empty", 0),
        (2, "é\u{a0}\u{2028}\n", " \"\\", 1),
    ])
}

pub(super) struct Ran {
    pub result: Result<Mealy, LearnError>,
    pub report: Report,
    pub record: Record,
}

impl Ran {
    /// Runs the session, and ends its programs.
    pub fn of(mut session: Session, recorder: &Recorder) -> Self {
        let (result, report) = (session.learn().map(|_| session.model()), session.report());
        drop(session);
        Self { result, report, record: recorder.record() }
    }
}

/// `text` calls the learner `own`.
fn learn(learner: &External, text: &str, system: &Mealy, oracle: &str, budget: &Budget) -> Ran {
    let (reference, recorder) = (Reference::new(system).unwrap(), Recorder::new(1 << 24));
    let algorithm = learner.choose(text).unwrap().value.learner(Some(recorder.clone()));
    let oracle = choose_oracle(oracle).unwrap().value;
    Ran::of(Session::simulated(&reference, algorithm, oracle, Seed::new(1), budget), &recorder)
}

/// The cost of a transcript's queries: each that is no prefix of an earlier one is paid in full.
fn recount(transcript: &str) -> Cost {
    let mut queries: Vec<Vec<&str>> = Vec::new();
    for line in transcript.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            [">", "query", ref inputs @ ..] => queries.push(inputs.to_vec()),
            [">", "step", ref inputs @ ..] => queries.last_mut().unwrap().extend(inputs),
            _ => {}
        }
    }
    let (mut known, mut cost) = (HashSet::from([&[][..]]), Cost::default());
    for query in &queries {
        if !known.contains(&query[..]) {
            cost.resets += 1;
            cost.symbols += query.len() as u64;
            known.extend((1..=query.len()).map(|length| &query[..length]));
        }
    }
    cost
}
