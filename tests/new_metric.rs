//! A metric that is added in one file reaches every output.
//!
//! This file is that one file. It starts itself as minerbench with one more measure, in which lower
//! is better, and uses that program as a user would.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::Duration;

use minerbench::internals::parameters::{Description, Kind};
use minerbench::internals::scoring::{
    Better, Metric, MetricUnit, Scorer, ScorerInput, Scores, add_measure,
};
use minerbench::internals::stats::Averaging;
use minerbench::{Exhausted, Measure};
use serde_json::{Value, json};

static SURPLUS: Metric = Metric {
    name: "surplus",
    title: "surplus",
    abbreviation: "Surplus",
    unit: MetricUnit::Count,
    range: [0.0, f64::INFINITY],
    better: Better::Lower,
    failure: Some(f64::INFINITY),
    averaging: Averaging::Arithmetic,
};

static SIZE: Scorer = Scorer { metrics: &[&SURPLUS], version: 1, score };

fn score(input: &ScorerInput) -> Result<Scores, Exhausted> {
    let surplus = input.model.state_count().saturating_sub(input.reference.state_count());
    Ok(Scores::NONE.with(&SURPLUS, surplus as f64))
}

const KIND: Kind<Measure> = Kind {
    description: Description::new("size", "The states that the model has beyond the reference's"),
    build: |_| Measure::Scorer(&SIZE),
};

/// Cargo sets it for a test. Whatever the test starts lacks it, as do the helpers that a server
/// starts with an empty environment, so none of them runs the test again.
const SET_BY_CARGO: &str = "CARGO_MANIFEST_DIR";

fn main() -> ExitCode {
    if std::env::var_os(SET_BY_CARGO).is_none() {
        add_measure(KIND);
        return minerbench::main();
    }
    let folder = tempfile::tempdir().unwrap();
    let results = it_reaches_the_files_of_a_run(folder.path());
    it_is_tested_with_lower_as_better(folder.path());
    let server = Server::start(folder.path());
    it_is_stored_by_a_server(&server, &results);
    it_orders_a_leaderboard(&server);
    println!("a new metric reaches every output ... ok");
    ExitCode::SUCCESS
}

/// The one state of `ktail:k=0` is never a surplus, and the prefix tree has many.
fn spec() -> Value {
    json!({"classes": ["G"], "programs": 12, "traces": [20], "miners": ["pta", "ktail:k=0"],
           "measures": ["size"]})
}

fn minerbench(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env_remove(SET_BY_CARGO).current_dir(folder).args(arguments.split(' '));
    command
}

