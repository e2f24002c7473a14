use minerbench::internals::archive::pack;

use super::{ON_ITEM, paths_in, reads_up_to, upload};
use crate::support::{Client, FILE_PROTOCOL, Server, Workspace, edit_database, records};

/// Scores the models on a new experiment, and gives the address of the upload.
fn scored(client: &Client, models: &[String]) -> String {
    client.add_item("files.dot", FILE_PROTOCOL);
    client.results(&client.submit(ON_ITEM));
    let address = upload(client, models).expect(202, "").header("location").to_owned();
    client.results(&address);
    address
}

fn model_of(client: &Client, experiment: &str, trial: usize) -> String {
    client.get(&format!("{experiment}/trials/{trial}/model.json")).expect(200, "fsa").text
}

#[cfg(unix)]
#[test]
#[ignore = "needs Python"]
fn the_model_of_a_slow_unseeded_miner_is_the_one_that_was_scored_and_it_runs_once() {
    use std::os::unix::fs::PermissionsExt;
    let notes = Workspace::new();
    notes.write("starts", "");
    // Under root, miners run as another user.
    for (name, mode) in [("", 0o755), ("starts", 0o666)] {
        std::fs::set_permissions(notes.path(name), std::fs::Permissions::from_mode(mode)).unwrap();
    }
    let code = format!(
        "import random, sys, time\nmost = random.SystemRandom().randrange(1, 90)\n\
         with open({:?}, 'a') as starts: print(most, file=starts)\n\
         while time.process_time() < 10.5: pass\n\
         steps = ['%d -> %d [label=read]; %d -> end [label=close];' % (n, n + 1, n) for n in range(most + 1)]\n\
         head = 'digraph {{ __start0 -> s; s -> 0 [label=open]; end [shape=doublecircle];'\n\
         open(sys.argv[2], 'w').write(head + ' '.join(steps) + '}}')",
        notes.path("starts")
    );
    let server = Server::start_with(&["--uploaded-miners", "trusted"]);
    server.add_item("files.dot", FILE_PROTOCOL);
    server.add_miner("slow.py", code);
    server.results(&server.submit("systems = ['library:1']\nprograms = 1\nminers = ['slow']"));
    server.send("DELETE", "/api/v1/miners/1", &[], "").expect(204, "");

    let trial = "/api/v1/experiments/1/trials/0";
    let row = server.get(trial).json()["results"][0].take();
    assert!(row["cpu_seconds"].as_f64().unwrap() > 10.0, "{row}");
    server.get("/experiments/1/trials/0").expect(200, "Mined model");
    for file in ["model.dot", "model.json", "reference.dot", "traces.txt"] {
        notes.write(file, server.get(&format!("{trial}/{file}")).expect(200, "").text);
    }
    // It started once, or this would be two numbers.
    let most = notes.read("starts").trim().parse().unwrap();
    notes.write("mined.dot", reads_up_to(most));
    for model in ["model.dot", "model.json"] {
        notes.ok(&format!("compare mined.dot {model}"));
        let again = notes.json(&format!(
            "score --reference reference.dot --model {model} --max-length 100 --json"
        ));
        for metric in ["precision", "recall", "f1"] {
            assert_eq!(again[metric], row[metric], "{metric}");
        }
    }
}

#[test]
fn models_count_against_the_quota_and_a_full_one_loses_no_result() {
    let server = Server::start_with(&["--accounts", "--threads", "1"]);
    let administrator = server.user("admin");
    let ada = server.user("ada");
    administrator.post("/admin/users/2", "quota=1").expect(303, "");
    let used = || ada.get("/api/v1/account").json()["bytes_used"].as_u64().unwrap();
    let experiment = scored(&ada, &[2400, 2401, 2402, 2403, 2404].map(reads_up_to));
    let rows = records(&ada.results(&experiment));
    assert!(rows.len() == 5 && rows.iter().all(|row| row["outcome"] == "scored"));
    let first = model_of(&ada, &experiment, 0);
    ada.get(&format!("{experiment}/trials/4/model.dot")).expect(409, "quota was full");
    ada.get("/experiments/2/trials/4").expect(200, "quota was full");
    assert!(((1 << 20) - first.len() as u64 - 1000..=1 << 20).contains(&used()), "{}", used());
    ada.send("DELETE", &experiment, &[], "").expect(204, "");
    assert!(used() < 10_000);
}

