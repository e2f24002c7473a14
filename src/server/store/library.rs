//! Users' automata and traces.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::sql::{Record, Transaction, sql};
use super::work::accessors;
use super::{Ownership, Result, Scope, Store, Stored, Work, from_json, now, time, to_json};
use crate::benchmark::experiment::{LogInfo, SystemInfo, content_hash};
use crate::models::automata::StateNames;
use crate::models::formats::Inspection;

/// The key of a stored inspection that has the names of the states.
const STATE_NAMES: &str = "state_names";

#[derive(Clone, Debug)]
pub struct Item {
    pub id: i64,
    pub name: String,
    pub hash: String,
    /// The [`Inspection`] of the file that was uploaded.
    pub inspection: Value,
    /// What that file called its states, which the content does not say.
    pub state_names: StateNames,
    pub ownership: Ownership,
    pub created_at: Timestamp,
}

impl Item {
    pub fn kind(&self) -> &str {
        self.inspection["kind"].as_str().unwrap_or_default()
    }

    /// Whether it is a Mealy or Moore machine.
    pub fn is_machine(&self) -> bool {
        ["mealy", "moore"].contains(&self.kind())
    }

    /// Whether it has traces together with a reference or test traces.
    pub fn is_data_set(&self) -> bool {
        !LogInfo::of_inspection(&self.inspection).is_cross_validated()
    }

    /// Gives `None` for a labelled log alone. Its distinct traces count, and only its content tells
    /// how many those are.
    pub fn info(&self) -> Option<SystemInfo> {
        let log_traces = self.inspection["positive_traces"].as_u64().map(|count| count as usize);
        let log = LogInfo::of_inspection(&self.inspection);
        (self.is_data_set() || !log.has_negatives).then(|| SystemInfo {
            name: self.name.clone(),
            hash: self.hash.clone(),
            unweighted_hash: None,
            log_traces,
            log,
            is_machine: self.is_machine(),
            reach: None,
        })
    }
}

impl Stored for Item {
    const WORK: Work = Work::Library;

    fn from_row(row: &Record) -> Result<Self> {
        let mut inspection: Value = from_json(row, "inspection")?;
        let names = inspection.as_object_mut().and_then(|it| it.shift_remove(STATE_NAMES));
        let names = names.iter().filter_map(Value::as_array).flatten();
        Ok(Self {
            id: row.get("id")?,
            name: row.get("name")?,
            hash: row.get("hash")?,
            state_names: names.filter_map(Value::as_str).collect(),
            inspection,
            ownership: Ownership::from_row(row)?,
            created_at: time(row.get("created_at")?)?,
        })
    }

    accessors!(name);
}

/// A file that has been read, and is ready to be kept.
#[derive(Clone, Debug)]
pub struct NewItem {
    pub name: String,
    pub inspection: Inspection,
    /// The content in our own JSON, so that a change to a reader never changes what is stored.
    pub json: String,
}

impl NewItem {
    pub fn bytes(&self) -> u64 {
        const ROW_BYTES: usize = 500;
        (ROW_BYTES
            + self.json.len()
            + self.inspection.state_names.bytes()
            + self.inspection.warnings.iter().map(String::len).sum::<usize>()) as u64
    }

    /// Its inspection as it is stored, with the names of its states.
    fn stored_inspection(&self) -> Value {
        let mut stored = json!(self.inspection);
        let names = Vec::from_iter(self.inspection.state_names.iter());
        if !names.is_empty() {
            stored[STATE_NAMES] = json!(names);
        }
        stored
    }
}

impl Store {
    /// Adds all or none, and gives their ids.
    pub async fn add_items(&self, items: &[&NewItem], owner: Option<i64>) -> Result<Vec<i64>> {
        let mut transaction = self.begin().await?;
        let mut ids = Vec::new();
        for item in items {
            let hash = keep_content(&mut transaction, &item.json).await?;
            let insert = sql(
                "INSERT INTO library (name, hash, inspection, owner_id, is_public, bytes, created_at)
                 VALUES ($1, $2, $3, $4, FALSE, $5, $6) RETURNING id",
            );
            let insert = insert
                .bind(&item.name)
                .bind(hash)
                .bind(to_json(&item.stored_inspection())?)
                .bind(owner);
            ids.push(insert.bind(item.bytes()).bind(now()).number(&mut transaction).await?);
        }
        transaction.commit().await?;
        Ok(ids)
    }

    /// Those that `scope` may see, oldest first.
    pub async fn items_with_content(&self, hash: &str, scope: Scope) -> Result<Vec<Item>> {
        self.list(Work::Library.visible(scope).push(" AND hash = ? ORDER BY id").bind(hash)).await
    }

    /// The items with this name, whoever owns them.
    pub async fn items_named(&self, name: &str) -> Result<Vec<Item>> {
        self.list(Work::Library.select().push("name = ?").bind(name)).await
    }

    /// Whether `scope` may see an item with this content.
    pub async fn shows_content(&self, hash: &str, scope: Scope) -> Result<bool> {
        Ok(!self.items_with_content(hash, scope).await?.is_empty())
    }

    pub async fn content(&self, hash: &str) -> Result<Option<String>> {
        sql("SELECT json FROM contents WHERE hash = $1").bind(hash).value(&self.readers).await
    }
}

/// Stores content once, and gives its hash.
pub(super) async fn keep_content(connection: &mut Transaction, json: &str) -> Result<String> {
    let hash = content_hash(json);
    sql("INSERT INTO contents (hash, json) VALUES ($1, $2) ON CONFLICT DO NOTHING")
        .bind(&hash)
        .bind(json)
        .run(connection)
        .await?;
    Ok(hash)
}
