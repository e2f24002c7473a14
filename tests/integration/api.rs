use serde_json::{Value, json};

use crate::challenges::learners::remote::Entry;
use crate::challenges::learners::{make, small_spec};
use crate::support::{FILE_PROTOCOL, Server, records};

const SMALL: &str = r#"{"classes": ["B", "G"], "programs": 5, "miners": ["ktail:k=2"], "measures": ["length", "walk"]}"#;
const ENDLESS: &str = r#"{"classes": ["G"], "programs": 1000000, "miners": ["ktail"]}"#;

#[test]
fn one_spec_gives_the_same_scores_through_the_form_the_api_and_the_shell() {
    let spec = r#"
        name = "Three ways"
        seed = 7
        classes = ["B", "G", "mine:like=E,max_depth=5"]
        programs = 12
        strategies = ["uniform", "biased", "state-vector:x=0.5"]
        traces = [10, 40]
        miners = ["ktail:k=1", "ktail:k=3", "pta"]
        measures = ["length", "trace", "walk", "sampled:samples=30"]"#;
    let form = "name=Three+ways&seed=7&classes=B&classes=G&classes.more=mine%3Alike%3DE%2Cmax_depth%3D5&programs=12\
        &strategies=uniform&strategies=biased&strategies=state-vector&strategies.state-vector.x=0.5&traces=10%2C+40\
        &miners=ktail&miners.ktail.k=1%2C+3&miners=pta&measures=length&measures=trace&measures=walk&measures=sampled\
        &measures.sampled.samples=30&limits.seconds=60&limits.megabytes=1024";
    let mut expected = None;
    for flags in [&["--threads", "1"], &["--threads", "2"]] {
        let server = Server::start_with(flags);
        let shell = &server.workspace;
        shell.write("spec.toml", spec);
        shell.ok(&format!("run spec.toml --out out --threads {}", flags[1]));
        let files =
            [records(&shell.read("out/results.csv")), records(&shell.read("out/summary.csv"))];
        assert_eq!(files[0].len(), 3 * 12 * 3 * 2 * 3 * 4);
        assert_eq!(expected.get_or_insert_with(|| files.clone()), &files);
        let from_form = format!("/api/v1{}", server.post("/experiments", form).header("location"));
        for experiment in [from_form, server.submit(spec)] {
            assert_eq!(records(&server.results(&experiment)), files[0]);
            assert_eq!(records(&server.get(&format!("{experiment}/summary.csv")).text), files[1]);
            assert_eq!(
                server.get(&format!("{experiment}/spec.toml")).text,
                shell.read("out/spec.toml")
            );
        }
    }
}

#[test]
fn a_repeated_idempotency_key_starts_nothing_new() {
    let server = Server::start();
    let post =
        |key, spec| server.send("POST", "/api/v1/experiments", &[("Idempotency-Key", key)], spec);
    let replies: Vec<_> = std::thread::scope(|scope| {
        let racers: Vec<_> = (0..4).map(|_| scope.spawn(|| post("first", SMALL))).collect();
        racers.into_iter().map(|racer| racer.join().unwrap()).collect()
    });
    assert!(replies.iter().all(|reply| reply.status == 202 && reply.json()["id"] == 1));
    assert_eq!(post("first", SMALL).json()["id"], 1);
    assert_eq!(post("second", SMALL).json()["id"], 2);
    let swept = "classes=['G:max_depth=4..5']\nprograms=1\nminers=['pta']";
    assert_eq!([(); 2].map(|()| post("third", swept).json()["id"].take()), [3, 3]);
    let other_spec = post("first", ENDLESS);
    assert_eq!((other_spec.status, &other_spec.json()["field"]), (422, &json!("Idempotency-Key")));
}

