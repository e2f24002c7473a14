use std::collections::BTreeSet;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::adapter::{Adapter, Fault};
use super::{NEW, OLD, ORACLE, assert_fails, dot, json_with_status, shell};
use crate::support::{PROGRAM, eventually};

/// The inputs of each whole line, read without the program's help.
fn stored(cache: &str) -> Vec<Vec<String>> {
    let lines = cache.split_inclusive('\n').skip(1).filter(|line| line.ends_with('\n'));
    let steps = lines.map(|line| serde_json::from_str::<Vec<(String, String)>>(line).unwrap());
    steps.map(|steps| steps.into_iter().map(|(input, _)| input).collect()).collect()
}

#[test]
fn after_a_kill_a_run_goes_on_and_repeats_a_stored_query_only_to_confirm_it() {
    // The first run is killed while it learns, and the others while they test.
    for (last_step, instances, learner) in
        [(60, 1, "lsharp"), (2000, 1, "ttt"), (2000, 2, "lsharp")]
    {
        let (shell, steps) = (shell(), Arc::new(AtomicUsize::new(0)));
        let counter = steps.clone();
        let stalling = Adapter::start_with("test", dot(OLD), 0, move |_| {
            (counter.fetch_add(1, Ordering::Relaxed) >= last_step).then_some(Fault::Silence)
        });
        let learn = |adapter: &Adapter| {
            let method = format!("--learner {learner} --oracle {ORACLE} --instances {instances}");
            format!("learn {} {method} --cache c --out m --json", adapter.address)
        };
        let mut command = Command::new(PROGRAM);
        command.args(learn(&stalling).split(' ')).current_dir(shell.path(""));
        let mut first = command.stderr(Stdio::null()).spawn().unwrap();
        let has_stalled = || (steps.load(Ordering::Relaxed) >= last_step + instances).then_some(());
        eventually("the first run to stall", has_stalled);
        let sound = Adapter::start(dot(OLD));
        let rival = shell.run(&learn(&sound));
        first.kill().and_then(|()| first.wait()).unwrap();
        assert_fails(rival, 2, "c: another run is using this cache");

        let before = stored(&shell.read("c"));
        // The repeat that confirms a counterexample has no line of its own.
        let finished = BTreeSet::from_iter(stalling.queries());
        assert!(BTreeSet::from_iter(&before).len() + instances >= finished.len());
        shell.write("c", shell.read("c") + r#"[["button","power_u"#);
        let second = shell.json(&learn(&sound));
        assert_eq!(second["traffic"]["recalled"], before.len());
        let asked = sound.queries();
        assert!(!asked.is_empty());
        let repeats = second["flakiness"]["repeats"]["resets"].as_u64().unwrap() as usize;
        let is_stored = |query: &&Vec<String>| before.iter().any(|old| old.starts_with(query));
        assert!(asked.iter().filter(is_stored).count() <= repeats);
        let added = stored(&shell.read("c")).len() - before.len();
        assert!((asked.len() - repeats..=asked.len()).contains(&added), "{added}");
        shell.ok(&format!("compare m {OLD}"));
    }
}

#[test]
fn a_finished_run_is_repeated_from_its_cache_alone_and_says_so() {
    let (shell, adapter) = (shell(), Adapter::start(dot(OLD)));
    let learn = format!("learn {} --oracle {ORACLE} --cache deep/c --json", adapter.address);
    shell.ok(&format!("{learn} --input done --input button"));
    shell.ok(&learn);
    let (asked, again) = (adapter.queries().len(), shell.run(&learn));
    assert!(again.stderr.contains("all answers are from"), "{}", again.stderr);
    assert_eq!(json_with_status(again, 0)["states"], 10);
    assert_eq!(adapter.queries().len(), asked);
}

#[test]
fn a_file_that_is_not_this_system_s_cache_is_refused_and_left_alone() {
    let (shell, adapter) = (shell(), Adapter::start(dot(OLD)));
    let header = r#"{"format":"minerbench-queries","version":1,"system":"test","inputs":["done"]}"#;
    let learn = format!("learn {} --oracle {ORACLE} --cache c", adapter.address);
    for (content, message) in [
        ("my notes".to_owned(), "c: this is no cache of queries"),
        (header.replace("test", "v2") + "\n", "another system: `v2`, and not `test`"),
        (header.replace("done", "jump") + "\n", "another system: one with the input `jump`"),
        (header.replace(":1", ":2") + "\n", "not of version 1"),
        (format!("{header}\n[]\n[[\n[]\n"), "c: line 3: the query is damaged"),
        (format!("{header}\n[[\"jump\",null]]\n"), "line 2: the system has no input `jump`"),
        (format!("{header}\n[[\"done\",null]]\n[[\"done\",\"x\"]]\n"), "line 3: the system is not"),
    ] {
        shell.write("c", &content);
        assert_fails(shell.run(&learn), 2, message);
        assert_eq!(shell.read("c"), content);
    }
    assert_fails(shell.run(&format!("{learn} --out ./c")), 2, "would replace");
    for out in [".", "c/model.dot"] {
        assert_fails(shell.run(&format!("{learn} --out {out}")), 2, "cannot write it");
    }
    assert_eq!(adapter.queries().len(), 0);
    shell.write("c", &header[..50]);
    shell.ok(&learn);
}

#[test]
fn a_difference_that_only_a_stale_cache_has_is_not_called_true() {
    let (shell, [broken, mended]) = (shell(), [NEW, OLD].map(dot).map(Adapter::start));
    let check = |b: &Adapter| {
        shell.run(&format!("crosscheck {OLD} {} --oracle {ORACLE} --b-cache c --json", b.address))
    };
    json_with_status(check(&broken), 1);
    let failure = json_with_status(check(&mended), 3)["failure"].take();
    assert!(failure["message"].as_str().unwrap().contains("is from the cache"), "{failure}");
}

#[test]
fn a_resumed_run_claims_no_more_than_the_first() {
    let (shell, adapter) = (shell(), Adapter::start(dot(OLD)));
    let learn = format!("learn {} --oracle {ORACLE} --cache c --json", adapter.address);
    let [first, again] = [(); 2].map(|()| shell.json(&learn));
    assert!(first["rounds"] != again["rounds"] && first["assurance"] == again["assurance"]);
}

#[test]
fn what_a_system_that_counts_has_answered_is_stored() {
    let count = |word: &[String]| Some(Fault::Say(format!("output {}", word.len())));
    let (shell, adapter) = (shell(), Adapter::start_with("test", dot(OLD), 0, count));
    let learn = format!("learn {} --seconds 0.5 --cache c", adapter.address);
    assert_fails(shell.run(&learn), 3, "counters, times or identifiers");
    assert!(stored(&shell.read("c")).iter().any(|query| query.len() > 50));
}
