use minerbench::Budget;
use minerbench::internals::live::{LiveSystem, Options};
use serde_json::{Value, json};

use super::adapter::Adapter;
use super::{LOST_RESTART, NEW, OLD, ORACLE, assert_fails, dot, json_with_status, shell};

fn total(report: &Value, what: &str) -> u64 {
    ["learning", "testing"].iter().map(|part| report[part][what].as_u64().unwrap()).sum()
}

#[test]
fn a_live_system_costs_what_its_model_costs_but_for_repeats_and_the_adapter_sees_just_that() {
    let (shell, adapter) = (shell(), Adapter::start(dot(OLD)));
    let live = shell.json(&format!("learn {} --oracle {ORACLE} --out m --json", adapter.address));
    let known = shell.json(&format!("learn {OLD} --oracle {ORACLE} --json"));
    for what in ["resets", "symbols"] {
        let repeats = live["flakiness"]["repeats"][what].as_u64().unwrap();
        assert_eq!(total(&live, what), total(&known, what) + repeats);
    }
    assert_eq!(live["correct"], Value::Null);
    let queries = adapter.queries();
    let seen = [queries.len() as u64, queries.concat().len() as u64];
    assert_eq!([total(&live, "resets"), total(&live, "symbols")], seen);
    assert_eq!(json!([live["traffic"]["resets"], live["traffic"]["steps"]]), json!(seen));
    shell.ok(&format!("compare m {OLD}"));
}

#[test]
fn checkpoints_save_steps_and_change_no_answer() {
    let shell = shell();
    for (slots, learner) in [(1, "lsharp"), (7, "ttt"), (500, "lstar")] {
        let adapter = Adapter::start_with("test", dot(OLD), slots, |_| None);
        let learn = format!("learn {} --learner {learner} --oracle {ORACLE}", adapter.address);
        let (with, queries) = (shell.json(&format!("{learn} --json")), adapter.queries());
        let without = shell.json(&format!("{learn} --no-checkpoints --json"));
        assert_eq!(adapter.queries()[queries.len()..], queries);
        assert_eq!(without["traffic"]["saves"], 0);
        assert!(with["traffic"]["steps"].as_u64() < without["traffic"]["steps"].as_u64());
    }
}

#[test]
fn several_instances_share_the_work() {
    let (shell, adapters) = (shell(), [OLD; 2].map(dot).map(Adapter::start));
    let both = format!("{},{}", adapters[0].address, &adapters[1].address["tcp://".len()..]);
    let found = shell.json(&format!("learn {both} --instances 2 --oracle {ORACLE} --out m --json"));
    shell.ok(&format!("compare m {OLD}"));
    let shares = adapters.each_ref().map(|adapter| adapter.queries().len() as u64);
    assert!(!shares.contains(&0) && shares[0] + shares[1] == total(&found, "resets"), "{shares:?}");
    let other = Adapter::start_with("other", dot(OLD), 0, |_| None);
    let mixed = format!("learn {both},{}", &other.address["tcp://".len()..]);
    assert_fails(shell.run(&mixed), 2, "instance 3 of 3: its name or its inputs are not those");
}

