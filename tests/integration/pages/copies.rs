//! "Edit a copy" gives the spec that it is a copy of.

mod drawing;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::{Reply, Server};
use drawing::SpecDrawer;

const TRUSTED: &[&str] = &["--threads", "1", "--uploaded-miners", "trusted"];
const CASES: usize = 50;

/// The stored spec of an experiment that has just been started, and its text with every default and
/// version. The experiment is cancelled, since its results do not matter.
fn started(server: &Server, reply: Reply) -> (i64, Value, String) {
    assert!([202, 303].contains(&reply.status), "{}", reply.text);
    let id = reply.header("location").rsplit('/').next().unwrap();
    let address = format!("/api/v1/experiments/{id}");
    server.post(&format!("{address}/cancel"), "");
    let complete = server.get(&format!("{address}/spec.toml")).expect(200, "").text;
    (id.parse().unwrap(), server.get(&address).json()["spec"].take(), complete)
}

fn sorted_lines(text: &str) -> BTreeSet<&str> {
    text.lines().map(|line| line.trim_end_matches(',')).collect()
}

#[test]
fn for_any_spec_a_copy_that_is_run_has_the_same_spec() {
    let server = Server::start_with(TRUSTED);
    let mut drawer = SpecDrawer::new(&server);
    let mut values_by_key = BTreeMap::<String, BTreeSet<String>>::new();
    // Many specs that are drawn are refused, such as those with an entry twice.
    let submitted =
        (0..20 * CASES).map(|_| server.post("/api/v1/experiments", &drawer.spec().to_string()));
    let accepted = Vec::from_iter(
        submitted
            .filter(|reply| reply.status != 422)
            .take(CASES)
            .map(|reply| started(&server, reply)),
    );
    assert_eq!(accepted.len(), CASES);
    for (id, spec, complete) in accepted {
        let form = server.form(&format!("/experiments/new?from={id}"), "experiment");
        let (_, copy, complete_copy) = started(&server, form.send());
        assert_eq!(copy, spec);
        assert_eq!(complete_copy, complete);

        // What the form shows must mean the same by itself, or else a change to it would mislead.
        let (_, _, as_shown) = started(&server, form.set("copied", "").set("name", "x").send());
        let differing = &sorted_lines(&as_shown) ^ &sorted_lines(&complete);
        assert!(differing.iter().all(|line| line.starts_with("name =")), "{differing:?} in {spec}");

        for (key, value) in spec.as_object().unwrap() {
            values_by_key.entry(key.clone()).or_default().insert(value.to_string());
        }
    }
    let document = server.get("/api/v1/openapi.json").json();
    let keys = document["components"]["schemas"]["Spec"]["properties"].as_object().unwrap().keys();
    for key in keys.filter(|&key| key != "version") {
        assert!(values_by_key.get(key).is_some_and(|it| it.len() > 2), "`{key}` is hardly drawn");
    }
}

#[test]
fn a_copy_shows_its_choices_in_their_fields_and_a_change_leaves_the_rest() {
    let server = Server::start();
    let spec = "classes=['G','A']\nprograms=1\nstrategies=['biased:noise=0.1|0.2','uniform:noise=0.1|0.2']\n\
        miners=['pta','ktail','blocks','ktail:k=4..5','markov:order=2']";
    server.submit(spec);
    let form = server.form("/experiments/new?from=1", "experiment");
    assert_eq!(form.values("miners"), ["blocks", "ktail", "pta", "markov"]);
    assert_eq!(form.values("miners.ktail.k"), ["3, 4..5"]);
    assert_eq!(form.values("noise"), ["0.1, 0.2"]);
    assert_eq!([form.values("miners.more"), form.values("strategies.more")], [[""]; 2]);

    let changed = form.tick("miners", "auto").tick("classes", "B").set("noise", "0.3");
    let (_, copy, _) = started(&server, changed.send());
    let miners = ["pta", "ktail", "ktail:k=4..5", "blocks", "markov:order=2", "auto"];
    assert_eq!(copy["miners"], json!(miners));
    assert_eq!(copy["classes"], json!(["G", "A", "B"]));
    assert_eq!(copy["strategies"], json!(["biased:noise=0.3", "uniform:noise=0.3"]));
}

#[test]
fn a_copy_runs_the_version_of_its_original_even_if_the_name_has_come_to_mean_another() {
    let server = Server::start_with(TRUSTED);
    let first = server.add_miner("mine", "\x7fELF 1")["miner"].take();
    server.submit("classes=['A']\nprograms=1\nminers=['mine:k=1']");
    server.add_miner("mine", "\x7fELF 2");
    let (_, copy, _) =
        started(&server, server.form("/experiments/new?from=1", "experiment").send());
    assert_eq!(copy["miners"], json!([format!("{}:k=1", first.as_str().unwrap())]));
}
