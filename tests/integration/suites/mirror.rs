//! A server on loopback that stands in for the one that publishes suites.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use minerbench::internals::suite::PublicFile;

#[derive(Clone)]
pub enum Answer {
    Whole(Vec<u8>),
    /// It announces all of the content, sends half, and hangs up.
    CutOff(Vec<u8>),
    Endless,
    Status(u16),
}

#[derive(Default)]
struct State {
    answers: HashMap<String, Answer>,
    asked: Vec<String>,
}

pub struct Mirror {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Mirror {
    /// At first it has no file.
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/mirror/", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        std::thread::spawn(move || {
            // A client may hang up at any time.
            listener.incoming().flatten().for_each(|stream| _ = respond(stream, &shared));
        });
        Self { url, state }
    }

    pub fn answer(&self, file: &PublicFile, answer: Answer) {
        let path = file.path.replace(' ', "%20");
        let path = format!("/mirror/{}/{}/{path}", file.repository, file.commit);
        self.state.lock().unwrap().answers.insert(path, answer);
    }

    /// The paths that were asked for since the last call.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().unwrap().asked)
    }
}

fn respond(mut stream: TcpStream, state: &Mutex<State>) -> std::io::Result<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
    let mut state = state.lock().unwrap();
    state.asked.push(path.to_owned());
    let answer = state.answers.get(path).cloned().unwrap_or(Answer::Status(404));
    drop(state);
    let (status, length, body) = match &answer {
        Answer::Whole(content) => (200, content.len(), &content[..]),
        Answer::CutOff(content) => (200, content.len(), &content[..content.len() / 2]),
        Answer::Endless => (200, usize::MAX / 2, &[][..]),
        Answer::Status(status) => (*status, 0, &[][..]),
    };
    write!(stream, "HTTP/1.1 {status} -\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n")?;
    stream.write_all(body)?;
    if matches!(answer, Answer::Endless) {
        loop {
            stream.write_all(&[b'x'; 4096])?;
        }
    }
    Ok(())
}
