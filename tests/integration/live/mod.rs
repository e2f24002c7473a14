//! Live systems and the cross-check, against adapters that the tests start.

mod adapter;
mod cache;
mod command;
mod corpus;
mod example;
mod experiments;
mod faults;
mod flaky;
mod server;

use minerbench::internals::experiment::ExampleMachine;
use serde_json::Value;

use crate::support::{Finished, Workspace};

const OLD: &str = "power-control-old";
const NEW: &str = "power-control-new";
const LOST_RESTART: [&str; 6] =
    ["button", "done", "mains_lost", "battery_low", "mains_back", "done"];
/// Enough for the example machines, and quick.
const ORACLE: &str = "guided:effort=30";

fn dot(example: &str) -> &'static str {
    ExampleMachine::find(example).unwrap().dot
}

/// With each example in a file of its name.
fn shell() -> Workspace {
    let shell = Workspace::new();
    [OLD, NEW].into_iter().for_each(|name| shell.write(name, dot(name)));
    shell
}

#[track_caller]
fn json_with_status(finished: Finished, status: i32) -> Value {
    assert_eq!(finished.status, status, "{}", finished.stderr);
    serde_json::from_str(&finished.stdout).unwrap()
}

#[track_caller]
fn assert_fails(finished: Finished, status: i32, message: &str) {
    assert_eq!(finished.status, status, "{}", finished.stderr);
    assert!(finished.stderr.contains(message), "{}", finished.stderr);
}
