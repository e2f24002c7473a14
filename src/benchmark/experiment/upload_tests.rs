use std::num::NonZero;

use super::*;
use crate::base::archive::NamedFile;
use crate::base::budget::Cancellation;
use crate::models::automata::Model;
use crate::models::formats::{ReadOptions, dot};

const SPEC: &str =
    "classes = ['D', 'G']\nprograms = 2\ntraces = [4, 9]\nminers = ['ktail:k=2', 'pta']";

fn plan(text: &str) -> Plan {
    Plan::new(Spec::parse(text).unwrap()).unwrap()
}

/// Every row and model of a plan.
fn run_all(plan: &Plan, keep: Keep) -> Progress {
    let mut all = Progress::before(0);
    let Ok(()) = run_from(plan, 0, keep, NonZero::<usize>::MIN, |progress| {
        all.rows.extend(progress.rows);
        all.models.extend(progress.models);
        Ok::<_, std::convert::Infallible>(())
    });
    all
}

/// The first miner's models, as if they had been mined elsewhere.
fn files_of(plan: &Plan) -> Vec<NamedFile> {
    let models = run_all(plan, Keep::All).models.into_iter().step_by(plan.entrants().len());
    let file = |(name, kept): (String, KeptModel)| {
        let Model::Automaton(model) = kept.attempt().unwrap().model else { panic!("it is mined") };
        NamedFile::new(format!("out/{name}.dot"), dot::write(&model))
    };
    plan.instance_names().unwrap().into_iter().zip(models).map(file).collect()
}

fn uploaded(plan: &Plan, files: &[NamedFile]) -> Plan {
    let upload = Upload::read("mine", plan, files, &ReadOptions::default()).unwrap();
    let spec = Spec { miners: vec!["mine".to_owned()], ..plan.spec().clone() };
    Plan::with_uploads(spec, Vec::new(), Vec::new(), vec![upload]).unwrap()
}

#[test]
fn a_miners_models_score_the_same_when_uploaded_and_have_no_time() {
    let original = plan(&format!("{SPEC}\nmeasures = ['length', 'sampled:samples=20']"));
    // DOT may number the labels differently, and `sampled` then draws other traces.
    let as_json = |(number, kept): (usize, KeptModel)| {
        NamedFile::new(format!("instance-{number}.json"), kept.json.unwrap())
    };
    let of_first = run_all(&original, Keep::All).models.into_iter().step_by(2);
    let again = uploaded(&original, &Vec::from_iter((1..).zip(of_first).map(as_json)));
    assert_eq!(again.uploads()[0].info.notes, [""; 0]);
    let Progress { rows, models, .. } = run_all(&again, Keep::Irreplaceable);
    let mined = all_rows(&original, 1).into_iter().filter(|row| row.trial % 2 == 0);
    assert!(mined.map(|row| row.result).eq(rows.iter().map(|row| row.result.clone())));
    assert!(rows.iter().all(|row| row.cpu_seconds.is_none() && row.memory_bytes.is_none()));
    assert_eq!(models.len(), 8);
}

#[test]
fn each_fault_of_an_upload_is_named() {
    let original = plan(SPEC);
    let mut files = files_of(&original);
    files[0].path = "notes.dot".to_owned();
    files[1].bytes = b"digraph { a -> ".to_vec();
    files[3].bytes.splice(..0, b"// caf\xe9 cr\xe8me\n".iter().copied());
    files.push(NamedFile::new("old/INSTANCE-3.dot", files[2].bytes.clone()));
    files.push(NamedFile::new("traces/instance-5.txt", "a b\n"));
    let again = uploaded(&original, &files);
    let Progress { rows, models, .. } = run_all(&again, Keep::Irreplaceable);
    for (row, outcome, cause) in [
        (&rows[0], Outcome::Missing, "`instance-1.dot`"),
        (&rows[1], Outcome::InvalidOutput, "out/instance-2.dot"),
        (&rows[2], Outcome::InvalidOutput, "`old/INSTANCE-3.dot` are both models"),
    ] {
        let failure = row.result.as_ref().unwrap_err();
        assert!(failure.outcome == outcome && failure.detail.contains(cause), "{failure:?}");
    }
    assert!(rows[3..].iter().all(|row| row.result.is_ok()));
    assert!(models[0].details.notes[0].starts_with("`out/instance-4.dot`: "));
    let notes = again.uploads()[0].info.notes.join("\n");
    for part in ["for 3 of 8 instances", "in reading 1 file", "2 files, such as `notes.dot`"] {
        assert!(notes.contains(part), "{notes}");
    }
}

#[test]
fn models_of_another_seed_are_noticed() {
    let files = files_of(&plan(&format!("{SPEC}\nseed = 2")));
    let notes = uploaded(&plan(SPEC), &files).uploads()[0].info.notes.join("\n");
    assert!(notes.contains("of 8 models checked") && notes.contains("or seed"), "{notes}");
}

#[test]
fn only_a_slow_built_in_model_is_kept_and_only_a_quick_one_is_made_again() {
    let plan = plan(SPEC);
    let row = run_chunk(&plan, 0..1, &Cancellation::default()).unwrap().rows.remove(0);
    let taking = |seconds| Row { cpu_seconds: Some(seconds), ..row.clone() };
    assert!(!Keep::Irreplaceable.takes(&plan, &taking(0.4)));
    assert!(Keep::Irreplaceable.takes(&plan, &taking(0.6)));
    let source = |seconds| {
        ModelSource::of(&plan, &taking(seconds), Some(KeptModel::dropped(0, NotKept::OverQuota)))
    };
    assert!(matches!(source(9.0), ModelSource::MadeAgain));
    assert!(matches!(source(11.0), ModelSource::Lacking(cause) if cause.contains("quota")));
}

#[test]
fn a_kept_model_comes_back_with_its_learners_run() {
    let plan = plan("classes = ['vending-machine']\nprograms = 1\nlearners = ['ttt']");
    let Progress { rows, models, .. } = run_all(&plan, Keep::All);
    let sent: KeptModel =
        serde_json::from_str(&serde_json::to_string(&models[0]).unwrap()).unwrap();
    let kept = sent.attempt().unwrap();
    let again = rebuild(&plan, &rows[0], ModelSource::MadeAgain).unwrap().attempt.unwrap();
    assert!(kept.run.is_some() && kept.run == again.run);
    assert_eq!(model_json(&kept.model), model_json(&again.model));
}
