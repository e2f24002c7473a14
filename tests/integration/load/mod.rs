//! A server under load, and behind a proxy. How fast it stays is for `benches/load.rs`.

mod connections;
mod database;
mod lanes;
mod proxy;

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::support::Client;

fn connect(server: &Client) -> TcpStream {
    TcpStream::connect(&server.url["http://".len()..]).unwrap()
}

/// Sends bytes that need not be a whole request, and leaves the connection open.
fn begin(server: &Client, request: impl AsRef<[u8]>) -> TcpStream {
    let mut stream = connect(server);
    stream.write_all(request.as_ref()).unwrap();
    stream
}

fn post_head(path: &str, length: usize) -> String {
    format!("POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n")
}

/// All that comes until the server closes the connection.
fn rest_of(mut stream: TcpStream) -> String {
    let mut bytes = Vec::new();
    // A reset ends it as well.
    _ = stream.read_to_end(&mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}
