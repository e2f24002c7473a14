//! A program's start-up, apart from its mining.

use serde_json::{Value, json};

use super::python;
use crate::support::{Record, Server, Workspace};

/// It spends CPU time by its own clock, so a busy machine changes nothing. `before` is spent before
/// it opens its traces. It then sleeps, so that a supervisor that is slow to wake misses no work.
fn spending(before: f64, after: f64) -> String {
    python(&format!(
        "while time.process_time() < {before}: pass
open(sys.argv[1]).read()
time.sleep(0.5)
while time.process_time() < {before} + {after}: pass"
    ))
}

fn assert_parts(times: [f64; 3], least_startup: f64, least_mining: f64) {
    let [all, startup, mining] = times;
    assert!(startup >= least_startup && mining >= least_mining, "{times:?}");
    assert!((startup + mining - all).abs() < 1e-9, "{times:?}");
}

const TIMES: [&str; 3] = ["cpu_seconds", "startup_seconds", "mining_seconds"];

fn times_of(report: &Value, miner: &str) -> [f64; 3] {
    let standing = report["miners"].as_array().unwrap().iter().find(|it| it["miner"] == miner);
    TIMES.map(|name| standing.unwrap()[name].as_f64().unwrap())
}

#[test]
#[ignore = "needs python3"]
fn a_command_starts_up_until_any_of_its_processes_opens_the_traces() {
    let shell = Workspace::new();
    shell.write("spec.toml", "classes=['A']\nprograms=1\ntraces=[5,9]\nminers=['pta']");
    shell.write("slow.py", spending(0.4, 0.2));
    shell.write("wrapper.sh", "python3 slow.py \"$@\"\nexit 0");
    shell.write("blind.py", python(""));
    let commands = ["--command", "slow=sh wrapper.sh", "--command", "blind=python3 blind.py"];
    let words = [&["run", "spec.toml", "--out", "out"], &commands[..]].concat();
    assert_eq!(shell.run_words(&words, "").status, 0);
    for file in ["out/results.csv", "out/summary.csv"] {
        let text = shell.read(file);
        let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize();
        let rows: Vec<Record> = rows.map(Result::unwrap).collect();
        let times = |row: &Record| TIMES.map(|name| row[name].parse::<f64>().unwrap());
        assert_eq!(times(&rows[0])[1..], [0.0, times(&rows[0])[0]]);
        assert_parts(times(&rows[1]), 0.4, 0.19);
        assert_eq!([&rows[2]["startup_seconds"], &rows[2]["mining_seconds"]], ["", ""]);
    }
    assert_parts(times_of(&shell.json("report out --json"), "slow"), 0.4, 0.19);
    assert!(shell.ok("report out --plot mining_seconds --out out").contains("Start-up ms"));
    let chart = shell.read("out/compared-curves_mining_seconds_traces.svg");
    assert!(chart.contains("Left out, for lack of mining time: blind."));
}

#[test]
#[ignore = "needs Landlock and python3"]
fn the_parts_of_an_uploaded_miners_time_are_stored_shown_and_bundled() {
    let server = Server::start();
    server.add_miner("slow.py", spending(0.3, 0.2));
    for miner in ["pta", "slow"] {
        let spec = json!({"classes": ["A"], "programs": 1, "miners": [miner]});
        server.results(&server.submit(&spec.to_string()));
    }
    let compared = server.get("/api/v1/comparison?experiments=1,2").json();
    let times = times_of(&compared, "slow");
    assert_parts(times, 0.3, 0.19);
    assert_eq!(times_of(&compared, "pta")[1], 0.0);
    let shown = format!("{:.2} ms", 1000.0 * times[1]);
    server.get("/experiments/2/trials/0").expect(200, &format!("start-up time {shown}"));
    server.get("/experiments/2/trials").expect(200, &format!("<td>{shown}</td>"));
    assert!(!server.get("/api/v1/experiments/1/results.csv").text.contains("mining_seconds"));
    let shell = Workspace::new();
    shell.write("bundle.zip", server.get("/api/v1/experiments/2/bundle.zip").bytes);
    assert_eq!(times_of(&shell.json("report bundle.zip --json"), "slow"), times);
}
