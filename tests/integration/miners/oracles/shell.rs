//! An oracle of one's own that is a command line.

use std::fs;

use minerbench::internals::archive::{NamedFile, unpack_all};

use super::PRELUDE;
use crate::support::{Workspace, records};

const SPEC: &str =
    "classes = ['vending-machine']\nprograms = 2\nlearners = ['kv']\noracles = ['own']";

/// Its one test comes from a module, which its version does not cover.
fn workspace() -> Workspace {
    let home = Workspace::new();
    let code =
        "from choice import LENGTH\nwhile hear(): ask('test', *inputs[:1] * LENGTH); say('done')";
    home.write("oracle.py", format!("{PRELUDE}{code}"));
    home.write("choice.py", "LENGTH = 20");
    home.write("spec.toml", SPEC);
    home
}

#[test]
#[ignore = "needs Python"]
fn a_run_does_not_go_on_after_its_oracle_was_edited() {
    let home = workspace();
    let run =
        || home.run_words(&["run", "spec.toml", "--out", "out", "--command", "own=oracle.py"], "");
    assert_eq!(run().status, 0);
    let rows = home.read("out/results.csv");
    assert_eq!(records(&rows)[0]["confinement"], "local");
    let bundle = NamedFile::new("bundle.zip", fs::read(home.path("out/bundle.zip")).unwrap());
    let files = unpack_all(&[bundle]).unwrap();
    let outline = files.iter().find(|file| file.path == "bundle.json").unwrap();
    // The folder of a run that was interrupted after its last trial.
    let interrupt = || {
        home.write("out/results.csv.partial", &rows);
        fs::write(home.path("out/minerbench-run.json"), &outline.bytes).unwrap();
    };
    interrupt();
    let resumed = run();
    assert!(resumed.stderr.contains("Going on after 2 of 2"), "{}", resumed.stderr);
    assert_eq!(home.read("out/results.csv"), rows);

    interrupt();
    home.write("choice.py", "LENGTH = 30");
    let refused = run();
    assert!(refused.stderr.contains("the oracle `own` does not repeat"), "{}", refused.stderr);
    home.write("oracle.py", format!("{}\n# Edited.", home.read("oracle.py")));
    let refused = run();
    assert!(refused.stderr.contains("commands or their files differ"), "{}", refused.stderr);
}

#[test]
#[ignore = "needs Python"]
fn a_command_is_an_oracle_only_if_it_is_named_as_one() {
    let home = workspace();
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");
    let machine = format!("{examples}/machines/vending-machine.dot");
    let learn = |flags: &[&str]| home.run_words(&[&["learn", &machine], flags].concat(), "");
    let own = learn(&["--command", "own=oracle.py", "--oracle", "own"]);
    assert!(own.stdout.contains("passed 1 test that a program chose"), "{}", own.stderr);
    // A learner may have the name of a built-in oracle.
    let namesake = format!("wp={examples}/learners/python/lstar.py");
    let learned = learn(&["--command", &namesake, "--oracle", "wp"]);
    assert!(
        learned.stdout.starts_with("wp@") && learned.stdout.contains("right unless"),
        "{}",
        learned.stderr
    );
    let both = learn(&["--command", &format!("own={}", super::STARTER), "--oracle", "wp"]);
    assert!(
        both.status == 2 && both.stderr.contains("one oracle runs at a time"),
        "{}",
        both.stderr
    );
}
