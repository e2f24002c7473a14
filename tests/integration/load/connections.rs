use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::process::{Command, Stdio};

use super::{begin, post_head, rest_of};
use crate::support::services::Process;
use crate::support::{Client, PROGRAM, Server, Workspace, eventually};

#[test]
fn a_client_that_sends_nothing_more_is_timed_out() {
    let server = Server::start_with(&["--client-timeout", "1"]);
    let unfinished = ["", "GET / HTTP/1.1\r\nHost: loc"].map(|start| begin(&server, start));
    let idle = begin(&server, "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n");
    let upload = begin(&server, post_head("/api/v1/mine", 100) + "a b");
    assert_eq!(unfinished.map(rest_of), ["", ""]);
    assert!(rest_of(idle).ends_with("ok\n"));
    let answer = rest_of(upload);
    assert!(answer.contains("408") && answer.contains("came for 1 s"), "{answer}");
}

#[test]
fn a_client_that_takes_nothing_of_its_answer_is_timed_out() {
    let server = Server::start_with(&["--client-timeout", "1"]);
    let request = "GET /static/vendor/viz/viz.js HTTP/1.1\r\nHost: localhost\r\n\r\n";
    // Together the answers are more than the system buffers.
    let mut reader = begin(&server, request.repeat(100));
    reader.set_nonblocking(true).unwrap();
    let is_closed = |error: &std::io::Error| error.kind() != ErrorKind::WouldBlock;
    eventually("the end of the connection", || reader.write(b"\r\n").err().filter(is_closed));
}

#[test]
fn stalled_clients_make_room_when_there_are_more_than_files() {
    let workspace = Workspace::new();
    let script = r#"ulimit -n 192 && exec "$0" serve --listen 127.0.0.1:0 --client-timeout 9999"#;
    let mut command = Command::new("sh");
    command.args(["-c", script, PROGRAM]).current_dir(workspace.path("")).stdout(Stdio::piped());
    let mut process = Process(command.env_remove("MINERBENCH_DATABASE").spawn().unwrap());
    let greeting =
        BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let server = Client::at(greeting.rsplit(' ').next().unwrap());
    let starts = ["GET / HT".to_owned(), post_head("/api/v1/mine", 100)];
    let _stalled = Vec::from_iter(starts.iter().cycle().take(200).map(|it| begin(&server, it)));
    server.get("/healthz").expect(200, "ok");
    server.get("/explore/program").expect(200, "Program");
}

#[test]
fn a_large_upload_and_a_large_answer_arrive_whole() {
    let server = Server::start();
    let log = String::from_iter((0..6000).map(|number| format!("a {number:0>900} b\n")));
    let item = server.add_item("long.txt", &log);
    let copy = server.get(&format!("/api/v1/library/{}/as/lines", item["id"])).expect(200, "");
    assert_eq!(copy.header("content-length"), log.len().to_string());
    assert!(copy.text == log);
}

#[test]
fn a_client_that_sends_all_of_a_refused_upload_before_it_reads_gets_the_answer() {
    let server = Server::start_with(&["--accounts"]);
    let body = "a".repeat(30_000_000);
    let answer = rest_of(begin(&server, post_head("/api/v1/mine", body.len()) + &body));
    assert!(answer.starts_with("HTTP/1.1 401"), "{answer}");
}
