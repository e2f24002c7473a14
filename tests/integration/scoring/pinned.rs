//! An algorithm whose results change must get a new version. Raise it, and renew its line here.

use minerbench::internals::experiment::{Versions, content_hash};

use crate::support::{Record, Workspace, records};

const MINING: &str =
    "classes=['G:max_depth=4,max_children=3,max_length=30']\nprograms=3\ntraces=[12]";
const LEARNING: &str = "classes=['random-mealy:states=6,inputs=2']\nprograms=2";

const ON_TRACES: [&str; 6] =
    ["escaping_precision", "relevance", "compression", "bcr", "fitness", "perplexity"];

/// An algorithm's name and version, with a digest of what it gives.
type Pin = (&'static str, u32, &'static str);

/// `key` lists the algorithms of this `role` in a spec, and `column` names them in its rows.
fn check(role: &str, key: &str, column: &str, rest_of_spec: &str, pins: &[Pin]) {
    let versions = serde_json::to_value(Versions::of_build()).unwrap();
    let of_role = |(key, version): (&String, &serde_json::Value)| {
        Some((key.strip_prefix(&format!("{role} "))?.to_owned(), version.as_u64()? as u32))
    };
    let built_in = Vec::from_iter(versions.as_object().unwrap().iter().filter_map(of_role));
    let names = Vec::from_iter(built_in.iter().map(|(name, _)| name));
    let home = Workspace::new();
    home.write("spec.toml", format!("{rest_of_spec}\n{key}={names:?}"));
    home.write("plain.txt", "a b c\na b b c\na c\na b c\na d\n");
    home.write("test.txt", "a c\na b b b c\nd\n");
    home.write("chances.txt", "0.5\n0.1\n0.01\n");
    home.write("labelled.txt", "+ a\n+ a b\n+ a\n+ a b b\n- b\n- a a\n- b b\n");
    home.ok("run spec.toml --out out");
    let rows = records(&home.read("out/results.csv"));
    assert_eq!(built_in.len(), pins.len());
    let mut changed = Vec::new();
    for (name, version) in &built_in {
        let figures = ["precision", "recall", "states", "learning_symbols", "testing_symbols"];
        let is_blank = |row: &Record| {
            row["class"].ends_with(".txt") && ON_TRACES.iter().all(|&it| row[it].is_empty())
        };
        let own = rows.iter().filter(|row| row[column] == *name && !is_blank(row));
        let cells = own.flat_map(|row| {
            let usual = figures.map(|it| row.get(it).map_or("", String::as_str));
            let further =
                ON_TRACES.iter().filter_map(|&it| row.get(it)).filter(|it| !it.is_empty());
            usual.into_iter().chain(further.map(String::as_str))
        });
        let digest = content_hash(Vec::from_iter(cells).join(" "));
        let found = (name.as_str(), *version, &digest[..8]);
        changed.extend((!pins.contains(&found)).then(|| format!("{found:?}")));
    }
    assert!(changed.is_empty(), "{}", changed.join("\n"));
}

#[test]
fn each_miner_gives_the_models_of_its_version() {
    let pins = [
        ("auto", 2, "558e98fa"),
        ("blocks", 2, "33a20e7f"),
        ("bayes", 1, "9c35bc6e"),
        ("pfa", 1, "01b25afd"),
        ("usage", 1, "d865dddc"),
        ("ktail", 1, "f0e8f47c"),
        ("pta", 1, "b97a96d2"),
        ("ktail-merge", 1, "3ab7cc8c"),
        ("temporal-ktail", 1, "ff0b9526"),
        ("gk-tail", 1, "f0e8f47c"),
        ("markov", 1, "bf8e0875"),
        ("sk-strings", 1, "83f9690b"),
        ("synoptic", 1, "8d6ab5c3"),
        ("alergia", 1, "bcf76fce"),
        ("rpni", 1, "6efeabc6"),
        ("edsm", 1, "38179d47"),
    ];
    // On easier subjects the better miners all find the reference, and so would hide a change.
    let rest = "classes=['G', 'stamina:states=15,labels=4']\nprograms=3\ntraces=[30]\n\
                strategies=['uniform:negatives=1', 'biased:noise=0.1']";
    check("miner", "miners", "miner", rest, &pins);
}

#[test]
fn each_strategy_draws_the_traces_of_its_version() {
    let pins = [
        ("uniform", 1, "423a78a1"),
        ("uniform-trace", 1, "147d1e2d"),
        ("unbiased", 1, "7e20f4f0"),
        ("biased", 1, "38333222"),
        ("state-vector", 1, "12d78af5"),
    ];
    check("strategy", "strategies", "strategy", &format!("{MINING}\nminers=['pta']"), &pins);
}

#[test]
fn each_measure_gives_the_scores_of_its_version() {
    let pins = [
        ("length", 1, "0af9d588"),
        ("trace", 1, "0af9d588"),
        ("walk", 1, "c500e94e"),
        ("sampled", 1, "c6767901"),
        ("bcr", 1, "7b748d1c"),
        ("structure", 1, "d9a0fef2"),
        ("entropy", 1, "6edb606c"),
        ("nesting", 1, "3f7b4db6"),
        ("held-out", 2, "4a4c9c18"),
        ("fitness", 1, "25107fd9"),
        ("perplexity", 1, "bfdc6610"),
    ];
    let logs = "['labelled.txt', {traces='plain.txt', test='test.txt', solution='chances.txt'}]";
    let rest = format!("{MINING}\nsystems={logs}\nminers=['ktail:k=1']");
    check("measure", "measures", "measure", &rest, &pins);
    assert_eq!(Versions::of_build().latest()[1], minerbench::SCORER_VERSION);
}

#[test]
fn each_learner_asks_the_queries_of_its_version() {
    let pins = [
        ("lsharp", 2, "d9b80b4a"),
        ("ttt", 1, "8d4f633f"),
        ("kv", 1, "cef11d33"),
        ("lstar", 1, "0d2ac6b1"),
        ("cover", 1, "77af10cb"),
    ];
    // Only a program has the sink that lsharp treats apart.
    let rest = "classes=['random-mealy:states=6,inputs=2', 'G:max_depth=4,max_children=4']\n\
                programs=2\noracles=['perfect']";
    check("learner", "learners", "miner", rest, &pins);
}

#[test]
fn each_oracle_makes_the_tests_of_its_version() {
    let pins = [
        ("guided", 2, "b186d17d"),
        ("perfect", 1, "52f43607"),
        ("bounded", 1, "52f43607"),
        ("random-walk", 1, "b65edde0"),
        ("w", 1, "e306085e"),
        ("wp", 1, "7c0215e4"),
        ("random-w", 1, "0a0e716c"),
        ("random-wp", 1, "dad0df69"),
        ("hybrid-ads", 1, "b0ea587a"),
        ("hybrid-uiov", 1, "66c1118a"),
    ];
    check("oracle", "oracles", "strategy", &format!("{LEARNING}\nlearners=['kv']"), &pins);
}
