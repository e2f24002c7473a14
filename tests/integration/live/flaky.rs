//! Systems that give wrong answers, or have choices.

use std::sync::atomic::{AtomicUsize, Ordering};

use minerbench::Budget;
use minerbench::internals::live::{LiveSystem, Options};
use serde_json::json;

use super::adapter::{Adapter, Fault};
use super::{LOST_RESTART, NEW, OLD, ORACLE, assert_fails, dot, json_with_status, shell};

const QUERY: [&str; 3] = ["button", "done", "mains_lost"];

fn alarm() -> Fault {
    Fault::Say("output alarm".into())
}

/// One step in `period` is answered wrongly.
fn slipping(example: &str, period: usize, checkpoints: usize) -> Adapter {
    let steps = AtomicUsize::new(1);
    Adapter::start_with("test", dot(example), checkpoints, move |_| {
        steps.fetch_add(1, Ordering::Relaxed).is_multiple_of(period).then(alarm)
    })
}

/// `is_wrong` gets the number of times that [`QUERY`] was asked before.
fn at_query(is_wrong: fn(usize) -> bool) -> Adapter {
    let times = AtomicUsize::new(0);
    Adapter::start_with("test", dot(OLD), 0, move |word| {
        (word == QUERY && is_wrong(times.fetch_add(1, Ordering::Relaxed))).then(alarm)
    })
}

#[test]
fn a_flaky_system_is_learned_by_default_and_leaves_a_sound_cache() {
    for (instances, checkpoints) in [(1, 0), (1, 20), (3, 5)] {
        let (shell, adapter) = (shell(), slipping(OLD, 101, checkpoints));
        let learn = |adapter: &Adapter| {
            let flags =
                format!("--oracle {ORACLE} --instances {instances} --cache c --out m --json");
            shell.run(&format!("learn {} {flags}", adapter.address))
        };
        let finished = learn(&adapter);
        assert!(finished.stderr.contains("the system is flaky"), "{}", finished.stderr);
        let seen = json_with_status(finished, 0)["flakiness"].take();
        assert!((0.007..0.013).contains(&seen["rate"].as_f64().unwrap()), "{seen}");
        assert!(seen["repeats"]["symbols"].as_u64() > seen["wrong"].as_u64(), "{seen}");
        shell.ok(&format!("compare m {OLD}"));
        let again = json_with_status(learn(&Adapter::start(dot(OLD))), 0);
        assert_eq!(json!([again["states"], again["flakiness"]["wrong"]]), json!([10, 0]));
    }
}

