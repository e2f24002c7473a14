//! Oracles that keep to the protocol.

use std::collections::HashSet;

use minerbench::internals::archive::NamedFile;
use minerbench::internals::external::MinerInfo;
use minerbench::internals::learning::{Assurance, Cost, random_machine};
use minerbench::internals::sandbox::Confinement;

use super::super::learners::{self, ample, awkward, confining, counter};
use super::*;

fn systems() -> [Mealy; 4] {
    let random = |states| random_machine([states, 3, 2], Seed::new(7), &ample()).unwrap();
    [counter(), awkward(), random(4), random(12)]
}

/// What learning and testing cost by the transcript of a learner and an oracle: each query that is
/// no prefix of an earlier one is paid for, as far as it was answered.
fn recount(transcript: &str) -> [Cost; 2] {
    let mut queries: Vec<(bool, Vec<&str>)> = Vec::new();
    let mut asked = Vec::new();
    for line in transcript.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            [">", head @ ("query" | "test" | "step"), ref inputs @ ..] => {
                queries.extend((head != "step").then(|| (head == "test", Vec::new())));
                asked = inputs.to_vec();
            }
            ["<", "outputs" | "passed" | "failed", ref outputs @ ..] => {
                queries.last_mut().unwrap().1.extend(&asked[..outputs.len()]);
            }
            _ => {}
        }
    }
    let (mut known, mut costs) = (HashSet::from([&[][..]]), [Cost::default(); 2]);
    for (is_test, query) in &queries {
        if !known.contains(&query[..]) {
            costs[usize::from(*is_test)].resets += 1;
            costs[usize::from(*is_test)].symbols += query.len() as u64;
            known.extend((1..=query.len()).map(|length| &query[..length]));
        }
    }
    costs
}

/// The learner is a program too, so that one transcript has every query.
fn assert_tests_at_the_counted_cost(
    host: &Host,
    oracle: &External,
    text: &str,
    system: &Mealy,
) -> Ran {
    let (reference, recorder) = (Reference::new(system).unwrap(), Recorder::new(1 << 24));
    let learner = learners::example(host, "python").choose("own").unwrap().value;
    let learner = learner.learner(Some(recorder.clone()));
    let oracle = oracle.choose(text).unwrap().value.oracle(Some(recorder.clone()));
    let budget = ample();
    let ran =
        Ran::of(Session::simulated(&reference, learner, oracle, Seed::new(1), &budget), &recorder);
    let Ran { result, report, record } = &ran;
    assert!(result.is_ok() && report.correct == Some(true), "{text}: {result:?} {report:?}");
    assert_eq!([report.learning, report.testing], recount(&record.transcript), "{text}");
    assert!(report.testing.resets > 0 && record.transcript.ends_with("< stop\n< stop\n"));
    ran
}

#[test]
#[ignore = "needs Landlock and Python"]
fn the_starter_tests_any_labels_at_the_cost_of_its_transcript() {
    let host = confining(&[]);
    let starter = example(&host, "python");
    for system in systems() {
        let ran = assert_tests_at_the_counted_cost(&host, &starter, "own:tests=400", &system);
        assert!(matches!(ran.report.assurance, Some(Assurance::Tested { tests: 400, .. })));
    }
}

#[test]
#[ignore = "needs Landlock, and MINERBENCH_PEERS naming a Python with AALpy"]
fn the_oracles_of_aalpy_run_confined() {
    let python = std::env::var("MINERBENCH_PEERS").expect("MINERBENCH_PEERS names a Python");
    let host = confining(&[format!("aalpy={python}")]);
    let (adapter, [.., system]) = (example(&host, "aalpy"), systems());
    for method in ["random-wp", "random-word", "state-prefix", "transition-focus", "wp"] {
        let text = format!("own:method={method},tests=150");
        let ran = assert_tests_at_the_counted_cost(&host, &adapter, &text, &system);
        assert!(ran.record.transcript.contains("< failed "), "{method}");
    }
}

