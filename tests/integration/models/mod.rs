//! Models that are kept with their trials, and models that are uploaded as entrants.

mod kept;
mod shell;
mod uploads;

use crate::support::{Client, Reply, zip};

/// It has five instances, on the first item of the library.
const ON_ITEM: &str = "systems = ['library:1']\nprograms = 5\ntraces = [5]\nminers = ['pta']";

/// Accepts `open`, up to so many `read`, and `close`.
fn reads_up_to(most: usize) -> String {
    let step = |at| format!("{at} -> {} [label=read]; {at} -> end [label=close]\n", at + 1);
    let chain = String::from_iter((0..=most).map(step));
    format!("digraph {{ __start0 -> s; s -> 0 [label=open]; end [shape=doublecircle]\n{chain} }}")
}

/// Uploads a model for each of the first instances of experiment 1, under the name `mine`.
fn upload(client: &Client, models: &[String]) -> Reply {
    let names = Vec::from_iter((1..=models.len()).map(|number| format!("instance-{number}.dot")));
    let files = names.iter().zip(models).map(|(name, model)| (name.as_str(), model.as_str()));
    let archive = zip(&Vec::from_iter(files));
    client.upload("/api/v1/experiments/1/uploads", &[("name", b"mine"), ("files:m.zip", &archive)])
}

fn paths_in(reply: &Reply) -> Vec<String> {
    reply.unzipped().into_iter().map(|file| file.path).collect()
}
