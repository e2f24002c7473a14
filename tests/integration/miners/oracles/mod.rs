//! Oracles that are programs.

mod examples;
mod misbehaving;
mod shell;
mod usage;

use minerbench::internals::external::{External, Host, Package, Recorder};
use minerbench::internals::learning::{Reference, Session, choose_learner};
use minerbench::{Budget, Mealy, Seed};

use super::learners::{Ran, loaded, package_of};

/// Reads the greeting, and defines `say`, `ask` and `hear`, which gives a hypothesis's lines.
const PRELUDE: &str = "import os, sys, time
def say(*words): print(*words, flush=True)
def ask(*words): say(*words); return input()
def hear():
    if input() == 'stop': sys.exit()
    return list(iter(input, 'end'))
input(); inputs = input().split()[1:]
";

const STARTER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/oracles/python");

fn example(host: &Host, folder: &str) -> External {
    let path = std::path::Path::new(STARTER).with_file_name(folder);
    loaded(host, &Package::at(&path, "").unwrap())
}

/// A Python oracle that goes on from [`PRELUDE`].
fn scripted(host: &Host, code: &str) -> External {
    loaded(host, &package_of("oracle", &format!("{PRELUDE}{code}\n")))
}

/// Learns with `kv`, whose first hypothesis has one state. `text` calls the oracle `own`.
fn learn(oracle: &External, text: &str, system: &Mealy, budget: &Budget) -> Ran {
    let (reference, recorder) = (Reference::new(system).unwrap(), Recorder::new(1 << 24));
    let oracle = oracle.choose(text).unwrap().value.oracle(Some(recorder.clone()));
    let learner = choose_learner("kv").unwrap().value;
    Ran::of(Session::simulated(&reference, learner, oracle, Seed::new(1), budget), &recorder)
}
