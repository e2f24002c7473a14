//! What a spec's `systems` stand for on a server, and loading them.

use super::experiments::Checked;
use super::system_tables::{ItemTable, item_id};
use super::{App, AppError, Item, Result};
use crate::base::archive::MAX_UNPACKED_BYTES;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::experiment::{Plan, Spec, Supplied, SystemEntry, SystemInfo};
use crate::benchmark::suite::SuiteProblem;
use crate::models::formats::size_text;

pub(super) enum ListedSystem {
    Item(Box<Item>),
    Table(Box<ItemTable>),
    Problem(SuiteProblem),
}

impl ListedSystem {
    /// The library items that it is made of.
    pub fn items(&self) -> Vec<&Item> {
        match self {
            Self::Item(item) => vec![item],
            Self::Table(table) => table.items(),
            Self::Problem(_) => Vec::new(),
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Item(item) => item.name.clone(),
            Self::Table(table) => table.name.clone(),
            Self::Problem(problem) => problem.label(),
        }
    }
}

/// Names the entry that an error is about, before the key within it.
fn in_entry(index: usize) -> impl Fn(AppError) -> AppError {
    move |error| {
        let AppError::Invalid(mut error) = error else { return error };
        let key = error.field.take().filter(|field| field != "systems");
        let key = key.map(|key| format!(".{key}")).unwrap_or_default();
        error.in_field(format!("systems[{index}]{key}")).into()
    }
}

impl App {
    /// Each problem of a suite must be named in the spec.
    pub(super) async fn listed_systems(&self, spec: &Spec) -> Result<Vec<ListedSystem>> {
        let mut systems = Vec::new();
        for (index, entry) in spec.systems.iter().enumerate() {
            systems.push(self.listed_system(entry).await.map_err(in_entry(index))?);
        }
        Ok(systems)
    }

    async fn listed_system(&self, entry: &SystemEntry) -> Result<ListedSystem> {
        Ok(match (SuiteProblem::named(entry), entry) {
            (Some(problem), _) => ListedSystem::Problem(problem),
            (None, SystemEntry::Named(name)) => {
                ListedSystem::Item(Box::new(self.named_item(name).await?))
            }
            (None, SystemEntry::Table(table)) => {
                ListedSystem::Table(Box::new(self.item_table(table).await?))
            }
        })
    }

    async fn json_of_system(&self, system: &ListedSystem) -> Result<String> {
        match system {
            ListedSystem::Item(item) => self.json_of(item).await,
            ListedSystem::Table(table) => self.json_of_table(table).await,
            ListedSystem::Problem(problem) => self.json_of_problem(*problem).await,
        }
    }

    /// What reports need to know of each of such a spec's `systems`.
    pub(super) async fn infos_of(&self, spec: &Spec) -> Result<Vec<SystemInfo>> {
        let mut infos = Vec::new();
        for (index, system) in self.listed_systems(spec).await?.iter().enumerate() {
            infos.push(self.info_of(system).await.map_err(in_entry(index))?);
        }
        Ok(infos)
    }

    /// A system is loaded only if what is stored about it does not tell.
    async fn info_of(&self, system: &ListedSystem) -> Result<SystemInfo> {
        let known = match system {
            ListedSystem::Item(item) => item.info(),
            ListedSystem::Table(_) => None,
            ListedSystem::Problem(problem) => Some(self.info_of_problem(*problem).await?),
        };
        if let Some(info) = known {
            return Ok(info);
        }
        let name = system.name();
        let json = self.json_of_system(system).await?;
        let load = move || match Supplied::from_json(&name, &json) {
            Ok(loaded) => Ok(loaded.info),
            Err(error) => Err(Diagnostic::new(format!("{}: {}", quoted(&name), error.message))),
        };
        Ok(self.compute(load).await??)
    }

    /// What reports need to know of an item as a system.
    pub async fn info_of_item(&self, item: &Item) -> Result<SystemInfo> {
        self.info_of(&ListedSystem::Item(Box::new(item.clone()))).await
    }

    /// An entry by which the actor can name an experiment's system again, if there is one. That is
    /// its own `entry` where it can be, or else an item with the same content.
    pub async fn entry_for(
        &self,
        system: &SystemInfo,
        entry: &SystemEntry,
    ) -> Result<Option<SystemEntry>> {
        match entry {
            _ if SuiteProblem::named(entry).is_some() => return Ok(Some(entry.clone())),
            SystemEntry::Table(table) => match self.item_table(table).await {
                Ok(_) => return Ok(Some(entry.clone())),
                Err(AppError::Invalid(_)) => {}
                Err(other) => return Err(other),
            },
            SystemEntry::Named(_) => {}
        }
        let named = entry.as_name().and_then(item_id);
        let items = self.store.items_with_content(&system.hash, self.actor.scope()).await?;
        let item = items.into_iter().min_by_key(|item| Some(item.id) != named);
        Ok(item.map(|item| format!("library:{}", item.id).into()))
    }

    pub(super) async fn runnable_plan(&self, spec: Spec) -> Result<Checked> {
        let spec = self.with_problems_named(spec)?;
        let systems = self.listed_systems(&spec).await?;
        let miners = self.miners_of(&spec).await?;
        let mut contents = Vec::new();
        for (index, system) in systems.iter().enumerate() {
            contents.push(self.json_of_system(system).await.map_err(in_entry(index))?);
            if contents.iter().map(String::len).sum::<usize>() > MAX_UNPACKED_BYTES {
                let message =
                    format!("together they take more than {}", size_text(MAX_UNPACKED_BYTES));
                return Err(Diagnostic::new(message).in_field("systems").into());
            }
        }
        let names = Vec::from_iter(systems.iter().map(ListedSystem::name));
        let check = move || {
            let systems = Supplied::all_from_json(names.iter().map(String::as_str).zip(&contents))?;
            let plan = Plan::with_own_miners(spec, systems, miners.described())?.probed()?;
            Ok(Checked { plan, contents, other_bytes: miners.bytes, made_for: None })
        };
        self.compute(check).await?
    }
}