#[test]
fn errors_are_problems_that_name_the_field() {
    let server = Server::start();
    let experiment = server.submit(SMALL);
    for (reply, status, field) in [
        (
            server.post("/api/v1/experiments", &SMALL.replace("k=2", "k=-1")),
            422,
            json!("miners[0]"),
        ),
        (
            server.post("/api/v1/experiments", &SMALL.replace("programs", "progams")),
            422,
            json!("progams"),
        ),
        (server.post("/api/v1/experiments", &SMALL.replace('5', "\"5\"")), 422, json!("programs")),
        (server.post("/api/v1/experiments", "{"), 422, Value::Null),
        (server.get("/api/v1/experiments?limit=many"), 422, json!("limit")),
        (server.get("/api/v1/experiments?limit=0"), 422, json!("limit")),
        (server.get(&format!("{experiment}/charts/f1?measure=2")), 422, json!("measure")),
        (server.get(&format!("{experiment}/charts/pie")), 404, Value::Null),
        (server.get(&format!("{experiment}/table?fromat=tex")), 422, json!("fromat")),
        (server.get(&format!("{experiment}/results.csv?limit=1")), 422, json!("limit")),
        (server.get(&format!("{experiment}/trials/{}", u64::MAX)), 404, Value::Null),
        (server.get("/api/v1/experiments/99"), 404, Value::Null),
        (server.get("/api/v1/nothing"), 404, Value::Null),
        (server.post("/api/v1/catalogue", ""), 405, Value::Null),
    ] {
        assert_eq!(reply.header("content-type"), "application/problem+json", "{}", reply.text);
        assert_eq!((reply.status, &reply.json()["field"]), (status, &field), "{}", reply.text);
        assert_ne!(reply.json()["detail"], "");
    }
}

#[test]
fn lists_are_paged() {
    let server = Server::start();
    let experiment = server.submit(SMALL);
    server.results(&experiment);
    server.post(&format!("{experiment}/run-again"), "");
    server.submit(SMALL);
    let follow = |path: &str, field: &str| {
        let (mut values, mut cursor) = (Vec::new(), String::new());
        loop {
            let page = server.get(&format!("{path}?limit=2{cursor}")).json();
            values.extend(
                page["items"].as_array().unwrap().iter().map(|item| item[field].as_u64().unwrap()),
            );
            let Some(next) = page["next"].as_u64() else { return values };
            cursor = format!("&cursor={next}");
        }
    };
    assert_eq!(follow("/api/v1/experiments", "id"), [3, 2, 1]);
    assert_eq!(
        follow(&format!("{experiment}/results"), "trial"),
        (0..20).map(|row| row / 2).collect::<Vec<_>>()
    );
}

#[test]
fn a_long_experiment_shows_progress_shares_the_threads_and_can_be_cancelled() {
    let server = Server::start_with(&["--threads", "1"]);
    let long = server.submit(ENDLESS);
    let running = server
        .wait_until(&long, |state| state["seconds_left"].is_number() && state["completed"] != 0);
    assert_eq!((&running["status"], &running["total"]), (&json!("running"), &json!(1_000_000)));
    assert!(server.get(&format!("{long}/summary")).json()["cells"][0]["f1"].is_number());
    assert_eq!(records(&server.results(&server.submit(SMALL))).len(), 20);

    let cancelled = server.post(&format!("{long}/cancel"), "").json();
    assert_eq!(cancelled["status"], "cancelled");
    server.results(&server.submit(SMALL));
    assert_eq!(server.get(&long).json()["completed"], cancelled["completed"]);
    assert_eq!(
        cancelled["completed"],
        records(&server.get(&format!("{long}/results.csv")).text).len()
    );
    assert_eq!(cancelled["completed"], server.get(&format!("{long}/summary")).json()["trials"]);

    assert_eq!(server.send("DELETE", &long, &[], "").status, 204);
    assert_eq!(server.get(&long).status, 404);
}

