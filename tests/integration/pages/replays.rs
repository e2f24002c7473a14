//! A replay runs what its bundle has, and lists say what it found.

use minerbench::internals::archive::pack;
use serde_json::Value;

use crate::support::{Server, records};

/// The bundle of an experiment with ten trials, with its lines of results changed.
fn bundle(server: &Server, change: impl Fn(usize, &str) -> Option<String>) -> Vec<u8> {
    let mut files = server.get("/api/v1/experiments/1/bundle.zip").unzipped();
    let results = files.iter_mut().find(|file| file.path == "results.csv").unwrap();
    let text = String::from_utf8(results.bytes.clone()).unwrap();
    let mut lines = text.split_inclusive('\n');
    let header = lines.next().unwrap().to_owned();
    let rows = lines.enumerate().filter_map(|(trial, line)| change(trial, line));
    results.bytes = (header + &String::from_iter(rows)).into_bytes();
    pack(files).unwrap()
}

fn server() -> Server {
    let server = Server::start();
    server.results(&server.submit("classes=['A']\nprograms=5\nminers=['pta','ktail']"));
    server
}

fn replay(server: &Server, bundle: &[u8]) -> Value {
    let started = server.upload("/api/v1/replays", &[("files:b.zip", bundle)]).expect(202, "");
    server.ended(started.header("location"))
}

#[test]
fn a_replay_runs_only_the_trials_that_its_bundle_has() {
    let server = server();
    let kept = [1, 2, 6, 8];
    let partial = bundle(&server, |trial, line| kept.contains(&trial).then(|| line.to_owned()));
    let replayed = replay(&server, &partial);
    assert_eq!([&replayed["completed"], &replayed["total"]], [4, 4]);
    let rows = records(&server.results("/api/v1/experiments/2"));
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["trial"])), ["1", "2", "6", "8"]);
    let page = server.get("/api/v1/experiments/2/results?limit=3").json();
    assert_eq!(page["next"], 7);

    let note = "only 4 of the 10 trials that its spec plans, so the others were not run";
    let shown = server.get("/experiments/2").expect(200, "same numbers in the bundle");
    assert!(!shown.expect(200, note).text.contains("Resume"));
    server.get("/compare?experiments=2").expect(200, "");

    server.workspace.write("b.zip", &partial);
    assert!(server.workspace.ok("replay b.zip").contains(note));
}

#[test]
fn lists_mark_a_replay_and_never_call_one_that_differed_done() {
    let server = server();
    replay(&server, &bundle(&server, |_, line| Some(line.to_owned())));
    replay(&server, &bundle(&server, |_, line| Some(line.replacen(",true,", ",false,", 1))));
    // A list does not wait long for a verdict.
    for id in [2, 3] {
        server.get(&format!("/api/v1/experiments/{id}/replay")).expect(200, "same");
    }
    for list in ["/", "/experiments"] {
        let page = server.get(list).text;
        let marks = |id: u32| {
            let row = page.split_once(&format!("id=\"experiment-{id}\"")).unwrap().1;
            let badges = row.split("</tr>").next().unwrap().split("class=\"status ").skip(1);
            Vec::from_iter(badges.map(|badge| badge.split(['>', '<']).nth(1).unwrap()))
        };
        assert_eq!(marks(1), ["done"]);
        assert_eq!(marks(2), ["done", "replay, same numbers"]);
        assert_eq!(marks(3), ["replay, other numbers"]);
    }
    server.get("/compare").expect(200, "replay, other numbers");
    assert!(!server.get("/experiments/3").text.contains("status done"));
}
