use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use crate::support::Server;

#[test]
fn a_foreign_host_header_is_refused_unless_it_is_allowed() {
    let server = Server::start_with(&["--allow-host", "bench.example"]);
    for path in ["/", "/healthz", "/api/v1/experiments", "/api/docs/", "/static/site.css"] {
        let status = |host| server.send("GET", path, &[("Host", host)], "").status;
        assert_eq!(
            [status("other.example"), status("localhost:1"), status("bench.example")],
            [403, 200, 200],
            "{path}"
        );
    }
}

#[test]
fn a_post_from_another_site_is_refused_and_starts_nothing() {
    let server = Server::start();
    for header in [
        ("Sec-Fetch-Site", "cross-site"),
        ("Sec-Fetch-Site", "same-site"),
        ("Origin", "http://other.example"),
        ("Origin", "null"),
    ] {
        for path in ["/examples/quick-tour", "/api/v1/experiments"] {
            let reply = server.send("POST", path, &[header], "");
            assert!(
                reply.status == 403 && reply.text.contains("nother site sent this request"),
                "{header:?} {path}"
            );
        }
    }
    assert_eq!(server.get("/api/v1/experiments").json()["items"], serde_json::json!([]));
    assert_eq!(
        server.send("POST", "/examples/quick-tour", &[("Origin", &server.url)], "").status,
        303
    );
}

#[test]
fn an_address_that_cannot_be_parsed_is_refused_with_its_place() {
    let server = Server::start();
    server.get("/api/v1/library/seven").expect(404, "nothing is at this address: ");
    server.get("/library/seven").expect(404, "seven");
    let problem = server.get("/api/v1/library?limit=many").expect(422, "limit: ").json();
    assert_eq!(problem["field"], "limit");
    let repeated = server.get("/api/v1/library?limit=1&limit=2").expect(422, "limit").json();
    assert!(repeated["field"].is_null(), "{repeated}");
}

#[test]
fn an_oversized_body_is_refused_before_it_is_sent() {
    let server = Server::start();
    for (path, limit) in [("/api/v1/experiments", "of 64 KB"), ("/experiments", "of 512 KB")] {
        let mut stream = TcpStream::connect(&server.url["http://".len()..]).unwrap();
        write!(
            stream,
            "POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\n"
        )
        .unwrap();
        let reply: Vec<_> = BufReader::new(stream).lines().map(Result::unwrap).collect();
        assert!(reply[0].contains("413") && reply.concat().contains(limit), "{reply:?}");
    }
}
