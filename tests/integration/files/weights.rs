//! Weights, as files give them and as we write them.

use minerbench::internals::formats::write_weighted;
use minerbench::internals::scoring::entropic_relevance;
use minerbench::{Budget, Target, TraceSet, Weighted};

use super::{Options, reads, refused, try_read};
use crate::support::{Server, Workspace};

/// `a b* (c|d)?`
const DOT: &str = "digraph { __start0 -> p
    q [shape=doublecircle, stop=0.125]; r [shape=doublecircle, stop=1]
    p -> q [label=a, chance=1]; q -> q [label=b, chance=0.25]
    q -> r [label=c, chance=0.5]; q -> r [label=d, chance=\"1.25e-1\"] }";

const JSON: &str = r#"{"minerbench": 1, "kind": "fsa", "labels": ["a", "b"], "initial": [0], "states": [
    {"accepting": true, "edges": [[1, 0], [0, 0]], "chances": [0.125, 0.375], "stop": 0.5}]}"#;

const PAUTOMAC: &str = "I: (state)\n\t(0) 0.25\n\t(1) 0.75\nF: (state)\n\t(0) 0.5\n\t(1) 0.2\n\
    S: (state,symbol)\n\t(0,a) 1.0\n\t(1,a) 0.5\n\t(1,b) 0.5\n\
    T: (state,symbol,state)\n\t(0,a,0) 0.4\n\t(0,a,1) 0.6\n\t(1,a,0) 1.0\n\t(1,b,1) 1.0\n";

/// Each character is a label.
fn traces(texts: &[&str]) -> TraceSet {
    TraceSet::from_labels(texts.iter().map(|text| text.split_terminator("").skip(1)))
}

fn weights_of(file: impl AsRef<[u8]>, options: Options) -> Weighted {
    try_read(file, options).unwrap().weights().expect("it has weights").clone()
}

fn smoothed(weights: &Weighted, set: &TraceSet) -> Vec<f64> {
    weights.smoothed_log2_chances(&set.positive, &set.alphabet, &Budget::unlimited()).unwrap()
}

#[track_caller]
fn gives(file: &str, options: Options, expected: &[(&str, f64)]) {
    let set = traces(&Vec::from_iter(expected.iter().map(|&(trace, _)| trace)));
    for (log2, (trace, chance)) in smoothed(&weights_of(file, options), &set).iter().zip(expected) {
        assert!((log2.exp2() - chance).abs() < 1e-12, "{trace}: {}", log2.exp2());
    }
}

#[test]
fn weights_in_somebody_elses_file_are_taken_as_they_are() {
    gives(DOT, &[], &[("a", 0.125), ("abc", 0.125), ("ad", 0.125), ("b", 0.0), ("az", 0.0)]);
    gives(JSON, &[], &[("", 0.5), ("a", 0.1875), ("b", 0.0625)]);
    let single_a = 0.25 * 0.5 * (0.4 * 0.5 + 0.6 * 0.2) + 0.75 * 0.8 * 0.5 * 0.5;
    gives(PAUTOMAC, &[], &[("", 0.275), ("a", single_a), ("b", 0.06)]);
    assert!(
        [DOT, JSON, PAUTOMAC].iter().all(|file| try_read(file, &[]).unwrap().warnings.is_empty())
    );
}

#[test]
fn options_move_the_start_or_drop_the_weights() {
    gives(PAUTOMAC, &[("initial", "0")], &[("", 0.5), ("b", 0.0)]);
    let reading = try_read(DOT, &[("accepting", "all")]).unwrap();
    assert!(reading.weights().is_none() && reading.warnings[0].contains("dropped the weights"));
}

#[test]
fn flexfringes_counts_become_chances() {
    let json = r#"{"types": ["0"], "nodes": [
        {"id": 0, "source": -1, "data": {"trans_counts": {"a": "3", "b": 1}}},
        {"id": 1, "source": 0, "data": {"final_counts": {"0": 4}, "trans_counts": {"a": "1"}}}],
        "edges": [{"source": 0, "target": 1, "name": "a"}, {"source": 0, "target": 1, "name": "b"},
                  {"source": 1, "target": 1, "name": "a"}, {"source": 0, "target": 1, "name": "b"}]}"#;
    let dot = |gap: &str| {
        format!(
            r#"digraph {{ I -> 0; 0 [label="fin: path: 0:4 , "]; 1 [label="fin: 0:4 , path: 0:1 , "]
               0 -> 1 [label="a{gap}3 "]; 0 -> 1 [label="b{gap}1 "]; 1 -> 1 [label="a{gap}1 "] }}"#
        )
    };
    for file in [json, &dot("\n"), &dot(" ")] {
        gives(file, &[], &[("a", 0.6), ("ba", 0.04), ("", 0.0)]);
    }
    let mixed = try_read(dot("\n").replace("fin: path", "fin: 1:2 , path"), &[]).unwrap();
    assert!(mixed.weights().is_none() && mixed.warnings[1].contains("several classes"));
}

