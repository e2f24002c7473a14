//! Remote workers, and faults in real processes. Every run must end with the rows of `run`.

use std::ops::Range;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use async_nats::jetstream::consumer::PullConsumer;
use futures_util::StreamExt;
use minerbench::internals::experiment::{Plan, Progress, Spec, run_chunk};
use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::services::{Nats, Postgres, Process, signal, worker};
use crate::support::{
    Browser, FILE_PROTOCOL, Record, Server, Workspace, eventually, psql, records,
};

const SPEC: &str = "classes = ['D', 'G']\nprograms = 700\nminers = ['ktail:k=2', 'ktail:k=10']\nmeasures = ['length', 'walk']";

fn rows_of_run(spec: &str) -> Vec<Record> {
    let shell = Workspace::new();
    shell.write("spec.toml", spec);
    shell.ok("run spec.toml --out out");
    records(&shell.read("out/results.csv"))
}

/// Starts an experiment, and waits until some of it is stored and some is not.
fn under_way(server: &Server) -> String {
    let experiment = server.submit(SPEC);
    moves_on(server, &experiment);
    experiment
}

fn moves_on(server: &Server, experiment: &str) {
    let before = eventually("an answer", || server.get(experiment).json()["completed"].as_u64());
    let state =
        server.wait_until(experiment, |state| state["completed"].as_u64() > Some(before + 20));
    assert_eq!(state["status"], "running");
}

fn ends_undisturbed(server: &Server, experiment: &str) {
    static UNDISTURBED: LazyLock<Vec<Record>> = LazyLock::new(|| rows_of_run(SPEC));
    assert!(records(&server.results(experiment)) == *UNDISTURBED);
    assert_eq!(server.get(experiment).json()["completed"], 2800);
}