#[test]
fn a_suite_of_tests_is_replayed_through_the_library() {
    let adapter = Adapter::start(r#"digraph { __start0 -> p; p -> q [label="a b / x y"] }"#);
    let options = Options { instances: 2, ..Options::default() };
    let replay = |tests: &[Vec<&str>]| {
        let system = LiveSystem::connect(&adapter.address.parse().unwrap(), &options).unwrap();
        system.replay(tests, &Budget::unlimited(), |_, _| true)
    };
    let answers = replay(&[vec!["a b", "a b"], vec![], vec!["a b"]]).unwrap();
    assert_eq!(json!(answers), json!([["x y", null], [], ["x y"]]));
    assert_eq!(replay(&[vec!["c"]]).unwrap_err().to_string(), "the system has no input `c`");
}

#[test]
fn the_rewrite_agrees_on_four_inputs_and_truly_differs_on_five() {
    let (shell, [old, new]) = (shell(), [OLD, NEW].map(dot).map(Adapter::start));
    let check = format!("crosscheck {} {} --oracle {ORACLE}", old.address, new.address);
    let found = json_with_status(shell.run(&format!("{check} --stages 2,4 --out o --json")), 1);
    assert_eq!(found["counterexample"], json!(LOST_RESTART));
    let stages = found["stages"].as_array().unwrap().iter();
    let stages =
        Value::from_iter(stages.map(|stage| json!([stage["inputs"], stage["equivalent"]])));
    assert_eq!(stages, json!([[2, true], [4, true], [5, false]]));
    assert_eq!(found["comparison"]["steps"][5]["outputs"], json!(["reboot", "power_down"]));
    for (adapter, model, file) in [(&old, OLD, "o/a.dot"), (&new, NEW, "o/b.dot")] {
        // It is run last, but for the witnesses of the further differences, each twice at most.
        let causes = found["comparison"]["causes"].as_u64().unwrap() as usize;
        assert!(
            adapter.queries().iter().rev().take(2 * causes).any(|query| query == &LOST_RESTART)
        );
        shell.ok(&format!("compare {file} {model}"));
    }
    assert!(shell.read("o/difference.dot").contains("6. done"));
    let text = shell.ok(&format!("{check} --input mains_lost --input button"));
    assert!(text.contains("agree on 2 chosen inputs") && text.contains("95% confidence"), "{text}");
}

#[test]
fn a_counterexample_that_a_system_contradicts_refines_its_model() {
    // Both ring at every third tick. Only B shows its count, so a weak oracle misses A's states.
    let clock = |shown: [&str; 3]| {
        let edges = ["quiet", "quiet", "ring"].iter().zip(shown).enumerate().map(|(n, (t, l))| {
            format!(
                r#"{n} -> {} [label="tick / {t}"]; {n} -> {n} [label="look / {l}"];"#,
                (n + 1) % 3
            )
        });
        Adapter::start(&format!("digraph {{ __start0 -> 0; {} }}", String::from_iter(edges)))
    };
    let [a, b] = [["0"; 3], ["0", "1", "2"]].map(clock);
    let check = format!("crosscheck {} {} --oracle w:extra_states=1 --json", a.address, b.address);
    let checks = json_with_status(shell().run(&check), 1)["stages"][0]["checks"].take();
    let expected = json!([
        { "states": [1, 3], "counterexample": ["tick", "tick", "tick"], "refuted": ["a"] },
        { "states": [3, 3], "counterexample": ["tick", "look"], "refuted": [] },
    ]);
    assert_eq!(checks, expected);
}

#[test]
fn bad_usage_is_refused_before_anything_is_asked() {
    let (shell, adapter) = (shell(), Adapter::start(dot(OLD)));
    shell.write("more", dot(OLD).replace('}', r#"off -> off [label="test / ok"] }"#));
    for (arguments, message) in [
        ("more", "--shared-inputs: B has 1 input that the other lacks, such as `test`"),
        ("more --input test", "--input: in A, there is no input `test`"),
        ("more --input done --input done", "`done` is given twice"),
        ("more --shared-inputs --stages 6", "--stages: expected rising numbers from 1 to 5"),
        ("more --shared-inputs --oracle perfect", "--oracle: `perfect` needs known machines"),
        ("more --b-cache c", "only a live system has a cache"),
        ("tcp://127.0.0.1", "expected `HOST:PORT`"),
        ("stdio:./missing", "stdio:./missing: cannot start the adapter"),
    ] {
        assert_fails(shell.run(&format!("crosscheck {} {arguments}", adapter.address)), 2, message);
    }
    assert_eq!(adapter.queries().len(), 0);
    shell.ok(&format!("crosscheck {OLD} more --shared-inputs --oracle perfect"));
}
