//! Real files and published figures, which cannot be shipped with the project.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use minerbench::internals::formats::{self, Inspection, ReadOptions, Target};

use crate::support::{Record, Workspace, records};

pub fn corpus(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("MINERBENCH_CORPUS").expect("MINERBENCH_CORPUS is set"))
        .join(path)
}

fn with_file(path: &str) -> Workspace {
    let shell = Workspace::new();
    fs::copy(corpus(path), shell.path("input")).unwrap();
    shell
}

/// What a user would have to say about a file.
const OPTIONS: &[(&str, &[(&str, &str)])] = &[(
    "traces/synoptic/shopping-cart.txt",
    &[("pattern", r#"^(?<case>\S+) .* /(?<activity>.+)\.php"#)],
)];

/// Files that hold neither a model nor traces.
const NO_DATA: &[&str] = &[".args", "pautomac_solution.txt"];

/// Files that we do not read, each with what its error must say.
const REFUSED: &[(&str, &str)] = &[("mealy/automatalib/mealy.taf", "TAF, which cannot be read")];

/// Where our count differs from that of `FACTS.tsv`: file, column, our count, and why.
const EXCEPTIONS: &[(&str, &str, &str, &str)] = &[
    ("fsa/aut/quotationTest.aut", "transitions", "8", "two edges take the internal step's place"),
    (
        "fsa/flexfringe/gateway_service_data.csv.ff.final.json",
        "states",
        "241",
        "edges name 129 nodes that are not listed",
    ),
    ("fsa/synoptic/revtr-10k.dot", "states", "17", NO_INITIAL_NODE),
    ("fsa/synoptic/revtr-10k.dot", "transitions", "37", NO_INITIAL_NODE),
    ("fsa/synoptic/verify-pin.dot", "states", "7", TERMINAL_NODE),
    ("fsa/synoptic/verify-pin.dot", "transitions", "10", TERMINAL_NODE),
    ("traces/dsm/ArrayList.txt", "distinct_labels", "17", ZERO_BYTES),
    ("traces/dsm/ArrayList.txt", "events", "27000", ZERO_BYTES),
];
const ZERO_BYTES: &str = "the zeros that pad the file are no event";
const NO_INITIAL_NODE: &str =
    "events are on nodes, so a start state is added with an edge to each of four boxes";
const TERMINAL_NODE: &str = "TERMINAL is no state, and its three edges mark accepting states";

fn files_under(folder: &str) -> Vec<String> {
    let list = |entry: std::io::Result<fs::DirEntry>| {
        let path = format!("{folder}/{}", entry.unwrap().file_name().display());
        if corpus(&path).is_dir() { files_under(&path) } else { vec![path] }
    };
    corpus(folder).read_dir().unwrap().flat_map(list).collect()
}

fn read(file: &str, extra: (&str, &str)) -> Result<formats::Reading, String> {
    let given = OPTIONS.iter().find(|(name, _)| *name == file).map_or(&[][..], |(_, given)| given);
    let options =
        Vec::from_iter([extra].iter().chain(given).copied().filter(|it| !it.0.is_empty()));
    formats::read(&fs::read(corpus(file)).unwrap(), &ReadOptions::new(&options).unwrap())
        .map_err(|error| format!("{file}: {error}"))
}

/// What we find in a file, under the headings of `FACTS.tsv`.
fn our_facts(reading: &formats::Reading) -> BTreeMap<&'static str, String> {
    let found = serde_json::to_value(Inspection::of(reading)).unwrap();
    let columns = [
        ("states", "states"),
        ("transitions", "transitions"),
        ("inputs", if reading.content.kind() == "fsa" { "labels" } else { "inputs" }),
        ("accepting_states", "accepting_states"),
        ("traces", "traces"),
        ("events", "events"),
        ("distinct_labels", "labels"),
        ("positive_traces", "positive_traces"),
    ];
    let mut facts =
        BTreeMap::from(columns.map(|(column, field)| (column, found[field].to_string())));
    if let Some(graph) = reading.content.drawable() {
        let mut targets = vec![Vec::new(); graph.state_count()];
        graph.transitions().for_each(|(source, _, target)| targets[source.index()].push(target));
        let (mut open, mut reached) = (graph.initial().to_vec(), std::collections::BTreeSet::new());
        while let Some(state) = open.pop() {
            if reached.insert(state) {
                open.extend(&targets[state.index()]);
            }
        }
        facts.insert("reachable_states", reached.len().to_string());
    }
    facts
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn every_real_file_is_read_with_the_counts_that_other_tools_find() {
    let mut table = csv::ReaderBuilder::new();
    let mut table = table.delimiter(b'\t').quoting(false).from_path(corpus("FACTS.tsv")).unwrap();
    let table: Vec<Record> = table.deserialize().map(Result::unwrap).collect();
    let (mut differences, mut checked) = (Vec::new(), 0);
    for file in ["mealy", "fsa", "traces"].into_iter().flat_map(files_under) {
        if let Some((_, cause)) = REFUSED.iter().find(|(name, _)| *name == file) {
            assert!(read(&file, ("", "")).unwrap_err().contains(cause));
            continue;
        }
        if NO_DATA.iter().any(|ending| file.ends_with(ending)) {
            continue;
        }
        let reading = read(&file, ("", "")).unwrap();
        let stored = formats::write(&reading.content, Target::Json).unwrap();
        let back = formats::read(stored.as_bytes(), &ReadOptions::default()).unwrap();
        assert!(back.content == reading.content, "{file} does not survive JSON");
        let Some(theirs) = table.iter().find(|row| row["file"] == file) else { continue };
        checked += 1;
        let kind = ["Mealy", "Moore"].into_iter().find(|kind| theirs["kind"].contains(kind));
        let other = if file.starts_with("traces") { "traces" } else { "fsa" };
        assert_eq!(reading.content.kind(), kind.unwrap_or(other).to_lowercase(), "{file}");
        // JFLAP's states have ids there, and names here.
        if !theirs["initial_state"].is_empty() && theirs["kind"] != "JFLAP" {
            let chosen = read(&file, ("initial", &theirs["initial_state"])).unwrap();
            assert!(chosen.content == reading.content, "{file} starts in another state");
        }
        for (column, ours) in our_facts(&reading) {
            if !theirs[column].is_empty() && theirs[column] != ours {
                differences.push(format!("{file} {column} {ours}"));
            }
        }
    }
    let mut expected: Vec<_> = EXCEPTIONS
        .iter()
        .map(|(file, column, ours, _)| format!("{file} {column} {ours}"))
        .collect();
    expected.sort();
    differences.sort();
    assert_eq!(differences, expected);
    let is_ours =
        |row: &&Record| ["mealy/", "fsa/", "traces/"].iter().any(|f| row["file"].starts_with(f));
    let is_read = |row: &&Record| REFUSED.iter().all(|(name, _)| *name != row["file"]);
    assert_eq!(checked, table.iter().filter(is_ours).filter(is_read).count());
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn a_model_mined_from_real_traces_accepts_them_all() {
    let shell = with_file("traces/dsm/ZipOutputStream.txt");
    assert!(
        shell
            .ok("mine input --miner ktail:k=3 --out model.dot")
            .contains("accepts 7,100 of 7,100 traces")
    );
    // Again from the files alone: all that the prefix tree accepts, the model accepts.
    shell.ok("mine input --miner pta --out tree.dot");
    let score = shell.json("score --reference tree.dot --model model.dot --json");
    assert_eq!(
        (&score["recall"], &score["wrong_traces"]["rejected"]),
        (&1.0.into(), &serde_json::json!([]))
    );
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn a_real_automaton_scores_one_against_itself() {
    let shell = with_file("fsa/aalpy/tomita_3.dot");
    for measure in ["length", "trace", "walk", "sampled"] {
        let score = shell
            .json(&format!("score --reference input --model input --measure {measure} --json"));
        assert!(["precision", "recall", "f1"].iter().all(|field| score[field] == 1.0), "{score}");
    }
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn table_2_of_the_care_paper_is_reproduced() {
    let shell = Workspace::new();
    shell.write("spec.toml", include_str!("../../examples/care-table-2.toml"));
    shell.ok("run spec.toml --out out");
    let ours = records(&shell.read("out/summary.csv"));
    let paper = records(&fs::read_to_string(corpus("../figures/care-table-2.csv")).unwrap());
    let cell = |row: &Record| {
        ours.iter()
            .find(|o| o["class"] == row["class"] && o["miner"] == format!("ktail:k={}", row["k"]))
            .unwrap()
    };
    let number = |row: &Record, column: &str| row[column].parse::<f64>().unwrap();
    assert_eq!(paper.len(), 56);
    for column in ["recall", "precision"] {
        let errors: Vec<f64> = paper
            .iter()
            .map(|row| (number(cell(row), column) - number(row, column)).abs())
            .collect();
        assert!(
            errors.iter().sum::<f64>() / 56.0 <= 0.015 && errors.iter().all(|&error| error <= 0.08),
            "{column}: {errors:?}"
        );
    }
    for row in paper.iter().filter(|row| number(row, "k") <= 10.0) {
        assert!(
            (number(cell(row), "states") / number(row, "states") - 1.0).abs() <= 0.15,
            "{row:?}"
        );
    }
}
