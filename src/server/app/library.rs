//! The library of users' automata and traces, and its use in specs.

use std::time::Duration;

use super::access::not_found;
use super::experiments::Checked;
use super::{App, AppError, Item, Page, Result, Work};
use crate::base::archive::{MAX_UNPACKED_BYTES, NamedFile, unpack_all};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::benchmark::experiment::{Plan, Spec, Supplied, SystemInfo, check_name};
use crate::benchmark::suite::SuiteProblem;
use crate::models::formats::{
    self, Inspection, ModelKind, ReadOptions, Reading, Target, size_text,
};
use crate::server::store::NewItem;

const READING_SECONDS: u64 = 120;
const LONGEST_NAME: usize = 200;

/// What an entry of a spec's `systems` stands for on a server.
enum ListedSystem {
    Item(Item),
    Problem(SuiteProblem),
}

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
fn name_of(path: &str) -> String {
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

    pub async fn items(&self, cursor: Option<u64>, limit: u32) -> Result<Page<Item>> {
        self.listed(cursor, limit).await
    }

    /// An item with the content of an experiment's system, if the actor may see one. The one that
    /// the spec's `entry` names comes first.
    pub async fn item_holding(&self, system: &SystemInfo, entry: &str) -> Result<Option<Item>> {
        let items = self.store.items_with_content(&system.hash, self.actor.scope()).await?;
        Ok(items.into_iter().min_by_key(|item| entry != format!("library:{}", item.id)))
    }

    /// An item as another kind of model, if it can be read as one.
    pub async fn reading(
        &self,
        item: &Item,
        kind: Option<ModelKind>,
    ) -> Result<std::result::Result<Reading, Diagnostic>> {
        let (json, options) =
            (self.json_of(item).await?, ReadOptions { kind, ..Default::default() });
        self.compute(move || formats::read(json.as_bytes(), &options)).await
    }

    async fn json_of(&self, item: &Item) -> Result<String> {
        self.store.content(&item.hash).await?.ok_or_else(|| not_found(Work::Library, item.id))
    }

    /// The items among a spec's `systems`, in which each problem of a suite is named.
    pub(super) async fn items_of(&self, spec: &Spec) -> Result<Vec<Item>> {
        let item = |system| if let ListedSystem::Item(item) = system { Some(item) } else { None };
        Ok(self.listed_systems(spec).await?.into_iter().filter_map(item).collect())
    }

    /// What reports need to know of each of such a spec's `systems`.
    pub(super) async fn infos_of(&self, spec: &Spec) -> Result<Vec<SystemInfo>> {
        let mut infos = Vec::new();
        for system in self.listed_systems(spec).await? {
            infos.push(match system {
                ListedSystem::Item(item) => item.info(),
                ListedSystem::Problem(problem) => self.info_of_problem(problem).await?,
            });
        }
        Ok(infos)
    }

    async fn listed_systems(&self, spec: &Spec) -> Result<Vec<ListedSystem>> {
        let mut systems = Vec::new();
        for (index, entry) in spec.systems.iter().enumerate() {
            if let Some(problem) = SuiteProblem::named(entry) {
                systems.push(ListedSystem::Problem(problem));
                continue;
            }
            let refuse = |message: String| {
                AppError::Invalid(Diagnostic::new(message).in_field(format!("systems[{index}]")))
            };
            let entry = &entry.to_string();
            let id = entry
                .strip_prefix("library:")
                .and_then(|id| id.parse().ok().filter(|number: &i64| number.to_string() == id))
                .ok_or_else(|| {
                    refuse(format!(
                        "a server takes systems from its library, as in `library:7`, or from a suite, not {}",
                        quoted(entry)
                    ))
                })?;
            let item = self.item(id).await.map_err(|error| match error {
                AppError::NotFound(message) => refuse(message),
                other => other,
            })?;
            systems.push(ListedSystem::Item(item));
        }
        Ok(systems)
    }

    pub(super) async fn runnable_plan(&self, spec: Spec) -> Result<Checked> {
        let spec = self.with_problems_named(spec)?;
        let systems = self.listed_systems(&spec).await?;
        let miners = self.miners_of(&spec).await?;
        let mut names = Vec::new();
        let mut contents = Vec::new();
        for system in systems {
            let (json, name) = match system {
                ListedSystem::Item(item) => (self.json_of(&item).await?, item.name),
                ListedSystem::Problem(it) => (self.json_of_problem(it).await?, it.label()),
            };
            names.push(name);
            contents.push(json);
            if contents.iter().map(String::len).sum::<usize>() > MAX_UNPACKED_BYTES {
                let message =
                    format!("together they take more than {}", size_text(MAX_UNPACKED_BYTES));
                return Err(Diagnostic::new(message).in_field("systems").into());
            }
        }
        let check = move || {
            let names = names.iter().map(String::as_str);
            let plan = Plan::with_inputs(
                spec,
                Supplied::all_from_json(names.zip(&contents))?,
                miners.described(),
            )?
            .probed()?;
            Ok(Checked { plan, contents, other_bytes: miners.bytes, made_for: None })
        };
        self.compute(check).await?
    }
}
