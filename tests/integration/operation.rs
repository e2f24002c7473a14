//! Backups, metrics, logs and stopping.

use crate::support::{FILE_PROTOCOL, PASSWORD, Server, Workspace};

const SPEC: &str = "systems = ['library:1']\nprograms = 600\ntraces = [3]\nminers = ['pta']";

/// Fills a server, moves its backup through each of `databases`, and looks at the last.
fn moves_whole(databases: &[Option<String>]) {
    let first = Server::start_on(None, &["--accounts", "--uploaded-miners", "trusted"]);
    let ada = first.user("ada");
    ada.add_item("é", FILE_PROTOCOL);
    let miner =
        format!("/api/v1/miners/{}/files.zip", ada.add_miner("own", b"\x7fELF\0\xff")["id"]);
    for spec in [SPEC, "classes = ['code-lock']\nprograms = 2\nlearners = ['kv']", SPEC] {
        ada.results(&ada.submit(spec));
    }
    ada.send("DELETE", "/api/v1/experiments/3", &[], "").expect(204, "");
    let challenge = r#"{"spec": {"classes": ["B"], "programs": 5, "miners": ["pta", "ktail"]}}"#;
    ada.post("/api/v1/challenges", challenge).expect(201, "");
    let paths = [
        "experiments",
        "experiments/1/results.csv",
        "experiments/2/results.csv",
        "library/1/as/json",
        "challenges/2/leaderboard",
        "submissions/1",
        "account",
    ];
    let paths: Vec<_> = paths.iter().map(|path| format!("/api/v1/{path}")).chain([miner]).collect();
    let state = |client: &crate::support::Client| {
        Vec::from_iter(paths.iter().map(|it| client.get(it).expect(200, "").bytes))
    };
    state(&ada);
    let (before, shelf) = (state(&ada), Workspace::new());
    let file = |number: usize| shelf.path(&number.to_string()).display().to_string();
    first.workspace.ok(&format!("backup {}", file(0)));
    assert!(first.workspace.run(&format!("backup {}", file(0))).stderr.contains("exists already"));
    for (number, database) in databases.iter().enumerate() {
        let mut next = Server::start_on(database.clone(), &["--accounts"]);
        let restore = format!("restore {}", file(number));
        assert!(next.workspace.run(&restore).stderr.contains("another minerbench server"));
        next.kill();
        next.workspace.ok(&restore);
        assert!(next.workspace.run(&restore).stderr.contains("only into an empty one"));
        next.restart();
        next.workspace.ok(&format!("backup {}", file(number + 1)));
        let ada = next.with_session(&next.post("/login", &format!("name=ada&password={PASSWORD}")));
        assert!(state(&ada) == before);
        assert_eq!(ada.submit(SPEC), "/api/v1/experiments/4");
    }
}

#[test]
fn a_backup_of_a_running_server_is_restored_whole() {
    moves_whole(&[None]);
    let shell = Workspace::new();
    shell.write("notes", "no backup");
    for (command, cause) in [
        ("restore notes", "is no backup"),
        ("backup b", "there is no database in"),
        ("--listen 127.0.0.1:0 --database mysql://a:hush@b/c", "expected a URL"),
    ] {
        let refused = shell.run(command);
        assert!(
            refused.status == 2
                && refused.stderr.contains(cause)
                && !refused.stderr.contains("hush"),
            "{}",
            refused.stderr
        );
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs PostgreSQL"]
fn data_moves_from_sqlite_to_postgresql_and_back() {
    let postgres = crate::support::services::Postgres::start();
    moves_whole(&[Some(crate::support::new_database(&postgres.url())), None]);
}

#[test]
fn metrics_count_the_stored_trials_and_only_users_see_the_queue() {
    let server = Server::start_with(&["--accounts"]);
    let ada = server.user("ada");
    ada.results(&ada.submit("classes = ['A']\nprograms = 7\nminers = ['pta']"));
    crate::support::eventually("the count", || {
        server.get("/metrics").text.contains("\nminerbench_trials_total 7\n").then_some(())
    });
    server.get("/api/v1/queue").expect(401, "");
    ada.get("/queue").expect(200, "in the server's own process");
}

#[cfg(unix)]
#[test]
fn a_server_that_is_told_to_stop_ends_well_and_logs_json() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let shell = Workspace::new();
    let mut command = shell.command();
    command.args(["--listen", "127.0.0.1:0", "--log", "json", "--uploaded-miners", "off"]);
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    crate::support::services::signal(&server, nix::sys::signal::Signal::SIGTERM);
    let output = server.wait_with_output().unwrap();
    let line: serde_json::Value = serde_json::from_slice(&output.stderr).unwrap();
    assert!(output.status.success() && line["message"] == "stopping");
    assert!(!shell.path("minerbench-data/minerbench.sqlite-wal").exists());
}

#[cfg(unix)]
#[test]
fn requests_are_logged_when_asked_for_and_without_their_queries() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let shell = Workspace::new();
    let mut command = shell.command();
    command.args("--listen 127.0.0.1:0 --log json --log-requests --uploaded-miners off".split(' '));
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut greeting = String::new();
    BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut greeting).unwrap();
    let url = greeting.split_whitespace().last().unwrap();
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let answer = agent.get(format!("{url}/static/site.css?key=hidden")).call().map(drop);
    crate::support::services::signal(&server, nix::sys::signal::Signal::SIGTERM);
    let log = String::from_utf8(server.wait_with_output().unwrap().stderr).unwrap();
    answer.unwrap();
    let line: serde_json::Value = serde_json::from_str(log.lines().next().unwrap()).unwrap();
    assert!(line["status"] == 200 && line["span"]["path"] == "/static/site.css", "{log}");
    assert!(!log.contains("hidden"), "{log}");
}

#[test]
fn data_is_compressed_but_pages_events_and_archives_are_not() {
    let server = Server::start();
    let experiment = server.submit("classes = ['A']\nprograms = 20\nminers = ['pta']");
    server.ended(&experiment);
    let packed = |path: &str| server.send("GET", path, &[("Accept-Encoding", "gzip")], "");
    for path in ["/static/site.css", &format!("{experiment}/results.csv")] {
        let reply = packed(path);
        assert_eq!(reply.header("content-encoding"), "gzip");
        let unpacked = std::io::read_to_string(flate2::read::GzDecoder::new(&reply.bytes[..]));
        assert_eq!(unpacked.unwrap(), server.get(path).text);
    }
    for path in ["/", &format!("{experiment}/events"), &format!("{experiment}/bundle.zip")] {
        let reply = packed(path).expect(200, "");
        assert!(!reply.headers.contains_key("content-encoding"), "{path}");
        assert_eq!(reply.header("x-content-type-options"), "nosniff");
    }
    let tag = packed("/static/site.css").header("etag").to_owned();
    server.send("GET", "/static/site.css", &[("If-None-Match", &tag)], "").expect(304, "");
}