#[test]
fn slow_trials_are_stored_one_by_one_and_hold_up_no_other_experiment() {
    let server = Server::start_with(&["--threads", "1"]);
    let slow = server.submit(&ENDLESS.replace('}', r#", "measures": ["sampled:samples=30000"]}"#));
    let first = server.wait_until(&slow, |state| state["completed"] != 0);
    server.results(&server.submit(SMALL));
    assert!(
        first["completed"].as_u64() < Some(100) && server.get(&slow).json()["status"] == "running"
    );
}

#[test]
fn more_experiments_than_can_run_at_once_all_finish() {
    let server = Server::start();
    let experiments: Vec<_> = (0..40).map(|_| server.submit(SMALL)).collect();
    assert!(experiments.iter().all(|experiment| records(&server.results(experiment)).len() == 20));
}

#[test]
fn a_trials_files_give_its_score_again_in_the_shell() {
    let server = Server::start();
    let experiment = server.submit(SMALL);
    server.results(&experiment);
    for file in ["reference.dot", "model.dot", "traces.txt"] {
        server.workspace.write(file, server.get(&format!("{experiment}/trials/3/{file}")).text);
    }
    assert_eq!(
        server.workspace.ok("mine traces.txt --miner ktail:k=2"),
        server.workspace.read("model.dot")
    );
    let shell = server.workspace.json("score --reference reference.dot --model model.dot --json");
    let trial = server.get(&format!("{experiment}/trials/3")).json();
    assert!(
        (shell["f1"].as_f64().unwrap() - trial["results"][0]["f1"].as_f64().unwrap()).abs() < 1e-12
    );
    assert_eq!(
        shell["by_length"].as_array().unwrap().len(),
        trial["by_length"].as_array().unwrap().len()
    );
}

#[test]
fn the_openapi_document_is_whole_and_its_routes_answer() {
    let server = Server::start_with(&["--accounts", "--uploaded-miners", "trusted"]);
    let server = server.user("ada");
    // Only a sweep has curves.
    server.results(&server.submit(&SMALL.replace("k=2", "k=2..3")));
    server.add_item("file.dot", FILE_PROTOCOL);
    server.add_miner("native", b"\x7fELF");
    let batch = json!({"experiments": [{"classes": ["A"], "programs": 1, "miners": ["pta"]}]});
    server.post("/api/v1/batches", &batch.to_string()).expect(202, "");
    server.upload("/api/v1/covers", &[("example", b"true")]).expect(202, "");
    server.wait_until("/api/v1/covers/1", |cover| cover["status"] == "done");
    let z = &include_bytes!("../../examples/z/rename/before.tex")[..];
    server.ended(
        server.upload("/api/v1/refactorings", &[("before", z), ("after", z)]).header("location"),
    );
    let for_learners = make(&server, &json!({"spec": small_spec()}));
    let client = Entry::begin(&server, for_learners, "mine");
    let reply = server.get("/api/v1/openapi.json");
    let document = reply.json();
    for reference in reply.text.split("\"$ref\":\"#").skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(document.pointer(pointer).is_some(), "{pointer}");
    }
    let paths = document["paths"].as_object().unwrap();
    assert!(
        paths.contains_key("/api/v1/experiments/{id}/results.csv")
            && paths.contains_key("/healthz")
    );
    for (path, operation) in paths.iter().filter_map(|(path, item)| Some((path, item.get("get")?)))
    {
        let declared =
            operation["parameters"].as_array().into_iter().flatten().filter(|p| p["in"] == "path");
        assert_eq!(declared.count(), path.matches('{').count(), "{path}");
        let values = [
            ("{id}", "1"),
            ("{trial}", "0"),
            ("{chart}", "size"),
            ("{comparison_chart}", "heat-map"),
            ("{table}", "pairs"),
            ("{file}", "traces.txt"),
            ("{format}", "dot"),
            ("{starter}", "java.zip"),
            ("{coverage}", "state"),
            ("{suite}", "event"),
        ];
        let own_path = path.replace("{id}/client", &format!("{}/client", client.state["id"]));
        let filled = values.iter().fold(own_path, |path, (name, value)| path.replace(name, value));
        let query = if operation["tags"][0] == "comparisons" { "?experiments=1" } else { "" };
        let reply = server.get(&(filled + query));
        let kind = reply.header("content-type").split(';').next().unwrap();
        assert!(
            operation["responses"][reply.status.to_string()]["content"][kind].is_object(),
            "{path}: {}",
            reply.text
        );
    }
}
