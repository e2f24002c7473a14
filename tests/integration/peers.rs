//! Built-in miners beside other tools' and beside each other.

use std::process::Command;

use minerbench::Budget;
use minerbench::internals::miners::choose;
use minerbench::internals::scoring::{Comparison, Language, Measure, assess};
use minerbench::{Class, Sampling, System};
use minerbench::{Nfa, TraceSet};
use minerbench::{ReadOptions, read};
use minerbench::{Seed, Stream};
use serde_json::json;

use crate::support::Workspace;

type Word = Vec<&'static str>;

/// Runs an adapter's `main` on each numbered file, since importing a peer takes seconds.
const DRIVER: &str = "
import json, sys
for number, settings in enumerate(json.load(open('settings.json'))):
    sys.argv[1:] = [f'{number}.json', f'{number}.model', 'seed=1', *settings.split()]
    adapter.main()
";

struct Case {
    traces: TraceSet,
    ours: String,
    theirs: String,
}

fn mine(miner: &str, traces: &TraceSet) -> Nfa {
    choose(miner).unwrap().value.mine(traces, Seed::new(1), &Budget::unlimited()).unwrap()
}

fn generated(class: &str, program: u32, count: usize) -> (System, TraceSet) {
    let (class, budget) = (Class::choose(class).unwrap().value, Budget::unlimited());
    let system = System::generate(&class, Seed::new(1), program, &budget).unwrap();
    let traces = system.traces(Sampling::choose("uniform").unwrap().value, count, &budget).unwrap();
    (system, traces)
}

fn assert_same_languages(peer: &str, cases: &[Case]) {
    let (shell, budget) = (Workspace::new(), Budget::unlimited());
    for (number, Case { traces, .. }) in cases.iter().enumerate() {
        let [positive, negative] = [&traces.positive, &traces.negative]
            .map(|words| words.iter().map(|word| traces.alphabet.spell(word)).collect::<Vec<_>>());
        shell.write(
            &format!("{number}.json"),
            json!({"positive": positive, "negative": negative}).to_string(),
        );
    }
    let settings: Vec<_> = cases.iter().map(|case| &case.theirs).collect();
    shell.write("settings.json", json!(settings).to_string());
    let output = Command::new(std::env::var("MINERBENCH_PEERS").expect("it names a Python"))
        .env("PYTHONPATH", format!("{}/examples/miners/{peer}", env!("CARGO_MANIFEST_DIR")))
        .args(["-B", "-c", &format!("import {peer}_adapter as adapter{DRIVER}")])
        .current_dir(shell.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    for (number, case) in cases.iter().enumerate() {
        let theirs =
            read(shell.read(&format!("{number}.model")).as_bytes(), &ReadOptions::default());
        let models = [mine(&case.ours, &case.traces), theirs.unwrap().into_fsa().unwrap().content];
        let [ours, theirs] = models.each_ref().map(|model| Language::new(model, &budget).unwrap());
        // Wrong traces are sought at any length.
        let comparison = Comparison::new(&ours, &theirs, 2, &budget).unwrap();
        let wrong = comparison.wrong_traces(1, Seed::new(1)).unwrap();
        assert!(
            wrong.exact && wrong.accepted.is_empty() && wrong.rejected.is_empty(),
            "case {number}, {}: {wrong:?}",
            case.ours
        );
    }
}

fn random_words(count: usize, stream: &mut Stream) -> Vec<Word> {
    let word = |_| (0..stream.below(12)).map(|_| ["b", "c", "a"][stream.below(3)]).collect();
    (0..count).map(word).collect()
}

/// RPNI on words that a random automaton with this many states has labelled.
fn labelled_case(words: Vec<Word>, states: usize, stream: &mut Stream) -> Case {
    let table: Vec<_> = (0..3 * states).map(|_| stream.below(states)).collect();
    let step =
        |state: usize, label: &&str| table[3 * state + usize::from(label.as_bytes()[0] - b'a')];
    let (positive, negative): (Vec<_>, Vec<_>) =
        words.into_iter().partition(|word| word.iter().fold(0, step) % 2 == 0);
    let [positive, negative] = [positive, negative].map(TraceSet::from_labels);
    let traces = positive.with_negative(&negative.positive, &negative.alphabet);
    Case { traces, ours: "rpni".to_owned(), theirs: "algorithm=rpni".to_owned() }
}

#[test]
#[ignore = "needs MINERBENCH_PEERS naming a Python with pm4py"]
fn ktail_has_the_language_of_the_forward_windows_of_pm4py() {
    let mut stream = Seed::new(1).stream();
    let random = (1..=30).map(|count| TraceSet::from_labels(random_words(count + 1, &mut stream)));
    let programs = ["B", "D", "F", "G"]
        .into_iter()
        .flat_map(|class| (0..3).map(move |program| generated(class, program, 30).1));
    let with_each_k = |traces: TraceSet| {
        [1, 2, 3, 5].map(|k| Case {
            traces: traces.clone(),
            ours: format!("ktail:k={k}"),
            theirs: format!("direction=forward view=sequence window={k}"),
        })
    };
    let cases: Vec<_> = random.chain(programs).flat_map(with_each_k).collect();
    assert_same_languages("pm4py", &cases);
}

#[test]
#[ignore = "needs MINERBENCH_PEERS naming a Python with AALpy"]
fn rpni_has_the_language_of_aalpy_on_sparse_samples() {
    let mut stream = Seed::new(1).stream();
    let case = |number: usize| {
        labelled_case(random_words(10 + number, &mut stream), 3 + number % 10, &mut stream)
    };
    assert_same_languages("aalpy", &(0..200).map(case).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs MINERBENCH_PEERS naming a Python with AALpy"]
fn rpni_has_the_language_of_aalpy_on_programs_with_near_misses() {
    let (mut stream, budget) = (Seed::new(1).stream(), Budget::unlimited());
    let case = |program| {
        let (system, mut traces) = generated("G", program, 20);
        let translation = traces.alphabet.translation_to(system.reference().alphabet());
        for trace in traces.positive.iter().filter(|trace| !trace.is_empty()) {
            let mut shorter = trace.to_vec();
            shorter.remove(stream.below(trace.len()));
            let word = shorter.iter().map(|symbol| translation[symbol.index()]);
            if !system.reference().accepts(word, &budget).unwrap() {
                traces.negative.push(shorter);
            }
        }
        Case { traces, ours: "rpni".to_owned(), theirs: "algorithm=rpni".to_owned() }
    };
    assert_same_languages("aalpy", &(0..20).map(case).collect::<Vec<_>>());
}

#[test]
fn temporal_rules_make_ktail_more_precise_where_blocks_are_reused() {
    let (measure, budget) = (Measure::choose("length").unwrap(), Budget::unlimited());
    for class in ["B", "D", "F", "G"] {
        let programs: Vec<_> = (0..10).map(|program| generated(class, program, 50)).collect();
        let [plain, temporal] = ["ktail:k=2", "temporal-ktail:k=2"].map(|miner| {
            let precision = |(system, traces): &(System, TraceSet)| {
                let model = mine(miner, traces);
                let result =
                    assess(system.reference(), &model, &measure, 100, Seed::new(1), &budget);
                result.unwrap().score.precision.unwrap()
            };
            programs.iter().map(precision).sum::<f64>()
        });
        assert!(temporal > plain, "class {class}: {temporal} against {plain}");
    }
}
