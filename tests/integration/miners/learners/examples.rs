//! Learners that keep to the protocol.

use minerbench::Symbol;
use minerbench::internals::learning::{BlackBox, Output, Sul, random_machine};

use super::super::{mark, processes_with};
use super::*;

/// Walks both machines side by side, by their labels.
#[track_caller]
fn assert_alike(system: &Mealy, model: &Mealy) {
    let step = |machine: &Mealy, state, input: &str| {
        let edge = machine.step(state, machine.inputs().symbol(input)?)?;
        Some((machine.outputs().label(edge.output).to_owned(), edge.target))
    };
    let (mut open, mut seen) = (vec![(system.initial(), model.initial())], HashSet::new());
    while let Some((ours, theirs)) = open.pop() {
        for input in system.inputs().labels() {
            let (ours, theirs) =
                (step(system, ours, input).unzip(), step(model, theirs, input).unzip());
            assert_eq!(ours.0, theirs.0);
            open.extend(ours.1.zip(theirs.1).filter(|&pair| seen.insert(pair)));
        }
    }
}

/// Gives the transcripts.
fn assert_learns_at_the_counted_cost(learner: &External, text: &str) -> String {
    let random =
        |n: usize| random_machine([4 + 6 * n, 3, 2], Seed::new(n as u64), &ample()).unwrap();
    let mut transcripts = String::new();
    for system in [counter(), awkward(), random(0), random(1), random(2)] {
        let Ran { result, report, record } = learn(learner, text, &system, "perfect", &ample());
        assert_alike(&system, &result.unwrap());
        assert_eq!((report.states, report.testing), (system.state_count(), Cost::default()));
        assert_eq!((report.learning, record.is_cut), (recount(&record.transcript), false));
        assert!(record.transcript.ends_with("> end\n< stop\n") && report.learning.resets > 0);
        transcripts += &record.transcript;
    }
    let tested = learn(learner, text, &random(1), "random-wp:tests=300,length=8", &ample());
    assert_alike(&random(1), &tested.result.unwrap());
    assert!(tested.report.testing.resets > 0);
    transcripts
}

#[test]
#[ignore = "needs Landlock and Python"]
fn the_starter_learns_any_labels_at_the_cost_of_its_transcript() {
    let starter = example(&confining(&[]), "python");
    let [one, all] =
        ["own", "own:suffixes=all"].map(|text| assert_learns_at_the_counted_cost(&starter, text));
    assert_ne!(one, all);
}

#[test]
#[ignore = "needs Landlock, and MINERBENCH_PEERS naming a Python with AALpy"]
fn the_learners_of_aalpy_run_confined() {
    let python = std::env::var("MINERBENCH_PEERS").expect("MINERBENCH_PEERS names a Python");
    let adapter = example(&confining(&[format!("aalpy={python}")]), "aalpy");
    for (text, is_adaptive) in [
        ("own:algorithm=lstar", false),
        ("own:algorithm=kv", false),
        ("own:extension=none,separation=SepSeq", false),
        ("own:extension=ADS", true),
    ] {
        let transcripts = assert_learns_at_the_counted_cost(&adapter, text);
        assert_eq!(transcripts.contains("> step "), is_adaptive, "{text}");
    }
}

#[test]
#[ignore = "needs Landlock and Python"]
fn steps_cost_what_their_whole_word_would() {
    let code =
        "assert ask('query') == [] and ask('step a') == ['x'] and ask('step a a') == ['x', 'y']
ask('query a'); ask('step a')
ask('query a a'); ask('step b'); ask('step'); assert ask('step a\\r') == ['y']";
    let ran = learn(&scripted(&confining(&[]), code), "own", &counter(), "perfect", &ample());
    assert!(matches!(ran.result, Err(LearnError::InvalidOutput(_))), "{}", ran.record.log);
    assert_eq!((ran.report.learning.resets, ran.report.learning.symbols), (2, 3 + 4));
}

