//! Small oracles that break the protocol or a limit.

use std::time::Duration;

use minerbench::Symbol;
use minerbench::internals::budget::{Cancellation, Exhausted, MEGABYTE};
use minerbench::internals::learning::{BlackBox, LearnError, Output, Sul};

use super::super::learners::{ample, confining, counter};
use super::super::{mark, processes_with};
use super::*;
use crate::support::{Workspace, eventually};

/// Each case is an oracle's code, and a part of its error.
#[track_caller]
fn assert_failures(seconds: f64, is_expected: fn(&LearnError) -> bool, cases: &[(&str, &str)]) {
    let (host, mark) = (confining(&[]), mark(&format!("{:?}", std::thread::current().id())));
    for (code, part) in cases {
        let budget = Budget::new(Duration::from_secs_f64(seconds), 200 * MEGABYTE);
        let ran = learn(&scripted(&host, code), &format!("own:mark={mark}"), &counter(), &budget);
        let error = ran.result.unwrap_err();
        let message = error.to_string();
        assert!(is_expected(&error) && message.contains(part), "{code}: {error:?}");
        assert!(message.contains("the oracle") && !message.contains("learner"), "{message}");
        assert_eq!((processes_with(&mark), ran.report.assurance), (0, None), "{code}");
    }
}

#[test]
#[ignore = "needs Landlock and Python"]
fn a_line_against_the_protocol_is_named() {
    assert_failures(
        30.0,
        |error| matches!(error, LearnError::InvalidOutput(_)),
        &[
            ("hear(); ask('test a'); ask('Round 1')", "its line 2, `Round 1`: expected `test`"),
            ("hear(); ask('counterexample a')", "expected `test`, `step` or `done`"),
            ("hear(); ask('done a')", "expected `test`"),
            ("hear(); ask('test a c')", "there is no input `c`"),
            ("hear(); ask('test a a a'); ask('test c')", "there is no input `c`"),
            ("hear(); ask('step a')", "none is open"),
            ("hear(); ask('test a a a'); say('done'); hear(); ask('step a')", "none is open"),
            ("while True: os.write(1, b'test a ' * 9999)", "it is longer than 4 MB"),
            ("pass", "ended before a hypothesis was accepted"),
            ("hear(); ask('test a')", "ended before a hypothesis was accepted"),
            ("hear(); ask('test a a a'); say('done')", "ended before a hypothesis was accepted"),
            ("while True: os.write(2, b'x' * 999)", "printed more than 16 MB"),
        ],
    );
}

#[test]
#[ignore = "needs Landlock and Python"]
fn an_oracle_that_crashes_says_how() {
    let workspace = Workspace::new();
    workspace.write("reference.dot", "digraph {}");
    let reading = format!("open({:?})", workspace.path("reference.dot"));
    assert_failures(
        30.0,
        |error| matches!(error, LearnError::OracleCrashed(_)),
        &[
            ("hear(); sys.exit(3)", "ended with the status 3"),
            ("hear(); say('test a'); os.abort()", "SIGABRT"),
            (&reading, "a confined oracle cannot"),
        ],
    );
}

#[test]
#[ignore = "needs Landlock and Python"]
fn an_oracle_that_does_not_end_times_out() {
    assert_failures(
        0.5,
        |error| matches!(error, LearnError::Stopped(Exhausted::Time, _)),
        &[
            ("while True: pass", "0.5 s of CPU time"),
            ("hear(); ask('test a a a'); input()", "waited for 6.5 s in all"),
            ("while True: os.write(1, b'test b b b b b b b b\\n' * 999)", "tests were running"),
        ],
    );
}

#[test]
#[ignore = "needs Landlock and Python"]
fn an_oracle_that_takes_too_much_is_stopped() {
    assert_failures(
        30.0,
        |error| matches!(error, LearnError::Stopped(Exhausted::Memory, _)),
        &[("a = []\nwhile True: a.append(b'x' * 10**6)", "more than 200 MB")],
    );
}

#[test]
#[ignore = "needs Landlock and Python"]
fn cancelling_ends_an_oracle_that_sleeps_or_tests() {
    let (host, mark) = (confining(&[]), mark("cancelled-oracle"));
    for code in ["time.sleep(1e6)", "hear()\nwhile True: ask('test a')"] {
        let (oracle, cancellation) = (scripted(&host, code), Cancellation::default());
        std::thread::scope(|scope| {
            scope.spawn(|| {
                eventually("the oracle", || (processes_with(&mark) == 2).then_some(()));
                cancellation.cancel();
            });
            let budget = Budget::unlimited().cancelled_by(&cancellation);
            let ran = learn(&oracle, &format!("own:mark={mark}"), &counter(), &budget);
            assert_eq!(ran.result.unwrap_err(), Exhausted::Cancelled.into());
        });
        assert_eq!(processes_with(&mark), 0);
    }
}

/// Fails at the ninth input after a reset.
struct Brittle {
    steps: usize,
    system: Box<dyn Sul>,
}

impl Sul for Brittle {
    fn reset(&mut self) -> Result<(), String> {
        self.steps = 0;
        self.system.reset()
    }

    fn step(&mut self, input: Symbol) -> Result<Output, String> {
        self.steps += 1;
        if self.steps > 8 { Err("it broke".to_owned()) } else { self.system.step(input) }
    }
}

#[test]
#[ignore = "needs Landlock and Python"]
fn a_system_that_fails_in_a_test_ends_the_oracle_and_is_blamed_itself() {
    let (budget, mark) = (ample(), mark("interrupted-oracle"));
    let own = [scripted(&confining(&[]), "hear(); ask('test', 'b ' * 20); time.sleep(1e6)")];
    let oracle = External::choose_oracle_among(&own, &format!("own:mark={mark}")).unwrap().value;
    let mut system: BlackBox = Reference::new(&counter()).unwrap().black_box(1);
    let whole = system.instances.remove(0);
    system.instances.push(Box::new(Brittle { steps: 0, system: whole }));
    let learner = choose_learner("kv").unwrap().value;
    let mut session = Session::new(system, learner, oracle, Seed::new(1), &budget);
    assert!(matches!(session.learn(), Err(LearnError::System { .. })));
    assert_eq!(processes_with(&mark), 0);
}

#[test]
#[ignore = "needs Landlock and Python"]
fn an_oracle_that_is_started_again_has_only_the_time_that_is_left() {
    let code = "while time.process_time() < 0.6: pass\nwhile hear(): say('done')";
    let (oracle, budget) =
        (scripted(&confining(&[]), code), Budget::new(Duration::from_secs(1), 200 * MEGABYTE));
    assert!(learn(&oracle, "own", &counter(), &budget).result.is_ok());
    let error = learn(&oracle, "own", &counter(), &budget).result.unwrap_err();
    assert!(error.to_string().ends_with("more than 1 s of CPU time"), "{error}");
}
