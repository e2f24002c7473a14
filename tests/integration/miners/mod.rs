//! Miners that are programs: uploaded to a server, or named in the shell.

mod commands;
mod examples;
mod holding;
mod learners;
mod misbehaving;
mod oracles;
mod policy;
mod startup;
mod versions;

use std::fs;

use serde_json::{Value, json};

use crate::support::{Client, Record, records};

const ONE_LOOP: &str = "digraph { __start0 -> a; a -> a [label=x]; a [shape=doublecircle] }";

/// A Python miner that does something, and then writes a valid model.
fn python(first: &str) -> String {
    format!("import os, sys, time\n{first}\nopen(sys.argv[2], 'w').write('{ONE_LOOP}')\n")
}

fn add_starter(client: &Client, language: &str) -> Value {
    let zip = client.get(&format!("/api/v1/starters/{language}.zip")).bytes;
    client.add_miner("starter.zip", zip)
}

/// The rows of an experiment with these keys, and by default one program of class A.
fn rows_of(client: &Client, mut spec: Value) -> Vec<Record> {
    let keys = spec.as_object_mut().unwrap();
    keys.entry("classes").or_insert(json!(["A"]));
    keys.entry("programs").or_insert(json!(1));
    records(&client.results(&client.submit(&spec.to_string())))
}

/// How many processes have `mark` on their command line.
fn processes_with(mark: &str) -> usize {
    let lines = fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| fs::read(entry.ok()?.path().join("cmdline")).ok());
    lines.filter(|line| String::from_utf8_lossy(line).contains(mark)).count()
}

/// A word that no other test's processes have.
fn mark(test: &str) -> String {
    format!("mark-{test}-{}", std::process::id())
}
