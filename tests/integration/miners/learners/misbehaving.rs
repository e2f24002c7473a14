//! Small learners that break the protocol or a limit.

use minerbench::internals::budget::{Cancellation, Exhausted};

use super::super::{mark, processes_with};
use super::*;
use crate::support::{Workspace, eventually};

/// Each case is a learner's code, and a part of its error.
#[track_caller]
fn assert_failures(seconds: f64, is_expected: fn(&LearnError) -> bool, cases: &[(&str, &str)]) {
    let (host, mark) = (confining(&[]), mark(&format!("{:?}", std::thread::current().id())));
    let reference = Reference::new(&counter()).unwrap();
    for (code, part) in cases {
        let budget = Budget::new(Duration::from_secs_f64(seconds), 200 * MEGABYTE);
        let (learner, text) = (scripted(&host, code), format!("own:mark={mark}"));
        let algorithm = External::choose_learner_among(&[learner], &text).unwrap().value;
        let oracle = choose_oracle("perfect").unwrap().value;
        let error = Session::simulated(&reference, algorithm, oracle, Seed::new(1), &budget)
            .learn()
            .unwrap_err();
        let message = error.to_string();
        assert!(is_expected(&error) && message.contains(part), "{code}: {error:?}");
        assert!(message.len() < 1500 && budget.peak_memory() > MEGABYTE, "{code}: {error:?}");
        assert_eq!(processes_with(&mark), 0, "{code}");
    }
}

#[test]
#[ignore = "needs Landlock and Python"]
fn a_line_against_the_protocol_is_named() {
    assert_failures(
        30.0,
        |error| matches!(error, LearnError::InvalidOutput(_)),
        &[
            ("ask('query a'); ask('Round 1')", "its line 2, `Round 1`: expected `query`"),
            ("ask('')", "its line 1, ``: expected"),
            ("os.write(1, b'\\xff\\0\\x1b\\n'); input()", "`\u{fffd}\\u{0}\\u{1b}`"),
            (
                "print('why', file=sys.stderr); ask('query a c')",
                "there is no input `c`; its log ends:\nwhy",
            ),
            ("ask('step a')", "none is open"),
            ("guess(); ask('step a')", "none is open"),
            ("while True: os.write(1, b'query a ' * 9999)", "a quer…`: it is longer than 4 MB"),
            ("ask('hypothesis')", "takes the number of states, from 1 to 10,000,000"),
            ("ask('hypothesis 0')", "takes the number of states"),
            ("ask('hypothesis 10000001')", "takes the number of states"),
            ("ask('hypothesis 1\\n0 a %none 0\\nend')", "state 0 has no transition for `b`"),
            (
                "ask('hypothesis 2\\n0 a %none 0\\n0 a %none 1')",
                "line 3, `0 a %none 1`: state 0 already has a transition for `a`",
            ),
            ("ask('hypothesis 2\\n0 a %none 2')", "from 0 to 1, not `2`"),
            ("ask('hypothesis 2\\n-1 a %none 0')", "from 0 to 1, not `-1`"),
            ("ask('hypothesis 1\\nquery a')", "expected `SOURCE INPUT OUTPUT TARGET`"),
            // The system has this output, which the learner must not find out for free.
            (
                "ask('query a'); ask('hypothesis 1\\n0 a y 0')",
                "no query has been answered with `y`",
            ),
            ("while True: guess()", "has not changed the hypothesis"),
            ("guess()", "ended before a hypothesis was accepted"),
            ("print('query a', end='')", "ended before a hypothesis was accepted"),
            ("while True: os.write(2, b'x' * 999)", "printed more than 16 MB"),
        ],
    );
}

#[test]
#[ignore = "needs Landlock and Python"]
fn a_learner_that_crashes_says_how() {
    let workspace = Workspace::new();
    workspace.write("reference.dot", "digraph {}");
    let reading = format!("open({:?})", workspace.path("reference.dot"));
    assert_failures(
        30.0,
        |error| matches!(error, LearnError::Crashed(_)),
        &[
            ("guess(); 1 / 0", "File \"script.py\", line 9"),
            ("say('hypothesis 1'); sys.exit(3)", "ended with the status 3"),
            ("say('query a'); os.abort()", "SIGABRT"),
            (&reading, "a confined learner cannot"),
        ],
    );
}

#[test]
#[ignore = "needs Landlock and Python"]
fn a_learner_that_does_not_end_times_out() {
    assert_failures(
        0.5,
        |error| matches!(error, LearnError::Stopped(Exhausted::Time, _)),
        &[
            ("guess()\nwhile True: pass", "0.5 s of CPU time"),
            ("print('query a', end=''); input()", "waited for 6.5 s in all"),
            ("while True: ask('query a'); time.sleep(1)", "waited for 6.5 s in all"),
        ],
    );
}

#[test]
#[ignore = "needs Landlock and Python"]
fn a_learner_that_takes_too_much_is_stopped() {
    assert_failures(
        30.0,
        |error| {
            matches!(
                error,
                LearnError::Stopped(Exhausted::Memory, _)
                    | LearnError::Exhausted(Exhausted::Memory)
            )
        },
        &[
            ("a = []\nwhile True: a.append(b'x' * 10**6)", "more than 200 MB"),
            ("ask('hypothesis 10000000')", "the memory limit"),
        ],
    );
}

#[test]
#[ignore = "needs Landlock and Python"]
fn answers_that_are_never_read_do_not_pile_up() {
    let learner = scripted(&confining(&[]), "say('query', 'a ' * 10**6); time.sleep(1e6)");
    let system = machine(&[(0, "a", &"x".repeat(100_000), 0)]);
    let budget = Budget::new(Duration::from_secs(1), 200 * MEGABYTE);
    let ran = learn(&learner, "own", &system, "perfect", &budget);
    assert!(ran.result.is_err() && ran.report.learning.symbols < 200, "{:?}", ran.report);
}

#[test]
#[ignore = "needs Landlock and Python"]
fn cancelling_ends_a_learner_that_sleeps_or_asks() {
    let (host, mark) = (confining(&[]), mark("cancelled-learner"));
    for code in ["time.sleep(1e6)", "while True: ask('query a')"] {
        let (learner, cancellation) = (scripted(&host, code), Cancellation::default());
        std::thread::scope(|scope| {
            scope.spawn(|| {
                eventually("the learner", || (processes_with(&mark) == 2).then_some(()));
                cancellation.cancel();
            });
            let budget = Budget::unlimited().cancelled_by(&cancellation);
            let ran = learn(&learner, &format!("own:mark={mark}"), &counter(), "perfect", &budget);
            assert_eq!(ran.result.unwrap_err(), Exhausted::Cancelled.into());
        });
        assert_eq!(processes_with(&mark), 0);
    }
}
