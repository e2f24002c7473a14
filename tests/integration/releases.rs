//! What a release stored opens whole. `tests/fixtures` has a folder for each release.

mod postgres;
mod work;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::support::{Client, PASSWORD, Server, Workspace, edit_sqlite, new_database, records};

/// Trusted, so that a miner can be uploaded where there is no confinement. None is run.
const FLAGS: &[&str] = &["--accounts", "--uploaded-miners", "trusted"];
const LAMP: &str =
    r#"digraph { __start0 -> a; a -> b [label="press/on"]; b -> a [label="press/off"] }"#;

#[test]
fn what_each_release_stored_opens_whole() {
    let releases = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures")).unwrap();
    assert!(releases.map(|release| check(&release.unwrap().path())).count() > 0);
}

/// With `MINERBENCH_NEW_FIXTURE` naming a folder, the files are kept there.
#[test]
fn what_this_build_stores_opens_whole() {
    let scratch = Workspace::new();
    let folder = std::env::var_os("MINERBENCH_NEW_FIXTURE").map_or(scratch.path("new"), Into::into);
    fs::create_dir(&folder).unwrap();
    write(&folder);
    check(&folder);
}

/// The default of every parameter in the catalogue, by its place.
fn defaults(client: &Client) -> Value {
    fn gather(value: &Value, place: &str, found: &mut BTreeMap<String, Value>) {
        let place = value["name"].as_str().map_or(place.into(), |name| format!("{place}.{name}"));
        match value {
            Value::Array(items) => items.iter().for_each(|item| gather(item, &place, found)),
            Value::Object(fields) if fields.contains_key("default") => {
                found
                    .insert(place, fields.get("default_text").unwrap_or(&value["default"]).clone());
            }
            Value::Object(fields) => {
                fields.iter().for_each(|(key, it)| gather(it, &format!("{place}.{key}"), found));
            }
            _ => {}
        }
    }
    let mut found = BTreeMap::new();
    gather(&client.get("/api/v1/catalogue").json(), "catalogue", &mut found);
    assert!(found.len() > 30);
    json!(found)
}

fn write(folder: &Path) {
    let server = Server::start_on(None, FLAGS);
    let (owner, shell) = (server.user("researcher"), &server.workspace);
    let answer = |route: String| (route.clone(), owner.get(&route).expect(200, "").json());
    let answers = BTreeMap::from_iter(work::make(&owner).into_iter().map(answer));
    shell.write("answers.json", serde_json::to_string_pretty(&answers).unwrap());
    shell.write("defaults.json", serde_json::to_string_pretty(&defaults(&owner)).unwrap());
    shell.write("bundle.zip", owner.get("/api/v1/experiments/1/bundle.zip").bytes);
    shell.write("results.csv", owner.get("/api/v1/experiments/1/results.csv").bytes);
    shell.write("m.eventb", work::MACHINE);
    shell.write("lamp.dot", LAMP);
    shell.ok("backup database.sqlite");
    let packed = fs::File::create(folder.join("database.sqlite.gz")).unwrap();
    let mut packer = GzEncoder::new(packed, Compression::best());
    packer.write_all(&fs::read(shell.path("database.sqlite")).unwrap()).unwrap();
    packer.finish().unwrap();
    shell.ok("cover m.eventb --machine M0 --bound 3 --out .");
    shell.ok("convert lamp.dot --to json --out model.json");
    for name in
        "answers.json defaults.json bundle.zip results.csv m.eventb table.json tests.json model.json".split(' ')
    {
        fs::copy(shell.path(name), folder.join(name)).unwrap();
    }
}

/// A later release may add fields, but must keep the others.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, old) in old {
                let place = format!("{place}.{key}");
                assert_kept(old, new.get(key).expect(&place), &place);
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_kept(old, new, place));
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

fn unpack_database(folder: &Path, file: &Path) {
    let mut packed = GzDecoder::new(fs::File::open(folder.join("database.sqlite.gz")).unwrap());
    std::io::copy(&mut packed, &mut fs::File::create(file).unwrap()).unwrap();
}

/// Starts a stopped server on the data of `database.sqlite`: as its own, or restored as a backup.
fn start_with_data(server: &mut Server, is_restored: bool) {
    let shell = &mut server.workspace;
    let file = shell.path("database.sqlite");
    shell.database = shell.database.as_deref().map(new_database);
    if shell.path("minerbench-data").exists() {
        fs::remove_dir_all(shell.path("minerbench-data")).unwrap();
    }
    if is_restored {
        shell.ok("restore database.sqlite");
    } else if let Some(url) = &shell.database {
        postgres::copy_unmigrated(&file, url);
    } else {
        fs::create_dir(shell.path("minerbench-data")).unwrap();
        fs::copy(file, shell.path("minerbench-data/minerbench.sqlite")).unwrap();
    }
    server.restart();
}

