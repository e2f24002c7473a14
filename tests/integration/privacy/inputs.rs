//! Published work shows its numbers, and none of the inputs that its owner did not name.

mod data_sets;

use std::fs;

use flate2::read::GzDecoder;
use serde_json::json;
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};

use super::{FLAGS, SECRET, delete, publish, telling, tells_secret};
use crate::support::{Browser, Client, FILE_PROTOCOL, PASSWORD, Server};

const NOTHING: [&str; 0] = [];
const ON_ITEM: &str = "systems = ['library:1']\nprograms = 1\ntraces = [2]\nminers = ['pta']";

/// The routes of experiment 1 that tell a client the secret.
fn in_experiment(client: &Client) -> Vec<String> {
    telling(client, &["experiments"], "1")
}

fn has_references(client: &Client, challenge: u32) -> bool {
    let kit = client.get(&format!("/api/v1/challenges/{challenge}/traces.zip")).expect(200, "");
    kit.unzipped().iter().any(|file| file.path.starts_with("references/"))
}

#[test]
fn a_published_experiment_shows_a_log_an_automaton_or_a_machine_only_once_that_is_published() {
    let learning = "systems = ['library:1']\nprograms = 1\nlearners = ['ttt']";
    for (content, spec) in [
        (format!("{SECRET} a\n{SECRET} b\n{SECRET} c\n{SECRET} d\n{SECRET} e\n"), ON_ITEM),
        (FILE_PROTOCOL.replace("open", SECRET), ON_ITEM),
        (format!("digraph {{ __start0 -> s; s -> s [label=\"ask/{SECRET}\"] }}"), learning),
    ] {
        let server = Server::start_with(FLAGS);
        let owner = server.user("ada");
        let other = server.user("bob");
        owner.add_item("mine", &content);
        let rows = owner.results(&owner.submit(spec));
        publish(&owner, "experiments/1").expect(204, "");

        let for_owner = in_experiment(&owner);
        for part in ["/trials/0", "/model.dot", "/bundle.zip"] {
            assert!(for_owner.iter().any(|path| path.ends_with(part)), "{part}: {for_owner:?}");
        }
        for stranger in [&other, &server] {
            assert_eq!(in_experiment(stranger), NOTHING);
            assert_eq!(stranger.get("/api/v1/experiments/1/results.csv").text, rows);
            stranger.get("/experiments/1/trials/0").expect(200, "“mine” is private");
        }

        owner
            .post("/api/v1/experiments/1/publish?with=library:2", "")
            .expect(422, "it has library:1");
        owner.post("/api/v1/experiments/1/publish?with=library:1", "").expect(204, "");
        assert_eq!(in_experiment(&server), for_owner);
        delete(&owner, "library/1");
        assert!(!tells_secret(&server.get("/api/v1/experiments/1/trials/0/model.dot")));
        assert!(tells_secret(&owner.get("/api/v1/experiments/1/trials/0/model.dot")));
    }
}

