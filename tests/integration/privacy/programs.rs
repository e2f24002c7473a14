//! When an uploaded program runs. The miner here notes each of its starts in a file.

use std::fs;

use serde_json::json;

use super::{FLAGS, delete, publish};
use crate::support::{Client, Reply, Server, Workspace, eventually, zip};

const SPEC: &str = "classes = ['A']\nprograms = 1\nminers = ['noted', 'noted:fail=1']";

struct Witness(Workspace);

impl Witness {
    fn new() -> Self {
        let folder = Workspace::new();
        folder.write("starts", "");
        // Under root, miners run as another user.
        #[cfg(unix)]
        for (name, mode) in [("", 0o755), ("starts", 0o666)] {
            use std::os::unix::fs::PermissionsExt;
            fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
        }
        Self(folder)
    }

    /// Gives the miner's name with its version.
    fn upload(&self, client: &Client) -> String {
        let code = format!(
            "import sys, time\nwith open({:?}, 'a') as notes: notes.write('x')\n\
             if 'fail=1' in sys.argv: sys.exit(1)\nif 'wait=1' in sys.argv: time.sleep(1e6)\n\
             open(sys.argv[2], 'w').write('digraph {{ __start0 -> a; a [shape=doublecircle] }}')",
            self.0.path("starts")
        );
        client.add_miner("noted.py", code)["miner"].as_str().unwrap().to_owned()
    }

    fn starts(&self) -> usize {
        self.0.read("starts").len()
    }
}

/// Fetches all of a trial but its model, and gives the reply to that.
fn visit_trial(client: &Client, experiment: u32) -> Reply {
    let trial = format!("/experiments/{experiment}/trials/0");
    client.get(&trial).expect(200, "First traces");
    client.get(&format!("/api/v1{trial}")).expect(200, "");
    client.get(&format!("/api/v1{trial}/chart"));
    client.get(&format!("/api/v1{trial}/traces.txt")).expect(200, "o0");
    client.get(&format!("/api/v1{trial}/model.dot"))
}

fn replay(client: &Client, bundle: &[u8]) -> Reply {
    client.upload("/api/v1/replays", &[("files:b.zip", bundle), ("run_programs", b"true")])
}

fn assert_never_repeated(client: &Client, experiment: u32, keeps_files: bool) {
    let cause = "is private, withdrawn or deleted";
    visit_trial(client, experiment).expect(200, "digraph");
    let address = format!("/api/v1/experiments/{experiment}");
    for action in ["retry", "run-again"] {
        client.post(&format!("{address}/{action}"), "").expect(409, cause);
    }
    let bundle = client.get(&format!("{address}/bundle.zip"));
    let has_files = bundle.unzipped().iter().any(|file| file.path.starts_with("miners/"));
    assert_eq!(has_files, keeps_files);
}

#[test]
#[ignore = "needs Python"]
fn no_page_starts_a_program_and_its_models_are_as_private_as_it_is() {
    let server = Server::start_with(FLAGS);
    let witness = Witness::new();
    let owner = server.user("ada");
    let other = server.user("bob");
    witness.upload(&owner);
    owner.results(&owner.submit(SPEC));
    publish(&owner, "experiments/1").expect(204, "");
    visit_trial(&other, 1).expect(409, "is private");
    visit_trial(&server, 1).expect(409, "is private");
    let has_model = |client: &Client| {
        let files = client.get("/api/v1/experiments/1/bundle.zip").unzipped();
        files.iter().any(|file| file.path.starts_with("models/"))
    };
    assert!(has_model(&owner) && !has_model(&other));
    publish(&owner, "miners/1").expect(204, "");
    for client in [&owner, &other, &server] {
        visit_trial(client, 1).expect(200, "digraph");
        assert!(has_model(client));
    }
    assert_eq!(witness.starts(), 2);
}

#[test]
#[ignore = "needs Python"]
fn a_deleted_miner_runs_by_no_route_until_it_is_uploaded_again() {
    let server = Server::start_with(&["--uploaded-miners", "trusted"]);
    let witness = Witness::new();
    witness.upload(&server);
    let spec = json!({"classes": ["A"], "programs": 1, "miners": ["noted", "noted:fail=1"]});
    server.post("/api/v1/batches", &json!({"experiments": [spec]}).to_string()).expect(202, "");
    server.results("/api/v1/experiments/1");
    let bundle = server.get("/api/v1/experiments/1/bundle.zip").bytes;
    server.results(replay(&server, &bundle).expect(202, "").header("location"));

    delete(&server, "miners/1");
    assert_never_repeated(&server, 1, true);
    assert_never_repeated(&server, 2, true);
    server.post("/api/v1/batches/1/retry", "").expect(409, "deleted");
    assert_eq!(witness.starts(), 4);

    witness.upload(&server);
    server.post("/api/v1/experiments/1/run-again", "").expect(202, "");
}