fn researcher(server: &Server) -> Client {
    server.with_session(&server.post("/login", &format!("name=researcher&password={PASSWORD}")))
}

/// A server that has the data of release 0.1, after these statements.
fn upgraded_from_first_release(statements: Option<&'static str>) -> Server {
    let mut server = Server::start_with(FLAGS);
    server.kill();
    let file = server.workspace.path("database.sqlite");
    unpack_database(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/0.1")), &file);
    if let Some(statements) = statements {
        edit_sqlite(&file, statements);
    }
    start_with_data(&mut server, false);
    server
}

#[test]
fn the_standard_challenge_of_the_first_release_gets_the_new_baselines_once() {
    let rename = "UPDATE submissions SET name = 'blocks:call=>,return=<' WHERE id = 6";
    let mut server = upgraded_from_first_release(Some(rename));
    let owner = researcher(&server);
    // Only the standard challenge gets any, and no later version remakes an earlier one's model.
    owner.get("/challenges/2").expect(200, "earlier version of the miner");
    owner.get("/submissions/6/trials/0").expect(200, "another version of the miner");
    owner.get("/api/v1/submissions/8").expect(404, "");
    for _ in 0..2 {
        server.get("/challenges/1").expect(200, "");
        for (id, miner) in [(8, "blocks"), (9, "auto")] {
            let added = server.get(&format!("/api/v1/submissions/{id}")).expect(200, miner).json();
            assert!(added["baseline"] == true && added["challenge"] == 1, "{added}");
        }
        server.get("/api/v1/submissions/10").expect(404, "");
        server.kill_and_restart();
    }
}

#[test]
fn entries_of_the_first_release_keep_their_places_and_are_compared_unless_hidden() {
    for hidden in [false, true] {
        let hide =
            r#"UPDATE challenges SET rules = REPLACE(rules, '"hidden":false', '"hidden":true')"#;
        let server = upgraded_from_first_release(hidden.then_some(hide));
        let owner = researcher(&server);
        let board = owner.get("/api/v1/challenges/1/leaderboard").json()["items"].take();
        // The baselines that are new may have run by now.
        let is_old = |line: &&Value| line["id"].as_u64() <= Some(5);
        let board = Vec::from_iter(board.as_array().unwrap().iter().filter(is_old));
        assert_eq!(board.len(), 5);
        assert_eq!(board[0]["overall"]["metrics"][0]["mean"], board[0]["overall"]["f1"]);
        let compared = owner.get("/api/v1/comparison?submissions=1,2,3,4,5");
        if hidden {
            compared.expect(422, "release 0.1 kept no scores of single instances");
            owner.get("/submissions/2").expect(200, "release 0.1 kept no scores");
        } else {
            let best = compared.expect(200, "").json()["miners"][0].take();
            let means = [&best["mean"], &board[0]["overall"]["f1"]].map(|it| it.as_f64().unwrap());
            assert!(best["miner"] == board[0]["name"] && (means[0] - means[1]).abs() < 1e-12);
        }
        owner.get("/submissions/7/trials/0").expect(200, "not kept");
    }
}

fn check(folder: &Path) {
    let mut server = Server::start_with(FLAGS);
    server.kill();
    let shell = &server.workspace;
    for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), shell.path("").join(file.file_name())).unwrap();
    }
    unpack_database(folder, &shell.path("database.sqlite"));
    shell.ok("replay bundle.zip");
    shell.ok("cover m.eventb --machine M0 --from . --bound 4");
    shell.ok("test tests.json m.eventb");
    assert_eq!(shell.json("inspect model.json --json")["states"], 2);
    // A system's seeds come from the hash of this text.
    shell.ok("convert model.json --to json --out again.json");
    assert_eq!(shell.read("again.json"), shell.read("model.json"));
    for is_restored in [false, true] {
        start_with_data(&mut server, is_restored);
        check_server(&server);
        server.kill();
    }
}

fn check_server(server: &Server) {
    let owner = researcher(server);
    let answers: BTreeMap<String, Value> =
        serde_json::from_str(&server.workspace.read("answers.json")).unwrap();
    assert!(answers.len() >= 20);
    let old_defaults = serde_json::from_str(&server.workspace.read("defaults.json")).unwrap();
    assert_kept(&old_defaults, &defaults(&owner), "defaults");
    for (route, answer) in &answers {
        assert_kept(answer, &owner.get(route).expect(200, "").json(), route);
        let page = route.trim_start_matches("/api/v1");
        if page.matches('/').count() == 2 && !page.starts_with("/batches") {
            owner.get(page).expect(200, "<h1");
        }
    }
    let rows = [server.workspace.read("results.csv"), owner.results("/api/v1/experiments/1")];
    assert_kept(&json!(records(&rows[0])), &json!(records(&rows[1])), "results.csv");
    assert_eq!(owner.get("/api/v1/miners/1/files.zip").unzipped()[0].bytes, b"\x7fELF");
}
