use std::io::{Read, Write};
use std::net::TcpStream;

use flate2::Compression;
use flate2::write::GzEncoder;
use minerbench::Seed;

use super::{begin, post_head};
use crate::support::{Server, eventually};

/// The running one, and those that may wait.
const PLACES: usize = 65;

/// It takes all of a request's 30 seconds.
fn endless_mining(server: &Server) -> TcpStream {
    let mut stream = Seed::new(1).stream();
    let mut trace = || String::from_iter((0..40).map(|_| format!("l{} ", stream.below(4)))) + "\n";
    let log = String::from_iter((0..3000).map(|_| trace()));
    begin(server, post_head("/api/v1/mine?miner=sk-strings:k=12,s=1,either=1", log.len()) + &log)
}

/// The start of the answer, if one has come.
fn answer_to(mut stream: &TcpStream) -> Option<String> {
    let mut bytes = [0; 2000];
    stream.set_nonblocking(true).unwrap();
    let length = stream.read(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes[..length]).into_owned())
}

#[test]
fn heavy_requests_hold_up_no_page_and_end_when_their_clients_go() {
    let server = Server::start_with(&["--threads", "1", "--heavy-requests", "1"]);
    let experiment = server.submit("classes = ['A']\nprograms = 1\nminers = ['pta']");
    server.results(&experiment);
    let heavy = Vec::from_iter((0..=PLACES).map(|_| endless_mining(&server)));
    let refusal = eventually("a full queue", || heavy.iter().find_map(answer_to));
    assert!(refusal.starts_with("HTTP/1.1 503") && refusal.contains("retry-after: 5"), "{refusal}");

    for page in
        ["/explore/miner", "/experiments/1", "/experiments/1/trials/0", "/compare?experiments=1"]
    {
        server.get(page).expect(200, "");
    }
    for file in ["summary", "charts/f1", "report.html", "bundle.zip"] {
        server.get(&format!("{experiment}/{file}")).expect(200, "");
    }
    assert_eq!(heavy.iter().find_map(answer_to), None, "the pages came first");

    // Were they run to their ends, this would wait for half an hour.
    drop(heavy);
    let quick = || server.post("/api/v1/mine?miner=pta", "a b\n");
    eventually("a turn", || Some(quick()).filter(|reply| reply.status != 503))
        .expect(200, "digraph");
}

#[test]
fn a_small_gzip_that_would_take_gigabytes_to_read_is_refused() {
    let server = Server::start();
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(format!("case,activity{}\n1,a\n", ",".repeat(12_000_000)).as_bytes()).unwrap();
    let gzip = gzip.finish().unwrap();
    for (route, field) in [("mine", "files"), ("library", "files"), ("library/data-sets", "traces")]
    {
        let reply =
            server.upload(&format!("/api/v1/{route}"), &[(&format!("{field}:log.gz"), &gzip)]);
        reply.expect(422, "limit of 900 MB of memory");
    }
}
