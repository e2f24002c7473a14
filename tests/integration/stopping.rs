//! Cancelling and clean restarts are neither results nor crashes.

use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;

use crate::support::gate::{Gate, start_slow_cover};
use crate::support::services::{Nats, signal, worker};
use crate::support::{Server, eventually, records};

const TRUSTED: [&str; 2] = ["--uploaded-miners", "trusted"];
const ONE_THREAD: [&str; 4] = ["--threads", "1", TRUSTED[0], TRUSTED[1]];
const TWO_THREADS: [&str; 4] = ["--threads", "2", TRUSTED[0], TRUSTED[1]];
const ONE_TRIAL: &str = "classes = ['A']\nprograms = 1\nminers = ['held']\nlimits.seconds = 600";

fn stop_and_restart(server: &mut Server) {
    signal(&server.process, Signal::SIGTERM);
    assert!(server.process.wait().unwrap().success());
    server.restart();
}

/// Enters `miner` in a batch, and gives the addresses of the batch and the submission.
fn enter(server: &Server, challenge: &str, miner: &str) -> (String, String) {
    let id = &server.get(challenge).json()["id"];
    let body = json!({"submissions": [{"challenge": id, "miner": miner}]});
    let reply = server.post("/api/v1/batches", &body.to_string()).expect(202, "");
    let submission = format!("/api/v1/submissions/{}", reply.json()["submissions"][0]["id"]);
    (reply.header("location").to_owned(), submission)
}

fn challenge_of_one_instance(server: &Server) -> String {
    let spec = json!({"spec": {"classes": ["A"], "programs": 1, "miners": ["pta"]}});
    let reply = server.post("/api/v1/challenges", &spec.to_string()).expect(201, "");
    reply.header("location").to_owned()
}

#[test]
#[ignore = "needs python3"]
fn a_submission_that_is_cancelled_in_its_last_instance_gets_no_score() {
    let server = Server::start_with(&ONE_THREAD);
    let gate = Gate::on(&server);
    let challenge = challenge_of_one_instance(&server);
    let (batch, submission) = enter(&server, &challenge, "held");
    gate.wait_for_start(1);
    server.post(&format!("{batch}/cancel"), "").expect(200, "cancelled");
    let is_idle = || server.get("/api/v1/queue").json()["chunks_out"] == 0;
    eventually("the end of its step", || is_idle().then_some(()));
    assert_eq!(server.get(&submission).json()["status"], "cancelled");
    assert!(!server.get(&format!("{challenge}/leaderboard")).text.contains("held"));
}

/// As systemd and Slurm do, the stop ends every process of the service.
#[test]
#[ignore = "needs python3"]
fn a_miner_that_is_stopped_with_its_server_has_not_crashed() {
    let mut server = Server::start_with(&TWO_THREADS);
    let gate = Gate::on(&server);
    let experiment = server.submit(ONE_TRIAL);
    let (_, submission) = enter(&server, &challenge_of_one_instance(&server), "held");
    let miners = [1, 2].map(|number| gate.wait_for_start(number));
    signal(&server.process, Signal::SIGTERM);
    let address = server.url.trim_start_matches("http://").to_owned();
    eventually("the stop", || std::net::TcpStream::connect(&address).err());
    miners.into_iter().for_each(|miner| _ = kill(miner, Signal::SIGTERM));
    server.process.wait().unwrap();
    gate.open();
    server.restart();
    assert_eq!(records(&server.results(&experiment))[0]["outcome"], "scored");
    assert_eq!(server.ended(&submission)["scored"], 1);
}

