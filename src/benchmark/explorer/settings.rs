//! All that can be set in the explorer. What differs from its default is a view's URL.

use std::collections::BTreeMap;

use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::base::parameters::Kind as Entry;
use crate::benchmark::experiment::MACHINES;
use crate::learning::{LEARNERS, ORACLES};
use crate::mining::miners::MINERS;
use crate::mining::programs::{PRESETS, STRATEGIES};

/// A program travels in the URL.
pub const MAX_CODE_BYTES: usize = 6000;
/// These follow the order of a class's probabilities.
pub const WEIGHTS: [&str; 6] = ["list", "alt", "opt", "loop", "call", "existing"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Program,
    Strategies,
    Miner,
    Merges,
    Write,
    Learner,
}

#[derive(Clone, Copy)]
enum Kind {
    /// The least and the most.
    Number(u32, u32),
    Choice(fn() -> Vec<&'static str>),
    /// The most bytes.
    Text(usize),
}

/// A name, a title, a default and a kind.
struct Setting(&'static str, &'static str, &'static str, Kind);

const WEIGHT: Kind = Kind::Number(0, 100);
/// A place in a list whose length the other settings decide. Beyond its end is the last.
const PLACE: Kind = Kind::Number(1, u32::MAX);
const COUNT: Kind = Kind::Number(0, u32::MAX);

const SETTINGS: &[Setting] = &[
    Setting("class", "Class", "G", Kind::Choice(|| PRESETS.iter().map(|it| it.name).collect())),
    Setting("list", "Sequence", "", WEIGHT),
    Setting("alt", "Choice", "", WEIGHT),
    Setting("opt", "Option", "", WEIGHT),
    Setting("loop", "Loop", "", WEIGHT),
    Setting("call", "Call", "", WEIGHT),
    Setting("existing", "Reuse", "", WEIGHT),
    Setting("objects", "Objects", "4", Kind::Number(1, 10)),
    Setting("depth", "Depth", "4", Kind::Number(2, 10)),
    Setting("children", "Breadth", "4", Kind::Number(2, 10)),
    Setting("length", "Longest trace", "40", Kind::Number(10, 100)),
    Setting("program", "Program", "1", PLACE),
    Setting("code", "Pseudocode", "", Kind::Text(10 * MAX_CODE_BYTES)),
    Setting("draft", "A written program that was set aside", "", Kind::Text(10 * MAX_CODE_BYTES)),
    Setting("strategy", "Strategy", "uniform", Kind::Choice(|| names(STRATEGIES))),
    Setting("traces", "Traces", "20", Kind::Number(1, 200)),
    Setting("negatives", "Negative traces for each", "0", Kind::Number(0, 10)),
    Setting("trace", "Trace", "1", PLACE),
    Setting("step", "Step", "0", COUNT),
    Setting("miner", "Miner", "ktail", Kind::Choice(|| names(MINERS))),
    Setting("k", "Look-ahead k", "2", Kind::Number(0, 12)),
    Setting("typed", "A trace to try", "", Kind::Text(MAX_CODE_BYTES)),
    Setting("merge", "Merge", "0", COUNT),
    Setting(
        "machine",
        "Black box",
        "code-lock",
        Kind::Choice(|| MACHINES.iter().map(|it| it.name).collect()),
    ),
    Setting("learner", "Learner", "kv", Kind::Choice(|| names(LEARNERS))),
    Setting("oracle", "Oracle", "perfect", Kind::Choice(|| names(ORACLES))),
    Setting("round", "Round", "1", PLACE),
    Setting("answer", "Answer", "0", COUNT),
    Setting("reference", "State of the reference in focus", "", COUNT),
    Setting("model", "State of the model in focus", "", COUNT),
];

fn names<T>(catalogue: &[Entry<T>]) -> Vec<&'static str> {
    catalogue.iter().map(|kind| kind.description.name).collect()
}

impl Setting {
    fn find(name: &str) -> Option<&'static Self> {
        SETTINGS.iter().find(|setting| setting.0 == name)
    }

    /// The one spelling of an allowed value.
    fn check(&self, text: &str) -> Result<String, Diagnostic> {
        let cause = match self.3 {
            Kind::Number(least, most) => match text.parse::<u32>() {
                Ok(number) if (least..=most).contains(&number) => return Ok(number.to_string()),
                _ => format!("a whole number from {least} to {}", grouped(most)),
            },
            Kind::Choice(choices) if choices().contains(&text) => return Ok(text.to_owned()),
            Kind::Choice(choices) => format!("one of {}", choices().join(", ")),
            Kind::Text(most) if text.len() <= most => return Ok(text.replace("\r\n", "\n")),
            Kind::Text(most) => format!("at most {} bytes", grouped(most)),
        };
        Err(Diagnostic::new(format!("must be {cause}, not {}", quoted(text))).in_field(self.0))
    }
}

/// A slider, or a menu if it has `choices`.
pub struct Control {
    pub name: &'static str,
    pub title: &'static str,
    pub value: String,
    /// The value as people read it.
    pub shown: String,
    pub least: u32,
    pub most: u32,
    pub choices: Vec<&'static str>,
}

#[derive(Clone, Debug)]
pub struct Settings {
    view: View,
    /// A lesson's own defaults.
    preset: BTreeMap<&'static str, String>,
    given: BTreeMap<&'static str, String>,
}

impl Settings {
    pub fn new(view: View) -> Self {
        Self { view, preset: BTreeMap::new(), given: BTreeMap::new() }
    }