#[test]
#[ignore = "needs Python"]
fn what_a_miner_prints_shows_only_if_it_and_its_traces_are_published() {
    let server = Server::start_with(FLAGS);
    let owner = server.user("ada");
    owner.add_item("mine", FILE_PROTOCOL);
    owner.add_miner("loud.py", format!("raise ValueError('{SECRET}')"));
    owner.results(&owner.submit("systems = ['library:1']\nprograms = 1\nminers = ['loud']"));
    let spec = json!({"classes": ["A"], "programs": 1, "miners": ["loud"]});
    let challenge = owner.post("/api/v1/challenges", &json!({"spec": spec}).to_string());
    let entered = owner.post("/api/v1/challenges/2/runs", r#"{"miner": "loud", "publish": true}"#);
    owner.ended(entered.header("location"));
    assert_eq!(challenge.json()["id"], 2);
    let entry = entered.json()["id"].as_u64().unwrap();
    let in_reports = |client: &Client| {
        [entry - 1, entry].map(|id| telling(client, &["submissions"], &id.to_string()).len())
    };
    publish(&owner, "experiments/1").expect(204, "");
    publish(&owner, "challenges/2").expect(204, "");

    let for_owner = in_experiment(&owner);
    assert!(for_owner.len() >= 6, "{for_owner:?}");
    // The report and the trial, as pages and in the API, and the refusals of the model and its chart.
    assert_eq!(in_reports(&owner), [7, 7]);
    assert!(in_experiment(&server).is_empty() && in_reports(&server) == [0, 0]);
    server.get("/api/v1/experiments/1/results.csv").expect(200, "the details are private");

    publish(&owner, "library/1").expect(204, "");
    assert_eq!(in_experiment(&server), NOTHING);
    owner.post("/api/v1/library/1/unpublish", "").expect(204, "");
    owner.post("/api/v1/experiments/1/publish?with=miner:1", "").expect(204, "");
    assert!(!tells_secret(&server.get("/api/v1/experiments/1/results.csv")));
    assert_eq!(in_reports(&server), [4, 4]);
    publish(&owner, "library/1").expect(204, "");
    assert!(tells_secret(&server.get("/api/v1/experiments/1/results.csv")));
}

#[test]
fn an_open_challenge_gives_others_a_reference_only_once_its_item_is_published() {
    let server = Server::start_with(FLAGS);
    let owner = server.user("ada");
    let other = server.user("bob");
    // The secret lies so deep that no trace of the challenge has it.
    let chain = String::from_iter(
        (0..40).map(|at| format!("{at} -> {} [label=on]; {at} -> end [label=stop]; ", at + 1)),
    );
    let end = format!("40 -> end [label={SECRET}]; end [shape=doublecircle]");
    owner.add_item("deep", &format!("digraph {{ __start0 -> 0; {chain} {end} }}"));
    let spec = json!({"systems": ["library:1"], "programs": 1, "traces": [1], "strategies": ["unbiased"], "miners": ["pta"]});
    owner
        .post("/api/v1/challenges", &json!({"spec": spec, "hidden": false}).to_string())
        .expect(201, "");
    publish(&owner, "challenges/2").expect(204, "");

    let model =
        "digraph { __start0 -> a; a -> a [label=on]; a -> b [label=stop]; b [shape=doublecircle] }";
    let entry = [("name", &b"mine"[..]), ("files:instance-1.dot", model.as_bytes())];
    let report = other.upload("/api/v1/challenges/2/submissions", &entry).expect(201, "");
    let id = report.json()["id"].to_string();
    assert!(!tells_secret(&report) && has_references(&owner, 2));
    assert_eq!(telling(&other, &["challenges"], "2"), NOTHING);
    assert_eq!(telling(&other, &["submissions"], &id), NOTHING);
    other.get("/challenges/2").expect(200, "The references are not in the zip");

    let form = owner.form("/challenges/2/publish", "publish");
    assert_eq!(form.values("with"), NOTHING);
    form.set("with", "library:1").send().expect(303, "");
    assert!(has_references(&server, 2));
    // The report and the trial, as pages and in the API, and the reference's file.
    assert_eq!(telling(&other, &["submissions"], &id).len(), 5);
}

#[test]
fn a_project_and_documents_stay_private_unless_they_are_named() {
    let server = Server::start_with(FLAGS);
    let owner = server.user("ada");
    let other = server.user("bob");
    let events = "events event INITIALISATION end event tick end end";
    let machines = format!("machine Shown {events}\nmachine {SECRET} {events}");
    let project = [("files:m.eventb", machines.as_bytes()), ("machine", b"Shown")];
    owner.ended(owner.upload("/api/v1/covers", &project).expect(202, "").header("location"));
    let z = format!(r"{SECRET} \begin{{zed}} S \defs [n: 0 \upto 1] \\ Op \defs \Xi S \end{{zed}}");
    let documents = [("before", z.as_bytes()), ("after", z.as_bytes())];
    owner
        .ended(owner.upload("/api/v1/refactorings", &documents).expect(202, "").header("location"));
    let statuses = || {
        [
            other.get("/covers/new?project=1"),
            other.upload("/api/v1/covers/machines", &[("project", b"1")]),
            other.upload("/api/v1/covers", &[("from", b"1"), ("bound", b"6")]),
            other.post("/api/v1/covers/1/library", ""),
            other.get("/refactorings?from=1"),
            server.get("/api/v1/refactorings/1/model.als"),
            other.post("/api/v1/refactorings/1/library", ""),
        ]
        .map(|reply| reply.status)
    };
    let each = |action: &str| {
        for work in ["covers", "refactorings"] {
            owner.post(&format!("/api/v1/{work}/1/{action}"), "").expect(204, "");
        }
    };

    each("publish");
    assert_eq!(statuses(), [403; 7]);
    assert_eq!(telling(&other, &["covers", "refactorings"], "1"), NOTHING);
    server.get("/api/v1/covers/1/suites/event/tests.json").expect(200, "tick");
    each("publish?with=sources");
    assert_eq!(statuses(), [200, 200, 202, 201, 200, 200, 201]);
    each("unpublish");
    each("publish");
    assert_eq!(statuses(), [403; 7]);
}

/// A server on the first release's data, after these changes to it.
fn upgraded_after(changes: &str) -> (Server, Client) {
    let mut server = Server::start_on(None, FLAGS);
    server.kill();
    let folder = server.workspace.path("minerbench-data");
    fs::remove_dir_all(&folder).unwrap();
    fs::create_dir(&folder).unwrap();
    let path = folder.join("minerbench.sqlite");
    let packed = &include_bytes!("../../fixtures/0.1/database.sqlite.gz")[..];
    std::io::copy(&mut GzDecoder::new(packed), &mut fs::File::create(&path).unwrap()).unwrap();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut database = SqliteConnection::connect(path.to_str().unwrap()).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(changes)).execute(&mut database).await.unwrap();
        database.close().await.unwrap();
    });
    server.restart();
    let login = server.post("/login", &format!("name=researcher&password={PASSWORD}"));
    let owner = server.with_session(&login);
    (server, owner)
}

