//! Suites in a spec's `systems`, in the shell and on a server.

use std::collections::BTreeSet;

use minerbench::internals::archive::{NamedFile, pack, unpack_all};
use minerbench::internals::suite::{SUITES, starter};

use crate::support::{FILE_PROTOCOL, Server, Workspace, records};

const MINERS: &str = "systems = ['suite:protocols']\nprograms = 2\nminers = ['ktail:k=1']";
const ONE_PROBLEM: &str =
    r#"{"systems": ["suite:protocols/tcp"], "programs": 2, "miners": ["ktail:k=1"]}"#;

fn classes(results: &str) -> BTreeSet<String> {
    records(results).into_iter().map(|row| row["class"].clone()).collect()
}

#[test]
fn a_whole_suite_stands_for_the_problems_that_suit_the_spec() {
    let shell = Workspace::new();
    shell.write("miners.toml", MINERS);
    shell.ok("run miners.toml --out mined");
    let mined = classes(&shell.read("mined/results.csv"));
    assert!(mined.len() == 7 && mined.contains("tcp"), "{mined:?}");
    assert!(shell.read("mined/spec.toml").contains("\"suite:protocols/iterator\""));
    Workspace::new().ok(&format!("replay {}", shell.path("mined/bundle.zip").display()));

    let learners = "learners = ['ttt']\noracles = ['perfect']";
    shell
        .write("learners.toml", format!("systems = ['suite:protocols']\nprograms = 1\n{learners}"));
    shell.ok("run learners.toml --out learned");
    let learned = shell.read("learned/results.csv");
    assert!(classes(&learned).len() == 10 && classes(&learned).contains("mqtt-broker"));
    assert!(records(&learned).iter().all(|row| row["correct"] == "true"), "{learned}");
}

#[test]
fn an_entry_that_cannot_be_used_is_refused_alike_in_the_shell_and_on_a_server() {
    let server = Server::start();
    for (systems, entrant, cause) in [
        ("'suite:stamina'", "miners", "has not been fetched; run `minerbench suite fetch stamina`"),
        ("'suite:pautomac/24'", "miners", "run `minerbench suite fetch pautomac`"),
        ("'suite:pautomac/22'", "miners", "`pautomac` has no problem `22`; choose from 1, 2"),
        ("'suite:protocols/../tcp'", "miners", "has no problem `../tcp`"),
        ("'suite:'", "miners", "there is no suite ``; choose from protocols"),
        ("'suite:protocols', 'suite:protocols/tcp'", "miners", "`tcp`: it is listed twice"),
        ("'suite:stamina'", "learners", "a learner needs a system to query"),
        (
            &"'suite:protocols',".repeat(15),
            "miners",
            "at most 100, not 105; each problem of a suite",
        ),
    ] {
        let name = if entrant == "miners" { "pta" } else { "ttt" };
        let spec = format!("systems = [{systems}]\n{entrant} = ['{name}']");
        server.post("/api/v1/experiments", &spec).expect(422, cause);
        server.workspace.write("spec.toml", spec);
        let finished = server.workspace.run("run spec.toml --out out");
        assert!(finished.status == 2 && finished.stderr.contains(cause), "{}", finished.stderr);
    }
}

#[test]
fn a_server_gives_the_rows_of_the_shell_and_knows_a_repeated_request() {
    let server = Server::start();
    let send = || server.send("POST", "/api/v1/experiments", &[("Idempotency-Key", "k")], MINERS);
    assert_eq!(send().expect(202, "").json()["id"], send().expect(202, "").json()["id"]);
    server.workspace.write("spec.toml", MINERS);
    server.workspace.ok("run spec.toml --out out");
    let in_shell = records(&server.workspace.read("out/results.csv"));
    assert_eq!(records(&server.results("/api/v1/experiments/1")), in_shell);
}

#[test]
fn the_home_page_and_the_form_offer_the_bundled_suite() {
    let server = Server::start();
    server.get("/").expect(200, "run-protocols-learners");
    for start in ["example=protocols", "example=protocols-learners", "suite=protocols"] {
        let form = server.get(&format!("/experiments/new?{start}"));
        form.expect(200, r#"value="suite:protocols" checked"#).expect(200, "suite:protocols/tcp");
    }
    assert!(!server.get("/experiments/new").text.contains("pop3-server"));
    server.get("/experiments/new?suite=stamina").expect(422, "minerbench suite fetch stamina");

    server.results(&server.submit(ONE_PROBLEM));
    server.get("/experiments/new?from=1").expect(200, r#"value="suite:protocols/tcp" checked"#);
}

#[test]
fn the_manual_shows_the_example_of_each_suite() {
    let manual = include_str!("../../../docs/suites.md");
    let shown = manual.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let shown = Vec::from_iter(shown.map(minerbench::internals::experiment::Spec::from_toml));
    for suite in SUITES.iter() {
        assert!(shown.contains(&Ok(starter(suite).unwrap())), "{}", suite.name);
    }
}

#[test]
fn published_work_on_the_bundled_suite_is_open_to_visitors() {
    let server = Server::start_with(&["--accounts"]);
    let owner = server.user("ada");
    let experiment = owner.submit(ONE_PROBLEM);
    owner.results(&experiment);
    owner.post(&format!("{experiment}/publish"), "").expect(204, "");
    server.get(&format!("{experiment}/trials/0/reference.dot")).expect(200, "recv_syn_ack");

    let challenge = |hidden| format!(r#"{{"spec": {ONE_PROBLEM}, "hidden": {hidden}}}"#);
    owner.post("/api/v1/challenges", &challenge(true)).expect(422, "anyone can get the suite");
    let id =
        owner.post("/api/v1/challenges", &challenge(false)).expect(201, "").json()["id"].take();
    owner.post(&format!("/api/v1/challenges/{id}/publish"), "").expect(204, "");
    let kit = server.get(&format!("/api/v1/challenges/{id}/traces.zip")).unzipped();
    assert!(kit.iter().any(|file| file.path.contains("reference")));
}

#[test]
fn a_private_system_does_not_become_public_under_the_name_of_a_problem() {
    let server = Server::start_with(&["--accounts"]);
    let shell = &server.workspace;
    shell.write("own.dot", FILE_PROTOCOL);
    shell.write("spec.toml", "systems = ['own.dot']\nprograms = 1\nminers = ['pta']");
    shell.ok("run spec.toml --out out");
    let bundle = NamedFile::new("bundle.zip", std::fs::read(shell.path("out/bundle.zip")).unwrap());
    let mut files = unpack_all(&[bundle]).unwrap();
    let index = files.iter_mut().find(|file| file.path == "bundle.json").unwrap();
    let text =
        String::from_utf8_lossy(&index.bytes).replace("systems/1.json", "suite:protocols/tcp");
    index.bytes = text.into();

    let owner = server.user("ada");
    owner.upload("/api/v1/replays", &[("files:b.zip", &pack(files).unwrap())]).expect(202, "");
    owner.results("/api/v1/experiments/1");
    owner.post("/api/v1/experiments/1/publish", "").expect(204, "");
    let reference = "/api/v1/experiments/1/trials/0/reference.dot";
    owner.get(reference).expect(200, "write");
    assert!(!server.get(reference).text.contains("write"));
}