fn output_of(folder: &Path, arguments: &str) -> String {
    let output = minerbench(folder, arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn column(csv: &str, name: &str) -> Vec<f64> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let place = reader.headers().unwrap().iter().position(|heading| heading == name).unwrap();
    reader.records().map(|record| record.unwrap()[place].parse().unwrap()).collect()
}

/// Gives the surplus of each trial.
fn it_reaches_the_files_of_a_run(folder: &Path) -> Vec<f64> {
    std::fs::write(folder.join("spec.json"), spec().to_string()).unwrap();
    assert!(output_of(folder, "run spec.json --out out").starts_with("Mean surplus over 12"));
    let read = |name: &str| std::fs::read_to_string(folder.join("out").join(name)).unwrap();
    let results = column(&read("results.csv"), "surplus");
    let mean_of_tree = results.iter().step_by(2).sum::<f64>() / 12.0;
    for means in [column(&read("summary.csv"), "surplus"), column(&read("scores.csv"), "Surplus")] {
        assert!((means[0] - mean_of_tree).abs() < 1e-9 && means[0] > 1.0 && means[1] == 0.0);
    }
    assert!(read("report.html").contains("For surplus, lower is better."));
    assert!(read("f1.svg").contains("Surplus (lower is better)"));
    assert!(!folder.join("out/precision-recall.svg").exists());
    assert!(output_of(folder, "replay out").contains("the same numbers"));
    results
}

fn it_is_tested_with_lower_as_better(folder: &Path) {
    let report: Value = serde_json::from_str(&output_of(folder, "report out --json")).unwrap();
    assert_eq!([&report["metric"], &report["better"]], ["surplus", "lower"]);
    assert_eq!(report["findings"][0], "ktail:k=0 has the lowest mean surplus, 0.0.");
    let pair = &report["pairs"][0];
    assert_eq!([&pair["miner"], &pair["better"]], ["ktail:k=0", "ktail:k=0"]);
    assert!(pair["losses"] == 0 && pair["difference"].as_f64().unwrap() < 0.0, "{pair}");
    output_of(folder, "report out --out compared");
    let duel = std::fs::read_to_string(folder.join("compared/head-to-head.svg")).unwrap();
    assert!(duel.contains("below the diagonal") && duel.contains("tied, 0 lost"), "{duel}");
    assert!(output_of(folder, "advise out").contains("ktail:k=0 has the lowest mean surplus"));
}

fn it_is_stored_by_a_server(server: &Server, expected: &[f64]) {
    server.post("/api/v1/experiments", &spec());
    while server.json("/api/v1/experiments/1")["status"] != "done" {
        std::thread::sleep(Duration::from_millis(50));
    }
    assert_eq!(column(&server.get("/api/v1/experiments/1/results.csv"), "surplus"), expected);
    for page in ["/experiments/1", "/experiments/1/trials", "/experiments/1/trials/0"] {
        assert!(server.get(page).contains("Surplus"), "{page}");
    }
    assert!(server.get("/compare?experiments=1").contains("lowest mean surplus"));
}

/// The tree is the earlier baseline, and the submission without models the earliest of its kind, so
/// an order by age would be another.
fn it_orders_a_leaderboard(server: &Server) {
    let challenge = server.post("/api/v1/challenges", &json!({"spec": spec(), "hidden": false}));
    let id = &challenge["id"];
    let small = "digraph { __start0 -> a; a [shape=doublecircle] }";
    let submission = |name: &str, count: usize| {
        let models = (1..=count).map(|at| (format!("instance-{at:02}.dot"), json!(small)));
        json!({"challenge": id, "name": name, "models": serde_json::Map::from_iter(models)})
    };
    let submissions = [submission("lacking", 11), submission("whole", 12)];
    server.post("/api/v1/batches", &json!({"submissions": submissions}));
    let board = server.json(&format!("/api/v1/challenges/{id}/leaderboard"))["items"].take();
    let lines = board.as_array().unwrap();
    let names = Vec::from_iter(lines.iter().map(|line| line["name"].as_str().unwrap()));
    assert!(
        names[0].starts_with("ktail:k=0") && names[1..] == ["whole", "pta", "lacking"],
        "{names:?}"
    );
    let mean = |place: usize| &lines[place]["overall"]["metrics"][0]["mean"];
    assert!(*mean(0) == 0.0 && mean(2).as_f64() > Some(1.0) && mean(3).is_null(), "{board}");
    assert!(lines[0]["overall"]["f1"].is_null());
    let page = server.get(&format!("/challenges/{id}"));
    assert!(page.contains("The lowest mean surplus leads") && page.contains("<strong>∞</strong>"));
    assert!(server.get(&format!("/submissions/{}", lines[2]["id"])).contains("Mean surplus"));
    assert!(server.get(&format!("/compare?challenge={id}")).contains("lowest mean surplus"));
}

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(folder: &Path) -> Self {
        let mut command = minerbench(folder, "serve --listen 127.0.0.1:0");
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.as_mut().unwrap()).lines();
        let line = lines.next().unwrap().unwrap();
        let address = line.strip_prefix("minerbench is at ").unwrap().to_owned();
        Self { address, process }
    }

    fn get(&self, path: &str) -> String {
        let mut reply = ureq::get(format!("{}{path}", self.address)).call().unwrap();
        reply.body_mut().read_to_string().unwrap()
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.get(path)).unwrap()
    }

    fn post(&self, path: &str, body: &Value) -> Value {
        let request = ureq::post(format!("{}{path}", self.address));
        let mut reply = request.content_type("application/json").send(body.to_string()).unwrap();
        serde_json::from_str(&reply.body_mut().read_to_string().unwrap()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