#[test]
#[ignore = "needs Landlock and Python"]
fn queries_may_run_ahead_of_their_answers() {
    let code = "print('query a a a a a a a a b\\n' * 20_000, end='')
assert all(input() == 'outputs x x y x x y x x x' for _ in range(20_000))";
    let ran = learn(&scripted(&confining(&[]), code), "own", &counter(), "perfect", &ample());
    assert!(matches!(ran.result, Err(LearnError::InvalidOutput(_))), "{}", ran.record.log);
    assert_eq!((ran.report.learning.resets, ran.report.learning.symbols), (1, 9));
}

#[test]
#[ignore = "needs Landlock and Python"]
fn a_learner_that_lingers_ends_with_its_session_and_is_measured() {
    let code = "held = b'x' * 10**8
while time.process_time() < 0.3: pass
guess(); print('bye', *sys.argv[1:], file=sys.stderr); time.sleep(1e6)";
    let (learner, mark, budget) = (scripted(&confining(&[]), code), mark("lingering"), ample());
    let system = machine(&[(0, "a", "x", 0)]);
    let ran = learn(&learner, &format!("own:mark={mark}"), &system, "perfect", &budget);
    assert_eq!((ran.report.correct, processes_with(&mark)), (Some(true), 0));
    assert_eq!(ran.record.log, format!("bye {} mark={mark}\n", ran.record.arguments[0]));
    assert!(budget.cpu_time().as_secs_f64() >= 0.29 && budget.peak_memory() > 100_000_000);
}

/// Takes this long over its first reset.
struct Slow(Duration, Box<dyn Sul>);

impl Sul for Slow {
    fn reset(&mut self) -> Result<(), String> {
        std::thread::sleep(std::mem::take(&mut self.0));
        self.1.reset()
    }

    fn step(&mut self, input: Symbol) -> Result<Output, String> {
        self.1.step(input)
    }
}

#[test]
#[ignore = "needs Landlock and Python"]
fn a_slow_system_is_not_held_against_the_learner_and_more_inputs_start_it_again() {
    let own = [example(&confining(&[]), "python")];
    let algorithm = External::choose_learner_among(&own, "own").unwrap().value;
    let mut system: BlackBox = Reference::new(&counter()).unwrap().black_box(2);
    let first = system.instances.remove(0);
    system.instances.insert(0, Box::new(Slow(Duration::from_secs(9), first)));
    // It may be waited for 8 s.
    let budget = Budget::new(Duration::from_secs(1), 200 * MEGABYTE);
    let oracle = choose_oracle("wp").unwrap().value;
    let mut session = Session::new(system, algorithm, oracle, Seed::new(1), &budget);
    for width in [1, 2] {
        session.use_inputs(width);
        session.learn().unwrap();
        assert_eq!(session.model().transition_count(), 3 * width);
    }
    assert_alike(&counter(), &session.model());
}

#[test]
fn a_name_gives_the_own_learner_or_the_built_in_one_but_never_a_miner() {
    let described = |name: &str, manifest: &str| {
        let files = [NamedFile::new("a.py", ""), NamedFile::new("miner.toml", manifest)];
        let version = Package::new(&files, name).unwrap().version;
        let confinement = minerbench::internals::sandbox::Confinement::Full;
        External::described(MinerInfo { written: name.to_owned(), version, confinement })
    };
    let own = [described("asks", "kind = 'learner'"), described("mines", "")];
    let learner = |text| External::choose_learner_among(&own, text).map(|choice| choice.complete);
    assert_eq!(learner("asks:k=1").unwrap(), format!("{}:k=1", own[0].info.version.full_name()));
    assert_eq!(learner("ttt").unwrap(), "ttt");
    for (error, message) in [
        (learner("mines").unwrap_err(), "`mines` is a miner, not a learner"),
        (learner("nothing").unwrap_err(), ", or one of your own"),
        (External::choose_among(&own, "asks").unwrap_err(), "`asks` is a learner, not a miner"),
    ] {
        assert!(error.message.contains(message), "{error}");
    }
    let stored = serde_json::to_string(&own[1].info).unwrap();
    assert!(!stored.contains("kind"));
    assert_eq!(serde_json::from_str::<MinerInfo>(&stored).unwrap(), own[1].info);
}
