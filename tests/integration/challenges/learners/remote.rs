//! A built-in learner as a client, which knows the machine only through the API.

use std::sync::{Arc, Mutex};

use minerbench::internals::learning::{BlackBox, Output, Outputs, Sul, Teacher, choose_learner};
use minerbench::{Alphabet, Budget, Content, Seed, Symbol, Target, write};
use serde_json::{Value, json};

use crate::support::{Client, Reply};

/// A client's entry, with the answer to its latest request.
#[derive(Clone)]
pub struct Entry {
    pub client: Client,
    pub state: Value,
}

impl Entry {
    pub fn begin(client: &Client, challenge: u64, name: &str) -> Self {
        let path = format!("/api/v1/challenges/{challenge}/clients");
        let state = client.post(&path, &json!({"name": name}).to_string()).expect(201, "").json();
        Self { client: client.clone(), state }
    }

    pub fn address(&self) -> String {
        format!("/api/v1/submissions/{}", self.state["id"])
    }

    pub fn inputs(&self) -> Vec<String> {
        serde_json::from_value(self.state["instance"]["inputs"].clone()).unwrap()
    }

    /// Sends a request in the current turn, and stays in that turn.
    pub fn attempt(&self, route: &str, mut body: Value) -> Reply {
        body["turn"] = self.state["turn"].clone();
        self.client.post(&format!("{}/client/{route}", self.address()), &body.to_string())
    }

    pub fn send(&mut self, route: &str, body: Value) -> &Value {
        self.state = self.attempt(route, body).expect(200, "").json();
        &self.state
    }

    pub fn report(&self) -> Value {
        self.client.get(&self.address()).expect(200, "").json()
    }

    /// Learns all instances that are left, and gives the report.
    pub fn finish(&mut self, learner: &str) -> Value {
        while self.state["instance"].is_object() {
            self.learn(learner);
        }
        self.report()
    }

    /// Learns one instance, and gives the accepted model in DOT.
    pub fn learn(&mut self, learner: &str) -> String {
        let inputs = Arc::new(Alphabet::from_iter(self.inputs()));
        let outputs = Outputs::default();
        let entry = Arc::new(Mutex::new(self.clone()));
        let system =
            System { entry: entry.clone(), inputs: inputs.clone(), outputs: outputs.clone() };
        let instances: Vec<Box<dyn Sul>> = vec![Box::new(system)];
        let budget = Budget::unlimited();
        let black_box = BlackBox { inputs: inputs.clone(), outputs: outputs.clone(), instances };
        let mut teacher = Teacher::new(black_box, &budget);
        let algorithm = choose_learner(learner).unwrap().value;
        let mut learner = algorithm.start(&teacher, Seed::new(1)).unwrap();
        loop {
            let model = learner.hypothesis(&mut teacher).unwrap().to_mealy(&inputs, &outputs);
            let dot = write(&Content::Mealy(model), Target::Dot).unwrap();
            self.state = entry.lock().unwrap().send("hypotheses", json!({"model": dot})).clone();
            if self.state["ended"].is_object() {
                return dot;
            }
            let labels = self.state["instance"]["counterexample"].as_array().unwrap();
            let word = labels.iter().map(|label| inputs.symbol(label.as_str().unwrap()).unwrap());
            learner.refine(&mut teacher, &Vec::from_iter(word)).unwrap();
        }
    }
}

struct System {
    entry: Arc<Mutex<Entry>>,
    inputs: Arc<Alphabet>,
    outputs: Outputs,
}

impl System {
    fn ask(&self, word: &[Symbol], go_on: bool) -> Vec<Output> {
        let body = json!({"queries": [self.inputs.spell(word)], "go_on": go_on});
        let answers = self.entry.lock().unwrap().send("queries", body)["outputs"][0].clone();
        let labels = answers.as_array().unwrap().iter();
        labels.map(|label| self.outputs.intern(label.as_str().unwrap())).collect()
    }
}

impl Sul for System {
    fn reset(&mut self) -> Result<(), String> {
        self.ask(&[], false);
        Ok(())
    }

    fn step(&mut self, input: Symbol) -> Result<Output, String> {
        Ok(self.ask(&[input], true)[0])
    }

    fn replay(&mut self, word: &[Symbol], outputs: &mut Vec<Output>) -> Result<usize, String> {
        outputs.extend(self.ask(word, false));
        Ok(0)
    }
}
