//! A `run` that is stopped half way, or that meets another.

use std::fs;

use nix::sys::signal::Signal;

use super::{assert_refused, names};
use crate::support::services::{Process, signal};
use crate::support::{FILE_PROTOCOL, Workspace, eventually, records};

const TRIALS: usize = 12;
const RECHECKED: usize = 5;
/// It counts its calls. From its tenth on, it waits for as long as the file `hold` exists.
const MINER: &str = r#"echo >> calls
while [ -e hold ] && [ "$(wc -l < calls)" -ge 10 ]; do touch held; sleep 0.1; done
cp model.dot "$2""#;

fn command(out: &str) -> [&str; 8] {
    ["run", "spec.toml", "--out", out, "--threads", "1", "--command", "mine=sh miner.sh"]
}

fn prepared() -> Workspace {
    let shell = Workspace::new();
    shell.write("spec.toml", format!("classes = ['A']\nprograms = {TRIALS}\nlimits.seconds = 600"));
    shell.write("miner.sh", MINER);
    shell.write("model.dot", FILE_PROTOCOL);
    shell
}

/// A run into `out` that has stored some trials, and is held up in a later one.
fn held_up(shell: &Workspace) -> Process {
    held_up_with(shell, &[])
}

fn held_up_with(shell: &Workspace, flags: &[&str]) -> Process {
    shell.write("calls", "");
    shell.write("hold", "");
    _ = fs::remove_file(shell.path("held"));
    let process = Process(shell.command().args(command("out")).args(flags).spawn().unwrap());
    let has_rows = || shell.read("out/results.csv.partial").lines().count() > 1;
    eventually("the miner", || (shell.path("held").exists() && has_rows()).then_some(()));
    process
}

fn rows_after(shell: &Workspace, out: &str) -> Vec<crate::support::Record> {
    _ = fs::remove_file(shell.path("hold"));
    shell.write("calls", "");
    let finished = shell.run_words(&command(out), "");
    assert_eq!(finished.status, 0, "{}", finished.stderr);
    let mut rows = records(&shell.read(&format!("{out}/results.csv")));
    rows.iter_mut().for_each(|row| _ = row.remove("memory_bytes"));
    rows
}

#[test]
fn an_interrupted_run_goes_on_and_gives_the_rows_of_an_unbroken_one() {
    let shell = prepared();
    let unbroken = rows_after(&shell, "unbroken");
    // Ctrl-C acts like SIGTERM. It is not sent, as all that a shell puts in the background ignores it.
    for stop in [Signal::SIGTERM, Signal::SIGKILL] {
        let mut process = held_up(&shell);
        signal(&process.0, stop);
        process.0.wait().unwrap();
        let partial = shell.read("out/results.csv.partial");
        shell.write("out/results.csv.partial", format!("{partial}A,9,unif"));
        assert_refused(&shell, &["report", "out"], "its run is not finished");

        assert_eq!(rows_after(&shell, "out"), unbroken);
        // The times of the stored trials show that they were not run again.
        assert!(shell.read("out/results.csv").starts_with(&partial));
        let kept = records(&partial).len();
        assert_eq!(shell.read("calls").lines().count(), TRIALS - kept + kept.min(RECHECKED));
        assert_eq!(names(&shell, "out"), names(&shell, "unbroken"));
    }
    shell.ok("report out");
}

#[test]
fn an_interrupted_run_goes_on_with_its_models_even_without_the_flag() {
    let shell = prepared();
    drop(held_up_with(&shell, &["--models"]));
    shell.write("out/trial-models.partial/trial-11.details.json", "of a trial that has no row");
    rows_after(&shell, "out");
    assert_eq!(fs::read_dir(shell.path("out/trial-models")).unwrap().count(), TRIALS);
    assert!(!shell.path("out/trial-models.partial").exists());
    shell.ok("compare model.dot out/trial-models/trial-0.json");
}

#[test]
fn a_folder_takes_one_run_at_a_time_and_no_rows_of_an_edited_miner() {
    let shell = prepared();
    let process = held_up(&shell);
    let overwriting = [&command("out")[..], &["--overwrite"]].concat();
    let second = shell.run_words(&overwriting, "");
    assert!(second.status == 2 && second.stderr.contains("is writing to"), "{}", second.stderr);
    drop(process);
    fs::remove_file(shell.path("out/.minerbench-lock")).unwrap();

    shell.write("miner.sh", "exit 1");
    assert_refused(&shell, &command("out"), "unfinished run of another experiment, whose commands");
    assert_eq!(shell.run_words(&overwriting, "").status, 0);
    let rows = records(&shell.read("out/results.csv"));
    assert!(rows.len() == TRIALS && rows.iter().all(|row| row["outcome"] == "crashed"));
}

/// Interrupts a run, and changes a file that its miner reads but its command does not name.
/// Gives the rows that were kept.
fn interrupt_and_edit(shell: &Workspace) -> String {
    drop(held_up(shell));
    fs::remove_file(shell.path("hold")).unwrap();
    fs::remove_file(shell.path("out/.minerbench-lock")).unwrap();
    shell.write("model.dot", "digraph { __start0 -> s; s [shape=doublecircle]; }");
    shell.read("out/results.csv.partial")
}

fn states_after(shell: &Workspace, flag: &str) -> Vec<String> {
    let finished = shell.run_words(&[&command("out")[..], &[flag]].concat(), "");
    assert_eq!(finished.status, 0, "{}", finished.stderr);
    records(&shell.read("out/results.csv")).iter().map(|row| row["states"].clone()).collect()
}

#[test]
fn a_miner_that_gives_other_rows_is_refused_and_overwrite_starts_afresh() {
    let shell = prepared();
    interrupt_and_edit(&shell);
    for cause in ["the miner `mine` does not repeat", "--overwrite to start afresh", "--resume"] {
        assert_refused(&shell, &command("out"), cause);
    }
    assert_eq!(states_after(&shell, "--overwrite"), ["1"; TRIALS]);
}

#[test]
fn resume_goes_on_with_a_miner_that_gives_other_rows() {
    let shell = prepared();
    let partial = interrupt_and_edit(&shell);
    let states = states_after(&shell, "--resume");
    assert!(shell.read("out/results.csv").starts_with(&partial));
    assert_eq!(states[records(&partial).len()..], vec!["1"; TRIALS - records(&partial).len()]);
}
