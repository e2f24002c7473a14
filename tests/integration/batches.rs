//! Many experiments in one request: their events, their rows, and retries.

use serde_json::{Value, json};

use crate::support::{FILE_PROTOCOL, Server, records};

const ROUTE: &str = "/api/v1/batches";

fn small(name: &str) -> Value {
    json!({"name": name, "classes": ["A", "B"], "programs": 5, "miners": ["pta", "ktail:k=2"], "measures": ["length", "walk"]})
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Reads the events to their end, and gives the last.
fn followed(server: &Server, address: &str) -> Value {
    let reply = server.get(&format!("{address}/events"));
    assert_eq!(reply.header("content-type"), "text/event-stream");
    serde_json::from_str(reply.text.split_once("event: end\ndata: ").unwrap().1).unwrap()
}

#[test]
fn a_batch_is_queued_once_followed_and_streamed() {
    let server = Server::start();
    let submissions = json!([{"challenge": 1, "miner": "ktail"}, {"challenge": 1, "name": "mine", "models": {"instance-001.dot": FILE_PROTOCOL}}]);
    let body = json!({"experiments": [small("one"), small("two")], "submissions": submissions})
        .to_string();
    let send = |body: &str| server.send("POST", ROUTE, &[("Idempotency-Key", "night")], body);
    let batch = send(&body).expect(202, "").header("location").to_owned();
    assert_eq!(send(&body).header("location"), batch);
    send(&body.replace("two", "three")).expect(422, "which has other content");
    assert_eq!(
        followed(&server, &batch),
        json!({"status": "done", "completed": 40, "failed": 0, "total": 40})
    );
    let state = server.get(&batch).json();
    assert_eq!(
        json!([
            state["experiments"][1]["name"],
            state["submissions"][0]["status"],
            state["submissions"][1]["name"]
        ]),
        json!(["two", "done", "mine"])
    );
    let rows = lines(&server.get(&format!("{batch}/results.jsonl")).text);
    assert_eq!(
        rows.iter().map(|row| row["experiment"].as_u64().unwrap()).collect::<Vec<_>>(),
        [[1; 40], [2; 40]].concat()
    );
    let listed = &server.get(ROUTE).json()["items"][0];
    assert_eq!(json!([listed["id"], listed["members"], listed["active"]]), json!([1, 4, 0]));
    server.send("DELETE", &batch, &[], "").expect(204, "");
    server.get("/api/v1/experiments/2").expect(404, "");
}

#[test]
fn a_batch_with_one_bad_member_queues_nothing() {
    let server = Server::start();
    for (body, field) in [
        (json!({}), "experiments"),
        (
            json!({"experiments": [small("a"), {"classes": ["A"], "miners": ["x"]}]}),
            "experiments[1].miners[0]",
        ),
        (json!({"experiments": [small("a"), {"seed": "x"}]}), "experiments[1].seed"),
        (json!({"experiments": [small("a")], "submissions": [{"challenge": 1}]}), "submissions[0]"),
        (json!({"experiments": vec![small("a"); 1001]}), "experiments"),
    ] {
        assert_eq!(server.post(ROUTE, &body.to_string()).expect(422, "").json()["field"], field);
    }
    let crowd = format!("{{\"experiments\": [{}{{}}]}}", "{},".repeat(200_000));
    server.post(ROUTE, &crowd).expect(422, "at most 200,000 values");
    assert_eq!(server.get("/api/v1/experiments").json()["items"], json!([]));
}

#[test]
fn a_refused_batch_spends_none_of_the_hourly_submissions() {
    let server = Server::start_with(&["--accounts"]);
    let (user, entry) = (server.user("ada"), json!({"challenge": 1, "miner": "pta"}));
    let send = |entries: Vec<Value>| user.post(ROUTE, &json!({"submissions": entries}).to_string());
    send(vec![entry.clone(); 31]).expect(422, "at most 30 submissions");
    send([vec![entry.clone(); 29], vec![json!({"challenge": 1})]].concat()).expect(422, "either");
    send(vec![entry; 30]).expect(202, "");
}

#[test]
fn a_filter_gives_the_same_rows_paged_and_streamed() {
    let server = Server::start();
    let experiment = server.submit(&small("a").to_string());
    let mut expected = records(&server.results(&experiment));
    expected.retain(|row| row["class"] == "B" && row["miner"] == "pta");
    let filter = "class=B&miner=pta&failed=false&outcome=scored&traces=100";
    assert_eq!(records(&server.get(&format!("{experiment}/results.csv?{filter}")).text), expected);
    server
        .get(&format!("{experiment}/results.csv?miners=pta"))
        .expect(422, "no parameter `miners`");
    server.get(&format!("{experiment}/results?traces=7")).expect(422, "no row can have 7");
    let (mut paged, mut cursor) = (Vec::new(), json!(0));
    while !cursor.is_null() {
        let mut page =
            server.get(&format!("{experiment}/results?{filter}&limit=2&cursor={cursor}")).json();
        assert!(page["items"].as_array().unwrap().len() <= 4);
        paged.append(page["items"].as_array_mut().unwrap());
        cursor = page["next"].take();
    }
    let mut streamed = lines(&server.get(&format!("{experiment}/results.jsonl?{filter}")).text);
    streamed.iter_mut().for_each(|row| _ = row.as_object_mut().unwrap().remove("experiment"));
    assert!(paged == streamed && paged.len() == expected.len());
    assert_eq!(
        server.get(&format!("{experiment}/results.csv?failed=true")).text.lines().count(),
        1
    );
    server
        .get(&format!("{experiment}/results.csv?miner=ktail"))
        .expect(422, "no row can have `ktail`");
}

#[test]
fn a_small_experiment_passes_many_huge_ones_which_are_then_cancelled() {
    let server = Server::start_with(&["--threads", "1"]);
    let huge = json!({"classes": ["G"], "programs": 1_000_000, "miners": ["ktail"]});
    let batch = server
        .post(ROUTE, &json!({"experiments": vec![huge; 40]}).to_string())
        .header("location")
        .to_owned();
    assert_eq!(followed(&server, &server.submit(&small("a").to_string()))["status"], "done");
    assert_eq!(server.post(&format!("{batch}/cancel"), "").json()["status"], "cancelled");
    assert_eq!(server.get("/api/v1/queue").json()["experiments"], 0);
}

#[test]
fn a_retry_runs_what_failed_or_is_missing_and_keeps_the_rest() {
    let server = Server::start_with(&["--threads", "1"]);
    let spec = "classes = ['E']\nprograms = 300\ntraces = [400]\nminers = ['pta', 'ktail']\nlimits.megabytes = 1";
    let experiment = server.submit(spec);
    server.wait_until(&experiment, |state| state["failed"].as_u64() > Some(0));
    assert_eq!(server.post(&format!("{experiment}/cancel"), "").json()["status"], "cancelled");
    let kept = server.get(&format!("{experiment}/results.csv?failed=false")).text;
    server.get(&format!("{experiment}/summary")).expect(200, "");
    server.get("/experiments/1").expect(200, "Resume");
    server.post(&format!("{experiment}/retry"), "").expect(200, "");
    let all = server.results(&experiment);
    // With their times, which a second run would change.
    assert!(kept.lines().all(|line| all.contains(line)));
    let again = server.submit(spec);
    assert!(records(&all) == records(&server.results(&again)));
    let summary = |address| records(&server.get(&format!("{address}/summary.csv")).text);
    assert_eq!(summary(&experiment), summary(&again));
}

#[test]
#[ignore = "needs python3"]
fn the_python_example_runs() {
    let server = Server::start_with(&["--accounts"]);
    server.user("ada");
    let mut python = std::process::Command::new("python3");
    python
        .arg("-B")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/client/seeds.py"))
        .arg(&server.url);
    let output = python
        .env("MINERBENCH_TOKEN", server.workspace.ok("user token ada").trim())
        .output()
        .unwrap();
    let (printed, errors) =
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert!(
        output.status.success() && printed.matches("over 5 seeds").count() == 6,
        "{printed}{errors}"
    );
}
