//! All kinds of job share the threads, are listed, and can be cancelled.

use nix::sys::signal::kill;
use serde_json::{Value, json};

use crate::support::gate::{Gate, start_slow_cover};
use crate::support::services::{Nats, worker};
use crate::support::{Browser, Client, Reply, Server, eventually, records};

const TRUSTED: [&str; 2] = ["--uploaded-miners", "trusted"];
const HELD: &str =
    "name = 'Asleep'\nclasses = ['A']\nprograms = 3\nminers = ['held']\nlimits.seconds = 600";
const ONE_TRIAL: &str = "classes = ['A']\nprograms = 1\nminers = ['pta']";

fn server_with_threads(threads: usize) -> Server {
    Server::start_with(&["--accounts", "--threads", &threads.to_string(), TRUSTED[0], TRUSTED[1]])
}

fn address(reply: Reply) -> String {
    assert!([201, 202].contains(&reply.status), "{}", reply.text);
    reply.header("location").to_owned()
}

/// It has three instances.
fn challenge_with_baseline(owner: &Client, miner: &str) -> String {
    let spec =
        json!({"classes": ["A"], "programs": 3, "miners": [miner], "limits": {"seconds": 60}});
    address(owner.post("/api/v1/challenges", &json!({"spec": spec}).to_string()))
}

fn enter(owner: &Client, challenge: &str, miner: &str) -> String {
    let entry = json!({"miner": miner, "name": "Entered", "publish": true});
    address(owner.post(&format!("{challenge}/runs"), &entry.to_string()))
}

fn start_refactoring(owner: &Client) -> String {
    let z = br"\begin{zed} Lamp \defs [n: 0 \upto 1] \\ Op \defs \Xi Lamp \end{zed}";
    address(owner.upload("/api/v1/refactorings", &[("before", z), ("after", z)]))
}

fn listed(client: &Client) -> Vec<Value> {
    client.get("/api/v1/queue").expect(200, "").json()["jobs"].as_array().unwrap().clone()
}

fn wait_for_steps_out(client: &Client, count: usize) {
    let has_count = || client.get("/api/v1/queue").json()["chunks_out"] == count;
    eventually("the steps", || has_count().then_some(()));
}

fn assert_all_scored(owner: &Client, experiment: &str) {
    let rows = records(&owner.results(experiment));
    assert!(rows.len() == 3 && rows.iter().all(|row| row["outcome"] == "scored"), "{rows:?}");
}

#[test]
#[ignore = "needs python3"]
fn sleeping_miners_hold_up_no_other_job_and_lose_no_trial() {
    for threads in [1, 2] {
        let server = server_with_threads(threads);
        let ada = server.user("ada");
        let bob = server.user("bob");
        let gate = Gate::on(&ada);
        let challenge = challenge_with_baseline(&ada, "pta");
        let first = ada.submit(HELD);
        gate.wait_for_start(threads);
        ada.results(&ada.submit(ONE_TRIAL));

        // These take the spare thread, one after the other.
        let second = ada.submit(HELD);
        let on_spare = gate.wait_for_start(threads + 1);
        let entry = enter(&ada, &challenge, "held");
        gate.wait_for_start(threads + 2);
        eventually("the end of the step that made way", || kill(on_spare, None).err());
        assert_eq!(ada.get("/api/v1/queue").json()["chunks_out"], threads + 1);
        bob.results(&bob.submit(ONE_TRIAL));
        assert_eq!(ada.ended(&start_refactoring(&ada))["status"], "done");
        assert_eq!(ada.ended(&enter(&ada, &challenge, "ktail"))["scored"], 3);
        assert_eq!(ada.get(&first).json()["completed"], 0);

        gate.open();
        assert_all_scored(&ada, &first);
        assert_all_scored(&ada, &second);
        assert_eq!(ada.ended(&entry)["scored"], 3);
    }
}

#[test]
#[ignore = "needs nats-server and python3"]
fn sleeping_miners_hold_up_no_other_experiment_on_a_worker() {
    let nats = Nats::start();
    let server = Server::start_with(&["--nats", &nats.url(), TRUSTED[0], TRUSTED[1]]);
    let _worker = worker(&nats.url(), &TRUSTED);
    let gate = Gate::on(&server);
    let sleeping = [1, 2].map(|number| {
        let experiment = server.submit(HELD);
        gate.wait_for_start(number);
        server.results(&server.submit(ONE_TRIAL));
        experiment
    });
    gate.open();
    sleeping.iter().for_each(|experiment| assert_all_scored(&server, experiment));
}

