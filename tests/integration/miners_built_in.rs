//! The built-in miners on generated programs, with what the generator can add for them.

use minerbench::internals::miners::MINERS;

use crate::support::{Record, Server, Workspace, records};

fn summary(spec: &str) -> Vec<Record> {
    let workspace = Workspace::new();
    workspace.write("spec.toml", spec);
    workspace.ok("run spec.toml --out out");
    records(&workspace.read("out/summary.csv"))
}

fn figure(row: &Record, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn blocks_beats_every_ktail_where_blocks_are_reused() {
    let rows =
        summary("seed=5\nclasses=['D','F','G']\nprograms=15\nminers=['blocks','ktail:k=3..15/4']");
    assert_eq!(
        rows[1..5].iter().map(|row| &row["miner"]).collect::<Vec<_>>(),
        ["ktail:k=3", "ktail:k=7", "ktail:k=11", "ktail:k=15"]
    );
    for class in rows.chunks(5) {
        assert!(figure(&class[0], "f1") > 0.85, "{class:?}");
        assert!(
            class[1..].iter().all(|ktail| figure(ktail, "f1") < figure(&class[0], "f1")),
            "{class:?}"
        );
    }
}

#[test]
fn negative_traces_help_rpni_and_noise_costs_precision() {
    let rows = summary(
        "classes=['stamina:states=8,labels=3']\nprograms=10\ntraces=[1000]\nminers=['rpni','pta']\nstrategies=['uniform:negatives=0|5','uniform:noise=0.5']",
    );
    assert!(figure(&rows[2], "f1") > figure(&rows[0], "f1") + 0.3, "{rows:?}");
    assert!(
        figure(&rows[1], "precision") == 1.0 && figure(&rows[5], "precision") < 0.8,
        "{rows:?}"
    );
}

#[test]
fn every_measure_tells_a_right_model_from_one_that_accepts_too_much() {
    let rows = summary(
        "classes=['B']\nprograms=5\nminers=['blocks','ktail:k=0']\nmeasures=['bcr:samples=100','structure','entropy','nesting']",
    );
    assert!(rows[..4].iter().all(|row| figure(row, "precision") == 1.0), "{rows:?}");
    assert!(
        rows[4..].iter().all(|row| row["failed"] == "0" && figure(row, "precision") < 0.6),
        "{rows:?}"
    );
    assert_eq!([&rows[0]["f1"], &rows[3]["f1"]], ["1.0", ""]);
}

#[test]
fn a_mined_program_is_shown_as_pseudocode() {
    let (server, workspace) = (Server::start(), Workspace::new());
    server.results(&server.submit("classes=['A']\nprograms=1\nminers=['blocks']"));
    server.get("/experiments/1/trials/0").expect(200, "Mined program");
    assert!(
        server.get("/api/v1/experiments/1/trials/0").json()["pseudocode"]
            .as_str()
            .unwrap()
            .starts_with("o0>")
    );
    workspace.write("traces.txt", "a b\na\n".repeat(5));
    assert_eq!(workspace.ok("mine traces.txt --miner blocks --pseudocode"), "a\nopt {\n  b\n}\n");
    assert!(workspace.run("mine traces.txt --pseudocode").stderr.contains("makes no program"));
}

#[test]
fn each_miner_has_a_page_and_a_swept_mistake_names_its_entry() {
    let server = Server::start();
    for name in MINERS.iter().map(|kind| kind.description.name) {
        server.get(&format!("/methods/{name}")).expect(200, &format!(">{name}</h1>"));
    }
    let refused = server
        .post("/api/v1/experiments", "classes=['A']\nminers=['ktail:k=1..3','rpni:mealy=0..2']");
    assert_eq!(refused.expect(422, "not `2`").json()["field"], "miners[1]");
}