#[test]
fn weights_that_do_not_sum_to_1_are_scaled_with_a_warning() {
    let counts = JSON.replace("[0.125, 0.375]", "[1, 3]").replace("0.5", "4");
    reads(
        &counts,
        &[],
        "fsa >0 !0 0[a]0 0[b]0",
        &["1 state were scaled to sum to 1; those of `0` summed to 8"],
    );
    gives(&counts, &[], &[("", 0.5), ("a", 0.1875)]);
    let starts = try_read(PAUTOMAC.replace("0.75", "0.25"), &[]).unwrap();
    assert_eq!(starts.warnings, ["the starts were scaled to sum to 1; they summed to 0.5"]);
    let stuck = try_read(DOT.replace(", stop=1]", "]"), &[]).unwrap();
    assert!(stuck.warnings[0].ends_with("1 state without weights, such as `r`"));
}

#[test]
fn bad_weights_are_refused_with_their_place() {
    let smoothing = |fields: &str| {
        let common = r#""escapes": [0.1], "unknown": 0.1, "stop": 0.1"#;
        JSON.replace("}]}", &format!("}}], \"smoothing\": {{{common}, {fields}}}}}"))
    };
    for (file, cause) in [
        (DOT.replace("0.25", "-0.25"), "line 3, column 57: a weight must be a finite number"),
        (DOT.replace("0.25", "NaN"), "but one is NaN"),
        (DOT.replace("0.25", "half"), "`chance` must be a number, not `half`"),
        (DOT.replace(", chance=0.25", ""), "the edge from `q` to `q` has no `chance`"),
        (DOT.replace("label=b, ", ""), "each edge must read one label"),
        (
            DOT.replace("__start0 -> p", "__start0 -> p; p [stop=1]"),
            "`p` has a chance to stop, but",
        ),
        (DOT.replace("stop=1]", "start=1]"), "`r` has a chance to start, but is not initial"),
        (DOT.replace("-> p", "-> p; __start1 -> q"), "no initial state has a chance"),
        (DOT.replace("{", "{ edge [chance=1];"), "`chance` belongs on each edge"),
        (JSON.replace("0.125, ", ""), "states[0].chances: expected a number for each edge"),
        (JSON.replace("0.5", "-1"), "states[0]: a weight must be"),
        (JSON.replace("0.125, 0.375", "1e308, 1e308"), "too large"),
        (
            JSON.replace("[0], \"states", "[0], \"starts\": [0.5, 0.5], \"states"),
            "starts: expected",
        ),
        (smoothing(r#""escape_at_start": 2, "labels": [0.4, 0.4]"#), "smoothing: a chance must be"),
        (smoothing(r#""escape_at_start": 0, "labels": [0.8]"#), "found 1 number for 2 labels"),
        (PAUTOMAC.replace("0.4", "-0.4"), "line 12: a chance must be from 0 to 1"),
        (PAUTOMAC.replace("0.4", "nan"), "line 12: a chance must be from 0 to 1"),
    ] {
        refused(file, &[], &[cause]);
    }
}

#[test]
fn the_library_keeps_weights() {
    let server = Server::start();
    let item = server.add_item("target.txt", PAUTOMAC);
    assert_eq!(item["inspection"]["weighted"], true);
    for format in ["json", "dot"] {
        let file =
            server.get(&format!("/api/v1/library/{}/as/{format}", item["id"])).expect(200, "");
        gives(&file.text, &[], &[("", 0.275), ("b", 0.06)]);
    }
}

/// The figures are those of `conformance_entropic_relevance` in ebi-pm 0.3.14.
#[test]
fn entropic_relevance_agrees_with_ebi() {
    let weights = weights_of(DOT, &[]);
    for (log, expected) in [
        (&["ac", "ac", "abc"][..], 5.0 / 3.0),
        (&["ac", "ac", "abd", "a", "abbbc"], 3.4),
        (&["ac", "ac", "ad", "ca", "abe"], 5.589_898_095_464_287),
        (&["b", "dc", "dc"], 16.0 / 3.0),
    ] {
        let set = traces(log);
        let found =
            entropic_relevance(&set.positive, &smoothed(&weights, &set), set.alphabet.len());
        assert!((found - expected).abs() < 1e-12, "{log:?}: {found}");
    }
}

mod corpus {
    use std::fs;

    use minerbench::internals::formats::{Target, read_solution, write_weighted};
    use minerbench::internals::scoring::perplexity;

    use super::{smoothed, try_read, weights_of};
    use crate::corpus::corpus;
    use crate::support::records;

    /// Some of the files are gzipped.
    fn part(problem: &str, ending: &str) -> Option<Vec<u8>> {
        let read = |gz| fs::read(corpus(&format!("benchmarks/pautomac/{problem}.{ending}{gz}")));
        read("").or_else(|_| read(".gz")).ok()
    }

    #[test]
    #[ignore = "needs MINERBENCH_CORPUS"]
    fn each_pautomac_target_has_the_published_minimal_perplexity() {
        let published = records(&fs::read_to_string(corpus("../figures/pautomac.csv")).unwrap());
        let mut checked = 0;
        for row in published {
            let problem = &row["problem"];
            let Some(model) = part(problem, "model") else { continue };
            let target = weights_of(model, &[]);
            let test =
                try_read(part(problem, "test").unwrap(), &[]).unwrap().into_traces().unwrap();
            let solution = read_solution(&part(problem, "solution").unwrap()).unwrap();
            let chances = smoothed(&target, &test.content);
            let found = perplexity(&solution, &chances);
            let least: f64 = row["minimal_perplexity"].parse().unwrap();
            println!("problem {problem}: {found} against {least}");
            assert!((found - least).abs() < 1e-4, "problem {problem}: {found} against {least}");
            for format in [Target::Json, Target::Dot] {
                let back = weights_of(write_weighted(&target, format).unwrap(), &[]);
                assert!(back.starts().eq(target.starts()), "problem {problem}");
                assert_eq!(back.nfa().transition_count(), target.nfa().transition_count());
            }
            checked += 1;
        }
        let files = corpus("benchmarks/pautomac").read_dir().unwrap().map(|it| it.unwrap().path());
        assert_eq!(checked, files.filter(|it| it.extension().unwrap() == "solution").count());
        assert!(checked > 0);
    }

    #[test]
    #[ignore = "needs MINERBENCH_CORPUS"]
    fn flexfringes_json_and_dot_give_the_same_weights() {
        let [json, dot] = ["json", "dot"].map(|ending| {
            let name = format!("fsa/flexfringe/catalog_eureka_link_data.csv.ff.final.{ending}");
            let weights = weights_of(fs::read(corpus(&name)).unwrap(), &[]);
            let mut chances = Vec::from_iter(weights.transitions().map(|(_, chance)| chance));
            chances.sort_by(f64::total_cmp);
            chances
        });
        assert!(json.contains(&(67.0 / 124.0)) && json.contains(&(52.0 / 279.0)));
        assert_eq!(json, dot);
    }
}

#[test]
fn a_miners_weights_and_smoothing_survive_json_and_dot_to_the_last_bit() {
    let shell = Workspace::new();
    shell.write("log.txt", "b a\nb a a\nb a\nb a\nz\n");
    let tests = traces(&["ba", "baa", "z", "ab", "", "qb"]);
    for miner in ["alergia", "markov", "markov:count=2", "markov:count=9"] {
        shell.ok(&format!("mine log.txt --miner {miner} --out m.json"));
        shell.ok(&format!("mine log.txt --miner {miner} --out m.dot"));
        shell.ok("convert m.dot --to json --out back.json");
        let [json, dot, back] =
            ["m.json", "m.dot", "back.json"].map(|file| weights_of(shell.read(file), &[]));
        assert_eq!(write_weighted(&json, Target::Json).unwrap(), shell.read("m.json"));
        let chances = smoothed(&json, &tests);
        assert!(chances.iter().all(|log2| log2.is_finite()), "{miner}");
        assert_eq!([smoothed(&dot, &tests), smoothed(&back, &tests)], [chances.clone(), chances]);
    }
    for command in ["mine log.txt --miner markov --out m.aut", "convert m.json --to aut"] {
        assert!(shell.run(command).stderr.contains("dropped the weights"), "{command}");
    }
    assert!(shell.read("m.aut").starts_with("des"));
    shell.ok("mine log.txt --miner pta --out plain.json");
    assert!(try_read(shell.read("plain.json"), &[]).unwrap().weights().is_none());
}