#[test]
fn long_covers_hold_up_no_experiment_and_stay_when_they_are_cancelled() {
    let server = Server::start_with(&["--threads", "1"]);
    let covers = [(); 2].map(|()| start_slow_cover(&server));
    wait_for_steps_out(&server, 2);
    server.results(&server.submit(ONE_TRIAL));
    for cover in &covers {
        server.post(&format!("{cover}/cancel"), "").expect(200, r#""status":"cancelled""#);
    }
    wait_for_steps_out(&server, 0);
    for cover in &covers {
        let state = server.get(cover).json();
        assert_eq!((&state["status"], &state["error"]), (&json!("cancelled"), &Value::Null));
    }
    server.get("/covers/1").expect(200, "It was cancelled, and so has no result.");
    let done = start_refactoring(&server);
    server.ended(&done);
    server.post(&format!("{done}/cancel"), "").expect(200, r#""status":"done""#);
    server.post("/api/v1/challenges/1/cancel", "").expect(404, "does not run");
}

#[test]
#[ignore = "needs python3"]
fn the_queue_names_every_kind_to_those_who_may_see_it_and_only_owners_cancel() {
    let server = server_with_threads(1);
    let ada = server.user("ada");
    let administrator = server.user("admin");
    let gate = Gate::on(&ada);
    let challenge = challenge_with_baseline(&ada, "pta");
    let experiment = ada.submit(HELD);
    let miner = gate.wait_for_start(1);
    let entry = enter(&ada, &challenge, "held");
    let cover = start_slow_cover(&ada);
    challenge_with_baseline(&ada, "held");

    let jobs = listed(&ada);
    let outline = |job: &Value| json!([job["kind"], job["name"], job["owner"], job["total"]]);
    let outlines = Vec::from_iter(jobs.iter().map(outline));
    for expected in [
        json!(["experiments", "Asleep", "ada", 3]),
        json!(["submissions", "Entered", "ada", 3]),
        json!(["covers", "Slow", "ada", 1]),
    ] {
        assert!(outlines.contains(&expected), "{outlines:?}");
        ada.get("/queue").expect(200, expected[1].as_str().unwrap());
    }
    assert_eq!((jobs.len(), &jobs[0]["status"]), (4, &json!("running")));
    server.get("/metrics").expect(200, "minerbench_jobs_waiting{kind=\"submissions\"} 2\n");

    // The entry and the baseline are published, but their challenges are not.
    assert!(listed(&administrator).is_empty());
    administrator.get("/queue").expect(200, "No job that you can see");
    ada.post(&format!("{cover}/publish"), "").expect(204, "");
    let seen = listed(&administrator);
    assert_eq!((seen.len(), &seen[0]["may_cancel"]), (1, &json!(false)));
    administrator.post(&format!("{cover}/cancel"), "").expect(403, "only its owner");
    administrator.post(&format!("{entry}/cancel"), "").expect(404, "");

    for job in &jobs {
        let page = format!("/{}/{}", job["kind"].as_str().unwrap(), job["id"]);
        ada.get(&page).expect(200, &format!("{page}/cancel"));
        assert_eq!(ada.post(&format!("{page}/cancel"), "").header("location"), page);
        assert_eq!(ada.get(&format!("/api/v1{page}")).json()["status"], "cancelled");
    }
    eventually("the end of the miner", || kill(miner, None).err());
    wait_for_steps_out(&ada, 0);
    assert!(listed(&ada).is_empty());
    assert_eq!(ada.get(&experiment).json()["completed"], 0);
    let page = ada.get(entry.trim_start_matches("/api/v1")).expect(200, "has no score");
    assert!(!page.text.contains("Mean F1"));
}

#[test]
#[ignore = "needs python3"]
fn an_entry_uses_every_thread_and_stops_with_its_challenge() {
    let server = server_with_threads(2);
    let ada = server.user("ada");
    let gate = Gate::on(&ada);
    let challenge = challenge_with_baseline(&ada, "held");
    let miners = [1, 2].map(|number| gate.wait_for_start(number));
    ada.send("DELETE", &challenge, &[], "").expect(204, "");
    for miner in miners {
        eventually("the end of the miner", || kill(miner, None).err());
    }
}

#[test]
#[ignore = "needs python3, Chromium and chromedriver"]
fn a_job_is_cancelled_from_the_page_of_the_queue() {
    let server = Server::start_with(&["--threads", "1", TRUSTED[0], TRUSTED[1]]);
    let browser = Browser::start();
    let _gate = Gate::on(&server);
    let challenge = challenge_with_baseline(&server, "pta");
    server.submit(&HELD.replace("Asleep", "<b>Asleep</b>"));
    enter(&server, &challenge, "held");
    let cover = start_slow_cover(&server);
    browser.open(&format!("{}/queue", server.url));
    browser.wait_for_text("#jobs", "<b>Asleep</b>");
    browser.inspect("queue-jobs");
    browser.click("#covers-1 button");
    server.wait_until(&cover, |state| state["status"] == "cancelled");
    browser.wait_for_text("#jobs", "0 of 3 instances");
    assert_eq!(browser.console_errors(), [""; 0]);
}
