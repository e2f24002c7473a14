//! A table in a spec's `systems`, which puts a data set together from library items.
//!
//! An item never changes and its number is never given again, so a stored table says for good what
//! its data set was made from. A bundle cannot bring a table in.

use super::{App, AppError, Experiment, Item, Result};
use crate::base::archive::NamedFile;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::experiment::{DataSetTable, SystemEntry, SystemInfo};
use crate::models::formats::{DataSetFiles, ScoredLabels, Target};

/// A table whose items have been found, and are of the right kinds.
pub(super) struct ItemTable {
    pub name: String,
    pub traces: Option<Item>,
    pub reference: Option<Item>,
    pub test: Option<Item>,
    labels: ScoredLabels,
}

impl ItemTable {
    pub fn items(&self) -> Vec<&Item> {
        [&self.traces, &self.reference, &self.test].into_iter().flatten().collect()
    }
}

/// The number in an entry such as `library:7`.
pub(super) fn item_id(entry: &str) -> Option<i64> {
    let digits = entry.strip_prefix("library:")?;
    digits.parse().ok().filter(|id: &i64| id.to_string() == digits)
}

/// The library keeps only what has been read, and neither maps nor solutions on their own.
fn require_only_items(table: &DataSetTable) -> std::result::Result<(), Diagnostic> {
    let given = [
        ("map", table.map.is_some()),
        ("solution", table.solution.is_some()),
        ("reading", !table.reading.is_empty()),
    ];
    let Some((key, _)) = given.into_iter().find(|&(_, is_given)| is_given) else { return Ok(()) };
    let message = format!(
        "on a server, give `{key}` with the files, on the library's page New data set, \
         and then list that item, as in `library:7`"
    );
    Err(Diagnostic::new(message).in_field(key))
}

/// Why an item cannot be this part of a table, if it cannot.
fn unfitness(item: &Item, key: &str) -> Option<&'static str> {
    let is_log = item.kind() == "traces";
    match key {
        _ if item.is_data_set() => Some("is a whole data set; list it on its own, not in a table"),
        "reference" if is_log => Some("is a log, and a reference is an automaton"),
        "reference" => None,
        _ => (!is_log).then_some("is a model, and traces are expected"),
    }
}

impl App {
    /// The item that an entry names, if the actor may see it. An error has no field yet.
    pub(super) async fn named_item(&self, entry: &str) -> Result<Item> {
        let id = item_id(entry).ok_or_else(|| {
            Diagnostic::new(format!(
                "a server takes systems from its library, as in `library:7`, or from a suite, not {}",
                quoted(entry)
            ))
        })?;
        self.item(id).await.map_err(|error| match error {
            AppError::NotFound(message) => Diagnostic::new(message).into(),
            other => other,
        })
    }

    /// An error's field is the key at fault.
    pub(super) async fn item_table(&self, table: &DataSetTable) -> Result<ItemTable> {
        require_only_items(table)?;
        let traces = self.part_of("traces", &table.traces).await?;
        let reference = self.part_of("reference", &table.reference).await?;
        let test = self.part_of("test", &table.test).await?;
        let first = traces.as_ref().or(reference.as_ref());
        let first =
            first.ok_or_else(|| Diagnostic::new("give `traces`, or a `reference`, or both"))?;
        let name = table.name.as_ref().unwrap_or(&first.name).clone();
        Ok(ItemTable { name, traces, reference, test, labels: table.labels })
    }

    async fn part_of(&self, key: &str, entry: &Option<String>) -> Result<Option<Item>> {
        let Some(entry) = entry else { return Ok(None) };
        let refuse = |message: String| AppError::Invalid(Diagnostic::new(message).in_field(key));
        if item_id(entry).is_none() {
            let entry = quoted(entry);
            return Err(refuse(format!("expected an item such as `library:7`, not {entry}")));
        }
        let item = self.named_item(entry).await.map_err(|error| match error {
            AppError::Invalid(error) => refuse(error.message),
            other => other,
        })?;
        match unfitness(&item, key) {
            Some(cause) => Err(refuse(format!("{} {cause}", quoted(&item.name)))),
            None => Ok(Some(item)),
        }
    }

    /// It is what the same table gives in the shell, with the files that the items were read from.
    pub(super) async fn json_of_table(&self, table: &ItemTable) -> Result<String> {
        let files = DataSetFiles {
            traces: self.file_of(&table.traces).await?,
            reference: self.file_of(&table.reference).await?,
            test: self.file_of(&table.test).await?,
            labels: table.labels,
            ..DataSetFiles::default()
        };
        Ok(self.compute(move || files.read()?.write(Target::Json)).await??)
    }

    async fn file_of(&self, item: &Option<Item>) -> Result<Option<NamedFile>> {
        let Some(item) = item else { return Ok(None) };
        Ok(Some(NamedFile::new(&item.name, self.json_of(item).await?)))
    }

    /// If an experiment's system is a table, the hash of each of its items. A deleted one has none.
    pub(super) async fn hashes_of_parts(
        &self,
        system: &SystemInfo,
        experiment: &Experiment,
    ) -> Result<Vec<Option<String>>> {
        let mut entries = experiment.systems.iter().zip(&experiment.spec.systems);
        let entry = entries.find(|(info, _)| info.hash == system.hash);
        let Some((_, entry @ SystemEntry::Table(_))) = entry else { return Ok(Vec::new()) };
        let mut hashes = Vec::new();
        for id in entry.files().into_iter().map(item_id) {
            let item = match id {
                Some(id) => self.store.find::<Item>(id).await?,
                None => None,
            };
            hashes.push(item.map(|item| item.hash));
        }
        Ok(hashes)
    }

    /// Whether an experiment's system is a table, all of whose items the actor may see.
    pub(super) async fn is_visible_table(
        &self,
        system: &SystemInfo,
        experiment: &Experiment,
    ) -> Result<bool> {
        let hashes = self.hashes_of_parts(system, experiment).await?;
        for hash in &hashes {
            match hash {
                Some(hash) if self.store.shows_content(hash, self.actor.scope()).await? => {}
                _ => return Ok(false),
            }
        }
        Ok(!hashes.is_empty())
    }
}
