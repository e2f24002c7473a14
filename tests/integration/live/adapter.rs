//! An adapter on a free loopback port that plays a model, and misbehaves on request.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use minerbench::Mealy;
use minerbench::{ReadOptions, read};

/// What is done instead of answering a step.
pub enum Fault {
    Say(String),
    Silence,
    HangUp,
}

/// Gets the inputs since the last reset, the new one included.
type Faults = dyn Fn(&[String]) -> Option<Fault> + Send + Sync;

pub struct Adapter {
    pub address: String,
    shared: Arc<Shared>,
}

struct Shared {
    name: String,
    model: Mealy,
    checkpoints: usize,
    faults: Box<Faults>,
    /// The inputs after each reset or restore, with those that led to the checkpoint.
    queries: Mutex<Vec<Vec<String>>>,
}

impl Adapter {
    pub fn start(dot: &str) -> Self {
        Self::start_with("test", dot, 0, |_| None)
    }

    pub fn start_with(
        name: &str,
        dot: &str,
        checkpoints: usize,
        faults: impl Fn(&[String]) -> Option<Fault> + Send + Sync + 'static,
    ) -> Self {
        let model = read(dot.as_bytes(), &ReadOptions::default()).unwrap().into_mealy().unwrap();
        let (name, model, faults) = (name.to_owned(), model.content, Box::new(faults));
        let shared =
            Arc::new(Shared { name, model, checkpoints, faults, queries: Mutex::default() });
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, all) = (format!("tcp://{}", listener.local_addr().unwrap()), shared.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = all.clone();
                std::thread::spawn(move || shared.serve(&stream));
            }
        });
        Self { address, shared }
    }

    pub fn queries(&self) -> Vec<Vec<String>> {
        self.shared.queries.lock().unwrap().clone()
    }
}

impl Shared {
    fn serve(&self, mut stream: &TcpStream) {
        let (model, mut saved) = (&self.model, HashMap::new());
        let (mut state, mut word, mut query) = (model.initial(), Vec::new(), 0);
        for request in BufReader::new(stream).lines().map_while(Result::ok) {
            let (verb, rest) = request.split_once(' ').unwrap_or((&request, ""));
            let mut answer = "ok".to_owned();
            match verb {
                "hello" => answer = self.greeting(),
                "save" => {
                    assert!(rest.parse::<usize>().unwrap() < self.checkpoints);
                    saved.insert(rest.to_owned(), (state, word.clone()));
                }
                "reset" | "restore" => {
                    let start = (model.initial(), Vec::new());
                    (state, word) = if verb == "reset" { start } else { saved[rest].clone() };
                    let mut queries = self.queries.lock().unwrap();
                    query = queries.len();
                    queries.push(word.clone());
                }
                "step" => {
                    word.push(rest.to_owned());
                    self.queries.lock().unwrap()[query].push(rest.to_owned());
                    let edge = model.step(state, model.inputs().symbol(rest).unwrap());
                    state = edge.map_or(state, |edge| edge.target);
                    answer = match ((self.faults)(&word), edge) {
                        (Some(Fault::Say(line)), _) => line,
                        (Some(Fault::Silence), _) => continue,
                        (Some(Fault::HangUp), _) => return,
                        (None, Some(e)) => format!("output {}", model.outputs().label(e.output)),
                        (None, None) => "none".to_owned(),
                    };
                }
                _ => panic!("the protocol has no request `{request}`"),
            }
            _ = stream.write_all(format!("{answer}\r\n").as_bytes());
        }
    }

    fn greeting(&self) -> String {
        let inputs = self.model.inputs().labels().map(|input| format!("input {input}\n"));
        let inputs = String::from_iter(inputs);
        format!("system {}\n{inputs}checkpoints {}\nready", self.name, self.checkpoints)
    }
}