fn cluster(workers: usize) -> (Nats, Server, Vec<Process>) {
    let nats = Nats::start();
    let server = Server::start_with(&["--nats", &nats.url()]);
    let workers = (0..workers).map(|_| worker(&nats.url(), &[])).collect();
    (nats, server, workers)
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_is_killed_and_one_is_stopped() {
    let (nats, server, mut workers) = cluster(2);
    let experiment = under_way(&server);
    workers.pop();
    moves_on(&server, &experiment);
    signal(&workers[0].0, Signal::SIGTERM);
    assert!(workers[0].0.wait().unwrap().success());
    let _last = worker(&nats.url(), &[]);
    ends_undisturbed(&server, &experiment);
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_is_frozen_and_resumed() {
    let (_nats, server, workers) = cluster(1);
    let experiment = under_way(&server);
    signal(&workers[0].0, Signal::SIGSTOP);
    eventually("its silence", || {
        server.get("/queue").text.contains("has been silent").then_some(())
    });
    signal(&workers[0].0, Signal::SIGCONT);
    ends_undisturbed(&server, &experiment);
}

#[test]
#[ignore = "needs nats-server"]
fn the_server_is_killed() {
    let (_nats, mut server, _workers) = cluster(2);
    let experiment = under_way(&server);
    server.kill_and_restart();
    ends_undisturbed(&server, &experiment);
}

#[test]
#[ignore = "needs nats-server"]
fn nats_is_restarted_with_its_disk_and_without() {
    let (mut nats, server, _workers) = cluster(1);
    let experiment = under_way(&server);
    nats.restart();
    moves_on(&server, &experiment);
    nats.kill();
    eventually("the loss", || {
        server.get("/metrics").text.contains("minerbench_broker_up 0").then_some(())
    });
    std::fs::remove_dir_all(nats.folder.path("data")).unwrap();
    nats.restart();
    ends_undisturbed(&server, &experiment);
}

fn wait_for_store_errors(server: &Server) {
    let has_none = || server.get("/metrics").expect(200, "").text.contains("store_errors_total 0");
    eventually("a refused write", || (!has_none()).then_some(()));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgresql_refuses_writes_for_a_while_and_then_crashes() {
    let postgres = Postgres::start();
    let server = Server::start_on(Some(postgres.url()), &["--threads", "1"]);
    let experiment = under_way(&server);
    psql(&postgres.url(), "ALTER TABLE results ADD CONSTRAINT full_disk CHECK (FALSE) NOT VALID");
    wait_for_store_errors(&server);
    psql(&postgres.url(), "ALTER TABLE results DROP CONSTRAINT full_disk");
    moves_on(&server, &experiment);
    postgres.halt();
    server.get("/healthz").expect(503, "database");
    postgres.resume();
    ends_undisturbed(&server, &experiment);
    eventually("the lock", || {
        let locks = psql(&postgres.url(), "SELECT objid FROM pg_locks WHERE locktype = 'advisory'");
        (locks == "1").then_some(())
    });
    assert!(
        server.workspace.run("--listen 127.0.0.1:0").stderr.contains("another minerbench server")
    );
}

#[test]
#[ignore = "needs python3"]
fn sqlite_refuses_writes_for_a_while() {
    let server = Server::start_on(None, &["--threads", "1"]);
    let execute = |statement| {
        let script =
            "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=60).execute(sys.argv[2])";
        let file = server.workspace.path("minerbench-data/minerbench.sqlite");
        assert!(
            Command::new("python3")
                .args(["-c", script])
                .arg(file)
                .arg(statement)
                .status()
                .unwrap()
                .success()
        );
    };
    let experiment = under_way(&server);
    execute(
        "CREATE TRIGGER full_disk BEFORE INSERT ON results BEGIN SELECT RAISE(ABORT, 'full'); END",
    );
    wait_for_store_errors(&server);
    execute("DROP TRIGGER full_disk");
    ends_undisturbed(&server, &experiment);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs nats-server, Landlock and Python"]
fn workers_fetch_data_and_miners_and_a_chunk_that_kills_them_is_given_up() {
    let (nats, server, mut workers) = cluster(1);
    // It is larger than one message.
    let padding: String = (0..100_000).map(|_| format!("{:x}", rand::random::<u64>())).collect();
    let code = format!("# {padding}\n{}", include_str!("../../examples/miners/python/ktail.py"));
    server.add_miner("own.py", code);
    server.add_item("file", FILE_PROTOCOL);
    let unable = worker(&nats.url(), &["--uploaded-miners", "off", "--name", "unable"]);
    eventually("both workers", || {
        server.get("/metrics").text.contains("_workers 2\n").then_some(())
    });
    let spec = json!({"systems": ["library:1"], "programs": 6, "miners": ["own", "ktail"]});
    let rows = records(&server.results(&server.submit(&spec.to_string())));
    assert!(
        rows.chunks(2).all(|pair| pair[0]["outcome"] == "scored" && pair[0]["f1"] == pair[1]["f1"]),
        "{rows:?}"
    );
    let cells = server.get("/api/v1/experiments/1/summary").json()["cells"].take();
    assert!(cells[0]["metrics"]["startup_seconds"]["value"].as_f64().unwrap() > 0.0, "{cells}");

    server.add_miner("oracle.zip", server.get("/api/v1/starters/python-oracle.zip").bytes);
    let spec = "classes = ['vending-machine']\nprograms = 1\nlearners = ['kv']\noracles = ['py-random-wp:tests=200']";
    let run = &records(&server.results(&server.submit(spec)))[0];
    assert!(run["correct"] == "true" && !run["oracle_memory_bytes"].is_empty(), "{run:?}");

    drop(unable);
    eventually("one worker", || server.get("/metrics").text.contains("_workers 1\n").then_some(()));
    server.add_miner("slow.py", "import time; time.sleep(1000)");
    let experiment = server.submit("classes = ['A']\nprograms = 1\nminers = ['slow']");
    for number in 0..4 {
        eventually("the chunk to be taken", || {
            let all = server.get("/api/v1/queue").json()["workers"].take();
            // A dead worker stays listed, with its chunks.
            let is_next = |it: &&serde_json::Value| match number {
                0 => it["name"] != "unable",
                _ => it["name"] == format!("w{number}"),
            };
            all.as_array().unwrap().iter().filter(is_next).any(|it| it["chunks"] == 1).then_some(())
        });
        workers.clear();
        workers.push(worker(&nats.url(), &["--name", &format!("w{}", number + 1)]));
    }
    let rows = records(&server.results(&experiment));
    assert!(
        rows[0]["outcome"] == "abandoned" && rows[0]["detail"].contains("4 workers took them"),
        "{rows:?}"
    );
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn a_broker_with_tls_and_a_password_lets_only_the_right_ones_in() {
    let folder = Workspace::new();
    let request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -keyout key -out cert \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    assert!(
        Command::new("openssl")
            .args(request.split_whitespace())
            .current_dir(folder.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    let authority = folder.path("cert").display().to_string();
    let nats = Nats::start_in(
        folder,
        &["--tls", "--tlscert", "cert", "--tlskey", "key", "--user", "lab", "--pass", "p@ss"],
    );
    let url = |password| format!("tls://lab:{password}@127.0.0.1:{}", nats.port);
    let (right, shell) = (url("p%40ss"), Workspace::new());
    for (flags, cause) in [
        (format!("{} --nats-ca {authority}", url("hush")), "authorization"),
        (right.clone(), "certificate"),
    ] {
        let refused = shell.run(&format!("worker --nats {flags}"));
        assert!(
            refused.status == 2
                && refused.stderr.contains(cause)
                && !refused.stderr.contains("hush"),
            "{}",
            refused.stderr
        );
    }
    let server = Server::start_with(&["--nats", &right, "--nats-ca", &authority]);
    let _worker = worker(&right, &["--nats-ca", &authority]);
    let spec = "classes = ['code-lock']\nprograms = 3\nlearners = ['kv']";
    assert_eq!(records(&server.results(&server.submit(spec))), rows_of_run(spec));
    let second = shell.run(&format!("--listen 127.0.0.1:0 --nats {right} --nats-ca {authority}"));
    assert!(second.status == 2 && second.stderr.contains("its own --queue"), "{}", second.stderr);
}

fn deflated(message: &serde_json::Value) -> Vec<u8> {
    let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast());
    serde_json::to_writer(&mut encoder, message).unwrap();
    encoder.finish().unwrap()
}

/// The server's answer to a worker of any build tells which build it wants.
async fn keep_pulse(client: async_nats::Client) {
    let mut build =
        json!({"protocol": 0, "release": [0, 0, 0], "versions": {"generator": 0, "scorer": 0}});
    loop {
        let pulse =
            json!({"build": build, "id": 1, "name": "w", "threads": 1, "tickets": [], "trials": 0});
        let echo = client.request("minerbench.pulses", deflated(&pulse).into()).await.unwrap();
        build = inflated(&echo.payload)["build"].take();
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}

fn inflated(message: &[u8]) -> serde_json::Value {
    serde_json::from_reader(flate2::read::DeflateDecoder::new(message)).unwrap()
}

/// A worker for which every trial takes no time, and that gives up on any chunk with `fatal` in it.
async fn work_but_for(fatal: u64, plan: Plan, url: String) {
    let client = async_nats::connect(url).await.unwrap();
    let jetstream = async_nats::jetstream::new(client.clone());
    tokio::spawn(keep_pulse(client.clone()));
    let queue = jetstream.get_stream("minerbench").await.unwrap();
    let consumer: PullConsumer = queue.get_consumer("workers").await.unwrap();
    let mut tasks = consumer.messages().await.unwrap();
    while let Some(Ok(message)) = tasks.next().await {
        let task = inflated(&message.payload);
        let chunk: Range<u64> = serde_json::from_value(task["chunk"].clone()).unwrap();
        let ending = if chunk.contains(&fatal) {
            json!({"GivenUp": "a fault"})
        } else {
            let progress = run_chunk(&plan, chunk, &Default::default()).unwrap();
            json!({"Ran": Progress { time: Duration::ZERO, ..progress }})
        };
        let report = deflated(&json!({"ticket": task["ticket"], "ending": ending}));
        client.request("minerbench.results", report.into()).await.unwrap();
        message.ack().await.unwrap();
    }
}

#[test]
#[ignore = "needs nats-server"]
fn only_the_trial_at_fault_is_abandoned_and_not_its_chunk() {
    let spec = "classes = ['A']\nprograms = 40\nminers = ['pta']";
    let (nats, server, _) = cluster(0);
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.spawn(work_but_for(20, Plan::new(Spec::parse(spec).unwrap()).unwrap(), nats.url()));
    let rows = records(&server.results(&server.submit(spec)));
    let failed = rows.iter().filter(|row| row["outcome"] != "scored");
    let failed = Vec::from_iter(failed.map(|row| [&row["trial"], &row["outcome"]]));
    assert_eq!(failed, [["20", "abandoned"]]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_refuses_a_server_of_another_version() {
    let (nats, runtime) = (Nats::start(), tokio::runtime::Runtime::new().unwrap());
    let build =
        json!({"protocol": 1, "release": [0, 0, 1], "versions": {"generator": 1, "scorer": 99}});
    let echo = deflated(&json!({"build": build, "unwanted": []}));
    let url = nats.url();
    runtime.spawn(async move {
        let client = async_nats::connect(url).await.unwrap();
        let mut pulses = client.subscribe("minerbench.pulses").await.unwrap();
        let pulse = pulses.next().await.unwrap();
        client.publish(pulse.reply.unwrap(), echo.into()).await.unwrap();
        client.flush().await.unwrap();
    });
    let refused = Workspace::new().run(&format!("worker --nats {}", nats.url()));
    assert!(
        refused.status == 2 && refused.stderr.contains("scorer 99, and this worker has"),
        "{}",
        refused.stderr
    );
}

#[test]
#[ignore = "needs nats-server, Chromium and chromedriver"]
fn the_page_of_workers_follows_them() {
    let ((nats, server, _), browser) = (cluster(0), Browser::start());
    server.submit(SPEC);
    browser.open(&format!("{}/experiments", server.url));
    browser.click("a[href='/queue']");
    browser.wait_for_text("#queue", "No worker can take work");
    let _worker = worker(&nats.url(), &["--name", "<b>node-1</b>"]);
    browser.wait_for_text("#workers", "<b>node-1</b>");
    browser.inspect("queue");
    assert_eq!(browser.console_errors(), [""; 0]);
}
