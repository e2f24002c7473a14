use std::time::{Duration, Instant};

use minerbench::Budget;
use minerbench::internals::live::{LiveSystem, Options};
use serde_json::{Value, json};

use super::adapter::{Adapter, Fault};
use super::{OLD, ORACLE, assert_fails, dot, json_with_status, shell};

const QUERY: [&str; 3] = ["button", "done", "mains_lost"];

type MakeFault = fn() -> Fault;

fn failing(fault: MakeFault) -> Adapter {
    Adapter::start_with("test", dot(OLD), 0, move |word| (word == QUERY).then(fault))
}

#[test]
fn a_fault_is_reported_with_the_query_that_shows_it() {
    let faults: [(MakeFault, &str); 4] = [
        (|| Fault::HangUp, "the connection was lost (the adapter closed it)"),
        (|| Fault::Say("error disk full".into()), "the adapter reports an error (disk full)"),
        (|| Fault::Say("ok".into()), "the adapter sent `ok` instead of `output TEXT` or `none`"),
        (|| Fault::Say("x".repeat(70_000)), "the adapter sent a line of more than 64 KB"),
    ];
    for ((fault, cause), instances) in faults.into_iter().zip([1, 3, 1, 3]) {
        let (shell, address) = (shell(), failing(fault).address);
        let finished = shell.run(&format!("learn {address} --instances {instances}"));
        assert_fails(finished, 3, &format!("{cause}, at the last input of the query {QUERY:?}"));
    }
}

#[test]
fn a_timeout_leaves_a_cross_check_undecided_with_the_stages_that_were_done() {
    let address = failing(|| Fault::Silence).address;
    let check = format!("crosscheck {OLD} {address} --oracle {ORACLE} --timeout 3 --json");
    let found = json_with_status(shell().run(&check), 3);
    assert_eq!(found["equivalent"], Value::Null);
    assert_eq!(found["stages"][0]["equivalent"], true);
    assert_eq!(json!([found["failure"]["system"], found["failure"]["query"]]), json!(["b", QUERY]));
    assert!(found["failure"]["message"].as_str().unwrap().contains("no answer in 3 s"));
}

#[test]
fn the_end_of_a_run_cuts_a_longer_timeout_short() {
    let address = failing(|| Fault::Silence).address.parse().unwrap();
    let end = Some(Instant::now() + Duration::from_secs(3));
    let system = LiveSystem::connect(&address, &Options { end, ..Options::default() }).unwrap();
    let error = system.replay(&[QUERY.to_vec()], &Budget::unlimited(), |_, _| true).unwrap_err();
    assert!(error.to_string().contains("the time for this run is up"), "{error}");
}

#[cfg(unix)]
#[test]
fn a_program_that_breaks_the_protocol_is_named_and_ended() {
    let greeting = r"read r; printf 'system s\ninput a\nready\n'";
    for (script, status, message) in [
        ("exit 7".to_owned(), 2, "the adapter ended with exit status: 7"),
        ("read r; echo Starting".into(), 2, "sent `Starting` instead of `system NAME`"),
        (r"read r; printf 'system s\nready\n'".into(), 2, "instead of `input LABEL`"),
        (r"read r; printf 'system s\ninput a\ninput a\n'".into(), 2, "the input `a` twice"),
        (r"read r; printf 'system \377\n'".into(), 2, "a line that is not UTF-8"),
        (format!("{greeting}; read r; echo ok; read r; exit 9"), 3, r#"9), at the last input"#),
        (format!("{greeting}; exec sleep 1000"), 3, "`reset` failed: the adapter gave no answer"),
    ] {
        let shell = shell();
        shell.write("adapter", script);
        let finished = shell.run_words(&["learn", "stdio:sh adapter", "--timeout", "3"], "");
        assert_fails(finished, status, message);
    }
}