    /// Takes in a query. The last value of a name holds, and an empty one restores the default.
    /// A button changes several at once, with a query of its own as the value of `go`.
    pub fn with_query(mut self, query: &str) -> Result<Self, Diagnostic> {
        let pairs = || form_urlencoded::parse(query.as_bytes());
        for (name, text) in pairs().filter(|(name, _)| name != "go") {
            self.set(&name, &text)?;
            // An editor that was emptied must not bring a generated program back.
            if name == "code" && text.is_empty() {
                self.set("code", "\n")?;
            }
        }
        let written = self.given.get("code").filter(|code| !code.trim().is_empty()).cloned();
        for (_, changes) in pairs().filter(|(name, _)| name == "go") {
            for (name, text) in form_urlencoded::parse(changes.as_bytes()) {
                self.set(&name, &text)?;
            }
        }
        // A button that brings a generated program must not throw away what was typed.
        if let Some(written) = written.filter(|_| !self.given.contains_key("code")) {
            self.given.insert("draft", written);
        }
        Ok(self)
    }

    /// With the program that was set aside, if there is one. A written one changes places with it.
    pub fn with_draft_restored(&self) -> Option<Self> {
        let mut restored = self.carried_to(self.view);
        let draft = restored.given.remove("draft")?;
        if let Some(written) = restored.given.insert("code", draft) {
            restored.given.insert("draft", written);
        }
        Some(restored)
    }

    /// Other names are let pass, since sites that hand a URL on add their own.
    pub(super) fn set(&mut self, name: &str, text: &str) -> Result<(), Diagnostic> {
        match Setting::find(name) {
            Some(setting) if text.is_empty() => _ = self.given.remove(setting.0),
            Some(setting) => _ = self.given.insert(setting.0, setting.check(text)?),
            None => {}
        }
        Ok(())
    }

    /// Makes what is set so far the default.
    pub(super) fn into_preset(self) -> Self {
        Self { preset: self.given, given: BTreeMap::new(), ..self }
    }

    /// The same outside a lesson.
    pub fn without_preset(&self) -> Self {
        let mut given = self.preset.clone();
        given.extend(self.given.clone());
        given.remove("answer");
        Self { given, ..Self::new(self.view) }
    }

    /// What another view takes over: the program, and how it is mined.
    pub fn carried_to(&self, view: View) -> Self {
        let own = ["traces", "trace", "step", "typed", "merge", "round"];
        let mut given = self.without_preset().given;
        let is_mining = [self.view, view].iter().all(|it| matches!(it, View::Miner | View::Merges));
        let keeps_traces = is_mining && self.is_changed("traces");
        given.retain(|&name, _| !own.contains(&name) || (name == "traces" && keeps_traces));
        Self { given, ..Self::new(view) }
    }

    pub fn view(&self) -> View {
        self.view
    }

    fn default_of(&self, name: &str) -> String {
        let weight = WEIGHTS.iter().position(|&weight| weight == name);
        match (self.preset.get(name), weight, name, self.view) {
            (Some(preset), ..) => preset.clone(),
            (_, Some(kind), ..) => {
                let class = PRESETS.iter().find(|preset| preset.name == self.text("class"));
                class.map_or(0.0, |class| (100.0 * class.probabilities[kind]).round()).to_string()
            }
            (.., "traces", View::Merges) => "2".to_owned(),
            (.., "traces", View::Strategies) => "100".to_owned(),
            _ => Setting::find(name).expect("only listed settings are asked for").2.to_owned(),
        }
    }

    pub fn text(&self, name: &str) -> String {
        self.given.get(name).cloned().unwrap_or_else(|| self.default_of(name))
    }

    pub fn number(&self, name: &str) -> usize {
        self.text(name).parse().unwrap_or(0)
    }

    pub fn is_changed(&self, name: &str) -> bool {
        self.given.get(name).is_some_and(|text| *text != self.default_of(name))
    }

    /// Whether the program is a written one, and not generated.
    pub fn has_code(&self) -> bool {
        !self.text("code").is_empty()
    }

    /// The chance of a kind of block: its share of the weights.
    pub(super) fn probability(&self, weight: &str) -> f64 {
        let total: usize = WEIGHTS.iter().map(|name| self.number(name)).sum();
        self.number(weight) as f64 / total.max(1) as f64
    }

    /// Each that differs from its default. A focus is left out, as it fits only one automaton.
    pub fn changes(&self) -> impl Iterator<Item = (&'static str, String)> {
        let lasting =
            SETTINGS.iter().map(|it| it.0).filter(|it| !["reference", "model"].contains(it));
        lasting.filter(|name| self.is_changed(name)).map(|name| (name, self.text(name)))
    }

    /// The URL that brings these back at `path`.
    pub fn address(&self, path: &str) -> String {
        match form_urlencoded::Serializer::new(String::new()).extend_pairs(self.changes()).finish()
        {
            query if query.is_empty() => path.to_owned(),
            query => format!("{path}?{query}"),
        }
    }

    pub fn control(&self, name: &str) -> Option<Control> {
        let &Setting(name, title, _, kind) = Setting::find(name)?;
        let (least, most, choices) = match kind {
            Kind::Number(least, most) => (least, most, Vec::new()),
            Kind::Choice(choices) => (0, 0, choices()),
            Kind::Text(_) => return None,
        };
        let shown = match WEIGHTS.contains(&name) {
            true => format!("{:.2}", self.probability(name)),
            false => self.text(name),
        };
        Some(Control { name, title, value: self.text(name), shown, least, most, choices })
    }

    /// The chosen miner, with `k` if it has one.
    pub fn miner(&self) -> String {
        let name = self.text("miner");
        let chosen = MINERS.iter().filter(|kind| kind.description.name == name);
        match chosen.flat_map(|kind| kind.description.parameters).any(|it| it.name == "k") {
            true => format!("{name}:k={}", self.text("k")),
            false => name,
        }
    }
}
