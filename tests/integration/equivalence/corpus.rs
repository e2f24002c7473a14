//! Pairs of real models whose verdicts other tools gave.

use std::fs;

use minerbench::internals::formats::{self, ReadOptions, Target};
use serde_json::Value;

use super::exports::{are_equivalent, exported};
use crate::corpus::corpus;
use crate::support::{Browser, Record, Server, Workspace};

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn every_pair_has_its_verdict_and_shortest_length_and_its_exports_agree() {
    let mut table = csv::ReaderBuilder::new();
    let mut table = table.delimiter(b'\t').quoting(false).from_path(corpus("PAIRS.tsv")).unwrap();
    let (shell, mut rows) = (Workspace::new(), 0);
    for row in table.deserialize::<Record>().map(Result::unwrap) {
        let paths = ["model_a", "model_b"].map(|column| corpus(&row[column]));
        let [a, b] = paths.each_ref().map(|path| path.to_str().unwrap());
        let finished = shell.run_words(&["compare", a, b, "--json"], "");
        let found: Value = serde_json::from_str(&finished.stdout).expect(&finished.stderr);
        let equivalent = row["equivalent"] == "yes";
        let length = found["counterexample"].as_array().map(Vec::len);
        assert_eq!(
            (finished.status, found["equivalent"].as_bool(), length),
            (
                (!equivalent).into(),
                Some(equivalent),
                row["shortest_distinguishing_length"].parse().ok()
            ),
            "{row:?}"
        );
        let read = |path| formats::read(&fs::read(path).unwrap(), &ReadOptions::default()).unwrap();
        let models = paths.each_ref().map(|path| read(path).content);
        for target in [Target::Mcrl2, Target::Aut] {
            let traces = models.each_ref().map(|model| exported(model, target));
            assert_eq!(are_equivalent(traces.each_ref()), equivalent, "{target:?}: {row:?}");
        }
        rows += 1;
    }
    assert_eq!(rows, 90);
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS, Chromium and chromedriver"]
fn real_differences_are_drawn() {
    let (server, browser) = (Server::start(), Browser::start());
    for (name, a, b, last_step) in [
        (
            "philips",
            "philips-pcs/learnresult1",
            "philips-pcs/learnresult3",
            "5. |Pds(ButtonSystemOff)|",
        ),
        ("tcp", "tcp/TCP_FreeBSD_Server", "tcp/TCP_Windows8_Server", "1. "),
        (
            "mqtt",
            "mqtt/emqtt__two_client_will_retain",
            "mqtt/mosquitto__two_client_will_retain",
            "5. ",
        ),
    ] {
        browser.open(&format!("{}/equivalence", server.url));
        for (field, model) in [("#a", a), ("#b", b)] {
            browser
                .choose_file(field, &corpus(&format!("mealy/{model}.dot")).canonicalize().unwrap());
        }
        browser.click("#models button");
        browser.wait_for_text("#difference svg", last_step);
        browser.inspect(&format!("equivalence-{name}"));
    }
    assert_eq!(browser.console_errors(), [""; 0]);
}