#[test]
#[ignore = "needs Landlock and Python"]
fn a_test_stops_at_its_first_wrong_output_and_later_ones_are_not_run() {
    let code = "assert hear() == ['0 a x 0', '0 b x 0']
say('test\\nstep b b\\nstep a\\nstep a a b b\\nstep b\\ntest b b b b\\ndone')
answers = [input() for _ in range(6)]
assert answers == ['passed', 'passed x x', 'passed x', 'failed x y', 'skipped', 'skipped'], answers
assert len(hear()) == 6
say('test\\ntest a\\ntest a\\ndone'); [input() for _ in range(3)]
assert input() == 'stop'; print('bye', sys.argv[1:], file=sys.stderr)";
    let ran = learn(&scripted(&confining(&[]), code), "own:k=1", &counter(), &ample());
    assert_eq!((ran.report.correct, &*ran.record.log), (Some(true), "bye ['k=1']\n"));
    assert_eq!((ran.report.testing.resets, ran.report.testing.symbols), (1, 5));
    let assurance = ran.report.assurance.unwrap();
    assert_eq!(serde_json::to_string(&assurance).unwrap(), r#"{"kind":"tested","tests":2}"#);
}

#[test]
#[ignore = "needs Landlock and Python"]
fn an_oracle_without_tests_accepts_a_wrong_model_and_nothing_is_claimed() {
    let idle = scripted(&confining(&[]), "while hear(): say('done')");
    let report = learn(&idle, "own", &counter(), &ample()).report;
    assert_eq!((report.correct, report.testing), (Some(false), Cost::default()));
    let claim = report.assurance.unwrap().to_string();
    assert_eq!(claim, "passed 0 tests that a program chose, from which no bound follows");
}

#[test]
#[ignore = "needs Landlock and Python"]
fn an_oracle_goes_on_after_a_wrong_answer_is_mended() {
    let (own, [.., system]) = ([example(&confining(&[]), "python")], systems());
    let oracle = External::choose_oracle_among(&own, "own:tests=300,noise=0.02").unwrap().value;
    let reference = oracle.conditions.applied_to(Reference::new(&system).unwrap());
    let (learner, mut mended) = (choose_learner("kv").unwrap().value, 0);
    for seed in (1..=3).map(Seed::new) {
        let budget = ample();
        let mut session =
            Session::simulated(&reference, learner.clone(), oracle.clone(), seed, &budget);
        session.learn().unwrap();
        assert_eq!(session.report().correct, Some(true));
        mended += session.report().flakiness.unwrap().mended;
    }
    assert!(mended > 0);
}

#[test]
fn a_miner_or_learner_may_have_the_name_of_a_built_in_oracle_and_does_not_hide_it() {
    let package = |name: &str, kind: &str| {
        let manifest = NamedFile::new("miner.toml", format!("kind = '{kind}'"));
        Package::new(&[NamedFile::new("a.py", ""), manifest], name)
    };
    let own = [("wp", "learner"), ("guided", "miner"), ("asks", "learner"), ("tests", "oracle")];
    let own = own.map(|(name, kind)| {
        let version = package(name, kind).unwrap().version;
        External::described(MinerInfo {
            written: name.to_owned(),
            version,
            confinement: Confinement::Full,
        })
    });
    let oracle = |text| External::choose_oracle_among(&own, text).map(|choice| choice.complete);
    assert_eq!(oracle("wp").unwrap(), "wp:extra_states=2");
    assert!(oracle("guided").unwrap().starts_with("guided:"));
    assert_eq!(oracle("tests:k=1").unwrap(), format!("{}:k=1", own[3].info.version.full_name()));
    for (error, message) in [
        (oracle("asks").unwrap_err(), "`asks` is a learner, not an oracle"),
        (oracle("nothing").unwrap_err(), ", or one of your own"),
        (External::choose_learner_among(&own, "tests").unwrap_err(), "is an oracle, not a learner"),
        (External::choose_among(&own, "tests").unwrap_err(), "is an oracle, not a miner"),
        (package("wp", "oracle").unwrap_err(), "`wp` is a built-in oracle"),
    ] {
        assert!(error.message.contains(message), "{error}");
    }
}
