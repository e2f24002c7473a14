//! Random specs over all that a server offers, spelled in the many ways that people do.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::support::{FILE_PROTOCOL, Server};

const LOG: &str = "open close\nopen read close\nopen write close\nopen read write close\n";
const MACHINE: &str = r#"digraph { __start0 -> s; s -> t [label="a/x"]; t -> s [label="a/y"] }"#;
const NAMES: [&str; 5] =
    ["plain", " spaces at its ends ", "<b>\"&amp;'`", "é 中 = 1,000", "a+b%20c"];
const OWN_CLASSES: [&str; 5] = [
    "shallow:like=G,max_depth=3",
    "A:max_depth=2..3",
    "B: objects = 2|3",
    "flat:call=0.5,list=0.5,max_depth=3",
    " C ",
];

pub struct SpecDrawer {
    random: ChaCha8Rng,
    /// The server's catalogue, with the uploaded programs in its lists.
    catalogue: Value,
}

impl SpecDrawer {
    /// Gives the server library items, and two versions of a miner, a learner and an oracle.
    pub fn new(server: &Server) -> Self {
        for (name, text) in [("f.dot", FILE_PROTOCOL), ("m.dot", MACHINE), ("a.txt", LOG)] {
            server.add_item(name, text);
        }
        server.add_item("b.txt", &LOG.replace("write", "read read"));
        let mut catalogue = server.get("/api/v1/catalogue").json();
        let parameter = json!({"name": "depth", "default": 2, "min": 0, "max": 9, "whole": true});
        for kind in ["miner", "learner", "oracle"] {
            let name = format!("own-{kind}");
            let manifest =
                format!("kind = '{kind}'\nparameters.depth = {{ default = 2, min = 0 }}");
            let mut spellings = vec![json!(name)];
            for content in [b"\x7fELF 1", b"\x7fELF 2"] {
                let parts =
                    [(&*format!("files:{name}"), &content[..]), ("manifest", manifest.as_bytes())];
                let uploaded = server.upload("/api/v1/miners", &parts).expect(201, "");
                spellings.push(uploaded.json()["miner"].take());
            }
            let entries =
                spellings.iter().map(|name| json!({"name": name, "parameters": [parameter]}));
            catalogue[format!("{kind}s")].as_array_mut().unwrap().extend(entries);
        }
        Self { random: ChaCha8Rng::seed_from_u64(1), catalogue }
    }

    fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.random).unwrap().clone()
    }

    fn some_of<T: Clone>(&mut self, choices: &[T], least: usize, most: usize) -> Vec<T> {
        let mut all = choices.to_vec();
        all.shuffle(&mut self.random);
        all.truncate(self.random.random_range(least..=most));
        all
    }

    /// The default in some spelling, another value, or a sweep.
    fn value(&mut self, parameter: &Value, may_sweep: bool) -> String {
        if let Some(default) = parameter["default_text"].as_str() {
            return self.one_of(&[default, "->", "a b", "0", "x:y"]).to_owned();
        }
        let [least, default, most] =
            ["min", "default", "max"].map(|it| parameter[it].as_f64().unwrap());
        let next = if parameter["whole"] == true { least + 1.0 } else { most / 2.0 };
        let spellings = [
            format!("{default}"),
            format!("{default:.2}"),
            format!("{least}"),
            format!("{next}"),
            format!("{next}|{least}"),
            format!("{least} | {next}"),
            format!("{least}..{next}/{}", next - least),
        ];
        self.one_of(&spellings[..if may_sweep { 7 } else { 4 }])
    }

    fn settings(&mut self, parameters: &Value, may_sweep: bool) -> Vec<String> {
        let chosen = self.some_of(parameters.as_array().map_or(&[], |all| &all[..]), 0, 2);
        let setting = |parameter: &Value| {
            let sign = self.one_of(&["=", "=", " = "]);
            format!(
                "{}{sign}{}",
                parameter["name"].as_str().unwrap(),
                self.value(parameter, may_sweep)
            )
        };
        chosen.iter().map(setting).collect()
    }

    /// Entries of one of the catalogue's lists. Some kinds come twice, and not next to each other.
    fn entries(&mut self, list: &str, shared: &str, most: usize) -> Vec<String> {
        let shared = self.catalogue[shared].clone();
        let of_all = self.random.random_bool(0.6).then(|| self.settings(&shared, true));
        let mut kinds = self.some_of(&self.catalogue[list].as_array().unwrap().clone(), 1, most);
        kinds.extend(self.random.random_bool(0.4).then(|| kinds[0].clone()));
        let mut entries = Vec::new();
        for kind in kinds {
            let mut settings = self.settings(&kind["parameters"], list != "measures");
            settings.extend(of_all.clone().unwrap_or_else(|| self.settings(&shared, true)));
            settings.shuffle(&mut self.random);
            let name = kind["name"].as_str().unwrap();
            let entry = format!("{name}:{}", settings.join(self.one_of(&[",", ", "])));
            let entry = entry.trim_end_matches(':').to_owned();
            entries.extend((!entries.contains(&entry)).then_some(entry));
        }
        entries
    }

    fn classes(&mut self) -> Vec<String> {
        let mut classes =
            Vec::from_iter(self.some_of(&["A", "B", "D", "G"], 0, 2).into_iter().map(String::from));
        classes.extend(self.some_of(&OWN_CLASSES, 0, 1).into_iter().map(String::from));
        for list in ["machines", "other_classes"] {
            if self.random.random_bool(0.25) {
                classes.extend(self.entries(list, "", 1));
            }
        }
        classes.shuffle(&mut self.random);
        classes
    }

    fn systems(&mut self, has_learners: bool) -> Vec<Value> {
        let name = self.one_of(&NAMES);
        let all = [
            json!("library:1"),
            json!("library:2"),
            json!("suite:protocols/tcp"),
            json!("suite:protocols/iterator"),
            json!("library:3"),
            json!("library:4"),
            json!({"name": name, "traces": "library:3", "reference": "library:1", "labels": "shared"}),
            json!({"traces": "library:4", "test": "library:3"}),
        ];
        let mut systems = self.some_of(if has_learners { &all[..4] } else { &all }, 0, 3);
        systems.extend(self.random.random_bool(0.05).then(|| json!("suite:protocols")));
        systems
    }

    pub fn spec(&mut self) -> Value {
        let has_learners = self.random.random_bool(0.35);
        let mut spec = json!({"classes": self.classes(), "systems": self.systems(has_learners)});
        let seconds = self.one_of(&[0.001, 0.1 + 0.2, 60.0, 1500.5]);
        let mut optional = json!({
            "name": self.one_of(&NAMES),
            "seed": self.one_of(&[0, 7, i64::MAX]),
            "programs": self.one_of(&[1, 2, 100, 1000]),
            "measures": self.entries("measures", "", 2),
            "max_length": self.one_of(&[30, 100, 1000]),
            "limits": {"seconds": seconds, "megabytes": self.one_of(&[1, 1024, 2500])},
        });
        if has_learners {
            spec["learners"] = self.entries("learners", "", 3).into();
            optional["oracles"] = self.entries("oracles", "oracle_parameters", 2).into();
        } else {
            spec["miners"] = self.entries("miners", "", 4).into();
            optional["strategies"] = self.entries("strategies", "strategy_parameters", 2).into();
            optional["traces"] = self.some_of(&[2, 100, 500], 1, 3).into();
            optional["folds"] = self.one_of(&[2, 3, 10]).into();
        }
        for (key, value) in optional.as_object().unwrap() {
            if self.random.random_bool(0.7) {
                spec[key] = value.clone();
            }
        }
        spec
    }
}