/// Stops `miners`, with their supervisors or without, a moment before the process that runs them.
#[cfg(target_os = "linux")]
fn stop_children_first(parent: &mut std::process::Child, miners: &[Pid], with_supervisors: bool) {
    for &miner in miners {
        if with_supervisors {
            let status = std::fs::read_to_string(format!("/proc/{miner}/status")).unwrap();
            let supervisor = status.lines().find_map(|line| line.strip_prefix("PPid:")).unwrap();
            kill(Pid::from_raw(supervisor.trim().parse().unwrap()), Signal::SIGTERM).unwrap();
        }
        kill(miner, Signal::SIGTERM).unwrap();
    }
    std::thread::sleep(Duration::from_millis(200));
    signal(parent, Signal::SIGTERM);
    assert!(parent.wait().unwrap().success());
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs python3"]
fn a_stop_that_reaches_the_server_last_fails_no_trial_or_submission() {
    let mut server = Server::start_with(&TWO_THREADS);
    let gate = Gate::on(&server);
    let experiment = server.submit(ONE_TRIAL);
    let (_, submission) = enter(&server, &challenge_of_one_instance(&server), "held");
    for (starts, with_supervisors) in [([1, 2], true), ([3, 4], false)] {
        let miners = starts.map(|number| gate.wait_for_start(number));
        stop_children_first(&mut server.process, &miners, with_supervisors);
        server.restart();
    }
    gate.open();
    assert_eq!(records(&server.results(&experiment))[0]["outcome"], "scored");
    assert_eq!(server.ended(&submission)["scored"], 1);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs nats-server and python3"]
fn a_stop_that_reaches_a_worker_last_fails_no_trial() {
    let nats = Nats::start();
    let server = Server::start_with(&["--nats", &nats.url(), TRUSTED[0], TRUSTED[1]]);
    let gate = Gate::on(&server);
    let experiment = server.submit(ONE_TRIAL);
    for (start, with_supervisor) in [(1, true), (2, false)] {
        let mut stopped = worker(&nats.url(), &TRUSTED);
        stop_children_first(&mut stopped.0, &[gate.wait_for_start(start)], with_supervisor);
        assert_eq!(server.get(&experiment).json()["completed"], 0);
    }
    gate.open();
    let _worker = worker(&nats.url(), &TRUSTED);
    assert_eq!(records(&server.results(&experiment))[0]["outcome"], "scored");
}

#[test]
fn only_crashes_of_the_server_count_against_a_cover() {
    let mut server = Server::start();
    let cover = start_slow_cover(&server);
    let is_running = |state: &serde_json::Value| state["status"] == "running";
    for _ in 0..4 {
        server.wait_until(&cover, is_running);
        stop_and_restart(&mut server);
    }
    server.wait_until(&cover, is_running);
    let ended = eventually("the limit on crashes", || {
        server.kill_and_restart();
        let has_failed = || server.get(&cover).json()["status"] == "failed";
        let has_begun = || server.get("/api/v1/queue").json()["chunks_out"] == 1;
        eventually("the cover's turn", || (has_begun() || has_failed()).then_some(()));
        Some(server.get(&cover).json()).filter(|state| state["status"] == "failed")
    });
    assert_eq!(ended["error"], "the server crashed or was killed 3 times while it ran");
}

#[test]
#[ignore = "needs python3"]
fn three_crashes_without_progress_fail_an_experiment_and_an_entry() {
    let mut server = Server::start_with(&TWO_THREADS);
    let gate = Gate::on(&server);
    let experiment = server.submit(ONE_TRIAL);
    let (_, submission) = enter(&server, &challenge_of_one_instance(&server), "held");
    gate.wait_for_start(2);
    stop_and_restart(&mut server);
    for starts in [4, 6, 8] {
        gate.wait_for_start(starts);
        server.kill_and_restart();
    }
    for job in [&experiment, &submission] {
        let cause = server.ended(job)["error"].take();
        assert_eq!(cause, "the server crashed or was killed 3 times while it ran");
    }
    gate.open();
    server.post(&format!("{experiment}/retry"), "");
    assert_eq!(records(&server.results(&experiment))[0]["outcome"], "scored");
}

#[test]
#[ignore = "needs nats-server and python3"]
fn restarts_of_the_broker_do_not_abandon_a_trial() {
    let mut nats = Nats::start();
    let server = Server::start_with(&["--nats", &nats.url(), TRUSTED[0], TRUSTED[1]]);
    let _workers = [(); 5].map(|()| worker(&nats.url(), &TRUSTED));
    let gate = Gate::on(&server);
    let experiment = server.submit(ONE_TRIAL);
    gate.wait_for_start(1);
    let has_workers = |count: u32| {
        let line = format!("_workers {count}\n");
        eventually("the workers", || server.get("/metrics").text.contains(&line).then_some(()));
    };
    for _ in 0..5 {
        nats.kill();
        has_workers(0);
        nats.restart();
        has_workers(5);
        // This lets the broker deliver the task again.
        std::thread::sleep(Duration::from_secs(3));
    }
    gate.open();
    assert_eq!(records(&server.results(&experiment))[0]["outcome"], "scored");
}

#[test]
#[ignore = "needs nats-server and python3"]
fn restarts_of_the_only_able_worker_do_not_abandon_a_trial() {
    let nats = Nats::start();
    let server = Server::start_with(&["--nats", &nats.url(), TRUSTED[0], TRUSTED[1]]);
    let _unable = worker(&nats.url(), &["--uploaded-miners", "off"]);
    let gate = Gate::on(&server);
    let experiment = server.submit(ONE_TRIAL);
    // Only the unable worker is there to take the task.
    std::thread::sleep(Duration::from_secs(3));
    for number in 1..=5 {
        assert_eq!(server.get(&experiment).json()["completed"], 0);
        let mut able = worker(&nats.url(), &TRUSTED);
        gate.wait_for_start(number);
        signal(&able.0, Signal::SIGTERM);
        assert!(able.0.wait().unwrap().success());
    }
    gate.open();
    let _able = worker(&nats.url(), &TRUSTED);
    assert_eq!(records(&server.results(&experiment))[0]["outcome"], "scored");
}