#[test]
fn models_survive_a_backup_and_go_into_bundles_under_their_hashes() {
    let first = Server::start_on(None, &[]);
    let experiment = scored(&first, &[1, 2, 2].map(reads_up_to));
    let model = model_of(&first, &experiment, 1);
    let shelf = Workspace::new();
    let backup = |server: &Server, name| {
        server.workspace.ok(&format!("backup {}", shelf.path(name).display()));
    };
    backup(&first, "0");
    for (mut next, from, to) in
        [(Server::start(), "0", "1"), (Server::start_on(None, &[]), "1", "2")]
    {
        next.kill();
        next.workspace.ok(&format!("restore {}", shelf.path(from).display()));
        next.restart();
        assert_eq!(model_of(&next, &experiment, 1), model);
        backup(&next, to);
    }

    assert_eq!(paths_in(&first.get("/api/v1/experiments/1/bundle.zip")).len(), 4);
    let bundle = first.get(&format!("{experiment}/bundle.zip"));
    let mut files = bundle.unzipped();
    let place = files.iter().position(|file| file.path == "models/trial-1.json").unwrap();
    assert_eq!(files[place].bytes, model.as_bytes());
    let replay = first.upload("/api/v1/replays", &[("files:b.zip", &bundle.bytes)]).expect(202, "");
    first.results(replay.header("location"));
    first.get(&format!("{}/replay", replay.header("location"))).expect(200, r#""same":true"#);

    files[place].bytes = model.replace("read", "seek").into();
    shelf.write("altered.zip", pack(files.clone()).unwrap());
    assert!(shelf.run("replay altered.zip").stderr.contains("models/trial-1.json: it is not"));
    files.retain(|file| !file.path.starts_with("models"));
    shelf.write("bare.zip", pack(files).unwrap());
    shelf.ok("replay bare.zip");
}

#[test]
fn an_outdated_trial_keeps_its_model_and_one_without_a_model_says_why() {
    let mut server = Server::start();
    let experiment = scored(&server, &[1, 2].map(reads_up_to));
    let model = model_of(&server, &experiment, 0);
    let rows = records(&server.results(&experiment));
    let mut edit_and_open = |statement: &'static str, trial: usize| {
        edit_database(&mut server, statement);
        let stored = server.get(&format!("{experiment}/trials/{trial}")).json();
        assert_eq!(stored["results"][0]["f1"].to_string(), rows[trial]["f1"]);
        server.get(&format!("/experiments/2/trials/{trial}"))
    };
    edit_and_open("DELETE FROM models_of_experiments WHERE trial = 1", 1)
        .expect(200, "the model was not kept")
        .expect(200, "First traces");
    edit_and_open(
        r#"UPDATE experiments SET versions = '{"generator programs": 99, "strategy uniform": 99}'"#,
        0,
    )
    .expect(200, "cannot show all of the trial")
    .expect(200, "Mined model");
    assert_eq!(model_of(&server, &experiment, 0), model);
    assert_eq!(server.get("/api/v1/experiments/1/traces.zip").status, 409);
    assert_eq!(upload(&server, &[model]).status, 409);
}

#[cfg(unix)]
#[test]
#[ignore = "needs nats-server"]
fn a_worker_sends_models_that_are_larger_than_a_message() {
    use crate::support::services::{Nats, worker};
    let folder = Workspace::new();
    folder.write("small.conf", "max_payload: 4096");
    let nats = Nats::start_in(folder, &["-c", "small.conf"]);
    let remote = Server::start_with(&["--nats", &nats.url()]);
    let _worker = worker(&nats.url(), &[]);
    let local = Server::start();
    let models = [2000, 1, 3000].map(reads_up_to);
    let [far, near] = [&remote, &local].map(|server| {
        let experiment = scored(server, &models);
        let rows = records(&server.results(&experiment));
        (rows, [0, 1, 2].map(|trial| model_of(server, &experiment, trial)))
    });
    assert!(far == near);
}
