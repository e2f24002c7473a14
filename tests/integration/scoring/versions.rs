//! Results of another version of an algorithm are never taken for this one's.

use minerbench::internals::archive::{NamedFile, pack};

use crate::support::{Server, edit_database, records};

const MIXED: &str = "classes=['A','stamina:states=5']\nprograms=2\nminers=['pta','ktail:k=1']";
const OUTDATED: &str = "version 1 of the generator `stamina` made the results";

#[test]
fn only_rows_on_random_automata_have_the_second_generator() {
    let server = Server::start();
    for (spec, version) in [("classes=['A']\nprograms=1\nminers=['pta']", "1"), (MIXED, "2")] {
        let stored = records(&server.results(&server.submit(spec)));
        server.workspace.write("spec.toml", spec);
        server.workspace.ok(&format!("run spec.toml --out {version}"));
        assert_eq!(records(&server.workspace.read(&format!("{version}/results.csv"))), stored);
        let last = stored.last().unwrap();
        assert_eq!([&stored[0]["generator_version"], &last["generator_version"]], ["1", version]);
        assert_eq!([&last["scorer_version"], &last["entrant_version"]], ["1", "1"]);
    }
}

#[test]
fn older_results_are_shown_as_stored_but_not_pooled_remade_or_resumed() {
    let mut server = Server::start_on(None, &[]);
    let [old, _, unfinished] = [(); 3].map(|()| server.submit(MIXED));
    let stored = records(&server.results(&old));
    server.results(&unfinished);
    server.results("/api/v1/experiments/2");
    edit_database(
        &mut server,
        "UPDATE experiments SET versions = '{}',
             status = CASE WHEN id = 3 THEN 'running' ELSE status END WHERE id <> 2",
    );
    server.get("/experiments/1").expect_on_page(200, OUTDATED);
    server.get(&format!("{old}/report.html")).expect_on_page(200, OUTDATED);
    server.get("/compare?experiments=1").expect_on_page(200, OUTDATED);
    // Class A has not changed, so its trials are made again.
    server.get(&format!("{old}/trials/0/reference.dot")).expect(200, "digraph");
    server.get(&format!("{old}/trials/2/reference.dot")).expect(409, OUTDATED);
    server.get("/experiments/1/trials/2").expect_on_page(200, OUTDATED);
    let trial = server.get(&format!("{old}/trials/2")).json();
    assert_eq!(trial["results"][0]["f1"].to_string(), stored[2]["f1"]);
    assert!(server.get("/compare?experiments=1,2").text.contains("are 1 and 2"));
    server.post(&format!("{old}/retry"), "").expect(409, "another version");
    assert_eq!(server.ended(&unfinished)["status"], "failed");
    let files: Vec<NamedFile> = server.get(&format!("{old}/bundle.zip")).unzipped();
    server.workspace.write("old.zip", pack(files).unwrap());
    assert!(server.workspace.run("replay old.zip").stdout.contains(OUTDATED));
}

#[test]
fn another_version_of_one_miner_leaves_the_other_miners_comparable() {
    let mut server = Server::start_on(None, &[]);
    let spec = "classes=['G']\nprograms=2\ntraces=[5]\nminers=['pta','ktail']";
    let [old, new] = [(); 2].map(|()| server.submit(spec));
    server.results(&old);
    server.results(&new);
    edit_database(
        &mut server,
        r#"UPDATE experiments SET versions = '{"miner pta": 0}' WHERE id = 1"#,
    );
    let rows = records(&server.results(&old));
    assert_eq!([&rows[0]["entrant_version"], &rows[1]["entrant_version"]], ["0", "1"]);

    let comparison = server.get("/api/v1/comparison?experiments=1,2").json();
    let miners = comparison["miners"].as_array().unwrap().iter();
    let mut names = Vec::from_iter(miners.map(|miner| miner["miner"].as_str().unwrap()));
    names.sort_unstable();
    assert_eq!(names, ["ktail", "pta (version 0)", "pta (version 1)"]);

    server.get(&format!("{old}/trials/0/model.dot")).expect(409, "version 0 of the miner `pta`");
    server.get(&format!("{old}/trials/0/traces.txt")).expect(200, "");
    server.get(&format!("{old}/trials/1/model.dot")).expect(200, "digraph");
}