#[test]
fn a_wrong_answer_in_an_old_cache_is_mended() {
    let (shell, adapter) = (shell(), Adapter::start(dot(OLD)));
    let header = r#"{"format":"minerbench-queries","version":1,"system":"test","inputs":["done"]}"#;
    let line = r#"[["button","power_up"],["done","garbled"],["done","junk"]]"#;
    shell.write("c", format!("{header}\n{line}\n"));
    let learn = format!("learn {} --oracle {ORACLE} --cache c --out m --json", adapter.address);
    assert_eq!(shell.json(&learn)["flakiness"]["mended"], 1);
    shell.ok(&format!("compare m {OLD}"));
    assert_eq!(shell.read("c").lines().nth(1).unwrap().trim_end(), r#"[["button","power_up"]]"#);
    assert_eq!(shell.json(&learn)["traffic"]["steps"], 0);
}

#[test]
fn a_run_on_another_version_leaves_the_cache_as_it_was() {
    let (shell, old, new) = (shell(), Adapter::start(dot(OLD)), Adapter::start(dot(NEW)));
    let learn = |adapter: &Adapter, seed: u64| {
        shell.run(&format!("learn {} --oracle {ORACLE} --cache c --seed {seed}", adapter.address))
    };
    assert_eq!(learn(&old, 1).status, 0);
    let before = shell.read("c");
    for seed in 2..4 {
        assert_fails(learn(&new, seed), 3, "from the cache");
        assert!(shell.read("c") == before, "seed {seed}");
    }
}

#[test]
fn after_an_outage_the_same_command_goes_on() {
    let healthy = Adapter::start(dot(OLD));
    for start in (1..400).step_by(19) {
        let shell = shell();
        let learn = |adapter: &Adapter| {
            shell.run(&format!("learn {} --oracle {ORACLE} --cache c --out m", adapter.address))
        };
        let steps = AtomicUsize::new(0);
        learn(&Adapter::start_with("test", dot(OLD), 0, move |_| {
            (start..start + 30).contains(&steps.fetch_add(1, Ordering::Relaxed)).then(alarm)
        }));
        let again = learn(&healthy);
        assert_eq!(again.status, 0, "{start}: {}", again.stderr);
        shell.ok(&format!("compare m {OLD}"));
    }
}

#[test]
fn slips_are_no_differences_and_hide_none() {
    let shell = shell();
    let check = |b: &str| {
        let [a, b] = [slipping(OLD, 151, 0), slipping(b, 97, 0)];
        shell.run(&format!("crosscheck {} {} --oracle {ORACLE} --json", a.address, b.address))
    };
    assert_eq!(json_with_status(check(OLD), 0)["equivalent"], true);
    let found = json_with_status(check(NEW), 1);
    assert_eq!(found["counterexample"], json!(LOST_RESTART));
    assert!(found["systems"][1]["flakiness"]["wrong"].as_u64() > Some(0));
}

#[test]
fn a_test_that_fails_by_a_slip_is_run_again() {
    let address = at_query(|times| times == 0).address.parse().unwrap();
    let system = LiveSystem::connect(&address, &Options::default()).unwrap();
    let passes = |_, answers: &[Option<String>]| answers[2].as_deref() != Some("alarm");
    let answers = system.replay(&[QUERY.to_vec()], &Budget::unlimited(), passes).unwrap();
    assert_eq!(answers[0][2].as_deref(), Some("use_battery"));
}

#[test]
fn a_system_that_changes_for_good_is_reported_with_both_answers() {
    let adapter = at_query(|times| times >= 10);
    let message = format!(
        "it answered `use_battery` and now `alarm`, at the last input of the query {QUERY:?}"
    );
    assert_fails(shell().run(&format!("learn {}", adapter.address)), 3, &message);
}

#[test]
fn a_system_with_a_choice_is_named_and_can_be_learned_as_such() {
    let coin =
        r#"digraph { __start0 -> p; p -> q [label="pay / ok"]; q -> p [label="toss / won"] }"#;
    let tosses = AtomicUsize::new(0);
    let adapter = Adapter::start_with("test", coin, 0, move |word| {
        let is_toss = word.ends_with(&["pay".into(), "toss".into()]);
        let is_lost = is_toss && tosses.fetch_add(1, Ordering::Relaxed).count_ones() % 2 == 1;
        is_lost.then(|| Fault::Say("output lost".into()))
    });
    let shell = shell();
    let refused = shell.run(&format!("learn {}", adapter.address));
    assert!(refused.stderr.contains("--learner nondeterministic"), "{}", refused.stderr);
    assert_fails(refused, 3, r#""pay", "toss"]"#);
    let learner = "--learner nondeterministic:effort=0.1,smallest_chance=0.3";
    let found = shell.json(&format!("learn {} {learner} --out m --json", adapter.address));
    assert_eq!(json!([found["kind"], found["states"]]), json!(["nondeterministic", 2]));
    assert!(["won", "lost"].iter().all(|output| shell.read("m").contains(output)));
}

#[cfg(unix)]
#[test]
fn an_adapter_that_gives_a_first_output_is_a_moore_machine() {
    let shell = shell();
    for first in ["cold", "warm"] {
        let script = format!(
            r"read r; printf 'system s\ninput heat\ninitial {first}\nready\n'
            while read verb rest; do [ $verb = reset ] && echo ok || echo output warm; done"
        );
        shell.write(first, script);
    }
    let learn = shell.run_words(&["learn", "stdio:sh cold", "--oracle", "wp", "--json"], "");
    let found = json_with_status(learn, 0);
    assert_eq!(json!([found["kind"], found["states"]]), json!(["moore", 2]));
    let check = ["crosscheck", "stdio:sh cold", "stdio:sh warm", "--oracle", "wp", "--json"];
    assert_eq!(json_with_status(shell.run_words(&check, ""), 1)["counterexample"], json!([]));
}
