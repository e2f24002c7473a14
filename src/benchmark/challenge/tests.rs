use super::*;
use crate::base::archive::{NamedFile, unpack_all};
use crate::base::budget::Cancellation;
use crate::base::parameters::Choice;
use crate::base::random::Seed;
use crate::benchmark::experiment::{Entrant, ModelSet, Plan, Supplied};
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

fn graded(challenge: &Frozen, files: &[NamedFile]) -> Grades {
    grade(&challenge.rules, &challenge.materials, files, &Default::default()).unwrap()
}

fn standing(challenge: &Frozen, grades: &Grades) -> Standing {
    Standing::new(&challenge.rules, &grades.instances).unwrap()
}

fn entries(grades: &Grades) -> Vec<&Entry> {
    grades.instances.iter().map(|instance| &instance.entry).collect()
}

fn baseline(challenge: &Frozen) -> &Grades {
    challenge.baselines[0].1.as_ref().unwrap()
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
    let grades = graded(&challenge, &files);
    let standing = standing(&challenge, &grades);
    let entries = entries(&grades);
    assert_eq!((standing.scored, standing.missing, standing.unreadable), (5, 1, 2));
    let f1 = |groups: &[Figures]| {
        groups.iter().map(|group| (group.f1.unwrap() * 1000.0).round()).collect::<Vec<_>>()
    };
    assert_eq!(
        [f1(&[standing.overall]), f1(&standing.by_class), f1(&standing.by_strategy)],
        [vec![625.0], vec![250.0, 1000.0], vec![500.0, 750.0]]
    );
    assert!(entries[1].notes[0].contains("line 2"), "{:?}", entries[1]);
    assert!(entries[2].notes[0].contains("both models"), "{:?}", entries[2]);
    assert_eq!(
        grades.ignored_files,
        ["notes.txt", "traces/instance-2.txt", "traces/instance-4.txt"]
    );
}

/// Four systems with ten rounds each, after `classes`. Models are right in 2, 5, 4 and 7 instances
/// of the first four.
fn on_four_systems(classes: &str, hidden: bool) -> (Frozen, Grades) {
    let spec = format!(
        r#"{{"classes": [{classes}], "systems": ["a", "b", "c", "d"], "programs": 10, "traces": [1],
            "miners": ["pta"]}}"#
    );
    let spec: ChallengeSpec =
        json::parse(&format!(r#"{{"spec": {spec}, "hidden": {hidden}}}"#)).unwrap();
    let system = |name: String| {
        let text =
            format!("digraph {{ __start0 -> s; s -> t [label={name}]; t [shape=doublecircle] }}");
        Supplied::from_json(&name, &text).unwrap()
    };
    let systems = spec.spec.systems.iter().map(ToString::to_string).map(system).collect();
    let plan = Plan::with_systems(spec.spec.clone(), systems).unwrap();
    let challenge = freeze(&spec, &plan, Seed::new(0)).unwrap();
    let files = perfect(&challenge);
    let right = files.chunks(10).zip([2, 5, 4, 7]).flat_map(|(files, count)| &files[..count]);
    let files: Vec<NamedFile> = right.cloned().collect();
    let grades = graded(&challenge, &files);
    (challenge, grades)
}

#[test]
fn a_leaderboard_averages_the_rounds_of_each_system_first() {
    for hidden in [false, true] {
        let (challenge, grades) = on_four_systems("", hidden);
        let Standing { overall, by_strategy, by_class, .. } = standing(&challenge, &grades);
        for figures in [overall, by_strategy[0].clone()] {
            // SciPy's interval for the four means. Over the 40 rounds it is 0.289 to 0.611.
            let found = [figures.f1, figures.f1_low, figures.f1_high].map(Option::unwrap);
            assert_eq!(found.map(|it| (it * 1000.0).round()), [450.0, 119.0, 781.0]);
        }
        assert!(by_class.iter().all(|figures| figures.f1_high.is_some()));
    }
}

#[test]
fn a_standing_of_the_first_release_gets_the_figures_of_a_new_one() {
    for (classes, hidden) in [("", false), ("", true), (r#""A""#, false), (r#""A""#, true)] {
        let (Frozen { rules, materials, .. }, mut grades) = on_four_systems(classes, hidden);
        let new = Standing::new(&rules, &grades.instances).unwrap().overall;
        let old_rules = Rules { repeated_systems: Vec::new(), ..rules.clone() };
        let old = Standing::new(&old_rules, &grades.instances).unwrap();
        assert_ne!(old.overall.f1_low, new.f1_low);
        let references = Vec::from_iter(materials.into_iter().map(|it| it.reference));
        assert_eq!(old_rules.find_repeated_systems(&references), rules.repeated_systems);
        for instance in &mut grades.instances {
            instance.row = instance.entry.to_row(instance.row.trial);
        }
        let upgraded = old.upgraded(&rules, grades.instances).unwrap().overall;
        // The scores of a hidden challenge's generated programs were not kept one by one.
        let interval = new.metrics[0].interval.filter(|_| !hidden || classes.is_empty());
        assert_eq!(upgraded.metrics[0], MetricMean { interval, ..new.metrics[0] });
        assert_eq!([upgraded.precision, upgraded.recall], [new.precision, new.recall]);
    }
}

#[test]
fn scoring_heeds_a_cancellation() {
    let challenge = frozen(false, 0);
    let cancellation = Cancellation::default();
    // A small model would be scored before its budget was looked at.
    let chain: String = (0..20_000).map(|at| format!("{at} -> {} [label=a];", at + 1)).collect();
    let model = format!("digraph {{ __start0 -> 0; {chain} 20000 [shape=doublecircle] }}");
    let files = [NamedFile::new("instance-1.dot", model)];
    let set = ModelSet::read(&["instance-1".to_owned()], &files, &Default::default());
    let value = Entrant::Models(set.unwrap().into());
    let models = Choice { label: String::new(), complete: String::new(), value };
    let grader = Grader::new(&challenge.rules, &challenge.materials, models, Vec::new()).unwrap();
    assert_eq!(grader.grade(0, &cancellation).entry.status, EntryStatus::Scored);
    cancellation.cancel();
    assert_eq!(grader.grade(0, &cancellation).entry.status, EntryStatus::Unscored);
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
    let grades = graded(&challenge, &files);
    let entries = entries(&grades);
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
    let [submitted, mined] = [&graded(&challenge, &files), baseline(&challenge)]
        .map(|grades| standing(&challenge, grades).overall.f1.unwrap());
    assert!((submitted - mined).abs() < 1e-12 && submitted < 1.0);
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
fn a_hidden_challenge_reports_no_scores_by_instance_and_packs_no_references() {
    for hidden in [false, true] {
        let challenge = frozen(hidden, 5);
        let grades = graded(&challenge, &perfect(&challenge));
        let standing = standing(&challenge, &grades);
        assert_eq!(standing.overall.f1, Some(1.0));
        assert_eq!(standing.by_class.is_empty(), hidden, "each class has four instances");
        let mut entries = entries(&grades).into_iter().chain(entries(baseline(&challenge)));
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
