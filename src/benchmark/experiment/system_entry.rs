//! An entry of a spec's `systems`: a name, or a table that puts a data set together.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use crate::models::formats::ScoredLabels;

/// One of a user's systems.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(untagged)]
pub enum SystemEntry {
    /// It is a path in the shell, and such as `library:7` on a server.
    Named(String),
    Table(Box<DataSetTable>),
}

/// Traces with what a model of them is scored on. Each file is named as a whole system would be.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DataSetTable {
    /// Without it, results have the name of the file of traces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// These are mined. Without them, traces are drawn from the reference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traces: Option<String>,
    /// It is the automaton or machine that a model should equal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// These traces are never mined, and models are scored on them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    /// It has the true chance of each test trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<String>,
    /// This label map renames the labels of `traces` and `test`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<String>,
    #[serde(skip_serializing_if = "ScoredLabels::is_all")]
    pub labels: ScoredLabels,
    /// These are reading options, such as `case` or `accepting`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub reading: BTreeMap<String, String>,
}

impl SystemEntry {
    /// Gives `None` for a table.
    pub fn as_name(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            Self::Table(_) => None,
        }
    }

    /// The name in `live:NAME`. A spec holds no address, so reading one never runs a command.
    pub fn live_name(&self) -> Option<&str> {
        self.as_name()?.strip_prefix("live:")
    }

    /// Every file that it names.
    pub fn files(&self) -> Vec<&str> {
        match self {
            Self::Named(name) => vec![name],
            Self::Table(table) => {
                let DataSetTable { traces, reference, test, solution, map, .. } = &**table;
                [traces, reference, test, solution, map]
                    .into_iter()
                    .flatten()
                    .map(|it| &**it)
                    .collect()
            }
        }
    }
}

impl DataSetTable {
    /// The files that it names, each with its key.
    pub fn files_mut(&mut self) -> impl Iterator<Item = (&'static str, &mut String)> {
        let Self { traces, reference, test, solution, map, .. } = self;
        let files = [
            ("traces", traces),
            ("reference", reference),
            ("test", test),
            ("solution", solution),
            ("map", map),
        ];
        files.into_iter().filter_map(|(key, file)| Some((key, file.as_mut()?)))
    }
}

impl From<String> for SystemEntry {
    fn from(name: String) -> Self {
        Self::Named(name)
    }
}

/// A table is written as JSON.
impl fmt::Display for SystemEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => f.write_str(name),
            Self::Table(table) => {
                f.write_str(&serde_json::to_string(table).map_err(|_| fmt::Error)?)
            }
        }
    }
}

/// Serde's own way with an untagged enum would not say which key of a table is wrong.
impl<'de> Deserialize<'de> for SystemEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntryVisitor)
    }
}

struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
    type Value = SystemEntry;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a system, or a table with keys such as `traces` and `reference`")
    }

    fn visit_str<E>(self, name: &str) -> Result<SystemEntry, E> {
        Ok(SystemEntry::Named(name.to_owned()))
    }

    fn visit_map<Map: MapAccess<'de>>(self, map: Map) -> Result<SystemEntry, Map::Error> {
        let table = DataSetTable::deserialize(MapAccessDeserializer::new(map))?;
        Ok(SystemEntry::Table(Box::new(table)))
    }
}
