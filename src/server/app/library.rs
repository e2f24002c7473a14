//! The library of users' automata, traces and data sets.

use std::time::Duration;

use super::access::not_found;
use super::{App, Item, Lane, Page, Result, Work};
use crate::base::archive::{MAX_UNPACKED_BYTES, NamedFile, unpack_all};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::benchmark::experiment::check_name;
use crate::models::formats::{
    self, Inspection, ModelKind, ReadOptions, Reading, Target, size_text,
};
use crate::server::store::NewItem;

const READING_SECONDS: u64 = 120;
const LONGEST_NAME: usize = 200;

/// A file of an upload, read or not.
pub struct Candidate {
    pub path: String,
    pub item: std::result::Result<NewItem, Diagnostic>,
}

/// What became of a file in an import.
pub struct Imported {
    pub path: String,
    pub item: std::result::Result<Item, Diagnostic>,
}

/// Reads every file of an upload, those in archives too. It saves nothing.
pub fn read_upload(
    files: &[NamedFile],
    options: &ReadOptions,
) -> std::result::Result<Vec<Candidate>, Diagnostic> {
    let budget = Budget::new(Duration::from_secs(READING_SECONDS), MAX_UNPACKED_BYTES);
    let (mut candidates, mut bytes) = (Vec::new(), 0);
    let files = unpack_all(files)?;
    let is_alone = files.len() == 1;
    for file in files {
        let reading = match is_alone || !is_companion(file.name()) {
            true => formats::read(&file.bytes, options),
            false => Err(Diagnostic::new(
                "by its name it holds no automaton or log; if it does, upload it alone",
            )),
        };
        let item = reading.and_then(|reading| {
            let json = reading.write(Target::Json)?;
            Ok(NewItem { name: name_of(&file.path), inspection: Inspection::of(&reading), json })
        });
        bytes += item.as_ref().map_or(0, |item| item.json.len());
        budget.check().and(budget.hold(bytes)).map_err(|_| {
            let limit = size_text(MAX_UNPACKED_BYTES);
            Diagnostic::new(format!(
                "reading the upload takes over {READING_SECONDS} seconds or {limit}; split it"
            ))
            .in_field("files")
        })?;
        candidates.push(Candidate { path: file.path, item });
    }
    if candidates.is_empty() {
        return Err(Diagnostic::new("choose at least one file").in_field("files"));
    }
    Ok(candidates)
}

/// Any text reads as traces, so notes and scripts in a folder are known by their names.
fn is_companion(name: &str) -> bool {
    let name = name.to_lowercase();
    [".", "readme", "license", "licence", "makefile"].iter().any(|start| name.starts_with(start))
        || [".md", ".py", ".sh", ".java", ".toml"].iter().any(|end| name.ends_with(end))
}

/// The end of a path, which is the part that tells files apart.
pub(super) fn name_of(path: &str) -> String {
    let name: String =
        path.chars().skip(path.chars().count().saturating_sub(LONGEST_NAME)).collect();
    if check_name(&name).is_ok() { name } else { "unnamed".to_owned() }
}

impl App {
    /// Saves the files that can be read, and reports on each. `name` renames a single file.
    pub async fn import(
        &self,
        mut candidates: Vec<Candidate>,
        name: &str,
    ) -> Result<Vec<Imported>> {
        let owner = self.paced_writer(&self.limits.new_work)?;
        match &mut candidates[..] {
            _ if name.is_empty() => {}
            [Candidate { item, .. }] => {
                check_name(name)?;
                item.iter_mut().for_each(|item| name.clone_into(&mut item.name));
            }
            _ => {
                return Err(Diagnostic::new("only a single file can be given a name")
                    .in_field("name")
                    .into());
            }
        }
        let readable: Vec<&NewItem> =
            candidates.iter().filter_map(|candidate| candidate.item.as_ref().ok()).collect();
        if let (true, Some(Candidate { path, item: Err(error) })) =
            (readable.is_empty(), candidates.first())
        {
            let mut error = error.clone().in_file(path);
            if let others @ 1.. = candidates.len() - 1 {
                error.message +=
                    &format!("; {} cannot be read either", counted(others, "other file"));
            }
            return Err(error.into());
        }
        let room = self.reserve(readable.iter().map(|item| item.bytes()).sum()).await?;
        let mut ids = self.store.add_items(&readable, owner).await?.into_iter();
        drop(room);
        let mut imported = Vec::new();
        for Candidate { path, item } in candidates {
            let item = match item {
                Ok(_) => Ok(self.item(ids.next().unwrap_or_default()).await?),
                Err(error) => Err(error),
            };
            imported.push(Imported { path, item });
        }
        Ok(imported)
    }

    pub async fn item(&self, id: i64) -> Result<Item> {
        self.visible(id).await
    }

    /// An item whose content has this hash, if the actor may see one.
    pub async fn item_holding(&self, hash: &str) -> Result<Option<Item>> {
        Ok(self.store.items_with_content(hash, self.actor.scope()).await?.into_iter().next())
    }

    pub async fn items(&self, cursor: Option<u64>, limit: u32) -> Result<Page<Item>> {
        self.listed(cursor, limit).await
    }

    /// An item as another kind of model, if it can be read as one.
    pub async fn reading(
        &self,
        item: &Item,
        kind: Option<ModelKind>,
    ) -> Result<std::result::Result<Reading, Diagnostic>> {
        let turn = self.turn(Lane::of_item(item)).await?;
        let json = self.json_of(item).await?;
        let options = ReadOptions { kind, ..Default::default() };
        let mut reading = turn.run(move || formats::read(json.as_bytes(), &options)).await?;
        if let Ok(reading) = &mut reading {
            *reading.state_names = item.state_names.clone();
        }
        Ok(reading)
    }

    pub(super) async fn json_of(&self, item: &Item) -> Result<String> {
        self.store.content(&item.hash).await?.ok_or_else(|| not_found(Work::Library, item.id))
    }
}
