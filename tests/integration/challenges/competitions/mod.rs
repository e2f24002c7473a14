//! Competitions.

mod browser;
mod deadline;
mod making;
mod ranking;

use std::fmt::Write;

use serde_json::{Value, json};

use super::learners::{bare_server, make};
use crate::support::{Client, Reply, Server, zip};

pub const FAR_OFF: &str = "2100-01-01T12:00:00Z";
pub const CHALLENGE: &str = "/api/v1/challenges/1";
/// No program has its label, so it scores 0.
const USELESS: &str = "digraph { __start0 -> a; a -> b [label=x]; b [shape=doublecircle] }";

/// Challenge 1 is a published competition of `teacher`, with 5 practice instances and then 12
/// final ones. Its baseline `pta` is submission 1.
pub struct Class {
    pub server: Server,
    pub teacher: Client,
    pub ada: Client,
    pub bob: Client,
}

/// `terms` are those beside the deadline and the number of final instances.
pub fn competition(mut terms: Value) -> Value {
    terms["deadline"] = FAR_OFF.into();
    terms["final_programs"] = 12.into();
    let spec = json!({"classes": ["small:like=A,max_depth=2"], "programs": 5, "traces": [20],
                      "strategies": ["uniform"], "miners": ["pta"]});
    json!({"spec": spec, "competition": terms})
}

impl Class {
    pub fn new(terms: Value) -> Self {
        Self::with(&competition(terms))
    }

    pub fn with(challenge: &Value) -> Self {
        let server = bare_server(&["--accounts", "--uploaded-miners", "trusted"]);
        let [teacher, ada, bob] = ["teacher", "ada", "bob"].map(|name| server.user(name));
        make(&teacher, challenge);
        teacher.post(&format!("{CHALLENGE}/publish"), "").expect(204, "");
        Self { server, teacher, ada, bob }
    }

    /// Call it after a restart, which changes the port.
    pub fn reconnect(&mut self) {
        for client in [&mut self.teacher, &mut self.ada, &mut self.bob] {
            client.url.clone_from(&self.server.url);
        }
    }
}

/// Gives the phase that it then has.
pub fn end_now(owner: &Client) -> Value {
    let reply = owner.post(&format!("{CHALLENGE}/competition"), r#"{"deadline": "now"}"#);
    reply.expect(200, "").json()["competition"]["phase"].take()
}

/// An automaton that accepts just these traces, as the baseline's does.
fn memorised(traces: &[Vec<String>]) -> String {
    let mut dot = "digraph { __start0 -> s; ".to_owned();
    for (number, trace) in traces.iter().enumerate() {
        let mut from = "s".to_owned();
        for (step, label) in trace.iter().enumerate() {
            let to = format!("s{number}_{step}");
            write!(dot, "{from} -> {to} [label={label:?}]; ").unwrap();
            from = to;
        }
        write!(dot, "{from} [shape=doublecircle]; ").unwrap();
    }
    dot + "}"
}

/// A zip with the baseline's models for the stages that are named, and useless ones for the rest.
pub fn models(client: &Client, good_in: &[&str]) -> Vec<u8> {
    let kit = client.get(&format!("{CHALLENGE}/traces.zip")).unzipped();
    let challenge = client.get(CHALLENGE).json();
    let model = |instance: &Value| {
        let name = instance["name"].as_str().unwrap();
        let traces = kit.iter().find(|file| file.path == format!("json/{name}.json")).unwrap();
        let text = match good_in.contains(&instance["stage"].as_str().unwrap()) {
            true => memorised(&serde_json::from_slice::<Vec<_>>(&traces.bytes).unwrap()),
            false => USELESS.to_owned(),
        };
        (format!("{name}.dot"), text)
    };
    let files = Vec::from_iter(challenge["instances"].as_array().unwrap().iter().map(model));
    zip(&Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.as_str()))))
}

pub fn upload(client: &Client, name: &str, zip: &[u8]) -> Reply {
    let parts = [("name", name.as_bytes()), ("files:models.zip", zip)];
    client.upload(&format!("{CHALLENGE}/submissions"), &parts)
}

/// Uploads [`models`], and gives the entry's address in the API.
pub fn enter(client: &Client, name: &str, good_in: &[&str]) -> String {
    upload(client, name, &models(client, good_in)).expect(201, "").header("location").to_owned()
}

/// One field of each item in one of the challenge's lists.
pub fn column(client: &Client, list: &str, field: &str) -> Value {
    let page = client.get(&format!("{CHALLENGE}/{list}")).expect(200, "").json();
    page["items"].as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}
