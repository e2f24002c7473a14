use super::*;
use crate::base::archive::{NamedFile, unpack_all};
use crate::base::random::Seed;
use crate::benchmark::experiment::{Plan, Supplied};
use crate::models::formats::{dot, json};

fn frozen(hidden: bool, secret: u64) -> Frozen {
    let spec = r#"{"classes": ["A", "G"], "programs": 2, "strategies": ["uniform", "biased"], "miners": ["ktail:k=2"]}"#;
    let spec: ChallengeSpec =
        json::parse(&format!(r#"{{"spec": {spec}, "hidden": {hidden}}}"#)).unwrap();
    freeze(&spec, &Plan::new(spec.spec.clone()).unwrap(), Seed::new(secret)).unwrap()
}

fn perfect(challenge: &Frozen) -> Vec<NamedFile> {
    let instances = challenge.rules.instances.iter().zip(&challenge.materials);
    instances
        .map(|(instance, material)| {
            NamedFile::new(
                format!("out/{}.dot", instance.name),
                dot::write(&material.read_reference().unwrap()),
            )
        })
        .collect()
}

#[test]
fn a_missing_or_unreadable_model_scores_zero_and_is_counted() {
    let challenge = frozen(false, 0);
    let mut files = perfect(&challenge);
    files[1].bytes = b"digraph {\n a -> ".to_vec();
    files.push(NamedFile { path: "INSTANCE-3.v2.dot".to_owned(), ..files[2].clone() });
    files.extend([
        NamedFile::new("notes.txt", "x"),
        NamedFile::new("traces/instance-2.txt", "a b"),
        NamedFile::new("traces/instance-4.txt", "a b"),
    ]);
    files.remove(0);
    let Grades { standing, entries, ignored_files, .. } =
        grade(&challenge.rules, &challenge.materials, &files, &Default::default()).unwrap();
    assert_eq!((standing.scored, standing.missing, standing.unreadable), (5, 1, 2));
    let f1 = |groups: &[Figures]| {
        groups.iter().map(|group| (group.f1 * 1000.0).round()).collect::<Vec<_>>()
    };
    assert_eq!(
        [f1(&[standing.overall]), f1(&standing.by_class), f1(&standing.by_strategy)],
        [vec![625.0], vec![250.0, 1000.0], vec![500.0, 750.0]]
    );
    assert!(entries[1].notes[0].starts_with("line 2"), "{:?}", entries[1]);
    assert!(entries[2].notes[0].contains("both models"), "{:?}", entries[2]);
    assert_eq!(ignored_files, ["notes.txt", "traces/instance-2.txt", "traces/instance-4.txt"]);
}

/// Four systems with ten rounds each. Models are right in 2, 5, 4 and 7 of them.
fn on_four_systems(hidden: bool) -> (Frozen, Grades) {
    let spec =
        r#"{"systems": ["a", "b", "c", "d"], "programs": 10, "traces": [1], "miners": ["pta"]}"#;
    let spec: ChallengeSpec =
        json::parse(&format!(r#"{{"spec": {spec}, "hidden": {hidden}}}"#)).unwrap();
    let system = |name: &String| {
        let text =
            format!("digraph {{ __start0 -> s; s -> t [label={name}]; t [shape=doublecircle] }}");
        Supplied::from_json(name, &text).unwrap()
    };
    let systems = spec.spec.systems.iter().map(system).collect();
    let plan = Plan::with_systems(spec.spec.clone(), systems).unwrap();
    let challenge = freeze(&spec, &plan, Seed::new(0)).unwrap();
    let files = perfect(&challenge);
    let right = files.chunks(10).zip([2, 5, 4, 7]).flat_map(|(files, count)| &files[..count]);
    let files: Vec<NamedFile> = right.cloned().collect();
    let grades = grade(&challenge.rules, &challenge.materials, &files, &Default::default());
    (challenge, grades.unwrap())
}

#[test]
fn a_leaderboard_averages_the_rounds_of_each_system_first() {
    for hidden in [false, true] {
        let Standing { overall, by_strategy, by_class, .. } = on_four_systems(hidden).1.standing;
        for figures in [overall, by_strategy[0].clone()] {
            // SciPy's interval for the four means. Over the 40 rounds it is 0.289 to 0.611.
            let found = [figures.f1, figures.f1_low.unwrap(), figures.f1_high.unwrap()];
            assert_eq!(found.map(|it| (it * 1000.0).round()), [450.0, 119.0, 781.0]);
        }
        assert!(by_class.iter().all(|figures| figures.f1_high.is_some()));
    }
}

#[test]
fn a_submission_with_no_instance_in_it_is_refused() {
    let challenge = frozen(false, 0);
    let error = grade(
        &challenge.rules,
        &challenge.materials,
        &[NamedFile::new("model.dot", "x")],
        &Default::default(),
    )
    .unwrap_err();
    assert!(
        error.message.contains("`instance-1.dot`") && error.message.contains("`model.dot`"),
        "{error}"
    );
}

#[test]
fn a_model_that_does_not_fit_its_traces_is_scored_with_a_warning() {
    let challenge = frozen(false, 0);
    let label =
        challenge.materials[1].read_traces().unwrap().alphabet.labels().next().unwrap().to_owned();
    let model = |label: &str| {
        format!("digraph {{ __start0 -> s; s -> s [label=\"{label}\"]; s [shape=doublecircle] }}")
    };
    let files = [
        NamedFile::new("instance-1.dot", model("x")),
        NamedFile::new("instance-2.dot", model(&label)),
    ];
    let entries =
        grade(&challenge.rules, &challenge.materials, &files, &Default::default()).unwrap().entries;
    assert!(entries[0].f1 == Some(0.0) && entries[0].notes[0].contains("shares no label"));
    assert!(
        entries[1].f1 == Some(0.0) && entries[1].notes[0].contains("only 0 of its own 100 traces")
    );
}

#[test]
fn a_baseline_stands_where_its_models_would_if_they_were_submitted() {
    let challenge = frozen(false, 0);
    let miner = crate::mining::miners::choose("ktail:k=2").unwrap().value;
    let mut files = perfect(&challenge);
    for (file, material) in files.iter_mut().zip(&challenge.materials) {
        let model = miner.mine(
            &material.read_traces().unwrap(),
            Seed::new(1),
            &crate::base::budget::Budget::unlimited(),
        );
        file.bytes = dot::write(&model.unwrap()).into();
    }
    let submitted = grade(&challenge.rules, &challenge.materials, &files, &Default::default())
        .unwrap()
        .standing;
    assert!(
        (submitted.overall.f1 - challenge.baselines[0].1.standing.overall.f1).abs() < 1e-12
            && submitted.overall.f1 < 1.0
    );
}

#[test]
fn an_open_challenge_comes_from_its_seed_and_a_hidden_one_from_the_secret() {
    let references = |challenge: Frozen| {
        challenge.materials.into_iter().map(|material| material.reference).collect::<Vec<_>>()
    };
    let mut open = references(frozen(false, 5));
    assert_eq!(open, references(frozen(false, 6)));
    assert_ne!(references(frozen(true, 5)), references(frozen(true, 6)));
    open.sort();
    open.dedup();
    assert_eq!(open.len(), 8, "no program is used twice");
}

#[test]
fn a_hidden_challenge_keeps_no_scores_by_instance_and_packs_no_references() {
    for hidden in [false, true] {
        let challenge = frozen(hidden, 5);
        let grades = grade(
            &challenge.rules,
            &challenge.materials,
            &perfect(&challenge),
            &Default::default(),
        )
        .unwrap();
        assert_eq!(grades.standing.overall.f1, 1.0);
        assert_eq!(grades.standing.by_class.is_empty(), hidden, "each class has four instances");
        let mut entries = grades.entries.iter().chain(&challenge.baselines[0].1.entries);
        assert_eq!(
            entries.all(|entry| entry.f1.is_none() && entry.wrongly_accepted.is_none()),
            hidden
        );
        let zip =
            NamedFile::new("kit.zip", kit(&challenge.rules, &challenge.materials, "").unwrap());
        let has_reference =
            unpack_all(&[zip]).unwrap().iter().any(|file| file.path.contains("reference"));
        assert_eq!((has_reference, challenge.rules.seed.is_some()), (!hidden, !hidden));
    }
}