#[test]
#[ignore = "needs Python"]
fn a_withdrawn_miner_runs_for_no_one_until_that_is_lifted() {
    let server = Server::start_with(FLAGS);
    let witness = Witness::new();
    let owner = server.user("ada");
    let other = server.user("bob");
    let administrator = server.user("admin");
    witness.upload(&owner);
    publish(&owner, "miners/1").expect(204, "");
    owner.results(&owner.submit(SPEC));
    let bundle = owner.get("/api/v1/experiments/1/bundle.zip").bytes;
    other.results(replay(&other, &bundle).header("location"));
    administrator.post("/api/v1/miners/1/unpublish", "").expect(204, "");

    assert_never_repeated(&owner, 1, false);
    assert_never_repeated(&other, 2, false);
    replay(&other, &bundle).expect(422, "has withdrawn");
    delete(&owner, "miners/1");
    witness.upload(&owner);
    for reply in [
        owner.post("/api/v1/experiments", SPEC),
        owner.post("/api/v1/miners/2/test", ""),
        owner.post("/api/v1/challenges/1/runs", r#"{"miner": "noted"}"#),
        owner.upload("/api/v1/mine", &[("files:log", b"a b\n"), ("miner", b"noted")]),
    ] {
        reply.expect(422, "has withdrawn");
    }
    assert_eq!(witness.starts(), 4);

    administrator.post("/admin/withdrawals/1/lift", "").expect(303, "");
    owner.results(owner.post("/api/v1/experiments/1/run-again", "").header("location"));
    other.post("/api/v1/experiments/2/retry", "");
    other.results("/api/v1/experiments/2");
    assert_eq!(witness.starts(), 7);
}

#[test]
#[ignore = "needs Python"]
fn unfinished_work_stops_for_those_who_lose_its_miner() {
    let server = Server::start_with(&[FLAGS, &["--threads", "4"]].concat());
    let witness = Witness::new();
    let owner = server.user("ada");
    let other = server.user("bob");
    let miner = format!("{}:wait=1", witness.upload(&owner));
    publish(&owner, "miners/1").expect(204, "");
    let spec =
        json!({"classes": ["A"], "programs": 1, "miners": ["pta"], "limits": {"seconds": 60}});
    owner.post("/api/v1/challenges", &json!({"spec": spec}).to_string()).expect(201, "");
    publish(&owner, "challenges/2").expect(204, "");
    let start = |client: &Client| {
        let spec = json!({"classes": ["A"], "programs": 1, "miners": [miner]});
        let entered =
            client.post("/api/v1/challenges/2/runs", &json!({"miner": miner}).to_string());
        [client.submit(&spec.to_string()), entered.expect(202, "").header("location").to_owned()]
    };
    let errors = |client: &Client, work: &[String; 2]| {
        work.each_ref()
            .map(|address| client.get(address).json()["error"].to_string().contains("deleted"))
    };
    let owners_work = start(&owner);
    let others_work = start(&other);
    eventually("four starts", || (witness.starts() == 4).then_some(()));

    owner.post("/api/v1/miners/1/unpublish", "").expect(204, "");
    assert_eq!(errors(&other, &others_work), [true; 2]);
    assert_eq!(errors(&owner, &owners_work), [false; 2]);
    delete(&owner, "miners/1");
    assert_eq!(errors(&owner, &owners_work), [true; 2]);

    let is_idle = || owner.get("/api/v1/queue").json()["chunks_out"] == 0;
    eventually("free threads", || is_idle().then_some(()));
    assert_eq!(witness.starts(), 4);
}

#[test]
#[ignore = "needs Python"]
fn an_oracle_is_as_private_as_a_miner_though_its_learner_is_built_in() {
    let server = Server::start_with(FLAGS);
    let witness = Witness::new();
    let (owner, other) = (server.user("ada"), server.user("bob"));
    let code = format!(
        "import sys, time\nwith open({:?}, 'a') as notes: notes.write('x')\n\
         if 'fail=1' in sys.argv: sys.exit('a secret')\nif 'wait=1' in sys.argv: time.sleep(1e6)\n\
         for line in iter(input, 'end'): pass\nprint('done')",
        witness.0.path("starts")
    );
    let files = zip(&[("noted.py", &code), ("miner.toml", "kind = 'oracle'")]);
    let version = owner.add_miner("own.zip", files)["miner"].take();
    let spec = |oracles| {
        json!({"classes": ["code-lock"], "programs": 1, "learners": ["kv"], "oracles": oracles})
            .to_string()
    };
    let rows = owner.results(&owner.submit(&spec(json!(["noted", "noted:fail=1", "perfect"]))));
    publish(&owner, "experiments/1").expect(204, "");
    let model = |client: &Client, trial: u32| {
        client.get(&format!("/experiments/1/trials/{trial}")).expect(200, "");
        client.get(&format!("/api/v1/experiments/1/trials/{trial}/model.dot"))
    };
    model(&other, 0).expect(409, "is private");
    model(&other, 2).expect(200, "digraph");
    assert!(
        rows.contains("a secret") && !other.results("/api/v1/experiments/1").contains("a secret")
    );
    let bundled = other.get("/api/v1/experiments/1/bundle.zip").unzipped();
    assert!(!bundled.iter().any(|file| file.path.starts_with("m")), "a model or the program");
    other.post("/api/v1/experiments", &spec(json!([version]))).expect(422, "oracles[0]");

    publish(&owner, "miners/1").expect(204, "");
    model(&other, 0).expect(200, "digraph");
    assert!(other.results("/api/v1/experiments/1").contains("a secret"));
    assert_eq!(witness.starts(), 2);

    let waiting = owner.submit(&spec(json!(["noted:wait=1"])));
    eventually("the oracle", || (witness.starts() == 3).then_some(()));
    delete(&owner, "miners/1");
    owner.get(&waiting).expect(200, "is private, withdrawn or deleted");
    model(&owner, 0).expect(200, "digraph");
    owner.post("/api/v1/experiments/1/run-again", "").expect(409, "withdrawn or deleted");
    assert_eq!(witness.starts(), 3);
}