#[test]
fn what_the_first_release_published_keeps_its_inputs_for_its_owner() {
    let kinds = ["experiments", "challenges", "covers", "refactorings"];
    let publish_all = kinds.map(|kind| format!("UPDATE {kind} SET is_public = TRUE;")).concat();
    let (server, owner) = upgraded_after(&publish_all);
    // Trial 2 is on the library's automaton.
    server.get("/api/v1/experiments/1/trials/2").expect(200, "`files.dot` is private");
    server.get("/api/v1/refactorings/1/model.als").expect(403, "are private");
    owner.get("/api/v1/refactorings/1/model.als").expect(200, "sig");
    assert_eq!(server.get("/api/v1/challenges/2").json()["hidden"], false);
    assert!(has_references(&server, 1) && has_references(&owner, 2) && !has_references(&server, 2));
    owner.post("/api/v1/challenges/2/publish?with=library:1", "").expect(204, "");
    assert!(has_references(&server, 2));
}

#[test]
fn a_hidden_reference_that_the_first_release_let_be_published_becomes_private() {
    let (server, owner) = upgraded_after(
        "UPDATE challenges SET rules = json_set(rules, '$.hidden', json('true')) WHERE id = 2;
         UPDATE library SET is_public = TRUE;",
    );
    server.get("/api/v1/library/1").expect(404, "");
    server.get("/api/v1/library/2").expect(200, "log.txt");
    publish(&owner, "library/1").expect(409, "a hidden reference of challenge 2");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn the_publishing_page_names_each_input_and_an_administrator_lifts_a_withdrawal() {
    let server = Server::start_with(FLAGS);
    let browser = Browser::start();
    let owner = server.user("ada");
    let administrator = server.user("admin");
    owner.add_item("files.dot", FILE_PROTOCOL);
    owner.add_item("orders.txt", "a b\na c\na d\na e\na f\n");
    owner.results(&owner.submit(&ON_ITEM.replace("'library:1'", "'library:1', 'library:2'")));
    let log_in = |name: &str, next: &str| {
        browser.open(&format!("{}/login?next={next}", server.url));
        browser.fill("#name", name);
        browser.fill("#password", PASSWORD);
        browser.press("\n");
    };

    log_in("ada", "/experiments/1");
    browser.click("a[href='/experiments/1/publish']");
    browser.wait_for_text("#publish label", "orders.txt");
    browser.click("[value='library:1']");
    browser.inspect("publish");
    browser.click("#publish button");
    browser.wait_for("form[action='/experiments/1/unpublish']");
    server.get("/api/v1/library/1").expect(200, "");
    server.get("/api/v1/library/2").expect(404, "");

    administrator.post("/api/v1/library/1/unpublish", "").expect(204, "");
    log_in("admin", "/experiments/1/trials/0");
    browser.wait_for_text("#unavailable", "is private");
    browser.inspect("trial-private");
    browser.open(&format!("{}/admin", server.url));
    browser.inspect("admin-withdrawals");
    browser.click("#withdrawals button");
    browser.wait_until("!document.querySelector('#withdrawals')");
    publish(&owner, "library/1").expect(204, "");
}
